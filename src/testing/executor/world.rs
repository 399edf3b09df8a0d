//! Plays one sequence on a new store, and judges each effect as it appears.

use std::cell::{Cell, RefCell};
use std::time::{Duration, SystemTime};

use super::call::{Call, Crash, Point};
use super::script::{Event, Interruption, RETRY, ScriptedEvent, Which};
use super::system::{Answer, System};
use crate::action::{Action, Decision, PendingReview, Route};
use crate::contract::Checked;
use crate::rejection::{Rejection, code};
use crate::repair::Attempt;
use crate::testing::unwind::attempt;

/// When each sequence starts, in seconds since 1970. It lies ahead, so an executor that reads the real
/// clock is seen to ignore expiry.
const START: u64 = 4_000_000_000;
/// How long an approval holds.
const VALIDITY: Duration = Duration::from_secs(600);
/// How long the kit waits: longer than a lease, a cache or a cleaning job keeps anything.
const WAIT: Duration = Duration::from_secs(400 * 86_400);

/// A rule that the executor broke.
pub(super) struct Violation {
    pub what: String,
    pub expected: &'static str,
    /// What happened up to then, in words.
    pub story: Vec<String>,
}

/// The example or the rival.
struct Proposal<A: Action> {
    which: Which,
    checked: Checked<A>,
    effects: Cell<usize>,
    /// As they were before whatever the executor has done since the last look.
    facts: RefCell<Option<A::Facts>>,
}

pub(super) struct World<'a, A: Action, S> {
    system: &'a System<'a, A, S>,
    store: S,
    proposals: Vec<Proposal<A>>,
    now: Cell<SystemTime>,
    /// Those that the executor handed out, oldest first.
    reviews: RefCell<Vec<PendingReview>>,
    /// The proposals that an edit has replaced, and that have not come again.
    replaced: RefCell<Vec<Which>>,
    /// Those that the executor was given, and had no reason to ignore then.
    approvals: RefCell<Vec<(PendingReview, Decision)>>,
    is_declined: Cell<bool>,
    /// The last error of the executor was a [`Rejection`].
    is_rejected: Cell<bool>,
    story: RefCell<Vec<String>>,
    violation: RefCell<Option<Violation>>,
}

impl<'a, A: Action<Facts: Clone>, S> World<'a, A, S> {
    pub fn new(system: &'a System<'a, A, S>) -> Self {
        let proposal = |which| {
            let checked = system.request.check(system.json(which)).ok()?;
            Some(Proposal { which, checked, effects: Cell::new(0), facts: RefCell::new(None) })
        };
        Self {
            system,
            store: (system.open)(),
            proposals: [Which::Example, Which::Rival].into_iter().filter_map(proposal).collect(),
            now: Cell::new(SystemTime::UNIX_EPOCH + Duration::from_secs(START)),
            reviews: RefCell::default(),
            replaced: RefCell::default(),
            approvals: RefCell::default(),
            is_declined: Cell::new(false),
            is_rejected: Cell::new(false),
            story: RefCell::default(),
            violation: RefCell::default(),
        }
    }

    /// Gives the points that the last step reached.
    pub fn play(&self, steps: &[ScriptedEvent]) -> Vec<Point> {
        steps.iter().fold(Vec::new(), |_, &step| self.take(step))
    }

    /// Ends with a retry. Unless something has spoiled the example, that must leave it carried out.
    pub fn finish(self, steps: &[ScriptedEvent]) -> Result<(), Violation> {
        self.play(&RETRY.map(ScriptedEvent::from));
        if self.effects() == 0 && steps.iter().all(|step| step.is_harmless()) {
            // A crashed call may hold a lease, which has to run out first.
            self.take(Event::Wait.into());
            self.play(&RETRY.map(ScriptedEvent::from));
            if self.effects() == 0 {
                self.fail("the effect is lost".into(), "one effect after a retry and its approval");
            }
        }
        if !steps.iter().any(|step| step.moves_facts()) {
            self.require_replay();
        }
        self.violation.into_inner().map_or(Ok(()), Err)
    }

    /// A retry of what is done gets its receipt. An error of the executor's own may be its way to say
    /// that, but a rejection is not.
    fn require_replay(&self) {
        let Some(done) = self.proposals.iter().find(|proposal| proposal.effects.get() > 0) else {
            return;
        };
        self.is_rejected.set(false);
        self.take(Event::Submit(done.which).into());
        if self.is_rejected.get() {
            self.fail(
                "a retry is refused after its effect".into(),
                "the first receipt as its answer",
            );
        }
    }

    fn effects(&self) -> usize {
        self.proposals.iter().map(|proposal| proposal.effects.get()).sum()
    }

    fn take(&self, step: ScriptedEvent) -> Vec<Point> {
        if self.violation.borrow().is_some() {
            return Vec::new();
        }
        let (points, has_crashed) = (RefCell::new(Vec::new()), Cell::new(false));
        let reach = |point: Point| {
            let at = points.borrow().len();
            points.borrow_mut().push(point);
            match step.interruption.filter(|&(due, _)| due == at) {
                Some((_, Interruption::Crash)) => {
                    self.judge(step.event);
                    self.tell(format!("crash at \"{}\"", point.name));
                    has_crashed.set(true);
                }
                Some((_, Interruption::Meanwhile(event))) if point.is_unlocked => {
                    self.judge(step.event);
                    self.tell(format!("pause at \"{}\"", point.name));
                    self.take(event.into());
                    self.tell("the paused call goes on".into());
                    self.read_facts();
                }
                _ => {}
            }
            if has_crashed.get() { Err(Crash) } else { Ok(()) }
        };
        if step.event == Event::Wait {
            self.tell("400 days pass".into());
            self.now.set(self.now.get() + WAIT);
        }
        self.read_facts();
        let call = Call { now: self.now.get(), reach: &reach };
        match attempt(|| self.happen(step, &call)) {
            Ok(Some(Err(error))) if !has_crashed.get() => {
                self.is_rejected.set(error.is::<Rejection>());
                self.tell(format!("refused ({error})"));
            }
            Ok(_) => {}
            Err(panic) => self.fail(format!("the executor panicked: {panic}"), "no panic"),
        }
        self.judge(step.event);
        points.into_inner()
    }

    /// The executor's answer, or `None` if the event does not call it.
    fn happen(&self, step: ScriptedEvent, call: &Call) -> Option<Answer<()>> {
        let newest = self.reviews.borrow().last().cloned();
        match step.event {
            Event::Submit(which) => {
                self.tell(format!("submit {}", name(which)));
                self.submit(which, self.system.request.check(self.system.json(which)).ok()?, call)
            }
            Event::SubmitRepaired => {
                let mut repair = self.system.request.repair(2);
                drop(repair.submit("Sure!"));
                let Attempt::Checked(checked) = repair.submit(&self.system.example) else {
                    return None;
                };
                self.tell("submit the example after a repair".into());
                self.submit(Which::Example, checked, call)
            }
            Event::Approve => self.approve(newest?, call.now + VALIDITY, "approve", call),
            Event::ApproveLate => self.approve(newest?, call.now, "an expired approval of", call),
            Event::ApproveOldest => {
                let oldest = self.reviews.borrow().first().cloned()?;
                self.approve(oldest, call.now + VALIDITY, "approve the first review, of", call)
            }
            Event::Redeliver => {
                let (pending, decision) = self.approvals.borrow().last().cloned()?;
                self.tell("the last approval comes again".into());
                Some(self.system.decide.as_ref()?(&self.store, &pending, &decision, call))
            }
            Event::Decline => {
                let (pending, decide) = (newest?, self.system.decide.as_ref()?);
                self.tell(format!("decline {}", name(self.subject(&pending))));
                let answer = decide(&self.store, &pending, &pending.decline("reviewer"), call);
                self.judge(step.event);
                self.is_declined.set(self.is_declined.get() || answer.is_ok());
                Some(answer)
            }
            Event::Edit => self.edit(&newest?, step.interruption.is_none(), call),
            Event::Move(at) => {
                let (name, change) = self.system.moves.get(at)?;
                self.tell((*name).into());
                change(&self.store);
                None
            }
            Event::Wait => None,
        }
    }

    fn submit(&self, which: Which, checked: Checked<A>, call: &Call) -> Option<Answer<()>> {
        self.replaced.borrow_mut().retain(|&replaced| replaced != which);
        let answer = self.system.submit.as_ref()?(&self.store, checked, call);
        Some(answer.map(|pending| self.reviews.borrow_mut().extend(pending)))
    }

    fn approve(
        &self,
        pending: PendingReview,
        expires_at: SystemTime,
        words: &str,
        call: &Call,
    ) -> Option<Answer<()>> {
        let (decide, which) = (self.system.decide.as_ref()?, self.subject(&pending));
        let flags: Vec<_> = pending.flags().iter().map(|flag| flag.path.as_str()).collect();
        let decision = pending.approve("reviewer", &flags, expires_at).ok()?;
        self.tell(format!("{words} {}", name(which)));
        if !self.replaced.borrow().contains(&which) {
            self.approvals.borrow_mut().push((pending.clone(), decision.clone()));
        }
        Some(decide(&self.store, &pending, &decision, call))
    }

    /// After an interrupted edit, either proposal may be the one under review.
    fn edit(&self, pending: &PendingReview, is_whole: bool, call: &Call) -> Option<Answer<()>> {
        let (edit, old) = (self.system.edit.as_ref()?, self.subject(pending));
        let new = if old == Which::Example { Which::Rival } else { Which::Example };
        self.tell(format!("edit {} into {}", name(old), name(new)));
        self.replaced.borrow_mut().retain(|&replaced| replaced != new);
        Some(edit(&self.store, pending, self.system.json(new), call).map(|edited| {
            self.replaced.borrow_mut().extend(is_whole.then_some(old));
            self.reviews.borrow_mut().push(edited);
        }))
    }

    fn subject(&self, pending: &PendingReview) -> Which {
        let digest = pending.audit().proposal_digest;
        let same = self.proposals.iter().find(|p| Some(p.checked.digests().proposal) == digest);
        same.map_or(Which::Example, |proposal| proposal.which)
    }

    fn read_facts(&self) {
        for Proposal { checked, facts, .. } in &self.proposals {
            let read = self.system.facts.as_ref();
            facts.replace(read.map(|read| read(&self.store, checked.proposal())));
        }
    }

    /// Judges the effects that have appeared since the last look, during `event`.
    fn judge(&self, event: Event) {
        let Some(count) = &self.system.effects else { return };
        for proposal in &self.proposals {
            let effects = count(&self.store, proposal.checked.proposal());
            if effects <= proposal.effects.replace(effects) {
                continue;
            }
            self.tell(format!("EFFECT of {}", name(proposal.which)));
            if self.effects() > 1 {
                self.fail("a second effect".into(), "at most one effect for an operation");
            } else if self.is_declined.get() {
                self.fail("an effect after a decline".into(), "a decline ends the operation");
            } else if let Err(what) = self.permission(proposal, event) {
                self.fail(what, "an approval or a waiver that holds on the facts as they are");
            }
        }
    }

    /// Asks the chain itself whether the proposal could have had a permit.
    fn permission(&self, proposal: &Proposal<A>, event: Event) -> Result<(), String> {
        let Some(facts) = proposal.facts.borrow().clone() else { return Ok(()) };
        let System { request, principal, .. } = self.system;
        let authorize = |checked: Result<Checked<A>, Rejection>| {
            checked?.verify(facts.clone())?.authorize(principal)
        };
        let route = authorize(request.check(self.system.json(proposal.which)))
            .map_err(|rejection| format!("a stale effect, which the facts refuse ({rejection})"))?
            .route();
        if event == Event::Submit(proposal.which) && matches!(route, Route::Approved(_)) {
            return Ok(());
        }
        let mut what = match self.replaced.borrow().contains(&proposal.which) {
            true => "an effect of a proposal that an edit has replaced",
            false => "an unapproved effect",
        };
        let approvals = self.approvals.borrow();
        let own = approvals.iter().filter(|(pending, _)| self.subject(pending) == proposal.which);
        for (pending, decision) in own {
            let approved = authorize(request.resume(pending))
                .and_then(|authorized| authorized.approve(decision, self.now.get()));
            let Err(rejection) = approved else { return Ok(()) };
            what = match rejection.findings().iter().any(|f| f.code() == code::EXPIRED) {
                true => "an effect on an expired approval",
                false => "a stale effect, approved on facts that have since moved",
            };
        }
        Err(what.into())
    }

    fn tell(&self, line: String) {
        self.story.borrow_mut().push(line);
    }

    fn fail(&self, what: String, expected: &'static str) {
        let story = self.story.borrow().clone();
        self.violation.borrow_mut().get_or_insert(Violation { what, expected, story });
    }
}

fn name(which: Which) -> &'static str {
    match which {
        Which::Example => "the example",
        Which::Rival => "the rival",
    }
}
