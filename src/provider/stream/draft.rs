//! JSON that grows piece by piece, within a budget.
//!
//! Strings are joined as they were written, escapes and all. That saves decoding each piece, and it
//! mends a surrogate pair that a server cut in two.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::provider::envelope::{Few, is_object, object, parse};
use crate::provider::error::{BodyError, MAX_BYTES, Read};

/// The bytes that a stream has kept so far.
#[derive(Default)]
pub(super) struct Budget(usize);

impl Budget {
    /// About what an empty [`Draft`] takes, so that a flood of empty blocks or calls is refused too.
    pub const ENTRY: usize = 640;
    /// The same for one string in a list or an object.
    pub const STRING: usize = 64;

    pub fn spend(&mut self, bytes: usize) -> Read<()> {
        self.0 = self.0.saturating_add(bytes);
        if self.0 > MAX_BYTES { Err(BodyError::StreamTooLarge) } else { Ok(()) }
    }

    pub fn keep(&mut self, json: &str) -> Read<String> {
        self.spend(Self::STRING + json.len())?;
        Ok(json.into())
    }
}

/// The JSON of an object's members.
pub(super) type Members<'a> = BTreeMap<&'a str, &'a RawValue>;

/// An object, with the JSON of each member.
#[derive(Default)]
pub(super) struct Draft(BTreeMap<String, String>);

impl Draft {
    pub fn new(budget: &mut Budget) -> Read<Self> {
        budget.spend(Budget::ENTRY).map(|()| Self::default())
    }

    pub fn of(json: &str, budget: &mut Budget) -> Read<Self> {
        let mut draft = Self::new(budget)?;
        for (key, value) in object::<Members>(json)? {
            draft.set(key, value.get(), budget)?;
        }
        Ok(draft)
    }

    /// A member that holds more than `null` or an empty string.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|json| !is_blank(json))
    }

    pub fn set(&mut self, key: &str, json: &str, budget: &mut Budget) -> Read<()> {
        if let Some(member) = self.0.get_mut(key) {
            budget.spend(json.len().saturating_sub(member.len()))?;
            json.clone_into(member);
        } else {
            self.0.insert(budget.keep(key)?, budget.keep(json)?);
        }
        Ok(())
    }

    /// Replaces a member, unless the piece is absent or blank.
    pub fn update(&mut self, key: &str, piece: Option<&RawValue>, budget: &mut Budget) -> Read<()> {
        let piece = piece.map(RawValue::get).filter(|piece| !is_blank(piece));
        piece.map_or(Ok(()), |piece| self.set(key, piece, budget))
    }

    /// Lengthens a string. Any other value must come in one piece.
    pub fn append(&mut self, key: &str, piece: Option<&RawValue>, budget: &mut Budget) -> Read<()> {
        let Some(piece) = piece.map(RawValue::get) else { return Ok(()) };
        match (self.0.get_mut(key).filter(|json| !is_blank(json)), piece.strip_prefix('"')) {
            (None, _) => self.set(key, piece, budget),
            (Some(_), _) if is_blank(piece) => Ok(()),
            (Some(string), Some(rest)) if string.starts_with('"') => {
                budget.spend(rest.len() - 1)?;
                string.pop();
                string.push_str(rest);
                Ok(())
            }
            (Some(_), _) => Err(BodyError::Malformed),
        }
    }

    /// Adds an item to a list.
    pub fn push(&mut self, key: &str, item: &str, budget: &mut Budget) -> Read<()> {
        let Some(list) = self.0.get_mut(key).filter(|json| json.starts_with('[')) else {
            return self.set(key, &format!("[{item}]"), budget);
        };
        budget.spend(item.len() + 1)?;
        list.pop();
        let comma = if list.trim_ascii_end() == "[" { "" } else { "," };
        list.extend([comma, item, "]"]);
        Ok(())
    }

    /// Sets a member to JSON that was made from what the budget already holds.
    pub fn with(mut self, key: &str, json: Option<String>) -> Self {
        self.0.extend(json.map(|json| (key.into(), json)));
        self
    }

    /// Sets a member to the arguments that `pieces` has joined under `json`, and gives their text. Text
    /// that is no object stays out of the JSON, and if no text came, the member stands as it is.
    pub fn with_arguments(self, key: &str, pieces: &Self) -> Read<(Self, Option<String>)> {
        let text = pieces.get("json").map(parse::<String>).transpose()?;
        Ok((self.with(key, text.clone().filter(|text| is_object(text))), text))
    }

    pub fn into_json(self) -> String {
        let size: usize = self.0.iter().map(|(key, json)| key.len() + json.len() + 4).sum();
        let mut all = String::with_capacity(size + 2);
        all.push('{');
        for (key, json) in &self.0 {
            // A key was read without escapes, so it needs none.
            all.extend([if all.len() > 1 { ",\"" } else { "\"" }, key, "\":", json]);
        }
        all + "}"
    }
}

pub(super) fn is_blank(json: &str) -> bool {
    matches!(json, r#""""# | "null")
}

/// The JSON of a list, if it has any items.
pub(super) fn list(items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.collect();
    (!items.is_empty()).then(|| format!("[{}]", items.join(",")))
}

/// A list whose items come in pieces, such as OpenRouter's `reasoning_details` or Mistral's `content`.
/// Mistral's `thinking` is such a list again, inside an item.
#[derive(Default)]
pub(super) struct Pieces(Vec<(Draft, Pieces)>);

impl Pieces {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn extend(&mut self, pieces: Option<Few<Members>>, budget: &mut Budget) -> Read<()> {
        pieces.into_iter().flatten().try_for_each(|piece| self.push(&piece, budget))
    }

    pub fn push(&mut self, piece: &Members, budget: &mut Budget) -> Read<()> {
        self.add(piece, true, budget)
    }

    /// Adds to the `annotations` of the last item.
    pub fn annotate(&mut self, more: Option<&RawValue>, budget: &mut Budget) -> Read<()> {
        let Some(((item, _), more)) = self.0.last_mut().zip(more) else { return Ok(()) };
        let more: Option<Few<&RawValue>> = parse(more.get())?;
        more.into_iter().flatten().try_for_each(|one| item.push("annotations", one.get(), budget))
    }

    fn add(&mut self, piece: &Members, may_nest: bool, budget: &mut Budget) -> Read<()> {
        if !self.0.last().is_some_and(|(item, _)| continues(item, piece)) {
            self.0.push((Draft::new(budget)?, Self::default()));
        }
        let Some((item, inner)) = self.0.last_mut() else { return Ok(()) };
        for (&key, &value) in piece {
            match key {
                "thinking" if may_nest && value.get().starts_with('[') => {
                    let pieces: Few<Members> = parse(value.get())?;
                    pieces.0.iter().try_for_each(|piece| inner.add(piece, false, budget))?;
                    item.set(key, "[]", budget)?;
                }
                "text" | "summary" | "thinking" => item.append(key, Some(value), budget)?,
                _ if is_blank(value.get()) && item.get(key).is_some() => {}
                _ => item.set(key, value.get(), budget)?,
            }
        }
        Ok(())
    }

    pub fn into_json(self) -> Option<String> {
        let item = |(item, inner): (Draft, Self)| item.with("thinking", inner.into_json());
        list(self.0.into_iter().map(item).map(Draft::into_json))
    }
}

/// Whether `piece` is more of `item`. Only text and its signature come in pieces, and the signature last.
fn continues(item: &Draft, piece: &Members) -> bool {
    let given = |key: &str| piece.get(key).map(|json| json.get()).filter(|json| !is_blank(json));
    let agrees = |key| given(key).zip(item.get(key)).is_none_or(|(new, old)| new == old);
    let has = |keys: &[&str]| keys.iter().any(|key| piece.contains_key(key));
    ["type", "index", "id", "signature"].into_iter().all(agrees)
        && has(&["text", "summary", "thinking", "signature"])
        && !has(&["data"])
        && (item.get("signature").is_none() || given("thinking").is_none())
}
