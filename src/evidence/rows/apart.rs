//! A table whose texts stand apart from its figures, as some PDF extractors write it: first all the
//! amounts, and then all the descriptions. Only their order ties them to the rows, so each has a flag.

use foldhash::HashMap;

use super::{LONGEST_ROW, List, Matches, Row};
use crate::evidence::FlagCode;
use crate::evidence::document::{Document, Place};
use crate::evidence::names::has_content;
use crate::evidence::verdict::{FlagReason, Outcome};

type Judged = (Vec<(usize, Outcome)>, Option<Box<FlagReason>>);

/// The outcome of each claim and the table's flag, if the figures alone are sound rows with no names
/// of their own, and the texts follow each other in the same order.
pub(super) fn judge(matches: Matches, rows: &[Row], list: &List) -> Option<Judged> {
    let rows: Vec<_> = list.rows.iter().filter_map(|&row| rows.get(row)).collect();
    let has_both = |row: &&Row| {
        let has =
            |is_text| row.members.iter().any(|it| it.is_text() == is_text && !it.query.is_null);
        row.outer.is_none() && has(true) && has(false)
    };
    rows.iter().all(has_both).then_some(())?;
    let figures = rows.iter().map(|row| {
        let members = row.members.iter().filter(|it| !it.is_text()).copied().collect();
        Row { members, outer: None, depth: 0, list: 0 }
    });
    let (figures, mut outcomes): (Vec<_>, Vec<_>) = (figures.collect(), Vec::new());
    let whole = [List { rows: (0..rows.len()).collect(), is_table: true }];
    let flag = super::judge(matches, &figures, &whole, &mut |claim, it| outcomes.push((claim, it)))
        .pop()?;

    // The records that hold figures, each with its row.
    let (mut owners, mut judged) = (HashMap::default(), outcomes.iter());
    for (number, row) in figures.iter().enumerate() {
        for (member, (_, outcome)) in row.members.iter().zip(judged.by_ref()) {
            let is_sound = outcome.flag.as_ref().is_none_or(|flag| flag.may_be_settled);
            (is_sound && outcome.places.is_empty() == member.query.is_null).then_some(())?;
            for &place in &outcome.places {
                let owner =
                    owners.entry(record_of(matches, place)?).or_insert((number, Vec::new()));
                owner.1.push(place.end);
            }
        }
    }
    let (document, mut ends) = (owners.keys().next()?.0, HashMap::<u64, Place>::default());
    for (number, row) in rows.iter().enumerate() {
        for member in row.members.iter().filter(|it| it.is_text() && !it.query.is_null) {
            let end = ends.entry(member.field).or_insert(Place { document, start: 0, end: 0 });
            let places = &matches.candidates.get(member.value)?.places;
            let later = places
                .iter()
                .skip(places.partition_point(|it| *it < Place { start: end.end, end: 0, ..*end }));
            let is_own = |place| {
                record_of(matches, place).and_then(|it| owners.get(&it)).map(|it| it.0 == number)
            };
            let fits = |place: &&Place| {
                place.document == document
                    && is_own(**place).unwrap_or_else(|| begins_cell(matches, **place))
            };
            *end = *later.take(super::MOST_FIGURES).find(fits)?;
            let message =
                "the source leaves it open: it stands apart from its row, in the order of the rows";
            let reason = FlagReason {
                code: FlagCode::Ambiguous,
                message: message.into(),
                rivals: Vec::new(),
                may_be_settled: member.label.is_none(),
            };
            let is_apart = is_own(*end).is_none() || member.label.is_some();
            outcomes.push((
                member.claim,
                Outcome { places: [*end].into(), flag: is_apart.then(|| reason.into()) },
            ));
        }
    }
    let texts: foldhash::HashSet<_> = outcomes
        .iter()
        .skip(figures.iter().map(|it| it.members.len()).sum())
        .filter_map(|(_, it)| record_of(matches, *it.places.first()?))
        .collect();
    let document = matches.documents.get(document)?;
    let is_nameless = |(record, (_, ends)): (&(usize, usize), &(usize, Vec<usize>))| {
        texts.contains(record) || !has_name(document, record.1, ends)
    };
    owners.iter().all(is_nameless).then_some((outcomes, flag))
}

/// `None` in a declared table, whose records are sure.
fn record_of(matches: Matches, place: Place) -> Option<(usize, usize)> {
    let structure = matches.documents.get(place.document)?.structure();
    let cell = structure.cell(structure.cell_at(place.start)?);
    let record = structure.records_at(cell, place.start).start;
    (!structure.line_of(cell).is_declared).then_some((place.document, record))
}

fn begins_cell(matches: Matches, place: Place) -> bool {
    let Some(structure) = matches.documents.get(place.document).map(Document::structure) else {
        return false;
    };
    structure
        .cell_at(place.start)
        .is_some_and(|cell| structure.cell(cell).bytes.start == place.start)
}

/// Whether a record has a word that is not the unit of one of the figures which end at `ends`.
fn has_name(document: &Document, record: usize, ends: &[usize]) -> bool {
    let bytes = document.head(document.structure().record(record).bytes.clone(), LONGEST_ROW);
    let is_unit = |start: usize| {
        ends.iter()
            .take(super::MOST_FIGURES)
            .any(|&end| end <= start && document.get(end..start).trim().is_empty())
    };
    document.words(bytes).any(|word| {
        word.len() > 3 && has_content(document.get(word.clone())) && !is_unit(word.start)
    })
}
