//! A proposal as a reviewer reads it: one row for each value, with its quotes and its flag.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};

use super::json;
use super::paths::PathNumbers;
use crate::contract::{Checked, Contract};
use crate::evidence::{Citation, Entered, Flag};
use crate::rejection::{Pointer, Segment};
use crate::schema::citation;

/// Rows for values without a quote, and as many again for repaired ones. Such a value may take two
/// bytes of a response, and its row takes a hundred times that.
const MAX_UNQUOTED: usize = 1_000;
/// Bytes that are shown of a cited list or object, whose members have rows of their own.
const CONTAINER_BYTES: usize = 400;

pub(crate) struct Rows<'a> {
    /// Every value with a quote is here.
    pub listed: Vec<Row<'a>>,
    /// Values that have no row. If there are any, the proposal's JSON must be shown.
    pub unlisted: usize,
}

/// A list of objects in the proposal.
pub(super) struct List {
    /// The length of its path.
    pub depth: usize,
    /// The rows of the values inside it.
    pub rows: Range<usize>,
}

pub(crate) struct Row<'a> {
    pub path: Cow<'a, Pointer>,
    /// None if the proposal leaves the member out.
    pub value: Option<&'a Value>,
    pub citations: Vec<&'a Citation>,
    pub flags: Vec<&'a Flag>,
    /// The row is the `value` of a `Cited`.
    pub is_wrapped: bool,
    /// What the sources have instead.
    pub rivals: Vec<&'a Citation>,
    pub is_repaired: bool,
    pub entered: Option<&'a Entered>,
}

/// The rows, with the flagged ones first.
#[cfg(feature = "cli")]
pub(crate) fn rows<'a, C: Contract>(
    checked: &'a Checked<C>,
    json: &'a Value,
    shown: &'a Value,
) -> Rows<'a> {
    let (mut rows, _) = in_order(checked, json, shown);
    rows.listed.sort_by_key(|row| row.flags.is_empty());
    rows
}

/// The rows in the proposal's order, and its lists of objects, each before those inside it.
///
/// `json` is the proposal as it was sent, which paths point into. `shown` has the same members in the
/// same order, with the strings that will be executed.
pub(super) fn in_order<'a, C: Contract>(
    checked: &'a Checked<C>,
    json: &'a Value,
    shown: &'a Value,
) -> (Rows<'a>, Vec<List>) {
    let citations = checked.evidence().citations();
    let holders: Vec<_> = citations.iter().map(Citation::holder).collect();
    let mut lister = Lister::default();
    for (citation, holder) in citations.iter().zip(&holders) {
        lister.holders.insert(lister.numbers.insert(holder), &citation.path);
        let row = lister.cited_row(&citation.path);
        row.is_wrapped |=
            citation.path.0.split_last().is_some_and(|(_, parent)| *parent == holder.0);
        row.citations.push(citation);
    }
    for place in checked.evidence().found() {
        lister.cited_row(&place.path).citations.push(place);
    }
    for rival in checked.evidence().rivals() {
        lister.cited_row(&rival.path).rivals.push(rival);
    }
    for entered in &checked.record().trail.entered {
        if let Some((_, holder)) = entered.path.0.split_last().filter(|_| entered.is_cited) {
            lister.holders.insert(lister.numbers.insert_segments(holder), &entered.path);
        }
        let row = lister.cited_row(&entered.path);
        row.is_wrapped |= entered.is_cited;
        row.entered = Some(entered);
    }
    for flag in checked.flags() {
        // A rule may flag a value by the path of its `Cited`.
        let held = lister.holders.get(&lister.numbers.insert(flag.path())).copied();
        let is_wrapped = |value: &&Pointer| {
            value.starts_with(flag.path())
                && flag.path().resolve(json).and_then(Value::as_object).map(Map::len) == Some(3)
        };
        lister.cited_row(held.filter(is_wrapped).unwrap_or(flag.path())).flags.push(flag);
    }
    lister.repaired = checked.repaired().iter().map(|path| lister.numbers.insert(path)).collect();
    lister.visit(json, shown, &mut Pointer::default(), Some(PathNumbers::ROOT), false);

    let Lister { cited, mut listed, unlisted, mut lists, .. } = lister;
    listed.extend(cited.into_values());
    lists.sort_by_key(|list| (list.rows.start, list.depth));
    (Rows { listed, unlisted }, lists)
}

#[derive(Default)]
struct Lister<'a, 'n> {
    numbers: PathNumbers<'n>,
    /// The rows with a quote or a flag whose value has not been reached yet.
    cited: BTreeMap<usize, Row<'a>>,
    /// The objects that hold a `source_id` and a `quote`, each with the value that it cites.
    holders: HashMap<usize, &'a Pointer>,
    repaired: HashSet<usize>,
    listed: Vec<Row<'a>>,
    lists: Vec<List>,
    unlisted: usize,
    plain_rows: usize,
    repaired_rows: usize,
}

impl<'a: 'n, 'n> Lister<'a, 'n> {
    fn cited_row(&mut self, path: &'a Pointer) -> &mut Row<'a> {
        self.cited.entry(self.numbers.insert(path)).or_insert_with(|| Row::at(Cow::Borrowed(path)))
    }

    fn unquoted_row(&mut self, path: &Pointer, is_repaired: bool) -> Option<Row<'a>> {
        let count = if is_repaired { &mut self.repaired_rows } else { &mut self.plain_rows };
        *count += 1;
        self.unlisted += usize::from(*count > MAX_UNQUOTED);
        (*count <= MAX_UNQUOTED).then(|| Row::at(Cow::Owned(path.clone())))
    }

    /// `number` is that of `here`, unless nothing at or below it is cited or repaired.
    fn visit(
        &mut self,
        value: &'a Value,
        shown: &'a Value,
        here: &mut Pointer,
        number: Option<usize>,
        in_repaired: bool,
    ) {
        let is_repaired = in_repaired || number.is_some_and(|own| self.repaired.contains(&own));
        let members = value.as_object().into_iter().flatten();
        let items = value.as_array().into_iter().flatten().enumerate();
        let mut children = members
            .map(|(name, inner)| (Segment::key(name), inner))
            .chain(items.map(|(at, inner)| (Segment::Index(at), inner)))
            .zip(
                shown
                    .as_object()
                    .into_iter()
                    .flat_map(Map::values)
                    .chain(shown.as_array().into_iter().flatten()),
            )
            .peekable();
        let row = match number.and_then(|own| self.cited.remove(&own)) {
            None if children.peek().is_none() => self.unquoted_row(here, is_repaired),
            cited => cited,
        };
        self.listed.extend(row.map(|row| Row { value: Some(shown), is_repaired, ..row }));

        let first_inside = self.listed.len();
        let cited_field = number.and_then(|own| self.holders.get(&own).copied());
        for ((segment, inner), shown) in children {
            // The quote is shown beside its value. So is, in a list of references, the value's name.
            let is_bookkeeping = |field: &Pointer| {
                let names_field = |name: &str| !field.starts_with(here) && *field == *name;
                citation::KEYS.contains(&&*segment.text())
                    || inner.as_str().is_some_and(names_field)
            };
            if cited_field.is_some_and(is_bookkeeping) {
                continue;
            }
            let child = number.and_then(|own| self.numbers.child(own, &segment));
            here.0.push(segment);
            self.visit(inner, shown, here, child, is_repaired);
            here.0.pop();
        }
        let rows = first_inside..self.listed.len();
        let is_item = |item: &Value| item.is_object() || item.is_null();
        if !rows.is_empty() && value.as_array().is_some_and(|items| items.iter().all(is_item)) {
            self.lists.push(List { depth: here.0.len(), rows });
        }
    }
}

impl<'a> Row<'a> {
    fn at(path: Cow<'a, Pointer>) -> Self {
        let (citations, flags) = (Vec::new(), Vec::new());
        Self {
            rivals: Vec::new(),
            path,
            value: None,
            citations,
            flags,
            is_wrapped: false,
            is_repaired: false,
            entered: None,
        }
    }

    /// The path that a reviewer knows the value by: that of its `Cited`, if it has one.
    pub fn name(&self) -> &[Segment] {
        let length = self.path.0.len().saturating_sub(self.is_wrapped.into());
        self.path.0.get(..length).unwrap_or_default()
    }

    /// The value in a few words, or `Err` with words for a value that has none of its own.
    pub fn shown(&self) -> Result<String, &'static str> {
        let label =
            self.citations.iter().chain(&self.rivals).find_map(|citation| citation.label.clone());
        let label = label.or_else(|| self.entered?.label.clone());
        match self.value {
            None => Err("left out"),
            Some(Value::Null) => Err("unknown"),
            Some(Value::String(text)) if text.is_empty() => Err("empty text"),
            Some(Value::Array(items)) if items.is_empty() => Err("empty list"),
            Some(Value::Object(members)) if members.is_empty() => Err("no entries"),
            Some(Value::String(text)) => Ok(label.unwrap_or_else(|| text.clone())),
            Some(other) => Ok(label.unwrap_or_else(|| json::start(other, CONTAINER_BYTES))),
        }
    }
}
