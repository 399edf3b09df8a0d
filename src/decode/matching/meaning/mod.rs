//! What a string means, apart from how it is spelled.
//!
//! A type may write a string back in another spelling only if both have the same meaning.

mod moment;
mod url;

use std::net::{IpAddr, SocketAddr};

use self::moment::Moment;
use self::url::Url;
use crate::decode::json::decimal::Decimal;

#[derive(PartialEq, Eq, Hash)]
pub(in crate::decode) enum Meaning {
    Uuid(u128),
    Ip(IpAddr),
    Socket(SocketAddr),
    Decimal(Decimal),
    Moment(Moment),
    Url(Url),
    /// Any other text, without its letter case.
    Text(String),
}

impl Meaning {
    /// Outer whitespace never counts.
    pub fn of(text: &str) -> Self {
        let text = text.trim();
        (uuid(text).map(Self::Uuid))
            .or_else(|| text.parse().ok().map(Self::Ip))
            .or_else(|| text.parse().ok().map(Self::Socket))
            .or_else(|| Decimal::parse(text).map(Self::Decimal))
            .or_else(|| Moment::parse(text).map(Self::Moment))
            .or_else(|| Url::parse(text).map(Self::Url))
            .unwrap_or_else(|| Self::Text(fold_case(text)))
    }
}

pub(in crate::decode) fn is_respelling(sent: &str, written: &str) -> bool {
    fold_case(sent.trim()) == fold_case(written.trim()) || Meaning::of(sent) == Meaning::of(written)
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
