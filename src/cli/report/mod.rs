//! Outcomes by model. It keeps counts only, and prints no content.

mod observe;
mod table;
mod tally;

use serde::de::DeserializeOwned;

use self::observe::Observation;
use self::tally::Report;
use super::args::{Cases, ReportOptions, ResponseOptions};
use super::output::{Complaint, Status, complain, print, print_json};
use super::stream;
use crate::contract::Contract;

/// More models than this cannot be compared side by side, and suggest that the member holds an id.
const MAX_MODELS: usize = 100;

pub(super) fn run<C: Contract<Context: DeserializeOwned>>(
    cases: &Cases,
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
        return Err(format!("{} holds no usable case", cases.path.display()));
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
