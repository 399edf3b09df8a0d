//! Finds each null that stands for a labelled value, as in `Option<Labelled<..>>`.
//!
//! serde shows such a null to no type inside the `Option`. Only the schema knows what is in there, so
//! a contract gets a second outline, in which each `Labelled` has a mark as one more variant.

use std::cell::RefCell;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::claim::{Claims, FoundClaim};
use super::query::Query;
use crate::decode::{Item, Tree, containers, inside};
use crate::schema::citation::QUOTE;
use crate::schema::{ByType, Outline, ShapeId};

/// The purpose of that outline, and the start of each mark.
const MARK: &str = "$anteroom::labelled:";

thread_local! {
    /// What each mark of the outline that is being made stands for.
    static QUERIES: RefCell<Vec<Query>> = const { RefCell::new(Vec::new()) };
}

struct Marked {
    outline: Outline,
    queries: Vec<Query>,
    /// Some member may be left out, which counts as a null.
    has_optional_member: bool,
}

/// The schema of a labelled value, with its mark if the generator asks for one.
pub(super) fn mark(
    generator: &SchemaGenerator,
    schema: Schema,
    null: impl FnOnce() -> Query,
) -> Schema {
    if !Outline::is_for(generator, MARK) {
        return schema;
    }
    let query = null();
    let number = QUERIES.with_borrow_mut(|queries| {
        queries.push(query);
        queries.len() - 1
    });
    json_schema!({"anyOf": [schema, {"const": format!("{MARK}{number}")}]})
}

/// Adds a claim for each such null that has none.
pub(super) fn add<T: JsonSchema + 'static>(claims: &mut Claims, tree: &Tree) {
    static ALL: ByType<Marked> = ByType::new();
    let marked = ALL.get_or_init::<T>(Marked::of::<T>);
    if marked.queries.is_empty() || !marked.has_optional_member && !tree.text().contains("null") {
        return;
    }
    let (known, mut new) = (&claims.found, Vec::new());
    let from = |node| known.iter().skip(known.partition_point(|claim| claim.node < node));
    // A member that was left out has the node of its holder.
    let mut add_null = |id: ShapeId, node: usize, holder: Item| {
        for query in marked.queries(id) {
            // A wrapper around the `Option` has noted its null itself, at the root if it was left out.
            let is_known =
                |node| from(node).take_while(|it| it.node == node).any(|it| it.query == *query);
            if is_known(node) || node == holder.at && is_known(0) {
                continue;
            }
            let neighbour = from(holder.at).next().filter(|claim| claim.node < holder.after().at);
            let is_member =
                |claim: &&FoundClaim| holder.children().any(|child| child.at == claim.node);
            let group = neighbour.filter(is_member).and_then(|claim| claim.group);
            new.push(FoundClaim { node, query: query.clone(), group });
        }
    };
    let is_null = |item: &Item| item.equals(&Value::Null);
    if is_null(&tree.root()) {
        add_null(Outline::ROOT, 0, tree.root());
    }
    containers(tree, &marked.outline, |shape, holder| {
        let nulls = inside(shape, holder).filter(|(_, item)| is_null(item));
        nulls.for_each(|(id, item)| add_null(id, item.at, holder));
        let omitted = shape.members().iter().filter(|member| holder.get(&member.name).is_none());
        omitted.for_each(|member| add_null(member.shape, holder.at, holder));
    });
    claims.found.extend(new);
    claims.found.sort_by_key(|claim| claim.node);
}

impl Marked {
    fn of<T: JsonSchema>() -> Self {
        let outer = QUERIES.take();
        let outline = Outline::made_for::<T>(MARK);
        let has_optional_member = outline.has_optional_member();
        Self { outline, queries: QUERIES.replace(outer), has_optional_member }
    }

    /// What a null of this shape stands for. One for a whole `Cited` stands for its value.
    fn queries(&self, id: ShapeId) -> impl Iterator<Item = &Query> {
        let cited = self.outline.shapes(id).filter(|shape| shape.member(QUOTE).is_some());
        let ids = cited.filter_map(|shape| shape.value("value")).chain([id]);
        let marks = ids.flat_map(|id| self.outline.constants(id));
        marks.filter_map(|mark| {
            self.queries.get(mark.as_str()?.strip_prefix(MARK)?.parse::<usize>().ok()?)
        })
    }
}
