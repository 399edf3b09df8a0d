//! Gives each row a run of records that holds all its values, and that no other row has.
//!
//! Rows of one record go first. A row over several lines then gets the shortest run among the records
//! that are left, and a row with a wrong value the run that has most of its others.

mod assign;
mod partial;

use std::cell::Cell;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};

use super::spots::{Spot, Spots};
use super::{Matches, Member, Row, Run, wrapped};
use crate::evidence::document::Document;

/// The most lines or clauses of plain text in one row.
const MOST_RECORDS: usize = 16;
/// Further places that are tried for a better fit, once one fits.
const MORE_TRIES: usize = 8;
/// A step is one value looked for in one run. The budget has so many for each value and each of its
/// places, and a few milliseconds' worth beyond that.
const STEPS_EACH: usize = 16;
const LEAST_STEPS: usize = 1 << 16;

pub(super) struct Placer<'s, 'a> {
    pub matches: Matches<'s, 'a>,
    pub rows: &'s [Row<'s>],
    spots: Vec<Option<Spots>>,
    runs: Vec<Option<Run>>,
    /// The records that rows have, as depth, document and record. A row inside another shares its record.
    taken: HashSet<(usize, usize, usize)>,
    /// Each record that holds the only place of some row's text, with that row. No other row reaches over it.
    reserved: HashMap<(usize, usize), usize>,
    given_up: HashSet<usize>,
    steps: Cell<usize>,
}

/// Where one row may go.
#[derive(Clone, Copy)]
struct Search<'r> {
    number: usize,
    row: &'r Row<'r>,
    /// The document and the record after the row before it in its list.
    from: (usize, usize),
    minds_others: bool,
    /// Two of its values may have one figure, as the price and the amount of a single item may.
    may_share: bool,
}

type Signature = (Option<usize>, usize, SmallVec<[usize; 4]>);

impl<'s, 'a> Placer<'s, 'a> {
    pub fn new(matches: Matches<'s, 'a>, rows: &'s [Row<'s>]) -> Self {
        let mut spots: Vec<Option<Spots>> = matches.candidates.iter().map(|_| None).collect();
        let mut size = 0;
        for member in rows.iter().flat_map(|row| &row.members).filter(|it| !it.query.is_null) {
            size += 1;
            if let Some((slot @ None, found)) =
                spots.get_mut(member.value).zip(matches.candidates.get(member.value))
            {
                size += found.places.len();
                *slot = Some(Spots::new(matches.documents, &found.places, member.is_text()));
            }
        }
        let (runs, steps) = (vec![None; rows.len()], Cell::new(LEAST_STEPS + size * STEPS_EACH));
        Self {
            matches,
            rows,
            spots,
            runs,
            taken: HashSet::default(),
            reserved: HashMap::default(),
            given_up: HashSet::default(),
            steps,
        }
    }

    pub fn run(&self, row: usize) -> Option<&Run> {
        self.runs.get(row)?.as_ref()
    }

    pub fn is_given_up(&self, row: usize) -> bool {
        self.given_up.contains(&row)
    }

    pub fn is_taken(&self, depth: usize, document: usize, record: usize) -> bool {
        self.taken.contains(&(depth, document, record))
    }

    /// Whether the budget allows so many more steps.
    pub fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_sub(steps));
        self.steps.get() > 0
    }

    pub fn place_all(&mut self) {
        for depth in 0..=self.rows.iter().map(|row| row.depth).max().unwrap_or(0) {
            for (may_share, is_spread) in
                [(false, false), (false, true), (true, false), (true, true)]
            {
                if is_spread {
                    self.reserve(depth);
                }
                // Equal rows fail alike, since records are only ever taken.
                let mut failed = HashSet::<Signature>::default();
                self.for_each_unplaced(|this, number, search| {
                    let signature = || signature(search.row);
                    if search.row.depth != depth
                        || may_share && !has_equal_figures(search.row)
                        || !failed.is_empty() && failed.contains(&signature())
                    {
                        return;
                    }
                    match this.find(Search { may_share, ..search }, is_spread, usize::MAX) {
                        Some(run) => this.take(number, run),
                        None if this.spend(1) => _ = failed.insert(signature()),
                        None => _ = this.given_up.insert(number),
                    }
                });
            }
        }
    }

    fn reserve(&mut self, depth: usize) {
        let rows = self
            .rows
            .iter()
            .enumerate()
            .filter(|(at, row)| row.depth == depth && self.run(*at).is_none());
        let texts = rows.filter_map(|(at, row)| {
            Some((at, self.spots(row.members.iter().find(|it| it.is_text())?)?))
        });
        let only = texts.filter_map(|(at, spots)| match *spots.all {
            [spot] => Some(((spot.place.document, spot.record), at)),
            _ => None,
        });
        self.reserved = only.collect();
    }

    fn for_each_unplaced(&mut self, mut visit: impl FnMut(&mut Self, usize, Search<'s>)) {
        let mut ends = HashMap::<usize, (usize, usize)>::default();
        for (number, row) in self.rows.iter().enumerate() {
            if self.run(number).is_none() && !self.is_given_up(number) {
                let from = ends.get(&row.list).copied().unwrap_or_default();
                visit(
                    self,
                    number,
                    Search { number, row, from, minds_others: true, may_share: true },
                );
            }
            ends.extend(self.run(number).map(|run| (row.list, (run.document, run.records.end))));
        }
    }

    fn take(&mut self, number: usize, run: Run) {
        let depth = self.rows.get(number).map_or(0, |row| row.depth);
        self.taken.extend(run.records.clone().map(|record| (depth, run.document, record)));
        if let Some(slot) = self.runs.get_mut(number) {
            *slot = Some(run);
        }
    }

    fn spots(&self, member: &Member) -> Option<&Spots> {
        self.spots
            .get(member.value)?
            .as_ref()
            .filter(|it| !member.query.is_null && !it.all.is_empty())
    }

    /// A member's places, from where the search is to begin and then round.
    fn tries<'p>(
        &self,
        spots: &'p Spots,
        search: Search,
    ) -> impl Iterator<Item = &'p Spot> + use<'p> {
        let outer = search
            .row
            .outer
            .and_then(|outer| self.run(outer))
            .map(|run| (run.document, run.records.start));
        let (document, record) = search.from.max(outer.unwrap_or_default());
        let (earlier, later) = spots.all.split_at(spots.index(document, record));
        later.iter().chain(earlier)
    }

    /// A run with all the row's values. It begins at the value with the fewest places.
    fn find(&self, search: Search, is_spread: bool, most: usize) -> Option<Run> {
        let members = &search.row.members;
        if members.iter().any(|it| !it.query.is_null && !it.is_text() && self.spots(it).is_none()) {
            return None;
        }
        let anchor = members
            .iter()
            .filter_map(|it| Some((self.spots(it)?, it)))
            .min_by_key(|(spots, it)| (spots.reach, !it.is_text()));
        let (mut first, mut left) = (None, most);
        for spot in self.tries(anchor?.0, search) {
            let document = self.matches.documents.get(spot.place.document)?;
            let windows: SmallVec<[_; 4]> =
                match (document.structure().record(spot.record).table, is_spread) {
                    (None, false) => smallvec![spot.record..spot.until],
                    (None, true) => self.windows(search, document, spot),
                    (Some(_), false) => {
                        // The row before it has passed the records up to `from`.
                        let from = Some(search.from.1).filter(|it| {
                            search.from.0 == document.number
                                && (spot.record..spot.until).contains(it)
                        });
                        let mut records = (from.unwrap_or(spot.record)..spot.until)
                            .chain(spot.record..from.unwrap_or(0));
                        let fits = |&record: &usize| {
                            spot.until == spot.record + 1
                                || self.fit(search, document, record..record + 1).is_some()
                        };
                        records
                            .by_ref()
                            .take(most)
                            .take_while(|_| self.spend(1))
                            .find(fits)
                            .map(|it| it..it + 1)
                            .into_iter()
                            .collect()
                    }
                    (Some(_), true) => SmallVec::new(),
                };
            if let Some(run) =
                windows.into_iter().find_map(|records| self.fit(search, document, records))
            {
                if members
                    .iter()
                    .zip(&run.places)
                    .all(|(it, place)| place.is_none_or(|place| self.has_label(it, place)))
                {
                    return Some(run);
                }
                left = left.min(MORE_TRIES);
                first = first.or(Some(run));
            }
            left = left.saturating_sub(1);
            if left == 0 || !self.spend(1) {
                break;
            }
        }
        first
    }

    /// The free records around a spot that can be in one row with it.
    fn room(&self, search: Search, document: &Document, spot: &Spot) -> Range<usize> {
        let records = &document.structure().records;
        let is_free = |&record: &usize| {
            records.get(record).is_some_and(|it| it.table.is_none())
                && !self.is_taken(search.row.depth, document.number, record)
                && self
                    .reserved
                    .get(&(document.number, record))
                    .is_none_or(|&row| row == search.number)
        };
        let above = (0..spot.record).rev().take(MOST_RECORDS - 1).take_while(is_free).count();
        spot.record - above
            ..spot.until + (spot.until..).take(MOST_RECORDS - 1).take_while(is_free).count()
    }

    /// The runs around a spot that have a place for each value, from the shortest.
    fn windows(
        &self,
        search: Search,
        document: &Document,
        spot: &Spot,
    ) -> SmallVec<[Range<usize>; 4]> {
        if self.is_taken(search.row.depth, document.number, spot.record) {
            return SmallVec::new();
        }
        let room = self.room(search, document, spot);
        let mut values: SmallVec<[_; 8]> =
            search.row.members.iter().filter_map(|it| Some((it.value, self.spots(it)?))).collect();
        values.sort_by_key(|(value, _)| *value);
        let end_from = |start: usize| {
            values.chunk_by(|a, b| a.0 == b.0).try_fold(spot.until, |end, equal| {
                let within = equal.first()?.1.beginning_in(document.number, start..room.end);
                Some(end.max(within.get(equal.len() - 1).or(within.last())?.until))
            })
        };
        let starts = (room.start..=spot.record).take_while(|_| self.spend(values.len()));
        let mut all: SmallVec<[_; 4]> =
            starts.map_while(|start| Some(start..end_from(start)?)).collect();
        all.sort_by_key(|window| (window.len(), window.start));
        // The figure that was counted on may lie inside a text, as the 2 of "Cake for 2" does.
        all.extend(all.first().map(|it| it.start..room.end));
        all
    }

    /// The run, if these records hold all the row's values and are free for it.
    fn fit(&self, search: Search, document: &Document, records: Range<usize>) -> Option<Run> {
        let Search { row, minds_others, .. } = search;
        let is_taken = |record| minds_others && self.is_taken(row.depth, document.number, record);
        if is_taken(records.start) && records.len() == 1 || !self.spend(row.members.len()) {
            return None;
        }
        let mut run = self.assign(search, document, records, true)?;
        for (member, place) in row
            .members
            .iter()
            .zip(&mut run.places)
            .filter(|(it, place)| !it.query.is_null && place.is_none())
        {
            let found = wrapped::find(document, member.query, &run.records, is_taken)
                .filter(|_| self.spend(MOST_RECORDS))?;
            *place = Some(found.place);
            run.records = run.records.start.min(found.record)..run.records.end.max(found.until);
        }
        run.is_whole = true;
        let is_free = run.records.len() <= MOST_RECORDS && !run.records.clone().any(is_taken);
        (is_free && self.is_in_outer(row, &run) && wrapped::is_one_row(document, row, &mut run))
            .then_some(run)
    }

    /// A row inside another stands in that row's run, or in a record inside it.
    fn is_in_outer(&self, row: &Row, run: &Run) -> bool {
        let Some(outer) = row.outer else { return true };
        let stretch = |run: &Run| Some(run.stretch(self.matches.documents.get(run.document)?));
        self.run(outer)
            .and_then(stretch)
            .zip(stretch(run))
            .is_some_and(|(outer, own)| outer.overlaps(own))
    }
}

fn signature(row: &Row) -> Signature {
    let values = row.members.iter().filter(|it| !it.query.is_null).map(|it| it.value);
    (row.outer, row.depth, values.collect())
}

fn has_equal_figures(row: &Row) -> bool {
    let number =
        |member: &Member| member.query.target.sought().filter(|_| !member.query.is_null)?.number();
    let mut seen = HashSet::default();
    row.members
        .iter()
        .any(|it| !it.is_text() && !it.query.is_null && !seen.insert(number(it).ok_or(it.value)))
}
