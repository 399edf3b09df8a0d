//! A proposal as a reviewer reads it: one row for each value, with its quotes and its flag.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use crate::contract::{Checked, Contract};
use crate::evidence::{Citation, Flag};
use crate::rejection::{Pointer, Segment};

pub(crate) struct Row<'a> {
    pub path: Pointer,
    /// None if the proposal leaves the member out.
    pub value: Option<&'a Value>,
    pub citations: Vec<&'a Citation>,
    pub flags: Vec<&'a Flag>,
    /// The row is the `value` of a `Cited`.
    pub is_wrapped: bool,
    pub is_repaired: bool,
}

/// The rows in the proposal's order, with the flagged ones first. `json` is the proposal.
pub(crate) fn rows<'a, C: Contract>(checked: &'a Checked<C>, json: &'a Value) -> Vec<Row<'a>> {
    let mut lister = Lister {
        cited: BTreeMap::new(),
        holders: HashMap::new(),
        repaired: checked.repaired().iter().map(Pointer::capped).collect(),
        rows: Vec::new(),
    };
    for citation in checked.evidence().citations() {
        lister.holders.insert(citation.holder.capped(), &citation.path);
        lister.cited.entry(citation.path.capped()).or_default().0.push(citation);
    }
    for flag in checked.flags() {
        lister.cited.entry(flag.path().capped()).or_default().1.push(flag);
    }
    lister.visit(json, &mut Pointer::default(), false);
    let Lister { cited, mut rows, .. } = lister;
    rows.extend(cited.into_values().map(|(citations, flags)| {
        let path = citations.first().map(|citation| citation.path.clone()).unwrap_or_default();
        Row { path, value: None, citations, flags, is_wrapped: false, is_repaired: false }
    }));
    rows.sort_by_key(|row| row.flags.is_empty());
    rows
}

struct Lister<'a> {
    cited: BTreeMap<String, (Vec<&'a Citation>, Vec<&'a Flag>)>,
    /// The objects that hold a `source_id` and a `quote`, each with the value that it cites.
    holders: HashMap<String, &'a Pointer>,
    repaired: HashSet<String>,
    rows: Vec<Row<'a>>,
}

impl<'a> Lister<'a> {
    fn visit(&mut self, value: &'a Value, here: &mut Pointer, in_repaired: bool) {
        let path = here.capped();
        let is_repaired = in_repaired || self.repaired.contains(&path);
        let children: Vec<(Segment, &Value)> = match value {
            Value::Object(members) => {
                members.iter().map(|(name, inner)| (Segment::key(name), inner)).collect()
            }
            Value::Array(items) => {
                items.iter().enumerate().map(|(at, inner)| (Segment::Index(at), inner)).collect()
            }
            _ => Vec::new(),
        };
        let cited = self.cited.remove(&path);
        if cited.is_some() || children.is_empty() {
            let (citations, flags) = cited.unwrap_or_default();
            let is_wrapped =
                citations.first().is_some_and(|citation| citation.holder == here.parent());
            self.rows.push(Row {
                path: here.clone(),
                value: Some(value),
                citations,
                flags,
                is_wrapped,
                is_repaired,
            });
        }
        let cited_field = self.holders.get(&path).copied();
        for (segment, inner) in children {
            // The quote is shown beside its value. So is, in a list of references, the value's name.
            let is_bookkeeping = |field: &Pointer| {
                let names_field = |name: &str| *field == *name && !field.starts_with(here);
                matches!(&*segment.text(), "source_id" | "quote")
                    || inner.as_str().is_some_and(names_field)
            };
            if cited_field.is_some_and(is_bookkeeping) {
                continue;
            }
            here.0.push(segment);
            self.visit(inner, here, is_repaired);
            here.0.pop();
        }
    }
}

impl Row<'_> {
    /// The value in a few words, or `Err` with words for a value that has none of its own.
    pub fn shown(&self) -> Result<String, &'static str> {
        let label = self.citations.iter().find_map(|citation| citation.label.clone());
        match self.value {
            None => Err("left out"),
            Some(Value::Null) => Err("unknown"),
            Some(Value::String(text)) if text.is_empty() => Err("empty text"),
            Some(Value::Array(items)) if items.is_empty() => Err("empty list"),
            Some(Value::Object(members)) if members.is_empty() => Err("no entries"),
            Some(Value::String(text)) => Ok(label.unwrap_or_else(|| text.clone())),
            Some(other) => Ok(label.unwrap_or_else(|| other.to_string())),
        }
    }
}
