//! Makes up values for the variants and members that an example does not show.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Map, Number, Value};

use super::strategies::matching;
use crate::schema::{Outline, Shape, ShapeId};

/// Levels after which a recursive type is given up on.
const MAX_DEPTH: usize = 8;
/// Items or characters beyond which a required minimum is not made up.
const MAX_LENGTH: usize = 1_000;

/// A small value of one shape. The type may still refuse it, for a rule that only it knows.
pub(super) fn sample(
    outline: &Outline,
    shape: &Shape,
    runner: &mut TestRunner,
    depth: usize,
) -> Option<Value> {
    let mut inner = |id: ShapeId| {
        let mut shapes: Vec<_> = outline.shapes(id).collect();
        shapes.sort_by_key(|shape| (!matches!(shape, Shape::Null), shape.members().len()));
        shapes
            .into_iter()
            .filter(|_| depth < MAX_DEPTH)
            .take(2)
            .find_map(|shape| sample(outline, shape, runner, depth + 1))
    };
    Some(match shape {
        Shape::Any | Shape::Null | Shape::Union(_) => Value::Null,
        Shape::Bool => false.into(),
        Shape::Constants { values, .. } => values.first()?.clone(),
        Shape::Number { min, max, .. } => {
            let above_one = min.clone().filter(|min| min.as_f64() > Some(1.0));
            above_one
                .or(max.clone().filter(|max| max.as_f64() < Some(1.0)))
                .unwrap_or(Number::from(1))
                .into()
        }
        Shape::Text { pattern: Some(pattern), .. } if pattern.contains("[0-9]{4}-") => {
            "2031-01-15".into()
        }
        Shape::Text { pattern: Some(pattern), .. } => {
            matching(pattern)?.new_tree(runner).ok()?.current().into()
        }
        Shape::Text { format: Some(format), .. } => formatted(format)?.into(),
        Shape::Text { min, .. } => "a".repeat(Some(*min).filter(|&min| min <= MAX_LENGTH)?).into(),
        Shape::Array { min, .. } if *min <= MAX_LENGTH => {
            (0..*min).map(|at| inner(shape.item(at)?)).collect::<Option<_>>()?
        }
        Shape::Array { .. } => return None,
        Shape::Object { members, rest, .. } => {
            let required = members
                .iter()
                .filter(|member| member.required)
                .map(|member| (member.name.as_str(), member.shape));
            let entries = required.chain(rest.map(|rest| ("1", rest)));
            entries
                .map(|(name, id)| Some((name.into(), inner(id)?)))
                .collect::<Option<Map<_, _>>>()?
                .into()
        }
    })
}

fn formatted(format: &str) -> Option<&'static str> {
    Some(match format {
        "date" => "2031-01-15",
        "date-time" => "2031-01-15T09:00:00Z",
        "email" => "name@example.org",
        "ip" | "ipv4" => "192.0.2.1",
        "uri" => "https://example.org/",
        "uuid" => "00000000-0000-4000-8000-000000000001",
        _ => return None,
    })
}
