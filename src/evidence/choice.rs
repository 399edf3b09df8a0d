//! Enums that can be looked for: a variant is stated by its name, or by words that stand for it.

use std::any::TypeId;
use std::cmp::Reverse;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use serde::de::value::{Error, StrDeserializer};
use serde::de::{DeserializeOwned, Visitor};
use serde::{Deserializer, Serialize, forward_to_deserialize_any};

use super::occurrences::{Spacing, occurrences};
use super::query::{Query, Target};
use super::token_boundaries::split;
use super::{Findable, Mention, Passage, Stated};
use crate::text::is_negated_after;

/// Bytes on each side of a quote in which a longer phrase or a negation may stand.
const AROUND_A_QUOTE: usize = 120;

/// An enum of plain variants that can go in a [`Found`](struct@crate::Found), a [`Cited`](crate::Cited) or a
/// [`Labelled`](super::Labelled).
///
/// A variant is stated by its name in JSON, or by one of its [`words`](Self::words). Both are compared
/// as a [`Name`](crate::types::Name) is, except that a code of up to three capitals needs its capitals.
/// The longest phrase counts, so "premium economy" does not state `Economy`. Nor does "not economy".
///
/// ```
/// use anteroom::{Contract, Found, Request, Sources, evidence::Choice};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// enum Cabin { Economy, PremiumEconomy, Business }
///
/// impl Choice for Cabin {
///     fn words(&self) -> &'static [&'static str] {
///         match self {
///             Self::Economy => &["coach", "main cabin"],
///             Self::PremiumEconomy | Self::Business => &[],
///         }
///     }
/// }
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Seat {
///     cabin: Found<Cabin>,
/// }
/// # impl Contract for Seat { const NAME: &str = "seat"; const VERSION: u32 = 1; type Context = (); }
///
/// let request = Request::<Seat>::new((), Sources::new().user("chat", "Coach is fine."));
/// assert!(request.check(r#"{"cabin": "Economy"}"#)?.flags().is_empty());
/// assert!(!request.check(r#"{"cabin": "Business"}"#)?.flags().is_empty());
/// # Ok::<(), anteroom::Rejection>(())
/// ```
pub trait Choice: Serialize + DeserializeOwned + 'static {
    /// Further words and phrases that state this variant.
    fn words(&self) -> &'static [&'static str] {
        &[]
    }
}

/// The variants of one enum.
#[derive(Clone, Copy)]
pub(super) struct Variants {
    id: TypeId,
    /// Each phrase, after the name of its variant.
    phrases: fn() -> Vec<(String, &'static str)>,
}

impl PartialEq for Variants {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Variants {}

impl Hash for Variants {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

/// Where the variants of an enum stand in one text.
#[derive(Default)]
pub(super) struct Stands {
    /// In order, each with the name of its variant.
    pub places: Vec<(Range<usize>, String)>,
    /// The search ran out of budget.
    pub is_partial: bool,
}

impl Variants {
    fn of<T: Choice>() -> Self {
        Self { id: TypeId::of::<T>(), phrases: phrases::<T> }
    }

    pub fn find(self, text: &str) -> Stands {
        let is_code = |phrase: &str| phrase.len() <= 3 && !phrase.contains(char::is_lowercase);
        let (codes, names): (Vec<_>, _) =
            (self.phrases)().into_iter().partition(|it| is_code(it.1));
        let mut all = Stands::default();
        for (phrases, spacing) in [(codes, Spacing::Words), (names, Spacing::Name)] {
            let texts: Vec<_> = phrases.iter().map(|(_, phrase)| *phrase).collect();
            for ((name, _), found) in
                phrases.iter().zip(occurrences(text, &texts, spacing, false).iter())
            {
                all.places.extend(found.ranges.iter().map(|place| (place.clone(), name.clone())));
                all.is_partial |= found.is_partial;
            }
        }
        all.places.sort_by(|a, b| {
            (a.0.start, Reverse(a.0.end), &a.1).cmp(&(b.0.start, Reverse(b.0.end), &b.1))
        });
        all.places.dedup();
        // A phrase that two variants share states neither.
        let (mut kept, mut covered) = (Vec::new(), 0);
        for equal in all.places.chunk_by(|a, b| a.0 == b.0) {
            if let [(place, name)] = equal
                && covered < place.end
                && !is_negated_after(split(text, place.clone()).0)
            {
                kept.push((place.clone(), name.clone()));
            }
            covered = equal.iter().map(|(place, _)| place.end).fold(covered, usize::max);
        }
        Stands { places: kept, ..all }
    }
}

/// Its name in JSON. A variant that holds data has none, and so no text states it.
fn name_of(variant: &impl Serialize) -> Option<String> {
    serde_json::to_value(variant).ok()?.as_str().map(String::from)
}

fn phrases<T: Choice>() -> Vec<(String, &'static str)> {
    let mut spellings = Spellings(&[]);
    _ = T::deserialize(&mut spellings);
    let mut all = Vec::new();
    for &spelling in spellings.0 {
        let Ok(variant) = T::deserialize(StrDeserializer::<Error>::new(spelling)) else { continue };
        let Some(name) = name_of(&variant) else { continue };
        all.extend(variant.words().iter().chain([&spelling]).map(|&phrase| (name.clone(), phrase)));
    }
    all
}

/// Notes the names that an enum asks serde for.
struct Spellings(&'static [&'static str]);

impl<'de> Deserializer<'de> for &mut Spellings {
    type Error = Error;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.0 = variants;
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(serde::de::Error::custom("only the names are wanted"))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

#[diagnostic::do_not_recommend]
impl<T: Choice> Findable for T {
    fn query(value: Option<&Self>) -> Query {
        let target =
            |name: Option<String>| Target::Choice(name.unwrap_or_default(), Variants::of::<T>());
        Query::new(value.map(|value| target(name_of(value))), target(None))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Choice> Stated for T {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        let (text, quote, own) = (passage.source, &passage.quote, name_of(self));
        let is_edge = |at: &usize| text.is_char_boundary(*at);
        let start = (quote.start.saturating_sub(AROUND_A_QUOTE)..quote.start)
            .find(is_edge)
            .unwrap_or(quote.start);
        let end = (quote.end..=quote.end + AROUND_A_QUOTE).rfind(is_edge).unwrap_or(quote.end);
        let Stands { places, is_partial } = Variants::of::<T>().find(split(text, start..end).1);
        let quoted = places
            .into_iter()
            .filter(|(it, _)| start + it.start < quote.end && quote.start < start + it.end);
        let mention = |(place, name): (Range<usize>, String)| match Some(name) == own {
            true => Mention::Same,
            false => Mention::Other(format!(
                "\"{}\"",
                split(text, start + place.start..start + place.end).1
            )),
        };
        let unread =
            is_partial.then(|| Mention::Unclear("it is too repetitive to read in full".into()));
        Some(quoted.map(mention).chain(unread).collect())
    }
}
