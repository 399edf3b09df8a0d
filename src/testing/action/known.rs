//! The values that the facts hold, and the choices that they offer.

use std::collections::BTreeMap;

use serde_json::Value;

use super::paths::{nodes, pattern_of, scalars};
use crate::rejection::{Pointer, Segment};

/// Values of the facts that are tried at each place.
const TRIED: usize = 64;

pub(super) struct Known {
    facts: Value,
    /// What stands outside every list.
    singles: Vec<Value>,
    /// The items of a list, one member of its items, or the keys of a map.
    groups: Vec<Vec<Listed>>,
}

struct Listed {
    value: Value,
    /// The booleans of its record, such as whether a member is active.
    states: Vec<bool>,
}

fn states(record: Option<&Value>) -> Vec<bool> {
    match record {
        Some(Value::Object(members)) => members.values().filter_map(Value::as_bool).collect(),
        Some(Value::Array(items)) => items.iter().filter_map(Value::as_bool).collect(),
        other => other.and_then(Value::as_bool).into_iter().collect(),
    }
}

impl Known {
    pub fn new(facts: Value) -> Self {
        let (mut singles, mut groups) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (path, value) in nodes(&facts, &Pointer::default()) {
            let is_listed = path.0.iter().any(|segment| matches!(segment, Segment::Index(_)));
            match value {
                Value::String(_) | Value::Number(_) if !is_listed => singles.push(value.clone()),
                Value::String(_) | Value::Number(_) => {
                    let (value, states) = (value.clone(), states(path.parent().resolve(&facts)));
                    groups.entry(pattern_of(&path)).or_default().push(Listed { value, states });
                }
                Value::Object(members) if !is_listed => {
                    let listed = |value, record| Listed { value, states: states(Some(record)) };
                    let keys =
                        members.iter().map(|(key, record)| listed(key.as_str().into(), record));
                    let numbers = members.iter().filter_map(|(key, record)| {
                        Some(listed(Value::Number(key.parse().ok()?), record))
                    });
                    groups.insert(path, keys.chain(numbers).collect());
                }
                _ => {}
            }
        }
        Self { facts, singles, groups: groups.into_values().collect() }
    }

    fn all(&self) -> impl Iterator<Item = &Value> {
        self.singles.iter().chain(self.groups.iter().flatten().map(|listed| &listed.value))
    }

    pub fn some(&self) -> impl Iterator<Item = Value> {
        self.all().take(TRIED).cloned()
    }

    pub fn has(&self, value: &Value) -> bool {
        self.all().any(|own| own == value)
    }

    /// What the facts list beside a value, as one card of a customer beside another. It is nothing if
    /// they also name the value alone, as the card that paid.
    pub fn alternatives<'k>(&'k self, value: &'k Value) -> impl Iterator<Item = &'k Value> {
        self.beside(value).map(|(_, other)| &other.value)
    }

    /// Whether `new` is such an alternative, in the same state: an inactive member is none for an active one.
    pub fn offers(&self, new: &Value, old: &Value) -> bool {
        self.beside(old).any(|(own, other)| other.value == *new && other.states == own.states)
    }

    fn beside<'k>(&'k self, value: &'k Value) -> impl Iterator<Item = (&'k Listed, &'k Listed)> {
        let is_named = self.singles.contains(value);
        let pairs = move |group: &'k Vec<Listed>| {
            let own = group.iter().find(|listed| !is_named && listed.value == *value)?;
            Some(group.iter().map(move |other| (own, other)))
        };
        self.groups.iter().filter_map(pairs).flatten()
    }

    /// Whether the facts have a list of these items in this order.
    pub fn has_sequence(&self, items: &[Value]) -> bool {
        let root = Pointer::default();
        let alike = |(own, item): (&Value, &Value)| {
            let own = scalars(own, &root);
            scalars(item, &root).iter().any(|(_, a)| own.iter().any(|(_, b)| a == b))
        };
        let mut lists = nodes(&self.facts, &root).into_iter().filter_map(|(_, v)| v.as_array());
        lists.any(|list| list.len() == items.len() && list.iter().zip(items).all(alike))
    }

    /// The first member of this name.
    pub fn member(&self, name: &Segment) -> Option<&Value> {
        let all = scalars(&self.facts, &Pointer::default());
        all.into_iter().find(|(path, _)| path.0.last() == Some(name)).map(|(_, value)| value)
    }
}
