//! Values from a strategy of the user's, which shrink as that strategy's do.

use proptest::strategy::{BoxedStrategy, Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde::Serialize;
use serde_json::Value;

/// Simpler values that are offered for one value. A binary search over 64 bits has no more.
const MOST_SIMPLER: usize = 64;

#[derive(Clone)]
pub(super) struct Hint(BoxedStrategy<Option<Value>>);

/// A value with the way to it. A proptest tree cannot be cloned, so it is grown again to go on.
#[derive(Clone)]
pub(super) struct Hinted {
    pub value: Value,
    hint: Hint,
    seed: u64,
    /// For each `simplify` so far, how many `complicate` followed it.
    steps: Vec<usize>,
}

impl Hint {
    pub fn new(strategy: impl Strategy<Value: Serialize> + 'static) -> Self {
        Self(strategy.prop_map(|value| serde_json::to_value(value).ok()).boxed())
    }

    pub fn draw(&self, seed: u64) -> Option<Hinted> {
        let value = self.tree(seed)?.current()?;
        Some(Hinted { value, hint: self.clone(), seed, steps: Vec::new() })
    }

    fn tree(&self, seed: u64) -> Option<impl ValueTree<Value = Option<Value>>> {
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
        self.0.new_tree(&mut TestRunner::new_with_rng(Config::default(), rng)).ok()
    }
}

impl Hinted {
    /// What proptest would try next, each after the one before it has passed.
    pub fn simpler(&self) -> Vec<Self> {
        let Some(mut tree) = self.hint.tree(self.seed) else { return Vec::new() };
        for &count in &self.steps {
            tree.simplify();
            for _ in 0..count {
                tree.complicate();
            }
        }
        let mut all = Vec::new();
        for count in 0..MOST_SIMPLER {
            let has_moved = if count == 0 { tree.simplify() } else { tree.complicate() };
            if !has_moved {
                break;
            }
            let steps = self.steps.iter().copied().chain([count]).collect();
            all.extend(tree.current().map(|value| Self { value, steps, ..self.clone() }));
        }
        all
    }
}
