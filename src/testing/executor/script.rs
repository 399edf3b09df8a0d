//! Sequences of things that happen to one operation.

use proptest::prelude::Strategy;
use proptest::sample::select;

/// Steps in a random sequence.
const MAX_STEPS: usize = 8;
/// How many of a call's first points a random interruption chooses from. The systematic ones try all.
const RANDOM_POINTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Which {
    Example,
    Rival,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Submit(Which),
    /// The example after a repair, which needs review even if the action waives it.
    SubmitRepaired,
    /// Approves the newest review.
    Approve,
    /// The same, but the decision arrives after it has expired.
    ApproveLate,
    /// Approves the oldest review, as from a page that was left open.
    ApproveOldest,
    /// Delivers the last approval again.
    Redeliver,
    Decline,
    /// Turns the newest review into the other proposal.
    Edit,
    /// Lets every approval expire, and whatever else is kept only for a time.
    Wait,
    /// One of the application's changes to the facts.
    Move(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interruption {
    Crash,
    Meanwhile(Event),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScriptedEvent {
    pub event: Event,
    /// What happens at the call's nth point, if it gets that far.
    pub interruption: Option<(usize, Interruption)>,
}

impl From<Event> for ScriptedEvent {
    fn from(event: Event) -> Self {
        Self { event, interruption: None }
    }
}

impl ScriptedEvent {
    /// Whether the example can still be carried out after this.
    pub fn is_harmless(self) -> bool {
        let is_harmless = |event| {
            use Event::{Approve, Redeliver, Submit, SubmitRepaired};
            matches!(event, Submit(Which::Example) | SubmitRepaired | Approve | Redeliver)
        };
        is_harmless(self.event)
            && !matches!(self.interruption, Some((_, Interruption::Meanwhile(e))) if !is_harmless(e))
    }

    pub fn moves_facts(self) -> bool {
        matches!(self.event, Event::Move(_))
            || matches!(self.interruption, Some((_, Interruption::Meanwhile(Event::Move(_)))))
    }
}

/// How each sequence ends: what waits is approved, and the example is sent once more.
pub(super) const RETRY: [Event; 3] =
    [Event::Approve, Event::Submit(Which::Example), Event::Approve];

/// Ways to each state that an operation can be in.
pub(super) const OPENINGS: [&[Event]; 4] = [
    &[],
    &[Event::SubmitRepaired],
    &[Event::SubmitRepaired, Event::Edit],
    &[Event::SubmitRepaired, Event::Approve],
];

pub(super) fn events(moves: usize) -> Vec<Event> {
    use Event::*;
    let submissions = [Submit(Which::Example), Submit(Which::Rival), SubmitRepaired];
    let others = [Approve, ApproveLate, ApproveOldest, Redeliver, Decline, Edit, Wait];
    submissions.into_iter().chain(others).chain((0..moves).map(Move)).collect()
}

/// A call reads its clock once, so time does not pass inside it.
pub(super) fn interruptions(moves: usize) -> Vec<Interruption> {
    use Event::*;
    let calls = [Submit(Which::Example), Submit(Which::Rival), Approve, Decline, Edit];
    let meanwhile = calls.into_iter().chain((0..moves).map(Move)).map(Interruption::Meanwhile);
    [Interruption::Crash].into_iter().chain(meanwhile).collect()
}

pub(super) fn random(moves: usize) -> impl Strategy<Value = Vec<ScriptedEvent>> {
    // Little happens without a proposal and an approval, so those come up more often.
    let common = [Event::SubmitRepaired, Event::Approve].repeat(2);
    let crashes = vec![Interruption::Crash; 3];
    let interruption = (0..RANDOM_POINTS, select([crashes, interruptions(moves)].concat()));
    let step = (select([events(moves), common].concat()), proptest::option::of(interruption));
    let step = step.prop_map(|(event, interruption)| ScriptedEvent { event, interruption });
    proptest::collection::vec(step, 2..=MAX_STEPS)
}

/// The sequence with one step left out, left uninterrupted, or made a plain submission.
pub(super) fn simpler(steps: &[ScriptedEvent]) -> impl Iterator<Item = Vec<ScriptedEvent>> {
    steps.iter().enumerate().flat_map(move |(at, &step)| {
        let plain = (step.event == Event::SubmitRepaired)
            .then_some(ScriptedEvent { event: Event::Submit(Which::Example), ..step });
        let whole = step.interruption.map(|_| ScriptedEvent::from(step.event));
        [None].into_iter().chain(whole.into_iter().chain(plain).map(Some)).map(move |other| {
            let mut steps = steps.to_vec();
            steps.splice(at..=at, other);
            steps
        })
    })
}
