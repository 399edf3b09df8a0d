//! What a faulty attempt has settled: everything in it that was not at fault.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::{drift, intent};
use crate::contract::Contract;
use crate::decode::Limits;
use crate::rejection::{Finding, Rejection, Segment, Slip, code};
use crate::schema::Outline;

/// Faults that are told apart in one attempt. It is more than the model is shown, so that mending
/// further faults of the same kind is no drift.
const MAX_FAULTS: usize = 10_000;

#[derive(Clone)]
pub(super) enum Pin {
    /// It was at fault, or missing, and may become anything.
    Free(Option<Value>),
    /// It must stay as it is.
    Fixed(Value),
    /// It named an operation that there is not, and may only be completed or cut.
    Name(String),
    /// With an unknown tag or version, the members were never judged, and may come and go.
    Object { members: BTreeMap<String, Pin>, unjudged: bool },
    /// A list of the wrong length may lose or gain items, and must keep the others.
    List { items: Vec<Pin>, resizable: bool },
}

impl Pin {
    /// Whether an object holds nothing that was right, or is a `Cited` whose value was not.
    pub fn may_become_null(&self) -> bool {
        let Self::Object { members, .. } = self else { return false };
        let is_free = |pin: &Self| matches!(pin, Self::Free(_));
        let is_cited = ["source_id", "quote"].iter().all(|name| members.contains_key(*name));
        match members.get("value").filter(|_| is_cited) {
            Some(value) => is_free(value),
            None => !members.is_empty() && members.values().all(is_free),
        }
    }
}

/// The pins of a readable attempt. An echo of the schema settles nothing.
pub(super) fn settle<C: Contract>(mut attempt: Value) -> Option<Pin> {
    let faults = |attempt: &Value| {
        Limits::WIDEST.with_max_findings(MAX_FAULTS).decode_value::<C>(attempt).err()
    };
    let is_echo = |finding: &Finding| finding.slip == Some(Slip::Echo) && finding.path.0.len() == 1;
    if faults(&attempt).iter().flat_map(Rejection::findings).any(is_echo) && !is_filled_in(&attempt)
    {
        return None;
    }
    intent::recover(&Outline::of::<C>(), &[Outline::ROOT], &mut attempt);
    // A date that does not exist is no fault of form, so it stays pinned.
    let rejection = faults(&attempt).filter(|rejection| rejection.stage().is_retryable());
    Some(pin(attempt, &rejection.iter().flat_map(Rejection::findings).collect::<Vec<_>>(), 0))
}

/// Whether an echo of the schema has values where its members' schemas were.
fn is_filled_in(echo: &Value) -> bool {
    let is_schema = |member: &Value| {
        ["type", "$ref", "anyOf", "oneOf", "enum", "const"]
            .iter()
            .any(|key| member.get(key).is_some())
    };
    let members = echo.get("properties").and_then(Value::as_object);
    members.is_some_and(|members| !members.values().any(is_schema))
}

/// `findings` are those at or below this value, whose path has `depth` segments.
fn pin(value: Value, findings: &[&Finding], depth: usize) -> Pin {
    let (here, below): (Vec<&Finding>, Vec<&Finding>) =
        findings.iter().partition(|f| f.path.0.len() == depth);
    let mut by_child = HashMap::<_, Vec<&Finding>>::new();
    for finding in &below {
        by_child
            .entry(finding.path.0.get(depth).map(Segment::text).unwrap_or_default())
            .or_default()
            .push(finding);
    }
    let child =
        |name: &str, value| pin(value, by_child.get(name).map_or(&[], Vec::as_slice), depth + 1);
    let directly_below = || below.iter().filter(|finding| finding.path.0.len() == depth + 1);

    match (here.first().map(|finding| finding.slip), value) {
        (Some(Some(Slip::Tag)), Value::String(was)) => Pin::Name(was),
        (Some(Some(Slip::Constant)), Value::String(was)) if depth == 1 => Pin::Name(was),
        // Its key names a variant that there is not, and any other would be another operation.
        (None, value)
            if directly_below()
                .any(|f| f.slip == Some(Slip::Tag) && f.code() == code::UNKNOWN_FIELD) =>
        {
            Pin::Fixed(value)
        }
        (slip @ (None | Some(Some(Slip::Length))), Value::Array(items)) => {
            let items =
                items.into_iter().enumerate().map(|(index, item)| child(&index.to_string(), item));
            Pin::List { items: items.collect(), resizable: slip.is_some() }
        }
        (None, Value::Object(object)) => {
            let mut members: BTreeMap<_, _> =
                by_child.keys().map(|name| (name.to_string(), Pin::Free(None))).collect();
            members.extend(object.into_iter().map(|(name, value)| {
                let pin = child(&name, value);
                (name, pin)
            }));
            let unjudged = directly_below()
                .any(|f| f.slip == Some(Slip::Tag) || f.code() == code::UNSUPPORTED_VERSION);
            Pin::Object { members, unjudged }
        }
        (None, scalar) => Pin::Fixed(scalar),
        (Some(_), value) => Pin::Free(Some(value)),
    }
}

/// Lets a later attempt settle only what the earlier one left open, and frees in the earlier one
/// any unchanged value whose fault has only now come to light.
pub(super) fn reconcile(earlier: &mut Pin, later: &mut Pin) {
    match (&mut *earlier, &mut *later) {
        (Pin::Free(_) | Pin::Name(_), _) => {}
        (Pin::Object { members: old, .. }, Pin::Object { members: new, .. }) => {
            for (name, pin) in new.iter_mut() {
                match (old.get_mut(name), &*pin) {
                    (Some(before), _) => reconcile(before, pin),
                    (None, Pin::Free(None)) => drop(old.insert(name.clone(), Pin::Free(None))),
                    (None, _) => *pin = Pin::Free(None),
                }
            }
            for name in old.keys() {
                new.entry(name.clone()).or_insert(Pin::Free(None));
            }
        }
        (Pin::List { items: old, resizable }, Pin::List { items: new, resizable: now })
            if old.len() == new.len() =>
        {
            *resizable |= *now;
            *now = *resizable;
            old.iter_mut().zip(new).for_each(|(before, pin)| reconcile(before, pin));
        }
        (before, Pin::Free(Some(faulty))) if drift::is_unchanged(before, faulty) => {
            *earlier = later.clone()
        }
        _ => *later = Pin::Free(None),
    }
}
