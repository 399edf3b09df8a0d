//! The first fault of a tree, which is all that the verdict knows of a refusal.

use crate::rejection::Fault;

#[derive(Clone, Copy, Debug)]
pub(super) struct Mismatch {
    pub cause: Cause,
    /// The innermost node that the error came out of. Inside a value that serde buffers, such as a
    /// tagged enum, this is the whole value.
    pub at: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Cause {
    Type,
    Value,
    Missing(&'static str),
    Unknown,
    /// The type read a member, and would not write it back.
    Dropped,
    /// The type read a string, and wrote back one with another meaning.
    Changed,
    /// The value breaks what the outline declares, whether or not the type would read it.
    Bound,
    Validator(Fault),
}
