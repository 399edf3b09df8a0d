//! What a single word does in a sentence, in any known language.

use smol_str::StrExt;

use super::language::Role;
use super::lexicon::{LEXICON, Sense};

/// A preposition, a conjunction or the like: "for", "und".
pub(crate) fn is_function_word(word: &str) -> bool {
    roles(word).any(|role| role == Role::Function)
}

/// It ties a name to its value: "the weight *is* 5 kg", "invoice *number* 42".
pub(crate) fn is_linking_word(word: &str) -> bool {
    roles(word).any(|role| role == Role::Linking)
}

/// A function word that ties no name to its value: the "for" of "a room for 4 days".
pub(crate) fn is_preposition(word: &str) -> bool {
    is_function_word(word) && !is_linking_word(word)
}

/// A function word or a linking word. It names nothing.
pub(crate) fn is_small_word(word: &str) -> bool {
    roles(word).any(|role| matches!(role, Role::Function | Role::Linking))
}

/// It begins another part of the sentence: "and", "oder".
pub(crate) fn is_conjunction(word: &str) -> bool {
    word.len() > 1
        && roles(word).any(|role| matches!(role, Role::And | Role::Or | Role::Clause))
        && !is_linking_word(word)
}

/// It says that an amount was rounded: "rounding", "Rundung".
pub(crate) fn is_rounding_word(word: &str) -> bool {
    roles(word).any(|role| role == Role::Rounding)
}

/// It names a sum: "subtotal", "Gesamtbetrag".
pub(crate) fn is_sum_word(word: &str) -> bool {
    senses(&word.to_lowercase_smolstr()).any(|sense| sense.role == Role::Sum && sense.value == 0)
}

/// It may name a sum, or something else: the "pay" of "To pay" and of "Pay phone".
pub(crate) fn may_be_sum_word(word: &str) -> bool {
    roles(word).any(|role| role == Role::Sum)
}

/// It names hundredths of a currency: "cents", "Rappen".
pub(crate) fn is_cents_word(word: &str) -> bool {
    senses(&word.to_lowercase_smolstr()).any(|sense| sense.role == Role::Cents && sense.value == 0)
}

/// Its point ends a token even with no space after it: "No.4711", "Rechnungsnr.4711".
pub(crate) fn is_abbreviation(word: &str) -> bool {
    let word = word.to_lowercase_smolstr();
    word.char_indices().any(|(start, _)| {
        senses(word.get(start..).unwrap_or_default())
            .any(|sense| sense.role == Role::Abbreviation && (start == 0 || sense.value == 1))
    })
}

/// The value of an ordinal: 2 for "second".
pub(crate) fn ordinal(word: &str) -> Option<i16> {
    senses(&word.to_lowercase_smolstr())
        .find(|sense| sense.role == Role::Ordinal)
        .map(|sense| sense.value)
}

/// What the word does alone, and not as the start of a phrase.
fn roles(word: &str) -> impl Iterator<Item = Role> + use<> {
    senses(&word.to_lowercase_smolstr()).map(|sense| sense.role)
}

fn senses(lower_case: &str) -> impl Iterator<Item = &'static Sense> + use<> {
    let senses = LEXICON.get(lower_case).map_or(&[][..], |word| &word.senses);
    senses.iter().filter(|sense| sense.rest.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_roundings_are_known_in_each_language() {
        let sums = ["TOTAL", "Zwischensumme", "totaux", "suma", "subtotale", "totaal", "soma"];
        let roundings =
            ["Rnd", "Rundung", "arrondi", "redondeo", "arrotondato", "afronding", "arredondamento"];
        assert!(sums.iter().all(|word| is_sum_word(word) && !is_rounding_word(word)));
        assert!(roundings.iter().all(|word| is_rounding_word(word) && !is_sum_word(word)));
    }
}
