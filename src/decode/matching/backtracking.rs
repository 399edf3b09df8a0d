//! Bounds the work that serde may do on untagged enums.
//!
//! serde tries each variant in turn, and each reads the members that it knows. When two variants
//! share a member that holds the enum again, a fault 25 levels down is met 2²⁵ times. Nothing can
//! stop serde once it has begun, so each document is weighed first.

use std::collections::HashMap;

use super::conform::{Matcher, candidates, inside};
use crate::decode::json::tree::{Item, Tree};
use crate::decode::mismatch::{Cause, Mismatch};
use crate::rejection::Fault;
use crate::schema::{Outline, Shape, ShapeId};

const TOO_DEEP: Fault = Fault::new("too_deep", "expected fewer levels of nested alternatives");

/// Refuses a response that fits no variant, before serde tries every combination to learn that, and
/// one that fits only after too many tries.
#[cold]
pub(in crate::decode) fn refuse_hopeless(tree: &Tree, outline: &Outline) -> Result<(), Mismatch> {
    if is_affordable(tree, outline) {
        return Ok(());
    }
    let mut tries = Tries { outline, matcher: Matcher::new(outline), known: HashMap::new() };
    if !tries.matcher.fits(Outline::ROOT, tree.root()) {
        return Err(Mismatch { cause: Cause::Bound, at: None });
    }
    // Room for a long list of values that each take a late variant, and for about 17 doublings.
    match tries.count(Outline::ROOT, tree.root()) <= tree.nodes.len() * 32 + 1_000_000 {
        true => Ok(()),
        false => Err(Mismatch { cause: Cause::Validator(TOO_DEEP), at: None }),
    }
}

/// Follows serde through the variants that it tries, up to the one that it takes.
struct Tries<'o> {
    outline: &'o Outline,
    matcher: Matcher<'o>,
    /// By shape and container.
    known: HashMap<(ShapeId, usize), usize>,
}

impl Tries<'_> {
    /// The nodes that serde visits.
    fn count(&mut self, id: ShapeId, item: Item) -> usize {
        if item.size() == 1 {
            return 1;
        }
        if let Some(&count) = self.known.get(&(id, item.at)) {
            return count;
        }
        let (taken, mut total) = (self.matcher.choose(id, item), 1_usize);
        for branch in candidates(self.outline, id, item) {
            let shape = self.outline.shape(branch);
            let is_strict = matches!(shape, Shape::Object { skips_unknown: false, .. });
            let unknown = item.keys().find(|key| is_strict && shape.value(key.name()).is_none());
            for (id, child) in inside(shape, item)
                .take_while(|(_, child)| unknown.is_none_or(|key| child.at < key.at))
            {
                total = total.saturating_add(self.count(id, child));
                if !self.matcher.fits(id, child) {
                    break;
                }
            }
            if taken == Some(branch) {
                break;
            }
        }
        self.known.insert((id, item.at), total);
        total
    }
}

/// Whether serde reads a tree in linear time, even if every variant fails as late as it can.
pub(in crate::decode) fn is_affordable(tree: &Tree, outline: &Outline) -> bool {
    // A tenth of a second at most, beyond a few passes over the document.
    worst_case(tree, outline) <= tree.nodes.len() * 4 + 200_000
}

/// The most nodes that serde visits.
pub(in crate::decode) fn worst_case(tree: &Tree, outline: &Outline) -> usize {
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
