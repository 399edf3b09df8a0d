//! What goes back to the model for a tool call, in each API's form.

use std::fmt;

use serde_json::{Value, json};

use super::call::ToolCall;
use crate::rejection::{Rejection, code};

/// The outcome of one tool call, for [`Provider::tool_messages`](super::Provider::tool_messages) or
/// an MCP client. The model reads all of it. `Debug` shows none of its content.
#[derive(Clone, PartialEq)]
pub struct ToolResult {
    name: String,
    namespace: Option<String>,
    id: Option<String>,
    message_id: String,
    is_custom: bool,
    caller: Option<Value>,
    is_unknown_tool: bool,
    outcome: Result<Value, String>,
}

impl ToolResult {
    /// The call succeeded. Where an API takes only text, a string is sent as it is, and any other
    /// value as JSON.
    pub fn ok(call: &ToolCall, output: impl Into<Value>) -> Self {
        Self::new(call, Ok(output.into()))
    }

    /// The call failed. Where an API has no flag for that, the text follows `Error: `.
    pub fn error(call: &ToolCall, text: impl Into<String>) -> Self {
        Self::new(call, Err(text.into()))
    }

    /// The call was rejected. The model gets the rejection's [feedback](Rejection::feedback) as an error.
    pub fn rejected(call: &ToolCall, rejection: &Rejection) -> Self {
        let is_unknown_tool = rejection.findings().iter().any(|f| f.code() == code::UNKNOWN_TOOL);
        Self { is_unknown_tool, ..Self::error(call, rejection.feedback()) }
    }

    /// [`ok`](Self::ok) or [`rejected`](Self::rejected), as the outcome says.
    pub fn of(call: &ToolCall, outcome: Result<impl Into<Value>, Rejection>) -> Self {
        outcome.map_or_else(
            |rejection| Self::rejected(call, &rejection),
            |output| Self::ok(call, output),
        )
    }

    /// Whether the call failed or was rejected.
    pub fn is_error(&self) -> bool {
        self.outcome.is_err()
    }

    /// The answer to MCP's `tools/call`: its `result`, as from [`to_mcp`](Self::to_mcp), or its `error`.
    ///
    /// # Errors
    ///
    /// The JSON-RPC error that MCP asks for where a call was rejected as an `unknown_tool`.
    pub fn to_mcp_response(&self) -> Result<Value, Value> {
        const INVALID_PARAMS: i32 = -32602;
        if self.is_unknown_tool {
            return Err(json!({"code": INVALID_PARAMS, "message": self.text()}));
        }
        Ok(self.to_mcp())
    }

    /// The result as MCP's `CallToolResult`. An object is also given as `structuredContent`.
    /// A server that looks tools up by name needs [`to_mcp_response`](Self::to_mcp_response).
    ///
    /// ```
    /// use anteroom::provider::{ToolCall, ToolResult};
    ///
    /// let call = ToolCall::new("find_order", None, "{}");
    /// let result = ToolResult::error(&call, "no such order").to_mcp();
    /// assert_eq!(result["content"][0]["text"], "no such order");
    /// assert_eq!(result["isError"], true);
    /// ```
    pub fn to_mcp(&self) -> Value {
        let content = json!([{"type": "text", "text": self.text()}]);
        let result =
            json!({"resultType": "complete", "content": content, "isError": self.is_error()});
        // Versions of the protocol before 2026-07-28 take only an object here.
        let structured = self.outcome.as_ref().ok().filter(|output| output.is_object());
        with(result, "structuredContent", structured.cloned())
    }

    fn new(call: &ToolCall, outcome: Result<Value, String>) -> Self {
        Self {
            name: call.name().into(),
            namespace: call.namespace.clone(),
            id: call.id().map(Into::into),
            message_id: call.message_id(),
            is_custom: call.is_custom,
            caller: call.caller.as_deref().and_then(|json| serde_json::from_str(json).ok()),
            is_unknown_tool: false,
            outcome,
        }
    }

    fn text(&self) -> String {
        match &self.outcome {
            Ok(Value::String(text)) | Err(text) => text.clone(),
            Ok(output) => output.to_string(),
        }
    }

    /// The text for an API that has no flag for errors.
    fn marked_text(&self) -> String {
        if self.is_error() { format!("Error: {}", self.text()) } else { self.text() }
    }

    pub(super) fn chat_message(&self) -> Value {
        json!({"role": "tool", "tool_call_id": self.message_id, "content": self.marked_text()})
    }

    pub(super) fn responses_item(&self) -> Value {
        let kind = if self.is_custom { "custom_tool_call_output" } else { "function_call_output" };
        let item = json!({"type": kind, "call_id": self.message_id, "output": self.marked_text()});
        with(item, "caller", self.caller.clone())
    }

    pub(super) fn anthropic_block(&self) -> Value {
        let block =
            json!({"type": "tool_result", "tool_use_id": self.message_id, "content": self.text()});
        let block = with(block, "toolset_name", self.namespace.as_deref());
        with(block, "is_error", self.is_error().then_some(true))
    }

    pub(super) fn gemini_part(&self) -> Value {
        let response = match &self.outcome {
            Ok(output) if has_reference(output) => json!({"output": self.text()}),
            Ok(output) => json!({"output": output}),
            Err(text) => json!({"error": text}),
        };
        let response = json!({"name": self.name, "response": response});
        json!({"functionResponse": with(response, "id", self.id.as_deref())})
    }

    pub(super) fn interactions_step(&self) -> Value {
        let step = json!({"type": "function_result", "call_id": self.message_id, "name": self.name, "result": self.text()});
        with(step, "is_error", self.is_error().then_some(true))
    }

    /// Only some of Bedrock's models take a `status`, and it refuses blank text.
    pub(super) fn bedrock_block(&self) -> Value {
        let text = self.marked_text();
        let text = if text.trim().is_empty() { Value::from(text).to_string() } else { text };
        json!({"toolResult": {"toolUseId": self.message_id, "content": [{"text": text}]}})
    }

    pub(super) fn ollama_message(&self) -> Value {
        let message =
            json!({"role": "tool", "tool_name": self.name, "content": self.marked_text()});
        with(message, "tool_call_id", self.id.as_deref())
    }
}

/// Gemini reads a `$ref` in a result as the name of an attachment, and refuses one that names none.
fn has_reference(value: &Value) -> bool {
    match value {
        Value::Object(all) => all.contains_key("$ref") || all.values().any(has_reference),
        Value::Array(items) => items.iter().any(has_reference),
        _ => false,
    }
}

/// Adds a member to an object, if there is a value for it.
pub(super) fn with(mut object: Value, key: &str, value: Option<impl Into<Value>>) -> Value {
    if let (Some(members), Some(value)) = (object.as_object_mut(), value) {
        members.insert(key.into(), value.into());
    }
    object
}

impl fmt::Debug for ToolResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ToolResult").field("is_error", &self.is_error()).finish_non_exhaustive()
    }
}
