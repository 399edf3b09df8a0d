//! Holds a passing retry to what an earlier attempt settled.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::names;
use super::pins::Pin;
use crate::evidence::{Citation, Evidence};
use crate::rejection::{Finding, Pointer, Segment};
use crate::types::is_blank;

const CHANGED: &str = "expected this to stay as it was, since it was not at fault";
const SWAPPED: &str = "expected the operation or variant that the earlier attempt named";
const NEW_QUOTE: &str = "expected no new quote for a value that already had one";

/// Members that are visited before items are no longer tried against each other, which is quadratic.
/// A response within the default limit has at most 210,000.
const MAX_TRIAL_STEPS: usize = 1_000_000;
/// Values of one object that are looked for under other keys.
const MAX_MOVED: usize = 16;

/// The members that went from null to absent or back, or else a finding for each thing that the retry
/// changed and may not.
pub(super) fn judge(
    pin: &Pin,
    retry: &Value,
    evidence: &Evidence,
) -> Result<Vec<Pointer>, Vec<Finding>> {
    let listed = evidence.citations().iter().filter(|c| !c.path.starts_with(&c.holder));
    let reference_lists = listed.map(|citation| citation.holder.parent().capped()).collect();
    let mut diff = Diff { reference_lists, ..Diff::default() };
    diff.compare(pin, Some(retry));
    diff.refuse_new_quotes(retry, evidence);
    if diff.drifted.is_empty() { Ok(diff.nulls) } else { Err(diff.drifted) }
}

pub(super) fn is_unchanged(pin: &Pin, value: &Value) -> bool {
    let mut diff = Diff::default();
    diff.compare(pin, Some(value));
    diff.drifted.is_empty() && diff.changed.is_empty()
}

#[derive(Default)]
struct Diff<'p> {
    here: Pointer,
    /// Each change that is allowed, with the faulty value that it replaced.
    changed: Vec<(Pointer, Option<&'p Value>)>,
    drifted: Vec<Finding>,
    nulls: Vec<Pointer>,
    reference_lists: HashSet<String>,
    steps: usize,
}

impl<'p> Diff<'p> {
    fn change(&mut self, was: Option<&'p Value>) {
        self.changed.push((self.here.clone(), was));
    }

    fn drift(&mut self, message: &'static str) {
        self.drifted.push(Finding::new(self.here.clone(), "drifted", message));
    }

    fn below(&mut self, segment: Segment, visit: impl FnOnce(&mut Self)) {
        self.steps += 1;
        self.here.0.push(segment);
        visit(self);
        self.here.0.pop();
    }

    fn compare(&mut self, pin: &'p Pin, now: Option<&Value>) {
        match (pin, now) {
            (Pin::Free(was), _) if was.as_ref() == now => {}
            (Pin::Free(was), _) => self.change(was.as_ref()),
            (Pin::Fixed(Value::Null), None) => self.nulls.push(self.here.clone()),
            (Pin::Fixed(was), Some(now)) if was == now => {}
            (Pin::Name(was), Some(Value::String(name))) if names::completes(was, name) => {}
            (Pin::Name(_), _) => self.drift(SWAPPED),
            (Pin::List { items, .. }, None) if items.is_empty() => {}
            (_, None | Some(Value::Null)) if pin.may_become_null() => self.change(None),
            (Pin::Object { .. }, Some(Value::Object(object))) => self.object(pin, object),
            (Pin::List { items, resizable }, Some(Value::Array(now))) => {
                self.steps += items.len();
                self.list(items, *resizable, now);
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
        let mut homeless: Vec<_> = homeless.take(MAX_MOVED).collect();
        for (name, now) in object.iter().filter(|(name, _)| !members.contains_key(*name)) {
            let moved = homeless.iter().position(|was| *was == now).map(|at| homeless.remove(at));
            self.below(Segment::key(name), |diff| match now {
                _ if *unjudged || moved.is_some() => diff.change(None),
                Value::Null => diff.nulls.push(diff.here.clone()),
                _ => diff.drift(CHANGED),
            });
        }
    }

    /// The shorter list must be the longer one with some items left out. Unless its length was at
    /// fault, a list may only lose faulty items, and only a list of references may gain any.
    fn list(&mut self, pins: &'p [Pin], resizable: bool, now: &[Value]) {
        let may_go = |pin: &Pin| resizable || matches!(pin, Pin::Free(_));
        let may_grow = || resizable || self.reference_lists.contains(&self.here.capped());
        if pins.iter().filter(|pin| !may_go(pin)).count() > now.len()
            || (now.len() > pins.len() && !may_grow())
        {
            return self.drift(CHANGED);
        }
        let (mut old, mut new) = (0, 0);
        while let (Some(pin), Some(item)) = (pins.get(old), now.get(new)) {
            let surplus = (pins.len() - old).cmp(&(now.len() - new));
            // A faulty item fits anything, so it is known to have gone by the one after it.
            let has_gone = surplus.is_gt()
                && match pin {
                    Pin::Free(_) => pins.get(old + 1).is_some_and(|next| self.fits(next, item)),
                    _ => resizable && !self.fits(pin, item),
                };
            if has_gone {
                old += 1;
            } else if surplus.is_lt() && !self.fits(pin, item) {
                self.below(Segment::Index(new), |diff| diff.change(None));
                new += 1;
            } else {
                self.below(Segment::Index(new), |diff| diff.compare(pin, Some(item)));
                (old, new) = (old + 1, new + 1);
            }
        }
        (new..now.len())
            .for_each(|added| self.below(Segment::Index(added), |diff| diff.change(None)));
        if !pins.iter().skip(old).all(may_go) {
            self.drift(CHANGED);
        }
    }

    fn fits(&mut self, pin: &'p Pin, item: &Value) -> bool {
        if self.steps > MAX_TRIAL_STEPS {
            return false;
        }
        let mut trial = Self { steps: self.steps, ..Self::default() };
        trial.compare(pin, Some(item));
        self.steps = trial.steps;
        trial.drifted.is_empty()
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
