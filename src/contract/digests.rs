//! When two proposals are the same one.
//!
//! JSON is compared without its whitespace, key order and escapes, and with `8.0` written as `8`.
//! But a `Value` or an untagged enum may read `500.0` as something else than `500`, and an `f64`
//! keeps the sign of `-0.0`. Where the type reads the two spellings differently, the decoded value
//! is hashed too.

use serde::Serialize;
use serde_json::Value;

use super::Contract;
use crate::decode::{Item, Limits, parse, parse_for};
use crate::digest::Digest;

/// Bytes that [`depends_on_spelling`] may decode, which takes a small part of a second.
const PROBE_BUDGET: usize = 4 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Digests {
    /// Of the JSON with whole numbers as integers. Records of format 1 hold this one.
    pub json: Digest,
    /// The same as `json`, unless that JSON decodes to another value than the proposal.
    pub proposal: Digest,
}

impl Digests {
    pub fn of<C: Contract>(proposal: &C, text: &str, may_have_floats: bool) -> Self {
        let Self { json, proposal } = Self::without_points(proposal, text);
        let distinct = may_have_floats.then(|| with_distinct_floats::<C>(proposal, text)).flatten();
        Self { json, proposal: distinct.unwrap_or(proposal) }
    }

    fn without_points<C: Contract>(proposal: &C, text: &str) -> Self {
        let of_text = || Digest::of_bytes(text.as_bytes());
        let Ok(tree) = parse(text.as_bytes(), &Limits::WIDEST) else {
            return Self { json: of_text(), proposal: of_text() };
        };
        // A tree serializes with whole numbers as integers.
        let json = Digest::labelled("proposal", &tree.root()).unwrap_or_else(of_text);
        let is_respelled = |item: Item| item.node().whole_float().is_some();
        if !tree.has_floats || !tree.root().descendants().any(is_respelled) {
            return Self { json, proposal: json };
        }
        let proposal = match value_digest(proposal) {
            Some(own) if Some(own) == decoded_digest::<C>(&tree.root()) => Some(json),
            Some(own) => Digest::labelled("decoded proposal", &(json, own)),
            None => None,
        };
        Self { json, proposal: proposal.unwrap_or_else(of_text) }
    }
}

/// Adds each `500.0` that the type may read as something else than `500`. The decoded value need not
/// show that, since a `Serialize` of its own may write both alike.
fn with_distinct_floats<C: Contract>(digest: Digest, text: &str) -> Option<Digest> {
    let tree = parse_for::<C>(text.as_bytes(), &Limits::WIDEST).ok()?;
    let nodes = tree.has_distinct_floats().then(|| tree.root())?;
    Digest::labelled("proposal with floats", &(digest, nodes))
}

/// Whether writing one of the integers in `json` as a float makes it another proposal. A document
/// that is too large to try each of them counts as one that does.
pub(super) fn depends_on_spelling<C: Contract>(mut json: Value) -> bool {
    let (mut paths, size) = (Vec::new(), json.to_string().len());
    if integer_paths(&json, &mut String::new(), &mut paths, PROBE_BUDGET / size.max(1)).is_none() {
        return true;
    }
    let own = decoded_digest::<C>(&json);
    paths.iter().any(|path| {
        let Some(number) = json.pointer_mut(path) else { return true };
        let integer = std::mem::replace(number, number.as_f64().into());
        let other = decoded_digest::<C>(&json);
        json.pointer_mut(path).into_iter().for_each(|number| number.clone_from(&integer));
        other.is_some() && other != own
    })
}

/// Collects the integers that have the digest of a float. `None` if there are more than `most`.
fn integer_paths(
    json: &Value,
    here: &mut String,
    found: &mut Vec<String>,
    most: usize,
) -> Option<()> {
    let mut below = |name: String, child| {
        let length = here.len();
        here.extend(["/", &name]);
        integer_paths(child, here, found, most).map(|()| here.truncate(length))
    };
    match json {
        Value::Object(members) => members
            .iter()
            .try_for_each(|(key, child)| below(key.replace('~', "~0").replace('/', "~1"), child)),
        Value::Array(items) => {
            items.iter().enumerate().try_for_each(|(at, child)| below(at.to_string(), child))
        }
        _ if json.as_i64().is_some_and(|n| n.unsigned_abs() < 1 << f64::MANTISSA_DIGITS) => {
            (found.len() < most).then(|| found.push(here.clone()))
        }
        _ => Some(()),
    }
}

fn decoded_digest<C: Contract>(json: &impl Serialize) -> Option<Digest> {
    value_digest(&Limits::WIDEST.decode::<C>(&serde_json::to_vec(json).ok()?).ok()?)
}

fn value_digest(value: &impl Serialize) -> Option<Digest> {
    Digest::labelled("value", value)
}
