//! Asks a type about its aliases, which its schema does not show.
//!
//! serde's errors tell. Given `{"q": "x", "q": null}`, it says that `query` is repeated. Given a
//! variant that there is not, it lists every name that it takes. A fallback such as `other` or a
//! lenient `FromStr` does neither, so it never counts as an alias.

use super::spelled::{Edits, Spelled, quoted};
use crate::decode::json::parse::parse;
use crate::decode::json::tree::Item;
use crate::decode::limits::Limits;
use crate::decode::matching::backtracking::{is_affordable, worst_case};
use crate::decode::verdict::error::{SeenErrors, record_errors};
use crate::decode::verdict::target::Target;
use crate::schema::Outline;

/// A name that no type declares.
const STRANGER: &str = "\u{FFFF}anteroom";
/// Bytes that all probes of one response may take, which is a small part of a second.
const BUDGET: usize = 16 << 20;
/// What the smallest probe counts as. It allows about a thousand.
const LEAST_COST: usize = 16 << 10;
/// Tried in place of a faulty value, so that its finding is about the value and not its key.
const STAND_INS: [&str; 7] = ["null", "1", "0", "\"a\"", "false", "[]", "{}"];

/// One container on the way from the root, and the value in it at which the way goes on.
pub(super) struct Level<'t> {
    pub container: Item<'t>,
    pub next: Item<'t>,
    pub is_tuple: bool,
}

pub(super) struct Prober<'t> {
    outline: &'t Outline,
    target: &'t Target,
    sent: &'t Spelled<'t>,
    budget: usize,
    /// From the root to the value being asked about.
    pub way: Vec<Level<'t>>,
}

impl<'t> Prober<'t> {
    pub fn new(outline: &'t Outline, target: &'t Target, sent: &'t Spelled<'t>) -> Self {
        Self { outline, target, sent, budget: BUDGET, way: Vec::new() }
    }

    /// The member that a key of this object stands for.
    pub fn member(&mut self, object: Item, key: Item) -> Option<&'static str> {
        let own = (self.budget > 0).then(|| self.text(key.value()))?;
        let (name, others) = (quoted(key.name()), self.others(object, key.value()));
        [own.as_str()].into_iter().chain(STAND_INS).find_map(|value| {
            self.read(&format!("{{{name}:{value},\"{STRANGER}\":null{others}}}"), true)?.repeated
        })
    }

    /// Whether a string, or the one key of an object, is among the names of an enum's variants.
    pub fn is_variant(&mut self, item: Item) -> bool {
        let (name, probe) = match item.keys().next() {
            Some(key) => (key.name(), format!("{{\"{STRANGER}\":null}}")),
            None => (item.name(), quoted(STRANGER)),
        };
        self.read(&probe, false).is_some_and(|seen| seen.variants.contains(&name))
    }

    /// Lets the type read the response with `inner` at the end of the way. The way comes first in
    /// each container, so that no other fault is met before it.
    fn read(&mut self, inner: &str, repeats_key: bool) -> Option<SeenErrors> {
        let (mut json, mut ends) = ((self.budget > 0).then(String::new)?, Vec::new());
        for &Level { container, next, is_tuple } in &self.way {
            if container.is_object() {
                json.extend(["{", &self.text(Item { at: next.at - 1, ..next }), ":"]);
                ends.push(self.others(container, next) + "}");
            } else {
                let earlier = container.children().take_while(|item| is_tuple && item.at < next.at);
                json.push('[');
                json.extend(earlier.map(|item| self.text(item) + ","));
                ends.push("]".into());
            }
        }
        json.push_str(inner);
        json.extend(ends.into_iter().rev());
        self.budget = self.budget.saturating_sub(json.len().max(LEAST_COST));

        let mut tree = parse(json.as_bytes(), &Limits::WIDEST).ok()?;
        tree.make_integers(0..tree.nodes.len());
        if repeats_key {
            // The parser refuses a repeated key, so the stranger becomes one only now.
            let (first, second) = tree.root().descendants().find_map(|object| {
                let mut keys = object.keys();
                let (first, second) = (keys.next()?, keys.next()?);
                second.is(STRANGER).then(|| (first.node(), second.at))
            })?;
            *tree.nodes.get_mut(second)? = first;
        }
        self.budget = self.budget.saturating_sub(worst_case(&tree, self.outline));
        is_affordable(&tree, self.outline).then(|| record_errors(|| (self.target.read)(&tree)).1)
    }

    /// An object's members but one, each after a comma.
    fn others(&self, object: Item, except: Item) -> String {
        let keys = object.keys().filter(|key| key.value().at != except.at);
        keys.map(|key| format!(",{}:{}", self.text(key), self.text(key.value()))).collect()
    }

    fn text(&self, item: Item) -> String {
        self.sent.text(item, &Edits::default())
    }
}
