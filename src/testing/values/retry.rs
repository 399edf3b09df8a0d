//! Makes the parts of a value that its type refuses again, until the type accepts the whole.

use std::collections::HashMap;

use serde_json::Value;

use super::generator::Generator;
use super::node::{Choice, Content, Node};
use super::text;
use crate::rejection::{Pointer, Rejection, Segment};
use crate::schema::{Shape, ShapeId, Unit};

/// Refusals at one place after which a value that passed there before is used.
const PATIENCE: usize = 32;
/// How many such values are kept for one place.
const KEPT: usize = 16;

/// By branch, what passed where other values were refused.
#[derive(Default)]
pub(super) struct Accepted {
    pub values: HashMap<ShapeId, Vec<Node>>,
    /// The turn of the common format that was tried last, for a text or for a map's keys.
    formats: HashMap<ShapeId, usize>,
}

/// A place where no value was found.
pub(in crate::testing) struct Refusal {
    /// From the value that was made, with `*` for an item or a map's key.
    pub path: String,
    /// What the type said last.
    pub message: String,
}

pub(super) struct Retry<'m, 'a> {
    pub generator: &'m mut Generator<'a>,
    pub accepted: &'m mut Accepted,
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
        let mut formats = HashMap::new();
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
                formats.extend(self.again(root, &route, *count));
            }
        }
        self.accepted.formats.extend(formats);
        if !refusals.is_empty() {
            for node in root.descendants() {
                let Choice { declared, branch, .. } = node.choice;
                if refusals.contains_key(&(declared, branch)) {
                    let kept = self.accepted.values.entry(branch).or_default();
                    kept.insert(0, node.clone());
                    if kept.len() > KEPT {
                        // The oldest stays, since it may be an example's.
                        kept.swap_remove(KEPT - 1);
                    }
                }
            }
        }
        Ok(())
    }

    /// Tries another value at a place that was refused `count` times. If that is text in a common
    /// format, it says for which branch and in which turn.
    fn again(
        &mut self,
        root: &mut Node,
        route: &[usize],
        count: usize,
    ) -> Option<(ShapeId, usize)> {
        if count >= 16 && count.is_power_of_two() && !route.is_empty() {
            self.around(root, route, (count.ilog2() as usize - 2) / 2);
            return None;
        }
        let turn = |branch, later| self.accepted.formats.get(&branch).unwrap_or(&0) + later;
        // The fault of a map's key is reported at its value.
        if let Some(map) = self.map_around(root, route).filter(|_| count % 2 == 1) {
            let format =
                (count % 4 == 1).then(|| (map.choice.branch, turn(map.choice.branch, count / 4)));
            let key = match format {
                Some((_, turn)) => text::common(turn, &mut self.generator.random).to_key(),
                None => self.generator.key(map.choice),
            };
            if map.children().iter().all(|entry| entry.key != key) {
                root.at_mut(route)?.key = key;
            }
            return format;
        }
        let (old, plan) = (root.at(route)?, self.generator.plan);
        // An end gets more tries, since a validator may refuse a text's letters and not its length.
        let has_length = plan.lengths(old.choice, Unit::Characters) != (0, None);
        let end = old.choice.end.filter(|_| count <= if has_length { 15 } else { 4 });
        let choice = Choice { end, ..old.choice };
        let kept = self.accepted.values.get(&choice.branch);
        // What an example shows is at hand from the start, and so is not waited for as long.
        let is_given =
            |kept: &[Node]| kept.iter().any(|one| matches!(one.content, Content::Given(_)));
        let kept = kept.filter(|kept| count % 4 == 2 && (count > PATIENCE || is_given(kept)));
        let is_plain_text = !self.generator.hints.contains_key(&choice.declared)
            && matches!(plan.outline.shape(choice.branch), Shape::Text { pattern: None, .. })
            && !(has_length && end.is_some());
        let format = (is_plain_text && count % 2 == 1)
            .then(|| (choice.branch, turn(choice.branch, count / 2)));
        let new = match (kept.and_then(|kept| self.generator.random.pick(kept)), format) {
            (Some(kept), _) => Node { choice: Choice { end: None, ..choice }, ..kept.clone() },
            (_, Some((_, turn))) => {
                Node::new(choice, text::common(turn, &mut self.generator.random))
            }
            _ => self.generator.of(choice),
        };
        root.replace(route, new);
        format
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
