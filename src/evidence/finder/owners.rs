//! Which figures a label's words belong to: one in their line, or else the one below them.

use std::ops::Range;

use foldhash::HashSet;

use super::bond::{Bond, Kind, Owner, is_amount};
use super::document::{Document, has_long_word, words};
use super::headings::Column;
use super::inline::{REACH, Reader};
use super::phrases;
use crate::evidence::Figure;
use crate::evidence::query::LabelWords;
use crate::evidence::sought::Sought;
use crate::text::{Decimal, Value};

/// The lines below a heading in which to look for a second row of its table.
const NEAR_ROWS: usize = 4;

/// The amounts after a total among which its rounding may stand.
const NEAR_AMOUNTS: usize = 8;

/// The figures under a label, in the order of the text.
pub(super) fn owners<'a>(document: &Document<'a>, label: LabelWords, kind: Kind) -> Vec<Owner<'a>> {
    let (places, vetoes) =
        (phrases::find(document.text, label.words), phrases::find(document.text, label.not));
    let reader = Reader { document, label, kind, vetoes: &vetoes };
    let (mut owners, mut in_columns) = (Vec::new(), Vec::new());
    for place in &places {
        if let Some(own) = reader.in_line(place) {
            owners.extend(own);
        } else if let Some(column) = Column::new(document, place.clone())
            && !phrases::any_in(&vetoes, column.heading.clone())
        {
            let below = below(document, &column, place, &places, kind);
            if column.is_alone { owners.extend(below) } else { in_columns.extend(below) }
        }
    }
    // A column headed "Total" holds the items' totals, if a line of its own gives the total.
    let has_own_line = !kind.is_in_row && owners.iter().any(|owner| is_amount(owner.figure));
    owners
        .extend(in_columns.into_iter().filter(|it: &Owner| !has_own_line || !is_amount(it.figure)));
    owners.sort_by_key(|owner| (owner.figure.span.start, owner.bond));
    owners.dedup_by_key(|owner| owner.figure.span.start);
    if matches!(kind.sought, Sought::Amount(..)) && has_own_line {
        // Beside "Total 9.00", "Total items 3" holds no amount.
        owners.retain(|owner| is_amount(owner.figure));
    }
    let unrounded: HashSet<_> = (owners.iter().filter(|_| has_own_line))
        .filter_map(|owner| unrounded(document, owner.figure))
        .collect();
    for owner in &mut owners {
        if owner.figure.number().is_some_and(|number| unrounded.contains(&number)) {
            owner.bond = Bond::Unrounded;
        }
    }
    owners
}

/// The amount, if a few cents follow it and then the amount that those cents make of it.
fn unrounded(document: &Document, figure: &Figure) -> Option<Decimal> {
    let total = figure.number()?;
    let later: Vec<_> = (document.figures(figure.span.end..figure.span.end + 2 * REACH))
        .filter(|figure| is_amount(figure))
        .take(NEAR_AMOUNTS)
        .filter_map(|figure| Sought::Number(None).numbers(figure).next())
        .collect();
    let is_rounding = |(at, cents): (usize, &Decimal)| {
        let mut results =
            [Some(*cents), cents.times(-1)].into_iter().filter_map(|by| total.plus(by?));
        (0.001..0.1).contains(&cents.to_f64().abs())
            && results.any(|result| later.iter().skip(at + 1).any(|&amount| amount == result))
    };
    later.iter().enumerate().any(is_rounding).then_some(total)
}

/// The figures under a heading. `places` are all places of its label: the next one ends a column.
fn below<'a>(
    document: &Document<'a>,
    column: &Column,
    label: &Range<usize>,
    places: &[Range<usize>],
    kind: Kind,
) -> Vec<Owner<'a>> {
    let figures = |line| document.figures(line).filter(|figure| kind.sought.is_kind_of(figure));
    let figure_in = |(line, cell): (Range<usize>, Option<Range<usize>>)| {
        let cell = cell?;
        let figure =
            figures(line).find(|it| it.span.start < cell.end && cell.start < it.span.end)?;
        // Below "Total", the amounts of "Tax 1.00" and "10.00 Cash" have labels of their own.
        let is_named = words(document.get(cell.start..figure.span.start))
            .any(|word| word.len() > 2)
            || column.is_alone
                && is_amount(figure)
                && has_long_word(document.get(figure.span.end..cell.end));
        (!is_named).then_some(figure)
    };
    let owned = |figures: Vec<&'a Figure>, bond| {
        figures.into_iter().map(|figure| Owner { figure, bond, label: label.clone() }).collect()
    };
    let mut rows = column.rows();
    let Some(first) = rows.next() else { return Vec::new() };
    let rest = rows.take_while(|(line, _)| !phrases::any_in(places, line.clone()));
    if column.is_stacked() {
        let all = [first].into_iter().chain(rest.take(NEAR_ROWS)).map_while(figure_in);
        return owned(all.collect(), Bond::Shared);
    }
    if kind.is_in_row {
        return owned(
            [first].into_iter().chain(rest).filter_map(figure_in).collect(),
            Bond::Direct,
        );
    }
    if first.1.is_none() && column.is_crowded() {
        // The columns cannot be told apart, so any date in the row may be this one.
        let dates = figures(first.0).filter(|figure| matches!(figure.value, Value::Day(_)));
        return owned(dates.collect(), Bond::Shared);
    }
    let width = column.width(first.0.clone());
    let Some(figure) = figure_in(first) else { return Vec::new() };
    let like_first = (rest.take(NEAR_ROWS).filter(|_| !column.is_alone))
        .filter(|(line, _)| column.width(line.clone()) == width);
    let all: Vec<_> = [figure].into_iter().chain(like_first.filter_map(figure_in)).collect();
    // In a column of amounts, each is an item's and none is the whole document's.
    let bond = if all.len() > 1 && is_amount(figure) { Bond::Shared } else { Bond::Direct };
    owned(all, bond)
}
