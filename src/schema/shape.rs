//! The kinds of value that a schema declares.

use serde_json::{Number, Value};

use crate::rejection::Segment;

/// The position of a shape in its outline.
pub(crate) type ShapeId = usize;

/// The shape of a whole document.
pub(super) const ROOT: ShapeId = 0;

/// The limits in a shape sum up its bounds, for messages and the test kit. The bounds decide.
pub(crate) enum Shape {
    Any,
    Null,
    Bool,
    Number {
        integer: bool,
        /// An `f32` or an `f64`.
        float: bool,
        single: bool,
        /// Where a type names its unit.
        title: Option<String>,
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
    /// Its default, if it is required only because the strict decoder defaults nothing.
    pub if_omitted: Option<Value>,
    /// It has `skip_serializing`.
    pub write_only: bool,
}

impl Shape {
    #[inline]
    pub fn members(&self) -> &[Member] {
        if let Self::Object { members, .. } = self { members } else { &[] }
    }

    #[inline]
    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.name == name)
    }

    /// Whether this is `{"name": ..}`, as a variant of an externally tagged enum is.
    pub fn is_wrapper(&self) -> bool {
        matches!(self, Self::Object { rest: None, .. })
            && matches!(self.members(), [Member { required: true, .. }])
    }

    /// The shapes directly inside this one.
    pub(super) fn parts(&self) -> Vec<ShapeId> {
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
    #[inline]
    pub fn item(&self, index: usize) -> Option<ShapeId> {
        let Self::Array { tuple, rest, .. } = self else { return None };
        Some(*tuple.get(index).unwrap_or(rest))
    }

    /// The shape of an object's value under `name`, declared or not.
    #[inline]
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
