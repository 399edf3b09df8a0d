use std::fmt;

use serde_json::Value;

use crate::contract::{Checked, Contract};
use crate::printable::printable;
use crate::rejection::Rejection;

/// Characters of the input that a failure shows.
const INPUT_CAP: usize = 2_000;
/// The same for one value.
const VALUE_CAP: usize = 200;

/// A test that did not hold. It shows its input, since that is the test's own data.
///
/// `Debug` is the same as `Display`, so that `unwrap` and `?` in a test print something readable.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// What was tried.
    pub test: String,
    /// The smallest input that was found to fail.
    pub input: String,
    /// The outcome that was due.
    pub expected: String,
    /// The outcome that there was.
    pub actual: String,
    /// The seed that repeats the run, where there is one.
    pub seed: Option<u64>,
}

impl Failure {
    pub(super) fn new(
        test: impl ToString,
        input: &[u8],
        expected: impl ToString,
        actual: impl ToString,
    ) -> Self {
        let (test, input) = (test.to_string(), String::from_utf8_lossy(input).into());
        Self { test, input, expected: expected.to_string(), actual: actual.to_string(), seed: None }
    }
}

/// An outcome in a line, with full paths.
pub(super) fn describe<C: Contract>(outcome: &Result<Checked<C>, Rejection>) -> String {
    match outcome {
        Ok(checked) if checked.flags().is_empty() => "passed, with no flag".into(),
        Ok(checked) => {
            let flags =
                checked.flags().iter().map(|flag| format!("{} at {}", flag.name(), flag.path()));
            format!("passed, flagged {}", flags.collect::<Vec<_>>().join(", "))
        }
        Err(rejection) => {
            let findings =
                rejection.findings().iter().map(|f| format!("{} at \"{}\"", f.code(), f.path()));
            format!("stage {}, with {}", rejection.stage(), findings.collect::<Vec<_>>().join(", "))
        }
    }
}

/// A value for a message.
pub(super) fn shown(value: &Value) -> String {
    printable(&value.to_string(), VALUE_CAP).to_string()
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n  expected: {}\n  actual:   {}", self.test, self.expected, self.actual)?;
        write!(f, "  input:    {}", printable(&self.input, INPUT_CAP))?;
        self.seed.map_or(Ok(()), |seed| write!(f, "\n  seed:     {seed}"))
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
