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
/// Members of an item, and characters of each, that are looked at for its description.
const DESCRIBING: usize = 32;

pub(crate) struct Rows<'a> {
    /// Every value with a quote is here.
    pub listed: Vec<Row<'a>>,
    /// Values that have no row. If there are any, the proposal's JSON must be shown.
    pub unlisted: usize,
}

/// A list of objects or tuples in the proposal.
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
    /// The flags that a rule has settled.
    pub settled: Vec<&'a Flag>,
    /// It is null, and its label was looked for.
    pub is_checked_null: bool,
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
    let nulls = checked.evidence().checked_nulls();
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
    for flag in checked.evidence().settled() {
        lister.cited_row(flag.path()).settled.push(flag);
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
            flag.rule().is_some()
                && value.starts_with(flag.path())
                && flag.path().resolve(json).and_then(Value::as_object).map(Map::len) == Some(3)
        };
        lister.cited_row(held.filter(is_wrapped).unwrap_or(flag.path())).flags.push(flag);
    }
    lister.repaired = checked.repaired().iter().map(|path| lister.numbers.insert(path)).collect();
    lister.nulls = nulls.iter().map(|path| lister.numbers.insert(path)).collect();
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
    nulls: HashSet<usize>,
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

    /// `number` is that of `here`, unless nothing at or below it is checked or repaired.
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
        let is_checked_null =
            value.is_null() && number.is_some_and(|own| self.nulls.contains(&own));
        let row = match number.and_then(|own| self.cited.remove(&own)) {
            None if is_checked_null => Some(Row::at(Cow::Owned(here.clone()))),
            None if children.peek().is_none() => self.unquoted_row(here, is_repaired),
            cited => cited,
        };
        self.listed.extend(row.map(|row| Row {
            value: Some(shown),
            is_repaired,
            is_checked_null,
            ..row
        }));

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
        let is_tuple = |all: &Vec<Value>| all.iter().all(|it| !it.is_array() && !it.is_object());
        let is_item = |item: &Value| {
            item.is_object() || item.is_null() || item.as_array().is_some_and(is_tuple)
        };
        if !rows.is_empty() && value.as_array().is_some_and(|items| items.iter().all(is_item)) {
            self.lists.push(List { depth: here.0.len(), rows });
        }
    }
}

impl<'a> Row<'a> {
    fn at(path: Cow<'a, Pointer>) -> Self {
        Self {
            rivals: Vec::new(),
            path,
            value: None,
            citations: Vec::new(),
            flags: Vec::new(),
            settled: Vec::new(),
            is_checked_null: false,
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

    /// How its type writes the value, as "12.99" for 1299 cents.
    pub fn label(&self) -> Option<String> {
        let mut citations = self.citations.iter().chain(&self.rivals);
        citations.find_map(|it| it.label.clone()).or_else(|| self.entered?.label.clone())
    }

    /// The value in a few words, or `Err` with words for a value that has none of its own.
    pub fn shown(&self) -> Result<String, &'static str> {
        let label = self.label();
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

/// What a person calls the innermost item that a path leads into: its text with the most letters.
pub(super) fn description<'v>(path: &[Segment], json: &'v Value) -> Option<&'v str> {
    let (mut here, mut item) = (json, None);
    for segment in path {
        let index = segment.index().filter(|_| here.is_array());
        let inner = index.map_or_else(|| here.get(&*segment.text()), |index| here.get(index));
        let Some(inner) = inner else { break };
        let is_item = index.is_some() && (inner.is_object() || inner.is_array());
        (here, item) = (inner, if is_item { Some(inner) } else { item });
    }
    // The value of a `Cited` stands for it.
    let own =
        |value: &'v Value| value.get(citation::QUOTE).and(value.get("value")).unwrap_or(value);
    let item = own(item?);
    let members = item.as_object().into_iter().flatten();
    let members = members.filter(|(key, _)| !citation::KEYS.contains(&key.as_str())).map(|it| it.1);
    let all = members.chain(item.as_array().into_iter().flatten()).take(DESCRIBING);
    let letters = |text: &&str| text.chars().take(DESCRIBING).filter(|c| c.is_alphabetic()).count();
    let best = all.filter_map(|member| own(member).as_str()).max_by_key(letters);
    best.filter(|&text| letters(&text) != 0 && own(here).as_str() != Some(text))
}
