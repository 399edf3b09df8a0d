//! One call of a tool.

use std::fmt;

use crate::rejection::{Rejection, Stage, code};

/// One call of a tool, from a [`Turn`](super::Turn) or from any other client. `Debug` shows none of it.
#[derive(Clone, PartialEq, Eq)]
pub struct ToolCall {
    name: String,
    id: Option<String>,
    /// The error holds bytes that are not UTF-8.
    arguments: Result<String, Vec<u8>>,
    pub(super) namespace: Option<String>,
    /// Whether the namespace makes it another tool than the application's own of that name.
    pub(super) is_foreign: bool,
    /// The JSON of the `caller` in OpenAI's Responses API, which its result must repeat.
    pub(super) caller: Option<String>,
    /// Whether this is one of OpenAI's custom tools, whose input is free text.
    pub(super) is_custom: bool,
    /// The place among its turn's calls. A call that another client read has none.
    pub(super) position: Option<usize>,
}

impl ToolCall {
    /// A call that another client read. The arguments are kept byte for byte, so a repeated key or
    /// bytes that are not UTF-8 fail at `parse`. Reading the stop reason is left to that client.
    ///
    /// ```
    /// use anteroom::provider::ToolCall;
    ///
    /// let call = ToolCall::new("find_order", Some("call_7"), r#"{"order": 42}"#);
    /// assert_eq!((call.name(), call.id()), ("find_order", Some("call_7")));
    /// ```
    pub fn new(name: impl Into<String>, id: Option<&str>, arguments: impl AsRef<[u8]>) -> Self {
        let arguments = String::from_utf8(arguments.as_ref().into()).map_err(|e| e.into_bytes());
        Self { arguments, ..Self::read(Some(name.into()), id.map(Into::into), String::new()) }
    }

    pub(super) fn read(name: Option<String>, id: Option<String>, arguments: String) -> Self {
        Self {
            name: name.unwrap_or_default(),
            id: id.filter(|id| !id.is_empty()),
            arguments: Ok(arguments),
            namespace: None,
            is_foreign: false,
            caller: None,
            is_custom: false,
            position: None,
        }
    }

    /// The name of the tool, as the model wrote it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The group that the tool was declared in, if any: OpenAI's `namespace` or Anthropic's `toolset_name`.
    /// Such a call is an `unknown_tool` to every contract, until you [accept](Self::accept_namespace) its group.
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// Says that the tools in this namespace are your own. A call in it then passes under its name.
    ///
    /// ```
    /// # use anteroom::provider::Provider;
    /// # let body = r#"{"status": "completed", "output": [
    /// #     {"type": "function_call", "namespace": "crm", "name": "find", "arguments": "{}"}]}"#;
    /// let calls = Provider::OpenAiResponses.tool_calls(body.as_bytes())?;
    /// let calls: Vec<_> = calls.into_iter().map(|call| call.accept_namespace("crm")).collect();
    /// assert!(calls[0].is_for("find"));
    /// # Ok::<(), anteroom::Rejection>(())
    /// ```
    #[must_use]
    pub fn accept_namespace(mut self, namespace: &str) -> Self {
        self.is_foreign &= self.namespace() != Some(namespace);
        self
    }

    /// Whether this calls your tool of that name, and not one in a [namespace](Self::namespace).
    pub fn is_for(&self, tool: &str) -> bool {
        self.name == tool && !self.is_foreign
    }

    pub(super) fn in_namespace(self, namespace: Option<String>) -> Self {
        let namespace = namespace.filter(|namespace| !namespace.is_empty());
        Self { is_foreign: namespace.is_some(), namespace, ..self }
    }

    /// The provider's id for the call, where it gives one. It is no operation id.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The arguments as they were sent, so that a repeated key is still in them. The text is empty if
    /// [`new`](Self::new) was given bytes that are not UTF-8.
    pub fn arguments(&self) -> &str {
        self.arguments.as_deref().unwrap_or_default()
    }

    /// The arguments, byte for byte.
    pub fn argument_bytes(&self) -> &[u8] {
        self.arguments.as_ref().map_or_else(Vec::as_slice, String::as_bytes)
    }

    pub(crate) fn arguments_for(&self, tool: &str) -> Result<&[u8], Rejection> {
        if self.is_for(tool) {
            return Ok(self.argument_bytes());
        }
        let place = if self.is_foreign { ", in no namespace or toolset" } else { "" };
        let message = format!("expected a call of the tool {tool:?}{place}");
        Err(Rejection::whole(Stage::Generation, code::UNKNOWN_TOOL, message))
    }

    /// Whether this library read the stop reason of the call's turn.
    pub(crate) fn is_from_turn(&self) -> bool {
        self.position.is_some()
    }

    /// The id that ties a result to this call where the API needs one, even if the server gave none.
    pub(super) fn message_id(&self) -> String {
        self.id.clone().unwrap_or_else(|| format!("call_{}", self.position.unwrap_or_default()))
    }
}

impl fmt::Debug for ToolCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolCall").finish_non_exhaustive()
    }
}
