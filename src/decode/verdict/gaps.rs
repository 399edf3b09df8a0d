//! Settles the differences that the write-back could not judge alone.
//!
//! serde does not announce a skipped member of a flattened struct, and writes a tag like any other
//! string. So a member that is missing from one side, or a respelled string, passes only if the
//! type declares those names and kinds. Anything in doubt is refused.
//!
//! A declared member that was sent and not written back may have been read, or dropped. To tell, the
//! type reads a copy of the tree with another value in that place. Say `"note": "hi"` did not come
//! back. If the type accepts the copy with a tripwire for `"hi"` just as it accepted the original, it
//! never looked at the note, and the response is refused.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::error::WIRE;
use super::target::Target;
use super::write_back::{Gap, Notes};
use crate::decode::json::tree::{Item, Node, Tree};
use crate::decode::matching::backtracking::is_affordable;
use crate::decode::matching::conform::{self, Place};
use crate::decode::mismatch::{Cause, Mismatch};
use crate::schema::ShapeId;
use crate::schema::citation::is_citation;

#[cold]
pub(super) fn check(tree: &Tree, notes: &Notes, target: &Target) -> Result<(), Mismatch> {
    let outline = (target.outline)();
    let refusal = |cause, at: usize| Mismatch { cause, at: Some(at) };
    let places = conform::places(tree, &outline).ok_or(refusal(Cause::Value, 0))?;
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
    for (&(shape, name), members) in &unwritten {
        let is_write_only = outline.shape(shape).member(name).is_some_and(|m| m.write_only);
        let ignored = unread(tree, members, notes, target, |value, _| {
            Some(Node::Tripwire { size: value.size() as u32 })
        });
        let given_up = || unread(tree, members, notes, target, other_value);
        if let Some(at) = ignored.or_else(|| if is_write_only { None } else { given_up() }) {
            return Err(refusal(Cause::Dropped, at));
        }
    }
    Ok(())
}

/// Another string or number. A member is skipped for one value, so a type that skips this one too
/// has turned both into its default, as when it reads "next Friday" as `None`.
fn other_value(value: Item, unescaped: &mut String) -> Option<Node> {
    match value.node() {
        _ if value.is_empty() => None,
        Node::Unsigned(n) => Some(Node::Unsigned(n.wrapping_add(1))),
        Node::Signed(n) => Some(Node::Signed(n.wrapping_sub(1))),
        Node::Float(f) => Some(Node::Float(f * 2.0)),
        _ => value.text().map(|_| {
            let start = unescaped.len() as u32;
            unescaped.push(WIRE);
            Node::Escaped { start, end: unescaped.len() as u32 }
        }),
    }
}

/// A quote that the type does not write back would never be checked.
fn holds_citation(value: Item) -> bool {
    value.descendants().any(|item| is_citation(|name| item.get(name).is_some()))
}

/// Finds a member whose value makes no difference to the type: one that an untagged variant
/// ignored, that a lenient deserializer gave up on, or that belongs to a flattened `Option` which
/// silently became `None`.
fn unread(
    tree: &Tree,
    members: &[(usize, Item)],
    before: &Notes,
    target: &Target,
    replace: fn(Item, &mut String) -> Option<Node>,
) -> Option<usize> {
    let (mut spoiled, mut members) = (tree.clone(), members.to_vec());
    members.retain(|(_, value)| {
        let other = replace(*value, spoiled.unescaped.to_mut());
        spoiled.nodes.get_mut(value.at).zip(other).map(|(node, other)| *node = other).is_some()
    });
    let (_, first) = members.first()?;
    if !is_affordable(tree, &(target.outline)()) {
        return Some(first.at);
    }
    let after = leftovers(&(target.round_trip)(&spoiled).ok()?);
    // A member that is read under one name and written under another does make a difference.
    let absent = before.gaps.iter().filter(|gap| matches!(gap, Gap::Absent { .. }));
    let with_other_names: HashSet<_> = absent.map(|gap| gap.object()).collect();
    if members.iter().all(|(object, _)| with_other_names.contains(object))
        && (target.written)(&spoiled) != (target.written)(tree)
    {
        return None;
    }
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
