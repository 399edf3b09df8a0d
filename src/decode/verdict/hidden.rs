//! Refuses a member or a variant that the type reads and its schema does not show.
//!
//! `#[schemars(skip)] approved: bool` writes back as it was sent, so only the outline can tell that
//! the model was never meant to set it.

use super::target::Target;
use super::write_back::Form;
use crate::decode::json::tree::{Item, Node, Tree};
use crate::decode::matching::backtracking::is_affordable;
use crate::decode::matching::conform::{Matcher, candidates, has_names, inside, is_listed};
use crate::decode::mismatch::{Cause, Mismatch};
use crate::schema::{Outline, Shape, ShapeId};

/// `new` holds the nodes whose forms have not been looked up yet.
#[cold]
pub(super) fn refuse(
    tree: &Tree,
    mut new: Vec<(usize, Form)>,
    target: &Target,
) -> Result<(), Mismatch> {
    let outline = (target.outline)();
    let refusal = |at| Mismatch { cause: Cause::Bound, at: Some(at) };
    new.sort_unstable_by_key(|(at, _)| *at);
    let mut walk = Walk {
        outline: &outline,
        matcher: Matcher::new(&outline),
        undeclared: Vec::new(),
        declared: Vec::new(),
    };
    walk.visit(Outline::ROOT, tree.root(), &new).map_err(refusal)?;
    if let Some(&first) = walk.undeclared.first()
        && !(is_affordable(tree, &outline) && are_ignored(tree, &walk.undeclared, target))
    {
        return Err(refusal(first));
    }
    walk.declared.into_iter().for_each(Form::remember_as_declared);
    Ok(())
}

/// A struct's `tag` and a `skip_deserializing` member are written and never read, so they set nothing.
fn are_ignored(tree: &Tree, keys: &[usize], target: &Target) -> bool {
    let mut spoiled = tree.clone();
    for value in keys.iter().map(|&key| tree.item(key).value()) {
        if let Some(node) = spoiled.nodes.get_mut(value.at) {
            *node = Node::Tripwire { size: value.size() as u32 };
        }
    }
    (target.written)(&spoiled).is_some_and(|digest| Some(digest) == (target.written)(tree))
}

struct Walk<'o> {
    outline: &'o Outline,
    matcher: Matcher<'o>,
    /// Keys.
    undeclared: Vec<usize>,
    declared: Vec<Form>,
}

impl Walk<'_> {
    /// The error is a value of a variant that the outline does not have.
    fn visit(&mut self, id: ShapeId, item: Item, new: &[(usize, Form)]) -> Result<(), usize> {
        let before = |end| new.partition_point(|(at, _)| *at < end);
        let new = new.get(before(item.at)..before(item.after().at)).unwrap_or_default();
        if new.is_empty() {
            return Ok(());
        }
        let outline = self.outline;
        let closest = || {
            candidates(outline, id, item).min_by_key(|&one| !has_names(outline.shape(one), item))
        };
        let shape = outline.shape(self.matcher.choose(id, item).or_else(closest).ok_or(item.at)?);
        let own = new.iter().take_while(|(at, _)| *at == item.at).map(|(_, form)| *form);
        if own.clone().next().is_some() {
            let has_other_tag = shape.members().iter().any(|member| {
                let tag = outline.only_constant(member.shape).zip(item.get(&member.name));
                tag.is_some_and(|(tag, sent)| !sent.equals(tag))
            });
            if has_other_tag || !is_listed(shape, item) {
                return Err(item.at);
            }
            // What passes as any value or as any string says nothing about another place.
            if matches!(shape, Shape::Object { .. } | Shape::Constants { .. }) {
                self.declared.extend(own);
                let is_undeclared = |key: &Item| shape.value(key.name()).is_none();
                self.undeclared.extend(item.keys().filter(is_undeclared).map(|key| key.at));
            }
        }
        inside(shape, item).try_for_each(|(id, child)| self.visit(id, child, new))
    }
}
