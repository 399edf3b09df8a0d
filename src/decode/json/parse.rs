//! Parses text into a [`Tree`], refusing repeated keys and deep nesting.

use std::borrow::Cow;

use super::keys::KeySet;
use super::syntax::{self, Flaw};
use super::tokens::{self, Result, after_space};
use super::tree::{Node, RESERVED_PREFIX, Tree};
use crate::decode::limits::Limits;
use crate::rejection::{Finding, Rejection, Stage};

/// Members up to which comparing every pair of keys beats hashing them.
const SMALL_OBJECT: usize = 32;

/// They take 1 KiB, which allocators hand out fastest.
const FEW_NODES: usize = 64;

/// The stages `input` and `parse`. No key in a finding is yet marked as declared.
pub(crate) fn parse<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Tree<'a>, Rejection> {
    // A text holds at most a node for every two bytes, so the list doubles at most three times.
    let nodes = if bytes.len() < 768 { FEW_NODES } else { bytes.len() / 8 + 8 };
    limits.admit(bytes)?;
    let text = simdutf8::basic::from_utf8(bytes).map_err(|_| syntax::not_utf8(bytes))?;
    let nodes = Vec::with_capacity(nodes);
    let mut parser = Parser {
        tree: Tree { text, nodes, ..Tree::default() },
        unescaped: Vec::new(),
        max_depth: limits.max_depth(),
        suspects: Vec::new(),
    };
    let nothing_after =
        |end| after_space(bytes, end).map_or(Ok(()), |(_, at)| Err(Flaw::Trailing.at(at)));
    parser
        .value(text, 0, 0)
        .and_then(nothing_after)
        .map_err(|halt| syntax::explain(text, halt, limits))?;
    let Parser { mut tree, unescaped, suspects, .. } = parser;
    if !unescaped.is_empty() {
        tree.unescaped =
            Cow::Owned(String::from_utf8(unescaped).map_err(|_| syntax::not_utf8(bytes))?);
    }
    if !suspects.is_empty() {
        refuse_repeated_keys(&tree, &suspects, limits)?;
    }
    Ok(tree)
}

fn refuse_repeated_keys(tree: &Tree, objects: &[u32], limits: &Limits) -> Result<(), Rejection> {
    let (mut repeats, mut names) = (Vec::new(), Vec::with_capacity(SMALL_OBJECT));
    for object in objects.iter().map(|&at| tree.item(at as usize)) {
        if object.keys().len() <= SMALL_OBJECT {
            names.clear();
            for key in object.keys() {
                let name = key.name();
                if names.iter().filter(|earlier| **earlier == name).count() == 1 {
                    repeats.push(key.at);
                }
                names.push(name);
            }
        } else {
            let mut seen = KeySet::with_capacity(tree, object.keys().len());
            let mut reported = KeySet::with_capacity(tree, 0);
            let again = object.keys().filter(|&key| !seen.insert(key));
            repeats.extend(again.filter(|&key| reported.insert(key)).map(|key| key.at));
        }
    }
    if repeats.is_empty() {
        return Ok(());
    }
    repeats.sort_unstable();
    repeats.truncate(limits.max_findings().saturating_add(1));
    let finding =
        |path| Finding::new(path, "duplicate_key", "expected each key once in its object");
    let findings = tree.pointers(repeats).into_iter().map(finding).collect();
    Err(Rejection::new(Stage::Parse, findings, limits.max_findings()))
}

/// Each method takes the offset at which a value starts, and gives the offset after it.
struct Parser<'a> {
    tree: Tree<'a>,
    unescaped: Vec<u8>,
    max_depth: usize,
    /// Objects in which two keys look alike at a glance.
    suspects: Vec<u32>,
}

impl Parser<'_> {
    /// `depth` counts the containers around it.
    #[inline(always)]
    fn value(&mut self, text: &str, at: usize, depth: usize) -> Result<usize> {
        let bytes = text.as_bytes();
        let (first, at) = after_space(bytes, at)?;
        if first == b'"' {
            let (node, end) = tokens::string(text, at + 1, &mut self.unescaped)?;
            self.tree.nodes.push(node);
            return Ok(end);
        }
        let (node, end) = match first {
            b'0'..=b'9' => match tokens::small_integer(bytes, at) {
                Some((value, end)) => (Node::Unsigned(value), end),
                None => return self.number(text, at),
            },
            b'-' => return self.number(text, at),
            b'{' => return self.object(text, at, depth + 1),
            b'[' => return self.array(text, at, depth + 1),
            b'n' => (Node::Null, tokens::word(bytes, at, b"null")?),
            b't' => (Node::Bool(true), tokens::word(bytes, at, b"true")?),
            b'f' => (Node::Bool(false), tokens::word(bytes, at, b"false")?),
            _ => return Err(Flaw::Value.at(at)),
        };
        self.tree.nodes.push(node);
        Ok(end)
    }

    #[inline(never)]
    fn number(&mut self, text: &str, at: usize) -> Result<usize> {
        let (node, end) = tokens::number(text, at)?;
        self.tree.has_floats |= !matches!(node, Node::Unsigned(_) | Node::Signed(_));
        self.tree.has_rounded_integer |= matches!(node, Node::RoundedInteger(_));
        self.tree.nodes.push(node);
        Ok(end)
    }

    #[inline(never)]
    fn array(&mut self, text: &str, at: usize, depth: usize) -> Result<usize> {
        let (bytes, node, mut len) = (text.as_bytes(), self.open(at, depth)?, 0);
        let (mut next, mut at) = after_space(bytes, at + 1)?;
        while next != b']' {
            at = self.value(text, at, depth)?;
            (next, at) = after_comma(bytes, at, b']', Flaw::AfterItem)?;
            len += 1;
        }
        self.close(node, |size| Node::Array { len, size });
        Ok(at + 1)
    }

    #[inline(never)]
    fn object(&mut self, text: &str, at: usize, depth: usize) -> Result<usize> {
        let (bytes, node, mut len) = (text.as_bytes(), self.open(at, depth)?, 0);
        let (mut next, mut at) = after_space(bytes, at + 1)?;
        let (mut seen, mut alike) = (0, 0);
        while next == b'"' {
            let (glance, end) = self.key(text, at)?;
            alike |= seen & glance;
            seen |= glance;
            let colon = match after_space(bytes, end)? {
                (b':', colon) => colon,
                (_, other) => return Err(Flaw::AfterKey.at(other)),
            };
            at = self.value(text, colon + 1, depth)?;
            (next, at) = after_comma(bytes, at, b'}', Flaw::AfterMember)?;
            len += 1;
        }
        if next != b'}' {
            return Err(Flaw::Key.at(at));
        }
        if alike != 0 {
            self.suspects.push(node as u32);
        }
        self.close(node, |size| Node::Object { len, size });
        Ok(at + 1)
    }

    /// Also gives one bit that equal keys share.
    #[inline(always)]
    fn key(&mut self, text: &str, at: usize) -> Result<(u64, usize)> {
        let (node, after) = tokens::string(text, at + 1, &mut self.unescaped)?;
        self.tree.nodes.push(node);
        let name = match node {
            Node::Escaped { start, .. } => self.unescaped.get(start as usize..),
            _ => text.as_bytes().get(at + 1..after - 1),
        };
        let name = name.unwrap_or_default();
        if name.starts_with(RESERVED_PREFIX.as_bytes()) {
            self.tree.has_reserved_key = true;
        }
        let (&first, &last) = name.first().zip(name.last()).unwrap_or((&0, &0));
        Ok((1 << ((name.len() * 9 + usize::from(first) * 4 + usize::from(last)) % 64), after))
    }

    /// Keeps a container's place among the nodes.
    #[inline(always)]
    fn open(&mut self, at: usize, depth: usize) -> Result<usize> {
        if depth > self.tree.depth {
            if depth > self.max_depth {
                return Err(Flaw::Deep.at(at));
            }
            self.tree.depth = depth;
        }
        self.tree.nodes.push(Node::Null);
        Ok(self.tree.nodes.len() - 1)
    }

    #[inline(always)]
    fn close(&mut self, at: usize, node: impl FnOnce(u32) -> Node) {
        let size = (self.tree.nodes.len() - at) as u32;
        if let Some(slot) = self.tree.nodes.get_mut(at) {
            *slot = node(size);
        }
    }
}

/// The first byte of a container's next entry, or else its closing bracket, with its offset.
#[inline(always)]
fn after_comma(bytes: &[u8], at: usize, closing: u8, flaw: Flaw) -> Result<(u8, usize)> {
    match after_space(bytes, at)? {
        (b',', comma) => match after_space(bytes, comma + 1)? {
            (byte, at) if byte == closing => Err(Flaw::TrailingComma.at(at)),
            next => Ok(next),
        },
        (byte, at) if byte == closing => Ok((byte, at)),
        (_, at) => Err(flaw.at(at)),
    }
}
