//! Asks the type whether it accepts one value, apart from all the others.
//!
//! A probe is a small document: the way down to the value, with the tags that select variants on the
//! way, then the value, then a tripwire. A tripwire is something that no type accepts and no response
//! can hold. If the type gets as far as refusing it, it has accepted the value. That works inside
//! what serde buffers, too. A control probe without the value shows whether the wire can be reached.
//!
//! Take `{"tool": "search", "limit": 900, "query": "rye"}`, where `limit` is an `Int<1, 50>`. serde
//! buffers the members of a tagged enum, so its error tells neither which one failed nor whether others
//! would. With `WIRE` for the tripwire:
//!
//! | Probe | The type | So |
//! |---|---|---|
//! | `{"tool": "search", "query": "rye", WIRE: null}` | fails on the wire | `query` is clean |
//! | `{"tool": "search", "limit": 900, WIRE: null}` | fails before the wire | `limit`, or the way to it, is faulty |
//! | `{"tool": "search", "limit": WIRE, WIRE: null}` | fails on the wire | the way leads to `limit` |
//! | `{"tool": "search", WIRE: null}` | fails on the wire | the tag is clean, so `limit` is the fault |

use std::borrow::Cow;

use crate::debug_checks::debug_expect;
use crate::decode::json::tree::{Item, Node, Tree};
use crate::decode::matching::backtracking::worst_case;
use crate::decode::mismatch::{Cause, Mismatch};
use crate::decode::verdict::error::{Error, record_errors};
use crate::rejection::Fault;
use crate::schema::Outline;

const WIRE: Node = Node::Tripwire { size: 1 };

#[derive(Clone, Copy)]
pub(super) enum ProbeResult {
    Clean,
    Faulty(Option<Fault>),
    Unknown,
}

/// One level of the way down.
pub(super) struct Descent {
    pub container: usize,
    /// What has to come first: each tag's key, or each earlier item of a tuple.
    before: Vec<usize>,
    key: Option<usize>,
    /// The type reads nothing after this child, so the wire must go further out.
    is_last: bool,
    /// Where the container starts in the probe that is being built.
    start: usize,
}

impl Descent {
    pub fn member(object: Item, key: Item, tags: Vec<usize>, is_last: bool) -> Self {
        Self { container: object.at, before: tags, key: Some(key.at), is_last, start: 0 }
    }

    pub fn item(array: Item, item: Item, earlier: usize, is_last: bool) -> Self {
        let before = array.children().take(earlier).take_while(|other| other.at < item.at);
        Self {
            container: array.at,
            before: before.map(|i| i.at).collect(),
            key: None,
            is_last,
            start: 0,
        }
    }
}

pub(super) struct Prober<'t> {
    pub steps: Vec<Descent>,
    response: &'t Tree<'t>,
    outline: &'t Outline,
    probe: Tree<'t>,
    read: fn(&Tree) -> Result<(), Error>,
    /// Work left, in nodes. A long key or a large tuple item is read again for each value below it.
    budget: usize,
}

/// What stands at the end of the way down.
#[derive(Clone, Copy)]
enum Subject<'t> {
    Value(Item<'t>),
    Wire,
    Nothing,
}

enum Outcome {
    Tripped,
    Ended,
    Stopped { mismatch: Mismatch, fault: Option<Fault>, in_subject: bool },
    OutOfBudget,
}

/// Bytes of a string that cost about as much to read as one node does.
const BYTES_PER_NODE: usize = 32;
/// How many plain nodes cost as much as one that serde buffers and fails on.
const BACKTRACKING_COST: usize = 4;

impl<'t> Prober<'t> {
    pub fn new(
        response: &'t Tree<'t>,
        outline: &'t Outline,
        read: fn(&Tree) -> Result<(), Error>,
    ) -> Self {
        let probe = Tree {
            text: response.text,
            unescaped: Cow::Borrowed(&response.unescaped),
            ..Tree::default()
        };
        let budget = response.text.len() * 4 + 1_000_000;
        Self { steps: Vec::new(), response, outline, probe, read, budget }
    }

    /// Judges the value that the steps lead to.
    pub fn judge(&mut self, item: Item) -> ProbeResult {
        self.verdict(Subject::Value(self.response.item(item.at)))
    }

    /// Judges only the key of the last step.
    pub fn judge_key(&mut self) -> ProbeResult {
        self.verdict(Subject::Wire)
    }

    fn verdict(&mut self, subject: Subject<'t>) -> ProbeResult {
        let wire = self.steps.iter().rposition(|step| !step.is_last);
        match self.run(self.steps.len(), subject, wire) {
            Outcome::Tripped => ProbeResult::Clean,
            // A member that is missing may be one that the probe left out.
            Outcome::Stopped { mismatch: Mismatch { cause: Cause::Missing(_), .. }, .. } => {
                ProbeResult::Unknown
            }
            Outcome::Stopped { mismatch, fault, in_subject }
                if in_subject || self.way_is_clear(subject, wire) =>
            {
                ProbeResult::Faulty(if let Cause::Validator(own) = mismatch.cause {
                    Some(own)
                } else {
                    fault
                })
            }
            // Ending without a trip proves nothing: a flattened `Option` swallows errors.
            _ => ProbeResult::Unknown,
        }
    }

    /// The control: without the subject, the type gets to where it stood, and to the wire.
    fn way_is_clear(&mut self, subject: Subject, wire: Option<usize>) -> bool {
        let levels = self.steps.len();
        let mut passes = |steps, subject| {
            matches!(self.run(steps, subject, wire), Outcome::Tripped | Outcome::Ended)
        };
        (matches!(subject, Subject::Wire) || passes(levels, Subject::Wire))
            && wire.is_none_or(|level| passes(level + 1, Subject::Nothing))
    }

    fn run(&mut self, levels: usize, subject: Subject<'t>, wire: Option<usize>) -> Outcome {
        if self.budget == 0 {
            return Outcome::OutOfBudget;
        }
        let subject_nodes = self.build(levels, subject, wire);
        let weight = |node: &Node| match *node {
            Node::Plain { start, end } | Node::Escaped { start, end } => {
                1 + (end - start) as usize / BYTES_PER_NODE
            }
            _ => 1,
        };
        // Each untagged level on the way down may read all that is below it again.
        let nodes: usize = self.probe.nodes.iter().map(weight).sum();
        self.budget = self.budget.saturating_sub(nodes * (1 + levels / 4));
        if self.outline.may_backtrack() {
            let cost = worst_case(&self.probe, self.outline).saturating_mul(BACKTRACKING_COST);
            let left = self.budget.checked_sub(cost);
            self.budget = left.unwrap_or(self.budget.saturating_sub(nodes * BACKTRACKING_COST));
            if left.is_none() {
                return Outcome::OutOfBudget;
            }
        }
        let (result, seen) = record_errors(|| (self.read)(&self.probe));
        match result.map_err(|error| error.mismatch()) {
            Err(mismatch) if !seen.tripped => {
                let in_subject = mismatch.at.is_some_and(|at| subject_nodes.contains(&at));
                Outcome::Stopped { mismatch, fault: seen.fault, in_subject }
            }
            _ if seen.tripped => Outcome::Tripped,
            _ => Outcome::Ended,
        }
    }

    /// Builds the probe, and says which of its nodes are the subject.
    fn build(
        &mut self,
        levels: usize,
        subject: Subject,
        wire: Option<usize>,
    ) -> std::ops::Range<usize> {
        let (response, nodes) = (self.response, &mut self.probe.nodes);
        let copy = |nodes: &mut Vec<Node>, from: usize, last: Item| {
            let copied = response.nodes.get(from..last.after().at);
            nodes.extend_from_slice(debug_expect(copied, "a step is inside the response"));
        };
        let has_child = |level: usize| level + 1 < levels || !matches!(subject, Subject::Nothing);
        nodes.clear();
        for (level, step) in self.steps.iter_mut().enumerate().take(levels) {
            step.start = nodes.len();
            nodes.push(Node::Null);
            for &at in &step.before {
                let first = response.item(at);
                copy(nodes, at, if step.key.is_some() { first.value() } else { first });
            }
            nodes.extend(step.key.filter(|_| has_child(level)).map(|at| response.item(at).node()));
        }
        let start = nodes.len();
        match subject {
            Subject::Value(item) => copy(nodes, item.at, item),
            Subject::Wire => nodes.push(WIRE),
            Subject::Nothing => {}
        }
        let end = nodes.len();
        for (level, step) in self.steps.iter().enumerate().take(levels).rev() {
            let is_wired = wire == Some(level);
            if is_wired {
                nodes.push(WIRE);
                nodes.extend(step.key.map(|_| Node::Null));
            }
            let at = step.start;
            let len = step.before.len() as u32 + u32::from(has_child(level)) + u32::from(is_wired);
            let size = (nodes.len() - at) as u32;
            if let Some(slot) = nodes.get_mut(at) {
                *slot = if step.key.is_some() {
                    Node::Object { len, size }
                } else {
                    Node::Array { len, size }
                };
            }
        }
        start..end
    }
}
