//! Which figures a label's words belong to.
//!
//! Each place of the words is given to the figure before it ("8 pages"), or to the one after it
//! ("Total: 9.00"), or else to the one below it. So in "four beds 3 baths", "beds" has only the four.

use std::ops::Range;

use foldhash::HashSet;

use super::document::{Document, has_long_word, words};
use super::headings::Column;
use super::phrases;
use crate::evidence::Figure;
use crate::evidence::query::LabelWords;
use crate::evidence::sought::Sought;
use crate::text::{Decimal, Doubt, Unit, Value, is_conjunction, is_function_word, is_linking_word};

/// The most bytes between a label and its value. Columns may be far apart.
pub(super) const REACH: usize = 320;

/// The most words between a count and its label: "3 *round trip flight* tickets".
const WORDS_TO_NOUN: usize = 5;

/// The most words between a label and its figure in a sentence: "total *for this order is* $9".
const WORDS_TO_FIGURE: usize = 6;

/// How plainly the words belong to a figure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bond {
    Direct,
    /// Other words stand between a count and its label, and one of them may be what it counts.
    Loose,
    /// The figure is one of several after one label: "Total  24.99  5.00".
    Shared,
    /// A later line rounds it: "Total 9.98", "Rounding 0.02", "Total 10.00".
    Unrounded,
}

#[derive(Clone)]
pub(super) struct Owner<'a> {
    pub figure: &'a Figure,
    pub bond: Bond,
    pub label: Range<usize>,
}

/// The kind of figure that a label is to be given to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub sought: Sought,
    pub is_count: bool,
    /// It is in a row, so a heading holds for its whole column.
    pub is_in_row: bool,
}

struct Reader<'d, 'a> {
    document: &'d Document<'a>,
    label: LabelWords,
    kind: Kind,
    places: Vec<Range<usize>>,
    vetoes: Vec<Range<usize>>,
}

/// The figures under a label, in the order of the text.
pub(super) fn owners<'a>(document: &Document<'a>, label: LabelWords, kind: Kind) -> Vec<Owner<'a>> {
    let (places, vetoes) =
        (phrases::find(document.text, label.words), phrases::find(document.text, label.not));
    let reader = Reader { document, label, kind, places, vetoes };
    let (mut inline, mut in_columns) = (Vec::new(), Vec::new());
    for place in &reader.places {
        match reader.in_line(place) {
            Some(owners) => inline.extend(owners),
            None => reader.below(place, &mut inline, &mut in_columns),
        }
    }
    // A column headed "Total" holds the items' totals, if a line of its own gives the total.
    let has_own_line = inline.iter().any(|owner| is_amount(owner.figure));
    inline.extend(
        in_columns
            .into_iter()
            .filter(|owner: &Owner| kind.is_in_row || !has_own_line || !is_amount(owner.figure)),
    );
    inline.sort_by_key(|owner| (owner.figure.span.start, owner.bond));
    inline.dedup_by_key(|owner| owner.figure.span.start);
    if matches!(kind.sought, Sought::Amount(..)) && has_own_line && !kind.is_in_row {
        // Beside "Total 9.00", "Total items 3" holds no amount.
        inline.retain(|owner| is_amount(owner.figure));
    }
    let unrounded: Vec<_> = inline
        .windows(2)
        .filter_map(|pair| unrounded(document, pair).filter(|_| !kind.is_in_row))
        .collect();
    let unrounded: HashSet<_> = unrounded.into_iter().collect();
    for owner in inline
        .iter_mut()
        .filter(|owner| owner.figure.number().is_some_and(|n| unrounded.contains(&n)))
    {
        owner.bond = Bond::Unrounded;
    }
    inline
}

/// The first of two amounts, if the second differs by a few cents that stand between them.
fn unrounded(document: &Document, pair: &[Owner]) -> Option<Decimal> {
    let [first, second] = pair else { return None };
    let (before, after) = (first.figure.number()?, second.figure.number()?);
    let difference = after.plus(before.times(-1)?)?;
    let between = first.figure.span.end..second.figure.span.start;
    let is_difference = |figure: &Figure| {
        Sought::Number(None)
            .numbers(figure)
            .any(|n| n == difference || n.times(-1) == Some(difference))
    };
    let is_rounding =
        before != after && difference.to_f64().abs() < 0.1 && between.len() <= 2 * REACH;
    (is_rounding && document.figures(between).any(is_difference)).then_some(before)
}

impl<'a> Reader<'_, 'a> {
    /// The owners in the label's own line, or `None` if no figure there is near it.
    fn in_line(&self, label: &Range<usize>) -> Option<Vec<Owner<'a>>> {
        let line = self.document.around(label.clone(), REACH);
        let figures: Vec<_> = self
            .document
            .figures(line.clone())
            .filter(|figure| {
                self.kind.sought.is_kind_of(figure) && figure.doubt != Some(Doubt::Lookalike)
            })
            .collect();
        let previous = figures.iter().rev().find(|figure| figure.span.end <= label.start).copied();
        let later =
            figures.get(figures.partition_point(|figure| figure.span.start < label.end)..)?;
        let before = previous.and_then(|figure| Some((figure, self.before(figure, label, &line)?)));
        let after = self.after(label, later, &line);

        let owner = |figure, bond| Owner { figure, bond, label: label.clone() };
        let (owners, extent) = match (before, after.first()) {
            (Some((figure, bond)), next)
                if next.is_none_or(|next| self.looks_back(figure, bond, label, next, later)) =>
            {
                (
                    vec![owner(figure, bond)],
                    figure.span.start..self.phrase_end(label.end, later, &line),
                )
            }
            (_, Some(_)) => {
                let (start, end) =
                    (previous.map_or(line.start, |figure| figure.span.end), after.last()?.span.end);
                let bond = if after.len() > 1 { Bond::Shared } else { Bond::Direct };
                let extent =
                    self.phrase_start(start..label.start)..self.phrase_end(end, later, &line);
                // "Sub-total" is another word.
                let is_part = self
                    .document
                    .get(start..label.start)
                    .strip_suffix('-')
                    .is_some_and(|rest| rest.ends_with(char::is_alphabetic));
                (
                    after
                        .into_iter()
                        .filter(|_| !is_part)
                        .map(|figure| owner(figure, bond))
                        .collect(),
                    extent,
                )
            }
            _ => return None,
        };
        Some(if phrases::any_in(&self.vetoes, extent) { Vec::new() } else { owners })
    }

    /// How a figure before the label belongs to it: "8 pages", "two economy tickets".
    fn before(&self, figure: &Figure, label: &Range<usize>, line: &Range<usize>) -> Option<Bond> {
        let gap = self.document.get(figure.span.end..label.start);
        let rest = self.document.get(label.end..line.end).trim_start();
        let is_plain =
            |c: char| c.is_alphabetic() || matches!(c, ' ' | '-' | '\u{a0}' | '*' | '+' | '×');
        if rest.starts_with(':') && rest.len() > 1
            || !gap.chars().all(|c| is_plain(c) || c == '(' && words(gap).next().is_none())
        {
            return None;
        }
        if gap.contains("  ") {
            // "9.00  TOTAL", with no label before the figure.
            let is_first = !has_long_word(self.document.get(line.start..figure.span.start));
            return (is_first && words(gap).next().is_none()).then_some(Bond::Direct);
        }
        let has_unit = matches!(&figure.value, Value::Number(number) if number.unit != Unit::None);
        let between: Vec<_> = words(gap).filter(|word| !word.eq_ignore_ascii_case("x")).collect();
        match *between {
            [] if self.kind.is_count && has_unit => Some(Bond::Loose),
            [] => Some(Bond::Direct),
            // "$45 in total".
            [word]
                if is_amount(figure)
                    && !self.kind.is_count
                    && is_function_word(word)
                    && !is_conjunction(word)
                    && !has_long_word(rest.split([',', '.']).next()?) =>
            {
                Some(Bond::Direct)
            }
            _ if !matches!(figure.value, Value::Number(_))
                || has_unit
                || gap.starts_with('-')
                || gap.contains(" - ") =>
            {
                None
            }
            _ if between.len() > WORDS_TO_NOUN
                || between.iter().any(|word| is_function_word(word)) =>
            {
                None
            }
            // In "a 3 star hotel room", a singular cannot be what the 3 counts.
            _ if figure.number() != Some(Decimal::integer(1)) && self.is_singular(label) => None,
            _ => Some(Bond::Loose),
        }
    }

    fn is_singular(&self, label: &Range<usize>) -> bool {
        let word = self.document.get(label.clone()).to_lowercase();
        let is_plural = |other: &&str| {
            other
                .to_lowercase()
                .strip_prefix(&word)
                .is_some_and(|ending| matches!(ending, "s" | "es" | "n" | "en"))
        };
        self.label.words.iter().any(is_plural)
    }

    /// The figure that follows the label, or all of them if several share it.
    fn after(
        &self,
        label: &Range<usize>,
        later: &[&'a Figure],
        line: &Range<usize>,
    ) -> Vec<&'a Figure> {
        let reached: Vec<_> = later
            .iter()
            .copied()
            .filter(|figure| !figure.is_incidental || figure.doubt.is_none())
            .take(8)
            .collect();
        let gap_to = |figure: &Figure| self.document.get(label.end..figure.span.start);
        // Past "6%" or "3 items", an amount may still follow.
        let is_aside = |figure: &&&Figure| match &figure.value {
            Value::Number(number) => {
                number.unit == Unit::Percent || !number.is_amount() && !self.ends_cell(figure, line)
            }
            _ => false,
        };
        let amount = reached.iter().position(|figure| !is_aside(&figure)).filter(|&at| {
            !self.kind.is_count
                && reached
                    .get(at)
                    .is_some_and(|figure| is_amount(figure) && reaches(gap_to(figure)))
        });
        let Some([first, rest @ ..]) = reached.get(amount.unwrap_or(0)..) else {
            return Vec::new();
        };
        if !reaches(gap_to(first)) || self.counts_another_thing(first, gap_to(first), line) {
            return Vec::new();
        }
        let mut run = vec![*first];
        for figure in rest.iter().filter(|_| !self.kind.is_count) {
            let gap =
                self.document.get(run.last().map_or(0, |last| last.span.end)..figure.span.start);
            if gap.chars().any(|c| !c.is_whitespace() && c != '|') {
                break;
            }
            run.push(figure);
        }
        if run.iter().any(|figure| is_amount(figure)) {
            run.retain(|figure| is_amount(figure));
        }
        // A zero beside an amount, such as an empty tax column, leaves no doubt.
        if run.first().is_some_and(|figure| figure.number() != Some(Decimal::integer(0)))
            && run.len() == 2
        {
            run.retain(|figure| figure.number() != Some(Decimal::integer(0)));
        }
        run.dedup_by(|a, b| a.number().is_some() && a.number() == b.number());
        // In "Total  78.30  4.70  83.00" the last is the sum of the others.
        if let [parts @ .., last] = &*run
            && parts.len() > 1
            && parts
                .iter()
                .try_fold(Decimal::integer(0), |sum, part| sum.plus(part.number()?))
                .is_some_and(|sum| Some(sum) == last.number())
        {
            return vec![last];
        }
        run
    }

    /// Another label follows the figure, in a cell of its own.
    fn ends_cell(&self, figure: &Figure, line: &Range<usize>) -> bool {
        let rest = self.document.get(figure.span.end..line.end);
        rest.starts_with("  ") && rest.split_whitespace().next().is_some_and(has_long_word)
    }

    /// "a room for 4 days" gives no count of rooms. "the weight is 5 kg" gives a weight.
    fn counts_another_thing(&self, figure: &Figure, gap: &str, line: &Range<usize>) -> bool {
        let Value::Number(number) = &figure.value else { return false };
        if is_tabular(gap)
            || words(gap).next_back().is_none_or(is_linking_word)
            || number.is_amount() && !self.kind.is_count
        {
            return false;
        }
        let rest = self.document.get(figure.span.end..line.end).strip_prefix([' ', '-']);
        let has_noun = rest
            .filter(|rest| rest.starts_with(char::is_alphabetic))
            .and_then(|rest| words(rest).next())
            .is_some_and(|word| !is_function_word(word));
        has_noun || number.unit != Unit::None || words(gap).nth(3).is_some()
    }

    /// Whether a label between two figures belongs to the first.
    fn looks_back(
        &self,
        first: &Figure,
        bond: Bond,
        label: &Range<usize>,
        second: &Figure,
        later: &[&Figure],
    ) -> bool {
        let gap = self.document.get(label.end..second.span.start);
        if !matches!(first.value, Value::Number(_)) || gap.contains(':') {
            return false;
        }
        match (is_amount(first), is_amount(second)) {
            // "Subtotal 8.00 Total 9.00", and "8.00 net 9.00 gross".
            (true, true) | (false, false) if words(gap).next().is_none() || is_amount(first) => {
                let last = later.iter().zip(later.iter().skip(1).map(Some).chain([None])).find(
                    |(figure, next)| {
                        next.is_none_or(|next| {
                            self.document
                                .get(figure.span.end..next.span.start)
                                .contains([',', '.', ';'])
                        })
                    },
                );
                let rest = last.map_or("", |(figure, _)| {
                    self.document.get(figure.span.end..self.document.text.len())
                });
                bond == Bond::Direct
                    && !is_tabular(gap)
                    && rest
                        .strip_prefix([' ', '-'])
                        .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
            }
            (false, true) => {
                self.kind.is_count
                    || !matches!(self.kind.sought, Sought::Amount(..))
                        && bond == Bond::Direct
                        && words(gap).any(is_function_word)
            }
            _ => true,
        }
    }

    /// Where the label's own phrase begins, within the bytes before it.
    fn phrase_start(&self, before: Range<usize>) -> usize {
        let text = self.document.get(before.clone());
        let breaks = ["    ", "\t", "|", ", ", "; ", ": ", "? ", "! "];
        before.start + breaks.iter().filter_map(|mark| text.rfind(mark)).max().unwrap_or(0)
    }

    /// Words after a value are its own, as in "9.00 excl. VAT", unless they lead to another figure.
    fn phrase_end(&self, from: usize, later: &[&Figure], line: &Range<usize>) -> usize {
        let text = self.document.get(from..line.end);
        let end = from
            + ["  ", "\t", "|", ", ", "; ", "? ", "! "]
                .iter()
                .filter_map(|mark| text.find(mark))
                .min()
                .unwrap_or(text.len());
        let is_value = |figure: &&&Figure| !matches!(&figure.value, Value::Number(number) if number.unit == Unit::Percent);
        let has_figure =
            later.iter().filter(is_value).any(|figure| (from..end).contains(&figure.span.start));
        if has_figure || self.document.get(from..end).contains(':') { from } else { end }
    }

    /// The figure under a heading, or in a row's case all of its column.
    fn below(
        &self,
        label: &Range<usize>,
        alone: &mut Vec<Owner<'a>>,
        in_column: &mut Vec<Owner<'a>>,
    ) {
        let Some(column) = Column::new(self.document, label.clone()) else { return };
        if phrases::any_in(&self.vetoes, column.heading.clone()) {
            return;
        }
        let rows = column.rows().enumerate().take_while(|(index, (line, _))| {
            *index == 0 || self.kind.is_in_row && !phrases::any_in(&self.places, line.clone())
        });
        for (_, (line, cell)) in rows {
            let Some(cell) = cell else { continue };
            let mut figures =
                self.document.figures(line).filter(|figure| self.kind.sought.is_kind_of(figure));
            let figure =
                figures.find(|figure| figure.span.start < cell.end && cell.start < figure.span.end);
            let figure = figure
                .filter(|figure| !has_long_word(self.document.get(cell.start..figure.span.start)));
            let owners = if column.is_alone { &mut *alone } else { &mut *in_column };
            owners.extend(figure.map(|figure| Owner {
                figure,
                bond: Bond::Direct,
                label: label.clone(),
            }));
        }
    }
}

fn is_amount(figure: &Figure) -> bool {
    matches!(&figure.value, Value::Number(number) if number.is_amount() && number.unit != Unit::Percent)
}

/// A colon or a column leads from the label to its value.
fn is_tabular(gap: &str) -> bool {
    gap.contains([':', '\t', '|', '=']) || gap.contains("  ") || gap.contains("..")
}

/// Whether a label holds for what follows `gap`: no sentence ends in it, and no other label begins.
fn reaches(gap: &str) -> bool {
    let mut cells = gap.split(['\t', '|']).flat_map(|part| part.split("    "));
    let own = cells.next().unwrap_or_default();
    let ends_sentence = own.split(". ").zip(own.split(". ").skip(1)).any(|(before, after)| {
        let is_abbreviation =
            before.rsplit(' ').next().is_some_and(|word| word.len() <= 5 && before.contains(' '));
        !is_abbreviation && words(after).next().is_some() && !before.ends_with('.')
    });
    if cells.any(has_long_word) || ends_sentence || own.contains(['!', '?']) {
        return false;
    }
    match own.split_once(':') {
        Some((_, after)) => {
            !words(after).any(|_| after.contains(':')) && words(after).nth(2).is_none()
        }
        None if is_tabular(gap) => words(own).nth(WORDS_TO_FIGURE + 2).is_none(),
        None => {
            words(own).nth(WORDS_TO_FIGURE).is_none()
                && !words(own).any(|word| own.contains([',', ';']) || is_conjunction(word))
        }
    }
}
