//! A parsed document as one flat vector, with its strings left in the input.

use std::borrow::Cow;

use serde::ser::{Serialize, Serializer};
use serde_json::Value;

use crate::debug_checks::debug_expect;
use crate::rejection::{Pointer, Segment};

/// Every integer below this in size has a double of its own, so a float of that size is exact.
pub(in crate::decode) const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

/// How the keys start that `serde_json::Value` reads as a number or as raw JSON, under some features.
pub(in crate::decode) const RESERVED_PREFIX: &str = "$serde_json::private::";
pub(in crate::decode) const NUMBER_TOKEN: &str = "$serde_json::private::Number";

/// Nodes stand in document order. An object's children are key, value, key, value.
#[derive(Clone, Copy)]
pub(crate) enum Node {
    Null,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    /// A fraction whose nearest double is whole, such as `0.99999999999999999` or `1e-400`.
    RoundedFraction(f64),
    /// An integer that neither 64 bits nor this double holds as it was written.
    RoundedInteger(f64),
    /// A string that stands in the input as it is.
    Plain {
        start: u32,
        end: u32,
    },
    /// A string that had escapes, and stands in `Tree::unescaped`.
    Escaped {
        start: u32,
        end: u32,
    },
    /// `size` counts this node and all that are inside it.
    Array {
        len: u32,
        size: u32,
    },
    Object {
        len: u32,
        size: u32,
    },
    /// A value that no type accepts. It is never in a response, only in copies that test a type.
    Tripwire {
        size: u32,
    },
}

#[derive(Clone, Default)]
pub(crate) struct Tree<'a> {
    pub(in crate::decode) text: &'a str,
    pub(in crate::decode) unescaped: Cow<'a, str>,
    pub(in crate::decode) nodes: Vec<Node>,
    /// Some object starts with a key that `serde_json::Value` gives a private meaning.
    pub(in crate::decode) has_reserved_key: bool,
    /// The text has a number with a point or an exponent.
    pub has_floats: bool,
    pub(in crate::decode) has_rounded_integer: bool,
    /// How deeply its containers nest.
    pub(in crate::decode) depth: usize,
    /// The strings that the decoded value writes in another spelling, in the order of their nodes.
    pub(in crate::decode) respelled: Vec<(usize, String)>,
    /// The nodes, in order, at which `8.0` is not the same as `8`.
    pub(in crate::decode) distinct_floats: Vec<usize>,
}

/// One value in a tree.
#[derive(Clone, Copy)]
pub(crate) struct Item<'t> {
    pub(in crate::decode) tree: &'t Tree<'t>,
    pub at: usize,
}

/// The nodes directly inside a container.
#[derive(Clone)]
pub(crate) struct Children<'t> {
    next: Item<'t>,
    left: usize,
}

impl Tree<'_> {
    pub fn text(&self) -> &str {
        self.text
    }

    pub fn has_distinct_floats(&self) -> bool {
        !self.distinct_floats.is_empty()
    }

    #[inline]
    pub fn root(&self) -> Item<'_> {
        self.item(0)
    }

    #[inline]
    pub fn item(&self, at: usize) -> Item<'_> {
        Item { tree: self, at }
    }

    /// Rewrites `8.0` as `8` at these nodes, and says whether there was any such number.
    pub(in crate::decode) fn make_integers(
        &mut self,
        nodes: impl IntoIterator<Item = usize>,
    ) -> bool {
        let mut changed = false;
        for at in nodes {
            let Some(node) = self.nodes.get_mut(at) else { continue };
            if let Some(whole) = node.whole_float() {
                *node = u64::try_from(whole).map_or(Node::Signed(whole), Node::Unsigned);
                changed = true;
            }
        }
        changed
    }

    /// The pointer of each given node, in one pass. A key has the pointer of its value.
    pub fn pointers(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<Pointer> {
        let mut wanted: Vec<(usize, usize)> = nodes.into_iter().zip(0..).collect();
        let mut found = vec![Pointer::default(); wanted.len()];
        wanted.sort_unstable_by(|a, b| b.cmp(a));
        self.root().collect_pointers(&mut Pointer::default(), &mut wanted, &mut found);
        found
    }
}

impl Node {
    #[inline]
    pub fn whole_float(self) -> Option<i64> {
        match self {
            Self::Float(f) if f.abs() < EXACT_INTEGERS && f == f as i64 as f64 => Some(f as i64),
            _ => None,
        }
    }

    #[inline]
    pub fn integer(self) -> Option<i128> {
        match self {
            Self::Unsigned(n) => Some(n.into()),
            Self::Signed(n) => Some(n.into()),
            _ => self.whole_float().map(i128::from),
        }
    }

    #[inline]
    pub fn float(self) -> Option<f64> {
        match self {
            Self::Unsigned(n) => Some(n as f64),
            Self::Signed(n) => Some(n as f64),
            Self::Float(f) | Self::RoundedFraction(f) | Self::RoundedInteger(f) => Some(f),
            _ => None,
        }
    }

    pub fn is_fraction(self) -> bool {
        match self {
            Self::Float(f) => f.fract() != 0.0,
            _ => matches!(self, Self::RoundedFraction(_)),
        }
    }
}

impl<'t> Item<'t> {
    #[inline]
    pub fn node(self) -> Node {
        *self.tree.nodes.get(self.at).unwrap_or(&Node::Null)
    }

    /// How many nodes this value takes.
    #[inline]
    pub fn size(self) -> usize {
        match self.node() {
            Node::Array { size, .. } | Node::Object { size, .. } | Node::Tripwire { size } => {
                size as usize
            }
            _ => 1,
        }
    }

    /// The node after this value.
    #[inline]
    pub fn after(self) -> Self {
        Self { at: self.at + self.size(), ..self }
    }

    /// The value that goes with this key.
    #[inline]
    pub fn value(self) -> Self {
        Self { at: self.at + 1, ..self }
    }

    #[inline(always)]
    pub fn text(self) -> Option<&'t str> {
        match self.node() {
            Node::Plain { start, end } => self.tree.text.get(start as usize..end as usize),
            Node::Escaped { start, end } => self.tree.unescaped.get(start as usize..end as usize),
            _ => None,
        }
    }

    /// How the decoded value spells this string, if not as the response does.
    pub(in crate::decode) fn respelled(self) -> Option<&'t str> {
        let found = self.tree.respelled.binary_search_by_key(&self.at, |(at, _)| *at).ok()?;
        self.tree.respelled.get(found).map(|(_, written)| written.as_str())
    }

    /// Whether this is exactly the given string.
    #[inline(always)]
    pub fn is(self, text: &str) -> bool {
        match self.node() {
            Node::Plain { start, end } => {
                self.tree.text.as_bytes().get(start as usize..end as usize) == Some(text.as_bytes())
            }
            _ => self.is_escaped(text),
        }
    }

    #[cold]
    fn is_escaped(self, text: &str) -> bool {
        self.text() == Some(text)
    }

    #[inline]
    pub fn is_object(self) -> bool {
        matches!(self.node(), Node::Object { .. })
    }

    #[inline]
    pub fn is_container(self) -> bool {
        matches!(self.node(), Node::Array { .. } | Node::Object { .. })
    }

    /// Null, false, zero, or a string, array or object with nothing in it.
    pub fn is_empty(self) -> bool {
        match self.node() {
            Node::Null | Node::Bool(false) => true,
            Node::Array { len, .. } | Node::Object { len, .. } => len == 0,
            node => node.float() == Some(0.0) || self.is(""),
        }
    }

    #[inline]
    pub fn children(self) -> Children<'t> {
        let left = match self.node() {
            Node::Array { len, .. } => len as usize,
            Node::Object { len, .. } => len as usize * 2,
            _ => 0,
        };
        Children { next: Self { at: self.at + 1, ..self }, left }
    }

    /// An object's keys. Anything else has none.
    #[inline]
    pub fn keys(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        let len = if let Node::Object { len, .. } = self.node() { len } else { 0 };
        let mut next = Self { at: self.at + 1, ..self };
        (0..len).map(move |_| {
            let key = next;
            next = key.value().after();
            key
        })
    }

    #[inline(always)]
    pub fn name(self) -> &'t str {
        self.text().unwrap_or_default()
    }

    #[inline]
    pub fn get(self, name: &str) -> Option<Self> {
        self.keys().find(|key| key.is(name)).map(Self::value)
    }

    /// This value and everything inside it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.at..self.at + self.size()).map(move |at| Self { at, ..self })
    }

    /// Whether this is the given scalar, with `1.0` equal to `1`.
    pub fn equals(self, constant: &Value) -> bool {
        match (constant, self.node()) {
            (Value::String(text), _) => self.is(text),
            (Value::Number(number), node) => match (number.as_i128(), node.integer()) {
                (Some(a), Some(b)) => a == b,
                (Some(_), None) => false,
                _ => number.as_f64() == node.float(),
            },
            (Value::Bool(a), Node::Bool(b)) => *a == b,
            (Value::Null, Node::Null) => true,
            (Value::Null | Value::Bool(_), _) => false,
            _ => self.is_container() && self.to_value() == *constant,
        }
    }

    pub fn to_value(self) -> Value {
        debug_expect(serde_json::to_value(self).ok(), "a tree is JSON")
    }

    /// `wanted` holds nodes with their places in `found`, last node first.
    fn collect_pointers(
        self,
        here: &mut Pointer,
        wanted: &mut Vec<(usize, usize)>,
        found: &mut [Pointer],
    ) {
        while let Some((_, place)) = wanted.pop_if(|(at, _)| *at <= self.at) {
            found.get_mut(place).into_iter().for_each(|pointer| pointer.clone_from(here));
        }
        let (mut children, mut index) = (self.children(), 0);
        while let (Some(&(at, _)), Some(first)) = (wanted.last(), children.next()) {
            let child = if self.is_object() { children.next().unwrap_or(first) } else { first };
            if at < child.after().at {
                here.0.push(match self.is_object() {
                    true => Segment::key(first.name()),
                    false => Segment::Index(index),
                });
                child.collect_pointers(here, wanted, found);
                here.0.pop();
            }
            index += 1;
        }
    }
}

impl<'t> Children<'t> {
    #[inline]
    pub fn peek(&self) -> Option<Item<'t>> {
        (self.left != 0).then_some(self.next)
    }

    /// Like `next`, where the next child is known to be a key, which takes one node.
    #[inline]
    pub fn next_key(&mut self) -> Option<Item<'t>> {
        self.left = self.left.checked_sub(1)?;
        let key = self.next;
        self.next.at += 1;
        Some(key)
    }
}

impl<'t> Iterator for Children<'t> {
    type Item = Item<'t>;

    #[inline]
    fn next(&mut self) -> Option<Item<'t>> {
        self.left = self.left.checked_sub(1)?;
        let item = self.next;
        self.next = item.after();
        Some(item)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Children<'_> {}

/// As it was parsed, except that `8.0` is written as `8`, unless the tree has it as distinct.
impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.node() {
            Node::Null | Node::Tripwire { .. } => serializer.serialize_unit(),
            Node::Bool(b) => serializer.serialize_bool(b),
            Node::Unsigned(n) => serializer.serialize_u64(n),
            Node::Signed(n) => serializer.serialize_i64(n),
            Node::RoundedFraction(f) | Node::RoundedInteger(f) => serializer.serialize_f64(f),
            node @ Node::Float(f) => match node.whole_float() {
                Some(whole) if self.tree.distinct_floats.binary_search(&self.at).is_err() => {
                    serializer.serialize_i64(whole)
                }
                _ => serializer.serialize_f64(f),
            },
            Node::Plain { .. } | Node::Escaped { .. } => serializer.serialize_str(self.name()),
            Node::Array { .. } => serializer.collect_seq(self.children()),
            Node::Object { .. } => {
                serializer.collect_map(self.keys().map(|k| (k.name(), k.value())))
            }
        }
    }
}
