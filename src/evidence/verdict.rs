//! The one table of flags. Whatever was searched, the flag follows from what it states of the value.

use smallvec::SmallVec;

use super::document::Place;
use super::query::Query;
use super::{FlagCode, Mention};
use crate::printable::printable;
use crate::schema::Outline;

/// Rivals that a message lists, and the characters it gives to each of them and to each doubt.
const LISTED: usize = 5;
const LONGEST_RIVAL: usize = 60;
const LONGEST_DOUBT: usize = 120;
/// Rivals that are looked at for one message. Many may be equal.
pub(super) const MOST_TRIED: usize = 24;

/// Where a value stands, and why it is to be flagged.
#[derive(Clone, Default)]
pub(super) struct Outcome {
    pub places: SmallVec<[Place; 1]>,
    pub flag: Option<Box<FlagReason>>,
}

#[derive(Clone)]
pub(super) struct FlagReason {
    pub code: FlagCode,
    pub message: String,
    /// What the sources have instead, for a reviewer to look at.
    pub rivals: Vec<Place>,
    /// A source does state the value, and only its label or the end of its table is in doubt.
    pub may_be_settled: bool,
}

/// What was searched.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    Quote,
    Sources,
    /// With the label as it is written.
    Label(&'a str),
    /// With the number of its line.
    Row(usize),
}

/// What a quote, the sources, a label or a row states of one value.
#[derive(Default)]
pub(super) struct Statements {
    is_null: bool,
    is_stated: bool,
    rivals: Vec<String>,
    doubts: Vec<String>,
    places: Vec<Place>,
}

impl Statements {
    pub fn of(query: &Query) -> Self {
        Self { is_null: query.is_null, ..Self::default() }
    }

    pub fn stated() -> Self {
        Self { is_stated: true, ..Self::default() }
    }

    pub fn of_mentions(mentions: &[Mention]) -> Self {
        let mut all = Self::default();
        for mention in mentions {
            match mention {
                Mention::Same => all.is_stated = true,
                Mention::Other(text) => all.rival(None, text),
                Mention::Unclear(reason) => all.doubt(None, reason),
            }
        }
        all
    }

    /// Another value stands there.
    pub fn rival(&mut self, place: Option<Place>, shown: &str) {
        let is_new = note(&mut self.rivals, shown, LONGEST_RIVAL);
        self.places.extend(place.filter(|_| is_new));
    }

    /// What stands there may be the value, and may not.
    pub fn doubt(&mut self, place: Option<Place>, reason: &str) {
        let is_new = note(&mut self.doubts, reason, LONGEST_DOUBT);
        self.places.extend(place.filter(|_| is_new));
    }

    pub fn has_doubts(&self) -> bool {
        !self.doubts.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.rivals.is_empty() && self.doubts.is_empty()
    }

    pub fn verdict(self, scope: Scope) -> Option<Box<FlagReason>> {
        let code = match (self.is_stated || self.has_doubts(), self.rivals.is_empty()) {
            (_, true) if self.has_doubts() => FlagCode::Ambiguous,
            (false, true) if !self.is_null => FlagCode::NotStated,
            (_, true) => return None,
            (true, false) => FlagCode::OneOfSeveral,
            (false, false) if self.is_null => FlagCode::Omitted,
            (false, false) => FlagCode::Differs,
        };
        let (subject, label) = match scope {
            Scope::Quote => ("the quote".into(), String::new()),
            Scope::Sources => ("the source".into(), String::new()),
            Scope::Label(words) => {
                ("the source".into(), format!(" as \"{}\"", printable(words, LONGEST_RIVAL)))
            }
            Scope::Row(line) => (format!("its row, in line {line},"), String::new()),
        };
        let rivals = Outline::list(self.rivals, "and");
        let message = match (code, scope) {
            (FlagCode::NotStated, Scope::Sources | Scope::Label(_)) => {
                format!("no source states this value{label}")
            }
            (FlagCode::NotStated, _) => format!("{subject} does not state this value"),
            (FlagCode::Ambiguous, _) => {
                format!("{subject} leaves it open: {}", self.doubts.join("; "))
            }
            (FlagCode::OneOfSeveral, _) => format!("{subject} also states {rivals}{label}"),
            _ => format!("{subject} states {rivals}{label}"),
        };
        Some(FlagReason::new(code, message, self.places))
    }
}

impl FlagReason {
    pub fn new(code: FlagCode, message: impl Into<String>, rivals: Vec<Place>) -> Box<Self> {
        Box::new(Self { code, message: message.into(), rivals, may_be_settled: false })
    }

    pub fn too_much() -> Box<Self> {
        Self::new(
            FlagCode::Ambiguous,
            "the sources are too repetitive to search in full",
            Vec::new(),
        )
    }

    /// Says which words stand beside a value whose label was not found at all.
    pub fn add_names<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let mut listed = Vec::new();
        names
            .take(MOST_TRIED)
            .for_each(|name| _ = note(&mut listed, &format!("\"{name}\""), LONGEST_RIVAL));
        if self.code == FlagCode::NotStated && !listed.is_empty() {
            self.message += &format!("; it stands beside {}", Outline::list(listed, "and"));
        }
    }
}

/// Adds a text to a list that a message shows, and says whether it is listed for the first time.
pub(super) fn note(list: &mut Vec<String>, text: &str, longest: usize) -> bool {
    let text = printable(text, longest).to_string();
    let is_new = list.len() <= LISTED && !list.contains(&text);
    if is_new {
        list.push(if list.len() < LISTED { text } else { "more".into() });
    }
    is_new
}
