//! Refuses a member or a variant that the type reads and its schema does not show.
//!
//! `#[schemars(skip)] approved: bool` writes back as it was sent, so only the outline can tell that
//! the model was never meant to set it.
//!
//! Looking every value up would be slow. Writing back gives each a `Form`, and a form that has been
//! found declared is remembered, unless another value of that form could be undeclared. In an untagged
//! enum, it is remembered for one `Class` of values.

use super::target::Target;
use super::write_back::{Class, Form, NewForm};
use crate::decode::json::tree::{Item, Node, Tree};
use crate::decode::matching::backtracking::is_affordable;
use crate::decode::matching::bounds::is_within;
use crate::decode::matching::conform::{Matcher, candidates, has_names, inside, is_listed};
use crate::decode::mismatch::{Cause, Mismatch};
use crate::invariant::assured;
use crate::schema::{Outline, Rule, Shape, ShapeId, Source};

/// Items of one list whose classes are remembered.
const SAMPLED_ITEMS: usize = 1024;

/// `new` holds the nodes whose forms have not been looked up yet.
#[cold]
pub(super) fn refuse(tree: &Tree, mut new: Vec<NewForm>, target: &Target) -> Result<(), Mismatch> {
    let outline = (target.outline)();
    let refusal = |at| Mismatch { cause: Cause::Bound, at: Some(at) };
    new.sort_unstable_by_key(|new| new.at);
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

/// The rules by which serde tells one variant from another.
fn own_rules(outline: &Outline, id: ShapeId, branch: ShapeId) -> impl Iterator<Item = &Rule> {
    let own = outline.bounds(id, branch).filter(|bound| bound.source != Source::Attribute);
    own.map(|bound| &bound.rule)
}

/// Whether a branch that has the kind of a class takes every value in it.
fn takes_whole(outline: &Outline, id: ShapeId, branch: ShapeId, class: Class) -> bool {
    let shape = outline.shape(branch);
    let mut own = own_rules(outline, id, branch);
    match (shape, class) {
        (Shape::Number { integer: true, .. }, Class::Float) => false,
        (Shape::Number { .. }, _) => own.all(|rule| {
            matches!(rule, Rule::Minimum { .. } | Rule::Maximum { .. })
                && class.ends().into_iter().flatten().all(|end| is_within(rule, shape, end))
        }),
        (Shape::Any | Shape::Null | Shape::Bool | Shape::Text { format: None, .. }, _) => {
            own.next().is_none()
        }
        _ => false,
    }
}

struct Walk<'o> {
    outline: &'o Outline,
    matcher: Matcher<'o>,
    /// Keys.
    undeclared: Vec<usize>,
    declared: Vec<Form>,
}

impl Walk<'_> {
    /// Notes that other values of an enum are declared, as far as this one shows it.
    fn declare_classes(&mut self, id: ShapeId, item: Item, form: Form) {
        let outline = self.outline;
        let declared = |id, item: Item, form: Form| {
            let is_taken = |&class: &Class| {
                candidates(outline, id, item).any(|one| takes_whole(outline, id, one, class))
            };
            Class::of(item.node()).find(is_taken).map(|class| form.with_class(class))
        };
        self.declared.extend(declared(id, item, form));
        // Of lists, only the first variant counts. Two may each take some items and neither take all.
        if let Some(list) = candidates(outline, id, item).next()
            && let Shape::Array { tuple, rest, .. } = outline.shape(list)
            && tuple.is_empty()
            && own_rules(outline, id, list).next().is_none()
        {
            self.declared.push(form.items());
            let items = item.children().take(SAMPLED_ITEMS);
            self.declared.extend(items.map_while(|child| declared(*rest, child, form.items())));
        }
    }

    /// The error is a value of a variant that the outline does not have.
    fn visit(&mut self, id: ShapeId, item: Item, new: &[NewForm]) -> Result<(), usize> {
        let before = |end| new.partition_point(|new| new.at < end);
        let new = assured(new.get(before(item.at)..before(item.after().at)), "forms are sorted");
        if new.is_empty() {
            return Ok(());
        }
        let outline = self.outline;
        let closest = || {
            candidates(outline, id, item).min_by_key(|&one| !has_names(outline.shape(one), item))
        };
        let Some(branch) = self.matcher.choose(id, item).or_else(closest) else {
            // A type with its own `Serialize` may write another kind than its schema names.
            let has_no_variants = !outline.is_enum(id) && new.iter().all(|new| new.is_nameless);
            return if has_no_variants { Ok(()) } else { Err(item.at) };
        };
        let shape = outline.shape(branch);
        let own = |is_nameless| {
            let own = new.iter().take_while(|new| new.at == item.at);
            own.filter(move |new| new.is_nameless == is_nameless).map(|new| new.form)
        };
        let is_undeclared = |key: &Item| shape.value(key.name()).is_none();
        if own(true).next().is_some() {
            let is_enum = outline.is_enum(id);
            let is_closed = matches!(shape, Shape::Object { rest: None, .. });
            if is_enum && !self.matcher.fits(id, item) {
                return Err(item.at);
            }
            if is_closed {
                self.undeclared.extend(item.keys().filter(is_undeclared).map(|key| key.at));
            } else if !is_enum {
                self.declared.extend(own(true));
            } else {
                own(true).for_each(|form| self.declare_classes(id, item, form));
            }
        }
        let own = own(false);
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
                self.undeclared.extend(item.keys().filter(is_undeclared).map(|key| key.at));
            }
        }
        inside(shape, item).try_for_each(|(id, child)| self.visit(id, child, new))
    }
}
