//! Whether some places make one row, to judge by the text around them.

use std::cell::OnceCell;
use std::ops::Range;

use smallvec::SmallVec;

use super::document::{Document, has_long_word, has_name, words};
use crate::text::{Unit, Value, is_conjunction};

/// The most bytes between a row's values, where a source has no line breaks to part its rows.
pub(super) const REACH: usize = 400;

/// What may part two rows in one line, from the surest.
const SEPARATORS: [&str; 5] = ["</tr>", "}", "; ", ". ", ", "];

/// Where the values of a proposed row stand.
pub(super) struct Candidate {
    pub texts: SmallVec<[Range<usize>; 4]>,
    pub figures: SmallVec<[Range<usize>; 4]>,
}

/// A document, with what is known of how its rows are laid out.
pub(super) struct Layout<'d, 'a> {
    document: &'d Document<'a>,
    /// For each line, the first and the last shape in its run of lines that are not `Full`.
    runs: OnceCell<Vec<(Shape, Shape)>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Blank,
    /// "Green tea".
    Words,
    /// "2 Stück x 1,25  2,50".
    Figures,
    /// "Green tea  2.50".
    Full,
}

/// The amounts in some bytes. A plain number at the end of a line counts as one.
pub(super) fn amounts<'a>(
    document: &Document<'a>,
    bytes: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let figures = document.figures(bytes).filter(move |figure| match &figure.value {
        Value::Number(number) if number.unit != Unit::Percent && !number.is_in_words => {
            let rest = document.text.as_bytes().get(figure.span.end..).unwrap_or_default();
            let next = || rest.iter().take(REACH).find(|byte| !matches!(byte, b' ' | b'|' | b'\t'));
            number.is_amount() || matches!(next(), None | Some(b'\r' | b'\n'))
        }
        _ => false,
    });
    figures.map(|figure| figure.bytes())
}

/// The part of its line that holds the start of `bytes`.
pub(super) fn clause_of(document: &Document, bytes: Range<usize>) -> Range<usize> {
    let line = document.around(bytes.clone(), REACH);
    clauses(document, line.clone()).into_iter().find(|it| it.contains(&bytes.start)).unwrap_or(line)
}

/// The parts of a line that may each be a row, as "Tea 2.50, cake 4.20" has two.
fn clauses(document: &Document, line: Range<usize>) -> SmallVec<[Range<usize>; 1]> {
    let all: SmallVec<[_; 8]> = amounts(document, line.clone()).collect();
    // Each stretch with a name between two amounts, and how many amounts come before it.
    let gaps: Vec<_> = (all.iter().zip(all.iter().skip(1)).enumerate())
        .map(|(before, (a, b))| (before + 1, a.end, document.get(a.end..b.start)))
        .filter(|(.., gap)| has_name(gap))
        .collect();
    if gaps.is_empty() {
        return SmallVec::from_buf([line]);
    }
    let cuts_at = |find: &dyn Fn(&str) -> Option<usize>| {
        let cuts = gaps.iter().filter_map(|&(_, start, gap)| Some(start + find(gap)?));
        Some(cuts.collect::<Vec<_>>()).filter(|cuts| !cuts.is_empty())
    };
    let is_table = document.get(line.clone()).contains(['|', '\t']);
    let by_mark = SEPARATORS.iter().filter(|_| !is_table).find_map(|mark| {
        // The point of "2,00 Stk. 1,25" ends no sentence.
        cuts_at(&|gap| {
            gap.find(mark).filter(|&at| gap.get(at + mark.len()..).is_some_and(has_name))
        })
    });
    let by_word =
        || cuts_at(&|gap| words(gap).next().filter(|word| is_conjunction(word)).map(|_| 0));
    // With no mark, rows show by repeating. "Work 2.00 hours 50.00 100.00" is one row.
    let repeats = match *gaps {
        [(before, ..)] => before > 1 && all.len() == 2 * before,
        _ => !is_table,
    };
    let cuts = by_mark.or_else(by_word).or_else(|| cuts_at(&|_| repeats.then_some(0)));
    let cuts = cuts.unwrap_or_default();
    let starts = [line.start].into_iter().chain(cuts.iter().copied());
    starts.zip(cuts.iter().copied().chain([line.end])).map(|(start, end)| start..end).collect()
}

impl<'d, 'a> Layout<'d, 'a> {
    pub fn new(document: &'d Document<'a>) -> Self {
        Self { document, runs: OnceCell::new() }
    }

    pub fn is_one_row(&self, row: &Candidate) -> bool {
        let places = || row.texts.iter().chain(&row.figures);
        let start = places().map(|place| place.start).min().unwrap_or(0);
        let extent = start..places().map(|place| place.end).max().unwrap_or(0);
        let (first, last) = (self.document.line_of(start), self.document.line_of(extent.end));
        self.takes_its_own_amounts(row, &extent)
            && (first == last
                || self.has_one_full_line(row, first, last)
                    && self.follows_the_table(row)
                    && self.blank_lines_part_nothing(first, last))
    }

    /// Each line or clause with an amount must give the row one, and only one may have some left
    /// over. So in "Tea 1.25 2.50; Cake 4.20 8.40", tea has neither 4.20 alone nor 1.25 with 8.40.
    fn takes_its_own_amounts(&self, row: &Candidate, extent: &Range<usize>) -> bool {
        let document = self.document;
        let around = document.around(extent.clone(), REACH);
        let lines = (document.line_of(around.start)..=document.line_of(extent.end))
            .filter_map(|number| document.line(number))
            .map(|line| line.start.max(around.start)..line.end.min(around.end));
        let parts: SmallVec<[_; 2]> = lines
            .flat_map(|line| clauses(document, line))
            .filter(|part| part.start < extent.end && extent.start < part.end)
            .collect();
        if parts.len() < 2 || row.figures.is_empty() {
            return true;
        }
        let mut with_leftovers = 0;
        for part in parts {
            let (taken, left): (Vec<_>, Vec<_>) =
                self.amounts_beside_texts(row, part).partition(|bytes| row.figures.contains(bytes));
            if taken.is_empty() && !left.is_empty() {
                return false;
            }
            with_leftovers += usize::from(!left.is_empty());
        }
        with_leftovers <= 1
    }

    /// Two lines that each have a name and an amount are two rows. Below "Item: Tea", the lines
    /// "Price: 1.25" and "Sum: 2.50" are its fields.
    fn has_one_full_line(&self, row: &Candidate, first: usize, last: usize) -> bool {
        let document = self.document;
        let lines = (first..=last).filter_map(|number| document.line(number));
        let has_amount =
            |line: &Range<usize>| self.amounts_beside_texts(row, line.clone()).count() > 0;
        let has_text =
            |line: &Range<usize>| row.texts.iter().any(|text| line.contains(&text.start));
        let is_field = |line: Range<usize>| document.get(line).contains(": ");
        if document.line(first).is_some_and(|line| has_text(&line) && !has_amount(&line))
            && lines.clone().all(is_field)
        {
            return true;
        }
        // Between bars, a line with a name is a row even if its amount's cell is empty.
        let is_barred =
            |line: &Range<usize>| document.get(line.clone()).trim_start().starts_with('|');
        let is_full = |line: &Range<usize>| {
            // "= 2,50 netto" only ends a row.
            let is_sum = amounts(document, line.clone()).count() == 1 && row.figures.len() > 1;
            let text = document.get(line.clone());
            has_text(line) || starts_with_name(text) || has_long_word(text) && !is_sum
        };
        lines
            .filter(|line| (has_amount(line) || is_barred(line) && has_text(line)) && is_full(line))
            .count()
            <= 1
    }

    /// Where names and amounts take turns on lines of their own, a table that ends with amounts has
    /// each name above its amounts, and one that begins with amounts has it below.
    fn follows_the_table(&self, row: &Candidate) -> bool {
        let document = self.document;
        let Some(text) = row.texts.iter().min_by_key(|text| text.start) else { return true };
        let name = document.line_of(text.start);
        let has_own_amount =
            (row.texts.iter().map(|text| document.line_of(text.end)).chain([name]))
                .filter_map(|number| document.line(number))
                .any(|line| self.amounts_beside_texts(row, line).next().is_some());
        let Some(last_figure) = row.figures.iter().max_by_key(|figure| figure.start) else {
            return true;
        };
        if has_own_amount {
            return true;
        }
        let is_amount = |bytes: &&Range<usize>| {
            let mut figures = document.figures((*bytes).clone());
            figures
                .any(|figure| matches!(&figure.value, Value::Number(number) if number.is_amount()))
        };
        let above = (row.figures.iter().filter(is_amount).chain([last_figure]))
            .map(|figure| document.line_of(figure.start))
            .find(|&line| line < name);
        match (above, self.runs().get(name).copied()) {
            // A line such as "Cake 4.20" has a name already, unless this one is its note.
            (Some(line), Some((_, end))) => {
                end != Shape::Figures || self.shape(line) == Shape::Full
            }
            (None, Some(ends)) => ends != (Shape::Figures, Shape::Words),
            _ => true,
        }
    }

    /// A row may have blank lines in it, unless amounts stand right beside it: those are nearer.
    fn blank_lines_part_nothing(&self, first: usize, last: usize) -> bool {
        let mut beside = first.checked_sub(1).into_iter().chain([last + 1]);
        !(first..last).any(|number| self.document.is_blank(number))
            || beside.all(|number| self.shape(number) != Shape::Figures)
    }

    /// The 0.5 of "Milk 0.5 l" is part of the name.
    fn amounts_beside_texts(
        &self,
        row: &Candidate,
        bytes: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        amounts(self.document, bytes).filter(|amount| {
            !row.texts.iter().any(|text| text.start <= amount.start && amount.end <= text.end)
        })
    }

    fn shape(&self, number: usize) -> Shape {
        let Some(line) = self.document.line(number) else { return Shape::Blank };
        let text = self.document.get(line.clone());
        let is_named =
            starts_with_name(text) || words(text).filter(|word| has_name(word)).count() > 1;
        match amounts(self.document, line).next() {
            Some(_) if is_named => Shape::Full,
            Some(_) => Shape::Figures,
            None if text.contains(char::is_alphanumeric) => Shape::Words,
            None => Shape::Blank,
        }
    }

    fn runs(&self) -> &[(Shape, Shape)] {
        self.runs.get_or_init(|| {
            let lines = 0..=self.document.line_of(self.document.text.len());
            let shapes: Vec<_> = lines.map(|number| self.shape(number)).collect();
            let runs = shapes.split_inclusive(|&shape| shape == Shape::Full).flat_map(|run| {
                let mut own =
                    run.iter().filter(|shape| matches!(shape, Shape::Words | Shape::Figures));
                let first = own.next().copied().unwrap_or(Shape::Blank);
                std::iter::repeat_n((first, own.next_back().copied().unwrap_or(first)), run.len())
            });
            runs.collect()
        })
    }
}

fn starts_with_name(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    line.split_whitespace().next().is_some_and(has_name)
}
