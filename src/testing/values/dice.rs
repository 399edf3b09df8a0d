//! The source of every choice: a fuzzer's bytes while they last, and then a seeded generator.

pub(super) struct Dice<'a> {
    tape: &'a [u8],
    /// `None` always gives zero, which is the simplest option of each choice.
    state: Option<u64>,
}

impl<'a> Dice<'a> {
    pub fn seeded(seed: u64) -> Self {
        Self { tape: &[], state: Some(seed) }
    }

    /// One byte decides one small choice, so that a small change to the bytes is one to the value.
    pub fn reading(tape: &'a [u8]) -> Self {
        Self { tape, state: Some(tape.len() as u64) }
    }

    pub fn zeros() -> Self {
        Self { tape: &[], state: None }
    }

    /// A number from 0 to `most`.
    pub fn up_to(&mut self, most: u64) -> u64 {
        let width = (u64::BITS - most.leading_zeros()).div_ceil(8) as usize;
        let drawn = match self.tape.split_at_checked(width) {
            Some((bytes, rest)) => {
                self.tape = rest;
                bytes.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
            }
            None => self.state.as_mut().map_or(0, split_mix),
        };
        most.checked_add(1).map_or(drawn, |count| drawn % count)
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

/// The SplitMix64 generator.
fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}
