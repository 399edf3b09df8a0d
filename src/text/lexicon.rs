//! Every known word of every language, in one table.

use std::sync::LazyLock;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::cldr::{CURRENCY_LANGUAGE, SCALES};
use super::currencies::currencies;
use super::language::{Role, Roles, Tag};
use super::languages::{LANGUAGES, others};

/// The roles of the parts of a word such as "zweihundertdreiseitig".
const IN_COMPOUNDS: Roles = Roles::of(&[
    Role::Cardinal,
    Role::Ordinal,
    Role::Article,
    Role::And,
    Role::Scale,
    Role::AndAHalf,
    Role::Suffix,
]);

const SHORTEST_COMPOUND: usize = 6;

/// No number below a million has more parts.
const MOST_PARTS: usize = 12;

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::new);

#[derive(Default)]
pub(super) struct Lexicon {
    /// By id.
    words: Vec<Word>,
    /// The ids of the words that fit a [`Short`], which is quicker to hash and compare than a string.
    short: HashMap<Short, usize>,
    long: HashMap<String, usize>,
    /// The words that may be part of a compound, by their [`start`], from the longest.
    parts: HashMap<u32, Vec<(String, Tag)>>,
}

#[derive(Default)]
pub(super) struct Word {
    pub id: usize,
    /// The roles of its senses.
    pub roles: Roles,
    /// The same for the words and phrases that end with it.
    ending_roles: Roles,
    pub senses: Vec<Sense>,
}

/// One meaning of a word, or of a phrase that begins with it.
#[derive(Clone)]
pub(super) struct Sense {
    pub language: Tag,
    pub role: Role,
    pub value: i16,
    /// The sign or code that a currency's name stands for.
    pub sign: &'static str,
    /// The ids of the phrase's further words.
    pub rest: Vec<usize>,
    pub is_lookalike: bool,
}

impl Word {
    #[inline]
    pub fn may_be(&self, role: Role) -> bool {
        self.roles.has(role)
    }

    #[inline]
    pub fn may_end(&self, role: Role) -> bool {
        self.ending_roles.has(role)
    }
}

impl Sense {
    fn new(language: Tag, role: Role, value: i16) -> Self {
        Self { language, role, value, sign: "", rest: Vec::new(), is_lookalike: false }
    }
}

impl Lexicon {
    /// `word` is in lower case.
    #[inline]
    pub fn get(&self, word: &str) -> Option<&Word> {
        match Short::of(word.as_bytes(), word.len()) {
            Some(short) => self.get_short(short),
            None => self.words.get(*self.long.get(word)?),
        }
    }

    #[inline]
    pub fn get_short(&self, word: Short) -> Option<&Word> {
        self.words.get(*self.short.get(&word)?)
    }

    /// Whether a word may be a compound. Two bytes would let in every word that begins with "un".
    #[inline]
    pub fn may_split(&self, start: u32, length: usize) -> bool {
        length >= SHORTEST_COMPOUND && self.parts.contains_key(&start)
    }

    /// The parts of a word that is made of one language's number words: acht, und, zwanzig.
    pub fn split(&self, word: &str) -> Option<Vec<&Word>> {
        self.may_split(start(word.as_bytes()), word.len()).then_some(())?;
        let firsts = self.parts.get(&start(word.as_bytes()))?;
        let begins = |tag| firsts.iter().any(|(part, own)| *own == tag && word.starts_with(part));
        let mut languages = LANGUAGES.iter().filter(|language| begins(language.tag));
        languages.find_map(|language| {
            let (mut rest, mut parts) = (word, Vec::new());
            while !rest.is_empty() && parts.len() < MOST_PARTS {
                let (part, after) = self.first_part(rest, language.tag)?;
                parts.push(self.get(part)?);
                rest = after;
            }
            (rest.is_empty() && !parts.last()?.may_be(Role::And)).then_some(parts)
        })
    }

    /// The longest part after which the word ends or another part begins. So "eineinhalb" does
    /// not begin with "eine".
    fn first_part<'w>(&self, word: &'w str, language: Tag) -> Option<(&'w str, &'w str)> {
        let goes_on =
            |rest: &str| rest.is_empty() || self.part_where(rest, language, |_| true).is_some();
        self.part_where(word, language, goes_on)
    }

    /// The longest part that `word` begins with and whose rest `fits`, and that rest.
    fn part_where<'w>(
        &self,
        word: &'w str,
        language: Tag,
        fits: impl Fn(&str) -> bool,
    ) -> Option<(&'w str, &'w str)> {
        for length in (1..=word.len().min(3)).rev() {
            let Some(parts) = self.parts.get(&start(word.as_bytes().get(..length)?)) else {
                continue;
            };
            for (part, _) in parts.iter().filter(|(_, tag)| *tag == language) {
                if word.strip_prefix(part).is_some_and(&fits) {
                    return word.split_at_checked(part.len());
                }
            }
        }
        None
    }

    fn new() -> Self {
        let mut lexicon = Self::default();
        let entries = entries();
        for (phrase, sense) in &entries {
            lexicon.add(phrase, sense.clone());
        }
        for (phrase, sense) in entries.iter().filter(|(phrase, _)| !phrase.is_ascii()) {
            lexicon.add_without_accents(phrase, sense);
        }
        for row in currencies() {
            for name in row.names.iter().filter(|name| name.contains(' ')) {
                let sense = Sense {
                    sign: row.code,
                    ..Sense::new(Tag::of(CURRENCY_LANGUAGE), Role::Currency, 0)
                };
                lexicon.add(&name.to_lowercase().replace([' ', '-'], "_"), sense);
            }
        }
        for (language, words) in
            SCALES.rows().chain(others::SCALES).filter_map(|row| row.split_once(' '))
        {
            // A language with no words of its own has CLDR's default letters, which English has too.
            for word in words.split(' ').filter(|word| word.len() > 1) {
                let is_everyday = lexicon.get(word).is_some_and(|word| word.may_be(Role::NoScale));
                let is_lookalike = word.is_ascii() && word.len() < 3 || is_everyday;
                lexicon.add(
                    word,
                    Sense { is_lookalike, ..Sense::new(Tag::of(language), Role::ForeignScale, 0) },
                );
            }
        }
        lexicon
    }

    fn add_without_accents(&mut self, phrase: &str, sense: &Sense) {
        let phrase = phrase.replace('ß', "ss");
        let spelled = phrase.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue");
        let bare: String = phrase.nfd().filter(|&c| !is_combining_mark(c)).collect();
        for variant in [spelled, bare] {
            // Dutch "een" is not "één".
            let is_taken = self.get(&variant).is_some_and(|word| {
                word.senses.iter().any(|other| {
                    other.language == sense.language
                        && other.rest.is_empty()
                        && (other.role == sense.role || other.role == Role::Article)
                })
            });
            if !is_taken && !variant.is_empty() {
                let is_lookalike = sense.is_lookalike || variant.len() <= 3;
                self.add(&variant, Sense { is_lookalike, ..sense.clone() });
            }
        }
    }

    fn add(&mut self, phrase: &str, mut sense: Sense) {
        let mut words = phrase.split('_');
        let first = words.next().unwrap_or(phrase);
        sense.rest = words.map(|word| self.id(word)).collect();
        if IN_COMPOUNDS.has(sense.role)
            && sense.rest.is_empty()
            && sense.language.language().compounds
        {
            let parts = self.parts.entry(start(first.as_bytes())).or_default();
            parts.insert(
                parts.partition_point(|(part, _)| part.len() > first.len()),
                (first.into(), sense.language),
            );
        }
        let (role, first) = (Roles::of(&[sense.role]), self.id(first));
        if let Some(last) = self.words.get_mut(sense.rest.last().copied().unwrap_or(first)) {
            last.ending_roles = last.ending_roles.union(role);
        }
        if let Some(word) = self.words.get_mut(first) {
            word.roles = word.roles.union(role);
            word.senses.push(sense);
        }
    }

    /// Adds the word if it is new.
    fn id(&mut self, text: &str) -> usize {
        let new = self.words.len();
        let id = *match Short::of(text.as_bytes(), text.len()) {
            Some(short) => self.short.entry(short).or_insert(new),
            None => self.long.entry(text.into()).or_insert(new),
        };
        if id == new {
            self.words.push(Word { id, ..Word::default() });
        }
        id
    }
}

/// A word of up to 16 bytes, padded with zeros.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Short(u128);

impl Short {
    /// The first `length` bytes of `text`.
    #[inline]
    pub fn of(text: &[u8], length: usize) -> Option<Self> {
        let bytes = text.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded.split_at_mut(text.len()).0.copy_from_slice(text);
            padded
        });
        let mask = u128::MAX.checked_shr(8 * 16_u32.checked_sub(length.try_into().ok()?)?)?;
        Some(Self(u128::from_le_bytes(bytes) & mask))
    }

    /// For a word with no ASCII but letters. It sets the bit 0x20 in each byte from 0x40 to 0x7F.
    #[inline]
    pub fn to_ascii_lowercase(self) -> Self {
        const SECOND_BITS: u128 = u128::MAX / 0xFF * 0x40;
        Self(self.0 | (self.0 & !(self.0 >> 1) & SECOND_BITS) >> 1)
    }

    #[inline]
    pub fn start(self) -> u32 {
        self.0 as u32 & 0xFF_FFFF
    }
}

/// The first three bytes as a number, with zeros for any that are missing.
#[inline]
fn start(word: &[u8]) -> u32 {
    word.iter().take(3).rfold(0, |start, &byte| start << 8 | u32::from(byte))
}

/// Each spelling in the data files, with its sense.
fn entries() -> Vec<(String, Sense)> {
    let mut all = Vec::new();
    for language in LANGUAGES {
        for line in language.lines {
            for (index, entry) in (0..).zip(line.words.split_whitespace()) {
                let (spellings, sign) = entry.split_once('=').unwrap_or((entry, ""));
                for spelling in spellings.split('|') {
                    let phrase = spelling.trim_end_matches('?');
                    let sense = Sense::new(language.tag, line.role, line.first + index * line.step);
                    let sense = Sense { sign, is_lookalike: phrase != spelling, ..sense };
                    let endings = [""].into_iter().chain(line.endings.split_whitespace());
                    all.extend(endings.map(|ending| ([phrase, ending].concat(), sense.clone())));
                }
            }
        }
    }
    all
}
