//! What the library looks for in the sources.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::Label;
use super::choice::Variants;
use super::occurrences::Spacing;
use super::sought::Sought;
use crate::digest::Digest;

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
    /// The name of one of these variants.
    Choice(String, Variants),
}

/// The constants of a [`Label`](super::Label).
#[derive(Clone, Copy, Eq)]
pub(super) struct LabelWords {
    pub words: &'static [&'static str],
    pub not: &'static [&'static str],
    pub several: bool,
}

impl LabelWords {
    pub const fn of<L: Label>() -> Self {
        Self { words: L::WORDS, not: L::NOT, several: L::SEVERAL }
    }

    pub fn first_word(&self) -> &'static str {
        self.words.first().map_or("", |word| word.trim_start_matches('*'))
    }

    /// What stands for the label where a source's own words for it are stored.
    pub fn key(&self) -> String {
        Digest::of_json(&(self.words, self.not)).to_string().chars().take(16).collect()
    }
}

/// A label may have a hundred words and be compared for each row, so its address is tried first.
impl PartialEq for LabelWords {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.words, self.not, self.several) == (other.words, other.not, other.several)
    }
}

impl Hash for LabelWords {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.words.first(), self.words.len()).hash(state);
    }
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
    /// The same for all values of one type.
    pub fn kind(&self) -> Self {
        match self {
            Self::Figure(sought) => Self::Figure(sought.kind()),
            Self::Count(sought) => Self::Count(sought.kind()),
            Self::Text(..) | Self::Choice(..) => Self::Text(String::new(), Spacing::Words),
        }
    }

    /// Whether one place could state a value of either.
    pub fn is_kind_of(&self, other: &Self) -> bool {
        let family = |target: &Self| match target.sought()? {
            Sought::Amount(..) => Some(Sought::Number(None)),
            sought => Some(sought.kind()),
        };
        family(self) == family(other)
    }

    pub fn sought(&self) -> Option<Sought> {
        match self {
            Self::Figure(sought) | Self::Count(sought) => Some(*sought),
            Self::Text(..) | Self::Choice(..) => None,
        }
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").finish_non_exhaustive()
    }
}
