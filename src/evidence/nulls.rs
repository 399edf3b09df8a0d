//! Finds each null that stands for a labelled value, as in `Option<Labelled<..>>`.
//!
//! serde shows such a null to no type inside the `Option`. Only the schema knows what is in there, so
//! a contract's schema is made once more, with a mark in place of each `Labelled`.

use std::cell::RefCell;

use foldhash::HashSet;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::claim::{Claims, FoundClaim};
use super::query::Query;
use crate::decode::{Item, Tree};
use crate::schema::ByType;
use crate::schema::citation::QUOTE;

const MARK: &str = "anteroom-labelled";
/// Where a schema that is to have marks keeps its definitions. That tells its generator from others.
const DEFINITIONS: &str = "/anteroom-definitions";

thread_local! {
    /// What each mark of the schema that is being made stands for.
    static QUERIES: RefCell<Vec<Query>> = const { RefCell::new(Vec::new()) };
}

struct Marked {
    schema: Value,
    queries: Vec<Query>,
    /// Some member may be left out, which counts as a null.
    has_optional_member: bool,
}

/// The mark for a labelled value, if the generator is the one that asks for marks.
pub(super) fn mark(generator: &SchemaGenerator, null: impl FnOnce() -> Query) -> Option<Schema> {
    (generator.settings().definitions_path == DEFINITIONS).then(|| {
        let query = null();
        let number = QUERIES.with_borrow_mut(|queries| {
            queries.push(query);
            queries.len() - 1
        });
        json_schema!({ MARK: number })
    })
}

/// Adds a claim for each such null that has none.
pub(super) fn add<T: JsonSchema + 'static>(claims: &mut Claims, tree: &Tree) {
    static ALL: ByType<Marked> = ByType::new();
    let marked = ALL.get_or_init::<T>(Marked::of::<T>);
    if marked.queries.is_empty() || !marked.has_optional_member && !tree.text().contains("null") {
        return;
    }
    let mut walk = Walk { marked, seen: HashSet::default(), nulls: Vec::new() };
    walk.visit(&marked.schema, Some(tree.root()), tree.root());
    let known = &claims.found;
    let from = |node| known.iter().skip(known.partition_point(|claim| claim.node < node));
    let new = walk.nulls.into_iter().filter_map(|(node, holder, query)| {
        // A wrapper around the `Option` has noted its null itself, at the root if it was left out.
        let is_known =
            |node| from(node).take_while(|it| it.node == node).any(|it| it.query == *query);
        let neighbour = from(holder.at).next().filter(|claim| claim.node < holder.after().at);
        let is_member = |claim: &&FoundClaim| holder.children().any(|child| child.at == claim.node);
        let group = neighbour.filter(is_member).and_then(|claim| claim.group);
        let is_known = is_known(node) || node == holder.at && is_known(0);
        (!is_known).then(|| FoundClaim { node, query: query.clone(), group })
    });
    let new: Vec<_> = new.collect();
    claims.found.extend(new);
    claims.found.sort_by_key(|claim| claim.node);
}

impl Marked {
    fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12()
            .for_serialize()
            .with(|it| it.definitions_path = DEFINITIONS.into());
        let outer = QUERIES.take();
        let schema = settings.into_generator().into_root_schema_for::<T>().to_value();
        Self {
            has_optional_member: has_optional_member(&schema),
            schema,
            queries: QUERIES.replace(outer),
        }
    }
}

fn has_optional_member(schema: &Value) -> bool {
    let required = list(schema, "required").len();
    members(schema, "properties").count() > required
        || schema.as_object().is_some_and(|all| all.values().any(has_optional_member))
        || schema.as_array().is_some_and(|all| all.iter().any(has_optional_member))
}

struct Walk<'m, 't> {
    marked: &'m Marked,
    /// Each reference that was followed, with its node. Variants may lead to one many times.
    seen: HashSet<(&'m str, Option<usize>, usize)>,
    /// The node of each null, or of its holder if it was left out, and then that holder.
    nulls: Vec<(usize, Item<'t>, &'m Query)>,
}

impl<'m, 't> Walk<'m, 't> {
    /// `item` is `None` for a member that was left out of `holder`.
    fn visit(&mut self, schema: &'m Value, item: Option<Item<'t>>, holder: Item<'t>) {
        let value = item.filter(|item| !item.equals(&Value::Null));
        if value.is_some_and(|value| !value.is_container()) {
            return;
        }
        let mark = schema.get(MARK).and_then(Value::as_u64).filter(|_| value.is_none());
        let query = mark.and_then(|mark| self.marked.queries.get(usize::try_from(mark).ok()?));
        self.nulls.extend(query.map(|query| (item.unwrap_or(holder).at, holder, query)));
        if let Some(reference) = schema.get("$ref").and_then(Value::as_str)
            && self.seen.insert((reference, item.map(|item| item.at), holder.at))
            && let Some(target) = self.resolve(schema)
        {
            self.visit(target, item, holder);
        }
        for branch in ["allOf", "anyOf", "oneOf"].iter().flat_map(|keyword| list(schema, keyword)) {
            if value.is_none_or(|value| has_tags(self.resolve(branch).unwrap_or(branch), value)) {
                self.visit(branch, item, holder);
            }
        }
        let property = |name: &str| schema.get("properties")?.get(name);
        let Some(value) = value else {
            // A null for a whole `Cited`.
            return property(QUOTE)
                .and(property("value"))
                .into_iter()
                .for_each(|it| self.visit(it, item, holder));
        };
        if value.is_object() {
            members(schema, "properties")
                .for_each(|(name, inner)| self.visit(inner, value.get(name), value));
            let rest = members(schema, "patternProperties")
                .map(|(_, it)| it)
                .chain(schema.get("additionalProperties"));
            for inner in rest.filter(|inner| inner.is_object()) {
                let others = value.keys().filter(|key| property(key.name()).is_none());
                others.for_each(|key| self.visit(inner, Some(key.value()), value));
            }
        } else {
            let inner =
                list(schema, "prefixItems").iter().chain(schema.get("items").into_iter().cycle());
            inner
                .zip(value.children())
                .for_each(|(inner, child)| self.visit(inner, Some(child), value));
        }
    }

    fn resolve(&self, schema: &Value) -> Option<&'m Value> {
        let pointer = schema.get("$ref")?.as_str()?.strip_prefix('#')?;
        let Some((_, name)) = pointer.rsplit_once('/') else { return Some(&self.marked.schema) };
        let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
        self.marked.schema.pointer(DEFINITIONS)?.get(name.replace("~1", "/").replace("~0", "~"))
    }
}

/// Whether an object may be this variant: it has the variant's members, and each tag's value.
fn has_tags(variant: &Value, object: Item) -> bool {
    let has_tag = |(name, inner): (&String, &Value)| {
        inner.get("const").is_none_or(|tag| object.get(name).is_none_or(|it| it.equals(tag)))
    };
    list(variant, "required")
        .iter()
        .filter_map(Value::as_str)
        .all(|name| object.get(name).is_some())
        && members(variant, "properties").all(has_tag)
}

fn list<'v>(schema: &'v Value, keyword: &str) -> &'v [Value] {
    schema.get(keyword).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn members<'v>(
    schema: &'v Value,
    keyword: &str,
) -> impl Iterator<Item = (&'v String, &'v Value)> + use<'v> {
    schema.get(keyword).and_then(Value::as_object).into_iter().flatten()
}
