//! The time zone beside a time of day: `+02:00`, `Z`, "EST", "UTC-5", "London time".

use super::cursor::Cursor;
use super::language::Role;
use super::lexer::Gap;
use super::lexicon::Sense;

/// How many tokens from a time a zone may still be its own: "3pm to 4pm on 5 March, EST".
const NEARBY: usize = 12;

/// The most words before "time" in a zone's name: "Australian Eastern Standard time".
const LONGEST_NAME: usize = 4;

/// What the text says of a time's zone. Offsets are in minutes east of UTC.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Zone {
    Unnamed,
    Named(i16),
    /// It stands in the same line, and may belong to another time.
    Nearby(i16),
    /// "Eastern" and "London time" change with the season.
    Unknown,
}

impl Zone {
    /// Whether the time is on the clock of a source with this offset.
    pub fn is_own(self, own: Option<i16>) -> bool {
        match self {
            Self::Unnamed => true,
            Self::Named(offset) | Self::Nearby(offset) => Some(offset) == own,
            Self::Unknown => false,
        }
    }
}

/// The zone of the time from `start` to `end`, and the place after both.
pub(super) fn of_time<'a>(start: Cursor<'a>, end: Cursor<'a>) -> (Zone, Cursor<'a>) {
    // In `10:00-11:00` the dash makes a range.
    let is_stamp = start.text_to(end).matches(':').count() == 2
        || start.touches() && start.previous().text() == "T";
    let in_digits = || offset(end, is_stamp).map(|(offset, end)| (Zone::Named(offset), end));
    let is_zulu = end.touches() && matches!(end.text(), "Z" | "z");
    if is_zulu {
        return (Zone::Named(0), end.next());
    }
    in_digits().or_else(|| after(end)).unwrap_or_else(|| {
        let mut around = end.rest_of_line().take(NEARBY).chain(start.line_before().take(NEARBY));
        let nearby = around.find_map(|at| {
            let is_plain = |(sense, _): (&Sense, _)| !sense.is_lookalike;
            let mut senses = at.senses(Role::Zone).chain(at.senses(Role::SeasonalZone));
            (senses.any(is_plain) && at.is_capitalised()).then(|| name(at))?
        });
        match nearby {
            Some((Zone::Named(offset), _)) => (Zone::Nearby(offset), end),
            Some((zone, _)) => (zone, end),
            None => (Zone::Unnamed, end),
        }
    })
}

/// A zone's name right after `end`, perhaps after a comma or in brackets.
pub(super) fn after(end: Cursor<'_>) -> Option<(Zone, Cursor<'_>)> {
    let is_bracketed = end.near()?.is_mark("(");
    let at = if is_bracketed { end.next() } else { end.skip(",") }.near()?;
    let (zone, end) = name(at).or_else(|| Some((Zone::Unknown, place(at)?)))?;
    Some((zone, if is_bracketed { end.skip(")") } else { end }))
}

/// "EST", "UTC+2", "Eastern".
fn name(at: Cursor<'_>) -> Option<(Zone, Cursor<'_>)> {
    // French "15h est" names no zone, while "3pm est" does.
    let is_written_so = |(sense, end): &(&Sense, Cursor)| {
        at.distance_to(*end) > 1
            || !at.text().contains(char::is_lowercase)
            || !sense.is_lookalike && (at.follows(Role::Meridiem) || at.text() == "utc")
    };
    let mut senses = at.senses(Role::Zone).filter(is_written_so).peekable();
    let Some(&(_, end)) = senses.peek() else {
        // "3pm et", and "3pm Central" but not "3pm Central Station".
        let is_whole = |&(_, end): &(_, Cursor)| {
            let is_longer =
                end.near().is_some_and(|next| next.is_noun() && !next.is(Role::AfterZone));
            !is_longer && (at.text().len() > 2 || at.follows(Role::Meridiem))
        };
        let mut seasonal = at.senses(Role::SeasonalZone);
        let found = seasonal.find(|found| is_written_so(found) || is_whole(found));
        return found.map(|(_, end)| (Zone::Unknown, end.after(Role::AfterZone).unwrap_or(end)));
    };
    let locale = at.setting().locale;
    let region = locale.as_ref().and_then(|locale| locale.region());
    let own = senses.find(|(sense, _)| sense.sign.is_empty() || Some(sense.sign) == region);
    let has_sign = end.gap() <= Gap::Space && (end.is_mark("+") || end.is_dash());
    Some(match own {
        Some((sense, _)) if sense.value == 0 && has_sign && end.next().is_digits() => {
            signed(end).map_or((Zone::Unknown, end), |(offset, end)| (Zone::Named(offset), end))
        }
        Some((sense, _)) => (Zone::Named(sense.value), end),
        None => (Zone::Unknown, end),
    })
}

/// The end of "London time", "heure de Paris" or "Europe/Berlin".
fn place(at: Cursor<'_>) -> Option<Cursor<'_>> {
    if let Some(name) = at.after(Role::BeforeZone).filter(|name| name.is_capitalised()) {
        return Some(name.next());
    }
    if at.is(Role::Continent) && at.next().past("/").is_some_and(Cursor::is_capitalised) {
        return Some(at.next().next().next());
    }
    let is_ordinary = [Role::Function, Role::BeforePronoun, Role::Which];
    let words = at.rest_of_line().take(LONGEST_NAME).take_while(|word| {
        word.is_word()
            && word.near().is_some()
            && !word.is(Role::OwnZone)
            && (word.is_capitalised()
                || at.distance_to(*word) <= 1 && !is_ordinary.iter().any(|&role| word.is(role)))
    });
    let end = words.filter_map(|word| word.next().near()?.after(Role::AfterZone)).next()?;
    // "10:00 End time: 11:00".
    (!end.is_mark(":") && !end.near().is_some_and(Cursor::is_digits)).then_some(end)
}

/// The `+02:00` of `10:00+02:00`, or the `-0500` of `10:00:00 -0500`.
fn offset(at: Cursor<'_>, is_stamp: bool) -> Option<(i16, Cursor<'_>)> {
    let (minutes, end) = signed(at.near()?)?;
    let has_minutes = at.text_to(end).len() >= "+0200".len();
    let is_sure = is_stamp && (has_minutes || at.touches()) || at.is_mark("+") && has_minutes;
    (is_sure && !end.continues_with(":.,")).then_some((minutes, end))
}

/// `+2`, `-05:00` or `+0530`, in minutes.
fn signed(at: Cursor<'_>) -> Option<(i16, Cursor<'_>)> {
    let sign = if at.is_mark("+") { 1 } else { at.is_dash().then_some(-1)? };
    let (digits, after) = (at.next().touching()?.digits()?, at.next().next());
    let (hours, minutes, end) = match digits.count {
        4 => (digits.value / 100, digits.value % 100, after),
        1 | 2 if after.continues_with(":") => {
            (digits.value, after.next().pair()?.into(), after.next().next())
        }
        1 | 2 if !after.continues_with(".,") => (digits.value, 0, after),
        _ => return None,
    };
    (hours <= 14 && minutes < 60).then_some(())?;
    Some((sign * i16::try_from(hours * 60 + minutes).ok()?, end))
}
