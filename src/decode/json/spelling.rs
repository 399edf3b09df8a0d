//! Goes back from a tree's nodes to their text.

use std::ops::Range;

use serde_json::Value;

use super::tree::{Node, Tree};

impl Tree<'_> {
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
