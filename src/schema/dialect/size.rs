//! The limits that providers publish for the size of a schema.

use serde_json::Value;

use super::provider::{Dialect, Result};
use crate::schema::document::{Object, children, member_names, strings, types, walk};

/// Something that a provider counts over the whole schema: what, how to count it, the most, and the way out.
type Total = (&'static str, fn(&Object) -> usize, usize, &'static str);

const OPENAI: &[Total] = &[
    ("properties", |schema| member_names(schema).count(), 5_000, "split the contract"),
    ("enum values", |schema| values(schema).len(), 1_000, "take a string, and check it in a rule"),
    (
        "characters of names and enum values",
        |s| characters(member_names(s).chain(strings(s.get("enum")))),
        120_000,
        "split the contract",
    ),
];

/// Anthropic publishes 24 and 16, but has refused a tool with exactly that many as too complex.
const ANTHROPIC: &[Total] = &[
    (
        "omittable fields",
        |schema| {
            member_names(schema).count().saturating_sub(strings(schema.get("required")).count())
        },
        23,
        "require some of them, or split the contract",
    ),
    (
        "unions",
        |schema| usize::from(schema.contains_key("anyOf") || types(schema).len() > 1),
        15,
        "each `Option` is one, so group fields under one `Option`, or split the contract",
    ),
];

const OPENAI_LEVELS: usize = 10;

/// Checks the schemas of all tools of one request. Anthropic's totals hold for them together.
pub(crate) fn check_request(tools: &mut [Value], dialect: Dialect) -> Result<()> {
    const FEWER: &str = "offer fewer tools at once";
    const LOOSE: &str = "offer fewer tools at once, or use `declarations_without_strict`";
    let (most_tools, totals, way_out) = match dialect {
        Dialect::Anthropic | Dialect::Bedrock => (20, ANTHROPIC, LOOSE),
        Dialect::Gemini => (512, &[][..], FEWER),
        _ => return Ok(()),
    };
    let refuse = |most: usize, what: &str| {
        Err(dialect.refuse("", format!("more than {most} {what}"), way_out).in_request())
    };
    if tools.len() > most_tools {
        return refuse(most_tools, if dialect.is_closed() { "strict tools" } else { "tools" });
    }
    totals.iter().try_for_each(|&(what, count, most, _)| {
        let mut sum = 0;
        tools.iter_mut().for_each(|tool| walk(tool, &mut |schema| sum += count(schema)));
        if sum > most { refuse(most, what) } else { Ok(()) }
    })
}

pub(super) fn check(root: &mut Value, dialect: Dialect) -> Result<()> {
    let totals = match dialect {
        Dialect::OpenAi => OPENAI,
        Dialect::Anthropic | Dialect::Bedrock => ANTHROPIC,
        _ => return Ok(()),
    };
    let mut sums = vec![0; totals.len()];
    walk_paths(root, "", 0, &mut |schema, path, depth| {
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

fn values(schema: &Object) -> &[Value] {
    schema.get("enum").and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn characters<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(|text| text.chars().count()).sum()
}

/// Calls `visit` on each schema in a written tree, with its place and how many objects are around it.
fn walk_paths(
    schema: &mut Value,
    path: &str,
    depth: usize,
    visit: &mut impl FnMut(&Object, &str, usize) -> Result<()>,
) -> Result<()> {
    let Some(schema) = schema.as_object_mut() else { return Ok(()) };
    visit(schema, path, depth)?;
    let mut members = schema.get_mut("properties").map(Value::take).unwrap_or_default();
    for (name, member) in members.as_object_mut().into_iter().flatten() {
        walk_paths(member, &format!("{path}/{name}"), depth + 1, visit)?;
    }
    let inner = if schema.contains_key("items") { format!("{path}/*") } else { path.into() };
    children(schema).into_iter().try_for_each(|child| walk_paths(child, &inner, depth, visit))?;
    schema.get_mut("properties").into_iter().for_each(|slot| *slot = members.take());
    Ok(())
}
