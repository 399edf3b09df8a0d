//! A type's declared names, kinds and bounds, read once from its schema.

use std::sync::Arc;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::Value;

use super::bounds::{Bound, BoundSource, MARK};
use super::cache::ByType;
use super::close::{Omission, export};
use super::reader::{self, Declarations};
use super::shape::{self, Member, Shape, ShapeId};
use crate::rejection::{Pointer, Rejection, Segment};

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
    /// For each shape, whether it is an enum, or leads to one through references and options.
    is_enum: Vec<bool>,
    /// For each shape, its one branch that is not null, if it has only one.
    only_branch: Vec<Option<ShapeId>>,
    /// For each shape, its members that allow one value only.
    tags: Vec<Vec<Tag>>,
    may_backtrack: bool,
}

/// A member that allows one value only, as a variant's tag or a version does.
pub(crate) struct Tag {
    pub name: String,
    pub value: Value,
    pub is_required: bool,
}

impl Outline {
    pub const ROOT: ShapeId = shape::ROOT;

    /// The outline of `T`, built on first use and kept for the life of the process.
    pub fn of<T: JsonSchema + 'static>() -> Arc<Self> {
        Self::borrowed::<T>().clone()
    }

    /// As `of`, at the cost of a comparison or two.
    #[inline]
    pub fn borrowed<T: JsonSchema + 'static>() -> &'static Arc<Self> {
        static BUILT: ByType<Arc<Outline>> = ByType::new();
        BUILT.get_or_init::<T>(|| Arc::new(Self::made_for::<T>("")))
    }

    /// A new outline. A type's `JsonSchema` can ask [`is_for`](Self::is_for) about its `purpose`.
    pub fn made_for<T: JsonSchema>(purpose: &str) -> Self {
        let settings = SchemaSettings::draft2020_12();
        let marking = settings.with(|it| it.meta_schema = Some(format!("{MARK}{purpose}").into()));
        Self::read(&export::<T>(marking, Omission::Marked))
    }

    pub fn is_for(generator: &SchemaGenerator, purpose: &str) -> bool {
        generator.settings().meta_schema.as_deref().and_then(|it| it.strip_prefix(MARK))
            == Some(purpose)
    }

    fn read(root: &Value) -> Self {
        let Declarations { shapes, bounds, enums } = reader::read(root);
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
        let is_enum = (0..shapes.len()).map(|id| {
            let mut way = Vec::new();
            flatten(&shapes, id, &mut way);
            way.iter().any(|step| enums.contains(step))
        });
        let is_enum = is_enum.collect();
        let needs_enforcing = needs_enforcing(&shapes, &bounds);
        let mut outline = Self {
            shapes,
            branches,
            bounds,
            needs_enforcing,
            bounded,
            is_enum,
            only_branch: Vec::new(),
            tags: Vec::new(),
            may_backtrack: false,
        };
        let tag = |member: &Member| {
            let value = outline.only_constant(member.shape)?.clone();
            Some(Tag { name: member.name.clone(), value, is_required: member.required })
        };
        let tags =
            outline.shapes.iter().map(|shape| shape.members().iter().filter_map(tag).collect());
        outline.tags = tags.collect();
        let only_branch = outline.branches.iter().map(|branches| {
            let mut all =
                branches.iter().filter(|&&one| !matches!(outline.shape(one), Shape::Null));
            all.next().copied().filter(|_| all.next().is_none())
        });
        outline.only_branch = only_branch.collect();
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

    /// Whether some object may leave a member out.
    pub fn has_optional_member(&self) -> bool {
        self.shapes.iter().flat_map(Shape::members).any(|member| !member.required)
    }

    /// The bounds on a value that is declared as `id` and takes this branch of it.
    pub fn bounds(&self, id: ShapeId, branch: ShapeId) -> impl Iterator<Item = &Bound> {
        let way = self.bounded.get(id).into_iter().flatten().filter(move |(to, _)| *to == branch);
        way.filter_map(|&(_, step)| self.bounds.get(step)).flatten()
    }

    #[inline]
    pub fn shape(&self, id: ShapeId) -> &Shape {
        self.shapes.get(id).unwrap_or(&Shape::Any)
    }

    #[inline]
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

    #[inline]
    pub fn tags(&self, branch: ShapeId) -> &[Tag] {
        self.tags.get(branch).map_or(&[], Vec::as_slice)
    }

    /// The branch of a value that is not null, where there is no choice.
    #[inline]
    pub fn only_branch(&self, id: ShapeId) -> Option<ShapeId> {
        *self.only_branch.get(id)?
    }

    /// Whether the schema lists variants here, and so may have left one out.
    #[inline]
    pub fn is_enum(&self, id: ShapeId) -> bool {
        self.is_enum.get(id) == Some(&true)
    }

    pub fn is_version(&self, id: ShapeId) -> bool {
        self.shapes(id).all(|shape| matches!(shape, Shape::Constants { version: true, .. }))
    }

    pub fn is_nullable(&self, id: ShapeId) -> bool {
        self.shapes(id).any(|shape| matches!(shape, Shape::Null | Shape::Any))
    }

    /// As `mark_declared_keys`, for each finding.
    pub fn mark_declared_keys_in(&self, mut rejection: Rejection) -> Rejection {
        rejection
            .findings_mut()
            .iter_mut()
            .for_each(|finding| self.mark_declared_keys(&mut finding.path));
        rejection
    }

    /// Marks the keys of a pointer that the type declares, which makes them safe to log.
    pub fn mark_declared_keys(&self, pointer: &mut Pointer) {
        let mut here = vec![Self::ROOT];
        for segment in &mut pointer.0 {
            let shapes = here.iter().flat_map(|&id| self.shapes(id));
            if let Segment::Key { name, declared, .. } = segment {
                // A pointer that a rule spelled out does not say whether digits are an index.
                let may_be_key = |shape: &Shape| matches!(shape, Shape::Any | Shape::Object { .. });
                let is_index = name.parse::<u32>().is_ok()
                    && shapes.clone().any(|shape| matches!(shape, Shape::Array { .. }))
                    && !shapes.clone().any(may_be_key);
                *declared = is_index || shapes.clone().any(|shape| shape.member(name).is_some());
            }
            here = self.step(&here, |shape| shape.child(segment));
        }
    }

    /// The shapes that documents of this type have at the pointer.
    #[cfg(feature = "cli")]
    pub fn shapes_at(&self, pointer: &Pointer) -> impl Iterator<Item = &Shape> + use<'_> {
        self.follow(pointer, Shape::child).into_iter().flat_map(|id| self.shapes(id))
    }

    /// What is declared at a pointer, in any variant. `child` takes one step into a shape.
    #[cfg(any(feature = "cli", feature = "testing"))]
    pub fn follow(
        &self,
        pointer: &Pointer,
        child: impl Fn(&Shape, &Segment) -> Option<ShapeId>,
    ) -> Vec<ShapeId> {
        let step = |here: Vec<_>, segment| self.step(&here, |shape| child(shape, segment));
        pointer.0.iter().fold(vec![Self::ROOT], step)
    }

    fn step(&self, from: &[ShapeId], child: impl Fn(&Shape) -> Option<ShapeId>) -> Vec<ShapeId> {
        let branches = from.iter().flat_map(|&id| self.branches(id));
        let inner = branches.filter_map(|&id| match self.shape(id) {
            Shape::Any => Some(id),
            shape => child(shape),
        });
        let mut next: Vec<_> = inner.collect();
        next.sort_unstable();
        next.dedup();
        next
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
    let is_open = |bound: &Bound| bound.source != BoundSource::CheckingType;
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
