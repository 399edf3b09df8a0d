//! Takes off what chat models put around JSON. It touches nothing inside.

use crate::audit::Normalization;
use crate::debug_checks::debug_expect;
use crate::decode::JSON_SPACE;
use crate::rejection::{Position, Rejection};

pub(crate) struct Unwrapped<'a> {
    pub json: &'a [u8],
    pub steps: Vec<Normalization>,
    /// What stood before `json`.
    before: &'a str,
}

impl<'a> Unwrapped<'a> {
    pub fn untouched(json: &'a [u8]) -> Self {
        Self { json, steps: Vec::new(), before: "" }
    }

    /// Removes one leading block of thinking, and then one fence around all the rest.
    pub fn of(bytes: &'a [u8]) -> Self {
        let Ok(whole) = str::from_utf8(bytes) else { return Self::untouched(bytes) };
        let (mut text, mut steps) = (whole, Vec::new());
        if let Some(answer) = after_thought(text) {
            text = answer;
            steps.push(Normalization::ThinkBlock);
        }
        if let Some(inner) = inside_fence(text.trim_matches(JSON_SPACE)) {
            text = inner;
            steps.push(Normalization::CodeFence);
        }
        let before = debug_expect(
            whole.get(..text.as_ptr().addr() - whole.as_ptr().addr()),
            "a part of the response",
        );
        Self { json: text.as_bytes(), steps, before }
    }

    /// Makes a syntax fault's line and column those of the whole response.
    pub fn relocate(&self, mut rejection: Rejection) -> Rejection {
        let lines = self.before.matches('\n').count();
        let columns = self.before.chars().rev().take_while(|&c| c != '\n').count();
        for position in rejection.findings_mut().iter_mut().filter_map(|f| f.position.as_mut()) {
            let column = position.column + if position.line == 1 { columns } else { 0 };
            *position = Position { line: position.line + lines, column };
        }
        rejection
    }
}

/// What follows the thinking that a text begins with.
fn after_thought(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(JSON_SPACE);
    for (opening, closing) in [("<think>", "</think>"), ("[THINK]", "[/THINK]")] {
        if let Some(thought) = text.strip_prefix(opening) {
            return thought.split_once(closing).map(|(_, answer)| answer);
        }
    }
    // Some chat templates put the opening tag into the prompt, so only the closing one comes.
    let (thought, answer) = text.split_once("</think>")?;
    (!thought.contains("<think>") && !is_in_answer(thought)).then_some(answer)
}

/// Whether a tag that follows `before` is text in a JSON string, as in `{"note": "</think>"}`, even if that JSON
/// is fenced, follows prose or is broken. Text that a model copied must never choose the answer.
///
/// Thinking may hold a stray quotation mark, so in text that does not begin like an answer, only
/// the tag's own line counts.
fn is_in_answer(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    ends_in_string(line) || before.starts_with(['{', '[', '"', '`', '~']) && ends_in_string(before)
}

fn ends_in_string(text: &str) -> bool {
    let step = |(is_open, is_escaped): (bool, bool), byte| match byte {
        _ if is_escaped => (is_open, false),
        b'"' => (!is_open, false),
        _ => (is_open, is_open && byte == b'\\'),
    };
    text.bytes().fold((false, false), step).0
}

fn inside_fence(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, rest) = text.split_at(text.len() - text.trim_start_matches(mark).len());
    let inner = rest.strip_suffix(fence).filter(|_| fence.len() >= 3)?;
    let labelled = inner.trim_start_matches([' ', '\t']);
    let unlabelled = labelled.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    // In "```true```" the word is the answer, not the name of a language.
    let is_label = labelled.starts_with(char::is_alphabetic) && !unlabelled.trim().is_empty();
    let is_json = labelled.len() - unlabelled.len() == 4
        && labelled.get(..4).is_some_and(|l| l.eq_ignore_ascii_case("json"));
    let ends_line = unlabelled.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
    Some(if is_label && (is_json || ends_line) { unlabelled } else { inner })
}
