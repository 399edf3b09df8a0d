//! Valid values of a type, from the type alone.
//!
//! `maker` follows the schema, `mend` makes again what the decoder refuses, `tour` steers a run to
//! what chance has missed, and `shrink` makes a failing value small.

mod dice;
mod maker;
mod mend;
mod node;
mod number;
mod pattern;
mod plan;
mod shrink;
mod text;
mod tour;

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use proptest::prelude::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::dice::Dice;
use self::maker::{Hint, Maker};
use self::mend::{Accepted, Mender, Refusal};
use self::node::{Choice, Node};
use self::plan::Plan;
pub use self::shrink::Shrinking;
use self::tour::Tour;
use super::guarantees;
use super::slots::with;
use crate::contract::{Contract, Request};
use crate::decode::Limits;
use crate::rejection::Pointer;
use crate::schema::{Outline, ShapeId};

/// Refusals at one place after which it needs a hint. A check digit takes about 10, and an IBAN's 97.
const TRIES: usize = 2_000;
/// The same where a value can be done without: in a fuzzer, and for one of many alternatives.
const FEW_TRIES: usize = 48;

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
    plan: Arc<Plan>,
    hints: HashMap<ShapeId, Hint>,
    /// The path of a hint that the type has no place for.
    stray_hint: Option<String>,
    tour: RefCell<Option<Tour>>,
    accepted: RefCell<Accepted>,
    of: PhantomData<fn() -> T>,
}

impl<T: Serialize + DeserializeOwned + JsonSchema + 'static> Values<T> {
    /// Takes the values at a path from a strategy of your own. `*` stands for any item of a list
    /// or entry of a map, as in `/lines/*/sku`. An `Option` there is still null at times.
    ///
    /// The hint holds wherever the type uses that member, so also deeper in a recursive type.
    /// Its values do not shrink.
    pub fn with_hint(
        mut self,
        path: &str,
        hint: impl Strategy<Value: Serialize> + 'static,
    ) -> Self {
        let hint: Hint = Arc::new(move |seed: u64| {
            let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
            let tree = hint.new_tree(&mut TestRunner::new_with_rng(Config::default(), rng)).ok()?;
            serde_json::to_value(tree.current()).ok()
        });
        let places = self.plan.places_at(&Pointer::parse(path));
        if places.is_empty() {
            self.stray_hint = Some(path.into());
        }
        self.hints.extend(places.into_iter().map(|place| (place, hint.clone())));
        self
    }

    /// An error if a hint's path is not in the type.
    pub(super) fn check_hints(&self) -> Result<(), String> {
        let stray = self.stray_hint.as_ref();
        stray.map_or(Ok(()), |path| Err(format!("the type has no \"{path}\" to give a hint for")))
    }

    fn maker<'a>(&'a self, dice: Dice<'a>) -> Maker<'a> {
        let mut maker = Maker::new(&self.plan, dice);
        maker.hints = Some(&self.hints);
        maker
    }

    /// Mends a value until `document`, with it at `at`, decodes.
    fn mend(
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

    fn draw(&self, seed: u64, forced: HashMap<ShapeId, Choice>) -> Result<Node, String> {
        let mut maker = self.maker(Dice::seeded(seed));
        maker.forced = forced;
        let mut node = maker.any(Outline::ROOT);
        maker.forced.clear();
        let whole = (&Value::Null, &Pointer::default());
        match self.mend(&mut node, &mut maker, whole, &Limits::DEFAULT, TRIES) {
            Ok(()) => Ok(node),
            Err(Refusal { path, message }) => Err(format!(
                "\"{path}\" needs a hint: the type refused {TRIES} values there ({message}). \
                 Give it valid ones with `.with_hint(\"{path}\", strategy)`"
            )),
        }
    }
}

impl<C: Contract> Values<C> {
    /// Checks the [`response`](Self::response) for a fuzzer's bytes as [`fuzz`](super::fuzz) does.
    /// A fuzz target is then one line, whose inputs reach your rules:
    ///
    /// ```
    /// # use anteroom::{Request, Sources, inquiry::{Context, Inquiry}};
    /// # let context = Context { inquiry_id: "DEMO-042".parse()?, received_on: "2026-11-09".parse()? };
    /// # let (request, data) = (Request::<Inquiry>::new(context, Sources::new()), b"any bytes");
    /// // fuzz_target!(|data: &[u8]| ...
    /// anteroom::testing::values().fuzz(&request, data);
    /// # Ok::<(), anteroom::Fault>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If a rule does, if a guarantee does not hold, or if a hint's path is not in the type.
    pub fn fuzz(&self, request: &Request<C>, data: &[u8]) {
        assert_eq!(self.check_hints(), Ok(()));
        let response = self.response(request, data);
        assert_eq!(
            guarantees::hold(request, response.as_bytes()),
            Ok(()),
            "a guarantee does not hold"
        );
    }

    /// The JSON that a fuzzer's bytes stand for. The bytes choose each variant, length and value,
    /// and citations quote the request's sources. It is a valid `C` unless a path needs a hint.
    pub fn response(&self, request: &Request<C>, data: &[u8]) -> String {
        let mut maker = self.maker(Dice::reading(data));
        maker.sources = request.sources().iter().map(|(id, text, _)| (id, text)).collect();
        let mut node = maker.any(Outline::ROOT);
        // The same bytes must give the same response, whatever came before.
        self.accepted.take();
        // What stays refused is still an input, and shows the fuzzer the validator's code.
        let _ = self.mend(
            &mut node,
            &mut maker,
            (&Value::Null, &Pointer::default()),
            &C::LIMITS,
            FEW_TRIES,
        );
        node.to_json().to_string()
    }

    /// Other values for one path of a valid document, with each of which it still decodes: every
    /// variant and end there, and a few at random. It is empty if none was found.
    #[allow(dead_code)]
    pub(super) fn others(&self, document: &Value, path: &Pointer, seed: u64) -> Vec<Value> {
        let (mut maker, mut all) = (self.maker(Dice::seeded(seed)), Vec::new());
        let own = path.resolve(document);
        for choice in self.plan.places_at(path).into_iter().flat_map(|id| self.plan.choices(id)) {
            for end in [choice.end, None, None] {
                let mut node = maker.of(Choice { end, ..choice });
                if self
                    .mend(&mut node, &mut maker, (document, path), &C::LIMITS, FEW_TRIES)
                    .is_err()
                {
                    break;
                }
                let value = node.to_json();
                if own != Some(&value) && !all.contains(&value) {
                    all.push(value);
                }
            }
        }
        all
    }
}

impl<T: fmt::Debug + Serialize + DeserializeOwned + JsonSchema + 'static> Strategy for Values<T> {
    type Tree = Shrinking<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        self.check_hints()?;
        // A value depends on the seed alone, so that proptest can replay it, unless it shows
        // nothing new while the tour has places left.
        let seed = any::<u64>().new_tree(runner)?.current();
        let mut node = self.draw(seed, HashMap::new())?;
        let mut tour = self.tour.borrow_mut();
        let tour = tour.get_or_insert_with(|| Tour::new(&self.plan));
        if !tour.visit(&node) {
            node = self.draw(seed, tour.next(&self.plan))?;
            tour.visit(&node);
        }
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
