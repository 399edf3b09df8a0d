//! Keeps one value for each type, and finds it again without a lock.
//!
//! Rust has no generic statics. This is a hash table that only grows: each bucket is a chain of
//! cells that are written once.

use std::any::{TypeId, type_name};
use std::sync::OnceLock;

const BUCKETS: usize = 64;

type Link<V> = OnceLock<Box<Entry<V>>>;

pub(crate) struct ByType<V>([Link<V>; BUCKETS]);

struct Entry<V> {
    id: TypeId,
    value: V,
    next: Link<V>,
}

impl<V> ByType<V> {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; BUCKETS])
    }

    #[inline]
    pub fn get_or_init<T: 'static>(&self, build: fn() -> V) -> &V {
        let (id, [first, ..]) = (TypeId::of::<T>(), &self.0);
        // The length of a type's name is known at compile time.
        let mut link = self.0.get(type_name::<T>().len() % BUCKETS).unwrap_or(first);
        loop {
            let entry = link.get().unwrap_or_else(|| {
                // Built outside the cell, since a type's schema may itself call the decoder.
                let entry = Box::new(Entry { id, value: build(), next: OnceLock::new() });
                link.get_or_init(|| entry)
            });
            if entry.id == id {
                return &entry.value;
            }
            link = &entry.next;
        }
    }
}
