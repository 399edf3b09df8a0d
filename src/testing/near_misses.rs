//! Responses that are one step away from a valid one, each with the outcome that is due.

use std::mem::discriminant;

use serde_json::{Number, Value, json};

use super::fields::Field;
use super::guarantees::MARKER;
use super::paths::with;
use crate::rejection::{Pointer, Segment, Stage};
use crate::schema::{Outline, Shape};

/// Stands where text goes that a `Value` cannot hold: a number beyond 64 bits.
const HOLE: &str = "anteroom-hole";

#[derive(Clone)]
pub(super) struct NearMiss {
    pub what: &'static str,
    pub path: Pointer,
    pub document: Value,
    /// What replaces the string `HOLE` in the document's text.
    raw: Option<String>,
    pub due: Expected,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expected {
    /// This stage, with a finding at the path.
    At(Stage),
    /// The stage `schema`, with a finding in the object around the path. A fault there can read as
    /// the lack of a variant, or of a flattened group.
    Near,
    FlaggedOrBlocked,
}

impl NearMiss {
    pub fn new(what: &'static str, path: Pointer, document: Value, due: Expected) -> Self {
        Self { what, path, document, raw: None, due }
    }

    /// The same fault in a document that has less at `path`, least first. The fault keeps its path.
    pub fn smaller_at(&self, path: &Pointer) -> Vec<Self> {
        let Some(own) = path.resolve(&self.document) else { return Vec::new() };
        let way_on = self.path.0.strip_prefix(&path.0[..]);
        let shorter = match (own, way_on.and_then(|rest| rest.first()?.index())) {
            (Value::Array(items), Some(at)) => items.get(..=at).map(Value::from),
            (Value::Array(_), None) => Some(json!([])),
            (Value::String(text), _) => Some(String::from_iter(text.chars().take(1)).into()),
            _ => None,
        };
        let mut values = Vec::new();
        if way_on.is_none() {
            let is_member = matches!(path.0.last(), Some(Segment::Key { .. }));
            values.extend(is_member.then_some(None).into_iter().chain([Some(Value::Null)]));
        }
        values.extend(shorter.map(Some));
        values.retain(|value| value.as_ref() != Some(own) && !path.starts_with(&self.path));
        let of = |value| Self { document: with(&self.document, path, value), ..self.clone() };
        values.into_iter().map(of).collect()
    }

    pub fn text(&self) -> String {
        let text = self.document.to_string();
        self.raw
            .as_ref()
            .map_or_else(|| text.clone(), |raw| text.replace(&format!("\"{HOLE}\""), raw))
    }
}

/// The structural faults at one field. `most` is the largest response that is worth building.
pub(super) fn of_field(
    document: &Value,
    field: &Field,
    outline: &Outline,
    most: usize,
) -> Vec<NearMiss> {
    let shapes: Vec<_> = outline.shapes(field.declared).collect();
    let allows = |kind: fn(&Shape) -> bool| {
        shapes.iter().any(|shape| matches!(shape, Shape::Any) || kind(shape))
    };
    let lists = |kind: fn(&Value) -> bool| {
        shapes
            .iter()
            .any(|s| matches!(s, Shape::Constants { values, .. } if values.iter().any(kind)))
    };
    let due = if field.is_optional { Expected::Near } else { Expected::At(Stage::Schema) };
    let put = |what, value| NearMiss {
        what,
        path: field.path.clone(),
        document: with(document, &field.path, Some(value)),
        raw: None,
        due,
    };
    let put_raw = |what, raw| NearMiss { raw: Some(raw), ..put(what, HOLE.into()) };
    let Some(value) = &field.value else { return Vec::new() };
    let mut all = Vec::new();

    let takes_text = allows(|s| matches!(s, Shape::Text { .. }));
    let others = [
        (allows(|s| matches!(s, Shape::Null)), json!(null)),
        (allows(|s| matches!(s, Shape::Bool)) || lists(Value::is_boolean), json!(true)),
        (allows(|s| matches!(s, Shape::Number { .. })) || lists(Value::is_number), json!(0)),
        (takes_text, json!(MARKER)),
        (allows(|s| matches!(s, Shape::Array { .. })), json!([])),
        (allows(|s| matches!(s, Shape::Object { .. })), json!({})),
    ];
    all.extend(
        others
            .into_iter()
            .filter(|(allowed, _)| !allowed)
            .map(|(_, other)| put("another type", other)),
    );
    if value.is_number() && !takes_text && !lists(Value::is_string) {
        all.push(put("a number in a string", value.to_string().into()));
    }
    if field.is_required {
        let is_alone = document
            .pointer(&field.path.parent().capped())
            .and_then(Value::as_object)
            .is_some_and(|o| o.len() == 1);
        let due = if is_alone { Expected::Near } else { due };
        all.push(NearMiss {
            document: with(document, &field.path, None),
            due,
            ..put("a member dropped", Value::Null)
        });
    }
    if let (Value::Object(members), Some(Shape::Object { rest, .. })) =
        (value, field.variant.map(|id| outline.shape(id)))
    {
        if !allows(|s| matches!(s, Shape::Array { .. })) {
            all.push(put("an array for an object", members.values().cloned().collect()));
        }
        let path = field.path.join(Segment::key(MARKER));
        let document = with(document, &path, Some(true.into()));
        all.extend(rest.is_none().then(|| NearMiss {
            what: "a member added",
            path,
            document,
            raw: None,
            due: Expected::At(Stage::Schema),
        }));
    }
    // With two shapes of one kind, a step past one's bound may land within the other's.
    let kind = |shape: &Shape| {
        if matches!(shape, Shape::Constants { .. } | Shape::Any) {
            None
        } else {
            Some(discriminant(shape))
        }
    };
    for (at, shape) in shapes.iter().enumerate() {
        let mut others = shapes
            .iter()
            .enumerate()
            .filter(|(other, s)| *other != at && !matches!(s, Shape::Null));
        if others.all(|(_, other)| kind(other).zip(kind(shape)).is_some_and(|(a, b)| a != b)) {
            all.extend(
                oversteps(shape, value, most).into_iter().map(|(what, raw)| put_raw(what, raw)),
            );
        }
    }
    all
}

/// Each bound of a shape, overstepped by one, as JSON text.
fn oversteps(shape: &Shape, value: &Value, most: usize) -> Vec<(&'static str, String)> {
    let lengths = |min: usize, max: Option<usize>| {
        let (below, above) = (min.checked_sub(1), max.and_then(|max| max.checked_add(1)));
        let both =
            [("one below the minimum length", below), ("one above the maximum length", above)];
        both.into_iter().filter_map(move |(what, length)| {
            Some((what, length.filter(|&length| length <= most)?))
        })
    };
    let step = |bound: &Option<Number>, by: i8| {
        let bound = bound.as_ref()?;
        let float = || {
            bound.as_f64().map(|f| format!("{:e}", f + f64::from(by) * (f.abs() * 1e-3).max(1.0)))
        };
        bound.as_i128().map(|whole| (whole + i128::from(by)).to_string()).or_else(float)
    };
    match (shape, value) {
        (Shape::Number { min, max, excluded, .. }, _) => {
            let both =
                [("one below the minimum", step(min, -1)), ("one above the maximum", step(max, 1))];
            let excluded = excluded
                .iter()
                .map(|number| ("a number that the schema rules out", number.to_string()));
            both.into_iter().filter_map(|(what, raw)| Some((what, raw?))).chain(excluded).collect()
        }
        (Shape::Text { min, max, .. }, _) => {
            let letters =
                || value.as_str().unwrap_or_default().chars().chain(std::iter::repeat('a'));
            lengths(*min, *max)
                .map(|(what, n)| (what, json!(letters().take(n).collect::<String>()).to_string()))
                .collect()
        }
        (Shape::Array { min, max, unique, .. }, Value::Array(items)) => {
            let stretched =
                |n: usize| Value::from_iter(items.iter().cycle().take(n).cloned()).to_string();
            let fits = |(_, n): &(&str, usize)| {
                !items.is_empty() && n.saturating_mul(value.to_string().len()) / items.len() <= most
            };
            let repeat = unique.then_some(("an item repeated in a set", items.len() + 1));
            lengths(*min, *max)
                .chain(repeat)
                .filter(fits)
                .map(|(what, n)| (what, stretched(n)))
                .collect()
        }
        (Shape::Constants { values, .. }, _) => {
            let others =
                [json!(false), json!(true), json!(value.as_i64().map(|n| n.saturating_add(1)))];
            let unlisted =
                others.into_iter().filter(|other| !other.is_null() && !values.contains(other));
            unlisted.map(|other| ("a value that is not listed", other.to_string())).collect()
        }
        _ => Vec::new(),
    }
}

/// Texts so unlike that no meaningful pattern or format allows them all.
pub(super) fn off_pattern(document: &Value, field: &Field, outline: &Outline) -> Vec<NearMiss> {
    let mut shapes = outline.shapes(field.declared).filter(|shape| !matches!(shape, Shape::Null));
    let (Some(Shape::Text { min, pattern, format, .. }), None) = (shapes.next(), shapes.next())
    else {
        return Vec::new();
    };
    let miss = |filler: &str| NearMiss {
        what: "a string that does not follow the pattern or format",
        path: field.path.clone(),
        document: with(document, &field.path, Some(filler.repeat(*min.max(&1)).into())),
        raw: None,
        due: Expected::Near,
    };
    let is_promised = field.value.is_some() && (pattern.is_some() || format.is_some());
    ["\n", " ", "a", "Z", "7", "<", "é", "\0"]
        .into_iter()
        .filter(|_| is_promised)
        .map(miss)
        .collect()
}
