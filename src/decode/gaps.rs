//! Settles the differences that the write-back could not judge alone.
//!
//! serde does not announce a skipped member of a flattened struct, and writes a tag like any other
//! string. So a member that is missing from one side, or a respelled string, passes only if the
//! type declares those names and kinds. Anything in doubt is refused.

use std::collections::{BTreeMap, HashMap};

use super::Target;
use super::error::{Cause, Failure};
use super::search::{self, Place};
use super::tree::{Item, Node, Tree};
use super::write_back::{Gap, Notes};
use crate::schema::ShapeId;

#[cold]
pub(super) fn excuse(tree: &Tree, notes: &Notes, target: &Target) -> Result<(), Failure> {
    let outline = (target.outline)();
    let refusal = |cause, at: usize| Failure { cause, at: Some(at) };
    let places = search::places(tree, &outline).ok_or(refusal(Cause::Value, 0))?;
    // Members that the type should have read and skipped, by declaration.
    let mut unwritten = BTreeMap::<(ShapeId, &str), Vec<(usize, Item)>>::new();

    for gap in &notes.gaps {
        let object = gap.object();
        let found = places.binary_search_by_key(&object, |place| place.object);
        let &Place { shape, guessed, .. } =
            found.ok().and_then(|at| places.get(at)).ok_or(refusal(Cause::Value, object))?;
        let key = match *gap {
            // serde may have taken another variant than the one whose members the response has.
            Gap::Absent { .. } if guessed => return Err(refusal(Cause::Value, object)),
            Gap::Absent { .. } => continue,
            Gap::Leftover { key, .. } => tree.item(key as usize),
        };
        let value = key.value();
        let member = outline.shape(shape).member(key.name()).filter(|_| !holds_citation(value));
        let is_nothing = matches!(
            value.node(),
            Node::Null | Node::Array { len: 0, .. } | Node::Object { len: 0, .. }
        );
        match member.ok_or(refusal(Cause::Dropped, key.at))?.required {
            false if is_nothing => {}
            // One instance failing proves nothing about another that took a different variant.
            required if guessed && (required || !value.is_empty()) => {
                return Err(refusal(Cause::Dropped, key.at));
            }
            _ => unwritten.entry((shape, key.name())).or_default().push((object, value)),
        }
    }
    match unwritten.values().find_map(|members| unread(tree, members, notes, target)) {
        Some(at) => Err(refusal(Cause::Dropped, at)),
        None => Ok(()),
    }
}

/// A quote that the type does not write back would never be checked.
fn holds_citation(value: Item) -> bool {
    value.descendants().any(|item| item.get("quote").is_some() && item.get("source_id").is_some())
}

/// Finds a member whose value makes no difference to the type: one that an untagged variant
/// ignored, that a lenient deserializer gave up on, or that belongs to a flattened `Option` which
/// silently became `None`.
fn unread(
    tree: &Tree,
    members: &[(usize, Item)],
    before: &Notes,
    target: &Target,
) -> Option<usize> {
    let mut spoiled = tree.clone();
    for (_, value) in members {
        *spoiled.nodes.get_mut(value.at)? = Node::Tripwire { size: value.size() as u32 };
    }
    let after = leftovers(&(target.round_trip)(&spoiled).ok()?);
    let before = leftovers(before);
    let unchanged = members.iter().find(|(object, _)| after.get(object) == before.get(object));
    unchanged.map(|(_, value)| value.at)
}

fn leftovers(notes: &Notes) -> HashMap<usize, usize> {
    let mut counts = HashMap::new();
    for gap in notes.gaps.iter().filter(|gap| matches!(gap, Gap::Leftover { .. })) {
        *counts.entry(gap.object()).or_default() += 1;
    }
    counts
}
