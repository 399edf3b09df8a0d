//! What a comparison leaves for the outline to settle.

use std::any::type_name;

use crate::decode::json::tree::Item;
use crate::decode::matching::equivalence::is_respelling;
use crate::decode::mismatch::Cause;
use crate::decode::verdict::error::Error;
use crate::decode::verdict::mark::Mark;
use crate::schema::{Outline, Shape, ShapeId, Tag};

pub(super) type Result<T = ()> = std::result::Result<T, Error>;

/// What a comparison that found no outright mismatch leaves open.
#[derive(Default)]
pub(in crate::decode) struct Notes {
    pub gaps: Vec<Gap>,
    /// The strings that came back in another spelling, with that spelling.
    pub respelled: Vec<(usize, String)>,
    /// The values that came back with another meaning. Each is a fault.
    pub changed: Vec<usize>,
    pub marks: Vec<Mark>,
    /// How many nulls stand for `Some(None)`.
    pub inner_nulls: u32,
    /// What the type declares. Without it, no suspects are noted.
    pub outline: Option<&'static Outline>,
    /// The values that may hold what the schema hides.
    pub suspects: Vec<Suspect>,
}

/// A value that a struct or an enum may have written. Only those can hide a member or a variant.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::decode) struct Suspect {
    pub at: u32,
    /// It was written with names of members or of a variant. An untagged variant and the keys of a
    /// map have none.
    pub has_names: bool,
}

/// A difference in an object's members, which is a fault unless the type declares it.
#[derive(Clone, Copy)]
pub(in crate::decode) enum Gap {
    /// The type wrote a member that the response lacks.
    Absent { object: u32 },
    /// The response has a member that the type did not write.
    Leftover { object: u32, key: u32 },
}

impl Gap {
    pub fn object(self) -> usize {
        let (Self::Absent { object } | Self::Leftover { object, .. }) = self;
        object as usize
    }
}

impl Notes {
    /// Notes that also list the suspects.
    #[inline]
    pub fn with_suspects(outline: &'static Outline) -> Self {
        Self { outline: Some(outline), ..Self::default() }
    }

    /// Empty notes for a comparison on trial, which may later be appended to these.
    pub(super) fn on_trial(&self) -> Self {
        Self { outline: self.outline, ..Self::default() }
    }

    #[inline]
    pub fn is_exact(&self) -> bool {
        self.gaps.is_empty() && self.respelled.is_empty() && self.changed.is_empty()
    }

    #[cold]
    pub(super) fn note_other_string(&mut self, item: Item, written: &str) -> Result {
        let sent = item.text().ok_or_else(|| Error::new(Cause::Type))?;
        match is_respelling(sent, written) {
            true => self.respelled.push((item.at, written.into())),
            false => self.changed.push(item.at),
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn note_suspect(&mut self, item: Item, has_names: bool) {
        let suspect = Suspect { at: item.at as u32, has_names };
        if self.outline.is_some() && self.suspects.last() != Some(&suspect) {
            self.suspects.push(suspect);
        }
    }

    /// The shape that a value must have, with its tags, where the outline leaves no choice.
    #[inline(always)]
    pub(super) fn only_shape(
        &self,
        declared: Option<ShapeId>,
    ) -> Option<(&'static Shape, &'static [Tag])> {
        let outline = self.outline?;
        let branch = outline.only_branch(declared?)?;
        Some((outline.shape(branch), outline.tags(branch)))
    }

    /// Notes that a `T` wrote this value with no name.
    #[inline(always)]
    pub(super) fn note_nameless<T: ?Sized>(&mut self, item: Item) {
        if !is_builtin::<T>() {
            self.note_suspect(item, false);
        }
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.suspects.append(&mut other.suspects);
        self.gaps.append(&mut other.gaps);
        self.respelled.append(&mut other.respelled);
        self.changed.append(&mut other.changed);
        self.marks.append(&mut other.marks);
        self.inner_nulls += other.inner_nulls;
    }
}

#[inline]
pub(super) fn require(holds: bool, cause: Cause) -> Result {
    if holds { Ok(()) } else { Err(Error::new(cause)) }
}

/// serde's derive writes a tag, and a key of a flattened struct, as a bare `str`. Data comes as a
/// `String` or another type of its own.
#[inline(always)]
pub(super) fn is_name<T: ?Sized>() -> bool {
    type_name::<T>() == "str"
}

/// Whether a type is known to be no enum of a user's, so that its schema hides no variant. A name that
/// is not recognised only costs a look-up. The compiler works this out.
#[inline(always)]
pub(super) fn is_builtin<T: ?Sized>() -> bool {
    let name = type_name::<T>();
    let name = name.strip_prefix("&").unwrap_or(name);
    name.starts_with("anteroom::types::")
        || name.starts_with("alloc::string::")
        || name.starts_with("alloc::vec::")
        || name.starts_with("alloc::collections::")
        || name.starts_with("std::collections::")
        || name.starts_with("core::option::")
        || name.starts_with("serde_json::")
        || matches!(name, "str" | "bool" | "f32" | "f64" | "isize" | "usize")
        || matches!(name, "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64")
}
