//! Several changes at once, from those that were tried alone.
//!
//! A check that stops a change to the example may be skipped once `express` is true, or for another
//! item of a list. A sum overflows only when several numbers are large.

use std::collections::BTreeMap;

use serde_json::Value;

use super::changes::{Change, apply, is_amid_a_list};
use super::circumstances::Circumstances;
use super::judge::{Judge, Verdict};
use super::trial::Stop;
use crate::action::Action;
use crate::rejection::{Pointer, Segment};
use crate::schema::{Outline, Shape};
use crate::testing::failure::Failure;
use crate::testing::paths::{form, pattern_of, shapes};
use crate::testing::values::Random;

/// Allowed changes that are each tried with every stopped one.
const MAX_ALLOWED: usize = 128;
/// Numbers whose extremes are tried in pairs.
const PAIRED: usize = 12;
/// Kinds of value that are kept for one place, for an enum with very many.
const MAX_KINDS: usize = 32;

/// The changes that were tried alone.
#[derive(Default)]
pub(super) struct Tried {
    pub allowed: Vec<Change>,
    pub stopped: Vec<(Change, Stop)>,
}

pub(super) struct Mixtures<'m, A: Action> {
    judge: &'m Judge<'m, A>,
    count: usize,
}

impl<'m, A: Action<Facts: Clone>> Mixtures<'m, A> {
    /// Gives the number of proposals that it tried.
    pub fn run(judge: &'m Judge<'m, A>, tried: &Tried, cases: u32) -> Result<usize, Failure> {
        let mut mixtures = Self { judge, count: 0 };
        let kind = |change| kind::<A>(&judge.example.sent, change);
        let stopped =
            tried.stopped.iter().filter(|(c, _)| !is_amid_a_list(&judge.example.sent, &c.path));
        let stopped = ends(stopped.map(|(c, stop)| (c.path.clone(), (kind(c), stop), c))).concat();
        let mut allowed = ends(tried.allowed.iter().map(|c| (pattern_of(&c.path), kind(c), c)));
        // Where there are too many, the switches and variants go first.
        allowed.sort_by_key(Vec::len);
        let all =
            by_path(tried.allowed.iter().chain(tried.stopped.iter().map(|(change, _)| change)));

        mixtures.count += Circumstances { judge, passed: &judge.example, changed: &[] }.run()?;
        stopped.iter().try_for_each(|change| mixtures.among_good_items(change))?;
        for change in allowed.into_iter().flatten().take(MAX_ALLOWED) {
            mixtures.after_allowed(change, &stopped)?;
        }
        mixtures.extremes(&all)?;
        mixtures.random(&all, &by_path(&tried.allowed), cases)?;
        Ok(mixtures.count)
    }

    fn mix<'c>(&mut self, changes: impl IntoIterator<Item = &'c Change>) -> Result<(), Failure> {
        self.count += 1;
        self.judge.require(&changes.into_iter().cloned().collect::<Vec<_>>())
    }

    fn after_allowed(&mut self, allowed: &Change, stopped: &[&Change]) -> Result<(), Failure> {
        let judge = self.judge;
        let document = judge.changed(&judge.example.sent, std::slice::from_ref(allowed));
        if let Verdict::Allowed(passed, changed) = judge.verdict(&document)? {
            self.count += Circumstances { judge, passed: &passed, changed: &changed }.run()?;
        }
        let mut others = stopped.iter().filter(|other| !allowed.path.starts_with(&other.path));
        others.try_for_each(|other| self.mix([allowed, other]))
    }

    /// Puts a list's first item, with a change that was stopped, before and after the example's items.
    fn among_good_items(&mut self, change: &Change) -> Result<(), Failure> {
        let example = &self.judge.example.sent;
        let is_index = |segment: &Segment| matches!(segment, Segment::Index(_));
        let Some(depth) = change.path.0.iter().rposition(is_index) else { return Ok(()) };
        let list = Pointer(change.path.0.iter().take(depth).cloned().collect());
        let (first, changed) =
            (list.join(Segment::Index(0)), apply(example, std::slice::from_ref(change)));
        let own = list.resolve(example).and_then(Value::as_array);
        let item = first.resolve(&changed).filter(|_| change.path.starts_with(&first));
        let Some((own, item)) = own.zip(item.map(std::slice::from_ref)) else { return Ok(()) };
        let mut longer = [[item, own].concat(), [own, item].concat()].into_iter();
        longer.try_for_each(|items| self.mix([&Change::to(&list, items.into())]))
    }

    fn extremes(&mut self, all: &[Vec<&Change>]) -> Result<(), Failure> {
        let mut extremes = Vec::new();
        for changes in all {
            let numbers = changes.iter().filter(|c| c.value.as_ref().is_some_and(Value::is_number));
            extremes.extend(ends(numbers.map(|&change| (Pointer::default(), (), change))));
        }
        self.mix(extremes.iter().filter_map(|ends| ends.last().copied()))?;
        self.mix(extremes.iter().filter_map(|ends| ends.first().copied()))?;
        extremes.truncate(PAIRED);
        while let Some(own) = extremes.pop() {
            for &other in extremes.iter().flatten() {
                own.iter().try_for_each(|&own| self.mix([own, other]))?;
            }
        }
        Ok(())
    }

    /// Most changes are taken from those that were allowed, since only such mixtures reach `authorize`.
    fn random(
        &mut self,
        all: &[Vec<&Change>],
        allowed: &[Vec<&Change>],
        cases: u32,
    ) -> Result<(), Failure> {
        let mut random = Random::seeded(self.judge.changes.seed);
        for _ in (0..cases).filter(|_| !all.is_empty()) {
            let mut changes = Vec::new();
            for _ in 0..random.between(2, 4) {
                let pool = if allowed.is_empty() || random.one_in(3) { all } else { allowed };
                changes.extend(random.pick(pool).and_then(|own| random.pick(own)));
            }
            self.mix(changes)?;
        }
        Ok(())
    }
}

/// What code may branch on: a variant, a constant, or how a number lies to the example's.
fn kind<A: Action>(example: &Value, Change { path, value }: &Change) -> String {
    let outline = Outline::borrowed::<A>();
    let is_listed = || shapes(outline, path).any(|s| matches!(s, Shape::Constants { .. }));
    let own = path.resolve(example).and_then(Value::as_f64);
    match value.as_ref().unwrap_or(&Value::Null) {
        value @ (Value::Null | Value::Bool(_)) => value.to_string(),
        value @ (Value::Number(_) | Value::String(_)) if is_listed() => value.to_string(),
        Value::Number(n) if n.as_f64() == Some(0.0) => "0".into(),
        Value::Number(n) => if n.as_f64() > own { "more" } else { "less" }.into(),
        value => form(outline, value, path),
    }
}

/// The least and the greatest change of each kind at each place, which stand for those between.
fn ends<'c, K: Ord>(all: impl Iterator<Item = (Pointer, K, &'c Change)>) -> Vec<Vec<&'c Change>> {
    let size = |change: &Change| match &change.value {
        Some(Value::String(text)) => text.len() as f64,
        Some(Value::Array(items)) => items.len() as f64,
        other => other.as_ref().and_then(Value::as_f64).unwrap_or_default(),
    };
    let mut places = BTreeMap::<_, BTreeMap<_, [&Change; 2]>>::new();
    for (path, kind, change) in all {
        let [least, most] = places.entry(path).or_default().entry(kind).or_insert([change; 2]);
        if size(change) < size(least) {
            *least = change;
        } else if size(change) > size(most) {
            *most = change;
        }
    }
    let kinds = places.into_values().flat_map(|kinds| kinds.into_values().take(MAX_KINDS));
    kinds.map(|[a, b]| if size(a) < size(b) { vec![a, b] } else { vec![a] }).collect()
}

fn by_path<'c>(all: impl IntoIterator<Item = &'c Change>) -> Vec<Vec<&'c Change>> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    all.into_iter().for_each(|change| places.entry(&change.path).or_default().push(change));
    places.into_values().collect()
}
