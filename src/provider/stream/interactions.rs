//! Joins the events of Gemini's Interactions API into its steps.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::draft::{Budget, Draft, Members, Pieces};
use crate::provider::envelope::{object, parse};
use crate::provider::error::{BodyError, Read};
use crate::provider::interactions::{self, Interaction};
use crate::provider::turn::{Stop, Turn};

#[derive(Deserialize)]
struct Event<'a> {
    event_type: Option<&'a str>,
    error: Option<IgnoredAny>,
    status: Option<&'a str>,
    index: Option<u64>,
    step: Option<&'a RawValue>,
    delta: Option<&'a RawValue>,
    interaction: Option<&'a RawValue>,
}

#[derive(Default)]
pub(super) struct Events {
    has_started: bool,
    steps: BTreeMap<u64, StepDraft>,
    stop: Option<Read<Stop>>,
}

#[derive(Default)]
struct StepDraft {
    members: Draft,
    content: Pieces,
    summary: Pieces,
    /// Its one member is the joined text of the arguments.
    arguments: Draft,
}

impl Events {
    pub fn take(&mut self, json: &str, budget: &mut Budget) -> Read<()> {
        let event: Event = object(json)?;
        if event.error.is_some()
            || event.event_type == Some("error")
            || event.status == Some("failed")
        {
            return Err(BodyError::reported(json));
        }
        let given = |member: Option<_>| member.map(RawValue::get).ok_or(BodyError::Malformed);
        let index = event.index.ok_or(BodyError::Malformed);
        match (event.event_type.ok_or(BodyError::Malformed)?, self.stop) {
            (
                "interaction.created" | "interaction.completed" | "step.start" | "step.delta",
                Some(stop),
            ) => {
                return stop.and(Err(BodyError::Several));
            }
            ("interaction.created", _) if self.has_started => return Err(BodyError::Several),
            ("interaction.created", _) => self.has_started = true,
            ("step.start", _) => self.begin(index?, given(event.step)?, budget)?,
            ("step.delta", _) => {
                let step = self.steps.get_mut(&index?).ok_or(BodyError::Malformed)?;
                step.take(&object(given(event.delta)?)?, budget)?;
            }
            ("interaction.completed", _) => {
                let last = Interaction::read(given(event.interaction)?);
                // It need not repeat the steps, so those that came before it count.
                if let Ok((_, last)) = &last
                    && self.steps.is_empty()
                {
                    (0..)
                        .zip(last.steps())
                        .try_for_each(|(at, step)| self.begin(at, step, budget))?;
                }
                self.stop = Some(last.map(|(stop, _)| stop));
            }
            // The API's preview had these in place of steps.
            ("content.start" | "content.delta", _) => return Err(BodyError::Malformed),
            _ => {}
        }
        Ok(())
    }

    pub fn finish(self) -> Read<Turn> {
        let stop = self.stop.unwrap_or(Err(BodyError::Unfinished(None)))?;
        let steps = self.steps.into_values().map(StepDraft::finish).collect::<Read<Vec<_>>>()?;
        interactions::turn(stop, steps)
    }

    fn begin(&mut self, index: u64, json: &str, budget: &mut Budget) -> Read<()> {
        let mut step = StepDraft { members: Draft::of(json, budget)?, ..StepDraft::default() };
        for (key, list) in [("content", &mut step.content), ("summary", &mut step.summary)] {
            let first = step.members.get(key).filter(|json| json.starts_with('['));
            list.extend(first.map(parse).transpose()?, budget)?;
        }
        self.steps.insert(index, step).map_or(Ok(()), |_| Err(BodyError::Malformed))
    }
}

impl StepDraft {
    fn take(&mut self, delta: &Members, budget: &mut Budget) -> Read<()> {
        let member = |key| delta.get(key).copied();
        let kind = member("type").ok_or(BodyError::Malformed)?.get();
        match kind.trim_matches('"') {
            "text" | "image" | "audio" | "video" | "document" => self.content.push(delta, budget),
            "text_annotation_delta" => self.content.annotate(member("annotations"), budget),
            "thought_summary" => member("content")
                .map_or(Ok(()), |content| self.summary.push(&object(content.get())?, budget)),
            "thought_signature" => self.members.update("signature", member("signature"), budget),
            "arguments_delta" => self.arguments.append("json", member("arguments"), budget),
            // The members of a tool that Gemini runs itself come whole, under the step's own type.
            _ if self.members.get("type") == Some(kind) => delta
                .iter()
                .try_for_each(|(key, json)| self.members.update(key, Some(json), budget)),
            _ => Ok(()),
        }
    }

    fn finish(self) -> Read<(String, Option<String>)> {
        let members = self.members.with("content", self.content.into_json());
        let members = members.with("summary", self.summary.into_json());
        let (members, text) = members.with_arguments("arguments", &self.arguments)?;
        Ok((members.into_json(), text))
    }
}
