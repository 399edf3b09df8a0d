//! Tests for your own contract, from one valid example of it.
//!
//! This module needs the feature `testing`.
//!
//! ```
//! use anteroom::testing::Kit;
//! use anteroom::{Cited, Contract, Request, Sources, types::Int};
//!
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! struct Brief {
//!     pages: Cited<Int<1, 200>>,
//!     #[schemars(with = "Int<0, 5>")] // promised to the model, and enforced by nothing
//!     languages: u8,
//! }
//! impl Contract for Brief { const NAME: &str = "brief"; const VERSION: u32 = 1; type Context = (); }
//!
//! let request = Request::<Brief>::new((), Sources::new().user("mail", "Eight pages, please."));
//! let example = r#"{"pages": {"value": 8, "source_id": "mail", "quote": "Eight pages"}, "languages": 2}"#;
//!
//! let failure = Kit::new(&request, example).run().unwrap_err();
//! assert!(failure.to_string().contains("one above the maximum at /languages"));
//! ```
//!
//! [`values`] is a proptest strategy for any type, and makes a fuzzer's bytes into valid responses.
//! The types in [`types`](crate::types) implement proptest's `Arbitrary`, so `any::<Int<1, 200>>()`
//! is a strategy.

mod action;
mod example;
mod executor;
mod failure;
mod fields;
mod fixtures;
mod guarantees;
mod kit;
mod near_misses;
mod paths;
mod slips;
mod strategies;
mod summary;
mod unwind;
mod values;
mod variants;
mod wrong_values;

pub use self::action::{ActionKit, ActionSummary};
pub use self::example::Example;
pub use self::executor::{Call, Crash, ExecutorKit, ExecutorSummary};
pub use self::failure::Failure;
pub use self::fixtures::run_fixtures;
pub use self::guarantees::{MARKER, fuzz};
pub use self::kit::Kit;
pub use self::summary::{Summary, Untried};
pub use self::values::{Shrinking, Values, values};
