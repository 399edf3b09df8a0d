//! Rows that have no run with all their values: each repeats another row, or has a wrong value.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{MORE_TRIES, Placer, Search, signature};
use crate::evidence::document::Place;
use crate::evidence::rows::{List, Run};

impl Placer<'_, '_> {
    /// Gives the other rows what runs it can. Those that repeat a row are returned, with its place.
    pub fn place_partly(&mut self, lists: &[List]) -> HashMap<usize, Place> {
        let mut repeats = HashMap::default();
        if self.runs.iter().all(Option::is_some) {
            return repeats;
        }
        let first_place = |run: &Run| run.places.iter().flatten().next().copied();
        let placed = self
            .rows
            .iter()
            .zip(&self.runs)
            .filter_map(|(row, run)| Some((signature(row), first_place(run.as_ref()?)?)));
        let placed: HashMap<_, _> = placed.collect();
        let sample = |list: &List| list.rows.iter().find_map(|&row| self.run(row).cloned());
        let samples: Vec<_> = lists.iter().map(sample).collect();
        self.steps.set(usize::MAX);
        self.for_each_unplaced(|this, number, search| {
            let search = Search { minds_others: false, ..search };
            let twin = placed.get(&signature(search.row)).copied();
            match twin.or_else(|| first_place(&this.find(search, false, MORE_TRIES)?)) {
                Some(place) => _ = repeats.insert(number, place),
                None => {
                    let sample = samples.get(search.row.list).and_then(Option::as_ref);
                    this.best_part(search, sample)
                        .into_iter()
                        .for_each(|run| this.take(number, run));
                }
            }
        });
        repeats
    }

    /// The run with most of a row's values. If the list's `sample` takes several records, so does this.
    fn best_part(&self, search: Search, sample: Option<&Run>) -> Option<Run> {
        let row = search.row;
        let mut anchors: SmallVec<[_; 4]> = row
            .members
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((at, it, self.spots(it)?)))
            .collect();
        anchors.sort_by_key(|(_, it, spots)| (!it.is_text(), spots.reach));
        let mut best = None::<(_, Run)>;
        for &(at, member, spots) in anchors.iter().take(3) {
            for spot in self.tries(spots, search).take(MORE_TRIES / 2) {
                let document = self.matches.documents.get(spot.place.document)?;
                let is_free = !self.is_taken(row.depth, document.number, spot.record);
                let window = match document.structure().record(spot.record).table {
                    Some(_) => spot.record..spot.record + 1,
                    None => {
                        let (above, length) = sample
                            .filter(|it| it.is_spread)
                            .and_then(|it| self.shape(it, at))
                            .unwrap_or((0, 1));
                        let (room, start) =
                            (self.room(search, document, spot), spot.record.saturating_sub(above));
                        start.max(room.start)..(start + length).max(spot.until).min(room.end)
                    }
                };
                let Some(run) = self.assign(search, document, window.clone(), false) else {
                    continue;
                };
                let score = (run.places.iter().flatten().count(), is_free, member.is_text());
                if best.as_ref().is_none_or(|(most, _)| *most < score) {
                    best = Some((score, Run { records: window, ..run }));
                }
            }
        }
        best.map(|(_, run)| run)
    }

    /// How many records of a run come before that of one member, and how many it has.
    fn shape(&self, run: &Run, member: usize) -> Option<(usize, usize)> {
        let (place, structure) =
            ((*run.places.get(member)?)?, self.matches.documents.get(run.document)?.structure());
        let own =
            structure.records_at(structure.cell(structure.cell_at(place.start)?), place.start);
        Some((own.start.checked_sub(run.records.start)?, run.records.len()))
    }
}
