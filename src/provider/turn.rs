//! What a model said and asked for in one finished response.

use std::fmt;

use serde_json::Value;

use super::call::ToolCall;
use super::echo::Echo;
use super::error::{BodyError, Read};
use crate::rejection::Rejection;

/// One finished response of a model: its text, its tool calls, and the messages that repeat it in the
/// next request. [`Request::check`](crate::Request::check) takes a turn as it takes a body. `Debug`
/// shows none of its content.
///
/// ```
/// use anteroom::provider::{Provider, ToolResult};
///
/// let body = br#"{"stop_reason": "tool_use", "content": [
///     {"type": "thinking", "thinking": "I need the order.", "signature": "c2ln"},
///     {"type": "tool_use", "id": "t1", "name": "find_order", "input": {"order": 42}}]}"#;
/// let turn = Provider::Anthropic.turn(body)?;
/// let results = turn.calls().iter().map(|call| ToolResult::ok(call, "shipped"));
///
/// let mut conversation = turn.messages();
/// conversation.extend(Provider::Anthropic.tool_messages(results));
/// assert_eq!(conversation[0]["content"][0]["signature"], "c2ln");
/// assert_eq!(conversation[1]["content"][0]["tool_use_id"], "t1");
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[derive(Clone)]
pub struct Turn {
    calls: Vec<ToolCall>,
    text: String,
    /// Why the text is not one answer, if it is not.
    fault: Option<BodyError>,
    /// The stop reason announces a call, and none came.
    lacks_call: bool,
    is_paused: bool,
    echo: Echo,
}

/// A response that may also be a pause, from [`Provider::reply`](super::Provider::reply).
///
/// ```
/// use anteroom::provider::{Provider, Reply};
///
/// let body = r#"{"stop_reason": "pause_turn", "content": [
///     {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"query": "rye"}}]}"#;
/// let mut conversation = Vec::new();
/// match Provider::Anthropic.reply(body)? {
///     Reply::Paused(turn) => conversation.extend(turn.messages()), // and ask again
///     Reply::Finished(turn) => println!("{}", turn.text()),
/// }
/// assert_eq!(conversation[0]["content"][0]["id"], "s1");
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[derive(Clone, Debug)]
pub enum Reply {
    /// The model answered, or called the application's tools.
    Finished(Turn),
    /// The model is not done, and the turn has no text and no calls. Append its messages, then any
    /// approval or built-in tool's output that they ask for, and send the request again.
    Paused(Turn),
}

/// What a provider's reader found in a body.
#[derive(Default)]
pub(super) struct Outputs {
    pub calls: Vec<ToolCall>,
    /// Each of these would be an answer of its own.
    pub texts: Vec<String>,
    pub stop: Stop,
    pub has_reasoning: bool,
}

/// What a stop reason says, where it is no failure.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stop {
    #[default]
    Done,
    /// It announces a call.
    ForCalls,
    /// Unless it made calls, the model goes on in the next request. The error says why there is no answer.
    Paused(BodyError),
}

impl Turn {
    /// The tool calls that are the application's to run, in order. Tools that the server ran are left out.
    pub fn calls(&self) -> &[ToolCall] {
        &self.calls
    }

    /// The answer's text, or the prose beside the calls. It may be empty. Thinking is left out, and so
    /// is commentary before a tool that the server ran. A blank line separates several answers.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The assistant's turn, to append to the conversation before any results, with its thinking
    /// and signatures. That is one message, or for the Responses and Interactions APIs each item or step.
    /// A turn that holds nothing gives none, since providers refuse an empty message.
    pub fn messages(&self) -> Vec<Value> {
        self.echo.messages(&self.calls)
    }

    pub(super) fn new(outputs: Outputs, echo: Echo) -> Self {
        let Outputs { mut calls, mut texts, stop, has_reasoning } = outputs;
        calls.iter_mut().enumerate().for_each(|(at, call)| call.position = Some(at));
        let is_paused = matches!(stop, Stop::Paused(_));
        texts.retain(|text| !text.trim().is_empty() && !is_paused);
        let fault = match (stop, texts.len()) {
            (Stop::Paused(why), _) => Some(why),
            // Text beside a call that never came is prose, not the answer.
            (Stop::ForCalls, _) => Some(BodyError::NoOutput),
            (_, 0) if has_reasoning => Some(BodyError::OnlyReasoning),
            (_, 0) => Some(BodyError::NoOutput),
            (_, 1) => None,
            _ => Some(BodyError::Several),
        };
        let text = texts.into_iter().reduce(|all, text| all + "\n\n" + &text).unwrap_or_default();
        let lacks_call = stop == Stop::ForCalls && calls.is_empty();
        Self { lacks_call, is_paused: is_paused && calls.is_empty(), calls, text, fault, echo }
    }

    /// Refuses a turn that is paused or lost its call, which a loop would take for the final answer.
    pub(super) fn whole(self) -> Read<Self> {
        self.fault.filter(|_| self.lacks_call || self.is_paused).map_or(Ok(self), Err)
    }

    pub(super) fn into_reply(self) -> Read<Reply> {
        if self.is_paused { Ok(Reply::Paused(self)) } else { self.whole().map(Reply::Finished) }
    }

    pub(super) fn into_calls(self) -> Vec<ToolCall> {
        self.calls
    }

    /// The one answer: a call's arguments, or else the text. A call must be of `tool`, if one is given.
    pub(crate) fn answer(&self, tool: Option<&str>) -> Result<&str, Rejection> {
        match (self.calls.as_slice(), self.fault) {
            ([], None) => Ok(&self.text),
            ([], Some(fault)) => Err(fault.into()),
            ([call], _) => {
                tool.map(|tool| call.arguments_for(tool)).transpose()?;
                Ok(call.arguments())
            }
            _ => Err(BodyError::Several.into()),
        }
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Turn").field("calls", &self.calls.len()).finish_non_exhaustive()
    }
}
