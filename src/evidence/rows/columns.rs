//! A field keeps its column from row to row.

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::{Matches, Member, Row, Run};
use crate::evidence::Figure;
use crate::evidence::document::{Document, Place};
use crate::text::Layer;

/// One way to tell a column. Two values are in the same column if they agree in any, since a row of
/// plain text may have an empty cell or an extra number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Column {
    Declared(usize),
    /// Among the row's figures, or among its texts.
    FromStart(usize),
    FromEnd(usize),
    /// Of its cell, in aligned text.
    LeftEdge(usize),
    RightEdge(usize),
}

/// How a row holds a field.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Holding {
    position: Position,
    /// How many of the row's values come before it, and how many figures the row has.
    rank: usize,
    figures: usize,
}

type Position = SmallVec<[Column; 4]>;

/// The column that most rows of a list have for each field.
pub(super) struct Columns {
    usual: HashMap<u64, Holding>,
    /// Some row has a value outside its field's column, or more figures than the others.
    pub has_strays: bool,
}

/// The figures of one row, to tell their columns.
pub(super) struct Positions<'d, 'a> {
    document: &'d Document<'a>,
    run: &'d Run,
    row: &'d Row<'d>,
    pub figures: SmallVec<[&'a Figure; 8]>,
}

impl Columns {
    pub fn new<'r>(matches: Matches, runs: impl Iterator<Item = (&'r Row<'r>, &'r Run)>) -> Self {
        // Most rows agree, so each field has few different positions.
        let mut counts = HashMap::<(u64, Holding), (usize, usize)>::default();
        for (row, run) in runs.filter(|(_, run)| run.is_whole) {
            let Some(document) = matches.documents.get(run.document) else { continue };
            let positions = Positions::new(document, row, run);
            for (member, place) in row.members.iter().zip(&run.places) {
                let Some(place) = place else { continue };
                let order = counts.len();
                counts
                    .entry((member.field, positions.holding(member, *place)))
                    .or_insert((0, order))
                    .0 += 1;
            }
        }
        let mut votes = HashMap::<(u64, Column), usize>::default();
        for ((field, Holding { position, .. }), (count, _)) in &counts {
            let mut seen = Position::new();
            for &column in position {
                *votes.entry((*field, column)).or_default() +=
                    if seen.contains(&column) { 0 } else { *count };
                seen.push(column);
            }
        }
        let mut all: Vec<_> = counts.into_iter().collect();
        let most = |field: u64, position: &Position| {
            position.iter().filter_map(|&it| votes.get(&(field, it))).max().copied()
        };
        all.sort_by_cached_key(|((field, holding), (count, order))| {
            (most(*field, &holding.position), *count, std::cmp::Reverse(*order))
        });
        let usual = all.iter().map(|(entry, _)| entry.clone()).collect();
        let this = Self { usual, has_strays: false };
        let has_strays = all.iter().any(|((field, it), _)| {
            this.has(*field, &it.position) == Some(false)
                || this.usual.get(field).is_some_and(|usual| usual.figures < it.figures)
        });
        Self { has_strays, ..this }
    }

    /// Whether a position is that of a field. `None` if no row shows where that is.
    pub fn has(&self, field: u64, position: &[Column]) -> Option<bool> {
        let usual = self
            .usual
            .get(&field)
            .map(|it| &it.position)
            .filter(|it| !it.is_empty() && !position.is_empty())?;
        Some(position.iter().any(|column| usual.contains(column)))
    }

    /// Whether a row has more figures than the others, and one that it does not use fits the column at
    /// least as well as this value does.
    pub fn has_contender(&self, member: &Member, place: Place, positions: &Positions) -> bool {
        let usual = self.usual.get(&member.field).filter(|it| it.figures < positions.figures.len());
        let Some((usual, sought)) = usual.zip(member.query.target.sought()) else { return false };
        let ways =
            |position: Position| usual.position.iter().filter(|it| position.contains(it)).count();
        let own = ways(positions.of_member(member, place)).max(1);
        let used = || positions.run.places.iter().flatten().take(super::MOST_FIGURES);
        positions.figures.iter().enumerate().any(|(index, figure)| {
            sought.is_kind_of(figure)
                && !sought.may_be(figure)
                && !used().any(|it| it.overlaps(positions.document.place(figure.bytes())))
                && ways(positions.of_figure(index)) >= own
        })
    }

    /// Whether a value that is out of its field's column may be in it after all: its row has its values
    /// in the usual order, among more or fewer figures than the others have.
    pub fn may_have(&self, member: &Member, place: Place, positions: &Positions) -> bool {
        let own = positions.holding(member, place);
        let is_plain = !matches!(*own.position, [Column::Declared(_), ..]);
        self.usual
            .get(&member.field)
            .is_some_and(|it| is_plain && it.rank == own.rank && it.figures != own.figures)
    }
}

impl<'d, 'a> Positions<'d, 'a> {
    pub fn new(document: &'d Document<'a>, row: &'d Row<'d>, run: &'d Run) -> Self {
        Self { document, run, row, figures: run.figures(document, row) }
    }

    fn holding(&self, member: &Member, place: Place) -> Holding {
        let members = self.row.members.iter().zip(&self.run.places).take(super::MOST_FIGURES);
        let earlier =
            members.filter(|(it, other)| !it.is_text() && other.is_some_and(|it| it < place));
        Holding {
            position: self.of_member(member, place),
            rank: earlier.count(),
            figures: self.figures.len(),
        }
    }

    /// If the row has a member's value several times, it is in each of their columns.
    pub fn of_member(&self, member: &Member, place: Place) -> Position {
        let Some(sought) = member.query.target.sought() else {
            let texts = self.row.members.iter().zip(&self.run.places).take(super::MOST_FIGURES);
            let earlier =
                texts.filter(|(it, other)| it.is_text() && other.is_some_and(|it| it < place));
            return self.at(place.start, [Column::FromStart(earlier.count()); 2]);
        };
        // A measure or a moment is in the column of its first plain figure.
        let first = self.figures.iter().position(|it| place.bytes().contains(&it.span.start));
        if sought.layer() != Layer::Plain {
            return first.map(|index| self.of_figure(index)).unwrap_or_default();
        }
        let equal = self.figures.iter().enumerate().filter(|(_, it)| sought.may_be(it)).take(4);
        let mut own = Position::new();
        equal.for_each(|(index, _)| own.extend_from_slice(&self.of_figure(index)));
        if !own.is_empty() {
            return own;
        }
        // A value of a record around the row is none of the row's figures, but has a column too.
        let mut outer = self.at(place.start, [Column::FromStart(0); 2]);
        outer.retain(|it| matches!(it, Column::Declared(_)));
        outer
    }

    pub fn of_figure(&self, index: usize) -> Position {
        let counted = [Column::FromStart(index), Column::FromEnd(self.figures.len() - index)];
        self.figures.get(index).map(|it| self.at(it.span.start, counted)).unwrap_or_default()
    }

    fn at(&self, offset: usize, counted: [Column; 2]) -> Position {
        let structure = self.document.structure();
        let Some(cell) = structure.cell_at(offset).map(|cell| structure.cell(cell)) else {
            return Position::new();
        };
        let edges = [Column::LeftEdge(cell.columns.start), Column::RightEdge(cell.columns.end)];
        // Where just two spaces part all cells, their edges meet only by chance.
        let gap = self.document.text.get(..cell.bytes.start).unwrap_or_default();
        let is_aligned = gap.ends_with("   ") || gap.ends_with('\t');
        match structure.line_of(cell) {
            line if line.is_declared => smallvec![Column::Declared(cell.columns.start)],
            _ if is_aligned => [counted[0], counted[1], edges[0], edges[1]].into(),
            _ => Position::from_slice(&counted),
        }
    }
}
