//! Runs every near miss of an example, and then random mixtures of them.

use std::collections::{HashMap, HashSet};
use std::fmt;

use proptest::prelude::any;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use serde_json::{Value, json};

use super::failure::{Failure, describe};
use super::guarantees::{self, MARKER};
use super::misses::{self, Due, Miss};
use super::sample::sample;
use super::slots::{Slot, slots, with};
use crate::contract::{Checked, Contract, Request};
use crate::rejection::{Rejection, Segment, Stage};
use crate::schema::{Outline, Shape};

/// How many values of one declaration are tried. The hundredth line of an invoice is like the first.
const TRIES_PER_DECLARATION: usize = 3;

/// The tests that one valid example gives.
///
/// - Each structural near miss must stop at its stage and path.
/// - Each cited number or date, changed beside its genuine quote, must be flagged or blocked.
/// - Each bound that the schema promises must be enforced, also in variants and members that the
///   example does not show, as far as a valid value can be made up for them.
/// - Random changes must keep the guarantees that [`fuzz`](super::fuzz) checks.
#[must_use]
pub struct Kit<'a, C: Contract> {
    request: &'a Request<C>,
    example: &'a [u8],
    seed: u64,
    cases: u32,
}

/// How much a [`Kit`] tried.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Responses with one fault of form or one invented quote.
    pub near_misses: usize,
    /// Responses with one wrong value beside a genuine quote.
    pub wrong_values: usize,
    /// Responses with random changes.
    pub random_cases: u32,
}

impl<'a, C: Contract> Kit<'a, C> {
    /// `example` is a response that passes the request.
    pub fn new(request: &'a Request<C>, example: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { request, example: example.as_ref(), seed: 0, cases: 256 }
    }

    /// Sets the seed. It is 0 unless you set it, so that a run in CI repeats.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of random cases, which is 256 otherwise.
    pub fn with_cases(self, cases: u32) -> Self {
        Self { cases, ..self }
    }

    /// Runs the tests.
    ///
    /// # Errors
    ///
    /// The first that fails, with its smallest input, the expected and the actual outcome, and the seed.
    pub fn run(&self) -> Result<Summary, Failure> {
        self.run_all().map_err(|failure| Failure { seed: Some(self.seed), ..failure })
    }

    fn run_all(&self) -> Result<Summary, Failure> {
        let outcome = self.request.check(self.example);
        let Ok(checked) = &outcome else {
            return Err(Failure::new("the example", self.example, "passed", describe(&outcome)));
        };
        guarantees::hold(self.request, self.example)?;
        let config = Config {
            cases: self.cases,
            rng_seed: RngSeed::Fixed(self.seed),
            failure_persistence: None,
            ..Config::default()
        };
        let (example, mut runner) = (checked.to_json(), TestRunner::new(config));

        let mut summary = Summary { random_cases: self.cases, ..Summary::default() };
        for miss in
            misses::of_text(&example).into_iter().chain(misses::of_evidence(checked, &example))
        {
            self.judge(miss, &mut summary)?;
        }
        self.structures(&example, &mut runner, &mut summary)?;
        self.random(&example, &mut runner).map(|()| summary)
    }

    /// Tries the slots of the example, and of each valid document that shows a shape not yet seen.
    fn structures(
        &self,
        example: &Value,
        runner: &mut TestRunner,
        summary: &mut Summary,
    ) -> Result<(), Failure> {
        let outline = Outline::of::<C>();
        let (mut documents, mut grafted, mut tries) =
            (vec![example.clone()], HashSet::new(), HashMap::new());
        while let Some(document) = documents.pop() {
            for mut slot in slots(&document, &outline) {
                slot.is_required &= !(slot.has_default && C::LENIENCY.allows_omitted());
                let tried: &mut usize = tries
                    .entry((
                        slot.declared,
                        slot.variant,
                        slot.value.as_ref().map(std::mem::discriminant),
                    ))
                    .or_default();
                *tried += 1;
                if *tried > TRIES_PER_DECLARATION {
                    continue;
                }
                for miss in misses::of_slot(&document, &slot, &outline, C::LIMITS.max_bytes()) {
                    self.judge(miss, summary)?;
                }
                let unlike = misses::off_pattern(&document, &slot, &outline);
                if let Some(miss) = unlike
                    .first()
                    .filter(|_| unlike.iter().all(|miss| Self::decodes(&miss.document)))
                {
                    self.judge(miss.clone(), summary)?;
                }
                let unseen = outline
                    .branches(slot.declared)
                    .iter()
                    .filter(|&&id| !matches!(outline.shape(id), Shape::Null) && grafted.insert(id));
                let samples =
                    unseen.filter_map(|&id| sample(&outline, outline.shape(id), runner, 0));
                documents.extend(
                    samples
                        .map(|value| with(&document, &slot.path, Some(value)))
                        .filter(Self::decodes),
                );
            }
        }
        Ok(())
    }

    fn decodes(document: &Value) -> bool {
        C::LIMITS.decode_value::<C>(document).is_ok()
    }

    fn judge(&self, mut miss: Miss, summary: &mut Summary) -> Result<(), Failure> {
        match miss.due {
            Due::FlaggedOrBlocked => summary.wrong_values += 1,
            _ => summary.near_misses += 1,
        }
        let outcome = self.request.check(&miss.text());
        if is_due(&miss, &outcome) {
            return guarantees::hold(self.request, miss.text().as_bytes());
        }
        self.shrink(&mut miss, outcome.as_ref().err().map(Rejection::stage));
        let expected = match miss.due {
            Due::At(stage) => format!("stage {stage}, with a finding at \"{}\"", miss.path),
            Due::Near => format!("stage schema, with a finding in \"{}\"", miss.path.parent()),
            Due::FlaggedOrBlocked => format!("a flag at {}, or a rejection", miss.path),
        };
        let actual = self.request.check(&miss.text());
        let advice = match (miss.due, actual.as_ref().err().map(Rejection::stage)) {
            (Due::FlaggedOrBlocked, _) => "; is `Stated` implemented for its type?",
            (Due::At(Stage::Schema) | Due::Near, stage)
                if stage.is_none_or(|stage| stage > Stage::Schema) =>
            {
                "; the schema promises what the type does not enforce, so put the bound in a type"
            }
            _ => "",
        };
        let test = format!(
            "{} at {}{advice}",
            miss.what,
            if miss.path.0.is_empty() { "the root".into() } else { miss.path.to_string() }
        );
        Err(Failure::new(test, miss.text().as_bytes(), expected, describe(&actual)))
    }

    /// Takes out, nulls or shortens whatever the failure does not depend on.
    fn shrink(&self, miss: &mut Miss, stage: Option<Stage>) {
        let mut paths = vec![crate::Pointer::default()];
        while let Some(path) = paths.pop() {
            let Some(value) = miss.document.pointer(&path.capped()).cloned() else { continue };
            let shifts_path = matches!(path.0.last(), Some(Segment::Index(_)))
                && miss.path.starts_with(&path.parent());
            let shorter =
                value.as_str().map(|text| Some(json!(text.chars().take(1).collect::<String>())));
            let simpler = [None, Some(Value::Null)]
                .into_iter()
                .chain(shorter)
                .filter(|_| !miss.path.starts_with(&path) && !path.starts_with(&miss.path));
            let is_later = path.0.last().map(Segment::text).and_then(|at| at.parse::<usize>().ok())
                > miss
                    .path
                    .0
                    .get(path.0.len().wrapping_sub(1))
                    .and_then(|at| at.text().parse().ok());
            let mut candidates =
                simpler.filter(|value| value.is_some() || !shifts_path || is_later).map(|value| {
                    let mut smaller = miss.clone();
                    smaller.document = with(&miss.document, &path, value);
                    smaller
                });
            let still_fails = |smaller: &Miss| {
                let outcome = self.request.check(&smaller.text());
                !is_due(smaller, &outcome)
                    && outcome.err().map(|rejection| rejection.stage()) == stage
            };
            match (candidates.find(still_fails), value) {
                (Some(smaller), _) => *miss = smaller,
                (None, Value::Object(members)) => {
                    paths.extend(members.keys().map(|name| path.join(Segment::key(name))))
                }
                (None, Value::Array(items)) => {
                    paths.extend((0..items.len()).map(|at| path.join(Segment::Index(at))))
                }
                (None, _) => {}
            }
        }
    }

    fn random(&self, example: &Value, runner: &mut TestRunner) -> Result<(), Failure> {
        let slots = slots(example, &Outline::of::<C>());
        let planted = [
            json!(MARKER),
            json!({MARKER: MARKER}),
            json!([MARKER]),
            json!(1),
            json!(0.5),
            json!(-1),
            json!(""),
            json!(null),
        ];
        let own = slots.iter().filter_map(|slot| slot.value.clone());
        let values: Vec<_> =
            [None].into_iter().chain(planted.into_iter().chain(own).map(Some)).collect();
        let hold = |changes: Vec<(Index, Index, bool)>| {
            let changed =
                changes.iter().fold(example.clone(), |document, (slot, value, as_member)| {
                    let Slot { path, .. } = slot.get(&slots);
                    let path =
                        if *as_member { path.join(Segment::key(MARKER)) } else { path.clone() };
                    with(&document, &path, value.get(&values).clone())
                });
            guarantees::hold(self.request, changed.to_string().as_bytes())
        };
        let changes = proptest::collection::vec(any::<(Index, Index, bool)>(), 1..4);
        match runner.run(&changes, |changes| {
            hold(changes).map_err(|failure| TestCaseError::fail(failure.expected))
        }) {
            Ok(()) => Ok(()),
            // If the contract's own code panicked, this panics again, on the smallest input.
            Err(TestError::Fail(_, smallest)) => hold(smallest),
            Err(TestError::Abort(reason)) => {
                Err(Failure::new("random changes", self.example, "a full run", reason))
            }
        }
    }
}

fn is_due<C: Contract>(miss: &Miss, outcome: &Result<Checked<C>, Rejection>) -> bool {
    match (miss.due, outcome) {
        (Due::FlaggedOrBlocked, Ok(checked)) => {
            checked.flags().iter().any(|flag| *flag.path() == miss.path)
        }
        (Due::FlaggedOrBlocked, Err(_)) => true,
        (_, Ok(_)) => false,
        (_, Err(rejection)) if miss.text().len() > C::LIMITS.max_bytes() => {
            rejection.stage() == Stage::Input
        }
        (Due::At(stage), Err(rejection)) => {
            rejection.stage() == stage
                && rejection.findings().iter().any(|f| *f.path() == miss.path)
        }
        (Due::Near, Err(rejection)) => {
            rejection.stage() == Stage::Schema
                && rejection.findings().iter().any(|f| f.path().starts_with(&miss.path.parent()))
        }
    }
}

impl<C: Contract> fmt::Debug for Kit<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kit")
            .field("seed", &self.seed)
            .field("cases", &self.cases)
            .finish_non_exhaustive()
    }
}
