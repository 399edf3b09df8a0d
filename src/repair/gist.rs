//! What an attempt that did not parse seems to say, to tell whether a retry only mended its syntax.
//!
//! The answer can force a review. It never accepts or refuses anything.

use crate::contract::Unwrapped;

/// Stands for any run of quotes, commas, colons and spaces between two words.
const BREAK: char = '\0';

/// The keys, values and brackets of a text's first object or array.
pub(super) struct Gist {
    words: String,
    /// It broke off before its end.
    is_cut: bool,
}

impl Gist {
    /// Nothing, for a text that shows no sign of holding a value.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(Unwrapped::of(bytes).json);
        let Some(start) = text.find(['{', '[']) else {
            let has_values = text.contains(|c: char| c.is_numeric() || ":=\"".contains(c));
            return has_values.then(|| Self { words: text.trim().into(), is_cut: false });
        };
        let (mut words, mut depth) = (String::new(), 0_usize);
        let (mut quote, mut is_escaped) = (None, false);
        for c in text.get(start..)?.chars() {
            let was_escaped = std::mem::take(&mut is_escaped);
            let mut kept = c;
            match (quote, c) {
                _ if was_escaped => {}
                (_, '\\') => is_escaped = true,
                (None, '"' | '\'') => (quote, kept) = (Some(c), BREAK),
                (Some(open), _) if c == open => (quote, kept) = (None, BREAK),
                (Some(_), _) => {}
                (None, '{' | '[') => depth += 1,
                (None, '}' | ']') => depth = depth.saturating_sub(1),
                (None, _) if c.is_whitespace() || c == ',' || c == ':' => kept = BREAK,
                (None, _) => {}
            }
            let is_bracket = quote.is_none() && matches!(c, '{' | '[' | '}' | ']');
            if (is_bracket || kept == BREAK) && !words.ends_with(BREAK) {
                words.push(BREAK);
            }
            words.extend((kept != BREAK).then_some(kept));
            words.extend(is_bracket.then_some(BREAK));
            if depth == 0 {
                break;
            }
        }
        Some(Self { words, is_cut: depth != 0 })
    }

    /// Whether a later attempt says the same in the same order, as far as this one got.
    pub fn is_kept_by(&self, later: &[u8]) -> bool {
        Self::of(later).is_some_and(|later| match self.is_cut {
            true => later.words.starts_with(&self.words),
            false => later.words == self.words,
        })
    }
}
