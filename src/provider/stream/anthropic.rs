//! Joins the events of Anthropic's Messages API into its blocks.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::draft::{Budget, Draft};
use crate::provider::anthropic;
use crate::provider::envelope::object;
use crate::provider::error::{BodyError, Read};
use crate::provider::turn::{Stop, Turn};

#[derive(Deserialize)]
struct Event<'a> {
    r#type: Option<&'a str>,
    error: Option<IgnoredAny>,
    index: Option<u64>,
    incomplete: Option<bool>,
    content_block: Option<&'a RawValue>,
    delta: Option<Delta<'a>>,
    message: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Delta<'a> {
    stop_reason: Option<&'a str>,
    text: Option<&'a RawValue>,
    thinking: Option<&'a RawValue>,
    signature: Option<&'a RawValue>,
    partial_json: Option<&'a RawValue>,
    citation: Option<&'a RawValue>,
    /// These two belong to a `compaction` block.
    content: Option<&'a RawValue>,
    encrypted_content: Option<&'a RawValue>,
}

/// A call from a program that the model wrote comes whole in the first event.
#[derive(Deserialize)]
struct Start<'a> {
    stop_reason: Option<&'a str>,
    content: Option<Vec<&'a RawValue>>,
}

#[derive(Default)]
pub(super) struct Events {
    has_started: bool,
    blocks: BTreeMap<u64, Block>,
    stop: Option<Read<Stop>>,
    /// A block was taken back, and no other has begun since.
    is_cut: bool,
}

struct Block {
    members: Draft,
    /// Its one member is the joined `partial_json`.
    input: Draft,
}

impl Events {
    pub fn take(&mut self, json: &str, budget: &mut Budget) -> Read<()> {
        let event: Event = object(json)?;
        if event.error.is_some() || event.r#type == Some("error") {
            return Err(BodyError::reported(json));
        }
        match (event.r#type.ok_or(BodyError::Malformed)?, event.index) {
            ("message_start", _) if self.has_started => return Err(BodyError::Several),
            ("message_start", _) => {
                self.has_started = true;
                let start: Start = object(event.message.map_or("{}", RawValue::get))?;
                for (index, block) in (0..).zip(start.content.into_iter().flatten()) {
                    self.begin(index, block, budget)?;
                }
                self.stop_for(start.stop_reason);
            }
            ("content_block_start", Some(index)) => {
                self.resume();
                self.begin(index, event.content_block.ok_or(BodyError::Malformed)?, budget)?;
            }
            ("content_block_delta", Some(index)) => {
                self.resume();
                let block = self.blocks.get_mut(&index).ok_or(BodyError::Malformed)?;
                block.take(&event.delta.ok_or(BodyError::Malformed)?, budget)?;
            }
            // After a `fallback` block in its place, the next model does not go on with it.
            ("content_block_stop", index) if event.incomplete == Some(true) => {
                index.and_then(|index| self.blocks.remove(&index)).ok_or(BodyError::Malformed)?;
                self.is_cut = true;
            }
            ("content_block_start" | "content_block_delta", None) => {
                return Err(BodyError::Malformed);
            }
            ("message_delta", _) => self.stop_for(event.delta.and_then(|delta| delta.stop_reason)),
            _ => {}
        }
        Ok(())
    }

    pub fn finish(self) -> Read<Turn> {
        let stop = self.stop.unwrap_or(Err(BodyError::Unfinished(None)))?;
        let blocks = self.blocks.into_values().map(Block::finish).collect::<Read<Vec<_>>>()?;
        anthropic::turn(stop, blocks, self.is_cut)
    }

    fn begin(&mut self, index: u64, json: &RawValue, budget: &mut Budget) -> Read<()> {
        self.is_cut = false;
        let block = Block { members: Draft::of(json.get(), budget)?, input: Draft::default() };
        self.blocks.insert(index, block).map_or(Ok(()), |_| Err(BodyError::Malformed))
    }

    /// A later reason cannot take back a failure.
    fn stop_for(&mut self, reason: Option<&str>) {
        if reason.is_some() && !matches!(self.stop, Some(Err(_))) {
            self.stop = Some(anthropic::stop(reason));
        }
    }

    /// A stop reason covers only what came before it.
    fn resume(&mut self) {
        self.stop = self.stop.filter(Result::is_err);
    }
}

impl Block {
    fn take(&mut self, delta: &Delta, budget: &mut Budget) -> Read<()> {
        self.members.append("text", delta.text, budget)?;
        self.members.append("thinking", delta.thinking, budget)?;
        self.members.append("content", delta.content, budget)?;
        self.members.update("signature", delta.signature, budget)?;
        self.members.update("encrypted_content", delta.encrypted_content, budget)?;
        self.input.append("json", delta.partial_json, budget)?;
        delta.citation.map_or(Ok(()), |cited| self.members.push("citations", cited.get(), budget))
    }

    /// The block's JSON, and the text of its input.
    fn finish(self) -> Read<(String, Option<String>)> {
        let (members, text) = self.members.with_arguments("input", &self.input)?;
        Ok((members.into_json(), text))
    }
}
