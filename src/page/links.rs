//! The ids that lead from a value to its place in a source, and back.

use foldhash::HashMap;

use crate::digest::Digest;
use crate::evidence::Sources;

/// No id holds anything that a model or a source wrote.
pub(super) struct Links<'a> {
    /// Keeps the ids apart from those of the host's page and of other fragments.
    prefix: String,
    sources: HashMap<&'a str, usize>,
}

impl<'a> Links<'a> {
    pub fn new(sources: &'a Sources, response: &[u8]) -> Self {
        let both = format!("{}{}", sources.sha256(), Digest::of_bytes(response));
        let hash = Digest::of_bytes(both.as_bytes()).to_string();
        let prefix = format!("a{}", hash.get(..8).unwrap_or_default());
        Self { prefix, sources: sources.entries().map(|(id, _)| id).zip(0..).collect() }
    }

    pub fn value(&self, number: usize) -> String {
        format!("{}-v{number}", self.prefix)
    }

    /// The mark that starts at a byte of a source.
    pub fn place(&self, source_id: &str, start: usize) -> String {
        format!("{}-s{}-{start}", self.prefix, self.sources.get(source_id).unwrap_or(&0))
    }

    pub fn sources(&self) -> String {
        format!("{}-sources", self.prefix)
    }

    pub fn end(&self) -> String {
        format!("{}-end", self.prefix)
    }
}
