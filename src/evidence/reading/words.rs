//! Numbers in English and German words. The text2num crate knows the grammar.

use std::borrow::Cow;
use std::sync::LazyLock;

use text2num::LangInterpreter;
use text2num::digit_string::DigitString;
use text2num::error::Error;
use text2num::lang::{English, German};

use super::tokens::{Gap, Tokens};

/// Endings that make a German number an adjective, as in "achtseitig".
const COUNTING: [&str; 9] =
    ["seitig", "tägig", "wöchig", "monatig", "jährig", "stündig", "köpfig", "teilig", "seit"];
/// The longest German number below a million has 65 letters.
const LONGEST_WORD: usize = 100;

pub(super) struct Spelled {
    pub value: i128,
    pub is_ordinal: bool,
    /// It ends in "einhalb".
    pub and_a_half: bool,
    pub end: usize,
}

/// A quick test by the first letters, which keeps most words away from text2num.
pub(super) fn may_be_number(word: &str) -> bool {
    #[rustfmt::skip]
    const STARTS: [&[u8; 3]; 36] = [
        b"ach", b"bil", b"dre", b"dri", b"eig", b"ein", b"ele", b"elf", b"ers",
        b"fif", b"fir", b"fiv", b"for", b"fou", b"fue", b"f\xC3\xBC", b"hun", b"mil",
        b"neu", b"nin", b"nul", b"one", b"sec", b"sev", b"sie", b"six", b"tau",
        b"ten", b"thi", b"tho", b"thr", b"twe", b"two", b"vie", b"zeh", b"zer",
    ];
    let start = word.as_bytes().first_chunk::<3>();
    word.len() <= LONGEST_WORD
        && start.is_some_and(|start| STARTS.contains(&start) || start.starts_with(b"zw"))
}

pub(super) fn read(tokens: &Tokens, at: usize) -> Option<Spelled> {
    static GERMAN: LazyLock<German> = LazyLock::new(German::new);
    tokens.word(at).filter(|word| may_be_number(word))?;
    let english = || {
        // text2num reads "tens" as 10, "hundreds" as 100 and "o" as 0.
        run(tokens, at, &English::new(), |word| {
            (word.len() > 1 && !word.ends_with('s')).then(|| word.into())
        })
    };
    // "acht-" at the end of a line and "zehn" on the next are one word.
    let hyphenated = || {
        let tail = tokens
            .word(at + 2)
            .filter(|_| tokens.has_mark(at + 1, '-') && tokens.gap(at + 2) == Gap::NewLine)?;
        let mut digits = DigitString::new();
        GERMAN.apply(&german_stem(&[tokens.word(at)?, tail].concat())?, &mut digits).ok()?;
        let value = value_of(&digits)?;
        Some(Spelled { value, is_ordinal: digits.is_ordinal(), and_a_half: false, end: at + 3 })
    };
    hyphenated().or_else(english).or_else(|| run(tokens, at, &*GERMAN, german_stem))
}

/// Nothing, for a run of scales such as "billion billion". text2num's own conversion overflows on those.
fn value_of(digits: &DigitString) -> Option<i128> {
    digits.to_string().parse().ok().filter(|_| digits.len() <= 15)
}

fn german_stem(word: &str) -> Option<Cow<'_, str>> {
    let stem = match word.strip_suffix("einhalb") {
        Some(whole) => whole,
        None => {
            let uninflected = word.strip_suffix(['n', 'm', 'r', 's']).unwrap_or(word);
            let uninflected = uninflected.strip_suffix('e').unwrap_or(uninflected);
            // "hunderteine Seite" inflects its last part too. A lone "eine" is read elsewhere.
            let counted = COUNTING.iter().find_map(|ending| uninflected.strip_suffix(ending));
            counted.or(word.strip_suffix('e').filter(|stem| stem.ends_with("ein"))).unwrap_or(word)
        }
    };
    let is_transcribed = stem.as_bytes().windows(2).any(|pair| matches!(pair, b"ue" | b"oe"));
    (word == "und" || may_be_number(word)).then(|| match is_transcribed {
        true => stem.replace("ue", "ü").replace("oe", "ö").into(),
        false => stem.into(),
    })
}

/// The longest run of words from `at` that is one number.
fn run(
    tokens: &Tokens,
    at: usize,
    language: &impl LangInterpreter,
    stem: impl Fn(&str) -> Option<Cow<'_, str>>,
) -> Option<Spelled> {
    let mut digits = DigitString::new();
    // "between eight and twenty" is two numbers, though "acht und zwanzig" can be one.
    let may_join = !tokens.is_word(at.wrapping_sub(1), &["between", "zwischen"]);
    let (mut next, mut found) = (at, None::<Spelled>);
    while let Some(word) = tokens.word(next) {
        let follows_scale = found.as_ref().is_some_and(|so_far| so_far.value % 100 == 0);
        match stem(word).map(|stem| language.apply(&stem, &mut digits)) {
            Some(Err(Error::Incomplete)) if may_join && (word == "und" || follows_scale) => {}
            Some(Ok(())) => {
                let Some(value) = value_of(&digits) else { break };
                let and_a_half = word.ends_with("einhalb");
                found = Some(Spelled {
                    value,
                    is_ordinal: digits.is_ordinal(),
                    and_a_half,
                    end: next + 1,
                });
            }
            _ => break,
        }
        // A hyphen joins "twenty-eight", also at the end of a line.
        next += if tokens.has_mark(next + 1, '-') { 2 } else { 1 };
    }
    found
}
