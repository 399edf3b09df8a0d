//! Finds every [`Cited`](super::Cited) of a proposal, with its place in the response.
//!
//! serde's traversals are the only ones that every contract has, and they cannot carry a trait
//! object. So each value leaves a copy of itself in a thread-local while the proposal is written
//! back, and a mark tells where it landed. A contract can write its values in a way of its own, which
//! leaves no mark. The response is then read once more, and each quote is known by its address.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::stated::Stated;
use crate::decode::{self, Tree};
use crate::rejection::{Pointer, Segment};
use crate::schema::citation::QUOTE;

/// A copy of a cited value.
pub(super) struct Claim {
    pub value: Box<dyn Stated>,
    pub source_id: String,
    pub quote: String,
    /// Where the quote stood in the response's text, if it was borrowed from there when it was read.
    pub address: Option<usize>,
}

/// A cited value at its place in the response.
pub(crate) struct Gathered {
    pub(super) claim: Claim,
    /// Of its `value`.
    pub(super) path: Pointer,
    /// Its object has no other member, as it has when it flattens the three.
    pub(super) is_alone: bool,
}

/// How many cited values this thread has read and written. Only differences mean anything.
#[derive(Clone, Copy)]
pub(crate) struct Tally {
    read: usize,
    written: usize,
}

thread_local! {
    static TALLY: Cell<Tally> = const { Cell::new(Tally { read: 0, written: 0 }) };
    static COPIES: RefCell<Option<Vec<Claim>>> = const { RefCell::new(None) };
}

impl Tally {
    pub fn now() -> Self {
        TALLY.get()
    }
}

pub(super) fn note_read(copy: impl FnOnce() -> Claim) {
    TALLY.set(Tally { read: Tally::now().read.wrapping_add(1), ..Tally::now() });
    keep(copy);
}

/// The ticket to mark the value with, if values are being gathered.
pub(super) fn note_written(copy: impl FnOnce() -> Claim) -> Option<usize> {
    TALLY.set(Tally { written: Tally::now().written.wrapping_add(1), ..Tally::now() });
    keep(copy)
}

fn keep(copy: impl FnOnce() -> Claim) -> Option<usize> {
    let copy = COPIES.with_borrow(Option::is_some).then(copy)?;
    COPIES.with_borrow_mut(|copies| {
        let copies = copies.as_mut()?;
        copies.push(copy);
        Some(copies.len() - 1)
    })
}

/// The copies that values leave during `run`.
fn copies_during<R>(run: impl FnOnce() -> R) -> (R, Vec<Claim>) {
    /// Ends the gathering even if a contract's own code panics.
    struct Restore(Option<Vec<Claim>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            COPIES.set(self.0.take());
        }
    }
    let _restore = Restore(COPIES.replace(Some(Vec::new())));
    (run(), COPIES.take().unwrap_or_default())
}

/// Every cited value in the order of the response, or `None` if the place of one cannot be told.
/// `before` is the tally from before `proposal` was decoded from `tree`.
pub(crate) fn gather<T: Serialize + DeserializeOwned>(
    proposal: &T,
    tree: &Tree,
    before: Tally,
) -> Option<Vec<Gathered>> {
    let read = Tally::now().read.wrapping_sub(before.read);
    if read == 0 && Tally::now().written == before.written {
        return Some(Vec::new());
    }
    let (marks, written) = copies_during(|| decode::marks(proposal, tree));
    let mut unmarked: Vec<_> = written.into_iter().map(Some).collect();
    let mut by_node = BTreeMap::new();
    for mark in marks? {
        by_node.extend(unmarked.get_mut(mark.ticket)?.take().map(|claim| (mark.node, claim)));
    }
    let quotes = || tree.root().descendants().filter_map(|item| Some((item, item.get(QUOTE)?)));

    if read != by_node.len() {
        let nodes: HashMap<_, _> = quotes()
            .filter_map(|(_, quote)| Some((quote.text()?.as_ptr().addr(), quote.at)))
            .collect();
        let (mut placed, mut unplaced) = (HashSet::new(), 0);
        // An untagged enum may read a value several times. The last reading is the one that held.
        for claim in copies_during(|| decode::read_again::<T>(tree)).1.into_iter().rev() {
            match claim.address.and_then(|address| nodes.get(&address)) {
                Some(&node) if placed.insert(node) => drop(by_node.entry(node).or_insert(claim)),
                Some(_) => {}
                None => unplaced += 1,
            }
        }
        (placed.len() + unplaced <= by_node.len()).then_some(())?;
    }
    if unmarked.iter().any(Option::is_some) {
        let known: HashSet<_> = by_node.values().map(|c| (&c.source_id, &c.quote)).collect();
        let is_known = |claim: &Claim| known.contains(&(&claim.source_id, &claim.quote));
        unmarked.iter().flatten().all(is_known).then_some(())?;
    }

    let crowded: HashSet<_> =
        quotes().filter(|(holder, _)| holder.keys().len() > 3).map(|(_, quote)| quote.at).collect();
    let pointers = tree.pointers(by_node.keys().copied());
    let gathered = by_node.into_iter().zip(pointers).map(|((node, claim), mut path)| {
        path.0.pop();
        path.0.push(Segment::key("value"));
        Gathered { claim, path, is_alone: !crowded.contains(&node) }
    });
    Some(gathered.collect())
}
