//! Text into tokens: digits, words and single marks, each with the gap before it.

use std::cell::Cell;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::chars::{is_invisible, is_unspaced};
use super::language::Role;
use super::lexicon::{LEXICON, Lexicon, Short, Word};
use super::{currency_symbols, markup};

/// The zeros of ASCII, fullwidth, Arabic, Persian, Devanagari, Bengali and Thai digits.
const ZEROS: [char; 7] = ['0', '０', '\u{660}', '\u{6f0}', '\u{966}', '\u{9e6}', '\u{e50}'];

#[derive(Clone)]
pub(super) struct Token {
    pub span: Range<usize>,
    pub kind: Kind,
    pub gap: Gap,
    /// It may begin a currency's sign or name.
    pub may_be_currency: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Digits(Digits),
    /// A run of letters, with what the lexicon knows of it.
    Word(Option<&'static Word>),
    /// Numeric and not readable: `½`, `²`, digits of two scripts, or more digits than any number has.
    Numeral,
    /// Any other character. A fullwidth form is given as its ASCII form.
    Mark(char),
}

#[derive(Clone, Copy)]
pub(super) struct Digits {
    pub value: u64,
    /// With any leading zeros.
    pub count: u8,
}

/// What stands between two tokens, from the closest to the farthest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    /// Both are parts of one word, as in "achtundzwanzig".
    Inside,
    None,
    /// A hyphen and a line break, between two runs of letters.
    Hyphenated,
    /// A space that does not break, as typesetters put inside a number.
    FixedSpace,
    Space,
    /// Several spaces, which may part two columns.
    Wide,
    Tab,
    Break,
}

/// Gives `then` the tokens of `window`, with spans that count from the start of `source`.
pub(super) fn with_tokens<R>(
    source: &str,
    window: Range<usize>,
    then: impl FnOnce(&[Token]) -> R,
) -> R {
    thread_local! {
        /// A window is short, so this stays small. Allocating it anew for each short text takes long.
        static SPARE: Cell<Vec<Token>> = const { Cell::new(Vec::new()) };
    }
    let mut list = tokens(source, window, SPARE.take());
    let result = then(&list);
    list.clear();
    SPARE.set(list);
    result
}

fn tokens(source: &str, window: Range<usize>, tokens: Vec<Token>) -> Vec<Token> {
    let text = source.get(window.clone()).unwrap_or_default();
    let mut lexer = Lexer {
        text,
        end: window.end,
        tokens,
        gap: Gap::Break,
        lexicon: &LEXICON,
        buffer: String::new(),
    };
    let mut rest = text;
    while let Some(first) = rest.bytes().next() {
        rest = match first {
            b' ' => lexer.spaces(rest),
            b'0'..=b'9' => lexer.digits(rest),
            b'a'..=b'z' | b'A'..=b'Z' => lexer.plain_word(rest).unwrap_or_else(|| lexer.word(rest)),
            _ => lexer.other(rest),
        };
    }
    lexer.tokens
}

/// Each method takes the rest of the text, and gives what is left of it.
struct Lexer<'t> {
    text: &'t str,
    /// Where the text ends in its source.
    end: usize,
    tokens: Vec<Token>,
    /// Before the next token.
    gap: Gap,
    lexicon: &'static Lexicon,
    buffer: String,
}

impl<'t> Lexer<'t> {
    #[inline]
    fn spaces(&mut self, rest: &'t str) -> &'t str {
        let count = rest.bytes().take_while(|&byte| byte == b' ').count();
        let is_wide = self.gap != Gap::None || count > 1;
        self.gap = self.gap.max(if is_wide { Gap::Wide } else { Gap::Space });
        rest.get(count..).unwrap_or_default()
    }

    #[inline]
    fn digits(&mut self, rest: &'t str) -> &'t str {
        let (kind, after) = ascii_digits(rest).unwrap_or_else(|| any_digits(rest));
        self.push(kind, rest, after)
    }

    /// A short word that needs no normalising, and is neither a compound nor broken over two lines.
    #[inline]
    fn plain_word(&mut self, rest: &'t str) -> Option<&'t str> {
        let (bytes, mut length) = (rest.as_bytes(), 0);
        loop {
            while bytes.get(length).is_some_and(|byte| (byte | 0x20).is_ascii_lowercase()) {
                length += 1;
            }
            match bytes.get(length..)? {
                // The small letters from "ß" to "ÿ".
                [0xC3, 0x9F..=0xB6 | 0xB8..=0xBF, ..] => length += 2,
                [0x80..=0xFF, ..] | [b'-', 0..=b' ', ..] => return None,
                _ => break,
            }
        }
        let short = Short::of(rest.as_bytes(), length)?.to_ascii_lowercase();
        let word = self.lexicon.get_short(short);
        if word.is_none() && self.lexicon.may_split(short.start(), length) {
            return None;
        }
        Some(self.push(Kind::Word(word), rest, rest.get(length..)?))
    }

    #[inline(never)]
    fn word(&mut self, rest: &'t str) -> &'t str {
        let (spelling, after) = letters(rest, &mut self.buffer);
        let word = self.lexicon.get(spelling);
        let parts = if word.is_none() { self.lexicon.split(spelling) } else { None };
        let Some(next_line) = after_hyphenation(after) else {
            return self.push_word(word, parts, rest, after);
        };
        // "six-" and "teen" are one word. "eight-" and "page" are two.
        let mut joined = spelling.to_owned();
        let (second, end) = letters(next_line, &mut self.buffer);
        joined += second;
        match (self.lexicon.get(&joined), self.lexicon.split(&joined)) {
            (None, None) => {
                self.push_word(word, parts, rest, after);
                self.gap = Gap::Hyphenated;
                next_line
            }
            (whole, parts) => self.push_word(whole, parts.filter(|_| whole.is_none()), rest, end),
        }
    }

    fn other(&mut self, rest: &'t str) -> &'t str {
        let mut chars = rest.chars();
        let first = chars.next().unwrap_or_default();
        let (first, after) = markup::entity(rest).unwrap_or((first, chars.as_str()));
        if first == '>' && self.gap == Gap::Break {
            // The margin of a quoted mail.
            after
        } else if first.is_ascii_punctuation() {
            self.markup(rest).unwrap_or_else(|| self.push(Kind::Mark(first), rest, after))
        } else if first.is_whitespace() || is_invisible(first) {
            self.gap = widen(self.gap, first);
            after
        } else if digit(first).is_some() {
            self.digits(rest)
        } else if first.is_numeric() {
            self.push(Kind::Numeral, rest, after)
        } else if first.is_alphabetic() {
            self.word(rest)
        } else {
            self.push(Kind::Mark(narrow(first)), rest, after)
        }
    }

    #[inline]
    fn markup(&mut self, rest: &'t str) -> Option<&'t str> {
        if !markup::may_begin(rest) {
            None
        } else if let Some(after) = markup::after_raised_digits(rest) {
            Some(self.push(Kind::Numeral, rest, after))
        } else if let Some(after) = markup::after_cell_edge(rest) {
            self.gap = self.gap.max(Gap::Tab);
            Some(after)
        } else {
            markup::skip(self.text.get(..self.text.len() - rest.len())?, rest)
        }
    }

    #[inline(always)]
    fn push_word(
        &mut self,
        word: Option<&'static Word>,
        parts: Option<Vec<&'static Word>>,
        rest: &str,
        after: &'t str,
    ) -> &'t str {
        let Some(parts) = parts else { return self.push(Kind::Word(word), rest, after) };
        for part in parts {
            self.push(Kind::Word(Some(part)), rest, after);
            self.gap = Gap::Inside;
        }
        self.gap = Gap::None;
        after
    }

    /// The token is what `rest` has before `after`.
    #[inline(always)]
    fn push(&mut self, kind: Kind, rest: &str, after: &'t str) -> &'t str {
        let may_be_currency = match kind {
            Kind::Digits(_) | Kind::Numeral => false,
            Kind::Mark(mark) => mark == '$' || !mark.is_ascii(),
            Kind::Word(word) => {
                word.is_some_and(|word| word.may_be(Role::Currency))
                    || rest.get(..rest.len() - after.len()).is_some_and(currency_symbols::may_begin)
            }
        };
        let span = self.end - rest.len()..self.end - after.len();
        let gap = std::mem::replace(&mut self.gap, Gap::None);
        self.tokens.push(Token { span, kind, gap, may_be_currency });
        after
    }
}

fn widen(gap: Gap, space: char) -> Gap {
    let own = match space {
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Gap::Break,
        '\t' => Gap::Tab,
        _ if !space.is_whitespace() => return gap,
        _ if gap != Gap::None => Gap::Wide,
        '\u{a0}' | '\u{2007}' | '\u{2009}' | '\u{202f}' => Gap::FixedSpace,
        _ => Gap::Space,
    };
    gap.max(own)
}

fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

/// A digit's value, and the zero of its script.
fn digit(c: char) -> Option<(u32, char)> {
    if c.is_ascii() {
        return Some((c.to_digit(10)?, '0'));
    }
    ZEROS.into_iter().find_map(|zero| {
        let value = u32::from(c).checked_sub(zero.into()).filter(|&value| value < 10)?;
        Some((value, narrow(zero)))
    })
}

/// Up to 19 digits, which cannot overflow, with nothing after them that may go on with the number.
#[inline]
fn ascii_digits(text: &str) -> Option<(Kind, &str)> {
    let mut digits = Digits { value: 0, count: 0 };
    for byte in text.bytes() {
        match byte {
            b'0'..=b'9' if digits.count < 19 => {
                digits = Digits {
                    value: digits.value * 10 + u64::from(byte - b'0'),
                    count: digits.count + 1,
                };
            }
            b'0'..=b'9' | 0x80.. => return None,
            _ => break,
        }
    }
    Some((Kind::Digits(digits), text.get(digits.count.into()..)?))
}

fn any_digits(text: &str) -> (Kind, &str) {
    let after = text.trim_start_matches(|c| digit(c).is_some() || is_invisible(c));
    let run = text.get(..text.len() - after.len()).unwrap_or_default();
    let script = run.chars().next().and_then(digit).map(|(_, zero)| zero);
    let digits = run.chars().filter_map(digit).try_fold(
        Digits { value: 0, count: 0 },
        |all, (next, zero)| {
            script.filter(|&script| script == zero)?;
            let value = all.value.checked_mul(10)?.checked_add(next.into())?;
            Some(Digits { value, count: all.count.checked_add(1)? })
        },
    );
    (digits.map_or(Kind::Numeral, Kind::Digits), after)
}

/// The word that `text` begins with, in lower case, without ligatures or soft hyphens, and the rest.
fn letters<'t, 'b>(text: &'t str, buffer: &'b mut String) -> (&'b str, &'t str) {
    let is_inside = |c: char| match c {
        _ if c.is_ascii() => c.is_ascii_alphabetic(),
        _ => {
            c.is_alphabetic() && !is_unspaced(c) && !c.is_numeric()
                || is_combining_mark(c)
                || is_invisible(c)
        }
    };
    let length = match text.chars().next().filter(|&c| is_unspaced(c)) {
        Some(alone) => alone.len_utf8(),
        None => text.find(|c| !is_inside(c)).unwrap_or(text.len()),
    };
    let (run, _) = text.split_at(length);
    let run = run.strip_suffix('\u{ad}').unwrap_or(run);
    buffer.clear();
    if run.is_ascii() || matches!(run, "º" | "ª") {
        buffer.push_str(run);
        buffer.make_ascii_lowercase();
    } else if run.chars().all(|c| matches!(c, '\0'..='\x7F' | 'À'..='ÿ')) {
        // Normalising changes none of these letters, and takes long.
        buffer.extend(run.chars().flat_map(char::to_lowercase));
    } else {
        buffer
            .extend(run.chars().filter(|&c| !is_invisible(c)).nfkc().flat_map(char::to_lowercase));
    }
    (buffer, text.split_at(run.len()).1)
}

/// The next line, if `text` begins with a hyphen that ends this one and letters follow.
#[inline]
fn after_hyphenation(text: &str) -> Option<&str> {
    let blank = [' ', '\t', '\r'];
    let next_line = text.strip_prefix(['-', '\u{ad}', '\u{2010}'])?.trim_start_matches(blank);
    let next_line = next_line.strip_prefix('\n')?.trim_start_matches([' ', '\t', '\r', '>']);
    next_line.starts_with(|c: char| c.is_alphabetic() && !c.is_numeric()).then_some(next_line)
}
