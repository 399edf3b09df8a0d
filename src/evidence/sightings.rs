//! The stage `source` for values that the library looks for itself.

use std::ops::Range;
use std::sync::OnceLock;

use super::citation::{Citation, Holder, count_code_points};
use super::collect::Collected;
use super::finder::{Finder, Objection, Outcomes, Place, objection_to_quotes};
use super::locate::MAX_PLACES;
use super::query::Query;
use super::{Flag, Location, Source, Sources};
use crate::decode::{Limits, Tree, parse};
use crate::invariant::assured;
use crate::rejection::Pointer;

/// A cited value with a label, and where its quotes stand.
pub(super) struct LabelledQuotes<'a> {
    pub path: Pointer,
    pub query: Query,
    pub quotes: Vec<(&'a str, Range<usize>)>,
}

/// Where the values stand. Most callers only want the flags, so the citations wait until one asks.
#[derive(Default)]
pub(super) struct Sightings {
    values: Vec<Collected>,
    /// Those of `values`, and then those of the labelled quotes.
    outcomes: Outcomes,
    json: String,
    sources: Sources,
    found: OnceLock<Vec<Citation>>,
    /// What the sources have in place of the flagged values.
    pub rivals: Vec<Citation>,
}

impl Sightings {
    /// Looks for each value, and adds its flag.
    pub fn new(
        mut finder: Finder,
        values: Vec<Collected>,
        cited: &[LabelledQuotes],
        tree: &Tree,
        sources: &Sources,
        flags: &mut Vec<Flag>,
    ) -> Self {
        let found = values.iter().map(|value| (&value.query, value.row));
        let wanted: Vec<_> = found.chain(cited.iter().map(|value| (&value.query, None))).collect();
        let mut outcomes = finder.find(&wanted);

        let (documents, mut rivals) = (Vec::from_iter(sources.entries()), Vec::new());
        let mut object = |path: Pointer, objection: Objection, label| {
            let Objection { code, message, rivals: mut places } = objection;
            places.sort_unstable();
            flags.push(Flag::restored(path.clone(), code, message));
            cite(&mut rivals, &documents, path, &places, label);
        };
        for (value, outcome) in cited.iter().zip(outcomes.iter().skip(values.len())) {
            let place = |(id, bytes): &(&str, Range<usize>)| {
                let document = documents.binary_search_by_key(id, |&(id, _)| id).ok()?;
                Some(Place { document, start: bytes.start, end: bytes.end })
            };
            let quoted: Vec<_> = value.quotes.iter().filter_map(place).collect();
            if let Some(objection) = objection_to_quotes(&value.query, outcome, &quoted) {
                object(value.path.clone(), objection, None);
            }
        }
        let judged = values.iter().zip(outcomes.iter());
        let flagged: Vec<_> =
            judged.filter_map(|(value, it)| Some((value, it.objection?))).collect();
        let paths = tree.pointers(flagged.iter().map(|(value, _)| value.node));
        for ((value, objection), path) in flagged.into_iter().zip(paths) {
            object(path, objection.clone(), value.query.shown());
        }
        count_code_points(rivals.iter_mut(), sources);
        if values.is_empty() {
            return Self { found: OnceLock::from(Vec::new()), rivals, ..Self::default() };
        }
        // One more than is listed shows that there are more.
        outcomes.truncate(MAX_PLACES + 1);
        let (json, sources) = (tree.text().into(), sources.clone());
        Self { values, outcomes, json, sources, found: OnceLock::new(), rivals }
    }

    pub fn found(&self) -> &[Citation] {
        self.found.get_or_init(|| {
            let tree =
                assured(parse(self.json.as_bytes(), &Limits::WIDEST).ok(), "checked JSON parses");
            let paths = tree.pointers(self.values.iter().map(|value| value.node));
            let documents = Vec::from_iter(self.sources.entries());
            let mut found = Vec::with_capacity(paths.len());
            for ((value, outcome), path) in self.values.iter().zip(self.outcomes.iter()).zip(paths)
            {
                cite(&mut found, &documents, path, outcome.places, value.query.shown());
            }
            count_code_points(found.iter_mut(), &self.sources);
            found
        })
    }
}

/// Adds a citation for the first source of each origin among `places`.
fn cite(
    citations: &mut Vec<Citation>,
    documents: &[(&str, &Source)],
    mut path: Pointer,
    mut places: &[Place],
    label: Option<String>,
) {
    let first = citations.len();
    while let Some(&(id, source)) = places.first().and_then(|place| documents.get(place.document)) {
        let own;
        (own, places) = places.split_at(places.partition_point(|place| {
            Some(place.document) == places.first().map(|first| first.document)
        }));
        if citations.iter().skip(first).any(|citation| citation.origin == source.origin) {
            continue;
        }
        citations.push(Citation {
            path: if places.is_empty() { std::mem::take(&mut path) } else { path.clone() },
            holder: Holder::None,
            source_id: id.into(),
            origin: source.origin,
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
