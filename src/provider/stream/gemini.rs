//! Joins Gemini's events, each of which is an ordinary body with only the new parts.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::draft::{Budget, Draft, Members, is_blank};
use super::partial_args::{Arguments, PartialArg};
use crate::provider::envelope::{object, only};
use crate::provider::error::{BodyError, Read};
use crate::provider::gemini;
use crate::provider::turn::Turn;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    name: Option<&'a RawValue>,
    args: Option<&'a RawValue>,
    partial_args: Option<Vec<PartialArg<'a>>>,
    will_continue: Option<bool>,
}

#[derive(Default)]
pub(super) struct Events(BTreeMap<u64, Candidate>);

#[derive(Default)]
struct Candidate {
    parts: Vec<String>,
    /// The last part, while it holds only text and so may grow.
    text: Option<Draft>,
    /// The last part, while it is a call whose arguments Vertex sends in pieces.
    call: Option<OpenCall>,
    stop: Option<Read<()>>,
}

struct OpenCall {
    part: Draft,
    call: Draft,
    arguments: Arguments,
}

impl Events {
    pub fn take(&mut self, json: &str, budget: &mut Budget) -> Read<()> {
        for piece in gemini::candidates(json)? {
            let candidate = match self.0.entry(piece.index.unwrap_or_default()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    budget.spend(Budget::ENTRY)?;
                    entry.insert(Candidate::default())
                }
            };
            piece.parts().try_for_each(|part| candidate.take(part, budget))?;
            if !matches!(candidate.stop, Some(Err(_))) {
                candidate.stop = piece.stop().or(candidate.stop);
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Read<Turn> {
        if self.0.is_empty() {
            return Err(BodyError::Unfinished(None));
        }
        only(self.0.into_values().map(|mut candidate| {
            candidate.stop.unwrap_or(Err(BodyError::Unfinished(None)))?;
            if candidate.call.is_some() {
                return Err(BodyError::Unfinished(None));
            }
            candidate.end_text();
            gemini::turn(candidate.parts)
        }))
    }
}

impl Candidate {
    fn take(&mut self, json: &str, budget: &mut Budget) -> Read<()> {
        let part: Members = object(json)?;
        // `STOP` can come in the middle of a turn, so it covers only what came before it.
        if part.iter().any(|(key, json)| !key.starts_with("thought") && !is_blank(json.get())) {
            self.stop = self.stop.filter(Result::is_err);
        }
        if part.keys().all(|key| matches!(*key, "text" | "thought")) {
            return self.take_text(&part, budget);
        }
        self.end_text();
        let call = part.get("functionCall").map(|call| object::<Call>(call.get())).transpose()?;
        match call {
            Some(call)
                if self.call.is_some()
                    || call.will_continue == Some(true)
                    || call.partial_args.is_some() =>
            {
                self.take_call(&part, call, budget)
            }
            _ => budget.keep(json).map(|part| self.parts.push(part)),
        }
    }

    fn take_text(&mut self, part: &Members, budget: &mut Budget) -> Read<()> {
        let thought = part.get("thought").copied();
        if self.text.as_ref().is_some_and(|text| text.get("thought") != thought.map(RawValue::get))
        {
            self.end_text();
        }
        let text = self.text.get_or_insert_default();
        text.update("thought", thought, budget)?;
        text.append("text", part.get("text").copied(), budget)
    }

    fn end_text(&mut self) {
        let text = self.text.take().filter(|text| text.get("text").is_some());
        self.parts.extend(text.map(Draft::into_json));
    }

    /// The first piece has the name, and the last one has no `willContinue`.
    fn take_call(&mut self, part: &Members, piece: Call, budget: &mut Budget) -> Read<()> {
        let mut open = match (self.call.take(), piece.name) {
            (Some(_), Some(_)) => return Err(BodyError::Unfinished(None)),
            (None, None) => return Err(BodyError::Malformed),
            (Some(open), None) => open,
            (None, Some(_)) => OpenCall {
                part: Draft::new(budget)?,
                call: Draft::default(),
                arguments: Arguments::default(),
            },
        };
        for (key, json) in part.iter().filter(|(key, _)| **key != "functionCall") {
            open.part.update(key, Some(json), budget)?;
        }
        open.call.update("id", piece.id, budget)?;
        open.call.update("name", piece.name, budget)?;
        open.call.append("args", piece.args.filter(|args| args.get() != "{}"), budget)?;
        piece.partial_args.iter().flatten().try_for_each(|arg| open.arguments.take(arg, budget))?;
        if piece.will_continue == Some(true) {
            self.call = Some(open);
            return Ok(());
        }
        let arguments = open.arguments.finish()?;
        if arguments.is_some() && open.call.get("args").is_some() {
            return Err(BodyError::Malformed);
        }
        let call = open.call.with("args", arguments).into_json();
        self.parts.push(open.part.with("functionCall", Some(call)).into_json());
        Ok(())
    }
}
