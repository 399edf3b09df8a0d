//! The bounds that a schema puts on one value, and who enforces each.
//!
//! `Int<1, 9>` and `#[schemars(range(min = 1, max = 9))]` give the same keywords. To tell them apart,
//! the outline is read from a schema in which anteroom's types mark the values of their own bounds.
//! An attribute on top of such a type overwrites the value, and the mark with it.

use std::fmt;
use std::sync::OnceLock;

use regex_lite::Regex;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Number, Value};

use super::document::{Object, native_range};
use super::shape::ShapeId;

/// The start of the meta-schema by which a generator asks for marks, and the start of each marked value.
pub(super) const MARK: &str = "$anteroom::checked:";
const MARKED: [&str; 8] =
    ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern", "const"];
/// How the patterns start that schemars gives the types of rust_decimal and bigdecimal.
const DECIMAL_PATTERN: &str = r"^-?\d+(\.\d+)?([eE]";

/// The schema of a type whose `Deserialize` enforces all its bounds.
pub(crate) fn self_checked(generator: &SchemaGenerator, mut schema: Schema) -> Schema {
    if generator.settings().meta_schema.as_deref().is_some_and(|meta| meta.starts_with(MARK)) {
        for keyword in MARKED {
            if let Some(value) = schema.get_mut(keyword) {
                *value = format!("{MARK}{value}").into();
            }
        }
    }
    schema
}

/// A keyword's value, if it is marked.
fn unmarked(value: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str()?.strip_prefix(MARK)?).ok()
}

pub(crate) struct Bound {
    pub rule: Rule,
    pub source: BoundSource,
}

/// Where a bound comes from, as far as a schema shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BoundSource {
    /// A type that is known to enforce it. It only tells the variants of an untagged enum apart.
    CheckingType,
    /// Some other type, which may enforce it. It tells variants apart, and the decoder enforces it.
    OtherType,
    /// An attribute, which serde does not see when it picks a variant. The decoder enforces it.
    Attribute,
}

/// A rule says nothing about a value of another kind than its own.
pub(crate) enum Rule {
    Minimum {
        limit: Number,
        exclusive: bool,
    },
    Maximum {
        limit: Number,
        exclusive: bool,
    },
    MultipleOf(Number),
    AtLeast(usize, Unit),
    AtMost(usize, Unit),
    Pattern(Pattern),
    Format(Format),
    Unique,
    OneOf(Vec<Value>),
    NoneOf(Vec<Value>),
    /// Each key that names no member matches one of these.
    KeyPatterns(Vec<Pattern>),
    Keys(ShapeId),
    Contains(ShapeId),
    Also(ShapeId),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Characters,
    Items,
    Members,
}

/// The formats that an attribute can give to a plain string.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Email,
    Uri,
    Ip,
    Ipv4,
    Ipv6,
}

/// A regular expression, compiled when it is first needed.
pub(crate) struct Pattern {
    pub text: String,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    fn new(text: &str) -> Self {
        Self { text: text.into(), compiled: OnceLock::new() }
    }

    /// `None` if it needs what a linear-time matcher lacks, such as look-ahead.
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled.get_or_init(|| Regex::new(&with_unicode_spaces(&self.text)).ok()).as_ref()
    }
}

/// In JSON Schema `\s` covers Unicode's spaces. In regex-lite it covers only ASCII's.
fn with_unicode_spaces(pattern: &str) -> String {
    const SPACES: &str =
        "\\s\u{A0}\u{1680}\u{2000}-\u{200A}\u{2028}\u{2029}\u{202F}\u{205F}\u{3000}\u{FEFF}";
    let (mut result, mut chars, mut in_class) = (String::new(), pattern.chars(), false);
    while let Some(c) = chars.next() {
        let escaped = if c == '\\' { chars.next() } else { None };
        in_class = c == '[' || (in_class && c != ']');
        match (escaped, in_class) {
            (Some('s'), true) => result.push_str(SPACES),
            (Some('s'), false) => result.extend(["[", SPACES, "]"]),
            (Some('S'), false) => result.extend(["[^", SPACES, "]"]),
            _ => result.extend([c].into_iter().chain(escaped)),
        }
    }
    result
}

/// Where a schema stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Site {
    /// The root, or an entry of `$defs`.
    Definition,
    Variant,
    /// A member of a variant, as a tag is.
    VariantMember,
    Other,
}

/// The bounds among a schema's own keywords. `add` reads a schema that one of them holds.
pub(super) fn read(
    schema: &Object,
    site: Site,
    mut add: impl FnMut(&Value) -> ShapeId,
) -> Vec<Bound> {
    let format = schema.get("format").and_then(Value::as_str).unwrap_or_default();
    let native = native_range(format).map(|(min, max)| [("minimum", min), ("maximum", max)]);
    let mut bounds = Vec::new();
    for (name, limit) in native.iter().flatten() {
        bounds.extend(
            rule(name, limit).map(|rule| Bound { rule, source: BoundSource::CheckingType }),
        );
    }
    for (name, value) in schema {
        if native.iter().flatten().any(|(own, limit)| own == name && limit == value) {
            continue;
        }
        let source = source(schema, name, value, site);
        let rules = match (name.as_str(), value) {
            ("propertyNames", _) => vec![Rule::Keys(add(value))],
            ("contains", _) => vec![Rule::Contains(add(value))],
            ("allOf", Value::Array(all)) => all.iter().map(|one| Rule::Also(add(one))).collect(),
            ("patternProperties", Value::Object(patterns)) => {
                let is_open = schema.get("additionalProperties").is_some_and(|rest| rest != false);
                let is_checked = patterns.keys().any(|pattern| pattern.starts_with(MARK));
                let patterns = patterns.keys().map(|pattern| Pattern::new(pattern)).collect();
                Vec::from_iter((!is_open && !is_checked).then_some(Rule::KeyPatterns(patterns)))
            }
            _ => Vec::from_iter(rule(name, unmarked(value).as_ref().unwrap_or(value))),
        };
        bounds.extend(rules.into_iter().map(|rule| Bound { rule, source }));
    }
    // A text that is too long is refused before a pattern has to read it.
    bounds.sort_by_key(|bound| matches!(bound.rule, Rule::Pattern(_)));
    bounds
}

fn source(schema: &Object, name: &str, value: &Value, site: Site) -> BoundSource {
    let is_exact = |min, max| (name == min || name == max) && schema.get(min) == schema.get(max);
    let tuple = schema.get("prefixItems").and_then(Value::as_array).map(Vec::len);
    match name {
        _ if unmarked(value).is_some() => BoundSource::CheckingType,
        // The names of a derived enum, a tag, and the length of a tuple.
        "enum" | "const" if matches!(site, Site::Definition | Site::Variant) => {
            BoundSource::CheckingType
        }
        "const" if site == Site::VariantMember => BoundSource::CheckingType,
        "minItems" | "maxItems" if tuple.is_some_and(|len| *value == len) => {
            BoundSource::CheckingType
        }
        _ if site == Site::Definition => BoundSource::OtherType,
        // What schemars says of `char`, arrays, sets, maps' keys and decimals.
        _ if is_exact("minLength", "maxLength") && *value == 1 => BoundSource::OtherType,
        _ if is_exact("minItems", "maxItems") => BoundSource::OtherType,
        "patternProperties" => BoundSource::OtherType,
        "pattern" if value.as_str().is_some_and(|text| text.starts_with(DECIMAL_PATTERN)) => {
            BoundSource::OtherType
        }
        _ => BoundSource::Attribute,
    }
}

fn rule(name: &str, value: &Value) -> Option<Rule> {
    let (limit, exclusive) = (value.as_number().cloned(), name.starts_with("exclusive"));
    let count = value.as_f64().map(|count| count as usize);
    Some(match name {
        "minimum" | "exclusiveMinimum" => Rule::Minimum { limit: limit?, exclusive },
        "maximum" | "exclusiveMaximum" => Rule::Maximum { limit: limit?, exclusive },
        "multipleOf" => Rule::MultipleOf(limit?),
        "minLength" => Rule::AtLeast(count?, Unit::Characters),
        "maxLength" => Rule::AtMost(count?, Unit::Characters),
        "minItems" => Rule::AtLeast(count?, Unit::Items),
        "maxItems" => Rule::AtMost(count?, Unit::Items),
        "minProperties" => Rule::AtLeast(count?, Unit::Members),
        "maxProperties" => Rule::AtMost(count?, Unit::Members),
        "pattern" => Rule::Pattern(Pattern::new(value.as_str()?)),
        "format" => Rule::Format(match value.as_str()? {
            "email" => Format::Email,
            "uri" => Format::Uri,
            "ip" => Format::Ip,
            "ipv4" => Format::Ipv4,
            "ipv6" => Format::Ipv6,
            _ => return None,
        }),
        "uniqueItems" if value == true => Rule::Unique,
        "enum" => Rule::OneOf(value.as_array()?.clone()),
        "const" => Rule::OneOf(vec![value.clone()]),
        "not" => Rule::NoneOf(match value.get("const") {
            Some(only) => vec![only.clone()],
            None => value.get("enum")?.as_array()?.clone(),
        }),
        _ => return None,
    })
}

/// What the value must do, as the end of "it must ...".
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = |unit: &Unit| match unit {
            Unit::Characters => "characters",
            Unit::Items => "items",
            Unit::Members => "members",
        };
        match self {
            Self::Minimum { limit, exclusive: true } => write!(f, "be more than {limit}"),
            Self::Minimum { limit, .. } => write!(f, "be at least {limit}"),
            Self::Maximum { limit, exclusive: true } => write!(f, "be less than {limit}"),
            Self::Maximum { limit, .. } => write!(f, "be at most {limit}"),
            Self::MultipleOf(step) => write!(f, "be a multiple of {step}"),
            Self::AtLeast(count, of) => write!(f, "have {count} or more {}", unit(of)),
            Self::AtMost(count, of) => write!(f, "have {count} or fewer {}", unit(of)),
            Self::Pattern(pattern) => write!(f, "match {pattern}"),
            Self::Format(format) => f.write_str(match format {
                Format::Email => "be an email address",
                Format::Uri => "be an absolute URL",
                Format::Ip => "be an IP address",
                Format::Ipv4 => "be an IPv4 address",
                Format::Ipv6 => "be an IPv6 address",
            }),
            Self::Unique => f.write_str("have no repeats"),
            Self::OneOf(values) => write!(f, "be one of {}", Value::from(values.clone())),
            Self::NoneOf(values) => write!(f, "be none of {}", Value::from(values.clone())),
            Self::KeyPatterns(patterns) => {
                let patterns: Vec<_> = patterns.iter().map(Pattern::to_string).collect();
                write!(f, "have keys that match {}", patterns.join(" or "))
            }
            Self::Keys(_) => f.write_str("have keys that follow the schema's propertyNames"),
            Self::Contains(_) => f.write_str("have an item that follows the schema's contains"),
            Self::Also(_) => f.write_str("follow each part of the schema's allOf"),
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        match self.regex() {
            Some(_) => Ok(()),
            None => f.write_str(", a pattern that the decoder cannot compile, so no value passes"),
        }
    }
}
