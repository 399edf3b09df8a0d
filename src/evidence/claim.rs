//! What a proposal says the sources state.

use super::query::Query;
use super::stated::Stated;
use crate::rejection::Pointer;

/// All claims of a proposal, in the order of its response.
#[derive(Default)]
pub(crate) struct Claims {
    pub(super) found: Vec<FoundClaim>,
    pub(super) cited: Vec<CitedClaim>,
    /// Its rows and tables. Each comes after the one around it.
    pub(super) groups: Vec<Group>,
}

#[cfg(feature = "testing")]
impl Claims {
    pub(crate) fn without_quotes(self) -> Self {
        Self { cited: Vec::new(), ..self }
    }
}

/// A value to look for.
pub(super) struct FoundClaim {
    /// Its node in the response.
    pub node: usize,
    pub query: Query,
    /// The row that it is in.
    pub group: Option<usize>,
}

pub(super) struct CitedClaim {
    pub quoted: Quoted,
    /// Of its `value`.
    pub path: Pointer,
    /// Its object has only `value`, `source_id` and `quote`. One that flattens a `Cited` may have more.
    pub is_alone: bool,
}

/// A copy of a cited value.
pub(super) struct Quoted {
    pub value: Box<dyn Stated>,
    pub source_id: String,
    pub quote: String,
    /// Where the quote stood in the response's text, if it was borrowed from there when it was read.
    pub address: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub kind: GroupKind,
    pub outer: Option<usize>,
    /// That of a table in the response.
    pub node: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GroupKind {
    /// With the name of its type. The rows of one type in one group are a list.
    Row(&'static str),
    Table,
}
