//! Rows and tables. Of a value's places, a row keeps the one that stands with the row's other values.
//!
//! `place` gives each row its run of records. `explain` says what is wrong with a row that has none,
//! and `columns`, `sums` and `leftovers` hold the rows of one list against each other and against the source.

mod apart;
mod columns;
mod explain;
mod leftovers;
mod place;
mod spots;
mod sums;
mod wrapped;

use std::ops::Range;

use smallvec::SmallVec;

use self::columns::Columns;
use self::place::Placer;
use super::candidates::Candidates;
use super::document::{Document, Place};
use super::echo::Echoes;
use super::labels::Under;
use super::query::Query;
use super::verdict::{FlagReason, Outcome};
use super::{Figure, FlagCode, names};
use crate::text::Unit;

/// One value of a row.
#[derive(Clone, Copy)]
pub(super) struct Member<'q> {
    /// Its number among the claims.
    pub claim: usize,
    pub query: &'q Query,
    /// The number of its candidates, which equal values share, and of what stands under its label.
    pub value: usize,
    pub label: Option<usize>,
    /// The same for one field in all rows of a list.
    pub field: u64,
}

pub(super) struct Row<'q> {
    pub members: Vec<Member<'q>>,
    /// The row around it, which comes before it, and how many are around it in all.
    pub outer: Option<usize>,
    pub depth: usize,
    pub list: usize,
}

pub(super) struct List {
    pub rows: Vec<usize>,
    /// It is a `Table`, and so must be whole.
    pub is_table: bool,
}

/// All that was found of the values, for their rows to choose from.
#[derive(Clone, Copy)]
pub(super) struct Matches<'s, 'a> {
    pub documents: &'s [Document<'a>],
    pub candidates: &'s [Candidates<'a>],
    pub labels: &'s [Under<'a>],
    pub echoes: &'s Echoes,
}

/// The records that a row takes, and the place of each of its members there.
#[derive(Clone)]
struct Run {
    document: usize,
    records: Range<usize>,
    places: SmallVec<[Option<Place>; 4]>,
    /// All its values were found there.
    is_whole: bool,
    /// Its values are in several lines or clauses of plain text.
    is_spread: bool,
}

/// Tells `report` the outcome of each member, and gives the flag of each list.
pub(super) fn judge(
    matches: Matches,
    rows: &[Row],
    lists: &[List],
    report: &mut dyn FnMut(usize, Outcome),
) -> Vec<Option<Box<FlagReason>>> {
    let mut placer = Placer::new(matches, rows);
    placer.place_all();
    let repeats = placer.place_partly(lists);
    let judge_list = |list: &List| {
        let runs = || list.rows.iter().filter_map(|&at| Some((rows.get(at)?, placer.run(at)?)));
        let is_sound = runs().filter(|(_, run)| run.is_whole).count() == list.rows.len();
        if let Some((outcomes, flag)) =
            (list.is_table && !is_sound).then(|| apart::judge(matches, rows, list)).flatten()
        {
            outcomes.into_iter().for_each(|(claim, outcome)| report(claim, outcome));
            return flag;
        }
        let is_counted = list.is_table || runs().any(|(_, run)| run.is_spread);
        let columns = (is_counted || !is_sound).then(|| Columns::new(matches, runs()));
        let leftovers = if is_counted { leftovers::find(&placer, list) } else { Vec::new() };
        let (mut previous, mut sums) = (None, sums::Sums::default());
        for (&number, row) in list.rows.iter().filter_map(|at| Some((at, rows.get(*at)?))) {
            let run = placer.run(number);
            let mut outcomes = explain::members(matches, row, run, columns.as_ref(), list.is_table);
            let of_row = match run {
                _ if placer.is_given_up(number) => Some(FlagReason::too_much()),
                None => repeats.get(&number).map(|&place| explain::repeated(matches, place)),
                Some(run) if !run.is_whole => None,
                Some(run) if list.is_table => {
                    explain::out_of_order(matches, previous.replace(run), run)
                        .or(sums.add(matches, row, run))
                        .or_else(|| sums::in_headings(matches, row, run))
                }
                Some(run) => leftovers::beside(matches, &leftovers, run),
            };
            if let Some((first, flag)) = outcomes.first_mut().zip(of_row) {
                first.flag = Some(flag);
            }
            row.members
                .iter()
                .zip(outcomes)
                .for_each(|(member, outcome)| report(member.claim, outcome));
        }
        match list.rows.is_empty() {
            _ if !list.is_table => None,
            true => Some(FlagReason::new(
                FlagCode::NotStated,
                "the table has no row to look for",
                Vec::new(),
            )),
            false => leftovers::flag(matches, &leftovers),
        }
    };
    lists.iter().map(judge_list).collect()
}

impl Member<'_> {
    fn is_text(&self) -> bool {
        self.query.target.sought().is_none()
    }
}

impl Run {
    /// From its first record to its last.
    fn stretch(&self, document: &Document) -> Place {
        let bytes = |record| &document.structure().record(record).bytes;
        document.place(bytes(self.records.start).start..bytes(self.records.end - 1).end)
    }

    /// Its own figures that may be a row's values, in order. Those inside the row's texts are none.
    fn figures<'a>(&self, document: &Document<'a>, row: &Row) -> SmallVec<[&'a Figure; 8]> {
        let texts = row.members.iter().zip(&self.places).filter(|(member, _)| member.is_text());
        let texts: SmallVec<[Place; 2]> =
            texts.filter_map(|(_, place)| *place).take(MOST_FIGURES).collect();
        let is_own = |figure: &&Figure| {
            !texts.iter().any(|text| text.overlaps(document.place(figure.bytes())))
        };
        let bytes = document.head(self.stretch(document).bytes(), LONGEST_ROW);
        values_in(document, &bytes).filter(is_own).take(MOST_FIGURES).collect()
    }
}

/// How much of one row is read for its columns and rivals.
const MOST_FIGURES: usize = 64;
const LONGEST_ROW: usize = 4096;

/// The figures of a stretch, without percentages and those that are more likely words.
fn values_in<'d, 'a>(
    document: &'d Document<'a>,
    bytes: &Range<usize>,
) -> impl Iterator<Item = &'a Figure> + use<'d, 'a> {
    let is_in_code = |figure: &Figure| {
        let before = document.text.get(..figure.span.start).unwrap_or_default();
        before.ends_with(|c: char| c.is_ascii_alphabetic())
            && document.get(figure.bytes()).starts_with('-')
            || names::number_of(figure).is_some_and(|it| it.readings.is_empty())
    };
    let is_percentage =
        |figure: &Figure| names::number_of(figure).is_some_and(|it| it.unit == Unit::Percent);
    document
        .figures_in(bytes)
        .iter()
        .copied()
        .filter(move |it| !names::is_minor(it) && !is_percentage(it) && !is_in_code(it))
}
