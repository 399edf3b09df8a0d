//! Bounds the work that serde may do on untagged enums.
//!
//! serde tries each variant in turn, and each reads the members that it knows. When two variants
//! share a member that holds the enum again, a fault 25 levels down is met 2²⁵ times. Nothing can
//! stop serde once it has begun, so a document that the decoder makes up is weighed first.

use std::collections::HashMap;

use super::conform::{candidates, fits, inside};
use super::error::{Cause, Failure};
use super::tree::{Item, Tree};
use crate::schema::{Outline, ShapeId};

/// Refuses a response that fits no variant, before serde tries every combination to learn that.
#[cold]
pub(super) fn refuse_hopeless(tree: &Tree, outline: &Outline) -> Result<(), Failure> {
    match is_affordable(tree, outline) || fits(tree, outline) {
        true => Ok(()),
        false => Err(Failure { cause: Cause::Bound, at: None }),
    }
}

/// Whether serde reads a tree in linear time, even if every variant fails as late as it can.
pub(super) fn is_affordable(tree: &Tree, outline: &Outline) -> bool {
    // A tenth of a second at most, beyond a few passes over the document.
    worst_case(tree, outline) <= tree.nodes.len() * 4 + 200_000
}

/// The most nodes that serde visits.
pub(super) fn worst_case(tree: &Tree, outline: &Outline) -> usize {
    match outline.may_backtrack() {
        true => visits(outline, Outline::ROOT, tree.root(), &mut HashMap::new()),
        false => tree.nodes.len(),
    }
}

fn visits(
    outline: &Outline,
    id: ShapeId,
    item: Item,
    known: &mut HashMap<(u32, u32), usize>,
) -> usize {
    if item.size() == 1 {
        return 1;
    }
    let mut total = 0_usize;
    for branch in candidates(outline, id, item) {
        let key = (branch as u32, item.at as u32);
        let count = known.get(&key).copied().unwrap_or_else(|| {
            let children = inside(outline.shape(branch), item);
            let each = children.map(|(id, child)| visits(outline, id, child, known));
            let count = each.fold(1, usize::saturating_add);
            known.insert(key, count);
            count
        });
        total = total.saturating_add(count);
    }
    total.max(item.size())
}
