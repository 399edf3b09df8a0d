//! A number in words: "two hundred and five", "achtundzwanzig", "quatre-vingt-dix-neuf".

use smallvec::SmallVec;

use super::cursor::Cursor;
use super::decimal::Decimal;
use super::language::{Language, Role, Roles, Tag};
use super::languages::LANGUAGES;
use super::lexer::{Gap, Kind};
use super::lexicon::Sense;

/// The words that a number may begin with.
pub(super) const FIRST_ROLES: Roles = Roles::of(&[
    Role::Cardinal,
    Role::Ordinal,
    Role::Article,
    Role::Single,
    Role::Halves,
    Role::Scale,
]);

/// What kind of word a number is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WordKind {
    Cardinal,
    Ordinal,
    /// "eine" on its own.
    Article,
    /// "a single".
    Single,
}

/// A number in words, as one language reads it.
#[derive(Clone, Copy)]
pub(super) struct Spoken<'a> {
    pub value: Decimal,
    pub kind: WordKind,
    pub language: Tag,
    /// It is one word, and that may be an ordinary word of the source's language.
    pub is_lookalike: bool,
    pub end: Cursor<'a>,
}

/// The longest number that any language reads at `start`. Of equal ones, the source's language wins.
pub(super) fn read(start: Cursor<'_>) -> Option<Spoken<'_>> {
    if !start.roles().has_any(FIRST_ROLES) || start.gap() == Gap::Inside {
        return None;
    }
    let word = start.known_word()?;
    // Before an unknown word or digits, "a" and "only" begin no number, and so need no reading.
    let may_go_on = matches!(start.next().kind(), Some(Kind::Word(Some(_)) | Kind::Mark(_)));
    let is_whole = |it: &Sense| it.rest.is_empty() && (it.role != Role::Halves || it.value == 3);
    let senses = word.senses.iter().filter(|it| FIRST_ROLES.has(it.role));
    let tags: SmallVec<[_; 8]> =
        senses.filter(|it| may_go_on || is_whole(it)).map(|it| it.language).collect();
    tags.first()?;
    let readings =
        LANGUAGES.iter().filter(|language| tags.contains(&language.tag)).filter_map(|language| {
            let mut spoken = in_language(start.only_in(Some(language.tag)), language)?;
            let is_own = start.language() == Some(language.tag);
            let mut senses = word
                .senses
                .iter()
                .filter(|sense| sense.language == language.tag && FIRST_ROLES.has(sense.role));
            // A short foreign word, such as "elf" in English, is likely to mean something else.
            let is_short =
                start.language().is_some() && !language.is_international && start.text().len() <= 3;
            spoken.is_lookalike = !is_own
                && start.distance_to(spoken.end) == 1
                && (is_short || senses.all(|sense| sense.is_lookalike));
            spoken.end = spoken.end.only_in(None);
            Some((spoken, is_own))
        });
    let rank = |(spoken, is_own): &(Spoken, bool)| {
        (usize::MAX - start.distance_to(spoken.end), !is_own, spoken.is_lookalike)
    };
    readings.min_by_key(rank).map(|(spoken, _)| spoken)
}

/// A whole number below 256 in words, such as a day or an hour.
#[inline]
pub(super) fn small(start: Cursor<'_>) -> Option<(u8, Spoken<'_>)> {
    let spoken = read(start).filter(|spoken| start.widest_gap_to(spoken.end) <= Gap::Wide)?;
    let is_scaled = spoken.end.is(Role::Dozen) || spoken.end.is(Role::Scale);
    Some((spoken.value.to_integer().filter(|_| !is_scaled)?.try_into().ok()?, spoken))
}

fn in_language<'a>(start: Cursor<'a>, language: &'static Language) -> Option<Spoken<'a>> {
    let spoken =
        |value, kind, end| Spoken { value, kind, language: language.tag, is_lookalike: false, end };
    if let Some((halves, end)) = start.value(Role::Halves) {
        // "half a million" leaves its scale to the caller. "a hundred and five" goes on below.
        let is_scaled =
            scale(next_word(end)).is_some() && halves != 2 || next_word(end).is(Role::Dozen);
        if is_scaled || halves == 3 {
            return Some(spoken(Decimal::new(i128::from(halves) * 5, 1), WordKind::Cardinal, end));
        }
    }
    let whole = Sum::read(start, language, u32::MAX);
    if let Some(end) = start.after(Role::Single) {
        // "nur eine Million" and "nur ein paar" hold no 1.
        let last = end.previous();
        let goes_on =
            Sum::read(last, language, u32::MAX).is_some_and(|sum| last.distance_to(sum.end) > 1);
        if !goes_on && !end.is(Role::Vague) && !end.is(Role::Dozen) && !last.is(Role::Halves) {
            return Some(spoken(Decimal::integer(1), WordKind::Single, end));
        }
    }
    let Sum { total, room, kind, end, .. } = whole?;
    let value = Decimal::integer(total);
    if kind == WordKind::Ordinal {
        return Some(spoken(value, kind, end));
    }
    if let Some(end) = next_word(end).after(Role::AndAHalf) {
        // "a million and a half" adds half of its scale.
        let half = if room >= 1000 { Decimal::integer(room / 2) } else { Decimal::new(5, 1) };
        return Some(spoken(value.plus(half)?, WordKind::Cardinal, end));
    }
    Some(match decimals(end, language) {
        Some((fraction, end)) => spoken(value.plus(fraction)?, WordKind::Cardinal, end),
        None => spoken(value, kind, end),
    })
}

/// "point zero three", "virgule vingt-cinq".
fn decimals<'a>(at: Cursor<'a>, language: &'static Language) -> Option<(Decimal, Cursor<'a>)> {
    let (fewest, mut end) = next_word(at).value(Role::Point)?;
    let mut digits = String::from("0.");
    while let Some(sum) =
        Sum::read(next_word(end), language, 2).filter(|sum| sum.kind != WordKind::Ordinal)
    {
        digits += &sum.total.to_string();
        end = sum.end;
    }
    (digits.len() >= 2 + usize::try_from(fewest).ok()?).then_some((Decimal::parse(&digits)?, end))
}

/// Goes past the hyphen of "twenty-five".
fn next_word(at: Cursor<'_>) -> Cursor<'_> {
    at.past("-‐‑").and_then(Cursor::touching).unwrap_or(at)
}

fn scale(at: Cursor<'_>) -> Option<(u32, Cursor<'_>)> {
    let (power, end) = at.value(Role::Scale).or_else(|| at.value(Role::SingularScale))?;
    Some((power.try_into().ok()?, end))
}

/// A whole number, read word by word. For "two thousand three hundred and five", `parts` becomes
/// 2000, 300 and 5.
struct Sum<'a> {
    total: i128,
    /// What follows must be less than this: 10 after "twenty", 1000 after "thousand".
    room: i128,
    kind: WordKind,
    end: Cursor<'a>,
}

impl<'a> Sum<'a> {
    fn read(start: Cursor<'a>, language: &'static Language, largest_scale: u32) -> Option<Self> {
        // In "between one hundred and twenty", "and" parts two numbers.
        let may_join = !start.follows(Role::Between);
        let mut parts = SmallVec::<[(i128, i128); 4]>::new();
        let (mut sum, mut at_last_scale) = (None::<Self>, None::<Self>);
        let mut at = start
            .value(Role::Halves)
            .filter(|&(halves, end)| halves == 2 && scale(end).is_some())
            .map_or(start, |(_, end)| {
                parts.push((1, 0));
                end
            });
        loop {
            let room = parts.last().map_or(i128::MAX, |&(_, room)| room);
            let joins = sum.is_some() && (room >= 100 || language.and_after_tens);
            let after_and = at
                .after(Role::And)
                .filter(|_| joins && (may_join || room < 100 || at.gap() == Gap::Inside));
            let (kind, end);
            if let Some((power, after)) = scale(at).filter(|&(power, _)| power <= largest_scale) {
                let factor = 10_i128.pow(power);
                let kept = parts.iter().take_while(|&&(part, _)| part >= factor).count();
                let count: i128 = parts.iter().skip(kept).map(|&(part, _)| part).sum();
                // "hundert" needs no "ein", and "million" does.
                if kept == parts.len() && (power > 3 || room <= factor) {
                    return sum;
                }
                parts.truncate(kept);
                let part = count.max(1).checked_mul(factor)?;
                if parts.last().is_some_and(|&(_, room)| part >= room) {
                    // "two hundred and three hundred" are two numbers.
                    return at_last_scale;
                }
                parts.push((part, factor));
                (kind, end) = (WordKind::Cardinal, after);
                at_last_scale = Some(Self::of(&parts, kind, end));
            } else if let Some((value, word, after)) =
                below_scale(after_and.map_or(at, next_word), language)
                && value < room
                && (value != 0 || parts.is_empty())
                && (word != WordKind::Article
                    || parts.is_empty()
                    || after_and.is_some()
                    || !begins_number(at, after))
            {
                let room = match value {
                    60 | 80 if language.teens_after_tens => 20,
                    _ if value % 100 == 0 && value != 0 => 100,
                    20.. if value % 10 == 0 && !language.units_first => 10,
                    _ => 0,
                };
                kind = if word == WordKind::Article && !parts.is_empty() {
                    WordKind::Cardinal
                } else {
                    word
                };
                parts.push((value, room));
                end = after;
            } else {
                return sum;
            }
            sum = Some(Self::of(&parts, kind, end));
            at = next_word(end);
            if kind == WordKind::Ordinal || at.known_word().is_none() {
                return sum;
            }
        }
    }

    fn of(parts: &[(i128, i128)], kind: WordKind, end: Cursor<'a>) -> Self {
        let total = parts.iter().map(|&(part, _)| part).sum();
        Self { total, room: parts.last().map_or(0, |&(_, room)| room), kind, end }
    }
}

/// Whether the article from `at` to `end` begins a new number, as in "hundert eine Million".
/// A language's own word for 1 does not: "ciento un mil".
fn begins_number(at: Cursor, end: Cursor) -> bool {
    let is_numeral = at.value(Role::Article).is_some_and(|(value, _)| value == 1);
    !is_numeral && at.gap() != Gap::Inside && scale(next_word(end)).is_some()
}

/// One word that is no scale, or "acht und zwanzig".
fn below_scale<'a>(at: Cursor<'a>, language: &Language) -> Option<(i128, WordKind, Cursor<'a>)> {
    let word = |at: Cursor<'a>| {
        let forms = [
            (Role::Cardinal, WordKind::Cardinal),
            (Role::Ordinal, WordKind::Ordinal),
            (Role::Article, WordKind::Article),
        ];
        forms.into_iter().find_map(|(role, kind)| {
            let (value, end) = at.value(role)?;
            Some((if kind == WordKind::Article { 1 } else { i128::from(value) }, kind, end))
        })
    };
    let (units, kind, end) = word(at)?;
    let may_join = end.gap() == Gap::Inside || !at.follows(Role::Between);
    if language.units_first
        && may_join
        && (1..10).contains(&units)
        && kind != WordKind::Ordinal
        && let Some((tens, kind, end)) = end.after(Role::And).and_then(word)
        && (20..100).contains(&tens)
    {
        return Some((tens + units, kind, end));
    }
    Some((units, kind, end))
}
