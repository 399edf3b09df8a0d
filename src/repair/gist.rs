//! What an attempt that did not parse seems to say, to tell whether a retry only mended its syntax.
//!
//! The answer can force a review. It never accepts or refuses anything.

use crate::contract::Unwrapped;

/// The keys and values of a text's first object or array, without the syntax between them.
pub(super) struct Gist {
    /// Each word ends with a space, unless the text broke off in it.
    words: String,
    is_complete: bool,
}

impl Gist {
    pub fn of(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(Unwrapped::of(bytes).json);
        let (mut words, mut depth) = (String::new(), 0_usize);
        let (mut in_string, mut is_escaped) = (false, false);
        for c in text.chars().skip_while(|c| !matches!(c, '{' | '[')) {
            let is_syntax = match c {
                _ if std::mem::take(&mut is_escaped) => c == '"' || c == '\'',
                '\\' => {
                    is_escaped = true;
                    true
                }
                '"' => {
                    in_string = !in_string;
                    true
                }
                '{' | '[' | '}' | ']' => {
                    let step = if matches!(c, '{' | '[') { 1 } else { -1 };
                    depth = depth.saturating_add_signed(if in_string { 0 } else { step });
                    true
                }
                _ => c.is_whitespace() || matches!(c, ',' | ':' | '\''),
            };
            if !is_syntax {
                words.push(c);
            } else if !words.is_empty() && !words.ends_with(' ') {
                words.push(' ');
            }
            if depth == 0 {
                return Self { words, is_complete: true };
            }
        }
        Self { words, is_complete: false }
    }

    /// Whether a retry has the same words in the same order, as far as this attempt got.
    pub fn is_kept_by(&self, retry: &Self) -> bool {
        if self.is_complete {
            retry.words == self.words
        } else {
            retry.words.starts_with(&self.words)
        }
    }
}
