//! Language tags, and how each writes numbers, dates and times.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::cldr::{LOCALES, REGIONS, SCRIPTS, Table, same_letters};

/// How a source writes numbers and dates. Without one, `1.250` and `03/04/2027` are ambiguous.
///
/// It is a language tag: a language, then perhaps a script, then perhaps a region. Case does not
/// matter, and `_` may stand for `-`. For a constant, use [`locale!`](crate::locale).
///
/// A tag with no region fixes only what nine in ten speakers of the language share. So `en` has a
/// decimal point and leaves `03/04/2027` ambiguous, and `es` leaves `1.250` ambiguous.
///
/// ```
/// use anteroom::evidence::Locale;
///
/// let locale: Locale = "pt_br".parse()?;
/// assert_eq!(locale.to_string(), "pt-BR");
/// assert_eq!((locale.language(), locale.region()), ("pt", Some("BR")));
/// assert!("portuguese".parse::<Locale>().is_err());
/// # Ok::<(), anteroom::evidence::LocaleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Locale {
    language: Subtag,
    script: Subtag,
    region: Subtag,
}

/// Why a text is not a [`Locale`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LocaleError {
    /// It does not start with a known language code.
    #[error("unknown language in the locale: expected a tag such as `de`, `en-GB` or `zh-Hans-CN`")]
    Language,
    /// What follows the language is not a known script or region.
    #[error(
        "unknown script or region in the locale: expected a tag such as `de`, `en-GB` or `zh-Hans-CN`"
    )]
    Region,
}

/// A [`Locale`](crate::evidence::Locale) as a constant, such as for
/// [`Contract::LOCALE`](crate::Contract::LOCALE). An unknown tag does not compile.
///
/// ```
/// const LOCALE: Option<anteroom::evidence::Locale> = Some(anteroom::locale!("pl-PL"));
/// ```
/// ```compile_fail,E0080
/// const LOCALE: Option<anteroom::evidence::Locale> = Some(anteroom::locale!("pl-XY"));
/// ```
#[macro_export]
macro_rules! locale {
    ($tag:expr) => {
        const {
            match $crate::evidence::Locale::parse($tag) {
                ::core::result::Result::Ok(locale) => locale,
                _ => ::core::panic!("unknown locale: expected a tag such as `de` or `en-GB`"),
            }
        }
    };
}

/// What a locale fixes. `None` where its tag leaves that open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Conventions {
    pub decimal: Option<char>,
    pub groups_by_space: bool,
    /// Of a date in digits.
    pub order: Option<Order>,
    /// Whether "7:30" may be in the evening.
    pub twelve_hour: bool,
    /// The code of the region's only currency.
    pub currency: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    Dmy,
    Mdy,
    Ymd,
}

#[expect(non_upper_case_globals, reason = "contracts name them as they would an enum's variants")]
impl Locale {
    /// `de-DE`: `1.250,00`, and the day before the month.
    pub const DeDe: Self = Self::of(b"de", b"DE");
    /// `en-GB`: `1,250.00`, and the day before the month.
    pub const EnGb: Self = Self::of(b"en", b"GB");
    /// `en-US`: `1,250.00`, and the month before the day.
    pub const EnUs: Self = Self::of(b"en", b"US");
}

impl Locale {
    /// Reads a tag. An encoding, as in `de_DE.UTF-8`, and a variant of spelling, as in
    /// `ca-ES-valencia`, say nothing about figures and are left out.
    ///
    /// # Errors
    ///
    /// A [`LocaleError`] if Unicode CLDR does not know the language, script or region.
    pub const fn parse(tag: &str) -> Result<Self, LocaleError> {
        let (language, rest) = Subtag::take(LOCALES, tag.as_bytes());
        if language.is_absent() {
            return Err(LocaleError::Language);
        }
        let (script, rest) = Subtag::take(SCRIPTS, after_separator(rest));
        let (region, rest) = Subtag::take(REGIONS, after_separator(rest));
        let variant = after_separator(rest);
        let is_variant = same_letters(variant, b"valencia")
            || same_letters(variant, b"posix")
            || matches!(variant, b"1901" | b"1996");
        let is_encoding = !region.is_absent() && matches!(rest, [b'.', _, ..] | b"@euro");
        if rest.is_empty() || is_variant || is_encoding {
            Ok(Self { language, script, region })
        } else {
            Err(LocaleError::Region)
        }
    }

    /// The language's code, in lower case.
    pub fn language(&self) -> &str {
        self.language.get().unwrap_or_default()
    }

    /// The region's code, such as `CH` or `419`.
    pub fn region(&self) -> Option<&str> {
        self.region.get()
    }

    pub(crate) fn conventions(self) -> Conventions {
        static BY_TAG: LazyLock<HashMap<(&str, Option<&str>), Conventions>> =
            LazyLock::new(|| LOCALES.rows().filter_map(parse_row).collect());
        static CURRENCY: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
            let rows = REGIONS.rows().filter_map(|row| row.split_once(' '));
            rows.filter(|(_, code)| *code != "-").collect()
        });
        let row = |region| BY_TAG.get(&(self.language(), region)).copied();
        Conventions {
            currency: self.region().and_then(|region| CURRENCY.get(region).copied()),
            ..row(self.region()).or_else(|| row(None)).unwrap_or_default()
        }
    }

    const fn of(language: &[u8], region: &[u8]) -> Self {
        Self {
            language: Subtag::new(language),
            script: Subtag::ABSENT,
            region: Subtag::new(region),
        }
    }
}

fn parse_row(row: &str) -> Option<((&str, Option<&str>), Conventions)> {
    let mut cells = row.split(' ');
    let mut tag = cells.next()?.split('-');
    let conventions = Conventions {
        decimal: cells.next()?.chars().find(|mark| *mark != '-'),
        groups_by_space: cells.next()? == "space",
        order: match cells.next()? {
            "dmy" => Some(Order::Dmy),
            "mdy" => Some(Order::Mdy),
            "ymd" => Some(Order::Ymd),
            _ => None,
        },
        twelve_hour: cells.next()? == "12",
        currency: None,
    };
    Some(((tag.next()?, tag.next()), conventions))
}

/// One part of a tag, padded with zeros.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Subtag([u8; 4]);

impl Subtag {
    const ABSENT: Self = Self([0; 4]);

    const fn new(letters: &[u8]) -> Self {
        match *letters {
            [a, b] => Self([a, b, 0, 0]),
            [a, b, c] => Self([a, b, c, 0]),
            [a, b, c, d] => Self([a, b, c, d]),
            _ => Self::ABSENT,
        }
    }

    /// The first word of `text` and the rest, if the table has that word. Otherwise nothing is taken.
    const fn take(table: Table, text: &[u8]) -> (Self, &[u8]) {
        let mut rest = text;
        while let [b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', after @ ..] = rest {
            rest = after;
        }
        match table.key(text.split_at(text.len() - rest.len()).0) {
            Some(key @ [_, ..]) => (Self::new(key), rest),
            _ => (Self::ABSENT, text),
        }
    }

    const fn is_absent(self) -> bool {
        matches!(self.0, [0, ..])
    }

    fn get(&self) -> Option<&str> {
        let text = str::from_utf8(&self.0).ok()?.trim_end_matches('\0');
        (!text.is_empty()).then_some(text)
    }
}

/// Skips one `-` or `_`, if a letter or digit follows it.
const fn after_separator(text: &[u8]) -> &[u8] {
    match text {
        [b'-' | b'_', rest @ ..] if matches!(rest, [next, ..] if next.is_ascii_alphanumeric()) => {
            rest
        }
        _ => text,
    }
}

impl FromStr for Locale {
    type Err = LocaleError;

    fn from_str(tag: &str) -> Result<Self, LocaleError> {
        Self::parse(tag)
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [self.language.get(), self.script.get(), self.region.get()];
        f.pad(&parts.into_iter().flatten().collect::<Vec<_>>().join("-"))
    }
}

impl fmt::Debug for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Locale({self})")
    }
}

impl Serialize for Locale {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Locale {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
