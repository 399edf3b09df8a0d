//! Recovers what a faulty attempt meant, where that is plain, so that a retry can be held to it.
//!
//! Otherwise one wrapper around an answer would put every value in it at fault, and a misspelled tag
//! would leave every member unjudged. The result is only ever compared with. It is never accepted.

use serde_json::{Map, Value};

use super::names::{meant, meant_loosely};
use super::operation::{external, settle_tags, stray_tags};
use super::wrappers::{MAX_WRAPPERS, declared, is_declared, unwrapped};
use crate::schema::{Outline, Shape, ShapeId};

pub(super) fn recover(outline: &Outline, ids: &[ShapeId], value: &mut Value) {
    let mut branches: Vec<_> = ids.iter().flat_map(|&id| outline.branches(id)).copied().collect();
    branches.sort_unstable();
    branches.dedup();
    let mut shapes: Vec<&Shape> = branches.into_iter().map(|id| outline.shape(id)).collect();
    let stray_tags = stray_tags(outline, &shapes, value);
    for _ in 0..MAX_WRAPPERS {
        let Some(inner) = unwrapped(outline, &shapes, value) else { break };
        *value = inner;
    }
    if let Some(variant) = external(&shapes, value) {
        *value = variant;
    }
    let may_be_text =
        shapes.iter().any(|shape| !matches!(shape, Shape::Object { .. } | Shape::Null));
    if value.is_string() && !stray_tags.is_empty() && !may_be_text {
        *value = Map::new().into();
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
            for (tag, name) in stray_tags {
                object.entry(tag).or_insert(name.into());
            }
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
