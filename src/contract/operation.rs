//! What makes two proposals the same operation.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::digests::Digests;
use super::{Checked, Contract};
use crate::decode::{Limits, Sameness, as_written, parse, parse_for};
use crate::digest::Digest;
use crate::schema::citation::{QUOTE, SOURCE_ID};

impl<C: Contract> Checked<C> {
    /// Sets an operation id that is the same for every retry of this proposal: a digest of `intent`,
    /// the tool's name and the proposal's values.
    ///
    /// `intent` is the application's id for what the user asked, such as that of their message, and no
    /// two users may share one. A call's own id will not do: providers repeat those, and give a retry a
    /// new one. The values count as the type writes them, so the order of a set makes no other
    /// operation, and nor does a longer quote. Of two equal calls under one intent, the second gets the
    /// receipt of the first.
    pub fn with_derived_operation(mut self, intent: &str) -> Self {
        let id = derived_id(intent, self.request().tool(), self.values_digest(), 0);
        self.set_operation(Some(&*id).filter(|_| !intent.is_empty()));
        self
    }

    pub(crate) fn set_operation(&mut self, id: Option<&str>) {
        self.request_mut().operation = id.map(Into::into);
    }

    /// The digest of the decoded values, without their quotes. It is the proposal's own digest if that
    /// has no quotes and was sent as its type writes it.
    pub(crate) fn values_digest(&self) -> Digest {
        *self.record().values_digest.get_or_init(|| match self.values(Sameness::Written) {
            Some(json) if self.has_quotes() => Digest::of_json(&("values", json)),
            Some(json) => Digests::of(self.proposal(), &json.to_string(), true).proposal,
            None => self.sent_values_digest(),
        })
    }

    /// A digest that proposals share if their values are [likely](Sameness::Likely) to be equal.
    pub(crate) fn likeness_digest(&self) -> Digest {
        Digest::of_json(&("likeness", self.request().tool(), self.values(Sameness::Likely)))
    }

    pub(crate) fn has_quotes(&self) -> bool {
        !self.evidence().citations().is_empty()
    }

    fn values(&self, sameness: Sameness) -> Option<Value> {
        let record = self.record();
        let decoded = record.respelled.as_ref().unwrap_or(&record.json);
        let sent = parse_for::<C>(decoded.as_bytes(), &Limits::WIDEST).ok()?;
        as_written(self.proposal(), &sent, self.quoted_nodes()?, sameness)
    }

    /// The objects of the response that hold a quote which was checked.
    pub(crate) fn quoted_nodes(&self) -> Option<BTreeSet<usize>> {
        if !self.has_quotes() {
            return Some(BTreeSet::new());
        }
        let holders: HashSet<_> = self.evidence().citations().iter().map(|c| c.holder()).collect();
        let tree = parse(self.record().json.as_bytes(), &Limits::WIDEST).ok()?;
        let objects = tree.root().descendants().filter(|item| item.get(QUOTE).is_some());
        let nodes: Vec<_> = objects.map(|item| item.at).collect();
        let paths = tree.pointers(nodes.iter().copied()).into_iter().zip(nodes);
        Some(paths.filter(|(path, _)| holders.contains(path)).map(|(_, node)| node).collect())
    }

    /// The digest of the values in the order and with the members that were sent. A stored receipt may
    /// hold this one.
    pub(crate) fn sent_values_digest(&self) -> Digest {
        if !self.has_quotes() {
            return self.digests().proposal;
        }
        let mut json = self.respelled_json().unwrap_or_else(|| self.to_json());
        for citation in self.evidence().citations() {
            if let Some(Value::Object(members)) = citation.holder().resolve_mut(&mut json) {
                members.retain(|name, _| name != QUOTE && name != SOURCE_ID);
            }
        }
        json.sort_all_objects();
        Digest::of_json(&("values", json))
    }
}

/// `repeats` says how many operations with these values the intent has had before.
pub(crate) fn derived_id(intent: &str, tool: &str, values: Digest, repeats: usize) -> String {
    let id = match repeats {
        0 => Digest::of_json(&("operation", intent, tool, values)),
        _ => Digest::of_json(&("operation", intent, tool, values, repeats)),
    };
    format!("{tool}-{id}")
}
