//! What the customer changed in a text, word by word.

use std::time::Duration;

use maud::{Markup, html};
use similar::{ChangeTag, TextDiff};

/// After this, the words that are still unmatched count as replaced.
const PATIENCE: Duration = Duration::from_millis(200);

pub fn changes(before: &str, now: &str) -> Markup {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_words(before, now);
    let words: Vec<_> = diff.iter_all_changes().collect();
    html! {
        blockquote.text dir="auto" {
            @for run in words.chunk_by(|a, b| a.tag() == b.tag()) {
                @let text: String = run.iter().map(|word| word.value()).collect();
                @match run.first().map(|word| word.tag()) {
                    Some(ChangeTag::Delete) => del { (text) },
                    Some(ChangeTag::Insert) => ins { (text) },
                    _ => (text),
                }
            }
        }
    }
}
