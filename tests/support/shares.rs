//! How many fuzz inputs get past `parse` and `schema`, as bytes and as choices.

use anteroom::testing::values;
use anteroom::{Contract, Request, Stage};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// Of 2,000 copies of an example with one to four bytes replaced, added or removed: the percentage
/// that get past `schema` as they are, and the percentage that do as the choices of `values`.
pub fn shares<C: Contract>(request: &Request<C>, example: &str) -> (f64, f64) {
    const INPUTS: u32 = 2_000;
    let edits = proptest::collection::vec((any::<Index>(), any::<u8>(), 0..3), 1..=4);
    let (mut runner, mut raw, mut structured) = (TestRunner::deterministic(), 0, 0);
    let passes = |input: &[u8]| {
        u32::from(
            request.check(input).err().is_none_or(|rejection| rejection.stage() > Stage::Schema),
        )
    };
    for edits in (0..INPUTS).filter_map(|_| edits.new_tree(&mut runner).ok()) {
        let mut bytes = example.as_bytes().to_vec();
        for (at, byte, kind) in edits.current() {
            let at = at.index(bytes.len());
            bytes.splice(at..at + usize::from(kind != 0), (kind != 1).then_some(byte));
        }
        raw += passes(&bytes);
        structured += passes(values().response(request, &bytes).as_bytes());
    }
    let share = |count| f64::from(count) * 100.0 / f64::from(INPUTS);
    println!("{}: {}% as bytes, {}% as choices", C::NAME, share(raw), share(structured));
    (share(raw), share(structured))
}
