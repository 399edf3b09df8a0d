//! Schemas in each provider's dialect, and answers out of their response bodies. No HTTP is done here.
//!
//! ```
//! use anteroom::provider::Provider;
//!
//! #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! struct Count { pages: u8 }
//!
//! let fragment = Provider::OpenAi.output_fragment::<Count>("count")?; // merge into your request
//! assert_eq!(fragment["response_format"]["json_schema"]["strict"], true);
//!
//! // The text parses, but the provider says that it was cut off.
//! let body = br#"{"choices": [{"finish_reason": "length", "message": {"content": "{\"pages\": 1}"}}]}"#;
//! let rejection = Provider::OpenAi.answer(body).unwrap_err();
//! assert_eq!(rejection.findings()[0].code(), "truncated");
//! # Ok::<(), anteroom::provider::DialectError>(())
//! ```

mod anthropic;
mod declare;
mod envelope;
mod gemini;
mod ollama;
mod openai;

use std::fmt;

pub use self::declare::{mcp_schema, mcp_tool};
use self::envelope::{BodyError, Outputs};
use crate::rejection::{Rejection, Stage, code};
pub use crate::schema::dialect::DialectError;

/// An API that serves models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI's chat completions, and compatible servers such as llama.cpp and vLLM. It reads the
    /// bodies of the Responses API too.
    OpenAi,
    /// OpenAI's Responses API. It differs from `OpenAi` only in its request fragments.
    OpenAiResponses,
    /// Anthropic's Messages API.
    Anthropic,
    /// Gemini's `generateContent`.
    Gemini,
    /// Ollama's `/api/chat` and `/api/generate`.
    Ollama,
}

/// One call of a tool, from a response that the provider finished. `Debug` shows none of it.
#[derive(Clone, PartialEq, Eq)]
pub struct ToolCall {
    name: String,
    id: Option<String>,
    arguments: String,
}

impl Provider {
    /// The largest response body in bytes: 16 MiB, which leaves room for reasoning beside the answer.
    pub const MAX_BODY_BYTES: usize = 16 << 20;

    /// The one finished answer in a response body: a tool call's arguments, or else the text. It does
    /// not tell which tool was called, as [`tool_calls`](Self::tool_calls) does.
    ///
    /// # Errors
    ///
    /// The stage `generation` if the provider refused, failed, was cut off, or gave no answer or
    /// several, even when the text would parse. The stage `input` if the body is too large.
    pub fn answer(self, body: &[u8]) -> Result<String, Rejection> {
        self.answer_for(None, body)
    }

    /// As [`answer`](Self::answer), and a call must be of `tool`, if one is given.
    pub(crate) fn answer_for(self, tool: Option<&str>, body: &[u8]) -> Result<String, Rejection> {
        let Outputs { calls, mut texts } = self.outputs(body)?;
        if let (Some(tool), [call]) = (tool, calls.as_slice()) {
            call.arguments_for(tool)?;
        }
        texts.retain(|text| !text.trim().is_empty());
        let mut answers = if calls.is_empty() {
            texts
        } else {
            calls.into_iter().map(|call| call.arguments).collect()
        };
        match (answers.pop(), answers.is_empty()) {
            (Some(answer), true) => Ok(answer),
            (Some(_), false) => Err(BodyError::Several.into()),
            (None, _) => Err(BodyError::NoOutput.into()),
        }
    }

    /// All tool calls in a response body, in order. There are none if the model answered in text.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer), except that any number of calls is fine.
    pub fn tool_calls(self, body: &[u8]) -> Result<Vec<ToolCall>, Rejection> {
        self.outputs(body).map(|outputs| outputs.calls)
    }

    fn outputs(self, body: &[u8]) -> Result<Outputs, Rejection> {
        let body = envelope::open(body)?;
        match self {
            Self::OpenAi | Self::OpenAiResponses => openai::read(body),
            Self::Anthropic => anthropic::read(body),
            Self::Gemini => gemini::read(body),
            Self::Ollama => ollama::read(body),
        }
        .map_err(|failure| failure.explained(body))
    }
}

impl ToolCall {
    /// The name of the tool, as the model wrote it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The provider's id for the call, where it gives one. It is no operation id.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The arguments, byte for byte as they were sent, so that a repeated key is still in them.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }

    pub(crate) fn arguments_for(&self, tool: &str) -> Result<&str, Rejection> {
        if self.name == tool {
            return Ok(&self.arguments);
        }
        let message = format!("expected a call of the tool {tool:?}");
        Err(Rejection::whole(Stage::Generation, code::UNKNOWN_TOOL, message))
    }
}

impl fmt::Debug for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolCall").finish_non_exhaustive()
    }
}
