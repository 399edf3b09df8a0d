//! What cannot fail unless this library has a bug.

/// Stops a debug build, so that tests find the bug. A release build goes on with an empty value,
/// since no input may cause a panic.
#[track_caller]
pub(crate) fn debug_expect<T: Default>(value: Option<T>, invariant: &str) -> T {
    debug_assert!(value.is_some(), "broken invariant: {invariant}");
    value.unwrap_or_default()
}

pub(crate) use debug_expect as assured;
