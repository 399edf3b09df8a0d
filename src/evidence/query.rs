//! What the library looks for in the sources.

use std::fmt;

use super::occurrences::Spacing;
use super::sought::Sought;

/// What to look for in the sources. Get one from a [`Findable`](super::Findable) type.
/// `Debug` shows no content.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Query {
    pub(super) target: Target,
    /// There is no value, and `target` gives only its kind.
    pub(super) is_null: bool,
    pub(super) label: Option<&'static LabelWords>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Figure(Sought),
    /// A number of an integer type, which more likely counts things than money.
    Count(Sought),
    Text(String, Spacing),
}

/// The constants of a [`Label`](super::Label).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LabelWords {
    pub words: &'static [&'static str],
    pub not: &'static [&'static str],
    pub several: bool,
}

impl Query {
    /// Looks for `value`, or for any value of the kind of `kind`.
    pub(super) fn new(value: Option<Target>, kind: Target) -> Self {
        Self { is_null: value.is_none(), target: value.unwrap_or(kind), label: None }
    }

    /// The value for a reviewer, if that is not its JSON.
    pub(super) fn shown(&self) -> Option<String> {
        match self.target {
            Target::Figure(Sought::Amount(Some(value), places)) if !self.is_null => {
                Some(format!("{value:.0$}", places as usize))
            }
            _ => None,
        }
    }
}

impl Target {
    pub fn sought(&self) -> Option<Sought> {
        match self {
            Self::Figure(sought) | Self::Count(sought) => Some(*sought),
            Self::Text(..) => None,
        }
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").finish_non_exhaustive()
    }
}
