//! proptest strategies for the bounded types. Each favours its bounds, where faults tend to be.

use std::fmt::Debug;

use proptest::prelude::{Arbitrary, BoxedStrategy, Just, Strategy, any};
use proptest::{collection, prop_oneof};

use super::values::pattern::{matching, parse};
use crate::text::currencies;
use crate::types::{
    Currency, Date, Identifier, Int, List, Matching, Money, Pattern, Text, Time, True, Verbatim,
    Version,
};

/// How far above its minimum a generated length may be, so that a bound like `usize::MAX` is usable.
const LONGEST: usize = 1_024;

macro_rules! arbitrary {
    ($([$($generics:tt)*] $type:ty => $strategy:expr;)*) => {$(
        impl<$($generics)*> Arbitrary for $type {
            type Parameters = ();
            type Strategy = BoxedStrategy<Self>;

            fn arbitrary_with((): ()) -> BoxedStrategy<Self> {
                $strategy.prop_filter_map("outside the type's bounds", |value| value.try_into().ok()).boxed()
            }
        }
    )*};
}

arbitrary! {
    [const MIN: i64, const MAX: i64] Int<MIN, MAX> => integers(MIN, MAX);
    [const MIN: i64, const MAX: i64, const DECIMALS: u32] Money<MIN, MAX, DECIMALS> => integers(MIN, MAX);
    [const MIN: usize, const MAX: usize] Text<MIN, MAX> => lists(any::<char>().boxed(), MIN, MAX).prop_map(String::from_iter);
    [T: Arbitrary + 'static, const MIN: usize, const MAX: usize] List<T, MIN, MAX> => lists(any::<T>().boxed(), MIN, MAX);
    [T: Arbitrary + 'static] Verbatim<T> => any::<T>().prop_map(Verbatim);
    [T: Arbitrary + 'static] Identifier<T> => any::<T>().prop_map(Identifier);
    [P: Pattern + 'static] Matching<P> => parse(P::REGEX).and_then(|hir| matching(&hir, None, None)).map_or_else(|| any::<String>().boxed(), Strategy::boxed);
    [const N: u32] Version<N> => Just(u64::from(N));
    [] True => Just(true);
    [] Time => (0..24_u8, 0..60_u8, prop_oneof![Just(0), 0..60_u8]).prop_filter_map("no time", |(h, m, s)| Time::new(h, m, s).ok());
    [] Currency => (0..currencies().len()).prop_filter_map("no row", |at| Some(currencies().get(at)?.code.to_owned()));
    [] Date => (1..=9999, 1..=366_u16).prop_filter_map("not a leap year", |(y, d)| time::Date::from_ordinal_date(y, d).ok());
}

fn integers(min: i64, max: i64) -> impl Strategy<Value = i64> {
    prop_oneof![1 => Just(min), 1 => Just(max), 6 => min..=max]
}

fn lists<T: Debug + 'static>(
    item: BoxedStrategy<T>,
    min: usize,
    max: usize,
) -> impl Strategy<Value = Vec<T>> {
    let most = max.min(min.saturating_add(LONGEST));
    let of = |lengths| collection::vec(item.clone(), lengths);
    prop_oneof![1 => of(min..=min), 1 => of(most..=most), 6 => of(min..=most.min(min.saturating_add(16)))]
}
