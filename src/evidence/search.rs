//! Finds many needles in one text, in time that grows with their sum and not their product.
//!
//! The matches themselves can be as many as that product, so a search has a budget. A needle that
//! it cuts short says so.

use std::ops::{ControlFlow, Range};

use smallvec::{SmallVec, smallvec};

use super::fold::{Folded, unhyphenate};
use super::matcher::Matcher;

/// Needles up to which scanning the text for each beats building an automaton for all.
const FEW_NEEDLES: usize = 16;
/// Matches that a needle pays for itself, and its steps towards them for each of its bytes. They
/// are more than a citation lists, so no other needle can hide those.
const OWN_MATCHES: usize = 32;
const OWN_STEPS: usize = 2 * OWN_MATCHES;
/// Steps that all needles share, for each byte of the text. Ordinary words take less than one.
const SHARED_STEPS: usize = 4;
/// Shared steps that even the shortest text has: a few milliseconds.
const LEAST_STEPS: usize = 1 << 18;
/// A step is one match, or this many bytes that are compared.
const BYTES_A_STEP: usize = 16;

/// Where a needle stands, in order.
#[derive(Debug, Default)]
pub(crate) struct Matches {
    pub ranges: SmallVec<[Range<usize>; 1]>,
    /// The budget ran out, so there may be more. Nothing may pass on the strength of these alone.
    pub is_partial: bool,
}

/// Says whether a stretch of the original text counts as a match. It must take constant time.
pub(super) type Filter<'a> = &'a dyn Fn(&Range<usize>) -> bool;

/// Which matches of a needle to report.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    First,
    /// Each that starts after the one before it has ended.
    Disjoint,
    DisjointWhere(Filter<'a>),
    AllWhere(Filter<'a>),
}

impl Matches {
    /// Adds those of `more` that overlap none of these.
    pub(super) fn merge(&mut self, more: Self) {
        let is_new = |range: &Range<usize>| {
            let next = self.ranges.partition_point(|known| known.end <= range.start);
            self.ranges.get(next).is_none_or(|known| range.end <= known.start)
        };
        let new: Vec<_> = more.ranges.into_iter().filter(is_new).collect();
        self.ranges.extend(new);
        self.ranges.sort_by_key(|range| range.start);
        self.is_partial |= more.is_partial;
    }
}

/// A result for each of some texts. Equal texts share theirs.
pub(super) struct Shared<R> {
    distinct: Vec<R>,
    /// For each text, which is its result.
    numbers: SmallVec<[usize; 8]>,
}

impl<R> Shared<R> {
    /// Searches for each distinct text once.
    pub fn new(texts: &[&str], search: impl FnOnce(&[&str]) -> Vec<R>) -> Self {
        let mut sorted: SmallVec<[_; 8]> = texts.iter().copied().zip(0..).collect();
        sorted.sort_unstable_by_key(|&(text, _)| text);
        let mut distinct = SmallVec::<[_; 8]>::new();
        let mut numbers: SmallVec<_> = smallvec![0; texts.len()];
        for (text, at) in sorted {
            if distinct.last() != Some(&text) {
                distinct.push(text);
            }
            numbers
                .get_mut::<usize>(at)
                .into_iter()
                .for_each(|number| *number = distinct.len() - 1);
        }
        Self { distinct: if texts.is_empty() { Vec::new() } else { search(&distinct) }, numbers }
    }

    /// In the order of the texts.
    pub fn iter(&self) -> impl Iterator<Item = &R> {
        self.numbers.iter().filter_map(|&number| self.distinct.get(number))
    }
}

/// The matches of each needle, byte for byte.
pub(super) fn exact(text: &str, needles: &[&str]) -> Vec<Matches> {
    collect(text, needles, Wanted::Disjoint, true, |_, range, _| Some(range))
}

/// The matches of each needle, which is in the text's form, as stretches of the original.
pub(super) fn folded(text: &Folded, needles: &[String], wanted: Wanted) -> Vec<Matches> {
    let filter = match wanted {
        Wanted::First | Wanted::Disjoint => None,
        Wanted::DisjointWhere(filter) | Wanted::AllWhere(filter) => Some(filter),
    };
    let place = |range: Range<usize>| match filter {
        None => Some(text.original(range)),
        Some(_) if text.splits_character(range.start) || text.splits_character(range.end) => None,
        Some(filter) => Some(text.original(range)).filter(filter),
    };
    let needles: Vec<_> = needles.iter().map(String::as_str).collect();
    let mut all = collect(&text.text, &needles, wanted, filter.is_none(), |_, at, _| place(at));

    // A hyphen at the end of a line may belong to its word or not. So look with no hyphens on
    // either side, and then compare what was found.
    if let Some(bare) = text.unhyphenated() {
        let bare_needles: Vec<_> = needles.iter().map(|needle| unhyphenate(needle).text).collect();
        let bare_needles: Vec<_> = bare_needles.iter().map(String::as_str).collect();
        let mended = collect(&bare.text, &bare_needles, wanted, false, |index, range, steps| {
            let (range, needle) = (bare.original(range), needles.get(index)?);
            if text.breaks_in(&range).is_empty() {
                return None;
            }
            *steps += range.len() / BYTES_A_STEP;
            text.reads_as(range.clone(), needle).then(|| place(range))?
        });
        all.iter_mut().zip(mended).for_each(|(matches, more)| matches.merge(more));
    }
    all
}

/// `place` turns a needle's match into the stretch to report, and adds the steps that this took.
/// `takes_all` says that it never declines, so that overlapping matches need not be tried.
fn collect(
    text: &str,
    needles: &[&str],
    wanted: Wanted,
    takes_all: bool,
    place: impl Fn(usize, Range<usize>, &mut usize) -> Option<Range<usize>>,
) -> Vec<Matches> {
    struct Progress {
        matches: Matches,
        own_steps: usize,
        free_from: usize,
    }
    let start = |needle: &&str| Progress {
        matches: Matches::default(),
        own_steps: needle.len().saturating_mul(OWN_STEPS),
        free_from: 0,
    };
    let mut all: SmallVec<[_; 4]> = needles.iter().map(start).collect();
    let mut shared_steps = text.len().saturating_mul(SHARED_STEPS).saturating_add(LEAST_STEPS);
    let mut found = |index: usize, range: Range<usize>| {
        let Some(needle) = all.get_mut(index) else { return ControlFlow::Break(()) };
        let (mut steps, end, length) = (1, range.end, range.len());
        if (needle.free_from <= range.start || matches!(wanted, Wanted::AllWhere(_)))
            && let Some(stretch) = place(index, range, &mut steps)
        {
            // The caller may go on to read what overlapping matches cover.
            let read = if takes_all { length } else { stretch.len() };
            steps += 1 + read / BYTES_A_STEP;
            needle.matches.ranges.push(stretch);
            needle.free_from = end;
            if matches!(wanted, Wanted::First) {
                return ControlFlow::Break(());
            }
        }
        let is_own = needle.matches.ranges.len() <= OWN_MATCHES;
        match (
            needle.own_steps.checked_sub(steps).filter(|_| is_own),
            shared_steps.checked_sub(steps),
        ) {
            (Some(left), _) => needle.own_steps = left,
            (None, Some(left)) => shared_steps = left,
            (None, None) => {
                needle.matches.is_partial = true;
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    };
    if takes_all && needles.len() <= FEW_NEEDLES {
        for (index, needle) in needles.iter().enumerate() {
            let _ = scan_for_one(text, needle, |range| found(index, range));
        }
    } else {
        scan_for_all(text, needles, found);
    }
    all.into_iter().map(|needle| needle.matches).collect()
}

/// Reports every match of each needle until `found` breaks for it.
fn scan_for_all(
    text: &str,
    needles: &[&str],
    mut found: impl FnMut(usize, Range<usize>) -> ControlFlow<()>,
) {
    let can_match = |(needle, _): &(&str, usize)| (1..=text.len()).contains(&needle.len());
    let mut sorted: Vec<_> = needles.iter().copied().zip(0..).filter(can_match).collect();
    sorted.sort_unstable();
    let (distinct, mut waiting): (Vec<&str>, Vec<SmallVec<[usize; 2]>>) = sorted
        .chunk_by(|a, b| a.0 == b.0)
        .filter_map(|equal| Some((equal.first()?.0, equal.iter().map(|(_, at)| *at).collect())))
        .unzip();
    Matcher::new(&distinct).find(text, |at, end| {
        let (Some(needle), Some(waiting)) = (distinct.get(at), waiting.get_mut(at)) else {
            return ControlFlow::Break(());
        };
        waiting.retain(|&mut index| found(index, end - needle.len()..end).is_continue());
        if waiting.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
}

/// Reports the matches that do not overlap one another.
fn scan_for_one(
    text: &str,
    needle: &str,
    found: impl FnMut(Range<usize>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), needle);
    starts.take_while(|_| !needle.is_empty()).map(|at| at..at + needle.len()).try_for_each(found)
}
