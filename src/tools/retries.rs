//! Which earlier call a call is the retry of.
//!
//! Providers give a retry a new id, so it is told by its content: it is the retry of the refused call
//! of its tool that it has not drifted from. Any other call of that tool may be a retry in disguise, so
//! it starts afresh, and an action goes to review.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::entry::{Passed, Tools};
use crate::provider::ToolCall;
use crate::rejection::{Rejection, Stage};

/// Refused calls that are remembered, and the attempts of each. Past either, a retry starts afresh.
const MOST_OPEN: usize = 16;
const MOST_ATTEMPTS: usize = 4;

/// Bytes of an attempt that are remembered. A longer one counts as one that did not parse.
const LONGEST_ATTEMPT: usize = 64 << 10;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Retries {
    /// The calls that the model may still mend.
    open: Vec<Open>,
    /// The tools of which a call has had a fault of form.
    refused: BTreeSet<String>,
    /// Those of them of which no call has passed since.
    unanswered: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Open {
    tool: String,
    /// The arguments of each attempt so far.
    attempts: Vec<String>,
}

type Verdict<T> = Result<Passed<T>, Rejection>;

impl Retries {
    /// The user may have asked for a change, so no call drifts from one before their message. But a
    /// refused call may still be awaiting its retry, and then its tool stays under review.
    pub fn next_message(&mut self) {
        self.unanswered.extend(self.open.drain(..).map(|open| open.tool));
        self.refused.clone_from(&self.unanswered);
    }

    /// Judges the calls of one turn. `check` takes the earlier attempts and the call. Only an action is
    /// held to what it first said: a lookup has no effect, so the next may look for anything.
    pub fn judge<T: Tools>(
        &mut self,
        calls: &[ToolCall],
        is_action: impl Fn(&ToolCall) -> bool,
        check: impl Fn(&[String], &ToolCall) -> Verdict<T>,
    ) -> Vec<Verdict<T>> {
        let mut matched: Vec<_> = calls.iter().map(|_| None).collect();
        // A call that mends an original chooses first, so that a new sibling does not take its place.
        for is_strict in [true, false] {
            for (call, slot) in calls.iter().zip(&mut matched).filter(|(_, slot)| slot.is_none()) {
                *slot = self.take_original(call, &check, is_strict);
            }
        }
        let unmatched = |call: &ToolCall| {
            // After an attempt that does not parse, the next may say anything and is always reviewed.
            let earlier = Vec::from_iter(self.refused.contains(call.name()).then(String::new));
            let verdict = check(&earlier, call);
            (earlier, verdict)
        };
        let judged: Vec<_> = calls
            .iter()
            .zip(matched)
            .map(|(call, matched)| matched.unwrap_or_else(|| unmatched(call)))
            .collect();
        let verdicts = calls.iter().zip(judged).map(|(call, (earlier, verdict))| {
            if is_action(call) && verdict.as_ref().is_err_and(|r| r.stage().is_retryable()) {
                self.remember(earlier, call);
            } else if verdict.is_ok() {
                self.unanswered.remove(call.name());
            }
            verdict
        });
        verdicts.collect()
    }

    fn take_original<T: Tools>(
        &mut self,
        call: &ToolCall,
        check: impl Fn(&[String], &ToolCall) -> Verdict<T>,
        is_strict: bool,
    ) -> Option<(Vec<String>, Verdict<T>)> {
        let own = self.open.iter().enumerate().filter(|(_, open)| call.is_for(&open.tool));
        let verdicts = own.map(|(at, open)| (at, check(&open.attempts, call)));
        let (at, verdict) = verdicts.min_by_key(|(_, verdict)| distance(verdict))?;
        let is_mended = matches!(distance(&verdict), (0, ..usize::MAX) | (1, _));
        (is_mended || !is_strict).then(|| (self.open.remove(at).attempts, verdict))
    }

    fn remember(&mut self, mut attempts: Vec<String>, call: &ToolCall) {
        self.refused.insert(call.name().into());
        self.unanswered.insert(call.name().into());
        if self.open.len() < MOST_OPEN && attempts.len() < MOST_ATTEMPTS {
            let kept = Some(call.arguments()).filter(|text| text.len() <= LONGEST_ATTEMPT);
            attempts.push(kept.unwrap_or_default().into());
            self.open.push(Open { tool: call.name().into(), attempts });
        }
    }
}

/// Lower for a likelier original: one that the call mends with few changes, then one that it still
/// fails to mend, and last one that it has drifted from.
fn distance<T: Tools>(verdict: &Verdict<T>) -> (u8, usize) {
    match verdict {
        Ok(passed) => (0, passed.changes),
        Err(rejection) if rejection.stage().is_retryable() => (1, 0),
        Err(rejection) if rejection.stage() != Stage::Repair => (2, 0),
        Err(rejection) => (3, rejection.findings().len()),
    }
}
