use std::fmt;

use super::entry::{Entry, Passed, Setting, Tools};
use super::retries::Retries;
use crate::action::{History, Parked, PendingReview, Turn};
use crate::evidence::{Source, Sources};
use crate::provider::ToolCall;
use crate::rejection::{Rejection, Stage, code};

/// Checks the calls that a model makes while it works on one request of the user's.
///
/// It holds the context, the sources and the refused calls that may still be mended. Make a new one for
/// each message of the user's. `Debug` shows no content.
pub struct Toolbox<T: Tools> {
    tools: Vec<Box<dyn Entry<T>>>,
    setting: Setting<T::Context>,
    retries: Retries,
}

impl<T: Tools> Toolbox<T> {
    /// `intent` is the application's id for the user's request, such as that of their message. Each
    /// call's operation id is [derived](crate::Checked::with_derived_operation) from it.
    pub fn new(intent: impl Into<String>, context: T::Context, sources: Sources) -> Self {
        let (intent, history) = (intent.into(), History::default());
        let setting =
            Setting { intent, context, sources, unwrap: false, fold_quotes: false, history };
        Self { tools: T::entries(), setting, retries: Retries::default() }
    }

    /// As [`Request::with_unwrap`](crate::Request::with_unwrap), for every tool.
    #[must_use]
    pub fn with_unwrap(mut self, unwrap: bool) -> Self {
        self.setting.unwrap = unwrap;
        self
    }

    /// As [`Request::with_fold_quotes`](crate::Request::with_fold_quotes), for every tool.
    #[must_use]
    pub fn with_fold_quotes(mut self, fold_quotes: bool) -> Self {
        self.setting.fold_quotes = fold_quotes;
        self
    }

    /// Adds a text that later calls may rest on, such as a lookup's result. Give it a new id.
    pub fn add_source(&mut self, id: impl Into<String>, source: Source) {
        self.setting.sources = std::mem::take(&mut self.setting.sources).with(id, source);
    }

    /// The texts that calls may rest on.
    pub fn sources(&self) -> &Sources {
        &self.setting.sources
    }

    /// Checks one call on its own, as an MCP server must. An agent's loop should use
    /// [`check_all`](Self::check_all), which also knows retries.
    ///
    /// # Errors
    ///
    /// `unknown_tool`, with the known names in its message, or any rejection of
    /// [`Request::check`](crate::Request::check).
    pub fn check(&self, call: &ToolCall) -> Result<T, Rejection> {
        (check(&self.tools, &self.setting, &[], call)?.admit)(&self.setting, &mut Turn::default())
    }

    /// Checks each call of one turn, and gives it back with its verdict.
    ///
    /// An action that follows one with a fault of form, of its tool and from an earlier turn, is a
    /// [retry](crate::repair) of it and may change only what was faulty. Every further call of that tool
    /// counts as repaired as a whole, and goes to review. So does an action that the toolbox
    /// [holds](crate::action::Hold). A lookup is always judged on its own.
    pub fn check_all<'c>(
        &mut self,
        calls: &'c [ToolCall],
    ) -> Vec<(&'c ToolCall, Result<T, Rejection>)> {
        let Self { tools, setting, retries } = self;
        let is_action =
            |call: &ToolCall| tools.iter().any(|t| t.name() == call.name() && t.is_action());
        let verdicts =
            retries.judge(calls, is_action, |earlier, call| check(tools, setting, earlier, call));
        let mut turn = Turn::default();
        let admitted = verdicts.into_iter().map(|verdict| (verdict?.admit)(setting, &mut turn));
        calls.iter().zip(admitted).collect()
    }

    /// Takes up a stored review under its tool, against the sources that it rested on. The toolbox's
    /// own sources play no part, so the conversation may have gone on. Further calls of that tool for the
    /// toolbox's message go to review.
    ///
    /// # Errors
    ///
    /// `unknown_tool` if the tool is none of these actions, or any rejection of
    /// [`Request::resume`](crate::Request::resume).
    pub fn resume(&self, parked: &Parked) -> Result<T, Rejection> {
        self.take_up(&parked.review, Some(&parked.sources))
    }

    /// As [`Request::review_again`](crate::Request::review_again), against the toolbox's own sources.
    ///
    /// # Errors
    ///
    /// As for [`resume`](Self::resume).
    pub fn review_again(&self, review: &PendingReview) -> Result<T, Rejection> {
        self.take_up(review, None)
    }

    fn take_up(&self, review: &PendingReview, then: Option<&Sources>) -> Result<T, Rejection> {
        let resumed = self.tools.iter().find_map(|tool| tool.resume(&self.setting, review, then));
        resumed.unwrap_or_else(|| {
            Err(Rejection::whole(
                Stage::Review,
                code::UNKNOWN_TOOL,
                "expected a review of one of this toolbox's actions",
            ))
        })
    }
}

fn check<T: Tools>(
    tools: &[Box<dyn Entry<T>>],
    setting: &Setting<T::Context>,
    earlier: &[ToolCall],
    call: &ToolCall,
) -> Result<Passed<T>, Rejection> {
    let Some(tool) = tools.iter().find(|tool| call.is_for(tool.name())) else {
        let known: Vec<_> = tools.iter().map(|tool| tool.name()).collect();
        let place = if call.is_for(call.name()) { "" } else { ", in no namespace or toolset" };
        let message = format!("expected a call of one of these tools{place}: {}", known.join(", "));
        return Err(Rejection::whole(Stage::Generation, code::UNKNOWN_TOOL, message));
    };
    tool.check(setting, earlier, call)
}

impl<T: Tools> fmt::Debug for Toolbox<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.tools.iter().map(|tool| tool.name())).finish()
    }
}
