//! Schemas in each provider's dialect, turns out of their bodies and streams, and the messages
//! that return a tool's result. No HTTP is done here.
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
mod bedrock;
mod call;
mod chat;
mod declare;
mod echo;
mod envelope;
mod error;
mod gemini;
mod interactions;
mod ollama;
mod openai;
mod responses;
mod result;
mod stream;
mod turn;

use std::borrow::Borrow;

use serde_json::{Value, json};

pub use self::call::ToolCall;
pub(crate) use self::declare::{Declaration, Mode};
pub use self::declare::{mcp_schema, mcp_tool};
pub use self::result::ToolResult;
pub use self::stream::Stream;
pub use self::turn::{Reply, Turn};
use crate::rejection::Rejection;
pub use crate::schema::dialect::DialectError;

/// An API that serves models.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI's chat completions, and compatible servers such as llama.cpp and vLLM. It reads the
    /// bodies of the Responses API too.
    OpenAi,
    /// OpenAI's Responses API. It differs from `OpenAi` only in its request fragments and results.
    OpenAiResponses,
    /// Anthropic's Messages API.
    Anthropic,
    /// Gemini's `generateContent`.
    Gemini,
    /// Ollama's `/api/chat` and `/api/generate`.
    Ollama,
    /// Gemini's Interactions API.
    GeminiInteractions,
    /// Amazon Bedrock's Converse API.
    Bedrock,
}

impl Provider {
    /// The largest response body in bytes: 16 MiB, which leaves room for reasoning beside the answer.
    pub const MAX_BODY_BYTES: usize = error::MAX_BYTES;

    /// The one finished answer in a response body: a tool call's arguments, or else the text. It does
    /// not tell which tool was called, as [`tool_calls`](Self::tool_calls) does.
    ///
    /// # Errors
    ///
    /// The stage `generation` if the provider refused, failed, was cut off, or gave no answer or
    /// several, even when the text would parse. The stage `input` if the body is too large.
    pub fn answer(self, body: &[u8]) -> Result<String, Rejection> {
        self.read(body)?.answer(None).map(Into::into)
    }

    /// All tool calls in a response body, in order. There are none if the model answered in text.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer), except that any number of calls is fine.
    pub fn tool_calls(self, body: &[u8]) -> Result<Vec<ToolCall>, Rejection> {
        self.turn(body).map(Turn::into_calls)
    }

    /// The text, the tool calls and the messages to send back, from one response body.
    ///
    /// # Errors
    ///
    /// The stage `generation` if the provider refused, failed, paused or was cut off, gave several choices,
    /// or announced a call and sent none. The stage `input` if the body is too large.
    pub fn turn(self, body: impl AsRef<[u8]>) -> Result<Turn, Rejection> {
        Ok(self.read(body.as_ref())?.whole()?)
    }

    /// As [`turn`](Self::turn), for a request with the provider's own tools, which can pause a turn.
    ///
    /// # Errors
    ///
    /// As for [`turn`](Self::turn), except for a pause.
    pub fn reply(self, body: impl AsRef<[u8]>) -> Result<Reply, Rejection> {
        Ok(self.read(body.as_ref())?.into_reply()?)
    }

    /// A reader for a streamed response: server-sent events, or for Ollama one object on each line.
    /// Bedrock's events must be [out of their binary frames](Stream::push_event).
    pub fn stream(self) -> Stream {
        Stream::new(self)
    }

    /// The messages that return all of a turn's results. Append them right after [`Turn::messages`],
    /// with one result for each call, in the order of the calls. Anthropic, Gemini and Bedrock get
    /// one user message, and the others one message or item for each result.
    pub fn tool_messages(
        self,
        results: impl IntoIterator<Item = impl Borrow<ToolResult>>,
    ) -> Vec<Value> {
        let (write, list): (fn(&ToolResult) -> Value, _) = match self {
            Self::OpenAi => (ToolResult::chat_message, None),
            Self::OpenAiResponses => (ToolResult::responses_item, None),
            Self::Anthropic => (ToolResult::anthropic_block, Some("content")),
            Self::Gemini => (ToolResult::gemini_part, Some("parts")),
            Self::Ollama => (ToolResult::ollama_message, None),
            Self::GeminiInteractions => (ToolResult::interactions_step, None),
            Self::Bedrock => (ToolResult::bedrock_block, Some("content")),
        };
        let written: Vec<_> = results.into_iter().map(|result| write(result.borrow())).collect();
        match list {
            Some(key) if !written.is_empty() => vec![json!({"role": "user", key: written})],
            _ => written,
        }
    }

    fn read(self, body: &[u8]) -> Result<Turn, Rejection> {
        let body = envelope::open(body)?;
        Ok(match self {
            Self::OpenAi | Self::OpenAiResponses => openai::read(body),
            Self::Anthropic => anthropic::read(body),
            Self::Gemini => gemini::read(body),
            Self::Ollama => ollama::read(body),
            Self::GeminiInteractions => interactions::read(body),
            Self::Bedrock => bedrock::read(body),
        }?)
    }
}
