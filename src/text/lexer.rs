//! Text into tokens: digits, words and single marks, each with the gap before it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::chars::{is_invisible, is_unspaced};
use super::lexicon::{LEXICON, Word};
use super::markup;

/// The zeros of ASCII, fullwidth, Arabic, Persian, Devanagari, Bengali and Thai digits.
const ZEROS: [char; 7] = ['0', '０', '\u{660}', '\u{6f0}', '\u{966}', '\u{9e6}', '\u{e50}'];

#[derive(Clone)]
pub(super) struct Token {
    pub span: Range<usize>,
    pub kind: Kind,
    pub gap: Gap,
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

/// The tokens of `window`, with spans that count from the start of `source`.
pub(super) fn tokens(source: &str, window: Range<usize>) -> Vec<Token> {
    let mut rest = source.get(window.clone()).unwrap_or_default();
    let mut tokens = Vec::with_capacity(rest.len() / 4);
    let (mut gap, mut buffer) = (Gap::Break, String::new());
    while let Some(first) = rest.chars().next() {
        if first == ' ' {
            let after = rest.trim_start_matches(' ');
            let is_wide = gap != Gap::None || rest.len() - after.len() > 1;
            (gap, rest) = (gap.max(if is_wide { Gap::Wide } else { Gap::Space }), after);
            continue;
        }
        let start = window.end - rest.len();
        let alone = rest.get(first.len_utf8()..).unwrap_or_default();
        let (first, alone) = markup::entity(rest).unwrap_or((first, alone));
        if first.is_whitespace() || is_invisible(first) {
            (gap, rest) = (widen(gap, first), alone);
            continue;
        }
        let mut push = |kind, after: &str, gap| {
            tokens.push(Token { span: start..window.end - after.len(), kind, gap });
        };
        let mut next_gap = Gap::None;
        if let Some(after) = markup::after_raised_digits(rest) {
            push(Kind::Numeral, after, gap);
            rest = after;
        } else if let Some(after) = markup::after_cell_edge(rest) {
            (next_gap, rest) = (gap.max(Gap::Tab), after);
        } else if let Some(after) =
            markup::skip(source.get(window.start..start).unwrap_or_default(), rest)
        {
            (next_gap, rest) = (gap, after);
        } else if digit(first).is_some() {
            let (kind, after) = digits(rest);
            push(kind, after, gap);
            rest = after;
        } else if first.is_numeric() {
            push(Kind::Numeral, alone, gap);
            rest = alone;
        } else if first.is_alphabetic() {
            let (mut word, mut after) = letters(rest, &mut buffer);
            let mut parts = word.is_none().then(|| LEXICON.split(&buffer)).flatten();
            let next_line = after_hyphenation(after);
            if let Some(next_line) = next_line {
                // "six-" and "teen" are one word. "eight-" and "page" are two.
                let mut joined = buffer.clone();
                let (_, end) = letters(next_line, &mut buffer);
                joined += &buffer;
                match (LEXICON.get(&joined), LEXICON.split(&joined)) {
                    (None, None) => next_gap = Gap::Hyphenated,
                    (None, split) => (word, parts, after) = (None, split, end),
                    (whole, _) => (word, parts, after) = (whole, None, end),
                }
            }
            match parts {
                Some(parts) => parts.into_iter().for_each(|part| {
                    push(Kind::Word(Some(part)), after, std::mem::replace(&mut gap, Gap::Inside));
                }),
                None => push(Kind::Word(word), after, gap),
            }
            rest = next_line.filter(|_| next_gap == Gap::Hyphenated).unwrap_or(after);
        } else {
            push(Kind::Mark(narrow(first)), alone, gap);
            rest = alone;
        }
        gap = next_gap;
    }
    tokens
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

fn digits(text: &str) -> (Kind, &str) {
    let (run, after) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    if let (Ok(value), Ok(count), true) =
        (run.parse(), run.len().try_into(), after.bytes().next().is_none_or(|next| next.is_ascii()))
    {
        return (Kind::Digits(Digits { value, count }), after);
    }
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

/// Reads a word, and leaves it in `buffer` in lower case, without ligatures or soft hyphens.
fn letters<'t>(text: &'t str, buffer: &mut String) -> (Option<&'static Word>, &'t str) {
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
        None => {
            let (ascii, rest) =
                text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
            ascii.len() + rest.find(|c| !is_inside(c)).unwrap_or(rest.len())
        }
    };
    let (run, _) = text.split_at_checked(length).unwrap_or((text, ""));
    let run = run.strip_suffix('\u{ad}').unwrap_or(run);
    buffer.clear();
    if run.is_ascii() || matches!(run, "º" | "ª") {
        buffer.push_str(run);
        buffer.make_ascii_lowercase();
    } else if run.chars().all(|c| matches!(c, '\0'..='\x7F' | 'À'..='ÿ')) {
        // Normalising changes none of these letters, and takes long.
        run.chars().flat_map(char::to_lowercase).for_each(|c| buffer.push(c));
    } else {
        buffer
            .extend(run.chars().filter(|&c| !is_invisible(c)).nfkc().flat_map(char::to_lowercase));
    }
    (LEXICON.get(buffer), text.get(run.len()..).unwrap_or_default())
}

/// The next line, if `text` begins with a hyphen that ends this one and letters follow.
fn after_hyphenation(text: &str) -> Option<&str> {
    let blank = [' ', '\t', '\r'];
    let next_line = text.strip_prefix(['-', '\u{ad}', '\u{2010}'])?.trim_start_matches(blank);
    let next_line = next_line.strip_prefix('\n')?.trim_start_matches(blank);
    next_line.starts_with(|c: char| c.is_alphabetic() && !c.is_numeric()).then_some(next_line)
}
