//! Gemini's Interactions API.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::call::ToolCall;
use super::echo::Echo;
use super::envelope::{Part, finished, object, parse, texts};
use super::error::{BodyError, Read};
use super::turn::{Outputs, Stop, Turn};

/// A whole body, or what the last event of a stream repeats of it.
#[derive(Deserialize)]
pub(super) struct Interaction<'a> {
    error: Option<IgnoredAny>,
    errors: Option<Vec<IgnoredAny>>,
    status: Option<String>,
    #[serde(borrow)]
    steps: Option<Vec<&'a RawValue>>,
    /// What stood in place of `steps` in the API's preview.
    outputs: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct StepMembers<'a> {
    r#type: String,
    id: Option<String>,
    call_id: Option<String>,
    name: Option<String>,
    error: Option<IgnoredAny>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    arguments: Option<&'a RawValue>,
}

impl<'a> Interaction<'a> {
    /// Reads one that is finished.
    pub fn read(json: &'a str) -> Read<(Stop, Self)> {
        let body: Self = object(json)?;
        if body.error.is_some() || body.errors.as_ref().is_some_and(|all| !all.is_empty()) {
            return Err(BodyError::reported(json));
        }
        if body.steps.is_none() && (body.status.is_none() || body.outputs.is_some()) {
            return Err(BodyError::Malformed);
        }
        let stop = match body.status.as_deref() {
            Some("completed") => Stop::Done,
            Some("requires_action") => Stop::ForCalls,
            Some("incomplete" | "budget_exceeded" | "requires_continuation") => {
                return Err(BodyError::Truncated);
            }
            Some("failed") => return Err(BodyError::Error(None)),
            status => return Err(BodyError::stopped_for(status)),
        };
        Ok((stop, body))
    }

    pub fn steps(&self) -> impl Iterator<Item = &'a str> {
        self.steps.iter().flatten().map(|&step| step.get())
    }
}

pub(super) fn read(json: &str) -> Read<Turn> {
    let (stop, body) = Interaction::read(json)?;
    turn(stop, body.steps().map(|step| (step.into(), None)))
}

/// Each step comes as JSON, and from a stream with the text of its arguments, which may not be JSON.
pub(super) fn turn(
    stop: Stop,
    steps: impl IntoIterator<Item = (String, Option<String>)>,
) -> Read<Turn> {
    let (mut outputs, mut text, mut echo) = (Outputs::default(), String::new(), Vec::new());
    let mut answered = BTreeSet::new();
    for (json, streamed_arguments) in steps {
        let step: StepMembers = object(&json)?;
        match step.r#type.as_str() {
            // An interaction that is fetched again starts with what the model was given.
            "user_input" | "system_input" => {
                (outputs, text, echo) = Default::default();
                continue;
            }
            "model_output" if step.error.is_some() => return Err(BodyError::reported(&json)),
            "model_output" => {
                let parts: Vec<Part> = step.content.map_or(Ok(Vec::new()), |c| parse(c.get()))?;
                text.extend(texts(parts)?);
            }
            "thought" => outputs.has_reasoning = true,
            "function_call" => {
                let arguments = streamed_arguments.or(step.arguments.map(|all| all.get().into()));
                let arguments = finished(arguments.unwrap_or_default());
                outputs.calls.push(ToolCall::read(step.name, step.id, arguments));
            }
            // Text before a tool that has run is commentary.
            kind if kind.ends_with("_call") || kind.ends_with("_result") => {
                answered.extend(step.call_id);
                text.clear();
            }
            _ => {}
        }
        echo.push(json);
    }
    outputs.calls.retain(|call| !call.id().is_some_and(|id| answered.contains(id)));
    Ok(Turn::new(Outputs { texts: vec![text], stop, ..outputs }, Echo::Items(echo)))
}
