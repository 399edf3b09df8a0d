//! Bounded retries that mend a response's form and may change only what was faulty.
//!
//! A retry may differ from the last readable attempt only at the paths of that attempt's findings.
//! Even there, a tag may only be completed, a quote only cut, and a list of the wrong length keeps
//! its items. After an attempt that did not parse, or was wrapped as a whole, the next starts afresh.
//! Start with [`Request::repair`], and give each response to [`Repair::submit`].

mod drift;
mod faults;

use std::collections::HashSet;
use std::fmt;

use serde_json::Value;

use self::drift::Changes;
use self::faults::{Faults, is_wrapped};
use crate::audit::Audit;
use crate::contract::{Checked, Contract, Findings, Request, Response};
use crate::decode::Limits;
use crate::rejection::{Finding, Pointer, Rejection, Segment, Stage};
use crate::schema::Outline;

/// Faults of one attempt that a retry may mend. It is more than the model is shown, so that mending
/// further faults of the same kind is no drift.
const MAX_FAULTS: usize = 10_000;

/// The attempts at one request. Start it with [`Request::repair`].
pub struct Repair<C: Contract> {
    request: Request<C>,
    attempts_left: u32,
    /// The previous attempt, unless the next one starts afresh.
    last: Option<(Value, Faults)>,
    /// The first attempt, unless a later one started afresh.
    first: Option<Value>,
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
        let request = self.clone();
        Repair { request, attempts_left: max_attempts, last: None, first: None, ledger: Vec::new() }
    }
}

impl<C: Contract> Repair<C> {
    /// Checks an attempt in full, and against the one before it.
    ///
    /// Only the stages `input`, `parse` and `schema` lead to a retry. Once an attempt has been
    /// checked or rejected, every further one is rejected as `exhausted`.
    pub fn submit<'a>(&mut self, response: impl Into<Response<'a>>) -> Attempt<C> {
        let Some(left) = self.attempts_left.checked_sub(1) else { return self.exhausted() };
        self.attempts_left = 0;
        let response = response.into();
        let number = u32::try_from(self.ledger.len()).unwrap_or(u32::MAX).saturating_add(1);
        let outcome = match self.request.run(response, number) {
            Ok(checked) if number > 1 => self.accept(response, checked),
            Err(rejection) if rejection.stage().is_retryable() && left > 0 => {
                self.remember(response, &rejection).and(Err(rejection))
            }
            outcome => outcome,
        };
        self.ledger.push(outcome.as_ref().map_or_else(Rejection::audit, Checked::audit));
        match outcome {
            Ok(checked) => Attempt::Checked(checked),
            Err(rejection) if !rejection.stage().is_retryable() => Attempt::Rejected(rejection),
            Err(_) if left == 0 => self.exhausted(),
            Err(rejection) => {
                self.attempts_left = left;
                Attempt::Retry(Feedback(rejection))
            }
        }
    }

    /// One record for each attempt so far, with the stage and the codes that it failed with.
    pub fn ledger(&self) -> &[Audit] {
        &self.ledger
    }

    /// Makes a faulty attempt the one that the next is compared with, unless it has drifted itself.
    fn remember(&mut self, response: Response, rejection: &Rejection) -> Result<(), Rejection> {
        let json = self.comparable(response);
        let Some(json) = json.filter(|json| !is_wrapped(json, rejection, &Outline::of::<C>()))
        else {
            (self.first, self.last) = (None, None);
            return Ok(());
        };
        let Changes { drifted, replaced, .. } = self.changes(&json);
        Self::require_no_drift(drifted, || rejection.audit())?;
        let limits = Limits::WIDEST.with_max_findings(MAX_FAULTS);
        let again = || C::LENIENCY.decode_within::<C>(json.to_string().as_bytes(), &limits).err();
        let longer = rejection.has_more().then(again).flatten();
        let mut faults = Faults::default();
        faults.add(longer.as_ref().unwrap_or(rejection).findings(), 0);
        faults.add(&replaced, 0);
        self.first = self.first.take().or_else(|| self.ledger.is_empty().then(|| json.clone()));
        self.last = Some((json, faults));
        Ok(())
    }

    /// Marks what a passing retry changed, unless it has drifted.
    fn accept(&self, response: Response, mut checked: Checked<C>) -> Result<Checked<C>, Rejection> {
        let json = self.comparable(response).unwrap_or_else(|| checked.to_json());
        let Changes { mut drifted, replaced, .. } = self.changes(&json);
        let holders = checked.evidence().citations().iter().map(|cited| cited.holder());
        let quotes: HashSet<_> = holders.map(|path| path.join(Segment::key("quote"))).collect();
        let new_quotes = replaced.into_iter().filter(|string| quotes.contains(&string.path));
        drifted.extend(new_quotes.take(C::LIMITS.max_findings().saturating_add(1)));
        Self::require_no_drift(drifted, || checked.audit_through(Stage::Source).finish())?;

        // Where no fault allows a change, every difference is listed.
        let all = |first| Changes::between(first, Faults::none(), &json, usize::MAX).drifted;
        let paths =
            self.first.as_ref().map(|first| all(first).into_iter().map(|c| c.path).collect());
        let repaired = &mut checked.trail_mut().repaired;
        *repaired = paths.unwrap_or_else(|| vec![Pointer::default()]);
        repaired.iter_mut().for_each(|path| Outline::of::<C>().mark_declared_keys(path));
        Ok(checked)
    }

    fn comparable(&self, response: Response) -> Option<Value> {
        self.request.comparable(&self.request.payload(response).ok()?)
    }

    fn changes(&self, json: &Value) -> Changes {
        let Some((was, faults)) = &self.last else { return Changes::default() };
        Changes::between(was, faults, json, C::LIMITS.max_findings())
    }

    fn require_no_drift(
        drifted: Vec<Finding>,
        trail: impl FnOnce() -> Audit,
    ) -> Result<(), Rejection> {
        let is_kept = drifted.is_empty();
        let rejection = || Findings::reject::<C>(Stage::Repair, drifted).after(trail());
        is_kept.then_some(()).ok_or_else(rejection)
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
        self.0.feedback()
    }
}

impl From<Feedback> for Rejection {
    fn from(feedback: Feedback) -> Self {
        feedback.0
    }
}

impl<C: Contract> fmt::Debug for Repair<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repair").field("ledger", &self.ledger).finish_non_exhaustive()
    }
}
