//! Valid values of a type, from the type alone.
//!
//! `maker` follows the schema, `mend` makes again what the decoder refuses, `tour` steers a run to
//! what chance has missed, and `shrink` makes a failing value small.

mod dice;
mod hint;
mod maker;
mod mend;
mod node;
mod number;
mod pattern;
mod plan;
mod responses;
mod shrink;
mod strategy;
mod text;
mod tour;

pub use self::shrink::Shrinking;
pub use self::strategy::{Values, values};
