//! The names that a type wrote for one value, as a number.
//!
//! A thousand order lines have one form, so their names need to be looked up in the outline once.

use std::any::type_name;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::class::Class;
use crate::decode::json::tree::{Item, Node};
use crate::schema::Outline;

const SLOT_BITS: u32 = 12;
/// The forms whose names were found declared. One that loses its slot is only looked up again.
static DECLARED: [AtomicU64; 1 << SLOT_BITS] = [const { AtomicU64::new(0) }; 1 << SLOT_BITS];

/// A hash of the type being decoded, of names in its code and of a class, never of text
/// of a response's choosing.
#[derive(Clone, Copy, Default)]
pub(in crate::decode) struct Form(u64);

impl Form {
    /// Where all forms of one type start. An outline never moves.
    #[inline]
    pub fn of(outline: &'static Outline) -> Self {
        Self(0).mix(std::ptr::from_ref(outline).addr())
    }

    /// A name that stands in the program is known by its address.
    #[inline(always)]
    pub fn with_name(self, name: &'static str) -> Self {
        self.mix(name.as_ptr().addr() ^ name.len().rotate_right(8))
    }

    /// The form that stands for the values of one class only.
    #[inline(always)]
    pub fn with_class(self, class: Class) -> Self {
        self.mix(class.id() as usize)
    }

    /// The form of the items of a list that has this form.
    #[inline(always)]
    pub fn items(self) -> Self {
        self.mix(usize::MAX)
    }

    /// The same form inside a wrapper, where other variants may stand beside its own.
    #[inline(always)]
    pub(super) fn inside(self, wrapper: Self) -> Self {
        self.mix(wrapper.0 as usize)
    }

    /// Whether the value is in a class that has been found declared, or is a list of such values.
    #[inline]
    pub(super) fn is_declared_for(self, item: Item) -> bool {
        let has = |form: Self, item: Item| {
            Class::of(item.node()).any(|class| form.with_class(class).is_declared())
        };
        match item.node() {
            Node::Array { .. } => {
                self.items().is_declared() && item.children().all(|child| has(self.items(), child))
            }
            _ => has(self, item),
        }
    }

    pub fn with_text(self, text: &str) -> Self {
        text.bytes().map(usize::from).fold(self.mix(text.len()), Self::mix)
    }

    #[inline(always)]
    fn mix(self, word: usize) -> Self {
        Self((self.0.rotate_left(23) ^ word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    #[inline(always)]
    pub fn is_declared(self) -> bool {
        self.slot().is_some_and(|slot| slot.load(Relaxed) == self.0)
    }

    pub fn remember_as_declared(self) {
        self.slot().into_iter().for_each(|slot| slot.store(self.0, Relaxed));
    }

    #[inline(always)]
    fn slot(self) -> Option<&'static AtomicU64> {
        DECLARED.get((self.0 >> (u64::BITS - SLOT_BITS)) as usize)
    }
}

/// serde's derive writes a tag, and a key of a flattened struct, as a bare `str`. Data comes as a
/// `String` or another type of its own.
#[inline(always)]
pub(super) fn is_name<T: ?Sized>() -> bool {
    type_name::<T>() == "str"
}

/// Whether a type is known to be no enum of a user's, so that its schema hides no variant. A wrong
/// `false` costs only a look-up. The compiler works this out.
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

/// A node whose form is not yet known to be declared.
#[derive(Clone, Copy)]
pub(in crate::decode) struct NewForm {
    pub at: usize,
    pub form: Form,
    /// The form is only a type and a kind of value, as in "`Limit` wrote a number". An untagged
    /// variant and the keys of a map leave no name to go by.
    pub is_nameless: bool,
}
