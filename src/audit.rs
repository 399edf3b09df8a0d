//! A record of an outcome that can be stored or logged, because it holds no content.

pub use crate::rejection::audit::{Audit, Entry, Normalization};
