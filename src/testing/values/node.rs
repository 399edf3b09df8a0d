//! A JSON value that remembers the choices that made it.

use serde_json::Value;

use super::hint::Hinted;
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

#[derive(Clone)]
pub(super) enum Content {
    Made(Value),
    /// From an example or a source, and so left whole.
    Given(Value),
    Hinted(Box<Hinted>),
    Items(Vec<Node>),
    Members(Vec<Node>),
}

impl Node {
    pub fn to_json(&self) -> Value {
        match &self.content {
            Content::Made(value) | Content::Given(value) => value.clone(),
            Content::Hinted(hinted) => hinted.value.clone(),
            Content::Items(items) => items.iter().map(Self::to_json).collect(),
            Content::Members(all) => all.iter().map(|one| (&*one.key, one.to_json())).collect(),
        }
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
