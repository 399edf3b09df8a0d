//! Changes each value of the example in turn, and then several at once.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::rc::Rc;

use proptest::prelude::any;
use proptest::sample::Index;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;

use super::cases::Cases;
use super::changes::Change;
use super::judge::{Judge, Verdict, unguarded};
use super::paths::{form, is_scalar, is_tag, pattern_of, places};
use super::trial::Passed;
use crate::action::Action;
use crate::rejection::Pointer;
use crate::schema::Outline;
use crate::testing::failure::Failure;

/// Variants inside variants that are entered. A recursive type has no end of them.
const MAX_DEPTH: usize = 3;
/// Variants, members and items that the example lacks and that are entered, in all.
const MAX_STARTS: usize = 128;
/// Valid changes of each further value once the run has failed. They only complete its list of paths.
const AFTER_A_FAILURE: usize = 8;
/// Numbers whose extremes are tried in pairs.
const PAIRED: usize = 12;

/// How much an [`ActionKit`](super::ActionKit) tried.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionSummary {
    /// Valid proposals with one change.
    pub changes: usize,
    /// Proposals with several.
    pub mixtures: usize,
    /// The example's values for which no other valid one was found, so that no check was tested.
    pub untried: Vec<String>,
}

/// A document whose values under one path are yet to be changed.
struct Start {
    document: Value,
    under: Pointer,
    /// The allowed proposal that they are compared with, unless that is the example.
    old: Option<Rc<Passed>>,
    depth: usize,
}

pub(super) struct Search<'s, A: Action> {
    judge: &'s Judge<'s, A>,
    summary: ActionSummary,
    /// The valid changes of the example, by path, each with whether it was allowed.
    valid: BTreeMap<Pointer, Vec<(Change, bool)>>,
    cases: Cases<'s, A>,
    entered: HashSet<(Pointer, String, bool)>,
    unguarded: Vec<Pointer>,
    witness: Option<Value>,
}

impl<'s, A: Action<Facts: Clone>> Search<'s, A> {
    pub fn run(judge: &'s Judge<'s, A>, mixtures: u32) -> Result<ActionSummary, Failure> {
        let (summary, valid, entered, paths) = Default::default();
        let (cases, witness) = (Cases::new(judge), None);
        let mut search = Self { judge, summary, valid, cases, entered, unguarded: paths, witness };
        let (document, under) = (judge.example.clone(), Pointer::default());
        let mut starts = VecDeque::from([Start { document, under, old: None, depth: 0 }]);
        while let Some(start) = starts.pop_front().filter(|_| search.witness.is_none()) {
            for path in places(Outline::borrowed::<A>(), &start.document, &start.under) {
                starts.extend(search.change(&start, &path)?);
            }
        }
        if let Some(witness) = &search.witness {
            return Err(unguarded(&search.unguarded, witness));
        }
        search.extremes()?;
        search.summary.mixtures += search.cases.run()?;
        search.random(mixtures)?;
        Ok(search.summary)
    }

    /// Tries each change at a path, and gives those that bring values of their own.
    fn change(&mut self, start: &Start, path: &Pointer) -> Result<Vec<Start>, Failure> {
        let (own, before) = (path.resolve(&start.document), self.summary.changes);
        let (judge, outline, mut starts) = (self.judge, Outline::borrowed::<A>(), Vec::new());
        let own_form = own.map(|own| form(outline, own, path));
        for change in judge.changes.at(&start.document, path) {
            if self.witness.is_some() && self.summary.changes - before >= AFTER_A_FAILURE {
                break;
            }
            let is_new = change.value.as_ref().map(|value| form(outline, value, path)) != own_form;
            // The other variants of this place have their own start.
            let is_own_tag = || path.parent() == start.under && is_tag(outline, path);
            if start.depth > 0 && ((is_new && *path == start.under) || is_own_tag()) {
                continue;
            }
            let document = judge.changed(&start.document, std::slice::from_ref(&change));
            let old = start.old.as_deref().unwrap_or(&judge.passed);
            let verdict = judge.verdict(old, &document).map_err(|f| judge.shrink(&document, f))?;
            let allowed = match verdict {
                Verdict::Invalid => continue,
                Verdict::Stopped(stop) => {
                    if start.depth == 0 {
                        self.cases.note_stopped(change.clone(), stop);
                    }
                    None
                }
                Verdict::Allowed(passed) => Some(Rc::new(passed)),
                Verdict::Unguarded(paths) => {
                    self.note(paths, &document);
                    return Ok(starts);
                }
            };
            // Deeper down, a document differs from the example in more than one place.
            if let Some(passed) = allowed.clone().filter(|_| start.depth <= 1) {
                let path = if start.depth == 0 { path } else { &start.under }.clone();
                let value = path.resolve(&document).cloned();
                self.cases.note_allowed(Change { path, value }, passed);
            }
            self.summary.changes += 1;
            let is_allowed = allowed.is_some();
            // Beside a variant that was refused, one that passes is new even in the same form.
            let under = if is_new { path } else { &start.under };
            if (is_new || (is_allowed && start.depth > 0))
                && start.depth < MAX_DEPTH
                && self.entered.len() < MAX_STARTS
                && let Some(value) = under.resolve(&document).filter(|value| !value.is_null())
                && self.entered.insert((pattern_of(under), form(outline, value, under), is_allowed))
            {
                let (under, old) = (under.clone(), allowed.or(start.old.clone()));
                starts.push(Start { document, under, old, depth: start.depth + 1 });
            }
            if start.depth == 0 {
                self.valid.entry(path.clone()).or_default().push((change, is_allowed));
            }
        }
        let is_value = own.is_some_and(is_scalar) && !is_tag(outline, path);
        if start.depth == 0 && is_value && self.summary.changes == before {
            self.summary.untried.push(path.to_string());
        }
        Ok(starts)
    }

    fn note(&mut self, paths: Vec<Pointer>, document: &Value) {
        self.witness.get_or_insert_with(|| document.clone());
        for path in paths {
            if !self.unguarded.contains(&path) {
                self.unguarded.push(path);
            }
        }
    }

    /// A sum or a product overflows only when several numbers are large.
    fn extremes(&mut self) -> Result<(), Failure> {
        let ends = |changes: &Vec<(Change, bool)>| {
            let size = |change: &Change| change.value.as_ref()?.as_f64();
            let numbers = changes.iter().filter_map(|(change, _)| Some((size(change)?, change)));
            let least = numbers.clone().min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some([numbers.max_by(|a, b| a.0.total_cmp(&b.0))?.1.clone(), least.1.clone()])
        };
        let mut ends: Vec<_> = self.valid.values().filter_map(ends).collect();
        let (most, least) = ends.iter().cloned().map(|[most, least]| (most, least)).unzip();
        self.mix(most)?;
        self.mix(least)?;
        ends.truncate(PAIRED);
        while let Some(own) = ends.pop() {
            for other in ends.iter().flatten() {
                own.iter().try_for_each(|own| self.mix(vec![own.clone(), other.clone()]))?;
            }
        }
        Ok(())
    }

    /// Most changes are taken from those that were allowed, since only such mixtures reach `authorize`.
    fn random(&mut self, cases: u32) -> Result<(), Failure> {
        let pool = |only_allowed: bool| -> Vec<Vec<Change>> {
            let own = self.valid.values().map(|changes| {
                let kept = changes.iter().filter(|(_, is_allowed)| *is_allowed || !only_allowed);
                kept.map(|(change, _)| change.clone()).collect::<Vec<_>>()
            });
            own.filter(|changes| !changes.is_empty()).collect()
        };
        let (all, allowed) = (pool(false), pool(true));
        let config =
            Config { rng_seed: RngSeed::Fixed(self.judge.changes.seed), ..Config::default() };
        let mut runner = TestRunner::new(config);
        let picks = proptest::collection::vec((0..3, any::<(Index, Index)>()), 2..5);
        for _ in (0..cases).filter(|_| !all.is_empty()) {
            let Ok(tree) = picks.new_tree(&mut runner) else { continue };
            let pick = |(kind, (path, change)): (i32, (Index, Index))| {
                let pool = if kind == 0 || allowed.is_empty() { &all } else { &allowed };
                change.get::<Change>(path.get::<Vec<Change>>(pool)).clone()
            };
            self.mix(tree.current().into_iter().map(pick).collect())?;
        }
        Ok(())
    }

    /// Several changes may rightly make up for each other, so a mixture that passes is no failure.
    fn mix(&mut self, changes: Vec<Change>) -> Result<(), Failure> {
        self.summary.mixtures += 1;
        let document = self.judge.changed(&self.judge.example, &changes);
        let verdict = self.judge.verdict(&self.judge.passed, &document);
        verdict.map(drop).map_err(|failure| self.judge.shrink(&document, failure))
    }
}
