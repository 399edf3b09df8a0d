//! A number in digits or words, told apart from what only looks like a count.

use super::tokens::{Gap, Tokens};
use super::{Decimal, Locale, Quantity, digits, words};

const ARTICLES: [&str; 6] = ["ein", "eine", "einen", "einem", "einer", "eines"];
/// Nouns after which "eine" and "one-" are a count.
const UNITS: [&str; 25] = [
    "seite",
    "unterseite",
    "stück",
    "exemplar",
    "person",
    "nacht",
    "tag",
    "woche",
    "monat",
    "jahr",
    "stunde",
    "minute",
    "euro",
    "einzige",
    "einziges",
    "einzigen",
    "page",
    "pager",
    "day",
    "night",
    "week",
    "month",
    "year",
    "hour",
    "onepager",
];
/// Words after which a number names something, as in "Phase 2".
const LABELS: [&str; 9] =
    ["phase", "option", "variante", "variant", "step", "schritt", "stufe", "paket", "package"];
/// Words after which German digits with a point are an ordinal, as in "die 8. Seite".
const DETERMINERS: [&str; 13] = [
    "der", "die", "das", "den", "dem", "des", "im", "zur", "zum", "beim", "unser", "unsere",
    "unserem",
];

pub(super) fn is_label(tokens: &Tokens, at: usize) -> bool {
    tokens.is_word(at.wrapping_sub(1), &LABELS)
        && tokens.gap(at) == Gap::Narrow
        && tokens.joined(at + 1).is_none()
}

pub(super) fn read(
    tokens: &Tokens,
    at: usize,
    locale: Option<Locale>,
) -> Option<(Quantity, usize)> {
    match digits::read(tokens, at, locale) {
        Some(digits) => Some(in_digits(tokens, at, digits)),
        None => in_words(tokens, at),
    }
}

fn in_digits(
    tokens: &Tokens,
    at: usize,
    digits::Digits { readings, tail, end }: digits::Digits,
) -> (Quantity, usize) {
    let leads_words =
        end == at + 1 && tokens.word(end + 1).is_some() && tokens.gap(end + 1) != Gap::NewLine;
    let numbers_a_line =
        tokens.gap(at) == Gap::NewLine && (tokens.has_mark(end, '.') || tokens.has_mark(end, ')'));
    let follows_article =
        tokens.has_mark(end, '.') && tokens.is_word(at.wrapping_sub(1), &DETERMINERS);
    let has_suffix = tokens.touches(end)
        && (tokens.is_word(end, &["nd", "rd", "th", "te", "ten", "ter", "d"])
            // "250St." is German for 250 pieces.
            || (tokens.is_word(end, &["st"]) && tokens.digits(at).is_some_and(|d| d.ends_with('1'))));
    // "2nd", "3D" and "1. Logo" are no counts, but they are digits that a reader would notice.
    if has_suffix || (leads_words && (numbers_a_line || follows_article)) {
        return (Quantity::new(Vec::new()).weakened(), end + 1);
    }
    match tokens.digits(at).and_then(Decimal::parse).filter(|_| is_label(tokens, at)) {
        Some(label) => (Quantity::new(vec![label]).weakened(), at + 1),
        None => (Quantity { tail, ..Quantity::new(readings) }, end),
    }
}

fn in_words(tokens: &Tokens, at: usize) -> Option<(Quantity, usize)> {
    let (word, before) = (tokens.word(at)?, at.wrapping_sub(1));
    let pays_attention = || {
        tokens.is_word(before, &["außer", "ausser", "gib", "gebt"])
            || tokens.is_word(at.wrapping_sub(2), &["geben"])
    };
    match word {
        "dozen" | "dutzend" => return Some((Quantity::whole(12), at + 1)),
        "single" | "onepager" => return Some((Quantity::whole(1).weakened(), at + 1)),
        "ein" if tokens.is_word(at + 1, &["paar", "wenig", "bisschen"]) => {
            return Some((Quantity { is_doubtful: true, ..Quantity::whole(1).weakened() }, at + 1));
        }
        "acht" if pays_attention() => return None,
        _ => {}
    }
    let spelled = words::read(tokens, at);
    let is_alone = spelled.as_ref().is_none_or(|spelled| spelled.end == at + 1);
    if is_alone && ARTICLES.contains(&word) {
        // "in einer Woche" says when, more than how many.
        let is_unit = tokens.is_word(at + 1, &UNITS)
            && !tokens.is_word(before, &["in", "vor", "nach", "seit"]);
        let is_count = is_unit || tokens.is_word(before, &["nur", "genau"]);
        return Some((
            Quantity { is_doubtful: !is_count, ..Quantity::whole(1).weakened() },
            at + 1,
        ));
    }
    let spelled = spelled.filter(|spelled| !spelled.is_ordinal)?;
    let mut quantity = Quantity::whole(spelled.value);
    if spelled.and_a_half {
        quantity.map(|n| n.plus(Decimal::new(5, 1)));
    }
    let is_pronoun = || {
        tokens.is_word(before, &["no", "the", "this", "that", "which", "any", "new", "old"])
            || tokens.is_word(at + 1, &["of", "another", "that", "with", "for", "per"])
            || (tokens.touches(at) && tokens.is_hyphen(before))
            || (tokens.is_hyphen(at + 1) && !tokens.is_word(at + 2, &UNITS))
    };
    if word == "einseitig" || (word == "one" && is_alone && is_pronoun()) {
        quantity = Quantity { is_doubtful: true, ..quantity.weakened() };
    }
    Some((quantity, spelled.end))
}
