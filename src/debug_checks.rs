//! Checks and counts that only a debug build makes, so that tests find a bug of this library.

/// Stops a debug build, so that tests find the bug. A release build goes on with an empty value,
/// since no input may cause a panic.
#[track_caller]
pub(crate) fn debug_expect<T: Default>(value: Option<T>, invariant: &str) -> T {
    debug_assert!(value.is_some(), "broken invariant: {invariant}");
    value.unwrap_or_default()
}

#[cfg(debug_assertions)]
thread_local! {
    static STEPS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

/// Counts work on a source's structure, in a debug build. Tests and fuzzers hold it to the input's size.
#[inline]
pub(crate) fn count_steps(_count: usize) {
    #[cfg(debug_assertions)]
    STEPS.set(STEPS.get().wrapping_add(_count as u64));
}

/// The steps that this thread has counted. Only differences mean anything.
#[cfg(debug_assertions)]
pub fn steps() -> u64 {
    STEPS.get()
}
