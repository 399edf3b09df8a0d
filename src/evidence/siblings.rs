//! Which of several records the user meant.
//!
//! A profile lists two cards, and the proposal has the id of one. The user chose it if they stated a
//! value of that card which the other lacks, such as its last four digits.

use std::ops::Range;

use foldhash::HashMap;

use super::candidates;
use super::document::{Document, Place};
use super::layout::Cell;
use super::occurrences::Spacing;
use super::query::Target;
use super::sought::Sought;
use super::{Figure, Origin};

/// Places of one value whose records are looked at.
const MOST_PLACES: usize = 16;
/// The fewest letters and digits of a value that tells records apart. A "2" may be about anything.
const SHORTEST: usize = 3;

/// Whether the user states a value that sets the record at one of these places apart from its siblings.
pub(super) fn is_chosen(documents: &[Document], places: &[Place]) -> bool {
    let own = documents.iter().filter(|document| document.source.origin == Origin::User);
    let users: Vec<_> =
        own.enumerate().map(|(number, it)| Document::new(number, it.source, it.locale())).collect();
    let in_records = places.iter().filter_map(|place| {
        let document = documents.get(place.document).filter(|it| !it.layout.is_plain())?;
        Some((document, records_around(document, *place)?))
    });
    in_records.take(MOST_PLACES).any(|(document, (own, siblings))| {
        // For each value, whether a sibling has it.
        let mut values = HashMap::<Target, bool>::default();
        let records = siblings.into_iter().map(|bytes| (bytes, true)).chain([(own, false)]);
        for (bytes, is_sibling) in records {
            for cell in document.structure().cells_in(&bytes) {
                values.entry(target(document, cell)).or_insert(is_sibling);
            }
        }
        let (targets, of_sibling): (Vec<_>, Vec<bool>) =
            values.iter().map(|(target, is_siblings)| ((target, 1), is_siblings)).unzip();
        let found = candidates::find(&users, &targets, true);
        let stated = |is_sibling| {
            let own = found.iter().zip(&of_sibling).filter(move |(_, it)| **it == is_sibling);
            own.flat_map(|(found, _)| found.places.iter().copied())
        };
        // "basic economy" does not choose "economy".
        let reaches = furthest_ends(stated(true).collect());
        let is_a_siblings = |place: &Place| {
            let before = reaches
                .partition_point(|it| (it.document, it.start) <= (place.document, place.start));
            let last = before.checked_sub(1).and_then(|at| reaches.get(at));
            last.is_some_and(|it| it.document == place.document && it.end >= place.end)
        };
        let tells = |place: Place| {
            let Some(user) = users.get(place.document) else { return false };
            let size = user.get(place.bytes()).chars().filter(|c| c.is_alphanumeric()).count();
            let is_negated = user.figures_in(&place.bytes()).iter().any(|it| it.is_negated());
            size >= SHORTEST && !is_negated && !is_a_siblings(&place)
        };
        !found.iter().any(|found| found.is_partial) && stated(false).any(tells)
    })
}

/// The bytes of the record at a place, and of the others in its list, table or object, if there are any.
fn records_around(document: &Document, place: Place) -> Option<(Range<usize>, Vec<Range<usize>>)> {
    let structure = document.structure();
    let number = structure.cell(structure.cell_at(place.start)?).records.start;
    let own = structure.record(number);
    let others = structure.tables.get(own.table?)?.clone().filter(|&other| other != number);
    let siblings: Vec<_> = (others.map(|other| structure.record(other)))
        .filter(|other| (other.table, other.parent) == (own.table, own.parent) && !other.is_heading)
        .map(|other| other.bytes.clone())
        .collect();
    (!siblings.is_empty()).then(|| (own.bytes.clone(), siblings))
}

/// A cell that is one figure may be stated in any spelling, and any other in any letter case.
fn target(document: &Document, cell: &Cell) -> Target {
    let is_whole = |figure: &&&Figure| figure.bytes() == cell.bytes;
    let sought = document.figures_in(&cell.bytes).iter().filter(is_whole).find_map(|figure| {
        (figure.date().map(Sought::Day))
            .or_else(|| figure.time().map(Sought::Time))
            .or_else(|| figure.number().map(|number| Sought::Number(Some(number))))
    });
    let text = || Target::Text(document.get(cell.bytes.clone()).into(), Spacing::Name);
    sought.map_or_else(text, Target::Figure)
}

/// The places in order, each with the furthest end of any so far in its document.
fn furthest_ends(mut places: Vec<Place>) -> Vec<Place> {
    places.sort_unstable();
    let mut last = Place::default();
    for place in &mut places {
        if place.document == last.document {
            place.end = place.end.max(last.end);
        }
        last = *place;
    }
    places
}
