//! Where two proposals differ.

use serde_json::Value;

use super::paths::shapes;
use crate::rejection::{Pointer, Segment};
use crate::schema::{Outline, Shape};

/// Fractions that are closer than half a cent are one value, since sound code compares them so.
const TOLERANCE: f64 = 0.005;

/// A scalar that changed, a value of another kind, or a list of another length or order. What is
/// left out counts as null.
pub(super) struct Difference<'v> {
    pub path: Pointer,
    pub old: &'v Value,
    pub new: &'v Value,
}

pub(super) fn differences<'v>(
    outline: &Outline,
    old: &'v Value,
    new: &'v Value,
) -> Vec<Difference<'v>> {
    let (mut all, mut open) = (Vec::new(), vec![Difference { path: Pointer::default(), old, new }]);
    while let Some(pair) = open.pop() {
        let inner = |segment, old: Option<&'v Value>, new: Option<&'v Value>| Difference {
            path: pair.path.join(segment),
            old: old.unwrap_or(&Value::Null),
            new: new.unwrap_or(&Value::Null),
        };
        match (pair.old, pair.new) {
            (old, new) if is_same(old, new) => {}
            (Value::Object(old), Value::Object(new)) => {
                let names = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
                open.extend(
                    names.map(|name| inner(Segment::key(name), old.get(name), new.get(name))),
                );
            }
            (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
                let (is_set, is_tuple) = kind_of_list(outline, &pair.path);
                match (is_within(new, old), is_set) {
                    (true, true) => {}
                    (true, false) | (false, true) if !is_tuple => all.push(pair),
                    _ => open.extend(
                        (0..old.len())
                            .map(|at| inner(Segment::Index(at), old.get(at), new.get(at))),
                    ),
                }
            }
            _ => all.push(pair),
        }
    }
    all.sort_by(|a, b| a.path.cmp(&b.path));
    all
}

/// Whether it is a set, and whether it is a tuple.
fn kind_of_list(outline: &Outline, path: &Pointer) -> (bool, bool) {
    let kind = shapes(outline, path).find_map(|shape| match shape {
        Shape::Array { unique, tuple, .. } => Some((*unique, !tuple.is_empty())),
        _ => None,
    });
    kind.unwrap_or_default()
}

/// Whether `all` has each item at least as often as `some` has.
pub(super) fn is_within(some: &[Value], all: &[Value]) -> bool {
    let count = |items: &[Value], item| items.iter().filter(|&own| own == item).count();
    some.iter().all(|item| count(some, item) <= count(all, item))
}

fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() < TOLERANCE)
        }
        (Value::String(a), Value::String(b)) => {
            a == b || decimal(a).is_some_and(|a| Some(a) == decimal(b))
        }
        _ => old == new,
    }
}

/// The digits of a decimal string without its padding, so that `"12.50"` is `"12.5"`.
fn decimal(text: &str) -> Option<(&str, &str)> {
    let (whole, fraction) = text.split_once('.')?;
    text.parse::<f64>().ok()?;
    Some((whole.trim_start_matches('0'), fraction.trim_end_matches('0')))
}
