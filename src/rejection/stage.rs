use std::fmt;

use serde::{Deserialize, Serialize};

/// A step on the way from bytes to an effect. Stages compare in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// The provider finished one answer.
    Generation,
    /// The response is within its size limit.
    Input,
    /// The response is one JSON value in UTF-8, with no repeated key.
    Parse,
    /// The value has the contract's shape and keeps its bounds.
    Schema,
    /// The contract's rules hold for the value and the trusted context.
    Business,
    /// Every quote occurs in its source, and every field that needs a quote has one.
    Source,
    /// A retry changed only what was faulty.
    Repair,
    /// The proposal agrees with facts that the application loaded.
    Reference,
    /// This principal may do it.
    Authorization,
    /// A person accepted exactly this proposal.
    Review,
    /// Nothing moved since the checks, and the operation has not been used for something else.
    Execution,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: &'static [Stage] = &[
        Self::Generation,
        Self::Input,
        Self::Parse,
        Self::Schema,
        Self::Business,
        Self::Source,
        Self::Repair,
        Self::Reference,
        Self::Authorization,
        Self::Review,
        Self::Execution,
    ];

    /// The stage's name, as verdicts and audit records spell it.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Generation => "generation",
            Self::Input => "input",
            Self::Parse => "parse",
            Self::Schema => "schema",
            Self::Business => "business",
            Self::Source => "source",
            Self::Repair => "repair",
            Self::Reference => "reference",
            Self::Authorization => "authorization",
            Self::Review => "review",
            Self::Execution => "execution",
        }
    }

    /// Whether a model may be asked again after failing here.
    ///
    /// Only faults of form qualify. Feedback on a rule, a quote or a permission would teach the
    /// model what to invent.
    pub const fn is_retryable(self) -> bool {
        matches!(self, Self::Input | Self::Parse | Self::Schema)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
