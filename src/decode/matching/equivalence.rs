//! Which strings are two spellings of one thing.
//!
//! A type may write a string back in another spelling only if both have the same canonical form.

use std::net::{IpAddr, SocketAddr};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use time::{Date, Month};

use crate::decode::json::decimal::Decimal;

#[derive(PartialEq, Eq, Hash)]
pub(in crate::decode) enum Canonical {
    Uuid(u128),
    Ip(IpAddr),
    Socket(SocketAddr),
    Decimal(Decimal),
    Moment(Moment),
    Url(String),
    /// Any other text, without its letter case.
    Text(String),
}

impl Canonical {
    /// Outer whitespace never counts.
    pub fn of(text: &str) -> Self {
        let text = text.trim();
        (uuid(text).map(Self::Uuid))
            .or_else(|| text.parse().ok().map(Self::Ip))
            .or_else(|| text.parse().ok().map(Self::Socket))
            .or_else(|| Decimal::parse(text).map(Self::Decimal))
            .or_else(|| Moment::parse(text).map(Self::Moment))
            .or_else(|| url(text).map(Self::Url))
            .unwrap_or_else(|| Self::Text(fold_case(text)))
    }
}

pub(in crate::decode) fn is_respelling(sent: &str, written: &str) -> bool {
    fold_case(sent.trim()) == fold_case(written.trim())
        || Canonical::of(sent) == Canonical::of(written)
}

/// False if a type with this `format` in its schema would plainly refuse the text.
pub(in crate::decode) fn may_have_format(text: &str, format: &str) -> bool {
    match format {
        "uuid" => uuid(text).is_some(),
        "ip" | "ipv4" | "ipv6" => text.parse::<IpAddr>().is_ok(),
        "uri" => text.contains(':'),
        _ if format.contains("date") || format.contains("time") => Moment::parse(text).is_some(),
        _ => true,
    }
}

/// By way of upper case, so that `ß` and `SS` agree.
fn fold_case(text: &str) -> String {
    text.to_uppercase().to_lowercase()
}

/// With or without hyphens, in braces, or as a URN.
fn uuid(text: &str) -> Option<u128> {
    let urn = text.split_at_checked(9).filter(|(start, _)| start.eq_ignore_ascii_case("urn:uuid:"));
    let braced = || text.strip_prefix('{')?.strip_suffix('}');
    let bare = urn.map(|(_, rest)| rest).or_else(braced).unwrap_or(text);
    let is_grouped = bare.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    let digits = if is_grouped { bare.replace('-', "") } else { bare.into() };
    let is_hex = digits.len() == 32 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    u128::from_str_radix(&digits, 16).ok().filter(|_| is_hex)
}

/// With scheme and host in lower case, no default port, a path, and what is not ASCII escaped.
/// Any other difference, such as punycode or `..` in the path, takes the feature `url`.
fn url(text: &str) -> Option<String> {
    const DEFAULT_PORTS: [(&str, &str); 5] =
        [("http", ":80"), ("https", ":443"), ("ws", ":80"), ("wss", ":443"), ("ftp", ":21")];
    const ESCAPED: &AsciiSet =
        &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\'').add(b'`').add(b'{').add(b'}');
    #[cfg(feature = "url")]
    let text = &parsed_url(text).unwrap_or_else(|| text.into());
    let (scheme, rest) = text.split_once("://")?;
    let (authority, rest) =
        rest.split_at_checked(rest.find(['/', '?', '#']).unwrap_or(rest.len()))?;
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (scheme, host) = (scheme.to_ascii_lowercase(), host.to_lowercase());
    let port =
        DEFAULT_PORTS.iter().find(|(known, _)| *known == scheme).map_or(":", |(_, port)| port);
    let host = host.strip_suffix(port).unwrap_or(&host);
    let rest = utf8_percent_encode(rest.strip_prefix('/').unwrap_or(rest), ESCAPED);
    Some(format!("{scheme}://{user}@{host}/{rest}"))
}

/// As the url crate writes it, unless that mends what another reader could take for another address:
/// a backslash, a line break, a missing slash, or `0x7f.1` for an IP address.
#[cfg(feature = "url")]
fn parsed_url(text: &str) -> Option<String> {
    let url = url::Url::parse(text).ok()?;
    let rest = text.split_at_checked(url.scheme().len())?.1.strip_prefix("://")?;
    let is_mended = rest.starts_with('/')
        || rest.contains(['\\', '\t', '\n', '\r'])
        || matches!(url.host(), Some(url::Host::Ipv4(address)) if !rest.contains(&address.to_string()));
    (!is_mended).then(|| url.into())
}

/// A date, a time or an instant in the order of ISO 8601.
///
/// Which parts there are counts: a day is not its midnight, and a local time is no instant.
#[derive(PartialEq, Eq, Hash, serde::Serialize)]
pub(in crate::decode) struct Moment {
    has_date: bool,
    has_time: bool,
    has_offset: bool,
    /// In UTC if there is an offset.
    minutes: i64,
    /// Apart from the minutes, so that a leap second is not the second after it.
    second: i64,
    /// The digits after the point, without trailing zeros.
    fraction: String,
}

impl Moment {
    /// Reads `2027-01-05`, `9:30`, or `2027-01-05 09:30:00.50+01:00[Europe/Berlin]`.
    fn parse(text: &str) -> Option<Self> {
        let (date, time) = match text.split_once(['T', 't', ' ']) {
            Some((date, time)) => (Some(date), Some(time)),
            None if text.contains(':') => (None, Some(text)),
            None => (Some(text), None),
        };
        let whole = time.unwrap_or("00:00");
        let end = whole.find(|c| !matches!(c, '0'..='9' | ':' | '.')).unwrap_or(whole.len());
        let (clock, zone) = whole.split_at_checked(end)?;
        let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
        let (hour, rest) = clock.split_once(':')?;
        let no_seconds = fraction.is_empty().then_some((rest, "00"));
        let (minute, second) = rest.split_once(':').or(no_seconds)?;
        let minutes = date.map_or(Some(0), day)? * 24 * 60 + number(hour, 23)? * 60;
        fraction.bytes().all(|byte| byte.is_ascii_digit()).then_some(Self {
            has_date: date.is_some(),
            has_time: time.is_some(),
            has_offset: !zone.is_empty(),
            minutes: minutes + number(minute, 59)? - offset(zone.trim_start())?,
            second: number(second, 60)?,
            fraction: fraction.trim_end_matches('0').into(),
        })
    }
}

fn number(digits: &str, max: i64) -> Option<i64> {
    let is_plain = digits.len() <= 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|&number| is_plain && number <= max)
}

/// The year has four digits: `27-01-05` can be read in several ways.
fn day(date: &str) -> Option<i64> {
    let (year, rest) = date.split_once('-').filter(|(year, _)| year.len() == 4)?;
    let (month, day) = rest.split_once('-')?;
    let month = Month::try_from(number(month, 12)? as u8).ok()?;
    let date = Date::from_calendar_date(number(year, 9999)? as i32, month, number(day, 31)? as u8);
    Some(date.ok()?.to_julian_day().into())
}

/// Minutes east of UTC. A zone's name after the offset does not change the instant.
fn offset(zone: &str) -> Option<i64> {
    let named = zone.split_once('[').filter(|(offset, name)| {
        !offset.is_empty() && name.ends_with(']') && !name.contains(char::is_whitespace)
    });
    let zone = named.map_or(zone, |(offset, _)| offset);
    if ["", "Z", "UTC"].iter().any(|name| zone.eq_ignore_ascii_case(name)) {
        return Some(0);
    }
    let (hours, rest) = zone.strip_prefix(['+', '-'])?.split_at_checked(2)?;
    let minutes = if rest.is_empty() { "00" } else { rest.strip_prefix(':').unwrap_or(rest) };
    let size = number(hours, 23)? * 60 + number(minutes, 59)?;
    Some(if zone.starts_with('-') { -size } else { size })
}
