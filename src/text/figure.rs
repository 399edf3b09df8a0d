//! What the reader finds: a number, a day, a time of day or a currency.

use std::fmt;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::decimal::Decimal;
use super::units::Dimension;
use super::zone::Zone;

/// A number, date, time or currency that stands in a source.
///
/// Each getter gives a value only where the text leaves no doubt. So all of them give `None` for
/// `1.250` without a locale, and for the 8 of "not 8 pages". `Debug` shows no content.
#[derive(Clone)]
pub struct Figure {
    pub(crate) span: Range<usize>,
    /// Its span and that of the other end, if it is one end of "8 to 10" or "8 or 9".
    pub(crate) reach: Range<usize>,
    pub(crate) value: Value,
    /// Why it does not surely state its value, apart from having several readings.
    pub(crate) doubt: Option<Doubt>,
    /// It is probably there for another purpose, like the year of "in 2027" or the article "eine".
    /// It counts only where nothing else does.
    pub(crate) is_incidental: bool,
    /// Of a time of day.
    pub(super) zone: Zone,
}

/// Each kind holds every way to read the text. There is none if it cannot be read, as `1.2.3` cannot.
#[derive(Clone)]
pub(crate) enum Value {
    Number(Number),
    Day(Vec<Day>),
    Time(Vec<time::Time>),
    Currency(Currencies),
    /// Only in [`Layer::Measures`](super::Layer).
    Measure(Box<Measure>),
    /// Only in [`Layer::Moments`](super::Layer).
    Moment(Box<Moment>),
}

#[derive(Clone)]
pub(crate) struct Measure {
    pub(super) dimension: Dimension,
    /// In the dimension's base unit: 9000 for "2 hours and 30 minutes".
    pub number: Number,
    /// Its first part as it is written, and the size of that part's unit: 2 and 3600.
    pub(super) count: Number,
    pub(super) size: Option<Decimal>,
}

/// A day with its time.
#[derive(Clone)]
pub(crate) struct Moment {
    pub days: Vec<Day>,
    pub times: Vec<time::Time>,
    /// In minutes east of UTC: the one that the text names, or else the source's own.
    pub offset: Option<i16>,
    /// It is on the source's own clock.
    pub is_local: bool,
}

/// The ISO codes that a sign or a name may stand for.
pub(crate) type Currencies = &'static [&'static str];

#[derive(Clone, Default)]
pub(crate) struct Number {
    pub readings: SmallVec<[Decimal; 1]>,
    pub unit: Unit,
    pub currency: Currencies,
    /// How many digits follow its last comma or point: 2 in `12.99`, 3 in `1,200`.
    pub last_digits: u8,
    pub has_decimal_comma: bool,
    pub is_in_words: bool,
    /// Its key or heading says that it counts cents, as `amount_cents` does.
    pub is_under_cents: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Unit {
    #[default]
    None,
    Money,
    /// Hundredths of a currency, as in "99 cents".
    Cents,
    Percent,
    /// The year of "February 2022".
    Year,
}

/// As much of a date as the text gives. It need not exist: "31 February" is a `Day`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Day {
    pub year: Year,
    pub month: Option<u8>,
    pub day: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Year {
    Unknown,
    LastTwo(u8),
    Full(i32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// "a few hundred", "two thirds", the article "eine".
    Inexact,
    /// "due" is 2 in Italian only.
    Lookalike,
    /// A symbol, a letter or a scale word beside it is not understood.
    Neighbour,
    /// It runs over the end of a line.
    Broken,
    Negated,
    /// "03/04/2027".
    Order,
    NoCentury,
    NoYear,
    NoMonth,
    NoDay,
    /// "tomorrow" in a source with no date.
    Relative,
    /// "on Friday".
    Week,
    /// "at 7:30".
    HalfOfDay,
    /// "3pm EST" in a source with another offset, or with none.
    Zone,
    /// "5 March at midnight".
    NextDay,
    /// "5 mg/kg".
    Rate,
    /// "a gallon" in a source with no region.
    Region,
    /// "a month".
    NoFixedLength,
    /// "à 3 heures".
    TimeOfDay,
}

impl Figure {
    /// Where it stands in its source.
    pub fn bytes(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The number, with its sign and scale: 1500000 for "1,5 Mio.".
    pub fn number(&self) -> Option<Decimal> {
        let Value::Number(number) = &self.value else { return None };
        self.sure(&number.readings)
    }

    /// The date, if the text and the source's date give all of it.
    pub fn date(&self) -> Option<time::Date> {
        let Value::Day(readings) = &self.value else { return None };
        self.sure(readings)?.date()
    }

    /// The time of day.
    pub fn time(&self) -> Option<time::Time> {
        let Value::Time(readings) = &self.value else { return None };
        self.sure(readings)
    }

    /// The ISO code of a currency, or of the currency beside a number: "EUR" for `12,99 €`.
    pub fn currency(&self) -> Option<&'static str> {
        if let [only] = self.currencies() {
            // A doubt about the number leaves its currency alone.
            let is_number = matches!(self.value, Value::Number(_));
            Some(*only).filter(|_| self.doubt.is_none() || is_number && !self.is_negated())
        } else {
            None
        }
    }

    pub(crate) fn currencies(&self) -> Currencies {
        match &self.value {
            Value::Currency(codes) | Value::Number(Number { currency: codes, .. }) => codes,
            _ => &[],
        }
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.reach != self.span
    }

    /// The year of "February 2022", which lies inside the figure of its date.
    pub(crate) fn is_part_of_date(&self) -> bool {
        matches!(self.value, Value::Number(Number { unit: Unit::Year, .. }))
    }

    pub(crate) fn is_negated(&self) -> bool {
        self.doubt == Some(Doubt::Negated)
    }

    fn sure<T: Copy>(&self, readings: &[T]) -> Option<T> {
        match (readings, self.doubt) {
            ([only], None) => Some(*only),
            _ => None,
        }
    }

    pub(super) fn new(span: Range<usize>, value: Value, doubt: Option<Doubt>) -> Self {
        Self { reach: span.clone(), span, value, doubt, is_incidental: false, zone: Zone::Unnamed }
    }

    /// A number of JSON, which is read alike in every locale.
    pub(crate) fn of_json(text: &str, span: Range<usize>) -> Self {
        let written = text.get(span.clone()).unwrap_or_default();
        let value = Decimal::parse(written).or_else(|| Decimal::of_f64(written.parse().ok()?));
        let decimals = written.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let last_digits = decimals.try_into().unwrap_or(u8::MAX);
        let number =
            Number { readings: value.into_iter().collect(), last_digits, ..Number::default() };
        Self::new(span, Value::Number(number), None)
    }

    /// The same figure in another text.
    pub(crate) fn moved(&self, to: impl Fn(Range<usize>) -> Range<usize>) -> Self {
        Self { span: to(self.span.clone()), reach: to(self.reach.clone()), ..self.clone() }
    }

    pub(super) fn incidental(self, is_incidental: bool) -> Self {
        Self { is_incidental, ..self }
    }
}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Figure").field("bytes", &self.span).finish_non_exhaustive()
    }
}

impl Number {
    pub fn of(value: Decimal) -> Self {
        Self { readings: smallvec![value], ..Self::default() }
    }

    /// It is written as money is, with a currency or with separators.
    pub fn is_amount(&self) -> bool {
        matches!(self.unit, Unit::Money | Unit::Cents) || self.last_digits != 0
    }

    /// As money, it is a count of hundredths.
    pub fn counts_cents(&self) -> bool {
        self.unit == Unit::Cents || self.is_under_cents
    }

    /// Its one reading, if that is a whole number.
    pub fn integer(&self) -> Option<i128> {
        if let [only] = *self.readings { only.to_integer() } else { None }
    }

    /// Changes every reading. If one overflows, the number cannot be read.
    pub fn change(&mut self, change: impl Fn(Decimal) -> Option<Decimal>) {
        let changed: Option<_> = self.readings.iter().map(|&n| change(n)).collect();
        self.readings = changed.unwrap_or_default();
    }

    /// Keeps every reading, and adds a changed one for each.
    pub fn or_changed(&mut self, change: impl Fn(Decimal) -> Option<Decimal>) {
        for changed in self.readings.clone().into_iter().filter_map(change) {
            self.add_reading(changed);
        }
    }

    pub fn add_reading(&mut self, reading: Decimal) {
        if !self.readings.contains(&reading) {
            self.readings.push(reading);
        }
    }
}

impl Moment {
    /// Its readings on the text's own clock, if the text gives all of its day.
    pub fn readings(&self) -> impl Iterator<Item = time::PrimitiveDateTime> {
        let dates = self.days.iter().filter_map(|day| day.date());
        dates.flat_map(|date| self.times.iter().map(move |&time| date.with_time(time)))
    }

    /// The same in UTC, if its offset is known.
    pub fn instants(&self) -> impl Iterator<Item = time::PrimitiveDateTime> {
        self.readings()
            .filter_map(|at| at.checked_sub(time::Duration::minutes(self.offset?.into())))
    }

    /// Whether it may be this reading of its clock. One without seconds is stated by one with them.
    pub fn admits(&self, at: time::PrimitiveDateTime) -> bool {
        let is_time =
            |time: &time::Time| *time == at.time() || time.replace_second(0) == Ok(at.time());
        self.days.iter().any(|day| day.admits(at.date())) && self.times.iter().any(is_time)
    }

    /// Whether it may be this moment in UTC. With no offset, it may have that of any zone.
    pub fn admits_instant(&self, utc: time::PrimitiveDateTime) -> bool {
        let (lowest, highest) = self.offset.map_or((-12 * 60, 14 * 60), |offset| (offset, offset));
        let local = |offset: i16| utc.checked_add(time::Duration::minutes(offset.into()));
        (lowest..=highest).step_by(15).filter_map(local).any(|at| self.admits(at))
    }
}

impl Day {
    pub const UNKNOWN: Self = Self { year: Year::Unknown, month: None, day: None };

    pub fn date(self) -> Option<time::Date> {
        let Year::Full(year) = self.year else { return None };
        self.in_year(year)
    }

    pub fn in_year(self, year: i32) -> Option<time::Date> {
        time::Date::from_calendar_date(year, self.month?.try_into().ok()?, self.day?).ok()
    }

    /// Whether the date agrees with every part that is known.
    pub fn admits(self, date: time::Date) -> bool {
        let year = match self.year {
            Year::Unknown => true,
            Year::LastTwo(year) => date.year().rem_euclid(100) == i32::from(year),
            Year::Full(year) => date.year() == year,
        };
        year && self.month.is_none_or(|month| month == u8::from(date.month()))
            && self.day.is_none_or(|day| day == date.day())
    }
}

impl From<time::Date> for Day {
    fn from(date: time::Date) -> Self {
        let (month, day) = (Some(date.month().into()), Some(date.day()));
        Self { year: Year::Full(date.year()), month, day }
    }
}

/// Completes a sentence that begins with the figure's text.
impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Inexact => "may be no exact count",
            Self::Lookalike => "may be an ordinary word",
            Self::Neighbour => "stands beside something that may change it",
            Self::Broken => "runs over the end of a line",
            Self::Negated => "is negated",
            Self::Order => "may have the day or the month first",
            Self::NoCentury => "has no century",
            Self::NoYear => "has no year",
            Self::NoMonth => "has no month",
            Self::NoDay => "has no day",
            Self::Relative => "depends on when it was written",
            Self::Week => "may be in another week",
            Self::HalfOfDay => "may be before or after noon",
            Self::Zone => "may be in another time zone than its source",
            Self::NextDay => "may fall on the next day",
            Self::Rate => "is part of a rate",
            Self::Region => "has a unit that differs by country",
            Self::NoFixedLength => "has no fixed length",
            Self::TimeOfDay => "may be a time of day",
        })
    }
}
