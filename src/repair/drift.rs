//! Holds a passing retry to what an earlier attempt settled.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value};

use super::names;
use super::pins::Pin;
use crate::evidence::{Citation, Evidence};
use crate::rejection::{Finding, Pointer, Segment};
use crate::types::is_blank;

const CHANGED: &str = "expected this to stay as it was, since it was not at fault";
const SWAPPED: &str = "expected the operation or variant that the earlier attempt named";
const NEW_QUOTE: &str = "expected no new quote for a value that already had one";

/// A finding for each thing that the retry changed and may not.
pub(super) fn judge(pin: &Pin, retry: &Value, evidence: &Evidence) -> Vec<Finding> {
    let mut diff = Diff::of(pin, retry);
    diff.refuse_new_quotes(retry, evidence);
    diff.drifted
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
            (Pin::Name(was), Some(Value::String(name))) if names::completes(was, name) => {}
            (Pin::Name(_), _) => self.drift(SWAPPED),
            (Pin::List { items, .. }, None) if items.is_empty() => {}
            (_, None | Some(Value::Null)) if pin.may_become_null() => self.change(None),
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
        // What stood under a faulty key may move to a new one. A mere `true` says too little for that.
        let homeless = members.iter().filter_map(|(name, pin)| match pin {
            Pin::Free(Some(was)) if !object.contains_key(name) && !was.is_boolean() => Some(was),
            _ => None,
        });
        let mut homeless: HashSet<_> = homeless.collect();
        for (name, now) in
            object.iter().filter(|(name, now)| !members.contains_key(*name) && !now.is_null())
        {
            self.below(Segment::key(name), |diff| {
                if *unjudged || homeless.remove(now) {
                    diff.change(None)
                } else {
                    diff.drift(CHANGED)
                }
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
    }

    /// A faulty quote may be cut shorter. It may not be replaced, and no second one may join a value's first.
    fn refuse_new_quotes(&mut self, retry: &Value, evidence: &Evidence) {
        let changed: HashMap<_, _> =
            self.changed.iter().map(|(path, was)| (path.capped(), *was)).collect();
        let quote_path = |citation: &Citation| citation.holder.join(Segment::key("quote"));
        let replaced = |citation: &Citation| {
            let mut around = std::iter::successors(Some(quote_path(citation)), |p| {
                (!p.0.is_empty()).then(|| p.parent())
            });
            around.find_map(|path| changed.get(&path.capped()).copied())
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

/// The paths at which two documents differ. An absent member is the same as a null one.
pub(super) fn differences(was: &Value, now: &Value, here: &mut Pointer, found: &mut Vec<Pointer>) {
    let mut below = |segment, was: Option<&Value>, now: Option<&Value>| {
        here.0.push(segment);
        differences(was.unwrap_or(&Value::Null), now.unwrap_or(&Value::Null), here, found);
        here.0.pop();
    };
    match (was, now) {
        (Value::Object(was), Value::Object(now)) => {
            let names: BTreeSet<_> = was.keys().chain(now.keys()).collect();
            names
                .into_iter()
                .for_each(|name| below(Segment::key(name), was.get(name), now.get(name)));
        }
        (Value::Array(was), Value::Array(now)) if was.len() == now.len() => {
            (0..now.len()).for_each(|at| below(Segment::Index(at), was.get(at), now.get(at)));
        }
        _ => found.extend((was != now).then(|| here.clone())),
    }
}
