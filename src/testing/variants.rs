//! Valid documents that show the variants and members which an example lacks.

use std::collections::HashSet;

use serde_json::Value;

use super::fields::Field;
use super::paths::with;
use super::summary::Gaps;
use super::values::Values;
use crate::contract::Contract;
use crate::decode::{self, Accepted};
use crate::evidence::{Flag, References, Setting, Tally, collect, examine};
use crate::rejection::Pointer;
use crate::schema::citation::is_citation;
use crate::schema::{Outline, Shape, ShapeId};

/// How many documents are made for a branch that another place has shown already.
const MOST_REPEATS: usize = 64;

pub(super) struct Variants<'a, C> {
    values: &'a Values<C>,
    seed: u64,
    /// Each place with each branch of it that some document shows.
    shown: HashSet<(ShapeId, ShapeId)>,
    /// The same with the declarations around it, for a type that is used in several places.
    shown_in: HashSet<(Vec<ShapeId>, ShapeId, ShapeId)>,
    repeats: usize,
}

impl<'a, C: Contract> Variants<'a, C> {
    pub fn new(values: &'a Values<C>, seed: u64) -> Self {
        Self { values, seed, shown: HashSet::new(), shown_in: HashSet::new(), repeats: 0 }
    }

    /// Notes what a valid document shows.
    pub fn learn(&mut self, fields: &[Field]) {
        let outline = Outline::of::<C>();
        for field in fields {
            if let Some((value, branch)) = field.value.as_ref().zip(branch_of(field, &outline)) {
                self.shown.insert((field.declared, branch));
                self.shown_in.insert((field.around.clone(), field.declared, branch));
                self.values.learn(branch, value);
            }
        }
    }

    /// The document with each branch at this field that none has shown yet.
    pub fn at(&mut self, document: &Value, field: &Field, gaps: &mut Gaps) -> Vec<Value> {
        let (outline, path, mut all) = (Outline::of::<C>(), field.path.exact(), Vec::new());
        let objects =
            outline.shapes(field.declared).filter(|shape| matches!(shape, Shape::Object { .. }));
        if field.variant.is_none()
            && field.value.as_ref().is_some_and(Value::is_object)
            && objects.count() > 1
        {
            gaps.note(&path, UNTAGGED);
        }
        for &branch in outline.branches(field.declared) {
            let shape = outline.shape(branch);
            if matches!(shape, Shape::Null | Shape::Any) || !self.is_new(field, branch) {
                continue;
            }
            match self.values.variant(document, &field.path, (field.declared, branch), self.seed) {
                Ok(value) => {
                    let other = with(document, &field.path, Some(value));
                    note_found::<C>(&other, field, gaps);
                    all.push(other);
                }
                Err(refusal) => gaps.note(&format!("{path}{}", refusal.path), NEEDS_HINT),
            }
            if is_citation(|name| shape.member(name).is_some()) {
                gaps.note(&path, "wrong values, since the example has no citation here");
            }
        }
        all
    }

    /// Whether no document has shown this branch here. From now on, one has.
    fn is_new(&mut self, field: &Field, branch: ShapeId) -> bool {
        let is_new_here = self.shown_in.insert((field.around.clone(), field.declared, branch));
        if self.shown.insert((field.declared, branch)) {
            return true;
        }
        let is_recursive = field.around.contains(&field.declared);
        let is_repeat = is_new_here && !is_recursive && self.repeats < MOST_REPEATS;
        self.repeats += usize::from(is_repeat);
        is_repeat
    }
}

/// Lists the found values that a made-up branch brings. Their schema is that of a plain value, so
/// only decoding shows them.
fn note_found<C: Contract>(document: &Value, field: &Field, gaps: &mut Gaps) {
    let (json, before) = (document.to_string(), Tally::now());
    let Ok(Accepted { value, tree }) = decode::read::<C>(json.as_bytes(), &C::LIMITS) else {
        return;
    };
    // With no source, each value that is not null is flagged at its path.
    let Ok(claims) = collect(&value, &tree, before) else { return };
    let (claims, setting) = (claims.without_quotes(), Setting::default());
    let Ok(evidence) = examine(claims, References::default(), &[], &tree, &setting) else { return };
    // The example's own variant of an untagged enum is made up too, since it cannot be told apart.
    let own = field.value.as_ref().filter(|_| branch_of(field, &Outline::of::<C>()).is_none());
    for path in evidence.flags().iter().map(Flag::path) {
        let Some(inner) = path.0.strip_prefix(&field.path.0[..]) else { continue };
        let is_shown = own.and_then(|own| Pointer(inner.into()).resolve(own));
        if is_shown.is_none_or(Value::is_null) {
            gaps.note(&path.exact(), "wrong values, since the example has no found value here");
        }
    }
}

/// The fields that are not inside a list variant of an untagged enum, where a fault may be reported
/// as that of the enum.
pub(super) fn outside_untagged_lists(
    mut fields: Vec<Field>,
    outline: &Outline,
    gaps: &mut Gaps,
) -> Vec<Field> {
    let is_untagged_list = |field: &&Field| {
        let variants = outline.shapes(field.declared).filter(|shape| !matches!(shape, Shape::Null));
        field.value.as_ref().is_some_and(Value::is_array) && variants.count() > 1
    };
    let lists: Vec<_> =
        fields.iter().filter(is_untagged_list).map(|field| field.path.clone()).collect();
    lists.iter().for_each(|list| gaps.note(&list.exact(), UNTAGGED));
    fields.retain(|field| {
        lists.iter().all(|list| field.path == *list || !field.path.starts_with(list))
    });
    fields
}

const UNTAGGED: &str = "near misses inside an untagged variant, since one may be another variant";

pub(super) const NEEDS_HINT: &str =
    "other values, since the type refuses those made up; give a hint";

/// The branch that a field's value shows, if that is plain. An empty map does not show its entries.
fn branch_of(field: &Field, outline: &Outline) -> Option<ShapeId> {
    let value = field.value.as_ref()?;
    if let Some(members) = value.as_object() {
        return field.variant.filter(|&id| match outline.shape(id) {
            shape @ Shape::Object { rest: Some(_), .. } => {
                members.keys().any(|key| shape.member(key).is_none())
            }
            _ => true,
        });
    }
    let mut alike =
        outline.branches(field.declared).iter().filter(|&&id| match outline.shape(id) {
            Shape::Bool => value.is_boolean(),
            Shape::Number { .. } => value.is_number(),
            Shape::Text { .. } => value.is_string(),
            Shape::Array { .. } => value.is_array(),
            Shape::Constants { values, .. } => values.contains(value),
            _ => false,
        });
    alike.next().copied().filter(|_| alike.next().is_none())
}
