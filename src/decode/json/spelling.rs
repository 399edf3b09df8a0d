//! Goes back from a tree's nodes to their text, which serde_json does not hand over.

use std::ops::Range;

use serde_json::Value;

use super::decimal::Decimal;
use super::tree::{EXACT_INTEGERS, Node, Tree};

impl Tree<'_> {
    /// Marks each number whose double is whole only by rounding, or is another integer than its text.
    pub(in crate::decode) fn mark_rounded_numbers(&mut self) {
        for (node, token) in self.nodes.iter_mut().filter(|n| has_token(n)).zip(tokens(self.text)) {
            let (Node::Float(double), Some(text)) = (*node, self.text.get(token)) else { continue };
            if double.fract() != 0.0 {
                continue;
            }
            let exact = Decimal::parse(text);
            let comes_back = || {
                text.contains(['.', 'e', 'E']) && exact == Decimal::parse(&format!("{double:e}"))
            };
            if !exact.as_ref().is_some_and(Decimal::is_integer) {
                *node = Node::RoundedFraction(double);
            } else if double.abs() >= EXACT_INTEGERS && !comes_back() {
                *node = Node::RoundedInteger(double);
                self.has_rounded_integer = true;
            }
        }
    }

    /// The response's text, with each respelled string or key as the decoded value writes it.
    /// `None` if there is no such string.
    pub fn text_as_decoded(&self) -> Option<String> {
        if self.respelled.is_empty() {
            return None;
        }
        let (mut result, mut copied) = (String::with_capacity(self.text.len()), 0);
        let nodes = self.nodes.iter().enumerate().filter(|(_, node)| has_token(node));
        for ((at, _), token) in nodes.zip(tokens(self.text)) {
            if let Some(written) = self.item(at).respelled() {
                result.extend(self.text.get(copied..token.start));
                result.push_str(&Value::from(written).to_string());
                copied = token.end;
            }
        }
        result.extend(self.text.get(copied..));
        Some(result)
    }
}

fn has_token(node: &Node) -> bool {
    node.float().is_some() || matches!(node, Node::Plain { .. } | Node::Escaped { .. })
}

/// Where each string and number stands in valid JSON.
fn tokens(json: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut end) = (json.as_bytes(), 0);
    std::iter::from_fn(move || {
        let opens = |byte: &u8| matches!(byte, b'"' | b'-' | b'0'..=b'9');
        let start = end + bytes.get(end..)?.iter().position(opens)?;
        end = start + 1;
        if bytes.get(start) == Some(&b'"') {
            loop {
                end += memchr::memchr2(b'"', b'\\', bytes.get(end..)?)? + 1;
                if bytes.get(end - 1) == Some(&b'"') {
                    break;
                }
                end += 1;
            }
        } else {
            let goes_on = |byte: &&u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
            end += bytes.get(end..)?.iter().take_while(goes_on).count();
        }
        Some(start..end)
    })
}
