//! One byte string for each value, whatever order its maps and hash sets iterate in.
//!
//! JSON would not do: it has no tuple keys, turns NaN into null, and leaves the spelling of a float
//! to the library's version. Each value is a tag byte, a 64-bit big-endian length and a payload.

use std::any::type_name;
use std::fmt::Error;

use serde::ser::{self, Serialize};

type Encoded = Result<Vec<u8>, Error>;

pub(super) fn encode(value: &(impl Serialize + ?Sized)) -> Encoded {
    value.serialize(Canonical)
}

fn tagged(tag: u8, payload: &[u8]) -> Encoded {
    Ok([&[tag], (payload.len() as u64).to_be_bytes().as_slice(), payload].concat())
}

struct Canonical;

/// The children of a sequence (`[`) or of an unordered collection (`{`).
struct Children {
    tag: u8,
    variant: Option<&'static str>,
    parts: Vec<Vec<u8>>,
}

impl Children {
    fn new(tag: u8, variant: Option<&'static str>) -> Result<Self, Error> {
        Ok(Self { tag, variant, parts: Vec::new() })
    }

    fn push(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        encode(value).map(|part| self.parts.push(part))
    }

    fn finish(mut self) -> Encoded {
        if self.tag == b'{' {
            self.parts.sort_unstable();
        }
        let body = tagged(self.tag, &self.parts.concat())?;
        match self.variant {
            Some(name) => tagged(b'v', &[encode(name)?, body].concat()),
            None => Ok(body),
        }
    }
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $tag:literal, $payload:expr;)*) => {$(
        fn $method(self, $value: $type) -> Encoded {
            tagged($tag, $payload)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $type:ty)*) => {
        scalars! { $($method(v: $type) => b'i', v.to_string().as_bytes();)* }
    };
}

impl ser::Serializer for Canonical {
    type Ok = Vec<u8>;
    type Error = Error;
    type SerializeSeq = Children;
    type SerializeTuple = Children;
    type SerializeTupleStruct = Children;
    type SerializeTupleVariant = Children;
    type SerializeMap = Children;
    type SerializeStruct = Children;
    type SerializeStructVariant = Children;

    integers! {
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128
    }
    scalars! {
        serialize_bool(v: bool) => b'b', &[v.into()];
        serialize_f32(v: f32) => b'f', &f64::from(v).to_be_bytes();
        serialize_f64(v: f64) => b'f', &v.to_be_bytes();
        serialize_char(v: char) => b's', v.to_string().as_bytes();
        serialize_str(v: &str) => b's', v.as_bytes();
        serialize_bytes(v: &[u8]) => b'x', v;
        serialize_unit_struct(_name: &'static str) => b'n', &[];
    }

    fn serialize_unit(self) -> Encoded {
        tagged(b'n', &[])
    }
    fn serialize_none(self) -> Encoded {
        self.serialize_unit()
    }
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Encoded {
        tagged(b'?', &encode(value)?)
    }
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Encoded {
        encode(variant)
    }
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, v: &T) -> Encoded {
        encode(v)
    }
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Encoded {
        tagged(b'v', &[encode(variant)?, encode(value)?].concat())
    }
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Encoded {
        // serde presents a hash set as a sequence, and only the type's name tells them apart. Were
        // the name to change, equal facts would look stale; unequal ones would never look equal.
        let collection = type_name::<I>().split('<').next().unwrap_or_default();
        let mut children =
            Children::new(if collection.ends_with("HashSet") { b'{' } else { b'[' }, None)?;
        items.into_iter().try_for_each(|item| children.push(&item))?;
        children.finish()
    }
    fn serialize_seq(self, _: Option<usize>) -> Result<Children, Error> {
        Children::new(b'[', None)
    }
    fn serialize_tuple(self, _: usize) -> Result<Children, Error> {
        Children::new(b'[', None)
    }
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Children, Error> {
        Children::new(b'[', None)
    }
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Children, Error> {
        Children::new(b'[', Some(variant))
    }
    fn serialize_map(self, _: Option<usize>) -> Result<Children, Error> {
        Children::new(b'{', None)
    }
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Children, Error> {
        Children::new(b'{', None)
    }
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Children, Error> {
        Children::new(b'{', Some(variant))
    }
}

macro_rules! compound {
    ($($trait:ident { $($methods:tt)* })*) => {$(
        impl ser::$trait for Children {
            type Ok = Vec<u8>;
            type Error = Error;
            $($methods)*
            fn end(self) -> Encoded {
                self.finish()
            }
        }
    )*};
}

macro_rules! item {
    ($method:ident) => {
        fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
            self.push(value)
        }
    };
}

macro_rules! field {
    () => {
        fn serialize_field<T>(&mut self, key: &'static str, value: &T) -> Result<(), Error>
        where
            T: Serialize + ?Sized,
        {
            ser::SerializeMap::serialize_entry(self, key, value)
        }
    };
}

compound! {
    SerializeSeq { item!(serialize_element); }
    SerializeTuple { item!(serialize_element); }
    SerializeTupleStruct { item!(serialize_field); }
    SerializeTupleVariant { item!(serialize_field); }
    SerializeStruct { field!(); }
    SerializeStructVariant { field!(); }
    SerializeMap {
        item!(serialize_key);
        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
            self.parts.last_mut().ok_or(Error)?.extend(encode(value)?);
            Ok(())
        }
    }
}
