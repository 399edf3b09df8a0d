//! A table's sum is none of its rows.

use foldhash::HashMap;

use super::explain::line_number;
use super::leftovers::says_sum;
use super::{Matches, Row, Run};
use crate::evidence::FlagCode;
use crate::evidence::verdict::FlagReason;
use crate::text::Decimal;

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
        says_sum(document, run.stretch(document)).then(|| {
            let line = line_number(matches, place);
            let message = format!("the source leaves it open: line {line} may be the rows' sum");
            let flag = FlagReason::new(FlagCode::Ambiguous, message, Vec::new());
            FlagReason { may_be_settled: true, ..*flag }.into()
        })
    }
}
