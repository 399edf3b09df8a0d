//! A number with all that touches it: its currency, scale, unit and sign.

use super::cardinal::{self, Spoken, WordKind};
use super::chars::is_latin;
use super::cursor::Cursor;
use super::decimal::Decimal;
use super::figure::{Currencies, Doubt, Figure, Number, Unit, Value};
use super::language::Role;
use super::lexer::Gap;
use super::negative::{self, Extent, Sign};
use super::{currency, digits, neighbours, scale};

/// A number that is being read.
struct Draft<'a> {
    number: Number,
    doubt: Option<Doubt>,
    is_incidental: bool,
    end: Cursor<'a>,
}

/// Reads the number at `start`. An ordinal or a part of a code gives its end and no figure.
pub(super) fn read(start: Cursor<'_>) -> Option<(Option<Figure>, Cursor<'_>)> {
    let mut draft = if let Some((number, end)) = digits::read(start) {
        if let Some(end) = code(start, &number, end) {
            return Some((None, end));
        }
        in_digits(start, Draft { number, doubt: None, is_incidental: false, end })
    } else {
        let spoken = cardinal::read(start)?;
        if spoken.kind == WordKind::Ordinal {
            return Some((None, spoken.end));
        }
        in_words(start, spoken)
    };

    let has_point = start.touches()
        && start.previous().is_mark(".,")
        && draft.number.readings.first().is_some_and(|n| n.to_integer().is_none())
        && start.distance_to(draft.end) == 1;
    let digits = if has_point { start.previous() } else { start };
    let prefix = prefix(digits, &draft.number);
    let unscaled = draft.end;
    let (after_digits, doubt) = scale::apply(&mut draft.number, unscaled, prefix.is_some());
    if unscaled.distance_to(after_digits) > 0 {
        draft.is_incidental = false;
        draft.doubt =
            draft.doubt.filter(|&doubt| doubt == Doubt::Broken || start.follows(Role::Vague));
        draft.number.last_digits = 0;
    }
    (draft.end, draft.doubt) = (after_digits, draft.doubt.or(doubt));
    if let Some((codes, _)) = prefix {
        draft.set_currency(codes);
    }
    draft.read_unit(prefix.is_some());
    draft.read_torn_cents(prefix.is_some() || start.gap() == Gap::Break);

    let first = prefix.map_or(digits, |(_, first)| first);
    let extent = Extent { first, digits, after_digits, end: draft.end };
    let (sign, signed) = negative::read(&draft.number, extent);
    match sign {
        Sign::Positive => {}
        Sign::Either => draft.number.or_changed(|n| n.times(-1)),
        Sign::Negative => draft.number.change(|n| n.times(-1)),
    }
    let doubt = draft.doubt.or_else(|| neighbours::doubt(&draft.number, extent));
    let span = signed.span_to(draft.end);
    Some((
        Some(Figure::new(span, Value::Number(draft.number), doubt).incidental(draft.is_incidental)),
        draft.end,
    ))
}

fn is_letters(at: Cursor) -> bool {
    let is_times = matches!(at.text(), "x" | "X");
    at.is_word() && is_latin(at.text()) && !is_times && currency::at(at).is_none()
}

/// Whether the digits at `start` follow the letters of `A4` or `RE-42`.
pub(super) fn is_in_code(start: Cursor, number: &Number) -> bool {
    let before = start.previous();
    let is_joined =
        before.touches() && (before.is_mark("_") || before.is_mark("-‐‑") && !number.is_amount());
    start.touches()
        && currency::before(start).is_none()
        && (is_letters(before) || is_joined && is_letters(before.previous()))
}

/// The end of `A4`, `RE-2027/42`, `8a3f` or `2nd`, if the digits at `start` are part of one.
fn code<'a>(start: Cursor<'a>, number: &Number, end: Cursor<'a>) -> Option<Cursor<'a>> {
    let (before, begins_before) = (start.previous(), is_in_code(start, number));
    let has_letters = end.touches() && is_letters(end);
    // "250St." counts pieces.
    let is_title = end.is_capitalised() && end.text().ends_with(char::is_lowercase);
    let has_ending = has_letters && end.is(Role::OrdinalSuffix) && !is_title;
    // "3.º piso", and "3° piano" where that is no temperature.
    let has_dotted_ending =
        end.past(".").and_then(Cursor::touching).is_some_and(|at| at.is(Role::OrdinalSuffix));
    let has_ring = start.habits().ring_ordinals
        && end.past("°").is_some_and(|noun| noun.is_noun() && noun.text().len() > 1);
    let is_ordinal = (has_ending || has_dotted_ending || has_ring) && number.last_digits == 0;
    // A scan may have a letter for a digit: `1O.50`.
    let has_digits = end.next().touches() && end.next().is_digits()
        || end.text().len() == 1 && end.next().continues_with(".,");
    let goes_on = has_letters && has_digits && !end.is(Role::ShortScale);
    let is_exponent = start.touches() && before.is_word() && number.readings.is_empty();
    if !(begins_before || is_ordinal || goes_on || is_exponent) {
        return None;
    }
    let mut at = end;
    while let Some(part) =
        at.skip("-‐‑_/.").touching().filter(|part| part.is_word() || part.is_digits())
    {
        at = part.next();
    }
    Some(at)
}

/// Notes what digits are there for, where that is not to count something.
fn in_digits<'a>(start: Cursor<'a>, mut draft: Draft<'a>) -> Draft<'a> {
    let end = draft.end;
    draft.number.has_decimal_comma = start.text_to(end).contains(',');
    let Some(value) = draft.number.integer().filter(|_| start.distance_to(end) == 1) else {
        return draft;
    };
    let after_mark = end.past(".)").filter(|after| !after.touches());
    let is_list_item = start.gap() == Gap::Break
        && value < 100
        && after_mark.is_some_and(|after| after.is_word() && after.gap() < Gap::Break);
    let is_ordinal = end.past(".").is_some() && start.follows(Role::BeforeOrdinal);
    let is_label =
        end.touches() && end.text().len() == 1 && end.is_capitalised() && end.text() != "X";
    let heading = start.near().and_then(|start| {
        let dot = start.previous();
        let is_abbreviated = dot.is_mark(".") && dot.previous().text().len() <= 3;
        if is_abbreviated { dot } else { start }.behind(Role::Heading)
    });
    let letter = start.previous().previous();
    let is_after_quarter =
        start.previous().is_digits() && letter.is(Role::PartOfYear) && letter.is_capitalised();
    let is_year = (1900..2100).contains(&value)
        && (start.follows(Role::BeforeYear) || is_after_quarter)
        && !end.is_noun();
    if is_list_item || is_ordinal || heading.is_some_and(|(sense, _)| sense.value == 1) {
        (draft.is_incidental, draft.doubt) = (true, Some(Doubt::Inexact));
    }
    draft.is_incidental |= is_label || is_year || heading.is_some();
    draft
}

fn in_words<'a>(start: Cursor<'a>, spoken: Spoken<'a>) -> Draft<'a> {
    let number = Number { is_in_words: true, ..Number::of(spoken.value) };
    let mut draft = Draft { number, doubt: None, is_incidental: false, end: spoken.end };
    let own = |at: Cursor<'a>| at.only_in(Some(spoken.language));
    if let Some(end) = spoken.end.within(Gap::Inside).and_then(|end| end.after(Role::Suffix)) {
        draft.end = end;
    }
    // The scale of "zweieinhalbtausend" is applied later. Any other rest is not understood.
    let is_scaled_half = draft.end.previous().is(Role::AndAHalf)
        && draft.end.is(Role::Scale)
        && draft.end.next().gap() != Gap::Inside;
    while draft.end.gap() == Gap::Inside && !is_scaled_half {
        draft.end = draft.end.next();
        draft.number.readings.clear();
    }
    let end = draft.end;
    let is_lone = start.distance_to(spoken.end) == 1;
    let is_counting = own(end.skip("-")).is(Role::Counted);
    let is_hyphened =
        start.touches() && start.previous().is_mark("-") && start.previous().touches();
    let is_pronoun = is_lone
        && spoken.value == Decimal::integer(1)
        && (own(start).follows(Role::BeforePronoun)
            || own(end.skip("-")).is(Role::AfterPronoun)
            || is_hyphened);
    let is_scale = |at: Cursor| at.is(Role::Scale);
    let is_numeral =
        start.word(Role::Article).is_some_and(|(sense, _)| sense.value == 1 && start.is_own(sense));
    if (spoken.kind == WordKind::Article && !is_numeral || is_pronoun)
        && !is_counting
        && !spoken.is_lookalike
    {
        (draft.is_incidental, draft.doubt) = (true, Some(Doubt::Inexact));
    } else if spoken.is_lookalike {
        (draft.is_incidental, draft.doubt) = (true, Some(Doubt::Lookalike));
    } else if start.follows(Role::Vague)
        && (is_scale(start) || start.is(Role::Halves) || spoken.kind == WordKind::Article)
    {
        draft.doubt = Some(Doubt::Inexact);
    } else if start.widest_gap_to(end) > Gap::Wide
        || [start, end].iter().any(|at| at.gap() == Gap::Hyphenated)
    {
        draft.doubt = Some(Doubt::Broken);
    } else if is_scale(start)
        && is_lone
        && (start.previous().is_digits()
            || start.is_capitalised()
                && end.is_capitalised()
                && spoken.language.language().scales_in_names)
    {
        // The scale of digits in another column, or a name such as "Thousand Island".
        (draft.is_incidental, draft.doubt) = (true, Some(Doubt::Inexact));
    }
    let is_foreign = start.language().is_some_and(|own| own != spoken.language);
    draft.is_incidental |= matches!(spoken.kind, WordKind::Article | WordKind::Single)
        || is_lone && is_foreign
        || start.follows(Role::Heading);
    draft
}

/// The currency before a number, and where it starts. A sign or a bracket may stand between them.
fn prefix<'a>(digits: Cursor<'a>, number: &Number) -> Option<(Currencies, Cursor<'a>)> {
    let between = digits.previous();
    let is_between = (between.is_dash() || between.is_mark("(+")) && digits.gap() <= Gap::Space;
    let end = if is_between { between } else { digits };
    let (codes, first) = currency::before(end).filter(|_| !number.is_in_words)?;
    // In `10 € 20 €` and `10€-20€` the first sign is the first number's.
    let is_taken = first.previous().is_digits()
        && first.gap() < Gap::Tab
        && (first.gap() < end.gap()
            || first.gap() == end.gap()
                && (is_between || number.last_digits == 0 || ends_in_fraction(first)));
    (!is_taken).then_some((codes, first))
}

/// Whether the digits before `at` have two decimals.
fn ends_in_fraction(at: Cursor) -> bool {
    at.previous().pair().is_some() && at.previous().previous().continues_with(".,")
}

impl<'a> Draft<'a> {
    fn set_currency(&mut self, codes: Currencies) {
        (self.number.unit, self.number.currency) = (Unit::Money, codes);
        if matches!(self.doubt, None | Some(Doubt::Inexact)) && self.is_incidental {
            (self.is_incidental, self.doubt) = (false, None);
        }
    }

    fn read_unit(&mut self, has_prefix: bool) {
        let is_whole = self.number.last_digits != 2 && self.number.last_digits != 1;
        // `189,-` has no cents.
        if let Some(dash) = self.end.past(",.").filter(|dash| dash.touches() && dash.is_dash())
            && is_whole
            && !dash.next().touching().is_some_and(Cursor::is_digits)
        {
            self.end = dash.next().skip("-–—");
            self.number.unit = Unit::Money;
            self.number.readings.truncate(1);
        }
        let at = self.end;
        if let Some(end) = at
            .near()
            .and_then(|at| at.is_mark("%").then(|| at.next()).or_else(|| at.after(Role::Percent)))
        {
            (self.number.unit, self.end, self.is_incidental) = (Unit::Percent, end, false);
        } else if let Some(end) = cents(at).filter(|_| !has_prefix) {
            (self.number.unit, self.end) = (Unit::Cents, end);
        } else if let Some((codes, end)) = at
            .within(Gap::Wide)
            .and_then(currency::at)
            .filter(|&(_, end)| self.owns(at, end, has_prefix))
        {
            // In `$45 CAD` the code says which dollar.
            let is_sharper = !has_prefix || self.number.currency.len() > 1 || codes.len() == 1;
            self.set_currency(if is_sharper { codes } else { self.number.currency });
            self.end = end;
            self.read_cents(at);
        }
        // A currency with no minor unit leaves `880,000 ₫` one reading.
        if let ([_, _], [code]) = (&*self.number.readings, self.number.currency)
            && self.number.last_digits == 3
            && currency::WITHOUT_CENTS.contains(code)
        {
            self.number.readings.truncate(1);
        }
    }

    /// Whether the currency from `at` to `end` is this number's, and not the next one's.
    fn owns(&self, at: Cursor, end: Cursor, has_prefix: bool) -> bool {
        let next = if end.is_dash() && end.touches() && !at.touches() { end.next() } else { end };
        if !next.is_digits() || end.gap() > Gap::Wide {
            return at.gap() <= Gap::Space || self.number.last_digits == 2;
        }
        let next_has_fraction = next.next().continues_with(".,");
        !has_prefix
            && (at.gap() < end.gap()
                || at.gap() == end.gap() && (!next_has_fraction || self.number.last_digits == 2))
    }

    /// `12€50`, "12 euros and 50 cents", and "12 Euro 50", which may be two numbers.
    fn read_cents(&mut self, currency: Cursor) {
        let after_and =
            self.end.near().and_then(|at| at.after(Role::And).or_else(|| at.after(Role::Point)));
        let Some(at) = after_and
            .unwrap_or(self.end)
            .near()
            .filter(|_| self.number.integer().is_some() && self.number.last_digits != 2)
        else {
            return;
        };
        let in_words = || {
            cardinal::small(at)
                .filter(|(_, spoken)| spoken.kind == WordKind::Cardinal && !spoken.is_lookalike)
                .map(|(count, spoken)| (count, spoken.end))
        };
        let Some((count, end)) = at.small().map(|count| (count, at.next())).or_else(in_words)
        else {
            return;
        };
        let add = |n: Decimal| n.plus(Decimal::new(count.into(), 2));
        if count > 99 || end.continues_with(".,:") {
            return;
        }
        let is_tight = at.touches() && currency.touches() && at.pair().is_some();
        if let Some(end) = cents(end).or(is_tight.then_some(end)) {
            self.number.change(add);
            self.end = end;
        } else if after_and.is_none()
            && count >= 10
            && !end.is_mark("%")
            && end.near().and_then(currency::at).is_none()
        {
            self.number.or_changed(add);
            self.end = end;
        }
    }

    /// `$119. 95`, as a page's markup leaves it. In a sentence, it may be two numbers.
    fn read_torn_cents(&mut self, opens_price: bool) {
        let (at, has_mark) = (self.end.skip(".,"), self.end.is_mark(".,"));
        let Some(count) =
            at.pair().filter(|_| at.gap() == Gap::Space && self.end.previous().is_digits())
        else {
            return;
        };
        let end = at.next();
        let suffix = end.near().and_then(currency::at);
        let has_currency = self.number.unit == Unit::Money || suffix.is_some();
        let is_torn = match has_mark {
            true => has_currency || count < 10 && self.end.is_mark("."),
            false => self.number.unit == Unit::Money && !end.is_noun() && !end.is_mark("%"),
        };
        if !is_torn
            || self.number.last_digits == 2
            || end.continues_with(".,:/-")
            || self.number.readings.iter().all(|n| n.to_integer().is_none())
        {
            return;
        }
        let add = |n: Decimal| n.plus(Decimal::new(count.into(), 2));
        if has_mark && opens_price && suffix.map_or(end, |(_, end)| end).gap() > Gap::Space {
            self.number.readings.truncate(1);
            self.number.change(add);
        } else {
            self.number.or_changed(add);
            self.number.add_reading(Decimal::integer(count));
        }
        (self.end, self.number.last_digits) = (end, 2);
    }
}

fn cents(at: Cursor<'_>) -> Option<Cursor<'_>> {
    let word = at
        .near()?
        .word(Role::Cents)
        .filter(|(sense, _)| sense.value == 0 || at.touches() && !at.is_capitalised());
    word.map(|(_, end)| end).or_else(|| at.is_mark("¢").then(|| at.next()))
}
