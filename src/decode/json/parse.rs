//! Lets serde_json parse text into a [`Tree`], refusing repeated keys and deep nesting.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::syntax::{self, Halt};
use super::tree::{NUMBER_TOKEN, Node, RESERVED_PREFIX, Tree};
use crate::decode::limits::Limits;
use crate::rejection::{Finding, Rejection, Stage};

/// Members up to which comparing every pair of keys beats hashing them.
const SMALL_OBJECT: usize = 32;

/// The stages `input` and `parse`. No key in a finding is yet marked as declared.
pub(crate) fn parse<'a>(bytes: &'a [u8], limits: &Limits) -> Result<Tree<'a>, Rejection> {
    limits.admit(bytes)?;
    let text = str::from_utf8(bytes).map_err(|_| syntax::not_utf8(bytes))?;
    let mut builder = Builder {
        text,
        unescaped: String::new(),
        // Doubling this twice reaches the most that a text can hold: a node for every two bytes. A
        // short text gets 1 KiB, which allocators hand out fastest.
        nodes: Vec::with_capacity(if text.len() < 768 { 64 } else { text.len() / 8 + 8 }),
        levels_left: limits.max_depth(),
        has_reserved_key: false,
        has_floats: false,
        has_whole_floats: false,
        fewest_levels_left: limits.max_depth(),
        suspects: Vec::new(),
        halt: None,
    };
    let mut parser = serde_json::Deserializer::from_str(text);
    if let Err(error) = (&mut builder).deserialize(&mut parser) {
        return Err(syntax::explain(text, &error, builder.halt, limits));
    }
    parser.end().map_err(|error| syntax::explain(text, &error, Some(Halt::Trailing), limits))?;

    let Builder { unescaped, nodes, has_reserved_key, has_floats, suspects, .. } = builder;
    let mut tree = Tree {
        text,
        unescaped: Cow::Owned(unescaped),
        nodes,
        has_reserved_key,
        has_floats,
        depth: limits.max_depth() - builder.fewest_levels_left,
        ..Tree::default()
    };
    if builder.has_whole_floats {
        tree.mark_rounded_numbers();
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
            let mut seen = HashSet::with_capacity(object.keys().len());
            let mut reported = HashSet::new();
            let again = object.keys().filter(|key| !seen.insert(key.name()));
            repeats.extend(again.filter(|key| reported.insert(key.name())).map(|key| key.at));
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

struct Builder<'a> {
    text: &'a str,
    unescaped: String,
    nodes: Vec<Node>,
    levels_left: usize,
    has_reserved_key: bool,
    has_floats: bool,
    has_whole_floats: bool,
    fewest_levels_left: usize,
    /// Objects in which two keys look alike at a glance.
    suspects: Vec<u32>,
    halt: Option<Halt>,
}

impl Builder<'_> {
    #[inline]
    fn push<E>(&mut self, node: Node) -> Result<(), E> {
        self.nodes.push(node);
        Ok(())
    }

    #[cold]
    fn stop<E: de::Error>(&mut self, halt: Halt) -> E {
        self.halt = Some(halt);
        E::custom("")
    }

    /// Where a borrowed string stands in the input, if it is from there.
    #[inline]
    fn plain(&self, text: &str) -> Option<Node> {
        let start = text.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let inside = start <= self.text.len();
        inside.then(|| Node::Plain { start: start as u32, end: (start + text.len()) as u32 })
    }

    #[inline(never)]
    fn escaped(&mut self, text: &str) -> Node {
        let start = self.unescaped.len() as u32;
        self.unescaped.push_str(text);
        Node::Escaped { start, end: self.unescaped.len() as u32 }
    }

    #[inline]
    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        self.levels_left = self.levels_left.checked_sub(1).ok_or_else(|| self.stop(Halt::Deep))?;
        self.fewest_levels_left = self.fewest_levels_left.min(self.levels_left);
        Ok(())
    }

    #[inline]
    fn close(&mut self, at: usize, node: impl FnOnce(u32) -> Node) {
        self.levels_left += 1;
        let size = (self.nodes.len() - at) as u32;
        if let Some(slot) = self.nodes.get_mut(at) {
            *slot = node(size);
        }
    }

    /// With `arbitrary_precision`, serde_json presents a number as a map of one private key.
    #[cold]
    fn spelled_number<'de, A: MapAccess<'de>>(&mut self, mut map: A) -> Result<(), A::Error> {
        self.nodes.pop();
        match map.next_value::<String>()?.parse::<f64>() {
            Ok(number) if number.is_finite() => self.visit_f64(number),
            _ => Err(self.stop(Halt::Infinite)),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }
    #[inline]
    fn visit_unit<E>(self) -> Result<(), E> {
        self.push(Node::Null)
    }
    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.push(Node::Bool(value))
    }
    #[inline]
    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.push(Node::Unsigned(value))
    }
    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.push(Node::Signed(value))
    }
    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.has_floats = true;
        self.has_whole_floats |= value.fract() == 0.0;
        self.push(Node::Float(value))
    }
    #[inline]
    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<(), E> {
        match self.plain(text) {
            Some(node) => self.push(node),
            None => self.visit_str(text),
        }
    }
    #[inline(never)]
    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        let node = self.escaped(text);
        self.push(node)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.descend()?;
        let (at, mut len) = (self.nodes.len(), 0);
        self.nodes.push(Node::Null);
        while items.next_element_seed(&mut *self)?.is_some() {
            len += 1;
        }
        self.close(at, |size| Node::Array { len, size });
        Ok(())
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let (at, mut len) = (self.nodes.len(), 0);
        self.nodes.push(Node::Null);
        let mut next = members.next_key_seed(Key(self))?;
        if next == Some(0) {
            return self.spelled_number(members);
        }
        self.descend()?;
        let (mut seen, mut alike) = (0, 0);
        while let Some(glance) = next {
            alike |= seen & glance;
            seen |= glance;
            members.next_value_seed(&mut *self)?;
            len += 1;
            next = members.next_key_seed(Key(self))?;
        }
        if alike != 0 {
            self.suspects.push(at as u32);
        }
        self.close(at, |size| Node::Object { len, size });
        Ok(())
    }
}

/// Stores a key, and gives one bit that equal keys share. serde_json's own number key gives none.
struct Key<'b, 'a>(&'b mut Builder<'a>);

impl Key<'_, '_> {
    #[inline(always)]
    fn store<E>(self, node: Node, name: &str) -> Result<u64, E> {
        self.0.nodes.push(node);
        if name.starts_with(RESERVED_PREFIX) {
            self.0.has_reserved_key = true;
        }
        let ends = name.bytes().next().zip(name.bytes().next_back()).unwrap_or_default();
        Ok(1 << ((name.len() * 9 + usize::from(ends.0) * 4 + usize::from(ends.1)) % 64))
    }
}

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = u64;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for Key<'_, '_> {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_borrowed_str<E: de::Error>(self, name: &'de str) -> Result<u64, E> {
        match self.0.plain(name) {
            Some(node) => self.store(node, name),
            // A response's own key of this name is borrowed from the input, or was escaped.
            None if name == NUMBER_TOKEN => Ok(0),
            None => self.visit_str(name),
        }
    }

    fn visit_str<E>(self, name: &str) -> Result<u64, E> {
        let node = self.0.escaped(name);
        self.store(node, name)
    }
}
