//! Holds a passing retry to what an earlier attempt settled.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::pins::Pin;
use crate::decode::bare_name;
use crate::evidence::{Citation, Evidence};
use crate::rejection::{Finding, Pointer, Segment};
use crate::types::is_blank;

const CHANGED: &str = "expected this to stay as it was, since it was not at fault";
const SWAPPED: &str = "expected the operation or variant that the earlier attempt named";
const NEW_QUOTE: &str = "expected no new quote for a value that already had one";

/// The paths that the retry changed, or the findings if it changed what it may not.
pub(super) fn judge(
    pin: &Pin,
    retry: &Value,
    evidence: &Evidence,
) -> Result<Vec<Pointer>, Vec<Finding>> {
    let mut diff = Diff::default();
    diff.compare(pin, Some(retry));
    diff.refuse_new_quotes(retry, evidence);
    match diff.drifted.is_empty() {
        true => Ok(diff.changed.into_iter().map(|(path, _)| path).collect()),
        false => Err(diff.drifted),
    }
}

pub(super) fn is_unchanged(pin: &Pin, value: &Value) -> bool {
    let diff = Diff::of(pin, value);
    diff.drifted.is_empty() && diff.changed.is_empty()
}

#[derive(Default)]
struct Diff<'p> {
    here: Pointer,
    /// Each change that is allowed, with the faulty value that it replaced.
    changed: Vec<(Pointer, Option<&'p Value>)>,
    drifted: Vec<Finding>,
}

impl<'p> Diff<'p> {
    fn of(pin: &'p Pin, value: &Value) -> Self {
        let mut diff = Self::default();
        diff.compare(pin, Some(value));
        diff
    }

    fn change(&mut self, was: Option<&'p Value>) {
        self.changed.push((self.here.clone(), was));
    }

    fn drift(&mut self, message: &'static str) {
        self.drifted.push(Finding::new(self.here.clone(), "drifted", message));
    }

    fn below(&mut self, segment: Segment, visit: impl FnOnce(&mut Self)) {
        self.here.0.push(segment);
        visit(self);
        self.here.0.pop();
    }

    fn compare(&mut self, pin: &'p Pin, now: Option<&Value>) {
        match (pin, now) {
            (Pin::Free(was), _) if was.as_ref() == now => {}
            (Pin::Free(was), _) => self.change(was.as_ref()),
            // A member that may be left out says the same when it is null.
            (Pin::Fixed(was), _) if was == now.unwrap_or(&Value::Null) => {}
            (Pin::Name { was, is_tag }, Some(Value::String(name)))
                if respells(was, name, *is_tag) =>
            {
                self.change(None)
            }
            (Pin::Variant { was, content }, Some(Value::Object(object))) => {
                match object.iter().next() {
                    Some((name, now)) if respells(was, name, true) => {
                        self.below(Segment::key(name), |diff| {
                            diff.change(None);
                            diff.compare(content, Some(now));
                        })
                    }
                    _ => self.drift(SWAPPED),
                }
            }
            (Pin::Name { .. } | Pin::Variant { .. }, _) => self.drift(SWAPPED),
            (Pin::Object { .. }, Some(Value::Object(object))) => self.object(pin, object),
            (Pin::List { items, resizable }, Some(Value::Array(now)))
                if *resizable || items.len() == now.len() =>
            {
                self.list(items, now);
            }
            _ => self.drift(CHANGED),
        }
    }

    fn object(&mut self, pin: &'p Pin, object: &Map<String, Value>) {
        let Pin::Object { members, unjudged } = pin else { return };
        for (name, pin) in members {
            self.below(Segment::key(name), |diff| match object.get(name) {
                None if *unjudged => diff.change(None),
                now => diff.compare(pin, now),
            });
        }
        for (name, _) in
            object.iter().filter(|(name, now)| !members.contains_key(*name) && !now.is_null())
        {
            self.below(Segment::key(name), |diff| {
                if *unjudged { diff.change(None) } else { diff.drift(CHANGED) }
            });
        }
    }

    /// The shorter list must be the longer one with some items left out.
    fn list(&mut self, pins: &'p [Pin], now: &[Value]) {
        let (mut old, mut new) = (0, 0);
        while let (Some(pin), Some(item)) = (pins.get(old), now.get(new)) {
            let surplus = (pins.len() - old).cmp(&(now.len() - new));
            if surplus.is_eq() || Self::of(pin, item).drifted.is_empty() {
                self.below(Segment::Index(new), |diff| diff.compare(pin, Some(item)));
                (old, new) = (old + 1, new + 1);
            } else if surplus.is_gt() {
                old += 1;
            } else {
                self.below(Segment::Index(new), |diff| diff.change(None));
                new += 1;
            }
        }
        (new..now.len())
            .for_each(|added| self.below(Segment::Index(added), |diff| diff.change(None)));
        if now.len() < pins.len() {
            self.changed.push((self.here.clone(), Some(&Value::Null)));
        }
    }

    /// A faulty quote may be cut shorter. It may not be replaced, and no second one may join a value's first.
    fn refuse_new_quotes(&mut self, retry: &Value, evidence: &Evidence) {
        let changed: HashMap<_, _> =
            self.changed.iter().map(|(path, was)| (path.capped(), *was)).collect();
        let quote_path = |citation: &Citation| citation.holder.join(Segment::key("quote"));
        // A list that only lost items is marked with null, and holds nothing new.
        let replaced = |citation: &Citation| {
            let around = std::iter::successors(Some(quote_path(citation)), |p| {
                (!p.0.is_empty()).then(|| p.parent())
            });
            around
                .filter_map(|path| changed.get(&path.capped()).copied())
                .find(|was| *was != Some(&Value::Null))
        };
        let kept = evidence.citations().iter().filter(|citation| replaced(citation).is_none());
        let already_cited: HashSet<_> = kept.map(|citation| citation.path.capped()).collect();
        for citation in evidence.citations() {
            let Some(was) = replaced(citation) else { continue };
            let (path, old) =
                (quote_path(citation), changed.get(&quote_path(citation).capped()).and(was));
            let quote = retry.pointer(&path.capped()).and_then(Value::as_str).unwrap_or_default();
            let is_new = match old.and_then(Value::as_str).filter(|old| !is_blank(old)) {
                Some(old) => !old.contains(quote),
                None => {
                    !changed.contains_key(&path.capped())
                        && already_cited.contains(&citation.path.capped())
                }
            };
            if is_new {
                self.drifted.push(Finding::new(path, "drifted", NEW_QUOTE));
            }
        }
    }
}

fn respells(was: &str, now: &str, is_tag: bool) -> bool {
    let (was, now) = (bare_name(was), bare_name(now));
    was == now || (is_tag && (now.starts_with(&was) || was.starts_with(&now)))
}
