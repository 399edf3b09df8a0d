//! Joins the events of Bedrock's `ConverseStream` into its blocks. They come out of their binary
//! frames already, each as a name and a payload.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::draft::{Budget, Draft, Members};
use crate::provider::bedrock;
use crate::provider::envelope::{Few, is_filled, object};
use crate::provider::error::{BodyError, Read};
use crate::provider::turn::{Stop, Turn};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Payload<'a> {
    content_block_index: Option<u64>,
    stop_reason: Option<&'a str>,
    start: Option<Start<'a>>,
    delta: Option<Delta<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Start<'a> {
    #[serde(borrow)]
    tool_use: Option<&'a RawValue>,
    tool_result: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Delta<'a> {
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    citation: Option<&'a RawValue>,
    reasoning_content: Option<Members<'a>>,
    tool_use: Option<Members<'a>>,
    tool_result: Option<Few<&'a RawValue>>,
}

#[derive(Default)]
pub(super) struct Events {
    has_started: bool,
    blocks: BTreeMap<u64, Block>,
    stop: Option<Read<Stop>>,
    /// The turn of a whole body that came in place of events.
    whole: Option<Box<Turn>>,
}

enum Block {
    /// With its `citations`, if it has any.
    Text(Draft),
    Reasoning(Draft),
    /// The second draft's one member is the joined text of the input.
    ToolUse(Draft, Draft),
    ToolResult(Draft),
}

impl Events {
    /// Takes events as the AWS SDKs for Python and JavaScript give them: `{"name": payload}`.
    pub fn take(&mut self, line: &str, budget: &mut Budget) -> Read<()> {
        for event in serde_json::Deserializer::from_str(line).into_iter::<Members>() {
            let event = event.or(Err(BodyError::Malformed))?;
            if ["output", "message", "Message"].iter().any(|key| event.contains_key(key)) {
                let turn = Box::new(bedrock::read(line)?);
                let is_first = self.whole.replace(turn).is_none() && self.blocks.is_empty();
                return if is_first { Ok(()) } else { Err(BodyError::Several) };
            }
            event.iter().try_for_each(|(name, json)| self.take_named(name, json.get(), budget))?;
        }
        Ok(())
    }

    pub fn take_named(&mut self, name: &str, json: &str, budget: &mut Budget) -> Read<()> {
        if name.ends_with("Exception") || name == "error" {
            let named = BodyError::named(name);
            return Err(if named == BodyError::Error(None) {
                BodyError::reported(json)
            } else {
                named
            });
        }
        if !matches!(
            name,
            "messageStart" | "contentBlockStart" | "contentBlockDelta" | "messageStop"
        ) {
            return Ok(());
        }
        let is_restart = name == "messageStart" && std::mem::replace(&mut self.has_started, true);
        if is_restart || self.stop.is_some() || self.whole.is_some() {
            return Err(self.stop.and_then(Result::err).unwrap_or(BodyError::Several));
        }
        let payload: Payload = object(json)?;
        let index = payload.content_block_index.ok_or(BodyError::Malformed);
        match name {
            "contentBlockStart" => self.begin(index?, payload.start, budget)?,
            "contentBlockDelta" => {
                self.add(index?, payload.delta.ok_or(BodyError::Malformed)?, budget)?;
            }
            "messageStop" => self.stop = Some(bedrock::stop(payload.stop_reason)),
            _ => {}
        }
        Ok(())
    }

    pub fn finish(self) -> Read<Turn> {
        if let Some(turn) = self.whole {
            return Ok(*turn);
        }
        let stop = self.stop.unwrap_or(Err(BodyError::Unfinished(None)))?;
        let blocks = self.blocks.into_values().map(Block::finish).collect::<Read<Vec<_>>>()?;
        bedrock::turn(stop, blocks)
    }

    fn begin(&mut self, index: u64, start: Option<Start>, budget: &mut Budget) -> Read<()> {
        let block = match start.map_or((None, None), |start| (start.tool_use, start.tool_result)) {
            (Some(call), _) => {
                let call = Draft::of(call.get(), budget)?.with("input", Some("{}".into()));
                Block::ToolUse(call, Draft::default())
            }
            (_, Some(result)) => Block::ToolResult(
                Draft::of(result.get(), budget)?.with("content", Some("[]".into())),
            ),
            (None, None) => return Ok(()),
        };
        self.blocks.insert(index, block).map_or(Ok(()), |_| Err(BodyError::Malformed))
    }

    fn add(&mut self, index: u64, delta: Delta, budget: &mut Budget) -> Read<()> {
        // Some models begin with empty text, which says nothing of the block's kind.
        let is_text = is_filled(delta.text) || delta.citation.is_some();
        let is_tool = delta.tool_use.is_some() || delta.tool_result.is_some();
        // Text and reasoning have no event for their start.
        let block = match (self.blocks.entry(index), &delta.reasoning_content) {
            (_, None) if !is_text && !is_tool => return Ok(()),
            (Entry::Occupied(entry), _) => entry.into_mut(),
            (Entry::Vacant(entry), Some(_)) => entry.insert(Block::Reasoning(Draft::new(budget)?)),
            (Entry::Vacant(entry), None) => entry.insert(Block::Text(Draft::new(budget)?)),
        };
        match (block, delta) {
            (Block::Text(block), Delta { text, citation, .. }) if is_text => {
                block.append("text", text, budget)?;
                citation.map_or(Ok(()), |cited| block.push("citations", cited.get(), budget))
            }
            (Block::Reasoning(block), Delta { reasoning_content: Some(pieces), .. }) => {
                pieces.iter().try_for_each(|(key, piece)| block.append(key, Some(piece), budget))
            }
            (Block::ToolUse(_, input), Delta { tool_use: Some(piece), .. }) => {
                input.append("json", piece.get("input").copied(), budget)
            }
            (Block::ToolResult(block), Delta { tool_result: Some(items), .. }) => {
                items.into_iter().try_for_each(|item| block.push("content", item.get(), budget))
            }
            _ => Err(BodyError::Malformed),
        }
    }
}

impl Block {
    /// The block's JSON, and the text of its input.
    fn finish(self) -> Read<(String, Option<String>)> {
        let under = |key: &str, block: Draft| format!(r#"{{"{key}":{}}}"#, block.into_json());
        let text = |block: &Draft| block.get("text").unwrap_or(r#""""#).to_owned();
        let json = match self {
            Self::Text(block) => match block.get("citations") {
                None => block.into_json(),
                Some(all) => format!(
                    r#"{{"citationsContent":{{"content":[{{"text":{}}}],"citations":{all}}}}}"#,
                    text(&block)
                ),
            },
            Self::Reasoning(block) if block.get("redactedContent").is_some() => {
                under("reasoningContent", block)
            }
            Self::Reasoning(block) => {
                let text = Some(text(&block));
                let reasoning = under("reasoningText", block.with("text", text));
                format!(r#"{{"reasoningContent":{reasoning}}}"#)
            }
            Self::ToolUse(call, input) => {
                let (call, text) = call.with_arguments("input", &input)?;
                return Ok((under("toolUse", call), text));
            }
            Self::ToolResult(block) => under("toolResult", block),
        };
        Ok((json, None))
    }
}
