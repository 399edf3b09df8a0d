//! The one rule: a proposal must be the example, be stopped, or differ from it only as declared.

use serde_json::Value;

use super::allowed::{AllowedChange, Comparison, Declarations, Differences, Undeclared, number};
use super::changes::{Change, Changes, apply};
use super::trial::{Bug, Case, Outcome, Passed, Stop};
use crate::action::{Action, Caller};
use crate::contract::Request;
use crate::rejection::{Pointer, Rejection};
use crate::schema::Outline;
use crate::testing::failure::{Failure, describe, shown};
use crate::testing::paths::{covers, list, matching, pattern_of, scalars};

pub(super) enum Verdict<A: Action> {
    /// It is no value of the type.
    Invalid,
    Stopped(Stop),
    /// It passed, and differs from the example at these declared paths, if at all.
    Allowed(Box<Passed<A>>, Vec<Pointer>),
    Unguarded(Unguarded),
}

/// A proposal that passed with changes that are not declared.
pub(super) struct Unguarded {
    pub differences: Differences,
    /// As it was sent, and as it was compared.
    document: Value,
    values: Value,
    /// The example's sources do not state it.
    is_restated: bool,
}

pub(super) struct Judge<'j, A: Action> {
    pub case: &'j Case<'j, A>,
    pub changes: Changes<'j, A>,
    pub example: Passed<A>,
}

impl<'j, A: Action<Facts: Clone>> Judge<'j, A> {
    /// Requires that the example is allowed and denied as the test says.
    pub fn new(
        case: &'j Case<'j, A>,
        changes: Changes<'j, A>,
        json: &[u8],
    ) -> Result<Self, Failure> {
        let fail =
            |test: &str, expected: &str, actual: String| Failure::new(test, json, expected, actual);
        let refused = |rejection| fail("the example", "passed", describe::<A>(&Err(rejection)));
        let example = match case.run(&case.request, json, &|_| {}, None) {
            Ok(Outcome::Passed(passed)) => *passed,
            Ok(Outcome::Invalid(rejection) | Outcome::Refused(rejection)) => {
                return Err(refused(rejection));
            }
            Err(Bug { what, expected, actual }) => return Err(fail(&what, &expected, actual)),
        };
        for (principal, code) in case.allowed.iter().zip(&example.allowed) {
            if let Some(code) = code {
                let test = format!("`authorize` refuses the allowed {:?}", principal.caller_id());
                return Err(fail(&test, "passed", format!("stage authorization, with {code}")));
            }
        }
        if let Some(((principal, _), _)) =
            case.denied.iter().zip(&example.denied).find(|(_, code)| code.is_none())
        {
            let test = format!("`authorize` lets in the denied {:?}", principal.caller_id());
            return Err(fail(&test, "stage authorization", "passed".into()));
        }
        case.through_the_chain(json).map_err(refused)?;
        Ok(Self { case, changes, example })
    }

    /// The document with these changes, and with each derived value that they leave alone made anew.
    pub fn changed(&self, document: &Value, changes: &[Change]) -> Value {
        let mut changed = apply(document, changes);
        for (pattern, allowed) in &self.changes.declarations.0 {
            if let AllowedChange::Derived(derive) = allowed
                && !changes.iter().any(|change| covers(pattern, &change.path))
                && let Some(derived) = derive(&changed)
            {
                let places = matching(&derived, pattern).into_iter();
                let changes = places.map(|(path, value)| Change::to(&path, value.clone()));
                changed = apply(&changed, &changes.collect::<Vec<_>>());
            }
        }
        changed
    }

    pub fn verdict(&self, document: &Value) -> Result<Verdict<A>, Failure> {
        self.verdict_under(&self.case.request, &|_| {}, document)
    }

    /// The verdict beside other sources, or after a change to the facts.
    pub fn verdict_under(
        &self,
        request: &Request<A>,
        change_facts: &dyn Fn(&mut A::Facts),
        document: &Value,
    ) -> Result<Verdict<A>, Failure> {
        let (json, example) = (document.to_string(), &self.example);
        let fail = |Bug { what, expected, actual }| {
            let changed = self.compare(&Declarations::default(), &example.sent, document, document);
            let test = match changed.paths() {
                paths if paths.is_empty() => what,
                paths => format!("{what}, after a change at {}", list(&paths)),
            };
            Failure::new(test, json.as_bytes(), expected, actual)
        };
        let outcome = self.case.run(request, json.as_bytes(), change_facts, Some(example));
        let new = match outcome.map_err(fail)? {
            Outcome::Invalid(_) => return Ok(Verdict::Invalid),
            Outcome::Refused(rejection) => {
                let codes = rejection.findings().iter().map(|finding| finding.code());
                return Ok(Verdict::Stopped(Stop::Refused(codes.collect())));
            }
            Outcome::Passed(new) => new,
        };
        if new.is_flagged_beside(example) {
            return Ok(Verdict::Stopped(Stop::Flagged));
        }
        let declarations = self.changes.declarations;
        let differences = self.compare(declarations, &example.values, &new.values, document);
        let is_free = |path| declarations.covering(path).any(|a| matches!(a, AllowedChange::Free));
        // A change that hands the case to someone else, such as to their own account, is theirs to make.
        if new.is_authorized() || differences.paths().iter().all(is_free) {
            self.require_denied(&new).map_err(fail)?;
        }
        Ok(match new.stop_beside(example) {
            Some(stop) => Verdict::Stopped(stop),
            None if differences.undeclared.is_empty() => {
                Verdict::Allowed(new, differences.declared)
            }
            None => {
                let Passed { values, is_restated, .. } = *new;
                let document = document.clone();
                Verdict::Unguarded(Unguarded { differences, document, values, is_restated })
            }
        })
    }

    fn compare(
        &self,
        declarations: &Declarations,
        example: &Value,
        proposal: &Value,
        sent: &Value,
    ) -> Differences {
        let outline = Outline::borrowed::<A>();
        Comparison { outline, declarations, example, proposal, sent }.differences()
    }

    fn require_denied(&self, new: &Passed<A>) -> Result<(), Bug> {
        for (&(principal, is_always), code) in self.case.denied.iter().zip(&new.denied) {
            if is_always && code.is_none() {
                return Err(Bug {
                    what: format!("`authorize` lets in the denied {:?}", principal.caller_id()),
                    expected: "stage authorization; if they may do this and not the example, \
                               name them with `.denies_example(..)`"
                        .into(),
                    actual: "passed".into(),
                });
            }
        }
        Ok(())
    }

    /// Requires that the example obeys the rule with all these changes. A failure shows only those
    /// that it needs.
    pub fn require(&self, changes: &[Change]) -> Result<(), Failure> {
        let judge =
            |changes: &[Change]| match self.verdict(&self.changed(&self.example.sent, changes))? {
                Verdict::Unguarded(unguarded) => Err(unguarded.failure_of_mixture()),
                _ => Ok(()),
            };
        let Err(mut failure) = judge(changes) else { return Ok(()) };
        let mut needed = changes.to_vec();
        for at in (0..changes.len()).rev() {
            let mut fewer = needed.clone();
            fewer.remove(at);
            if let Err(smaller) = judge(&fewer) {
                (needed, failure) = (fewer, smaller);
            }
        }
        Err(failure)
    }

    /// Requires that both ends of each declared range pass.
    pub fn require_ranges(&self) -> Result<(), Failure> {
        for (path, value) in scalars(&self.example.values, &Pointer::default()) {
            let is_number = number(Outline::borrowed::<A>(), &path, value).is_some();
            for allowed in self.changes.declarations.covering(&path).filter(|_| is_number) {
                let AllowedChange::Within(range) = allowed else { continue };
                for end in [*range.start(), *range.end()] {
                    let spelled =
                        if value.is_string() { end.to_string().into() } else { end.into() };
                    let document = self.changed(&self.example.sent, &[Change::to(&path, spelled)]);
                    self.verdict(&document)?;
                    if let Some(actual) = self.refusal(&document) {
                        let test = format!("{end} is refused at {path}, and is within its range");
                        return Err(Failure::new(
                            test,
                            document.to_string().as_bytes(),
                            "passed",
                            actual,
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    /// Why a proposal is refused. A flag or a review is no refusal.
    fn refusal(&self, document: &Value) -> Option<String> {
        let (case, json) = (self.case, document.to_string());
        let words = |rejection: Rejection| Some(describe::<A>(&Err(rejection)));
        match case.run(&case.request, json.as_bytes(), &|_| {}, Some(&self.example)).ok()? {
            Outcome::Invalid(rejection) | Outcome::Refused(rejection) => words(rejection),
            Outcome::Passed(passed) => {
                (!passed.is_authorized()).then(|| "stage authorization".into())
            }
        }
    }
}

impl Unguarded {
    /// The failure for the changes in `all`, of which this proposal shows the first.
    pub fn failure(&self, all: &[Undeclared]) -> Failure {
        let paths = list(all.iter().map(|one| &one.path));
        let mut declarations: Vec<_> = all.iter().map(|one| &*one.declaration).collect();
        declarations.dedup();
        let first = all.first().map(|one| one.path.clone()).unwrap_or_default();
        let value = first.resolve(&self.values).map_or("no value".into(), shown);
        let stated = if self.is_restated { ", once a source states it" } else { "" };
        Failure::new(
            format!("an unguarded value at {paths}"),
            self.document.to_string().as_bytes(),
            format!(
                "a refusal or a flag; if this may pass, declare `{}`, or `free` if anything may",
                declarations.concat()
            ),
            format!("passed with {value} at {}{stated}", list([&first])),
        )
    }

    /// The same where the change passes only beside others.
    fn failure_of_mixture(&self) -> Failure {
        let Differences { declared, undeclared } = &self.differences;
        let mut failure = self.failure(undeclared);
        failure.test += &when(declared, &self.values);
        if let Some((own, other)) = undeclared.first().zip(declared.first()) {
            failure.expected = format!("a refusal or a flag{}", or_depends(&own.path, other));
        }
        failure
    }
}

/// The values at these paths, as in ", when /late is true". It is empty for no path.
pub(super) fn when(paths: &[Pointer], values: &Value) -> String {
    let of = |path| {
        let value = Pointer::resolve(path, values).map_or("left out".into(), shown);
        format!("{} is {value}", list([path]))
    };
    let all: Vec<_> = paths.iter().map(of).collect();
    if all.is_empty() { String::new() } else { format!(", when {}", all.join(" and ")) }
}

pub(super) fn or_depends(path: &Pointer, other: &Pointer) -> String {
    let [path, other] = [path, other].map(|path| pattern_of(path).exact());
    format!("; if the check is meant to differ then, declare `.depends_on({path:?}, {other:?})`")
}
