//! A type's declared names, kinds and bounds, read once from its schema.

use std::sync::Arc;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Number, Value};

use super::bounds::{self, Bound, MARK, Site, Source, keyword};
use super::cache::ByType;
use super::close::SKIPS_UNKNOWN;
use super::{Object, ShapeId, VERSION_TITLE, definition_name, export, strings, types};
use crate::rejection::{Pointer, Rejection, Segment};

pub(crate) enum Shape {
    Any,
    Null,
    Bool,
    Number {
        integer: bool,
        /// An `f32` or an `f64`.
        float: bool,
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
        /// It has no `deny_unknown_fields`, so serde reads on after a key that it does not know.
        skips_unknown: bool,
    },
    Union(Vec<ShapeId>),
}

pub(crate) struct Member {
    pub name: String,
    pub shape: ShapeId,
    pub required: bool,
    /// It has `skip_serializing`.
    pub write_only: bool,
}

pub(crate) struct Outline {
    shapes: Vec<Shape>,
    /// For each shape, the shapes that are not unions that it stands for.
    branches: Vec<Vec<ShapeId>>,
    /// For each shape, the bounds among its own keywords.
    bounds: Vec<Vec<Bound>>,
    /// For each shape, whether it or one inside it has a bound that its type may not enforce.
    needs_enforcing: Vec<bool>,
    /// For each shape and branch, the shapes with bounds on the way from one to the other.
    bounded: Vec<Vec<(ShapeId, ShapeId)>>,
    may_backtrack: bool,
}

impl Outline {
    pub const ROOT: ShapeId = 0;

    /// The outline of `T`, built on first use and kept for the life of the process.
    pub fn of<T: JsonSchema + 'static>() -> Arc<Self> {
        Self::borrowed::<T>().clone()
    }

    /// As `of`, at the cost of a comparison or two.
    #[inline]
    pub fn borrowed<T: JsonSchema + 'static>() -> &'static Arc<Self> {
        static BUILT: ByType<Arc<Outline>> = ByType::new();
        BUILT.get_or_init::<T>(|| {
            let settings = SchemaSettings::draft2020_12();
            let marking = settings.with(|settings| settings.meta_schema = Some(MARK.into()));
            Arc::new(Self::read(&export::<T>(marking)))
        })
    }

    fn read(root: &Value) -> Self {
        let definitions = root.get("$defs").and_then(Value::as_object).into_iter().flatten();
        let (names, mut named): (Vec<&String>, Vec<&Value>) = definitions.unzip();
        named.insert(Self::ROOT, root);
        let mut reader = Reader { names, shapes: Vec::new(), bounds: Vec::new() };
        let ids: Vec<_> = named.iter().map(|_| reader.push(Shape::Any)).collect();
        for (id, schema) in ids.into_iter().zip(named) {
            reader.fill(id, schema, Site::Definition);
        }
        let Reader { shapes, bounds, .. } = reader;
        let branches: Vec<_> =
            (0..shapes.len()).map(|id| flatten(&shapes, id, &mut Vec::new())).collect();
        let bounded = (0..shapes.len()).map(|id| {
            let mut way = Vec::new();
            flatten(&shapes, id, &mut way);
            way.retain(|&step| bounds.get(step).is_some_and(|bounds| !bounds.is_empty()));
            let below = |step| branches.get(step).into_iter().flatten().map(move |&b| (b, step));
            way.into_iter().flat_map(below).collect()
        });
        let bounded = bounded.collect();
        let needs_enforcing = needs_enforcing(&shapes, &bounds);
        let outline =
            Self { shapes, branches, bounds, needs_enforcing, bounded, may_backtrack: false };
        Self { may_backtrack: (0..outline.shapes.len()).any(|id| outline.overlaps(id)), ..outline }
    }

    /// Whether two branches of a union may both read the same value inside a container.
    fn overlaps(&self, id: ShapeId) -> bool {
        let tag = |shape: &Shape, name: &str| self.only_constant(shape.member(name)?.shape);
        let overlap = |a: &Shape, b: &Shape| match (a, b) {
            (Shape::Array { .. }, Shape::Array { .. }) => true,
            (Shape::Object { members, rest, .. }, Shape::Object { .. }) => {
                let mut tags = members.iter().filter_map(|m| tag(a, &m.name).zip(tag(b, &m.name)));
                (rest.is_some() || members.iter().any(|member| b.value(&member.name).is_some()))
                    && tags.all(|(ours, theirs)| ours == theirs)
            }
            _ => false,
        };
        let mut earlier = self.shapes(id).enumerate();
        earlier.any(|(at, a)| self.shapes(id).skip(at + 1).any(|b| overlap(a, b)))
    }

    /// Whether serde may read one value several times, for several variants of an untagged enum.
    #[inline]
    pub fn may_backtrack(&self) -> bool {
        self.may_backtrack
    }

    /// Whether a shape, or one inside it, has a bound that its type may not enforce.
    #[inline]
    pub fn needs_enforcing(&self, id: ShapeId) -> bool {
        self.needs_enforcing.get(id) != Some(&false)
    }

    /// The bounds on a value that is declared as `id` and takes this branch of it.
    pub fn bounds(&self, id: ShapeId, branch: ShapeId) -> impl Iterator<Item = &Bound> {
        let way = self.bounded.get(id).into_iter().flatten().filter(move |(to, _)| *to == branch);
        way.filter_map(|&(_, step)| self.bounds.get(step)).flatten()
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

    pub fn is_version(&self, id: ShapeId) -> bool {
        self.shapes(id).all(|shape| matches!(shape, Shape::Constants { version: true, .. }))
    }

    pub fn is_nullable(&self, id: ShapeId) -> bool {
        self.shapes(id).any(|shape| matches!(shape, Shape::Null | Shape::Any))
    }

    pub fn mark_declared_keys_in(&self, mut rejection: Rejection) -> Rejection {
        rejection
            .findings_mut()
            .iter_mut()
            .for_each(|finding| self.mark_declared_keys(&mut finding.path));
        rejection
    }

    /// Marks the keys of a pointer that the type declares, which makes them safe to log.
    pub fn mark_declared_keys(&self, pointer: &mut Pointer) {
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

    /// Whether this is `{"name": ..}`, as a variant of an externally tagged enum is.
    pub fn is_wrapper(&self) -> bool {
        matches!(self, Self::Object { rest: None, .. })
            && matches!(self.members(), [Member { required: true, .. }])
    }

    /// The shapes directly inside this one.
    fn parts(&self) -> Vec<ShapeId> {
        match self {
            Self::Array { tuple, rest, .. } => tuple.iter().chain([rest]).copied().collect(),
            Self::Object { members, rest, .. } => {
                members.iter().map(|member| member.shape).chain(*rest).collect()
            }
            Self::Union(ids) => ids.clone(),
            _ => Vec::new(),
        }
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

/// Spreads from the shapes with such a bound to those that hold them, also through recursion.
fn needs_enforcing(shapes: &[Shape], bounds: &[Vec<Bound>]) -> Vec<bool> {
    let is_open = |bound: &Bound| bound.source != Source::CheckingType;
    let mut needs: Vec<_> = bounds.iter().map(|bounds| bounds.iter().any(is_open)).collect();
    loop {
        let holds = |shape: &Shape| shape.parts().iter().any(|&id| needs.get(id) == Some(&true));
        let next: Vec<_> = shapes.iter().zip(&needs).map(|(s, &own)| own || holds(s)).collect();
        if next == needs {
            return needs;
        }
        needs = next;
    }
}

struct Reader<'a> {
    names: Vec<&'a String>,
    shapes: Vec<Shape>,
    bounds: Vec<Vec<Bound>>,
}

impl Reader<'_> {
    fn add(&mut self, schema: &Value, site: Site) -> ShapeId {
        let id = self.push(Shape::Any);
        self.fill(id, schema, site);
        id
    }

    fn fill(&mut self, id: ShapeId, schema: &Value, site: Site) {
        let shape = self.shape(schema, site);
        let read = |schema| bounds::read(schema, site, |inner| self.add(inner, Site::Other));
        let bounds = schema.as_object().map_or_else(Vec::new, read);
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

    fn shape(&mut self, schema: &Value, site: Site) -> Shape {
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
            return Shape::Union(self.add_all(Some(list), Site::Variant));
        }
        let constants = schema.get("enum").and_then(Value::as_array).cloned();
        if let Some(values) =
            constants.or_else(|| keyword(schema, "const").map(|c| vec![c.into_owned()]))
        {
            let version = schema.get("title").is_some_and(|title| title == VERSION_TITLE);
            let (nulls, values): (Vec<_>, _) = values.into_iter().partition(Value::is_null);
            let mut ids = vec![self.push(Shape::Constants { values, version })];
            ids.extend(nulls.first().map(|_| self.push(Shape::Null)));
            return Shape::Union(ids);
        }
        let kinds: Vec<Shape> =
            types(schema).iter().map(|kind| self.kind(kind, schema, site)).collect();
        match kinds.is_empty() {
            true => Shape::Any,
            false => Shape::Union(kinds.into_iter().map(|shape| self.push(shape)).collect()),
        }
    }

    fn kind(&mut self, kind: &str, schema: &Object, site: Site) -> Shape {
        let count = |key| keyword(schema, key)?.as_u64()?.try_into().ok();
        let text = |key| keyword(schema, key)?.as_str().map(String::from);
        let number = |key| keyword(schema, key)?.as_number().cloned();
        match kind {
            "null" => Shape::Null,
            "boolean" => Shape::Bool,
            "integer" | "number" => Shape::Number {
                integer: kind == "integer",
                float: text("format").is_some_and(|format| format == "float" || format == "double"),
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
                tuple: self.add_all(schema.get("prefixItems"), Site::Other),
                rest: self.add(schema.get("items").unwrap_or(&Value::Bool(true)), Site::Other),
                min: count("minItems").unwrap_or(0),
                max: count("maxItems"),
                unique: schema.get("uniqueItems").is_some_and(|unique| unique == true),
            },
            _ => {
                let named = |key| schema.get(key).and_then(Value::as_object).into_iter().flatten();
                let site = if site == Site::Variant { Site::VariantMember } else { Site::Other };
                let members = named("properties").map(|(name, member)| Member {
                    name: name.clone(),
                    shape: self.add(member, site),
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
