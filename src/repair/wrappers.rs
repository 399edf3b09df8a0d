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
                (Some(list), _) if answer_in(shapes, value).is_none() => {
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

/// The answer under a stray key, with whatever stood beside it, since that may name the operation.
fn hoisted(outline: &Outline, shapes: &[&Shape], outer: &Map<String, Value>) -> Option<Value> {
    // How many of a shape's required members an object has, and how many it lacks.
    let tally = |object: &Map<String, Value>, shape: &Shape, with_tags: bool| {
        let is_there = |member: &Member| match outline.only_constant(member.shape) {
            Some(tag) => !with_tags || object.get(&member.name) == Some(tag),
            None => object.contains_key(&member.name),
        };
        let required = shape.members().iter().filter(|member| member.required);
        let has = required.clone().filter(|member| is_there(member)).count();
        (has, required.count() - has)
    };
    let is_complete = |object: &Map<String, Value>, shape: &Shape, with_tags: bool| {
        declares_any(&[shape], object) && tally(object, shape, with_tags).1 == 0
    };
    if shapes.iter().any(|shape| is_complete(outer, shape, true)) {
        return None;
    }
    let mut strays = outer.iter().filter(|(name, _)| !is_meant(shapes, name));
    let (wrapper, mut inner) =
        strays.find_map(|(name, inner)| Some((name, answer_in(shapes, inner)?)))?;
    // Beside part of an answer, `{"customer": {"id": 7}}` is a stray member and no wrapper.
    let is_value = |member: &Member| outline.only_constant(member.shape).is_none();
    let has_values = shapes
        .iter()
        .flat_map(|shape| shape.members())
        .any(|member| is_value(member) && outer.contains_key(&member.name));
    if has_values && !shapes.iter().any(|shape| is_complete(&inner, shape, false)) {
        return None;
    }
    // A wrapper's own `name` or `id` yields to the answer's. Most of an answer does not.
    let prevails =
        shapes.iter().map(|shape| tally(outer, shape, true)).any(|(has, lacks)| has > lacks);
    for (name, value) in outer.iter().filter(|(name, _)| *name != wrapper) {
        if prevails || !inner.contains_key(name) {
            inner.insert(name.clone(), value.clone());
        }
    }
    Some(inner.into())
}

/// The first object with a declared key, within a few wrappers.
fn answer_in(shapes: &[&Shape], value: &Value) -> Option<Map<String, Value>> {
    fn search(shapes: &[&Shape], value: &Value, levels: usize) -> Option<Map<String, Value>> {
        let deeper = |inner: &Value| search(shapes, inner, levels.checked_sub(1)?);
        match value {
            Value::Object(object) if declares_any(shapes, object) => Some(object.clone()),
            Value::Object(object) => object.values().find_map(deeper),
            Value::Array(items) if items.len() == 1 => deeper(items.first()?),
            Value::String(text) => deeper(&inside(text)?),
            _ => None,
        }
    }
    search(shapes, value, MAX_WRAPPERS)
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
    object.keys().any(|name| is_meant(shapes, name))
}

fn is_meant(shapes: &[&Shape], name: &str) -> bool {
    is_declared(shapes, name) || meant_loosely(name, declared(shapes)).is_some()
}
