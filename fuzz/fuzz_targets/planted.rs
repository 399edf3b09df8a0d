//! Runaways that the oracle for work and memory must find. `PLANT` names one.

#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;

static PLANT: LazyLock<String> = LazyLock::new(|| std::env::var("PLANT").unwrap());

anteroom_fuzz::target!(|data| {
    for (at, _) in data.iter().enumerate().filter(|(_, byte)| **byte == b',') {
        let (before, after) = data.split_at(at);
        match PLANT.as_str() {
            // Far too little to pass the allowance, but quadratic.
            "copies" => drop(black_box(before[..at / 64].to_vec())),
            "reserves" => {
                let digits = after[1..].iter().take_while(|byte| byte.is_ascii_digit()).take(7);
                let count = digits.fold(0, |count, digit| count * 10 + usize::from(digit - b'0'));
                black_box(Vec::<u64>::with_capacity(count));
            }
            "nothing" => drop(black_box(after[..1].to_vec())),
            other => panic!("there is no plant {other:?}"),
        }
    }
});
