//! The output items of OpenAI's Responses API, or of a server that imitates it.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::call::ToolCall;
use super::echo::Echo;
use super::envelope::{Part, finished, is_object, object, parse, spelled, texts};
use super::error::{BodyError, Read};
use super::turn::{Outputs, Stop, Turn};

#[derive(Default, Deserialize)]
struct Item<'a> {
    r#type: String,
    status: Option<String>,
    phase: Option<String>,
    execution: Option<String>,
    name: Option<String>,
    namespace: Option<String>,
    call_id: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    arguments: Option<&'a RawValue>,
    input: Option<&'a RawValue>,
    caller: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Kind {
    r#type: String,
}

#[derive(Deserialize)]
struct Tool {
    r#type: Option<String>,
    name: Option<String>,
}

impl<'a> Item<'a> {
    /// In a kind of item that holds no answer, a member of the same name may have any type.
    fn read(json: &'a str) -> Read<Self> {
        object(json).or_else(|error| match object::<Kind>(json)?.r#type {
            kind if matches!(&*kind, "message" | "function_call" | "custom_tool_call") => {
                Err(error)
            }
            kind => Ok(Self { r#type: kind, ..Self::default() }),
        })
    }
}

/// Reads the items of a completed response, whose request declared `tools`.
pub(super) fn turn(items: Vec<String>, tools: Option<&RawValue>) -> Read<Turn> {
    let mut outputs = Outputs::default();
    // A built-in tool that the client runs, or an approval, keeps the model waiting.
    let (mut is_waiting, mut open_shells) = (false, 0_usize);
    // So does a program that it wrote, until it has said something of the output.
    let mut is_after_program = false;
    let declared = LazyCell::new(|| read_tools(tools));
    for json in &items {
        let item = Item::read(json)?;
        match item.r#type.as_str() {
            "message" => {
                require_completed(item.status.as_deref())?;
                let parts: Vec<Part> = item.content.map_or(Ok(Vec::new()), |c| parse(c.get()))?;
                let mut texts = texts(parts)?;
                // With both tools and a format, OpenAI sometimes sends its answer twice.
                if matches!(item.phase.as_deref(), None | Some("final_answer"))
                    && texts != outputs.texts
                {
                    is_after_program = false;
                    outputs.texts.append(&mut texts);
                }
            }
            "custom_tool_call" if is_x_search(&item, &declared) => outputs.texts.clear(),
            "function_call" | "custom_tool_call" => {
                let mut call = call(item)?;
                // A tool in no namespace, once loaded by a tool search, has its own name as one.
                if call.namespace() == Some(call.name()) {
                    call.is_foreign = declared.namespaces.contains(call.name());
                }
                outputs.calls.push(call);
            }
            "program" | "program_output" => {
                outputs.texts.clear();
                is_after_program = true;
            }
            "reasoning" => outputs.has_reasoning = true,
            "mcp_approval_request" | "local_shell_call" | "apply_patch_call" | "computer_call" => {
                is_waiting = true;
            }
            _ if item.execution.as_deref() == Some("client") => is_waiting = true,
            "shell_call" => open_shells += 1,
            // Text before a tool that the server ran is commentary.
            kind if kind.ends_with("_call") || kind.ends_with("_output") => {
                open_shells = open_shells.saturating_sub(usize::from(kind == "shell_call_output"));
                outputs.texts.clear();
            }
            _ => {}
        }
    }
    if is_waiting || is_after_program || open_shells > 0 {
        outputs.stop = Stop::Paused(BodyError::Waiting);
    }
    Ok(Turn::new(outputs, Echo::Items(items)))
}

fn call(item: Item) -> Read<ToolCall> {
    let arguments = spelled(item.arguments.or(item.input))?;
    // A program that the model wrote waits on its call, which is whole but still `in_progress`.
    if item.status.as_deref() != Some("in_progress") || !is_object(&arguments) {
        require_completed(item.status.as_deref())?;
    }
    let is_custom = item.r#type == "custom_tool_call";
    let arguments = if is_custom { arguments } else { finished(arguments) };
    let mut call = ToolCall::read(item.name, item.call_id, arguments).in_namespace(item.namespace);
    call.is_custom = is_custom;
    call.caller = item.caller.map(|caller| caller.get().into());
    Ok(call)
}

fn require_completed(status: Option<&str>) -> Read<()> {
    match status {
        None | Some("completed") => Ok(()),
        Some("incomplete") => Err(BodyError::Truncated),
        Some(_) => Err(BodyError::stopped_for(status)),
    }
}

/// What the request declared, as far as it tells whose tool a call is of.
struct Declared {
    has_x_search: bool,
    namespaces: BTreeSet<String>,
    names: BTreeSet<String>,
}

fn read_tools(tools: Option<&RawValue>) -> Declared {
    let tools: Vec<Tool> = tools.and_then(|tools| parse(tools.get()).ok()).unwrap_or_default();
    let namespaces = tools.iter().filter(|tool| tool.r#type.as_deref() == Some("namespace"));
    Declared {
        namespaces: namespaces.filter_map(|tool| tool.name.clone()).collect(),
        has_x_search: tools.iter().any(|tool| tool.r#type.as_deref() == Some("x_search")),
        names: tools.into_iter().filter_map(|tool| tool.name).collect(),
    }
}

/// xAI reports the searches that it ran as calls of custom tools that nobody declared.
fn is_x_search(item: &Item, declared: &Declared) -> bool {
    let name = item.name.as_deref().unwrap_or_default();
    let has_search_id = item.call_id.as_ref().is_some_and(|id| id.starts_with("xs_call"));
    let is_search = matches!(
        name,
        "x_keyword_search" | "x_semantic_search" | "x_user_search" | "x_thread_fetch"
    );
    !declared.names.contains(name) && (declared.has_x_search || has_search_id || is_search)
}
