//! Reads one string, number or word of JSON (RFC 8259).
//!
//! Each function takes the offset at which its token starts, and gives the offset after it.

use super::decimal::Decimal;
use super::syntax::{Flaw, Halt};
use super::tree::{EXACT_INTEGERS, Node};

pub(super) type Result<T, E = Halt> = std::result::Result<T, E>;

/// Digits up to which no two decimals have the same double.
const DISTINCT_DIGITS: usize = f64::DIGITS as usize;

/// The first byte from `at` on that is no whitespace, with its offset.
#[inline(always)]
pub(super) fn after_space(bytes: &[u8], mut at: usize) -> Result<(u8, usize)> {
    loop {
        match byte(bytes, at)? {
            byte @ b'!'.. => return Ok((byte, at)),
            b' ' | b'\n' | b'\t' | b'\r' => at += 1,
            control => return Ok((control, at)),
        }
    }
}

#[inline(always)]
fn byte(bytes: &[u8], at: usize) -> Result<u8> {
    bytes.get(at).copied().ok_or_else(|| Flaw::Truncated.at(bytes.len()))
}

/// `true`, `false` or `null`.
#[inline(always)]
pub(super) fn word<const N: usize>(bytes: &[u8], at: usize, word: &[u8; N]) -> Result<usize> {
    if bytes.get(at..at + N) != Some(word) {
        for (at, &expected) in (at..).zip(word) {
            if byte(bytes, at)? != expected {
                return Err(Flaw::Word.at(at));
            }
        }
    }
    Ok(at + N)
}

/// `at` is just past the opening quotation mark. A string with escapes is added to `unescaped`.
#[inline(always)]
pub(super) fn string(text: &str, at: usize, unescaped: &mut Vec<u8>) -> Result<(Node, usize)> {
    let end = end_of_plain_text(text.as_bytes(), at);
    if text.as_bytes().get(end) == Some(&b'"') {
        return Ok((Node::Plain { start: at as u32, end: end as u32 }, end + 1));
    }
    let start = unescaped.len() as u32;
    let after = unescape(text.as_bytes(), at, unescaped)?;
    Ok((Node::Escaped { start, end: unescaped.len() as u32 }, after))
}

/// The offset of the next quotation mark, backslash or control character, or else of the end.
#[inline(always)]
fn end_of_plain_text(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&eight) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        if let Some(plain) = plain_bytes(eight) {
            return at + plain;
        }
        at += 8;
    }
    while bytes.get(at).is_some_and(|byte| !matches!(byte, b'"' | b'\\' | ..b' ')) {
        at += 1;
    }
    at
}

/// How many bytes come before a quotation mark, backslash or control character, if there is one.
#[inline(always)]
fn plain_bytes(eight: [u8; 8]) -> Option<usize> {
    const EACH: u64 = u64::MAX / 0xFF;
    // Subtracting `n` sets the top bit of an ASCII byte that is less than `n`. The borrow may set it
    // in later bytes too, but only the first counts.
    let word = u64::from_le_bytes(eight);
    // Flipping this bit moves `"` to 0x20, next to the control characters.
    let quote_or_control = (word ^ (EACH * 0x02)).wrapping_sub(EACH * 0x21);
    let backslash = (word ^ (EACH * u64::from(b'\\'))).wrapping_sub(EACH);
    let found = (quote_or_control | backslash) & !word & (EACH * 0x80);
    (found != 0).then(|| found.trailing_zeros() as usize / 8)
}

#[inline(never)]
fn unescape(bytes: &[u8], mut at: usize, output: &mut Vec<u8>) -> Result<usize> {
    if output.capacity() == 0 {
        output.reserve((bytes.len() - at).min(1024));
    }
    loop {
        // Copying eight bytes and taking some back is quicker than copying a few.
        if let Some(&eight) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
            let (length, plain) = (output.len(), plain_bytes(eight));
            output.extend_from_slice(&eight);
            at += plain.unwrap_or(8);
            let Some(plain) = plain else { continue };
            output.truncate(length + plain);
        }
        let (byte, length) = match byte(bytes, at)? {
            b'\\' => match byte(bytes, at + 1)? {
                own @ (b'"' | b'\\' | b'/') => (own, 2),
                b'b' => (0x8, 2),
                b'f' => (0xC, 2),
                b'n' => (b'\n', 2),
                b'r' => (b'\r', 2),
                b't' => (b'\t', 2),
                b'u' => {
                    at = code_point(bytes, at + 2, output)?;
                    continue;
                }
                _ => return Err(Flaw::Escape.at(at + 1)),
            },
            b'"' => return Ok(at + 1),
            ..b' ' => return Err(Flaw::Control.at(at)),
            plain => (plain, 1),
        };
        output.push(byte);
        at += length;
    }
}

/// What follows `\u`: the `00e4` of "ä", or the `d83e\udd56` of "🥖".
fn code_point(bytes: &[u8], at: usize, output: &mut Vec<u8>) -> Result<usize> {
    let (first, mut end) = (code_unit(bytes, at)?, at + 4);
    let mut decoded = char::from_u32(first.into());
    if (0xD800..0xDC00).contains(&first) {
        word(bytes, end, b"\\u").map_err(|halt| match halt.flaw {
            Flaw::Word => Flaw::Surrogate.at(halt.at),
            _ => halt,
        })?;
        decoded =
            char::decode_utf16([first, code_unit(bytes, end + 2)?]).next().and_then(Result::ok);
        end += 6;
    }
    let (mut utf8, length) = ([0; 4], output.len());
    let count = decoded.ok_or(Flaw::Surrogate.at(end - 1))?.encode_utf8(&mut utf8).len();
    output.extend_from_slice(&utf8);
    output.truncate(length + count);
    Ok(end)
}

#[inline(always)]
fn code_unit(bytes: &[u8], at: usize) -> Result<u16> {
    let digits = bytes.get(at..at + 4).ok_or(Flaw::Truncated.at(bytes.len()))?;
    let add = |unit: u16, &digit: &u8| Some(unit << 4 | char::from(digit).to_digit(16)? as u16);
    digits.iter().try_fold(0, add).ok_or(Flaw::Escape.at(at + 3))
}

/// An integer of at most 19 digits with no sign, as most numbers are. `number` reads the rest.
#[inline(always)]
pub(super) fn small_integer(bytes: &[u8], start: usize) -> Option<(u64, usize)> {
    let (mut value, mut at) = (0_u64, start);
    while let digit @ 0..10 = bytes.get(at)?.wrapping_sub(b'0') {
        (value, at) = (value.wrapping_mul(10).wrapping_add(digit.into()), at + 1);
    }
    let has_its_digits = at == start + 1 || (at < start + 20 && bytes.get(start) != Some(&b'0'));
    (has_its_digits && !matches!(bytes.get(at), Some(b'.' | b'e' | b'E'))).then_some((value, at))
}

/// Any number. As in serde_json, `-0` and an integer that 64 bits do not hold are floats.
#[inline]
pub(super) fn number(text: &str, start: usize) -> Result<(Node, usize)> {
    let bytes = text.as_bytes();
    let first = start + usize::from(bytes.get(start) == Some(&b'-'));
    let integer_end = digits(bytes, first)?;
    if integer_end > first + 1 && bytes.get(first) == Some(&b'0') {
        return Err(Flaw::Number.at(first + 1));
    }
    let mut end = integer_end;
    if bytes.get(end) == Some(&b'.') {
        end = digits(bytes, end + 1)?;
    }
    let is_short = end - first <= DISTINCT_DIGITS;
    let has_exponent = matches!(bytes.get(end), Some(b'e' | b'E'));
    if has_exponent {
        end =
            digits(bytes, end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))))?;
    }
    let spelling = text.get(start..end).unwrap_or_default();
    let integer = || match first == start {
        true => spelling.parse().ok().map(Node::Unsigned),
        false => spelling.parse().ok().filter(|&n| n != 0).map(Node::Signed),
    };
    if let Some(node) = (end == integer_end).then(integer).flatten() {
        return Ok((node, end));
    }
    let double = spelling.parse::<f64>().ok().filter(|double| double.is_finite());
    let double = double.ok_or(Flaw::Infinite.at(end - 1))?;
    let is_plain = (is_short && !has_exponent) || double.fract() != 0.0;
    Ok((if is_plain { Node::Float(double) } else { whole_double(double, spelling) }, end))
}

/// One digit or more.
#[inline]
fn digits(bytes: &[u8], mut at: usize) -> Result<usize> {
    if !byte(bytes, at)?.is_ascii_digit() {
        return Err(Flaw::Number.at(at));
    }
    while bytes.get(at).is_some_and(u8::is_ascii_digit) {
        at += 1;
    }
    Ok(at)
}

/// Marks a double that is whole only by rounding, or is another integer than its text.
#[cold]
fn whole_double(double: f64, spelling: &str) -> Node {
    let exact = Decimal::parse(spelling);
    let comes_back =
        || spelling.contains(['.', 'e', 'E']) && exact == Decimal::parse(&format!("{double:e}"));
    if !exact.as_ref().is_some_and(Decimal::is_integer) {
        Node::RoundedFraction(double)
    } else if double.abs() >= EXACT_INTEGERS && !comes_back() {
        Node::RoundedInteger(double)
    } else {
        Node::Float(double)
    }
}
