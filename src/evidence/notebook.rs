//! Where values leave notes while serde reads or writes them.
//!
//! serde's traversals are the only ones that every contract has, and they cannot carry a trait
//! object. So each value leaves a note in a thread-local, and marks its JSON with the note's ticket.

use std::cell::{Cell, RefCell};
use std::thread::LocalKey;

/// How many values this thread has read and written. Only differences mean anything.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tally {
    read: usize,
    written: usize,
}

impl Tally {
    pub(super) fn read_since(self, before: Self) -> usize {
        self.read.wrapping_sub(before.read)
    }
}

/// One thread's part of a [`Notebook`].
pub(super) struct Page<T> {
    tally: Cell<Tally>,
    /// `None` unless someone is asking.
    notes: RefCell<Option<Vec<T>>>,
}

impl<T> Page<T> {
    pub const fn new() -> Self {
        Self { tally: Cell::new(Tally { read: 0, written: 0 }), notes: RefCell::new(None) }
    }

    #[inline]
    fn keep(&self, note: impl FnOnce() -> T) -> Option<usize> {
        let is_asked = self.notes.borrow().is_some();
        // Making the note runs a contract's own code, so nothing is borrowed meanwhile.
        let note = is_asked.then(note)?;
        let mut notes = self.notes.borrow_mut();
        let notes = notes.as_mut()?;
        notes.push(note);
        Some(notes.len() - 1)
    }
}

pub(super) struct Notebook<T: 'static>(pub &'static LocalKey<Page<T>>);

impl<T> Notebook<T> {
    #[inline]
    pub fn tally(&self) -> Tally {
        self.0.with(|page| page.tally.get())
    }

    #[inline]
    pub fn note_read(&self, note: impl FnOnce() -> T) {
        self.0.with(|page| {
            page.tally.update(|tally| Tally { read: tally.read.wrapping_add(1), ..tally });
            page.keep(note);
        });
    }

    /// The ticket to mark the value with, if notes are being taken.
    #[inline]
    pub fn note_written(&self, note: impl FnOnce() -> T) -> Option<usize> {
        self.0.with(|page| {
            page.tally.update(|tally| Tally { written: tally.written.wrapping_add(1), ..tally });
            page.keep(note)
        })
    }

    /// The notes that values leave during `run`, by ticket.
    pub fn during<R>(&self, expected: usize, run: impl FnOnce() -> R) -> (R, Vec<T>) {
        /// Ends the taking of notes even if a contract's own code panics.
        struct Restore<'a, T>(&'a Page<T>, Option<Vec<T>>);
        impl<T> Drop for Restore<'_, T> {
            fn drop(&mut self) {
                self.0.notes.replace(self.1.take());
            }
        }
        self.0.with(|page| {
            let _restore = Restore(page, page.notes.replace(Some(Vec::with_capacity(expected))));
            (run(), page.notes.take().unwrap_or_default())
        })
    }
}
