//! A source as one check sees it: its shown text, its structure and its figures.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::OnceLock;

use super::candidates::Keys;
use super::layout::{Layout, Structure};
use super::names::{self, Name};
use super::offsets::OffsetIndex;
use super::sought::Sought;
use super::{Figure, Locale, Source};
use crate::debug_checks::count_steps;
use crate::text::{Doubt, Index, Layer, Unit, Value};

/// A stretch of the shown text of one of the documents. Places sort in the order of reading.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub document: usize,
    pub start: usize,
    pub end: usize,
}

/// What one locale reads in a source. The source keeps it, so each part is worked out once.
#[derive(Clone)]
pub(super) struct Reading {
    pub index: Index,
    names: OnceLock<Vec<Name>>,
    /// The figures at their places in the original text, if that is not the shown one.
    in_original: OnceLock<Index>,
    /// For numbers, amounts, days, times and currencies.
    keys: [OnceLock<Box<Keys>>; 5],
}

pub(super) struct Document<'a> {
    pub source: &'a Source,
    /// Its place among the sources.
    pub number: usize,
    pub layout: &'a Layout,
    /// The shown text, followed by the keys of JSON.
    pub text: &'a str,
    /// The shown text alone.
    pub values: &'a str,
    reading: &'a Reading,
    figures: OnceCell<Vec<&'a Figure>>,
    figure_starts: OnceCell<OffsetIndex>,
    line_breaks: OnceCell<Vec<usize>>,
    with_measures: OnceCell<Box<Self>>,
    with_moments: OnceCell<Box<Self>>,
}

impl Place {
    pub fn bytes(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.document == other.document && self.start < other.end && other.start < self.end
    }
}

impl Reading {
    /// `index` is that of the shown text.
    pub fn new(mut index: Index, layout: &Layout, original: &str) -> Self {
        let (text, numbers, unsure) =
            (layout.values(original), layout.json_numbers(), layout.unsure());
        let cents = layout.cents(original);
        if !numbers.is_empty() || !unsure.is_empty() || !cents.is_empty() {
            let read = index.within(text, 0..text.len()).filter(|it| !touches(numbers, &it.span));
            let read = read.cloned().map(|mut figure| {
                figure.doubt =
                    touches(unsure, &figure.span).then_some(Doubt::Neighbour).or(figure.doubt);
                figure
            });
            let exact = numbers.iter().map(|bytes| Figure::of_json(text, bytes.clone()));
            let all = read.chain(exact).map(|mut figure| {
                if let Value::Number(number) = &mut figure.value {
                    let is_count =
                        number.unit == Unit::None && !matches!(number.last_digits, 1 | 2);
                    number.is_under_cents = is_count && touches(&cents, &figure.span);
                }
                figure
            });
            index = index.with_figures(text.len(), all);
        }
        Self {
            index,
            names: OnceLock::new(),
            in_original: OnceLock::new(),
            keys: Default::default(),
        }
    }

    pub fn in_original(&self, source: &Source) -> &Index {
        let (layout, text) = (source.layout(), source.layout().values(&source.text));
        if layout.is_plain() {
            return &self.index;
        }
        self.in_original.get_or_init(|| {
            let figures = self.index.within(text, 0..text.len());
            let moved = figures.map(|figure| figure.moved(|bytes| layout.to_original(bytes)));
            self.index.with_figures(source.text.len(), moved)
        })
    }
}

/// Whether any of the sorted `places` overlaps `bytes`.
pub(super) fn touches(places: &[Range<usize>], bytes: &Range<usize>) -> bool {
    let next = places.partition_point(|place| place.end <= bytes.start);
    places.get(next).is_some_and(|place| place.start < bytes.end)
}

impl<'a> Document<'a> {
    /// `locale` is the contract's.
    pub fn new(number: usize, source: &'a Source, locale: Option<Locale>) -> Self {
        Self::of_reading(number, source, source.reading(locale, Layer::Plain))
    }

    /// The same text, with the figures among which a kind of value is found.
    pub fn for_kind(&self, kind: Sought) -> &Self {
        let slot = match kind.layer() {
            Layer::Plain => return self,
            Layer::Measures => &self.with_measures,
            Layer::Moments => &self.with_moments,
        };
        let reading = || self.source.reading(self.reading.index.locale(), kind.layer());
        slot.get_or_init(|| Box::new(Self::of_reading(self.number, self.source, reading())))
    }

    fn of_reading(number: usize, source: &'a Source, reading: &'a Reading) -> Self {
        let layout = source.layout();
        Self {
            source,
            number,
            layout,
            text: layout.text(&source.text),
            values: layout.values(&source.text),
            reading,
            figures: OnceCell::new(),
            figure_starts: OnceCell::new(),
            line_breaks: OnceCell::new(),
            with_measures: OnceCell::new(),
            with_moments: OnceCell::new(),
        }
    }

    /// Its source's own, or else the contract's.
    pub fn locale(&self) -> Option<Locale> {
        self.reading.index.locale()
    }

    pub fn place(&self, bytes: Range<usize>) -> Place {
        Place { document: self.number, start: bytes.start, end: bytes.end }
    }

    pub fn get(&self, bytes: Range<usize>) -> &'a str {
        count_steps(1 + bytes.len() / 16);
        self.text.get(bytes).unwrap_or_default()
    }

    pub fn structure(&self) -> &'a Structure {
        self.layout.structure(&self.source.text)
    }

    /// All its figures, in order.
    pub fn figures(&self) -> &[&'a Figure] {
        let read = || self.reading.index.within(self.values, 0..self.values.len()).collect();
        self.figures.get_or_init(read)
    }

    /// Where the source keeps the keys of its figures of one kind, if it does.
    pub fn keys(&self, kind: Sought) -> Option<&'a OnceLock<Box<Keys>>> {
        self.reading.keys.get(match kind {
            Sought::Number(_) => 0,
            Sought::Amount(..) => 1,
            Sought::Day(_) => 2,
            Sought::Time(_) => 3,
            Sought::Currency(_) => 4,
            _ => return None,
        })
    }

    /// The figures that begin in a stretch of the text.
    pub fn figures_in(&self, bytes: &Range<usize>) -> &[&'a Figure] {
        let (all, start) = (self.figures(), |figure: &&Figure| figure.span.start);
        let starts = self.figure_starts.get_or_init(|| OffsetIndex::new(all.iter().map(start)));
        let at = |offset| starts.count_before(all, offset, start);
        let figures = all.get(at(bytes.start)..at(bytes.end)).unwrap_or_default();
        count_steps(1 + figures.len());
        figures
    }

    /// The words that name each figure, in the order of the figures.
    pub fn names(&self) -> &'a [Name] {
        self.reading.names.get_or_init(|| names::of_figures(self))
    }

    /// The line of the original, from 1, in which a place begins.
    pub fn line_number(&self, place: Place) -> usize {
        let breaks = || memchr::memchr_iter(b'\n', self.source.text.as_bytes()).collect();
        let start = self.layout.to_original(place.bytes()).start;
        1 + self.line_breaks.get_or_init(breaks).partition_point(|&at| at < start)
    }

    /// The runs of letters and digits in a stretch of the text.
    pub fn words(
        &self,
        bytes: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Range<usize>> + use<'a> {
        let base = self.text.as_ptr().addr();
        let words =
            self.get(bytes).split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
        words.map(move |word| word.as_ptr().addr() - base..word.as_ptr().addr() - base + word.len())
    }

    /// The last `most` bytes of a stretch, or a few less.
    pub fn tail(&self, bytes: Range<usize>, most: usize) -> Range<usize> {
        let starts = bytes.start.max(bytes.end.saturating_sub(most))..bytes.end;
        starts.into_iter().find(|&at| self.text.is_char_boundary(at)).unwrap_or(bytes.end)
            ..bytes.end
    }

    /// The first `most` bytes of a stretch, or a few less.
    pub fn head(&self, bytes: Range<usize>, most: usize) -> Range<usize> {
        let ends = bytes.start..=bytes.end.min(bytes.start + most);
        bytes.start..ends.rev().find(|&at| self.text.is_char_boundary(at)).unwrap_or(bytes.start)
    }
}
