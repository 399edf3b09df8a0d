//! What a single word does in a sentence, in any known language.

use super::language::Role;
use super::lexicon::LEXICON;

/// A preposition, a conjunction or the like: "for", "und".
pub(crate) fn is_function_word(word: &str) -> bool {
    has_role(word, Role::Function)
}

/// It ties a name to its value: "the weight *is* 5 kg", "invoice *number* 42".
pub(crate) fn is_linking_word(word: &str) -> bool {
    has_role(word, Role::Linking)
}

/// It begins another part of the sentence: "and", "oder".
pub(crate) fn is_conjunction(word: &str) -> bool {
    word.len() > 1
        && !is_linking_word(word)
        && [Role::And, Role::Or, Role::Clause].into_iter().any(|role| has_role(word, role))
}

fn has_role(word: &str, role: Role) -> bool {
    let senses = LEXICON.get(&word.to_lowercase()).map_or(&[][..], |word| &word.senses);
    senses.iter().any(|sense| sense.role == role && sense.rest.is_empty())
}
