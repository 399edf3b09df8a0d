//! The changes that may pass: those that a test declares, and those that the facts or sources back.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::difference::{Difference, is_within};
use super::known::Known;
use super::paths::{covers, is_scalar, is_tag, scalars};
use super::trial::Passed;
use crate::rejection::Pointer;
use crate::schema::Outline;

/// What a test declares for a path.
pub(super) enum Leeway<'a> {
    Free,
    Within(RangeInclusive<i64>),
    MayBe(Box<dyn Fn(&Value) -> bool + 'a>),
    AnyOrder,
    /// Its check may differ with the value at this other path.
    DependsOn(Pointer),
    Derived(Derive<'a>),
}

/// Gives a proposal with its derived values made anew, if they can be.
type Derive<'a> = Box<dyn Fn(&Value) -> Option<Value> + 'a>;

/// One proposal that passed beside another.
pub(super) struct Comparison<'c> {
    pub outline: &'c Outline,
    pub declared: &'c [(Pointer, Leeway<'c>)],
    pub known: &'c Known,
    pub old: &'c Passed,
    pub new: &'c Passed,
    pub differences: &'c [Difference<'c>],
}

impl Comparison<'_> {
    /// Whether a person will look at the new one for a reason that the old one did not give.
    pub fn is_flagged(&self) -> bool {
        let is_changed = |flag: &Pointer| {
            let touches = |d: &Difference| d.path.starts_with(flag) || flag.starts_with(&d.path);
            !flag.0.is_empty() && self.differences.iter().any(touches)
        };
        self.new.flags.iter().any(|flag| !self.old.flags.contains(flag) || is_changed(&flag.0))
    }

    pub fn is_all_free(&self) -> bool {
        self.differences.iter().all(|difference| self.is_free(&difference.path))
    }

    /// The paths of the changes that nothing allows.
    pub fn unguarded(&self) -> Vec<Pointer> {
        let open = self.differences.iter().filter(|difference| !self.allows(difference));
        open.map(|difference| difference.path.clone()).collect()
    }

    fn leeways(&self, path: &Pointer) -> impl Iterator<Item = (&Pointer, &Leeway<'_>)> {
        let own = self.declared.iter().filter(move |(pattern, _)| covers(pattern, path));
        own.map(|(pattern, leeway)| (pattern, leeway))
    }

    fn is_free(&self, path: &Pointer) -> bool {
        self.leeways(path).any(|(_, leeway)| matches!(leeway, Leeway::Free))
    }

    /// Whether the test, or a source, allows the value that `proposal` has at this path.
    fn is_settled(&self, proposal: &Passed, path: &Pointer) -> bool {
        let is_declared = |(pattern, leeway): (&Pointer, &Leeway)| match leeway {
            Leeway::Free => true,
            Leeway::Within(range) => path.resolve(&proposal.json).is_some_and(|v| is_in(range, v)),
            Leeway::MayBe(allows) => {
                let place = Pointer(path.0.iter().take(pattern.0.len()).cloned().collect());
                allows(place.resolve(&proposal.json).unwrap_or(&Value::Null))
            }
            Leeway::Derived(derive) => derive(&proposal.json)
                .is_some_and(|derived| path.resolve(&derived) == path.resolve(&proposal.json)),
            Leeway::AnyOrder | Leeway::DependsOn(_) => false,
        };
        self.leeways(path).any(is_declared)
            || proposal.evidenced.iter().any(|evidenced| path.starts_with(evidenced))
    }

    fn allows(&self, difference: &Difference) -> bool {
        let Difference { path, old, new } = difference;
        if self.is_settled(self.new, path) {
            return true;
        }
        if is_scalar(old) && is_scalar(new) {
            return match is_tag(self.outline, path) {
                true => self.differences.iter().any(|other| self.brings_a_fact(other)),
                false => self.is_unused(new) && self.known.offers(new, old),
            };
        }
        // A member goes with its variant, which is judged by what takes its place.
        let is_replaced = |other: &Difference| {
            other.path.parent() == path.parent()
                && !other.new.is_null()
                && (other.old.is_null() || is_tag(self.outline, &other.path))
        };
        if new.is_null() && self.differences.iter().any(is_replaced) {
            return true;
        }
        self.holds_only_settled_values(difference)
            || self.is_from_facts(difference)
            || old
                .as_array()
                .zip(new.as_array())
                .is_some_and(|(o, n)| self.is_selection(path, o, n))
    }

    /// No source can say that a cited value must be there, or how often.
    fn holds_only_settled_values(&self, Difference { path, old, new }: &Difference) -> bool {
        let sides = [(self.old, scalars(old, path)), (self.new, scalars(new, path))];
        sides.iter().any(|(_, values)| !values.is_empty())
            && sides
                .iter()
                .all(|(side, values)| values.iter().all(|(p, _)| self.is_settled(side, p)))
    }

    /// A variant, member or item that the example lacks may pass with the values that the facts have.
    fn is_from_facts(&self, Difference { path, new, .. }: &Difference) -> bool {
        let is_backed = |(path, value): &(Pointer, &Value)| {
            value.is_boolean()
                || self.known.has(value)
                || !self.is_unused(value)
                || is_tag(self.outline, path)
                || self.is_settled(self.new, path)
        };
        let values = scalars(new, path);
        !values.is_empty()
            && values.iter().all(is_backed)
            && self.differences.iter().any(|other| self.brings_a_fact(other))
    }

    fn brings_a_fact(&self, Difference { path, new, .. }: &Difference) -> bool {
        scalars(new, path).iter().any(|(_, value)| self.known.has(value) && self.is_unused(value))
    }

    /// Order is judged only where the facts have one. Fewer items pass where the example itself took
    /// only some of those that the facts list.
    fn is_selection(&self, path: &Pointer, old: &[Value], new: &[Value]) -> bool {
        if new.is_empty() || !is_within(new, old) {
            return false;
        }
        if new.len() == old.len() {
            return !self.known.has_sequence(old)
                || self.leeways(path).any(|(_, leeway)| matches!(leeway, Leeway::AnyOrder));
        }
        let mut values = old.iter().flat_map(|item| scalars(item, path));
        values.any(|(_, value)| self.known.alternatives(value).any(|other| self.is_unused(other)))
    }

    fn is_unused(&self, value: &Value) -> bool {
        !scalars(&self.old.json, &Pointer::default()).iter().any(|&(_, own)| own == value)
    }
}

fn is_in(range: &RangeInclusive<i64>, value: &Value) -> bool {
    match (value.as_i64(), value.as_f64()) {
        (Some(integer), _) => range.contains(&integer),
        (None, other) => {
            other.is_some_and(|x| *range.start() as f64 <= x && x <= *range.end() as f64)
        }
    }
}
