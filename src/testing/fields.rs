//! Each value of a valid document, with what the type declares for its place.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use serde_json::Value;

use crate::decode::{Item, Limits, parse, places};
use crate::rejection::{Pointer, Segment};
use crate::schema::{Outline, Shape, ShapeId};

#[derive(Clone)]
pub(super) struct Field {
    pub path: Pointer,
    /// None if this is an omittable member that is left out, or the first item of an empty list.
    pub value: Option<Value>,
    pub declared: ShapeId,
    /// The declarations around it, outermost first. They are the same for all items of a list.
    pub around: Vec<ShapeId>,
    /// For an object, the variant that it is.
    pub variant: Option<ShapeId>,
    /// It is a member that may be left out, or an entry of a map.
    pub is_optional: bool,
    /// It is a member that may not.
    pub is_required: bool,
    /// A leniency would let it be left out all the same.
    pub has_default: bool,
}

/// How many values of one declaration are tried. The hundredth line of an invoice is like the first.
pub(super) const TRIES_PER_DECLARATION: usize = 3;

/// The fields of a document. What is inside an untagged variant has none: a near miss of one variant
/// may well be another.
pub(super) fn fields(document: &Value, outline: &Outline) -> Vec<Field> {
    let json = document.to_string();
    let Ok(tree) = parse(json.as_bytes(), &Limits::WIDEST) else { return Vec::new() };
    let places = places(&tree, outline).unwrap_or_default();
    let variant = |item: Item| {
        places
            .iter()
            .find(|place| place.object == item.at && !place.guessed)
            .map(|place| place.shape)
    };

    let root = Field {
        path: Pointer::default(),
        value: None,
        declared: Outline::ROOT,
        around: Vec::new(),
        variant: None,
        is_optional: false,
        is_required: false,
        has_default: false,
    };
    let (mut all, mut queue) =
        (Vec::new(), std::collections::VecDeque::from([(root, Some(tree.root()))]));
    while let Some((mut field, item)) = queue.pop_front() {
        (field.value, field.variant) = (item.map(Item::to_value), item.and_then(variant));
        let child = |segment, declared, required: Option<bool>| Field {
            path: field.path.join(segment),
            value: None,
            declared,
            around: [&field.around[..], &[field.declared]].concat(),
            variant: None,
            is_optional: required == Some(false),
            is_required: required == Some(true),
            has_default: false,
        };
        let mut lists =
            outline.shapes(field.declared).filter(|shape| matches!(shape, Shape::Array { .. }));
        match (item, field.variant.map(|id| outline.shape(id)), lists.next(), lists.next()) {
            (Some(object), Some(shape), ..) => {
                for member in shape.members() {
                    let field =
                        child(Segment::key(&member.name), member.shape, Some(member.required));
                    let has_default = member.if_omitted.is_some();
                    queue.push_back((Field { has_default, ..field }, object.get(&member.name)));
                }
                for key in object.keys().filter(|key| shape.member(key.name()).is_none()) {
                    queue.extend(shape.value(key.name()).map(|id| {
                        (child(Segment::key(key.name()), id, Some(false)), Some(key.value()))
                    }));
                }
            }
            (Some(array), _, Some(shape), None)
                if field.value.as_ref().is_some_and(Value::is_array) =>
            {
                let items = array.children().map(Some).chain(array.is_empty().then_some(None));
                for (index, item) in items.enumerate() {
                    queue.extend(
                        shape.item(index).map(|id| (child(Segment::Index(index), id, None), item)),
                    );
                }
            }
            _ => {}
        }
        all.push(field);
    }
    all
}

/// The document without the items of lists that show nothing that enough others do not show.
pub(super) fn abridged(document: &Value, fields: &[Field], outline: &Outline) -> Value {
    let (mut counts, mut kept) = (HashMap::<_, usize>::new(), HashSet::new());
    for field in fields {
        let kind =
            (&field.around, field.declared, field.variant, field.value.as_ref().map(discriminant));
        let count = counts.entry(kind).or_default();
        *count += 1;
        if *count <= TRIES_PER_DECLARATION {
            let mut path = field.path.clone();
            while kept.insert(path.clone()) {
                path = path.parent();
            }
        }
    }
    let mut shorter = document.clone();
    // Inner lists go first, while the paths to them still hold.
    for Field { path, declared, .. } in
        fields.iter().rev().filter(|field| kept.contains(&field.path))
    {
        let Some(Value::Array(items)) = path.resolve_mut(&mut shorter) else { continue };
        let is_needed = |at| {
            outline.shapes(*declared).any(|s| matches!(*s, Shape::Array { min, .. } if at < min))
        };
        let mut is_kept =
            (0..).map(|at| is_needed(at) || kept.contains(&path.join(Segment::Index(at))));
        items.retain(|_| is_kept.next() == Some(true));
    }
    shorter
}
