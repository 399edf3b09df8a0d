//! Takes a faulty attempt's answer out of the keys, arrays and strings that it was wrapped in.

use serde_json::{Map, Value};

use super::names::meant_loosely;
use crate::decode::{Limits, parse};
use crate::schema::{Member, Outline, Shape};

/// Wrappers that are taken off one value.
pub(super) const MAX_WRAPPERS: usize = 4;

/// The value that was meant, if this is not of a kind that belongs here.
pub(super) fn unwrapped(outline: &Outline, shapes: &[&Shape], value: &Value) -> Option<Value> {
    let allows = |kind: fn(&Shape) -> bool| shapes.iter().any(|shape| kind(shape));
    let allows_array = allows(|shape| matches!(shape, Shape::Array { .. }));
    match value {
        _ if shapes.is_empty() || allows(|shape| matches!(shape, Shape::Any)) => None,
        Value::String(text) if !allows(|shape| matches!(shape, Shape::Text { .. })) => inside(text),
        Value::Array(items) if !allows_array => {
            // A list may have been sent without the object around it.
            let mut lists = shapes.iter().flat_map(|shape| shape.members()).filter(|member| {
                outline.shapes(member.shape).any(|shape| matches!(shape, Shape::Array { .. }))
            });
            let list = lists.next().filter(|_| lists.next().is_none());
            match (list, items.as_slice()) {
                (Some(list), _) if answer_in(shapes, value, MAX_WRAPPERS).is_none() => {
                    Some([(list.name.clone(), value.clone())].into_iter().collect())
                }
                (_, [only]) => Some(only.clone()),
                _ => None,
            }
        }
        Value::Object(object) if allows(|shape| matches!(shape, Shape::Object { .. })) => {
            hoisted(outline, shapes, object)
        }
        // A list was sent as its only item, or under a key.
        Value::Object(object) if allows_array => {
            let items = shapes.iter().filter_map(|shape| shape.item(0));
            match declares_any(&items.flat_map(|id| outline.shapes(id)).collect::<Vec<_>>(), object)
            {
                true => Some(vec![value.clone()].into()),
                false => object.values().find(|inner| inner.is_array()).cloned(),
            }
        }
        _ => None,
    }
}

/// `{"name": "pay", "arguments": {..}}` keeps its other members, and `{"pay": {..}}` keeps its key as a
/// value, since either may name the operation.
fn hoisted(outline: &Outline, shapes: &[&Shape], outer: &Map<String, Value>) -> Option<Value> {
    let is_there = |member: &Member| match outline.only_constant(member.shape) {
        Some(tag) => outer.get(&member.name) == Some(tag),
        None => outer.contains_key(&member.name),
    };
    let is_complete = |shape: &&Shape| {
        let mut required = shape.members().iter().filter(|member| member.required);
        declares_any(&[shape], outer) && required.all(is_there)
    };
    if shapes.iter().any(is_complete) {
        return None;
    }
    let mut strays = outer.iter().filter(|(name, _)| {
        !is_declared(shapes, name) && meant_loosely(name, declared(shapes)).is_none()
    });
    let (wrapper, mut inner) =
        strays.find_map(|(name, inner)| Some((name, answer_in(shapes, inner, MAX_WRAPPERS)?)))?;
    for (name, value) in outer.iter().filter(|(name, _)| *name != wrapper) {
        // With the same key inside and outside, it is not plain which was meant.
        if inner.insert(name.clone(), value.clone()).is_some() {
            return None;
        }
    }
    inner.entry(wrapper).or_insert_with(|| wrapper.as_str().into());
    Some(inner.into())
}

/// The first object with a declared key, within so many wrappers.
fn answer_in(shapes: &[&Shape], value: &Value, wrappers: usize) -> Option<Map<String, Value>> {
    let wrappers = wrappers.checked_sub(1)?;
    match value {
        Value::Object(object) if declares_any(shapes, object) => Some(object.clone()),
        Value::Object(object) => object.values().find_map(|v| answer_in(shapes, v, wrappers)),
        Value::Array(items) if items.len() == 1 => answer_in(shapes, items.first()?, wrappers),
        Value::String(text) => answer_in(shapes, &inside(text)?, wrappers),
        _ => None,
    }
}

fn inside(text: &str) -> Option<Value> {
    let inner = parse(text.as_bytes(), &Limits::DEFAULT).ok()?;
    inner.root().is_container().then(|| inner.root().to_value())
}

pub(super) fn declared<'a>(shapes: &[&'a Shape]) -> impl Iterator<Item = &'a str> + Clone {
    shapes.iter().flat_map(|shape| shape.members()).map(|member| member.name.as_str())
}

pub(super) fn is_declared(shapes: &[&Shape], name: &str) -> bool {
    shapes.iter().any(|shape| shape.value(name).is_some())
}

fn declares_any(shapes: &[&Shape], object: &Map<String, Value>) -> bool {
    object.keys().any(|name| is_declared(shapes, name))
}
