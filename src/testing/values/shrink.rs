//! Shrinks a value one place at a time, through valid values only.

use std::fmt;
use std::sync::Arc;

use proptest::strategy::ValueTree;
use serde_json::{Number, Value};

use super::dice::Dice;
use super::maker::Maker;
use super::node::{Choice, Content, Node};
use super::plan::Plan;
use crate::schema::{Shape, ShapeId};

/// How many single items or characters of one value are tried. Longer runs go first.
const SINGLES: usize = 32;

/// One value of [`values`](crate::testing::values), which proptest can shrink.
pub struct Shrinking<T> {
    plan: Arc<Plan>,
    decode: fn(&Value) -> Option<T>,
    /// The smallest value that is known to fail.
    best: Node,
    /// The value on trial, if it is not `best`.
    trial: Option<Node>,
    /// The place that is being shrunk, and what is left to try there, last first.
    route: Vec<usize>,
    left: Option<Vec<Node>>,
    /// Something shrank in this pass, so another may find more.
    has_shrunk: bool,
}

impl<T> Shrinking<T> {
    pub(super) fn new(plan: Arc<Plan>, best: Node, decode: fn(&Value) -> Option<T>) -> Self {
        Self { plan, decode, best, trial: None, route: Vec::new(), left: None, has_shrunk: false }
    }

    fn next_trial(&mut self) -> Option<Node> {
        loop {
            let node = self.best.at(&self.route)?;
            let left = self
                .left
                .get_or_insert_with(|| simpler(&self.plan, node).into_iter().rev().collect());
            while let Some(simpler) = left.pop() {
                let mut trial = self.best.clone();
                trial.replace(&self.route, simpler);
                if (self.decode)(&trial.to_json()).is_some() {
                    return Some(trial);
                }
            }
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
            (self.best, self.left, self.has_shrunk) = (failed, None, true);
        }
        self.trial = self.next_trial();
        self.trial.is_some()
    }

    fn complicate(&mut self) -> bool {
        let was_on_trial = self.trial.is_some();
        if was_on_trial {
            self.trial = self.next_trial();
        }
        was_on_trial
    }
}

impl<T> fmt::Debug for Shrinking<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shrinking").finish_non_exhaustive()
    }
}

/// What could stand in a node's place, boldest first.
fn simpler(plan: &Plan, node: &Node) -> Vec<Node> {
    let Choice { declared, branch, .. } = node.choice;
    let least = |branch: ShapeId| {
        Maker::new(plan, Dice::zeros()).of(Choice { declared, branch, end: None })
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

    let with = |content| Node { choice: node.choice, key: String::new(), content };
    let shape = plan.outline.shape(branch);
    match &node.content {
        Content::Given(_) => {}
        Content::Hinted(hinted) => {
            all.extend(hinted.simpler().into_iter().map(|one| with(Content::Hinted(one.into()))));
        }
        Content::Items(items) => all.extend(shorter(items).map(Content::Items).map(with)),
        Content::Members(members) => {
            let is_required = |one: &&Node| shape.member(&one.key).is_some_and(|m| m.required);
            let (required, optional): (Vec<_>, Vec<_>) = members.iter().partition(is_required);
            let whole = |kept: Vec<&Node>| required.iter().copied().chain(kept).cloned().collect();
            all.extend(shorter(&optional).map(whole).map(Content::Members).map(with));
        }
        Content::Made(value) => {
            let least = least(branch).to_json();
            let mut values = Vec::from_iter((*value != least).then(|| least.clone()));
            match (shape, value) {
                _ if values.is_empty() => {}
                (Shape::Constants { values: listed, .. }, _) => {
                    values = listed.iter().take_while(|&one| one != value).cloned().collect();
                }
                (_, Value::Number(number)) => values.extend(nearer(number, &least)),
                (_, Value::String(text)) => {
                    values.extend(plainer(text).into_iter().map(Value::from))
                }
                _ => {}
            }
            all.extend(values.into_iter().map(Content::Made).map(with));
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

fn plainer(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let lowest = |c: char| match c {
        '0'..='9' => '0',
        'A'..='Z' => 'A',
        _ => 'a',
    };
    let lowered = |only: Option<usize>| -> Vec<char> {
        let each = chars.iter().enumerate();
        each.map(|(at, &c)| if only.is_none_or(|only| only == at) { lowest(c) } else { c })
            .collect()
    };
    let places = [None].into_iter().chain((0..chars.len().min(SINGLES)).map(Some));
    shorter(&chars)
        .chain([vec!['a'; chars.len()]])
        .chain(places.map(lowered))
        .filter(|other| *other != chars)
        .map(String::from_iter)
        .collect()
}

/// Numbers between `least` and a number: a few much smaller, then halfway, and so on up to the next.
fn nearer(number: &Number, least: &Value) -> Vec<Value> {
    let whole = |n: &Number| n.as_i128().or(n.as_f64().map(|f| f.clamp(-1e15, 1e15) as i128));
    let (Some(from), Some(to)) = (whole(number), least.as_number().and_then(whole)) else {
        return Vec::new();
    };
    let gap = from - to;
    let leaps = [32, 16, 8, 4].map(|bits| gap / (1 << bits)).into_iter().filter(|&rest| rest != 0);
    let steps =
        std::iter::successors(Some(gap / 2), |step| Some(step / 2)).take_while(|&step| step != 0);
    let is_cut = number.is_f64() && number.as_f64() != Some(from as f64);
    // A step of two gets past a validator that takes only even numbers.
    let last = (gap.abs() > 2).then(|| from - 2 * gap.signum());
    let all = is_cut.then_some(from).into_iter().chain(leaps.map(|rest| to + rest));
    let all = all.chain(steps.map(|step| from - step)).chain(last);
    all.filter_map(
        |n| if number.is_f64() { Number::from_f64(n as f64) } else { Number::from_i128(n) },
    )
    .map(Value::Number)
    .collect()
}
