//! Runs every near miss of an example, and then random mixtures of them.

use std::collections::HashMap;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use serde::Serialize;
use serde_json::{Value, json};

use super::failure::{Failure, describe};
use super::fields::{Field, TRIES_PER_DECLARATION, abridged, fields};
use super::guarantees::{self, MARKER};
use super::near_misses::{self, Expected, NearMiss};
use super::paths::{children, list, with};
use super::summary::{Gaps, Summary};
use super::unwind::attempt;
use super::values::{Values, values};
use super::variants::{NEEDS_HINT, Variants, outside_untagged_lists};
use super::wrong_values::WrongValues;
use crate::contract::{Checked, Contract, Request};
use crate::rejection::{Pointer, Rejection, Segment, Stage};
use crate::schema::Outline;

/// How many made-up responses the type may refuse before no more are made.
const MOST_REFUSALS: usize = 16;

/// Bytes that are checked to make one failure smaller. Without an end, a long example takes hours.
const MOST_SHRINKING: usize = 4 << 20;

/// The tests that one valid example gives.
///
/// - Each structural near miss must stop at its stage and path.
/// - Each cited or found value, changed to a wrong one, must be flagged or blocked.
/// - Each bound that the schema promises must be enforced, also in variants and members that the
///   example does not show.
/// - Valid [`values`] of the type, and random changes, must cause no panic and keep the guarantees
///   that [`fuzz`](super::fuzz) checks.
///
/// The [`Summary`] lists what could not be tried.
#[must_use]
pub struct Kit<'a, C: Contract> {
    request: &'a Request<C>,
    example: &'a [u8],
    seed: u64,
    cases: u32,
    hints: Vec<Hint<C>>,
}

/// Adds one hint to the values of a run. A kit may be shared between threads, and values may not.
type Hint<C> = Box<dyn Fn(Values<C>) -> Values<C> + Send + Sync + RefUnwindSafe + UnwindSafe>;

impl<'a, C: Contract> Kit<'a, C> {
    /// `example` is a response that passes the request.
    pub fn new(request: &'a Request<C>, example: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self { request, example: example.as_ref(), seed: 0, cases: 256, hints: Vec::new() }
    }

    /// Sets the seed. It is 0 unless you set it, so that a run in CI repeats.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of valid cases and of random ones, which is 256 of each otherwise.
    pub fn with_cases(self, cases: u32) -> Self {
        Self { cases, ..self }
    }

    /// Gives valid values for a path whose validator refuses made-up ones. See [`Values::with_hint`].
    pub fn with_hint(
        mut self,
        path: &str,
        hint: impl Strategy<Value: Serialize> + Send + Sync + 'static,
    ) -> Self {
        let (path, hint) =
            (path.to_owned(), std::panic::AssertUnwindSafe(std::sync::Arc::new(hint)));
        self.hints
            .push(Box::new(move |values| values.with_hint(&path, std::sync::Arc::clone(&hint))));
        self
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
        guarantees::hold_for(self.request, self.example, &outcome)?;
        let config = Config {
            cases: self.cases,
            rng_seed: RngSeed::Fixed(self.seed),
            failure_persistence: None,
            ..Config::default()
        };
        let (example, mut runner) = (checked.to_json(), TestRunner::new(config));

        let values = self.hints.iter().fold(values(), |values, hint| hint(values));
        values
            .check_hints()
            .map_err(|cause| Failure::new("a hint", b"", "a path in the type", cause))?;

        let mut summary = Summary { random_cases: self.cases, ..Summary::default() };
        let (mut gaps, fields) = (Gaps::default(), fields(&example, &Outline::of::<C>()));
        // Each try reads a whole document, so a long one is cut where nothing depends on its length.
        let short = Some(abridged(&example, &fields, &Outline::of::<C>())).filter(Self::decodes);
        let short = short.as_ref().unwrap_or(&example);
        WrongValues {
            checked,
            example: &example,
            fields: &fields,
            values: &values,
            seed: self.seed,
        }
        .run(&mut gaps, |miss| self.judge(miss, &mut summary))?;
        self.structures(short, &values, &mut gaps, &mut summary)?;
        summary.valid_cases = self.valid(&values, &mut gaps)?;
        let passes = self.request.check(short).is_ok();
        self.random(if passes { short } else { &example }, &mut runner)?;
        Ok(Summary { untried: gaps.finish(), ..summary })
    }

    /// Tries the fields of the example, and of each valid document that shows a shape not yet seen.
    fn structures(
        &self,
        example: &Value,
        values: &Values<C>,
        gaps: &mut Gaps,
        summary: &mut Summary,
    ) -> Result<(), Failure> {
        let outline = Outline::of::<C>();
        let (mut documents, mut tries) = (vec![example.clone()], HashMap::new());
        let mut variants = Variants::new(values, self.seed);
        while let Some(document) = documents.pop() {
            let fields = fields(&document, &outline);
            variants.learn(&fields);
            for mut field in outside_untagged_lists(fields, &outline, gaps) {
                field.is_required &= !(field.has_default && C::LENIENCY.allows_omitted());
                documents.extend(variants.at(&document, &field, gaps));
                let tried: &mut usize = tries
                    .entry((
                        field.declared,
                        field.variant,
                        field.value.as_ref().map(std::mem::discriminant),
                    ))
                    .or_default();
                *tried += 1;
                if *tried > TRIES_PER_DECLARATION {
                    continue;
                }
                for miss in
                    near_misses::of_field(&document, &field, &outline, C::LIMITS.max_bytes())
                {
                    self.judge(miss, summary)?;
                }
                let unlike = near_misses::off_pattern(&document, &field, &outline);
                if let Some(miss) = unlike
                    .first()
                    .filter(|_| unlike.iter().all(|miss| Self::decodes(&miss.document)))
                {
                    self.judge(miss.clone(), summary)?;
                }
            }
        }
        Ok(())
    }

    /// Checks valid responses that are made from the type, and says how many there were.
    fn valid(&self, values: &Values<C>, gaps: &mut Gaps) -> Result<u32, Failure> {
        let hold = |response: &Value| {
            let text = response.to_string();
            let panicked =
                |message| Failure::new("a valid response", text.as_bytes(), "no panic", message);
            attempt(|| guarantees::hold(self.request, text.as_bytes())).map_err(panicked)?
        };
        let (mut count, mut refusals) = (0, 0);
        for case in 0..self.cases {
            let mut tree = match values
                .next_response(self.request, self.seed.rotate_left(32) ^ u64::from(case))
            {
                Ok(tree) => tree,
                Err(refusal) if refusals < MOST_REFUSALS => {
                    gaps.note(&refusal.path, NEEDS_HINT);
                    refusals += 1;
                    continue;
                }
                Err(_) => break,
            };
            count += 1;
            let Err(mut smallest) = hold(&tree.current()) else { continue };
            let mut has_more = tree.simplify();
            while has_more {
                has_more = match hold(&tree.current()) {
                    Ok(()) => tree.complicate(),
                    Err(failure) => {
                        smallest = failure;
                        tree.simplify()
                    }
                };
            }
            return Err(smallest);
        }
        Ok(count)
    }

    fn decodes(document: &Value) -> bool {
        C::LIMITS.decode_value::<C>(document).is_ok()
    }

    fn judge(&self, mut miss: NearMiss, summary: &mut Summary) -> Result<(), Failure> {
        match miss.due {
            Expected::FlaggedOrBlocked => summary.wrong_values += 1,
            _ => summary.near_misses += 1,
        }
        let text = miss.text();
        let outcome = self.request.check(&text);
        if is_due(&miss, &text, &outcome) {
            return guarantees::hold_for(self.request, text.as_bytes(), &outcome);
        }
        self.shrink(&mut miss, outcome.as_ref().err().map(Rejection::stage));
        let expected = match miss.due {
            Expected::At(stage) => format!("stage {stage}, with a finding at \"{}\"", miss.path),
            Expected::Near => format!("stage schema, with a finding in \"{}\"", miss.path.parent()),
            Expected::FlaggedOrBlocked => format!("a flag at {}, or a rejection", miss.path),
        };
        let actual = self.request.check(&miss.text());
        let advice = match (miss.due, actual.as_ref().err().map(Rejection::stage)) {
            (Expected::FlaggedOrBlocked, _) => {
                "; does `Stated` or `Findable` compare the whole value?"
            }
            (Expected::At(Stage::Schema) | Expected::Near, stage)
                if stage.is_none_or(|stage| stage > Stage::Schema) =>
            {
                "; the schema promises what the type does not enforce, so put the bound in a type"
            }
            _ => "",
        };
        let test = format!("{} at {}{advice}", miss.what, list([&miss.path]));
        Err(Failure::new(test, miss.text().as_bytes(), expected, describe(&actual)))
    }

    /// Takes out, nulls or shortens whatever the failure does not depend on.
    fn shrink(&self, miss: &mut NearMiss, stage: Option<Stage>) {
        let (mut paths, mut checked) = (vec![Pointer::default()], 0);
        while let Some(path) = paths.pop().filter(|_| checked < MOST_SHRINKING) {
            let smaller = miss.smaller_at(&path).into_iter().find(|smaller| {
                let text = smaller.text();
                let outcome = self.request.check(&text);
                checked += text.len();
                !is_due(smaller, &text, &outcome)
                    && outcome.err().map(|rejection| rejection.stage()) == stage
            });
            if let Some(smaller) = smaller {
                *miss = smaller;
            }
            let inside =
                path.resolve(&miss.document).into_iter().flat_map(|own| children(own, &path));
            paths.extend(inside.map(|(path, _)| path));
        }
    }

    fn random(&self, example: &Value, runner: &mut TestRunner) -> Result<(), Failure> {
        let fields = &fields(example, &Outline::of::<C>());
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
        let own = fields.iter().filter_map(|field| field.value.clone());
        let values: Vec<_> =
            [None].into_iter().chain(planted.into_iter().chain(own).map(Some)).collect();
        let hold = |changes: Vec<(Index, Index, bool)>| {
            let changed =
                changes.iter().fold(example.clone(), |document, (field, value, as_member)| {
                    let Field { path, .. } = field.get(fields);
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

fn is_due<C: Contract>(
    miss: &NearMiss,
    text: &str,
    outcome: &Result<Checked<C>, Rejection>,
) -> bool {
    match (miss.due, outcome) {
        (Expected::FlaggedOrBlocked, Ok(checked)) => {
            checked.flags().iter().any(|flag| *flag.path() == miss.path)
        }
        (Expected::FlaggedOrBlocked, Err(_)) => true,
        (_, Ok(_)) => false,
        (_, Err(rejection)) if text.len() > C::LIMITS.max_bytes() => {
            rejection.stage() == Stage::Input
        }
        (Expected::At(stage), Err(rejection)) => {
            rejection.stage() == stage
                && rejection.findings().iter().any(|f| *f.path() == miss.path)
        }
        (Expected::Near, Err(rejection)) => {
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
