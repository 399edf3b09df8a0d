//! Which earlier call a call is the retry of.
//!
//! Providers give a retry a new id, so it is told by its content: it is the retry of the refused call
//! of its tool that it has not drifted from.

use super::entry::Passed;
use crate::provider::ToolCall;
use crate::rejection::{Rejection, Stage};

/// Refused calls that are remembered, and the attempts of each. Past either, a retry starts afresh.
const MOST_OPEN: usize = 16;
const MOST_ATTEMPTS: usize = 4;

/// The attempts so far at each call that the model may still mend.
#[derive(Default)]
pub(super) struct Retries(Vec<Vec<ToolCall>>);

type Verdict<T> = Result<Passed<T>, Rejection>;

impl Retries {
    /// Judges the calls of one turn. `check` takes the earlier attempts and the call.
    pub fn judge<T>(
        &mut self,
        calls: &[ToolCall],
        check: impl Fn(&[ToolCall], &ToolCall) -> Verdict<T>,
    ) -> Vec<Result<T, Rejection>> {
        let mut matched: Vec<_> = calls.iter().map(|_| None).collect();
        // A call that mends an original chooses first, so that a new sibling does not take its place.
        for is_strict in [true, false] {
            for (call, slot) in calls.iter().zip(&mut matched).filter(|(_, slot)| slot.is_none()) {
                *slot = self.take_original(call, &check, is_strict);
            }
        }
        let judged = calls.iter().zip(matched).map(|(call, matched)| {
            let (earlier, verdict) = matched.unwrap_or_else(|| (Vec::new(), check(&[], call)));
            if let Err(rejection) = &verdict {
                self.remember(earlier, call, rejection);
            }
            verdict.map(|passed| passed.tool)
        });
        judged.collect()
    }

    fn take_original<T>(
        &mut self,
        call: &ToolCall,
        check: impl Fn(&[ToolCall], &ToolCall) -> Verdict<T>,
        is_strict: bool,
    ) -> Option<(Vec<ToolCall>, Verdict<T>)> {
        let own = self.0.iter().enumerate().filter(|(_, earlier)| is_of(earlier, call));
        let verdicts = own.map(|(at, earlier)| (at, check(earlier, call)));
        let (at, verdict) = verdicts.min_by_key(|(_, verdict)| distance(verdict))?;
        let is_mended = matches!(distance(&verdict), (0, ..usize::MAX) | (1, _));
        (is_mended || !is_strict).then(|| (self.0.remove(at), verdict))
    }

    fn remember(&mut self, mut earlier: Vec<ToolCall>, call: &ToolCall, rejection: &Rejection) {
        let may_mend = rejection.stage().is_retryable();
        if !may_mend && earlier.is_empty() {
            return;
        }
        let has_room = self.0.len() < MOST_OPEN;
        if may_mend && has_room && earlier.len() < MOST_ATTEMPTS {
            earlier.push(call.clone());
            self.0.push(earlier);
        } else if has_room || !self.0.iter().any(|earlier| is_of(earlier, call)) {
            // After an attempt that does not parse, the next may say anything and is always reviewed.
            self.0.push(vec![ToolCall::new(call.name(), None, "")]);
        }
    }
}

fn is_of(earlier: &[ToolCall], call: &ToolCall) -> bool {
    earlier.first().is_some_and(|first| first.name() == call.name())
}

/// Lower for a likelier original: one that the call mends with few changes, then one that it still
/// fails to mend, and last one that it has drifted from.
fn distance<T>(verdict: &Verdict<T>) -> (u8, usize) {
    match verdict {
        Ok(passed) => (0, passed.changes),
        Err(rejection) if rejection.stage().is_retryable() => (1, 0),
        Err(rejection) if rejection.stage() != Stage::Repair => (2, 0),
        Err(rejection) => (3, rejection.findings().len()),
    }
}
