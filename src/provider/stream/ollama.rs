//! Joins the lines of Ollama's own API into one message.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::draft::{Budget, Draft};
use crate::provider::envelope::object;
use crate::provider::error::{BodyError, Read};
use crate::provider::ollama;
use crate::provider::turn::Turn;

#[derive(Deserialize)]
struct Line<'a> {
    error: Option<IgnoredAny>,
    done: Option<bool>,
    done_reason: Option<&'a str>,
    message: Option<Message<'a>>,
    /// These two belong to `/api/generate`.
    response: Option<&'a RawValue>,
    thinking: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    thinking: Option<&'a RawValue>,
    tool_calls: Option<Vec<&'a RawValue>>,
}

#[derive(Default)]
pub(super) struct Events {
    message: Draft,
    stop: Option<Read<()>>,
}

impl Events {
    pub fn take(&mut self, json: &str, budget: &mut Budget) -> Read<()> {
        let line: Line = object(json)?;
        if line.error.is_some() {
            return Err(BodyError::reported(json));
        }
        if let Some(stop) = self.stop {
            return stop.and(Err(BodyError::Several));
        }
        let message = line.message.unwrap_or_default();
        self.message.append("content", message.content.or(line.response), budget)?;
        self.message.append("thinking", message.thinking.or(line.thinking), budget)?;
        for call in message.tool_calls.into_iter().flatten() {
            budget.spend(Budget::ENTRY)?;
            self.message.push("tool_calls", call.get(), budget)?;
        }
        if line.done.ok_or(BodyError::Malformed)? {
            self.stop = Some(ollama::stop(true, line.done_reason));
        }
        Ok(())
    }

    pub fn finish(self) -> Read<Turn> {
        self.stop.unwrap_or(Err(BodyError::Unfinished(None)))?;
        ollama::turn(self.message.into_json())
    }
}
