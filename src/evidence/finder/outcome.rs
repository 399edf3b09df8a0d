//! What a search says of one value.

use smallvec::SmallVec;

use super::document::Place;
use crate::evidence::FlagCode;
use crate::invariant::assured;
use crate::printable::printable;
use crate::schema::Outline;

/// Rivals that a message lists, and the characters it gives to each.
pub(super) const LISTED: usize = 3;
const LONGEST: usize = 60;

#[derive(Clone, Default)]
pub(in crate::evidence) struct Outcome {
    /// Where the value surely stands, in order.
    pub places: SmallVec<[Place; 1]>,
    pub objection: Option<Box<Objection>>,
    /// It is a text that stands nowhere in one piece. In a row, it may still run down a column.
    pub may_wrap: bool,
}

/// What a search says of each of the values.
#[derive(Default)]
pub(in crate::evidence) struct Outcomes {
    /// One for each different value.
    pub(super) shared: Vec<Outcome>,
    pub(super) own: Vec<Own>,
}

pub(super) enum Own {
    /// The number of its outcome.
    Shared(usize),
    InRow(Option<Place>, Option<Box<Objection>>),
}

/// Where one value stands, and why it is to be flagged.
#[derive(Clone, Copy, Default)]
pub(in crate::evidence) struct Verdict<'a> {
    pub places: &'a [Place],
    pub objection: Option<&'a Objection>,
}

impl Outcomes {
    /// Keeps only so many of a value's places in each document.
    pub fn truncate(&mut self, most: usize) {
        for Outcome { places, .. } in self.shared.iter_mut().filter(|it| it.places.len() > most) {
            let by_document = places.chunk_by(|a, b| a.document == b.document);
            *places = by_document.flat_map(|own| own.iter().take(most)).copied().collect();
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Verdict<'_>> {
        self.own.iter().map(|own| own.verdict(&self.shared))
    }
}

impl Own {
    pub fn verdict<'a>(&'a self, shared: &'a [Outcome]) -> Verdict<'a> {
        match self {
            Self::InRow(place, objection) => {
                Verdict { places: place.as_slice(), objection: objection.as_deref() }
            }
            Self::Shared(number) => {
                let verdict = |it: &'a Outcome| Verdict {
                    places: &it.places,
                    objection: it.objection.as_deref(),
                };
                assured(shared.get(*number).map(verdict), "each value has an outcome")
            }
        }
    }
}

/// Why a value is to be flagged.
#[derive(Clone)]
pub(in crate::evidence) struct Objection {
    pub code: FlagCode,
    pub message: String,
    /// What the sources have instead, for a reviewer to look at.
    pub rivals: Vec<Place>,
}

impl Objection {
    pub fn new(code: FlagCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), rivals: Vec::new() }
    }

    /// Lists the first few different rivals in a message. `None` if there is none.
    pub fn naming(
        code: FlagCode,
        rivals: impl Iterator<Item = (Place, String)>,
        message: impl FnOnce(String, usize) -> String,
    ) -> Option<Self> {
        let (mut places, mut texts) = (Vec::new(), Vec::new());
        for (place, text) in rivals.take(16 * LISTED) {
            let text = printable(&text, LONGEST).to_string();
            if texts.len() < LISTED && !texts.contains(&text) {
                places.push(place);
                texts.push(text);
            }
        }
        let count = texts.len();
        (count != 0).then(|| Self {
            code,
            message: message(Outline::list(texts, "and"), count),
            rivals: places,
        })
    }

    pub fn too_much() -> Self {
        Self::new(FlagCode::Ambiguous, "the sources are too repetitive to search in full")
    }

    pub fn not_found(nearest: impl Iterator<Item = (Place, String)>) -> Self {
        const NOWHERE: &str = "no source states this value";
        let message = |list, count| {
            format!("{NOWHERE}; the nearest {} {list}", if count == 1 { "is" } else { "are" })
        };
        Self::naming(FlagCode::NotStated, nearest, message)
            .unwrap_or_else(|| Self::new(FlagCode::NotStated, NOWHERE))
    }
}
