//! Finds the node of the response that a value inside a proposal was read from.
//!
//! A value writes itself with a number, its ticket, and writing back notes the node that the ticket
//! lands on. serde may buffer a value and write it later, and a set may be written in any order, so
//! the ticket has to travel with the value. Only the name of a newtype can do that without changing
//! the JSON: the ticket 6 is written as `Mark(One(One(Zero(value))))`.

use serde::{Serialize, Serializer};

const MARK: &str = "$anteroom::Mark";
const ZERO: &str = "$anteroom::Zero";
const ONE: &str = "$anteroom::One";

/// A ticket, and the node that it landed on.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub ticket: usize,
    pub node: usize,
}

/// Serializes as `value` does. Without a ticket, it leaves no mark.
pub(crate) struct Marked<'a, T: ?Sized> {
    pub ticket: Option<usize>,
    pub value: &'a T,
}

struct Bits<'a, T: ?Sized> {
    ticket: usize,
    left: u32,
    value: &'a T,
}

impl<T: Serialize + ?Sized> Serialize for Marked<'_, T> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { ticket: Some(ticket), value } = *self else {
            return self.value.serialize(serializer);
        };
        let left = usize::BITS - ticket.leading_zeros();
        serializer.serialize_newtype_struct(MARK, &Bits { ticket, left, value })
    }
}

impl<T: Serialize + ?Sized> Serialize for Bits<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(left) = self.left.checked_sub(1) else { return self.value.serialize(serializer) };
        let name = if self.ticket >> left & 1 == 1 { ONE } else { ZERO };
        serializer.serialize_newtype_struct(name, &Self { left, ..*self })
    }
}

/// Takes note of a newtype's name that was written at `node`.
#[inline]
pub(in crate::decode) fn note(marks: &mut Vec<Mark>, name: &str, node: usize) {
    match (name, marks.last_mut()) {
        (MARK, _) => marks.push(Mark { ticket: 0, node }),
        (ZERO | ONE, Some(mark)) => mark.ticket = mark.ticket << 1 | usize::from(name == ONE),
        _ => {}
    }
}
