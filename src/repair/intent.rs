//! Recovers what a faulty attempt meant, where that is plain, so that a retry can be held to it.
//!
//! Otherwise one wrapper around an answer would put every value in it at fault, and a misspelled tag
//! would leave every member unjudged. The result is only ever compared with. It is never accepted.

use serde_json::{Map, Value};

use super::names::{completes, meant, meant_loosely, only};
use super::wrappers::{MAX_WRAPPERS, declared, is_declared, unwrapped};
use crate::schema::{Member, Outline, Shape, ShapeId};

pub(super) fn recover(outline: &Outline, ids: &[ShapeId], value: &mut Value) {
    let mut branches: Vec<_> = ids.iter().flat_map(|&id| outline.branches(id)).copied().collect();
    branches.sort_unstable();
    branches.dedup();
    let mut shapes: Vec<&Shape> = branches.into_iter().map(|id| outline.shape(id)).collect();
    for _ in 0..MAX_WRAPPERS {
        let Some(inner) = unwrapped(outline, &shapes, value) else { break };
        *value = inner;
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

fn rename_keys(shapes: &[&Shape], object: &mut Map<String, Value>) {
    let unknown = object.keys().filter(|name| !is_declared(shapes, name));
    let renames: Vec<_> = unknown
        .filter_map(|name| Some((name.clone(), meant_loosely(name, declared(shapes))?)))
        .collect();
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
                meant_loosely(sent, names.clone())
                    .or_else(|| only(names.filter(|name| completes(sent, name))))
            }),
            None => {
                let strays = object.iter().filter(|(key, _)| !is_declared(shapes, key));
                only(strays.filter_map(|(_, value)| meant(value.as_str()?, names.clone())))
            }
        };
        if let Some(name) = name {
            shapes.retain(|shape| own(shape) == Some(name));
            object.insert(tag, name.into());
        }
    }
}
