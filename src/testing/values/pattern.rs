//! Turns a schema's regular expression into one that proptest takes.

use proptest::string::{RegexGeneratorStrategy, string_regex_parsed};
use regex_syntax::hir::{Class, Hir, HirKind, Look, Repetition};

use super::node::{HIGH, LOW};

/// How often `*` and `+` may repeat beyond their minimum, where no length is asked for.
const USUAL_REPEATS: u32 = 6;

pub(in crate::testing) fn parse(pattern: &str) -> Option<Hir> {
    // In JSON Schema's regular expressions these classes are ASCII. Brackets may nest here.
    let (mut ascii, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            Some('d') => ascii.push_str("[0-9]"),
            Some('w') => ascii.push_str("[0-9A-Za-z_]"),
            escaped => ascii.extend([c].into_iter().chain(escaped)),
        }
    }
    regex_syntax::parse(&ascii).ok()
}

/// Matches of about `length` characters. With no length, an end is that of the pattern itself:
/// `[1-5]{2,3}` gives `11` and `555`.
pub(in crate::testing) fn matching(
    hir: &Hir,
    length: Option<usize>,
    end: Option<usize>,
) -> Option<RegexGeneratorStrategy<String>> {
    let mut spare = length.map(|length| length.saturating_sub(shortest(hir)));
    let mut parts = vec![narrowed(hir, &mut spare, end.filter(|_| length.is_none()))];
    if !hir.properties().look_set_suffix().contains(Look::End) {
        parts.push(Hir::literal("a".repeat(spare.unwrap_or(0)).into_bytes()));
    }
    string_regex_parsed(&Hir::concat(parts)).ok()
}

fn shortest(hir: &Hir) -> usize {
    hir.properties().minimum_len().unwrap_or_default()
}

/// The pattern without its anchors, which proptest refuses. Its first repeats take up the `spare`
/// characters, and at an end it has only its first or its last match.
fn narrowed(hir: &Hir, spare: &mut Option<usize>, end: Option<usize>) -> Hir {
    match (hir.kind(), end) {
        (HirKind::Look(_), _) => Hir::empty(),
        (HirKind::Class(class), _) if class.is_empty() => Hir::empty(),
        (HirKind::Class(Class::Unicode(class)), Some(end)) => {
            let ranges = class.ranges();
            let own = if end == LOW {
                ranges.first().map(|r| r.start())
            } else {
                ranges.last().map(|r| r.end())
            };
            Hir::literal(String::from_iter(own).into_bytes())
        }
        (HirKind::Capture(group), _) => narrowed(&group.sub, spare, end),
        (HirKind::Concat(all), _) => {
            Hir::concat(all.iter().map(|one| narrowed(one, spare, end)).collect())
        }
        (HirKind::Alternation(all), Some(end)) => {
            let own = if end == LOW { all.first() } else { all.last() };
            own.map_or_else(Hir::empty, |own| narrowed(own, spare, Some(end)))
        }
        (HirKind::Alternation(all), None) => {
            let (before, mut options) = (*spare, Vec::new());
            for one in all {
                let mut left = before;
                options.push(narrowed(one, &mut left, None));
                *spare = left.min(*spare);
            }
            Hir::alternation(options)
        }
        (HirKind::Repetition(repeat), _) => repeated(repeat, spare, end),
        _ => hir.clone(),
    }
}

fn repeated(repeat: &Repetition, spare: &mut Option<usize>, end: Option<usize>) -> Hir {
    let usual = repeat.max.unwrap_or(repeat.min.saturating_add(USUAL_REPEATS));
    let (min, max, sub) = match spare {
        Some(spare) => {
            let each = shortest(&repeat.sub).max(1);
            let more = u32::try_from(*spare / each).unwrap_or(u32::MAX);
            let count = repeat.min.saturating_add(more).min(repeat.max.unwrap_or(u32::MAX));
            *spare -= (count - repeat.min) as usize * each;
            // What is left is shared among the repeats.
            let share = spare.checked_div(count as usize).unwrap_or(0);
            let mut left = Some(share);
            let sub = narrowed(&repeat.sub, &mut left, end);
            *spare -= (share - left.unwrap_or(0)) * count as usize;
            (count, count, sub)
        }
        None => {
            let min = if end == Some(HIGH) { usual } else { repeat.min };
            let max = if end == Some(LOW) { repeat.min } else { usual };
            (min, max, narrowed(&repeat.sub, spare, end))
        }
    };
    Hir::repetition(Repetition { min, max: Some(max), greedy: true, sub: sub.into() })
}
