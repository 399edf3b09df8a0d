//! One JSON for all the responses that decode to one value.
//!
//! It is what the value writes, so `"note": null` is gone if the type skips it, and `0:0::1` is `::1`.
//! A hash set is sorted. What the type reads and does not write, such as a member with
//! `skip_serializing`, is taken from the response.

use std::collections::{BTreeSet, HashMap};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::json::tree::{Item, Node, Tree};
use super::matching::conform::{Matcher, places};
use super::matching::equivalence::Canonical;
use super::{Limits, parse_for};
use crate::digest::{Order, array_orders};
use crate::schema::citation::{QUOTE, SOURCE_ID};
use crate::schema::{Outline, Shape, ShapeId};

/// Which responses are to get the same JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sameness {
    /// Those that the type writes alike.
    Written,
    /// Also those that it writes differently and may still hold equal: the decimals `"1.5"` and
    /// `"1.50"`, one instant in two offsets, and two orders of a list without repeats.
    Likely,
}

/// `sent` is the response with its strings as `value` holds them. `quoted` are its objects whose
/// `quote` and `source_id` are to be left out.
pub(crate) fn as_written<T: Serialize + JsonSchema + 'static>(
    value: &T,
    sent: &Tree,
    quoted: BTreeSet<usize>,
    sameness: Sameness,
) -> Option<Value> {
    let text = serde_json::to_vec(value).ok()?;
    let written = parse_for::<T>(&text, &Limits::WIDEST).ok()?;
    let arrays = written.root().descendants().filter(|item| is_array(*item)).map(|item| item.at);
    let outline = Outline::borrowed::<T>();
    let mut unwritten = BTreeSet::from_iter(sent.distinct_floats.iter().copied());
    let mut write_only = BTreeSet::new();
    for place in places(sent, outline).unwrap_or_default() {
        let members = outline.shape(place.shape).members().iter().filter(|m| m.write_only);
        let values = members.filter_map(|member| sent.item(place.object).get(&member.name));
        write_only.extend(values.map(|value| value.at));
    }
    unwritten.extend(&write_only);
    let mut walk = Walk {
        matcher: Matcher::new(outline),
        orders: arrays.zip(array_orders(value)?).collect(),
        write_only,
        unwritten,
        quoted,
        sameness,
    };
    Some(walk.value(Some(Outline::ROOT), written.root(), Partner::Exact(sent.root())))
}

/// What the response has in the place of a written value.
#[derive(Clone, Copy)]
enum Partner<'t> {
    Exact(Item<'t>),
    /// The value is inside a set, whose items may have changed places, or was not sent.
    Unknown {
        has_quotes: bool,
    },
}

struct Walk<'o> {
    matcher: Matcher<'o>,
    /// By the node of each written array.
    orders: HashMap<usize, Order>,
    /// These three hold nodes of the response. `unwritten` are all that writing may lose.
    write_only: BTreeSet<usize>,
    unwritten: BTreeSet<usize>,
    quoted: BTreeSet<usize>,
    sameness: Sameness,
}

impl Walk<'_> {
    fn value(&mut self, id: Option<ShapeId>, written: Item, partner: Partner) -> Value {
        let outline = self.matcher.outline;
        let shape = id.and_then(|id| self.matcher.choose(id, written)).map(|id| outline.shape(id));
        match (written.node(), partner) {
            (Node::Object { .. }, _) => self.object(shape, written, partner),
            (Node::Array { .. }, _) => self.array(shape, written, partner),
            // `500.0`, for a type that may tell it from `500` and writes both without a point.
            (Node::Unsigned(_) | Node::Signed(_), Partner::Exact(sent))
                if self.unwritten.contains(&sent.at) =>
            {
                sent.to_value()
            }
            _ => self.meaning(shape, written).unwrap_or_else(|| written.to_value()),
        }
    }

    fn object(&mut self, shape: Option<&Shape>, written: Item, partner: Partner) -> Value {
        let (sent, has_quotes): (HashMap<_, _>, _) = match partner {
            Partner::Exact(sent) => (
                sent.keys().map(|key| (key.name(), key.value())).collect(),
                self.quoted.contains(&sent.at),
            ),
            Partner::Unknown { has_quotes } => (HashMap::new(), has_quotes),
        };
        let unknown = match partner {
            Partner::Exact(_) => Partner::Unknown { has_quotes: false },
            unknown => unknown,
        };
        let mut members = Map::new();
        for (name, value) in written.keys().map(|key| (key.name(), key.value())) {
            let partner = sent.get(name).map_or(unknown, |&sent| Partner::Exact(sent));
            let id = shape.and_then(|shape| shape.value(name));
            members.insert(name.into(), self.value(id, value, partner));
        }
        for (name, value) in sent.iter().filter(|(_, value)| self.write_only.contains(&value.at)) {
            members.insert((*name).into(), self.as_sent(*value));
        }
        finish(members, has_quotes && [QUOTE, SOURCE_ID].iter().all(|n| written.get(n).is_some()))
    }

    fn array(&mut self, shape: Option<&Shape>, written: Item, partner: Partner) -> Value {
        let is_unique = matches!(shape, Some(Shape::Array { unique: true, .. }));
        let order = self.orders.get(&written.at).copied().unwrap_or(Order::Unknown);
        let is_set = is_unique || order == Order::Arbitrary;
        let id = |index| shape.and_then(|shape| shape.item(index));
        let holds = |nodes: &BTreeSet<usize>, item: Item| {
            nodes.range(item.at..item.after().at).next().is_some()
        };
        let items = written.children().enumerate();
        let mut items: Vec<_> = match partner {
            Partner::Exact(sent) if !is_set && sent.children().len() == items.len() => items
                .zip(sent.children())
                .map(|((index, item), sent)| self.value(id(index), item, Partner::Exact(sent)))
                .collect(),
            Partner::Exact(sent) if holds(&self.unwritten, sent) => {
                sent.children().map(|item| self.as_sent(item)).collect()
            }
            _ => {
                let has_quotes = match partner {
                    Partner::Exact(sent) => holds(&self.quoted, sent),
                    Partner::Unknown { has_quotes } => has_quotes,
                };
                let partner = Partner::Unknown { has_quotes };
                items.map(|(index, item)| self.value(id(index), item, partner)).collect()
            }
        };
        if is_set && (order != Order::Kept || self.sameness == Sameness::Likely) {
            items.sort_by_cached_key(|item| {
                let integer = item.as_number().and_then(serde_json::Number::as_i128);
                (integer, item.as_str().map_or_else(|| item.to_string(), String::from))
            });
        }
        items.into()
    }

    fn as_sent(&self, sent: Item) -> Value {
        match sent.node() {
            Node::Array { .. } => sent.children().map(|item| self.as_sent(item)).collect(),
            Node::Object { .. } => {
                let members = sent.keys().map(|key| (key.name().into(), self.as_sent(key.value())));
                finish(members.collect(), self.quoted.contains(&sent.at))
            }
            _ => sent.to_value(),
        }
    }

    /// Only a string with a pattern or a format can be a decimal or an instant.
    fn meaning(&self, shape: Option<&Shape>, written: Item) -> Option<Value> {
        let Some(Shape::Text { pattern, format, .. }) = shape else { return None };
        let is_typed = pattern.is_some() || format.is_some();
        let text = written.text().filter(|_| is_typed && self.sameness == Sameness::Likely)?;
        match Canonical::of(text) {
            Canonical::Decimal(decimal) => Some(json!(decimal)),
            Canonical::Moment(moment) => Some(json!(moment)),
            _ => None,
        }
    }
}

fn finish(mut members: Map<String, Value>, has_quote: bool) -> Value {
    members.retain(|name, _| !has_quote || (name != QUOTE && name != SOURCE_ID));
    members.sort_keys();
    members.into()
}

fn is_array(item: Item) -> bool {
    matches!(item.node(), Node::Array { .. })
}
