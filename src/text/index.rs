//! A source's figures, read block by block when first asked for.

use std::ops::Range;
use std::sync::OnceLock;

use super::cursor::Setting;
use super::figure::{Doubt, Figure};
use super::locale::Locale;
use super::{moment, scan};

/// Small enough that one quote in a book costs little, and large enough that margins do.
const BLOCK: usize = 4096;

/// What is read on each side of a block, for the figures and words at its edges.
const MARGIN: usize = 320;

/// A way to read a text. "2 hours and 30 minutes" is two plain numbers, and one measure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    /// Numbers, days, times and currencies.
    Plain,
    /// The same, with each number that has a unit as a measure.
    Measures,
    /// The same, with each day and time that stand together as a moment.
    Moments,
}

/// The figures of one text, as one locale reads it.
#[derive(Clone)]
pub(crate) struct Index {
    setting: Setting,
    layer: Layer,
    /// The figures that begin in each block.
    blocks: Box<[OnceLock<Vec<Figure>>]>,
}

impl Index {
    pub fn new(text: &str, locale: Option<Locale>, today: Option<time::Date>) -> Self {
        let conventions = locale.map(Locale::conventions).unwrap_or_default();
        let blocks = (0..text.len().div_ceil(BLOCK)).map(|_| OnceLock::new()).collect();
        Self {
            setting: Setting { locale, conventions, today, offset: None },
            layer: Layer::Plain,
            blocks,
        }
    }

    /// For a new index. `offset` is that of the writer's clock, in minutes east of UTC.
    pub fn reading(self, layer: Layer, offset: Option<i16>) -> Self {
        Self { layer, setting: Setting { offset, ..self.setting }, ..self }
    }

    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// Whether a short text plainly has no figure but articles and currencies, as most summaries have.
    pub fn has_only_articles(text: &str) -> bool {
        text.len() <= BLOCK
            && Setting::default().with_cursor(text, 0..text.len(), scan::has_only_articles)
    }

    /// An index of these figures, for a text of `length` bytes.
    pub fn with_figures(&self, length: usize, figures: impl Iterator<Item = Figure>) -> Self {
        let mut blocks = vec![Vec::new(); length.div_ceil(BLOCK)];
        for figure in figures {
            if let Some(block) = blocks.get_mut(figure.span.start / BLOCK) {
                block.push(figure);
            }
        }
        blocks.iter_mut().for_each(|block| block.sort_by_key(|figure| figure.span.start));
        Self { blocks: blocks.into_iter().map(OnceLock::from).collect(), ..self.clone() }
    }

    pub fn locale(&self) -> Option<Locale> {
        self.setting.locale
    }

    /// The figures that `range` touches, in order, with the other end of any range among them.
    /// `text` is the one that the index was made for.
    pub fn touching<'a>(
        &'a self,
        text: &'a str,
        range: Range<usize>,
    ) -> impl Iterator<Item = &'a Figure> {
        let (from, to) = (range.start.saturating_sub(MARGIN), range.end.saturating_add(MARGIN));
        let near = (from / BLOCK..=to / BLOCK).flat_map(move |block| {
            let figures = self.block(text, block);
            let first = figures.partition_point(|figure| figure.span.start < from);
            figures.iter().skip(first).take_while(move |figure| figure.span.start < to)
        });
        near.filter(move |figure| figure.reach.start < range.end && range.start < figure.reach.end)
    }

    /// The figures that lie wholly inside `range`, in order.
    pub fn within<'a>(
        &'a self,
        text: &'a str,
        range: Range<usize>,
    ) -> impl Iterator<Item = &'a Figure> {
        let Range { start, end } = range;
        (start / BLOCK..=end / BLOCK).flat_map(move |block| {
            let figures = self.block(text, block);
            let first = figures.partition_point(|figure| figure.span.start < start);
            figures
                .iter()
                .skip(first)
                .take_while(move |figure| figure.span.start < end)
                .filter(move |figure| figure.span.end <= end)
        })
    }

    fn block(&self, text: &str, block: usize) -> &[Figure] {
        self.blocks.get(block).map_or(&[], |slot| {
            slot.get_or_init(|| self.read(text, block * BLOCK..(block + 1) * BLOCK))
        })
    }

    fn read(&self, source: &str, block: Range<usize>) -> Vec<Figure> {
        let boundary = |at: usize| {
            (0..=at.min(source.len())).rev().find(|&at| source.is_char_boundary(at)).unwrap_or(0)
        };
        let window = boundary(block.start.saturating_sub(MARGIN))..boundary(block.end + MARGIN);
        let mut figures = self.setting.with_cursor(source, window, |start| match self.layer {
            Layer::Moments => moment::join(start, scan::figures(start, usize::MAX, self.layer)),
            _ => scan::figures(start, block.end, self.layer),
        });
        figures.retain(|figure| block.contains(&figure.span.start));
        figures.sort_by_key(|figure| figure.span.start);
        if figures.capacity() > 2 * figures.len() + 8 {
            figures.shrink_to_fit();
        }
        // What follows so long a figure may lie outside the window.
        for figure in figures.iter_mut().filter(|figure| figure.span.len() > MARGIN - 64) {
            figure.doubt = Some(Doubt::Neighbour);
        }
        figures
    }
}
