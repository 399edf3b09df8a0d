//! Within some records, gives each value of a row a place of its own.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{MORE_TRIES, Placer, Search};
use crate::evidence::Figure;
use crate::evidence::document::{Document, Place};
use crate::evidence::labels::Fit;
use crate::evidence::names::{is_count, number_of};
use crate::evidence::rows::spots::{Spot, Spots};
use crate::evidence::rows::{LONGEST_ROW, Member, Run, values_in};
use crate::evidence::sought::Sought;

/// The places of one value in one run that are tried.
const MOST_PLACES: usize = 4 * MORE_TRIES;

/// The end of each place that a value has, by its start.
#[derive(Default)]
struct Used(BTreeMap<usize, usize>);

impl Used {
    fn is_free(&self, bytes: Range<usize>) -> bool {
        self.0.range(..bytes.end).next_back().is_none_or(|(_, &end)| end <= bytes.start)
    }
}

impl Placer<'_, '_> {
    pub(super) fn has_label(&self, member: &Member, place: Place) -> bool {
        let under = member.label.and_then(|label| self.matches.labels.get(label));
        under.is_none_or(|under| {
            under.at(place, self.matches.documents).is_some_and(|it| it.fit == Fit::Sure)
        })
    }

    /// Texts choose first, from the longest, and a labelled value takes the place under its label. With
    /// `needs_all`, it gives up at a value that stands only elsewhere.
    pub(super) fn assign(
        &self,
        Search { row, may_share, .. }: Search,
        document: &Document,
        records: Range<usize>,
        needs_all: bool,
    ) -> Option<Run> {
        // A result that only repeats a row's values does not say that they belong together.
        let mut values = row.members.iter().filter(|it| !it.query.is_null);
        if values.all(|it| self.matches.echoes.has(it.value, document.number)) {
            return None;
        }
        let members = row.members.iter().enumerate();
        let mut order: SmallVec<[_; 8]> =
            members.filter_map(|(at, it)| Some((at, it, self.spots(it)?))).collect();
        let length = |spots: &Spots| {
            spots.all.first().map(|spot| std::cmp::Reverse(spot.place.bytes().len()))
        };
        order.sort_by_key(|(_, it, spots)| {
            (!it.is_text(), length(spots).filter(|_| it.is_text()), it.value, it.label.is_none())
        });

        let (mut chosen, mut shared) =
            (SmallVec::<[(usize, Spot); 4]>::new(), SmallVec::<[_; 2]>::new());
        let mut used = Used::default();
        for equal in order.chunk_by(|a, b| a.1.value == b.1.value) {
            let spots = equal.first()?.2.belonging_to(document, records.clone());
            let spots: SmallVec<[Spot; 4]> = spots.take(equal.len() + MOST_PLACES).collect();
            let mut first_free = 0;
            for &(at, member, _) in equal {
                // A currency is read off an amount that another member may have.
                let is_currency = matches!(member.query.target.sought(), Some(Sought::Currency(_)));
                let is_free = |spot: &&Spot| is_currency || used.is_free(spot.place.bytes());
                first_free += spots.iter().skip(first_free).take_while(|it| !is_free(it)).count();
                let free = || spots.iter().skip(first_free).take(MOST_PLACES).filter(is_free);
                let labelled =
                    free().find(|it| spots.len() == 1 || self.has_label(member, it.place));
                let is_figure =
                    |spot: &&Spot| used.0.get(&spot.place.start) == Some(&spot.place.end);
                if let Some(&spot) = labelled.or_else(|| free().next()) {
                    used.0.extend((!is_currency).then_some((spot.place.start, spot.place.end)));
                    chosen.push((at, spot));
                } else if let Some(&spot) = spots
                    .iter()
                    .take(MORE_TRIES)
                    .find(is_figure)
                    .filter(|_| may_share && !member.is_text())
                {
                    shared.push((at, spot));
                } else if needs_all {
                    return None;
                }
            }
        }
        if shared.is_empty() || !has_unused_amount(document, &records, &used) {
            chosen.extend(shared);
        } else if needs_all {
            return None;
        }

        let first = chosen.iter().map(|(_, spot)| spot.record);
        let records = match document.structure().record(records.start).table {
            None => first.min()?..chosen.iter().map(|(_, spot)| spot.until).max()?,
            // The others belong to the records around the innermost.
            Some(_) => first.max().map(|record| record..record + 1)?,
        };
        let mut places: SmallVec<[Option<Place>; 4]> = smallvec![None; row.members.len()];
        for (at, spot) in chosen {
            *places.get_mut(at)? = Some(spot.place);
        }
        Some(Run { document: document.number, records, places, is_whole: false, is_spread: false })
    }
}

/// One figure may be both the price and the amount, unless the row has another amount.
fn has_unused_amount(document: &Document, records: &Range<usize>, used: &Used) -> bool {
    let bytes = |record| &document.structure().record(record).bytes;
    let stretch =
        document.head(bytes(records.start).start..bytes(records.end - 1).end, LONGEST_ROW);
    let is_unused =
        |it: &Figure| number_of(it).is_some() && !is_count(it) && used.is_free(it.bytes());
    values_in(document, &stretch).any(is_unused)
}
