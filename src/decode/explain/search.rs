//! Finds every fault of a response that has already been refused.
//!
//! serde stops at the first fault. The search walks the tree beside the type's outline, which shows
//! wrong names and kinds, and asks the type itself about each value (see `probe`). It leans on how
//! serde's derive behaves, so when it finds nothing, the first fault is reported.

use super::probe::{Descent, ProbeResult, Prober};
use super::variant;
use super::wording::Issue;
use crate::decode::json::tree::{Item, Node, Tree};
use crate::decode::matching::bounds::{self, admits};
use crate::decode::matching::conform::{Matcher, declared_at, unfaithful};
use crate::decode::mismatch::{Cause, Mismatch};
use crate::decode::verdict::target::Target;
use crate::rejection::{Finding, Segment};
use crate::schema::{Outline, Shape, ShapeId};

/// Changed values whose findings say what to send. Each takes a walk from the root.
const ADVISED: usize = 8;

/// At least one fault, and more than `keep` only if there are more.
pub(super) fn run(tree: &Tree, mismatch: Mismatch, target: &Target, keep: usize) -> Vec<Issue> {
    let (mut found, outline) = (explore(tree, target, keep), (target.outline)());
    let mut advised = 0..ADVISED;
    let mut first_fault = |mismatch: Mismatch| {
        let at = mismatch.at.filter(|&at| is_value(tree.item(at)) && advised.next().is_some());
        match at.and_then(|at| declared_at(tree, &outline, at)) {
            Some((id, _)) => Issue::converted(mismatch, &outline, id),
            None => Issue::first_fault(mismatch),
        }
    };
    if matches!(mismatch.cause, Cause::Changed)
        && let Ok(mut notes) = (target.round_trip)(tree)
    {
        notes.changed.sort_unstable();
        for at in notes.changed.into_iter().take(keep.saturating_add(1)) {
            // A set's item also comes back as another when it has a fault inside, which says more.
            let inside = at + 1..at + tree.item(at).size();
            if !found.iter().any(|found| inside.contains(&found.at)) {
                insert(&mut found, 0, first_fault(Mismatch { at: Some(at), ..mismatch }));
            }
        }
    }
    if found.is_empty() {
        found.push(first_fault(mismatch));
    }
    found
}

/// A scalar that is not null.
fn is_value(item: Item) -> bool {
    !item.is_container() && !matches!(item.node(), Node::Null)
}

/// Adds a fault among those from `start` on, in document order, unless its node has one already.
fn insert(all: &mut Vec<Issue>, start: usize, new: Issue) {
    let later = all.iter().skip(start);
    if !later.clone().any(|found| found.at == new.at && found.missing.is_none()) {
        let position = start + later.take_while(|found| found.at < new.at).count();
        all.insert(position, new);
    }
}

pub(super) fn faulty_nodes(tree: &Tree, target: &Target, keep: usize) -> Vec<usize> {
    explore(tree, target, keep).iter().map(|found| found.at).collect()
}

fn explore(tree: &Tree, target: &Target, keep: usize) -> Vec<Issue> {
    let outline = (target.outline)();
    let mut search = Search {
        outline: &outline,
        prober: Prober::new(tree, &outline, target.read),
        matcher: Matcher::new(&outline),
        found: Vec::new(),
        keep,
    };
    search.visit(Outline::ROOT, tree.root(), Known::TooLargeToProbe);
    search.found
}

pub(super) fn locate(found: Vec<Issue>, tree: &Tree) -> Vec<Finding> {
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
    TooLargeToProbe,
    /// It is small enough to be probed whole first.
    ProbeWhole,
}

struct Search<'t> {
    outline: &'t Outline,
    prober: Prober<'t>,
    matcher: Matcher<'t>,
    found: Vec<Issue>,
    keep: usize,
}

impl Search<'_> {
    fn is_done(&self) -> bool {
        self.found.len() > self.keep
    }

    fn report(&mut self, found: impl FnOnce(&Outline) -> Issue) {
        if !self.is_done() {
            self.found.push(found(self.outline));
        }
    }

    fn visit(&mut self, id: ShapeId, item: Item, known: Known) {
        if self.is_done() {
            return;
        }
        let before = self.found.len();
        let shape = variant::intended(&mut self.matcher, id, item)
            .map_err(|issue| self.found.push(issue))
            .inspect(|&shape| self.examine(id, shape, item, known));
        if let Some(issue) = self.found.get_mut(before) {
            variant::mark_external_tag(self.outline, id, item, issue);
        }
        let Ok(shape) = shape else { return };
        if self.outline.needs_enforcing(id) {
            // The type's own word on a value comes first, since it may have a better message.
            let most = self.keep.saturating_add(1);
            for (at, rule) in self.matcher.broken(id, shape, item, most) {
                insert(&mut self.found, before, Issue::bound(self.outline, shape, item, at, rule));
            }
        }
    }

    /// Looks for wrong names and kinds inside a value, and then asks the type about it.
    fn examine(&mut self, id: ShapeId, shape: ShapeId, item: Item, known: Known) {
        let before = self.found.len();
        let early = match known {
            Known::Clean => Some(ProbeResult::Clean),
            Known::ProbeWhole => Some(self.prober.judge(item)),
            Known::TooLargeToProbe => None,
        };
        self.inspect(shape, item, matches!(early, Some(ProbeResult::Clean)));
        if self.found.len() != before {
            return;
        }
        let out_of_bounds = !matches!(early, Some(ProbeResult::Clean))
            && !self.outline.shapes(id).any(|shape| admits(shape, item));
        match early.unwrap_or_else(|| self.prober.judge(item)) {
            ProbeResult::Faulty(fault) => {
                self.items_out_of_bounds(shape, item);
                if self.found.len() == before {
                    self.report(|o| Issue::refused(o, id, item, fault, out_of_bounds));
                }
            }
            // Where the type cannot be asked, the declared bounds are the best advice there is.
            ProbeResult::Unknown if out_of_bounds => {
                self.report(|o| Issue::refused(o, id, item, None, true))
            }
            ProbeResult::Unknown | ProbeResult::Clean => {}
        }
    }

    /// A probe of an item may pass as another variant of an untagged enum, since serde also reads a
    /// struct from an array. The declared bounds still show which items of a refused list are faulty.
    fn items_out_of_bounds(&mut self, shape: ShapeId, list: Item) {
        let outline = self.outline;
        for (index, child) in list.children().enumerate() {
            let Some(id) = outline.shape(shape).item(index) else { return };
            if !outline.shapes(id).any(|shape| admits(shape, child)) {
                self.report(|o| Issue::refused(o, id, child, None, true));
            }
        }
    }

    fn inspect(&mut self, id: ShapeId, item: Item, clean: bool) {
        match self.outline.shape(id) {
            Shape::Object { .. } => self.object(id, item, clean),
            Shape::Array { .. } => self.array(id, item, clean),
            Shape::Number { single: true, .. }
                if item.node().float().is_some_and(|f| (f as f32).is_infinite()) =>
            {
                self.report(|o| Issue::refused(o, id, item, None, true));
            }
            shape => {
                for inner in unfaithful(shape, item).take(self.keep.saturating_add(1)) {
                    self.report(|_| Issue::unfaithful(inner));
                }
            }
        }
    }

    fn descend(
        &mut self,
        id: ShapeId,
        child: Item,
        step: Descent,
        clean: bool,
        is_map_entry: bool,
    ) {
        if clean {
            return self.visit(id, child, Known::Clean);
        }
        let is_most = child.size() * 2 > child.tree.item(step.container).size();
        self.prober.steps.push(step);
        match is_map_entry.then(|| self.prober.judge_key()) {
            Some(ProbeResult::Faulty(fault)) => self.report(|_| Issue::refused_key(child, fault)),
            _ => self.visit(
                id,
                child,
                if is_most { Known::TooLargeToProbe } else { Known::ProbeWhole },
            ),
        }
        self.prober.steps.pop();
    }

    fn array(&mut self, id: ShapeId, array: Item, clean: bool) {
        let shape = self.outline.shape(id);
        let Shape::Array { tuple, max, unique, .. } = shape else { return };
        if (!clean && !admits(shape, array)) || (*unique && bounds::has_repeats(array)) {
            self.report(|o| Issue::length(o, id, array));
        }
        let positions = if tuple.is_empty() { usize::MAX } else { max.unwrap_or(usize::MAX) };
        for (index, child) in array.children().enumerate().take(positions) {
            let (Some(inner), false) = (shape.item(index), self.is_done()) else { break };
            let earlier = if tuple.is_empty() { 0 } else { index };
            let step = Descent::item(array, child, earlier, *max == Some(earlier + 1));
            self.descend(inner, child, step, clean, false);
        }
    }

    fn object(&mut self, id: ShapeId, object: Item, clean: bool) {
        let (outline, shape) = (self.outline, self.outline.shape(id));
        if let Some((version, item)) = variant::wrong_version(outline, shape, object) {
            // The other members belong to a shape that this type knows nothing about.
            return self.visit(version, item, Known::Clean);
        }
        let tags = if clean { Vec::new() } else { variant::tags(outline, id, object) };
        let is_only_member =
            matches!(shape, Shape::Object { members, rest: None, .. } if members.len() == 1);
        let mut required = 0;
        for key in object.keys() {
            let member = shape.member(key.name());
            required += usize::from(member.is_some_and(|member| member.required));
            match member.map(|member| member.shape).or_else(|| shape.value(key.name())) {
                _ if self.is_done() => return,
                _ if tags.contains(&key.at) => {}
                None => self.report(|o| Issue::unknown(o, id, object, key)),
                Some(inner) => {
                    let step = Descent::member(object, key, tags.clone(), is_only_member);
                    self.descend(inner, key.value(), step, clean, member.is_none());
                }
            }
        }
        let wanted = shape.members().iter().filter(|member| member.required);
        if required != wanted.clone().count() {
            for member in wanted.filter(|member| object.get(&member.name).is_none()) {
                self.report(|o| Issue::missing(object, &member.name, &o.describe(member.shape)));
            }
        }
    }
}
