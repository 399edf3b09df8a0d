//! Contracts, providers, the page, the test kit and the command, through the public interface.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::string_slice, clippy::unwrap_used)]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod cli;
mod contract;
mod fixtures;
mod fuzzing;
mod kit;
mod kit_values;
mod locale;
mod page;
mod planted;
mod provider;
mod scale;
mod types;
mod values;
