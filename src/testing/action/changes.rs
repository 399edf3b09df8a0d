//! The changes that are tried at one place.

use std::collections::HashSet;
use std::mem::discriminant;

use serde_json::Value;

use super::known::Known;
use super::leeway::Leeway;
use super::near::near;
use super::paths::{covers, is_scalar, is_tag, scalars, shapes};
use crate::contract::Contract;
use crate::rejection::{Pointer, Segment};
use crate::schema::{Outline, Shape};
use crate::testing::slots::with;
use crate::testing::values::Values;

/// Items at the start of a list that get every change, as its last does.
const LEADING_ITEMS: usize = 3;
/// Changes that a value in any other item gets.
const FEW: usize = 16;

/// A value to put at a path, or `None` to take out what is there.
#[derive(Clone)]
pub(super) struct Change {
    pub path: Pointer,
    pub value: Option<Value>,
}

pub(super) fn apply(document: &Value, changes: &[Change]) -> Value {
    let mut changed = document.clone();
    for Change { path, value } in changes {
        match (path.resolve_mut(&mut changed), value) {
            (Some(slot), Some(value)) => slot.clone_from(value),
            _ => changed = with(&changed, path, value.clone()),
        }
    }
    changed
}

pub(super) struct Changes<'c, C> {
    pub values: &'c Values<C>,
    pub declared: &'c [(Pointer, Leeway<'c>)],
    pub known: &'c Known,
    pub seed: u64,
}

impl<C: Contract> Changes<'_, C> {
    pub fn at(&self, document: &Value, path: &Pointer) -> Vec<Change> {
        let own = path.resolve(document);
        let mut all = self.plain(own, path);
        if is_amid_a_list(document, path) {
            all.truncate(FEW);
        }

        for made_up in self.values.others(document, path, self.seed) {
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
        let mut all = Vec::new();
        for (_, leeway) in self.declared.iter().filter(|(pattern, _)| covers(pattern, path)) {
            if let Leeway::Within(range) = leeway {
                let beyond = [range.start().checked_sub(1), range.end().checked_add(1)];
                all.extend(beyond.into_iter().flatten().map(Value::from));
            }
        }
        all.extend(own.map(near).unwrap_or_default());
        let fits = |fact: &Value| {
            own.is_none_or(|own| own.is_null() || discriminant(own) == discriminant(fact))
        };
        all.extend(self.known.some().filter(fits));
        let shapes: Vec<_> = shapes(Outline::borrowed::<C>(), path).collect();
        all.retain(|value| shapes.iter().any(|shape| may_fit(shape, value)));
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
            let other = own.map(|&(_, value)| value).or_else(|| self.known.member(name));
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
