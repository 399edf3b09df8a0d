//! How each kind of value is recognised in a quote.

use super::sought::Sought;
use super::{Passage, Query};
use crate::text::Decimal;
use crate::types::{Currency, Date, Int, Matching, Money, Text, Time, True};

/// How one thing that a passage states relates to the proposed value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mention {
    /// It is the value.
    Same,
    /// It is another value, shown to the reviewer as this text.
    Other(String),
    /// It may be the value and may not, for the reason in this text.
    Unclear(String),
}

/// A value that can be looked for in its quote.
///
/// Integers, floats, [`Int`], [`Money`], [`Date`], [`Time`], [`Currency`] and [`Verbatim`](crate::types::Verbatim) are compared. Other text may hold no
/// figure that its source lacks. Booleans only need their quote to exist, which is also what an empty `impl` gives your own type.
///
/// ```
/// use anteroom::evidence::{Mention, Passage, Stated};
///
/// #[derive(Clone, Copy, PartialEq)]
/// enum Size { Small, Large }
///
/// impl Stated for Size {
///     fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
///         let words = passage.text().split(|c: char| !c.is_alphabetic());
///         let sizes = words.filter_map(|word| match word {
///             "small" => Some((Size::Small, word)),
///             "large" => Some((Size::Large, word)),
///             _ => None,
///         });
///         let mention = |(size, word): (Size, &str)| {
///             if size == *self { Mention::Same } else { Mention::Other(word.into()) }
///         };
///         Some(sizes.map(mention).collect())
///     }
/// }
/// ```
pub trait Stated {
    /// Each value of this kind that the passage states, or `None` if this kind is not compared.
    fn mentions(&self, passage: &Passage<'_>) -> Option<Vec<Mention>> {
        let _ = passage;
        None
    }

    /// How a reviewer should see the value, if not as its JSON. Money shows 1299 as 12.99.
    fn label(&self) -> Option<String> {
        None
    }

    /// The value's words, if it is free text such as a summary. It is flagged if they hold a figure
    /// that its sources lack.
    fn free_text(&self) -> Option<&str> {
        None
    }

    /// For [`Labelled`](super::Labelled), which is judged against whole sources.
    #[doc(hidden)]
    fn labelled_query(&self) -> Option<Query> {
        None
    }

    /// The same for a null in its place.
    #[doc(hidden)]
    fn labelled_null() -> Option<Query>
    where
        Self: Sized,
    {
        None
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Stated for $type {
            fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
                passage.compare(Sought::Number(i128::try_from(*self).ok().map(Decimal::integer)))
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

impl Stated for f32 {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        passage.compare(Sought::Number(Decimal::parse(&self.to_string())))
    }
}

impl Stated for f64 {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        passage.compare(Sought::Number(Decimal::of_f64(*self)))
    }
}

impl<const MIN: i64, const MAX: i64> Stated for Int<MIN, MAX> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        self.get().mentions(passage)
    }
}

impl<const MIN: i64, const MAX: i64, const DECIMALS: u32> Stated for Money<MIN, MAX, DECIMALS> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        passage.compare(Sought::Amount(Some(Decimal::new(self.get().into(), DECIMALS)), DECIMALS))
    }

    fn label(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl Stated for Date {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        passage.compare(Sought::Day(self.get()))
    }
}

impl Stated for Time {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        passage.compare(Sought::Time(self.get()))
    }
}

impl Stated for Currency {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        passage.compare(Sought::Currency(self.as_str()))
    }
}

/// An unknown value is not compared.
impl<T: Stated> Stated for Option<T> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        self.as_ref()?.mentions(passage)
    }

    fn label(&self) -> Option<String> {
        self.as_ref()?.label()
    }

    fn free_text(&self) -> Option<&str> {
        self.as_ref()?.free_text()
    }

    fn labelled_query(&self) -> Option<Query> {
        self.as_ref().map_or_else(T::labelled_null, T::labelled_query)
    }
}

impl Stated for String {
    fn free_text(&self) -> Option<&str> {
        Some(self)
    }
}

impl Stated for bool {}
impl Stated for True {}
impl<P> Stated for Matching<P> {}

impl<const MIN: usize, const MAX: usize> Stated for Text<MIN, MAX> {
    fn free_text(&self) -> Option<&str> {
        Some(self.as_str())
    }
}
