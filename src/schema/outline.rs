//! A type's declared names and kinds, read once from its schema.
//!
//! The decoder asks the outline where to look and how to word a finding. Whether a value is valid
//! is the type's own decision.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use schemars::JsonSchema;
use serde_json::{Number, Value};

use super::{Object, VERSION_TITLE, definition_name, schema, strings, types};
use crate::rejection::{Pointer, Rejection, Segment};

pub(crate) type ShapeId = usize;

pub(crate) enum Shape {
    Any,
    Null,
    Bool,
    Number {
        integer: bool,
        single: bool,
        min: Option<Number>,
        max: Option<Number>,
        /// Numbers that the schema's other keywords rule out, for the test kit.
        #[cfg_attr(not(feature = "testing"), expect(dead_code))]
        excluded: Vec<f64>,
    },
    Text {
        min: usize,
        max: Option<usize>,
        pattern: Option<String>,
        format: Option<String>,
    },
    Constants {
        values: Vec<Value>,
        version: bool,
    },
    Array {
        tuple: Vec<ShapeId>,
        rest: ShapeId,
        min: usize,
        max: Option<usize>,
        unique: bool,
    },
    Object {
        members: Vec<Member>,
        rest: Option<ShapeId>,
    },
    Union(Vec<ShapeId>),
}

pub(crate) struct Member {
    pub name: String,
    pub shape: ShapeId,
    pub required: bool,
}

pub(crate) struct Outline {
    shapes: Vec<Shape>,
    /// For each shape, the shapes that are not unions that it stands for.
    branches: Vec<Vec<ShapeId>>,
}

impl Outline {
    pub const ROOT: ShapeId = 0;

    /// The outline of `T`, built on first use and kept for the life of the process.
    pub fn of<T: JsonSchema + 'static>() -> Arc<Self> {
        static BUILT: LazyLock<RwLock<HashMap<TypeId, Arc<Outline>>>> =
            LazyLock::new(Default::default);
        let id = TypeId::of::<T>();
        if let Some(outline) = BUILT.read().unwrap_or_else(PoisonError::into_inner).get(&id) {
            return outline.clone();
        }
        let outline = Arc::new(Self::read(&schema::<T>()));
        BUILT.write().unwrap_or_else(PoisonError::into_inner).insert(id, outline.clone());
        outline
    }

    fn read(root: &Value) -> Self {
        let definitions = root.get("$defs").and_then(Value::as_object).into_iter().flatten();
        let (names, mut named): (Vec<&String>, Vec<&Value>) = definitions.unzip();
        named.insert(Self::ROOT, root);
        let mut reader = Reader { names, shapes: named.iter().map(|_| Shape::Any).collect() };
        for (id, schema) in named.into_iter().enumerate() {
            let shape = reader.shape(schema);
            reader.shapes.splice(id..=id, [shape]);
        }
        let shapes = reader.shapes;
        let branches = (0..shapes.len()).map(|id| flatten(&shapes, id, &mut Vec::new())).collect();
        Self { shapes, branches }
    }

    pub fn shape(&self, id: ShapeId) -> &Shape {
        self.shapes.get(id).unwrap_or(&Shape::Any)
    }

    pub fn branches(&self, id: ShapeId) -> &[ShapeId] {
        self.branches.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn shapes(&self, id: ShapeId) -> impl Iterator<Item = &Shape> + Clone {
        self.branches(id).iter().map(|&branch| self.shape(branch))
    }

    pub fn constants(&self, id: ShapeId) -> impl Iterator<Item = &Value> + Clone {
        self.shapes(id).flat_map(|shape| match shape {
            Shape::Constants { values, .. } => values.as_slice(),
            _ => &[],
        })
    }

    /// The value of a tag or a version.
    pub fn only_constant(&self, id: ShapeId) -> Option<&Value> {
        let mut values = self.constants(id);
        let is_alone = self.branches(id).len() == 1;
        values.next().filter(|_| is_alone && values.next().is_none())
    }

    pub fn is_nullable(&self, id: ShapeId) -> bool {
        self.shapes(id).any(|shape| matches!(shape, Shape::Null | Shape::Any))
    }

    pub fn vouch_for(&self, mut rejection: Rejection) -> Rejection {
        rejection.findings_mut().iter_mut().for_each(|finding| self.vouch(&mut finding.path));
        rejection
    }

    /// Marks the keys of a pointer that the type declares, which makes them safe to log.
    pub fn vouch(&self, pointer: &mut Pointer) {
        let mut here = self.branches(Self::ROOT).to_vec();
        for segment in &mut pointer.0 {
            let shapes = here.iter().map(|&id| self.shape(id));
            if let Segment::Key { name, declared, .. } = segment {
                // A pointer that a rule spelled out does not say whether digits are an index.
                let may_be_key = |shape: &Shape| matches!(shape, Shape::Any | Shape::Object { .. });
                let is_index = name.parse::<u32>().is_ok()
                    && shapes.clone().any(|shape| matches!(shape, Shape::Array { .. }))
                    && !shapes.clone().any(may_be_key);
                *declared = is_index || shapes.clone().any(|shape| shape.member(name).is_some());
            }
            here = self.step(&here, segment);
        }
    }

    /// The shapes that documents of this type have at the pointer.
    #[cfg(feature = "cli")]
    pub fn shapes_at(&self, pointer: &Pointer) -> impl Iterator<Item = &Shape> + use<'_> {
        let root = self.branches(Self::ROOT).to_vec();
        let ids = pointer.0.iter().fold(root, |here, segment| self.step(&here, segment));
        ids.into_iter().map(|id| self.shape(id))
    }

    fn step(&self, from: &[ShapeId], segment: &Segment) -> Vec<ShapeId> {
        let inner = from.iter().filter_map(|&id| match self.shape(id) {
            Shape::Any => Some(id),
            shape => shape.child(segment),
        });
        let mut next: Vec<_> = inner.flat_map(|id| self.branches(id)).copied().collect();
        next.sort_unstable();
        next.dedup();
        next
    }
}

impl Shape {
    pub fn members(&self) -> &[Member] {
        if let Self::Object { members, .. } = self { members } else { &[] }
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.name == name)
    }

    /// The shape of an array's item.
    pub fn item(&self, index: usize) -> Option<ShapeId> {
        let Self::Array { tuple, rest, .. } = self else { return None };
        Some(*tuple.get(index).unwrap_or(rest))
    }

    /// The shape of an object's value under `name`, declared or not.
    pub fn value(&self, name: &str) -> Option<ShapeId> {
        let Self::Object { rest, .. } = self else { return None };
        self.member(name).map(|member| member.shape).or(*rest)
    }

    pub fn child(&self, segment: &Segment) -> Option<ShapeId> {
        match segment {
            Segment::Index(index) => self.item(*index),
            Segment::Key { name, .. } => self.value(name).or_else(|| self.item(name.parse().ok()?)),
        }
    }
}

fn flatten(shapes: &[Shape], id: ShapeId, seen: &mut Vec<ShapeId>) -> Vec<ShapeId> {
    if seen.contains(&id) {
        return Vec::new();
    }
    seen.push(id);
    match shapes.get(id) {
        Some(Shape::Union(ids)) => ids.iter().flat_map(|&id| flatten(shapes, id, seen)).collect(),
        _ => vec![id],
    }
}

struct Reader<'a> {
    names: Vec<&'a String>,
    shapes: Vec<Shape>,
}

impl Reader<'_> {
    fn add(&mut self, schema: &Value) -> ShapeId {
        let shape = self.shape(schema);
        self.push(shape)
    }

    fn push(&mut self, shape: Shape) -> ShapeId {
        self.shapes.push(shape);
        self.shapes.len() - 1
    }

    fn add_all(&mut self, list: Option<&Value>) -> Vec<ShapeId> {
        list.and_then(Value::as_array).into_iter().flatten().map(|s| self.add(s)).collect()
    }

    fn shape(&mut self, schema: &Value) -> Shape {
        let Some(schema) = schema.as_object() else {
            return if schema == true { Shape::Any } else { Shape::Union(Vec::new()) };
        };
        if let Some(reference) = schema.get("$ref").and_then(Value::as_str) {
            let name = definition_name(reference);
            return match self.names.iter().position(|n| Some(*n) == name.as_ref()) {
                Some(index) => Shape::Union(vec![index + 1]),
                None if reference == "#" => Shape::Union(vec![Outline::ROOT]),
                None => Shape::Any,
            };
        }
        if let Some(list) = schema.get("anyOf").or(schema.get("oneOf")) {
            return Shape::Union(self.add_all(Some(list)));
        }
        let constants = schema.get("enum").and_then(Value::as_array).cloned();
        if let Some(values) = constants.or_else(|| schema.get("const").map(|c| vec![c.clone()])) {
            let version = schema.get("title").is_some_and(|title| title == VERSION_TITLE);
            let (nulls, values): (Vec<_>, _) = values.into_iter().partition(Value::is_null);
            let mut ids = vec![self.push(Shape::Constants { values, version })];
            ids.extend(nulls.first().map(|_| self.push(Shape::Null)));
            return Shape::Union(ids);
        }
        let kinds: Vec<Shape> = types(schema).iter().map(|kind| self.kind(kind, schema)).collect();
        match kinds.is_empty() {
            true => Shape::Any,
            false => Shape::Union(kinds.into_iter().map(|shape| self.push(shape)).collect()),
        }
    }

    fn kind(&mut self, kind: &str, schema: &Object) -> Shape {
        let count = |key| schema.get(key).and_then(Value::as_u64).and_then(|n| n.try_into().ok());
        let text = |key| schema.get(key).and_then(Value::as_str).map(String::from);
        let number = |key| schema.get(key).and_then(Value::as_number).cloned();
        match kind {
            "null" => Shape::Null,
            "boolean" => Shape::Bool,
            "integer" | "number" => Shape::Number {
                integer: kind == "integer",
                single: text("format").is_some_and(|format| format == "float"),
                min: number("minimum"),
                max: number("maximum"),
                excluded: {
                    let float = |value: Option<&Value>| value.and_then(Value::as_f64);
                    let between_multiples =
                        float(schema.get("multipleOf")).map(|step| step + (step / 2.0).min(1.0));
                    let named = [
                        schema.get("exclusiveMinimum"),
                        schema.get("exclusiveMaximum"),
                        schema.get("not").and_then(|not| not.get("const")),
                    ];
                    named.into_iter().filter_map(float).chain(between_multiples).collect()
                },
            },
            "string" => Shape::Text {
                min: count("minLength").unwrap_or(0),
                max: count("maxLength"),
                pattern: text("pattern"),
                format: text("format"),
            },
            "array" => Shape::Array {
                tuple: self.add_all(schema.get("prefixItems")),
                rest: self.add(schema.get("items").unwrap_or(&Value::Bool(true))),
                min: count("minItems").unwrap_or(0),
                max: count("maxItems"),
                unique: schema.get("uniqueItems").is_some_and(|unique| unique == true),
            },
            _ => {
                let named = |key| schema.get(key).and_then(Value::as_object).into_iter().flatten();
                let members = named("properties").map(|(name, member)| Member {
                    name: name.clone(),
                    shape: self.add(member),
                    required: strings(schema.get("required")).any(|n| n == name),
                });
                let members = members.collect();
                let open = schema.get("additionalProperties").filter(|rest| **rest != false);
                let rest = open.or(named("patternProperties").map(|(_, rest)| rest).next());
                Shape::Object { members, rest: rest.map(|rest| self.add(rest)) }
            }
        }
    }
}
