//! Gives each row of a proposal a place of its own in the sources.
//!
//! A row is first sought in single lines, and then in a few lines that wrap. The search for each
//! starts where the row before it ended, so identical rows take their places in order.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::document::{Document, Place};
use super::outcome::{Objection, Outcome};
use super::shapes::{self, Candidate, Layout, REACH};
use super::wrapping;
use crate::evidence::FlagCode;
use crate::evidence::query::Target;

/// Places that each row may try, and those that all rows share for each row and in any case.
const OWN_TRIES: usize = 4;
const SHARED_TRIES: usize = 16;
const LEAST_TRIES: usize = 1 << 14;

/// One value of a row.
pub(super) struct Member<'q> {
    pub row: usize,
    /// Its number among all values.
    pub value: usize,
    pub target: &'q Target,
    /// Everywhere that it stands.
    pub outcome: &'q Outcome,
    /// Where it stands in its row.
    pub place: Option<Place>,
    pub objection: Option<Box<Objection>>,
}

struct Assignment<'d, 'a> {
    documents: &'d [Document<'a>],
    layouts: Vec<Layout<'d, 'a>>,
    /// The extent of each row that has its place, by where it starts.
    taken: BTreeMap<(usize, usize), usize>,
    /// The end of the last of them. Rows mostly come in order, so most places lie beyond it.
    farthest: (usize, usize),
    tries: usize,
}

/// For each member, where it stands near one place of another member.
type Fit = SmallVec<[Option<Place>; 6]>;

/// Fills in each member's place, or its objection.
pub(super) fn assign(documents: &[Document], rows: &mut [&mut [Member]]) {
    let tries = LEAST_TRIES + SHARED_TRIES * rows.len();
    let layouts = documents.iter().map(Layout::new).collect();
    let mut assignment =
        Assignment { documents, layouts, taken: BTreeMap::new(), farthest: (0, 0), tries };
    for stage in [Stage::Line, Stage::Wrapped, Stage::Explain] {
        let mut after = Place { document: 0, start: 0, end: 0 };
        for row in rows.iter_mut() {
            if row.iter().all(|member| member.place.is_none()) {
                assignment.place(row, after, stage);
            }
            after = row.iter().filter_map(|member| member.place).max().unwrap_or(after);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Line,
    Wrapped,
    /// The row has no place. Find the line that was meant.
    Explain,
}

impl Assignment<'_, '_> {
    fn place(&mut self, row: &mut [Member], after: Place, stage: Stage) {
        // Start from the value with the fewest places. To explain, trust a text before a figure.
        let rank = |member: &Member| {
            (
                stage == Stage::Explain && member.target.sought().is_some(),
                member.outcome.places.len(),
            )
        };
        let anchor = row
            .iter()
            .enumerate()
            .filter(|(_, member)| !member.outcome.places.is_empty())
            .min_by_key(|(_, member)| rank(member));
        let Some((anchor, outcome)) = anchor.map(|(at, member)| (at, member.outcome)) else {
            return;
        };
        let (earlier, later) =
            outcome.places.split_at(outcome.places.partition_point(|place| *place < after));
        let mut best = None::<((usize, bool), Place, Fit)>;
        for (tried, &place) in later.iter().chain(earlier).enumerate() {
            if tried >= OWN_TRIES {
                let Some(left) = self.tries.checked_sub(1) else { break };
                self.tries = left;
            }
            let is_free = self.is_free(place);
            if !is_free && stage != Stage::Explain {
                continue;
            }
            let Some(fit) = self.fit_near(row, (anchor, place), is_free, stage) else { continue };
            let found = fit.iter().flatten().count();
            if found == row.len() && self.take(&fit) {
                row.iter_mut().zip(fit).for_each(|(member, place)| member.place = place);
                return;
            }
            if stage == Stage::Explain
                && best.as_ref().is_none_or(|(best, ..)| (found, is_free) > *best)
            {
                best = Some(((found, is_free), place, fit));
            }
        }
        if let Some((_, place, fit)) = best {
            self.explain(row, place, &fit);
        }
    }

    /// The row's places in the anchor's clause, or else in its line, or else in the lines around it.
    /// If none of these holds the row, it is what the clause has of it.
    fn fit_near(
        &self,
        row: &[Member],
        anchor: (usize, Place),
        is_free: bool,
        stage: Stage,
    ) -> Option<Fit> {
        let at = anchor.1;
        let (document, layout) = (self.documents.get(at.document)?, self.layouts.get(at.document)?);
        let is_open = |place| !is_free || self.is_free(place);
        let is_whole = |fit: &Fit| {
            let places = |is_figure| {
                let own =
                    row.iter().zip(fit).filter(|(it, _)| it.target.sought().is_some() == is_figure);
                own.filter_map(|(_, place)| Some(place.as_ref()?.bytes())).collect()
            };
            !fit.contains(&None)
                && layout.is_one_row(&Candidate { texts: places(false), figures: places(true) })
        };
        let clause = shapes::clause_of(document, at.bytes());
        let mut own = fit(document, row, anchor, &clause, &is_open);
        if is_whole(&own) {
            return Some(own);
        }
        let line = document.around(at.bytes(), REACH);
        let in_line = Some(fit(document, row, anchor, &line, &is_open)).filter(is_whole);
        let wrapped = || {
            // More lines around a span that held every value give the same nearest places.
            let mut refused = Vec::<Range<usize>>::new();
            wrapping::spans(document, at.bytes()).find_map(|span| {
                if refused.iter().any(|inner| span.start <= inner.start && inner.end <= span.end) {
                    return None;
                }
                let mut fit = fit(document, row, anchor, &span, &is_open);
                if row.iter().zip(&fit).any(|(it, place)| place.is_none() && !it.outcome.may_wrap) {
                    return None;
                }
                let members = row.iter().map(|member| (member.target, member.outcome));
                wrapping::find_texts(document, members, &mut fit, &span);
                refused.extend((!fit.contains(&None)).then_some(span));
                Some(fit).filter(is_whole)
            })
        };
        // By the last stage, only a repeat of a wrapped row is still to be found.
        let is_untried = stage == Stage::Wrapped || stage == Stage::Explain && !is_free;
        // A value that stands nowhere and is no wrapped text is in no longer row either.
        let may_wrap = row.iter().all(|it| !it.outcome.places.is_empty() || it.outcome.may_wrap);
        let whole = in_line.or_else(|| (is_untried && may_wrap).then(wrapped).flatten());
        if !own.contains(&None) {
            // Its text runs over several rows, so only the anchor is sure.
            own = (0..row.len()).map(|index| (index == anchor.0).then_some(at)).collect();
        }
        whole.or(Some(own))
    }

    fn is_free(&self, place: Place) -> bool {
        if self.farthest <= (place.document, place.start) {
            return true;
        }
        let last = self.taken.range(..(place.document, place.end)).next_back();
        last.is_none_or(|(&(document, _), &end)| document != place.document || end <= place.start)
    }

    fn take(&mut self, fit: &Fit) -> bool {
        let places = || fit.iter().flatten();
        let (Some(&first), Some(end)) = (places().min(), places().map(|place| place.end).max())
        else {
            return false;
        };
        let is_free = self.is_free(Place { end, ..first });
        if is_free {
            self.taken.insert((first.document, first.start), end);
            self.farthest = self.farthest.max((first.document, end));
        }
        is_free
    }

    /// Flags what the line at `anchor` lacks, or the row as a repeat if it lacks nothing.
    fn explain(&mut self, row: &mut [Member], anchor: Place, fit: &Fit) {
        let Some(document) = self.documents.get(anchor.document) else { return };
        let (line, number) =
            (shapes::clause_of(document, anchor.bytes()), document.line_of(anchor.start) + 1);
        let mut is_repeat = !fit.contains(&None);
        for (member, &place) in row.iter_mut().zip(fit) {
            member.place = place;
            if std::mem::take(&mut is_repeat) {
                let message = format!("line {number} already holds another row of the proposal");
                member.objection = Some(Box::new(Objection::new(FlagCode::Repeated, message)));
            } else if place.is_none() {
                let others = member.target.sought().into_iter().flat_map(|sought| {
                    let figures = document
                        .figures(line.clone())
                        .filter(move |figure| sought.is_kind_of(figure));
                    figures.map(move |figure| (document.place(figure.bytes()), sought, figure))
                });
                let mut others: Vec<_> = others
                    .filter(|(place, ..)| !fit.iter().flatten().any(|own| own.overlaps(*place)))
                    .collect();
                let unclear = others
                    .iter()
                    .filter(|(_, sought, figure)| sought.may_be(figure))
                    .find_map(|&(place, sought, figure)| {
                        super::figures::unclear(self.documents, place, figure, sought)
                    });
                // The values that matter stand at the end of a row.
                others.drain(..others.len().saturating_sub(super::outcome::LISTED));
                let others = others
                    .into_iter()
                    .map(|(place, sought, figure)| (place, sought.show(figure, document.text)));
                let differs = || {
                    Objection::naming(FlagCode::Differs, others, |list, _| {
                        format!("its row, in line {number}, states {list}")
                    })
                };
                let lacks = || Objection {
                    rivals: vec![
                        document.place(document.range_of(document.get(line.clone()).trim())),
                    ],
                    ..Objection::new(
                        FlagCode::NotStated,
                        format!("its row, in line {number}, does not state it"),
                    )
                };
                member.objection = Some(Box::new(unclear.or_else(differs).unwrap_or_else(lacks)));
            }
        }
    }
}

/// Gives each member the open place within `span` that is nearest to the anchor. Texts choose first,
/// since the 16 of "iPad 16 GB" is no quantity.
fn fit(
    document: &Document,
    row: &[Member],
    (anchor, at): (usize, Place),
    span: &Range<usize>,
    is_open: &dyn Fn(Place) -> bool,
) -> Fit {
    let mut fit: Fit = smallvec![None; row.len()];
    let mut order: SmallVec<[_; 6]> = row.iter().enumerate().collect();
    order.sort_by_key(|&(index, member)| (member.target.sought().is_some(), index != anchor));
    for (index, member) in order {
        let places = &member.outcome.places;
        let first = places
            .partition_point(|place| (place.document, place.start) < (at.document, span.start));
        let rest = places.get(first..).unwrap_or_default();
        let is_inside = |place: &&Place| place.document == at.document && place.start < span.end;
        let inside = rest.get(..rest.iter().take_while(is_inside).count()).unwrap_or_default();
        let from = |start: usize| inside.partition_point(|place| place.start < start);
        let open = |range: Range<usize>| {
            inside.get(range).unwrap_or_default().iter().filter(|&&place| is_open(place))
        };
        let is_unused = |place: &&Place| !fit.iter().flatten().any(|other| other.overlaps(**place));
        let distance = |place: &&Place| {
            (
                document
                    .get(place.start.min(at.start)..place.start.max(at.start))
                    .contains(['\n', ';']),
                place.start.abs_diff(at.start),
            )
        };
        // The distance only grows on each side of the anchor, so each side has one candidate.
        let (middle, last) = (from(at.start), inside.len());
        let before = open(0..middle)
            .rfind(is_unused)
            .and_then(|nearest| open(from(nearest.start)..middle).find(is_unused));
        let unused = (before.into_iter().chain(open(middle..last).find(is_unused)))
            .reduce(|a, b| std::cmp::min_by_key(a, b, distance));
        // A line with one amount gives it as the unit price and as the total.
        let shared = || {
            open(0..last).find(|&&place| {
                fit.contains(&Some(place))
                    && shapes::amounts(document, span.clone()).all(|bytes| bytes == place.bytes())
                    && shapes::amounts(document, span.clone()).next().is_some()
            })
        };
        let place = unused.or_else(shared).copied();
        fit.get_mut(index).into_iter().for_each(|slot| *slot = place);
    }
    fit
}
