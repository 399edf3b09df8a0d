//! Joins the deltas of a chat completion into its messages.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::draft::{Budget, Draft, Members, Pieces, is_blank, list};
use crate::provider::chat;
use crate::provider::envelope::{Few, is_filled, only, parse};
use crate::provider::error::{BodyError, Read};
use crate::provider::turn::Turn;

#[derive(Deserialize)]
pub(super) struct Choice<'a> {
    index: Option<u64>,
    finish_reason: Option<&'a str>,
    native_finish_reason: Option<&'a str>,
    error: Option<&'a RawValue>,
    delta: Option<Delta<'a>>,
}

#[derive(Deserialize)]
struct Delta<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    refusal: Option<&'a RawValue>,
    reasoning: Option<&'a RawValue>,
    reasoning_content: Option<&'a RawValue>,
    tool_plan: Option<&'a RawValue>,
    reasoning_opaque: Option<&'a RawValue>,
    extra_content: Option<&'a RawValue>,
    thought_signature: Option<&'a RawValue>,
    reasoning_details: Option<Few<Members<'a>>>,
    thinking_blocks: Option<Few<Members<'a>>>,
    tool_calls: Option<Few<CallDelta<'a>>>,
    function_call: Option<FunctionDelta<'a>>,
}

#[derive(Deserialize)]
struct CallDelta<'a> {
    index: Option<i64>,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    function: Option<FunctionDelta<'a>>,
    custom: Option<FunctionDelta<'a>>,
    extra_content: Option<&'a RawValue>,
}

#[derive(Clone, Copy, Deserialize)]
struct FunctionDelta<'a> {
    #[serde(borrow)]
    name: Option<&'a RawValue>,
    #[serde(alias = "input")]
    arguments: Option<&'a RawValue>,
}

#[derive(Default)]
pub(super) struct Choices {
    messages: BTreeMap<u64, Message>,
    has_ended: bool,
}

#[derive(Default)]
struct Message {
    members: Draft,
    /// The content, once any of it has come as a list.
    parts: Pieces,
    reasoning_details: Pieces,
    thinking_blocks: Pieces,
    calls: Calls,
    function_call: Draft,
    stop: Option<Read<bool>>,
    /// More came after the stop reason, so only another one or `[DONE]` shows that the turn is whole.
    has_resumed: bool,
}

#[derive(Default)]
struct Calls {
    all: Vec<Call>,
    /// The latest call under each `index`, and under each `id`, as its place in `all`.
    by_index: BTreeMap<i64, usize>,
    by_id: BTreeMap<String, usize>,
}

#[derive(Default)]
struct Call {
    index: i64,
    members: Draft,
    function: Draft,
    custom: Draft,
    quotes: Quotes,
}

/// Whether the arguments so far end inside a string.
#[derive(Default)]
struct Quotes {
    is_open: bool,
    after_backslash: bool,
}

impl Choices {
    pub fn take(&mut self, choice: Choice, budget: &mut Budget) -> Read<()> {
        if let Some(error) = choice.error {
            return Err(BodyError::reported(error.get()));
        }
        let message = match self.messages.entry(choice.index.unwrap_or_default()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                budget.spend(3 * Budget::ENTRY)?;
                entry.insert(Message::default())
            }
        };
        if let Some(delta) = choice.delta {
            let adds = is_filled(delta.content)
                || delta.tool_calls.as_ref().is_some_and(|calls| !calls.0.is_empty())
                || delta.function_call.is_some_and(|function| function.is_used());
            if adds && self.has_ended {
                return Err(BodyError::Several);
            }
            message.has_resumed |= adds;
            message.take(delta, budget)?;
        }
        if let Some(reason) = choice.finish_reason.filter(|reason| !reason.is_empty()) {
            let stop = chat::stop(Some(reason), choice.native_finish_reason);
            // A reason that comes twice cannot take back a failure, or the call that it announced.
            let both = |before: Read<bool>| Ok(before? | stop?);
            message.stop = Some(message.stop.map_or(stop, both));
            message.has_resumed = false;
        }
        Ok(())
    }

    pub fn end(&mut self) {
        self.has_ended = true;
    }

    pub fn finish(self) -> Read<Turn> {
        if self.messages.is_empty() {
            return Err(BodyError::Unfinished(None));
        }
        only(self.messages.into_values().map(|message| {
            let stop = match message.stop {
                Some(Ok(_)) if message.has_resumed && !self.has_ended => None,
                stop => stop,
            };
            chat::turn(stop.unwrap_or(Err(BodyError::Unfinished(None))), message.into_json())
        }))
    }
}

impl Message {
    fn take(&mut self, delta: Delta, budget: &mut Budget) -> Read<()> {
        self.take_content(delta.content, budget)?;
        self.members.append("refusal", delta.refusal, budget)?;
        self.members.append("reasoning", delta.reasoning, budget)?;
        self.members.append("reasoning_content", delta.reasoning_content, budget)?;
        self.members.append("tool_plan", delta.tool_plan, budget)?;
        self.members.update("reasoning_opaque", delta.reasoning_opaque, budget)?;
        self.members.update("extra_content", delta.extra_content, budget)?;
        self.members.update("thought_signature", delta.thought_signature, budget)?;
        self.reasoning_details.extend(delta.reasoning_details, budget)?;
        self.thinking_blocks.extend(delta.thinking_blocks, budget)?;
        take_function(&mut self.function_call, delta.function_call, budget)?;
        delta.tool_calls.into_iter().flatten().try_for_each(|call| self.calls.take(&call, budget))
    }

    /// Mistral switches between a string and a list of parts within one message.
    fn take_content(&mut self, content: Option<&RawValue>, budget: &mut Budget) -> Read<()> {
        let Some(json) = content.map(RawValue::get).filter(|_| is_filled(content)) else {
            return Ok(());
        };
        let is_list = json.starts_with('[');
        if self.parts.is_empty() && !is_list {
            return self.members.append("content", content, budget);
        }
        let as_list = |text: &str| format!(r#"[{{"type":"text","text":{text}}}]"#);
        if let Some(text) = self.members.get("content").filter(|_| self.parts.is_empty()) {
            self.parts.extend(parse(&as_list(text))?, budget)?;
        }
        if is_list {
            self.parts.extend(parse(json)?, budget)
        } else {
            self.parts.extend(parse(&as_list(json))?, budget)
        }
    }

    fn into_json(mut self) -> String {
        self.calls.all.sort_by_key(|call| call.index);
        let calls = self.calls.all.into_iter().map(|Call { members, function, custom, .. }| {
            let members = members.with("function", Some(function.into_json()));
            members.with("custom", used(custom)).into_json()
        });
        self.members
            .with("content", self.parts.into_json())
            .with("reasoning_details", self.reasoning_details.into_json())
            .with("thinking_blocks", self.thinking_blocks.into_json())
            .with("tool_calls", list(calls))
            .with("function_call", used(self.function_call))
            .into_json()
    }
}

impl Calls {
    fn take(&mut self, delta: &CallDelta, budget: &mut Budget) -> Read<()> {
        let id = given(delta.id);
        let functions = [delta.function, delta.custom];
        let function = functions.into_iter().flatten().find(FunctionDelta::is_used);
        let known = match delta.index {
            Some(index) => self.by_index.get(&index).copied(),
            None => id.and_then(|id| self.by_id.get(id).copied()).or(self.all.len().checked_sub(1)),
        };
        let continues = |at: &usize| {
            self.all.get(*at).is_some_and(|call| !function.is_some_and(|f| call.ends_at(id, f)))
        };
        let at = match known.filter(continues) {
            Some(at) => at,
            None if id.is_none() && function.is_none() => return Ok(()),
            None => {
                budget.spend(2 * Budget::ENTRY)?;
                let (at, last) = (self.all.len(), self.all.last().map_or(0, |call| call.index));
                self.by_index.extend(delta.index.map(|index| (index, at)));
                self.by_id.extend(id.map(|id| budget.keep(id)).transpose()?.map(|id| (id, at)));
                self.all.push(Call { index: delta.index.unwrap_or(last), ..Call::default() });
                at
            }
        };
        let Some(call) = self.all.get_mut(at) else { return Ok(()) };
        if call.members.get("id").is_none() {
            call.members.update("id", delta.id, budget)?;
        }
        call.members.update("extra_content", delta.extra_content, budget)?;
        call.quotes.read(function.and_then(|function| given(function.arguments)));
        take_function(&mut call.function, delta.function, budget)?;
        take_function(&mut call.custom, delta.custom, budget)
    }
}

impl Call {
    /// Whether a delta in this call's place begins another call. Some servers give every call the
    /// index 0, or none, and some repeat the name and the id in every delta of one call.
    fn ends_at(&self, id: Option<&str>, delta: FunctionDelta) -> bool {
        let mine = |key| self.function.get(key).or(self.custom.get(key));
        let (Some(name), Some(new_name)) = (mine("name"), given(delta.name)) else { return false };
        // `}{` is JSON only inside a string.
        let reopens = |before: &str| {
            !self.quotes.is_open
                && before.trim_end_matches('"').ends_with('}')
                && given(delta.arguments)
                    .is_some_and(|next| next.trim_start_matches('"').starts_with('{'))
        };
        match id.zip(self.members.get("id")) {
            Some((new, old)) if new != old => true,
            Some(_) if name == new_name => false,
            _ => mine("arguments").is_some_and(|json| name != new_name || reopens(json)),
        }
    }
}

impl Quotes {
    /// A piece is JSON in a JSON string, so its own quotes and backslashes are escaped.
    fn read(&mut self, piece: Option<&str>) {
        let Some(piece) = piece.and_then(|piece| piece.strip_prefix('"')?.strip_suffix('"')) else {
            return;
        };
        let mut rest = piece.as_bytes();
        loop {
            let byte;
            (byte, rest) = match rest {
                [b'\\', b'u', b'0', b'0', b'2', b'2', rest @ ..] => (b'"', rest),
                [b'\\', b'u', b'0', b'0', b'5', b'c' | b'C', rest @ ..] => (b'\\', rest),
                [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
                [] => return,
            };
            self.is_open ^= byte == b'"' && !self.after_backslash;
            self.after_backslash = byte == b'\\' && !self.after_backslash;
        }
    }
}

impl FunctionDelta<'_> {
    fn is_used(&self) -> bool {
        is_filled(self.name) || is_filled(self.arguments)
    }
}

fn take_function(draft: &mut Draft, delta: Option<FunctionDelta>, budget: &mut Budget) -> Read<()> {
    let Some(delta) = delta.filter(FunctionDelta::is_used) else { return Ok(()) };
    if given(delta.name) != draft.get("name") {
        draft.append("name", delta.name, budget)?;
    }
    draft.append("arguments", delta.arguments, budget)
}

fn given(json: Option<&RawValue>) -> Option<&str> {
    json.map(RawValue::get).filter(|json| !is_blank(json))
}

fn used(function: Draft) -> Option<String> {
    function.get("name").or(function.get("arguments")).is_some().then(|| function.into_json())
}
