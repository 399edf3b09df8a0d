//! The figure that a label belongs to in its own line or sentence.
//!
//! Each place of the words is given to the figure before it ("8 pages") or to the one after it
//! ("Total: 9.00"). So in "four beds 3 baths", "beds" has only the four.

use std::ops::Range;

use super::bond::{Bond, Kind, Owner, is_amount};
use super::document::{Document, ends_with_name, has_long_word, words};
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

pub(super) struct Reader<'d, 'a> {
    pub document: &'d Document<'a>,
    pub label: LabelWords,
    pub kind: Kind,
    /// Where the words of `Label::NOT` stand.
    pub vetoes: &'d [Range<usize>],
}

/// Which of the figures on either side of it a label belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Before,
    After,
    Either,
}

impl<'a> Reader<'_, 'a> {
    /// The owners in the label's own line, or `None` if no figure there is near it.
    pub fn in_line(&self, label: &Range<usize>) -> Option<Vec<Owner<'a>>> {
        let line = self.document.sentence_around(label.clone(), REACH);
        let figures: Vec<_> = self
            .document
            .figures(line.clone())
            .filter(|figure| {
                self.kind.sought.is_kind_of(figure) && figure.doubt != Some(Doubt::Lookalike)
            })
            .collect();
        let earlier = figures.get(..figures.partition_point(|it| it.span.end <= label.start))?;
        let later = figures.get(figures.partition_point(|it| it.span.start < label.end)..)?;
        let before = earlier.last().and_then(|&it| Some((it, self.before(it, label, &line)?)));
        let after = self.after(label, later, &line);
        let side = match (before, after.first()) {
            (None, None) => return None,
            (None, _) => Side::After,
            (_, None) => Side::Before,
            (Some((_, bond)), Some(next)) => self.side(earlier, bond, label, next, later, &line),
        };

        let owner = |figure, bond| Owner { figure, bond, label: label.clone() };
        let (owners, extent) = match before.filter(|_| side == Side::Before) {
            Some((figure, bond)) => {
                let end = self.phrase_end(label.end, later, &line);
                (vec![owner(figure, bond)], figure.span.start..end)
            }
            None => {
                let start = earlier.last().map_or(line.start, |figure| figure.span.end);
                let end = self.phrase_end(after.last()?.span.end, later, &line);
                // "Sub-total" is another word.
                let lead = self.document.get(start..label.start).strip_suffix('-');
                if lead.is_some_and(|lead| lead.ends_with(char::is_alphabetic)) {
                    return Some(Vec::new());
                }
                let other = before.filter(|_| side == Side::Either).map(|(figure, _)| figure);
                let all: Vec<_> = other.into_iter().chain(after).collect();
                let bond = if all.len() > 1 { Bond::Shared } else { Bond::Direct };
                let owners = all.into_iter().map(|figure| owner(figure, bond));
                (owners.collect(), self.phrase_start(start..label.start)..end)
            }
        };
        Some(if phrases::any_in(self.vetoes, extent) { Vec::new() } else { owners })
    }

    /// How a figure before the label belongs to it: "8 pages", "two economy tickets".
    fn before(&self, figure: &Figure, label: &Range<usize>, line: &Range<usize>) -> Option<Bond> {
        let gap = self.document.get(figure.span.end..label.start);
        let rest = self.document.get(label.end..line.end).trim_start();
        let is_plain = |c: char| {
            c.is_alphabetic() || matches!(c, ' ' | '-' | '\u{a0}' | '*' | '+' | '×' | '\r' | '\n')
        };
        if rest.starts_with(':') && rest.len() > 1
            || !gap.chars().all(|c| is_plain(c) || c == '(' && words(gap).next().is_none())
        {
            return None;
        }
        // In "Sent 4 May due on receipt", the date has a label already.
        if !matches!(figure.value, Value::Number(_))
            && ends_with_name(self.document.get(line.start..figure.span.start))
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
            _ if has_other_noun(&between, self.document.get(label.clone())) => None,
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
        let reached = self.past_the_heading(label, &reached);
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
        if !reaches(gap_to(first))
            || self.is_spent(label, first)
            || self.counts_another_thing(first, gap_to(first), line)
        {
            return Vec::new();
        }
        self.sharing(first, rest)
    }

    /// The figures in a run from `first`, with no word between them, that may be the label's value.
    fn sharing(&self, first: &'a Figure, rest: &[&'a Figure]) -> Vec<&'a Figure> {
        let mut run = vec![first];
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

    /// Drops the figures that are part of the label's phrase, as 1.90 is in "Total (with 1.90 tax)
    /// 11.90" and in "Total with tax 1.90: 11.90".
    fn past_the_heading<'f>(
        &self,
        label: &Range<usize>,
        figures: &'f [&'a Figure],
    ) -> &'f [&'a Figure] {
        let [first, rest @ ..] = figures else { return figures };
        let lead = self.document.get(label.end..first.span.start);
        let is_bracketed = lead.rfind('(') > lead.rfind(')');
        let ends_heading = |(before, figure): (&&Figure, &&Figure)| {
            let gap = self.document.get(before.span.end..figure.span.start);
            let value = if is_bracketed {
                gap.split_once(')').map(|(_, value)| value)
            } else {
                gap.trim_start().strip_prefix([':', '='])
            };
            value.is_some_and(|value| !has_long_word(value))
        };
        let end =
            figures.iter().zip(rest).take(if is_bracketed { 3 } else { 2 }).position(ends_heading);
        end.filter(|_| !is_tabular(lead)).and_then(|end| rest.get(end..)).unwrap_or(figures)
    }

    /// In "Amount due 9.00 Printed 4 May", the label has its amount and the date has another label.
    fn is_spent(&self, label: &Range<usize>, figure: &Figure) -> bool {
        let mut between = self.document.figures(label.end..figure.span.start);
        !matches!(figure.value, Value::Number(_))
            && between.find(|it| is_amount(it)).is_some_and(|amount| {
                ends_with_name(self.document.get(amount.span.end..figure.span.start))
            })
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

    /// Whose a label is that could belong to the last of `earlier` and to `second`.
    fn side(
        &self,
        earlier: &[&Figure],
        bond: Bond,
        label: &Range<usize>,
        second: &Figure,
        later: &[&Figure],
        line: &Range<usize>,
    ) -> Side {
        let gap = self.document.get(label.end..second.span.start);
        let first = earlier.last().filter(|first| matches!(first.value, Value::Number(_)));
        let Some(first) = first.filter(|_| !gap.contains(':')) else { return Side::After };
        let is_before = match (is_amount(first), is_amount(second)) {
            (true, true) => None,
            (false, false) if words(gap).next().is_none() => None,
            // "8 pages for 2,000 euros".
            (false, true) => Some(
                self.kind.is_count
                    || !matches!(self.kind.sought, Sought::Amount(..))
                        && bond == Bond::Direct
                        && words(gap).any(is_function_word),
            ),
            _ => Some(true),
        };
        match is_before {
            Some(true) => Side::Before,
            None if bond == Bond::Direct && !is_tabular(gap) => {
                self.side_in_series(earlier, label, later, line)
            }
            _ => Side::After,
        }
    }

    /// Where labels and figures take turns, the ends of the series tell: "Net 8.00 Total 9.00" ends
    /// with a figure, and "8.00 net 9.00 gross" begins with one.
    fn side_in_series(
        &self,
        earlier: &[&Figure],
        label: &Range<usize>,
        later: &[&Figure],
        line: &Range<usize>,
    ) -> Side {
        const STOPS: [char; 3] = [',', '.', ';'];
        let document = self.document;
        let is_series =
            |a: &&Figure, b: &&Figure| !document.get(a.span.end..b.span.start).contains(STOPS);
        let first = earlier.chunk_by(is_series).next_back().and_then(|series| series.first());
        let last = later.chunk_by(is_series).next().and_then(|series| series.last());
        let (Some(first), Some(last)) = (first, last) else { return Side::After };
        let tail = document.get(last.span.end..line.end).strip_prefix([' ', '-']);
        if !tail.is_some_and(|tail| tail.starts_with(char::is_alphabetic)) {
            return Side::After;
        }
        let lead =
            document.get(line.start..first.span.start).rsplit(STOPS).next().unwrap_or_default();
        let is_named = words(lead).next_back().is_some_and(|word| !is_function_word(word));
        let is_capital = document.get(label.clone()).starts_with(char::is_uppercase);
        match (is_named, is_amount(first)) {
            // "Tax 1.00 Total 9.00 Thank you".
            (true, true) if is_capital => Side::After,
            (true, true) => Side::Either,
            // "Rooms 2 Guests 5 Breakfast", but not "we need 2 rooms 5 nights".
            (true, false) if is_capital && words(lead).count() == 1 => Side::Either,
            _ => Side::Before,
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
}

/// Whether the count has its noun among the words before the label: an English plural in "8 branches
/// need pages", or a German capital in "8 Filialen brauchen Seiten".
fn has_other_noun(between: &[&str], label: &str) -> bool {
    let is_capital = |word: &str| word.starts_with(char::is_uppercase);
    between.iter().zip(between.iter().skip(1)).any(|(word, next)| {
        let is_plural = word.strip_suffix('s').is_some_and(|stem| !stem.ends_with(['s', 'u']));
        !is_capital(next) && if is_capital(word) { is_capital(label) } else { is_plural }
    })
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
        // "Due: on receipt  Sent: 4 May".
        Some((_, after)) => {
            let has_label = after.contains(':') && words(after).next().is_some();
            !has_label && words(after).nth(2).is_none()
        }
        None if is_tabular(gap) => words(own).nth(WORDS_TO_FIGURE + 2).is_none(),
        None => {
            words(own).nth(WORDS_TO_FIGURE).is_none()
                && !words(own).any(|word| own.contains([',', ';']) || is_conjunction(word))
        }
    }
}
