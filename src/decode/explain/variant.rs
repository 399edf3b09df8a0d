//! Works out which variant a faulty value was meant to be.
//!
//! Only `Matcher` says which variant serde takes. A faulty value often fits none, so its tags and names
//! are tried first: `{"tool": "Search"}` was plainly meant as the variant `"search"`.

use serde_json::Value;

use super::wording::{Issue, differs_in_case};
use crate::decode::json::tree::Item;
use crate::decode::matching::bounds::has_kind;
use crate::decode::matching::conform::{Matcher, has_names, is_listed};
use crate::rejection::Slip;
use crate::schema::{Member, Outline, Shape, ShapeId, Tag};

/// The shape to examine a value against, or why there is none.
pub(super) fn intended(matcher: &mut Matcher, id: ShapeId, item: Item) -> Result<ShapeId, Issue> {
    let outline = matcher.outline;
    let mut kin =
        outline.branches(id).iter().copied().filter(|&b| has_kind(outline.shape(b), item));
    let first = kin.clone().next().ok_or_else(|| Issue::wrong_kind(outline, id, item))?;
    if !item.is_container() {
        let listed = kin.find(|&b| is_listed(outline.shape(b), item));
        let listed = listed.ok_or_else(|| Issue::unlisted(outline, &[id], item))?;
        return Ok(matcher.choose(id, item).unwrap_or(listed));
    }
    if kin.clone().nth(1).is_none() {
        return Ok(first);
    }
    let candidates = narrow_by_tags(outline, kin.collect(), item)?;
    match closest_by_names(outline, &candidates, item)? {
        Some(only) => Ok(only),
        None => {
            matcher.choose(id, item).ok_or_else(|| Issue::refused(outline, id, item, None, true))
        }
    }
}

/// Notes for a repair if an issue is about the name of an externally tagged variant: the `stop` of
/// `"stop"` or of `{"stop": ..}`.
pub(super) fn mark_external_tag(outline: &Outline, id: ShapeId, item: Item, issue: &mut Issue) {
    let name = item.keys().next().filter(|_| item.keys().len() == 1).unwrap_or(item);
    let is_name = name.text().is_some_and(|text| text != "null" && !text.starts_with('{'));
    let variants = || outline.shapes(id).filter(|shape| !matches!(shape, Shape::Null));
    let is_external = variants().nth(1).is_some()
        && variants().any(Shape::is_wrapper)
        && variants().all(|shape| shape.is_wrapper() || matches!(shape, Shape::Constants { .. }));
    if issue.at == name.at && issue.missing.is_none() && is_name && is_external {
        issue.slip = Some(Slip::Tag);
    }
}

fn narrow_by_tags(
    outline: &Outline,
    mut candidates: Vec<ShapeId>,
    item: Item,
) -> Result<Vec<ShapeId>, Issue> {
    let mut used = Vec::new();
    while let Some(name) = next_tag(outline, &candidates, &used) {
        used.push(name);
        let tag_of = |id: ShapeId| outline.shape(id).member(name).map(|member| member.shape);
        let tag_shapes = || candidates.iter().filter_map(|&id| tag_of(id)).collect::<Vec<_>>();
        let Some(tag) = item.get(name) else {
            return Err(Issue::missing_tag(outline, (name, &tag_shapes()), &candidates, item));
        };
        let having = |matches: &dyn Fn(&Value) -> bool| -> Vec<ShapeId> {
            let has = |id: &ShapeId| tag_of(*id).is_some_and(|t| outline.constants(t).any(matches));
            candidates.iter().copied().filter(has).collect()
        };
        let mut chosen = having(&|value| tag.equals(value));
        if chosen.is_empty() {
            // The variant is plain enough to go on with. Inspecting it reports the tag.
            chosen = having(&|value| differs_in_case(tag, value));
        }
        if chosen.is_empty() {
            return Err(Issue::unknown_tag(outline, &tag_shapes(), tag));
        }
        candidates = chosen;
    }
    Ok(candidates)
}

/// The one candidate with the value's names, or else the one with most of them.
fn closest_by_names(
    outline: &Outline,
    candidates: &[ShapeId],
    item: Item,
) -> Result<Option<ShapeId>, Issue> {
    if let [only] = *candidates {
        return Ok(Some(only));
    }
    let shapes = || candidates.iter().map(|&id| (id, outline.shape(id)));
    let mut plausible = shapes().filter(|(_, shape)| has_names(shape, item));
    if let Some((first, _)) = plausible.next() {
        return Ok(plausible.next().is_none().then_some(first));
    }
    let known = |shape: &Shape| item.keys().filter(|k| shape.member(k.name()).is_some()).count();
    let most = shapes().map(|(_, shape)| known(shape)).max().filter(|&most| most != 0);
    let mut closest = shapes().filter(|(_, shape)| Some(known(shape)) == most);
    match (closest.next(), closest.next(), item.keys().next()) {
        (Some((only, _)), None, _) => Ok(Some(only)),
        (None, _, Some(key)) if shapes().all(|(_, shape)| shape.is_wrapper()) => {
            Err(Issue::unknown_variant(outline, candidates, key))
        }
        _ => Ok(None),
    }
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
            && (outline.is_version(member.shape) || twins.flatten().any(differs))
    };
    let tags = outline.shape(*first).members().iter().filter(tells_apart);
    tags.min_by_key(|member| !outline.is_version(member.shape)).map(|member| member.name.as_str())
}

/// The keys of the members that hold their one allowed value. A probe needs them to find the variant.
pub(super) fn tags(outline: &Outline, branch: ShapeId, object: Item) -> Vec<usize> {
    let key =
        |tag: &Tag| object.keys().find(|key| key.is(&tag.name) && key.value().equals(&tag.value));
    outline.tags(branch).iter().filter_map(key).map(|key| key.at).collect()
}

pub(super) fn wrong_version<'t>(
    outline: &Outline,
    shape: &Shape,
    object: Item<'t>,
) -> Option<(ShapeId, Item<'t>)> {
    let member = shape.members().iter().find(|member| outline.is_version(member.shape))?;
    let item = object.get(&member.name).filter(|item| item.node().float().is_some())?;
    (!outline.constants(member.shape).any(|value| item.equals(value)))
        .then_some((member.shape, item))
}
