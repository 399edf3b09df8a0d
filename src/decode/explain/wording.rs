//! The findings of the stage `schema`, with advice on the slips that models often make.
//!
//! Every message is built from the type's declarations and fixed text. None holds any input.

use serde_json::Value;

use crate::decode::json::parse::parse;
use crate::decode::json::tree::{Item, Node};
use crate::decode::limits::Limits;
use crate::decode::matching::bounds::{admits, has_kind};
use crate::decode::mismatch::{Cause, Mismatch};
use crate::rejection::code::{
    INVALID_VALUE, MISSING_FIELD, UNKNOWN_FIELD, UNSUPPORTED_VERSION, WRONG_TYPE,
};
use crate::rejection::{Fault, Slip};
use crate::schema::{Outline, Rule, Shape, ShapeId};

const ECHO: &str = "this looks like the schema itself, so send a value that follows it";
/// The root of a schema has no more keys than this.
const ECHO_KEYS: usize = 16;
const WRAPPED: &str = "the value seems to be wrapped in another key, so send it without that";

/// A finding whose pointer is not yet built.
pub(super) struct Issue {
    pub at: usize,
    /// The member that the object at `at` lacks.
    pub missing: Option<String>,
    pub code: &'static str,
    pub message: String,
    pub slip: Option<Slip>,
}

impl Issue {
    fn new(at: usize, code: &'static str, message: impl Into<String>) -> Self {
        Self { at, missing: None, code, message: message.into(), slip: None }
    }

    fn expected(item: Item, code: &'static str, what: &str) -> Self {
        Self::new(item.at, code, format!("expected {what}"))
    }

    fn advise(mut self, advice: &str) -> Self {
        self.message = format!("{}; {advice}", self.message);
        self
    }

    fn slip(self, slip: Slip) -> Self {
        Self { slip: Some(slip), ..self }
    }

    pub(super) fn first_fault(Mismatch { cause, at }: Mismatch) -> Self {
        // A fault that came out of no node is the whole document's.
        let at = at.unwrap_or(0);
        match cause {
            Cause::Type => Self::new(at, WRONG_TYPE, "expected a value of another type"),
            Cause::Value => Self::new(
                at,
                INVALID_VALUE,
                "expected a value that the type keeps exactly as it is sent",
            ),
            Cause::Missing(name) => {
                Self::new(at, MISSING_FIELD, format!("expected a member {name:?} here"))
            }
            Cause::Unknown => {
                Self::new(at, UNKNOWN_FIELD, "expected only the members that the type reads")
            }
            Cause::Dropped => Self::new(
                at,
                INVALID_VALUE,
                "expected this member to be valid and complete with those that go with it; the type would drop it",
            ),
            Cause::Changed => Self::new(
                at,
                INVALID_VALUE,
                "expected a value that the type keeps; it would turn this one into another",
            ),
            Cause::Bound => {
                Self::new(at, INVALID_VALUE, "expected a value that follows the schema")
            }
            Cause::Validator(fault) => Self::new(at, fault.code(), fault.to_string()),
        }
    }

    /// As `first_fault`, for a scalar of a kind that `id` declares. So the type's own conversion is the
    /// cause, as when it reads "n/a" as none or cuts 900 down to 50.
    pub(super) fn converted(mismatch: Mismatch, outline: &Outline, id: ShapeId) -> Self {
        let found = Self::first_fault(mismatch);
        if !matches!(mismatch.cause, Cause::Type | Cause::Value | Cause::Changed | Cause::Dropped) {
            return found;
        }
        let message = "expected a value that the type keeps; it would turn this one into another";
        let found = match mismatch.cause {
            Cause::Type => Self { message: message.into(), ..found },
            _ => found,
        };
        let found =
            found.advise(&format!("send {}, exactly as it is to be used", outline.describe(id)));
        if outline.is_nullable(id) {
            found.advise("for no value, write null without quotes")
        } else {
            found
        }
    }

    pub(super) fn wrong_kind(outline: &Outline, id: ShapeId, item: Item) -> Self {
        let found = Self::expected(
            item,
            WRONG_TYPE,
            &format!("{}, not {}", outline.describe(id), kind(item)),
        );
        let wanted = |inner: Item| outline.shapes(id).any(|shape| has_kind(shape, inner));
        let mut items = item.children();
        if let (Node::Array { .. }, Some(only), None) = (item.node(), items.next(), items.next())
            && wanted(only)
        {
            return found.advise("send it without the array around it");
        }
        match item.text().and_then(|text| parse(text.as_bytes(), &Limits::DEFAULT).ok()) {
            Some(inner) if wanted(inner.root()) => found.advise(unquote(inner.root())),
            _ => found,
        }
    }

    /// A value of the right kind that the type does not accept.
    pub(super) fn refused(
        outline: &Outline,
        id: ShapeId,
        item: Item,
        fault: Option<Fault>,
        out_of_bounds: bool,
    ) -> Self {
        let says_why = |shape: &Shape| match shape {
            Shape::Text { pattern, format, .. } => pattern.is_some() || format.is_some(),
            _ => false,
        };
        let found = match fault.filter(|fault| !fault.is_bounds()) {
            Some(fault) => Self::new(item.at, fault.code(), fault.to_string()),
            None => {
                let found = Self::expected(item, INVALID_VALUE, &outline.describe(id));
                match item.node() {
                    _ if out_of_bounds || outline.shapes(id).any(says_why) => found,
                    Node::Float(f) if f.fract() == 0.0 => {
                        found.advise("write a large integer in plain digits")
                    }
                    _ => found.advise("it must also pass the type's own check"),
                }
            }
        };
        found.null_advice(outline.is_nullable(id), item)
    }

    fn null_advice(self, nullable: bool, item: Item) -> Self {
        if nullable && item.is("null") { self.advise(NULL) } else { self }
    }

    pub(super) fn refused_key(value: Item, fault: Option<Fault>) -> Self {
        match fault {
            Some(fault) => Self::new(value.at - 1, fault.code(), format!("for the key: {fault}")),
            None => Self::new(
                value.at - 1,
                INVALID_VALUE,
                "expected a key of the type that this map has",
            ),
        }
    }

    /// A key or a number that a `Value` would not hold as it was sent.
    pub(super) fn unfaithful(item: Item) -> Self {
        match item.text() {
            Some(_) => {
                Self::expected(item, UNKNOWN_FIELD, "no key that serde_json reserves for itself")
            }
            None => {
                Self::expected(item, INVALID_VALUE, "an integer that fits 64 bits, in plain digits")
            }
        }
    }

    /// The value, or its key at `at`, breaks a bound that the decoder enforces for its type.
    pub(super) fn bound(
        outline: &Outline,
        id: ShapeId,
        item: Item,
        at: usize,
        rule: &Rule,
    ) -> Self {
        let shape = outline.shape(id);
        let is_described = match (rule, shape) {
            (Rule::Pattern(broken), Shape::Text { pattern, .. }) => {
                pattern.as_ref() == Some(&broken.text) && broken.regex().is_some()
            }
            (
                Rule::Minimum { exclusive: false, .. } | Rule::Maximum { exclusive: false, .. },
                _,
            )
            | (Rule::AtLeast(..) | Rule::AtMost(..), _) => !admits(shape, item),
            _ => false,
        };
        let found = Self { at, ..Self::expected(item, INVALID_VALUE, &outline.describe(id)) };
        let found = if is_described { found } else { found.advise(&format!("it must {rule}")) };
        if matches!(shape, Shape::Array { .. }) { found.slip(Slip::Length) } else { found }
    }

    pub(super) fn length(outline: &Outline, id: ShapeId, array: Item) -> Self {
        Self::expected(array, INVALID_VALUE, &outline.describe(id)).slip(Slip::Length)
    }

    /// A value that is none of the constants of these shapes.
    pub(super) fn unlisted(outline: &Outline, ids: &[ShapeId], item: Item) -> Self {
        let mut allowed = ids.iter().flat_map(|&id| outline.constants(id));
        let expected = outline.describe_any(ids);
        if ids.iter().all(|&id| outline.is_version(id)) {
            return Self::expected(item, UNSUPPORTED_VERSION, &format!("version {expected}"));
        }
        let found = Self::expected(item, INVALID_VALUE, &expected);
        if allowed.clone().any(|value| differs_in_case(item, value)) {
            let slip = allowed.nth(1).is_none().then_some(Slip::Tag);
            return Self { slip, ..found.advise("letter case matters") };
        }
        match (allowed.next(), allowed.next()) {
            (Some(Value::String(_)), None) => found.slip(Slip::Constant),
            _ => found.null_advice(ids.iter().any(|&id| outline.is_nullable(id)), item),
        }
    }

    pub(super) fn unknown_tag(outline: &Outline, tags: &[ShapeId], item: Item) -> Self {
        match tags.iter().flat_map(|&id| outline.shapes(id)).any(|shape| has_kind(shape, item)) {
            true => Self::unlisted(outline, tags, item),
            false => Self::expected(
                item,
                WRONG_TYPE,
                &format!("{}, not {}", outline.describe_any(tags), kind(item)),
            ),
        }
        .slip(Slip::Tag)
    }

    pub(super) fn missing(object: Item, name: &str, expected: &str) -> Self {
        let found =
            Self::expected(object, MISSING_FIELD, &format!("this member, holding {expected}"));
        Self { missing: Some(name.into()), ..found }
    }

    pub(super) fn missing_tag(
        outline: &Outline,
        (name, tags): (&str, &[ShapeId]),
        variants: &[ShapeId],
        object: Item,
    ) -> Self {
        let found = Self::missing(object, name, &outline.describe_any(tags));
        let declares =
            |key: &str| variants.iter().any(|&id| outline.shape(id).member(key).is_some());
        match only_key(object) {
            _ if is_echo(object, declares) => found.advise(ECHO).slip(Slip::Echo),
            Some(key) if key.value().get(name).is_some() => found.advise(WRAPPED),
            _ => found.slip(Slip::Tag),
        }
    }

    pub(super) fn unknown(outline: &Outline, id: ShapeId, object: Item, key: Item) -> Self {
        let shape = outline.shape(id);
        let declares = |name: &str| shape.member(name).is_some();
        let found = match shape.quoted_names() {
            names if names.is_empty() => Self::expected(key, UNKNOWN_FIELD, "no members"),
            names => {
                Self::expected(key, UNKNOWN_FIELD, &format!("only {}", Outline::list(names, "and")))
            }
        };
        if is_echo(object, declares) {
            found.advise(ECHO).slip(Slip::Echo)
        } else if only_key(object).is_some()
            && key.value().keys().any(|inner| declares(inner.name()))
        {
            found.advise(WRAPPED)
        } else {
            found
        }
    }

    /// The key of an externally tagged enum names no variant.
    pub(super) fn unknown_variant(outline: &Outline, variants: &[ShapeId], key: Item) -> Self {
        let names = variants.iter().flat_map(|&id| outline.shape(id).quoted_names()).collect();
        Self::expected(key, UNKNOWN_FIELD, &format!("the key {}", Outline::list(names, "or")))
            .slip(Slip::Tag)
    }
}

const NULL: &str = "write null without quotes";

fn unquote(inner: Item) -> &'static str {
    match inner.node() {
        Node::Null => NULL,
        _ if inner.is_container() => "send the JSON itself, not a string that holds it",
        _ => "write it without quotes",
    }
}

fn only_key(object: Item) -> Option<Item> {
    object.keys().next().filter(|_| object.keys().len() == 1)
}

fn is_echo(object: Item, declares: impl Fn(&str) -> bool) -> bool {
    let has = |name: &&str| !declares(name) && object.get(name).is_some();
    object.keys().len() <= ECHO_KEYS
        && ["properties", "oneOf", "anyOf"].iter().any(has)
        && (["$schema", "required", "title"].iter().any(has)
            || object.get("type").is_some_and(|t| t.is("object")))
}

fn kind(item: Item) -> &'static str {
    match item.node() {
        Node::Null | Node::Tripwire { .. } => "null",
        Node::Bool(_) => "a boolean",
        Node::RoundedFraction(_) => "a fraction",
        Node::Float(f) if f.fract() != 0.0 => "a fraction",
        Node::Unsigned(_) | Node::Signed(_) | Node::Float(_) | Node::RoundedInteger(_) => {
            "a number"
        }
        Node::Plain { .. } | Node::Escaped { .. } => "a string",
        Node::Array { .. } => "an array",
        Node::Object { .. } => "an object",
    }
}

pub(super) fn differs_in_case(item: Item, constant: &Value) -> bool {
    let lower = |text: &str| text.to_lowercase();
    // Lower-casing changes a length at most threefold, which spares doing it to a huge string.
    let texts = item.text().zip(constant.as_str()).filter(|(a, b)| a.len() <= b.len() * 3);
    texts.is_some_and(|(a, b)| lower(a) == lower(b))
}
