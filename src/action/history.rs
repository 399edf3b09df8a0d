//! What a toolbox knows of the actions that it has let pass.
//!
//! Each checked action holds a [`Link`] to this history, and its steps report there. So the toolbox
//! learns that a call was parked or carried out, and the application has nothing to tell it.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::Receipt;
use crate::contract::{Checked, Contract, derived_id};
use crate::digest::Digest;
use crate::rejection::{Rejection, Stage, code};

/// Operations that a toolbox remembers. It cannot forget one without letting it happen again, so it
/// refuses any further one. So many take about 1.5 MB to store.
const MOST_OPERATIONS: usize = 4096;

/// Why a [toolbox](crate::tools::Toolbox) sent a call to review. Show it to whoever decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hold {
    /// An equal call was made before, and approving this one carries it out again.
    Repeat,
    /// An earlier call of this tool has needed a person.
    AfterReview,
}

impl Hold {
    /// The reason as a sentence.
    pub const fn message(self) -> &'static str {
        match self {
            Self::Repeat => "The same was asked for before. Approving it does it once more.",
            Self::AfterReview => {
                "An earlier request of this kind needed a decision, so this one does too."
            }
        }
    }
}

/// Clones share it.
#[derive(Clone, Default)]
pub(crate) struct History(Arc<Mutex<Log>>);

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Log {
    /// In the order in which each last moved on.
    operations: Vec<Operation>,
    /// The tools that have needed a person for the current message.
    reviewed: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Operation {
    id: String,
    /// Of the message for which it was last called.
    intent: Digest,
    /// There are none if a reviewer wrote them, since no call has asked for that operation.
    values: Option<Digest>,
    /// Of the tool and the values, as [`Checked::likeness_digest`] gives it.
    likeness: Digest,
    progress: Progress,
}

/// How far an operation is known to have got. Another toolbox may have taken it further.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Progress {
    Parked,
    /// A permit was issued, and the effect may have failed.
    Begun,
    Done,
}

/// The actions of one turn that have been admitted so far.
#[derive(Default)]
pub(crate) struct Turn {
    /// For each likeness, the values of the first call and what became of it.
    first: HashMap<Digest, (Digest, Plan)>,
}

/// Which operation a call is.
#[derive(Clone)]
struct Plan {
    id: String,
    hold: Option<Hold>,
    /// The id that it gets instead, if a receipt shows that the operation `id` is over.
    successor: Option<Successor>,
}

#[derive(Clone)]
struct Successor {
    id: String,
    /// A decline binds for its own message. After that, the user may have changed their mind.
    outlives_decline: bool,
}

/// One checked action's way back to the history.
pub(crate) struct Link {
    history: History,
    intent: Digest,
    likeness: Digest,
    successor: Option<Successor>,
    /// [`Checked::replay`] has seen the receipt that calls for the successor.
    is_succeeded: AtomicBool,
    /// This call was its tool's first to need a person.
    is_first_reviewed: AtomicBool,
}

impl History {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn restore(log: Log) -> Self {
        Self(Arc::new(Mutex::new(log)))
    }

    pub fn save(&self) -> Log {
        self.log().clone()
    }

    pub fn next_message(&self) {
        self.log().reviewed.clear();
    }

    /// Gives an action its operation id, and holds it for review if it repeats an earlier one.
    pub fn admit<C: Contract>(
        &self,
        checked: &mut Checked<C>,
        intent: &str,
        turn: &mut Turn,
    ) -> Result<(), Rejection> {
        if intent.is_empty() {
            return Ok(());
        }
        let (values, likeness) = (checked.values_digest(), checked.likeness_digest());
        let call = Call { intent, tool: checked.request().tool(), values, likeness };
        let plan = match turn.first.get(&likeness) {
            Some((first, plan)) if *first == values => Some(plan.clone()),
            Some(_) => {
                self.log().plan(&call, turn).map(|plan| Plan { hold: Some(Hold::Repeat), ..plan })
            }
            None => self.log().plan(&call, turn),
        };
        let plan = plan.ok_or_else(|| {
            let message = format!("expected at most {MOST_OPERATIONS} actions in one conversation");
            Rejection::whole(Stage::Execution, code::TOO_LARGE, message).after(checked.draft())
        })?;
        turn.first.entry(likeness).or_insert_with(|| (values, plan.clone()));
        checked.set_operation(Some(&plan.id));
        checked.trail_mut().hold = plan.hold;
        self.link(checked, intent, likeness, plan.successor);
        Ok(())
    }

    /// Takes in an action that is back from review.
    pub fn readmit<C: Contract>(&self, checked: &mut Checked<C>, intent: &str) {
        self.log().reviewed.insert(checked.request().tool().into());
        self.link(checked, intent, checked.likeness_digest(), None);
    }

    fn link<C: Contract>(
        &self,
        checked: &mut Checked<C>,
        intent: &str,
        likeness: Digest,
        successor: Option<Successor>,
    ) {
        let (history, intent) = (self.clone(), Digest::of_bytes(intent.as_bytes()));
        let (is_succeeded, is_first_reviewed) = Default::default();
        let link = Link { history, intent, likeness, successor, is_succeeded, is_first_reviewed };
        checked.trail_mut().link = Some(Box::new(link));
    }
}

struct Call<'a> {
    intent: &'a str,
    tool: &'a str,
    values: Digest,
    likeness: Digest,
}

impl Log {
    /// `None` if there is no room for another operation.
    fn plan(&self, call: &Call, turn: &Turn) -> Option<Plan> {
        let alike = || self.operations.iter().filter(|known| known.likeness == call.likeness);
        let equal = || alike().filter(|known| known.values == Some(call.values));
        let has_room = self.operations.len() + turn.first.len() < MOST_OPERATIONS;
        let unused_id = || {
            let used: BTreeSet<_> = self.operations.iter().map(|known| &known.id).collect();
            let ids = (0..).map(|n| derived_id(call.intent, call.tool, call.values, n));
            ids.take(if has_room { used.len() + 1 } else { 0 }).find(|id| !used.contains(id))
        };
        let Some(earlier) = equal().next_back() else {
            let id = has_room.then(|| derived_id(call.intent, call.tool, call.values, 0))?;
            return Some(Plan { id, hold: alike().next().map(|_| Hold::Repeat), successor: None });
        };
        let is_same_message = earlier.intent == Digest::of_bytes(call.intent.as_bytes());
        let is_latest = self.operations.last().is_some_and(|last| last.id == earlier.id);
        let is_retry = is_same_message && is_latest && turn.first.is_empty();
        let reason = if alike().count() > 1 { Hold::Repeat } else { Hold::AfterReview };
        let hold = (earlier.progress == Progress::Parked).then_some(reason);
        let same = Plan { id: earlier.id.clone(), hold, successor: None };
        Some(match earlier.progress {
            _ if is_retry => same,
            Progress::Done => Plan { id: unused_id()?, hold: Some(Hold::Repeat), successor: None },
            // It may be over or not, and only its receipt can tell.
            Progress::Parked | Progress::Begun => {
                let successor = Successor { id: unused_id()?, outlives_decline: !is_same_message };
                Plan { successor: Some(successor), ..same }
            }
        })
    }

    fn record(&mut self, now: Operation) {
        let is_same = |known: &Operation| known.id == now.id && known.values == now.values;
        if let Some(known) = self.operations.iter_mut().find(|known| is_same(known)) {
            // To answer a retry, or to park it again, has no effect. So the operation keeps its place.
            if known.progress == Progress::Done || now.progress == Progress::Parked {
                known.intent = now.intent;
                if known.progress != Progress::Done {
                    known.progress = now.progress;
                }
                return;
            }
        }
        self.operations.retain(|known| !is_same(known));
        if self.operations.len() < MOST_OPERATIONS {
            self.operations.push(now);
        }
    }
}

impl<C: Contract> Checked<C> {
    fn link(&self) -> Option<&Link> {
        self.record().trail.link.as_deref()
    }

    /// Why a toolbox sends this call to review, whatever [`needs_review`](super::Action::needs_review) says.
    pub fn hold(&self) -> Option<Hold> {
        let trail = &self.record().trail;
        let follows_review = || {
            let is_first = |link: &Link| link.is_first_reviewed.load(Ordering::Relaxed);
            let link = self.link().filter(|link| trail.reviewed.is_none() && !is_first(link))?;
            link.history.log().reviewed.contains(self.request().tool()).then_some(Hold::AfterReview)
        };
        trail.hold.or_else(follows_review)
    }

    pub(super) fn report(&self, progress: Progress) {
        let (Some(link), Some(id)) = (self.link(), self.request().operation()) else { return };
        let Link { intent, likeness, .. } = *link;
        let values = (!self.record().trail.edited).then(|| self.values_digest());
        link.history.log().record(Operation { id: id.into(), intent, values, likeness, progress });
    }

    /// From now on, every call of this tool for this message goes to review.
    pub(super) fn report_person(&self) {
        if let Some(link) = self.link() {
            let is_first = link.history.log().reviewed.insert(self.request().tool().into());
            link.is_first_reviewed.fetch_or(is_first, Ordering::Relaxed);
        }
    }

    /// Whether the receipt is that of an earlier operation, which this call repeats and does not retry.
    /// [`take_successor`](Self::take_successor) then makes it a new one.
    pub(super) fn is_successor_of(&self, receipt: &Receipt, is_own: bool) -> bool {
        let Some((link, successor)) = self.link().and_then(|l| Some((l, l.successor.as_ref()?)))
        else {
            return false;
        };
        let is_succeeded = successor.outlives_decline || (is_own && !receipt.is_declined());
        link.is_succeeded.store(is_succeeded, Ordering::Relaxed);
        is_succeeded
    }

    pub(super) fn take_successor(&mut self) {
        let link = self.link().filter(|link| link.is_succeeded.load(Ordering::Relaxed));
        if let Some(Successor { id, .. }) = link.and_then(|link| link.successor.clone()) {
            self.set_operation(Some(&id));
            self.trail_mut().hold = Some(Hold::Repeat);
        }
    }
}
