//! Walks a tree beside its type's outline, to decide what the type cannot decide alone.
//!
//! At a union the walk follows the variant that serde takes: the first whose names, kinds and own
//! checks fit. Whether a container fits a variant is worked out once, so nested untagged enums take
//! linear time.

use std::collections::HashMap;

use super::bounds::{self, has_kind};
use super::equivalence::may_have_format;
use crate::decode::json::tree::{Item, Node, RESERVED_PREFIX, Tree};
use crate::decode::mismatch::{Cause, Mismatch};
use crate::schema::{BoundSource, Outline, Rule, Shape, ShapeId, Tag};

/// The declared shape of one object.
pub(crate) struct Place {
    pub object: usize,
    pub shape: ShapeId,
    /// The object is in an untagged variant, which serde may have chosen differently.
    pub guessed: bool,
}

/// The shape of each object in document order, if all names and kinds are as declared.
pub(crate) fn places(tree: &Tree, outline: &Outline) -> Option<Vec<Place>> {
    Shapes::of(tree, outline).map(|shapes| shapes.places)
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

/// Gives each array and object to `each`, with its shape, in document order.
pub(crate) fn containers(tree: &Tree, outline: &Outline, each: impl FnMut(&Shape, Item)) {
    Matcher::new(outline)
        .walk(Outline::ROOT, tree.root(), &mut Containers(each))
        .unwrap_or_default();
}

struct Containers<F>(F);

impl<F: FnMut(&Shape, Item)> Visitor for Containers<F> {
    fn wants(&self, item: Item) -> bool {
        item.is_container()
    }

    fn visit(&mut self, matcher: &mut Matcher, id: ShapeId, item: Item) -> Visited {
        let outline = matcher.outline;
        let branch = matcher.choose(id, item).or_else(|| candidates(outline, id, item).next());
        Ok(branch.inspect(|&branch| self.0(outline.shape(branch), item)))
    }
}

/// The numbers such as `8.0` that stand where an integer is declared, under the same condition.
pub(in crate::decode) fn floats_for_integers(tree: &Tree, outline: &Outline) -> Option<Vec<usize>> {
    Shapes::of(tree, outline).map(|shapes| shapes.floats_for_integers)
}

/// Enforces the bounds that the type does not. It skips the values that have none inside.
#[inline(never)]
pub(in crate::decode) fn check_bounds(tree: &Tree, outline: &Outline) -> Result<(), Mismatch> {
    let kept = Matcher::new(outline).walk(Outline::ROOT, tree.root(), &mut Bounds);
    kept.map_err(|at| Mismatch { cause: Cause::Bound, at: Some(at) })
}

/// Stops at the first bound that is broken and that its type leaves to the decoder.
struct Bounds;

impl Visitor for Bounds {
    fn visit(&mut self, matcher: &mut Matcher, id: ShapeId, item: Item) -> Visited {
        if !matcher.outline.needs_enforcing(id) {
            return Ok(None);
        }
        let branch = matcher.choose(id, item).ok_or(item.at)?;
        matcher.broken(id, branch, item, 1).first().map_or(Ok(Some(branch)), |(at, _)| Err(*at))
    }
}

/// Stops at the first name or kind that is not as declared.
#[derive(Default)]
struct Shapes {
    places: Vec<Place>,
    floats_for_integers: Vec<usize>,
    /// The nodes before this one are inside an untagged variant.
    guessed_until: usize,
}

impl Shapes {
    fn of(tree: &Tree, outline: &Outline) -> Option<Self> {
        let mut found = Self::default();
        Matcher::new(outline).walk(Outline::ROOT, tree.root(), &mut found).ok().map(|()| found)
    }
}

impl Visitor for Shapes {
    fn visit(&mut self, matcher: &mut Matcher, id: ShapeId, item: Item) -> Visited {
        let branch = matcher.choose(id, item).ok_or(item.at)?;
        let shape = matcher.outline.shape(branch);
        if !has_names(shape, item)
            || !is_listed(shape, item)
            || unfaithful(shape, item).next().is_some()
        {
            return Err(item.at);
        }
        if item.at >= self.guessed_until && is_guess(matcher.outline, id, item) {
            self.guessed_until = item.after().at;
        }
        if needs_integer(shape, item) {
            self.floats_for_integers.push(item.at);
        } else if matches!(shape, Shape::Object { .. }) {
            let guessed = item.at < self.guessed_until;
            self.places.push(Place { object: item.at, shape: branch, guessed });
        }
        Ok(Some(branch))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    /// Once `8.0` is read as 8. serde prefers a variant that takes it as a float.
    AsIntegers,
    Exact,
}

/// What a [walk](Matcher::walk) does at each value.
pub(in crate::decode) trait Visitor {
    /// A value that is not wanted is not even looked up in the outline.
    #[inline(always)]
    fn wants(&self, _: Item) -> bool {
        true
    }

    /// Gives the branch to go on in, or none to skip what is inside. The error is the node at fault.
    fn visit(&mut self, matcher: &mut Matcher, id: ShapeId, item: Item) -> Visited;
}

pub(in crate::decode) type Visited = Result<Option<ShapeId>, usize>;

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

    /// Visits a value and those inside it in document order, each with what is declared for it.
    #[inline(always)]
    pub fn walk<V: Visitor>(
        &mut self,
        id: ShapeId,
        item: Item,
        visitor: &mut V,
    ) -> Result<(), usize> {
        let branch = visitor.visit(self, id, item)?;
        branch.map_or(Ok(()), |branch| self.walk_inside(branch, item, visitor))
    }

    fn walk_inside<V: Visitor>(
        &mut self,
        branch: ShapeId,
        item: Item,
        visitor: &mut V,
    ) -> Result<(), usize> {
        let (shape, is_object) = (self.outline.shape(branch), item.is_object());
        let (mut children, mut index) = (item.children(), 0);
        loop {
            let key = if is_object { children.next_key() } else { None };
            let Some(child) = children.next() else { return Ok(()) };
            if visitor.wants(child)
                && let Some(id) =
                    key.map_or_else(|| shape.item(index), |key| shape.value(key.name()))
            {
                self.walk(id, child, visitor)?;
            }
            index += 1;
        }
    }

    /// Whether all names and kinds are as declared, and the types' own bounds are kept.
    pub fn fits(&mut self, id: ShapeId, item: Item) -> bool {
        self.fitting(id, item).is_some()
    }

    /// The branch that serde takes for a value, if the value fits it.
    pub fn fitting(&mut self, id: ShapeId, item: Item) -> Option<ShapeId> {
        self.best(id, item).1
    }

    /// The branch of a union that serde takes for a value. A lone candidate is not looked into.
    #[inline]
    pub fn choose(&mut self, id: ShapeId, item: Item) -> Option<ShapeId> {
        match *self.outline.branches(id) {
            [only] => has_kind(self.outline.shape(only), item).then_some(only),
            _ => self.choose_among_several(id, item),
        }
    }

    fn choose_among_several(&mut self, id: ShapeId, item: Item) -> Option<ShapeId> {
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
        let mut own =
            outline.bounds(id, branch).filter(|bound| bound.source != BoundSource::Attribute);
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
        for bound in outline.bounds(id, branch).filter(|b| b.source != BoundSource::CheckingType) {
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
        self.fits(id, item) && self.walk(id, item, &mut Bounds).is_ok()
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
        let is_other = |tag: &Tag| tag.is_required && differs(tag, item);
        has_kind(outline.shape(branch), item)
            && (is_alone || !outline.tags(branch).iter().any(is_other))
    })
}

/// Whether an object has a tag's member, with another value.
#[inline]
pub(in crate::decode) fn differs(tag: &Tag, object: Item) -> bool {
    object.get(&tag.name).is_some_and(|sent| !sent.equals(&tag.value))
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
pub(crate) fn inside<'t>(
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

#[inline]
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
