//! The tables that `tools/cldr.py` writes from Unicode CLDR.

/// Lines that each start with a key. Those that start with `#` are comments.
#[derive(Clone, Copy)]
pub(super) struct Table(&'static str);

pub(super) const CURRENCIES: Table = Table(include_str!("currencies.txt"));
/// The language of the names in [`CURRENCIES`].
pub(super) const CURRENCY_LANGUAGE: &str = "en";
pub(super) const LOCALES: Table = Table(include_str!("locales.txt"));
pub(super) const REGIONS: Table = Table(include_str!("regions.txt"));
pub(super) const SCALES: Table = Table(include_str!("scales.txt"));
pub(super) const SCRIPTS: Table = Table(include_str!("scripts.txt"));
pub(super) const UNITS: Table = Table(include_str!("units.txt"));
pub(super) const UNIT_NAMES: Table = Table(include_str!("unit_names.txt"));

impl Table {
    pub fn rows(self) -> impl Iterator<Item = &'static str> {
        self.0.lines().filter(|line| !line.starts_with('#'))
    }

    /// The key that equals `word` in any case, as the table spells it.
    ///
    /// It is `const`, so that a contract's locale is checked as the contract compiles.
    pub const fn key(self, word: &[u8]) -> Option<&'static [u8]> {
        let mut rest = self.0.as_bytes();
        while let [byte, line @ ..] = rest {
            if *byte == b'\n'
                && let Some((key, [after, ..])) = line.split_at_checked(word.len())
                && after.is_ascii_whitespace()
                && same_letters(key, word)
            {
                return Some(key);
            }
            rest = line;
        }
        None
    }
}

/// Whether both are the same run of ASCII letters and digits, in any case.
pub(super) const fn same_letters(mut left: &[u8], mut right: &[u8]) -> bool {
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if !a.is_ascii_alphanumeric() || !a.eq_ignore_ascii_case(b) {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}
