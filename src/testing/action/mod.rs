//! Tests of an action's own checks, from one allowed case.
//!
//! `search` changes one value at a time, to the values that `changes` and `near` give, and `mixtures`
//! changes several. `trial` runs the application's code on each proposal, beside `sources` that state
//! it. `judge` then asks `allowed` whether what passed is declared. `circumstances` tries what is
//! allowed under other facts and from another origin.

mod allowed;
mod changes;
mod circumstances;
mod judge;
mod mixtures;
mod near;
mod search;
mod sources;
mod trial;

use std::fmt;
use std::ops::RangeInclusive;

use proptest::strategy::Strategy;
use serde::Serialize;
use serde_json::Value;

use self::allowed::{AllowedChange, Declarations};
use self::changes::{Change, Changes, apply, values_of};
use self::judge::{Judge, Verdict};
pub use self::search::ActionSummary;
use self::search::Search;
use self::trial::{Case, OtherFacts};
use super::example::Example;
use super::failure::Failure;
use super::paths;
use super::unwind::attempt;
use super::values::{Values, values};
use crate::action::Action;
use crate::contract::Request;
use crate::rejection::Pointer;
use crate::schema::Outline;

/// Finds forgotten and sloppy checks in `rules`, `verify` and `authorize`.
///
/// - The example must pass for each allowed principal, and be denied to each denied one.
/// - Each value is changed to other valid ones, alone and beside other changes. A change must be
///   stopped, by a refusal, a flag of your own or a review, unless you declare that it may pass.
/// - A source is no check. A found or cited value is changed together with its source, and one that
///   may change must be stopped when only a retrieved source states it.
/// - Each path that a finding or a flag names must exist in the type.
/// - Nothing may panic. Overflow does so only in a build with overflow checks, as a test's is.
///
/// ```
/// use anteroom::{Action, Contract, Fault, Findings, Request, Sources};
/// use anteroom::{evidence::Evidence, testing::ActionKit};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Refund { cents: u32, card: String, note: String }
/// impl Contract for Refund { const NAME: &str = "refund"; const VERSION: u32 = 1; type Context = (); }
///
/// impl Action for Refund {
///     type Facts = u32; // what was paid
///     type Principal = str;
///
///     fn verify(&self, _: &(), paid: &u32, findings: &mut Findings) {
///         findings.require(self.cents == *paid, "/cents", "not_paid", "expected what was paid");
///     }
///     fn authorize(&self, role: &str, _: &u32, _: &Evidence) -> Result<(), Fault> {
///         if role == "agent" { Ok(()) } else { Err(Fault::new("forbidden", "expected an agent")) }
///     }
/// }
///
/// let request = Request::<Refund>::new((), Sources::new());
/// let example = r#"{"cents": 500, "card": "4242", "note": "late"}"#;
/// let kit = ActionKit::new(&request, example, 500).allows("agent").denies("guest").free("/note");
/// assert_eq!(kit.run().unwrap_err().test, "an unguarded value at /card");
/// ```
#[must_use]
pub struct ActionKit<'a, A: Action> {
    case: Case<'a, A>,
    example: Vec<u8>,
    declarations: Declarations<'a>,
    facts: Vec<(Pointer, Value)>,
    values: Values<A>,
    seed: u64,
    cases: u32,
}

impl<'a, A: Action<Facts: Clone>> ActionKit<'a, A> {
    /// `example` passes the request, and agrees with `facts`. The request needs no operation id.
    pub fn new(request: &Request<A>, example: impl Example<A>, facts: A::Facts) -> Self {
        let fact_values = values_of(&serde_json::to_value(&facts).unwrap_or_default());
        let request = match request.operation.as_deref() {
            None | Some("") => request.clone().with_operation("test"),
            Some(_) => request.clone(),
        };
        let (allowed, denied, other_facts) = Default::default();
        let case = Case { request, facts, load: None, allowed, denied, other_facts };
        let (example, declarations) = (example.to_json(), Declarations::default());
        Self {
            case,
            example,
            declarations,
            facts: fact_values,
            values: values(),
            seed: 0,
            cases: 256,
        }
    }

    /// Adds a principal who may do it. With none, a change must be stopped before `authorize`.
    pub fn allows(mut self, principal: &'a A::Principal) -> Self {
        self.case.allowed.push(principal);
        self
    }

    /// Adds a principal who may not do it, whatever change passes.
    pub fn denies(mut self, principal: &'a A::Principal) -> Self {
        self.case.denied.push((principal, true));
        self
    }

    /// Adds a principal who may not do exactly this, but perhaps something smaller.
    pub fn denies_example(mut self, principal: &'a A::Principal) -> Self {
        self.case.denied.push((principal, false));
        self
    }

    /// Declares that nothing is meant to guard the value at `path`, or anything inside it. `*` is any
    /// item of a list or entry of a map, as in `/lines/*/note`.
    pub fn free(self, path: &str) -> Self {
        self.declare(path, AllowedChange::Free)
    }

    /// Declares the numbers that may pass at `path`. Both ends must, and none beyond them.
    pub fn within(self, path: &str, range: RangeInclusive<i64>) -> Self {
        self.declare(path, AllowedChange::Within(range))
    }

    /// Declares which other values may pass at `path`, such as an address in another case.
    pub fn may_be(self, path: &str, allows: impl Fn(&Value) -> bool + 'a) -> Self {
        self.declare(path, AllowedChange::MayBe(Box::new(allows)))
    }

    /// Declares the lengths that the list at `path` may have. Its items may then be left out, repeated
    /// and reordered, and each must still be one of the example's, or differ from one as declared.
    pub fn length(self, path: &str, range: RangeInclusive<usize>) -> Self {
        self.declare(path, AllowedChange::Length(range))
    }

    /// Declares that a retrieved source may choose the found and cited values at or inside `path`.
    /// `""` declares it for all of them.
    pub fn any_origin(self, path: &str) -> Self {
        self.declare(path, AllowedChange::AnyOrigin)
    }

    /// Declares that the order of the list at `path` does not matter.
    pub fn any_order(self, path: &str) -> Self {
        self.declare(path, AllowedChange::AnyOrder)
    }

    /// Declares that the check on `path` may be dropped for some values of `other`, as that on a card
    /// may be for a payment in cash.
    pub fn depends_on(self, path: &str, other: &str) -> Self {
        self.declare(path, AllowedChange::DependsOn(Pointer::parse(other)))
    }

    /// Declares that the value at `path` follows from others, as a total does. `set` is called after
    /// each change to those, so that their own checks are tested and not only the total's.
    pub fn derived(self, path: &str, set: impl Fn(&mut A) + 'a) -> Self {
        let derive = move |json: &Value| {
            let mut proposal = A::LIMITS.decode::<A>(json.to_string().as_bytes()).ok()?;
            set(&mut proposal);
            serde_json::to_value(proposal).ok()
        };
        // A total that overflows stays as it was.
        self.declare(
            path,
            AllowedChange::Derived(Box::new(move |json| attempt(|| derive(json)).ok()?)),
        )
    }

    /// Adds a change to the facts under which the example must be refused, flagged or sent to review.
    /// So must each allowed change that leaves the value at `path` alone; `""` stands for no value.
    /// `name` is for the failure, such as "the order is closed".
    pub fn stopped_if(
        mut self,
        path: &str,
        name: &'a str,
        change: impl Fn(&mut A::Facts) + 'a,
    ) -> Self {
        let (path, change) = (Pointer::parse(path), Box::new(change));
        self.case.other_facts.push(OtherFacts { path, name, change });
        self
    }

    fn declare(mut self, path: &str, allowed: AllowedChange<'a>) -> Self {
        self.declarations.0.push((Pointer::parse(path), allowed));
        self
    }

    /// Loads the facts for each proposal, for an application that looks them up by the proposal's ids.
    pub fn with_facts(mut self, load: impl Fn(&A) -> A::Facts + 'a) -> Self {
        self.case.load = Some(Box::new(load));
        self
    }

    /// Gives valid values for a path that the summary lists as untried. See [`Values::with_hint`].
    pub fn with_hint(self, path: &str, hint: impl Strategy<Value: Serialize> + 'static) -> Self {
        Self { values: self.values.with_hint(path, hint), ..self }
    }

    /// Sets the seed. It is 0 unless you set it, so that a run in CI repeats.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of random mixtures of changes, which is 256 otherwise.
    pub fn with_cases(self, cases: u32) -> Self {
        Self { cases, ..self }
    }

    /// Runs the tests.
    ///
    /// # Errors
    ///
    /// The first bug that is found, with its place and a proposal that shows it. Unguarded values are
    /// listed together, with the declarations that would allow them. A declared path that the type lacks is an error too.
    pub fn run(&self) -> Result<ActionSummary, Failure> {
        let run = || {
            let judge = self.judge()?;
            judge.require_ranges()?;
            Search::run(&judge, self.cases)
        };
        run().map_err(|failure| Failure { seed: Some(self.seed), ..failure })
    }

    /// Runs the same tests on the one proposal that a fuzzer's bytes stand for. That is the example
    /// with up to three values changed, so that it gets as far as `authorize`, or a whole new value.
    ///
    /// # Panics
    ///
    /// With the [`Failure`], which is how a fuzzer learns of it.
    pub fn fuzz(&self, data: &[u8]) {
        assert_eq!(self.try_bytes(data), Ok(()), "the action has a bug");
    }

    fn try_bytes(&self, data: &[u8]) -> Result<(), Failure> {
        let judge = self.judge()?;
        let (count, data) = data.split_first().map_or((0, data), |(first, rest)| (first % 4, rest));
        let (picks, data) = data.split_at_checked(usize::from(count) * 4).unwrap_or((&[], data));
        let made_up = self.values.response(&self.case.request, data);
        let made_up: Value = serde_json::from_str(&made_up).unwrap_or_default();
        let places =
            paths::places(Outline::borrowed::<A>(), &judge.example.sent, &Pointer::default());
        let mut changes = Vec::new();
        for &[a, b, c, d] in picks.as_chunks().0 {
            let index = |bytes, count: usize| usize::from(u16::from_le_bytes(bytes)) % count.max(1);
            let Some(path) = places.get(index([a, b], places.len())) else { continue };
            let mut plain = judge.changes.plain(path.resolve(&judge.example.sent), path);
            let first = index([c, d], plain.len());
            plain.rotate_left(first);
            let own = path.resolve(&made_up).filter(|_| d % 2 == 0).cloned();
            let mut options =
                own.into_iter().chain(plain).take(8).map(|value| Change::to(path, value));
            let is_valid = |change: &Change| {
                let json = apply(&judge.example.sent, std::slice::from_ref(change)).to_string();
                A::LIMITS.decode::<A>(json.as_bytes()).is_ok()
            };
            changes.extend(options.find(is_valid));
        }
        if !picks.is_empty() {
            return judge.require(&changes);
        }
        match judge.verdict(&made_up)? {
            Verdict::Unguarded(whole) => Err(whole.failure(&whole.differences.undeclared)),
            _ => Ok(()),
        }
    }

    fn judge(&self) -> Result<Judge<'_, A>, Failure> {
        let refuse =
            |actual| Failure::new("the kit's setup", &self.example, "paths of the type", actual);
        self.values.check_hints().map_err(refuse)?;
        let declared = self.declarations.0.iter().flat_map(|(path, allowed)| match allowed {
            AllowedChange::DependsOn(other) => [path, other],
            _ => [path, path],
        });
        let mut named = declared.chain(self.case.other_facts.iter().map(|other| &other.path));
        if let Some(path) =
            named.find(|path| paths::declared_by_pattern(Outline::borrowed::<A>(), path).is_empty())
        {
            return Err(refuse(format!("the type has no {path}; any item of a list is `*`")));
        }
        let Self { case, values, declarations, facts, seed, .. } = self;
        let changes = Changes { request: &case.request, values, declarations, facts, seed: *seed };
        Judge::new(case, changes, &self.example)
    }
}

impl<A: Action> fmt::Debug for ActionKit<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ActionKit")
            .field("seed", &self.seed)
            .field("cases", &self.cases)
            .finish_non_exhaustive()
    }
}
