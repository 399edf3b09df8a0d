//! The limits that providers publish for the size of a schema.

use serde_json::Value;

use super::{Dialect, Result, walk};
use crate::schema::{Object, strings, types};

/// Something that a provider counts over the whole schema: what, how to count it, the most, and the way out.
type Total = (&'static str, fn(&Object) -> usize, usize, &'static str);

const OPENAI: &[Total] = &[
    ("properties", |schema| names(schema).count(), 5_000, "split the contract"),
    ("enum values", |schema| values(schema).len(), 1_000, "take a string, and check it in a rule"),
    (
        "characters of names and enum values",
        |s| characters(names(s).chain(strings(s.get("enum")))),
        120_000,
        "split the contract",
    ),
];

const ANTHROPIC: &[Total] = &[
    (
        "omittable fields",
        |schema| names(schema).count().saturating_sub(strings(schema.get("required")).count()),
        24,
        "remove `skip_serializing_if` from some, or split the contract",
    ),
    (
        "unions",
        |schema| usize::from(schema.contains_key("anyOf") || types(schema).len() > 1),
        16,
        "each `Option` is one, so group fields under one `Option`, or split the contract",
    ),
];

const OPENAI_LEVELS: usize = 10;

pub(super) fn check(root: &mut Value, dialect: Dialect) -> Result<()> {
    let totals = match dialect {
        Dialect::OpenAi => OPENAI,
        Dialect::Anthropic => ANTHROPIC,
        _ => return Ok(()),
    };
    let mut sums = vec![0; totals.len()];
    walk(root, "", 0, &mut |schema, path, depth| {
        for ((what, count, most, way_out), sum) in totals.iter().zip(&mut sums) {
            *sum += count(schema);
            if *sum > *most {
                return Err(dialect.refuse(path, format!("more than {most} {what}"), way_out));
            }
        }
        if dialect == Dialect::OpenAi && depth >= OPENAI_LEVELS && schema.contains_key("properties")
        {
            return Err(dialect.refuse(
                path,
                format!("more than {OPENAI_LEVELS} levels of objects"),
                "flatten some structs",
            ));
        }
        if dialect == Dialect::OpenAi
            && values(schema).len() > 250
            && characters(strings(schema.get("enum"))) > 15_000
        {
            let problem = "more than 15000 characters in an enum of more than 250 values";
            return Err(dialect.refuse(path, problem, "take a string, and check it in a rule"));
        }
        Ok(())
    })
}

fn names(schema: &Object) -> impl Iterator<Item = &str> {
    schema
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flat_map(Object::keys)
        .map(String::as_str)
}

fn values(schema: &Object) -> &[Value] {
    schema.get("enum").and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn characters<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(|text| text.chars().count()).sum()
}
