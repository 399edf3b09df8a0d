//! A tree that also knows how its outer members were written, for the operator's own files.

use super::tree::{Item, Tree};

pub(crate) struct Spelled<'a> {
    pub tree: Tree<'a>,
    /// The node and the JSON of each member of the root and of those members, in order.
    pub(super) members: Vec<(usize, &'a str)>,
}

impl<'a> Spelled<'a> {
    /// The JSON of a value that is at most two objects deep.
    pub fn json(&self, value: Item) -> &'a str {
        let found = self.members.binary_search_by_key(&value.at, |&(node, _)| node);
        found.ok().and_then(|at| self.members.get(at)).map_or("", |(_, json)| json)
    }
}
