//! Finds the variant that a faulty attempt named, wherever it put the name.

use serde_json::{Map, Value};

use super::names::{completes, meant, meant_loosely, only};
use super::wrappers::{MAX_WRAPPERS, is_declared};
use crate::schema::{Outline, Shape};

/// Each tag of these shapes, with the name that the value gives for it in the wrong place: as a bare
/// string, or as a key or a string under keys that are not declared.
pub(super) fn stray_tags<'a>(
    outline: &'a Outline,
    shapes: &[&'a Shape],
    value: &Value,
) -> Vec<(&'a str, &'a str)> {
    let mut absent = tags(outline, shapes);
    absent.retain(|tag| value.get(tag).is_none());
    if absent.is_empty() {
        return Vec::new();
    }
    let mut words = Vec::new();
    stray_words(shapes, value, MAX_WRAPPERS, &mut words);
    let named = |tag: &'a str| {
        let names = shapes.iter().filter_map(|shape| constant(outline, shape, tag));
        Some((tag, only(words.iter().filter_map(|word| meant(word, names.clone())))?))
    };
    absent.into_iter().filter_map(named).collect()
}

fn stray_words<'v>(shapes: &[&Shape], value: &'v Value, levels: usize, words: &mut Vec<&'v str>) {
    let Some(levels) = levels.checked_sub(1) else { return };
    match value {
        Value::String(text) => words.push(text),
        Value::Array(items) => items.iter().for_each(|v| stray_words(shapes, v, levels, words)),
        Value::Object(object) => {
            for (key, inner) in object.iter().filter(|(key, _)| !is_declared(shapes, key)) {
                words.push(key);
                stray_words(shapes, inner, levels, words);
            }
        }
        _ => {}
    }
}

/// Puts each tag right that names one variant plainly, and keeps only the variants that fit.
pub(super) fn settle_tags(
    outline: &Outline,
    shapes: &mut Vec<&Shape>,
    object: &mut Map<String, Value>,
) {
    for tag in tags(outline, shapes) {
        let names = shapes.iter().filter_map(|shape| constant(outline, shape, tag));
        let sent = object.get(tag).and_then(|sent| sent.get(0).unwrap_or(sent).as_str());
        if let Some(name) = sent.and_then(|sent| variant(sent, names)) {
            shapes.retain(|shape| constant(outline, shape, tag) == Some(name));
            object.insert(tag.into(), name.into());
        }
    }
}

/// An externally tagged variant, as it should have been written: `{"pay": ..}`, or `"stop"` for a unit.
pub(super) fn external(shapes: &[&Shape], value: &Value) -> Option<Value> {
    let mut names = Vec::new();
    for shape in shapes {
        match (shape, shape.members()) {
            (Shape::Constants { values, .. }, _) => {
                names.extend(values.iter().filter_map(Value::as_str))
            }
            (_, [member]) if member.required => names.push(&member.name),
            (Shape::Null, _) => {}
            _ => return None,
        }
    }
    let (sent, content) = match value {
        Value::String(sent) => (sent, &Value::Null),
        Value::Object(object) if object.len() == 1 => object.iter().next()?,
        _ => return None,
    };
    let is_enum = shapes.len() > 1 && shapes.iter().any(|shape| !shape.members().is_empty());
    let name = variant(sent, names.iter().copied()).filter(|_| is_enum)?;
    Some(match is_declared(shapes, name) {
        true => [(name, content.clone())].into_iter().collect(),
        false => name.into(),
    })
}

fn variant<'a>(sent: &str, names: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    meant_loosely(sent, names.clone()).or_else(|| only(names.filter(|name| completes(sent, name))))
}

fn tags<'a>(outline: &'a Outline, shapes: &[&'a Shape]) -> Vec<&'a str> {
    let of = |shape: &&'a Shape| {
        let shape = *shape;
        let names = shape.members().iter().map(|member| member.name.as_str());
        names.filter(move |name| constant(outline, shape, name).is_some())
    };
    let mut tags: Vec<_> = shapes.iter().flat_map(of).collect();
    tags.dedup();
    tags
}

fn constant<'a>(outline: &'a Outline, shape: &Shape, tag: &str) -> Option<&'a str> {
    outline.only_constant(shape.member(tag)?.shape)?.as_str()
}
