//! Compares a retry with an earlier attempt.

use std::collections::BTreeSet;

use serde_json::Value;

use super::faults::{Allowed, Faults};
use crate::rejection::{Finding, Pointer, Segment, code::DRIFTED};
use crate::types::is_blank;

const CHANGED: &str = "expected this to stay as it was, since it was not at fault";
const SWAPPED: &str = "expected the operation or variant that the earlier attempt named";
const NEW_ITEMS: &str = "expected the same items in the same order, with some left out or added";
const NEW_QUOTE: &str = "expected the earlier quote, or a part of it";

/// How often a faulty item may be tried against the wrong item. Each try can read a whole attempt.
const MAX_MISSES: usize = 100;

/// What a retry changed. Paths are those of the retry.
#[derive(Default)]
pub(super) struct Changes {
    /// The changes that it may not make.
    pub drifted: Vec<Finding>,
    /// Faulty strings that were replaced and not just cut, which is drift if they are quotes.
    pub replaced: Vec<Finding>,
    here: Pointer,
    misses: usize,
    max_drifted: usize,
}

impl Changes {
    pub fn between(was: &Value, faults: &Faults, now: &Value, max_drifted: usize) -> Self {
        let mut changes = Self { max_drifted, ..Self::default() };
        changes.value(Some(was), faults, Some(now));
        changes
    }

    fn value(&mut self, was: Option<&Value>, faults: &Faults, now: Option<&Value>) {
        let (old_text, new_text) = (was.and_then(Value::as_str), now.and_then(Value::as_str));
        let is_new = |(old, new): (&str, &str)| !is_blank(old) && !old.contains(new);
        if faults.is_replaced
            || (faults.here.is_some() && old_text.zip(new_text).is_some_and(is_new))
        {
            self.replaced.push(Finding::new(self.here.clone(), DRIFTED, NEW_QUOTE));
        }
        match (faults.here, was, now) {
            (Some(Allowed::CompleteTag), Some(was), _) if name(was).is_some() => {
                if !now.is_some_and(|now| completes(was, now)) {
                    self.drift(SWAPPED);
                }
            }
            // A tag that is missing, or a number, has named nothing.
            (Some(Allowed::Anything | Allowed::CompleteTag | Allowed::CompleteKey), ..) => {}
            (_, Some(was), Some(now)) if name(was).is_some() && faults.has_unknown_variant() => {
                self.variant(was, now);
            }
            _ if faults.is_empty() && was == now => {}
            (_, Some(Value::Object(was)), Some(Value::Object(now))) => {
                for key in was.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
                    self.step(Segment::key(key), was.get(key), faults.at(key), now.get(key));
                }
            }
            (_, Some(Value::Array(was)), Some(Value::Array(now))) => self.list(was, faults, now),
            _ if was == now => {}
            _ => self.drift(CHANGED),
        }
    }

    /// `{"assign": content}` may become `{"assign_ticket": content}`, and `{"stop": {}}` just `"stop"`.
    fn variant(&mut self, was: &Value, now: &Value) {
        if !completes(was, now) {
            self.drift(SWAPPED);
        } else if let (Some((_, was)), Some((key, now))) = (only_member(was), only_member(now)) {
            self.step(Segment::key(key), Some(was), Faults::none(), Some(now));
        }
    }

    fn list(&mut self, was: &[Value], faults: &Faults, now: &[Value]) {
        let mut items: Vec<_> =
            was.iter().enumerate().map(|(at, item)| (item, faults.at(&at.to_string()))).collect();
        if faults.here == Some(Allowed::Resize) && was.len() != now.len() {
            // First with no string replaced, so that an item is not taken for one that has gone.
            let is_kept = self.misses < MAX_MISSES && self.keeps_items(&items, now, false);
            if !is_kept && !self.keeps_items(&items, now, true) {
                self.drift(NEW_ITEMS);
            }
            return;
        }
        // Removing the faulty items moves the others up, which is no change to them.
        let must_stay = |(_, faults): &(_, &Faults)| faults.here != Some(Allowed::Anything);
        if items.iter().filter(|item| must_stay(item)).count() == now.len() {
            items.retain(must_stay);
        }
        if now.len() > items.len() || items.iter().skip(now.len()).any(must_stay) {
            return self.drift(CHANGED);
        }
        for (at, ((was, faults), now)) in items.into_iter().zip(now).enumerate() {
            self.step(Segment::Index(at), Some(was), faults, Some(now));
        }
    }

    /// Whether each item of the shorter list has its match in the longer one, in the same order.
    fn keeps_items(&mut self, was: &[(&Value, &Faults)], now: &[Value], may_replace: bool) -> bool {
        let (is_cut, start, mut old, mut new) = (was.len() > now.len(), self.replaced.len(), 0, 0);
        while let (Some(&(item, faults)), Some(other)) = (was.get(old), now.get(new)) {
            let (drifted, replaced) = (self.drifted.len(), self.replaced.len());
            let is_match = if faults.is_empty() {
                // `==` reads at most its left side, so that is the item which is not tried again.
                let (left, right) = if is_cut { (item, other) } else { (other, item) };
                left == right
            } else {
                self.step(Segment::Index(new), Some(item), faults, Some(other));
                self.drifted.len() == drifted && (may_replace || self.replaced.len() == replaced)
            };
            if !is_match {
                self.drifted.truncate(drifted);
                self.replaced.truncate(replaced);
                self.misses += usize::from(!faults.is_empty());
                if !faults.is_empty() && self.misses > MAX_MISSES {
                    break;
                }
            }
            old += usize::from(is_match || is_cut);
            new += usize::from(is_match || !is_cut);
        }
        let is_kept = if is_cut { new == now.len() } else { old == was.len() };
        self.replaced.truncate(if is_kept { usize::MAX } else { start });
        is_kept
    }

    fn step(&mut self, to: Segment, was: Option<&Value>, faults: &Faults, now: Option<&Value>) {
        self.here.0.push(to);
        self.value(was, faults, now);
        self.here.0.pop();
    }

    fn drift(&mut self, message: &'static str) {
        if self.drifted.len() <= self.max_drifted {
            self.drifted.push(Finding::new(self.here.clone(), DRIFTED, message));
        }
    }
}

/// Whether the new name starts with the old, apart from case and punctuation.
fn completes(was: &Value, now: &Value) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    name(was).zip(name(now)).is_some_and(|(was, now)| letters(now).starts_with(&letters(was)))
}

/// The `stop` of `"stop"` or of `{"stop": ..}`.
fn name(tag: &Value) -> Option<&str> {
    tag.as_str().or_else(|| Some(only_member(tag)?.0))
}

fn only_member(value: &Value) -> Option<(&String, &Value)> {
    value.as_object().filter(|object| object.len() == 1)?.iter().next()
}
