//! The changes that are tried at one place.

use std::collections::HashSet;
use std::mem::discriminant;

use serde_json::Value;

use super::allowed::{AllowedChange, Declarations};
use super::near::near;
use crate::contract::{Contract, Request};
use crate::rejection::{Pointer, Segment};
use crate::schema::{Outline, Shape};
use crate::testing::paths::{is_scalar, is_tag, nodes, put, scalars, shapes};
use crate::testing::values::Values;

/// Items at the start of a list that get every change, as its last does.
const LEADING_ITEMS: usize = 3;
/// Changes that a value in any other item gets.
const FEW: usize = 16;
/// Values of the facts that are tried at each place.
const FACTS: usize = 64;
/// The longest list that is made to overstep a declared length.
const LONGEST: usize = 10_000;

/// A value to put at a path, or `None` to take out what is there.
#[derive(Clone)]
pub(super) struct Change {
    pub path: Pointer,
    pub value: Option<Value>,
}

impl Change {
    pub fn to(path: &Pointer, value: Value) -> Self {
        Self { path: path.clone(), value: Some(value) }
    }
}

pub(super) fn apply(document: &Value, changes: &[Change]) -> Value {
    let mut changed = document.clone();
    changes.iter().for_each(|change| put(&mut changed, &change.path, change.value.clone()));
    changed
}

/// The strings, numbers and keys of the facts, each with the path where it stands. A sloppy check
/// often takes one of them for another.
pub(super) fn values_of(facts: &Value) -> Vec<(Pointer, Value)> {
    let (mut all, mut keys) = (Vec::new(), Vec::new());
    for (path, value) in nodes(facts, &Pointer::default()) {
        match value {
            Value::String(_) | Value::Number(_) => all.push((path, value.clone())),
            Value::Object(members) => keys.extend(members.keys()),
            _ => {}
        }
    }
    let numbers = keys.iter().filter_map(|key| key.parse().ok().map(Value::Number));
    let keys = numbers.chain(keys.iter().map(|key| key.as_str().into()));
    all.extend(keys.map(|key| (Pointer::default(), key)));
    all
}

pub(super) struct Changes<'c, C: Contract> {
    pub request: &'c Request<C>,
    pub values: &'c Values<C>,
    pub declarations: &'c Declarations<'c>,
    pub facts: &'c [(Pointer, Value)],
    pub seed: u64,
}

impl<C: Contract> Changes<'_, C> {
    pub fn at(&self, document: &Value, path: &Pointer) -> Vec<Change> {
        let own = path.resolve(document);
        let mut all = self.plain(own, path);
        if is_amid_a_list(document, path) {
            all.truncate(FEW);
        }

        for made_up in self.values.others(self.request, document, path, self.seed) {
            all.extend([self.filled_in(&made_up, path, document), made_up]);
        }
        let mut seen: HashSet<_> = own.iter().map(ToString::to_string).collect();
        all.retain(|value| seen.insert(value.to_string()));
        let is_member = own.is_some() && matches!(path.0.last(), Some(Segment::Key { .. }));
        let values = all.into_iter().map(Some).chain(is_member.then_some(None));
        values.map(|value| Change { path: path.clone(), value }).collect()
    }

    /// The values that need no knowledge of the type.
    pub fn plain(&self, own: Option<&Value>, path: &Pointer) -> Vec<Value> {
        let mut all = self.past_declared_ends(own, path);
        all.extend(own.map(near).unwrap_or_default());
        let fits = |fact: &Value| {
            own.is_none_or(|own| own.is_null() || discriminant(own) == discriminant(fact))
        };
        let mut seen = HashSet::new();
        let facts = self.facts.iter().map(|(_, fact)| fact).filter(|&f| fits(f) && seen.insert(f));
        all.extend(facts.take(FACTS).cloned());
        let shapes: Vec<_> = shapes(Outline::borrowed::<C>(), path).collect();
        all.retain(|value| shapes.iter().any(|shape| may_fit(shape, value)));
        all
    }

    /// The numbers and lengths just outside a declared range.
    fn past_declared_ends(&self, own: Option<&Value>, path: &Pointer) -> Vec<Value> {
        let mut all = Vec::new();
        for allowed in self.declarations.covering(path) {
            let AllowedChange::Within(range) = allowed else { continue };
            for (end, outwards) in [(*range.start(), -1), (*range.end(), 1)] {
                all.extend(end.checked_add(outwards).map(Value::from));
                let by_a_cent = format!("{:.2}", end as f64 + outwards as f64 / 100.0);
                match own {
                    Some(Value::String(_)) => all.push(by_a_cent.into()),
                    _ => all.extend(by_a_cent.parse::<f64>().ok().map(Value::from)),
                }
            }
        }
        for allowed in self.declarations.at(path) {
            if let (AllowedChange::Length(range), Some(Value::Array(items))) = (allowed, own) {
                let lengths = [range.start().checked_sub(1), range.end().checked_add(1)];
                let lengths = lengths.into_iter().flatten().filter(|&length| length <= LONGEST);
                all.extend(
                    lengths.map(|n| Value::from_iter(items.iter().cycle().take(n).cloned())),
                );
            }
        }
        all
    }

    /// A made-up variant with the values that members of the same names have in the document or the
    /// facts. It then passes the checks that it shares with the example's variant.
    fn filled_in(&self, made_up: &Value, path: &Pointer, document: &Value) -> Value {
        let mut filled = made_up.clone();
        if is_scalar(made_up) {
            return filled;
        }
        let old = path.resolve(document).map(|old| scalars(old, path)).unwrap_or_default();
        for (inner, value) in scalars(made_up, &Pointer::default()) {
            let whole = Pointer([&path.0[..], &inner.0].concat());
            let Some(name @ Segment::Key { .. }) = inner.0.last() else { continue };
            let own = old.iter().find(|(path, _)| *path == whole);
            let own = own.or_else(|| old.iter().find(|(path, _)| path.0.last() == Some(name)));
            let fact = || self.facts.iter().find(|(path, _)| path.0.last() == Some(name));
            let other = own.map(|&(_, value)| value).or_else(|| fact().map(|(_, value)| value));
            if let (Some(other), Some(slot)) = (other, inner.resolve_mut(&mut filled))
                && discriminant(other) == discriminant(value)
                && !is_tag(Outline::borrowed::<C>(), &whole)
            {
                slot.clone_from(other);
            }
        }
        filled
    }
}

/// Spares the decoder what is plainly no value of a shape, since it explains each refusal.
fn may_fit(shape: &Shape, value: &Value) -> bool {
    match (shape, value) {
        (Shape::Number { integer, min, max, .. }, Value::Number(number)) => {
            let [min, max] = [min, max].map(|end| end.as_ref().and_then(|end| end.as_f64()));
            let x = number.as_f64();
            !(*integer && number.is_f64()) && min <= x && (max.is_none() || x <= max)
        }
        (Shape::Text { min, max, .. }, Value::String(text)) => {
            (*min..=max.unwrap_or(usize::MAX)).contains(&text.chars().count())
        }
        (Shape::Constants { values, .. }, _) => values.contains(value),
        (Shape::Object { .. }, Value::Object(members)) => {
            members.keys().all(|name| shape.value(name).is_some())
        }
        (Shape::Any, _)
        | (Shape::Bool, Value::Bool(_))
        | (Shape::Array { .. }, Value::Array(_)) => true,
        _ => false,
    }
}

pub(super) fn is_amid_a_list(document: &Value, path: &Pointer) -> bool {
    let mut list = Pointer::default();
    path.0.iter().any(|segment| {
        let length = list.resolve(document).and_then(Value::as_array).map_or(0, Vec::len);
        list = list.join(segment.clone());
        matches!(*segment, Segment::Index(at) if at >= LEADING_ITEMS && at + 1 < length)
    })
}
