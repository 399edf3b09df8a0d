use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use schemars::json_schema;

use crate::Fault;
use crate::schema::self_checked;

/// The rule for a [`Matching`] string.
///
/// ```
/// use anteroom::types::{Matching, Pattern};
///
/// struct Ticket;
/// impl Pattern for Ticket {
///     const REGEX: &str = "^T-[0-9]+$";
///     const EXPECTED: &str = "a ticket id such as T-42";
///     fn matches(text: &str) -> bool {
///         text.strip_prefix("T-").is_some_and(|n| !n.is_empty() && n.bytes().all(|b| b.is_ascii_digit()))
///     }
/// }
///
/// assert_eq!(anteroom::decode::<Matching<Ticket>>(br#""T-42""#)?.as_str(), "T-42");
/// assert!(Matching::<Ticket>::new("42").is_err());
/// # Ok::<(), anteroom::Rejection>(())
/// ```
pub trait Pattern {
    /// The schema's `pattern`. It is for the model: `matches` does the checking.
    const REGEX: &'static str;
    /// What a finding says was expected, as a noun phrase.
    const EXPECTED: &'static str;

    /// The check itself. It should accept exactly what `REGEX` matches.
    fn matches(text: &str) -> bool;
}

/// A string that follows your own [`Pattern`].
pub struct Matching<P>(String, PhantomData<fn() -> P>);

impl<P: Pattern> TryFrom<String> for Matching<P> {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self, Fault> {
        if P::matches(&text) {
            Ok(Self(text, PhantomData))
        } else {
            Err(Fault::expected(P::EXPECTED))
        }
    }
}

string_like!([P: Pattern] Matching<P>);
inline_schema!([P: Pattern] Matching<P>, "Matching", |generator| {
    self_checked(generator, json_schema!({"type": "string", "pattern": P::REGEX}))
});

// Deriving these would ask the same of `P`.
impl<P> Clone for Matching<P> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<P> fmt::Debug for Matching<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<P> PartialEq for Matching<P> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<P> Eq for Matching<P> {}

impl<P> PartialOrd for Matching<P> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<P> Ord for Matching<P> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<P> Hash for Matching<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
