use std::fmt;

use serde::{Deserialize, Serialize};

use super::Mention;
use crate::printable::printable;
use crate::rejection::Pointer;
use crate::schema::Outline;

/// Rivals that a message lists, and the characters it gives to each.
const LISTED: usize = 5;
const RIVAL_CAP: usize = 60;

/// Why a value was flagged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FlagCode {
    /// The quote states something else.
    Differs,
    /// The quote states no value of this kind.
    NotStated,
    /// The quote states this value, and also a rival.
    OneOfSeveral,
    /// The quote can be read as this value, and also in another way.
    Ambiguous,
}

impl fmt::Display for FlagCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Differs => "differs",
            Self::NotStated => "not_stated",
            Self::OneOfSeveral => "one_of_several",
            Self::Ambiguous => "ambiguous",
        })
    }
}

/// A passing value that its own quotes do not plainly state. A reviewer must look at it.
///
/// `Display` and `Debug` hold no content. [`message`](Self::message) and `Serialize` say what the
/// source states.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Flag {
    pub(crate) path: Pointer,
    code: FlagCode,
    message: String,
}

impl Flag {
    /// The flag that is due when a value's quotes hold these mentions, if any.
    pub(super) fn judge(path: &Pointer, mentions: &[Mention]) -> Option<Self> {
        let (mut stated, mut rivals, mut unclear) = (false, Vec::new(), Vec::new());
        for mention in mentions {
            match mention {
                Mention::Same => stated = true,
                Mention::Other(text) => note(&mut rivals, text),
                Mention::Unclear(text) => note(&mut unclear, text),
            }
        }
        let (code, message) = match (stated, rivals.is_empty(), unclear.is_empty()) {
            (true, true, true) => return None,
            (false, true, true) => {
                (FlagCode::NotStated, "the quote does not state this value".into())
            }
            (false, false, true) => {
                (FlagCode::Differs, format!("the quote states {}", Outline::list(rivals, "and")))
            }
            (_, true, false) => {
                (FlagCode::Ambiguous, format!("the quote leaves it open: {}", unclear.join("; ")))
            }
            (_, false, _) => (
                FlagCode::OneOfSeveral,
                format!("the quote also states {}", Outline::list(rivals, "and")),
            ),
        };
        Some(Self { path: path.clone(), code, message })
    }

    /// A flag that a stored review holds.
    pub(crate) fn restored(path: Pointer, code: FlagCode, message: String) -> Self {
        Self { path, code, message }
    }

    /// The flagged value.
    pub fn path(&self) -> &Pointer {
        &self.path
    }

    /// The kind of doubt.
    pub fn code(&self) -> FlagCode {
        self.code
    }

    /// The doubt in plain words, such as "the quote states 8". Keep it out of logs.
    pub fn message(&self) -> &str {
        &self.message
    }
}

fn note(list: &mut Vec<String>, text: &str) {
    let text =
        if list.len() < LISTED { printable(text, RIVAL_CAP).to_string() } else { "more".into() };
    if !list.contains(&text) {
        list.push(text);
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.code, self.path.redacted())
    }
}

impl fmt::Debug for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Flag")
            .field("path", &self.path)
            .field("code", &self.code)
            .finish_non_exhaustive()
    }
}
