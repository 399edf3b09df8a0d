//! Dates as JSON spells them, such as `2027-01-15`.

/// The year, month and day of a text that is spelled as a date, whether or not that day exists.
#[inline]
pub(crate) fn date_parts(text: &str) -> Option<(i32, u8, u8)> {
    let &[a, b, c, d, b'-', e, f, b'-', g, h] = text.as_bytes() else { return None };
    let pair = |tens: u8, ones: u8| {
        (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| (tens - b'0') * 10 + (ones - b'0'))
    };
    Some((i32::from(pair(a, b)?) * 100 + i32::from(pair(c, d)?), pair(e, f)?, pair(g, h)?))
}
