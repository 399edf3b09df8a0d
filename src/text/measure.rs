//! A number with its unit: `75ml`, "six-mile", "half an hour", "2 hours and 30 minutes", `5'10"`.

use super::cardinal::{self, WordKind};
use super::cursor::Cursor;
use super::decimal::Decimal;
use super::figure::{Doubt, Figure, Measure, Number, Value};
use super::language::Role;
use super::lexer::{Gap, Kind};
use super::negative::{self, Extent, Sign};
use super::units::{self, Dimension, Named};
use super::{currency, digits, neighbours, number, scale};

/// "1 week, 2 days, 3 hours, 4 minutes, 5 seconds and 6 ms".
const MOST_PARTS: usize = 6;

/// How many tokens back a quotation may open, whose closing mark is then no inch or foot.
const LONGEST_QUOTATION: usize = 40;

/// Single characters for the fractions that have an exact decimal, in thousandths.
const FRACTIONS: [(&str, i128); 7] =
    [("½", 500), ("¼", 250), ("¾", 750), ("⅛", 125), ("⅜", 375), ("⅝", 625), ("⅞", 875)];

/// One count and its unit.
struct Part<'a> {
    count: Number,
    doubt: Option<Doubt>,
    /// The "an" of "an hour", which need not count anything.
    is_article: bool,
    name: Cursor<'a>,
    unit: Named<'a>,
}

/// Reads the measure at `start`.
pub(super) fn read(start: Cursor<'_>) -> Option<(Figure, Cursor<'_>)> {
    let first = part(start)
        .filter(|first| !(start.is_digits() && number::is_in_code(start, &first.count)))?;
    let dimension = first.unit.units.first()?.dimension;
    let (mut doubt, mut end) = (first.doubt, first.unit.end);
    let (mut number, mut size) = (first.in_base_unit(), first.size());
    // In "between 1 hour and 30 minutes", "and" parts two measures.
    let most =
        if start.follows(Role::Between) || dimension == Dimension::Ratio { 1 } else { MOST_PARTS };
    for _ in 1..most {
        if let Some(after) = end.near().and_then(|end| end.after(Role::AndAHalf)) {
            number.change(|n| n.plus(size?.product(Decimal::new(5, 1))?));
            end = after;
            break;
        }
        let Some(next) = next_part(end, dimension, size) else { break };
        let more = next.in_base_unit();
        number.change(|n| if let [more] = *more.readings { n.plus(more) } else { None });
        doubt = doubt.or(next.doubt);
        if end.widest_gap_to(next.name).max(end.gap()) > Gap::Space {
            doubt = Some(Doubt::Broken);
        }
        (size, end) = (next.size(), next.unit.end);
    }
    let is_one_part = first.unit.end.distance_to(end) == 0;
    if let Some((rest, after)) = bare_rest(end, dimension, size) {
        match rest {
            Some(rest) => number.change(|n| n.plus(rest)),
            None => doubt = doubt.or(Some(Doubt::Neighbour)),
        }
        end = after;
    }

    let has_point = start.touches()
        && start.previous().is_mark(".,")
        && start.next().distance_to(first.name) == 0;
    let digits =
        if has_point && first.count.integer().is_none() { start.previous() } else { start };
    let (sign, signed) = negative::before(&first.count, digits, end);
    match sign {
        Sign::Positive => {}
        Sign::Either => number.or_changed(|n| n.times(-1)),
        Sign::Negative => number.change(|n| n.times(-1)),
    }
    let extent = Extent { first: digits, digits, after_digits: end, end };
    let may_be_time = first.name.is(Role::OClock)
        && start.follows(Role::At)
        && (is_one_part || !end.previous().is_word());
    let doubt = doubt
        .or_else(|| (dimension != Dimension::Ratio && is_rate(end)).then_some(Doubt::Rate))
        .or_else(|| is_raised(end).then_some(Doubt::Neighbour))
        .or_else(|| may_be_time.then_some(Doubt::TimeOfDay))
        .or_else(|| neighbours::doubt(&first.count, extent));
    let measure = Measure { dimension, number, size: first.size(), count: first.count };
    let figure = Figure::new(signed.span_to(end), Value::Measure(Box::new(measure)), doubt);
    Some((figure.incidental(first.is_article && is_one_part), end))
}

impl Part<'_> {
    /// Its unit's size, if that has exactly one.
    fn size(&self) -> Option<Decimal> {
        if let [only] = *self.unit.units { only.size } else { None }
    }

    fn in_base_unit(&self) -> Number {
        let mut number = Number { readings: Default::default(), ..self.count.clone() };
        for size in self.unit.units.iter().filter_map(|unit| unit.size) {
            let readings = self.count.readings.iter().filter_map(|n| n.product(size));
            readings.for_each(|reading| number.add_reading(reading));
        }
        number
    }
}

fn part(start: Cursor<'_>) -> Option<Part<'_>> {
    let mut part = fraction(start)
        .and_then(|(value, end)| with_unit(Number::of(value), end))
        .or_else(|| in_digits(start))
        .or_else(|| in_quarters(start))
        .or_else(|| in_words(start))?;
    if part.unit.is_regional {
        part.doubt = part.doubt.or(Some(Doubt::Region));
    } else if part.unit.units.iter().all(|unit| unit.size.is_none()) {
        part.doubt = Some(Doubt::NoFixedLength);
    }
    // `$5m` is money, and "the 90s" are years.
    let is_decade = part.name.touches()
        && part.name.value(Role::Roughly).is_some_and(|(only_tens, _)| only_tens == 1)
        && (start.follows(Role::BeforePronoun) || part.count.integer() >= Some(1000));
    (!is_decade && currency::before(start).is_none()).then_some(part)
}

/// The unit after a count, which ends at `end`.
fn with_unit(count: Number, end: Cursor<'_>) -> Option<Part<'_>> {
    let is_joined = |name: &Cursor| name.touches() && name.is_word() && !end.previous().is_digits();
    let name = end.past("'’").filter(is_joined).unwrap_or(end.skip("-‐‑")).near()?;
    // `20 [kg]`.
    let in_brackets = || {
        let unit = units::at(name.next().touching().filter(|_| name.is_mark("([{<"))?)?;
        Some(Named { end: unit.end.past(")]}>")?, ..unit })
    };
    let unit = units::at(name).or_else(|| foot_or_inch(name)).or_else(in_brackets)?;
    Some(Part { count, doubt: None, is_article: false, name, unit })
}

/// The same, with any "and a half" or scale word before the unit: "2 millions de litres".
fn scaled(mut count: Number, mut end: Cursor<'_>) -> Option<Part<'_>> {
    if let Some(part) = with_unit(count.clone(), end) {
        return Some(part);
    }
    if let Some(after) = end.near()?.after(Role::AndAHalf) {
        count.change(|n| n.plus(Decimal::new(5, 1)));
        end = after;
    }
    let (end, doubt) = scale::apply(&mut count, end, false);
    let has_scale = end.previous().is(Role::Scale);
    let end = end.after(Role::Linking).filter(|_| has_scale).unwrap_or(end);
    Some(Part { doubt, ..with_unit(count, end)? })
}

fn in_digits(start: Cursor<'_>) -> Option<Part<'_>> {
    // The mark in `5'10"` groups no digits.
    let has_inches = start.next().continues_with("'’") && start.next().next().small().is_some();
    let (count, end) = match start.small().filter(|_| has_inches) {
        Some(feet) => (Number::of(Decimal::integer(feet)), start.next()),
        None => digits::read(start)?,
    };
    let mut part = scaled(count, end)?;
    // The denominator of `1/3 cup`, or the minutes of `1:30 h`.
    let mark = start.previous();
    if mark.continues_with("/:") && mark.previous().is_digits() {
        part.doubt = Some(Doubt::Inexact);
    }
    Some(part)
}

/// `1/2`, `1 1/2`, `½` and `1½`, if their decimals end.
fn fraction(start: Cursor<'_>) -> Option<(Decimal, Cursor<'_>)> {
    fn proper(at: Cursor<'_>) -> Option<(Decimal, Cursor<'_>)> {
        if let Some(&(_, value)) = FRACTIONS.iter().find(|(sign, _)| *sign == at.text()) {
            return Some((Decimal::new(value, 3), at.next()));
        }
        let below = at.next().past("/⁄")?.touching()?;
        let (top, bottom) = (at.small()?, below.small()?);
        (top < bottom).then_some(())?;
        Some((Decimal::integer(top).quotient(Decimal::integer(bottom))?, below.next()))
    }
    if start.previous().continues_with("/.,") && start.previous().previous().is_digits() {
        return None;
    }
    proper(start).or_else(|| {
        let whole = Decimal::integer(start.small()?);
        let (part, end) = proper(start.next().skip("-").near()?)?;
        Some((whole.plus(part)?, end))
    })
}

/// "an hour", "half a mile", "three quarters of an hour".
fn in_quarters(start: Cursor<'_>) -> Option<Part<'_>> {
    let (quarters, end) = start.value(Role::Quarters)?;
    let count =
        Number { is_in_words: true, ..Number::of(Decimal::new(i128::from(quarters) * 25, 2)) };
    let part = with_unit(count, end).filter(|part| part.name.text().len() > 2)?;
    Some(Part {
        is_article: quarters == 4,
        doubt: is_vague(start).then_some(Doubt::Inexact),
        ..part
    })
}

fn in_words(start: Cursor<'_>) -> Option<Part<'_>> {
    let spoken = cardinal::read(start).filter(|spoken| spoken.kind != WordKind::Ordinal)?;
    let mut part = scaled(Number { is_in_words: true, ..Number::of(spoken.value) }, spoken.end)?;
    part.is_article = spoken.kind == WordKind::Article;
    if start.widest_gap_to(spoken.end) > Gap::Wide {
        part.doubt = Some(Doubt::Broken);
    } else if is_vague(start)
        && (part.is_article || start.is(Role::Scale) || start.is(Role::Halves))
    {
        part.doubt = Some(Doubt::Inexact);
    }
    (part.name.text().len() > 2 || !part.is_article && !spoken.is_lookalike).then_some(part)
}

/// "a few *hundred* metres", "two thirds of *an* hour", "twice *a* day", "$5 *an* hour".
fn is_vague(start: Cursor) -> bool {
    let before = start.previous();
    start.follows(Role::Vague)
        || start.follows(Role::Times)
        || start.line_before().take(2).any(|at| at.is(Role::Fraction))
        || start.near().is_some() && (before.is_digits() || currency::before(start).is_some())
}

/// The marks of `5'10"`, unless they close a quotation.
fn foot_or_inch(at: Cursor<'_>) -> Option<Named<'_>> {
    let (id, marks, end) = match at.mark()? {
        '\'' | '’' if at.next().past("'’").is_some() => ("inch", "", at.next().next()),
        '"' | '”' | '″' => ("inch", "\"“", at.next()),
        '\'' | '’' | '′' if at.touches() => ("foot", "'‘", at.next()),
        _ => return None,
    };
    let opens = |mark: Cursor| {
        mark.is_mark(marks)
            && !mark.previous().is_digits()
            && mark.next().touches()
            && !(mark.touches() && mark.previous().is_word())
    };
    let is_quoted = at.line_before().take(LONGEST_QUOTATION).any(opens);
    let goes_on = end.touches() && end.is_word();
    (at.previous().is_digits() && !is_quoted && !goes_on).then(|| Named {
        units: units::by_id(id).into_iter().collect(),
        is_regional: false,
        end,
    })
}

/// The next part of a measure, which is less than one of the unit before it, of this `size`.
fn next_part(end: Cursor<'_>, dimension: Dimension, size: Option<Decimal>) -> Option<Part<'_>> {
    let end = if end.previous().text().len() <= 3 && end.skip(".").is_digits() {
        end.skip(".")
    } else {
        end
    };
    // "2 m, 50 cm" is more likely two lengths.
    let at = if dimension == Dimension::Duration { end.skip(",") } else { end };
    let mut next = part(at.after(Role::And).unwrap_or(at))?;
    // After hours, `m` is the minute: `1h30m`.
    if dimension == Dimension::Duration
        && next.name.text() == "m"
        && size == units::by_id("hour")?.size
    {
        next.unit.units = vec![units::by_id("minute")?];
    }
    let is_less = |part: Decimal| {
        size.is_none_or(|size| part.compare(size).is_some_and(|order| order.is_lt()))
    };
    let fits = next.unit.units.first()?.dimension == dimension
        && next.size().is_none_or(is_less)
        && next.in_base_unit().readings.into_iter().all(is_less);
    fits.then_some(next)
}

/// A small number with no unit after a measure, and its value if that is sure: the minutes of
/// `1h30` are, and the 10 of "5 ft 10" is not.
fn bare_rest(
    at: Cursor<'_>,
    dimension: Dimension,
    size: Option<Decimal>,
) -> Option<(Option<Decimal>, Cursor<'_>)> {
    let in_words = || {
        cardinal::small(at)
            .filter(|(_, spoken)| spoken.kind == WordKind::Cardinal && !spoken.is_lookalike)
    };
    let end = at.near()?.small().map(|_| at.next()).or_else(|| Some(in_words()?.1.end))?;
    if dimension == Dimension::Ratio
        || end.is_noun()
        || end.continues_with(".,:/-")
        || end.is_mark("%")
        || currency::at(end).is_some()
    {
        return None;
    }
    let is_hours = dimension == Dimension::Duration && size == units::by_id("hour")?.size;
    let minutes = at.pair().filter(|&minutes| minutes < 60 && is_hours && at.touches());
    Some((minutes.map(|minutes| Decimal::integer(i32::from(minutes) * 60)), end))
}

/// `5 mg/kg`, "2 litres per person", "60 miles an hour".
fn is_rate(end: Cursor) -> bool {
    let Some(at) =
        end.skip(".").near().filter(|_| !end.is_mark(".") || !end.next().is_capitalised())
    else {
        return false;
    };
    let after_article =
        at.value(Role::Quarters).filter(|&(quarters, _)| quarters == 4).map(|(_, after)| after);
    let before_unit = after_article.or_else(|| at.after(Role::PerUnit));
    at.is_mark("/·⋅") && at.next().near().is_some()
        || at.is(Role::Per)
        || before_unit.and_then(units::at).is_some()
}

/// `5 m²`, `5 m^2` and "5 mètres carrés" are no lengths.
fn is_raised(end: Cursor) -> bool {
    end.touches()
        && (matches!(end.kind(), Some(Kind::Numeral | Kind::Digits(_))) || end.is_mark("^"))
        || end.near().is_some_and(|word| word.is(Role::Squared))
}
