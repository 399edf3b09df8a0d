//! Pairs the members that a struct or a map writes with those of an object, each at most once.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use super::notes::{Gap, Notes, Result, require};
use crate::decode::json::keys::KeySet;
use crate::decode::json::tree::Item;
use crate::decode::matching::equivalence::Canonical;
use crate::decode::mismatch::Cause;
use crate::schema::{Member, Shape, ShapeId};

/// Members up to which a scan finds a key faster than an index does. One bit each marks them taken.
const SCANNED: usize = 32;

pub(super) struct Members<'n, 't> {
    object: Item<'t>,
    /// The first key that has not been passed in order, and how many there are from it on.
    next: Item<'t>,
    left: usize,
    /// Which of those were taken out of order, when they are few.
    taken: u32,
    /// Those that are not yet taken, when they are many.
    index: Option<Box<KeySet<'t>>>,
    /// How many more may be taken in order: all that are left, until one is taken out of order.
    in_order: usize,
    lacks_member: bool,
    /// The declared members that a struct has yet to write.
    declared: &'static [Member],
    /// A map has none, unless it stands for a struct with `flatten` or for a tagged variant.
    has_names: bool,
    /// A type of the user's writes this map.
    is_users_map: bool,
    /// The value that goes with the key that a map has just written.
    pub pending: Option<Item<'t>>,
    /// Once a map has written a key that the response does not spell so.
    respelled: Option<Box<Respelled<'t>>>,
    pub notes: &'n mut Notes,
}

struct Respelled<'t> {
    /// The response's keys, last first.
    by_canonical: HashMap<Canonical, Vec<Item<'t>>>,
}

impl<'n, 't> Members<'n, 't> {
    #[inline]
    pub fn of_struct(
        object: Item<'t>,
        declared: Option<ShapeId>,
        notes: &'n mut Notes,
    ) -> Result<Self> {
        let (declared, is_plain) = match notes.only_shape(declared) {
            Some((Shape::Object { members, .. }, tags)) => (members.as_slice(), tags.is_empty()),
            _ => (&[][..], false),
        };
        if !is_plain {
            notes.note_suspect(object, true);
        }
        Ok(Self { declared, has_names: true, ..Self::map(object, notes, false)? })
    }

    #[inline]
    pub fn map(object: Item<'t>, notes: &'n mut Notes, is_users_map: bool) -> Result<Self> {
        require(object.is_object(), Cause::Type)?;
        Ok(Self { is_users_map, ..Self::over(object.children().len() / 2, object, notes) })
    }

    /// What is declared for the member that a struct writes next. A struct that writes just the declared
    /// members, in their order, hides none and needs no look-up. That saves a sixth of a decode.
    #[inline(always)]
    pub fn declared(&mut self, name: &str) -> Option<ShapeId> {
        if let [next, rest @ ..] = self.declared
            && next.name == name
        {
            self.declared = rest;
            return Some(next.shape);
        }
        if self.has_names {
            self.notes.note_suspect(self.object, true);
        }
        None
    }

    /// A key of the type `K` may be a variant that the schema hides.
    #[inline(always)]
    pub fn note_key<K: ?Sized>(&mut self) {
        self.notes.note_nameless::<K>(self.object);
    }

    #[inline(always)]
    pub fn note_names(&mut self) {
        if !std::mem::replace(&mut self.has_names, true) {
            self.notes.note_suspect(self.object, true);
        }
    }

    /// With `arbitrary_precision`, serde_json writes a number as a struct around its spelling.
    pub fn number(object: Item<'t>, notes: &'n mut Notes) -> Self {
        Self::over(0, object, notes)
    }

    #[inline]
    fn over(left: usize, object: Item<'t>, notes: &'n mut Notes) -> Self {
        let next = Item { at: object.at + 1, ..object };
        Self {
            object,
            next,
            left,
            taken: 0,
            index: None,
            in_order: left,
            lacks_member: false,
            declared: &[],
            has_names: false,
            is_users_map: false,
            pending: None,
            respelled: None,
            notes,
        }
    }

    #[inline]
    pub fn next_in_order(&self) -> Option<Item<'t>> {
        (self.in_order != 0).then_some(self.next)
    }

    #[inline(always)]
    pub fn advance(&mut self) -> Item<'t> {
        let value = self.next.value();
        self.in_order -= 1;
        (self.next, self.left) = (value.after(), self.in_order);
        value
    }

    /// The value under `name`. A member is only ever taken once.
    #[inline(always)]
    pub fn take(&mut self, name: &str) -> Option<Item<'t>> {
        match self.next_in_order() {
            Some(key) if key.is(name) => Some(self.advance()),
            _ => self.take_out_of_order(name),
        }
    }

    #[inline(never)]
    fn take_out_of_order(&mut self, name: &str) -> Option<Item<'t>> {
        if self.left > SCANNED {
            return self.take_indexed(name);
        }
        let (bit, key) = self.keys_from_next().enumerate().find(|(_, key)| key.is(name))?;
        let before = self.taken;
        (self.taken, self.in_order) = (before | 1 << bit, 0);
        (before != self.taken).then(|| key.value())
    }

    #[inline(never)]
    fn take_indexed(&mut self, name: &str) -> Option<Item<'t>> {
        self.in_order = 0;
        let keys = self.keys_from_next();
        let index = self.index.get_or_insert_with(|| {
            let mut index = Box::new(KeySet::with_capacity(self.object.tree, keys.len()));
            keys.for_each(|key| _ = index.insert(key));
            index
        });
        index.take(name).map(Item::value)
    }

    pub fn take_written(&mut self, key: Value) -> Option<Item<'t>> {
        let name = if let Value::String(name) = key { name } else { key.to_string() };
        self.take(&name).or_else(|| self.take_respelled(name))
    }

    /// The value under a key that came back in another spelling.
    #[cold]
    fn take_respelled(&mut self, written: String) -> Option<Item<'t>> {
        let mut respelled = self.respelled.take().unwrap_or_else(|| {
            let mut by_canonical = HashMap::<_, Vec<_>>::new();
            for key in self.keys_from_next().collect::<Vec<_>>().into_iter().rev() {
                by_canonical.entry(Canonical::of(key.name())).or_default().push(key);
            }
            Box::new(Respelled { by_canonical })
        });
        let alike = respelled.by_canonical.get_mut(&Canonical::of(&written));
        let item = alike
            .and_then(|keys| std::iter::from_fn(|| keys.pop()).find_map(|k| self.take(k.name())));
        self.respelled = Some(respelled);
        self.notes.respelled.extend(item.map(|value| (value.at - 1, written)));
        item
    }

    #[inline]
    fn keys_from_next(&self) -> impl ExactSizeIterator<Item = Item<'t>> + Clone + use<'t> {
        let mut next = self.next;
        (0..self.left).map(move |_| {
            let key = next;
            next = key.value().after();
            key
        })
    }

    #[cold]
    pub fn lacking<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        if self.object.is_object() {
            self.lacks_member = true;
            return Ok(());
        }
        let spelling = serde_json::to_value(value).unwrap_or_default();
        let number = spelling.as_str().and_then(|text| text.parse().ok());
        require(number.is_some() && number == self.object.node().float(), Cause::Value)
    }

    /// A member with `skip_serializing_if` may be absent, or hold the value that it is skipped for.
    #[inline]
    pub fn skip(&mut self, name: &'static str) {
        let Some(item) = self.take(name) else { return };
        if item.is_container() || !item.is_empty() {
            self.notes
                .gaps
                .push(Gap::Leftover { object: self.object.at as u32, key: item.at as u32 - 1 });
        }
    }

    #[inline(always)]
    pub fn finish(mut self) -> Result {
        if self.left != self.taken.count_ones() as usize || self.lacks_member {
            self.note_gaps();
        }
        if self.is_users_map && !self.has_names {
            self.notes.note_suspect(self.object, false);
        }
        Ok(())
    }

    #[inline(never)]
    fn note_gaps(&mut self) {
        let object = self.object.at as u32;
        if self.lacks_member {
            self.notes.gaps.push(Gap::Absent { object });
        }
        for (bit, key) in self.keys_from_next().enumerate() {
            let is_left = match &self.index {
                Some(index) => index.contains(key),
                None => self.taken.unbounded_shr(bit as u32) & 1 == 0,
            };
            if is_left {
                self.notes.gaps.push(Gap::Leftover { object, key: key.at as u32 });
            }
        }
    }
}
