//! The marks in the sources, and which of them shows where they overlap.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::links::{Layer, Place};

/// What a place means to a value.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    /// The class of its `<mark>`.
    pub class: &'static str,
    /// Where marks overlap, the lowest rank shows, and then the shortest.
    pub rank: u8,
    /// The value's number.
    pub value: usize,
    /// A link leads here.
    pub is_target: bool,
}

/// One mark for each place, however many values rest on it.
#[derive(Default)]
pub(super) struct Marks(BTreeMap<Place, Mark>);

impl Marks {
    pub fn add(&mut self, place: Place, mark: Mark) {
        let own = self.0.entry(place).or_insert(mark);
        let is_target = own.is_target || mark.is_target;
        *own = Mark { is_target, ..if mark.rank < own.rank { mark } else { *own } };
    }

    /// The marked stretches of a text, in order. One ends where another mark shows, or a link leads.
    pub fn stretches(&self, layer: Layer) -> Vec<(Range<usize>, Mark)> {
        let from = self.0.range(Place { layer, start: 0, end: 0 }..);
        let mut edges: Vec<_> = (from.take_while(|(place, _)| place.layer == layer))
            .flat_map(|(place, mark)| [(place.start, place, mark), (place.end, place, mark)])
            .collect();
        edges.sort_unstable_by_key(|&(offset, ..)| offset);

        let (mut stretches, mut open) = (Vec::<(Range<usize>, Mark)>::new(), BTreeSet::new());
        let mut shown = None;
        for group in edges.chunk_by(|a, b| a.0 == b.0) {
            let (mut at, mut is_target) = (0, false);
            for &(offset, place, mark) in group {
                let (key, starts) =
                    ((mark.rank, place.bytes().len(), place), offset == place.start);
                _ = if starts { open.insert(key) } else { open.remove(&key) };
                (at, is_target) = (offset, is_target || starts && mark.is_target);
            }
            let next = open.first().map(|&(.., place)| place);
            if next != shown || is_target {
                stretches
                    .last_mut()
                    .filter(|_| shown.is_some())
                    .into_iter()
                    .for_each(|it| it.0.end = at);
                let mark = next.and_then(|place| self.0.get(place));
                stretches.extend(mark.map(|&mark| (at..at, Mark { is_target, ..mark })));
                shown = next;
            }
        }
        stretches
    }
}
