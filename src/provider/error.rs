//! Why a response holds no turn. A provider's own error text is never kept: it may quote the prompt.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::rejection::{Rejection, Stage, code};

/// The largest body, and the most that a stream keeps.
pub(super) const MAX_BYTES: usize = 16 << 20;

/// One of [`KNOWN_CAUSES`], if the response gave one.
type Cause = Option<&'static str>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BodyError {
    Truncated,
    Refused,
    Error(Cause),
    Malformed,
    MalformedStream,
    NoOutput,
    OnlyReasoning,
    Several,
    Unfinished(Cause),
    /// The model waits for something that is no call of the application's tools.
    Waiting,
    StreamTooLarge,
}

pub(super) type Read<T> = Result<T, BodyError>;

/// Errors and stop reasons that providers document. Naming one of these repeats no content.
const KNOWN_CAUSES: &str = "invalid_api_key authentication_error permission_error billing_error insufficient_quota \
    rate_limit_exceeded rate_limit_error overloaded_error timeout_error context_length_exceeded model_not_found \
    not_found_error invalid_prompt invalid_request_error server_error api_error UNAUTHENTICATED PERMISSION_DENIED \
    RESOURCE_EXHAUSTED INVALID_ARGUMENT NOT_FOUND UNAVAILABLE INTERNAL schema_enforcement_failed pause_turn \
    stop_sequence server_timeout compaction MALFORMED_FUNCTION_CALL MALFORMED_RESPONSE UNEXPECTED_TOOL_CALL \
    TOO_MANY_TOOL_CALLS MISSING_THOUGHT_SIGNATURE cancelled queued in_progress abort repetition tool_use_failed \
    batch_expired malformed_model_output malformed_tool_use internalServerException modelStreamErrorException \
    validationException throttlingException serviceUnavailableException";

fn known(cause: &str) -> Cause {
    KNOWN_CAUSES.split(' ').find(|known| *known == cause)
}

/// The members in which an error names its kind.
#[derive(Default, Deserialize)]
struct Report<'a> {
    #[serde(borrow)]
    error: Option<&'a RawValue>,
    code: Option<&'a RawValue>,
    r#type: Option<&'a RawValue>,
    status: Option<&'a RawValue>,
}

impl<'a> Report<'a> {
    fn of(json: &'a str) -> Self {
        serde_json::from_str(json).unwrap_or_default()
    }

    fn cause(&self) -> Cause {
        let kinds = [self.code, self.r#type, self.status];
        kinds.into_iter().flatten().find_map(|kind| known(kind.get().trim_matches('"')))
    }
}

impl BodyError {
    /// The error that `json` reports, at its top or under `error`.
    pub fn reported(json: &str) -> Self {
        let report = Report::of(json);
        let inner = report.error.and_then(|error| Report::of(error.get()).cause());
        Self::Error(inner.or_else(|| report.cause()))
    }

    /// An error of which only the kind is known.
    pub fn named(kind: &str) -> Self {
        Self::Error(known(kind))
    }

    /// A stop reason that does not say that the answer is finished, or none.
    pub fn stopped_for(reason: Option<&str>) -> Self {
        Self::Unfinished(reason.and_then(known))
    }
}

impl From<BodyError> for Rejection {
    fn from(error: BodyError) -> Self {
        let (code, message) = match error {
            BodyError::Truncated => {
                (code::TRUNCATED, "the answer was cut off at a limit; allow more output tokens")
            }
            BodyError::Refused => {
                (code::REFUSED, "the model refused, or a content filter stopped it")
            }
            BodyError::Error(_) => (code::PROVIDER_ERROR, "the provider reported an error"),
            BodyError::Malformed => (
                code::PROVIDER_ERROR,
                "expected one complete JSON response body of this provider, not a stream or other text",
            ),
            BodyError::MalformedStream => {
                (code::PROVIDER_ERROR, "expected a stream of this provider's events")
            }
            BodyError::NoOutput => (
                code::NO_OUTPUT,
                "expected an answer, or the tool call that the stop reason announces",
            ),
            BodyError::OnlyReasoning => (
                code::NO_OUTPUT,
                "expected an answer, but the content is empty and the model wrote only reasoning",
            ),
            BodyError::Waiting => (
                code::NO_OUTPUT,
                "expected an answer, but the model waits for an approval, a built-in tool or another request",
            ),
            BodyError::Several => {
                (code::SEVERAL_OUTPUTS, "expected one answer, but the response has several")
            }
            BodyError::Unfinished(_) => {
                (code::UNFINISHED, "expected a stop reason that says the answer is finished")
            }
            BodyError::StreamTooLarge => {
                let message = format!(
                    "expected at most {MAX_BYTES} bytes in one event of a stream, and in its whole turn"
                );
                return Self::whole(Stage::Input, code::TOO_LARGE, message);
            }
        };
        match error {
            BodyError::Error(Some(cause)) | BodyError::Unfinished(Some(cause)) => {
                Self::whole(Stage::Generation, code, format!("{message}; the body says {cause}"))
            }
            _ => Self::whole(Stage::Generation, code, message),
        }
    }
}
