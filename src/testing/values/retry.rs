//! Makes the parts of a value that its type refuses again, until the type accepts the whole.

use std::collections::HashMap;

use serde_json::Value;

use super::generator::Generator;
use super::node::{Choice, Content, Node};
use super::text;
use crate::rejection::{Pointer, Rejection, Segment};
use crate::schema::{Shape, ShapeId, Unit};

/// Refusals at one place after which what holds it is made again. By then each common format has had its turn.
const AROUND_FROM: usize = 32;

/// By branch, a value that the example shows, for where the type refuses those that are made up.
pub(super) type Examples = HashMap<ShapeId, Value>;

/// A place where no value was found.
pub(in crate::testing) struct Refusal {
    /// From the value that was made, with `*` for an item or a map's key.
    pub path: String,
    /// What the type said last.
    pub message: String,
}

pub(super) struct Retry<'m, 'a> {
    pub generator: &'m mut Generator<'a>,
    pub examples: &'m Examples,
    /// Decodes the document that holds the value.
    pub decode: &'m dyn Fn(Value) -> Result<(), Rejection>,
    /// Where in that document the value stands.
    pub at: &'m Pointer,
    /// How often one place may be refused.
    pub tries: usize,
}

impl Retry<'_, '_> {
    /// A refused value keeps its variant. Null in its stead would hide that the variant is never made.
    pub fn until_valid(&mut self, root: &mut Node) -> Result<(), Refusal> {
        let mut refusals: HashMap<(ShapeId, ShapeId), usize> = HashMap::new();
        while let Err(rejection) = (self.decode)(root.to_json()) {
            let mut counted = Vec::new();
            for finding in rejection.findings() {
                let route =
                    root.route(finding.path().0.strip_prefix(&*self.at.0).unwrap_or_default());
                let Choice { declared, branch, .. } = root.at(&route).unwrap_or(root).choice;
                let count = refusals.entry((declared, branch)).or_default();
                if !counted.contains(&(declared, branch)) {
                    counted.push((declared, branch));
                    *count += 1;
                }
                if *count > self.tries {
                    return Err(Refusal {
                        path: self.spell(root, &route),
                        message: finding.message().into(),
                    });
                }
                self.again(root, &route, *count);
            }
        }
        Ok(())
    }

    /// Tries another value at a place that was refused `count` times. The tries take turns: a new
    /// value, a common format or another key, the example's value, and now and then new neighbours.
    fn again(&mut self, root: &mut Node, route: &[usize], count: usize) {
        if count >= AROUND_FROM && count.is_power_of_two() && !route.is_empty() {
            return self.around(root, route, (count / AROUND_FROM).ilog2() as usize / 2 + 1);
        }
        // The fault of a map's key is reported at its value.
        if let Some(map) = self.map_around(root, route).filter(|_| count % 2 == 1) {
            let key = match count % 4 {
                1 => text::common(count / 4, &mut self.generator.random).to_key(),
                _ => self.generator.key(map.choice),
            };
            let is_free = map.children().iter().all(|entry| entry.key != key);
            if let Some(entry) = root.at_mut(route).filter(|_| is_free) {
                entry.key = key;
            }
            return;
        }
        let (Some(old), plan) = (root.at(route), self.generator.plan) else { return };
        // An end gets more tries, since a validator may refuse a text's letters and not its length.
        let has_length = plan.lengths(old.choice, Unit::Characters) != (0, None);
        let end = old.choice.end.filter(|_| count <= if has_length { 15 } else { 4 });
        let (choice, anywhere) = (Choice { end, ..old.choice }, Choice { end: None, ..old.choice });
        let is_plain_text = !self.generator.hints.contains_key(&choice.declared)
            && matches!(plan.outline.shape(choice.branch), Shape::Text { pattern: None, .. })
            && !(has_length && end.is_some());
        let new = match self.examples.get(&choice.branch) {
            Some(example) if count % 4 == 2 => Node::new(anywhere, Content::Given(example.clone())),
            _ if is_plain_text && count % 2 == 1 => {
                Node::new(choice, text::common(count / 2, &mut self.generator.random))
            }
            _ => self.generator.of(choice),
        };
        root.replace(route, new);
    }

    /// Makes again what holds a value, some levels up. If a span must end after it starts, the end
    /// takes the blame, and no end will do for the last possible start.
    fn around(&mut self, root: &mut Node, route: &[usize], levels: usize) {
        let top = route.len().saturating_sub(levels);
        let way = (top..=route.len()).filter_map(|length| root.at(route.get(..length)?));
        let mut way = way.map(|node| Choice { end: None, ..node.choice });
        let Some(first) = way.next() else { return };
        self.generator.forced = way.map(|choice| (choice.declared, choice)).collect();
        let new = self.generator.of(first);
        self.generator.forced.clear();
        root.replace(route.get(..top).unwrap_or_default(), new);
    }

    /// The map that a value is an entry of.
    fn map_around<'n>(&self, root: &'n Node, route: &[usize]) -> Option<&'n Node> {
        let (map, entry) = (root.at(route.split_last()?.1)?, root.at(route)?);
        let is_declared =
            self.generator.plan.outline.shape(map.choice.branch).member(&entry.key).is_some();
        (matches!(map.content, Content::Members(_)) && !is_declared).then_some(map)
    }

    fn spell(&self, root: &Node, route: &[usize]) -> String {
        let (mut path, mut node) = (Pointer::default(), root);
        for &at in route {
            let Some(child) = node.children().get(at) else { break };
            let shape = self.generator.plan.outline.shape(node.choice.branch);
            let name = match shape {
                Shape::Array { tuple, .. } if at < tuple.len() => at.to_string(),
                _ => shape.member(&child.key).map_or("*", |member| &member.name).into(),
            };
            (path, node) = (path.join(Segment::key(&name)), child);
        }
        path.exact()
    }
}
