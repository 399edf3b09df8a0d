//! Looks claims up: their candidates, less those that a label or a row removes.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::candidates::{self, Candidates, Nearest};
use super::claim::{FoundClaim, Group, GroupKind};
use super::document::{Document, Place};
use super::echo::Echoes;
use super::labels::Under;
use super::query::{LabelWords, Query, Target};
use super::rows::{self, List, Matches, Member, Row};
use super::verdict::{FlagReason, Outcome};
use super::{FlagCode, Mention, Passage};
use crate::decode::Item;

/// What the sources say of some claims.
#[derive(Default)]
pub(super) struct Outcomes {
    /// Equal claims in no row share one.
    distinct: Vec<Outcome>,
    /// For each claim, the number of its outcome.
    numbers: Vec<usize>,
    /// For each claim with a label, where its value stands without that.
    anywhere: HashMap<usize, Vec<Place>>,
    /// The node of each table that is to be flagged.
    pub tables: Vec<(usize, Box<FlagReason>)>,
}

/// Numbers each different key in the order in which they come.
struct Numbering<K>(HashMap<K, usize>, Vec<K>);

impl<K: Clone + Eq + std::hash::Hash> Numbering<K> {
    fn with_capacity(count: usize) -> Self {
        Self(HashMap::with_capacity_and_hasher(count, Default::default()), Vec::new())
    }

    fn of(&mut self, key: K) -> usize {
        *self.0.entry(key).or_insert_with_key(|key| {
            self.1.push(key.clone());
            self.1.len() - 1
        })
    }
}

impl Outcomes {
    pub fn get(&self, claim: usize) -> Option<&Outcome> {
        self.distinct.get(*self.numbers.get(claim)?)
    }

    /// Where a value stands that has a flag for its label.
    pub fn anywhere(&self, claim: usize) -> &[Place] {
        let elsewhere = self.numbers.get(claim).and_then(|number| self.anywhere.get(number));
        elsewhere.map_or(self.get(claim).map_or(&[], |it| &it.places), Vec::as_slice)
    }
}

/// `response` is needed only to tell the fields of rows apart.
pub(super) fn look_up(
    documents: &[Document],
    claims: &[FoundClaim],
    groups: &[Group],
    response: Option<Item>,
    fold: bool,
) -> Outcomes {
    let mut values = Numbering::with_capacity(claims.len());
    let value_of: Vec<_> = claims
        .iter()
        .map(|it| if it.query.is_null { usize::MAX } else { values.of(&it.query.target) })
        .collect();
    let mut targets: Vec<_> = values.1.iter().map(|&target| (target, 0)).collect();
    value_of.iter().for_each(|&value| targets.get_mut(value).into_iter().for_each(|it| it.1 += 1));
    let candidates = candidates::find(documents, &targets, fold);
    let mut nodes = vec![None; targets.len()];
    for (claim, &value) in claims.iter().zip(&value_of).filter(|(it, _)| it.node != usize::MAX) {
        nodes.get_mut(value).into_iter().for_each(|node| *node = Some(claim.node));
    }
    let echoes = Echoes::new(documents, &targets, &candidates, |value| {
        let mut sent = response?;
        sent.at = (*nodes.get(value)?)?;
        (!sent.is_container()).then(|| sent.to_value())
    });

    // A row of nulls has no place, so each of them is checked against all sources.
    let mut has_value = vec![false; groups.len()];
    for claim in claims.iter().filter(|claim| !claim.query.is_null) {
        claim.group.and_then(|it| has_value.get_mut(it)).into_iter().for_each(|it| *it = true);
    }
    let row_of =
        |claim: &FoundClaim| claim.group.filter(|&group| has_value.get(group) == Some(&true));
    let mut labels = Numbering::with_capacity(0);
    let label_of: Vec<_> = claims
        .iter()
        .map(|it| Some(labels.of((it.query.label?, it.query.target.kind(), row_of(it).is_some()))))
        .collect();
    let under = |(label, kind, is_in_row): &(&'static LabelWords, Target, bool)| {
        let is_other = |it: &&(&LabelWords, Target, bool)| {
            it.0 != *label && it.1.is_kind_of(kind) && it.2 == *is_in_row
        };
        let others: Vec<_> = labels.1.iter().filter(is_other).map(|it| it.0).collect();
        Under::new(documents, label, &others, kind, *is_in_row)
    };
    let labels: Vec<_> = labels.1.iter().map(under).collect();

    let mut outcomes = Outcomes { numbers: vec![usize::MAX; claims.len()], ..Outcomes::default() };
    if !groups.is_empty() {
        let fields = response.map(|response| fields(response, claims)).unwrap_or_default();
        let members = claims.iter().zip(&value_of).zip(&label_of).zip(fields).enumerate();
        let members = members.filter_map(|(claim, (((it, &value), &label), field))| {
            Some((row_of(it)?, Member { claim, query: &it.query, value, label, field }))
        });
        let (rows, lists, nodes) = lists(groups, &has_value, members);
        let matches =
            Matches { documents, candidates: &candidates, labels: &labels, echoes: &echoes };
        outcomes.distinct.reserve(claims.len());
        let flags = rows::judge(matches, &rows, &lists, &mut |claim, mut outcome| {
            if let Some(&value) = value_of.get(claim) {
                echoes.discount(value, true, &mut outcome, None);
            }
            let is_judged = outcome.flag.is_some()
                || !outcome.places.is_empty()
                || claims.get(claim).is_some_and(|it| it.query.is_null);
            if let Some(number) = outcomes.numbers.get_mut(claim).filter(|_| is_judged) {
                *number = outcomes.distinct.len();
                outcomes.distinct.push(outcome);
            }
        });
        outcomes.tables =
            nodes.into_iter().zip(flags).filter_map(|(node, flag)| Some((node, flag?))).collect();
    }

    let (mut nearest, mut judged, none) =
        (Nearest::default(), HashMap::default(), Candidates::default());
    let rest = outcomes.numbers.iter_mut().zip(claims).zip(value_of.into_iter().zip(label_of));
    for ((number, claim), (value, label)) in rest.filter(|((number, _), _)| **number == usize::MAX)
    {
        let label = label.filter(|_| row_of(claim).is_none());
        *number = *judged.entry((value, label)).or_insert_with(|| {
            let candidates = candidates.get(value).unwrap_or(&none);
            let mut outcome = match label
                .and_then(|label| labels.get(label))
                .filter(|_| !candidates.is_partial)
            {
                Some(under) => under.judge(documents, &claim.query, candidates),
                None => nearest.judge(documents, &claim.query, candidates),
            };
            if outcome.places.is_empty()
                && outcome.flag.as_ref().is_some_and(|flag| flag.may_be_settled)
            {
                outcomes.anywhere.insert(outcomes.distinct.len(), candidates.places.to_vec());
            }
            let anywhere = outcomes.anywhere.get_mut(&outcomes.distinct.len());
            echoes.discount(value, false, &mut outcome, anywhere);
            outcomes.distinct.push(outcome);
            outcomes.distinct.len() - 1
        });
    }
    outcomes
}

/// The rows that have values, their lists, and the node of each list that is a table.
fn lists<'q>(
    groups: &[Group],
    has_value: &[bool],
    members: impl Iterator<Item = (usize, Member<'q>)>,
) -> (Vec<Row<'q>>, Vec<List>, Vec<usize>) {
    let (mut rows, mut lists, mut nodes) = (Vec::<Row>::new(), Vec::new(), Vec::new());
    let mut by_type = HashMap::default();
    let mut add_list = |lists: &mut Vec<List>, is_table, node| {
        lists.push(List { rows: Vec::new(), is_table });
        nodes.push(node);
        lists.len() - 1
    };
    // For each group: the nearest row with values that it is or is in, and the table whose row is still to come.
    let mut around = Vec::<(Option<usize>, Option<usize>)>::with_capacity(groups.len());
    for (group, &has_value) in groups.iter().zip(has_value) {
        let (outer, table) =
            group.outer.and_then(|outer| around.get(outer).copied()).unwrap_or_default();
        around.push(match group.kind {
            GroupKind::Table => (outer, Some(add_list(&mut lists, true, group.node))),
            GroupKind::Row(_) if !has_value => (outer, table),
            GroupKind::Row(name) => {
                let list = table.unwrap_or_else(|| {
                    *by_type.entry((outer, name)).or_insert_with(|| add_list(&mut lists, false, 0))
                });
                lists.get_mut(list).into_iter().for_each(|list| list.rows.push(rows.len()));
                let depth =
                    outer.and_then(|outer| rows.get(outer)).map_or(0, |outer| outer.depth + 1);
                rows.push(Row { members: Default::default(), outer, depth, list });
                (Some(rows.len() - 1), None)
            }
        });
    }
    for (group, mut member) in members {
        if let Some(row) = around.get(group).and_then(|(row, _)| rows.get_mut((*row)?)) {
            // Two structs in one row may have a member of the same name.
            let earlier = row
                .members
                .iter()
                .rev()
                .take(16)
                .filter(|it| it.field >> 8 == member.field >> 8)
                .count();
            member.field = member.field >> 8 << 8 | earlier as u64;
            row.members.push(member);
        }
    }
    (rows, lists, nodes)
}

/// For each claim, a hash of its key, or of its index in a list.
fn fields(response: Item, claims: &[FoundClaim]) -> Vec<u64> {
    fn visit(container: Item, claims: &[FoundClaim], fields: &mut Vec<u64>) {
        let mut key = "";
        for (index, child) in container.children().enumerate() {
            let is_key = container.is_object() && index % 2 == 0;
            key = if is_key { child.name() } else { key };
            while claims.get(fields.len()).is_some_and(|claim| claim.node <= child.at) {
                fields.push(FixedState::default().hash_one((
                    key,
                    if container.is_object() { usize::from(is_key) } else { index },
                )));
            }
            if child.is_container() {
                visit(child, claims, fields);
            }
        }
    }
    let mut fields = Vec::with_capacity(claims.len());
    visit(response, claims, &mut fields);
    fields.resize(claims.len(), 0);
    fields
}

/// The flag of a cited value with a label, whose quotes stand at `quoted`.
pub(super) fn flag_of_quotes(
    query: &Query,
    outcome: &Outcome,
    quoted: &[Place],
) -> Option<Box<FlagReason>> {
    let is_quoted = |quote: &Place| {
        let next = outcome
            .places
            .partition_point(|place| (place.document, place.end) <= (quote.document, quote.start));
        outcome.places.get(next).is_some_and(|place| place.overlaps(*quote))
    };
    if query.is_null || outcome.places.is_empty() || quoted.iter().any(is_quoted) {
        return outcome.flag.clone();
    }
    let word = query.label.map_or("", LabelWords::first_word);
    Some(FlagReason::new(
        FlagCode::NotStated,
        format!("the quote does not state this value as \"{word}\""),
        Vec::new(),
    ))
}

/// What one passage says of a labelled value, for a type that wraps one and asks it.
pub(super) fn mentions(query: &Query, passage: &Passage) -> Vec<Mention> {
    let document = Document::new(0, passage.whole, passage.locale());
    let (quote, claim) = (
        document.place(passage.quote.clone()),
        FoundClaim { node: 0, query: query.clone(), group: None },
    );
    let outcomes = look_up(&[document], &[claim], &[], None, passage.fold);
    let flag = outcomes.get(0).and_then(|outcome| flag_of_quotes(query, outcome, &[quote]));
    vec![flag.map_or(Mention::Same, |flag| Mention::Unclear(flag.message))]
}
