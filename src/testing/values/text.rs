//! Strings of a given length or format.

use std::sync::LazyLock;

use proptest::strategy::Strategy;
use proptest::{collection, sample};
use regex_syntax::hir::Hir;

use super::node::Content;
use super::number::ShrinkingFrom;
use super::pattern;
use super::random::Random;

/// One string keeps to one of these, so that a validator for digits or capitals accepts some.
const ALPHABETS: [&str; 7] = [
    "abcdefghijklmnopqrstuvwxyz",
    "aeinorst AEINORST",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "0123456789",
    "abcXYZ0189-_",
    "ab1 .,:;/\\\"'<>&%@#{}-+\n\t",
    "aé ßİ€中ع😀\u{301}\u{A0}\u{202E}\0",
];
/// A longer text repeats its start, so that it is quick to make and to shrink.
const MOST_DRAWN: usize = 64;

/// Each format's names and pattern. Those that types check without declaring them come first.
static FORMATS: LazyLock<Vec<(&str, Hir)>> = LazyLock::new(|| {
    let year = r"(000[1-9]|202[0-4]|202[5-9]|203[0-5]|[1-9]\d{3})";
    let date = format!(r"{year}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])");
    let time = r"([01]\d|2[0-3]):[0-5]\d:[0-5]\d";
    let (ipv4, ipv6) = (r"192\.0\.2\.[1-9]\d?", "2001:db8::[1-9a-f][0-9a-f]{0,3}");
    let all = [
        ("uuid", "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
        ("date", &date),
        ("email idn-email", r"[a-z]+@example\.org"),
        ("uri url iri uri-reference", r"https://example\.org/[a-z]+"),
        ("decimal", r"(0|[1-9]\d{0,3})\.\d\d"),
        ("date-time", &format!("{date}T{time}Z")),
        ("time partial-time", time),
        ("integer", r"0|[1-9]\d?"),
        ("code", "[A-Z]{2,3}"),
        ("ip", &format!("{ipv4}|{ipv6}")),
        ("socket", &format!(r"{ipv4}:[1-9]\d{{0,3}}")),
        ("phone", r"\+1202555\d{4}"),
        ("hostname idn-hostname", r"[a-z]+\.example\.org"),
        ("duration", r"PT[1-5]\d?M"),
        ("partial-date-time", &format!("{date}T{time}")),
        ("zoned-date-time", &format!(r"{date}T{time}\+00:00\[UTC\]")),
        ("ipv4", ipv4),
        ("ipv6", ipv6),
    ];
    let parsed = |(names, text)| Some((names, pattern::parse(&format!("(?:{text})$"))?));
    all.into_iter().filter_map(parsed).collect()
});

/// How many of the formats are tried for a type that declares none.
pub(super) const COMMON: usize = 14;

pub(super) fn format(name: &str) -> Option<&'static Hir> {
    let own = FORMATS.iter().find(|(names, _)| names.split(' ').any(|own| own == name));
    own.map(|(_, hir)| hir)
}

/// Text in some common format, each in its turn.
pub(super) fn common(turn: usize, random: &mut Random) -> Content {
    let strategy =
        FORMATS.get(turn % COMMON).and_then(|(_, hir)| pattern::matching(hir, None, None));
    strategy.map_or(Content::Given("".into()), |strategy| random.draw(strategy))
}

/// Text of this length, which shrinks to `shortest`.
pub(super) fn plain(shortest: usize, length: usize, random: &mut Random) -> Content {
    let letters: Vec<_> = random.pick(&ALPHABETS).unwrap_or(&"a").chars().collect();
    let start = collection::vec(sample::select(letters), length.min(MOST_DRAWN));
    let text = (ShrinkingFrom(length.saturating_sub(shortest) as i128), start);
    random.draw(text.prop_map(move |(more, start)| {
        String::from_iter(start.into_iter().cycle().take(shortest.min(length) + more as usize))
    }))
}
