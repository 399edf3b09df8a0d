//! The proptest strategy, and its hints.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use proptest::prelude::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::coverage::Coverage;
use super::generator::{Generator, Hints};
use super::node::Node;
use super::plan::Plan;
use super::random::Random;
use super::retry::{Examples, Refusal, Retry};
use super::shrink::Shrinking;
use crate::decode::Limits;
use crate::rejection::Pointer;
use crate::schema::Outline;
use crate::testing::paths::{declared_by_pattern, with};

/// Refusals at one place after which it needs a hint. A check digit takes about 10, and an IBAN's 97.
const TRIES: usize = 2_000;

/// A proptest strategy of the values that [`decode`](crate::decode()) accepts as a `T`.
///
/// A run reaches every variant, null and non-null, and both ends of every bound. Values shrink.
/// A contract's rules and sources play no part: a `Cited` value has any text as its quote.
///
/// ```
/// use anteroom::{testing::values, types::Int};
///
/// #[derive(Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// enum Order { Pickup, Post { grams: Int<1, 2000> } }
///
/// proptest::proptest!(|(order in values::<Order>())| {
///     if let Order::Post { grams } = order {
///         assert!(grams.get() <= 2000);
///     }
/// });
/// ```
///
/// If a validator refuses nearly every value, the test fails and names the path that needs a
/// [hint](Values::with_hint).
pub fn values<T>() -> Values<T>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    let (hints, coverage, examples) = Default::default();
    Values { plan: Plan::of::<T>(), hints, stray_hint: None, coverage, examples, of: PhantomData }
}

/// The strategy that [`values`] returns.
#[must_use]
pub struct Values<T> {
    pub(super) plan: Arc<Plan>,
    pub(super) hints: Hints,
    /// The path of a hint that the type has no place for.
    stray_hint: Option<String>,
    coverage: RefCell<Option<Coverage>>,
    pub(super) examples: RefCell<Examples>,
    of: PhantomData<fn() -> T>,
}

impl<T: Serialize + DeserializeOwned + JsonSchema + 'static> Values<T> {
    /// Takes the values at a path from a strategy of your own. `*` stands for any item of a list
    /// or entry of a map, as in `/lines/*/sku`. An `Option` there is still null at times.
    ///
    /// The hint holds wherever the type uses that member, so also deeper in a recursive type.
    /// Its values shrink as the strategy's do.
    pub fn with_hint(
        mut self,
        path: &str,
        hint: impl Strategy<Value: Serialize> + 'static,
    ) -> Self {
        let hint = hint.prop_map(|value| serde_json::to_value(value).unwrap_or_default()).boxed();
        let places = declared_by_pattern(&self.plan.outline, &Pointer::parse(path));
        if places.is_empty() {
            self.stray_hint = Some(path.into());
        }
        self.hints.extend(places.into_iter().map(|place| (place, hint.clone())));
        self
    }

    /// An error if a hint's path is not in the type.
    pub(in crate::testing) fn check_hints(&self) -> Result<(), String> {
        let stray = self.stray_hint.as_ref();
        stray.map_or(Ok(()), |path| Err(format!("the type has no \"{path}\" to give a hint for")))
    }

    pub(super) fn generator<'a>(&'a self, random: Random<'a>) -> Generator<'a> {
        Generator::new(&self.plan, &self.hints, random)
    }

    /// Makes the refused parts of a value again until `document`, with it at `at`, decodes.
    pub(super) fn until_valid(
        &self,
        node: &mut Node,
        generator: &mut Generator,
        (document, at): (&Value, &Pointer),
        limits: &Limits,
        tries: usize,
    ) -> Result<(), Refusal> {
        let decode = |value| {
            limits.decode::<T>(with(document, at, Some(value)).to_string().as_bytes()).map(drop)
        };
        Retry { generator, examples: &self.examples.borrow(), decode: &decode, at, tries }
            .until_valid(node)
    }

    /// The next value of a run. It depends on the generator's seed alone, so that proptest can replay
    /// it, unless it shows nothing new while other choices are yet to be shown.
    pub(super) fn next<'a>(
        &'a self,
        generator: impl Fn() -> Generator<'a>,
        limits: &Limits,
        tries: usize,
    ) -> Result<Node, Refusal> {
        let draw = |forced| {
            let mut generator = generator();
            generator.forced = forced;
            let mut node = generator.any(Outline::ROOT);
            generator.forced.clear();
            let whole = (&Value::Null, &Pointer::default());
            self.until_valid(&mut node, &mut generator, whole, limits, tries).map(|()| node)
        };
        let mut coverage = self.coverage.borrow_mut();
        let coverage = coverage.get_or_insert_with(|| Coverage::new(&self.plan));
        let mut node = draw(HashMap::new())?;
        if !coverage.visit(&node) {
            node = draw(coverage.next(&self.plan))?;
            coverage.visit(&node);
        }
        Ok(node)
    }
}

impl<T: fmt::Debug + Serialize + DeserializeOwned + JsonSchema + 'static> Strategy for Values<T> {
    type Tree = Shrinking<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.check_hints()?;
        let seed = any::<u64>().new_tree(runner)?.current();
        let node = self.next(|| self.generator(Random::seeded(seed)), &Limits::DEFAULT, TRIES);
        let node = node.map_err(|Refusal { path, message }| {
            format!(
                "\"{path}\" needs a hint: the type refused {TRIES} values there ({message}). \
                 Give it valid ones with `.with_hint(\"{path}\", strategy)`"
            )
        })?;
        let decode = |json: &Value| crate::decode::decode(json.to_string().as_bytes()).ok();
        Ok(Shrinking::new(self.plan.clone(), self.hints.clone(), node, decode))
    }
}

impl<T> Clone for Values<T> {
    fn clone(&self) -> Self {
        let (plan, hints, stray_hint) =
            (self.plan.clone(), self.hints.clone(), self.stray_hint.clone());
        Self {
            plan,
            hints,
            stray_hint,
            coverage: None.into(),
            examples: RefCell::default(),
            of: PhantomData,
        }
    }
}

impl<T> fmt::Debug for Values<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Values").finish_non_exhaustive()
    }
}
