//! Recovers what a faulty attempt meant, where that is plain, so that a retry can be held to it.
//!
//! Otherwise one wrapper around an answer would put every value in it at fault, and a misspelled tag
//! would leave every member unjudged. The result is only ever compared with. It is never accepted.

use serde_json::{Map, Value};

use crate::decode::{Limits, bare_name, parse};
use crate::schema::{Member, Outline, Shape, ShapeId};

/// Wrappers that are taken off one value.
const MAX_WRAPPERS: usize = 4;

pub(super) fn recover(outline: &Outline, ids: &[ShapeId], value: &mut Value) {
    let mut branches: Vec<_> = ids.iter().flat_map(|&id| outline.branches(id)).copied().collect();
    branches.sort_unstable();
    branches.dedup();
    let mut shapes: Vec<&Shape> = branches.into_iter().map(|id| outline.shape(id)).collect();
    for _ in 0..MAX_WRAPPERS {
        if let Some(inner) = unwrapped(&shapes, value) {
            *value = inner;
        }
    }
    match value {
        Value::String(text)
            if shapes.iter().all(|shape| !matches!(shape, Shape::Text { .. } | Shape::Any)) =>
        {
            let names = ids.iter().flat_map(|&id| outline.constants(id)).filter_map(Value::as_str);
            *text = meant(text, names).unwrap_or(text).to_owned();
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                recover(
                    outline,
                    &shapes.iter().filter_map(|shape| shape.item(index)).collect::<Vec<_>>(),
                    item,
                );
            }
        }
        Value::Object(object) => {
            rename_keys(&shapes, object);
            settle_tags(outline, &mut shapes, object);
            for (name, inner) in object {
                recover(
                    outline,
                    &shapes.iter().filter_map(|shape| shape.value(name)).collect::<Vec<_>>(),
                    inner,
                );
            }
        }
        _ => {}
    }
}

/// The value inside a string, a one-item array or a wrapper key, where no such thing belongs.
fn unwrapped(shapes: &[&Shape], value: &Value) -> Option<Value> {
    let allows = |kind: fn(&Shape) -> bool| {
        shapes.iter().any(|shape| matches!(shape, Shape::Any) || kind(shape))
    };
    let is_declared = |name: &String| shapes.iter().any(|shape| shape.value(name).is_some());
    match value {
        _ if shapes.is_empty() => None,
        Value::String(text) if !allows(|shape| matches!(shape, Shape::Text { .. })) => {
            let inner = parse(text.as_bytes(), &Limits::DEFAULT).ok()?;
            inner.root().is_container().then(|| inner.root().to_value())
        }
        Value::Array(items)
            if items.len() == 1 && !allows(|shape| matches!(shape, Shape::Array { .. })) =>
        {
            items.first().cloned()
        }
        // `{"name": "pay", "arguments": {..}}` keeps its other members, one of which may name the operation.
        Value::Object(outer) if !shapes.iter().any(|shape| matches!(shape, Shape::Any)) => {
            let is_wrapper = |(name, inner): &(&String, &Value)| {
                !is_declared(name)
                    && meant(name, declared(shapes)).is_none()
                    && inner.as_object().is_some_and(|inner| inner.keys().any(is_declared))
            };
            let (wrapper, inner) = outer.iter().find(is_wrapper)?;
            let others = outer.iter().filter(|(name, _)| *name != wrapper);
            let adds_nothing_twice =
                inner.as_object()?.keys().all(|name| name == wrapper || !outer.contains_key(name));
            adds_nothing_twice.then_some(
                others
                    .chain(inner.as_object()?)
                    .map(|(name, v)| (name.clone(), v.clone()))
                    .collect(),
            )
        }
        _ => None,
    }
}

fn declared<'a>(shapes: &[&'a Shape]) -> impl Iterator<Item = &'a str> + Clone {
    shapes.iter().flat_map(|shape| shape.members()).map(|member| member.name.as_str())
}

fn rename_keys(shapes: &[&Shape], object: &mut Map<String, Value>) {
    let unknown =
        object.keys().filter(|name| shapes.iter().all(|shape| shape.value(name).is_none()));
    let renames: Vec<_> =
        unknown.filter_map(|name| Some((name.clone(), meant(name, declared(shapes))?))).collect();
    for (sent, name) in renames {
        if !object.contains_key(name)
            && let Some(value) = object.swap_remove(&sent)
        {
            object.insert(name.into(), value);
        }
    }
}

/// Puts each tag right that names one variant plainly, and keeps only the variants that fit.
fn settle_tags(outline: &Outline, shapes: &mut Vec<&Shape>, object: &mut Map<String, Value>) {
    let tag_of = |member: &Member| outline.only_constant(member.shape).and_then(Value::as_str);
    let members = shapes.iter().flat_map(|shape| shape.members());
    let mut tags: Vec<_> = members
        .filter(|member| tag_of(member).is_some())
        .map(|member| member.name.clone())
        .collect();
    tags.dedup();
    for tag in tags {
        let own = |shape: &Shape| shape.member(&tag).and_then(tag_of);
        let names = shapes.iter().filter_map(|shape| own(shape));
        let name = match object.get(&tag) {
            Some(sent) => sent.get(0).unwrap_or(sent).as_str().and_then(|sent| {
                meant(sent, names.clone())
                    .or_else(|| only(names.filter(|name| completes(sent, name))))
            }),
            None => {
                let strays = object
                    .iter()
                    .filter(|(key, _)| shapes.iter().all(|shape| shape.value(key).is_none()));
                only(strays.filter_map(|(_, value)| meant(value.as_str()?, names.clone())))
            }
        };
        if let Some(name) = name {
            shapes.retain(|shape| own(shape) == Some(name));
            object.insert(tag, name.into());
        }
    }
}

/// The name that this is, or else the only one that it differs from in nothing but case and punctuation.
fn meant<'a>(sent: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let bare = bare_name(sent);
    names
        .clone()
        .find(|name| *name == sent)
        .or_else(|| only(names.filter(|name| bare_name(name) == bare)))
}

/// Whether one name is the start of the other, as `assign` is of `assign_ticket`.
pub(super) fn completes(sent: &str, name: &str) -> bool {
    let (sent, name) = (bare_name(sent), bare_name(name));
    name.starts_with(&sent) || sent.starts_with(&name)
}

fn only<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    names.next().filter(|first| names.all(|other| other == *first))
}
