//! Splits the surroundings of a quote into digits, words and marks.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{dates, words};
use crate::evidence::fold::plain;

/// Bytes by which the surroundings may reach past each end of a quote. No figure is longer.
const MAX_REACH: usize = 300;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Digits,
    /// Digits that are not ASCII, fractions and superscripts.
    Numeral,
    Word,
    Mark(char),
    Space,
}

/// What stands between a token and the one before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gap {
    None,
    /// One space, as may stand between groups of digits.
    Narrow,
    Wide,
    NewLine,
}

struct Token<'a> {
    class: Class,
    gap: Gap,
    span: Range<usize>,
    /// A word is in lower case and NFKC, with `ae`, `oe`, `ue` and `ss` as they were written.
    text: Cow<'a, str>,
}

/// Every accessor takes any index, and finds nothing outside the tokens.
pub(super) struct Tokens<'a> {
    source: &'a str,
    list: Vec<Token<'a>>,
    pub names_month: bool,
}

/// Characters that cannot be seen, and so must not split "18" into two numbers.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}')
}

fn class(c: char) -> Class {
    match c {
        '0'..='9' | '０'..='９' => Class::Digits,
        'a'..='z' | 'A'..='Z' => Class::Word,
        _ if c.is_whitespace() => Class::Space,
        _ if c.is_ascii() => Class::Mark(c),
        _ if c.is_numeric() => Class::Numeral,
        // Chinese and Japanese put digits straight after a word, which does not make them a code.
        '\u{2E80}'.. => Class::Mark(c),
        _ if c.is_alphabetic() || is_combining_mark(c) => Class::Word,
        _ => Class::Mark(plain(c)),
    }
}

impl<'a> Tokens<'a> {
    /// The tokens of a quote, and outward up to the first word that cannot be part of a figure.
    pub fn around(source: &'a str, quote: Range<usize>) -> Self {
        let (before, after) = (source.get(..quote.start), source.get(quote.end..));
        let start = quote.start - reach(before.unwrap_or_default(), true);
        let end = quote.end + reach(after.unwrap_or_default(), false);
        let text = source.get(start..end).unwrap_or_default();

        let mut list: Vec<Token> = Vec::with_capacity(text.len() / 3);
        let mut gap = Gap::NewLine;
        for (at, c) in text.char_indices().filter(|(_, c)| !is_invisible(*c)) {
            let (class, span) = (class(c), start + at..start + at + c.len_utf8());
            match (class, list.last_mut()) {
                (Class::Space, _) => {
                    gap = match (gap, c) {
                        (Gap::NewLine, _) | (_, '\n' | '\r') => Gap::NewLine,
                        (Gap::None, ' ' | '\u{A0}' | '\u{2007}' | '\u{2009}' | '\u{202F}') => {
                            Gap::Narrow
                        }
                        _ => Gap::Wide,
                    };
                    continue;
                }
                (Class::Digits | Class::Word, Some(last))
                    if gap == Gap::None && last.class == class =>
                {
                    last.span.end = span.end;
                }
                _ => list.push(Token { class, gap, span, text: Cow::Borrowed("") }),
            }
            gap = Gap::None;
        }
        for token in &mut list {
            token.text = even(source.get(token.span.clone()).unwrap_or_default());
        }
        let names_month = list.iter().any(|token| dates::month(&token.text).is_some());
        Self { source, list, names_month }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    fn of(&self, at: usize, class: Class) -> Option<&str> {
        self.list.get(at).filter(|token| token.class == class).map(|token| &*token.text)
    }

    pub fn digits(&self, at: usize) -> Option<&str> {
        self.of(at, Class::Digits)
    }

    pub fn word(&self, at: usize) -> Option<&str> {
        self.of(at, Class::Word)
    }

    pub fn is_numeral(&self, at: usize) -> bool {
        self.of(at, Class::Numeral).is_some()
    }

    pub fn is_word(&self, at: usize, among: &[&str]) -> bool {
        self.word(at).is_some_and(|word| among.contains(&word))
    }

    pub fn mark(&self, at: usize) -> Option<char> {
        if let Class::Mark(mark) = self.list.get(at)?.class { Some(mark) } else { None }
    }

    pub fn gap(&self, at: usize) -> Gap {
        self.list.get(at).map_or(Gap::NewLine, |token| token.gap)
    }

    pub fn touches(&self, at: usize) -> bool {
        self.gap(at) == Gap::None
    }

    /// Whether this mark stands directly after the token before it.
    pub fn has_mark(&self, at: usize, mark: char) -> bool {
        self.touches(at) && self.mark(at) == Some(mark)
    }

    /// Whether this is a hyphen, not a dash, directly after the token before it.
    pub fn is_hyphen(&self, at: usize) -> bool {
        self.has_mark(at, '-') && !matches!(self.written(at..at + 1), "–" | "—")
    }

    /// The digits in "-01", if this is a mark with digits directly on both sides of it.
    pub fn joined(&self, at: usize) -> Option<(char, &str)> {
        self.mark(at).zip(self.digits(at + 1)).filter(|_| self.touches(at) && self.touches(at + 1))
    }

    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let start = self.list.get(tokens.start).map_or(0, |token| token.span.start);
        start..self.list.get(tokens.end.wrapping_sub(1)).map_or(start, |token| token.span.end)
    }

    /// The tokens as the source spells them.
    pub fn written(&self, tokens: Range<usize>) -> &'a str {
        self.source.get(self.span(tokens)).unwrap_or_default()
    }

    /// Steps over a token that starts no figure. A word takes the digits that hang on it along, since
    /// those of "A4", "m²" and "DEMO-042" count nothing.
    pub fn skip_code(&self, at: usize) -> usize {
        let is_number = |at| self.touches(at) && (self.digits(at).is_some() || self.is_numeral(at));
        let is_code =
            self.word(at).is_some_and(|word| !super::quantities::may_precede_digits(word))
                && (is_number(at + 1) || (self.is_hyphen(at + 1) && is_number(at + 2)))
                && dates::time_of_day(self, at + 1).is_none();
        let mut end = at + 1;
        while is_code
            && self.touches(end)
            && (self.mark(end).is_none() || matches!(self.joined(end), Some(('-' | '.' | '/', _))))
        {
            end += 1;
        }
        end
    }
}

fn even(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        text.into()
    } else if text.is_ascii() {
        text.to_ascii_lowercase().into()
    } else {
        text.chars().filter(|&c| !is_invisible(c)).nfkc().flat_map(char::to_lowercase).collect()
    }
}

/// How many bytes of the text before or after a quote may bear on it.
fn reach(text: &str, backward: bool) -> usize {
    let bounds = |at: usize| {
        if backward {
            text.get(text.len().saturating_sub(at)..)
        } else {
            text.get(..at.min(text.len()))
        }
    };
    let text = (MAX_REACH..).find_map(bounds).unwrap_or_default();
    let run = |text: &str, is_space: bool| -> usize {
        let within = |c: &char| c.is_whitespace() == is_space;
        match backward {
            true => text.chars().rev().take_while(within).map(char::len_utf8).sum(),
            false => text.chars().take_while(within).map(char::len_utf8).sum(),
        }
    };
    let take = |text: &'_ str, length: usize| -> (Range<usize>, Range<usize>) {
        let cut = if backward { text.len() - length } else { length };
        if backward { (cut..text.len(), 0..cut) } else { (0..cut, cut..text.len()) }
    };
    // First the rest of a word that the quote cuts through, then whole words.
    let mut rest = text.get(take(text, run(text, false)).1).unwrap_or_default();
    loop {
        let spaced = rest.get(take(rest, run(rest, true)).1).unwrap_or_default();
        let (word, beyond) = take(spaced, run(spaced, false));
        rest = spaced.get(beyond).unwrap_or_default();
        if !spaced.get(word).is_some_and(may_be_in_figure) {
            break;
        }
    }
    text.len() - rest.len()
}

fn may_be_in_figure(chunk: &str) -> bool {
    let is_figure_word = |word: &str| {
        let word = even(word);
        words::may_be_number(&word)
            || dates::month(&word).is_some()
            || super::quantities::is_connective(&word)
    };
    let mut words =
        chunk.split(|c| class(c) != Class::Word).filter(|word| !word.is_empty()).peekable();
    !chunk.is_empty()
        && (chunk.contains(char::is_numeric) || words.peek().is_none() || words.any(is_figure_word))
}
