//! Finds the item at an offset of a text in a step or two.
//!
//! A table's check asks for a cell or a figure some twenty times a row. Binary searches over all of
//! them took an eighth of its time.

/// The bytes of text that one entry stands for.
const STRIDE: usize = 32;

/// For some items in the order of their offsets, how many come before each stride.
#[derive(Clone, Default)]
pub(super) struct OffsetIndex(Vec<u32>);

impl OffsetIndex {
    pub fn new(offsets: impl Iterator<Item = usize>) -> Self {
        let mut counts = Vec::new();
        for (count, offset) in (0..).zip(offsets) {
            counts.resize(counts.len().max(offset / STRIDE + 1), count);
        }
        Self(counts)
    }

    /// How many of the items that it was made for have an offset below `offset`.
    #[inline]
    pub fn count_before<T>(&self, items: &[T], offset: usize, of: impl Fn(&T) -> usize) -> usize {
        let count = |stride: usize| self.0.get(stride).map_or(items.len(), |&it| it as usize);
        let (from, to) = (count(offset / STRIDE), count(offset / STRIDE + 1));
        from + items.get(from..to).unwrap_or_default().partition_point(|item| of(item) < offset)
    }
}
