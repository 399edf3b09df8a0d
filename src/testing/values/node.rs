//! A JSON value that remembers the choices that made it.

use std::cell::RefCell;
use std::rc::Rc;

use proptest::strategy::ValueTree;
use serde_json::Value;

use crate::rejection::Segment;
use crate::schema::ShapeId;

/// The lower end of a range or length. An object at this end has no optional member.
pub(super) const LOW: usize = 0;
/// The upper end. An object at this end has all its optional members.
pub(super) const HIGH: usize = 1;

/// One way to fill a place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Choice {
    pub declared: ShapeId,
    pub branch: ShapeId,
    /// `LOW`, `HIGH`, or the position of a constant. `None` is any value of the branch.
    pub end: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Node {
    pub choice: Choice,
    /// Its key, if it is in an object.
    pub key: String,
    pub content: Content,
}

pub(super) type Tree = Rc<RefCell<dyn ValueTree<Value = Value>>>;

#[derive(Clone)]
pub(super) enum Content {
    /// From a strategy, with the tree that shrinks it. proptest cannot clone a tree, so copies share it.
    Drawn(Value, Tree),
    /// It stays as it is, such as a constant or a quote.
    Given(Value),
    Items(Vec<Node>),
    Members(Vec<Node>),
}

impl Content {
    pub fn to_json(&self) -> Value {
        match self {
            Self::Drawn(value, _) | Self::Given(value) => value.clone(),
            Self::Items(items) => items.iter().map(Node::to_json).collect(),
            Self::Members(all) => all.iter().map(|one| (&*one.key, one.to_json())).collect(),
        }
    }

    /// The string that it is, for a map's key.
    pub fn to_key(&self) -> String {
        self.to_json().as_str().unwrap_or_default().into()
    }
}

impl Node {
    pub fn new(choice: Choice, content: Content) -> Self {
        Self { choice, key: String::new(), content }
    }

    pub fn to_json(&self) -> Value {
        self.content.to_json()
    }

    pub fn children(&self) -> &[Self] {
        match &self.content {
            Content::Items(all) | Content::Members(all) => all,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> Option<&mut Vec<Self>> {
        match &mut self.content {
            Content::Items(all) | Content::Members(all) => Some(all),
            _ => None,
        }
    }

    /// This node and all inside it, outermost first.
    pub fn descendants(&self) -> Vec<&Self> {
        let (mut all, mut at) = (vec![self], 0);
        while let Some(&node) = all.get(at) {
            all.extend(node.children());
            at += 1;
        }
        all
    }

    /// The positions of the children that lead along a path, as far as it exists.
    pub fn route(&self, path: &[Segment]) -> Vec<usize> {
        let mut node = self;
        let step = |segment: &Segment| {
            let at = match &node.content {
                Content::Members(all) => all.iter().position(|one| one.key == segment.text())?,
                _ => segment.index()?,
            };
            node = node.children().get(at)?;
            Some(at)
        };
        path.iter().map_while(step).collect()
    }

    pub fn at(&self, route: &[usize]) -> Option<&Self> {
        route.iter().try_fold(self, |node, &at| node.children().get(at))
    }

    pub fn at_mut(&mut self, route: &[usize]) -> Option<&mut Self> {
        route.iter().try_fold(self, |node, &at| node.children_mut()?.get_mut(at))
    }

    /// Puts another value in a place, under the same key.
    pub fn replace(&mut self, route: &[usize], other: Self) {
        if let Some(node) = self.at_mut(route) {
            (node.choice, node.content) = (other.choice, other.content);
        }
    }
}
