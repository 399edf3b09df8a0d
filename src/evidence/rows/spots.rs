//! A value's places by the records that they belong to.

use std::ops::Range;

use smallvec::SmallVec;

use crate::debug_checks::count_steps;
use crate::evidence::document::{Document, Place};

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub place: Place,
    /// In a declared table, it belongs to each record from `record` up to `until`. In plain text it
    /// covers them all, as "Salt, fine" covers two clauses.
    pub record: usize,
    pub until: usize,
}

/// In the order of their records.
#[derive(Default)]
pub(super) struct Spots {
    pub all: SmallVec<[Spot; 1]>,
    /// How many records they belong to in all.
    pub reach: usize,
}

impl Spots {
    pub fn new(documents: &[Document], places: &[Place], is_text: bool) -> Self {
        let spot = |&place: &Place| {
            let document = documents.get(place.document)?;
            let structure = document.structure();
            let cell = structure.cell(structure.cell_at(place.start)?);
            let mut records = structure.records_at(cell, place.start);
            if is_text && !structure.line_of(cell).is_declared {
                let last = structure.cell(structure.cell_at(place.end - 1)?);
                records.end = structure.records_at(last, place.end - 1).end;
            }
            let line = structure.line_of(cell);
            let is_in_table = is_text && (line.is_declared || line.cells.len() > 1);
            let fills_cell = is_in_table.then(|| {
                let clause = &structure.record(records.start).bytes;
                let before = document.tail(
                    cell.bytes.start.max(clause.start).min(place.start)..place.start,
                    NEAR_BYTES,
                );
                let after = document.head(place.end..cell.bytes.end.max(place.end), NEAR_BYTES);
                ![before, after]
                    .into_iter()
                    .any(|side| document.get(side).contains(char::is_alphabetic))
            });
            Some((Spot { place, record: records.start, until: records.end }, fills_cell))
        };
        let mut all: SmallVec<[_; 1]> = places.iter().filter_map(spot).collect();
        // Beside a row named "Tea", the row "Tea cake" is not meant.
        if all.iter().any(|&(_, fills_cell)| fills_cell == Some(true)) {
            all.retain(|(_, fills_cell)| *fills_cell != Some(false));
        }
        let mut all: SmallVec<[_; 1]> = all.into_iter().map(|(spot, _)| spot).collect();
        all.sort_by_key(|spot| (spot.place.document, spot.record));
        Self { reach: all.iter().map(|spot| spot.until - spot.record).sum(), all }
    }

    /// The first that is not before a record.
    pub fn index(&self, document: usize, record: usize) -> usize {
        count_steps(1);
        self.all.partition_point(|spot| (spot.place.document, spot.record) < (document, record))
    }

    /// Those that begin in some records.
    pub fn beginning_in(&self, document: usize, records: Range<usize>) -> &[Spot] {
        let indexes = self.index(document, records.start)..self.index(document, records.end);
        self.all.get(indexes).unwrap_or_default()
    }

    /// Those that belong to some records. In a declared table that is one, with the records around it.
    pub fn belonging_to<'s>(
        &'s self,
        document: &'s Document,
        records: Range<usize>,
    ) -> impl Iterator<Item = Spot> {
        let structure = document.structure();
        let outer = std::iter::successors(structure.record(records.start).parent, |&it| {
            structure.record(it).parent
        });
        let outer = outer
            .take(MOST_AROUND)
            .flat_map(|it| self.beginning_in(document.number, it..it + 1).iter().take(MOST_AROUND));
        let own = self.beginning_in(document.number, records.clone()).iter();
        own.chain(outer.filter(move |spot| records.start < spot.until)).copied()
    }
}

/// The records around one that are searched.
const MOST_AROUND: usize = 16;
/// How far from a text other words of its cell are looked for.
const NEAR_BYTES: usize = 32;
