//! Finds every [`Found`](super::Found) of a proposal, with its node and its [`Row`](super::Row).
//!
//! As with a cited value, each leaves a note while the proposal is written back, and a mark tells
//! where it landed. One that a contract reads and does not write as a `Found` is given the node of
//! an equal value, so that none goes unchecked.

use std::cell::Cell;
use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::notebook::{Notebook, Page, Tally};
use super::query::Query;
use crate::decode::{self, Marked, Tree};

/// The node of a value that has left no mark yet.
const NOWHERE: usize = usize::MAX;

/// A value to look for, at its place in the response.
pub(crate) struct Collected {
    pub(super) node: usize,
    pub(super) query: Query,
    /// The same for all values of one row.
    pub(super) row: Option<usize>,
    /// Its JSON, if it was noted as it was read.
    json: Option<Box<Value>>,
}

thread_local! {
    static ROWS: Cell<usize> = const { Cell::new(0) };
    static ROW: Cell<Option<usize>> = const { Cell::new(None) };
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
    static PAGE: Page<Collected> = const { Page::new() };
}

const NOTES: Notebook<Collected> = Notebook(&PAGE);

impl Collected {
    fn new((query, json): (Query, Option<Value>)) -> Self {
        Self { node: NOWHERE, query, row: ROW.get(), json: json.map(Box::new) }
    }
}

pub(crate) fn found_so_far() -> Tally {
    NOTES.tally()
}

pub(super) fn note_read(describe: impl FnOnce() -> (Query, Option<Value>)) {
    NOTES.note_read(|| Collected::new(describe()));
}

/// Values that are noted during `run` belong to a new row.
pub(super) fn in_row<R>(run: impl FnOnce() -> R) -> R {
    struct Restore(Option<usize>);
    impl Drop for Restore {
        fn drop(&mut self) {
            ROW.set(self.0);
        }
    }
    let _restore = Restore(ROW.replace(Some(ROWS.replace(ROWS.get().wrapping_add(1)))));
    run()
}

/// Runs the reading or writing of what a `Found` or a `Cited` holds, which checks it as a whole.
pub(super) fn holding<R>(run: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_HELD.set(self.0);
        }
    }
    let _restore = Restore(IS_HELD.replace(true));
    run()
}

pub(super) fn is_held() -> bool {
    IS_HELD.get()
}

/// Writes a value that is to be looked for.
pub(super) fn write<S: Serializer>(
    value: &impl Serialize,
    query: impl FnOnce() -> Query,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let ticket = NOTES.note_written(|| Collected::new((query(), None)));
    holding(|| Marked { ticket, value }.serialize(serializer))
}

/// Reads a value that is to be looked for.
pub(super) fn read<'de, T: Deserialize<'de> + Serialize, D: Deserializer<'de>>(
    query: impl FnOnce(&T) -> Query,
    deserializer: D,
) -> Result<T, D::Error> {
    holding(|| {
        let value = T::deserialize(deserializer)?;
        note_read(|| (query(&value), serde_json::to_value(&value).ok()));
        Ok(value)
    })
}

/// Every found value, in the order of the response. `before` is the tally from before `proposal` was
/// decoded from `tree`.
pub(crate) fn collect<T: Serialize + DeserializeOwned>(
    proposal: &T,
    tree: &Tree,
    before: Tally,
) -> Vec<Collected> {
    if NOTES.tally() == before {
        return Vec::new();
    }
    let read = NOTES.tally().read_since(before);
    let (marks, mut all) =
        NOTES.during(read.min(tree.text().len()), || decode::marks(proposal, tree));
    for mark in marks.into_iter().flatten() {
        if let Some(note) = all.get_mut(mark.ticket).filter(|note| note.node == NOWHERE) {
            note.node = mark.node;
        }
    }
    all.retain(|note| note.node != NOWHERE);
    if all.len() != read {
        all.extend(unmarked(NOTES.during(0, || decode::read_again::<T>(tree)).1, &all, tree));
    }
    if !all.is_sorted_by_key(|note| note.node) {
        all.sort_by_cached_key(|note| note.node);
    }
    all
}

/// Gives each value that was read and left no mark the next free node that equals it, or else the root.
fn unmarked(mut read: Vec<Collected>, placed: &[Collected], tree: &Tree) -> Vec<Collected> {
    let known: HashSet<_> = placed.iter().map(|note| &note.query).collect();
    read.retain(|note| !known.contains(&note.query));
    // `8.0` in the response may have been read as `8`.
    let key =
        |json: &Value| json.as_f64().map_or_else(|| json.to_string(), |number| number.to_string());
    let taken: HashSet<_> = placed.iter().map(|note| note.node).collect();
    let mut free = HashMap::<_, VecDeque<_>>::default();
    for item in tree.root().descendants().filter(|item| !item.is_container()) {
        let nodes = free.entry(key(&item.to_value())).or_default();
        nodes.extend(Some(item.at).filter(|node| !taken.contains(node)));
    }
    let place = |note: Collected| {
        let node = match note.json.as_ref().and_then(|json| free.get_mut(&key(json))) {
            // With none left, an untagged enum has read the value twice.
            Some(nodes) if !note.query.is_null || !nodes.is_empty() => nodes.pop_front()?,
            // A null may stand for a member that was left out, and so have no node.
            _ => tree.root().at,
        };
        Some(Collected { node, ..note })
    };
    read.into_iter().filter_map(place).collect()
}
