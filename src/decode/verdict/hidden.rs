//! Refuses a member or a variant that the type reads and its schema does not show.
//!
//! `#[schemars(skip)] approved: bool` writes back as it was sent, so only the outline can tell that
//! the model was never meant to set it. Writing back lists the values that could be of that kind.

use super::target::Target;
use super::write_back::Suspect;
use crate::decode::json::tree::{Item, Node, Tree};
use crate::decode::matching::backtracking::is_affordable;
use crate::decode::matching::conform::{
    Matcher, Visited, Visitor, candidates, differs, has_names, is_listed,
};
use crate::decode::mismatch::{Cause, Mismatch};
use crate::schema::{Member, Outline, Shape, ShapeId};

/// Looks each suspect up in the outline. Nothing is remembered from one response to the next.
#[inline(never)]
pub(super) fn refuse(
    tree: &Tree,
    outline: &Outline,
    suspects: &mut [Suspect],
    target: &Target,
) -> Result<(), Mismatch> {
    let refusal = |at| Mismatch { cause: Cause::Bound, at: Some(at) };
    suspects.sort_unstable_by_key(|suspect| suspect.at);
    let mut search = Search { left: suspects, undeclared: Vec::new() };
    Matcher::new(outline).walk(Outline::ROOT, tree.root(), &mut search).map_err(refusal)?;
    match search.undeclared.first() {
        Some(&first)
            if !(is_affordable(tree, outline) && are_ignored(tree, &search.undeclared, target)) =>
        {
            Err(refusal(first))
        }
        _ => Ok(()),
    }
}

struct Search<'s> {
    /// The suspects that the walk has not passed, in document order.
    left: &'s [Suspect],
    /// Keys.
    undeclared: Vec<usize>,
}

impl Visitor for Search<'_> {
    #[inline(always)]
    fn wants(&self, item: Item) -> bool {
        self.left.first().is_some_and(|next| (next.at as usize) < item.after().at)
    }

    /// The error is a value of a variant that the outline does not have.
    #[inline(always)]
    fn visit(&mut self, matcher: &mut Matcher, id: ShapeId, item: Item) -> Visited {
        let outline = matcher.outline;
        let (mut is_named, mut is_nameless) = (false, false);
        while let [first, rest @ ..] = self.left
            && first.at as usize <= item.at
        {
            if first.at as usize == item.at {
                *(if first.has_names { &mut is_named } else { &mut is_nameless }) = true;
            }
            self.left = rest;
        }
        let has_more = self.wants(item);
        if !(is_named || is_nameless || has_more) {
            return Ok(None);
        }
        let branch = if is_nameless && outline.is_enum(id) {
            matcher.fitting(id, item).ok_or(item.at)?
        } else if let Some(branch) = matcher.choose(id, item).or_else(|| closest(outline, id, item))
        {
            branch
        } else {
            // A type with its own `Serialize` may write another kind than its schema names.
            let mut inside = self.left.iter().take_while(|one| (one.at as usize) < item.after().at);
            let has_variants = outline.is_enum(id) || is_named || inside.any(|one| one.has_names);
            return if has_variants { Err(item.at) } else { Ok(None) };
        };
        match outline.shape(branch) {
            Shape::Object { members, rest, .. } => {
                // Among several branches, the required tags have chosen this one.
                let is_alone = outline.branches(id).len() == 1;
                let mut tags =
                    outline.tags(branch).iter().filter(|tag| is_alone || !tag.is_required);
                if is_named && tags.any(|tag| differs(tag, item)) {
                    return Err(item.at);
                }
                if rest.is_none() && (is_named || is_nameless) {
                    self.note_undeclared(members, item);
                }
            }
            shape if is_named && !is_listed(shape, item) => return Err(item.at),
            _ => {}
        }
        Ok(has_more.then_some(branch))
    }
}

impl Search<'_> {
    #[inline(never)]
    fn note_undeclared(&mut self, members: &[Member], object: Item) {
        let mut in_order = members.iter();
        for key in object.keys() {
            if !in_order.next().is_some_and(|member| key.is(&member.name)) {
                let name = key.name();
                if members.iter().all(|member| member.name != name) {
                    self.undeclared.push(key.at);
                }
            }
        }
    }
}

/// The branch for a value that fits none, where one with its names is preferred.
#[cold]
fn closest(outline: &Outline, id: ShapeId, item: Item) -> Option<ShapeId> {
    candidates(outline, id, item).min_by_key(|&one| !has_names(outline.shape(one), item))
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
