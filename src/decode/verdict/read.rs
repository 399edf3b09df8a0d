//! Presents a tree to `T::deserialize`.

use std::marker::PhantomData;

use serde::de::value::{BorrowedStrDeserializer, CharDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::error::{Error, WIRE};
use crate::decode::json::tree::{Children, Item, Node};
use crate::decode::mismatch::Cause;

type Result<T> = std::result::Result<T, Error>;

pub(in crate::decode) struct Reader<'t>(pub Item<'t>);

impl<'t> Reader<'t> {
    #[inline(always)]
    fn feed<S: DeserializeSeed<'t>>(item: Item<'t>, seed: S) -> Result<S::Value> {
        seed.deserialize(Reader(item)).map_err(|error| error.at(item.at))
    }

    /// Refuses a value of the wrong kind. A tripwire goes to the visitor, which sets it off.
    #[cold]
    fn refuse<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.0.node() {
            Node::Tripwire { .. } => visitor.visit_newtype_struct(CharDeserializer::new(WIRE)),
            _ => Err(Error::new(Cause::Type)),
        }
    }

    #[inline]
    fn items<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        let mut items = Inside(self.0.children());
        let value = visitor.visit_seq(&mut items)?;
        if items.0.len() == 0 { Ok(value) } else { Err(Error::new(Cause::Value)) }
    }
}

macro_rules! scalars {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
            match self.0.node() {
                Node::Unsigned(n) => visitor.visit_u64(n),
                Node::Signed(n) => visitor.visit_i64(n),
                Node::Float(f) | Node::RoundedFraction(f) | Node::RoundedInteger(f) => visitor.visit_f64(f),
                Node::Bool(b) => visitor.visit_bool(b),
                Node::Null => visitor.visit_unit(),
                _ => self.refuse(visitor),
            }
        }
    )*};
}

macro_rules! only {
    ($kind:pat => $read:expr; $($method:ident($($ignored:ty),*))*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'t>>(self, $(_: $ignored,)* visitor: V) -> Result<V::Value> {
            match self.0.node() {
                $kind => $read(self, visitor),
                _ => self.refuse(visitor),
            }
        }
    )*};
}

type Names = &'static [&'static str];

impl<'t> Deserializer<'t> for Reader<'t> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.0.node() {
            Node::Plain { .. } | Node::Escaped { .. } => visitor.visit_borrowed_str(self.0.name()),
            Node::Array { .. } => self.items(visitor),
            Node::Object { .. } => visitor.visit_map(Inside(self.0.children())),
            _ => self.deserialize_unit(visitor),
        }
    }

    scalars! {
        deserialize_bool deserialize_unit deserialize_f32 deserialize_f64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }
    only! {
        Node::Plain { .. } | Node::Escaped { .. } =>
            |reader: Self, visitor: V| visitor.visit_borrowed_str(reader.0.name());
        deserialize_char() deserialize_str() deserialize_string() deserialize_identifier()
    }
    only! {
        Node::Array { .. } => Self::items;
        deserialize_seq() deserialize_tuple(usize) deserialize_tuple_struct(&'static str, usize)
    }
    only! {
        Node::Object { .. } =>
            |reader: Self, visitor: V| visitor.visit_map(Inside(reader.0.children()));
        deserialize_map() deserialize_struct(&'static str, Names)
    }
    forward_to_deserialize_any! { <W: Visitor<'t>> bytes byte_buf unit_struct }

    #[inline]
    fn deserialize_option<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.0.node() {
            Node::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &'static str, v: V) -> Result<V::Value> {
        v.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'t>>(self, _: &'static str, _: Names, v: V) -> Result<V::Value> {
        match self.0.node() {
            Node::Plain { .. } | Node::Escaped { .. } => {
                v.visit_enum(BorrowedStrDeserializer::new(self.0.name()))
            }
            Node::Object { len: 1, .. } => v.visit_enum(Inside(self.0.children())),
            _ => self.refuse(v),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}

/// The inside of an array, of an object, or of an enum's one-member object.
struct Inside<'t>(Children<'t>);

impl<'t> Inside<'t> {
    #[inline]
    fn take(&mut self) -> Result<Item<'t>> {
        self.0.next().ok_or_else(|| Error::new(Cause::Value))
    }
}

impl<'t> de::SeqAccess<'t> for Inside<'t> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.0.next().map(|item| Reader::feed(item, seed)).transpose()
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

impl<'t> de::MapAccess<'t> for Inside<'t> {
    type Error = Error;

    #[inline(always)]
    fn next_key_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(key) = self.0.next_key() else { return Ok(None) };
        seed.deserialize(KeyReader(key)).map(Some).map_err(|error| error.at(key.at))
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<S::Value> {
        Reader::feed(self.take()?, seed)
    }

    /// As serde's own, which the compiler leaves as a call for each member.
    #[inline(always)]
    fn next_value<V: Deserialize<'t>>(&mut self) -> Result<V> {
        self.next_value_seed(PhantomData)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.0.len() / 2)
    }
}

impl<'t> de::EnumAccess<'t> for Inside<'t> {
    type Error = Error;
    type Variant = Reader<'t>;

    fn variant_seed<S: DeserializeSeed<'t>>(mut self, seed: S) -> Result<(S::Value, Reader<'t>)> {
        Ok((Reader::feed(self.take()?, seed)?, Reader(self.take()?)))
    }
}

impl<'t> de::VariantAccess<'t> for Reader<'t> {
    type Error = Error;

    /// A unit variant is a string, never `{"name": null}`.
    fn unit_variant(self) -> Result<()> {
        Err(Error::new(Cause::Type))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'t>>(self, seed: S) -> Result<S::Value> {
        Reader::feed(self.0, seed)
    }

    fn tuple_variant<V: Visitor<'t>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'t>>(self, _: Names, visitor: V) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }
}

/// A key. JSON spells an integer or a boolean key as a string.
struct KeyReader<'t>(Item<'t>);

macro_rules! spelled {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
            match self.0.name().parse::<$type>() {
                Ok(value) if self.0.is(&value.to_string()) => visitor.$visit(value),
                _ => Reader(self.0).refuse(visitor),
            }
        }
    )*};
}

impl<'t> Deserializer<'t> for KeyReader<'t> {
    type Error = Error;

    #[inline(always)]
    fn deserialize_any<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        match self.0.text() {
            Some(name) => visitor.visit_borrowed_str(name),
            // A tripwire. A struct with flattened members sets this key aside, as it does theirs.
            // It would refuse a newtype at once, before any of them has been read.
            None => visitor.visit_f64(f64::NAN),
        }
    }

    spelled! {
        deserialize_bool visit_bool bool,
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
    }
    forward_to_deserialize_any! {
        <W: Visitor<'t>>
        f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }

    fn deserialize_option<V: Visitor<'t>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'t>>(self, _: &'static str, v: V) -> Result<V::Value> {
        v.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'t>>(self, n: &'static str, a: Names, v: V) -> Result<V::Value> {
        Reader(self.0).deserialize_enum(n, a, v)
    }
}
