//! Judges a value by what stands under its label.

use foldhash::HashMap;

use super::bond::{Bond, Kind, Owner};
use super::document::{Document, Place};
use super::figures::{self, Entry, Table};
use super::outcome::{LISTED, Objection, Outcome};
use super::owners::owners;
use super::slots::{Slot, slots};
use crate::evidence::query::LabelWords;
use crate::evidence::sought::Sought;
use crate::evidence::{Figure, FlagCode};
use crate::printable::printable;
use crate::text::{Doubt, Value};

/// All figures of one kind under one label.
pub(super) struct LabelledFigures<'a> {
    table: Table<'a, Bond>,
    /// For each document, the first owners of a few different values. They are enough to name rivals.
    samples: Vec<Vec<Owner<'a>>>,
    /// Where all of them stand, in order.
    pub places: Vec<Place>,
    /// The documents that have any.
    holders: Vec<usize>,
}

/// All texts under one label.
pub(super) struct LabelledTexts<'a> {
    /// For each document, the slots of the label, and those of them that plainly hold a value.
    slots: Vec<(Vec<Slot>, Vec<usize>)>,
    /// Where each of those values stands. A cell is a whole text, even in `C-9,A-17`.
    cells: HashMap<&'a str, Vec<Place>>,
    /// The documents that have any.
    holders: Vec<usize>,
    /// Where all of them stand, in order.
    pub places: Vec<Place>,
}

/// A value that stands under the label, and the label as it is written there.
struct Rival<'a> {
    place: Place,
    shown: String,
    label: &'a str,
}

impl<'a> LabelledFigures<'a> {
    pub fn new(documents: &[Document<'a>], label: LabelWords, kind: Kind) -> Self {
        let all: Vec<_> = documents.iter().map(|document| owners(document, label, kind)).collect();
        let entries = documents.iter().zip(&all).flat_map(|(document, owners)| {
            owners.iter().map(|owner| {
                // The "A" of "A copy follows" is no value of the heading above it.
                let is_stray =
                    is_article(owner.figure) && owner.label.end <= owner.figure.span.start;
                let bond = if is_stray { owner.bond.max(Bond::Loose) } else { owner.bond };
                (document.place(owner.figure.bytes()), owner.figure, bond)
            })
        });
        let places = entries.clone().map(|(place, ..)| place).collect();
        let table = Table::new(kind.sought, entries);
        let samples = documents.iter().zip(all).map(|(document, mut owners)| {
            owners.retain(|owner| {
                !owner.figure.is_negated()
                    && (owner.figure.doubt != Some(Doubt::Inexact) || owner.bond == Bond::Direct)
            });
            owners.sort_by_key(|owner| owner.bond);
            let mut seen = Vec::new();
            owners.retain(|owner| {
                let shown =
                    (seen.len() <= LISTED).then(|| kind.sought.show(owner.figure, document.text));
                shown.filter(|shown| !seen.contains(shown)).map(|shown| seen.push(shown)).is_some()
            });
            owners
        });
        let samples: Vec<Vec<_>> = samples.collect();
        let holders = (0..)
            .zip(&samples)
            .filter(|(_, owners)| !owners.is_empty())
            .map(|(at, _)| at)
            .collect();
        Self { table, samples, places, holders }
    }

    pub fn find(
        &self,
        documents: &[Document],
        label: LabelWords,
        sought: Option<Sought>,
        kind: Sought,
    ) -> Outcome {
        let rivals = |document: usize, bond: Bond| {
            let owners = self.samples.get(document).into_iter().flatten();
            let owners = owners.filter(move |owner| {
                owner.bond <= bond && !sought.is_some_and(|sought| sought.may_be(owner.figure))
            });
            owners.filter_map(move |owner| {
                let document = documents.get(document)?;
                let (place, label) =
                    (document.place(owner.figure.bytes()), document.get(owner.label.clone()));
                Some(Rival { place, shown: kind.show(owner.figure, document.text), label })
            })
        };
        let everywhere =
            || self.holders.iter().flat_map(|&document| rivals(document, Bond::Unrounded));
        let Some(sought) = sought else {
            return Outcome {
                objection: stating(FlagCode::Omitted, "", everywhere()).map(Box::new),
                ..Outcome::default()
            };
        };
        let is_sure = |entry: &&Entry<Bond>| {
            let is_counted = entry.data == Bond::Direct && is_article(entry.figure);
            entry.data < Bond::Shared
                && !entry.figure.is_linked()
                && (sought.is(entry.figure) || is_counted)
        };
        let sure: Vec<_> = self.table.matches(sought).filter(is_sure).collect();
        let objection = if sure.is_empty() {
            let unclear = self.table.matches(sought).find_map(|entry| {
                let reason = if entry.data == Bond::Unrounded {
                    "a later line rounds it"
                } else {
                    "several figures share its label"
                };
                let shared = || Objection {
                    rivals: vec![entry.place],
                    ..Objection::new(
                        FlagCode::Ambiguous,
                        format!("the source leaves it open: {reason}"),
                    )
                };
                figures::unclear(documents, entry.place, entry.figure, sought)
                    .or_else(|| Some(shared()))
            });
            unclear
                .or_else(|| stating(FlagCode::Differs, "", everywhere()))
                .or_else(|| Some(unlabelled(label)))
        } else {
            // A figure that is tied to the label more loosely than the value is no rival of it.
            let by_document = sure
                .chunk_by(|a, b| a.place.document == b.place.document)
                .filter(|_| !label.several);
            let rivals = by_document.filter_map(|group| {
                Some(rivals(
                    group.first()?.place.document,
                    group.iter().map(|entry| entry.data).min()?,
                ))
            });
            let loose = sure
                .iter()
                .take(1)
                .filter(|_| !label.several)
                .flat_map(|entry| self.loose_corrections(documents, entry, sought));
            stating(FlagCode::OneOfSeveral, "also ", rivals.flatten().chain(loose))
        };
        Outcome {
            places: sure.iter().map(|entry| entry.place).collect(),
            objection: objection.map(Box::new),
            may_wrap: false,
        }
    }

    /// "8 pages, no, 10 new pages": a loose figure after the value may correct it.
    fn loose_corrections<'d>(
        &self,
        documents: &[Document<'d>],
        value: &Entry<Bond>,
        sought: Sought,
    ) -> Option<Rival<'d>> {
        let document = documents.get(value.place.document)?;
        let mut owners = self.samples.get(value.place.document)?.iter();
        let owner = owners.find(|owner| {
            owner.bond == Bond::Loose
                && !is_priced(owner.figure)
                && owner.figure.span.start > value.place.start
                && !sought.may_be(owner.figure)
        })?;
        Some(Rival {
            place: document.place(owner.figure.bytes()),
            shown: sought.show(owner.figure, document.text),
            label: document.get(owner.label.clone()),
        })
    }
}

/// Before its label, the "eine" of "eine Seite" counts.
fn is_article(figure: &Figure) -> bool {
    figure.is_incidental
        && figure.doubt == Some(Doubt::Inexact)
        && matches!(&figure.value, Value::Number(number) if number.is_in_words && number.integer() == Some(1))
}

fn is_priced(figure: &Figure) -> bool {
    !figure.currencies().is_empty()
}

impl<'a> LabelledTexts<'a> {
    pub fn new(documents: &[Document<'a>], label: LabelWords, is_in_row: bool) -> Self {
        let of = |document| {
            let slots = slots(document, label, is_in_row);
            let filled = (0..)
                .zip(&slots)
                .filter(|(_, slot)| slot.is_filled(document))
                .map(|(at, _)| at)
                .collect();
            (slots, filled)
        };
        let slots: Vec<(Vec<Slot>, Vec<usize>)> = documents.iter().map(of).collect();
        let (mut cells, mut places) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for (document, (slots, filled)) in documents.iter().zip(&slots) {
            for slot in filled.iter().filter_map(|&at| slots.get(at)) {
                let place = document.place(slot.content.clone());
                places.push(place);
                if document.get(place.end..document.text.len()).starts_with([',', ';'])
                    || document.get(0..place.start).ends_with([',', ';'])
                {
                    cells.entry(document.get(place.bytes())).or_default().push(place);
                }
            }
        }
        places.sort_unstable();
        let mut holders: Vec<_> = places.iter().map(|place| place.document).collect();
        holders.dedup();
        Self { slots, cells, holders, places }
    }

    /// `value` is the text and where it stands, with or without its label. It is `None` for a null.
    pub fn find(
        &self,
        documents: &[Document],
        label: LabelWords,
        value: Option<(&str, &[Place])>,
    ) -> Outcome {
        let is_in_slot = |place: &&Place| {
            let slots = self.slots.get(place.document).map_or(&[][..], |(slots, _)| slots);
            let earlier = slots
                .get(..slots.partition_point(|slot| slot.starts.start <= place.start))
                .unwrap_or_default();
            earlier.iter().rev().take(4).any(|slot| {
                slot.starts.contains(&place.start)
                    && slot.content.start < place.end
                    && documents
                        .get(place.document)
                        .is_some_and(|it| !slot.is_cut_at(it, place.end))
            })
        };
        let (text, anywhere) = value.unwrap_or_default();
        let as_cell = self.cells.get(text).into_iter().flatten();
        let mut places: Vec<_> =
            anywhere.iter().filter(is_in_slot).chain(as_cell).copied().collect();
        places.sort_unstable();
        places.dedup();
        let rivals = |number: usize| {
            let (document, (slots, filled)) = (documents.get(number)?, self.slots.get(number)?);
            let places = &places;
            let others = filled.iter().filter_map(|&at| slots.get(at)).filter(move |slot| {
                let next = places.partition_point(|place| {
                    (place.document, place.start) < (number, slot.starts.start)
                });
                !places.get(next).is_some_and(|place| {
                    place.document == number && slot.starts.contains(&place.start)
                })
            });
            Some(others.take(LISTED).map(|slot| Rival {
                place: document.place(slot.content.clone()),
                shown: format!("\"{}\"", document.get(slot.content.clone())),
                label: document.get(slot.label.clone()),
            }))
        };
        let everywhere = || self.holders.iter().filter_map(|&number| rivals(number)).flatten();
        let objection = match value {
            None => stating(FlagCode::Omitted, "", everywhere()),
            Some(_) if places.is_empty() => {
                stating(FlagCode::Differs, "", everywhere()).or_else(|| Some(unlabelled(label)))
            }
            Some(_) if label.several => None,
            Some(_) => {
                let own = places
                    .chunk_by(|a, b| a.document == b.document)
                    .filter_map(|group| rivals(group.first()?.document));
                stating(FlagCode::OneOfSeveral, "also ", own.flatten())
            }
        };
        Outcome { places: places.into(), objection: objection.map(Box::new), may_wrap: false }
    }
}

/// "the source states 12 as "pages"", if there is any rival.
fn stating<'a>(
    code: FlagCode,
    also: &str,
    rivals: impl Iterator<Item = Rival<'a>>,
) -> Option<Objection> {
    let mut rivals = rivals.peekable();
    let label = printable(rivals.peek()?.label, 60);
    let rivals = rivals.map(|rival| (rival.place, rival.shown));
    Objection::naming(code, rivals, |list, _| {
        format!("the source {also}states {list} as \"{label}\"")
    })
}

pub(super) fn unlabelled(label: LabelWords) -> Objection {
    let word = label.words.first().copied().unwrap_or_default();
    Objection::new(FlagCode::NotStated, format!("no source states this value as \"{word}\""))
}
