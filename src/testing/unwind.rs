//! Turns a panic in the application's code into a result.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// What `run` gives, or the message of its panic. Nothing that it touched is relied on afterwards.
pub(super) fn attempt<T>(run: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").into()
    })
}
