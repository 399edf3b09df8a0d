//! Compares an array with a list, a tuple or a set.

use serde::ser::{self, Serialize};

use super::pool::Pool;
use super::{Compare, Form, Notes, Result, compare, require};
use crate::decode::error::{Cause, Error};
use crate::decode::tree::{Children, Item, Node};

pub(super) struct Items<'n, 't> {
    rest: Children<'t>,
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
    fn of<T: Serialize + ?Sized>(value: &T, item: Item, start: Option<Form>) -> Self {
        let mut notes = Notes { start, ..Notes::default() };
        Self { item: item.at, result: compare(value, item, &mut notes), notes }
    }

    fn keep(self, notes: &mut Notes) -> Result {
        notes.append(self.notes);
        self.result
    }
}

impl<'n, 't> Items<'n, 't> {
    #[inline]
    pub fn open(Compare { item, notes }: Compare<'n, 't>) -> Result<Self> {
        require(matches!(item.node(), Node::Array { .. }), Cause::Type)?;
        Ok(Self { rest: item.children(), pool: None, stray: None, notes })
    }

    #[inline]
    pub fn in_order<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let item = self.rest.next().ok_or_else(|| Error::new(Cause::Value))?;
        compare(value, item, self.notes)
    }

    fn in_any_order<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        let (mut tried, start) = (None, self.notes.start);
        if let (None, Some(item)) = (&self.pool, self.rest.peek()) {
            let next = Comparison::of(value, item, start);
            if self.rest.len() == 1 || (next.result.is_ok() && next.notes.is_exact()) {
                self.rest.next();
                return next.keep(self.notes);
            }
            tried = Some(next);
        }
        // Comparing the same pair again would double the work at each level of nested sets.
        let with = |item: Item| {
            let same = tried.filter(|tried| tried.item == item.at);
            same.unwrap_or_else(|| Comparison::of(value, item, start))
        };
        let pool = self.pool.get_or_insert_with(|| Box::new(Pool::new(self.rest.by_ref())));
        if let Some(partner) = pool.take(&serde_json::to_vec(value).unwrap_or_default()) {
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
