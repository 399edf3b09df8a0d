//! anteroom stands between a language model's JSON and your application.
//!
//! A well-formed object can still be wrong, invented or unauthorized. anteroom takes untrusted bytes
//! through separate, named [stages](Stage), so that nothing a model wrote acts on its own authority.
//! Your serde types are the contract. There are three levels, and each is useful without the next:
//!
//! 1. [`decode()`] reads any serde type strictly, and reports every fault at once.
//! 2. A [`Contract`] adds rules, and values that must be [`Found`] in the sources or [`Cited`] from them. A [`Request`] checks responses against it.
//! 3. An [`Action`] adds trusted facts, authorization and review, and ends in a permit for one effect.
//!
//! ```
//! use anteroom::{Cited, Contract, Request, Sources, types::Int};
//!
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! struct Brief {
//!     pages: Cited<Int<1, 200>>,
//! }
//!
//! impl Contract for Brief {
//!     const NAME: &str = "brief";
//!     const VERSION: u32 = 1;
//!     type Context = ();
//! }
//!
//! let request = Request::<Brief>::new((), Sources::new().user("mail", "We need eight pages."));
//! let checked = request.check(r#"{"pages": {"value": 9, "source_id": "mail", "quote": "eight pages"}}"#)?;
//! assert_eq!(checked.flags()[0].message(), "the quote states 8");
//! # Ok::<(), anteroom::Rejection>(())
//! ```
//!
//! The library does no I/O and reads no clock, so one API serves sync and async code.
//!
//! | Feature | Adds |
//! |---|---|
//! | `page` | The review page, in the module `page` |
//! | `cli` | The `anteroom` command, and the module `cli`, which gives your own contract the same commands |
//! | `testing` | The module `testing`: property tests, fixtures and fuzz targets for your own contract |
//! | `rust_decimal`, `chrono`, `jiff`, `jiff02`, `time` | That crate's decimals, dates and times of day in a [`Cited`]. `jiff` is for its version 1, and `jiff02` for 0.2 |

pub mod action;
mod args;
pub mod audit;
#[cfg(feature = "cli")]
pub mod cli;
mod contract;
mod decode;
mod digest;
pub mod evidence;
pub mod inquiry;
mod invariant;
#[cfg(feature = "page")]
pub mod page;
mod printable;
pub mod provider;
mod rejection;
pub mod repair;
mod schema;
#[cfg(feature = "testing")]
pub mod testing;
mod text;
pub mod tools;
pub mod types;

#[doc(no_inline)]
pub use action::Action;
pub use args::Args;
pub use contract::{Checked, Contract, Findings, NewFinding, NewFlag, Request, Response, Task};
pub use decode::{Decoded, Leniency, Limits, decode, decode_value};
pub use digest::Digest;
#[doc(no_inline)]
pub use evidence::{Cited, Found, Row, Sources};
pub use rejection::{Fault, Finding, Pointer, PointerError, Position, Rejection, Stage, code};
pub use schema::schema;

/// Runs the Rust samples of these pages as tests.
#[cfg(doctest)]
mod pages {
    macro_rules! pages {
        ($($name:ident $path:literal)*) => {$(
            #[doc = include_str!(concat!("../", $path))]
            mod $name {}
        )*};
    }

    pages! {
        readme "README.md"
        getting_started "docs/getting-started.md"
        contracts "docs/contracts.md"
        evidence "docs/evidence.md"
        found "docs/found.md"
        actions "docs/actions.md"
        agents "docs/agents.md"
        providers "docs/providers.md"
        testing "docs/testing.md"
        testing_actions "docs/testing-actions.md"
        command "docs/command.md"
        proofs "tests/compile_fail/proofs.md"
    }
}
