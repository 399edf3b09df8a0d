//! Figures in free text: a summary may say "nine pages" only if a source that it cites has a nine.
//!
//! A summary need not share its source's language or spelling. So it is read with no locale, and a
//! figure passes if any of its readings is any reading of a figure in those sources.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{Flag, Locale, Source, Sources};
use crate::rejection::Pointer;
use crate::text::{Day, Decimal, Doubt, Figure, Index, Layer, Number, Unit, Value, Year};

/// The bytes of the longest quote that is tried before its whole source.
const LONGEST_QUOTE: usize = 256;

/// Judges the free texts of one response. A source is read once, and only if a text has a figure that
/// the quotes lack.
pub(super) struct FreeText<'a> {
    sources: &'a Sources,
    locale: Option<Locale>,
    /// Of each source, and of the call that it answers.
    inventories: HashMap<&'a str, (Inventory, Option<Inventory>)>,
}

/// All that one source may state.
#[derive(Default)]
pub(super) struct Inventory {
    pub numbers: HashSet<Decimal>,
    /// Year, month and day. Each date is here once for every choice of parts to leave out.
    days: HashSet<[Part; 3]>,
    times: HashSet<(u8, u8)>,
    pub currencies: HashSet<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Is(u8),
    /// The source does not give it, as "15 January" gives no year.
    Open,
    /// The summary does not give it.
    LeftOut,
}

impl<'a> FreeText<'a> {
    pub fn new(sources: &'a Sources, locale: Option<Locale>) -> Self {
        Self { sources, locale, inventories: HashMap::default() }
    }

    /// The flag that is due if `text` has figures that none of the `cited` sources has. `quotes` are a
    /// few places in the sources at which they most likely stand.
    pub fn judge(
        &mut self,
        path: &Pointer,
        text: &str,
        cited: impl Iterator<Item = &'a str>,
        quotes: impl Iterator<Item = (&'a str, Range<usize>)>,
    ) -> Option<Flag> {
        let asserts =
            |index: &Index| index.within(text, 0..text.len()).any(|it| is_asserted(it, text));
        if Index::has_only_articles(text) {
            debug_assert!(!asserts(&Index::new(text, None, None)), "an article asserts nothing");
            return None;
        }
        let index = Some(Index::new(text, None, None)).filter(asserts)?;
        let figures: Vec<_> = index.within(text, 0..text.len()).collect();

        let cited: BTreeSet<_> = cited.collect();
        let sources = || cited.iter().filter_map(|&id| Some((id, self.sources.get(id)?)));

        // Some words have a second reading: "at 7" is a time and a number, and "3 cent" is 300 in
        // a French source's own language. It is enough that a source has one of them.
        let mut locales = Vec::new();
        for (_, source) in sources() {
            let new = source.locale.or(self.locale).filter(|locale| !locales.contains(locale));
            locales.extend(new);
        }
        let local: Vec<_> =
            locales.into_iter().map(|own| Index::new(text, Some(own), None)).collect();
        let missing = |is_stated: &dyn Fn(&Figure) -> bool| {
            let readings = local.iter().flat_map(|index| index.within(text, 0..text.len()));
            let mut is_covered = vec![false; text.len()];
            // A year does not make the rest of its date stated.
            for figure in readings.chain(figures.iter().copied()).filter(|it| !it.is_part_of_date())
            {
                if is_stated(figure) {
                    is_covered.get_mut(figure.bytes()).unwrap_or_default().fill(true);
                }
            }
            let asserted = figures.iter().filter(|figure| is_asserted(figure, text));
            asserted
                .filter(move |it| !is_covered.get(it.bytes()).unwrap_or_default().contains(&true))
        };

        if let Some((own, source)) = sources().find(|(_, source)| source.call().is_none()) {
            let (layout, mut quoted) = (source.layout(), Inventory::default());
            for (_, bytes) in quotes.filter(|(id, it)| *id == own && it.len() <= LONGEST_QUOTE) {
                let shown = layout.values(&source.text);
                let index = &source.reading(self.locale, Layer::Plain).index;
                index
                    .touching(shown, layout.to_shown(bytes))
                    .for_each(|it| quoted.add_figure(shown, it));
                // The rest of the source may have another currency.
                missing(&|it| quoted.has(it) && quoted.has_currency_of(it)).next()?;
            }
        }

        for (id, source) in sources() {
            let read = |source: &Source| {
                let shown = source.layout().values(&source.text);
                Inventory::of(shown, &source.reading(self.locale, Layer::Plain).index)
            };
            let both = || (read(source), source.call().map(|call| read(&call.source)));
            self.inventories.entry(id).or_insert_with(both);
        }
        let inventories: Vec<_> = cited.iter().filter_map(|id| self.inventories.get(id)).collect();
        let is_stated = |figure: &Figure| {
            let is_echo = |call: &Option<Inventory>| call.as_ref().is_some_and(|it| it.has(figure));
            inventories.iter().any(|(source, call)| source.has(figure) && !is_echo(call))
        };
        Flag::of_missing_figures(path, missing(&is_stated).filter_map(|it| text.get(it.bytes())))
    }
}

/// Whether the text surely means a figure. "A few hundred", "soon" and "3D" do not.
pub(super) fn is_asserted(figure: &Figure, text: &str) -> bool {
    if matches!(figure.doubt, Some(Doubt::Inexact | Doubt::Lookalike)) || figure.is_part_of_date() {
        return false;
    }
    match &figure.value {
        Value::Number(number) if number.readings.is_empty() => false,
        // "one" is as often an article or a pronoun: "one of", "one day", "the old one".
        Value::Number(number) if number.is_in_words => {
            !figure.is_incidental && (number.integer() != Some(1) || number.unit != Unit::None)
        }
        Value::Number(_) => {
            let mut after = text.get(figure.span.end..).unwrap_or_default().chars();
            !after.next().is_some_and(char::is_uppercase)
                || after.next().is_some_and(char::is_alphabetic)
        }
        Value::Day(days) => !figure.is_incidental && days.iter().any(|&day| day != Day::UNKNOWN),
        Value::Time(times) => !figure.is_incidental && !times.is_empty(),
        Value::Currency(_) | Value::Measure(_) | Value::Moment(_) => false,
    }
}

impl Inventory {
    fn of(text: &str, index: &Index) -> Self {
        let mut all = Self::default();
        all.add(text, index);
        all
    }

    pub fn add(&mut self, text: &str, index: &Index) {
        let mut read_to = 0;
        for figure in index.touching(text, 0..text.len()) {
            self.add_digits(text.get(read_to..figure.span.start).unwrap_or_default());
            read_to = read_to.max(figure.span.end);
            self.add_figure(text, figure);
        }
        self.add_digits(text.get(read_to..).unwrap_or_default());
    }

    fn add_figure(&mut self, text: &str, figure: &Figure) {
        self.currencies.extend(figure.currencies());
        match &figure.value {
            Value::Number(number) if number.readings.is_empty() => {
                self.add_digits(text.get(figure.bytes()).unwrap_or_default());
            }
            Value::Number(number) => self.numbers.extend(magnitudes(number)),
            Value::Day(days) => days.iter().for_each(|&day| self.add_day(day)),
            Value::Time(times) => self.times.extend(times.iter().map(hour_and_minute)),
            Value::Currency(_) | Value::Measure(_) | Value::Moment(_) => {}
        }
    }

    /// Digits that are no figure here, as in `RE-41`, may be one in a summary: "invoice 41".
    fn add_digits(&mut self, text: &str) {
        let runs = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        self.numbers.extend(runs.filter_map(Decimal::parse));
    }

    fn add_day(&mut self, day: Day) {
        if let Year::Full(year) = day.year {
            self.numbers.insert(Decimal::integer(year));
        }
        let [years, months, days] =
            parts(day).map(|part| [part.map_or(Part::Open, Part::Is), Part::LeftOut]);
        for year in years {
            self.days.extend(months.iter().flat_map(|&month| days.map(|day| [year, month, day])));
        }
    }

    pub fn has_number(&self, number: &Number) -> bool {
        magnitudes(number).any(|value| self.numbers.contains(&value))
    }

    /// True too for a figure that has none.
    fn has_currency_of(&self, figure: &Figure) -> bool {
        let codes = figure.currencies();
        codes.is_empty() || codes.iter().any(|code| self.currencies.contains(code))
    }

    pub fn has(&self, figure: &Figure) -> bool {
        match &figure.value {
            Value::Number(number) => {
                self.has_number(number)
                    && (self.currencies.is_empty() || self.has_currency_of(figure))
            }
            Value::Day(days) => days.iter().any(|&day| self.has_day(day)),
            Value::Time(times) => times.iter().any(|t| self.times.contains(&hour_and_minute(t))),
            Value::Currency(_) | Value::Measure(_) | Value::Moment(_) => false,
        }
    }

    /// The source must give the date's finest part, and contradict no other. So "15 January" states
    /// "15 January 2027", and "January" does not.
    fn has_day(&self, day: Day) -> bool {
        let parts = parts(day);
        let Some(finest) = parts.iter().rposition(Option::is_some) else { return false };
        let [years, months, days] = [0, 1, 2].map(|at| match parts.get(at).copied().flatten() {
            Some(value) if at == finest => [Part::Is(value); 2],
            Some(value) => [Part::Is(value), Part::Open],
            None => [Part::LeftOut; 2],
        });
        let has = |year, month| days.iter().any(|&day| self.days.contains(&[year, month, day]));
        years.iter().any(|&year| months.iter().any(|&month| has(year, month)))
    }
}

/// The readings with either sign, since "a refund of 50" restates "-50". "99 cents" is also 0.99.
fn magnitudes(number: &Number) -> impl Iterator<Item = Decimal> {
    let in_major_units = |value: Decimal| number.counts_cents().then(|| value.hundredth());
    let values = number.readings.iter().flat_map(move |&n| [Some(n), in_major_units(n)]);
    values.flatten().flat_map(|value| [Some(value), value.times(-1)]).flatten()
}

/// The year within its century, the month and the day.
fn parts(day: Day) -> [Option<u8>; 3] {
    let year = match day.year {
        Year::Unknown => None,
        Year::LastTwo(year) => Some(year),
        Year::Full(year) => year.rem_euclid(100).try_into().ok(),
    };
    [year, day.month, day.day]
}

fn hour_and_minute(time: &time::Time) -> (u8, u8) {
    (time.hour(), time.minute())
}
