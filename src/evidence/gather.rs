//! Finds every [`Cited`](super::Cited) of a proposal, with its place in the response.
//!
//! Each value leaves a copy of itself in a notebook while the proposal is written back, and a mark
//! tells where it landed. A contract can write its values in a way of its own, which leaves no mark.
//! The response is then read once more, and each quote is known by its address.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::notebook::{Notebook, Page, Tally};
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
    /// Its object has only `value`, `source_id` and `quote`. One that flattens a `Cited` may have more.
    pub(super) is_alone: bool,
}

thread_local! {
    static PAGE: Page<Claim> = const { Page::new() };
}

pub(super) const CLAIMS: Notebook<Claim> = Notebook(&PAGE);

pub(crate) fn cited_so_far() -> Tally {
    CLAIMS.tally()
}

/// Every cited value in the order of the response, or `None` if the place of one cannot be told.
/// `before` is the tally from before `proposal` was decoded from `tree`.
pub(crate) fn gather<T: Serialize + DeserializeOwned>(
    proposal: &T,
    tree: &Tree,
    before: Tally,
) -> Option<Vec<Gathered>> {
    if CLAIMS.tally() == before {
        return Some(Vec::new());
    }
    let read = CLAIMS.tally().read_since(before);
    let (marks, written) =
        CLAIMS.during(read.min(tree.text().len()), || decode::marks(proposal, tree));
    let mut unmarked: Vec<_> = written.into_iter().map(Some).collect();
    let marked = marks?
        .into_iter()
        .filter_map(|mark| Some((mark.node, unmarked.get_mut(mark.ticket)?.take()?)));
    let mut by_node: BTreeMap<_, _> = marked.collect();
    let quotes = || tree.root().descendants().filter_map(|item| Some((item, item.get(QUOTE)?)));

    if read != by_node.len() {
        let nodes: HashMap<_, _> = quotes()
            .filter_map(|(_, quote)| Some((quote.text()?.as_ptr().addr(), quote.at)))
            .collect();
        let (mut placed, mut unplaced) = (HashSet::default(), 0);
        // An untagged enum may read a value several times. The last reading is the one that held.
        for claim in CLAIMS.during(0, || decode::read_again::<T>(tree)).1.into_iter().rev() {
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
