//! What a type declares at a path, and the paths of a document.

use std::mem::discriminant;

use serde_json::Value;

use crate::rejection::{Pointer, Segment};
use crate::schema::{Outline, Shape, ShapeId};

/// In a path that a test declares, any item of a list or entry of a map.
const ANY: &str = "*";

/// The declarations at a path, in any variant. There is none if the type lacks the path.
pub(super) fn declared(outline: &Outline, path: &Pointer) -> Vec<ShapeId> {
    walk(outline, path, false)
}

/// The same for a path in which `*` may stand.
pub(super) fn declared_by_pattern(outline: &Outline, pattern: &Pointer) -> Vec<ShapeId> {
    walk(outline, pattern, true)
}

fn walk(outline: &Outline, path: &Pointer, is_pattern: bool) -> Vec<ShapeId> {
    outline.follow(path, |shape, segment| {
        let Shape::Array { max, tuple, .. } = shape else { return shape.value(&segment.text()) };
        // In a tuple with no further items, its last stands for any.
        let any = tuple.len().min(max.map_or(usize::MAX, |max| max.saturating_sub(1)));
        let index = segment.index().or((is_pattern && segment.text() == ANY).then_some(any))?;
        // A finding may point at the first item too many.
        shape.item(index).filter(|_| index <= max.unwrap_or(usize::MAX))
    })
}

pub(super) fn shapes<'o>(
    outline: &'o Outline,
    path: &Pointer,
) -> impl Iterator<Item = &'o Shape> + use<'o> {
    declared(outline, path).into_iter().flat_map(|id| outline.shapes(id))
}

/// Whether each variant allows only one value there.
pub(super) fn is_tag(outline: &Outline, path: &Pointer) -> bool {
    let ids = declared(outline, path);
    !ids.is_empty() && ids.iter().all(|&id| outline.only_constant(id).is_some())
}

/// What tells variants apart: the kind of a value, its keys and its tags.
pub(super) fn form(outline: &Outline, value: &Value, path: &Pointer) -> String {
    let Value::Object(members) = value else { return format!("{:?}", discriminant(value)) };
    let holders: Vec<_> = shapes(outline, path).collect();
    let of = |(name, value): (&String, &Value)| {
        holders.iter().any(|shape| shape.member(name).is_some()).then(|| {
            let tag = is_tag(outline, &path.join(Segment::key(name))).then_some(value);
            format!("{name:?}{tag:?}")
        })
    };
    let mut parts: Vec<_> = members.iter().filter_map(of).collect();
    parts.sort();
    parts.concat()
}

/// Whether `path` is at or inside a place that the pattern names.
pub(super) fn covers(pattern: &Pointer, path: &Pointer) -> bool {
    pattern.0.len() <= path.0.len()
        && pattern.0.iter().zip(&path.0).all(|(own, other)| own == other || own.text() == ANY)
}

/// The path with `*` for each index.
pub(super) fn pattern_of(path: &Pointer) -> Pointer {
    let general = |segment: &Segment| match segment.index() {
        Some(_) => Segment::key(ANY),
        None => segment.clone(),
    };
    Pointer(path.0.iter().map(general).collect())
}

/// The members or items of a value that stands at `path`.
pub(super) fn children<'v>(value: &'v Value, path: &Pointer) -> Vec<(Pointer, &'v Value)> {
    match value {
        Value::Object(all) => {
            all.iter().map(|(name, v)| (path.join(Segment::key(name)), v)).collect()
        }
        Value::Array(all) => {
            (0..).zip(all).map(|(at, v)| (path.join(Segment::Index(at)), v)).collect()
        }
        _ => Vec::new(),
    }
}

/// A value that stands at `path` and all that is inside it, outermost first.
pub(super) fn nodes<'v>(value: &'v Value, path: &Pointer) -> Vec<(Pointer, &'v Value)> {
    let (mut all, mut at) = (vec![(path.clone(), value)], 0);
    while let Some((path, value)) = all.get(at).cloned() {
        all.extend(children(value, &path));
        at += 1;
    }
    all
}

/// The values that a pattern names, in the document's order.
pub(super) fn matching<'v>(document: &'v Value, pattern: &Pointer) -> Vec<(Pointer, &'v Value)> {
    let mut all = nodes(document, &Pointer::default());
    all.retain(|(path, _)| path.0.len() == pattern.0.len() && covers(pattern, path));
    all
}

/// The strings, numbers and booleans among the [`nodes`].
pub(super) fn scalars<'v>(value: &'v Value, path: &Pointer) -> Vec<(Pointer, &'v Value)> {
    let mut all = nodes(value, path);
    all.retain(|(_, value)| is_scalar(value));
    all
}

pub(super) fn is_scalar(value: &Value) -> bool {
    matches!(value, Value::Bool(_) | Value::Number(_) | Value::String(_))
}

/// Each place at or inside `under` that has a value, and each that could: an omitted member, or the
/// next item of a list.
pub(super) fn places(outline: &Outline, document: &Value, under: &Pointer) -> Vec<Pointer> {
    let mut all = Vec::new();
    for (path, value) in under.resolve(document).map(|v| nodes(v, under)).unwrap_or_default() {
        match value {
            Value::Object(members) => {
                let declared = shapes(outline, &path).flat_map(Shape::members);
                let omitted = declared.filter(|m| !m.required && !members.contains_key(&m.name));
                all.extend(omitted.map(|member| path.join(Segment::key(&member.name))));
            }
            Value::Array(items) => all.push(path.join(Segment::Index(items.len()))),
            _ => {}
        }
        all.push(path);
    }
    all.sort();
    all.dedup();
    // A change of one value makes a clearer failure than one of a whole object.
    all.sort_by_key(|path| !path.resolve(document).is_some_and(is_scalar));
    all
}

/// Puts a value at a path, or takes out what is there. Nothing changes if the path has no parent.
pub(super) fn put(document: &mut Value, path: &Pointer, value: Option<Value>) {
    let Some(last) = path.0.last() else { return *document = value.unwrap_or_default() };
    match (path.parent().resolve_mut(document), last.index(), value) {
        (Some(Value::Object(members)), _, Some(value)) => {
            drop(members.insert(last.text().into(), value))
        }
        (Some(Value::Object(members)), _, None) => drop(members.shift_remove(&*last.text())),
        (Some(Value::Array(items)), Some(at), value) => {
            let end = items.len();
            items.splice(at.min(end)..at.saturating_add(1).min(end), value);
        }
        _ => {}
    }
}

/// A copy of the document after a [`put`].
pub(super) fn with(document: &Value, path: &Pointer, value: Option<Value>) -> Value {
    let mut changed = document.clone();
    put(&mut changed, path, value);
    changed
}

/// Paths for a message.
pub(super) fn list<'p>(paths: impl IntoIterator<Item = &'p Pointer>) -> String {
    let name =
        |path: &Pointer| if path.0.is_empty() { "the root".into() } else { path.to_string() };
    paths.into_iter().map(name).collect::<Vec<_>>().join(", ")
}
