//! What one changed proposal shows.

use serde_json::Value;

use super::changes::{Change, Changes, apply};
use super::difference::{Difference, differences};
use super::leeway::{Comparison, Leeway};
use super::paths::{covers, list, nodes, scalars};
use super::trial::{Bug, Case, Outcome, Passed, Stop};
use crate::action::{Action, Caller};
use crate::rejection::Pointer;
use crate::schema::Outline;
use crate::testing::failure::{Failure, describe};

pub(super) enum Verdict {
    Invalid,
    /// It was refused or flagged, or sent to a review that the other was spared.
    Stopped(Stop),
    Allowed(Passed),
    Unguarded(Vec<Pointer>),
}

pub(super) struct Judge<'j, A: Action> {
    pub case: &'j Case<'j, A>,
    pub changes: Changes<'j, A>,
    /// As it was sent.
    pub example: Value,
    pub passed: Passed,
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
        let passed = match case.try_out(json, &Value::Null) {
            Ok(Outcome::Passed(passed)) => passed,
            Ok(Outcome::Invalid(rejection) | Outcome::Refused(rejection)) => {
                return Err(fail("the example", "passed", describe::<A>(&Err(rejection))));
            }
            Err(Bug { what, expected, actual }) => return Err(fail(&what, &expected, actual)),
        };
        for (principal, code) in case.allowed.iter().zip(&passed.allowed) {
            if let Some(code) = code {
                let test = format!("`authorize` refuses the allowed {:?}", principal.caller_id());
                return Err(fail(&test, "passed", format!("stage authorization, with {code}")));
            }
        }
        if let Some(((principal, _), _)) =
            case.denied.iter().zip(&passed.denied).find(|(_, code)| code.is_none())
        {
            let test = format!("`authorize` lets in the denied {:?}", principal.caller_id());
            return Err(fail(&test, "stage authorization", "passed".into()));
        }
        let example = case
            .through_the_chain(json)
            .map_err(|rejection| fail("the example", "passed", describe::<A>(&Err(rejection))))?;
        Ok(Self { case, changes, example, passed })
    }

    /// The document with these changes, and with each derived value that they leave alone made anew.
    pub fn changed(&self, document: &Value, changes: &[Change]) -> Value {
        let mut changed = apply(document, changes);
        for (pattern, leeway) in self.changes.declared {
            if let Leeway::Derived(derive) = leeway
                && !changes.iter().any(|change| covers(pattern, &change.path))
                && let Some(derived) = derive(&changed)
            {
                let mut places = nodes(&derived, &Pointer::default());
                places.retain(|(path, _)| path.0.len() == pattern.0.len() && covers(pattern, path));
                let change =
                    |(path, value): (_, &Value)| Change { path, value: Some(value.clone()) };
                changed = apply(&changed, &places.into_iter().map(change).collect::<Vec<_>>());
            }
        }
        changed
    }

    /// Puts back each of the example's values that the failure does not depend on.
    pub fn shrink(&self, document: &Value, mut failure: Failure) -> Failure {
        let mut smallest = document.clone();
        let all = differences(Outline::borrowed::<A>(), &self.example, document);
        // A variant goes back only as a whole, with what holds its members.
        let places = all.into_iter().flat_map(|Difference { path, .. }| [path.parent(), path]);
        for path in places {
            let value = path.resolve(&self.example).cloned();
            let smaller = apply(&smallest, &[Change { path, value }]);
            if let Err(still) = self.verdict(&self.passed, &smaller) {
                (smallest, failure) = (smaller, still);
            }
        }
        failure
    }

    /// Judges `document` as a change of `old`, a proposal that is allowed.
    pub fn verdict(&self, old: &Passed, document: &Value) -> Result<Verdict, Failure> {
        let (outline, json) = (Outline::borrowed::<A>(), document.to_string());
        let fail = |Bug { what, expected, actual }| {
            let changed = differences(outline, &self.example, document);
            let test =
                format!("{what}, after a change at {}", list(changed.iter().map(|d| &d.path)));
            Failure::new(test, json.as_bytes(), expected, actual)
        };
        let new = match self.case.try_out(json.as_bytes(), &self.example).map_err(fail)? {
            Outcome::Invalid(_) => return Ok(Verdict::Invalid),
            Outcome::Refused(rejection) => {
                let codes = rejection.findings().iter().map(|finding| finding.code());
                return Ok(Verdict::Stopped(Stop::Refused(codes.collect())));
            }
            Outcome::Passed(new) => new,
        };
        let differences = differences(outline, &old.json, &new.json);
        let Changes { declared, known, .. } = self.changes;
        let comparison =
            Comparison { outline, declared, known, old, new: &new, differences: &differences };
        if comparison.is_flagged() {
            return Ok(Verdict::Stopped(Stop::Flagged));
        }
        // A change that hands the case to someone else, such as to their own account, is theirs to make.
        if new.is_authorized() || comparison.is_all_free() {
            self.require_denied(&new).map_err(fail)?;
        }
        if let Some(stop) = new.stop_beside(old) {
            return Ok(Verdict::Stopped(stop));
        }
        let unguarded = comparison.unguarded();
        Ok(if unguarded.is_empty() { Verdict::Allowed(new) } else { Verdict::Unguarded(unguarded) })
    }

    fn require_denied(&self, new: &Passed) -> Result<(), Bug> {
        let answers = self.passed.denied.iter().zip(&new.denied);
        for (&(principal, is_always), answers) in self.case.denied.iter().zip(answers) {
            if let (true, (Some(code), None)) = (is_always, answers)
                && !self.is_a_limit(new, code)
            {
                return Err(Bug {
                    what: format!("`authorize` lets in the denied {:?}", principal.caller_id()),
                    expected: "stage authorization, unless it is named with `denies_example`"
                        .into(),
                    actual: "passed".into(),
                });
            }
        }
        Ok(())
    }

    /// Whether some other value of a changed number gets an allowed principal the same refusal. Each
    /// principal then has a limit, and the denied one's is only lower.
    fn is_a_limit(&self, new: &Passed, code: &str) -> bool {
        let changed = differences(Outline::borrowed::<A>(), &self.passed.json, &new.json);
        let numbers = changed.iter().flat_map(|change| scalars(change.old, &change.path));
        let mut others = numbers.filter(|(_, old)| old.is_number()).flat_map(|(path, old)| {
            let others = self.changes.plain(Some(old), &path).into_iter();
            others.map(move |value| Change { path: path.clone(), value: Some(value) })
        });
        others.any(|other| {
            self.case.is_refused_as(&apply(&self.example, &[other]), &self.example, code)
        })
    }

    /// Requires that both ends of each declared range pass.
    pub fn require_ranges(&self) -> Result<(), Failure> {
        let mut numbers = scalars(&self.example, &Pointer::default());
        numbers.retain(|(_, value)| value.is_number());
        for (pattern, leeway) in self.changes.declared {
            let Leeway::Within(range) = leeway else { continue };
            for (path, _) in numbers.iter().filter(|(path, _)| covers(pattern, path)) {
                for end in [*range.start(), *range.end()] {
                    let change = Change { path: path.clone(), value: Some(end.into()) };
                    let document = self.changed(&self.example, &[change]);
                    self.verdict(&self.passed, &document)?;
                    let json = document.to_string();
                    let actual = match self.case.try_out(json.as_bytes(), &self.example) {
                        Ok(Outcome::Passed(passed)) if passed.is_authorized() => continue,
                        Ok(Outcome::Invalid(r) | Outcome::Refused(r)) => describe::<A>(&Err(r)),
                        _ => "stage authorization".into(),
                    };
                    let test = format!("{end} is refused at {path}, and is within its range");
                    return Err(Failure::new(test, json.as_bytes(), "passed", actual));
                }
            }
        }
        Ok(())
    }
}

/// A value for a message.
pub(super) fn shown(value: &Value) -> String {
    crate::printable::printable(&value.to_string(), 200).to_string()
}

/// The failure for all `paths`, with a document in which the first of them changed.
pub(super) fn unguarded(paths: &[Pointer], document: &Value) -> Failure {
    let first = paths.first().cloned().unwrap_or_default();
    let value = first.resolve(document).map_or("no value".into(), shown);
    Failure::new(
        format!("an unguarded value at {}", list(paths)),
        document.to_string().as_bytes(),
        "a refusal or a flag; if other values may pass, say so with `free`, `within`, `may_be` or `any_order`",
        format!("passed with {value} at {}", list([&first])),
    )
}
