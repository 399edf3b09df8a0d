//! Finds the item of an array that a set's value came from, in constant time for each value.
//!
//! A wrong guess can only cause a refusal: the pair is still compared in full.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use crate::decode::json::parse::parse;
use crate::decode::json::tree::{Item, Node};
use crate::decode::limits::Limits;
use crate::decode::matching::equivalence::Canonical;

/// How much of a value its hash covers. A lower one ignores more of what a type may change.
#[derive(Clone, Copy, PartialEq)]
enum Precision {
    Exact,
    /// Without empty members, the order of items, and the spelling of strings.
    Respelled,
}

const PRECISIONS: [Precision; 2] = [Precision::Exact, Precision::Respelled];

pub(super) struct Pool<'t> {
    items: Vec<Option<Item<'t>>>,
    /// Every item before this position has been taken.
    start: usize,
    /// For each precision that has been needed.
    indexes: [Option<Index>; PRECISIONS.len()],
    hasher: RandomState,
}

/// The positions of the items with one hash form a chain.
struct Index {
    firsts: HashMap<u64, Option<u32>>,
    next: Vec<Option<u32>>,
}

impl<'t> Pool<'t> {
    pub fn new(items: impl Iterator<Item = Item<'t>>) -> Self {
        let items = items.map(Some).collect();
        Self { items, start: 0, indexes: Default::default(), hasher: RandomState::new() }
    }

    pub fn left(&self) -> impl Iterator<Item = Item<'t>> {
        self.items.iter().flatten().copied()
    }

    /// The place of the first item that is left.
    pub fn first(&mut self) -> Option<&mut Option<Item<'t>>> {
        self.start += self.items.get(self.start..)?.iter().position(Option::is_some)?;
        self.items.get_mut(self.start)
    }

    /// Takes out the item most like the given JSON.
    pub fn take(&mut self, written: &[u8]) -> Option<Item<'t>> {
        let written = parse(written, &Limits::WIDEST).ok()?;
        let Self { items, indexes, hasher, .. } = self;
        PRECISIONS.into_iter().zip(indexes).find_map(|(precision, index)| {
            let index = index.get_or_insert_with(|| {
                let mut firsts = HashMap::with_capacity(items.len());
                let mut next = vec![None; items.len()];
                for (position, (item, next)) in items.iter().zip(&mut next).enumerate().rev() {
                    let Some(item) = item else { continue };
                    *next = firsts
                        .insert(hash(*item, precision, hasher), Some(position as u32))
                        .flatten();
                }
                Index { firsts, next }
            });
            let first = index.firsts.get_mut(&hash(written.root(), precision, hasher))?;
            loop {
                let at = (*first)? as usize;
                *first = *index.next.get(at)?;
                if let Some(item) = items.get_mut(at)?.take() {
                    return Some(item);
                }
            }
        })
    }
}

fn hash(item: Item, precision: Precision, hasher: &RandomState) -> u64 {
    let exact = precision == Precision::Exact;
    match item.node() {
        Node::Array { .. } => {
            let each = item.children().enumerate().map(|(position, inner)| {
                hasher.hash_one((exact.then_some(position), hash(inner, precision, hasher)))
            });
            each.fold(1, u64::wrapping_add)
        }
        Node::Object { .. } => {
            let each = item.keys().filter(|key| exact || !key.value().is_empty()).map(|key| {
                hasher
                    .hash_one((hash(key, precision, hasher), hash(key.value(), precision, hasher)))
            });
            each.fold(2, u64::wrapping_add)
        }
        Node::Bool(value) => hasher.hash_one(value),
        node => match (item.text(), node.integer()) {
            (Some(text), _) if exact => hasher.hash_one(text),
            (Some(text), _) => hasher.hash_one(Canonical::of(text)),
            (None, Some(integer)) => hasher.hash_one(integer),
            (None, None) => hasher.hash_one(node.float().map(|f| (f as f32).to_bits())),
        },
    }
}
