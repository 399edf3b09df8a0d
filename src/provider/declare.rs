//! Declares a type to a provider or to an MCP client, as an output format or as a tool.

use schemars::JsonSchema;
use serde_json::{Map, Value, json};

use super::Provider;
use super::result::with;
use crate::schema::dialect::{self, Dialect, DialectError};

impl Provider {
    /// The schema of `T` in this provider's dialect. A bound that the provider cannot take moves into
    /// the description, and decoding still enforces it.
    ///
    /// # Errors
    ///
    /// If the provider cannot express the type. The error names the place and a way out.
    pub fn schema<T: JsonSchema>(self) -> Result<Value, DialectError> {
        dialect::translate(&crate::schema::<T>(), self.dialect(), false)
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
            Self::GeminiInteractions => {
                json!({"response_format": {"type": "text", "mime_type": "application/json", "schema": schema}})
            }
            Self::Bedrock => json!({"outputConfig": {"textFormat": {"type": "json_schema",
                "structure": {"jsonSchema": {"name": name, "schema": schema.to_string()}}}}}),
        };
        Ok(if let Value::Object(members) = fragment { members } else { Map::new() })
    }

    /// One entry of a request's `tools`, or of Bedrock's `toolConfig.tools`, for a tool whose arguments are a `T`.
    ///
    /// # Errors
    ///
    /// As for [`schema`](Self::schema). Every provider wants a tool's arguments to be one object,
    /// and its name to be 1 to 64 letters, digits, `_` and `-`. Gemini takes up to 128, also `.` and
    /// `:`, and wants a letter or `_` first.
    pub fn tool<T: JsonSchema>(self, name: &str, description: &str) -> Result<Value, DialectError> {
        self.one_tool(&Declaration::of::<T>(name, description), Mode::Strict)
    }

    /// As [`tool`](Self::tool), without asking the provider to hold the model to the schema. It may then
    /// have maps and any size. More calls will be faulty, and decoding refuses those as ever.
    ///
    /// # Errors
    ///
    /// As for [`tool`](Self::tool), less the limits of a strict mode.
    pub fn tool_without_strict<T: JsonSchema>(
        self,
        name: &str,
        description: &str,
    ) -> Result<Value, DialectError> {
        self.one_tool(&Declaration::of::<T>(name, description), Mode::Loose)
    }

    /// The `tools` of one request.
    pub(crate) fn tools(
        self,
        tools: &[Declaration],
        mode: Mode,
    ) -> Result<Vec<Value>, DialectError> {
        let dialect = self.tool_dialect(mode);
        let schemas =
            tools.iter().map(|tool| tool.translate(dialect).map_err(|e| e.in_tool(&tool.name)));
        let mut schemas = schemas.collect::<Result<Vec<_>, _>>()?;
        dialect::check_request(&mut schemas, dialect)?;
        let entries =
            tools.iter().zip(schemas).map(|(tool, schema)| self.entry(tool, schema, mode));
        Ok(match self {
            // Gemini's `tools` are kinds of tool, and all functions belong in one.
            Self::Gemini => vec![json!({"functionDeclarations": entries.collect::<Value>()})],
            _ => entries.collect(),
        })
    }

    fn one_tool(self, tool: &Declaration, mode: Mode) -> Result<Value, DialectError> {
        let entry = self.entry(tool, tool.translate(self.tool_dialect(mode))?, mode);
        Ok(if self == Self::Gemini { json!({"functionDeclarations": [entry]}) } else { entry })
    }

    fn entry(
        self,
        Declaration { name, description, .. }: &Declaration,
        schema: Value,
        mode: Mode,
    ) -> Value {
        let strict = mode == Mode::Strict;
        match self {
            Self::OpenAi => json!({"type": "function", "function":
                {"name": name, "description": description, "strict": strict, "parameters": schema}}),
            Self::OpenAiResponses => {
                json!({"type": "function", "name": name, "description": description, "strict": strict, "parameters": schema})
            }
            Self::Anthropic => {
                json!({"name": name, "description": description, "strict": strict, "input_schema": schema})
            }
            Self::Gemini => {
                json!({"name": name, "description": description, "parametersJsonSchema": schema})
            }
            Self::Ollama => json!({"type": "function", "function":
                {"name": name, "description": description, "parameters": schema}}),
            Self::GeminiInteractions => {
                json!({"type": "function", "name": name, "description": description, "parameters": schema})
            }
            // It refuses an empty description, and some of its models refuse even `"strict": false`.
            Self::Bedrock => {
                let spec = json!({"name": name, "inputSchema": {"json": schema}});
                let spec =
                    with(spec, "description", Some(&**description).filter(|d| !d.is_empty()));
                json!({"toolSpec": with(spec, "strict", strict.then_some(true))})
            }
        }
    }

    /// The dialect of an output format.
    fn dialect(self) -> Dialect {
        match self {
            Self::OpenAi | Self::OpenAiResponses => Dialect::OpenAi,
            Self::Anthropic => Dialect::Anthropic,
            Self::Gemini | Self::GeminiInteractions => Dialect::Gemini,
            Self::Bedrock => Dialect::Bedrock,
            Self::Ollama => Dialect::Ollama,
        }
    }

    fn tool_dialect(self, mode: Mode) -> Dialect {
        match (self.dialect(), mode) {
            (Dialect::Ollama, _) => Dialect::OllamaTool,
            (Dialect::OpenAi, Mode::Loose) => Dialect::Loose("OpenAI"),
            (Dialect::Anthropic, Mode::Loose) => Dialect::Loose("Anthropic"),
            (Dialect::Bedrock, Mode::Loose) => Dialect::Loose("Bedrock"),
            (dialect, _) => dialect,
        }
    }
}

/// Whether the provider is asked to hold the model to a tool's schema, where it can be asked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Strict,
    Loose,
}

/// A tool, before it is put in any dialect.
#[derive(Debug)]
pub struct Declaration {
    name: String,
    description: String,
    schema: Value,
}

impl Declaration {
    pub(crate) fn of<T: JsonSchema>(name: &str, description: &str) -> Self {
        Self { name: name.into(), description: description.into(), schema: crate::schema::<T>() }
    }

    pub(crate) fn for_mcp(&self) -> Result<Value, DialectError> {
        let schema = self.translate(Dialect::Mcp)?;
        Ok(json!({"name": self.name, "description": self.description, "inputSchema": schema}))
    }

    fn translate(&self, dialect: Dialect) -> Result<Value, DialectError> {
        dialect.require_tool_name(&self.name)?;
        dialect::translate(&self.schema, dialect, true)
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
    Declaration::of::<T>(name, description).for_mcp()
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
