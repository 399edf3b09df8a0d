//! Numbers within their bounds.

use proptest::num::i128::BinarySearch;
use proptest::strategy::{NewTree, Strategy};
use proptest::test_runner::TestRunner;
use serde_json::Number;

use super::node::{Content, HIGH, LOW};
use super::random::Random;
use crate::schema::Rule;

/// This number, which proptest shrinks towards 0. A range would not start at one of its ends.
#[derive(Debug)]
pub(super) struct ShrinkingFrom(pub i128);

impl Strategy for ShrinkingFrom {
    type Tree = BinarySearch;
    type Value = i128;

    fn new_tree(&self, _: &mut TestRunner) -> NewTree<Self> {
        Ok(BinarySearch::new(self.0))
    }
}

pub(super) fn integer<'r>(
    rules: impl Iterator<Item = &'r Rule>,
    end: Option<usize>,
    random: &mut Random,
) -> Content {
    // A `Value` holds no wider integer.
    let (mut min, mut max, mut step) = (i128::from(i64::MIN), i128::from(u64::MAX), 1);
    let whole = |limit: &Number, round: fn(f64) -> f64| {
        let wide = limit.as_i128().or(limit.as_f64().map(|float| round(float) as i128));
        wide.unwrap_or_default().clamp(-1 << 65, 1 << 65)
    };
    for rule in rules {
        match rule {
            Rule::Minimum { limit, exclusive: true } => min = min.max(whole(limit, f64::floor) + 1),
            Rule::Minimum { limit, .. } => min = min.max(whole(limit, f64::ceil)),
            Rule::Maximum { limit, exclusive: true } => max = max.min(whole(limit, f64::ceil) - 1),
            Rule::Maximum { limit, .. } => max = max.min(whole(limit, f64::floor)),
            Rule::MultipleOf(of) => step = whole(of, f64::ceil).max(1),
            _ => {}
        }
    }
    let (min, max) = (-(-min).div_euclid(step), max.div_euclid(step));
    let steps = match end {
        Some(LOW) => min,
        Some(HIGH) => max,
        _ => within(min, max.max(min), random),
    };
    let simplest = 0.min(max).max(min);
    random.draw(
        ShrinkingFrom(steps - simplest)
            .prop_map(move |more| Number::from_i128((simplest + more) * step)),
    )
}

/// Small numbers are as likely as large ones, since rules and validators mostly turn on those.
fn within(min: i128, max: i128, random: &mut Random) -> i128 {
    let reach =
        random.pick(&[10, 100, 1_000, 100_000, 1 << 33, 1 << 64, 1 << 64]).map_or(0, |&n: &i128| n);
    let origin = 0.clamp(min, max);
    let is_below = origin == max || (origin > min && random.one_in(3));
    let room = if is_below { origin - min } else { max - origin };
    let distance = i128::from(random.up_to(u64::try_from(room.min(reach)).unwrap_or(u64::MAX)));
    if is_below { origin - distance } else { origin + distance }
}

pub(super) fn float<'r>(
    rules: impl Iterator<Item = &'r Rule>,
    single: bool,
    end: Option<usize>,
    random: &mut Random,
) -> Content {
    // An `f32` is written with its own shortest digits.
    let widen = |narrow: f32| narrow.to_string().parse().unwrap_or_default();
    let above = |n: f64| if single { widen((n as f32).next_up()) } else { n.next_up() };
    let largest = if single { widen(f32::MAX) } else { f64::MAX };
    let (mut min, mut max, mut step) = (-largest, largest, None);
    for rule in rules {
        let float = |limit: &Number| limit.as_f64().unwrap_or_default();
        match rule {
            Rule::Minimum { limit, exclusive: true } => min = min.max(above(float(limit))),
            Rule::Minimum { limit, .. } => min = min.max(float(limit)),
            Rule::Maximum { limit, exclusive: true } => max = max.min(-above(-float(limit))),
            Rule::Maximum { limit, .. } => max = max.min(float(limit)),
            Rule::MultipleOf(of) => step = of.as_f64(),
            _ => {}
        }
    }
    let mut number = match end {
        Some(LOW) => min,
        Some(HIGH) => max,
        _ => {
            let scale = random.pick(&[1.0, 100.0, 100.0, 1e6]).map_or(1.0, |&scale| scale);
            let cut = |bound: f64| (bound * scale).clamp(-1e18, 1e18);
            let (least, most) = (cut(min).ceil() as i128, cut(max).floor() as i128);
            match within(least, most.max(least), random) as f64 / scale {
                round if (min..=max).contains(&round) => round,
                _ => min + (max - min) * random.up_to(255) as f64 / 255.0,
            }
        }
    };
    if let Some(step) = step {
        let steps = (number / step).round().max((min / step).ceil()).min((max / step).floor());
        // Three tenths are 0.3, which 3.0 * 0.1 is not.
        number = format!("{:.14e}", steps * step).parse().unwrap_or(number);
    }
    // It shrinks in hundredths, since halving the largest double takes a thousand steps.
    let hundredths = |x: f64| (x * 100.0).clamp(-1e15, 1e15).ceil() as i128;
    let simplest = hundredths(0_f64.min(max).max(min));
    let start = hundredths(number) - simplest;
    random.draw(ShrinkingFrom(start).prop_map(move |more| {
        let number = if more == start { number } else { (simplest + more) as f64 / 100.0 };
        if single { widen(number as f32) } else { number }
    }))
}
