//! Bounded retries that mend a response's form and may not change its meaning.
//!
//! ```
//! use anteroom::repair::Attempt;
//! use anteroom::{Contract, Request, Sources};
//!
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! struct Order { title: String, copies: u8 }
//! impl Contract for Order { const NAME: &str = "order"; const VERSION: u32 = 1; type Context = (); }
//!
//! let mut repair = Request::<Order>::new((), Sources::new()).repair(3);
//!
//! let Attempt::Retry(feedback) = repair.submit(r#"{"title": "Rye", "copies": "8"}"#) else { panic!() };
//! assert!(feedback.prompt().contains("/copies"));
//!
//! // The title was not at fault, so it may not change.
//! let Attempt::Rejected(rejection) = repair.submit(r#"{"title": "Oat", "copies": 8}"#) else { panic!() };
//! assert_eq!(rejection.findings()[0].code(), "drifted");
//! ```

mod changes;
mod drift;
mod gist;
mod intent;
mod names;
mod operation;
mod pins;
mod wrappers;

use std::fmt;

use serde_json::Value;

use self::gist::Gist;
use self::pins::Pin;
use crate::audit::Audit;
use crate::contract::{Checked, Contract, Findings, Request, Response};
use crate::rejection::{Finding, Pointer, Rejection, Stage};
use crate::schema::Outline;

/// The attempts at one request. Start it with [`Request::repair`].
pub struct Repair<C: Contract> {
    request: Request<C>,
    attempts_left: u32,
    /// What each readable attempt has settled, the first one first.
    pins: Vec<Pin>,
    first: Option<Value>,
    /// The attempts before the first readable one.
    unreadable: Vec<Gist>,
    /// One of those said something else.
    is_reworded: bool,
    ledger: Vec<Audit>,
}

/// What became of one attempt.
#[derive(Debug)]
#[must_use]
pub enum Attempt<C: Contract> {
    /// It passed every check. [`Checked::repaired`] lists what it changed.
    Checked(Checked<C>),
    /// It has faults of form, and the model may try again.
    Retry(Feedback),
    /// There will be no further attempt.
    Rejected(Rejection),
}

/// What to tell the model: the findings, and nothing from the context or the sources.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feedback(Rejection);

impl<C: Contract> Request<C> {
    /// Starts a repair that takes at most this many attempts, the first one included.
    pub fn repair(&self, max_attempts: u32) -> Repair<C> {
        Repair {
            request: self.clone(),
            attempts_left: max_attempts,
            pins: Vec::new(),
            first: None,
            unreadable: Vec::new(),
            is_reworded: false,
            ledger: Vec::new(),
        }
    }
}

impl<C: Contract> Repair<C> {
    /// Checks an attempt in full, and against the earlier ones.
    ///
    /// Only the stages `input`, `parse` and `schema` lead to a retry. Once an attempt has been
    /// checked or rejected, every further one is rejected as `exhausted`.
    pub fn submit<'a>(&mut self, response: impl Into<Response<'a>>) -> Attempt<C> {
        let Some(left) = self.attempts_left.checked_sub(1) else { return self.exhausted() };
        self.attempts_left = 0;
        let response = response.into();
        let number = u32::try_from(self.ledger.len()).unwrap_or(u32::MAX).saturating_add(1);
        let outcome =
            self.request.run(response, number).and_then(|checked| self.hold_to_pins(checked));
        self.ledger.push(outcome.as_ref().map_or_else(Rejection::audit, Checked::audit));
        match outcome {
            Ok(checked) => Attempt::Checked(checked),
            Err(rejection) if !rejection.stage().is_retryable() => Attempt::Rejected(rejection),
            Err(_) if left == 0 => self.exhausted(),
            Err(rejection) => {
                self.attempts_left = left;
                self.remember(response);
                Attempt::Retry(Feedback(rejection))
            }
        }
    }

    /// One record for each attempt so far, with the stage and the codes that it failed with.
    pub fn ledger(&self) -> &[Audit] {
        &self.ledger
    }

    fn remember(&mut self, response: Response) {
        let Ok(payload) = self.request.payload(response) else { return };
        match self.request.readable(&payload) {
            Some(json) => {
                if let Some(mut pin) = pins::settle::<C>(json.clone()) {
                    self.pins.iter_mut().for_each(|earlier| pins::reconcile(earlier, &mut pin));
                    self.pins.push(pin);
                }
                self.first.get_or_insert(json);
                self.note_rewording(&payload);
            }
            None if self.first.is_none() => {
                let admitted = payload.get(..C::LIMITS.max_bytes()).unwrap_or(&payload);
                self.unreadable.extend(Gist::of(admitted));
            }
            None => {}
        }
    }

    /// Compares the first readable attempt with those before it.
    fn note_rewording(&mut self, readable: &[u8]) {
        self.is_reworded |= !self.unreadable.drain(..).all(|gist| gist.is_kept_by(readable));
    }

    fn hold_to_pins(&mut self, mut checked: Checked<C>) -> Result<Checked<C>, Rejection> {
        let json = checked.to_json();
        let judged = self.pins.iter().map(|pin| drift::judge(pin, &json, checked.evidence()));
        let nulls = judged.collect::<Result<Vec<_>, _>>().map_err(|findings| {
            Findings::reject::<C>(Stage::Repair, findings)
                .after(checked.audit_through(Stage::Source))
        })?;
        self.note_rewording(checked.record().json.as_bytes());

        let mut repaired = Vec::from_iter(self.is_reworded.then(Pointer::default));
        let first = self.first.as_ref().unwrap_or(&json);
        changes::differences(first, &json, &mut Pointer::default(), &mut repaired);
        let nulls = nulls.into_iter().next().filter(|nulls| !nulls.is_empty());
        repaired.extend(
            nulls.filter(|nulls| changes::nulls_matter(&checked, nulls)).unwrap_or_default(),
        );
        repaired.dedup();
        let outline = Outline::of::<C>();
        repaired.iter_mut().for_each(|path| outline.mark_declared_keys(path));
        checked.trail_mut().repaired = repaired;
        Ok(checked)
    }

    fn exhausted(&self) -> Attempt<C> {
        let last =
            self.ledger.last().cloned().unwrap_or_else(|| Audit::of_contract(C::NAME, C::VERSION));
        let message = "expected a valid response within the allowed attempts";
        Attempt::Rejected(Rejection::whole(Stage::Repair, "exhausted", message).after(last))
    }
}

impl Feedback {
    /// The stage that the attempt failed at.
    pub fn stage(&self) -> Stage {
        self.0.stage()
    }

    /// The faults to mend.
    pub fn findings(&self) -> &[Finding] {
        self.0.findings()
    }

    /// A message for the model. The findings stand in it as JSON, so that a key which the model
    /// chose stays a string. Keep it out of logs.
    pub fn prompt(&self) -> String {
        let findings = serde_json::to_string(self.findings()).unwrap_or_default();
        let more = if self.0.has_more() { " There are more faults than are listed." } else { "" };
        format!(
            "Your response was refused. Send the whole JSON value again with the faults below corrected. \
             Keep every other value and every quote exactly as it was.{more}\n{}",
            crate::printable::escape_json_hazards(&findings),
        )
    }
}

impl<C: Contract> fmt::Debug for Repair<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repair").field("ledger", &self.ledger).finish_non_exhaustive()
    }
}
