//! What makes two proposals the same operation.

use serde_json::Value;

use super::{Checked, Contract};
use crate::digest::Digest;
use crate::schema::citation::{QUOTE, SOURCE_ID};

impl<C: Contract> Checked<C> {
    /// Sets an operation id that is the same for every retry of this proposal: a digest of `intent`,
    /// the tool's name and the proposal's values.
    ///
    /// `intent` is the application's id for what the user asked, such as that of their message, and no
    /// two users may share one. A call's own id will not do: providers repeat those, and give a retry a
    /// new one. Quotes do not count, so a longer quote for the same values is the same operation. So are
    /// two equal calls under one intent: the second gets the receipt of the first.
    pub fn with_derived_operation(mut self, intent: &str) -> Self {
        let values = self.values_digest().unwrap_or_else(|| self.digests().proposal);
        let id = Digest::of_json(&("operation", intent, self.request().tool(), values));
        let operation = format!("{}-{id}", self.request().tool());
        self.request_mut().operation = Some(operation.into()).filter(|_| !intent.is_empty());
        self
    }

    /// The digest of the proposal without its quotes, if it has any.
    pub(crate) fn values_digest(&self) -> Option<Digest> {
        self.evidence().citations().first()?;
        Some(*self.record().values_digest.get_or_init(|| self.digest_without_quotes()))
    }

    fn digest_without_quotes(&self) -> Digest {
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
