//! Untrusted text, made harmless for a terminal, a page or a prompt.

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::text::chars::is_hazard;

/// Displays text with its hazards escaped, cut after `cap` characters.
pub(crate) struct Printable<'a> {
    text: &'a str,
    cap: usize,
}

pub(crate) fn printable(text: &str, cap: usize) -> Printable<'_> {
    Printable { text, cap }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chars = self.text.chars();
        for c in chars.by_ref().take(self.cap) {
            if is_hazard(c) { write!(f, "{}", c.escape_default())? } else { f.write_char(c)? }
        }
        chars.next().map_or(Ok(()), |_| f.write_char('…'))
    }
}

/// The same JSON, with the hazards that JSON allows in a string written as escapes.
pub(crate) fn escape_json_hazards(json: &str) -> Cow<'_, str> {
    // JSON itself escapes the controls below DEL, or has them between values.
    let needs_escape = |c: char| c >= '\x7F' && is_hazard(c);
    // Every hazard from DEL upward starts with one of these bytes, and most text has none.
    let may_start_hazard = |byte: u8| matches!(byte, 0x7F | 0xC2 | 0xD8 | 0xE2 | 0xEF | 0xF3);
    if !json.bytes().fold(false, |any, byte| any | may_start_hazard(byte)) {
        return json.into();
    }
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match needs_escape(c) {
            true => escaped
                .extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
            false => escaped.push(c),
        }
    }
    escaped.into()
}
