//! Every known word of every language, in one table.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::cldr::SCALES;
use super::currencies::currencies;
use super::language::Role;
use super::languages::LANGUAGES;

/// The roles of the parts of a word such as "zweihundertdreiseitig".
const IN_COMPOUNDS: [Role; 7] = [
    Role::Cardinal,
    Role::Ordinal,
    Role::Article,
    Role::And,
    Role::Scale,
    Role::AndAHalf,
    Role::Suffix,
];

/// No number below a million has more parts.
const MOST_PARTS: usize = 12;

/// Scale words of CLDR that are everyday words or units in English.
const EVERYDAY: [&str; 14] =
    ["km", "min", "mm", "kr", "bin", "ma", "mi", "na", "ka", "nt", "tr", "cr", "mil", "mill"];

/// Scale words in everyday use that CLDR lacks, in the form of its rows.
const FURTHER_SCALES: [&str; 6] = [
    "zh 十 百 千 仟",
    "ko 십 백",
    "sv tkr kkr mkr mnkr mdkr",
    "ru к тыщ тысячу тысячах миллионах",
    "id miliun milyar",
    "hi हजार करोड",
];

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::new);

#[derive(Default)]
pub(super) struct Lexicon {
    words: HashMap<String, Word>,
    /// The first three bytes of each word that may begin a compound.
    compound_starts: HashSet<Vec<u8>>,
}

pub(super) struct Word {
    pub id: usize,
    /// One bit for each role among its senses.
    roles: u128,
    /// The same for the words and phrases that end with it.
    ending_roles: u128,
    pub senses: Vec<Sense>,
}

/// One meaning of a word, or of a phrase that begins with it.
#[derive(Clone)]
pub(super) struct Sense {
    /// The language's tag.
    pub language: &'static str,
    pub role: Role,
    pub value: i16,
    /// The sign or code that a currency's name stands for.
    pub sign: &'static str,
    /// The ids of the phrase's further words.
    pub rest: Vec<usize>,
    pub is_lookalike: bool,
}

impl Word {
    pub fn may_be(&self, role: Role) -> bool {
        self.roles >> role as u8 & 1 == 1
    }

    pub fn may_end(&self, role: Role) -> bool {
        self.ending_roles >> role as u8 & 1 == 1
    }

    fn is_part_in(&self, language: &str) -> bool {
        let fits = |sense: &Sense| sense.rest.is_empty() && IN_COMPOUNDS.contains(&sense.role);
        self.senses.iter().any(|sense| sense.language == language && fits(sense))
    }
}

impl Sense {
    fn new(language: &'static str, role: Role, value: i16) -> Self {
        Self { language, role, value, sign: "", rest: Vec::new(), is_lookalike: false }
    }
}

impl Lexicon {
    /// `word` is in lower case.
    pub fn get(&self, word: &str) -> Option<&Word> {
        self.words.get(word)
    }

    /// The parts of a word that is made of one language's number words: acht, und, zwanzig.
    pub fn split(&self, word: &str) -> Option<Vec<&Word>> {
        if word.len() < 6 || !self.compound_starts.contains(word.as_bytes().get(..3)?) {
            return None;
        }
        let mut languages = LANGUAGES.iter().filter(|language| language.compounds);
        languages.find_map(|language| {
            let (mut rest, mut parts) = (word, Vec::new());
            while !rest.is_empty() && parts.len() < MOST_PARTS {
                let (part, after) = self.first_part(rest, language.tag)?;
                parts.push(part);
                rest = after;
            }
            (rest.is_empty() && !parts.last()?.may_be(Role::And)).then_some(parts)
        })
    }

    /// The longest part after which the word ends or another part begins. So "eineinhalb" does
    /// not begin with "eine".
    fn first_part<'w>(&self, word: &'w str, language: &str) -> Option<(&Word, &'w str)> {
        let parts = |word: &'w str| {
            (1..=word.len().min(16)).rev().filter_map(move |length| {
                let (part, rest) = word.split_at_checked(length)?;
                Some((self.get(part).filter(|part| part.is_part_in(language))?, rest))
            })
        };
        parts(word).find(|(_, rest)| rest.is_empty() || parts(rest).next().is_some())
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
                let sense = Sense { sign: row.code, ..Sense::new("en", Role::Currency, 0) };
                lexicon.add(&name.to_lowercase().replace([' ', '-'], "_"), sense);
            }
        }
        for (language, words) in
            SCALES.rows().chain(FURTHER_SCALES).filter_map(|row| row.split_once(' '))
        {
            // A language with no words of its own has CLDR's default letters, which English has too.
            for word in words.split(' ').filter(|word| word.len() > 1) {
                let is_lookalike = word.is_ascii() && word.len() < 3 || EVERYDAY.contains(&word);
                lexicon.add(
                    word,
                    Sense { is_lookalike, ..Sense::new(language, Role::ForeignScale, 0) },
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
        sense.rest = words.map(|word| self.word(word).id).collect();
        if IN_COMPOUNDS.contains(&sense.role)
            && LANGUAGES.iter().any(|language| language.compounds && language.tag == sense.language)
        {
            self.compound_starts.extend(first.as_bytes().get(..3).map(Vec::from));
        }
        self.word(phrase.rsplit('_').next().unwrap_or(phrase)).ending_roles |=
            1 << sense.role as u8;
        let word = self.word(first);
        word.roles |= 1 << sense.role as u8;
        word.senses.push(sense);
    }

    fn word(&mut self, text: &str) -> &mut Word {
        let id = self.words.len();
        self.words.entry(text.into()).or_insert(Word {
            id,
            roles: 0,
            ending_roles: 0,
            senses: Vec::new(),
        })
    }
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
