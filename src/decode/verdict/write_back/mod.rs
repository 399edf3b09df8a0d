//! Serializes a decoded value into a comparison with the tree that it came from.
//!
//! Whatever serde dropped, defaulted or coerced on the way in shows up here as a difference, also
//! inside the tagged, untagged and flattened types that it buffers out of a deserializer's sight.

mod members;
mod notes;
mod pool;

use std::any::type_name;
use std::marker::PhantomData;

use serde::ser::{self, Serialize, SerializeSeq, Serializer};

use self::members::Members;
pub(super) use self::notes::{Gap, Notes, Suspect};
use self::notes::{Result, is_builtin, is_name, require};
use self::pool::Pool;
use super::error::Error;
use super::mark;
use crate::decode::json::tree::{Children, Item, NUMBER_TOKEN, Node, Tree};
use crate::decode::mismatch::Cause;
use crate::schema::{Outline, Shape, ShapeId};

/// Compares a value with the whole tree.
#[inline]
pub(in crate::decode) fn whole<T: Serialize + ?Sized>(
    value: &T,
    tree: &Tree,
    notes: &mut Notes,
) -> Result {
    compare(value, tree.root(), Some(Outline::ROOT), notes)
}

#[inline]
fn compare<T: Serialize + ?Sized>(
    value: &T,
    item: Item,
    declared: Option<ShapeId>,
    notes: &mut Notes,
) -> Result {
    let comparison = Compare::<T> { item, declared, notes, writer: PhantomData };
    value.serialize(comparison).map_err(|error| error.at(item.at))
}

/// Compares a node with what a `W` writes.
struct Compare<'n, 't, W: ?Sized> {
    item: Item<'t>,
    /// What the outline declares for the node. It is followed through plain structs and lists only.
    declared: Option<ShapeId>,
    notes: &'n mut Notes,
    writer: PhantomData<W>,
}

impl<'n, 't, W: ?Sized> Compare<'n, 't, W> {
    /// Notes that `W` wrote a value with no name, as an untagged variant does.
    #[inline(always)]
    fn nameless(self) -> Self {
        self.notes.note_nameless::<W>(self.item);
        self
    }

    /// Hands the same node to the `T` that `W` wraps.
    #[inline(always)]
    fn wrapped<T: Serialize + ?Sized>(self, value: &T) -> Result {
        let Self { item, declared, notes, .. } = self.nameless();
        value.serialize(Compare::<T> { item, declared, notes, writer: PhantomData })
    }

    /// Steps into `{"variant": ..}`.
    fn variant(self, variant: &'static str) -> Result<Self> {
        require(self.item.keys().len() == 1, Cause::Type)?;
        let item = self.item.get(variant).ok_or_else(|| Error::new(Cause::Value))?;
        self.notes.note_suspect(self.item, true);
        Ok(Self { item, declared: None, ..self })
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

impl<'n, 't, W: ?Sized> Serializer for Compare<'n, 't, W> {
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
        require(self.nameless().item.node().integer() == Some(value), Cause::Value)
    }
    fn serialize_u128(self, value: u128) -> Result {
        self.serialize_i128(value.try_into().unwrap_or(i128::MAX))
    }
    #[inline]
    fn serialize_f64(self, value: f64) -> Result {
        require(self.nameless().item.node().float() == Some(value), Cause::Value)
    }
    #[inline]
    fn serialize_f32(self, value: f32) -> Result {
        let rounded = match self.nameless().item.node() {
            Node::Unsigned(n) => Some(n as f32),
            Node::Signed(n) => Some(n as f32),
            node => node.float().map(|f| f as f32),
        };
        require(value.is_finite() && rounded == Some(value), Cause::Value)
    }
    #[inline]
    fn serialize_bool(self, value: bool) -> Result {
        require(matches!(self.nameless().item.node(), Node::Bool(b) if b == value), Cause::Value)
    }
    fn serialize_char(self, value: char) -> Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }
    #[inline(always)]
    fn serialize_str(self, value: &str) -> Result {
        let Self { item, notes, .. } = self.nameless();
        if item.is(value) { Ok(()) } else { notes.note_other_string(item, value) }
    }
    fn serialize_bytes(self, value: &[u8]) -> Result {
        self.collect_seq(value)
    }
    #[inline]
    fn serialize_unit(self) -> Result {
        require(matches!(self.nameless().item.node(), Node::Null), Cause::Type)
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
        if type_name::<T>().starts_with("core::option::Option<") {
            self.notes.inner_nulls += u32::from(matches!(self.item.node(), Node::Null));
        }
        self.wrapped(value)
    }
    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result {
        self.notes.note_suspect(self.item, true);
        require(self.item.is(variant), Cause::Value)
    }
    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, v: &T) -> Result {
        mark::note(&mut self.notes.marks, name, self.item.at);
        self.wrapped(v)
    }
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result {
        let Compare { item, notes, .. } = self.variant(variant)?;
        compare(value, item, None, notes)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, values: I) -> Result {
        // serde presents a set as a sequence. Knowing a list by its name only saves the search for
        // each value's partner, which would end at the same position.
        let name = type_name::<I>();
        let is_list = name.starts_with("&alloc::vec::Vec<") || name.starts_with("&[");
        let mut items = Items::open(self.nameless())?;
        for value in values {
            if is_list { items.in_order(&value)? } else { items.serialize_element(&value)? }
        }
        items.end()
    }
    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Items<'n, 't>> {
        Items::open(self.nameless())
    }
    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Items<'n, 't>> {
        Items::open(self.nameless())
    }
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Items<'n, 't>> {
        Items::open(self.nameless())
    }
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Items<'n, 't>> {
        Items::open(self.variant(variant)?)
    }
    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Members<'n, 't>> {
        Members::map(self.item, self.notes, !is_builtin::<W>())
    }
    #[inline]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Members<'n, 't>> {
        if name == NUMBER_TOKEN {
            Ok(Members::number(self.item, self.notes))
        } else {
            Members::of_struct(self.item, self.declared, self.notes)
        }
    }
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Members<'n, 't>> {
        let inner = self.variant(variant)?;
        Members::of_struct(inner.item, None, inner.notes)
    }
}

/// Compares an array with a list, a tuple or a set.
struct Items<'n, 't> {
    rest: Children<'t>,
    /// What the outline declares for each item.
    declared: Option<ShapeId>,
    /// The items that are left, once a value has come back in another place than it went in.
    pool: Option<Box<Pool<'t>>>,
    /// The first value that is like no item: the item that it was tried with, and how that went.
    stray: Option<Box<Comparison>>,
    notes: &'n mut Notes,
}

struct Comparison {
    item: usize,
    result: Result,
    notes: Notes,
}

impl Comparison {
    fn of<T: Serialize + ?Sized>(value: &T, item: Item, mut notes: Notes) -> Self {
        Self { item: item.at, result: compare(value, item, None, &mut notes), notes }
    }

    fn keep(self, notes: &mut Notes) -> Result {
        notes.append(self.notes);
        self.result
    }
}

impl<'n, 't> Items<'n, 't> {
    #[inline]
    fn open<W: ?Sized>(Compare { item, declared, notes, .. }: Compare<'n, 't, W>) -> Result<Self> {
        require(matches!(item.node(), Node::Array { .. }), Cause::Type)?;
        let declared = match notes.only_shape(declared) {
            Some((Shape::Array { tuple, rest, .. }, _)) if tuple.is_empty() => Some(*rest),
            _ => None,
        };
        Ok(Self { rest: item.children(), declared, pool: None, stray: None, notes })
    }

    #[inline]
    fn in_order<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let item = self.rest.next().ok_or_else(|| Error::new(Cause::Value))?;
        compare(value, item, self.declared, self.notes)
    }

    fn in_any_order<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let mut tried = None;
        if let (None, Some(item)) = (&self.pool, self.rest.peek()) {
            let next = Comparison::of(value, item, self.notes.on_trial());
            if self.rest.len() == 1 || (next.result.is_ok() && next.notes.is_exact()) {
                self.rest.next();
                return next.keep(self.notes);
            }
            tried = Some(next);
        }
        // Comparing the same pair again would double the work at each level of nested sets.
        let notes = self.notes.on_trial();
        let with = |item: Item| {
            let same = tried.filter(|tried| tried.item == item.at);
            same.unwrap_or_else(|| Comparison::of(value, item, notes))
        };
        let pool = self.pool.get_or_insert_with(|| Box::new(Pool::new(self.rest.by_ref())));
        if let Some(partner) = serde_json::to_vec(value).ok().and_then(|json| pool.take(&json)) {
            return with(partner).keep(self.notes);
        }
        if self.stray.is_some() {
            return Ok(());
        }
        let place = pool.first().ok_or_else(|| Error::new(Cause::Value))?;
        let first = with(place.ok_or_else(|| Error::new(Cause::Value))?);
        if first.result.is_ok() && first.notes.changed.is_empty() {
            *place = None;
            return first.keep(self.notes);
        }
        // That item may be a later value's. Which ones are at fault shows at the end.
        self.stray = Some(Box::new(first));
        Ok(())
    }

    /// An item that is left over was a repeat in a set, or came back as something else.
    #[inline]
    fn finish(self) -> Result {
        let Some(pool) = self.pool else { return require(self.rest.len() == 0, Cause::Value) };
        let left: Vec<_> = pool.left().map(|item| item.at).collect();
        match self.stray {
            Some(stray) if left == [stray.item] => stray.keep(self.notes),
            Some(_) if !left.is_empty() => {
                self.notes.changed.extend(left);
                Ok(())
            }
            stray => require(stray.is_none() && left.is_empty(), Cause::Value),
        }
    }
}

macro_rules! sequences {
    ($($trait:ident $method:ident $compare:ident)*) => {$(
        impl ser::$trait for Items<'_, '_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
                self.$compare(value)
            }

            #[inline]
            fn end(self) -> Result {
                self.finish()
            }
        }
    )*};
}

sequences! {
    SerializeSeq serialize_element in_any_order
    SerializeTuple serialize_element in_order
    SerializeTupleStruct serialize_field in_order
    SerializeTupleVariant serialize_field in_order
}

impl<'t> Members<'_, 't> {
    #[inline(always)]
    fn value<T: Serialize + ?Sized>(
        &mut self,
        item: Option<Item<'t>>,
        declared: Option<ShapeId>,
        value: &T,
    ) -> Result {
        let Some(item) = item else { return self.lacking(value) };
        if is_name::<T>() {
            self.note_names();
        }
        compare(value, item, declared, self.notes)
    }
}

impl ser::SerializeMap for Members<'_, '_> {
    type Ok = ();
    type Error = Error;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        self.note_key::<T>();
        let mut notes = Notes::default();
        let is_next =
            self.next_in_order().is_some_and(|next| compare(key, next, None, &mut notes).is_ok());
        self.pending = match is_next && notes.is_exact() {
            true => Some(self.advance()),
            false => serde_json::to_value(key).ok().and_then(|key| self.take_written(key)),
        };
        if self.pending.is_some() && is_name::<T>() {
            self.note_names();
        }
        Ok(())
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        self.value(self.pending, None, value)
    }

    #[inline]
    fn end(self) -> Result {
        self.finish()
    }
}

macro_rules! structs {
    ($($trait:ident)*) => {$(
        impl ser::$trait for Members<'_, '_> {
            type Ok = ();
            type Error = Error;

            #[inline(always)]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, v: &T) -> Result {
                let (item, declared) = (self.take(name), self.declared(name));
                self.value(item, declared, v)
            }

            #[inline]
            fn skip_field(&mut self, name: &'static str) -> Result {
                self.declared(name);
                self.skip(name);
                Ok(())
            }

            #[inline(always)]
            fn end(self) -> Result {
                self.finish()
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);
