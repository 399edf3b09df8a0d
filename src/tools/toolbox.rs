use std::fmt;

use super::entry::{Entry, Passed, Setting, Tools};
use super::passed::PassedCalls;
use super::retries::Retries;
use super::saved::{FORMAT, Saved};
use crate::action::{History, Parked, PendingReview, Question, Turn};
use crate::evidence::{Flag, Origin, Source, Sources, unused_figures};
use crate::provider::ToolCall;
use crate::rejection::{Rejection, Stage, code};

/// Checks the calls that a model makes in one conversation.
///
/// It holds the context, the sources, the refused calls that may still be mended, and what became of
/// each action. Keep it from one message to the next with [`next_message`](Self::next_message), and from
/// one process to the next with [`save`](Self::save). A new toolbox for each message works too, but
/// cannot tell that a call repeats one for an earlier message. `Debug` shows no content.
pub struct Toolbox<T: Tools> {
    tools: Vec<Box<dyn Entry<T>>>,
    setting: Setting<T::Context>,
    retries: Retries,
    passed: PassedCalls,
}

impl<T: Tools> Toolbox<T> {
    /// `intent` is the application's id for the user's request, such as that of their message. Each
    /// call's operation id is [derived](crate::Checked::with_derived_operation) from it.
    pub fn new(intent: impl Into<String>, context: T::Context, sources: Sources) -> Self {
        let (intent, history) = (intent.into(), History::default());
        let setting =
            Setting { intent, context, sources, unwrap: false, fold_quotes: false, history };
        Self {
            tools: T::entries(),
            setting,
            retries: Retries::default(),
            passed: PassedCalls::default(),
        }
    }

    /// Takes a conversation up where [`save`](Self::save) left it. The context is never stored.
    pub fn restore(saved: Saved, context: T::Context) -> Self {
        let Saved { format: _, intent, unwrap, fold_quotes, sources, retries, passed, history } =
            saved;
        let history = History::restore(history);
        let setting = Setting { intent, context, sources, unwrap, fold_quotes, history };
        Self { tools: T::entries(), setting, retries, passed }
    }

    /// All that it knows, apart from its context. Save it once the calls of a turn have been carried
    /// out or parked, and let only one request at a time work on a conversation.
    pub fn save(&self) -> Saved {
        let Setting { intent, sources, unwrap, fold_quotes, history, .. } = &self.setting;
        Saved {
            format: FORMAT,
            intent: intent.clone(),
            unwrap: *unwrap,
            fold_quotes: *fold_quotes,
            sources: sources.clone(),
            retries: self.retries.clone(),
            passed: self.passed.clone(),
            history: history.save(),
        }
    }

    /// Goes on to the user's next message. `intent` is its id, as for [`new`](Self::new), and also that
    /// of the source `message`. To give the current message again changes nothing.
    pub fn next_message(&mut self, intent: impl Into<String>, message: Source) {
        let intent = intent.into();
        self.add_source(&intent, message);
        if intent != self.setting.intent {
            self.setting.intent = intent;
            self.setting.history.next_message();
            self.retries.next_message();
            self.passed = PassedCalls::default();
        }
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

    /// Adds a text that later calls may rest on, such as an attachment. Give it a new id. For what a
    /// call returned, use [`add_result`](Self::add_result).
    ///
    /// Once the sources are over [`Sources::MAX_BYTES`], every call is refused, and no more are kept.
    pub fn add_source(&mut self, id: impl Into<String>, source: Source) {
        if !self.setting.sources.are_too_large() {
            self.setting.sources = std::mem::take(&mut self.setting.sources).with(id, source);
        }
    }

    /// Adds what a call returned, as [`add_source`](Self::add_source) does.
    ///
    /// The result [knows its call](Source::with_arguments). So "flight HAT999 not found" is no support
    /// for `HAT999`, and each flight that a search found has the date that was asked for.
    pub fn add_result(&mut self, id: impl Into<String>, call: &ToolCall, result: Source) {
        self.add_source(id, result.with_arguments(call.arguments()));
    }

    /// The flag for the figures in the user's message that none of its calls uses, if there are any. It
    /// is [`Contract::COMPLETE`](crate::Contract::COMPLETE) for all calls together, and shows that one is missing.
    ///
    /// Ask when the model has finished. Each call that has passed [`check_all`](Self::check_all) for
    /// this message counts, lookups too. The message is the user's source that has the intent for its
    /// id, as after [`next_message`](Self::next_message), or else all the user's sources.
    pub fn unused_figures(&self) -> Option<Flag> {
        let Setting { intent, sources, .. } = &self.setting;
        let own = sources.get(intent).filter(|source| source.origin() == Origin::User);
        let message =
            own.map_or_else(|| sources.clone(), |own| Sources::new().with(intent, own.clone()));
        let read = |call: ToolCall| {
            self.tools.iter().find(|tool| call.is_for(tool.name()))?.read(&self.setting, &call)
        };
        let calls: Vec<_> = self.passed.calls().filter_map(read).collect();
        let locale = self.tools.iter().find_map(|tool| tool.locale());
        let proposals = calls.iter().map(|(json, evidence)| (json.as_str(), evidence));
        unused_figures(&message, locale, proposals).map(|unused| unused.flag)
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
        let Self { tools, setting, retries, passed } = self;
        let is_action =
            |call: &ToolCall| tools.iter().any(|t| call.is_for(t.name()) && t.is_action());
        let verdicts =
            retries.judge(calls, is_action, |earlier, call| check(tools, setting, earlier, call));
        let mut turn = Turn::default();
        let admitted = verdicts.into_iter().map(|verdict| (verdict?.admit)(setting, &mut turn));
        let judged: Vec<_> = calls.iter().zip(admitted).collect();
        judged.iter().filter(|(_, verdict)| verdict.is_ok()).for_each(|(call, _)| passed.add(call));
        judged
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

    /// Puts a parked call to its own user, as [`Request::question`](crate::Request::question) does.
    ///
    /// # Errors
    ///
    /// As for [`resume`](Self::resume), or `too_large` if it is too long for a chat.
    pub fn question(&self, parked: &Parked) -> Result<Question, Rejection> {
        let question = self.tools.iter().find_map(|tool| tool.question(&self.setting, parked));
        question.unwrap_or_else(|| Err(unknown_action()))
    }

    fn take_up(&self, review: &PendingReview, then: Option<&Sources>) -> Result<T, Rejection> {
        let resumed = self.tools.iter().find_map(|tool| tool.resume(&self.setting, review, then));
        resumed.unwrap_or_else(|| Err(unknown_action()))
    }
}

fn unknown_action() -> Rejection {
    let message = "expected a review of one of this toolbox's actions";
    Rejection::whole(Stage::Review, code::UNKNOWN_TOOL, message)
}

fn check<T: Tools>(
    tools: &[Box<dyn Entry<T>>],
    setting: &Setting<T::Context>,
    earlier: &[String],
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
