//! What a row's run says of each of its members.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::columns::{Columns, Positions};
use super::{Matches, Member, Row, Run};
use crate::evidence::FlagCode;
use crate::evidence::candidates::doubt_about;
use crate::evidence::document::{Document, Place};
use crate::evidence::labels::{Fit, Labelled, names_at};
use crate::evidence::verdict::{FlagReason, MOST_TRIED, Outcome, Scope, Statements};
use crate::text::Layer;

struct Explainer<'e, 'a> {
    matches: Matches<'e, 'a>,
    document: &'e Document<'a>,
    row: &'e Row<'e>,
    run: &'e Run,
    columns: Option<&'e Columns>,
    positions: OnceCell<Positions<'e, 'a>>,
}

/// The outcome of each member. One with neither a place nor a flag is to be judged as if it had no row.
pub(super) fn members(
    matches: Matches,
    row: &Row,
    run: Option<&Run>,
    columns: Option<&Columns>,
    is_table: bool,
) -> SmallVec<[Outcome; 4]> {
    let Some((run, document)) =
        run.and_then(|run| Some((run, matches.documents.get(run.document)?)))
    else {
        return row.members.iter().map(|_| Outcome::default()).collect();
    };
    let this = Explainer { matches, document, row, run, columns, positions: OnceCell::new() };
    let outcome = |(member, place): (&Member, &Option<Place>)| match *place {
        None => this.missing(member),
        Some(place) => {
            Outcome { places: [place].into(), flag: this.placed(member, place, is_table) }
        }
    };
    let mut outcomes: SmallVec<[_; 4]> = row.members.iter().zip(&run.places).map(outcome).collect();
    let has_all =
        row.members.iter().zip(&run.places).all(|(it, place)| it.query.is_null || place.is_some());
    if let Some(last) =
        outcomes.iter_mut().rfind(|it| !it.places.is_empty()).filter(|_| has_all && !run.is_whole)
    {
        let mut statements = Statements::default();
        statements.doubt(None, "its values may belong to different rows");
        last.flag = statements.verdict(this.scope());
    }
    outcomes
}

pub(super) fn repeated(matches: Matches, place: Place) -> Box<FlagReason> {
    let message =
        format!("line {} already holds another row of the proposal", line_number(matches, place));
    FlagReason::new(FlagCode::Repeated, message, vec![place])
}

/// The flag of a table's row that does not follow the row before it.
pub(super) fn out_of_order(
    matches: Matches,
    previous: Option<&Run>,
    run: &Run,
) -> Option<Box<FlagReason>> {
    let previous = previous
        .filter(|it| it.document != run.document || run.records.start < it.records.start)?;
    let message = match previous.document == run.document {
        true => format!(
            "its row, in line {}, stands before the row that the proposal lists above it",
            line_number(matches, *run.places.iter().flatten().next()?)
        ),
        false => "its row stands in another source than the row above it".into(),
    };
    Some(FlagReason::new(FlagCode::Differs, message, Vec::new()))
}

pub(super) fn line_number(matches: Matches, place: Place) -> usize {
    matches.documents.get(place.document).map_or(1, |document| document.line_number(place))
}

impl<'e, 'a> Explainer<'e, 'a> {
    fn scope(&self) -> Scope<'static> {
        Scope::Row(
            self.run
                .places
                .iter()
                .flatten()
                .min()
                .map_or(1, |&place| self.document.line_number(place)),
        )
    }

    fn positions(&self) -> &Positions<'e, 'a> {
        self.positions.get_or_init(|| Positions::new(self.document, self.row, self.run))
    }

    /// A label's words inside the row's own text are part of that: "Current assets  130  91".
    fn is_label(&self, labelled: &Labelled) -> bool {
        let mut places = self.row.members.iter().zip(&self.run.places).take(MOST_TRIED);
        let words = self.document.place(labelled.words.clone());
        !places.any(|(it, place)| it.is_text() && place.is_some_and(|place| place.overlaps(words)))
    }

    /// Whether a place is in the row's own record, and not in an object inside it.
    fn is_own(&self, place: Place) -> bool {
        let structure = self.document.structure();
        let records = structure
            .cell_at(place.start)
            .map(|cell| structure.records_at(structure.cell(cell), place.start));
        records.is_some_and(|records| self.run.records.contains(&records.start))
    }

    /// Notes what else the row has under a member's label.
    fn note_labelled(&self, member: &Member, own: Option<Place>, statements: &mut Statements) {
        let Some(under) = member.label.and_then(|label| self.matches.labels.get(label)) else {
            return;
        };
        let all = under.within(self.run.stretch(self.document)).iter().take(MOST_TRIED);
        for it in all.filter(|it| {
            Some(it.place) != own
                && (own.is_none() || it.fit == Fit::Sure)
                && it.is_value()
                && self.is_label(it)
                && self.is_own(it.place)
        }) {
            statements.rival(Some(it.place), &it.show(self.document, &member.query.target));
        }
    }

    /// Notes the figures that stand in a member's column, or else all that no member has.
    fn note_figures(&self, member: &Member, statements: &mut Statements) {
        let Some(sought) = member.query.target.sought() else { return };
        let (positions, document) = (self.positions(), self.document);
        if sought.layer() != Layer::Plain {
            let all = document
                .for_kind(sought)
                .figures_in(&document.head(self.run.stretch(document).bytes(), super::LONGEST_ROW));
            let rivals = all
                .iter()
                .filter(|it| sought.is_kind_of(it) && !sought.lacks_unit(it) && !sought.may_be(it));
            for (figure, place) in
                rivals.map(|it| (it, document.place(it.bytes()))).filter(|it| self.is_own(it.1))
            {
                statements.rival(Some(place), &sought.show(figure, document.text));
            }
            return;
        }
        let all = positions
            .figures
            .iter()
            .enumerate()
            .map(|(at, it)| (at, *it, document.place(it.bytes())));
        let all: SmallVec<[_; 8]> = all
            .filter(|(_, it, place)| {
                sought.is_kind_of(it) && !sought.may_be(it) && self.is_own(*place)
            })
            .collect();
        let is_in_column = |at| {
            self.columns.and_then(|it| it.has(member.field, &positions.of_figure(at))) == Some(true)
        };
        let is_unused =
            |place| !self.run.places.iter().take(super::MOST_FIGURES).any(|it| *it == Some(place));
        let rank = |&(at, figure, place): &(usize, _, Place)| {
            (!is_in_column(at), !is_unused(place), sought.rank(figure))
        };
        let best =
            all.iter().map(rank).min().filter(|&(is_outside, is_used, _)| !is_outside || !is_used);
        for (_, figure, place) in all.iter().filter(|it| Some(rank(it)) == best) {
            statements.rival(Some(*place), &sought.show(figure, document.text));
        }
    }

    fn placed(&self, member: &Member, place: Place, is_table: bool) -> Option<Box<FlagReason>> {
        let under = member.label.and_then(|label| self.matches.labels.get(label));
        let fit = under.map(|under| {
            under.at(place, self.matches.documents).filter(|it| self.is_label(it)).map(|it| it.fit)
        });
        let mut statements = Statements::default();
        if fit == Some(Some(Fit::Sure)) {
            // The row's own `price` goes before the `total_price` of the object around it.
            if !self.is_own(place) {
                self.note_labelled(member, Some(place), &mut statements);
            }
            return (!statements.is_empty()).then(|| statements.verdict(self.scope()))?;
        }
        let columns = self.columns.filter(|it| it.has_strays && self.run.is_whole);
        let is_outside = |it: &&Columns| {
            is_table
                && it.has(member.field, &self.positions().of_member(member, place)) == Some(false)
        };
        let outside = columns.filter(is_outside);
        let is_open = match outside {
            Some(it) => it.may_have(member, place, self.positions()),
            None => columns.is_some_and(|it| {
                (is_table || self.run.is_spread)
                    && it.has_contender(member, place, self.positions())
            }),
        };
        if is_open {
            statements.doubt(Some(place), "it may be in another column than the other rows have");
            return statements
                .verdict(self.scope())
                .map(|it| FlagReason { may_be_settled: true, ..*it }.into());
        }
        if outside.is_some() {
            self.note_figures(member, &mut statements);
            let mut flag = statements.verdict(self.scope())?;
            (flag.code, flag.message) =
                (FlagCode::Differs, flag.message + " in the column that the other rows have");
            return Some(flag);
        }
        match fit? {
            Some(Fit::Unsure(reason)) => statements.doubt(Some(place), reason),
            _ => self.note_labelled(member, Some(place), &mut statements),
        }
        let label = member.query.label.filter(|_| statements.is_empty());
        let mut flag =
            statements.verdict(label.map_or(self.scope(), |it| Scope::Label(it.first_word())))?;
        flag.add_names(names_at(self.matches.documents, place).into_iter());
        flag.may_be_settled = true;
        Some(flag)
    }

    fn missing(&self, member: &Member) -> Outcome {
        let mut statements = Statements::of(member.query);
        let candidates =
            self.matches.candidates.get(member.value).filter(|_| !member.query.is_null);
        let stretch = self.run.stretch(self.document);
        let unsure = candidates.and_then(|it| {
            it.unsure
                .get(it.unsure.partition_point(|(place, _)| *place < Place { end: 0, ..stretch }))
        });
        if let Some(&(place, figure)) = unsure.filter(|(place, _)| place.overlaps(stretch)) {
            statements.doubt(
                Some(place),
                &doubt_about(self.matches.documents, place, figure, &member.query.target),
            );
        } else {
            self.note_labelled(member, None, &mut statements);
        }
        if statements.is_empty() && !member.query.is_null {
            self.note_figures(member, &mut statements);
        }
        let is_nowhere = statements.is_empty() && candidates.is_some_and(|it| it.places.is_empty());
        let mut flag = (!is_nowhere).then(|| statements.verdict(self.scope())).flatten();
        flag.iter_mut().for_each(|flag| flag.may_be_settled = member.query.is_null);

        Outcome { places: SmallVec::new(), flag }
    }
}
