//! Values in the setting of a contract: under its limits, beside its sources, or inside an example.

use serde_json::Value;

use super::generator::Generator;
use super::node::Choice;
use super::random::Random;
use super::retry::Refusal;
use super::shrink::Shrinking;
use super::strategy::Values;
use crate::contract::{Contract, Request};
use crate::rejection::Pointer;
use crate::schema::{Outline, ShapeId};
use crate::testing::guarantees;
use crate::testing::paths::declared;

/// Refusals at one place after which a value is done without, where many are made.
const FEW_TRIES: usize = 64;
/// The same for the one value that stands for a variant. Each try decodes the whole example.
const VARIANT_TRIES: usize = 512;

impl<C: Contract> Values<C> {
    /// Checks the [`response`](Self::response) for a fuzzer's bytes as [`fuzz`](crate::testing::fuzz)
    /// does. A fuzz target is then one line, whose inputs reach your rules:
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
        guarantees::fuzz(request, self.response(request, data).as_bytes());
    }

    /// The JSON that a fuzzer's bytes stand for. The bytes choose each variant, length and value,
    /// and citations quote the request's sources. It is a valid `C` unless a path needs a hint.
    pub fn response(&self, request: &Request<C>, data: &[u8]) -> String {
        let mut generator = self.quoting(request, Random::reading(data));
        let mut node = generator.any(Outline::ROOT);
        // What stays refused is still an input, and shows the fuzzer the validator's code.
        let whole = (&Value::Null, &Pointer::default());
        let _ = self.until_valid(&mut node, &mut generator, whole, &C::LIMITS, FEW_TRIES);
        node.to_json().to_string()
    }

    /// The next valid response of a run that reaches every variant and end.
    pub(in crate::testing) fn next_response(
        &self,
        request: &Request<C>,
        seed: u64,
    ) -> Result<Shrinking<Value>, Refusal> {
        let node =
            self.next(|| self.quoting(request, Random::seeded(seed)), &C::LIMITS, FEW_TRIES)?;
        let decode = |json: &Value| C::LIMITS.decode_value::<C>(json).ok().map(|_| json.clone());
        Ok(Shrinking::new(self.plan.clone(), self.hints.clone(), node, decode))
    }

    fn quoting<'a>(&'a self, request: &'a Request<C>, random: Random<'a>) -> Generator<'a> {
        let mut generator = self.generator(random);
        generator.sources = request.sources().iter().map(|(id, text, _)| (id, text)).collect();
        generator
    }

    /// Notes a valid value of a branch, to fall back on where the type refuses made-up ones.
    pub(in crate::testing) fn learn(&self, branch: ShapeId, value: &Value) {
        self.examples.borrow_mut().entry(branch).or_insert_with(|| value.clone());
    }

    /// A small value of one branch, with which at `path` a valid document still decodes.
    pub(in crate::testing) fn variant(
        &self,
        document: &Value,
        path: &Pointer,
        (declared, branch): (ShapeId, ShapeId),
        seed: u64,
    ) -> Result<Value, Refusal> {
        let mut generator = self.generator(Random::seeded(seed));
        let mut node = generator.small(Choice { declared, branch, end: None });
        self.until_valid(&mut node, &mut generator, (document, path), &C::LIMITS, VARIANT_TRIES)?;
        Ok(node.to_json())
    }

    /// Other values for one path of a valid document, with each of which it still decodes: every
    /// variant and end there, and a few at random. It is empty if none was found.
    pub(in crate::testing) fn others(
        &self,
        request: &Request<C>,
        document: &Value,
        path: &Pointer,
        seed: u64,
    ) -> Vec<Value> {
        let (mut generator, mut all) = (self.quoting(request, Random::seeded(seed)), Vec::new());
        let own = path.resolve(document);
        for choice in
            declared(&self.plan.outline, path).into_iter().flat_map(|id| self.plan.choices(id))
        {
            for end in [choice.end, None, None] {
                let mut node = generator.of(Choice { end, ..choice });
                if self
                    .until_valid(&mut node, &mut generator, (document, path), &C::LIMITS, FEW_TRIES)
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
