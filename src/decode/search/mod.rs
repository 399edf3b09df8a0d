//! Finds every fault of a response that has already been refused.
//!
//! serde stops at the first fault. The search walks the tree beside the type's outline, which shows
//! wrong names and kinds, and asks the type itself about each value (see `probe`). It leans on how
//! serde's derive behaves, so when it finds nothing, the first fault is reported.

mod probe;
mod variant;
mod wording;

use std::collections::HashSet;

use self::probe::{Prober, Step, Verdict};
#[cfg(feature = "cli")]
pub(crate) use self::variant::has_kind;
pub(super) use self::wording::Found;
use super::error::Failure;
use super::tree::{Item, Tree};
use super::{RESERVED_PREFIX, Target};
use crate::digest::Digest;
use crate::rejection::{Finding, Segment};
use crate::schema::{Outline, Shape, ShapeId};

/// The declared shape of one object.
pub(crate) struct Place {
    pub object: usize,
    pub shape: ShapeId,
    /// The object is in an untagged variant, which serde may have chosen differently.
    pub guessed: bool,
}

/// At least one fault, and more than `keep` only if there are more.
pub(super) fn run(tree: &Tree, failure: Failure, target: &Target, keep: usize) -> Vec<Found> {
    let mut found = explore(tree, target, keep);
    if found.is_empty() {
        found.push(Found::first_fault(failure));
    }
    found
}

pub(super) fn faulty_nodes(tree: &Tree, target: &Target, keep: usize) -> Vec<usize> {
    explore(tree, target, keep).iter().map(|found| found.at).collect()
}

fn explore(tree: &Tree, target: &Target, keep: usize) -> Vec<Found> {
    let outline = (target.outline)();
    let mut search = Search::new(tree, &outline, keep);
    search.prober = Some(Prober::new(tree, target.read));
    search.visit(Outline::ROOT, tree.root(), Known::Nothing);
    search.found
}

/// The shape of each object in document order, if all names and kinds are as declared.
pub(crate) fn places(tree: &Tree, outline: &Outline) -> Option<Vec<Place>> {
    let mut search = Search::new(tree, outline, 0);
    search.places = Some(Vec::new());
    search.visit(Outline::ROOT, tree.root(), Known::Clean);
    search.places.filter(|_| search.found.is_empty() && search.visits_left != 0)
}

pub(super) fn locate(found: Vec<Found>, tree: &Tree) -> Vec<Finding> {
    let pointers = tree.pointers(found.iter().map(|found| found.at));
    let located = found.into_iter().zip(pointers).map(|(found, mut path)| {
        path.0.extend(found.missing.as_deref().map(Segment::key));
        let mut finding = Finding::new(path, found.code, found.message);
        finding.slip = found.slip;
        finding
    });
    located.collect()
}

/// What is known about a value before it is visited.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    /// The type has read it without complaint, so only names and kinds can be wrong.
    Clean,
    /// It is most of a value that is not clean. Probing it whole, level after level, would be quadratic.
    Nothing,
    /// It is small enough to be probed whole first.
    Little,
}

struct Search<'t> {
    outline: &'t Outline,
    prober: Option<Prober<'t>>,
    places: Option<Vec<Place>>,
    found: Vec<Found>,
    keep: usize,
    guessed: bool,
    /// Trying the variants of nested untagged enums could take exponential time.
    visits_left: usize,
}

impl<'t> Search<'t> {
    fn new(tree: &Tree, outline: &'t Outline, keep: usize) -> Self {
        let visits_left = tree.nodes.len() * 16 + 10_000;
        Self {
            outline,
            prober: None,
            places: None,
            found: Vec::new(),
            keep,
            guessed: false,
            visits_left,
        }
    }

    fn is_done(&self) -> bool {
        self.found.len() > self.keep || self.visits_left == 0
    }

    fn report(&mut self, found: impl FnOnce(&Outline) -> Found) {
        if !self.is_done() {
            self.found.push(found(self.outline));
        }
    }

    fn probe(&mut self, item: Item) -> Verdict {
        self.prober.as_mut().map_or(Verdict::Clean, |prober| prober.judge(item))
    }

    fn visit(&mut self, id: ShapeId, item: Item, known: Known) {
        if self.is_done() {
            return;
        }
        self.visits_left -= 1;
        let (before, was_guessed) = (self.found.len(), self.guessed);
        let Some(choice) = self.choose(id, item) else { return };
        let early = match known {
            Known::Clean => Some(Verdict::Clean),
            Known::Little => Some(self.probe(item)),
            Known::Nothing => None,
        };
        self.guessed |= choice.guessed;
        if let Some(shape) = choice.shape {
            self.inspect(shape, item, matches!(early, Some(Verdict::Clean)));
        }
        self.guessed = was_guessed;
        if self.found.len() != before {
            return;
        }
        let out_of_bounds =
            !matches!(early, Some(Verdict::Clean)) && !variant::any_admits(self.outline, id, item);
        match early.unwrap_or_else(|| self.probe(item)) {
            Verdict::Faulty(fault) => {
                self.report(|o| Found::refused(o, id, item, fault, out_of_bounds))
            }
            // Where the type cannot be asked, the declared bounds are the best advice there is.
            Verdict::Unknown if out_of_bounds => {
                self.report(|o| Found::refused(o, id, item, None, true))
            }
            Verdict::Unknown | Verdict::Clean => {}
        }
    }

    fn inspect(&mut self, id: ShapeId, item: Item, clean: bool) {
        match self.outline.shape(id) {
            Shape::Object { .. } => self.object(id, item, clean),
            Shape::Array { .. } => self.array(id, item, clean),
            Shape::Number { single: true, .. }
                if item.node().float().is_some_and(|f| (f as f32).is_infinite()) =>
            {
                self.report(|o| Found::refused(o, id, item, None, true));
            }
            Shape::Any if item.tree.has_reserved_key => {
                let mut keys = item.descendants().flat_map(Item::keys);
                if let Some(key) = keys.find(|key| key.name().starts_with(RESERVED_PREFIX)) {
                    self.report(|_| Found::reserved_key(key));
                }
            }
            _ => {}
        }
    }

    fn descend(&mut self, id: ShapeId, child: Item, step: Step, clean: bool, is_map_entry: bool) {
        let Some(prober) = self.prober.as_mut().filter(|_| !clean) else {
            return self.visit(id, child, Known::Clean);
        };
        let is_most = child.size() * 2 > child.tree.item(step.container).size();
        prober.steps.push(step);
        match is_map_entry.then(|| prober.judge_key()) {
            Some(Verdict::Faulty(fault)) => self.report(|_| Found::refused_key(child, fault)),
            _ => self.visit(id, child, if is_most { Known::Nothing } else { Known::Little }),
        }
        self.prober.as_mut().and_then(|prober| prober.steps.pop());
    }

    fn array(&mut self, id: ShapeId, array: Item, clean: bool) {
        let shape = self.outline.shape(id);
        let Shape::Array { tuple, max, unique, .. } = shape else { return };
        let repeats = || {
            let mut seen = HashSet::new();
            !array.children().all(|item| seen.insert(Digest::labelled("item", &item)))
        };
        if (!clean && !variant::admits(shape, array))
            || (*unique && self.prober.is_some() && repeats())
        {
            self.report(|o| Found::length(o, id, array));
        }
        let positions = if tuple.is_empty() { usize::MAX } else { max.unwrap_or(usize::MAX) };
        for (index, child) in array.children().enumerate().take(positions) {
            let (Some(inner), false) = (shape.item(index), self.is_done()) else { break };
            let earlier = if tuple.is_empty() { 0 } else { index };
            let step = Step::item(array, child, earlier, *max == Some(earlier + 1));
            self.descend(inner, child, step, clean, false);
        }
    }

    fn object(&mut self, id: ShapeId, object: Item, clean: bool) {
        let (outline, shape) = (self.outline, self.outline.shape(id));
        if let Some(places) = &mut self.places {
            places.push(Place { object: object.at, shape: id, guessed: self.guessed });
        }
        if let Some((version, item)) = variant::wrong_version(outline, shape, object) {
            // The other members belong to a shape that this type knows nothing about.
            return self.visit(version, item, Known::Clean);
        }
        let tags = if clean { Vec::new() } else { variant::tags(outline, shape, object) };
        let is_only_member =
            matches!(shape, Shape::Object { members, rest: None } if members.len() == 1);
        let mut required = 0;
        for key in object.keys() {
            let member = shape.member(key.name());
            required += usize::from(member.is_some_and(|member| member.required));
            match member.map(|member| member.shape).or_else(|| shape.value(key.name())) {
                _ if self.is_done() => return,
                _ if tags.contains(&key.at) => {}
                None => self.report(|o| Found::unknown(o, id, object, key)),
                Some(inner) => {
                    let step = Step::member(object, key, tags.clone(), is_only_member);
                    self.descend(inner, key.value(), step, clean, member.is_none());
                }
            }
        }
        let wanted = shape.members().iter().filter(|member| member.required);
        if required != wanted.clone().count() {
            for member in wanted.filter(|member| object.get(&member.name).is_none()) {
                self.report(|o| Found::missing(object, &member.name, &o.describe(member.shape)));
            }
        }
    }
}
