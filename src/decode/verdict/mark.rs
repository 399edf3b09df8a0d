//! Finds the node of the response that a value inside a proposal was read from.
//!
//! A value writes itself with a number, its ticket, and writing back notes the node that the ticket
//! lands on. serde may buffer a value and write it later, and a set may be written in any order, so
//! the ticket has to travel with the value. Only the name of a newtype can do that without changing
//! the JSON: the ticket 0x2c is written as `Mark(Digit2(DigitC(value)))`.

use serde::{Serialize, Serializer};

const MARK: &str = "$anteroom::Mark";
const DIGIT: &str = "$anteroom::Digit";

macro_rules! digits {
    ($($digit:literal)*) => { [$(concat!("$anteroom::Digit", $digit)),*] };
}

const DIGITS: [&str; 16] = digits!(0 1 2 3 4 5 6 7 8 9 'A' 'B' 'C' 'D' 'E' 'F');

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

struct Digits<'a, T: ?Sized> {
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
        let left = (usize::BITS - ticket.leading_zeros()).div_ceil(4);
        serializer.serialize_newtype_struct(MARK, &Digits { ticket, left, value })
    }
}

impl<T: Serialize + ?Sized> Serialize for Digits<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(left) = self.left.checked_sub(1) else { return self.value.serialize(serializer) };
        let name = DIGITS.get(self.ticket >> (4 * left) & 0xf).unwrap_or(&DIGIT);
        serializer.serialize_newtype_struct(name, &Self { left, ..*self })
    }
}

/// Takes note of a newtype's name that was written at `node`.
#[inline]
pub(in crate::decode) fn note(marks: &mut Vec<Mark>, name: &str, node: usize) {
    if name == MARK {
        marks.push(Mark { ticket: 0, node });
    } else if let Some(digit) =
        name.strip_prefix(DIGIT).and_then(|digit| digit.chars().next()?.to_digit(16))
        && let Some(mark) = marks.last_mut()
    {
        mark.ticket = mark.ticket << 4 | digit as usize;
    }
}
