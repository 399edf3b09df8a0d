//! Finds values in the sources with no quote to point the way.
//!
//! Each different value is looked up once: a figure in a table of all `figures`, a text by one pass
//! for all texts. With a label, only what `owners` and `slots` give to that label counts. `rows`
//! then picks, among each value's places, those that stand together.

mod bond;
mod document;
mod figures;
mod headings;
mod inline;
mod labels;
mod nearest;
mod outcome;
mod owners;
mod phrases;
mod rows;
mod shapes;
mod slots;
mod texts;
mod wrapping;

use foldhash::{HashMap, HashMapExt};

use self::bond::Kind;
use self::document::Document;
pub(super) use self::document::Place;
use self::figures::Table;
use self::labels::{LabelledFigures, LabelledTexts};
pub(super) use self::outcome::{Objection, Outcomes};
use self::outcome::{Outcome, Own, Verdict};
use self::rows::Member;
use super::occurrences::Spacing;
use super::query::{LabelWords, Query, Target};
use super::sought::Sought;
use super::{FlagCode, Locale, Mention, Passage, Source};

/// Missing texts for which the sources are read once more, to name the nearest candidate.
const MOST_SUGGESTIONS: usize = 8;

pub(super) struct Finder<'a> {
    documents: Vec<Document<'a>>,
    fold: bool,
    tables: HashMap<Sought, Table<'a>>,
    labelled_figures: HashMap<(LabelWords, Kind), LabelledFigures<'a>>,
    labelled_texts: HashMap<(LabelWords, bool), LabelledTexts<'a>>,
    suggestions: usize,
}

/// A value to find, and the row that it is in.
pub(super) type Wanted<'q> = (&'q Query, Option<usize>);

impl<'a> Finder<'a> {
    pub fn new(
        sources: impl Iterator<Item = &'a Source>,
        locale: Option<Locale>,
        fold: bool,
    ) -> Self {
        let documents =
            sources.enumerate().map(|(number, source)| Document::new(number, source, locale));
        Self {
            documents: documents.collect(),
            fold,
            tables: HashMap::default(),
            labelled_figures: HashMap::default(),
            labelled_texts: HashMap::default(),
            suggestions: MOST_SUGGESTIONS,
        }
    }

    /// An outcome for each value. One in a row has at most one place.
    pub fn find(&mut self, wanted: &[Wanted]) -> Outcomes {
        let mut numbers = HashMap::with_capacity(wanted.len());
        let mut distinct = Vec::with_capacity(wanted.len());
        let own = (wanted.iter().map(|&(query, row)| {
            let key = (query, query.label.is_some() && row.is_some());
            Own::Shared(*numbers.entry(key).or_insert_with(|| {
                distinct.push(key);
                distinct.len() - 1
            }))
        }))
        .collect();
        let texts = self.texts(&distinct);
        let judged = distinct.iter().zip(texts);
        let shared = judged.map(|(&(query, is_in_row), text)| self.judge(query, is_in_row, text));
        let mut outcomes = Outcomes { shared: shared.collect(), own };
        self.narrow_to_rows(wanted, &mut outcomes);
        self.narrow_nulls(wanted, &mut outcomes);
        outcomes
    }

    /// Where each text stands, with no regard to labels. Other values get an empty outcome.
    fn texts(&self, queries: &[(&Query, bool)]) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::default(); queries.len()];
        for spacing in [Spacing::Words, Spacing::Identifier] {
            let texts =
                queries.iter().zip(&mut outcomes).filter_map(|((query, _), outcome)| match &query
                    .target
                {
                    Target::Text(text, own) if *own == spacing && !query.is_null => {
                        Some((text.as_str(), outcome))
                    }
                    _ => None,
                });
            let (texts, slots): (Vec<_>, Vec<_>) = texts.unzip();
            let found = texts::find(&self.documents, &texts, spacing, self.fold);
            slots.into_iter().zip(found).for_each(|(slot, outcome)| *slot = outcome);
        }
        outcomes
    }

    fn judge(&mut self, query: &Query, is_in_row: bool, mut text: Outcome) -> Outcome {
        let documents = &self.documents;

        // A null in a row is given every place under its label, for its row to choose from.
        let for_row = |outcome: Outcome, places: &[Place]| match query.is_null && is_in_row {
            true => Outcome { places: places.into(), ..outcome },
            false => outcome,
        };
        match (&query.target, query.label) {
            (_, None) if query.is_null => Outcome::default(),
            (Target::Figure(sought) | Target::Count(sought), None) => {
                let table = self
                    .tables
                    .entry(sought.kind())
                    .or_insert_with(|| figures::table(documents, sought.kind()));
                figures::find(documents, table, *sought)
            }
            (Target::Figure(sought) | Target::Count(sought), Some(&label)) => {
                let kind = Kind {
                    sought: sought.kind(),
                    is_count: matches!(query.target, Target::Count(_)),
                    is_in_row,
                };
                let labelled = self
                    .labelled_figures
                    .entry((label, kind))
                    .or_insert_with(|| LabelledFigures::new(documents, label, kind));
                let value = (!query.is_null).then_some(*sought);
                for_row(labelled.find(documents, label, value, kind.sought), &labelled.places)
            }
            (Target::Text(..), _) if text.objection.is_some() => text,
            (Target::Text(value, _), None) => {
                if text.places.is_empty() {
                    let nearest = (self.suggestions > 0)
                        .then(|| nearest::nearest(documents, value))
                        .flatten();
                    self.suggestions = self.suggestions.saturating_sub(1);
                    (text.objection, text.may_wrap) =
                        (Some(Objection::not_found(nearest.into_iter()).into()), true);
                }
                text
            }
            (Target::Text(value, _), Some(&label)) => {
                let labelled = self
                    .labelled_texts
                    .entry((label, is_in_row))
                    .or_insert_with(|| LabelledTexts::new(documents, label, is_in_row));
                let value = (!query.is_null).then_some((value.as_str(), &*text.places));
                for_row(labelled.find(documents, label, value), &labelled.places)
            }
        }
    }

    /// A null in a row omits only what stands under its label in the lines of that row.
    fn narrow_nulls(&self, wanted: &[Wanted], outcomes: &mut Outcomes) {
        if !wanted.iter().any(|(query, row)| query.is_null && row.is_some()) {
            return;
        }
        let mut extents = HashMap::<usize, Place>::default();
        for (&(query, row), outcome) in wanted.iter().zip(outcomes.iter()) {
            if let (Some(row), Some(&place), false) = (row, outcome.places.first(), query.is_null) {
                let extent = extents.entry(row).or_insert(place);
                (extent.start, extent.end) =
                    (extent.start.min(place.start), extent.end.max(place.end));
            }
        }
        for (&(query, row), slot) in wanted.iter().zip(&mut outcomes.own) {
            let Some(row) = row.filter(|_| query.is_null) else { continue };
            let outcome = slot.verdict(&outcomes.shared);
            let own = extents.get(&row).and_then(|extent| {
                let document = self.documents.get(extent.document)?;
                let lines = document.place(document.around(extent.bytes(), shapes::REACH));
                let next =
                    outcome.places.partition_point(|place| *place < Place { end: 0, ..lines });
                let stated = outcome.places.get(next).filter(|place| place.overlaps(lines));
                let stated = stated.map(|&place| (place, document.get(place.bytes()).into()));
                let message = |list, _| format!("its row states {list}");
                Some(Objection::naming(FlagCode::Omitted, stated.into_iter(), message))
            });
            let objection = own.unwrap_or_else(|| outcome.objection.cloned());
            *slot = Own::InRow(None, objection.map(Box::new));
        }
    }

    fn narrow_to_rows(&self, wanted: &[Wanted], Outcomes { shared, own }: &mut Outcomes) {
        let values = wanted.iter().zip(&*own).enumerate();
        let members = values.filter_map(|(value, (&(query, row), own))| {
            let (Some(row), Own::Shared(number), false) = (row, own, query.is_null) else {
                return None;
            };
            let (target, outcome) = (&query.target, shared.get(*number)?);
            Some(Member { row, value, target, outcome, place: None, objection: None })
        });
        let mut members: Vec<_> = members.collect();
        members.sort_by_key(|member| member.row);
        let mut rows: Vec<_> = members.chunk_by_mut(|a, b| a.row == b.row).collect();
        rows.sort_by_key(|row| row.first().map(|member| member.value));
        rows::assign(&self.documents, &mut rows);
        for Member { value, outcome, place, objection, .. } in members {
            // A value that stands nowhere keeps its own message, unless its row says more.
            let alone = outcome.objection.as_ref().filter(|_| place.is_none() || !outcome.may_wrap);
            let objection = objection
                .filter(|objection| objection.code != FlagCode::NotStated || alone.is_none())
                .or_else(|| alone.cloned())
                .or_else(|| place.is_none().then(|| Box::new(Objection::too_much())));
            if let Some(slot) = own.get_mut(value) {
                *slot = Own::InRow(place, objection);
            }
        }
    }
}

/// What a labelled value's outcome means for its quotes, which stand at `quoted`.
pub(super) fn objection_to_quotes(
    query: &Query,
    outcome: Verdict,
    quoted: &[Place],
) -> Option<Objection> {
    let is_quoted = |quote: &Place| {
        let next = outcome
            .places
            .partition_point(|place| (place.document, place.end) <= (quote.document, quote.start));
        outcome.places.get(next).is_some_and(|place| place.overlaps(*quote))
    };
    if query.is_null || outcome.places.is_empty() || quoted.iter().any(is_quoted) {
        return outcome.objection.cloned();
    }
    let word = query.label.and_then(|label| label.words.first()).copied().unwrap_or_default();
    Some(Objection::new(
        FlagCode::NotStated,
        format!("the quote does not state this value as \"{word}\""),
    ))
}

/// What one passage says of a labelled value, for a type that wraps one and asks it.
pub(super) fn mentions(query: &Query, passage: &Passage) -> Vec<Mention> {
    let mut finder = Finder::new([passage.whole].into_iter(), passage.locale(), passage.fold);
    let quote = Place { document: 0, start: passage.quote.start, end: passage.quote.end };
    let objection = finder
        .find(&[(query, None)])
        .iter()
        .next()
        .and_then(|outcome| objection_to_quotes(query, outcome, &[quote]));
    vec![objection.map_or(Mention::Same, |objection| Mention::Unclear(objection.message))]
}
