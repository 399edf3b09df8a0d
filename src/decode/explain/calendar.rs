//! Tells a date that does not exist from a fault of shape.
//!
//! `2027-02-30` is spelled correctly, so it fails at `business`, and only if nothing fails earlier.
//! But a `Date` cannot hold it, and serde stops there. So a rejected response is tried again with a
//! real day in each such place. That copy only decides the stage, and is never handed out.
//!
//! The findings alone could not tell the stage. chrono's and jiff's dates fail without a code, and an
//! impossible day keeps every check of the values around it from running.

use std::collections::{HashMap, HashSet};

use time::{Date, Month};

use super::search;
use crate::decode::json::tree::{Node, Tree};
use crate::decode::mismatch::Mismatch;
use crate::decode::verdict::target::Target;
use crate::rejection::{Finding, code};
use crate::text::iso::date_parts;

pub(super) struct Mended<'a> {
    pub tree: Tree<'a>,
    changed: Vec<usize>,
}

/// The tree with real days in place of impossible ones, if it has any.
pub(super) fn mend<'a>(tree: &Tree<'a>) -> Option<Mended<'a>> {
    let dates = || tree.root().descendants().filter_map(|i| Some((i.at, date_parts(i.text()?)?)));
    let exists = |parts| nearest(parts).is_some_and(|day| parts_of(day) == parts);
    let impossible: Vec<_> = dates().filter(|(_, parts)| !exists(*parts)).collect();
    impossible.first()?;

    // Different spellings get different days, so that a set or a map gains no repeat.
    let mut used: HashSet<_> = dates().map(|(_, parts)| parts).collect();
    let mut spare = std::iter::successors(Some(Date::MAX), |day| day.previous_day());
    let (mut mended, mut stand_ins) = (tree.clone(), HashMap::new());
    for &(at, parts) in &impossible {
        let stand_in = stand_ins.entry(parts).or_insert_with(|| {
            let mut days = nearest(parts).into_iter().chain(spare.by_ref()).map(parts_of);
            let (year, month, day) = days.find(|&day| used.insert(day)).unwrap_or(parts);
            let text = mended.unescaped.to_mut();
            let start = text.len() as u32;
            text.push_str(&format!("{year:04}-{month:02}-{day:02}"));
            Node::Escaped { start, end: text.len() as u32 }
        });
        *mended.nodes.get_mut(at)? = *stand_in;
    }
    Some(Mended { tree: mended, changed: impossible.into_iter().map(|(at, _)| at).collect() })
}

fn nearest((year, month, day): (i32, u8, u8)) -> Option<Date> {
    let (year, month) = (year.max(1), Month::try_from(month.clamp(1, 12)).ok()?);
    Date::from_calendar_date(year, month, day.clamp(1, month.length(year))).ok()
}

fn parts_of(date: Date) -> (i32, u8, u8) {
    (date.year(), date.month().into(), date.day())
}

impl Mended<'_> {
    /// The impossible dates. A plain string that looks like one is not among them.
    pub fn findings(&self, original: &Tree, target: &Target, keep: usize) -> Vec<Finding> {
        let mut dates = search::faulty_nodes(original, target, keep);
        dates.retain(|at| self.changed.binary_search(at).is_ok());
        if dates.is_empty() {
            dates.extend(self.changed.iter().take(keep.saturating_add(1)));
        }
        let finding = |path| Finding::new(path, code::NO_SUCH_DATE, "expected a day that exists");
        original.pointers(dates).into_iter().map(finding).collect()
    }

    /// The faults that remain. Their paths are the original's, where a date may be a key.
    pub fn other_findings(
        &self,
        original: &Tree,
        mismatch: Mismatch,
        target: &Target,
        keep: usize,
    ) -> Vec<Finding> {
        search::locate(search::run(&self.tree, mismatch, target, keep), original)
    }
}
