//! The words above a figure: the heading of its column, and in plain text the nearest words there.

use std::ops::Range;

use foldhash::HashMap;

use super::{Side, is_minor};
use crate::evidence::document::Document;
use crate::evidence::layout::Cell;

/// The labels in a stack that its figures may belong to, and the words of one label.
const MOST_STACKED: usize = 4;
const MOST_WORDS: usize = 8;
const LONGEST_HEADING: usize = 200;

/// What stands above a cell that holds only figures.
#[derive(Clone, Copy, Default)]
struct Stack {
    /// The nearest cell of words.
    words: Option<usize>,
    /// Other figures stand between.
    is_deep: bool,
    /// The column begins with a figure and then takes turns, so each label may be below its value.
    began_with_figure: bool,
}

pub(super) struct Columns<'d, 'a> {
    document: &'d Document<'a>,
    /// For the cells of figures so far.
    stacks: HashMap<usize, Stack>,
    /// For each cell, whether words stand right below it. It is filled when first needed.
    has_words_below: Vec<bool>,
}

impl<'d, 'a> Columns<'d, 'a> {
    pub fn new(document: &'d Document<'a>) -> Self {
        Self { document, stacks: HashMap::default(), has_words_below: Vec::new() }
    }

    /// Gives a figure in this cell its names from above. Call it for the cells in their order.
    pub fn name(
        &mut self,
        number: usize,
        has_own_words: bool,
        is_minor: bool,
        add: &mut impl FnMut(Range<usize>, Side, bool),
    ) {
        let (document, structure) = (self.document, self.document.structure());
        let words = |cell| document.head(structure.cell(cell).bytes.clone(), LONGEST_HEADING);
        let cell = structure.cell(number);
        let line = structure.line_of(cell);
        for heading in structure.headings(cell) {
            add(words(heading), Side::Heading, true);
            if line.fits_headings && (line.is_declared || !has_own_words) {
                add(words(heading), Side::Above, !has_own_words);
            }
        }
        if line.is_declared || has_own_words {
            return;
        }
        let stack = self.stacks.get(&number).copied().unwrap_or_else(|| self.stack(cell));
        self.stacks.extend((!is_minor).then_some((number, stack)));
        let Some(nearest) = stack.words else { return };
        let is_label = |cell: &usize| self.is_label(structure.cell(*cell));
        let higher = std::iter::successors(Some(nearest), |&cell| {
            structure.cell(cell).above.filter(is_label)
        });
        let higher: Vec<_> = higher.skip(1).take(MOST_STACKED).collect();
        let has_colon = |cell: usize| document.get(words(cell)).ends_with(':');
        let is_stacked =
            stack.is_deep || has_colon(nearest) && higher.first().is_some_and(|&it| has_colon(it));
        let may_be_below =
            stack.began_with_figure && !has_colon(nearest) && self.has_words_below(number);
        add(words(nearest), Side::Above, !is_stacked && !may_be_below);
        higher
            .into_iter()
            .filter(|_| is_stacked)
            .for_each(|cell| add(words(cell), Side::Above, false));
    }

    fn stack(&self, cell: &Cell) -> Stack {
        let structure = self.document.structure();
        let began = Stack { began_with_figure: true, ..Stack::default() };
        let Some(above) = cell.above else { return began };
        if let Some(stack) = self.stacks.get(&above) {
            return Stack { words: stack.words, is_deep: true, began_with_figure: false };
        }
        let upper = structure.cell(above);
        if !self.is_label(upper) {
            return began;
        }
        let turn = upper.above.and_then(|figure| self.stacks.get(&figure));
        Stack {
            words: Some(above),
            is_deep: false,
            began_with_figure: turn.is_some_and(|it| it.began_with_figure),
        }
    }

    /// A few words with no value of their own.
    fn is_label(&self, cell: &Cell) -> bool {
        let (document, bytes) = (self.document, &cell.bytes);
        let is_value = |figure: &&crate::evidence::Figure| {
            let is_aside =
                document.get(figure.span.end..bytes.end.max(figure.span.end)).starts_with(')')
                    && super::is_count(figure);
            !is_minor(figure)
                && !is_aside
                && super::number_of(figure).is_none_or(|it| it.unit != crate::text::Unit::Percent)
        };
        bytes.len() <= LONGEST_HEADING
            && document.words(bytes.clone()).nth(MOST_WORDS).is_none()
            && document
                .get(bytes.clone())
                .split_once(':')
                .is_none_or(|(_, value)| !value.contains(char::is_alphanumeric))
            && !document.figures_in(bytes).iter().any(is_value)
    }

    fn has_words_below(&mut self, number: usize) -> bool {
        if self.has_words_below.is_empty() {
            let cells = &self.document.structure().cells;
            let mut all = vec![false; cells.len()];
            for cell in cells.iter().filter(|cell| self.is_label(cell)) {
                cell.above
                    .and_then(|above| all.get_mut(above))
                    .into_iter()
                    .for_each(|it| *it = true);
            }
            self.has_words_below = all;
        }
        self.has_words_below.get(number) == Some(&true)
    }
}
