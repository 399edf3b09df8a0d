//! The places that state a value, with no regard to labels or rows.
//!
//! All values are looked for at once: figures in one pass over the sources' figures, and texts in
//! one pass over their shown text.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::choice::{Stands, Variants};
use super::document::{Document, Place, touches};
use super::occurrences::{Spacing, occurrences};
use super::query::{Query, Target};
use super::sought::Sought;
use super::verdict::{FlagReason, Outcome, Scope, Statements};
use super::{Figure, FlagCode, Mention};
use crate::debug_checks::count_steps;
use crate::schema::Outline;
use crate::text::{Doubt, Value};

/// Stands between two documents, so that no word or group of digits runs from one into the next.
pub(super) const BORDER: &str = "\n\n|\n\n";
/// Texts up to which it pays to leave out the documents that lack their first words.
const FEW_TEXTS: usize = 8;
/// Figures with no full reading, such as "15 January", that are compared with every value.
const MOST_PARTIAL: usize = 64;
/// Documents up to which it does not pay to keep their [`Keys`].
const FEW_DOCUMENTS: usize = 8;
/// A date is near another within so many days, and a time within so many minutes.
const NEAR_DAYS: f64 = 31.0;
const NEAR_MINUTES: f64 = 60.0;

#[derive(Clone, Default)]
pub(super) struct Candidates<'a> {
    /// Where the value surely stands, in order.
    pub places: SmallVec<[Place; 1]>,
    /// The figures that may be the value, and may not.
    pub unsure: Vec<(Place, &'a Figure)>,
    /// The search ran out of budget.
    pub is_partial: bool,
}

/// The candidates of each target, which comes with how many values it is. No two targets are equal.
pub(super) fn find<'a>(
    documents: &[Document<'a>],
    targets: &[(&Target, usize)],
    fold: bool,
) -> Vec<Candidates<'a>> {
    let mut all = vec![Candidates::default(); targets.len()];
    let mut by_kind = HashMap::<Sought, Vec<(Sought, usize)>>::default();
    let mut by_spacing = HashMap::<Spacing, (Vec<&str>, Vec<usize>)>::default();
    let mut by_enum = HashMap::<Variants, HashMap<&str, usize>>::default();
    for (number, (target, _)) in targets.iter().enumerate() {
        match target {
            Target::Choice(name, variants) => {
                _ = by_enum.entry(*variants).or_default().insert(name, number)
            }
            Target::Figure(sought) | Target::Count(sought) => {
                by_kind.entry(sought.kind()).or_default().push((*sought, number))
            }
            Target::Text(text, spacing) => {
                if let Some(sought) =
                    (*spacing == Spacing::Name).then(|| Sought::of_name(text)).flatten()
                {
                    by_kind.entry(sought.kind()).or_default().push((sought, number));
                }
                by_spacing.entry(*spacing).or_default().extend([(text.as_str(), number)])
            }
        }
    }
    for (kind, wanted) in by_kind {
        find_figures(documents, kind, &wanted, &mut all);
    }
    accept_whole_ranges(targets, &mut all);
    for (variants, wanted) in by_enum {
        find_variants(documents, variants, &wanted, &mut all);
    }
    for (spacing, (texts, numbers)) in by_spacing {
        for (number, found) in numbers.into_iter().zip(find_texts(documents, &texts, spacing, fold))
        {
            if let Some(slot) = all.get_mut(number) {
                // A name that is a figure may have places already.
                let as_figure = std::mem::replace(slot, found).places;
                if !as_figure.is_empty() {
                    slot.places.extend(as_figure);
                    slot.places.sort_unstable();
                    slot.places.dedup_by(|next, kept| next.overlaps(*kept));
                }
            }
        }
    }
    all
}

fn find_figures<'a>(
    documents: &[Document<'a>],
    kind: Sought,
    wanted: &[(Sought, usize)],
    all: &mut [Candidates<'a>],
) {
    let mut by_key = HashMap::<u64, SmallVec<[usize; 2]>>::default();
    for (at, (sought, _)) in wanted.iter().enumerate() {
        by_key.entry(key(*sought).to_bits()).or_default().push(at);
    }
    let mut partial = 0;
    for document in documents {
        let slot = document.keys(kind).filter(|_| documents.len() > FEW_DOCUMENTS);
        if let Some(own) = slot.map(|slot| slot.get_or_init(|| Keys::of(document, kind).into()))
            && by_key.len() <= own.all.len()
            && !by_key.keys().any(|key| own.all.contains(key))
            && !(own.has_partial && partial < MOST_PARTIAL)
        {
            continue;
        }
        for &figure in
            document.for_kind(kind).figures().iter().filter(|figure| kind.is_kind_of(figure))
        {
            let mut compare = |&(sought, number): &(Sought, usize)| {
                count_steps(1);
                let Some(own) = all.get_mut(number).filter(|_| sought.may_be(figure)) else {
                    return;
                };
                let place = document.place(figure.bytes());
                match sought.is(figure) && !figure.is_linked() {
                    true => own.places.push(place),
                    false => own.unsure.push((place, figure)),
                }
            };
            let keys = keys(kind, figure);
            let equal = keys.iter().filter_map(|key| by_key.get(&key.to_bits())).flatten();
            equal.filter_map(|&at| wanted.get(at)).for_each(&mut compare);
            if keys.is_empty() && partial < MOST_PARTIAL {
                wanted.iter().for_each(compare);
                partial += 1;
            }
        }
    }
}

/// The keys of one source's figures of one kind. Each call of a long conversation searches all its
/// sources, and with these it goes through the figures of only those that may hold a value.
#[derive(Clone, Default)]
pub(super) struct Keys {
    all: HashSet<u64>,
    /// Some figure has no full reading.
    has_partial: bool,
}

impl Keys {
    fn of(document: &Document, kind: Sought) -> Self {
        let mut this = Self::default();
        for figure in document.figures().iter().filter(|figure| kind.is_kind_of(figure)) {
            let own = keys(kind, figure);
            this.has_partial |= own.is_empty();
            this.all.extend(own.into_iter().map(f64::to_bits));
        }
        this
    }
}

/// One end of "2010 to 2015" is in doubt, unless the proposal holds the other too. A value that
/// stands elsewhere as well, as the 10 of "8 to 10 pages in 10 days" does, must be there twice for that.
fn accept_whole_ranges(targets: &[(&Target, usize)], all: &mut [Candidates]) {
    let is_end = |target: &Target, figure: &Figure| {
        figure.is_linked() && target.sought().is_some_and(|it| it.is(figure))
    };
    let (mut starts, mut ends) = (HashSet::default(), HashSet::default());
    for (&(target, count), own) in targets.iter().zip(&*all) {
        for (place, _) in own
            .unsure
            .iter()
            .filter(|it| is_end(target, it.1) && (count > 1 || own.places.is_empty()))
        {
            starts.insert((place.document, place.start));
            ends.insert((place.document, place.end));
        }
    }
    for (&(target, _), own) in targets.iter().zip(all).filter(|_| !starts.is_empty()) {
        let count = own.places.len();
        own.unsure.retain(|&(place, figure)| {
            let is_whole = is_end(target, figure)
                && starts.contains(&(place.document, figure.reach.start))
                && ends.contains(&(place.document, figure.reach.end));
            own.places.extend(is_whole.then_some(place));
            !is_whole
        });
        if count < own.places.len() {
            own.places.sort_unstable();
        }
    }
}

/// `wanted` has the number of each variant's candidates, by its name.
fn find_variants(
    documents: &[Document],
    variants: Variants,
    wanted: &HashMap<&str, usize>,
    all: &mut [Candidates],
) {
    for document in documents {
        let Stands { places, is_partial } = variants.find(document.values);
        for (bytes, name) in places.into_iter().filter(|(bytes, _)| is_shown_so(document, bytes)) {
            let own = wanted.get(name.as_str()).and_then(|&number| all.get_mut(number));
            own.into_iter().for_each(|own| own.places.push(document.place(bytes.clone())));
        }
        for &number in wanted.values().filter(|_| is_partial) {
            all.get_mut(number).into_iter().for_each(|own| own.is_partial = true);
        }
    }
}

/// Equal values have equal keys, and near ones near keys.
fn key(sought: Sought) -> f64 {
    match sought {
        Sought::Number(number) | Sought::Amount(number, _) | Sought::Measure(number, _) => {
            number.map_or(f64::MAX, |number| number.to_f64())
        }
        Sought::Day(date) => date.to_julian_day().into(),
        Sought::Time(time) => f64::from(time.hour()) * 60.0 + f64::from(time.minute()),
        Sought::Local(at) | Sought::Instant(at) => at.map_or(f64::MAX, |at| {
            key(Sought::Day(at.date())) * 1440.0 + key(Sought::Time(at.time()))
        }),
        Sought::Currency(code) => code.bytes().fold(0.0, |key, byte| key * 256.0 + f64::from(byte)),
    }
}

/// The key of each full reading of a figure.
fn keys(kind: Sought, figure: &Figure) -> SmallVec<[f64; 2]> {
    let mut keys: SmallVec<_> = match (kind, &figure.value) {
        (Sought::Currency(_), _) => {
            figure.currencies().iter().map(|code| key(Sought::Currency(code))).collect()
        }
        (_, Value::Day(days)) => {
            days.iter().filter_map(|day| Some(key(Sought::Day(day.date()?)))).collect()
        }
        (_, Value::Time(times)) => times.iter().map(|&time| key(Sought::Time(time))).collect(),
        (_, Value::Moment(_)) => {
            kind.moments(figure).into_iter().map(|at| key(Sought::Local(Some(at)))).collect()
        }
        _ => kind.numbers(figure).map(|number| number.to_f64()).collect(),
    };
    keys.dedup();
    keys
}

fn find_texts<'a>(
    documents: &[Document],
    texts: &[&str],
    spacing: Spacing,
    fold: bool,
) -> Vec<Candidates<'a>> {
    let may_hold = |document: &&Document| {
        let has_start = |text: &&str| {
            text.split_whitespace().next().is_some_and(|word| document.values.contains(word))
        };
        fold || spacing != Spacing::Words || texts.len() > FEW_TEXTS || texts.iter().any(has_start)
    };
    let documents: Vec<_> = documents.iter().filter(may_hold).collect();
    let joined = match *documents {
        [only] => Cow::Borrowed(only.values),
        _ => {
            documents.iter().map(|document| document.values).collect::<Vec<_>>().join(BORDER).into()
        }
    };
    let starts = documents.iter().scan(0, |next, document| {
        Some(std::mem::replace(next, *next + document.values.len() + BORDER.len()))
    });
    let starts: Vec<usize> = starts.collect();
    let place = |bytes: &Range<usize>| {
        let number = starts.partition_point(|&start| start <= bytes.start).checked_sub(1)?;
        let (document, start) = (documents.get(number)?, starts.get(number)?);
        let own = bytes.start - start..bytes.end - start;
        (own.end <= document.values.len() && is_shown_so(document, &own))
            .then(|| document.place(own))
    };
    let found = occurrences(&joined, texts, spacing, fold);
    let candidates = found.iter().map(|matches| Candidates {
        places: matches.ranges.iter().filter_map(place).collect(),
        unsure: Vec::new(),
        is_partial: matches.is_partial,
    });
    candidates.collect()
}

/// A text does not run from one declared cell into the next, nor stand in a field that is not sure.
fn is_shown_so(document: &Document, bytes: &Range<usize>) -> bool {
    if document.layout.is_plain() {
        return true;
    }
    let structure = document.structure();
    let cells = [bytes.start, bytes.end - 1].map(|at| structure.cell_at(at));
    let is_plain = |cell: &Option<usize>| {
        cell.is_some_and(|cell| !structure.line_of(structure.cell(cell)).is_declared)
    };
    (matches!(cells, [Some(first), Some(last)] if first == last) || cells.iter().all(is_plain))
        && !touches(document.layout.unsure(), bytes)
}

/// Why a figure that may be the value does not surely state it.
pub(super) fn doubt_about(
    documents: &[Document],
    place: Place,
    figure: &Figure,
    target: &Target,
) -> String {
    let text = documents.get(place.document).map_or("", |document| document.text);
    match target.sought().map(|sought| sought.mention(figure, text)) {
        Some(Mention::Unclear(reason)) => reason,
        _ => format!(
            "it is one of the values in \"{}\"",
            text.get(figure.reach.clone()).unwrap_or_default()
        ),
    }
}

/// The figures of each kind by their keys, to name those that are near a value which stands nowhere.
#[derive(Default)]
pub(super) struct Nearest<'a>(HashMap<Sought, Vec<(f64, Place, &'a Figure)>>);

impl<'a> Nearest<'a> {
    /// Judges a value that has no label and is in no row.
    pub fn judge(
        &mut self,
        documents: &[Document<'a>],
        query: &Query,
        candidates: &Candidates,
    ) -> Outcome {
        if candidates.is_partial || !candidates.places.is_empty() {
            let flag = candidates.is_partial.then(FlagReason::too_much);
            return Outcome { places: candidates.places.clone(), flag };
        }
        let mut statements = Statements::of(query);
        if let Some(&(place, figure)) = candidates.unsure.first() {
            statements.doubt(Some(place), &doubt_about(documents, place, figure, &query.target));
        }
        let mut flag = statements.verdict(Scope::Sources);
        if let Some((flag, sought)) =
            flag.as_mut().filter(|it| it.code == FlagCode::NotStated).zip(query.target.sought())
        {
            let shown: Vec<String>;
            (flag.rivals, shown) = self.around(documents, sought).into_iter().unzip();
            let verb = if shown.len() == 1 { "is" } else { "are" };
            if !shown.is_empty() {
                flag.message += &format!("; the nearest {verb} {}", Outline::list(shown, "and"));
            }
        }
        Outcome { places: SmallVec::new(), flag }
    }

    /// The next figure on either side of a value, if it is near enough to have been misread as it.
    fn around(&mut self, documents: &[Document<'a>], sought: Sought) -> Vec<(Place, String)> {
        let (kind, own) = (sought.kind(), key(sought));
        let sorted = self.0.entry(kind).or_insert_with(|| {
            let mut all = Vec::new();
            for document in documents {
                let figures = document.for_kind(kind).figures().iter();
                let figures =
                    figures.filter(|figure| kind.is_kind_of(figure) && !kind.lacks_unit(figure));
                for &figure in figures
                    .filter(|it| !matches!(it.doubt, Some(Doubt::Lookalike | Doubt::Inexact)))
                {
                    all.extend(
                        keys(kind, figure)
                            .into_iter()
                            .map(|key| (key, document.place(figure.bytes()), figure)),
                    );
                }
            }
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            all.dedup_by_key(|it| it.0);
            all
        });
        let is_near = |other: f64| match kind {
            Sought::Day(_) => (other - own).abs() <= NEAR_DAYS,
            Sought::Time(_) => (other - own).abs() <= NEAR_MINUTES,
            Sought::Local(_) | Sought::Instant(_) => (other - own).abs() <= NEAR_DAYS * 1440.0,
            // A value in the wrong unit is far from the right one.
            Sought::Measure(..) => true,
            Sought::Currency(_) => false,
            _ => (0.5..=2.0).contains(&(other / own)),
        };
        let (below, above) = sorted.split_at(sorted.partition_point(|it| it.0 < own));
        let mut near: Vec<_> =
            below.last().into_iter().chain(above.first()).filter(|it| is_near(it.0)).collect();
        near.sort_by(|a, b| (a.0 - own).abs().total_cmp(&(b.0 - own).abs()));
        let show = |&(_, place, figure): &(f64, Place, &Figure)| {
            Some((place, sought.show(figure, documents.get(place.document)?.text)))
        };
        near.into_iter().filter_map(show).collect()
    }
}
