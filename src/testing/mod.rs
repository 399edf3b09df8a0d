//! Tests for your own contract, from one valid example of it.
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
//! The types in [`types`](crate::types) implement proptest's `Arbitrary`, so `any::<Int<1, 200>>()`
//! is a strategy.

mod failure;
mod fixtures;
mod guarantees;
mod kit;
mod misses;
mod sample;
mod slots;
mod strategies;
mod values;

pub use self::failure::Failure;
pub use self::fixtures::run_fixtures;
pub use self::guarantees::{MARKER, fuzz};
pub use self::kit::{Kit, Summary};
pub use self::values::{Shrinking, Values, values};
