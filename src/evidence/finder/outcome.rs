//! What a search says of one value.

use smallvec::SmallVec;

use super::document::Place;
use crate::evidence::FlagCode;
use crate::printable::printable;
use crate::schema::Outline;

/// Rivals that a message lists, and the characters it gives to each.
pub(super) const LISTED: usize = 3;
const LONGEST: usize = 60;

#[derive(Clone, Default)]
pub(in crate::evidence) struct Outcome {
    /// Where the value surely stands, in order.
    pub places: SmallVec<[Place; 1]>,
    pub objection: Option<Objection>,
    /// It is a text that stands nowhere in one piece. In a row, it may still run down a column.
    pub may_wrap: bool,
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
