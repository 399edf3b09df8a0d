//! Classes of characters.

/// Spaces and joiners of no width. With whitespace and controls, these alone make a text blank.
pub(crate) fn is_zero_width(c: char) -> bool {
    matches!(c, '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}')
}

/// What takes no room: those, soft hyphens, marks of writing direction and tags.
pub(crate) fn is_invisible(c: char) -> bool {
    is_zero_width(c)
        || matches!(c, '\u{AD}' | '\u{61C}' | '\u{180E}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2061}'..='\u{206F}' | '\u{E0000}'..='\u{E007F}')
}

/// Whether a character acts on a display, or hides in it, where others are simply drawn.
pub(crate) fn is_hazard(c: char) -> bool {
    // Hyphenation, emoji and several scripts need these.
    let shapes_words = matches!(c, '\u{AD}' | '\u{180E}' | '\u{200C}' | '\u{200D}');
    let breaks_or_annotates = matches!(c, '\u{2028}' | '\u{2029}' | '\u{FFF9}'..='\u{FFFB}');
    c.is_control() || breaks_or_annotates || (is_invisible(c) && !shapes_words)
}

/// Scripts that put no spaces between words, so that a neighbouring letter proves nothing.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0EFF}' | '\u{2E80}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..)
}

/// Hyphens, dashes and the minus sign.
pub(crate) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{FE63}')
}

/// Whether a word begins in the Latin script.
pub(super) fn is_latin(word: &str) -> bool {
    word.starts_with(|c| matches!(c, 'A'..='\u{24F}' | '\u{1E00}'..='\u{1EFF}' | '\u{FB00}'..='\u{FB06}' | '\u{FF21}'..='\u{FF5A}'))
}
