//! The text as a reader sees it, with the way back to the original.

use std::ops::Range;

/// What follows each cell of a table, and each line of cells. No figure or word reaches over them.
pub(super) const AFTER_CELL: &str = " | ";
pub(super) const AFTER_LINE: &str = "\n";

#[derive(Clone, Default)]
pub(super) struct Shown {
    pub text: String,
    /// Where the keys of JSON begin. Each stands once, after all values.
    pub keys_from: Option<usize>,
    pub json_numbers: Vec<Range<usize>>,
    pub unsure: Vec<Range<usize>>,
    /// In the order of both texts.
    pieces: Vec<Piece>,
}

/// The bytes of a copy correspond one by one. Any other piece corresponds only as a whole.
#[derive(Clone)]
struct Piece {
    shown: Range<usize>,
    original: Range<usize>,
    is_copy: bool,
}

impl Shown {
    /// Shows a stretch of the original as it is.
    pub fn copy(&mut self, original: &str, bytes: Range<usize>) {
        self.push(original.get(bytes.clone()).unwrap_or_default(), bytes, true);
    }

    /// Shows `text` in place of a stretch of the original.
    pub fn replace(&mut self, bytes: Range<usize>, text: &str) {
        self.push(text, bytes, false);
    }

    fn push(&mut self, text: &str, original: Range<usize>, is_copy: bool) {
        if !text.is_empty() {
            let shown = self.text.len()..self.text.len() + text.len();
            self.text.push_str(text);
            self.pieces.push(Piece { shown, original, is_copy });
        }
    }

    /// All that was shown since `start`, without the whitespace around it.
    pub fn trimmed_from(&self, start: usize) -> Range<usize> {
        let text = self.text.get(start..).unwrap_or_default().trim_start();
        let start = self.text.len() - text.len();
        start..start + text.trim_end().len()
    }

    pub fn to_original(&self, bytes: Range<usize>) -> Range<usize> {
        self.translate(bytes, |piece| (&piece.shown, &piece.original))
    }

    pub fn to_shown(&self, bytes: Range<usize>) -> Range<usize> {
        self.translate(bytes, |piece| (&piece.original, &piece.shown))
    }

    fn translate(
        &self,
        bytes: Range<usize>,
        sides: fn(&Piece) -> (&Range<usize>, &Range<usize>),
    ) -> Range<usize> {
        let first = self.pieces.partition_point(|piece| sides(piece).0.end <= bytes.start);
        let after = self.pieces.partition_point(|piece| sides(piece).0.start < bytes.end);
        let touched = self.pieces.get(first..after).unwrap_or_default();
        let Some((first, last)) = touched.first().zip(touched.last()) else { return 0..0 };
        let ((from, start), (to, end)) = (sides(first), sides(last));
        let skipped = if first.is_copy { bytes.start.saturating_sub(from.start) } else { 0 };
        let left = if last.is_copy { to.end.saturating_sub(bytes.end) } else { 0 };
        start.start + skipped..end.end - left
    }
}
