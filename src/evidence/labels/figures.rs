//! The figures whose names hold a label.

use std::ops::Range;

use super::{Fit, Labelled, Words};
use crate::evidence::Figure;
use crate::evidence::document::{Document, touches};
use crate::evidence::names::{Name, Side, is_count, is_minor, number_of};
use crate::evidence::sought::Sought;
use crate::text::{Decimal, Doubt, Unit, Value, is_rounding_word};

/// The figures after a total among which its rounding and the result may stand.
const NEAR_FIGURES: usize = 8;

const SHARED: &str = "several figures share its label";

/// The kind of figure that a label is to be given to.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub sought: Sought,
    /// Its type is an integer, which more likely counts things than money.
    pub is_count: bool,
    /// It is in a row, so a heading holds for its whole column.
    pub is_in_row: bool,
}

/// One place of the label in one name of a figure.
struct Match<'a> {
    labelled: Labelled<'a>,
    figure: &'a Figure,
    side: Side,
    /// The matches with equal keys compete for one label.
    key: (usize, Side, usize),
}

impl Kind {
    /// Lower for a figure that is more surely of this kind: 1.90 in `VAT 19% 1.90`.
    fn rank(self, figure: &Figure) -> impl Ord + use<> {
        let is_percentage = number_of(figure).is_some_and(|number| number.unit == Unit::Percent);
        let is_aside = self.is_count && !is_count(figure);
        (is_minor(figure) || figure.is_negated(), is_percentage, is_aside, self.sought.rank(figure))
    }
}

pub(super) fn under<'a>(document: &Document<'a>, words: &Words, kind: Kind) -> Vec<Labelled<'a>> {
    let mut matches = Vec::new();
    let mut rest = document.names();
    for (number, &figure) in document.figures().iter().enumerate() {
        let names;
        (names, rest) = rest.split_at(rest.iter().take_while(|name| name.figure == number).count());
        if !kind.sought.is_kind_of(figure) {
            continue;
        }
        // A figure's own unit names it too: the "%" of `19%`.
        let has_unit = matches!(figure.value, Value::Number(_) | Value::Measure(_));
        if has_unit && words.within(&figure.span).iter().any(|it| figure.span.start < it.start) {
            let own =
                Name { figure: number, words: figure.bytes(), side: Side::Beside, is_sure: true };
            push_matches(document, words, kind, (figure, &[names, &[own]].concat()), &mut matches);
        } else {
            push_matches(document, words, kind, (figure, names), &mut matches);
        }
    }
    matches.sort_by_key(|it| it.key);
    let mut all = Vec::with_capacity(matches.len());
    for sharing in matches.chunk_by_mut(|a, b| a.key == b.key) {
        let best = sharing.iter().map(|it| kind.rank(it.figure)).min();
        let counts = |it: &&Match| Some(kind.rank(it.figure)) == best;
        let mut sure = sharing.iter().filter(counts).filter(|it| it.labelled.fit == Fit::Sure);
        let first = sure.next();
        let is_column = first.is_some_and(|first| first.side == Side::Above);
        let is_other = |it: &Match| {
            first.is_some_and(|first| match is_column {
                true => first.labelled.place != it.labelled.place,
                false => {
                    kind.sought.show(first.figure, document.text)
                        != kind.sought.show(it.figure, document.text)
                }
            })
        };
        let is_shared = sure.any(is_other)
            || is_column
                && sharing
                    .iter()
                    .filter(counts)
                    .any(|it| it.labelled.fit != Fit::Sure && is_other(it));
        for Match { labelled, side, .. } in sharing.iter().filter(counts) {
            let fit = if is_shared { Fit::Unsure(SHARED) } else { labelled.fit };
            // The amounts of a column headed "Total" are its items', and no rivals of the total below them.
            let is_rival = labelled.is_rival && (*side != Side::Above || fit == Fit::Sure);
            all.push((*side, Labelled { fit, is_rival, ..labelled.clone() }));
        }
    }
    all.sort_by_key(|(side, it)| (it.place, it.fit, !it.is_rival, *side));
    all.dedup_by_key(|(_, it)| it.place);
    let mut all: Vec<_> = all.into_iter().map(|(_, labelled)| labelled).collect();
    if !kind.is_in_row {
        doubt_bare_counts(&mut all, kind);
        doubt_unrounded(document, &mut all);
    }
    all
}

fn push_matches<'a>(
    document: &Document,
    words: &Words,
    kind: Kind,
    (figure, names): (&'a Figure, &[Name]),
    matches: &mut Vec<Match<'a>>,
) {
    let is_vetoed = |side: Side| {
        // `NOT` counts in all that stands between a name and its figure, and in a remark after it.
        let extent =
            |name: &Name| match name.side == Side::Beside && name.words.end <= figure.span.start {
                true => name.words.start..figure.span.start,
                false => name.words.clone(),
            };
        let is_beside = |it: Side| matches!(it, Side::Beside | Side::Remark);
        let counts =
            |name: &&Name| name.side == side || is_beside(name.side) && side != Side::Heading;
        names.iter().filter(counts).any(|name| touches(&words.vetoes, &extent(name)))
    };
    let skipped = if kind.is_in_row { Side::Above } else { Side::Heading };
    let has_heading = names.iter().any(|name| name.side == Side::Heading);
    let is_skipped =
        |side| side == Side::Remark || side == skipped && (has_heading || !kind.is_in_row);
    // "$50 per page" counts no pages.
    let is_no_count = |name: &Name| {
        kind.is_count
            && !is_count(figure)
            && figure.span.end <= name.words.start
            && name.side == Side::Beside
    };
    for name in names.iter().filter(|name| !is_skipped(name.side) && !is_no_count(name)) {
        for place in words.within(&name.words).iter().filter(|_| !is_vetoed(name.side)) {
            let is_article = is_article(figure) && figure.span.end <= place.start;
            // `Qty Price` above a figure is two headings that one space parts.
            let is_crowded = name.side != Side::Beside && touches(&words.others, &name.words);
            let fit = match name.is_sure && !is_crowded {
                _ if is_article => Fit::Article,
                true => Fit::Sure,
                false => Fit::Unsure("the label may belong to another value"),
            };
            let labelled = Labelled {
                place: document.place(figure.bytes()),
                words: place.clone(),
                fit,
                is_rival: !figure.is_negated()
                    && (is_article || !is_minor(figure) || figure.doubt.is_none()),
                figure: Some(figure),
                text_from: 0,
            };
            let cell = || document.structure().cell_at(figure.span.start).unwrap_or_default();
            let key = (place.start, name.side, if name.side == Side::Heading { cell() } else { 0 });
            matches.push(Match { labelled, figure, side: name.side, key });
        }
    }
}

fn is_article(figure: &Figure) -> bool {
    figure.is_incidental
        && figure.doubt == Some(Doubt::Inexact)
        && number_of(figure).is_some_and(|number| number.is_in_words && number.integer() == Some(1))
}

/// For money, a bare count is no rival of an amount: "Total items 3" beside "Total 9.00".
fn doubt_bare_counts(all: &mut [Labelled], kind: Kind) {
    let is_bare = |it: &Labelled| it.figure.is_some_and(|figure| kind.sought.rank(figure).0);
    if all.iter().any(|it| it.is_rival && !is_bare(it)) {
        for bare in all.iter_mut().filter(|it| is_bare(it)) {
            (bare.fit, bare.is_rival) = (Fit::Unsure("it is a bare count beside amounts"), false);
        }
    }
}

/// `Total 9.98`, `Rounding 0.02`, `Cash 10.00`: the 9.98 is not what was paid, wherever else it stands.
fn doubt_unrounded(document: &Document, all: &mut [Labelled]) {
    let (figures, names) = (document.figures(), document.names());
    let is_rounding = |number: usize| {
        let own = names.iter().skip(names.partition_point(|name| name.figure < number));
        let mut own =
            own.take_while(|name| name.figure == number).filter(|it| it.side != Side::Heading);
        let has_word = |words: Range<usize>| {
            document.words(words).any(|it| is_rounding_word(document.get(it)))
        };
        own.any(|name| has_word(name.words.clone()))
    };
    let unrounded = |figure: &Figure| {
        let total = figure.number()?;
        let next = figures.partition_point(|other| other.span.start < figure.span.end);
        let later = || {
            let later = figures.iter().enumerate().skip(next).take(NEAR_FIGURES);
            later.filter_map(|(at, it)| Some((at, *number_of(it)?.readings.first()?)))
        };
        let rounds = |(at, by): (usize, Decimal)| {
            let results = [total.plus(by), by.times(-1).and_then(|by| total.plus(by))];
            (f64::MIN_POSITIVE..total.to_f64().abs() / 2.0).contains(&by.to_f64().abs())
                && later().any(|(other, result)| at < other && results.contains(&Some(result)))
                && is_rounding(at)
        };
        later().any(rounds).then_some(total)
    };
    let unrounded: foldhash::HashSet<_> =
        all.iter().filter_map(|it| unrounded(it.figure?)).collect();
    for it in all
        .iter_mut()
        .filter(|it| it.figure.and_then(Figure::number).is_some_and(|n| unrounded.contains(&n)))
    {
        (it.fit, it.is_rival) = (Fit::Unsure("a later line rounds it"), false);
    }
}
