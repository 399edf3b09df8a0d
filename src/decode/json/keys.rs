//! The keys of a large object, by name.

use std::hash::{BuildHasher, RandomState};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::tree::{Item, Tree};

/// It holds only each key's node, to take little of the processor's cache for a huge object.
pub(in crate::decode) struct KeySet<'t> {
    tree: &'t Tree<'t>,
    nodes: HashTable<u32>,
    hasher: RandomState,
}

impl<'t> KeySet<'t> {
    pub fn with_capacity(tree: &'t Tree<'t>, capacity: usize) -> Self {
        Self { tree, nodes: HashTable::with_capacity(capacity), hasher: RandomState::new() }
    }

    /// Whether the key's name is new.
    pub fn insert(&mut self, key: Item) -> bool {
        let (item, name) = (|&at: &u32| self.tree.item(at as usize), key.name());
        let rehash = |at: &u32| self.hasher.hash_one(item(at).name());
        let entry = self.nodes.entry(self.hasher.hash_one(name), |at| item(at).is(name), rehash);
        let is_new = matches!(entry, Entry::Vacant(_));
        entry.or_insert(key.at as u32);
        is_new
    }

    pub fn contains(&self, key: Item) -> bool {
        self.nodes.find(self.hasher.hash_one(key.name()), |&at| at as usize == key.at).is_some()
    }

    pub fn take(&mut self, name: &str) -> Option<Item<'t>> {
        let item = |&at: &u32| self.tree.item(at as usize);
        let entry = self.nodes.find_entry(self.hasher.hash_one(name), |at| item(at).is(name));
        Some(item(&entry.ok()?.remove().0))
    }
}
