//! Declares a type to a provider or to an MCP client, as an output format or as a tool.

use schemars::JsonSchema;
use serde_json::{Map, Value, json};

use super::Provider;
use crate::schema::dialect::{self, Dialect, DialectError};

impl Provider {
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

/// One entry of an MCP server's `tools/list`, for a tool whose arguments are a `T`.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// #[serde(tag = "op")]
/// enum Door { Open { seconds: u32 }, Lock }
///
/// let tool = anteroom::provider::mcp_tool::<Door>("door", "Opens or locks the door")?;
/// assert_eq!(tool["inputSchema"]["type"], "object");
/// # Ok::<(), anteroom::provider::DialectError>(())
/// ```
///
/// # Errors
///
/// As for [`mcp_schema`], or if the name is not 1 to 128 letters, digits, `_`, `-` and `.`.
pub fn mcp_tool<T: JsonSchema>(name: &str, description: &str) -> Result<Value, DialectError> {
    Dialect::Mcp.require_tool_name(name)?;
    Ok(json!({"name": name, "description": description, "inputSchema": mcp_schema::<T>()?}))
}

/// The `inputSchema` of an MCP tool whose arguments are a `T`. A unit struct takes no arguments.
///
/// # Errors
///
/// If a `T` can be anything but an object, as a list or an enum of names can.
pub fn mcp_schema<T: JsonSchema>() -> Result<Value, DialectError> {
    dialect::translate(&crate::schema::<T>(), Dialect::Mcp, true)
}

/// An output format's name, which no response repeats, within OpenAI's rule: up to 64 letters, digits, `_` and `-`.
fn clean(name: &str) -> String {
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    if name.is_empty() { "_".into() } else { name.chars().map(allowed).take(64).collect() }
}
