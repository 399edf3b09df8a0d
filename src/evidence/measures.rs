//! How a [`Measure`] is looked for.

use super::query::{Query, Target};
use super::sought::Sought;
use super::{Findable, Mention, Passage, Stated};
use crate::text::{Decimal, Size};
use crate::types::unit::Unit;
use crate::types::{Int, Measure};

/// A type that can count a unit: an integer, a float or a decimal.
#[diagnostic::on_unimplemented(message = "a `Measure` cannot hold `{Self}`, which is no number")]
pub trait Count: Findable {}

macro_rules! counts {
    ($($type:ty)*) => {$(impl Count for $type {})*};
}

counts!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64 Decimal);
impl<const MIN: i64, const MAX: i64> Count for Int<MIN, MAX> {}
#[cfg(feature = "rust_decimal")]
impl Count for rust_decimal::Decimal {}

fn sought<T: Count, U: Unit>(measure: Option<&Measure<T, U>>) -> Sought {
    let count = measure.and_then(|measure| match T::query(Some(measure)).target.sought()? {
        Sought::Number(count) => count,
        _ => None,
    });
    let in_unit =
        |unit: Size| Sought::Measure(count.and_then(|n| n.product(unit.in_base_unit)), unit);
    Size::of(U::ID).map_or(Sought::Number(None), in_unit)
}

impl<T: Count, U: Unit> Findable for Measure<T, U> {
    fn query(value: Option<&Self>) -> Query {
        let target = |value| Target::Figure(sought::<T, U>(value));
        Query::new(value.map(|value| target(Some(value))), target(None))
    }
}

impl<T: Count, U: Unit> Stated for Measure<T, U> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        passage.compare(sought(Some(self)))
    }
}
