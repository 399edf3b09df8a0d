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
mod envelope;
mod gemini;
mod ollama;
mod openai;

use std::fmt;

use schemars::JsonSchema;
use serde_json::{Map, Value, json};

use self::envelope::{BodyError, Outputs};
use crate::rejection::{Rejection, Stage, code};
pub use crate::schema::dialect::DialectError;
use crate::schema::dialect::{self, Dialect};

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

    /// The schema of `T` in this provider's dialect. A bound that the provider cannot take moves into
    /// the description, and decoding still enforces it.
    ///
    /// # Errors
    ///
    /// If the provider cannot express the type. The error names the place and a way out.
    pub fn schema<T: JsonSchema>(self) -> Result<Value, DialectError> {
        self.translate::<T>(false)
    }

    /// The members of a request body that ask for a `T` as the answer.
    ///
    /// # Errors
    ///
    /// As for [`schema`](Self::schema).
    pub fn output_fragment<T: JsonSchema>(
        self,
        name: &str,
    ) -> Result<Map<String, Value>, DialectError> {
        let (schema, name) = (self.schema::<T>()?, clean(name));
        let fragment = match self {
            Self::OpenAi => {
                json!({"response_format": {"type": "json_schema", "json_schema": {"name": name, "strict": true, "schema": schema}}})
            }
            Self::OpenAiResponses => {
                json!({"text": {"format": {"type": "json_schema", "name": name, "strict": true, "schema": schema}}})
            }
            Self::Anthropic => {
                json!({"output_config": {"format": {"type": "json_schema", "schema": schema}}})
            }
            Self::Gemini => {
                json!({"generationConfig": {"responseMimeType": "application/json", "responseJsonSchema": schema}})
            }
            Self::Ollama => json!({"format": schema, "stream": false}),
        };
        Ok(if let Value::Object(members) = fragment { members } else { Map::new() })
    }

    /// One entry of a request's `tools`, for a tool whose arguments are a `T`.
    ///
    /// # Errors
    ///
    /// As for [`schema`](Self::schema). Every provider wants a tool's arguments to be one object,
    /// and its name to be 1 to 64 letters, digits, `_` and `-`. Gemini also takes `.` and `:`, and
    /// wants a letter or `_` first.
    pub fn tool<T: JsonSchema>(self, name: &str, description: &str) -> Result<Value, DialectError> {
        self.dialect(true).require_tool_name(name)?;
        let schema = self.translate::<T>(true)?;
        Ok(match self {
            Self::OpenAi => json!({"type": "function", "function":
                {"name": name, "description": description, "strict": true, "parameters": schema}}),
            Self::OpenAiResponses => {
                json!({"type": "function", "name": name, "description": description, "strict": true, "parameters": schema})
            }
            Self::Anthropic => {
                json!({"name": name, "description": description, "strict": true, "input_schema": schema})
            }
            Self::Gemini => json!({"functionDeclarations":
                [{"name": name, "description": description, "parametersJsonSchema": schema}]}),
            Self::Ollama => json!({"type": "function", "function":
                {"name": name, "description": description, "parameters": schema}}),
        })
    }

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

    fn translate<T: JsonSchema>(self, is_tool: bool) -> Result<Value, DialectError> {
        dialect::translate(&crate::schema::<T>(), self.dialect(is_tool), is_tool)
    }

    fn dialect(self, is_tool: bool) -> Dialect {
        match self {
            Self::OpenAi | Self::OpenAiResponses => Dialect::OpenAi,
            Self::Anthropic => Dialect::Anthropic,
            Self::Gemini => Dialect::Gemini,
            Self::Ollama if is_tool => Dialect::OllamaTool,
            Self::Ollama => Dialect::Ollama,
        }
    }
}

/// An output format's name, which no response repeats, within OpenAI's rule: up to 64 letters, digits, `_` and `-`.
fn clean(name: &str) -> String {
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    if name.is_empty() { "_".into() } else { name.chars().map(allowed).take(64).collect() }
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
