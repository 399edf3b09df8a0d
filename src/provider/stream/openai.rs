//! The events of either of OpenAI's APIs.
//!
//! The last event of the Responses API holds the whole body, so its deltas are passed over.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::chat::{Choice, Choices};
use super::draft::Budget;
use crate::provider::envelope::{Alternatives, object};
use crate::provider::error::{BodyError, Read};
use crate::provider::openai::read_with;
use crate::provider::turn::Turn;

#[derive(Deserialize)]
struct Event<'a> {
    r#type: Option<&'a str>,
    object: Option<&'a str>,
    error: Option<IgnoredAny>,
    choices: Option<Alternatives<Choice<'a>>>,
    response: Option<&'a RawValue>,
    item: Option<&'a RawValue>,
    output_index: Option<u64>,
}

#[derive(Default)]
pub(super) struct Events {
    choices: Choices,
    /// The finished items by their place in the output.
    items: BTreeMap<u64, Vec<String>>,
    /// How many items were begun and are not finished.
    open_items: usize,
    response: Option<Box<Turn>>,
}

impl Events {
    pub fn take(&mut self, json: &str, budget: &mut Budget) -> Read<()> {
        let event: Event = object(json)?;
        let Some(kind) = event.r#type.and_then(|kind| kind.strip_prefix("response.")) else {
            if event.error.is_some() || [event.r#type, event.object].contains(&Some("error")) {
                return Err(BodyError::reported(json));
            }
            let mut choices = event.choices.into_iter().flatten();
            return choices.try_for_each(|choice| self.choices.take(choice, budget));
        };
        match kind {
            "created" | "output_item.added" | "completed" | "done" | "incomplete" | "failed"
                if self.response.is_some() =>
            {
                return Err(BodyError::Several);
            }
            "output_item.added" => self.open_items += 1,
            "output_item.done" => {
                self.open_items = self.open_items.saturating_sub(1);
                let item = budget.keep(event.item.ok_or(BodyError::Malformed)?.get())?;
                budget.spend(Budget::STRING)?;
                self.items.entry(event.output_index.unwrap_or_default()).or_default().push(item);
            }
            "completed" | "done" | "incomplete" | "failed" => {
                let body = event.response.ok_or(BodyError::Malformed)?;
                let turn = read_with(body.get(), |output| self.items_for(output))?;
                match kind {
                    "incomplete" => return Err(BodyError::Unfinished(None)),
                    "failed" => return Err(BodyError::Error(None)),
                    _ => self.response = Some(Box::new(turn)),
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes the marker `[DONE]`.
    pub fn end(&mut self) {
        self.choices.end();
    }

    pub fn finish(self) -> Read<Turn> {
        self.response.map_or_else(|| self.choices.finish(), |turn| Ok(*turn))
    }

    /// Some servers leave the last event's `output` empty, or leave out its encrypted reasoning.
    fn items_for(&mut self, output: &[&RawValue]) -> Read<Vec<String>> {
        let mut done = std::mem::take(&mut self.items);
        if output.is_empty() {
            let items = done.into_values().flatten().collect();
            return if self.open_items == 0 { Ok(items) } else { Err(BodyError::Unfinished(None)) };
        }
        let item = |(at, last): (u64, &&RawValue)| match done.remove(&at).and_then(|mut d| d.pop())
        {
            Some(done) if done != last.get() && restores_reasoning(&done, last.get()) => done,
            _ => last.get().into(),
        };
        Ok((0..).zip(output).map(item).collect())
    }
}

/// Whether `done` is the same item as `last`, with the encrypted reasoning that `last` lacks.
fn restores_reasoning(done: &str, last: &str) -> bool {
    #[derive(Deserialize)]
    struct Item<'a> {
        r#type: &'a str,
        id: Option<&'a str>,
        encrypted_content: Option<IgnoredAny>,
    }
    object::<Item>(last).is_ok_and(|last| {
        last.r#type == "reasoning"
            && last.encrypted_content.is_none()
            && object::<Item>(done).is_ok_and(|done| {
                (done.r#type, done.id) == (last.r#type, last.id) && done.encrypted_content.is_some()
            })
    })
}
