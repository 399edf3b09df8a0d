//! Takes one proposal through `rules`, `verify` and `authorize`, and watches each.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde_json::Value;

use super::sources::{stating, unstated};
use crate::action::Action;
use crate::contract::{Checked, Findings, Request};
use crate::rejection::{Pointer, Rejection, Segment, Stage};
use crate::schema::{Outline, citation};
use crate::testing::paths::{declared, nodes, put, shapes};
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

pub(super) enum Outcome<A: Action> {
    /// It is no value of the type.
    Invalid(Rejection),
    Refused(Rejection),
    Passed(Box<Passed<A>>),
}

/// A proposal that got through `verify`.
pub(super) struct Passed<A: Action> {
    pub sent: Value,
    /// As the type holds it, so that two spellings of one value are alike, and without its quotes.
    pub values: Value,
    /// The proposal beside sources that state it, if the kit could word those.
    pub stated: Option<Checked<A>>,
    /// The request's own sources do not state it.
    pub is_restated: bool,
    /// The path and the code of each flag that `rules` or `verify` raised.
    pub flags: Vec<(Pointer, String)>,
    pub needs_review: bool,
    /// For each allowed principal, the code that it was refused with.
    pub allowed: Vec<Option<&'static str>>,
    /// The same for each denied one.
    pub denied: Vec<Option<&'static str>>,
}

impl<A: Action> Passed<A> {
    pub fn is_authorized(&self) -> bool {
        self.allowed.is_empty() || self.allowed.contains(&None)
    }

    /// Whether a rule shows a person something that the example does not have.
    pub fn is_flagged_beside(&self, example: &Self) -> bool {
        let is_changed = |path: &Pointer| {
            !path.0.is_empty() && path.resolve(&self.values) != path.resolve(&example.values)
        };
        self.flags.iter().any(|flag| !example.flags.contains(flag) || is_changed(&flag.0))
    }

    /// What keeps it from going as far as the example does, flags aside.
    pub fn stop_beside(&self, example: &Self) -> Option<Stop> {
        match self.is_authorized() {
            true => (self.needs_review && !example.needs_review).then_some(Stop::Reviewed),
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
    /// Runs a proposal as it would run if a source stated its values. `example` is `None` for the
    /// example itself.
    pub fn run(
        &self,
        request: &Request<A>,
        json: &[u8],
        change_facts: &dyn Fn(&mut A::Facts),
        example: Option<&Passed<A>>,
    ) -> Result<Outcome<A>, Bug> {
        let usual = example.map_or(&Value::Null, |example| &example.sent);
        let context = request.context();
        let rules = |proposal: &A| {
            Self::require_paths("`rules`", |findings| proposal.rules(context, findings))
        };
        // A stray path or a panic of `rules` is to be named as such, so they run once more alone.
        let rules_alone =
            || watch("decoding", || A::LIMITS.decode::<A>(json))?.iter().try_for_each(rules);
        let mut checked = match watch("`references` or a comparison", || request.check(json)) {
            Ok(Ok(checked)) => checked,
            Ok(Err(rejection)) if rejection.stage() <= Stage::Schema => {
                return Ok(Outcome::Invalid(rejection));
            }
            Ok(Err(rejection)) => {
                return rules_alone().and(Self::refused(rejection, json, usual));
            }
            Err(panic) => return rules_alone().and(Err(panic)),
        };
        rules(checked.proposal())?;
        let mut facts = watch("the loading of facts", || self.facts_for(checked.proposal()))?;
        change_facts(&mut facts);
        // This is `Checked::verify` without its hashes, which would take a third of a run.
        let verify = |findings: &mut Findings| checked.proposal().verify(context, &facts, findings);
        Self::require_paths("`verify`", verify)?;
        let raised = match watch("`verify`", || Findings::of::<A>(Stage::Reference, verify))? {
            Ok(raised) => raised,
            Err(rejection) => return Self::refused(rejection, json, usual),
        };
        let flags = checked.flags().iter().chain(&raised);
        let flags: Vec<_> =
            flags.filter_map(|f| Some((f.path().clone(), f.rule()?.into()))).collect();
        require_items(&flags, json, usual)?;

        let (sent, values) = (checked.to_json(), without_quotes(as_held(&checked), &checked));
        let example = example.and_then(|example| example.stated.as_ref());
        let lacking = example.filter(|example| !unstated(&checked).is_subset(&unstated(example)));
        let mut restated = match lacking {
            Some(example) => watch("a comparison", || stating(&checked, example))?,
            None => None,
        };
        restated.as_mut().unwrap_or(&mut checked).add_flags(raised);
        // Where no source could be worded, the values have the origins that the example's have.
        let evidence = restated.as_ref().or(lacking).unwrap_or(&checked).evidence();
        let ask = |principal: &A::Principal| {
            let fault = || checked.proposal().authorize(principal, &facts, evidence).err();
            watch("`authorize`", fault).map(|fault| fault.map(|fault| fault.code()))
        };
        let mut passed = Passed {
            sent,
            values,
            stated: None,
            is_restated: lacking.is_some(),
            flags,
            needs_review: true,
            allowed: self.allowed.iter().map(|p| ask(p)).collect::<Result<_, _>>()?,
            denied: self.denied.iter().map(|(p, _)| ask(p)).collect::<Result<_, _>>()?,
        };
        if passed.is_authorized() {
            passed.needs_review =
                watch("`needs_review`", || checked.proposal().needs_review(&facts))?;
        }
        passed.stated = if passed.is_restated { restated } else { Some(checked) };
        Ok(Outcome::Passed(passed.into()))
    }

    /// Whether the real chain takes the proposal, and can hash its facts.
    pub fn through_the_chain(&self, json: &[u8]) -> Result<(), Rejection> {
        let checked = self.request.check(json)?;
        let facts = self.facts_for(checked.proposal());
        checked.verify(facts).map(drop)
    }

    fn facts_for(&self, proposal: &A) -> A::Facts {
        self.load.as_ref().map_or_else(|| self.facts.clone(), |load| load(proposal))
    }

    fn refused(rejection: Rejection, json: &[u8], example: &Value) -> Result<Outcome<A>, Bug> {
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
            put(&mut held, &path, Some(value.clone()));
        }
    }
    held
}

/// Takes out what only says where a value comes from. Another quote is no other value.
fn without_quotes<A: Action>(mut held: Value, checked: &Checked<A>) -> Value {
    let mut paths = BTreeSet::new();
    for cited in checked.evidence().citations() {
        match cited.path().starts_with(&cited.holder()) {
            true => paths.extend(citation::KEYS.map(|key| cited.holder().join(Segment::key(key)))),
            false => paths.extend([cited.holder()]),
        }
    }
    let mut paths = Vec::from_iter(paths);
    // The last items of a list go first, while the paths to them still hold.
    paths.sort_by_key(|path| Reverse(path.0.last().and_then(Segment::index)));
    paths.iter().for_each(|path| put(&mut held, path, None));
    held
}
