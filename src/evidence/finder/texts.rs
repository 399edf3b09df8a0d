//! Looks for many texts in many documents, in one pass.

use std::borrow::Cow;
use std::ops::Range;

use super::document::Document;
use super::outcome::{Objection, Outcome};
use crate::evidence::occurrences::{Spacing, occurrences};

/// Stands between two documents, so that no word or group of digits runs from one into the next.
const BORDER: &str = "\n\n|\n\n";

/// Where each text stands, with no regard to labels.
pub(super) fn find(
    documents: &[Document],
    texts: &[&str],
    spacing: Spacing,
    fold: bool,
) -> Vec<Outcome> {
    let all = match documents {
        _ if texts.is_empty() => return Vec::new(),
        [only] => Cow::Borrowed(only.text),
        _ => documents.iter().map(|document| document.text).collect::<Vec<_>>().join(BORDER).into(),
    };
    let starts = documents.iter().scan(0, |next, document| {
        Some(std::mem::replace(next, *next + document.text.len() + BORDER.len()))
    });
    let starts: Vec<usize> = starts.collect();
    let place = |bytes: &Range<usize>| {
        let number = starts.partition_point(|&start| start <= bytes.start).checked_sub(1)?;
        let (document, start) = (documents.get(number)?, starts.get(number)?);
        let own = bytes.start - start..bytes.end - start;
        (own.end <= document.text.len()).then(|| document.place(own))
    };
    let found = occurrences(&all, texts, spacing, fold);
    let outcomes = found.iter().map(|matches| Outcome {
        places: matches.ranges.iter().filter_map(place).collect(),
        objection: matches.is_partial.then(|| Objection::too_much().into()),
        may_wrap: false,
    });
    outcomes.collect()
}
