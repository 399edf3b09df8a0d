//! Serializes a decoded value into a comparison with the tree that it came from.
//!
//! Whatever serde dropped, defaulted or coerced on the way in shows up here as a difference, also
//! inside the tagged, untagged and flattened types that it buffers out of a deserializer's sight.

mod form;
mod items;
mod members;
mod pool;

use std::any::type_name;

use serde::ser::{Serialize, SerializeSeq, Serializer};

pub(super) use self::form::Form;
use self::items::Items;
use self::members::Members;
use super::NUMBER_TOKEN;
use super::error::{Cause, Error};
use super::mark::{self, Mark};
use super::meaning::is_respelling;
use super::tree::{Item, Node};

type Result<T = ()> = std::result::Result<T, Error>;

/// What a comparison that found no outright mismatch leaves open.
#[derive(Default)]
pub(super) struct Notes {
    pub gaps: Vec<Gap>,
    /// The strings that came back in another spelling, with that spelling.
    pub respelled: Vec<(usize, String)>,
    /// The values that came back with another meaning. Each is a fault.
    pub changed: Vec<usize>,
    pub marks: Vec<Mark>,
    /// What each form starts from. Without it, no forms are noted.
    pub start: Option<Form>,
    /// The objects and variants whose names are not yet known to be declared.
    pub new_forms: Vec<(usize, Form)>,
}

/// A difference in an object's members, which is a fault unless the type declares it.
#[derive(Clone, Copy)]
pub(super) enum Gap {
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
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.gaps.is_empty() && self.respelled.is_empty() && self.changed.is_empty()
    }

    #[cold]
    fn note_other_string(&mut self, item: Item, written: &str) -> Result {
        let sent = item.text().ok_or_else(|| Error::new(Cause::Type))?;
        match is_respelling(sent, written) {
            true => self.respelled.push((item.at, written.into())),
            false => self.changed.push(item.at),
        }
        Ok(())
    }

    #[inline(always)]
    fn form(&self, name: &'static str) -> Form {
        self.start.unwrap_or_default().with_name(name)
    }

    #[inline(always)]
    fn note_form(&mut self, item: Item, form: Form) {
        if !form.is_declared() && self.start.is_some() {
            self.new_forms.push((item.at, form));
        }
    }

    #[inline(always)]
    fn note_variant(&mut self, item: Item, name: &'static str, variant: &'static str) {
        self.note_form(item, self.form(name).with_name(variant));
    }

    fn append(&mut self, mut other: Self) {
        self.new_forms.append(&mut other.new_forms);
        self.gaps.append(&mut other.gaps);
        self.respelled.append(&mut other.respelled);
        self.changed.append(&mut other.changed);
        self.marks.append(&mut other.marks);
    }
}

#[inline]
pub(super) fn compare<T: Serialize + ?Sized>(value: &T, item: Item, notes: &mut Notes) -> Result {
    value.serialize(Compare { item, notes }).map_err(|error| error.at(item.at))
}

struct Compare<'n, 't> {
    item: Item<'t>,
    notes: &'n mut Notes,
}

#[inline]
fn require(holds: bool, cause: Cause) -> Result {
    if holds { Ok(()) } else { Err(Error::new(cause)) }
}

impl Compare<'_, '_> {
    /// Steps into `{"variant": ..}`.
    fn variant(self, name: &'static str, variant: &'static str) -> Result<Self> {
        require(self.item.keys().len() == 1, Cause::Type)?;
        let item = self.item.get(variant).ok_or_else(|| Error::new(Cause::Value))?;
        self.notes.note_variant(self.item, name, variant);
        Ok(Self { item, ..self })
    }
}

macro_rules! integers {
    ($($method:ident $type:ty)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result {
            self.serialize_i128(value.into())
        }
    )*};
}

impl<'n, 't> Serializer for Compare<'n, 't> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Items<'n, 't>;
    type SerializeTuple = Items<'n, 't>;
    type SerializeTupleStruct = Items<'n, 't>;
    type SerializeTupleVariant = Items<'n, 't>;
    type SerializeMap = Members<'n, 't>;
    type SerializeStruct = Members<'n, 't>;
    type SerializeStructVariant = Members<'n, 't>;

    integers! {
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64
    }

    #[inline]
    fn serialize_i128(self, value: i128) -> Result {
        require(self.item.node().integer() == Some(value), Cause::Value)
    }
    fn serialize_u128(self, value: u128) -> Result {
        self.serialize_i128(value.try_into().unwrap_or(i128::MAX))
    }
    #[inline]
    fn serialize_f64(self, value: f64) -> Result {
        require(self.item.node().float() == Some(value), Cause::Value)
    }
    #[inline]
    fn serialize_f32(self, value: f32) -> Result {
        let rounded = match self.item.node() {
            Node::Unsigned(n) => Some(n as f32),
            Node::Signed(n) => Some(n as f32),
            node => node.float().map(|f| f as f32),
        };
        require(value.is_finite() && rounded == Some(value), Cause::Value)
    }
    #[inline]
    fn serialize_bool(self, value: bool) -> Result {
        require(matches!(self.item.node(), Node::Bool(b) if b == value), Cause::Value)
    }
    fn serialize_char(self, value: char) -> Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }
    #[inline(always)]
    fn serialize_str(self, value: &str) -> Result {
        if self.item.is(value) { Ok(()) } else { self.notes.note_other_string(self.item, value) }
    }
    fn serialize_bytes(self, value: &[u8]) -> Result {
        self.collect_seq(value)
    }
    #[inline]
    fn serialize_unit(self) -> Result {
        require(matches!(self.item.node(), Node::Null), Cause::Type)
    }
    #[inline]
    fn serialize_none(self) -> Result {
        self.serialize_unit()
    }
    fn serialize_unit_struct(self, _: &'static str) -> Result {
        self.serialize_unit()
    }
    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }
    #[inline]
    fn serialize_unit_variant(self, name: &'static str, _: u32, variant: &'static str) -> Result {
        self.notes.note_variant(self.item, name, variant);
        require(self.item.is(variant), Cause::Value)
    }
    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, v: &T) -> Result {
        mark::note(&mut self.notes.marks, name, self.item.at);
        v.serialize(self)
    }
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        let Compare { item, notes } = self.variant(name, variant)?;
        compare(value, item, notes)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, values: I) -> Result {
        // serde presents a set as a sequence. Knowing a list by its name only saves the search for
        // each value's partner, which would end at the same position.
        let name = type_name::<I>();
        let is_list = name.starts_with("&alloc::vec::Vec<") || name.starts_with("&[");
        let mut items = Items::open(self)?;
        for value in values {
            if is_list { items.in_order(&value)? } else { items.serialize_element(&value)? }
        }
        items.end()
    }
    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Items<'n, 't>> {
        Items::open(self)
    }
    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Items<'n, 't>> {
        Items::open(self)
    }
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Items<'n, 't>> {
        Items::open(self)
    }
    fn serialize_tuple_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Items<'n, 't>> {
        Items::open(self.variant(name, variant)?)
    }
    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Members<'n, 't>> {
        Members::open(self, None)
    }
    #[inline]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Members<'n, 't>> {
        let form = self.notes.form(name);
        if name == NUMBER_TOKEN {
            Ok(Members::number(self))
        } else {
            Members::open(self, Some(form))
        }
    }
    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Members<'n, 't>> {
        let form = self.notes.form(variant).with_name(name);
        Members::open(self.variant(name, variant)?, Some(form))
    }
}
