//! A table's sum and its headings are none of its rows.

use foldhash::HashMap;

use super::explain::line_number;
use super::{LONGEST_ROW, Matches, Row, Run};
use crate::evidence::FlagCode;
use crate::evidence::document::{Document, Place};
use crate::evidence::verdict::FlagReason;
use crate::text::{Decimal, is_sum_word, may_be_sum_word};

/// What each field of a table's rows has added up to so far.
#[derive(Default)]
pub(super) struct Sums(HashMap<u64, Option<Decimal>>);

impl Sums {
    /// Adds the next row. It is flagged if it calls itself a sum, and its last number is one.
    pub fn add(&mut self, matches: Matches, row: &Row, run: &Run) -> Option<Box<FlagReason>> {
        let numbers = row.members.iter().zip(&run.places).filter_map(|(it, place)| {
            Some((it.field, it.query.target.sought()?.number()?, (*place)?))
        });
        let (field, last, place) = numbers.clone().max_by_key(|(.., place)| *place)?;
        let adds_up = self.0.get(&field) == Some(&Some(last));
        for (field, number, _) in numbers {
            let sum = self.0.entry(field).or_insert(Some(Decimal::integer(0)));
            *sum = sum.and_then(|sum| sum.plus(number));
        }
        let document = matches.documents.get(run.document).filter(|_| adds_up)?;
        says_sum(document, run.stretch(document), true)
            .then(|| may_be(matches, place, "the rows' sum"))
    }
}

/// A word such as "pay" counts only where the line's amount `adds_up`.
pub(super) fn says_sum(document: &Document, line: Place, adds_up: bool) -> bool {
    let is_word = if adds_up { may_be_sum_word } else { is_sum_word };
    document.words(document.head(line.bytes(), LONGEST_ROW)).any(|it| is_word(document.get(it)))
}

/// The flag of a row of texts that stands in a declared table's headings.
pub(super) fn in_headings(matches: Matches, row: &Row, run: &Run) -> Option<Box<FlagReason>> {
    let document = matches.documents.get(run.document)?;
    let record = document.structure().record(run.records.start);
    (record.is_heading && record.table.is_some() && row.members.iter().all(|it| it.is_text()))
        .then(|| may_be(matches, run.stretch(document), "the headings"))
}

fn may_be(matches: Matches, place: Place, what: &str) -> Box<FlagReason> {
    let line = line_number(matches, place);
    let message = format!("the source leaves it open: line {line} may be {what}");
    let flag = FlagReason::new(FlagCode::Ambiguous, message, Vec::new());
    FlagReason { may_be_settled: true, ..*flag }.into()
}
