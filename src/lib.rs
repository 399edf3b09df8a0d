//! anteroom checks a language model's JSON before your application acts on it.
//!
//! A well-formed object can still be wrong, invented or unauthorized. anteroom takes it through named
//! [stages](Stage), with your serde types as the schema. There are three levels, and each is useful without the next:
//!
//! | To | Use | You get |
//! |---|---|---|
//! | Read any serde type strictly | [`decode()`] | The value, or a [`Rejection`] with every fault |
//! | Check values against a document | [`Contract`], [`Request`] and [`Sources`], with [`Found`](struct@Found), [`Labelled`], [`Row`](struct@Row), [`Table`] or [`Cited`] | A [`Checked`] proposal, with a flag on each doubtful value |
//! | Guard an effect | [`Action`], and [`toolbox!`] for an agent | A permit for one effect, or a review for a person |
//!
//! Here a model takes the cash given for a receipt's total:
//!
//! ```
//! use anteroom::{Labelled, Request, Sources};
//!
//! anteroom::label!(Total: ["total"]);
//!
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! struct Receipt {
//!     total: Labelled<f64, Total>,
//! }
//! anteroom::contract!(Receipt, "receipt", 1);
//!
//! let sources = Sources::new().retrieved("scan", "TOTAL 11.25\nCash 20.00");
//! let checked = Request::<Receipt>::new((), sources).check(r#"{"total": 20.00}"#)?;
//! assert_eq!(checked.flags()[0].message(), r#"the source states 11.25 as "TOTAL""#);
//! # Ok::<(), anteroom::Rejection>(())
//! ```
//!
//! The manual, with three walk-throughs, is in the package's `docs` folder.
//! The library does no I/O and reads no clock, so one API serves sync and async code.
//!
//! | Feature | Adds |
//! |---|---|
//! | `page` | The review page, in the module `page` |
//! | `cli` | The `anteroom` command, and the module `cli`, which gives your own contract the same commands |
//! | `testing` | The module `testing`: property tests, fixtures and fuzz targets for your own contract |
//! | `rust_decimal`, `chrono`, `jiff`, `jiff02`, `time` | That crate's decimals, dates, times of day and date-times in a [`Found`](struct@Found) or a [`Cited`]. `jiff` is for its version 1, and `jiff02` for 0.2 |
//! | `url` | Decoding of a URL that the url crate respells, such as a host that it writes in punycode |

// Marks each item that needs a feature. Only docs.rs sets `docsrs`, and it builds on nightly.
#![cfg_attr(docsrs, feature(doc_cfg))]

pub mod action;
mod args;
pub mod audit;
#[cfg(feature = "cli")]
pub mod cli;
mod contract;
mod debug_checks;
mod decode;
mod digest;
pub mod evidence;
pub mod inquiry;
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
#[cfg(debug_assertions)]
#[doc(hidden)]
pub use debug_checks::steps;
pub use decode::{Decoded, Leniency, Limits, decode, decode_value};
pub use digest::Digest;
#[doc(no_inline)]
pub use evidence::{Cited, Found, Labelled, Row, Sources, Table};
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
        harden_a_tool "docs/harden-a-tool.md"
        extract_an_invoice "docs/extract-an-invoice.md"
        serde_attributes "docs/serde.md"
        contracts "docs/contracts.md"
        evidence "docs/evidence.md"
        found "docs/found.md"
        arguments "docs/arguments.md"
        actions "docs/actions.md"
        agents "docs/agents.md"
        conversations "docs/conversations.md"
        providers "docs/providers.md"
        testing "docs/testing.md"
        testing_actions "docs/testing-actions.md"
        command "docs/command.md"
        proofs "tests/compile_fail/proofs.md"
    }
}
