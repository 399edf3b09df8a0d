//! The source of every choice: a fuzzer's bytes while they last, and then proptest's generator.

use std::cell::RefCell;
use std::rc::Rc;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestRunner};
use serde_json::Value;

use super::node::Content;

pub(in crate::testing) struct Random<'a> {
    bytes: &'a [u8],
    runner: TestRunner,
    /// It takes the first option of each choice, and the simplest value of each strategy.
    is_simplest: bool,
}

impl<'a> Random<'a> {
    pub fn seeded(seed: u64) -> Self {
        Self { bytes: &[], runner: runner(seed), is_simplest: false }
    }

    /// One byte decides one small choice, so that a small change to the bytes is one to the value.
    /// proptest's own `PassThrough` halves the bytes at each union, and so soon has none.
    pub fn reading(bytes: &'a [u8]) -> Self {
        Self { bytes, ..Self::seeded(bytes.len() as u64) }
    }

    pub fn simplest() -> Self {
        Self { is_simplest: true, ..Self::seeded(0) }
    }

    /// A value of a strategy, with the tree that shrinks it. It is null if the strategy gives none.
    pub(super) fn draw(
        &mut self,
        strategy: impl Strategy<Value: Into<Value>> + 'static,
    ) -> Content {
        let mut own = (!self.bytes.is_empty()).then(|| runner(self.up_to(u16::MAX.into())));
        let strategy = strategy.prop_map(Into::<Value>::into);
        let Ok(mut tree) = strategy.new_tree(own.as_mut().unwrap_or(&mut self.runner)) else {
            return Content::Given(Value::Null);
        };
        while self.is_simplest && tree.simplify() {}
        Content::Drawn(tree.current(), Rc::new(RefCell::new(tree)))
    }

    /// A number from 0 to `most`.
    pub fn up_to(&mut self, most: u64) -> u64 {
        let width = (u64::BITS - most.leading_zeros()).div_ceil(8) as usize;
        match self.bytes.split_at_checked(width) {
            Some((bytes, rest)) => {
                self.bytes = rest;
                let read = bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
                most.checked_add(1).map_or(read, |count| read % count)
            }
            None if self.is_simplest => 0,
            None => (0..=most).new_tree(&mut self.runner).map_or(0, |tree| tree.current()),
        }
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.up_to(most.saturating_sub(least) as u64) as usize
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count.saturating_sub(1))
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) + 1 == count
    }

    pub fn pick<'t, T>(&mut self, options: &'t [T]) -> Option<&'t T> {
        options.get(self.below(options.len()))
    }
}

fn runner(seed: u64) -> TestRunner {
    TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(seed),
        rng_algorithm: RngAlgorithm::XorShift,
        failure_persistence: None,
        ..Config::default()
    })
}
