//! Changes each value of the example in turn, also inside the variants and members that it lacks.

use std::collections::{HashSet, VecDeque};

use serde_json::Value;

use super::allowed::Undeclared;
use super::changes::Change;
use super::judge::{Judge, Unguarded, Verdict};
use super::mixtures::{Mixtures, Tried};
use crate::action::Action;
use crate::rejection::Pointer;
use crate::schema::Outline;
use crate::testing::failure::Failure;
use crate::testing::paths::{form, is_scalar, is_tag, pattern_of, places};

/// Variants inside variants that are entered. A recursive type has no end of them.
const MAX_DEPTH: usize = 3;
/// Variants, members and items that the example lacks and that are entered, in all.
const MAX_STARTS: usize = 128;
/// Valid changes of each further value once the run has failed. They only complete its list of paths.
const AFTER_A_FAILURE: usize = 8;

/// How much an [`ActionKit`](super::ActionKit) tried.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionSummary {
    /// Valid proposals with one change.
    pub changes: usize,
    /// Proposals with several, under other facts, or from a retrieved source.
    pub mixtures: usize,
    /// The example's values for which no other valid one was found, so that no check was tested.
    pub untried: Vec<String>,
}

/// A document whose values under one path are yet to be changed.
struct Start {
    document: Value,
    under: Pointer,
    /// 0 for the example, 1 for a variant that it lacks, 2 for a variant in that.
    depth: usize,
}

pub(super) struct Search<'s, A: Action> {
    judge: &'s Judge<'s, A>,
    summary: ActionSummary,
    tried: Tried,
    entered: HashSet<(Pointer, String, bool)>,
    /// The first proposal that broke the rule, and each path at which one did.
    witness: Option<Unguarded>,
    undeclared: Vec<Undeclared>,
}

impl<'s, A: Action<Facts: Clone>> Search<'s, A> {
    pub fn run(judge: &'s Judge<'s, A>, cases: u32) -> Result<ActionSummary, Failure> {
        let (summary, tried, entered, undeclared) = Default::default();
        let mut search = Self { judge, summary, tried, entered, witness: None, undeclared };
        let (document, under) = (judge.example.sent.clone(), Pointer::default());
        let mut starts = VecDeque::from([Start { document, under, depth: 0 }]);
        while let Some(start) = starts.pop_front() {
            for path in places(Outline::borrowed::<A>(), &start.document, &start.under) {
                starts.extend(search.change(&start, &path)?);
            }
            if let Some(witness) = &search.witness {
                return Err(witness.failure(&search.undeclared));
            }
        }
        let mixtures = Mixtures::run(judge, &search.tried, cases)?;
        Ok(ActionSummary { mixtures, ..search.summary })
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
            let is_allowed = match judge.verdict(&document)? {
                Verdict::Invalid => continue,
                Verdict::Stopped(stop) => {
                    self.tried.stopped.extend((start.depth == 0).then_some((change, stop)));
                    false
                }
                Verdict::Allowed(_, changed) => {
                    // Deeper down, a document differs from the example outside its start too.
                    if start.depth <= 1 && !changed.is_empty() {
                        let path = if start.depth == 0 { path } else { &start.under }.clone();
                        self.tried
                            .allowed
                            .push(Change { value: path.resolve(&document).cloned(), path });
                    }
                    true
                }
                Verdict::Unguarded(unguarded) => {
                    self.note(unguarded);
                    return Ok(starts);
                }
            };
            self.summary.changes += 1;
            // Beside a variant that was refused, one that passes is new even in the same form.
            let under = if is_new { path } else { &start.under };
            if (is_new || (is_allowed && start.depth > 0))
                && start.depth < MAX_DEPTH
                && self.entered.len() < MAX_STARTS
                && let Some(value) = under.resolve(&document).filter(|value| !value.is_null())
                && self.entered.insert((pattern_of(under), form(outline, value, under), is_allowed))
            {
                starts.push(Start { document, under: under.clone(), depth: start.depth + 1 });
            }
        }
        let is_value = own.is_some_and(is_scalar) && !is_tag(outline, path);
        if start.depth == 0 && is_value && self.summary.changes == before {
            self.summary.untried.push(path.to_string());
        }
        Ok(starts)
    }

    fn note(&mut self, unguarded: Unguarded) {
        for one in &unguarded.differences.undeclared {
            if self.undeclared.iter().all(|noted| noted.path != one.path) {
                self.undeclared.push(one.clone());
            }
        }
        self.witness.get_or_insert(unguarded);
    }
}
