//! Works out which of a union's shapes a value was meant to have.

use serde_json::{Number, Value};

use super::{Issue, Search};
use crate::decode::conform::{has_kind, has_names, is_listed};
use crate::decode::tree::Item;
use crate::schema::{Member, Outline, Shape, ShapeId};

impl Search<'_> {
    /// Chooses a shape, or reports why there is none.
    pub(super) fn choose(&mut self, id: ShapeId, item: Item) -> Option<ShapeId> {
        let outline = self.outline;
        let mut kin =
            outline.branches(id).iter().copied().filter(|&b| has_kind(outline.shape(b), item));
        let Some(first) = kin.next() else {
            self.report(|o| Issue::wrong_kind(o, id, item));
            return None;
        };
        let mut kin = [first].into_iter().chain(kin);
        if !item.is_container() {
            let listed = kin.find(|&b| is_listed(outline.shape(b), item));
            if listed.is_none() {
                self.report(|o| Issue::unlisted(o, &[id], item));
            }
            return listed.map(|first| self.matcher.choose(id, item).unwrap_or(first));
        }
        if kin.clone().nth(1).is_none() {
            return Some(first);
        }
        match *self.narrow_by_tags(kin.collect(), item)?.as_slice() {
            [only] => Some(only),
            ref several => self.choose_untagged(id, several, item),
        }
    }

    fn narrow_by_tags(&mut self, mut candidates: Vec<ShapeId>, item: Item) -> Option<Vec<ShapeId>> {
        let outline = self.outline;
        let mut used = Vec::new();
        while let Some(name) = next_tag(outline, &candidates, &used) {
            used.push(name);
            let tag_of = |id: ShapeId| outline.shape(id).member(name).map(|member| member.shape);
            let tag_shapes = || candidates.iter().filter_map(|&id| tag_of(id)).collect::<Vec<_>>();
            let Some(tag) = item.get(name) else {
                self.report(|o| Issue::missing_tag(o, (name, &tag_shapes()), &candidates, item));
                return None;
            };
            let having = |matches: &dyn Fn(&Value) -> bool| -> Vec<ShapeId> {
                let has =
                    |id: &ShapeId| tag_of(*id).is_some_and(|t| outline.constants(t).any(matches));
                candidates.iter().copied().filter(has).collect()
            };
            let mut chosen = having(&|value| tag.equals(value));
            if chosen.is_empty() {
                // The variant is plain enough to go on with. Inspecting it reports the tag.
                chosen = having(&|value| differs_in_case(tag, value));
            }
            if chosen.is_empty() {
                self.report(|o| Issue::unknown_tag(o, &tag_shapes(), tag));
                return None;
            }
            candidates = chosen;
        }
        Some(candidates)
    }

    fn choose_untagged(
        &mut self,
        id: ShapeId,
        candidates: &[ShapeId],
        item: Item,
    ) -> Option<ShapeId> {
        let outline = self.outline;
        let shapes = || candidates.iter().map(|&id| (id, outline.shape(id)));
        let is_external = shapes().all(|(_, shape)| shape.is_wrapper());
        let plausible: Vec<_> = shapes().filter(|(_, shape)| has_names(shape, item)).collect();
        match *plausible.as_slice() {
            [(only, _)] => return Some(only),
            [] => {
                let known = |shape: &Shape| {
                    item.keys().filter(|k| shape.member(k.name()).is_some()).count()
                };
                let most = shapes().map(|(_, shape)| known(shape)).max().filter(|&most| most != 0);
                let mut closest = shapes().filter(|(_, shape)| Some(known(shape)) == most);
                match (closest.next(), closest.next(), item.keys().next()) {
                    (Some((only, _)), None, _) => return Some(only),
                    (None, _, Some(key)) if is_external => {
                        self.report(|o| Issue::unknown_variant(o, candidates, key));
                        return None;
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        let chosen = self.matcher.choose(id, item);
        if chosen.is_none() {
            self.report(|o| Issue::refused(o, id, item, None, true));
        }
        chosen
    }
}

pub(super) fn is_version(outline: &Outline, id: ShapeId) -> bool {
    outline.shapes(id).all(|shape| matches!(shape, Shape::Constants { version: true, .. }))
}

fn is_constant(outline: &Outline, member: &Member) -> bool {
    member.required && outline.shapes(member.shape).all(|s| matches!(s, Shape::Constants { .. }))
}

/// A member that all candidates fix, and not all alike. A version comes before any other.
fn next_tag<'o>(outline: &'o Outline, candidates: &[ShapeId], used: &[&str]) -> Option<&'o str> {
    let (first, others) = candidates.split_first().filter(|(_, others)| !others.is_empty())?;
    let tells_apart = |member: &&Member| {
        let twins = others.iter().map(|&id| outline.shape(id).member(&member.name));
        let differs =
            |twin: &Member| outline.constants(twin.shape).ne(outline.constants(member.shape));
        is_constant(outline, member)
            && !used.contains(&member.name.as_str())
            && twins.clone().all(|twin| twin.is_some_and(|twin| is_constant(outline, twin)))
            && (is_version(outline, member.shape) || twins.flatten().any(differs))
    };
    let tags = outline.shape(*first).members().iter().filter(tells_apart);
    tags.min_by_key(|member| !is_version(outline, member.shape)).map(|member| member.name.as_str())
}

/// The keys of the members that hold their one allowed value. A probe needs them to find the variant.
pub(super) fn tags(outline: &Outline, shape: &Shape, object: Item) -> Vec<usize> {
    let tag = |member: &Member| {
        let only = outline.only_constant(member.shape)?;
        object.keys().find(|key| key.is(&member.name) && key.value().equals(only)).map(|key| key.at)
    };
    shape.members().iter().filter_map(tag).collect()
}

pub(super) fn wrong_version<'t>(
    outline: &Outline,
    shape: &Shape,
    object: Item<'t>,
) -> Option<(ShapeId, Item<'t>)> {
    let member = shape.members().iter().find(|member| is_version(outline, member.shape))?;
    let item = object.get(&member.name).filter(|item| item.node().float().is_some())?;
    (!outline.constants(member.shape).any(|value| item.equals(value)))
        .then_some((member.shape, item))
}

pub(super) fn differs_in_case(item: Item, constant: &Value) -> bool {
    let lower = |text: &str| text.to_lowercase();
    // Lower-casing changes a length at most threefold, which spares doing it to a huge string.
    let texts = item.text().zip(constant.as_str()).filter(|(a, b)| a.len() <= b.len() * 3);
    texts.is_some_and(|(a, b)| lower(a) == lower(b))
}

pub(super) fn any_admits(outline: &Outline, id: ShapeId, item: Item) -> bool {
    outline.shapes(id).any(|shape| admits(shape, item))
}

/// Whether a value has a shape's kind and keeps its bounds. This only ever words a finding.
pub(super) fn admits(shape: &Shape, item: Item) -> bool {
    let within = |count: usize, min: &usize, max: &Option<usize>| {
        (*min..=max.unwrap_or(count)).contains(&count)
    };
    has_kind(shape, item)
        && match shape {
            Shape::Number { min, max, .. } => {
                let bound = |bound: &Option<Number>, open| {
                    bound.as_ref().and_then(Number::as_f64).unwrap_or(open)
                };
                item.node()
                    .float()
                    .is_some_and(|f| (bound(min, f64::MIN)..=bound(max, f64::MAX)).contains(&f))
            }
            Shape::Text { min, max, .. } => within(item.name().chars().count(), min, max),
            Shape::Array { min, max, .. } => within(item.children().len(), min, max),
            _ => true,
        }
}
