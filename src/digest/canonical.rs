//! One byte string for each value, whatever order its maps and hash sets iterate in.
//!
//! JSON would not do: it has no tuple keys, turns NaN into null, and leaves the spelling of a float
//! to the library's version. Each value is a tag byte, a 64-bit big-endian length and a payload.

use std::any::type_name;
use std::fmt::Error;

use serde::ser::{self, Serialize};
use smallvec::SmallVec;

type Encoded = Result<(), Error>;

pub(super) fn encode(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>, Error> {
    let mut encoder = Canonical::default();
    value.serialize(&mut encoder).map(|()| encoder.bytes)
}

/// What the order of an array's items says about the value that wrote it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// The value has its items in this order, as a list or a sorted set does.
    Kept,
    /// It changes from run to run, as that of a hash set does.
    Arbitrary,
    /// The type writes its items one by one, and does not show what holds them.
    Unknown,
}

/// The order of each array in a value's JSON, as they follow each other there.
pub(crate) fn array_orders(value: &impl Serialize) -> Option<Vec<Order>> {
    let mut encoder = Canonical { orders: Some(Vec::new()), ..Canonical::default() };
    value.serialize(&mut encoder).ok().and(encoder.orders)
}

#[derive(Default)]
struct Canonical {
    /// If they are asked for.
    orders: Option<Vec<Order>>,
    bytes: Vec<u8>,
    /// Where each child of the open, unordered collections starts.
    starts: Vec<usize>,
    unsorted: Vec<u8>,
}

impl Canonical {
    fn array(&mut self, order: Order) -> &mut Self {
        self.orders.iter_mut().for_each(|orders| orders.push(order));
        self
    }

    fn tagged(&mut self, tag: u8, payload: &[u8]) -> Encoded {
        self.bytes.push(tag);
        self.bytes.extend((payload.len() as u64).to_be_bytes());
        self.bytes.extend_from_slice(payload);
        Ok(())
    }

    /// Gives where the payload starts. Its length is not known until it is [closed](Self::close).
    fn open(&mut self, tag: u8) -> Result<usize, Error> {
        self.tagged(tag, &[]).map(|()| self.bytes.len())
    }

    fn open_variant(&mut self, name: &str) -> Result<usize, Error> {
        let payload = self.open(b'v')?;
        name.serialize(self).map(|()| payload)
    }

    fn close(&mut self, payload: usize) -> Encoded {
        let length = ((self.bytes.len() - payload) as u64).to_be_bytes();
        self.bytes.get_mut(payload - length.len()..payload).ok_or(Error)?.copy_from_slice(&length);
        Ok(())
    }

    /// Sorts the children from `starts[first]` on by their bytes.
    fn sort(&mut self, first: usize) -> Encoded {
        let starts = self.starts.get(first..).ok_or(Error)?;
        if let &[from, _, ..] = starts {
            let ends = starts.iter().skip(1).copied().chain([self.bytes.len()]);
            self.unsorted.clear();
            self.unsorted.extend_from_slice(self.bytes.get(from..).ok_or(Error)?);
            self.bytes.truncate(from);
            let child = |(start, end): (&usize, usize)| self.unsorted.get(start - from..end - from);
            let children: Option<SmallVec<[_; 8]>> = starts.iter().zip(ends).map(child).collect();
            let mut children = children.ok_or(Error)?;
            children.sort_unstable();
            children.into_iter().for_each(|child| self.bytes.extend_from_slice(child));
        }
        self.starts.truncate(first);
        Ok(())
    }
}

/// The children of a sequence (`[`) or of an unordered collection (`{`).
struct Children<'a> {
    encoder: &'a mut Canonical,
    /// Where its payload starts, and that of the variant around it.
    payload: usize,
    variant: Option<usize>,
    /// If it is unordered, its first entry in `starts`.
    first: Option<usize>,
}

impl<'a> Children<'a> {
    fn new(encoder: &'a mut Canonical, tag: u8, variant: Option<&str>) -> Result<Self, Error> {
        let variant = variant.map(|name| encoder.open_variant(name)).transpose()?;
        let (payload, first) = (encoder.open(tag)?, (tag == b'{').then_some(encoder.starts.len()));
        Ok(Self { encoder, payload, variant, first })
    }

    fn push(&mut self, value: &(impl Serialize + ?Sized)) -> Encoded {
        self.encoder.starts.extend(self.first.map(|_| self.encoder.bytes.len()));
        value.serialize(&mut *self.encoder)
    }

    fn finish(self) -> Encoded {
        self.first.map_or(Ok(()), |first| self.encoder.sort(first))?;
        [self.payload].into_iter().chain(self.variant).try_for_each(|at| self.encoder.close(at))
    }
}

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $tag:literal, $payload:expr;)*) => {$(
        fn $method(self, $value: $type) -> Encoded {
            self.tagged($tag, $payload)
        }
    )*};
}

macro_rules! integers {
    ($($method:ident $type:ty)*) => {
        scalars! { $($method(v: $type) => b'i', itoa::Buffer::new().format(v).as_bytes();)* }
    };
}

impl<'a> ser::Serializer for &'a mut Canonical {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Children<'a>;
    type SerializeTuple = Children<'a>;
    type SerializeTupleStruct = Children<'a>;
    type SerializeTupleVariant = Children<'a>;
    type SerializeMap = Children<'a>;
    type SerializeStruct = Children<'a>;
    type SerializeStructVariant = Children<'a>;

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
        serialize_unit_struct(_name: &'static str) => b'n', &[];
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Encoded {
        self.array(Order::Kept).tagged(b'x', bytes)
    }
    fn serialize_unit(self) -> Encoded {
        self.tagged(b'n', &[])
    }
    fn serialize_none(self) -> Encoded {
        self.serialize_unit()
    }
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Encoded {
        let payload = self.open(b'?')?;
        value.serialize(&mut *self)?;
        self.close(payload)
    }
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Encoded {
        variant.serialize(self)
    }
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, v: &T) -> Encoded {
        v.serialize(self)
    }
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Encoded {
        let payload = self.open_variant(variant)?;
        value.serialize(&mut *self)?;
        self.close(payload)
    }
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Encoded {
        // serde presents a hash set as a sequence, and only the type's name tells them apart. Were
        // the name to change, equal facts would look stale; unequal ones would never look equal.
        let collection = type_name::<I>().split('<').next().unwrap_or_default();
        let is_hash_set = collection.ends_with("HashSet");
        let inner = type_name::<I>().split('<').find(|name| !name.starts_with("core::iter::"));
        let is_hashed = is_hash_set || inner.is_some_and(|name| name.contains("::hash::set::"));
        let encoder = self.array(if is_hashed { Order::Arbitrary } else { Order::Kept });
        let mut children = Children::new(encoder, if is_hash_set { b'{' } else { b'[' }, None)?;
        items.into_iter().try_for_each(|item| children.push(&item))?;
        children.finish()
    }
    fn serialize_seq(self, _: Option<usize>) -> Result<Children<'a>, Error> {
        Children::new(self.array(Order::Unknown), b'[', None)
    }
    fn serialize_tuple(self, _: usize) -> Result<Children<'a>, Error> {
        Children::new(self.array(Order::Kept), b'[', None)
    }
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Children<'a>, Error> {
        Children::new(self.array(Order::Kept), b'[', None)
    }
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Children<'a>, Error> {
        Children::new(self.array(Order::Kept), b'[', Some(variant))
    }
    fn serialize_map(self, _: Option<usize>) -> Result<Children<'a>, Error> {
        Children::new(self, b'{', None)
    }
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Children<'a>, Error> {
        Children::new(self, b'{', None)
    }
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Children<'a>, Error> {
        Children::new(self, b'{', Some(variant))
    }
}

macro_rules! compound {
    ($($trait:ident { $($methods:tt)* })*) => {$(
        impl ser::$trait for Children<'_> {
            type Ok = ();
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
            value.serialize(&mut *self.encoder)
        }
    }
}
