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

use super::dice::Dice;
use super::hint::Hint;
use super::maker::Maker;
use super::mend::{Accepted, Mender, Refusal};
use super::node::Node;
use super::plan::Plan;
use super::shrink::Shrinking;
use super::tour::Tour;
use crate::decode::Limits;
use crate::rejection::Pointer;
use crate::schema::{Outline, ShapeId};
use crate::testing::slots::with;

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
    let (hints, tour, accepted) = Default::default();
    Values { plan: Plan::of::<T>(), hints, stray_hint: None, tour, accepted, of: PhantomData }
}

/// The strategy that [`values`] returns.
#[must_use]
pub struct Values<T> {
    pub(super) plan: Arc<Plan>,
    hints: HashMap<ShapeId, Hint>,
    /// The path of a hint that the type has no place for.
    stray_hint: Option<String>,
    tour: RefCell<Option<Tour>>,
    pub(super) accepted: RefCell<Accepted>,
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
        let hint = Hint::new(hint);
        let places = self.plan.places_at(&Pointer::parse(path));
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

    pub(super) fn maker<'a>(&'a self, dice: Dice<'a>) -> Maker<'a> {
        let mut maker = Maker::new(&self.plan, dice);
        maker.hints = Some(&self.hints);
        maker
    }

    /// Mends a value until `document`, with it at `at`, decodes.
    pub(super) fn mend(
        &self,
        node: &mut Node,
        maker: &mut Maker,
        (document, at): (&Value, &Pointer),
        limits: &Limits,
        tries: usize,
    ) -> Result<(), Refusal> {
        let decode = |value| {
            limits.decode::<T>(with(document, at, Some(value)).to_string().as_bytes()).map(drop)
        };
        Mender { maker, accepted: &mut self.accepted.borrow_mut(), decode: &decode, at, tries }
            .mend(node)
    }

    /// The next value of a run. It depends on the maker's seed alone, so that proptest can replay
    /// it, unless it shows nothing new while the tour has places left.
    pub(super) fn next<'a>(
        &'a self,
        maker: impl Fn() -> Maker<'a>,
        limits: &Limits,
        tries: usize,
    ) -> Result<Node, Refusal> {
        let draw = |forced| {
            let mut maker = maker();
            maker.forced = forced;
            let mut node = maker.any(Outline::ROOT);
            maker.forced.clear();
            let whole = (&Value::Null, &Pointer::default());
            self.mend(&mut node, &mut maker, whole, limits, tries).map(|()| node)
        };
        let mut tour = self.tour.borrow_mut();
        let tour = tour.get_or_insert_with(|| Tour::new(&self.plan));
        let mut node = draw(HashMap::new())?;
        if !tour.visit(&node) {
            node = draw(tour.next(&self.plan))?;
            tour.visit(&node);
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
        let node = self.next(|| self.maker(Dice::seeded(seed)), &Limits::DEFAULT, TRIES);
        let node = node.map_err(|Refusal { path, message }| {
            format!(
                "\"{path}\" needs a hint: the type refused {TRIES} values there ({message}). \
                 Give it valid ones with `.with_hint(\"{path}\", strategy)`"
            )
        })?;
        let decode = |json: &Value| crate::decode::decode(json.to_string().as_bytes()).ok();
        Ok(Shrinking::new(self.plan.clone(), node, decode))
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
            tour: None.into(),
            accepted: RefCell::default(),
            of: PhantomData,
        }
    }
}

impl<T> fmt::Debug for Values<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Values").finish_non_exhaustive()
    }
}
