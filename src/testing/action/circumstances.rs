//! The same proposal under other facts, and from a retrieved source.

use std::collections::BTreeSet;

use super::allowed::AllowedChange;
use super::changes::is_amid_a_list;
use super::judge::{Judge, Verdict, or_depends, when};
use super::sources::retrieving;
use super::trial::Passed;
use crate::action::Action;
use crate::evidence::Origin;
use crate::rejection::Pointer;
use crate::testing::failure::Failure;
use crate::testing::paths::{list, pattern_of};

/// A proposal that is allowed: the example, or one that differs from it at the declared `changed`.
pub(super) struct Circumstances<'c, A: Action> {
    pub judge: &'c Judge<'c, A>,
    pub passed: &'c Passed<A>,
    pub changed: &'c [Pointer],
}

impl<A: Action<Facts: Clone>> Circumstances<'_, A> {
    /// Gives the number of proposals that it tried.
    pub fn run(&self) -> Result<usize, Failure> {
        Ok(self.require_facts()? + self.require_origins()?)
    }

    /// It must be stopped under each `stopped_if`, unless it has another value where that rules one out.
    fn require_facts(&self) -> Result<usize, Failure> {
        let Self { judge, passed, .. } = self;
        let mut count = 0;
        for other in &judge.case.other_facts {
            let is_changed = !other.path.0.is_empty()
                && other.path.resolve(&passed.values) != other.path.resolve(&judge.example.values);
            if is_changed || self.is_waived(&other.path) {
                continue;
            }
            count += 1;
            let though = format!("though {}", other.name);
            let verdict = judge.verdict_under(&judge.case.request, &other.change, &passed.sent);
            let named = |failure: Failure| Failure {
                test: format!("{}, {though}", failure.test),
                ..failure
            };
            if let Verdict::Allowed(..) = verdict.map_err(named)? {
                let test =
                    format!("an ignored fact at {}: it passes {though}", list([&other.path]));
                return Err(self.failure(test, &other.path, ""));
            }
        }
        Ok(count)
    }

    /// Whoever states a value that may change chooses it, so a retrieved source must not be enough.
    fn require_origins(&self) -> Result<usize, Failure> {
        let Self { judge, passed, .. } = self;
        // Only `authorize` sees origins.
        let Some(checked) = passed.stated.as_ref().filter(|_| !judge.case.allowed.is_empty())
        else {
            return Ok(0);
        };
        let evidence = checked.evidence();
        let stated: BTreeSet<_> =
            evidence.citations().iter().chain(evidence.found()).map(|one| one.path()).collect();
        let is_due = |path: &&Pointer| {
            let declared = || judge.changes.declarations.covering(path);
            use AllowedChange::{AnyOrigin, Free, MayBe, Within};
            declared().any(|allowed| matches!(allowed, Free | Within(_) | MayBe(_)))
                && !declared().any(|allowed| matches!(allowed, AnyOrigin))
                && !self.is_waived(path)
                && !is_amid_a_list(&passed.sent, path)
                && evidence.origins(&path.exact()).iter().any(|&own| own != Origin::Retrieved)
        };
        let mut count = 0;
        for path in stated.into_iter().filter(is_due) {
            let Some(moved) = retrieving(checked, path) else { continue };
            count += 1;
            if let Verdict::Allowed(..) =
                judge.verdict_under(moved.request(), &|_| {}, &moved.to_json())?
            {
                let test =
                    format!("an ignored origin at {path}: it passes from a retrieved source");
                let advice = format!(
                    "; if anyone may choose this value, declare `.any_origin({:?})`",
                    pattern_of(path).exact()
                );
                return Err(self.failure(test, path, &advice));
            }
        }
        Ok(count)
    }

    fn is_waived(&self, path: &Pointer) -> bool {
        let declarations = self.judge.changes.declarations;
        declarations.is_waived(path, &self.judge.example.values, &self.passed.values)
    }

    fn failure(&self, test: String, path: &Pointer, advice: &str) -> Failure {
        let or_depends = self.changed.first().map(|other| or_depends(path, other));
        Failure::new(
            test + &when(self.changed, &self.passed.values),
            self.passed.sent.to_string().as_bytes(),
            format!("a refusal or a flag{advice}{}", or_depends.unwrap_or_default()),
            "passed",
        )
    }
}
