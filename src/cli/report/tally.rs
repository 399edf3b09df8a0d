//! The counts that a report is made of.

use std::collections::BTreeMap;

use serde::Serialize;

use super::observe::Observation;
use crate::rejection::Stage;

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub models: BTreeMap<String, Tally>,
}

/// The counts for one model. A case counts once for each code, path or field that it has.
#[derive(Default, Serialize)]
pub(super) struct Tally {
    pub cases: usize,
    /// Cases that pass with no flag, those of them that have a truth, and those that hold a wrong value.
    pub no_flag: usize,
    pub no_flag_with_truth: usize,
    pub no_flag_wrong: usize,
    pub review_required: usize,
    pub flagged: usize,
    pub blocked: BTreeMap<Stage, usize>,
    pub codes: BTreeMap<&'static str, usize>,
    pub paths: BTreeMap<String, usize>,
    pub fields: BTreeMap<String, Field>,
    /// Passing proposals that have a truth to be compared with.
    pub with_truth: usize,
    /// Of those, the ones in which every wrong value has a flag, and the ones in which one has none.
    pub wrong_flagged: usize,
    pub wrong_unflagged: usize,
}

#[derive(Default, Serialize)]
pub(super) struct Field {
    pub unknown: usize,
    pub flagged: usize,
    pub wrong: usize,
}

impl Tally {
    pub fn add(&mut self, seen: Observation) {
        self.cases += 1;
        match seen.blocked {
            Some(stage) => *self.blocked.entry(stage).or_default() += 1,
            None => self.review_required += 1,
        }
        if seen.blocked.is_none() && seen.flagged.is_empty() {
            self.no_flag += 1;
            self.no_flag_with_truth += usize::from(seen.has_truth);
            self.no_flag_wrong += usize::from(!seen.wrong.is_empty());
        }
        self.flagged += usize::from(!seen.flagged.is_empty());
        self.with_truth += usize::from(seen.has_truth && seen.blocked.is_none());
        self.wrong_unflagged += usize::from(seen.has_unflagged_wrong);
        self.wrong_flagged += usize::from(!seen.wrong.is_empty() && !seen.has_unflagged_wrong);
        seen.codes.into_iter().for_each(|code| *self.codes.entry(code).or_default() += 1);
        seen.paths.into_iter().for_each(|path| *self.paths.entry(path).or_default() += 1);
        seen.unknown
            .into_iter()
            .for_each(|field| self.fields.entry(field).or_default().unknown += 1);
        seen.flagged
            .into_iter()
            .for_each(|field| self.fields.entry(field).or_default().flagged += 1);
        seen.wrong.into_iter().for_each(|field| self.fields.entry(field).or_default().wrong += 1);
    }
}
