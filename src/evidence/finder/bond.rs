//! How a figure belongs to a label.

use std::ops::Range;

use crate::evidence::Figure;
use crate::evidence::sought::Sought;
use crate::text::{Unit, Value};

/// How plainly the words belong to a figure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bond {
    Direct,
    /// Other words stand between a count and its label, and one of them may be what it counts.
    Loose,
    /// The figure is one of several that the label may belong to: "Total  24.99  5.00".
    Shared,
    /// A later line rounds it: "Total 9.98", "Rounding 0.02", "Total 10.00".
    Unrounded,
}

#[derive(Clone)]
pub(super) struct Owner<'a> {
    pub figure: &'a Figure,
    pub bond: Bond,
    pub label: Range<usize>,
}

/// The kind of figure that a label is to be given to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Kind {
    pub sought: Sought,
    pub is_count: bool,
    /// It is in a row, so a heading holds for its whole column.
    pub is_in_row: bool,
}

/// It has a currency or decimals.
pub(super) fn is_amount(figure: &Figure) -> bool {
    matches!(&figure.value, Value::Number(number) if number.is_amount() && number.unit != Unit::Percent)
}
