//! The dialects, and the error for a type that one cannot express.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    OpenAi,
    Anthropic,
    /// Anthropic's, without patterns.
    Bedrock,
    Gemini,
    Ollama,
    /// Ollama reads a tool's schema into a struct that has no room for references or bounds.
    OllamaTool,
    Mcp,
    /// A tool of the named provider without strict mode. The model reads the schema, and nothing compiles it.
    Loose(&'static str),
}

/// A type that a provider cannot express, or more tools than it takes in one request.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{provider} cannot take {problem} {place}: {way_out}")]
pub struct DialectError {
    provider: &'static str,
    place: String,
    path: String,
    problem: String,
    way_out: &'static str,
}

impl DialectError {
    /// The place in a document, as a JSON Pointer with `*` for any item or key.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub(crate) fn in_tool(self, name: &str) -> Self {
        Self { place: format!("{} of the tool {name:?}", self.place), ..self }
    }

    pub(super) fn in_request(self) -> Self {
        Self { place: "in one request".into(), ..self }
    }
}

pub(super) type Result<T> = std::result::Result<T, DialectError>;

impl Dialect {
    pub(super) fn refuse(
        self,
        path: &str,
        problem: impl Into<String>,
        way_out: &'static str,
    ) -> DialectError {
        let provider = match self {
            Self::OpenAi => "OpenAI's strict mode",
            Self::Anthropic => "Anthropic",
            Self::Bedrock => "Bedrock",
            Self::Gemini => "Gemini",
            Self::Ollama | Self::OllamaTool => "Ollama",
            Self::Mcp => "MCP",
            Self::Loose(provider) => provider,
        };
        let place = format!("at {}", if path.is_empty() { "the root" } else { path });
        DialectError { provider, place, path: path.into(), problem: problem.into(), way_out }
    }

    /// A model calls a tool by the name that was sent, so a name is never changed to fit.
    pub fn require_tool_name(self, name: &str) -> Result<()> {
        let is_gemini = self == Self::Gemini;
        let (marks, longest) = match self {
            Self::Gemini => ("_-.:", 128),
            Self::Mcp => ("_-.", 128),
            _ => ("_-", 64),
        };
        let fits = (1..=longest).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
            && (!is_gemini || name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'));
        let way_out = "use up to 64 letters, digits, `_` and `-`, with a letter first";
        if fits { Ok(()) } else { Err(self.refuse("", format!("a tool named {name:?}"), way_out)) }
    }

    pub(super) fn is_closed(self) -> bool {
        matches!(self, Self::OpenAi | Self::Anthropic | Self::Bedrock)
    }
}
