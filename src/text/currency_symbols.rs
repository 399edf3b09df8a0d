//! The currencies that a sign, a code or an English noun may stand for.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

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

/// Each sign, and each start of one that may be a word, as `US` is of `US$`.
static STARTS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let starts = |sign: &'static str| {
        let ends = sign.char_indices().filter(|(_, c)| !c.is_ascii_alphabetic());
        ends.filter_map(|(end, _)| sign.get(..end)).chain([sign])
    };
    SIGNS.keys().copied().flat_map(starts).collect()
});

/// Whether some sign begins with this word.
pub(super) fn may_begin(word: &str) -> bool {
    STARTS.contains(word)
}

pub(super) fn of_sign(sign: &str) -> Option<Currencies> {
    SIGNS.get(sign).map(Vec::as_slice)
}

pub(super) fn of_noun(noun: &str) -> Option<Currencies> {
    NOUNS.get(noun).map(Vec::as_slice)
}
