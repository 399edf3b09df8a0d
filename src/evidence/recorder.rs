//! Where wrapped values leave notes while serde reads or writes them.
//!
//! serde's traversals are the only ones that every contract has, and they cannot carry a trait
//! object. So each value leaves a note in a thread-local, and marks its JSON with the note's ticket.

use std::cell::{Cell, RefCell};
use std::thread::LocalKey;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::claim::{GroupKind, Quoted};
use super::query::Query;
use crate::decode::Marked;

pub(super) struct Note {
    pub content: Content,
    /// The ticket of the row or table that it is in.
    pub group: Option<usize>,
}

pub(super) enum Content {
    /// With its JSON, if it was noted as it was read.
    Found(Query, Option<Box<Value>>),
    Cited(Box<Quoted>),
    Group(GroupKind),
    /// The contract's own code has made a row or a table, out of values that were read without it.
    MadeGroup,
}

/// How many wrapped values this thread has read and written. Only differences mean anything.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tally {
    read: usize,
    written: usize,
}

thread_local! {
    static TALLY: Cell<Tally> = const { Cell::new(Tally { read: 0, written: 0 }) };
    /// `None` unless someone is asking.
    static NOTES: RefCell<Option<Vec<Note>>> = const { RefCell::new(None) };
    static GROUP: Cell<Option<usize>> = const { Cell::new(None) };
    /// A `Found` or a `Cited` is around what is being read or written, and checks it as a whole.
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
}

impl Tally {
    #[inline]
    pub(crate) fn now() -> Self {
        TALLY.get()
    }

    pub(super) fn read_since(self, before: Self) -> usize {
        self.read.wrapping_sub(before.read)
    }
}

/// The note's ticket, if notes are being taken.
#[inline]
fn keep(content: impl FnOnce() -> Content) -> Option<usize> {
    // Making the note runs a contract's own code, so nothing is borrowed meanwhile.
    let content = NOTES.with_borrow(Option::is_some).then(content)?;
    NOTES.with_borrow_mut(|notes| {
        let notes = notes.as_mut()?;
        notes.push(Note { content, group: GROUP.get() });
        Some(notes.len() - 1)
    })
}

#[inline]
pub(super) fn note_read(content: impl FnOnce() -> Content) -> Option<usize> {
    TALLY.with(|it| it.update(|tally| Tally { read: tally.read.wrapping_add(1), ..tally }));
    keep(content)
}

#[inline]
pub(super) fn note_written(content: impl FnOnce() -> Content) -> Option<usize> {
    TALLY.with(|it| it.update(|tally| Tally { written: tally.written.wrapping_add(1), ..tally }));
    keep(content)
}

/// Notes a value that a contract's own code wraps. Behind `#[serde(with)]`, nothing else shows it.
pub(super) fn note_made(query: impl FnOnce() -> Query) {
    if !is_held() {
        note_read(|| Content::Found(query(), None));
    }
}

/// The notes that values leave during `run`, by ticket.
pub(super) fn during<R>(expected: usize, run: impl FnOnce() -> R) -> (R, Vec<Note>) {
    /// Ends the taking of notes even if a contract's own code panics.
    struct Restore(Option<Vec<Note>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            NOTES.set(self.0.take());
        }
    }
    let _restore = Restore(NOTES.replace(Some(Vec::with_capacity(expected))));
    let result = with(&GROUP, None, || with(&IS_HELD, false, run));
    (result, NOTES.take().unwrap_or_default())
}

/// Runs with another value in a thread-local.
#[inline]
fn with<T: Copy, R>(key: &'static LocalKey<Cell<T>>, value: T, run: impl FnOnce() -> R) -> R {
    struct Restore<T: Copy + 'static>(&'static LocalKey<Cell<T>>, T);
    impl<T: Copy> Drop for Restore<T> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }
    let _restore = Restore(key, key.replace(value));
    run()
}

/// Values that are noted during `run` belong to the group with this ticket.
pub(super) fn in_group<R>(ticket: Option<usize>, run: impl FnOnce() -> R) -> R {
    with(&GROUP, ticket, run)
}

/// Runs the reading or writing of what a `Found` or a `Cited` holds.
pub(super) fn holding<R>(run: impl FnOnce() -> R) -> R {
    with(&IS_HELD, true, run)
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
    let ticket = note_written(|| Content::Found(holding(query), None));
    holding(|| Marked { ticket, value }.serialize(serializer))
}

/// Reads a value that is to be looked for.
pub(super) fn read<'de, T: Deserialize<'de> + Serialize, D: Deserializer<'de>>(
    query: impl FnOnce(&T) -> Query,
    deserializer: D,
) -> Result<T, D::Error> {
    holding(|| {
        let value = T::deserialize(deserializer)?;
        note_read(|| {
            Content::Found(query(&value), serde_json::to_value(&value).ok().map(Box::new))
        });
        Ok(value)
    })
}
