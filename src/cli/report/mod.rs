//! Outcomes by model. It keeps counts only, and prints no content.

mod observe;
mod table;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::observe::Observation;
use super::args::{ReportOptions, ResponseOptions};
use super::{Complaint, Status, complain, print, print_json, stream};
use crate::contract::Contract;
use crate::rejection::Stage;

/// More models than this cannot be compared side by side, and suggest that the member holds an id.
const MAX_MODELS: usize = 100;

#[derive(Default, Serialize)]
struct Report {
    models: BTreeMap<String, Tally>,
}

/// The counts for one model. A case counts once for each code, path or field that it has.
#[derive(Default, Serialize)]
struct Tally {
    cases: usize,
    review_required: usize,
    flagged: usize,
    blocked: BTreeMap<Stage, usize>,
    codes: BTreeMap<&'static str, usize>,
    paths: BTreeMap<String, usize>,
    fields: BTreeMap<String, Field>,
    /// Passing proposals that have a truth to be compared with.
    with_truth: usize,
    /// Of those, the ones in which every wrong value has a flag, and the ones in which one has none.
    wrong_flagged: usize,
    wrong_unflagged: usize,
}

#[derive(Default, Serialize)]
struct Field {
    unknown: usize,
    flagged: usize,
    wrong: usize,
}

pub(super) fn run<C: Contract<Context: DeserializeOwned>>(
    cases: &Path,
    reading: ResponseOptions,
    options: &ReportOptions,
) -> Result<Status, Complaint> {
    let (mut report, mut has_truth) = (Report::default(), false);
    let status =
        stream::run(cases, reading, observe::observe::<C>, |observations: Vec<Observation>| {
            for observation in observations {
                has_truth |= observation.has_truth;
                report.models.entry(observation.model.clone()).or_default().add(observation);
                if report.models.len() > MAX_MODELS {
                    return Err(format!("the cases name more than {MAX_MODELS} models"));
                }
            }
            Ok(true)
        })?;
    if report.models.is_empty() {
        return Err(format!("{} holds no usable case", cases.display()));
    }
    if options.json {
        print_json(&report).map(drop)
    } else {
        print(&table::render(&report)).map(drop)
    }?;
    if options.max_unflagged_wrong.is_some() && !has_truth {
        return Err("--max-unflagged-wrong needs cases with \"truth\"".into());
    }

    let mut status = if status == Status::OperatorFault { status } else { Status::Passed };
    for (model, tally) in &report.models {
        let measures = [
            (
                "--max-blocked",
                options.max_blocked,
                tally.cases - tally.review_required,
                tally.cases,
            ),
            (
                "--max-unflagged-wrong",
                options.max_unflagged_wrong,
                tally.wrong_unflagged,
                tally.with_truth,
            ),
        ];
        for (option, threshold, count, total) in measures {
            if let Some(most) = threshold.filter(|most| count as f64 * 100.0 > most * total as f64)
            {
                complain(&format!("{model} is over {option} {most}%, with {count} of {total}"));
                status = status.max(Status::Blocked);
            }
        }
    }
    Ok(status)
}

impl Tally {
    fn add(&mut self, seen: Observation) {
        self.cases += 1;
        match seen.blocked {
            Some(stage) => *self.blocked.entry(stage).or_default() += 1,
            None => self.review_required += 1,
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
