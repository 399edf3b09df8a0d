//! Tells where `500.0` may be another value than `500`.
//!
//! An integer or an `f64` reads both alike. A `Value` does not, and nor does an untagged enum that
//! has both an integer and a float for one place.

use super::conform::candidates;
use crate::decode::json::tree::{Item, Node, Tree};
use crate::schema::{Outline, Shape, ShapeId};

/// The whole floats that must keep their point, in document order. The tree may have faults.
pub(in crate::decode) fn distinct(tree: &Tree, outline: &Outline) -> Vec<usize> {
    let mut found = Vec::new();
    if tree.nodes.iter().any(|node| node.whole_float().is_some()) {
        visit(outline, &[Outline::ROOT], tree.root(), &mut found);
    }
    found
}

/// `ids` are what the variants around `item` declare for it.
fn visit(outline: &Outline, ids: &[ShapeId], item: Item, found: &mut Vec<usize>) {
    let is_whole_float = |item: &Item| item.node().whole_float().is_some();
    if !item.is_container() && !is_whole_float(&item) {
        return;
    }
    let branches = ids.iter().flat_map(|&id| candidates(outline, id, item));
    let shapes: Vec<_> = branches.map(|branch| outline.shape(branch)).collect();
    let is_open = |shape: &&Shape| {
        matches!(shape, Shape::Any | Shape::Number { integer: false, float: false, .. })
    };
    if shapes.iter().any(is_open) {
        return found.extend(item.descendants().filter(is_whole_float).map(|inner| inner.at));
    }
    if let Node::Float(number) = item.node() {
        let floats =
            shapes.iter().filter(|s| matches!(s, Shape::Number { float: true, .. })).count();
        let is_minus_zero = number == 0.0 && number.is_sign_negative();
        return found
            .extend((floats > 0 && (floats < shapes.len() || is_minus_zero)).then_some(item.at));
    }
    let mut below = |child, declared: &dyn Fn(&Shape) -> Option<ShapeId>| {
        let mut ids: Vec<_> = shapes.iter().filter_map(|shape| declared(shape)).collect();
        ids.sort_unstable();
        ids.dedup();
        visit(outline, &ids, child, found);
    };
    match item.node() {
        Node::Array { .. } => {
            item.children().enumerate().for_each(|(at, child)| below(child, &|s| s.item(at)));
        }
        _ => item.keys().for_each(|key| below(key.value(), &|s| s.value(key.name()))),
    }
}
