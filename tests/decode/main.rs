//! Bytes to a type, through the public interface.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::string_slice, clippy::unwrap_used)]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod agreement;
mod bounds;
mod findings;
mod forms;
mod hidden;
mod holes;
mod leniency;
mod limits;
mod logs;
mod numbers;
mod respelling;
mod syntax;
mod work;
mod write_back;
