//! The calls that have passed for the current message, which together should use all its figures.

use serde::{Deserialize, Serialize};

use crate::provider::ToolCall;

/// Calls that are remembered, and the bytes of all their arguments. A call past either uses no
/// figure, which can only add to what is flagged.
const MOST_CALLS: usize = 256;
const MOST_BYTES: usize = 1 << 20;

/// The tool and the arguments of each.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct PassedCalls(Vec<(String, String)>);

impl PassedCalls {
    pub fn add(&mut self, call: &ToolCall) {
        let bytes = self.0.iter().map(|(_, arguments)| arguments.len()).sum::<usize>();
        if self.0.len() < MOST_CALLS && bytes + call.arguments().len() <= MOST_BYTES {
            self.0.push((call.name().into(), call.arguments().into()));
        }
    }

    pub fn calls(&self) -> impl Iterator<Item = ToolCall> {
        self.0.iter().map(|(tool, arguments)| ToolCall::new(tool, None, arguments))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
