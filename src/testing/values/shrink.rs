//! Shrinks a value one place at a time, through valid values only.

use std::fmt;
use std::sync::Arc;

use proptest::strategy::ValueTree;
use serde_json::Value;

use super::generator::{Generator, Hints};
use super::node::{Choice, Content, Node};
use super::plan::Plan;
use super::random::Random;
use crate::schema::ShapeId;

/// How many single items of one value are tried. Longer runs go first.
const SINGLES: usize = 32;

/// One value of [`values`](crate::testing::values), which proptest can shrink.
pub struct Shrinking<T> {
    plan: Arc<Plan>,
    hints: Hints,
    decode: fn(&Value) -> Option<T>,
    /// The smallest value that is known to fail.
    best: Node,
    /// The value on trial, if it is not `best`.
    trial: Option<Node>,
    /// The place that is being shrunk, and what is left to try there, last first.
    route: Vec<usize>,
    left: Option<Vec<Node>>,
    /// The trial came from the tree of the value at `route`.
    is_from_tree: bool,
    /// Something shrank in this pass, so another may find more.
    has_shrunk: bool,
}

impl<T> Shrinking<T> {
    pub(super) fn new(
        plan: Arc<Plan>,
        hints: Hints,
        best: Node,
        decode: fn(&Value) -> Option<T>,
    ) -> Self {
        let (trial, route, left, is_from_tree, has_shrunk) = Default::default();
        Self { plan, hints, decode, best, trial, route, left, is_from_tree, has_shrunk }
    }

    /// `has_passed` says whether the test passed for the last trial.
    fn next_trial(&mut self, has_passed: bool) -> Option<Node> {
        let mut goes_back = has_passed && self.is_from_tree;
        loop {
            let node = self.best.at(&self.route)?;
            self.is_from_tree = matches!(node.content, Content::Drawn(..));
            let simpler = match &node.content {
                Content::Drawn(..) if self.left.as_ref().is_some_and(Vec::is_empty) => {
                    step(node, goes_back)
                }
                _ => {
                    self.is_from_tree = false;
                    let all = || simpler(&self.plan, &self.hints, node).into_iter().rev().collect();
                    match self.left.get_or_insert_with(all).pop() {
                        None if matches!(node.content, Content::Drawn(..)) => continue,
                        next => next,
                    }
                }
            };
            let Some(simpler) = simpler else {
                goes_back = false;
                self.next_place();
                continue;
            };
            let mut trial = self.best.clone();
            trial.replace(&self.route, simpler);
            if (self.decode)(&trial.to_json()).is_some() {
                return Some(trial);
            }
            // As in proptest's own filters, a value that the type refuses counts as one that passed.
            goes_back = self.is_from_tree;
        }
    }

    fn next_place(&mut self) {
        self.route.push(0);
        while self.best.at(&self.route).is_none() {
            self.route.pop();
            self.route.last_mut().into_iter().for_each(|at| *at += 1);
        }
        if self.route.is_empty() && !std::mem::take(&mut self.has_shrunk) {
            // With nothing left at a place that does not exist, every later call ends at once.
            self.route.push(usize::MAX);
        }
        self.left = None;
    }
}

impl<T: fmt::Debug> ValueTree for Shrinking<T> {
    type Value = T;

    #[expect(clippy::expect_used, reason = "proptest has no way to fail here")]
    fn current(&self) -> T {
        let json = self.trial.as_ref().unwrap_or(&self.best).to_json();
        (self.decode)(&json).expect("the type refuses a value that it accepted before")
    }

    fn simplify(&mut self) -> bool {
        if let Some(failed) = self.trial.take() {
            (self.best, self.has_shrunk) = (failed, true);
            self.left = self.is_from_tree.then(Vec::new);
        }
        self.trial = self.next_trial(false);
        self.trial.is_some()
    }

    fn complicate(&mut self) -> bool {
        let was_on_trial = self.trial.is_some();
        if was_on_trial {
            self.trial = self.next_trial(true);
        }
        was_on_trial
    }
}

impl<T> fmt::Debug for Shrinking<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shrinking").finish_non_exhaustive()
    }
}

/// The next value that proptest offers in place of a drawn one.
fn step(node: &Node, goes_back: bool) -> Option<Node> {
    let Content::Drawn(own, shared) = &node.content else { return None };
    let mut tree = shared.borrow_mut();
    let mut has_moved = if goes_back { tree.complicate() } else { tree.simplify() };
    while has_moved && tree.current() == *own {
        has_moved = tree.simplify();
    }
    has_moved.then(|| Node::new(node.choice, Content::Drawn(tree.current(), shared.clone())))
}

/// What could stand in a node's place, boldest first: a simpler variant, a value from inside it, and
/// fewer items or members.
fn simpler(plan: &Plan, hints: &Hints, node: &Node) -> Vec<Node> {
    let Choice { declared, branch, .. } = node.choice;
    let least = |branch: ShapeId| {
        Generator::new(plan, hints, Random::simplest()).of(Choice { declared, branch, end: None })
    };
    let branches = plan.branches(declared);
    let mut all: Vec<_> =
        branches.iter().take_while(|&&b| b != branch).map(|&b| least(b)).collect();
    let inner = node
        .descendants()
        .into_iter()
        .skip(1)
        .filter(|inner| branches.contains(&inner.choice.branch));
    all.extend(
        inner
            .take(SINGLES)
            .map(|inner| Node { choice: Choice { declared, ..inner.choice }, ..inner.clone() }),
    );

    let with = |content| Node::new(node.choice, content);
    let shape = plan.outline.shape(branch);
    match &node.content {
        Content::Given(_) => {}
        // Its own tree may not get that far, as from the end of a pattern.
        Content::Drawn(own, _) => all.extend(Some(least(branch)).filter(|l| l.to_json() != *own)),
        Content::Items(items) => all.extend(shorter(items).map(Content::Items).map(with)),
        Content::Members(members) => {
            let is_required = |one: &&Node| shape.member(&one.key).is_some_and(|m| m.required);
            let (required, optional): (Vec<_>, Vec<_>) = members.iter().partition(is_required);
            let whole = |kept: Vec<&Node>| required.iter().copied().chain(kept).cloned().collect();
            all.extend(shorter(&optional).map(whole).map(Content::Members).map(with));
        }
    }
    all
}

/// A list without all of it, without a half, a quarter and so on, and without single items.
fn shorter<T: Clone>(all: &[T]) -> impl Iterator<Item = Vec<T>> {
    let sizes =
        std::iter::successors(Some(all.len()), |size| Some(size / 2)).take_while(|&size| size > 0);
    sizes.flat_map(move |size| {
        let most = if all.len() > 8 * SINGLES {
            2
        } else if size == 1 {
            SINGLES
        } else {
            4
        };
        (0..all.len()).step_by(size).take(most).map(move |start| {
            all.iter().take(start).chain(all.iter().skip(start + size)).cloned().collect()
        })
    })
}
