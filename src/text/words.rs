//! What a single word does in a sentence, in any known language.

use smol_str::StrExt;

use super::language::Role;
use super::lexicon::LEXICON;

/// A preposition, a conjunction or the like: "for", "und".
pub(crate) fn is_function_word(word: &str) -> bool {
    roles(word).any(|role| role == Role::Function)
}

/// It ties a name to its value: "the weight *is* 5 kg", "invoice *number* 42".
pub(crate) fn is_linking_word(word: &str) -> bool {
    roles(word).any(|role| role == Role::Linking)
}

/// It begins another part of the sentence: "and", "oder".
pub(crate) fn is_conjunction(word: &str) -> bool {
    word.len() > 1
        && roles(word).any(|role| matches!(role, Role::And | Role::Or | Role::Clause))
        && !is_linking_word(word)
}

/// What the word does alone, and not as the start of a phrase.
fn roles(word: &str) -> impl Iterator<Item = Role> {
    let senses = LEXICON.get(&word.to_lowercase_smolstr()).map_or(&[][..], |word| &word.senses);
    senses.iter().filter(|sense| sense.rest.is_empty()).map(|sense| sense.role)
}
