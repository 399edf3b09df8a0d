//! The work of a check grows no faster than its source and response. It is counted in steps, not timed.
#![cfg(debug_assertions)]

use anteroom::evidence::Labelled;
use anteroom::{Found, Row, Table};
use serde_json::{Value, json};

use crate::finding::*;
use crate::support::Decodable;

type Line = (Found<String>, Found<u32>, Labelled<f64, Price>);

/// `case` gives a source and a value of some size.
#[track_caller]
fn is_linear<T: Decodable>(case: impl Fn(u32) -> (String, Value)) {
    let [small, large] = [150, 600].map(|size| {
        let ((text, value), before) = (case(size), anteroom::steps());
        drop(check::<T>(sources(&text), value));
        anteroom::steps() - before
    });
    assert!(small > 150 && large < 6 * small, "{small} steps, and {large} for four times the size");
}

fn table(size: u32, line: impl Fn(u32) -> String, row: impl Fn(u32) -> Value) -> (String, Value) {
    (
        format!("Item  Qty  Price\n{}", (0..size).map(line).collect::<String>()),
        (0..size).map(row).collect(),
    )
}

#[test]
fn one_row_of_many_equal_values() {
    let case = |size| ("7  ".repeat(size as usize), json!(vec![7; size as usize]));
    is_linear::<Row<Vec<Found<u32>>>>(case);
    assert_eq!(flags::<Row<Vec<Found<u32>>>>(&case(500).0, case(500).1), [""; 0]);
}

#[test]
fn wrong_rows_in_one_long_line() {
    let wrong = |n: u32| json!([format!("Part A{n}"), 2, f64::from(n ^ 1) + 0.25]);
    for end in ["; ", " ", "  ", " | ", "\n"] {
        let line = |n| format!("Part A{n} x 2 price {n}.25{end}");
        is_linear::<Vec<Row<Line>>>(|size| table(size, line, wrong));
        is_linear::<Table<Line>>(|size| table(size, line, wrong));
    }
}

#[test]
fn equal_rows() {
    for line in [
        "Part  2  1.25\n",
        "Part\n2\n1.25\n",
        "| Part | 2 | 1.25 |\n",
        "Part  3  1.25\nPart  2  1.50\n",
    ] {
        is_linear::<Table<Line>>(|size| table(size, |_| line.into(), |_| json!(["Part", 2, 1.25])));
    }
}

#[test]
fn one_label_many_times() {
    for part in ["total ", "total 1.25 ", "total:\n", "total (", "**total ", "<td>total"] {
        let text = |size| format!("</td>{} 2.50", part.repeat(size as usize));
        is_linear::<Labelled<f64, Total>>(|size| (text(size), json!(1.25)));
        is_linear::<Labelled<String, Total>>(|size| (text(size), json!("total")));
    }
}
