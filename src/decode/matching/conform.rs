//! Walks a tree beside its type's outline, to decide what the type cannot decide alone.
//!
//! At a union the walk follows the variant that serde takes: the first whose names, kinds and own
//! checks fit. Whether a container fits a variant is worked out once, so nested untagged enums take
//! linear time.

use std::collections::HashMap;

use super::bounds::{self, has_kind};
use super::meaning::may_have_format;
use crate::decode::json::tree::{Item, Node, RESERVED_PREFIX, Tree};
use crate::decode::mismatch::{Cause, Mismatch};
use crate::schema::{Member, Outline, Rule, Shape, ShapeId, Source};

/// The declared shape of one object.
pub(crate) struct Place {
    pub object: usize,
    pub shape: ShapeId,
    /// The object is in an untagged variant, which serde may have chosen differently.
    pub guessed: bool,
}

/// The shape of each object in document order, if all names and kinds are as declared.
pub(crate) fn places(tree: &Tree, outline: &Outline) -> Option<Vec<Place>> {
    Walk::over(tree, outline, Goal::Shapes).ok().map(|walk| walk.places)
}

/// What is declared for the value at the node `at`, and the branch of that which serde takes.
pub(crate) fn declared_at(tree: &Tree, outline: &Outline, at: usize) -> Option<(ShapeId, ShapeId)> {
    let (mut matcher, mut id, mut item) = (Matcher::new(outline), Outline::ROOT, tree.root());
    loop {
        let branch = matcher.choose(id, item)?;
        if item.at == at {
            return Some((id, branch));
        }
        let holds_it = |(_, child): &(_, Item)| (child.at..child.after().at).contains(&at);
        (id, item) = inside(outline.shape(branch), item).find(holds_it)?;
    }
}

/// The numbers such as `8.0` that stand where an integer is declared, under the same condition.
pub(in crate::decode) fn floats_for_integers(tree: &Tree, outline: &Outline) -> Option<Vec<usize>> {
    Walk::over(tree, outline, Goal::Shapes).ok().map(|walk| walk.floats_for_integers)
}

/// Enforces the bounds that the type does not. It skips the values that have none inside.
#[inline(never)]
pub(in crate::decode) fn check_bounds(tree: &Tree, outline: &Outline) -> Result<(), Mismatch> {
    Walk::over(tree, outline, Goal::Bounds).map(drop)
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Shapes,
    Bounds,
}

struct Walk<'m, 'o> {
    matcher: &'m mut Matcher<'o>,
    goal: Goal,
    found: Shapes,
}

#[derive(Default)]
struct Shapes {
    places: Vec<Place>,
    floats_for_integers: Vec<usize>,
}

impl Walk<'_, '_> {
    fn over(tree: &Tree, outline: &Outline, goal: Goal) -> Result<Shapes, Mismatch> {
        let mut walk = Walk { matcher: &mut Matcher::new(outline), goal, found: Shapes::default() };
        let result = walk.visit(Outline::ROOT, tree.root(), false);
        result.map(|()| walk.found).map_err(|at| Mismatch { cause: Cause::Bound, at: Some(at) })
    }

    /// The error is the node that does not conform.
    fn visit(&mut self, id: ShapeId, item: Item, guessed: bool) -> Result<(), usize> {
        let outline = self.matcher.outline;
        if self.goal == Goal::Bounds && !outline.needs_enforcing(id) {
            return Ok(());
        }
        let branch = self.matcher.choose(id, item).ok_or(item.at)?;
        let shape = outline.shape(branch);
        let guessed = guessed || (self.goal == Goal::Shapes && is_guess(outline, id, item));
        match self.goal {
            Goal::Bounds => self
                .matcher
                .broken(id, branch, item, 1)
                .first()
                .map_or(Ok(()), |(at, _)| Err(*at))?,
            Goal::Shapes if !has_names(shape, item) || !is_listed(shape, item) => {
                return Err(item.at);
            }
            Goal::Shapes if unfaithful(shape, item).next().is_some() => return Err(item.at),
            Goal::Shapes if needs_integer(shape, item) => {
                self.found.floats_for_integers.push(item.at);
            }
            Goal::Shapes if matches!(shape, Shape::Object { .. }) => {
                self.found.places.push(Place { object: item.at, shape: branch, guessed });
            }
            Goal::Shapes => {}
        }
        inside(shape, item).try_for_each(|(id, child)| self.visit(id, child, guessed))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    /// Once `8.0` is read as 8. serde prefers a variant that takes it as a float.
    AsIntegers,
    Exact,
}

/// Matches the values of one tree with shapes.
pub(in crate::decode) struct Matcher<'o> {
    pub outline: &'o Outline,
    /// By branch and container.
    fits: HashMap<(u32, u32), Fit>,
}

impl<'o> Matcher<'o> {
    pub fn new(outline: &'o Outline) -> Self {
        Self { outline, fits: HashMap::new() }
    }

    /// Whether all names and kinds are as declared, and the types' own bounds are kept.
    pub fn fits(&mut self, id: ShapeId, item: Item) -> bool {
        self.best(id, item).0 != Fit::No
    }

    /// The branch of a union that serde takes for a value. A lone candidate is not looked into.
    pub fn choose(&mut self, id: ShapeId, item: Item) -> Option<ShapeId> {
        let outline = self.outline;
        let mut kin = candidates(outline, id, item);
        let first = kin.next()?;
        if kin.next().is_none() { Some(first) } else { self.best(id, item).1 }
    }

    fn best(&mut self, id: ShapeId, item: Item) -> (Fit, Option<ShapeId>) {
        let mut best = (Fit::No, None);
        for branch in candidates(self.outline, id, item) {
            match self.fit(id, branch, item) {
                Fit::Exact => return (Fit::Exact, Some(branch)),
                fit if fit > best.0 => best = (fit, Some(branch)),
                _ => {}
            }
        }
        best
    }

    fn fit(&mut self, id: ShapeId, branch: ShapeId, item: Item) -> Fit {
        let (outline, shape) = (self.outline, self.outline.shape(branch));
        let mut own = outline.bounds(id, branch).filter(|bound| bound.source != Source::Attribute);
        let has_format = match shape {
            Shape::Text { format: Some(format), .. } => may_have_format(item.name(), format),
            _ => true,
        };
        let is_kept = |rule| is_unknown(rule) || bounds::keeps(rule, shape, item);
        let is_declared = has_format && has_names(shape, item) && is_listed(shape, item);
        if !(is_declared && own.all(|bound| is_kept(&bound.rule))) {
            return Fit::No;
        }
        if !item.is_container() {
            return if needs_integer(shape, item) { Fit::AsIntegers } else { Fit::Exact };
        }
        let key = (branch as u32, item.at as u32);
        if let Some(&known) = self.fits.get(&key) {
            return known;
        }
        let worst = inside(shape, item).try_fold(Fit::Exact, |worst, (id, child)| {
            Some(worst.min(self.best(id, child).0)).filter(|&fit| fit != Fit::No)
        });
        *self.fits.entry(key).or_insert(worst.unwrap_or(Fit::No))
    }

    /// Up to `most` bounds that a value or one of its keys breaks and that its type leaves to the
    /// decoder, each with the node at fault.
    pub fn broken(
        &mut self,
        id: ShapeId,
        branch: ShapeId,
        item: Item,
        most: usize,
    ) -> Vec<(usize, &'o Rule)> {
        let (outline, shape) = (self.outline, self.outline.shape(branch));
        let mut broken = Vec::new();
        let mut is_whole = true;
        for bound in outline.bounds(id, branch).filter(|b| b.source != Source::CheckingType) {
            let rule = &bound.rule;
            let faulty_keys = item.keys().filter(|&key| match rule {
                Rule::Keys(id) => !self.conforms(*id, key),
                Rule::KeyPatterns(patterns) => {
                    let mut regexes = patterns.iter().filter_map(|pattern| pattern.regex());
                    shape.member(key.name()).is_none() && !regexes.any(|r| r.is_match(key.name()))
                }
                _ => false,
            });
            broken.extend(faulty_keys.take(most).map(|key| (key.at, rule)));
            let holds = match rule {
                _ if !is_whole => true,
                Rule::Also(id) => self.conforms(*id, item),
                Rule::Contains(id) if matches!(item.node(), Node::Array { .. }) => {
                    item.children().any(|child| self.conforms(*id, child))
                }
                _ => bounds::keeps(rule, shape, item),
            };
            if !holds {
                is_whole = false;
                broken.push((item.at, rule));
            }
        }
        broken
    }

    /// For a schema that an attribute gives, and that no type stands behind.
    fn conforms(&mut self, id: ShapeId, item: Item) -> bool {
        self.fits(id, item) && {
            let mut walk = Walk { matcher: self, goal: Goal::Bounds, found: Shapes::default() };
            walk.visit(id, item, false).is_ok()
        }
    }
}

/// A pattern that cannot be compiled rules no variant out.
fn is_unknown(rule: &Rule) -> bool {
    matches!(rule, Rule::Pattern(pattern) if pattern.regex().is_none())
}

/// The branches that have a value's kind, and no tag that differs from its own.
pub(in crate::decode) fn candidates(
    outline: &Outline,
    id: ShapeId,
    item: Item,
) -> impl Iterator<Item = ShapeId> + Clone {
    let is_alone = outline.branches(id).len() == 1;
    outline.branches(id).iter().copied().filter(move |&branch| {
        let shape = outline.shape(branch);
        let differs = |member: &Member| {
            let tag = outline.only_constant(member.shape).filter(|_| member.required);
            tag.is_some_and(|tag| item.get(&member.name).is_some_and(|sent| !sent.equals(tag)))
        };
        has_kind(shape, item) && (is_alone || !shape.members().iter().any(differs))
    })
}

/// Whether neither a kind, a tag nor the one key of an externally tagged enum settles the variant.
fn is_guess(outline: &Outline, id: ShapeId, item: Item) -> bool {
    let shapes = candidates(outline, id, item).map(|branch| outline.shape(branch));
    item.is_container()
        && shapes.clone().nth(1).is_some()
        && !(shapes.clone().all(Shape::is_wrapper)
            && shapes.filter(|shape| has_names(shape, item)).count() == 1)
}

/// The values directly inside a container that its shape declares, each with its own shape.
pub(in crate::decode) fn inside<'t>(
    shape: &Shape,
    item: Item<'t>,
) -> impl Iterator<Item = (ShapeId, Item<'t>)> {
    let items = item.children().enumerate().map_while(|(at, child)| Some((shape.item(at)?, child)));
    items.chain(item.keys().filter_map(|key| Some((shape.value(key.name())?, key.value()))))
}

/// What a `Value` or a `Number` would not hold as it was sent: a key that serde_json gives a private
/// meaning, and an integer that only a double has room for.
pub(in crate::decode) fn unfaithful<'t>(
    shape: &Shape,
    item: Item<'t>,
) -> impl Iterator<Item = Item<'t>> {
    let is_open = matches!(shape, Shape::Any | Shape::Number { integer: false, float: false, .. });
    let may_have_any = is_open && (item.tree.has_reserved_key || item.tree.has_rounded_integer);
    may_have_any.then(|| item.descendants()).into_iter().flatten().filter_map(|inner| {
        match inner.node() {
            Node::RoundedInteger(_) => Some(inner),
            _ => inner.keys().find(|key| key.name().starts_with(RESERVED_PREFIX)),
        }
    })
}

fn needs_integer(shape: &Shape, item: Item) -> bool {
    item.node().whole_float().is_some()
        && matches!(shape, Shape::Number { integer: true, .. } | Shape::Constants { .. })
}

pub(in crate::decode) fn is_listed(shape: &Shape, item: Item) -> bool {
    let Shape::Constants { values, .. } = shape else { return true };
    values.iter().any(|value| item.equals(value))
}

/// Whether an object has all the names that a shape requires, and no others.
pub(in crate::decode) fn has_names(shape: &Shape, item: Item) -> bool {
    let Shape::Object { members, .. } = shape else { return true };
    item.keys().all(|key| shape.value(key.name()).is_some())
        && members.iter().all(|member| !member.required || item.get(&member.name).is_some())
}
