//! The figures that a user stated and no value uses, for [`Contract::COMPLETE`](crate::Contract::COMPLETE).

use std::ops::Range;

use foldhash::HashSet;
use serde_json::Value as Json;

use super::candidates::{self, BORDER};
use super::citation::{Citation, count_code_points};
use super::document::{Document, Place, touches};
use super::found_places::cite;
use super::free_text::{Inventory, is_asserted};
use super::query::Target;
use super::sought::Sought;
use super::verdict::{MOST_TRIED, note};
use super::{Evidence, Figure, Flag, FlagCode, Locale, Origin, Sources};
use crate::decode::{Limits, parse};
use crate::rejection::Pointer;
use crate::schema::Outline;
use crate::text::{Decimal, Index, Unit, Value, Year, ordinal};

/// The characters that a message gives to each figure.
const LONGEST_FIGURE: usize = 60;

/// The fewest digits that make an id of a word. `H2O` and `group1` are words.
const DIGITS_OF_AN_ID: usize = 3;

/// What some proposals leave out.
pub(crate) struct Unused {
    /// Its path is the whole proposal.
    pub flag: Flag,
    /// Where the figures stand.
    pub places: Vec<Citation>,
}

/// The figures in the user's own `sources` that none of the `proposals` uses, if there are any. Each
/// proposal is its checked JSON with its evidence. `locale` counts for a source that has none.
pub(crate) fn unused_figures<'a>(
    sources: &Sources,
    locale: Option<Locale>,
    proposals: impl IntoIterator<Item = (&'a str, &'a Evidence)>,
) -> Option<Unused> {
    let own = sources.entries().filter(|(_, source)| source.origin == Origin::User).enumerate();
    let (ids, documents): (Vec<_>, Vec<_>) =
        own.map(|(number, (id, source))| (id, Document::new(number, source, locale))).unzip();
    let (mut targets, mut all) = (Vec::new(), Vec::new());
    for (json, evidence) in proposals {
        targets.extend(evidence.targets());
        all.push(without_quotes(json, evidence));
    }
    let mut values = Values::default();
    values.add(&Json::Array(all));
    let Values { texts, mut held, lengths } = values;
    // A string is read as each source would be, and in every way that it may be meant.
    let mut locales = vec![None];
    for own in documents.iter().map(|document| document.source.locale.or(locale)) {
        locales.extend((!locales.contains(&own)).then_some(own));
    }
    locales.into_iter().for_each(|locale| held.add(&texts, &Index::new(&texts, locale, None)));

    let words: HashSet<_> =
        texts.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect();

    let mut used = stated_by(&documents, targets);
    let mut unused = Vec::new();
    for (document, used) in documents.iter().zip(&mut used) {
        let figures = || document.figures().iter().copied();
        // "at 7" is a time and a number, and it is enough that one of them is used.
        let is_whole = |figure: &&Figure| !figure.is_part_of_date();
        used.extend(figures().filter(is_whole).filter(|it| is_held(it, &held)).map(Figure::bytes));
        let used = merged(std::mem::take(used));
        let ordinals = enumerations(document);
        let due = figures()
            .filter(|figure| is_due(document, figure, &ordinals, &lengths))
            .map(Figure::bytes);
        let codes = codes(document)
            .filter(|code| !words.contains(&document.get(code.clone()).to_lowercase()));
        let left = merged(due.chain(codes).filter(|bytes| !touches(&used, bytes)).collect());
        unused.extend(left.into_iter().map(|bytes| document.place(bytes)));
    }

    let mut listed = Vec::new();
    for place in unused.iter().take(MOST_TRIED) {
        let written = documents.get(place.document)?.get(place.bytes());
        note(&mut listed, &format!("\"{written}\""), LONGEST_FIGURE);
    }
    listed.first()?;
    let message =
        format!("the user also states {}, which no value uses", Outline::list(listed, "and"));
    let mut places = Vec::new();
    cite(&mut places, (&ids, &documents), Pointer::default(), &unused, None, true);
    count_code_points(places.iter_mut(), sources);
    Some(Unused { flag: Flag::restored(Pointer::default(), FlagCode::Omitted, message), places })
}

/// Whether the user asks for something with this figure.
fn is_due(
    document: &Document,
    figure: &Figure,
    ordinals: &HashSet<i128>,
    lengths: &HashSet<i128>,
) -> bool {
    if figure.is_negated() {
        return false;
    }
    match &figure.value {
        Value::Currency(_) => figure.doubt.is_none(),
        Value::Number(number) => {
            let is_power =
                document.text.get(..figure.span.start).is_some_and(|it| it.ends_with('^'));
            // "Two parcels" only says what follows, if a list has two items or the text has a "first" and a "second".
            let is_announcement = number
                .integer()
                .filter(|_| number.is_in_words)
                .is_some_and(|count| lengths.contains(&count) || ordinals.contains(&count));
            is_asserted(figure, document.text)
                && !figure.is_incidental
                && !is_power
                && !is_announcement
        }
        _ => is_asserted(figure, document.text),
    }
}

/// The counts up to which the text numbers things: 2 if it has "first" and "second".
fn enumerations(document: &Document) -> HashSet<i128> {
    let words = document.words(0..document.values.len());
    let all: HashSet<i128> =
        words.filter_map(|word| Some(ordinal(document.get(word))?.into())).collect();
    (1..).take_while(|count| all.contains(count)).skip(1).collect()
}

/// Ids such as `AB1234`, in which the reader sees no number.
fn codes(document: &Document) -> impl Iterator<Item = Range<usize>> {
    document.words(0..document.values.len()).filter(|bytes| {
        let word = document.get(bytes.clone());
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.bytes().filter(u8::is_ascii_digit).count() >= DIGITS_OF_AN_ID
            && document.figures_in(bytes).is_empty()
    })
}

/// A quote is no value: it may hold the very figure that the proposal leaves out.
fn without_quotes(json: &str, evidence: &Evidence) -> Json {
    let tree = parse(json.as_bytes(), &Limits::WIDEST);
    let mut json = tree.map(|tree| tree.root().to_value()).unwrap_or_default();
    for citation in evidence.citations() {
        if let Some(Json::Object(holder)) = json.pointer_mut(&citation.holder().to_string()) {
            holder.retain(|name, _| !matches!(name.as_str(), "quote" | "source_id"));
        }
    }
    json
}

/// All values of the proposals, wrapped or not.
#[derive(Default)]
struct Values {
    /// The strings, with a border after each.
    texts: String,
    held: Inventory,
    /// Of the lists.
    lengths: HashSet<i128>,
}

impl Values {
    fn add(&mut self, json: &Json) {
        match json {
            Json::Number(number) => {
                let whole = number.as_i128().map(Decimal::integer);
                self.held.numbers.extend(whole.or_else(|| Decimal::of_f64(number.as_f64()?)));
            }
            Json::String(text) => self.texts.extend([text, BORDER]),
            Json::Array(items) => {
                self.lengths.extend(i128::try_from(items.len()));
                items.iter().for_each(|item| self.add(item));
            }
            Json::Object(members) => {
                for (name, member) in members {
                    // The key of a map may be a value, as a year is. A field's name, such as `line2`, is none.
                    if name.starts_with(char::is_numeric) {
                        self.texts.extend([name, BORDER]);
                    }
                    self.add(member);
                }
            }
            Json::Null | Json::Bool(_) => {}
        }
    }
}

/// For each document, the places that may state one of the wrapped values.
fn stated_by(documents: &[Document], mut targets: Vec<Target>) -> Vec<Vec<Range<usize>>> {
    let mut seen = HashSet::default();
    // `USD` is stated by `$5`, and does not use the 5.
    let is_currency = |target: &Target| {
        let of_name = if let Target::Text(text, _) = target { Sought::of_name(text) } else { None };
        matches!(target.sought().or(of_name), Some(Sought::Currency(_)))
    };
    targets.retain(|target| !is_currency(target) && seen.insert(target.clone()));
    let targets: Vec<_> = targets.iter().map(|target| (target, 1)).collect();
    let mut used = vec![Vec::new(); documents.len()];
    let mut add = |place: Place| {
        used.get_mut(place.document).into_iter().for_each(|it| it.push(place.bytes()))
    };
    for found in candidates::find(documents, &targets, true) {
        // The year of "5 March 2027" does not use the rest of it.
        let is_whole = |place: &Place| {
            !documents.get(place.document).is_some_and(|it| is_year_of_day(it, *place))
        };
        found
            .places
            .into_iter()
            .chain(found.unsure.iter().map(|it| it.0))
            .filter(is_whole)
            .for_each(&mut add);
    }
    used
}

fn is_year_of_day(document: &Document, place: Place) -> bool {
    document
        .figures_in(&place.bytes())
        .iter()
        .any(|it| it.is_part_of_date() && it.span == place.bytes())
}

/// Whether a number or a string of the proposal has the figure, in a form that tools commonly take.
fn is_held(figure: &Figure, held: &Inventory) -> bool {
    let has = |number: i32| held.numbers.contains(&Decimal::integer(number));
    match &figure.value {
        Value::Number(number) => {
            let scaled = |&n: &Decimal| match number.unit {
                Unit::Percent => Some(n.hundredth()),
                Unit::Money => n.times(100),
                _ => None,
            };
            held.has_number(number)
                || number.readings.iter().filter_map(scaled).any(|n| held.numbers.contains(&n))
        }
        // A day or a time may also be given in parts.
        Value::Day(days) => {
            held.has(figure)
                || days.iter().any(|day| {
                    let year = if let Year::Full(year) = day.year { Some(year) } else { None };
                    day.day.map_or(year.is_some_and(has), |own| {
                        has(own.into()) && day.month.is_none_or(|it| has(it.into()))
                    })
                })
        }
        Value::Time(times) => {
            held.has(figure)
                || times.iter().any(|time| {
                    has(time.hour().into()) && (time.minute() == 0 || has(time.minute().into()))
                })
        }
        _ => figure.currencies().iter().any(|code| held.currencies.contains(code)),
    }
}

/// In order, and with no two that overlap.
fn merged(mut places: Vec<Range<usize>>) -> Vec<Range<usize>> {
    places.sort_unstable_by_key(|place| place.start);
    places.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    places
}
