//! A source's figures, read when first asked for: the words around the first few quotes, and then
//! whole blocks.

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

/// What follows a longer figure may lie outside the margin.
const LONGEST_FIGURE: usize = MARGIN - 64;

/// The quotes that are read by themselves. That saves half the time of a check against a long mail.
const EXCERPTS: usize = 8;

/// The words on each side of such a quote that its figures may take, and those read beyond them. No
/// rule for a plain figure looks further than 20 tokens.
const WORDS_OF_FIGURES: usize = 4;
const WORDS_OF_CONTEXT: usize = 20;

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
    excerpts: OnceLock<Box<[OnceLock<Option<Excerpt>>; EXCERPTS]>>,
}

/// A stretch that was read with enough words around it, so that its figures are those of its block.
#[derive(Clone)]
struct Excerpt {
    bytes: Range<usize>,
    /// With those of the words around it.
    figures: Vec<Figure>,
}

impl Index {
    pub fn new(text: &str, locale: Option<Locale>, today: Option<time::Date>) -> Self {
        let conventions = locale.map(Locale::conventions).unwrap_or_default();
        let blocks = (0..text.len().div_ceil(BLOCK)).map(|_| OnceLock::new()).collect();
        Self {
            setting: Setting { locale, conventions, today, offset: None },
            layer: Layer::Plain,
            blocks,
            excerpts: OnceLock::new(),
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
        let blocks = blocks.into_iter().map(OnceLock::from).collect();
        Self { blocks, excerpts: OnceLock::new(), ..*self }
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
        let excerpt = self.excerpt(text, &range);
        let blocks = if excerpt.is_some() { 0..0 } else { from / BLOCK..to / BLOCK + 1 };
        let near = blocks.flat_map(move |block| {
            let figures = self.block(text, block);
            let first = figures.partition_point(|figure| figure.span.start < from);
            figures.iter().skip(first).take_while(move |figure| figure.span.start < to)
        });
        excerpt.into_iter().flatten().chain(near).filter(move |figure| touches(figure, &range))
    }

    /// The figures around a short stretch of a long text, unless its block is to be read.
    fn excerpt(&self, text: &str, range: &Range<usize>) -> Option<&[Figure]> {
        let is_unread = self.blocks.get(range.start / BLOCK)?.get().is_none();
        if !is_unread
            || self.layer != Layer::Plain
            || range.len() > MARGIN
            || text.len() < 3 * MARGIN
        {
            return None;
        }
        let read = || {
            let bytes = widened(text, range, WORDS_OF_FIGURES)?;
            let window = widened(text, &bytes, WORDS_OF_CONTEXT)?;
            Some(Excerpt { figures: self.scan(text, window, bytes.end), bytes })
        };
        let slots = self.excerpts.get_or_init(Box::default).iter();
        let mut all = slots.map_while(|it| it.get_or_init(read).as_ref());
        let Excerpt { bytes, figures } = all.find(|it| holds(&it.bytes, range))?;
        let mut own = figures.iter().filter(|figure| touches(figure, range));
        own.all(|it| holds(bytes, &it.reach) && it.span.len() <= LONGEST_FIGURE).then_some(figures)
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
        let mut figures = self.scan(source, window, block.end);
        figures.retain(|figure| block.contains(&figure.span.start));
        if figures.capacity() > 2 * figures.len() + 8 {
            figures.shrink_to_fit();
        }
        for figure in figures.iter_mut().filter(|figure| figure.span.len() > LONGEST_FIGURE) {
            figure.doubt = Some(Doubt::Neighbour);
        }
        figures
    }

    /// The figures of a window in order. It may leave out those that begin at `until` or later.
    fn scan(&self, source: &str, window: Range<usize>, until: usize) -> Vec<Figure> {
        let mut figures = self.setting.with_cursor(source, window, |start| match self.layer {
            Layer::Moments => moment::join(start, scan::figures(start, usize::MAX, self.layer)),
            _ => scan::figures(start, until, self.layer),
        });
        figures.sort_by_key(|figure| figure.span.start);
        figures
    }
}

fn touches(figure: &Figure, range: &Range<usize>) -> bool {
    figure.reach.start < range.end && range.start < figure.reach.end
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// A stretch with so many further words on each side. `None` if they do not fit in a margin.
fn widened(text: &str, range: &Range<usize>, words: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let (first, last) = (range.start.saturating_sub(MARGIN), bytes.len().min(range.end + MARGIN));
    let is_before_word = |(_, pair): &(usize, &[u8])| matches!(pair, [b' ' | b'\n', next] if next.is_ascii_alphanumeric());
    let gaps =
        |from, to| Some((from..to).zip(bytes.get(from..to)?.windows(2)).filter(is_before_word));
    let start = gaps(first, range.start)?.rev().nth(words).map(|(at, _)| at);
    let end = gaps(range.end, last)?.nth(words).map(|(at, _)| at);
    Some(start.or((first == 0).then_some(0))?..end.or((last == bytes.len()).then_some(last))?)
}
