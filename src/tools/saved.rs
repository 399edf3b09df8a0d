//! A toolbox between two requests of a server.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::passed::PassedCalls;
use super::retries::Retries;
use crate::action::Log;
use crate::evidence::Sources;

pub(super) const FORMAT: u32 = 3;

/// What a [`Toolbox`](super::Toolbox) knows of its conversation. Store it as JSON.
///
/// It holds the sources' texts and the arguments of calls, which `Debug` does not show. It is
/// no proof, and is not signed: whoever can write to its storage can make the toolbox forget a call.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Saved {
    #[serde(deserialize_with = "known_format")]
    pub(super) format: u32,
    pub(super) intent: String,
    pub(super) unwrap: bool,
    pub(super) fold_quotes: bool,
    pub(super) sources: Sources,
    pub(super) retries: Retries,
    #[serde(default, skip_serializing_if = "PassedCalls::is_empty")]
    pub(super) passed: PassedCalls,
    pub(super) history: Log,
}

fn known_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        FORMAT => Ok(FORMAT),
        _ => Err(de::Error::custom("expected a saved toolbox of format 3")),
    }
}

impl fmt::Debug for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Saved").field("sources", &self.sources).finish_non_exhaustive()
    }
}
