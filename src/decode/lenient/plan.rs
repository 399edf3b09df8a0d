//! Walks a response beside its outline, to find the members to add and the names to replace.
//!
//! What serde read from the response, written out again, goes along as the partner of each value. It
//! tells which variant serde took, and holds each default as it was computed for this response. A
//! faulty response has no partner, nor has an item of a set. Those get the schema's default.

use std::collections::{HashMap, HashSet};

use super::probe::{Level, Prober};
use super::spelled::{Edits, Spelled, quoted};
use crate::decode::json::tree::{Item, Node};
use crate::decode::matching::conform::{Matcher, candidates, is_listed};
use crate::decode::verdict::target::Target;
use crate::schema::{Member, Outline, Shape, ShapeId};

#[derive(Clone, Copy)]
pub(in crate::decode) struct Wanted {
    pub omitted: bool,
    pub aliases: bool,
}

pub(super) struct Plan<'t> {
    outline: &'t Outline,
    wanted: Wanted,
    written: Option<&'t Spelled<'t>>,
    /// Matches the partners.
    matcher: Matcher<'t>,
    prober: Prober<'t>,
    members: HashMap<(ShapeId, &'t str), Option<&'static str>>,
    variants: HashMap<(ShapeId, &'t str), bool>,
    /// Bytes that may still be added.
    room: usize,
    edits: Edits,
}

impl<'t> Plan<'t> {
    /// `None` if the added members alone take more than `room` bytes.
    pub fn make(
        outline: &'t Outline,
        target: &'t Target,
        sent: &'t Spelled<'t>,
        written: Option<&'t Spelled<'t>>,
        wanted: Wanted,
        room: usize,
    ) -> Option<Edits> {
        let mut plan = Self {
            outline,
            wanted,
            written,
            matcher: Matcher::new(outline),
            prober: Prober::new(outline, target, sent),
            members: HashMap::new(),
            variants: HashMap::new(),
            room,
            edits: Edits::default(),
        };
        plan.visit(Outline::ROOT, sent.tree.root(), written.map(|written| written.tree.root()))?;
        Some(plan.edits)
    }

    fn visit(&mut self, id: ShapeId, item: Item<'t>, partner: Option<Item<'t>>) -> Option<()> {
        let taken = partner.and_then(|partner| self.matcher.choose(id, partner));
        let Some(branch) = taken.or_else(|| self.closest(id, item)) else { return Some(()) };
        match self.outline.shape(branch) {
            Shape::Object { .. } if item.is_object() => self.object(branch, item, partner)?,
            shape @ Shape::Array { tuple, unique, .. } if !item.is_object() => {
                let mut partners = partner.filter(|_| !unique).map(Item::children);
                for (index, next) in item.children().enumerate() {
                    let step = Level { container: item, next, is_tuple: !tuple.is_empty() };
                    let partner = partners.as_mut().and_then(Iterator::next);
                    self.step(step, shape.item(index), partner)?;
                }
            }
            shape @ Shape::Constants { .. } if !is_listed(shape, item) => {
                let declared = partner.and_then(Item::text).filter(|_| item.text().is_some());
                if let Some(declared) = declared.filter(|_| self.is_variant(branch, item, item)) {
                    self.edits.renamed.insert(item.at, declared.into());
                }
            }
            _ => {}
        }
        Some(())
    }

    fn step(
        &mut self,
        step: Level<'t>,
        id: Option<ShapeId>,
        partner: Option<Item<'t>>,
    ) -> Option<()> {
        let (Some(id), next) = (id, step.next) else { return Some(()) };
        self.prober.way.push(step);
        self.visit(id, next, partner)?;
        self.prober.way.pop().map(drop)
    }

    /// The first branch with the fewest names that are unknown or lacking. Under a faulty tag, that
    /// is the variant which a retry will most likely name.
    fn closest(&self, id: ShapeId, item: Item) -> Option<ShapeId> {
        let distance = |&branch: &ShapeId| {
            let shape = self.outline.shape(branch);
            let is_needed = |member: &&Member| member.required && member.if_omitted.is_none();
            let needed = shape.members().iter().filter(is_needed);
            needed.filter(|member| item.get(&member.name).is_none()).count()
                + item.keys().filter(|key| shape.value(key.name()).is_none()).count()
        };
        let any = || self.outline.branches(id).iter().copied().min_by_key(distance);
        candidates(self.outline, id, item).min_by_key(distance).or_else(any)
    }

    fn object(&mut self, branch: ShapeId, item: Item<'t>, partner: Option<Item<'t>>) -> Option<()> {
        let shape = self.outline.shape(branch);
        let keys = partner.into_iter().flat_map(Item::keys);
        let partners: HashMap<_, _> = keys.map(|key| (key.name(), key.value())).collect();
        let mut present: HashSet<_> = item.keys().map(Item::name).collect();
        for key in item.keys() {
            // Beside a flattened map any key is allowed, but only an alias fails to come back.
            let is_known = shape.member(key.name()).is_some()
                || shape.members().is_empty()
                || partners.contains_key(key.name());
            let declared = if is_known { None } else { self.declared(branch, item, key, partner) };
            // A second name for one member stays as it is, and is refused.
            let declared = declared.filter(|name| present.insert(name));
            self.edits.renamed.extend(declared.map(|name| (key.at, name.into())));

            let name = declared.unwrap_or(key.name());
            let default = shape.member(name).and_then(|member| member.if_omitted.as_ref());
            if self.wanted.omitted && default.is_some_and(|default| key.value().equals(default)) {
                self.edits.defaults.insert(key.at);
            }
            let is_blank = key.value().text().is_some_and(|text| text.trim().is_empty());
            let is_none = |member: &Member| match partners.get(name) {
                Some(written) => matches!(written.node(), Node::Null),
                None => partner.is_some() && !member.write_only,
            };
            let optional = shape.member(name).filter(|it| self.outline.is_nullable(it.shape));
            if self.wanted.omitted && is_blank && optional.is_some_and(is_none) {
                self.edits.blanks.insert(key.value().at);
                continue;
            }
            let step = Level { container: item, next: key.value(), is_tuple: false };
            self.step(step, shape.value(name), partners.get(name).copied())?;
        }
        for member in shape.members().iter().filter(|member| !present.contains(&*member.name)) {
            let Some(default) = member.if_omitted.as_ref().filter(|_| self.wanted.omitted) else {
                continue;
            };
            let value = match self.written.zip(partners.get(&*member.name)) {
                Some((written, &value)) => written.text(value, &Edits::default()),
                None => default.to_string(),
            };
            let added = format!("{}:{value}", quoted(&member.name));
            self.room = self.room.checked_sub(added.len())?;
            self.edits.added.entry(item.at).or_default().push(added);
        }
        Some(())
    }

    /// The member, or the externally tagged variant, that a key is an alias of.
    fn declared(
        &mut self,
        branch: ShapeId,
        object: Item<'t>,
        key: Item<'t>,
        partner: Option<Item>,
    ) -> Option<&'t str> {
        let shape = self.wanted.aliases.then(|| self.outline.shape(branch))?;
        let probe = || self.prober.member(object, key);
        let member = match *self.members.entry((branch, key.name())).or_insert_with(probe) {
            Some(name) => shape.member(name),
            None => {
                let may_be_variant = shape.is_wrapper() && object.keys().len() == 1;
                let is_variant =
                    may_be_variant && partner.is_some() && self.is_variant(branch, object, key);
                shape.members().first().filter(|_| is_variant)
            }
        };
        member.map(|member| &*member.name)
    }

    fn is_variant(&mut self, branch: ShapeId, item: Item, name: Item<'t>) -> bool {
        let probe = || self.prober.is_variant(item);
        self.wanted.aliases && *self.variants.entry((branch, name.name())).or_insert_with(probe)
    }
}
