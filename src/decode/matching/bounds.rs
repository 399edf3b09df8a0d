//! Whether one value keeps one bound.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use serde_json::{Number, Value};

use crate::decode::json::decimal::Decimal;
use crate::decode::json::tree::{Item, Node};
use crate::schema::{Format, Rule, Shape, Unit};

/// For the rules that look at no other shape and at no key. `conform` has the rest.
pub(in crate::decode) fn keeps(rule: &Rule, shape: &Shape, item: Item) -> bool {
    let node = item.node();
    match rule {
        Rule::Minimum { .. } | Rule::Maximum { .. } => is_within(rule, shape, node),
        Rule::MultipleOf(step) => is_multiple(node, step),
        Rule::AtLeast(min, unit) => sizes(item, *unit).all(|size| size >= *min),
        Rule::AtMost(max, unit) => sizes(item, *unit).all(|size| size <= *max),
        Rule::Pattern(pattern) => {
            item.text().is_none_or(|text| pattern.regex().is_some_and(|regex| regex.is_match(text)))
        }
        Rule::Format(format) => {
            item.respelled().or(item.text()).is_none_or(|text| has_format(text, *format))
        }
        Rule::Unique => !matches!(node, Node::Array { .. }) || !has_repeats(item),
        Rule::OneOf(values) => values.iter().any(|value| item.equals(value)),
        Rule::NoneOf(values) => !values.iter().any(|value| item.equals(value)),
        Rule::KeyPatterns(_) | Rule::Keys(_) | Rule::Contains(_) | Rule::Also(_) => true,
    }
}

/// Whether a number keeps a minimum or a maximum.
pub(in crate::decode) fn is_within(rule: &Rule, shape: &Shape, node: Node) -> bool {
    let is_beyond = |limit: &Number, exclusive: bool, side: Ordering| {
        // An `f32` may be rounded onto a limit that its text stays clear of.
        let lands_on_it = matches!(shape, Shape::Number { single: true, .. })
            && node.float().map(|f| f as f32) == limit.as_f64().map(|f| f as f32);
        compare(node, limit)
            .is_some_and(|order| order == side || (exclusive && (order.is_eq() || lands_on_it)))
    };
    match rule {
        Rule::Minimum { limit, exclusive } => !is_beyond(limit, *exclusive, Ordering::Less),
        Rule::Maximum { limit, exclusive } => !is_beyond(limit, *exclusive, Ordering::Greater),
        _ => true,
    }
}

/// The form alone. It refuses nothing that a URL or an address type would hold.
fn has_format(text: &str, format: Format) -> bool {
    match format {
        Format::Email => {
            text.rsplit_once('@').is_some_and(|(local, domain)| is_email(local, domain))
        }
        Format::Uri => text.split_once(':').is_some_and(|(scheme, rest)| {
            let has_path_only = !rest.starts_with("//");
            scheme.starts_with(|c: char| c.is_ascii_alphabetic())
                && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
                && !rest.contains(|c: char| c.is_control() || (c == ' ' && !has_path_only))
        }),
        Format::Ip => text.parse::<IpAddr>().is_ok(),
        Format::Ipv4 => text.parse::<Ipv4Addr>().is_ok(),
        Format::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
    }
}

/// One address as RFC 5321 has it, with letters of any script.
fn is_email(local: &str, domain: &str) -> bool {
    let is_dotted = |text: &str, marks: &str| {
        let is_letter = |c: char| c.is_ascii_alphanumeric() || !(c.is_ascii() || c.is_whitespace());
        text.split('.')
            .all(|part| !part.is_empty() && part.chars().all(|c| is_letter(c) || marks.contains(c)))
    };
    let quoted = local.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let literal = domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let is_ip = |text: &str| text.trim_start_matches("IPv6:").parse::<IpAddr>().is_ok();
    !local.chars().chain(domain.chars()).any(char::is_control)
        && quoted.map_or_else(
            || is_dotted(local, "!#$%&'*+-/=?^_`{|}~"),
            |text| !text.contains(['"', '\\']),
        )
        && literal.map_or_else(|| is_dotted(domain, "-"), is_ip)
}

pub(in crate::decode) fn has_repeats(array: Item) -> bool {
    // Only the hashes are kept, since the values take several times the memory.
    let (mut seen, hasher) = (HashSet::new(), RandomState::new());
    let is_repeat = |(index, item): (usize, Item)| {
        let value = item.to_value();
        !seen.insert(hasher.hash_one(&value))
            && array.children().take(index).any(|earlier| earlier.to_value() == value)
    };
    array.children().len() > 1 && array.children().enumerate().any(is_repeat)
}

/// Integers are compared exactly, also where a double could not tell them apart.
fn compare(node: Node, limit: &Number) -> Option<Ordering> {
    let whole = || limit.as_f64().filter(|f| f.fract() == 0.0).map(|f| f as i128);
    match (node.integer(), limit.as_i128().or_else(whole)) {
        (Some(value), Some(limit)) => Some(value.cmp(&limit)),
        _ => node.float()?.partial_cmp(&limit.as_f64()?),
    }
}

/// In decimal, so that 0.3 is a multiple of 0.1.
fn is_multiple(node: Node, step: &Number) -> bool {
    let text = node.integer().map(|n| n.to_string()).or(node.float().map(|f| format!("{f:e}")));
    text.is_none_or(|text| {
        let both = Decimal::parse(&text).zip(Decimal::parse(&step.to_string()));
        both.is_some_and(|(value, step)| value.is_multiple_of(&step))
    })
}

/// A respelled string has two lengths: a type that trims must not end up with too little.
fn sizes(item: Item, unit: Unit) -> impl Iterator<Item = usize> {
    let characters = |text: &str| text.chars().count();
    let sizes = match (unit, item.node()) {
        (Unit::Characters, _) => [item.text(), item.respelled()].map(|text| text.map(characters)),
        (Unit::Items, Node::Array { len, .. }) | (Unit::Members, Node::Object { len, .. }) => {
            [Some(len as usize), None]
        }
        _ => [None, None],
    };
    sizes.into_iter().flatten()
}

/// Whether a value has a shape's kind and keeps its bounds. This only ever words a finding.
pub(in crate::decode) fn admits(shape: &Shape, item: Item) -> bool {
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

#[inline]
pub(crate) fn has_kind(shape: &Shape, item: Item) -> bool {
    match (shape, item.node()) {
        (Shape::Any, _)
        | (Shape::Null, Node::Null)
        | (Shape::Bool, Node::Bool(_))
        | (Shape::Text { .. }, Node::Plain { .. } | Node::Escaped { .. })
        | (Shape::Array { .. }, Node::Array { .. })
        | (Shape::Object { .. }, Node::Object { .. }) => true,
        (Shape::Number { integer, .. }, node) => {
            node.float().is_some() && !(*integer && node.is_fraction())
        }
        (Shape::Constants { values, .. }, node) => values.iter().any(|value| match value {
            Value::String(_) => item.text().is_some(),
            Value::Number(_) => node.float().is_some(),
            Value::Bool(_) => matches!(node, Node::Bool(_)),
            _ => item.equals(value),
        }),
        _ => false,
    }
}
