//! Valid values of a type, from the type alone.
//!
//! proptest makes and shrinks each string, and shrinks each number. The rest is what it cannot do for
//! a type that is known only at run time: `generator` follows the schema, `retry` makes again just the
//! part that the type refuses, `coverage` steers a run to what chance has missed, and `shrink` drops
//! items and variants.

mod coverage;
mod generator;
mod node;
mod number;
pub(super) mod pattern;
mod plan;
mod random;
mod responses;
mod retry;
mod shrink;
mod strategy;
mod text;

pub(super) use self::random::Random;
pub use self::shrink::Shrinking;
pub use self::strategy::{Values, values};
