//! What is known of each value: how far it was checked, and where it stands.

use std::ops::Range;

use maud::{Markup, Render, html};
use serde_json::Value;

use super::links::Links;
use super::rows::Row;
use super::text::visible;
use crate::evidence::{Citation, FlagCode, Sources, is_whole};
use crate::schema::{Outline, Shape};

/// How far a value was checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Flagged,
    /// It had a flag, which a rule settled.
    Settled,
    Compared,
    /// It is null, and no source states a value under its label.
    Absent,
    Quoted,
    Entered,
    Unchecked,
    /// The contract allows no other value.
    Constant,
}

pub(super) struct Entry<'a> {
    pub row: Row<'a>,
    pub number: usize,
    pub state: State,
    /// Its own quotes or places, and then what the sources have instead.
    pub quotes: Vec<Quote<'a>>,
}

pub(super) struct Quote<'a> {
    pub citation: &'a Citation,
    pub is_rival: bool,
    /// "8,50" also occurs inside "18,50". The places where it stands whole were judged, and come first.
    pub places: Vec<&'a Range<usize>>,
    /// How many of them were judged.
    pub judged: usize,
}

pub(super) fn entries<'a>(
    rows: Vec<Row<'a>>,
    sources: &Sources,
    outline: &Outline,
) -> Vec<Entry<'a>> {
    // The source and the start of the latest quote that has only one place.
    let mut latest = None::<(&str, usize)>;
    let mut quote = |citation: &'a Citation, is_rival: bool| {
        let id = citation.source_id();
        let text = sources.text(id).unwrap_or_default();
        let (mut places, cut): (Vec<&Range<usize>>, _) = (citation.locations().iter())
            .map(|place| &place.bytes)
            // The arguments of a call have no place in its result.
            .filter(|bytes| !bytes.is_empty())
            .partition(|&at| !citation.is_quote() || is_whole(text, at));
        let judged = if places.is_empty() { cut.len() } else { places.len() };
        // The "2" of a table's ninth row stands in other rows too. It is meant to follow that row's name.
        match places[..] {
            [only] if !is_rival => latest = Some((id, only.start)),
            _ if is_rival || !citation.rivals.is_empty() => {}
            _ => {
                let follows = |at: &&Range<usize>| {
                    latest.is_some_and(|(own, start)| own == id && start <= at.start)
                };
                let meant = places.iter().position(follows).unwrap_or(0);
                places.rotate_left(meant);
            }
        }
        places.extend(cut);
        Quote { citation, is_rival, places, judged }
    };
    let entry = |(number, row): (usize, Row<'a>)| {
        let own = row.citations.iter().map(|&citation| (citation, false));
        let all = own.chain(row.rivals.iter().map(|&citation| (citation, true)));
        let quotes = all.map(|(citation, is_rival)| quote(citation, is_rival)).collect();
        Entry { number, state: State::of(&row, outline), quotes, row }
    };
    rows.into_iter().enumerate().map(entry).collect()
}

impl Entry<'_> {
    /// The value, as a link to its first place if it has one.
    pub fn linked(&self, links: &Links) -> Markup {
        let place = self.quotes.first().and_then(|quote| quote.link(links));
        html! {
            @match place {
                Some(place) => a href=(place) { (self.text()) },
                None => (self.text()),
            }
        }
    }

    pub fn text(&self) -> Markup {
        html! {
            @match (self.size(), self.row.shown()) {
                (Some((count, one)), _) => i.none { (count) " " (one) @if count != 1 { "s" } },
                (_, Ok(value)) => bdi { (visible(&value)) },
                (_, Err(words)) => i.none { (words) },
            }
        }
    }

    /// How many items or values a list or an object has, if only a flag gave it a row.
    pub fn size(&self) -> Option<(usize, &'static str)> {
        match self
            .row
            .value
            .filter(|_| self.row.citations.is_empty() && self.row.label().is_none())?
        {
            Value::Array(items) if !items.is_empty() => Some((items.len(), "item")),
            Value::Object(members) if !members.is_empty() => Some((members.len(), "value")),
            _ => None,
        }
    }

    /// Its rivals are what the proposal lacks, and not what it has wrong.
    pub fn lacks_rivals(&self) -> bool {
        self.size().is_some() || self.row.flags.iter().any(|flag| flag.code() == FlagCode::Omitted)
    }
}

impl Quote<'_> {
    pub fn link(&self, links: &Links) -> Option<String> {
        Some(links.to(links.locate(self.citation.source_id(), self.places.first()?)?))
    }
}

impl State {
    /// Those that a legend explains.
    pub const SHOWN: [Self; 7] = [
        Self::Flagged,
        Self::Settled,
        Self::Compared,
        Self::Absent,
        Self::Quoted,
        Self::Entered,
        Self::Unchecked,
    ];

    /// Whether such a value is listed above the others, with its reasons.
    pub fn has_reasons(self) -> bool {
        matches!(self, Self::Flagged | Self::Settled)
    }

    fn of(row: &Row, outline: &Outline) -> Self {
        if !row.flags.is_empty() {
            Self::Flagged
        } else if !row.settled.is_empty() {
            Self::Settled
        } else if row.entered.is_some() {
            Self::Entered
        } else if row.citations.iter().any(|citation| citation.is_compared()) {
            Self::Compared
        } else if row.is_checked_null {
            Self::Absent
        } else if !row.citations.is_empty() {
            Self::Quoted
        } else if !row.is_repaired && is_constant(row, outline) {
            Self::Constant
        } else {
            Self::Unchecked
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Flagged => "flagged",
            Self::Settled => "settled",
            Self::Compared => "compared",
            Self::Absent => "absent",
            Self::Quoted => "quoted",
            Self::Entered => "entered",
            Self::Unchecked => "unchecked",
            Self::Constant => "constant",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Flagged => "look at it first",
            Self::Settled => "a rule cleared a doubt about it",
            Self::Compared => "a source states it",
            Self::Absent => "the sources were searched for one",
            Self::Quoted => "read the quote yourself",
            Self::Entered => "on a reviewer’s word",
            Self::Unchecked => "not found or quoted in a source",
            Self::Constant => "the contract allows no other",
        }
    }
}

/// A word, so that the state does not rest on colour.
impl Render for State {
    fn render(&self) -> Markup {
        let word = match self {
            Self::Quoted => "only quoted",
            Self::Absent => "none found",
            _ => self.class(),
        };
        html! { span class={ "state " (self.class()) } { (word) } }
    }
}

/// Whether every proposal has this very value here. The tag of an enum is a choice, and so is a
/// constant that may be left out.
fn is_constant(row: &Row, outline: &Outline) -> bool {
    let shape = row.path.0.iter().try_fold(Outline::ROOT, |id, segment| {
        let &[only] = outline.branches(id) else { return None };
        let object @ Shape::Object { .. } = outline.shape(only) else { return None };
        object.member(&segment.text()).filter(|member| member.required).map(|member| member.shape)
    });
    !row.path.0.is_empty() && shape.is_some_and(|id| outline.only_constant(id).is_some())
}
