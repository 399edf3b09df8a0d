//! Looks a number, date, time or currency up among all that the sources state.

use std::cell::OnceCell;
use std::iter::successors;
use std::num::NonZeroUsize;

use foldhash::{HashMap, HashMapExt};

use super::document::{Document, Place};
use super::outcome::{LISTED, Objection, Outcome};
use crate::evidence::sought::Sought;
use crate::evidence::{Figure, FlagCode, Mention};
use crate::text::{Doubt, Value};

/// Dates without a full reading that one search looks through, for its message.
const MOST_PARTIAL: usize = 64;

/// Figures of one kind, in the order of their places. A figure is in it once for each reading.
pub(super) struct Table<'a, T = ()> {
    entries: Vec<Entry<'a, T>>,
    /// For the bits of each key, the first entry that has it.
    firsts: HashMap<u64, usize>,
    /// The entries by key and then by place. Only a value that is not found needs them so.
    sorted: OnceCell<Vec<(f64, usize)>>,
    /// "15 January" without a year.
    partial: Vec<Entry<'a, T>>,
}

#[derive(Clone)]
pub(super) struct Entry<'a, T> {
    /// Near enough to sort by. Equal keys are compared exactly.
    key: f64,
    /// The next entry with this key.
    next: Option<NonZeroUsize>,
    pub place: Place,
    pub figure: &'a Figure,
    pub data: T,
}

impl<'a, T: Clone> Table<'a, T> {
    /// `figures` are in the order of their places.
    pub fn new(kind: Sought, figures: impl Iterator<Item = (Place, &'a Figure, T)>) -> Self {
        let (mut entries, mut partial) = (Vec::new(), Vec::new());
        for (place, figure, data) in figures {
            let entry = |key| Entry { key, next: None, place, figure, data: data.clone() };
            let count = entries.len();
            match (kind, &figure.value) {
                (Sought::Currency(_), _) => entries.extend(
                    figure.currencies().iter().map(|code| entry(key(Sought::Currency(code)))),
                ),
                (_, Value::Day(days)) => entries.extend(
                    days.iter().filter_map(|day| Some(entry(key(Sought::Day(day.date()?))))),
                ),
                (_, Value::Time(times)) => {
                    entries.extend(times.iter().map(|&time| entry(key(Sought::Time(time)))))
                }
                _ => entries.extend(kind.numbers(figure).map(|number| entry(number.to_f64()))),
            }
            if entries.len() == count && partial.len() < MOST_PARTIAL {
                partial.push(entry(0.0));
            }
        }
        let mut firsts = HashMap::with_capacity(entries.len());
        for (at, entry) in entries.iter_mut().enumerate().rev() {
            entry.next = firsts.insert(entry.key.to_bits(), at).and_then(NonZeroUsize::new);
        }
        Self { entries, firsts, sorted: OnceCell::new(), partial }
    }

    /// The figures that may be this value.
    pub fn matches(&self, sought: Sought) -> impl Iterator<Item = &Entry<'a, T>> {
        let first = self.firsts.get(&key(sought).to_bits()).and_then(|&at| self.entries.get(at));
        let equal = successors(first, |entry| self.entries.get(entry.next?.get()));
        equal.chain(&self.partial).filter(move |entry| sought.may_be(entry.figure))
    }

    /// The figures on either side of this value, from the nearest.
    fn nearest(&self, sought: Sought) -> Vec<&Entry<'a, T>> {
        let sorted = self.sorted.get_or_init(|| {
            let mut keys: Vec<_> = self.entries.iter().map(|entry| entry.key).zip(0..).collect();
            keys.sort_by(|a, b| a.0.total_cmp(&b.0));
            keys
        });
        let key = key(sought);
        let (below, above) = sorted.split_at(sorted.partition_point(|&(other, _)| other < key));
        let near = below.iter().rev().take(4 * LISTED).chain(above.iter().take(4 * LISTED));
        let mut near: Vec<_> = near.filter_map(|&(_, at)| self.entries.get(at)).collect();
        near.retain(|entry| !matches!(entry.figure.doubt, Some(Doubt::Lookalike | Doubt::Inexact)));
        near.sort_by(|a, b| (a.key - key).abs().total_cmp(&(b.key - key).abs()));
        near
    }
}

fn key(sought: Sought) -> f64 {
    match sought {
        Sought::Number(number) | Sought::Amount(number, _) => {
            number.map_or(f64::MAX, |number| number.to_f64())
        }
        Sought::Day(date) => date.to_julian_day().into(),
        Sought::Time(time) => f64::from(time.hour()) * 60.0 + f64::from(time.minute()),
        Sought::Currency(code) => code.bytes().fold(0.0, |key, byte| key * 256.0 + f64::from(byte)),
    }
}

/// Every figure of one kind in the documents.
pub(super) fn table<'a>(documents: &[Document<'a>], kind: Sought) -> Table<'a> {
    let figures = documents.iter().flat_map(|document| {
        let figures =
            document.figures(0..document.text.len()).filter(move |figure| kind.is_kind_of(figure));
        figures.map(|figure| (document.place(figure.bytes()), figure, ()))
    });
    Table::new(kind, figures)
}

/// Where a value with no label stands.
pub(super) fn find(documents: &[Document], table: &Table, sought: Sought) -> Outcome {
    let is_sure = |entry: &&Entry<()>| {
        sought.is(entry.figure) && !entry.figure.is_linked() && !is_stray_code(entry.figure)
    };
    let places: smallvec::SmallVec<_> =
        table.matches(sought).filter(is_sure).map(|entry| entry.place).collect();
    let objection = places.is_empty().then(|| {
        let unclear = table
            .matches(sought)
            .find_map(|entry| unclear(documents, entry.place, entry.figure, sought));
        let show = |entry: &Entry<()>| {
            (entry.place, sought.show(entry.figure, text(documents, entry.place)))
        };
        unclear.unwrap_or_else(|| Objection::not_found(table.nearest(sought).into_iter().map(show)))
    });
    Outcome { places, objection: objection.map(Box::new), may_wrap: false }
}

/// `ALL` and `TOP` are currencies' codes, and more often words.
fn is_stray_code(figure: &Figure) -> bool {
    figure.is_incidental
        && matches!(
            figure.currencies(),
            ["ALL"
                | "TOP"
                | "TRY"
                | "CUP"
                | "PEN"
                | "MAD"
                | "GEL"
                | "BOB"
                | "SOS"
                | "MOP"
                | "RON"
                | "PHP"
                | "AMD"]
        )
}

/// Why a figure that may be the value does not surely state it.
pub(super) fn unclear(
    documents: &[Document],
    place: Place,
    figure: &Figure,
    sought: Sought,
) -> Option<Objection> {
    let source = text(documents, place);
    let reason = match sought.mention(figure, source) {
        Mention::Unclear(reason) => reason,
        _ if figure.is_linked() => {
            format!("it is one of the values in \"{}\"", source.get(figure.reach.clone())?)
        }
        _ => return None,
    };
    let reason = crate::printable::printable(&reason, 120);
    let objection =
        Objection::new(FlagCode::Ambiguous, format!("the source leaves it open: {reason}"));
    Some(Objection { rivals: vec![place], ..objection })
}

pub(super) fn text<'a>(documents: &[Document<'a>], place: Place) -> &'a str {
    documents.get(place.document).map_or("", |document| document.text)
}
