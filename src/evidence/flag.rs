use std::borrow::Cow;
use std::fmt;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use super::Mention;
use super::verdict::{Scope, Statements, note};
use crate::rejection::Pointer;
use crate::schema::Outline;

/// The characters that a message gives to each figure of a free text.
const LONGEST_FIGURE: usize = 60;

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
    /// The value is null, and a source states one under its label. Or the source has a row that the table lacks,
    /// or the user states a figure that a [complete](crate::Contract::COMPLETE) proposal does not use.
    Omitted,
    /// The row stands where another row of the proposal does.
    Repeated,
    /// One of the application's rules asks for review. [`Flag::rule`] has its code.
    Rule,
}

impl FlagCode {
    /// `differs`, or `rule:wrong_sum`, so that no rule's code is taken for the library's.
    pub(crate) fn qualified(self, rule: Option<&str>) -> String {
        rule.map_or_else(|| self.to_string(), |rule| format!("{self}:{rule}"))
    }
}

impl fmt::Display for FlagCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Differs => "differs",
            Self::NotStated => "not_stated",
            Self::OneOfSeveral => "one_of_several",
            Self::Ambiguous => "ambiguous",
            Self::Omitted => "omitted",
            Self::Repeated => "repeated",
            Self::Rule => "rule",
        })
    }
}

/// A passing value that its sources do not plainly state, or that a rule doubts. A reviewer must
/// look at it.
///
/// `Display` and `Debug` hold no content. [`message`](Self::message) and `Serialize` say what the
/// source states.
#[derive(Clone, PartialEq, Eq)]
pub struct Flag {
    pub(crate) path: Pointer,
    code: FlagCode,
    message: String,
    pub(crate) rule: Option<Cow<'static, str>>,
    pub(crate) detail: Option<String>,
}

impl Flag {
    /// The flag that is due when a value's quotes hold these mentions, if any.
    pub(super) fn judge(path: &Pointer, mentions: &[Mention]) -> Option<Self> {
        let reason = Statements::of_mentions(mentions).verdict(Scope::Quote)?;
        Some(Self::restored(path.clone(), reason.code, reason.message))
    }

    /// The record of a flag that a rule has settled.
    pub(super) fn settled_by(self, rule: &'static str) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    /// A flag that a stored review holds.
    pub(crate) fn restored(path: Pointer, code: FlagCode, message: String) -> Self {
        Self { path, code, message, rule: None, detail: None }
    }

    pub(crate) fn of_rule(path: Pointer, code: &'static str, message: &'static str) -> Self {
        Self { rule: Some(code.into()), ..Self::restored(path, FlagCode::Rule, message.into()) }
    }

    /// The flag for a free text with figures that its sources lack, if it has any.
    pub(super) fn of_missing_figures<'a>(
        path: &Pointer,
        figures: impl Iterator<Item = &'a str>,
    ) -> Option<Self> {
        let mut listed = Vec::new();
        figures.for_each(|figure| _ = note(&mut listed, &format!("\"{figure}\""), LONGEST_FIGURE));
        listed.first()?;
        let message = format!("the source does not state {}", Outline::list(listed, "or"));
        Some(Self::restored(path.clone(), FlagCode::NotStated, message))
    }

    /// The application's own code, if one of its rules raised the flag or [settled](super::Evidence::settled) it.
    pub fn rule(&self) -> Option<&str> {
        self.rule.as_deref()
    }

    /// What the rule added for the reviewer, such as "the lines add up to 7". Keep it out of logs.
    pub fn detail(&self) -> Option<&str> {
        self.detail.as_deref()
    }

    /// The code as logs and verdicts have it: a rule's own, or else the library's.
    pub(crate) fn name(&self) -> String {
        self.rule().map_or_else(|| self.code.to_string(), String::from)
    }

    /// What tells it from other flags when it is restored or acknowledged.
    pub(crate) fn key(&self) -> (String, String) {
        (self.path.capped(), self.code.qualified(self.rule()))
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

impl Serialize for Flag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3 + usize::from(self.detail.is_some())))?;
        map.serialize_entry("path", &self.path)?;
        map.serialize_entry("code", &self.name())?;
        map.serialize_entry("message", &self.message)?;
        self.detail.iter().try_for_each(|detail| map.serialize_entry("detail", detail))?;
        map.end()
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.name(), self.path.redacted())
    }
}

impl fmt::Debug for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = f.debug_struct("Flag");
        debug.field("path", &self.path).field("code", &self.code);
        if let Some(rule) = &self.rule {
            debug.field("rule", rule);
        }
        debug.finish_non_exhaustive()
    }
}
