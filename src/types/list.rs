use std::ops::Deref;

use schemars::{JsonSchema, json_schema};
use serde::Serialize;

use crate::Fault;
use crate::schema::self_checked;

/// A list of `MIN` to `MAX` items. It reads as a slice.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct List<T, const MIN: usize, const MAX: usize>(Vec<T>);

impl<T, const MIN: usize, const MAX: usize> List<T, MIN, MAX> {
    const POSSIBLE: () = assert!(MIN <= MAX, "no list is that long and that short");

    /// Checks the length.
    ///
    /// # Errors
    ///
    /// A [`Fault`] that names the bounds.
    #[inline]
    pub fn new(items: Vec<T>) -> Result<Self, Fault> {
        let () = Self::POSSIBLE;
        match (MIN..=MAX).contains(&items.len()) {
            true => Ok(Self(items)),
            false => Err(Fault::bounds("a number of items", MIN as i128, MAX as i128)),
        }
    }
}

impl<T, const MIN: usize, const MAX: usize> TryFrom<Vec<T>> for List<T, MIN, MAX> {
    type Error = Fault;

    #[inline]
    fn try_from(items: Vec<T>) -> Result<Self, Fault> {
        Self::new(items)
    }
}

impl<T, const MIN: usize, const MAX: usize> From<List<T, MIN, MAX>> for Vec<T> {
    fn from(list: List<T, MIN, MAX>) -> Self {
        list.0
    }
}

impl<T, const MIN: usize, const MAX: usize> Deref for List<T, MIN, MAX> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const MIN: usize, const MAX: usize> IntoIterator for List<T, MIN, MAX> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, T, const MIN: usize, const MAX: usize> IntoIterator for &'a List<T, MIN, MAX> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

deserialize_checked!([T: serde::Deserialize<'de>, const MIN: usize, const MAX: usize] List<T, MIN, MAX>, Vec<T>);
inline_schema!(
    [T: JsonSchema, const MIN: usize, const MAX: usize] List<T, MIN, MAX>,
    format!("List_of_{}_{MIN}_{MAX}", T::schema_name()),
    |generator| {
        let () = Self::POSSIBLE;
        let items = generator.subschema_for::<T>();
        self_checked(generator, json_schema!({"type": "array", "items": items, "minItems": MIN, "maxItems": MAX}))
    }
);
