//! Finds every wrapped value of a proposal, with its node and its row.
//!
//! Each leaves a note while the proposal is written back, and a mark tells where it landed. A contract
//! can write its values in a way of its own, which leaves no mark. The response is then read once more,
//! so that no value goes unchecked: a quote is known by its address, and any other value gets the node
//! of an equal one.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::claim::{CitedClaim, Claims, FoundClaim, Group, GroupKind, Quoted};
use super::nulls;
use super::query::{Query, Target};
use super::recorder::{self, Content, Note, Tally};
use crate::contract::Contract;
use crate::decode::{self, Tree};
use crate::rejection::Segment;
use crate::schema::citation::QUOTE;

/// The notes of one pass, sorted by kind. A node is `None` where no mark has landed.
#[derive(Default)]
struct Pass {
    found: Vec<FoundNote>,
    cited: Vec<(Option<usize>, Quoted)>,
    groups: Vec<Group>,
    made_groups: usize,
}

struct FoundNote {
    node: Option<usize>,
    query: Query,
    group: Option<usize>,
    json: Option<Box<Value>>,
}

impl Pass {
    fn new(notes: Vec<Note>, nodes: &[Option<usize>]) -> Self {
        let (mut pass, mut numbers) = (Self::default(), vec![None; notes.len()]);
        pass.found.reserve(notes.len());
        for (ticket, Note { content, group }) in notes.into_iter().enumerate() {
            let (node, outer) =
                (nodes.get(ticket).copied().flatten(), group.and_then(|it| *numbers.get(it)?));
            match content {
                Content::Found(query, json) => {
                    pass.found.push(FoundNote { node, query, group: outer, json })
                }
                Content::Cited(quoted) => pass.cited.push((node, *quoted)),
                Content::MadeGroup => pass.made_groups += 1,
                Content::Group(kind) => {
                    numbers
                        .get_mut(ticket)
                        .into_iter()
                        .for_each(|it| *it = Some(pass.groups.len()));
                    pass.groups.push(Group { kind, outer, node: node.unwrap_or(0) });
                }
            }
        }
        pass
    }
}

/// The claims of a proposal, or what the contract must do so that they can be told. `before` is the
/// tally from before `proposal` was decoded from `tree`.
pub(crate) fn collect<C: Contract>(
    proposal: &C,
    tree: &Tree,
    before: Tally,
) -> Result<Claims, &'static str> {
    const LOST_QUOTE: &str = "expected the contract to read or write each cited value as a `Cited`";
    const LOST_ROW: &str =
        "expected the contract to read or write each row as a `Row` or in a `Table`";
    let mut claims = Claims::default();
    if Tally::now() != before {
        let read = Tally::now().read_since(before);
        let (marks, notes) =
            recorder::during(read.min(tree.text().len()), || decode::marks(proposal, tree));
        let mut nodes = vec![None; notes.len()];
        for mark in marks.iter().flatten().rev() {
            nodes.get_mut(mark.ticket).into_iter().for_each(|node| *node = Some(mark.node));
        }
        let Pass { found, cited, groups, .. } = Pass::new(notes, &nodes);
        let marked = found.into_iter().filter_map(|FoundNote { node, query, group, .. }| {
            Some(FoundClaim { node: node?, query, group })
        });
        (claims.found, claims.groups) = (marked.collect(), groups);

        let count = claims.found.len()
            + claims.groups.len()
            + cited.iter().filter(|it| it.0.is_some()).count();
        let again = (count != read)
            .then(|| Pass::new(recorder::during(0, || decode::read_again::<C>(tree)).1, &[]));
        let mut again = again.unwrap_or_default();
        if again.made_groups > 0 && claims.groups.len() < again.groups.len() + again.made_groups {
            return Err(LOST_ROW);
        }
        claims.cited =
            place_quotes(cited, std::mem::take(&mut again.cited), tree).ok_or(LOST_QUOTE)?;
        add_unmarked(&mut claims, again, tree);
    }
    if !claims.found.is_sorted_by_key(|claim| claim.node) {
        claims.found.sort_by_key(|claim| claim.node);
    }
    nulls::add::<C>(&mut claims, tree);
    Ok(claims)
}

/// `None` if the place of a cited value cannot be told.
fn place_quotes(
    written: Vec<(Option<usize>, Quoted)>,
    read: Vec<(Option<usize>, Quoted)>,
    tree: &Tree,
) -> Option<Vec<CitedClaim>> {
    if written.is_empty() && read.is_empty() {
        return Some(Vec::new());
    }
    let (marked, unmarked): (Vec<_>, Vec<_>) =
        written.into_iter().partition(|(node, _)| node.is_some());
    let mut by_node: BTreeMap<_, _> =
        marked.into_iter().filter_map(|(node, it)| Some((node?, it))).collect();
    let quotes = || tree.root().descendants().filter_map(|item| Some((item, item.get(QUOTE)?)));
    if !read.is_empty() {
        let nodes: HashMap<_, _> = quotes()
            .filter_map(|(_, quote)| Some((quote.text()?.as_ptr().addr(), quote.at)))
            .collect();
        let (mut placed, mut unplaced) = (HashSet::default(), 0);
        // An untagged enum may read a value several times. The last reading is the one that held.
        for (_, quoted) in read.into_iter().rev() {
            match quoted.address.and_then(|address| nodes.get(&address)) {
                Some(&node) if placed.insert(node) => drop(by_node.entry(node).or_insert(quoted)),
                Some(_) => {}
                None => unplaced += 1,
            }
        }
        (placed.len() + unplaced <= by_node.len()).then_some(())?;
    }
    if !unmarked.is_empty() {
        let known: HashSet<_> = by_node.values().map(|it| (&it.source_id, &it.quote)).collect();
        unmarked.iter().all(|(_, it)| known.contains(&(&it.source_id, &it.quote))).then_some(())?;
    }
    let crowded: HashSet<_> =
        quotes().filter(|(holder, _)| holder.keys().len() > 3).map(|(_, quote)| quote.at).collect();
    let pointers = tree.pointers(by_node.keys().copied());
    let claims = by_node.into_iter().zip(pointers).map(|((node, quoted), mut path)| {
        path.0.pop();
        path.0.push(Segment::key("value"));
        CitedClaim { quoted, path, is_alone: !crowded.contains(&node) }
    });
    Some(claims.collect())
}

/// Adds the values that were read and left no mark, and gives back to each value the row that it was read in.
fn add_unmarked(claims: &mut Claims, read: Pass, tree: &Tree) {
    if read.found.is_empty() && read.groups.is_empty() {
        return;
    }
    let mut written = HashMap::<Query, VecDeque<usize>>::default();
    claims
        .found
        .iter()
        .enumerate()
        .for_each(|(at, claim)| written.entry(claim.query.clone()).or_default().push_back(at));
    let twins: Vec<_> = read
        .found
        .iter()
        .map(|FoundNote { query, .. }| written.get_mut(query).and_then(VecDeque::pop_front))
        .collect();

    // A group that was read is the one that its values were written in, or else a new one.
    let mut numbers = vec![None; read.groups.len()];
    for (FoundNote { group, .. }, twin) in read.found.iter().zip(&twins) {
        let (mut own, mut other) = (*group, twin.and_then(|it| claims.found.get(it)?.group));
        while let Some((slot @ None, number)) = own.and_then(|it| numbers.get_mut(it)).zip(other) {
            *slot = Some(number);
            (own, other) = (
                own.and_then(|it| read.groups.get(it)?.outer),
                claims.groups.get(number).and_then(|it| it.outer),
            );
        }
    }
    let has_table = claims.groups.iter().any(|group| group.kind == GroupKind::Table);
    for (at, group) in read.groups.iter().enumerate() {
        let outer = group.outer.and_then(|outer| *numbers.get(outer)?);
        if let Some(slot @ None) =
            numbers.get_mut(at).filter(|_| group.kind != GroupKind::Table || !has_table)
        {
            *slot = Some(claims.groups.len());
            claims.groups.push(Group { outer, ..*group });
        }
    }

    let taken: HashSet<_> = claims.found.iter().map(|claim| claim.node).collect();
    let mut free = HashMap::<_, VecDeque<_>>::default();
    for item in tree.root().descendants().filter(|item| !item.is_container()) {
        let nodes = free.entry(spelling(&item.to_value())).or_default();
        nodes.extend(Some(item.at).filter(|node| !taken.contains(node)));
    }
    for (FoundNote { query, group, json, .. }, twin) in read.found.into_iter().zip(twins) {
        let group = group.and_then(|group| *numbers.get(group)?);
        if let Some(twin) = twin.and_then(|twin| claims.found.get_mut(twin)) {
            twin.group = twin.group.or(group);
            continue;
        }
        let (is_known, was_read) = (written.contains_key(&query), json.is_some());
        let own = json.map(|json| spelling(&json)).or_else(|| spelling_of(&query));
        let nodes = own.and_then(|own| free.get_mut(&own));
        // If other values have all its nodes, an untagged enum has read it in a variant that did not hold.
        let is_spare = is_known || was_read && nodes.is_some() && !query.is_null;
        let node = nodes.filter(|_| !is_known || group.is_some()).and_then(VecDeque::pop_front);
        if let Some(node) = node.or((!is_spare).then_some(tree.root().at)) {
            written.entry(query.clone()).or_default();
            claims.found.push(FoundClaim { node, query, group });
        }
    }
}

/// `8`, `8.0` and `"8"` may all have been read as 8.
fn spelling(json: &Value) -> String {
    let number = json.as_f64().or_else(|| json.as_str()?.parse().ok());
    number.map_or_else(|| json.to_string(), |number| number.to_string())
}

fn spelling_of(query: &Query) -> Option<String> {
    let json = match &query.target {
        _ if query.is_null => Value::Null,
        Target::Text(text, _) | Target::Choice(text, _) => text.as_str().into(),
        Target::Figure(sought) | Target::Count(sought) => sought.number()?.to_string().into(),
    };
    Some(spelling(&json))
}
