//! Contracts: a type's rules and quotes, checked against what the application trusts.

mod check;
mod checked;
#[cfg(any(feature = "cli", feature = "testing"))]
mod context_file;
mod digests;
mod findings;
mod operation;
mod request;
mod response;
mod task;
mod unwrap;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::checked::Checked;
pub(crate) use self::checked::Reviewed;
#[cfg(any(feature = "cli", feature = "testing"))]
pub(crate) use self::context_file::read_context;
pub use self::findings::{Findings, NewFinding, NewFlag};
pub(crate) use self::operation::derived_id;
pub use self::request::Request;
pub use self::response::Response;
pub use self::task::Task;
use crate::decode::{Leniency, Limits};
use crate::evidence::{Locale, References};

/// What a model must hand over, beyond the shape that the type already gives.
///
/// ```
/// use anteroom::types::{Date, Int};
/// use anteroom::{Cited, Contract, Findings, Request, Sources, Stage};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Order {
///     copies: Cited<Int<1, 500>>,
///     due: Date,
/// }
///
/// impl Contract for Order {
///     const NAME: &str = "order";
///     const VERSION: u32 = 1;
///     type Context = Date; // today
///
///     fn rules(&self, today: &Date, findings: &mut Findings) {
///         findings.require(self.due >= *today, "/due", "in_the_past", "expected today or later");
///     }
/// }
///
/// let request = Request::<Order>::new("2027-01-10".parse()?, Sources::new().user("mail", "40 copies"));
/// let late = r#"{"copies": {"value": 40, "source_id": "mail", "quote": "40 copies"}, "due": "2027-01-09"}"#;
/// assert_eq!(request.check(late).unwrap_err().stage(), Stage::Business);
/// # Ok::<(), anteroom::Fault>(())
/// ```
pub trait Contract: Serialize + DeserializeOwned + JsonSchema + 'static {
    /// A stable name. Stored reviews, receipts and audit records hold it.
    const NAME: &'static str;
    /// Raise it when the shape or the meaning changes. A decision on one version does not hold for another.
    const VERSION: u32;
    /// How much work a response may cause.
    const LIMITS: Limits = Limits::DEFAULT;
    /// Whether a response may leave members out or use aliases. Rules, evidence, the page, digests
    /// and stored reviews then see it with every member filled in, under its declared name.
    const LENIENCY: Leniency = Leniency::Strict;
    /// How the sources write numbers and dates. A [`Source`](crate::evidence::Source) may have its own.
    /// With neither, a spelling that depends on it is flagged. Write one as `Some(anteroom::locale!("pl-PL"))`.
    const LOCALE: Option<Locale> = None;
    /// Whether the proposal must use every number, date and time that the user states. If so, one that no
    /// value uses, wrapped or not, gets the proposal the flag `omitted`. It catches the 10 that a model
    /// misses in "8 pages, no, make that 10".
    const COMPLETE: bool = false;
    /// What the model is to do, for the [`Task`].
    const INSTRUCTIONS: &'static str = "Propose one JSON value from what the sources say.";

    /// Strings by which the contract says that a value is not known, such as a variant `"unknown"`.
    /// The command's `report` counts them with the nulls.
    const UNKNOWN: &'static [&'static str] = &[];

    /// Values from the application that the rules rely on. [`Request::task`] shows them to the model,
    /// so keep secrets out, or mark them `#[serde(skip)]`.
    type Context;

    /// The stage `business`: rules over the value and the trusted context.
    fn rules(&self, context: &Self::Context, findings: &mut Findings) {
        let _ = (context, findings);
    }

    /// For a contract that lists its quotes apart from its values: which values need a quote, and
    /// which quotes there are. Every [`Cited`](crate::Cited) is checked without this.
    fn references<'a>(&'a self, references: &mut References<'a>) {
        let _ = references;
    }
}

/// Makes a type a [`Contract`] with this name and version, and no context or rules.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Search { query: String }
/// anteroom::contract!(Search, "search", 1);
///
/// let request = anteroom::Request::<Search>::new((), anteroom::Sources::new());
/// assert_eq!(request.check(r#"{"query": "rye"}"#)?.proposal().query, "rye");
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[macro_export]
macro_rules! contract {
    ($type:ty, $name:expr, $version:expr $(,)?) => {
        impl $crate::Contract for $type {
            const NAME: &'static str = $name;
            const VERSION: u32 = $version;
            type Context = ();
        }
    };
}
