use std::borrow::Cow;
use std::fmt;

use serde::Serialize;

use super::pointer::Pointer;

/// One fault: where it is, a stable code, and what was expected there.
///
/// `Display` and `Debug` hold no content. [`path`](Self::path) and `Serialize` may show a key that
/// the model chose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub(crate) path: Pointer,
    code: &'static str,
    message: Cow<'static, str>,
    #[serde(skip_serializing_if = "is_private")]
    pub(crate) detail: Option<Box<Detail>>,
    #[serde(flatten)]
    pub(crate) position: Option<Position>,
    #[serde(skip)]
    pub(crate) slip: Option<Slip>,
    /// Though it comes from `verify`, the model of an authorized caller may read it.
    #[serde(skip)]
    pub(crate) is_shared: bool,
}

/// A rule's words about a finding, which may hold values.
#[derive(Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub(crate) struct Detail {
    pub text: String,
    /// A model may read it. Serialized findings are what a model is sent.
    #[serde(skip)]
    pub is_shared: bool,
}

fn is_private(detail: &Option<Box<Detail>>) -> bool {
    !detail.as_ref().is_some_and(|detail| detail.is_shared)
}

impl fmt::Debug for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Detail").finish_non_exhaustive()
    }
}

/// A place in the response's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Position {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

/// What a retry needs to know about a fault, to tell mending it from changing the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slip {
    /// The value names an operation or a variant, and none has that name.
    Tag,
    /// The value is not the one string that is allowed. At the root, that string names the operation.
    Constant,
    /// The list has too many or too few items, or repeats one.
    Length,
    /// The object is the schema, not an answer.
    Echo,
}

impl Finding {
    pub(crate) fn new(
        path: Pointer,
        code: &'static str,
        message: impl Into<Cow<'static, str>>,
    ) -> Self {
        let message = message.into();
        Self { path, code, message, detail: None, position: None, slip: None, is_shared: false }
    }

    pub(crate) fn append(&mut self, advice: &str) {
        self.message = format!("{}; {advice}", self.message).into();
    }

    /// Puts the command's flags in place of the library's names for them.
    #[cfg(feature = "cli")]
    pub(crate) fn rename(&mut self, name: &str, flag: &str) {
        if self.message.contains(name) {
            self.message = self.message.replace(name, flag).into();
        }
    }

    /// The faulty value, or where a missing one belongs.
    pub fn path(&self) -> &Pointer {
        &self.path
    }

    /// A stable name for the kind of fault, such as `missing_field`. The library's own are in [`code`](crate::code).
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// What was expected. It never repeats the input, and its wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What a rule added for the reviewer, such as "the lines add up to 7". Keep it out of logs.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_ref().map(|detail| detail.text.as_str())
    }

    /// Where the text stops being JSON, for a syntax fault.
    pub fn position(&self) -> Option<Position> {
        self.position
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code)?;
        if !self.path.0.is_empty() {
            write!(f, " at {}", self.path.redacted())?;
        }
        if let Some(position) = self.position {
            write!(f, " at {position}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}
