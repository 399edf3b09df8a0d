//! What making values needs to know about a type, worked out once.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use regex_syntax::hir::Hir;
use schemars::JsonSchema;

use super::node::Choice;
use super::pattern;
use crate::schema::{Outline, Rule, Shape, ShapeId, Unit};

pub(super) struct Plan {
    pub outline: Arc<Outline>,
    /// Each place of the type, outermost first.
    places: Vec<ShapeId>,
    /// For each place but the root, the choice that holds it on a shortest way there.
    holders: HashMap<ShapeId, Choice>,
    /// For each branch that has a finite value, how deep the smallest is.
    heights: HashMap<ShapeId, usize>,
    patterns: HashMap<String, Hir>,
}

impl Plan {
    pub fn of<T: JsonSchema + 'static>() -> Arc<Self> {
        static BUILT: Mutex<BTreeMap<TypeId, Arc<Plan>>> = Mutex::new(BTreeMap::new());
        let outline = Outline::of::<T>();
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        built.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(Self::new(outline))).clone()
    }

    fn new(outline: Arc<Outline>) -> Self {
        let (mut places, mut holders, mut at) = (vec![Outline::ROOT], HashMap::new(), 0);
        let (mut branches, mut patterns) = (Vec::new(), HashMap::new());
        while let Some(&declared) = places.get(at) {
            for &branch in outline.branches(declared) {
                branches.push(branch);
                let mut inner = inside(outline.shape(branch));
                for bound in outline.bounds(declared, branch) {
                    let own = match &bound.rule {
                        Rule::Pattern(one) => std::slice::from_ref(one),
                        Rule::KeyPatterns(all) => all,
                        Rule::Keys(id) | Rule::Contains(id) => {
                            inner.push(*id);
                            continue;
                        }
                        _ => continue,
                    };
                    let parsed =
                        own.iter().map(|p| Some((p.text.clone(), pattern::parse(&p.text)?)));
                    patterns.extend(parsed.flatten());
                }
                for id in inner {
                    holders.entry(id).or_insert_with(|| {
                        places.push(id);
                        Choice { declared, branch, end: None }
                    });
                }
            }
            at += 1;
        }
        let mut plan = Self { outline, places, holders, heights: HashMap::new(), patterns };
        while branches.iter().rev().filter(|&&branch| plan.measure(branch)).count() > 0 {}
        plan
    }

    /// Brings a branch's height up to date with those inside it. True if it changed.
    fn measure(&mut self, branch: ShapeId) -> bool {
        let shape = self.outline.shape(branch);
        let needed: Vec<_> = match shape {
            Shape::Array { min, tuple, .. } => {
                (0..*min.min(&(tuple.len() + 1))).filter_map(|at| shape.item(at)).collect()
            }
            _ => shape.members().iter().filter(|m| m.required).map(|m| m.shape).collect(),
        };
        let lowest = |id| self.outline.branches(id).iter().filter_map(|&b| self.height(b)).min();
        let own = usize::from(!matches!(shape, Shape::Null));
        let height = needed.into_iter().try_fold(own, |most, id| Some(most.max(lowest(id)? + 1)));
        height.is_some_and(|height| self.heights.insert(branch, height) != Some(height))
    }

    pub fn height(&self, branch: ShapeId) -> Option<usize> {
        self.heights.get(&branch).copied()
    }

    /// The branches of a place that have a value, simplest first.
    pub fn branches(&self, declared: ShapeId) -> Vec<ShapeId> {
        let mut all = self.outline.branches(declared).to_vec();
        all.retain(|&branch| self.height(branch).is_some() && ends(self.outline.shape(branch)) > 0);
        all.sort_by_key(|&branch| self.height(branch));
        all
    }

    /// Each variant and each end of a bound at one place.
    pub fn choices(&self, declared: ShapeId) -> Vec<Choice> {
        let of = |branch| {
            (0..ends(self.outline.shape(branch))).map(move |end| Choice {
                declared,
                branch,
                end: Some(end),
            })
        };
        self.branches(declared).into_iter().flat_map(of).collect()
    }

    pub fn all_choices(&self) -> Vec<Choice> {
        self.places.iter().flat_map(|&declared| self.choices(declared)).collect()
    }

    pub fn holder(&self, declared: ShapeId) -> Option<Choice> {
        self.holders.get(&declared).copied()
    }

    pub fn pattern(&self, text: &str) -> Option<&Hir> {
        self.patterns.get(text)
    }

    pub fn rules(&self, choice: Choice) -> impl Iterator<Item = &Rule> {
        self.outline.bounds(choice.declared, choice.branch).map(|bound| &bound.rule)
    }

    /// The least and the greatest length that the rules allow.
    pub fn lengths(&self, choice: Choice, of: Unit) -> (usize, Option<usize>) {
        self.rules(choice).fold((0, None), |(min, max), rule| match *rule {
            Rule::AtLeast(least, unit) if unit == of => (min.max(least), max),
            Rule::AtMost(most, unit) if unit == of => (min, Some(most.min(max.unwrap_or(most)))),
            _ => (min, max),
        })
    }
}

/// How many values of a shape must be seen: each constant, or both ends.
pub(super) fn ends(shape: &Shape) -> usize {
    match shape {
        Shape::Constants { values, .. } => values.len(),
        Shape::Object { members, rest: None, .. } if members.iter().all(|m| m.required) => 1,
        Shape::Any | Shape::Null | Shape::Union(_) => 1,
        _ => 2,
    }
}

/// The places directly inside a shape.
fn inside(shape: &Shape) -> Vec<ShapeId> {
    match shape {
        Shape::Array { tuple, rest, max, .. } => {
            tuple.iter().chain([rest]).take(max.unwrap_or(usize::MAX)).copied().collect()
        }
        Shape::Object { members, rest, .. } => {
            members.iter().map(|m| m.shape).chain(*rest).collect()
        }
        _ => Vec::new(),
    }
}
