//! A value that is compared with figures, and what each figure says of it.

use smallvec::SmallVec;

use super::Mention;
use crate::schema::Outline;
use crate::text::{
    Decimal, Doubt, Figure, Index, Layer, Number, Size, Unit, Value, currencies, has_decimals,
};

/// The bytes of "Wednesday, the 30th of September 2027", and some to spare.
const LONGEST_DATE: usize = 48;

/// A proposed value. A number is `None` if no text can state it, as none can state `1e300`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Sought {
    Number(Option<Decimal>),
    /// Money, in its major unit, with the decimals to show.
    Amount(Option<Decimal>, u32),
    Day(time::Date),
    Time(time::Time),
    Currency(&'static str),
    /// In its dimension's base unit, with the unit to show.
    Measure(Option<Decimal>, Size),
    /// A day and a time on the source's own clock.
    Local(Option<time::PrimitiveDateTime>),
    /// A day and a time in UTC.
    Instant(Option<time::PrimitiveDateTime>),
}

impl Sought {
    /// What a name stands for, if it is a currency's code or a date that can be read in only one way.
    pub fn of_name(name: &str) -> Option<Self> {
        if let Some(row) = currencies().iter().find(|row| name.len() == 3 && row.code == name) {
            return Some(Self::Currency(row.code));
        }
        (name.len() <= LONGEST_DATE && name.contains(char::is_numeric)).then_some(())?;
        let index = Index::new(name, None, None);
        let whole =
            index.within(name, 0..name.len()).find(|figure| figure.span == (0..name.len()))?;
        whole.date().filter(|_| !whole.is_incidental).map(Self::Day)
    }

    /// The way to read a text in which figures of this kind are found.
    pub fn layer(self) -> Layer {
        match self {
            Self::Measure(..) => Layer::Measures,
            Self::Local(_) | Self::Instant(_) => Layer::Moments,
            _ => Layer::Plain,
        }
    }

    /// What the figures of a quote say.
    pub fn mentions<'a>(
        self,
        figures: impl Iterator<Item = &'a Figure>,
        source: &str,
    ) -> Vec<Mention> {
        self.relevant(figures).into_iter().map(|figure| self.mention(figure, source)).collect()
    }

    /// The figures that bear on this value. Those that are there for another purpose count only
    /// where nothing else does.
    pub fn relevant<'a>(
        self,
        figures: impl Iterator<Item = &'a Figure>,
    ) -> SmallVec<[&'a Figure; 4]> {
        let mut figures: SmallVec<[&Figure; 4]> =
            figures.filter(|figure| self.is_kind_of(figure)).collect();
        if matches!(*figures, [only] if only.doubt.is_none()) {
            return figures;
        }
        // "not 18 pages, 8 pages" has no rival, nor has "8 pages are due".
        figures.retain(|figure| {
            !matches!(figure.doubt, Some(Doubt::Negated | Doubt::Lookalike)) || self.may_be(figure)
        });
        let best = figures.iter().map(|figure| self.rank(figure)).min();
        figures.retain(|figure| Some(self.rank(figure)) == best);
        // Beside "USD", a `$` leaves nothing open.
        if matches!(self, Self::Currency(_)) && figures.iter().any(|figure| self.is(figure)) {
            figures.retain(|figure| self.is(figure) || !self.may_be(figure));
        }
        figures
    }

    /// The value of a number or an amount.
    pub fn number(self) -> Option<Decimal> {
        if let Self::Number(value) | Self::Amount(value, _) = self { value } else { None }
    }

    /// The same for all values of one type.
    pub fn kind(self) -> Self {
        match self {
            Self::Number(_) => Self::Number(None),
            Self::Amount(_, places) => Self::Amount(None, places),
            Self::Day(_) => Self::Day(time::Date::MIN),
            Self::Time(_) => Self::Time(time::Time::MIDNIGHT),
            Self::Currency(_) => Self::Currency(""),
            Self::Measure(_, unit) => Self::Measure(None, unit),
            Self::Local(_) => Self::Local(None),
            Self::Instant(_) => Self::Instant(None),
        }
    }

    pub fn is_kind_of(self, figure: &Figure) -> bool {
        match (self, &figure.value) {
            (Self::Amount(..), Value::Number(number)) => {
                let is_article = number.is_in_words && figure.is_incidental;
                !is_article && !matches!(number.unit, Unit::Percent | Unit::Year)
            }
            (Self::Currency(_), Value::Number(number)) => !number.currency.is_empty(),
            (Self::Measure(_, unit), Value::Measure(measure)) => unit.fits(measure),
            // It never states the value, and the flag can say what it lacks.
            (Self::Measure(..), Value::Number(number)) => {
                number.unit == Unit::None && !figure.is_incidental
            }
            (Self::Local(_) | Self::Instant(_), Value::Moment(_))
            | (Self::Number(_), Value::Number(_))
            | (Self::Day(_), Value::Day(_))
            | (Self::Time(_), Value::Time(_))
            | (Self::Currency(_), Value::Currency(_)) => true,
            _ => false,
        }
    }

    /// Lower for a figure that is more surely of this kind. Beside "12.99", the 3 of "3 x" is no amount.
    pub fn rank(self, figure: &Figure) -> (bool, bool, bool) {
        let (is_bare, is_unreadable) = match &figure.value {
            Value::Number(number) => (self.is_bare(number), number.readings.is_empty()),
            _ => (false, false),
        };
        let is_incidental = figure.is_incidental || is_unreadable && figure.span.len() <= 2;
        (is_bare, is_incidental, is_incidental && (figure.doubt.is_some() || is_unreadable))
    }

    /// It is a bare number, where this is a measure.
    pub fn lacks_unit(self, figure: &Figure) -> bool {
        matches!((self, &figure.value), (Self::Measure(..), Value::Number(_)))
    }

    /// The kind of the plain figure that a value of this kind begins with, or holds.
    pub fn plain_kind(self) -> Self {
        match self {
            Self::Measure(..) => Self::Number(None),
            Self::Local(_) | Self::Instant(_) => Self::Day(time::Date::MIN),
            _ => self,
        }
    }

    /// It lacks the marks of this kind: the unit of a measure, or the currency or decimals of money.
    fn is_bare(self, number: &Number) -> bool {
        matches!(self, Self::Measure(..)) || matches!(self, Self::Amount(..)) && !number.is_amount()
    }

    /// The figure states this value and nothing else.
    pub fn is(self, figure: &Figure) -> bool {
        let is_sure = match self {
            Self::Number(_) | Self::Amount(..) => figure.number().is_some(),
            Self::Day(_) => figure.date().is_some(),
            Self::Time(_) => figure.time().is_some(),
            Self::Currency(_) => figure.currency().is_some(),
            Self::Measure(..) => figure.doubt.is_none() && self.numbers(figure).count() == 1,
            Self::Local(_) | Self::Instant(_) => {
                figure.doubt.is_none() && self.moments(figure).len() == 1
            }
        };
        is_sure && self.may_be(figure) && self.other_unit(figure).is_none()
    }

    /// Why a figure with the right digits may count something else than this type does.
    fn other_unit(self, figure: &Figure) -> Option<String> {
        match (self, &figure.value) {
            (Self::Number(_), Value::Number(Number { unit: Unit::Cents, .. })) => {
                Some("may be counted in cents or in whole units".into())
            }
            (Self::Measure(..), Value::Number(_)) => Some("has no unit".into()),
            (Self::Local(_), Value::Moment(moment)) if !moment.is_local => {
                Some(Doubt::Zone.to_string())
            }
            (Self::Instant(_), Value::Moment(moment)) if moment.offset.is_none() => {
                Some("has no known offset from UTC".into())
            }
            // No currency has more than three decimals, so a finer type is no minor unit.
            (Self::Amount(_, places @ ..=3), Value::Number(number))
                if !number.currency.is_empty() =>
            {
                // Most dollars have cents. `¥` is the yen or the yuan, and is taken to have none.
                let fitting = number.currency.iter().filter(|code| has_decimals(code, places));
                (2 * fitting.count() + usize::from(places == 0) <= number.currency.len())
                    .then(|| format!("may be in a currency that does not have {places} decimals"))
            }
            _ => None,
        }
    }

    /// One of the figure's readings is this value.
    pub fn may_be(self, figure: &Figure) -> bool {
        match (self, &figure.value) {
            (
                Self::Number(Some(value))
                | Self::Amount(Some(value), _)
                | Self::Measure(Some(value), _),
                _,
            ) => self.numbers(figure).any(|reading| reading == value),
            (Self::Day(date), Value::Day(days)) => days.iter().any(|day| day.admits(date)),
            // A time without seconds is stated by one with them.
            (Self::Time(value), Value::Time(times)) => {
                times.iter().any(|time| *time == value || time.replace_second(0) == Ok(value))
            }
            (Self::Local(Some(at)), Value::Moment(moment)) => moment.admits(at),
            (Self::Instant(Some(utc)), Value::Moment(moment)) => moment.admits_instant(utc),
            (Self::Currency(code), _) => figure.currencies().contains(&code),
            _ => false,
        }
    }

    pub fn mention(self, figure: &Figure, source: &str) -> Mention {
        if self.is(figure) {
            return Mention::Same;
        }
        if !self.may_be(figure) {
            return Mention::Other(self.show(figure, source));
        }
        let (written, readings) = (written(figure, source), self.readings(figure));
        if let Some(reason) = self.other_unit(figure).filter(|_| !figure.is_negated()) {
            return Mention::Unclear(format!("\"{written}\" {reason}"));
        }
        Mention::Unclear(match figure.doubt {
            Some(doubt) if !matches!(self, Self::Currency(_)) || readings.len() == 1 => {
                format!("\"{written}\" {doubt}")
            }
            _ if matches!(self, Self::Currency(_)) && readings.len() > 3 => {
                format!("\"{written}\" stands for several currencies")
            }
            _ if readings.is_empty() => format!("\"{written}\" can be read in several ways"),
            _ => format!("\"{written}\" may be {}", Outline::list(readings, "or")),
        })
    }

    /// The figure for a reviewer: its value if it has one, and its text otherwise.
    pub fn show(self, figure: &Figure, source: &str) -> String {
        let written = written(figure, source);
        match <[String; 1]>::try_from(self.readings(figure)) {
            Ok([only]) if matches!(self, Self::Measure(..)) => match &figure.value {
                Value::Measure(_) if figure.doubt.is_none() => format!("{only} (\"{written}\")"),
                _ => format!("\"{written}\""),
            },
            Ok([only]) if figure.doubt != Some(Doubt::Inexact) || figure.is_incidental => only,
            _ => written.into(),
        }
    }

    /// A number's readings. For money, "99 cents" is 0.99. For a plain number it may also be 99.
    /// Those of a measure are in its base unit.
    pub fn numbers(self, figure: &Figure) -> impl Iterator<Item = Decimal> {
        let (readings, is_cents) = match &figure.value {
            Value::Number(number) if matches!(self, Self::Amount(..)) => {
                (&*number.readings, number.counts_cents())
            }
            Value::Number(number) => (&*number.readings, number.unit == Unit::Cents),
            Value::Measure(measure) => (&*measure.number.readings, false),
            _ => (&[][..], false),
        };
        let each = move |&n: &Decimal| match (self, &figure.value) {
            (Self::Measure(_, unit), Value::Number(_)) => [n.product(unit.in_base_unit), None],
            (Self::Amount(..), _) if is_cents => [Some(n.hundredth()), None],
            _ => [Some(n), is_cents.then(|| n.hundredth())],
        };
        readings.iter().flat_map(each).flatten()
    }

    /// The full readings of a day with its time, on this kind's clock.
    pub fn moments(self, figure: &Figure) -> Vec<time::PrimitiveDateTime> {
        match (self, &figure.value) {
            (Self::Local(_), Value::Moment(moment)) => moment.readings().collect(),
            (Self::Instant(_), Value::Moment(moment)) => moment.instants().collect(),
            _ => Vec::new(),
        }
    }

    fn readings(self, figure: &Figure) -> Vec<String> {
        match (self, &figure.value) {
            (Self::Currency(_), _) => figure.currencies().iter().map(|&code| code.into()).collect(),
            (Self::Amount(_, places), _) => {
                self.numbers(figure).map(|n| format!("{n:.0$}", places as usize)).collect()
            }
            (Self::Measure(_, unit), _) => {
                let converted =
                    self.numbers(figure).map(|n| Some(n.quotient(unit.in_base_unit)?.to_string()));
                converted.collect::<Option<_>>().unwrap_or_default()
            }
            (_, Value::Moment(_)) => {
                let zone = if matches!(self, Self::Instant(_)) { " UTC" } else { "" };
                let show = |at: time::PrimitiveDateTime| {
                    format!("{} {:02}:{:02}{zone}", at.date(), at.hour(), at.minute())
                };
                self.moments(figure).into_iter().map(show).collect()
            }
            (_, Value::Day(days)) => days
                .iter()
                .map(|day| Some(day.date()?.to_string()))
                .collect::<Option<_>>()
                .unwrap_or_default(),
            (_, Value::Time(times)) => times
                .iter()
                .map(|time| format!("{:02}:{:02}", time.hour(), time.minute()))
                .collect(),
            _ => self.numbers(figure).map(|n| n.to_string()).collect(),
        }
    }
}

fn written<'a>(figure: &Figure, source: &'a str) -> &'a str {
    source.get(figure.bytes()).unwrap_or_default()
}
