//! Normalises what PDFs, Markdown and word processors do to text, and remembers where everything was.

use std::iter::once;
use std::ops::Range;
use std::sync::OnceLock;

use super::offsets::OffsetIndex;
use crate::text::chars::is_invisible;
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

pub(super) const SOFT_HYPHEN: char = '\u{AD}';

/// What is normalised.
#[derive(Clone, Copy)]
pub(super) struct Folding {
    /// NFC, plain quotation marks and dashes, ligatures spelt out, no invisible characters and no
    /// Markdown escapes. Words that are broken over lines are noted.
    pub typography: bool,
    pub spaces: Spaces,
}

/// What becomes of a run of whitespace.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spaces {
    Kept,
    Single,
    Dropped,
    /// Dropped with the other marks that part words, and all letters are in lower case.
    AsInNames,
}

impl Folding {
    /// What `--fold-quotes` does to a quote and its source.
    pub const QUOTE: Self = Self { typography: true, spaces: Spaces::Single };

    /// A text in this form, to be searched for in another.
    pub fn needle(self, text: &str) -> String {
        let text = Folded::unmapped(text, self).text;
        match self.spaces == Spaces::Single && text.trim().len() < text.len() {
            true => text.trim().into(),
            false => text,
        }
    }
}

/// A text in some [`Folding`], with the way back to the original.
#[derive(Clone, Default)]
pub(super) struct Folded {
    pub text: String,
    /// The stretches that changed, in order. Between them, both texts advance alike.
    edits: Vec<Edit>,
    edit_starts: OnceLock<OffsetIndex>,
    /// Each hyphen, with the space after it, at which the original breaks a word over two lines.
    breaks: Vec<Range<usize>>,
    unhyphenated: OnceLock<Box<Folded>>,
}

#[derive(Clone)]
struct Edit {
    folded: Range<usize>,
    original: Range<usize>,
}

impl Folded {
    /// A source, ready to be searched for folded quotes.
    pub fn new(original: &str) -> Self {
        Self::in_form(original, Folding::QUOTE)
    }

    pub fn in_form(original: &str, form: Folding) -> Self {
        Self::build(original, form, true)
    }

    /// Takes less memory, and does not know the way back.
    pub fn unmapped(original: &str, form: Folding) -> Self {
        Self::build(original, form, false)
    }

    fn build(original: &str, form: Folding, is_mapped: bool) -> Self {
        let mut this = Self { text: String::with_capacity(original.len()), ..Self::default() };
        let mut rest = original;
        while !rest.is_empty() {
            let (unchanged, tail) = rest.split_at(plain_prefix(rest.as_bytes(), form));
            this.text.push_str(unchanged);
            if tail.is_empty() {
                break;
            }
            let (unit, tail) = tail.split_at(unit_length(tail, form));
            let (from, end) = (this.text.len(), original.len() - tail.len());
            let before = original.get(..end - unit.len()).unwrap_or_default();
            match form.spaces {
                Spaces::AsInNames => push_in_name(&mut this.text, before, unit, tail),
                _ => push_unit(&mut this.text, unit, tail, form),
            }
            let (folded, stretch) = (from..this.text.len(), end - unit.len()..end);
            if form.typography
                && form.spaces != Spaces::AsInNames
                && breaks_word(before, unit, tail)
            {
                this.breaks.push(from.saturating_sub(1)..folded.end);
            }
            // One byte in place of another moves nothing.
            let is_same =
                this.text.get(from..) == Some(unit) || (unit.len(), folded.len()) == (1, 1);
            if is_mapped && !is_same {
                this.edits.push(Edit { folded, original: stretch });
            }
            rest = tail;
        }
        this
    }

    /// The same with `0` for each digit.
    pub fn masked(self) -> Self {
        Self { text: mask(&self.text), unhyphenated: OnceLock::new(), ..self }
    }

    /// The stretch of the original that a stretch of the folded text stands for. Whatever was
    /// dropped at either end is left out.
    pub fn original(&self, folded: Range<usize>) -> Range<usize> {
        let offset = |at, edit: Option<&Edit>, inside: fn(&Range<usize>) -> usize| match edit {
            None => at,
            Some(edit) if at < edit.folded.end => inside(&edit.original),
            Some(edit) => edit.original.end + (at - edit.folded.end),
        };
        offset(folded.start, self.edit_before(folded.start + 1), |edit| edit.start)
            ..offset(folded.end, self.edit_before(folded.end), |edit| edit.end)
    }

    /// Whether an offset has no counterpart in the original, as between the letters of `ﬁ`.
    pub fn splits_character(&self, at: usize) -> bool {
        self.edit_before(at).is_some_and(|edit| at < edit.folded.end)
    }

    fn edit_before(&self, at: usize) -> Option<&Edit> {
        let start = |edit: &Edit| edit.folded.start;
        let starts =
            self.edit_starts.get_or_init(|| OffsetIndex::new(self.edits.iter().map(start)));
        self.edits.get(starts.count_before(&self.edits, at, start).checked_sub(1)?)
    }

    /// This text with no hyphen inside any word, if some word is broken over lines. Its way back
    /// leads to this text.
    pub fn unhyphenated(&self) -> Option<&Folded> {
        let build = || Box::new(unhyphenate(&self.text));
        (!self.breaks.is_empty()).then(|| &**self.unhyphenated.get_or_init(build))
    }

    /// The broken words within a stretch of the folded text.
    pub fn breaks_in(&self, range: &Range<usize>) -> &[Range<usize>] {
        let index = |at| self.breaks.partition_point(|hyphen| hyphen.start < at);
        self.breaks.get(index(range.start)..index(range.end)).unwrap_or_default()
    }

    /// Whether a needle spells this stretch, with each broken word mended in its own way:
    /// "Rech-⏎nung per E-⏎Mail" reads as "Rechnung per E-Mail". Beside a digit the hyphen stays,
    /// so "8-⏎10" never reads as "810".
    pub fn reads_as(&self, range: Range<usize>, needle: &str) -> bool {
        let (mut at, mut rest) = (range.start, needle);
        for hyphen in self.breaks_in(&range) {
            let part = self.text.get(at..hyphen.start).unwrap_or_default();
            let Some(after) = rest.strip_prefix(part) else { return false };
            rest = match after.strip_prefix("- ").or_else(|| after.strip_prefix('-')) {
                Some(after) => after,
                None if part.ends_with(char::is_alphabetic)
                    && after.starts_with(char::is_alphabetic) =>
                {
                    after
                }
                None => return false,
            };
            at = hyphen.end;
        }
        self.text.get(at..range.end) == Some(rest)
    }
}

pub(super) fn mask(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "0")
}

/// Drops each hyphen, and a space after it, that stands between letters or digits.
pub(super) fn unhyphenate(text: &str) -> Folded {
    let (mut this, mut copied) = (Folded::default(), 0);
    for (at, _) in text.match_indices('-') {
        let (before, from_hyphen) = text.split_at(at);
        let end = at + if from_hyphen.starts_with("- ") { 2 } else { 1 };
        let after = text.get(end..).unwrap_or_default();
        if before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric) {
            this.text.push_str(text.get(copied..at).unwrap_or_default());
            this.edits.push(Edit { folded: this.text.len()..this.text.len(), original: at..end });
            copied = end;
        }
    }
    this.text.push_str(text.get(copied..).unwrap_or_default());
    this
}

fn breaks_word(before: &str, unit: &str, after: &str) -> bool {
    let ends_word = |c: char| c.is_alphanumeric() || canonical_combining_class(c) != 0;
    unit.starts_with(char::is_whitespace)
        && before.strip_suffix(is_hyphen).is_some_and(|word| word.ends_with(ends_word))
        && unit.contains(is_line_break)
        && after.starts_with(char::is_alphanumeric)
}

fn push_unit(text: &mut String, unit: &str, after: &str, form: Folding) {
    if unit.starts_with(char::is_whitespace) {
        return match form.spaces {
            Spaces::Kept => text.push_str(unit),
            Spaces::Single => text.push(' '),
            Spaces::Dropped | Spaces::AsInNames => {}
        };
    }
    if !form.typography {
        return text.push_str(unit);
    }
    if unit.ends_with(SOFT_HYPHEN) && after.starts_with(char::is_whitespace) {
        return text.push('-');
    }
    let push = |c| match c {
        'ﬀ'..='ﬆ' | 'Ĳ' | 'ĳ' => text.extend(once(c).nfkc()),
        _ if is_invisible(c) => {}
        _ => text.push(plain(c)),
    };
    let unit = if is_escape(unit) { unit.trim_start_matches('\\') } else { unit };
    match is_nfc_quick(unit.chars()) {
        IsNormalized::Yes => unit.chars().for_each(push),
        _ => unit.nfc().for_each(push),
    }
}

/// Between digits a separator is kept as a space, so "2022/08/16" is "2022-08-16" and "1 5" is not "15".
fn push_in_name(text: &mut String, before: &str, unit: &str, after: &str) {
    let follows_word = before.ends_with(char::is_alphanumeric);
    let unit = if is_escape(unit) { unit.trim_start_matches('\\') } else { unit };
    let parts_digits = text.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
    match unit.chars().next().map(plain) {
        Some(mark @ ('.' | ',')) if parts_digits => text.push(mark),
        // The points of `.env` and `../a` part no words.
        Some('.')
            if !follows_word && !after.starts_with(char::is_whitespace) && !after.is_empty() =>
        {
            text.push('.')
        }
        Some('-') if !follows_word && after.starts_with(char::is_numeric) => text.push('-'),
        Some('/') if parts_digits => text.push(' '),
        Some(c) if c.is_whitespace() || "-_.,:'\"()".contains(c) => {
            text.extend(parts_digits.then_some(' '))
        }
        _ if unit.is_ascii() => text.extend(unit.chars().map(|c| c.to_ascii_lowercase())),
        _ => {
            let letters = unit.nfkc().filter(|&c| !is_invisible(c)).flat_map(char::to_lowercase);
            letters.for_each(|c| match c {
                'ß' => text.push_str("ss"),
                'ς' => text.push('σ'),
                _ => text.push(c),
            });
        }
    }
}

/// How many bytes are ASCII that folding keeps. The last before anything else is left out, since an
/// accent or more whitespace may follow it.
fn plain_prefix(bytes: &[u8], form: Folding) -> usize {
    if form.spaces == Spaces::AsInNames {
        let is_kept = |byte: &&u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
        return bytes.iter().take_while(is_kept).count().saturating_sub(1);
    }
    let is_kept = |pair: &&[u8]| match **pair {
        [b' ', next] => next.is_ascii_graphic() && form.spaces != Spaces::Dropped,
        [byte, next] => byte.is_ascii_graphic() && byte != b'\\' && next.is_ascii(),
        _ => false,
    };
    let count = bytes.windows(2).take_while(is_kept).count();
    count + usize::from(matches!(bytes.get(count..), Some([last]) if last.is_ascii_graphic()))
}

/// The length of the first run of whitespace, escape, or character with those that attach to it.
fn unit_length(text: &str, form: Folding) -> usize {
    if is_escape(text) {
        return 2;
    }
    let spaces = text.bytes().take_while(u8::is_ascii_whitespace).count();
    if spaces > 0 && text.as_bytes().get(spaces).is_none_or(u8::is_ascii_graphic) {
        return spaces;
    }
    let is_space = text.starts_with(char::is_whitespace);
    let continues = |c: char| match is_space {
        true => c.is_whitespace() || (form.typography && is_invisible(c)),
        false => {
            canonical_combining_class(c) != 0
                || (!c.is_whitespace() && is_nfc_quick(once(c)) != IsNormalized::Yes)
        }
    };
    text.char_indices().skip(1).find(|&(_, c)| !continues(c)).map_or(text.len(), |(at, _)| at)
}

/// Whether a text starts as Markdown writes a literal mark, such as `\_`.
fn is_escape(text: &str) -> bool {
    matches!(text.as_bytes(), [b'\\', mark, ..] if mark.is_ascii_punctuation() && *mark != b'\\')
}

pub(super) fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | SOFT_HYPHEN | '\u{2010}' | '\u{2011}')
}

pub(super) fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub(super) fn plain(c: char) -> char {
    match c {
        '‘' | '’' | '‚' | '‛' | '‹' | '›' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ => c,
    }
}
