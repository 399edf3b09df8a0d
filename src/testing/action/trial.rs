//! Takes one proposal through `rules`, `verify` and `authorize`, and watches each.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use serde_json::Value;

use super::paths::{declared, nodes, shapes};
use crate::action::Action;
use crate::contract::{Checked, Findings, Request};
use crate::rejection::{Pointer, Rejection, Segment, Stage};
use crate::schema::{Outline, citation};
use crate::testing::slots::with;
use crate::testing::unwind::attempt;

pub(super) struct Case<'a, A: Action> {
    pub request: Request<A>,
    pub facts: A::Facts,
    pub load: Option<Load<'a, A>>,
    pub allowed: Vec<&'a A::Principal>,
    /// Each with whether it is denied more than the example itself.
    pub denied: Vec<(&'a A::Principal, bool)>,
    pub other_facts: Vec<OtherFacts<'a, A::Facts>>,
}

/// A change to the facts under which the value at `path` must be stopped.
pub(super) struct OtherFacts<'a, F> {
    pub path: Pointer,
    pub name: &'a str,
    pub change: Box<dyn Fn(&mut F) + 'a>,
}

type Load<'a, A> = Box<dyn Fn(&A) -> <A as Action>::Facts + 'a>;

pub(super) enum Outcome {
    /// It is no value of the type.
    Invalid(Rejection),
    Refused(Rejection),
    Passed(Passed),
}

/// A proposal that got through `verify`.
pub(super) struct Passed {
    /// As the type holds it, so that two spellings of one value are alike.
    pub json: Value,
    pub flags: Vec<(Pointer, String)>,
    /// The values that were compared with a source, and the members that only cite one.
    pub evidenced: Vec<Pointer>,
    pub needs_review: bool,
    /// For each allowed principal, the code that it was refused with.
    pub allowed: Vec<Option<&'static str>>,
    /// The same for each denied one.
    pub denied: Vec<Option<&'static str>>,
}

impl Passed {
    pub fn is_authorized(&self) -> bool {
        self.allowed.is_empty() || self.allowed.contains(&None)
    }

    /// What keeps it from going as far as `old` does, flags aside.
    pub fn stop_beside(&self, old: &Self) -> Option<Stop> {
        match self.is_authorized() {
            true => (self.needs_review && !old.needs_review).then_some(Stop::Reviewed),
            false => Some(Stop::Refused(self.allowed.iter().flatten().copied().collect())),
        }
    }
}

/// What stopped a change, which tells one check from another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stop {
    /// With these codes.
    Refused(BTreeSet<&'static str>),
    Flagged,
    Reviewed,
}

/// A bug that shows in one proposal alone.
pub(super) struct Bug {
    pub what: String,
    pub expected: String,
    pub actual: String,
}

impl<A: Action<Facts: Clone>> Case<'_, A> {
    /// `example` tells which lists have their usual length.
    pub fn try_out(&self, json: &[u8], example: &Value) -> Result<Outcome, Bug> {
        self.try_under(&|_| {}, json, example)
    }

    /// The same, after a change to the facts.
    pub fn try_under(
        &self,
        change: &dyn Fn(&mut A::Facts),
        json: &[u8],
        example: &Value,
    ) -> Result<Outcome, Bug> {
        let context = self.request.context();
        let rules = |proposal: &A| {
            Self::require_paths("`rules`", |findings| proposal.rules(context, findings))
        };
        // A stray path or a panic of `rules` is to be named as such, so they run once more alone.
        let rules_alone =
            || watch("decoding", || A::LIMITS.decode::<A>(json))?.iter().try_for_each(rules);
        let mut checked = match watch("`references` or a comparison", || self.request.check(json)) {
            Ok(Ok(checked)) => checked,
            Ok(Err(rejection)) if rejection.stage() <= Stage::Schema => {
                return Ok(Outcome::Invalid(rejection));
            }
            Ok(Err(rejection)) => {
                return rules_alone().and(Self::refused(rejection, json, example));
            }
            Err(panic) => return rules_alone().and(Err(panic)),
        };
        rules(checked.proposal())?;
        let mut facts = watch("the loading of facts", || self.facts_for(checked.proposal()))?;
        change(&mut facts);
        // This is `Checked::verify` without its hashes, which would take a third of a run.
        let verify = |findings: &mut Findings| checked.proposal().verify(context, &facts, findings);
        Self::require_paths("`verify`", verify)?;
        match watch("`verify`", || Findings::of::<A>(Stage::Reference, verify))? {
            Ok(flags) => checked.add_flags(flags),
            Err(rejection) => return Self::refused(rejection, json, example),
        }
        let (checked, proposal, facts) = (&checked, checked.proposal(), &facts);
        let flags: Vec<_> = checked.flags().iter().map(|f| (f.path().clone(), f.name())).collect();
        require_items(&flags, json, example)?;
        let ask = |principal: &A::Principal| {
            let fault = || proposal.authorize(principal, facts, checked.evidence()).err();
            watch("`authorize`", fault).map(|fault| fault.map(|fault| fault.code()))
        };
        let mut passed = Passed {
            json: as_held(checked),
            flags,
            evidenced: evidenced(checked),
            needs_review: true,
            allowed: self.allowed.iter().map(|p| ask(p)).collect::<Result<_, _>>()?,
            denied: self.denied.iter().map(|(p, _)| ask(p)).collect::<Result<_, _>>()?,
        };
        if passed.is_authorized() {
            passed.needs_review = watch("`needs_review`", || proposal.needs_review(facts))?;
        }
        Ok(Outcome::Passed(passed))
    }

    /// The proposal as it was sent, if the chain takes it and can hash its facts.
    pub fn through_the_chain(&self, json: &[u8]) -> Result<Value, Rejection> {
        let checked = self.request.check(json)?;
        let facts = self.facts_for(checked.proposal());
        Ok(checked.verify(facts)?.checked().to_json())
    }

    /// Whether `authorize` refuses the proposal to an allowed principal with this code, had it been
    /// asked with the example's evidence.
    pub fn is_refused_as(&self, json: &Value, example: &Value, code: &str) -> bool {
        let is_refused = || {
            let proposal = A::LIMITS.decode::<A>(json.to_string().as_bytes()).ok()?;
            let example = self.request.check(example).ok()?;
            let fault =
                |p: &&A::Principal| proposal.authorize(p, &self.facts, example.evidence()).err();
            self.allowed.iter().filter_map(fault).find(|fault| fault.code() == code)
        };
        attempt(is_refused).is_ok_and(|fault| fault.is_some())
    }

    fn facts_for(&self, proposal: &A) -> A::Facts {
        self.load.as_ref().map_or_else(|| self.facts.clone(), |load| load(proposal))
    }

    fn refused(rejection: Rejection, json: &[u8], example: &Value) -> Result<Outcome, Bug> {
        if matches!(rejection.stage(), Stage::Business | Stage::Reference) {
            let named = rejection.findings().iter().map(|f| (f.path().clone(), f.code().into()));
            require_items(&named.collect::<Vec<_>>(), json, example)?;
        }
        Ok(Outcome::Refused(rejection))
    }

    fn require_paths(stage: &str, run: impl FnOnce(&mut Findings)) -> Result<(), Bug> {
        let named = watch(stage, || Findings::named_by(run))?;
        let stray =
            named.iter().find(|(path, _)| declared(Outline::borrowed::<A>(), path).is_empty());
        stray.map_or(Ok(()), |(path, code)| {
            Err(Bug {
                what: format!("{stage} names {path}, which the type lacks"),
                expected: "a path as the JSON spells it".into(),
                actual: format!("{code} at {path}"),
            })
        })
    }
}

fn watch<T>(stage: &str, run: impl FnOnce() -> T) -> Result<T, Bug> {
    attempt(run).map_err(|message| Bug {
        what: format!("a panic in {stage}"),
        expected: "a refusal or a pass".into(),
        actual: format!("it panicked: {message}"),
    })
}

/// A list that is as long as the example's lacks no item, so a path past its end is miscounted.
fn require_items(named: &[(Pointer, String)], json: &[u8], example: &Value) -> Result<(), Bug> {
    let has_index = |(path, _): &&(Pointer, String)| path.0.iter().any(|s| s.index().is_some());
    let document = LazyCell::new(|| serde_json::from_slice::<Value>(json).unwrap_or_default());
    for (path, code) in named.iter().filter(has_index) {
        let mut list = Pointer::default();
        for segment in &path.0 {
            let length = |document: &Value| list.resolve(document)?.as_array().map(Vec::len);
            let usual = length(&document).filter(|&own| own > 0 && Some(own) == length(example));
            if usual.zip(segment.index()).is_some_and(|(length, index)| index >= length) {
                return Err(Bug {
                    what: format!("a finding names {path}, which is past the end of {list}"),
                    expected: "items that are counted from 0".into(),
                    actual: format!("{code} at {path}"),
                });
            }
            list = list.join(segment.clone());
        }
    }
    Ok(())
}

/// The proposal written back, with the members that its type reads and never writes.
fn as_held<A: Action>(checked: &Checked<A>) -> Value {
    let sent = checked.to_json();
    let Ok(mut held) = serde_json::to_value(checked.proposal()) else { return sent };
    if held == sent {
        return held;
    }
    for (path, value) in nodes(&sent, &Pointer::default()) {
        let is_write_only = |name: &Segment| {
            let mut holders = shapes(Outline::borrowed::<A>(), &path.parent());
            holders.any(|shape| shape.member(&name.text()).is_some_and(|member| member.write_only))
        };
        if path.resolve(&held).is_none() && path.0.last().is_some_and(is_write_only) {
            held = with(&held, &path, Some(value.clone()));
        }
    }
    held
}

fn evidenced<A: Action>(checked: &Checked<A>) -> Vec<Pointer> {
    let evidence = checked.evidence();
    let mut all: Vec<_> = evidence.found().iter().map(|found| found.path().clone()).collect();
    for cited in evidence.citations() {
        all.extend(cited.is_compared().then(|| cited.path().clone()));
        match cited.path().starts_with(&cited.holder()) {
            true => all.extend(citation::KEYS.map(|key| cited.holder().join(Segment::key(key)))),
            false => all.push(cited.holder()),
        }
    }
    all
}
