//! The currencies that a sign, a code or an English noun may stand for.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::currencies::currencies;
use super::figure::Currencies;

/// Signs in everyday use that CLDR gives to fewer currencies than use them, or lacks.
const FURTHER_SIGNS: [(&str, &str); 13] = [
    ("Rs", "INR PKR LKR NPR MUR"),
    ("RS", "INR PKR LKR NPR MUR"),
    ("Fr", "CHF"),
    ("C$", "CAD"),
    ("S$", "SGD"),
    ("TL", "TRY"),
    ("円", "JPY"),
    ("元", "CNY TWD"),
    ("원", "KRW"),
    ("руб", "RUB BYN"),
    ("р", "RUB BYN"),
    ("đ", "VND"),
    ("Rm", "MYR"),
];

static SIGNS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut signs = HashMap::<_, Vec<_>>::default();
    let listed = currencies()
        .iter()
        .flat_map(|row| row.signs.iter().chain([&row.code]).map(|sign| (*sign, row.code)));
    let further =
        FURTHER_SIGNS.iter().flat_map(|(sign, codes)| codes.split(' ').map(|code| (*sign, code)));
    for (sign, code) in listed.chain(further) {
        let codes = signs.entry(sign.trim_end_matches('.')).or_default();
        if !codes.contains(&code) {
            codes.push(code);
        }
    }
    signs
});

/// The currencies by the last word of their English names: "dollar", "peso".
static NOUNS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut nouns = HashMap::<_, Vec<_>>::default();
    for row in currencies() {
        let [name, _] = &row.names;
        nouns.entry(name.rsplit(' ').next().unwrap_or(name)).or_default().push(row.code);
    }
    nouns
});

/// A Bloom filter of each sign, and of each start of one that may be a word, as `US` is of `US$`.
static STARTS: LazyLock<[u64; 256]> = LazyLock::new(|| {
    let mut filter = [0; 256];
    for sign in SIGNS.keys().map(|sign| sign.as_bytes()) {
        let ends =
            (1..=sign.len()).filter(|&end| !sign.get(end).is_some_and(u8::is_ascii_alphabetic));
        for (row, bit) in ends.filter_map(|end| hash(sign.get(..end)?)) {
            filter.get_mut(row).into_iter().for_each(|bits| *bits |= bit);
        }
    }
    filter
});

fn hash(word: &[u8]) -> Option<(usize, u64)> {
    let (first, last) = (usize::from(*word.first()?), usize::from(*word.last()?));
    Some((first ^ ((word.len() % 8) << 5), 1 << (last % 64)))
}

/// False for most words that no sign begins with, and for no word that one does.
#[inline]
pub(super) fn may_begin(word: &[u8]) -> bool {
    hash(word).is_some_and(|(row, bit)| STARTS.get(row).is_some_and(|bits| bits & bit != 0))
}

pub(super) fn of_sign(sign: &str) -> Option<Currencies> {
    SIGNS.get(sign).map(Vec::as_slice)
}

pub(super) fn of_noun(noun: &str) -> Option<Currencies> {
    NOUNS.get(noun).map(Vec::as_slice)
}
