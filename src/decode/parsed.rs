//! Input that another library has already parsed.

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::limits::Limits;
use crate::rejection::Rejection;
use crate::rejection::audit::Normalization;

/// A value that was decoded from parsed JSON, or with a [`Leniency`](crate::Leniency). In parsed JSON,
/// repeated keys could not be checked: the earlier parser kept one of each, and left no trace.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded<T> {
    /// The decoded value.
    pub value: T,
    /// The leniency that the response needed.
    pub normalized: &'static [Normalization],
}

impl<T> fmt::Debug for Decoded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoded").finish_non_exhaustive()
    }
}

/// The value's compact JSON, so that it takes the same path as bytes. Writing stops at the first
/// limit that is passed, since neither the size nor the depth of a `Value` has any bound.
pub(crate) fn respell(value: &impl Serialize, limits: &Limits) -> Result<Vec<u8>, Rejection> {
    let mut output = Bounded { bytes: Vec::new(), limit: limits.max_bytes() };
    let nesting = Nesting { levels_left: limits.max_depth() };
    let written =
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut output, nesting));
    match written.map_err(|error| error.io_error_kind()) {
        Ok(()) => Ok(output.bytes),
        Err(Some(io::ErrorKind::FileTooLarge)) => Err(limits.too_large()),
        Err(_) => Err(limits.too_deep()),
    }
}

struct Bounded {
    bytes: Vec<u8>,
    limit: usize,
}

impl Write for Bounded {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + more.len() > self.limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.write(more)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.bytes.flush()
    }
}

struct Nesting {
    levels_left: usize,
}

impl Nesting {
    fn open<W: Write + ?Sized>(&mut self, output: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.levels_left = self.levels_left.checked_sub(1).ok_or(io::ErrorKind::InvalidData)?;
        output.write_all(bracket)
    }

    fn close<W: Write + ?Sized>(&mut self, output: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.levels_left += 1;
        output.write_all(bracket)
    }
}

impl Formatter for Nesting {
    fn begin_array<W: Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        self.open(output, b"[")
    }
    fn end_array<W: Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        self.close(output, b"]")
    }
    fn begin_object<W: Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        self.open(output, b"{")
    }
    fn end_object<W: Write + ?Sized>(&mut self, output: &mut W) -> io::Result<()> {
        self.close(output, b"}")
    }
}
