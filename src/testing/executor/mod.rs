//! A model test of the application's own executor.

mod call;
mod script;
mod system;
mod world;

use std::error::Error;
use std::fmt;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub use self::call::{Call, Crash};
use self::script::{Interruption, OPENINGS, ScriptedEvent};
use self::system::System;
use self::world::{Violation, World};
use super::example::Example;
use super::failure::{Failure, describe};
use crate::action::{Action, Decision, PendingReview};
use crate::contract::{Checked, Request};

/// Runs your executor through retries, crashes, moved facts, expiry, edits, declines and a competing
/// proposal, all under one operation id and each sequence on a new store `S`.
///
/// It requires at most one effect, none that is stale, unapproved or declined, that a crash does
/// not lose the effect, and that a retry after it is not refused. [`facts`](Self::facts), [`effects`](Self::effects), [`submit`](Self::submit)
/// and [`decide`](Self::decide) must be given. `docs/testing-actions.md` has a whole example.
#[must_use]
pub struct ExecutorKit<'a, A: Action, S> {
    system: System<'a, A, S>,
    seed: u64,
    cases: u32,
}

/// How much an [`ExecutorKit`] tried.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExecutorSummary {
    /// Sequences that were played to their end.
    pub sequences: usize,
    /// The names of the places at which a call was crashed.
    pub crashed_at: Vec<&'static str>,
}

impl<'a, A: Action<Facts: Clone>, S> ExecutorKit<'a, A, S> {
    /// `example` and `rival` are two proposals that `principal` may carry out on a store as `open`
    /// makes it. The request needs an operation id.
    pub fn new(
        request: &Request<A>,
        example: impl Example<A>,
        rival: impl Example<A>,
        principal: &'a A::Principal,
        open: impl Fn() -> S + 'a,
    ) -> Self {
        let system = System {
            request: request.clone(),
            principal,
            example: String::from_utf8_lossy(&example.to_json()).into(),
            rival: String::from_utf8_lossy(&rival.to_json()).into(),
            open: Box::new(open),
            facts: None,
            effects: None,
            submit: None,
            decide: None,
            edit: None,
            moves: Vec::new(),
        };
        Self { system, seed: 0, cases: 256 }
    }

    /// Reads the facts for a proposal, as they are now.
    pub fn facts(mut self, read: impl Fn(&S, &A) -> A::Facts + 'a) -> Self {
        self.system.facts = Some(Box::new(read));
        self
    }

    /// Counts how often exactly this proposal has taken effect. Count the effects, not the receipts.
    pub fn effects(mut self, count: impl Fn(&S, &A) -> usize + 'a) -> Self {
        self.system.effects = Some(Box::new(count));
        self
    }

    /// Takes a proposal as far as it goes, and gives its review if it waits for one.
    pub fn submit(
        mut self,
        submit: impl Fn(&S, Checked<A>, &Call) -> Result<Option<PendingReview>, Box<dyn Error>> + 'a,
    ) -> Self {
        self.system.submit = Some(Box::new(submit));
        self
    }

    /// Acts on an approval or a decline of the review that the reviewer saw. `Ok` for a decline says
    /// that the operation has ended.
    pub fn decide(
        mut self,
        decide: impl Fn(&S, &PendingReview, &Decision, &Call) -> Result<(), Box<dyn Error>> + 'a,
    ) -> Self {
        self.system.decide = Some(Box::new(decide));
        self
    }

    /// Puts a reviewer's JSON in the place of a pending proposal, and gives the new review. An
    /// approval of the old one must then have no effect. Without this, no edit is tried.
    pub fn edit(
        mut self,
        edit: impl Fn(&S, &PendingReview, &str, &Call) -> Result<PendingReview, Box<dyn Error>> + 'a,
    ) -> Self {
        self.system.edit = Some(Box::new(edit));
        self
    }

    /// Adds a way in which the facts move. Give one that makes `verify` refuse, such as closing the
    /// ticket, and one that does not, such as a new revision.
    pub fn moves(mut self, name: &'a str, change: impl Fn(&S) + 'a) -> Self {
        self.system.moves.push((name, Box::new(change)));
        self
    }

    /// Sets the seed. It is 0 unless you set it, so that a run in CI repeats.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the number of random sequences, which is 256 otherwise. Before them, each call is
    /// interrupted in each way at each of its places.
    pub fn with_cases(self, cases: u32) -> Self {
        Self { cases, ..self }
    }

    /// Runs the tests.
    ///
    /// # Errors
    ///
    /// The first rule that is broken, with the shortest sequence found to break it.
    pub fn run(&self) -> Result<ExecutorSummary, Failure> {
        self.require_setup()?;
        let mut summary = ExecutorSummary::default();
        self.systematic(&mut summary)?;
        let config = Config { rng_seed: RngSeed::Fixed(self.seed), ..Config::default() };
        let (mut runner, random) =
            (TestRunner::new(config), script::random(self.system.moves.len()));
        for tree in (0..self.cases).filter_map(|_| random.new_tree(&mut runner).ok()) {
            self.hold(tree.current(), &mut summary)?;
        }
        Ok(summary)
    }

    fn require_setup(&self) -> Result<(), Failure> {
        let System { request, example, rival, principal, .. } = &self.system;
        let refuse = |input: &str, expected: &str, actual: &str| {
            Failure::new("the kit's setup", input.as_bytes(), expected, actual)
        };
        let System {
            facts: Some(facts), effects: Some(_), submit: Some(_), decide: Some(_), ..
        } = &self.system
        else {
            let expected = "closures for `facts`, `effects`, `submit` and `decide`";
            return Err(refuse(example, expected, "not all of them"));
        };
        let store = (self.system.open)();
        let digest = |json: &String| {
            let checked = request.check(json).and_then(|checked| {
                let facts = facts(&store, checked.proposal());
                checked.verify(facts)?.authorize(principal)
            });
            let refused = |r| refuse(json, "an allowed proposal", &describe::<A>(&Err(r)));
            checked.map(|authorized| authorized.checked().digests().proposal).map_err(refused)
        };
        match digest(example)? == digest(rival)? {
            true => {
                Err(refuse(rival, "a rival that differs from the example", "the same proposal"))
            }
            false => Ok(()),
        }
    }

    /// From each state, each event: whole, and then interrupted at each place that it reached.
    fn systematic(&self, summary: &mut ExecutorSummary) -> Result<(), Failure> {
        let moves = self.system.moves.len();
        let has_edit = |events: &[_]| events.contains(&script::Event::Edit);
        for opening in OPENINGS.into_iter().filter(|o| self.system.edit.is_some() || !has_edit(o)) {
            for event in script::events(moves) {
                let steps = |interruption| {
                    let opening = opening.iter().copied().map(ScriptedEvent::from);
                    opening.chain([ScriptedEvent { event, interruption }]).collect::<Vec<_>>()
                };
                self.hold(steps(None), summary)?;
                let points = World::new(&self.system).play(&steps(None));
                for (at, point) in points.into_iter().enumerate() {
                    let possible = |&how: &_| point.is_unlocked || how == Interruption::Crash;
                    for how in script::interruptions(moves).into_iter().filter(possible) {
                        self.hold(steps(Some((at, how))), summary)?;
                    }
                    if !summary.crashed_at.contains(&point.name) {
                        summary.crashed_at.push(point.name);
                    }
                }
            }
        }
        Ok(())
    }

    fn play(&self, steps: &[ScriptedEvent]) -> Result<(), Violation> {
        let world = World::new(&self.system);
        world.play(steps);
        world.finish(steps)
    }

    fn hold(
        &self,
        mut steps: Vec<ScriptedEvent>,
        summary: &mut ExecutorSummary,
    ) -> Result<(), Failure> {
        summary.sequences += 1;
        let Err(mut violation) = self.play(&steps) else { return Ok(()) };
        loop {
            let failing = |steps: Vec<_>| self.play(&steps).err().map(|broken| (steps, broken));
            let Some(simpler) = script::simpler(&steps).find_map(failing) else { break };
            (steps, violation) = simpler;
        }
        let Violation { what, expected, story } = violation;
        let failure = Failure::new("the executor", story.join("; ").as_bytes(), expected, what);
        Err(Failure { seed: Some(self.seed), ..failure })
    }
}

impl<A: Action, S> fmt::Debug for ExecutorKit<'_, A, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExecutorKit")
            .field("seed", &self.seed)
            .field("cases", &self.cases)
            .finish_non_exhaustive()
    }
}
