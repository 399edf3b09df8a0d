//! Compares text that must stand in its quote as it is.

use super::edges::{is_cut, split};
use super::fold::Folded;
use super::{Mention, Passage, Stated};
use crate::types::Verbatim;

/// The text must stand in the quote as a whole token. Another token that differs from it only in
/// its digits is a rival.
impl<T: AsRef<str>> Stated for Verbatim<T> {
    fn mentions(&self, passage: &Passage) -> Option<Vec<Mention>> {
        let around = passage.widened(|c| !c.is_whitespace());
        let (before, quote, after) = split(
            passage.source.get(around.clone())?,
            passage.quote.start - around.start..passage.quote.end - around.start,
        );
        let even = |text: &str| if passage.fold { Folded::new(text).text } else { text.to_owned() };
        let (before, quote, wanted) = (even(before), even(quote), even(self.0.as_ref()));
        let text = [&*before, &*quote, &*even(after)].concat();
        let mask = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
        let (masked, shape) = (mask(&text), mask(&wanted));

        let alike = masked.match_indices(&shape).filter(|_| !crate::types::is_blank(&wanted));
        let mentions = alike.filter_map(|(start, _)| {
            let (left, token, right) = split(&text, start..start + shape.len());
            let in_quote = start < before.len() + quote.len() && before.len() < start + shape.len();
            let is_cut = is_cut(token.chars(), left.chars().rev())
                || is_cut(token.chars().rev(), right.chars());
            (in_quote && !is_cut)
                .then(|| if token == wanted { Mention::Same } else { Mention::Other(token.into()) })
        });
        Some(mentions.collect())
    }
}
