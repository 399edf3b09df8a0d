//! Markdown and HTML around a figure. It is read as it would be shown, so `-<b>45</b>` is -45.

/// Tags that change only how their text looks. Any other parts its neighbours.
const INLINE_TAGS: [&str; 11] =
    ["a", "b", "code", "em", "font", "i", "mark", "span", "strong", "sup", "u"];

/// How far a tag or an entity is followed.
const LONGEST_TAG: usize = 120;
const LONGEST_ENTITY: usize = 8;

/// If not, no tag, escape or emphasis begins here.
#[inline]
pub(super) fn may_begin(text: &str) -> bool {
    matches!(text.as_bytes(), [b'\\' | b'<' | b'*' | b'_' | b'`', ..])
}

/// The text after the markup at the start of `text`, if a reader would not see that markup.
/// `before` is all that precedes `text`.
pub(super) fn skip<'t>(before: &str, text: &'t str) -> Option<&'t str> {
    let after = match text.chars().next()? {
        '\\' => {
            text.get(1..).filter(|rest| rest.starts_with(|c: char| c.is_ascii_punctuation()))?
        }
        '<' => after_tag(text, &INLINE_TAGS)?,
        mark @ ('*' | '_' | '`') => text.trim_start_matches(mark),
        _ => return None,
    };
    let is_one_mark = text.len() - after.len() == 1;
    let is_alone = before.ends_with(' ') && after.starts_with(' ');
    // `2 *125` and `PO_7731` keep their marks. `**12**k` does not.
    let parts_numbers = before.trim_end_matches(' ').ends_with(char::is_numeric)
        && after.trim_start_matches(' ').starts_with(char::is_numeric);
    let parts_words = after.starts_with(char::is_alphanumeric)
        && before.ends_with(|c: char| c.is_alphabetic() || c.is_numeric() && is_one_mark);
    (!is_alone && !parts_numbers && !parts_words).then_some(after)
}

/// The text after a tag that begins or ends a table's cell.
#[inline]
pub(super) fn after_cell_edge(text: &str) -> Option<&str> {
    after_tag(text, &["td", "th"])
}

#[inline]
fn after_tag<'t>(text: &'t str, tags: &[&str]) -> Option<&'t str> {
    let inside = text.strip_prefix('<')?;
    // A line break counts once, with or without its carriage return.
    let counted =
        inside.bytes().take(2 * LONGEST_TAG).enumerate().filter(|&(_, byte)| byte != b'\r');
    let (end, _) = counted.take(LONGEST_TAG).find(|&(_, byte)| byte == b'>')?;
    let name = inside.get(..end)?.trim_start_matches('/').split(' ').next()?;
    tags.iter().find(|tag| tag.eq_ignore_ascii_case(name))?;
    inside.get(end + 1..)
}

/// The text after raised digits, such as the cents of `12<sup>50</sup>`.
#[inline]
pub(super) fn after_raised_digits(text: &str) -> Option<&str> {
    let digits = text.strip_prefix("<sup>").filter(|rest| rest.starts_with(char::is_numeric))?;
    Some(digits.trim_start_matches(char::is_numeric))
}

/// The mark or space that an entity such as `&minus;` stands for, and the text after it.
#[inline]
pub(super) fn entity(text: &str) -> Option<(char, &str)> {
    let inside = text.strip_prefix('&')?;
    let end = inside.bytes().take(LONGEST_ENTITY + 1).position(|byte| byte == b';')?;
    let character = match inside.get(..end)? {
        "nbsp" | "thinsp" => '\u{a0}',
        "minus" => '−',
        "ndash" => '–',
        "mdash" => '—',
        "plusmn" => '±',
        "euro" => '€',
        "pound" => '£',
        "yen" => '¥',
        name => {
            let number = name.strip_prefix('#')?;
            let hex = number.strip_prefix(['x', 'X']).map(|hex| u32::from_str_radix(hex, 16));
            char::from_u32(hex.unwrap_or_else(|| number.parse()).ok()?)?
        }
    };
    // A letter or a digit in this form is not understood.
    let character =
        if character.is_alphanumeric() { char::REPLACEMENT_CHARACTER } else { character };
    Some((character, inside.get(end + 1..)?))
}
