//! Writes a tree out again with some edits, and with each number exactly as it was spelled.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::decode::json::tree::{Item, Node, Tree};

/// Changes to a tree, by node.
#[derive(Default)]
pub(super) struct Edits {
    /// The declared name of a key or a string.
    pub renamed: HashMap<usize, String>,
    /// The members that an object gains, each as `"name":value`.
    pub added: HashMap<usize, Vec<String>>,
    /// The blank strings that become null.
    pub blanks: HashSet<usize>,
    /// The keys of members that hold their default.
    pub defaults: HashSet<usize>,
    pub removes_defaults: bool,
}

/// A tree with the text of its numbers. A double would turn `0.99999999999999999` into an integer.
pub(super) struct Spelled<'t> {
    pub tree: &'t Tree<'t>,
    numbers: HashMap<usize, &'t str>,
}

impl<'t> Spelled<'t> {
    pub fn new(tree: &'t Tree<'t>) -> Self {
        let nodes = tree.root().descendants().filter(|item| item.node().float().is_some());
        Self { tree, numbers: nodes.map(|item| item.at).zip(numbers(tree.text)).collect() }
    }

    pub fn text(&self, item: Item, edits: &Edits) -> String {
        let mut text = String::new();
        self.write(item, edits, &mut text);
        text
    }

    fn write(&self, item: Item, edits: &Edits, text: &mut String) {
        let separate =
            |text: &mut String| text.extend((!text.ends_with(['[', '{'])).then_some(','));
        match item.node() {
            Node::Array { .. } => {
                text.push('[');
                for child in item.children() {
                    separate(text);
                    self.write(child, edits, text);
                }
                text.push(']');
            }
            Node::Object { .. } => {
                text.push('{');
                let stays =
                    |key: &Item| !(edits.removes_defaults && edits.defaults.contains(&key.at));
                for key in item.keys().filter(stays) {
                    separate(text);
                    self.write(key, edits, text);
                    text.push(':');
                    self.write(key.value(), edits, text);
                }
                for member in edits.added.get(&item.at).into_iter().flatten() {
                    separate(text);
                    text.push_str(member);
                }
                text.push('}');
            }
            _ if edits.blanks.contains(&item.at) => text.push_str("null"),
            Node::Plain { .. } | Node::Escaped { .. } => {
                text.push_str(&quoted(
                    edits.renamed.get(&item.at).map_or(item.name(), |name| name),
                ));
            }
            Node::Bool(true) => text.push_str("true"),
            Node::Bool(false) => text.push_str("false"),
            _ => text.push_str(self.numbers.get(&item.at).unwrap_or(&"null")),
        }
    }
}

pub(super) fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// The numbers of a valid document, in order.
fn numbers(json: &str) -> impl Iterator<Item = &str> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    let is_separator = move |c: char| {
        let was_in_string = is_in_string;
        is_in_string ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        was_in_string || !matches!(c, '0'..='9' | '-' | '+' | '.' | 'e' | 'E')
    };
    // The `e` of `true` and `false` is no number.
    json.split(is_separator).filter(|token| !matches!(*token, "" | "e"))
}
