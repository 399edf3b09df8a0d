//! Finds every [`Found`](super::Found) of a proposal, with its path and its [`Row`](super::Row).
//!
//! As with a cited value, each leaves a note in a thread-local while the proposal is written back,
//! and a mark tells where it landed. One that a contract reads and does not write as a `Found` is
//! given the path of an equal value, so that none goes unchecked.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::query::Query;
use crate::decode::{self, Marked, Tree};
use crate::rejection::Pointer;

/// A value to look for, at its place in the response.
pub(crate) struct Collected {
    pub(super) path: Pointer,
    pub(super) query: Query,
    /// The same for all values of one row.
    pub(super) row: Option<usize>,
}

struct Note {
    query: Query,
    row: Option<usize>,
    /// Its JSON, if it was noted as it was read.
    json: Option<Box<Value>>,
}

/// How many found values this thread has read and written. Only differences mean anything.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Count {
    read: usize,
    written: usize,
}

thread_local! {
    static COUNT: Cell<Count> = const { Cell::new(Count { read: 0, written: 0 }) };
    static ROWS: Cell<usize> = const { Cell::new(0) };
    static ROW: Cell<Option<usize>> = const { Cell::new(None) };
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
    static NOTES: RefCell<Option<Vec<Note>>> = const { RefCell::new(None) };
}

impl Count {
    pub fn now() -> Self {
        COUNT.get()
    }
}

pub(super) fn note_read(describe: impl FnOnce() -> (Query, Option<Value>)) {
    COUNT.set(Count { read: Count::now().read.wrapping_add(1), ..Count::now() });
    keep(describe);
}

/// The ticket to mark the value with, if values are being collected.
fn note_written(query: impl FnOnce() -> Query) -> Option<usize> {
    COUNT.set(Count { written: Count::now().written.wrapping_add(1), ..Count::now() });
    keep(|| (query(), None))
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
    let ticket = note_written(query);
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

fn keep(describe: impl FnOnce() -> (Query, Option<Value>)) -> Option<usize> {
    let (query, json) = NOTES.with_borrow(Option::is_some).then(describe)?;
    NOTES.with_borrow_mut(|notes| {
        let notes = notes.as_mut()?;
        notes.push(Note { query, row: ROW.get(), json: json.map(Box::new) });
        Some(notes.len() - 1)
    })
}

fn notes_during<R>(expected: usize, run: impl FnOnce() -> R) -> (R, Vec<Note>) {
    /// Ends the collecting even if a contract's own code panics.
    struct Restore(Option<Vec<Note>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            NOTES.set(self.0.take());
        }
    }
    let _restore = Restore(NOTES.replace(Some(Vec::with_capacity(expected))));
    (run(), NOTES.take().unwrap_or_default())
}

/// Every found value, in the order of the response. `before` is the count from before `proposal` was
/// decoded from `tree`.
pub(crate) fn collect<T: Serialize + DeserializeOwned>(
    proposal: &T,
    tree: &Tree,
    before: Count,
) -> Vec<Collected> {
    if Count::now() == before {
        return Vec::new();
    }
    let read = Count::now().read.wrapping_sub(before.read);
    let (marks, notes) =
        notes_during(read.min(tree.text().len()), || decode::marks(proposal, tree));
    let count = notes.len();
    let mut notes: Vec<_> = notes.into_iter().map(Some).collect();
    let marked = marks
        .into_iter()
        .flatten()
        .filter_map(|mark| Some((mark.node, notes.get_mut(mark.ticket)?.take()?)));
    let mut placed = Vec::with_capacity(count);
    placed.extend(marked);
    if placed.len() != read {
        let unmarked = unmarked(notes_during(0, || decode::read_again::<T>(tree)).1, &placed, tree);
        placed.extend(unmarked);
    }
    placed.sort_by_key(|&(node, _)| node);
    let paths = tree.pointers(placed.iter().map(|&(node, _)| node));
    placed
        .into_iter()
        .zip(paths)
        .map(|((_, Note { query, row, .. }), path)| Collected { path, query, row })
        .collect()
}

/// Gives each value that was read and left no mark the next free node that equals it, or else the root.
fn unmarked(mut read: Vec<Note>, placed: &[(usize, Note)], tree: &Tree) -> Vec<(usize, Note)> {
    let known: HashSet<_> = placed.iter().map(|(_, note)| &note.query).collect();
    read.retain(|note| !known.contains(&note.query));
    // `8.0` in the response may have been read as `8`.
    let key =
        |json: &Value| json.as_f64().map_or_else(|| json.to_string(), |number| number.to_string());
    let taken: HashSet<_> = placed.iter().map(|&(node, _)| node).collect();
    let mut free = HashMap::<_, VecDeque<_>>::default();
    for item in tree.root().descendants().filter(|item| !item.is_container()) {
        let nodes = free.entry(key(&item.to_value())).or_default();
        nodes.extend(Some(item.at).filter(|node| !taken.contains(node)));
    }
    let place = |note: Note| match note.json.as_ref().and_then(|json| free.get_mut(&key(json))) {
        // With none left, an untagged enum has read the value twice.
        Some(nodes) if !note.query.is_null => Some((nodes.pop_front()?, note)),
        Some(nodes) if !nodes.is_empty() => Some((nodes.pop_front()?, note)),
        // A null may stand for a member that was left out, and so have no node.
        _ => Some((tree.root().at, note)),
    };
    read.into_iter().filter_map(place).collect()
}
