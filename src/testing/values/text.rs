//! Strings of a given length or format.

use super::dice::Dice;
use super::node::{HIGH, LOW};
use crate::types::Date;

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const HEX: &str = "0123456789abcdef";
/// One string keeps to one of these, so that a validator for digits or capitals accepts some.
const ALPHABETS: [&str; 7] = [
    LOWER,
    "aeinorst AEINORST",
    UPPER,
    DIGITS,
    "abcXYZ0189-_",
    "ab1 .,:;/\\\"'<>&%@#{}-+\n\t",
    "aé ßİ€中ع😀\u{301}\u{A0}\u{202E}\0",
];
const FORMATS: [&str; 14] = [
    "uuid",
    "date",
    "email",
    "uri",
    "decimal",
    "date-time",
    "time",
    "integer",
    "code",
    "ip",
    "socket",
    "phone",
    "hostname",
    "duration",
];

pub(super) fn plain(length: usize, dice: &mut Dice) -> String {
    from(dice.pick(&ALPHABETS).unwrap_or(&LOWER), length, dice)
}

fn from(alphabet: &str, length: usize, dice: &mut Dice) -> String {
    let letters: Vec<char> = alphabet.chars().collect();
    // A long text repeats, so that it does not use up a fuzzer's bytes.
    let start: Vec<_> = (0..length.min(64)).filter_map(|_| dice.pick(&letters)).collect();
    start.into_iter().cycle().take(length).collect()
}

/// Text in some common format, for a type that checks one and does not declare it.
pub(super) fn guess(dice: &mut Dice) -> String {
    common(dice.below(FORMATS.len()), dice)
}

/// The same, with each format in its turn.
pub(super) fn common(turn: usize, dice: &mut Dice) -> String {
    let format = FORMATS.get(turn % FORMATS.len());
    format.and_then(|format| formatted(format, None, None, dice)).unwrap_or_default()
}

/// `None` if the format is not known. Only addresses can be given a length.
pub(super) fn formatted(
    format: &str,
    length: Option<usize>,
    end: Option<usize>,
    dice: &mut Dice,
) -> Option<String> {
    let mut around = |before: &str, after: &str| {
        let free = length.map(|length| length.saturating_sub(before.len() + after.len()).max(1));
        let letters = free.unwrap_or_else(|| dice.between(1, 8));
        format!("{before}{}{after}", from(LOWER, letters, dice))
    };
    Some(match format {
        "email" | "idn-email" => around("", "@example.org"),
        "uri" | "url" | "iri" | "uri-reference" => around("https://example.org/", ""),
        "hostname" | "idn-hostname" => around("", ".example.org"),
        "uuid" => [8, 4, 4, 4, 12].map(|digits| from(HEX, digits, dice)).join("-"),
        "date" => date(end, dice),
        "time" | "partial-time" => time(end, dice),
        "date-time" => format!("{}T{}Z", date(end, dice), time(end, dice)),
        "partial-date-time" => format!("{}T{}", date(end, dice), time(end, dice)),
        "zoned-date-time" => format!("{}T{}+00:00[UTC]", date(end, dice), time(end, dice)),
        "duration" => format!("PT{}M", dice.between(1, 59)),
        "ip" if dice.one_in(2) => return formatted("ipv6", None, end, dice),
        "ip" | "ipv4" => format!("192.0.2.{}", dice.up_to(255)),
        "ipv6" => format!("2001:db8::{:x}", dice.between(1, 0xFFFF)),
        "socket" => format!("192.0.2.{}:{}", dice.up_to(255), dice.up_to(65_535)),
        "code" => from(UPPER, dice.between(2, 3), dice),
        "phone" => format!("+1202555{}", from(DIGITS, 4, dice)),
        "decimal" => format!("{}.{}", dice.up_to(9_999), from(DIGITS, 2, dice)),
        "integer" => dice.up_to(120).to_string(),
        _ => return None,
    })
}

fn date(end: Option<usize>, dice: &mut Dice) -> String {
    let (year, month, day) = match end {
        Some(LOW) => (1, 1, 1),
        Some(HIGH) => (9999, 12, 31),
        _ => {
            let year =
                if dice.one_in(6) { dice.between(1, 9999) } else { dice.between(2020, 2035) };
            (year as i32, dice.between(1, 12) as u8, dice.between(1, 31) as u8)
        }
    };
    let last = (1..=day).rev().find_map(|day| Date::new(year, month, day).ok());
    last.map(|date| date.to_string()).unwrap_or_default()
}

fn time(end: Option<usize>, dice: &mut Dice) -> String {
    match end {
        Some(LOW) => "00:00:00".into(),
        Some(HIGH) => "23:59:59".into(),
        _ => format!("{:02}:{:02}:{:02}", dice.up_to(23), dice.up_to(59), dice.up_to(59)),
    }
}
