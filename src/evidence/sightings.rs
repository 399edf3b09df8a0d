//! The stage `source` for values that the library looks for itself.

use super::citation::Holder;
use super::collect::Collected;
use super::finder::{Finder, Objection, Place, objection_to_quotes};
use super::locate::MAX_PLACES;
use super::query::Query;
use super::{Citation, Evidence, Flag, Locale, Location, Sources};
use crate::rejection::Pointer;

/// A cited value with a label, and where its quotes stand.
pub(super) struct LabelledQuotes<'a> {
    pub path: Pointer,
    pub query: Query,
    pub quotes: Vec<(&'a str, std::ops::Range<usize>)>,
}

/// Looks for each value, and adds its places and its flag to the evidence.
pub(super) fn look_for(
    evidence: &mut Evidence,
    found: Vec<Collected>,
    cited: &[LabelledQuotes],
    sources: &Sources,
    fold: bool,
    locale: Option<Locale>,
) {
    if found.is_empty() && cited.is_empty() {
        return;
    }
    let mut finder = Finder::new(sources.entries(), locale, fold);
    let wanted: Vec<_> = cited
        .iter()
        .map(|value| (&value.query, None))
        .chain(found.iter().map(|value| (&value.query, value.row)))
        .collect();
    let outcomes = finder.find(&wanted);
    let mut outcomes = outcomes.iter();
    for (value, outcome) in cited.iter().zip(outcomes.by_ref()) {
        let place = |(id, bytes): &(&str, std::ops::Range<usize>)| {
            let document =
                finder.documents.binary_search_by_key(id, |document| document.id).ok()?;
            Some(finder.documents.get(document)?.place(bytes.clone()))
        };
        let quoted: Vec<_> = value.quotes.iter().filter_map(place).collect();
        if let Some(objection) = objection_to_quotes(&value.query, outcome, &quoted) {
            object(evidence, &finder, &value.path, objection, None);
        }
    }
    evidence.found.reserve(found.len());
    for (Collected { path, query, .. }, outcome) in found.into_iter().zip(outcomes) {
        if let Some(objection) = outcome.objection.cloned() {
            object(evidence, &finder, &path, objection, query.shown());
        }
        cite(&mut evidence.found, &finder, path, outcome.places, query.shown());
    }
}

fn object(
    evidence: &mut Evidence,
    finder: &Finder,
    path: &Pointer,
    objection: Objection,
    label: Option<String>,
) {
    let Objection { code, message, mut rivals } = objection;
    rivals.sort_unstable();
    evidence.flags_mut().push(Flag::restored(path.clone(), code, message));
    cite(&mut evidence.rivals, finder, path.clone(), &rivals, label);
}

/// Adds a citation for the first source of each origin among `places`.
fn cite(
    citations: &mut Vec<Citation>,
    finder: &Finder,
    mut path: Pointer,
    mut places: &[Place],
    label: Option<String>,
) {
    let first = citations.len();
    while let Some(document) = places.first().and_then(|place| finder.documents.get(place.document))
    {
        let own;
        (own, places) = places.split_at(places.partition_point(|place| {
            Some(place.document) == places.first().map(|first| first.document)
        }));
        if citations.iter().skip(first).any(|citation| citation.origin == document.source.origin) {
            continue;
        }
        citations.push(Citation {
            path: if places.is_empty() { std::mem::take(&mut path) } else { path.clone() },
            holder: Holder::None,
            source_id: document.id.into(),
            origin: document.source.origin,
            locations: own
                .iter()
                .take(MAX_PLACES)
                .map(|place| Location { bytes: place.bytes(), chars: 0..0 })
                .collect(),
            more_locations: own.len() > MAX_PLACES,
            folded: false,
            compared: true,
            label: label.clone(),
            rivals: Box::default(),
        });
    }
}
