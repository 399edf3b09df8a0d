//! What a report keeps of one case: codes and declared names, never a value.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::cli::case::Case;
use crate::cli::output::Complaint;
use crate::cli::verdict::Outcome;
use crate::contract::{Checked, Contract};
use crate::decode::{Item, Limits, has_kind, parse};
use crate::rejection::{Finding, Pointer, Segment, Stage};
use crate::schema::citation::is_citation;
use crate::schema::{Outline, Shape};

#[derive(Default)]
pub(super) struct Observation {
    pub model: String,
    pub blocked: Option<Stage>,
    pub codes: BTreeSet<&'static str>,
    pub paths: BTreeSet<String>,
    pub unknown: BTreeSet<String>,
    pub flagged: BTreeSet<String>,
    pub wrong: BTreeSet<String>,
    pub has_truth: bool,
    pub has_unflagged_wrong: bool,
}

pub(super) fn observe<C: Contract>(
    all: &mut Vec<Observation>,
    case: &Case,
    outcome: &Outcome<C>,
) -> Result<(), Complaint> {
    let outline = Outline::borrowed::<C>();
    let model = case.model.map(|name| serde_json::from_str(name.get())).transpose();
    let model =
        model.map_err(|_| "model: expected a string")?.unwrap_or_else(|| "(unnamed)".into());
    let truth =
        case.truth.map(|truth| read_truth(truth.get(), outline)).transpose()?.unwrap_or_default();
    let mut seen = Observation { model, has_truth: !truth.is_empty(), ..Observation::default() };
    match outcome {
        Err(rejection) => {
            seen.blocked = Some(rejection.stage());
            seen.codes.extend(rejection.findings().iter().map(|finding| finding.code()));
            let located =
                rejection.findings().iter().filter(|finding| !finding.path().0.is_empty());
            seen.paths.extend(located.map(|finding| field(finding.path(), outline)));
        }
        Ok(checked) => seen.proposal(checked, &truth, outline)?,
    }
    all.push(seen);
    Ok(())
}

/// Each key is a field's name or a JSON Pointer. A misspelled one must not pass for a wrong value.
fn read_truth(json: &str, outline: &Outline) -> Result<Vec<(Pointer, Value)>, Complaint> {
    let tree = parse(json.as_bytes(), &Limits::WIDEST).ok().filter(|tree| tree.root().is_object());
    let tree = tree.ok_or("truth: expected an object of expected values, with each field once")?;
    let entry = |name, value: Item| match Pointer::parse(name) {
        path if outline.shapes_at(&path).next().is_none() => {
            Err(format!("truth: the contract has no field {name:?}"))
        }
        path => {
            let cited = outline.shapes_at(&path.join(Segment::key("value")));
            match outline.shapes_at(&path).chain(cited).any(|shape| may_hold(shape, value)) {
                true => Ok((path, value.to_value())),
                false => Err(format!("truth: {name:?} never holds such a value")),
            }
        }
    };
    tree.root().keys().map(|key| entry(key.name(), key.value())).collect()
}

/// Unlike a response's value, a truth must be one of the constants, and may be any number.
fn may_hold(shape: &Shape, truth: Item) -> bool {
    match shape {
        Shape::Constants { values, .. } => values.contains(&truth.to_value()),
        Shape::Number { .. } => truth.node().float().is_some(),
        _ => has_kind(shape, truth),
    }
}

impl Observation {
    fn proposal<C: Contract>(
        &mut self,
        checked: &Checked<C>,
        truth: &[(Pointer, Value)],
        outline: &Outline,
    ) -> Result<(), Complaint> {
        let tree = parse(checked.record().json.as_bytes(), &Limits::WIDEST).ok();
        self.flagged.extend(checked.flags().iter().map(|flag| field(flag.path(), outline)));
        let paths = tree.iter().flat_map(|tree| {
            let mut nodes = Vec::new();
            unknowns(tree.root(), C::UNKNOWN, &mut nodes);
            tree.pointers(nodes)
        });
        self.unknown.extend(paths.map(|path| field(&path, outline)));
        if truth.is_empty() {
            return Ok(());
        }
        let json = checked.to_json();
        let mut corrected = json.clone();
        for (path, expected) in truth {
            differences(
                path.resolve(&json).unwrap_or(&Value::Null),
                expected,
                path.clone(),
                &mut |path, expected| {
                    // A bare value cannot stand in for the whole `Cited` that a null left out.
                    let is_cited =
                        outline.shapes_at(&path.join(Segment::key("quote"))).next().is_some();
                    let slot = path
                        .resolve_mut(&mut corrected)
                        .filter(|_| !is_cited && !expected.is_object() && !expected.is_array());
                    slot.into_iter().for_each(|slot| slot.clone_from(expected));
                    self.has_unflagged_wrong |=
                        !checked.flags().iter().any(|flag| path.starts_with(flag.path()));
                    self.wrong.insert(field(path, outline));
                },
            );
        }
        // A truth that no proposal could have, such as "9" for a number, would make every model wrong.
        let refusal = (corrected != json)
            .then(|| {
                C::LENIENCY
                    .decode_within::<C>(corrected.to_string().as_bytes(), &Limits::WIDEST)
                    .err()
            })
            .flatten();
        let is_about_truth = |finding: &&Finding| {
            let at = finding.path();
            at.resolve(&corrected)
                .zip(at.resolve(&json))
                .is_some_and(|(a, b)| a != b && (!a.is_object() && !a.is_null()))
        };
        match refusal.iter().flat_map(|rejection| rejection.findings()).find(is_about_truth) {
            Some(finding) => {
                Err(format!("truth: {}: {}", finding.path().redacted(), finding.message()))
            }
            None => Ok(()),
        }
    }
}

/// Collects the nodes that are null or one of the `words`.
fn unknowns(item: Item, words: &[&str], found: &mut Vec<usize>) {
    if item.is_object() {
        item.keys().for_each(|key| unknowns(key.value(), words, found));
    } else if item.is_container() {
        item.children().for_each(|child| unknowns(child, words, found));
    } else if item.equals(&Value::Null) || words.iter().any(|word| item.is(word)) {
        found.push(item.at);
    }
}

/// Compares with what is expected, which may leave members out and gives a `Cited` as its bare value.
fn differences(
    actual: &Value,
    expected: &Value,
    here: Pointer,
    found: &mut dyn FnMut(&Pointer, &Value),
) {
    let is_cited =
        is_citation(|name| actual.get(name).is_some()) && expected.get("value").is_none();
    match (actual.get("value").filter(|_| is_cited), actual, expected) {
        (Some(value), ..) => differences(value, expected, here.join(Segment::key("value")), found),
        (_, Value::Object(actual), Value::Object(expected)) => {
            for (name, inner) in expected {
                differences(
                    actual.get(name).unwrap_or(&Value::Null),
                    inner,
                    here.join(Segment::key(name)),
                    found,
                );
            }
        }
        (_, Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            for (at, (actual, expected)) in actual.iter().zip(expected).enumerate() {
                differences(actual, expected, here.join(Segment::Index(at)), found);
            }
        }
        _ if actual != expected && !is_same_decimal(actual, expected) => found(&here, expected),
        _ => {}
    }
}

/// "104" and "104.00" are one amount. "0104" is another identifier.
fn is_same_decimal(actual: &Value, expected: &Value) -> bool {
    let shortest = |value: &Value| {
        let text = value
            .as_str()
            .map(String::from)
            .or_else(|| value.as_number().map(ToString::to_string))?;
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        (is_digits(whole.trim_start_matches('-')) && is_digits(fraction))
            .then(|| format!("{whole}.{}", fraction.trim_end_matches('0')))
    };
    shortest(actual).is_some_and(|actual| Some(actual) == shortest(expected))
}

/// A path with `*` for every index and for every key that the model chose.
fn field(path: &Pointer, outline: &Outline) -> String {
    let mut path = path.clone();
    outline.mark_declared_keys(&mut path);
    for segment in path.0.iter_mut().filter(|segment| segment.text().parse::<u32>().is_ok()) {
        *segment = Segment::key("*");
    }
    path.redacted()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cited, Request, Sources};

    #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Bill {
        count: Option<Cited<u8>>,
        total: String,
    }

    impl Contract for Bill {
        const NAME: &str = "bill";
        const VERSION: u32 = 1;
        type Context = ();
    }

    fn wrong(truth: &str) -> Result<Vec<String>, Complaint> {
        let line = format!(r#"{{"context": {{}}, "truth": {truth}}}"#);
        let outcome =
            Request::<Bill>::new((), Sources::new()).check(r#"{"count": null, "total": "104"}"#);
        let mut all = Vec::new();
        observe(&mut all, &Case::read(line.as_bytes(), 1)?.ok_or("blank")?, &outcome)?;
        Ok(all.into_iter().flat_map(|seen| seen.wrong).collect())
    }

    #[test]
    fn a_null_in_place_of_a_cited_truth_is_a_wrong_value() {
        assert_eq!(wrong(r#"{"count": 8}"#), Ok(vec!["/count".into()]));
    }

    #[test]
    fn trailing_zeros_make_no_other_decimal() {
        assert_eq!(wrong(r#"{"total": "104.00"}"#), Ok(vec![]));
        for other in ["1040", "0104", "104.01"] {
            assert_eq!(wrong(&format!(r#"{{"total": "{other}"}}"#)), Ok(vec!["/total".into()]));
        }
    }
}
