//! Helpers that assert what a passage states.

use anteroom::types::{Date, Money};
use serde_json::Value;

use super::{Citable, NONE, flag};

pub type Cents = Money<-99_999_999_999, 99_999_999_999>;

/// Asserts what a reviewer is told each passage states, when the value is none of it.
#[track_caller]
pub fn states<T: Citable, const LOCALE: usize>(
    unrelated: impl Into<Value> + Copy,
    cases: &[(&str, &str)],
) {
    let wrong: Vec<_> = cases
        .iter()
        .filter_map(|&(source, expected)| {
            let flag = flag::<T, LOCALE>(source, unrelated);
            let actual = flag
                .strip_prefix("differs: the quote states ")
                .unwrap_or(if flag.starts_with("not_stated") { "" } else { &flag });
            (actual != expected).then(|| format!("{source:?} states {actual:?}, not {expected:?}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

pub fn counts(cases: &[(&str, &str)]) {
    states::<i64, NONE>(777_777, cases);
}

pub fn amounts(cases: &[(&str, &str)]) {
    states::<Cents, NONE>(777_777, cases);
}

pub fn days(cases: &[(&str, &str)]) {
    states::<Date, NONE>("1999-07-07", cases);
}
