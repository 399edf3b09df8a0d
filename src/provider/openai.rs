//! The top of a body from either of OpenAI's APIs, or from a server that imitates them.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::envelope::{object, only, parse};
use super::error::{BodyError, Read};
use super::turn::Turn;
use super::{chat, responses};

#[derive(Deserialize)]
struct Body<'a> {
    error: Option<IgnoredAny>,
    /// Mistral's errors have only this member.
    detail: Option<IgnoredAny>,
    object: Option<String>,
    #[serde(borrow)]
    choices: Option<Vec<&'a RawValue>>,
    /// A word in the Responses API, and an HTTP status in some servers' errors.
    status: Option<&'a RawValue>,
    incomplete_details: Option<Incomplete>,
    output: Option<Vec<&'a RawValue>>,
    tools: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Incomplete {
    reason: Option<String>,
}

pub(super) fn read(json: &str) -> Read<Turn> {
    read_with(json, |output| Ok(output.iter().map(|item| item.get().into()).collect()))
}

/// `items` makes the items of a completed response from its `output`, which a stream may have to fill.
pub(super) fn read_with(
    json: &str,
    items: impl FnOnce(&[&RawValue]) -> Read<Vec<String>>,
) -> Read<Turn> {
    let body: Body = object(json)?;
    let status = body.status.and_then(|status| parse::<String>(status.get()).ok());
    let http_status = body.status.and_then(|status| status.get().parse::<u16>().ok());
    let is_bare = body.choices.is_none() && body.output.is_none();
    if body.error.is_some()
        || body.object.as_deref() == Some("error")
        || http_status.is_some_and(|status| status >= 400)
        || is_bare && body.detail.is_some()
    {
        return Err(BodyError::reported(json));
    }
    match (body.choices, status.as_deref()) {
        (Some(choices), None | Some("completed")) => only(choices.into_iter().map(chat::read)),
        (None, Some("completed")) if body.incomplete_details.is_none() => {
            responses::turn(items(&body.output.unwrap_or_default())?, body.tools)
        }
        (_, Some("incomplete" | "completed")) => {
            Err(match body.incomplete_details.and_then(|d| d.reason).as_deref() {
                Some("max_output_tokens" | "max_messages" | "reasoning_deadline_exceeded") => {
                    BodyError::Truncated
                }
                Some("content_filter") => BodyError::Refused,
                reason => BodyError::stopped_for(reason),
            })
        }
        (_, Some("failed")) => Err(BodyError::Error(None)),
        (_, None) if is_bare => Err(BodyError::Malformed),
        (_, status) => Err(BodyError::stopped_for(status)),
    }
}
