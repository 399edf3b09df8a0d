//! Reads a schema into shapes. Only `bounds` reads the keywords that limit a value.

use std::collections::HashSet;

use serde_json::{Number, Value};

use super::bounds::{self, Bound, Rule, Site, Unit};
use super::close::{IF_OMITTED, SKIPS_UNKNOWN};
use super::document::{Object, VERSION_TITLE, definition_name, strings, types};
use super::shape::{Member, ROOT, Shape, ShapeId};

pub(super) struct Declarations {
    /// The root, then each definition, then all that is inside them.
    pub shapes: Vec<Shape>,
    /// For each shape, the bounds among its own keywords.
    pub bounds: Vec<Vec<Bound>>,
    /// The shapes that list an enum's variants.
    pub enums: HashSet<ShapeId>,
}

pub(super) fn read(root: &Value) -> Declarations {
    let definitions = root.get("$defs").and_then(Value::as_object).into_iter().flatten();
    let (names, mut named): (Vec<&String>, Vec<&Value>) = definitions.unzip();
    named.insert(ROOT, root);
    let mut reader =
        Reader { names, shapes: Vec::new(), bounds: Vec::new(), enums: HashSet::new() };
    let ids: Vec<_> = named.iter().map(|_| reader.push(Shape::Any)).collect();
    for (id, schema) in ids.into_iter().zip(named) {
        reader.fill(id, schema, Site::Definition);
    }
    let Reader { shapes, bounds, enums, .. } = reader;
    Declarations { shapes, bounds, enums }
}

struct Reader<'a> {
    names: Vec<&'a String>,
    shapes: Vec<Shape>,
    bounds: Vec<Vec<Bound>>,
    enums: HashSet<ShapeId>,
}

impl Reader<'_> {
    fn add(&mut self, schema: &Value, site: Site) -> ShapeId {
        let id = self.push(Shape::Any);
        self.fill(id, schema, site);
        id
    }

    fn fill(&mut self, id: ShapeId, schema: &Value, site: Site) {
        let read = |schema| bounds::read(schema, site, |inner| self.add(inner, Site::Other));
        let bounds = schema.as_object().map_or_else(Vec::new, read);
        let shape = self.shape(schema, &Summary::of(&bounds), site);
        self.enums.extend(lists_variants(schema, site).then_some(id));
        if let Some(slots) = self.shapes.get_mut(id).zip(self.bounds.get_mut(id)) {
            (*slots.0, *slots.1) = (shape, bounds);
        }
    }

    fn push(&mut self, shape: Shape) -> ShapeId {
        self.shapes.push(shape);
        self.bounds.push(Vec::new());
        self.shapes.len() - 1
    }

    fn add_all(&mut self, list: Option<&Value>, site: Site) -> Vec<ShapeId> {
        list.and_then(Value::as_array).into_iter().flatten().map(|s| self.add(s, site)).collect()
    }

    fn shape(&mut self, schema: &Value, sum: &Summary, site: Site) -> Shape {
        let Some(schema) = schema.as_object() else {
            return if schema == true { Shape::Any } else { Shape::Union(Vec::new()) };
        };
        if let Some(reference) = schema.get("$ref").and_then(Value::as_str) {
            let name = definition_name(reference);
            return match self.names.iter().position(|n| Some(*n) == name.as_ref()) {
                Some(index) => Shape::Union(vec![index + 1]),
                None if reference == "#" => Shape::Union(vec![ROOT]),
                None => Shape::Any,
            };
        }
        if let Some(list) = schema.get("anyOf").or(schema.get("oneOf")) {
            return Shape::Union(self.add_all(Some(list), Site::Variant));
        }
        if let Some(values) = sum.constants.clone() {
            let version = schema.get("title").is_some_and(|title| title == VERSION_TITLE);
            let (nulls, values): (Vec<_>, _) = values.into_iter().partition(Value::is_null);
            let mut ids = vec![self.push(Shape::Constants { values, version })];
            ids.extend(nulls.first().map(|_| self.push(Shape::Null)));
            return Shape::Union(ids);
        }
        let kinds: Vec<Shape> =
            types(schema).iter().map(|kind| self.kind(kind, schema, sum, site)).collect();
        match kinds.is_empty() {
            true => Shape::Any,
            false => Shape::Union(kinds.into_iter().map(|shape| self.push(shape)).collect()),
        }
    }

    fn kind(&mut self, kind: &str, schema: &Object, sum: &Summary, site: Site) -> Shape {
        let format = schema.get("format").and_then(Value::as_str);
        match kind {
            "null" => Shape::Null,
            "boolean" => Shape::Bool,
            "integer" | "number" => Shape::Number {
                integer: kind == "integer",
                float: matches!(format, Some("float" | "double")),
                single: format == Some("float"),
                title: schema.get("title").and_then(Value::as_str).map(String::from),
                min: sum.min.clone(),
                max: sum.max.clone(),
                excluded: sum.excluded.clone(),
            },
            "string" => Shape::Text {
                min: sum.characters.0,
                max: sum.characters.1,
                pattern: sum.pattern.clone(),
                format: format.map(String::from),
            },
            "array" => Shape::Array {
                tuple: self.add_all(schema.get("prefixItems"), Site::Other),
                rest: self.add(schema.get("items").unwrap_or(&Value::Bool(true)), Site::Other),
                min: sum.items.0,
                max: sum.items.1,
                unique: sum.unique,
            },
            _ => {
                let named = |key| schema.get(key).and_then(Value::as_object).into_iter().flatten();
                let site = if site == Site::Variant { Site::VariantMember } else { Site::Other };
                let members = named("properties").map(|(name, member)| Member {
                    name: name.clone(),
                    shape: self.add(member, site),
                    if_omitted: member.get(IF_OMITTED).cloned(),
                    write_only: member.get("writeOnly").is_some_and(|only| only == true),
                    required: strings(schema.get("required")).any(|n| n == name),
                });
                let members = members.collect();
                let open = schema.get("additionalProperties").filter(|rest| **rest != false);
                let rest = open.or(named("patternProperties").map(|(_, rest)| rest).next());
                Shape::Object {
                    members,
                    rest: rest.map(|rest| self.add(rest, Site::Other)),
                    skips_unknown: schema.contains_key(SKIPS_UNKNOWN),
                }
            }
        }
    }
}

/// An `Option` is written as a list of two variants too, but in place and with null last.
fn lists_variants(schema: &Value, site: Site) -> bool {
    let variants = schema.get("anyOf").or(schema.get("oneOf")).and_then(Value::as_array);
    let is_null = |variant: &Value| variant.get("type").is_some_and(|kind| kind == "null");
    match variants.map(Vec::as_slice) {
        Some([_, last]) if is_null(last) => site == Site::Definition,
        Some(_) => true,
        None => schema.get("enum").or(schema.get("const")).is_some(),
    }
}

/// What the bounds of one schema come to. A later bound is an attribute's, and overrides a type's.
#[derive(Default)]
struct Summary {
    min: Option<Number>,
    max: Option<Number>,
    excluded: Vec<f64>,
    characters: (usize, Option<usize>),
    items: (usize, Option<usize>),
    pattern: Option<String>,
    unique: bool,
    constants: Option<Vec<Value>>,
}

impl Summary {
    fn of(bounds: &[Bound]) -> Self {
        let mut sum = Self::default();
        for bound in bounds {
            match &bound.rule {
                Rule::Minimum { limit, exclusive: false } => sum.min = Some(limit.clone()),
                Rule::Maximum { limit, exclusive: false } => sum.max = Some(limit.clone()),
                Rule::Minimum { limit, .. } | Rule::Maximum { limit, .. } => {
                    sum.excluded.extend(limit.as_f64());
                }
                Rule::MultipleOf(step) => {
                    sum.excluded.extend(step.as_f64().map(|step| step + (step / 2.0).min(1.0)));
                }
                Rule::NoneOf(values) => {
                    sum.excluded.extend(values.iter().filter_map(Value::as_f64))
                }
                Rule::AtLeast(min, Unit::Characters) => sum.characters.0 = *min,
                Rule::AtMost(max, Unit::Characters) => sum.characters.1 = Some(*max),
                Rule::AtLeast(min, Unit::Items) => sum.items.0 = *min,
                Rule::AtMost(max, Unit::Items) => sum.items.1 = Some(*max),
                Rule::Pattern(pattern) => sum.pattern = Some(pattern.text.clone()),
                Rule::Unique => sum.unique = true,
                Rule::OneOf(values) => drop(sum.constants.get_or_insert_with(|| values.clone())),
                _ => {}
            }
        }
        sum
    }
}
