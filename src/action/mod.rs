//! From a checked proposal to a permit for one effect.
//!
//! Each step takes the proof of the one before it by value, so none can be skipped or used twice:
//!
//! [`Checked`] → [`Verified`] → [`Authorized`] → [`Approved`] → [`Permit`] → [`Receipt`]
//!
//! Have your executor take a [`Permit`], and nothing unchecked, unauthorized or unreviewed can reach
//! it. The library does no I/O and reads no clock: you load facts and receipts between the steps.
//!
//! ```
//! use std::time::SystemTime;
//! use anteroom::action::{Begin, Permit, Route};
//! use anteroom::evidence::Evidence;
//! use anteroom::{Action, Contract, Fault, Findings, Request, Sources};
//!
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! struct Close { ticket: u32 }
//!
//! impl Contract for Close { const NAME: &str = "close"; const VERSION: u32 = 1; type Context = (); }
//!
//! impl Action for Close {
//!     type Facts = bool; // whether the ticket is open
//!     type Principal = str;
//!
//!     fn verify(&self, _: &(), is_open: &bool, findings: &mut Findings) {
//!         findings.require(*is_open, "/ticket", "not_open", "expected an open ticket");
//!     }
//!     fn authorize(&self, role: &str, _: &bool, _: &Evidence) -> Result<(), Fault> {
//!         if role == "agent" { Ok(()) } else { Err(Fault::new("forbidden", "expected an agent")) }
//!     }
//!     fn needs_review(&self, _: &bool) -> bool { false }
//! }
//!
//! let request = Request::<Close>::for_operation("op-1", (), Sources::new());
//! let route = request.check(r#"{"ticket": 42}"#)?.verify(true)?.authorize("agent")?.route();
//!
//! let Route::Approved(approved) = route else { panic!("store the pending review") };
//! let Begin::Execute(permit) = approved.begin(None, true, SystemTime::now())? else { panic!("done before") };
//! let receipt = permit.finish("closed");
//!
//! let retry = request.check(r#"{"ticket": 42}"#)?.replay("agent", Some(receipt))?;
//! assert_eq!(retry.unwrap().receipt.result(), "closed");
//! # Ok::<(), anteroom::Rejection>(())
//! ```

mod binding;
mod caller;
mod chain;
mod consent;
mod format;
mod format_1;
mod history;
mod marks;
mod permit;
mod receipt;
mod resume;
mod review;
mod step;

use serde::Serialize;

pub use self::caller::Caller;
pub use self::chain::{Approved, Authorized, Route, Verified};
pub use self::consent::Question;
pub use self::history::Hold;
pub(crate) use self::history::{History, Link, Log, Turn};
pub use self::permit::{Begin, Permit, Replay};
pub use self::receipt::Receipt;
pub use self::review::{Decision, PendingFlag, PendingReview};
pub use self::step::{Parked, Step};
#[cfg(doc)]
use crate::Checked;
use crate::contract::{Contract, Findings};
use crate::evidence::Evidence;
use crate::rejection::Fault;

/// A contract whose proposals ask for an effect.
pub trait Action: Contract {
    /// The trusted state that the proposal must agree with, as the application loads it.
    ///
    /// Approval is bound to a digest of it. Hold all that the decision depends on, such as a
    /// revision number, and nothing that changes by itself, such as the time.
    type Facts: Serialize;
    /// Who is asking, as the application has authenticated them. A decision or a receipt holds for
    /// that caller only.
    type Principal: Caller + ?Sized;

    /// The part of the context that says whose operation it is, such as a tenant or an account. A
    /// decision or a receipt holds in that scope only. The rest of the context, such as today's date,
    /// may change while a review waits.
    fn scope(context: &Self::Context) -> Option<String> {
        let _ = context;
        None
    }

    /// The stage `reference`: the records exist, and are in a state that allows this.
    fn verify(&self, context: &Self::Context, facts: &Self::Facts, findings: &mut Findings);

    /// The stage `authorization`. The evidence tells what was cited from the user and what was retrieved.
    ///
    /// If `verify` has [shared](Findings::require_shared) a finding, this runs on the facts that it
    /// refused, to say whether the caller may know. So refuse here too if the record is missing.
    ///
    /// # Errors
    ///
    /// Why this principal may not do it.
    fn authorize(
        &self,
        principal: &Self::Principal,
        facts: &Self::Facts,
        evidence: &Evidence,
    ) -> Result<(), Fault>;

    /// Whether a person must decide. A flag, an edit, a repair that changed a value, or a toolbox's
    /// [`Hold`] overrides a `false`.
    fn needs_review(&self, facts: &Self::Facts) -> bool {
        let _ = facts;
        true
    }
}
