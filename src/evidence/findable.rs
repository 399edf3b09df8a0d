//! The types that the library can look for with no quote.

use super::occurrences::Spacing;
use super::query::{Query, Target};
use super::sought::Sought;
use crate::text::Decimal;
use crate::types::{
    Currency, Date, Iban, Identifier, Int, Matching, Money, Name, Pattern, Text, Time, Verbatim,
};

/// A value that can be looked for in the sources, inside a [`Found`](struct@crate::Found) or a
/// [`Labelled`](super::Labelled).
///
/// Numbers, [`Money`], [`Date`], [`Time`] and [`Currency`] are found in any spelling. Text must stand
/// in a source as whole tokens. For a type of your own, say which of these it is found as:
///
/// ```
/// use anteroom::evidence::{Findable, Query};
///
/// struct Sku(String);
///
/// impl Findable for Sku {
///     fn query(sku: Option<&Self>) -> Query {
///         String::query(sku.map(|sku| &sku.0))
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be looked for in a source",
    note = "numbers, measures, money, dates, times, currencies and text can; for a newtype of one, implement `Findable`, and for an enum, `Choice`"
)]
pub trait Findable {
    /// What to look for. With `None`, it stands for any value of this type.
    fn query(value: Option<&Self>) -> Query;
}

macro_rules! figures {
    ($([$($generics:tt)*] $type:ty => $target:ident($kind:expr), |$value:ident| $sought:expr;)*) => {$(
        impl<$($generics)*> Findable for $type {
            fn query(value: Option<&Self>) -> Query {
                Query::new(value.map(|$value| Target::$target($sought)), Target::$target($kind))
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty)*) => {figures! {$(
        [] $type => Count(Sought::Number(None)), |n| Sought::Number(i128::try_from(*n).ok().map(Decimal::integer));
    )*}};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

figures! {
    [] f32 => Figure(Sought::Number(None)), |n| Sought::Number(Decimal::parse(&n.to_string()));
    [] f64 => Figure(Sought::Number(None)), |n| Sought::Number(Decimal::of_f64(*n));
    [] Decimal => Figure(Sought::Number(None)), |n| Sought::Number(Some(*n));
    [const MIN: i64, const MAX: i64] Int<MIN, MAX> =>
        Count(Sought::Number(None)), |n| Sought::Number(Some(Decimal::integer(n.get())));
    [const MIN: i64, const MAX: i64, const DECIMALS: u32] Money<MIN, MAX, DECIMALS> =>
        Figure(Sought::Amount(None, DECIMALS)), |n| Sought::Amount(Some(Decimal::new(n.get().into(), DECIMALS)), DECIMALS);
    [] Date => Figure(Sought::Day(time::Date::MIN)), |date| Sought::Day(date.get());
    [] Time => Figure(Sought::Time(time::Time::MAX)), |time| Sought::Time(time.get());
    [] Currency => Figure(Sought::Currency("")), |currency| Sought::Currency(currency.as_str());
}

macro_rules! texts {
    ($([$($generics:tt)*] $type:ty => $spacing:ident, |$value:ident| $text:expr;)*) => {$(
        impl<$($generics)*> Findable for $type {
            fn query(value: Option<&Self>) -> Query {
                let target = |text: &str| Target::Text(text.into(), Spacing::$spacing);
                Query::new(value.map(|$value| target($text)), target(""))
            }
        }
    )*};
}

texts! {
    [] String => Words, |text| text;
    [const MIN: usize, const MAX: usize] Text<MIN, MAX> => Words, |text| text.as_ref();
    [] Iban => Iban, |iban| iban.as_str();
    [P: Pattern] Matching<P> => Words, |text| text.as_ref();
    [T: AsRef<str>] Verbatim<T> => Words, |text| text.0.as_ref();
    [T: AsRef<str>] Identifier<T> => Identifier, |text| text.0.as_ref();
    [T: AsRef<str>] Name<T> => Name, |text| text.0.as_ref();
}

/// A null is not looked for, unless it has a label.
impl<T: Findable> Findable for Option<T> {
    fn query(value: Option<&Self>) -> Query {
        T::query(value.and_then(Option::as_ref))
    }
}
