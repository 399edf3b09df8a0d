//! Asks whether the checks that hold for the example also hold in other allowed cases.
//!
//! A change that is allowed, such as `express` set to true, gives another case. A check that the
//! example met may be skipped there, or for another item of a list, or may never look at a fact.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use super::changes::{Change, apply, is_amid_a_list};
use super::judge::{Judge, Verdict, shown, unguarded};
use super::leeway::Leeway;
use super::paths::{covers, form, list, pattern_of, shapes};
use super::trial::{Bug, Outcome, Passed, Stop};
use crate::action::Action;
use crate::rejection::{Pointer, Segment};
use crate::schema::{Outline, Shape};
use crate::testing::failure::Failure;

/// Allowed changes that are taken as other cases. Each is tried with every check.
const MAX_CASES: usize = 128;
/// Kinds of value at one place that are kept, for an enum with very many.
const MAX_KINDS: usize = 32;

/// The least and the greatest value of each kind at one place. A limit that only moves still stops one
/// of the two, and a check that is skipped stops neither.
type Ends<K, T> = BTreeMap<K, [(f64, Change, T); 2]>;

pub(super) struct Cases<'c, A: Action> {
    judge: &'c Judge<'c, A>,
    /// By path with `*` for each index.
    allowed: BTreeMap<Pointer, Ends<String, Rc<Passed>>>,
    stopped: BTreeMap<Pointer, Ends<Check, ()>>,
}

/// Changes at one place that one check may stop.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Check {
    kind: String,
    stop: Stop,
    asks_for_less: bool,
}

impl<'c, A: Action<Facts: Clone>> Cases<'c, A> {
    pub fn new(judge: &'c Judge<'c, A>) -> Self {
        Self { judge, allowed: BTreeMap::new(), stopped: BTreeMap::new() }
    }

    pub fn note_allowed(&mut self, change: Change, passed: Rc<Passed>) {
        let kind = self.kind(&change);
        widen(self.allowed.entry(pattern_of(&change.path)).or_default(), kind, change, passed);
    }

    pub fn note_stopped(&mut self, change: Change, stop: Stop) {
        if !is_amid_a_list(&self.judge.example, &change.path) {
            let (kind, asks_for_less) = (self.kind(&change), self.asks_for_less(&change));
            let check = Check { kind, stop, asks_for_less };
            widen(self.stopped.entry(change.path.clone()).or_default(), check, change, ());
        }
    }

    /// Another case may rightly do with less, as a partial refund does, unless a range says how little.
    fn asks_for_less(&self, Change { path, value }: &Change) -> bool {
        let is_range = |(pattern, leeway): &(Pointer, Leeway)| {
            matches!(leeway, Leeway::Within(_)) && covers(pattern, path)
        };
        match (value, path.resolve(&self.judge.example)) {
            (None | Some(Value::Null), _) => true,
            (Some(Value::String(new)), _) => new.is_empty(),
            (Some(Value::Array(new)), Some(Value::Array(old))) => new.len() < old.len(),
            (Some(Value::Number(new)), Some(Value::Number(old))) => {
                (Some(0.0)..old.as_f64()).contains(&new.as_f64())
                    && !self.judge.changes.declared.iter().any(is_range)
            }
            _ => false,
        }
    }

    /// What code may branch on: a variant, a constant, or how a number lies to the example's.
    fn kind(&self, Change { path, value }: &Change) -> String {
        let outline = Outline::borrowed::<A>();
        let is_listed = || shapes(outline, path).any(|s| matches!(s, Shape::Constants { .. }));
        let own = path.resolve(&self.judge.example).and_then(Value::as_f64);
        match value.as_ref().unwrap_or(&Value::Null) {
            value @ (Value::Null | Value::Bool(_)) => value.to_string(),
            value @ (Value::Number(_) | Value::String(_)) if is_listed() => value.to_string(),
            Value::Number(n) if n.as_f64() == Some(0.0) => "0".into(),
            Value::Number(n) => if n.as_f64() > own { "more" } else { "less" }.into(),
            value => form(outline, value, path),
        }
    }

    /// Gives the number of proposals that it tried.
    pub fn run(&self) -> Result<usize, Failure> {
        let mut cases: Vec<_> = self.allowed.values().flat_map(Ends::values).collect();
        // Where there are too many, the switches and variants go first.
        cases.sort_by_key(|[(least, ..), (most, ..)]| least < most);
        let cases = cases.into_iter().flat_map(distinct).take(MAX_CASES);
        let mut count = self.require_facts(None)? + self.require_every_item()?;
        for (_, change, passed) in cases {
            count += self.require_facts(Some((change, passed)))?;
            count += self.require_checks(change, passed)?;
        }
        Ok(count)
    }

    /// Whether `case` changes the value at `path`, or one that the test says its check depends on.
    fn bears_on(&self, case: &Change, path: &Pointer) -> bool {
        let touches =
            |pattern: &Pointer| covers(pattern, &case.path) || covers(&case.path, pattern);
        let is_declared = |(pattern, leeway): &(Pointer, Leeway)| matches!(leeway, Leeway::DependsOn(other) if covers(pattern, path) && touches(other));
        (!path.0.is_empty() && touches(path)) || self.judge.changes.declared.iter().any(is_declared)
    }

    fn require_checks(&self, case: &Change, old: &Passed) -> Result<usize, Failure> {
        let (judge, mut count) = (self.judge, 0);
        let document = judge.changed(&judge.example, std::slice::from_ref(case));
        let apart = self.stopped.iter().filter(|(path, _)| !self.bears_on(case, path));
        let checks = apart.flat_map(|(_, checks)| checks);
        'checks: for (_, ends) in checks.filter(|(check, _)| !check.asks_for_less) {
            let mut witness = None;
            for (_, change, ()) in distinct(ends) {
                let both = judge.changed(&document, std::slice::from_ref(change));
                count += 1;
                match judge.verdict(old, &both).map_err(|f| judge.shrink(&both, f))? {
                    Verdict::Unguarded(paths) => witness.get_or_insert((paths, both)),
                    _ => continue 'checks,
                };
            }
            if let Some((paths, both)) = witness {
                let failure = unguarded(&paths, &both);
                return Err(Failure {
                    test: format!("{}{}", failure.test, when(case)),
                    expected: format!("a refusal or a flag, as without that; {OR_DEPENDS}"),
                    ..failure
                });
            }
        }
        Ok(count)
    }

    /// An item that is stopped in the place of a good one must also be stopped before and after it.
    fn require_every_item(&self) -> Result<usize, Failure> {
        let (judge, mut count) = (self.judge, 0);
        for (_, change, ()) in self.stopped.values().flat_map(Ends::values).flat_map(distinct) {
            let is_index = |segment: &Segment| matches!(segment, Segment::Index(_));
            let Some(depth) = change.path.0.iter().rposition(is_index) else { continue };
            let place = Pointer(change.path.0.iter().take(depth + 1).cloned().collect());
            let (path, changed) =
                (place.parent(), apply(&judge.example, std::slice::from_ref(change)));
            let own = path.resolve(&judge.example).and_then(Value::as_array);
            // The items of a list are alike, so the first stands for all.
            let is_first = place.0.last().and_then(Segment::index) == Some(0);
            let Some((own, item)) = own.zip(place.resolve(&changed)).filter(|_| is_first) else {
                continue;
            };
            let item = std::slice::from_ref(item);
            for items in [[item, own].concat(), [own, item].concat()] {
                let longer = Change { path: path.clone(), value: Some(items.into()) };
                let document = judge.changed(&judge.example, &[longer]);
                count += 1;
                if let Verdict::Unguarded(paths) = judge.verdict(&judge.passed, &document)? {
                    return Err(unguarded(&paths, &document));
                }
            }
        }
        Ok(count)
    }

    /// Requires that the example, or another case, is stopped under each of the test's other facts.
    fn require_facts(&self, case: Option<(&Change, &Rc<Passed>)>) -> Result<usize, Failure> {
        let (judge, mut count) = (self.judge, 0);
        let old = case.map_or(&judge.passed, |(_, passed)| passed);
        let change = case.map(|(change, _)| change);
        for other in &judge.case.other_facts {
            // A derived value changes with another.
            let is_moved = other.path.resolve(&old.json) != other.path.resolve(&judge.passed.json);
            if (is_moved && !other.path.0.is_empty())
                || change.is_some_and(|change| self.bears_on(change, &other.path))
            {
                continue;
            }
            let changes = change.map(std::slice::from_ref).unwrap_or_default();
            let json = judge.changed(&judge.example, changes).to_string();
            let words = format!("though {}{}", other.name, change.map(when).unwrap_or_default());
            let fail = |Bug { what, expected, actual }| {
                Failure::new(format!("{what}, {words}"), json.as_bytes(), expected, actual)
            };
            count += 1;
            let outcome = judge.case.try_under(&other.change, json.as_bytes(), &judge.example);
            if let Outcome::Passed(new) = outcome.map_err(fail)?
                && new.stop_beside(old).is_none()
                && new.flags.iter().all(|flag| old.flags.contains(flag))
            {
                let test = format!("an ignored fact at {}: it passes {words}", list([&other.path]));
                let advice = change.map(|_| format!("; {OR_DEPENDS}")).unwrap_or_default();
                let expected = format!("a refusal or a flag{advice}");
                return Err(Failure::new(test, json.as_bytes(), expected, "passed"));
            }
        }
        Ok(count)
    }
}

const OR_DEPENDS: &str = "if the check is meant to differ there, say so with `depends_on`";

fn when(Change { path, value }: &Change) -> String {
    format!(", when {} is {}", list([path]), value.as_ref().map_or("left out".into(), shown))
}

fn widen<K: Ord, T: Clone>(all: &mut Ends<K, T>, kind: K, change: Change, with: T) {
    let size = match &change.value {
        Some(Value::String(text)) => text.len() as f64,
        Some(Value::Array(items)) => items.len() as f64,
        other => other.as_ref().and_then(Value::as_f64).unwrap_or_default(),
    };
    let (new, has_room) = ((size, change, with), all.len() < MAX_KINDS);
    match all.get_mut(&kind) {
        Some([least, _]) if size < least.0 => *least = new,
        Some([_, most]) if size > most.0 => *most = new,
        None if has_room => drop(all.insert(kind, [new.clone(), new])),
        _ => {}
    }
}

fn distinct<T>(ends: &[(f64, Change, T); 2]) -> impl Iterator<Item = &(f64, Change, T)> {
    let [(least, ..), (most, ..)] = ends;
    ends.iter().take(if least < most { 2 } else { 1 })
}
