//! Compares an array with a list, a tuple or a set.

use serde::ser::{self, Serialize};

use super::pool::Pool;
use super::{Compare, Notes, Result, compare, require};
use crate::decode::error::{Cause, Error};
use crate::decode::tree::{Children, Node};

pub(super) struct Items<'n, 't> {
    rest: Children<'t>,
    /// The items that are left, once a value has come back in another place than it went in.
    pool: Option<Box<Pool<'t>>>,
    notes: &'n mut Notes,
}

impl<'n, 't> Items<'n, 't> {
    #[inline]
    pub fn open(Compare { item, notes }: Compare<'n, 't>) -> Result<Self> {
        require(matches!(item.node(), Node::Array { .. }), Cause::Type)?;
        Ok(Self { rest: item.children(), pool: None, notes })
    }

    #[inline]
    pub fn in_order<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let item = self.rest.next().ok_or_else(|| Error::new(Cause::Value))?;
        compare(value, item, self.notes)
    }

    fn in_any_order<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let mut tried = None;
        if let (None, Some(item)) = (&self.pool, self.rest.peek()) {
            let mut notes = Notes::default();
            let result = compare(value, item, &mut notes);
            if self.rest.len() == 1 || (result.is_ok() && notes.is_exact()) {
                self.rest.next();
                self.notes.append(notes);
                return result;
            }
            tried = Some((item.at, result, notes));
        }
        let pool = self.pool.get_or_insert_with(|| Box::new(Pool::new(self.rest.by_ref())));
        let written = serde_json::to_vec(value).unwrap_or_default();
        let partner = pool.take(&written).ok_or_else(|| Error::new(Cause::Value))?;
        match tried {
            // Comparing the same pair again would double the work at each level of nested sets.
            Some((at, result, notes)) if at == partner.at => {
                self.notes.append(notes);
                result
            }
            _ => compare(value, partner, self.notes),
        }
    }

    /// An item that is left over was a repeat in a set.
    #[inline]
    fn finish(self) -> Result {
        require(self.rest.len() == 0 && self.pool.is_none_or(|pool| pool.is_spent()), Cause::Value)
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
