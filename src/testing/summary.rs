//! What a run of the kit tried, and what it could not.

use std::fmt;

use super::paths::pattern_of;
use crate::rejection::Pointer;

/// How much a [`Kit`](super::Kit) tried. `Display` gives the counts, and a line for each gap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Responses with one fault of form or one invented quote.
    pub near_misses: usize,
    /// Responses with one wrong value in place of a cited or found one.
    pub wrong_values: usize,
    /// Valid responses that were made from the type.
    pub valid_cases: u32,
    /// Responses with random changes.
    pub random_cases: u32,
    /// What the kit could not test. Assert that it is empty, or that it is what you expect.
    pub untried: &'static [Untried],
}

/// A place where a [`Kit`](super::Kit) could not test something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Untried {
    /// A JSON Pointer. In a list, the first such item stands for the others.
    pub path: String,
    /// What was not tested and why, in words that may change.
    pub reason: String,
}

/// The gaps of one run.
#[derive(Default)]
pub(super) struct Gaps(Vec<Untried>);

impl Gaps {
    pub fn note(&mut self, path: &str, reason: impl Into<String>) {
        let (reason, like) = (reason.into(), pattern_of(&Pointer::parse(path)));
        let is_like =
            |gap: &Untried| gap.reason == reason && pattern_of(&Pointer::parse(&gap.path)) == like;
        if !self.0.iter().any(is_like) {
            self.0.push(Untried { path: path.into(), reason });
        }
    }

    /// A `Summary` is `Copy`, so these few lines live as long as the test's process.
    pub fn finish(self) -> &'static [Untried] {
        self.0.leak()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { near_misses, wrong_values, valid_cases, random_cases, untried } = self;
        write!(f, "{near_misses} near misses, {wrong_values} wrong values, ")?;
        write!(f, "{valid_cases} valid cases, {random_cases} random cases")?;
        untried
            .iter()
            .try_for_each(|gap| write!(f, "\nnot tried at \"{}\": {}", gap.path, gap.reason))
    }
}
