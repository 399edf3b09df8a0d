//! The oracle for work and memory that every target shares. It counts allocations, and the steps
//! that a check takes over a source's structure, so an input gets the same verdict on any machine.
//! Any other loop is left to libFuzzer's timeout.

use std::hash::{DefaultHasher, Hasher};

/// What is counted, its allowance for an empty input, and its allowance for each byte.
const MEASURES: [(&str, u64, u64); 4] = [
    ("allocations", 50_000, 200),
    ("bytes allocated", 4 << 20, 16 << 10),
    ("bytes held at once", 1 << 20, 2 << 10),
    ("steps", 1 << 20, 4 << 10),
];
/// One input in this many is also stretched.
const STRETCHED: u64 = 256;
/// Bytes that stretching adds. A step multiplies a linear cost by 4, and a quadratic one by 16.
const STEPS: [usize; 4] = [512, 2 << 10, 8 << 10, 32 << 10];
/// A runaway grows by more than these from step to step. A buffer that doubles can reach 10.
const GROWTH: [u64; 3] = [6, 6, 11];
/// For each added byte at the last step, a count up to these is no runaway, however it has grown.
/// Stretching can cut a check short, and what is then left over the plain input's count is noise.
const NOISE: Cost = [1, 16, 16, 64];

type Cost = [u64; 4];

/// Runs a target on an input.
///
/// # Panics
///
/// If the input costs more than its size allows, or if repeating a part of it makes the cost grow
/// faster than the size.
pub fn bounded(input: &[u8], target: fn(&[u8])) {
    let cost = within_allowance(input, target);
    let mut hasher = DefaultHasher::new();
    hasher.write(input);
    let hash = hasher.finish();
    if hash.is_multiple_of(STRETCHED) && !input.is_empty() {
        grows_linearly(input, cost, (hash / STRETCHED) as usize, target);
    }
}

fn measure(input: &[u8], target: fn(&[u8])) -> Cost {
    let before = steps();
    let counted = allocation_counter::measure(|| target(input));
    [counted.count_total, counted.bytes_total, counted.bytes_max, steps() - before]
}

/// The library counts them only with debug assertions, which `fuzz/run` turns on.
fn steps() -> u64 {
    #[cfg(debug_assertions)]
    return anteroom::steps();
    #[cfg(not(debug_assertions))]
    0
}

fn within_allowance(input: &[u8], target: fn(&[u8])) -> Cost {
    let size = input.len() as u64;
    let excess = |cost: Cost| {
        MEASURES.into_iter().zip(cost).find(|((_, base, each), spent)| *spent > base + each * size)
    };
    let mut cost = measure(input, target);
    if excess(cost).is_some() {
        // The first run may have filled a cache.
        cost = measure(input, target);
    }
    if let Some(((name, ..), spent)) = excess(cost) {
        panic!("runaway: {spent} {name} for {size} bytes");
    }
    cost
}

/// Repeats a part that runs from some byte to a later copy of that byte. That is often a whole
/// line, word or list item.
fn grows_linearly(input: &[u8], plain: Cost, choice: usize, target: fn(&[u8])) {
    let (head, tail) = input.split_at(choice % input.len());
    let ends = (1..tail.len()).filter(|&at| tail[at] == tail[0]);
    let part = &tail[..ends.take(1 + (choice >> 24) % 3).last().unwrap_or(1)];
    let mut extras = Vec::<Cost>::new();
    let mut suspects = vec![0, 1, 2, 3];
    for step in STEPS {
        let copies = STEPS[0].div_ceil(part.len()) * (step / STEPS[0]);
        let cost = within_allowance(&[head, &part.repeat(copies), tail].concat(), target);
        let extra = [0, 1, 2, 3].map(|at| cost[at].saturating_sub(plain[at]));
        if let Some(last) = extras.last() {
            suspects.retain(|&at| extra[at] > GROWTH[extras.len() - 1] * last[at].max(1));
        }
        if suspects.is_empty() {
            return;
        }
        extras.push(extra);
    }
    let is_large = |&at: &usize| extras[3][at] > NOISE[at] * STEPS[3] as u64;
    let Some(suspect) = suspects.into_iter().find(is_large) else { return };
    let (name, ..) = MEASURES[suspect];
    let counts: Vec<_> = extras.iter().map(|extra| extra[suspect]).collect();
    let (part, at) = (part.escape_ascii(), head.len());
    panic!("runaway: {counts:?} more {name} for {STEPS:?} more bytes of \"{part}\" at {at}");
}
