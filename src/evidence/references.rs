//! The stage `source`: each quote occurs, and each value is compared with its quotes.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use super::budget::Budget;
use super::collect::Collected;
use super::free_text::FreeText;
use super::gather::Gathered;
use super::locate::{MAX_PLACES, Places, locate, occur_folded};
use super::sightings::{LabelledQuotes, look_for};
use super::{Citation, Evidence, Flag, Locale, Location, Mention, Passage, Sources, Stated};
use crate::rejection::{Finding, Pointer, Segment, code};
use crate::types::is_blank;

/// The quotes of a contract that keeps them in a list of their own, apart from the values.
///
/// See [`Contract::references`](crate::Contract::references). [`Cited`](crate::Cited) needs none of this.
#[derive(Default)]
pub struct References<'a> {
    pub(super) needs: Vec<(Pointer, &'a dyn Stated)>,
    pub(super) quotes: Vec<Quote<'a>>,
}

pub(super) struct Quote<'a> {
    pub value: Pointer,
    /// The object that holds `source_id` and `quote`.
    holder: Pointer,
    /// That object is a `Cited` and nothing more, so its path stands for the value's.
    is_alone: bool,
    source_id: &'a str,
    pub text: &'a str,
}

impl<'a> References<'a> {
    /// Says that the value at `path` needs at least one quote, and is to be compared with them all.
    pub fn require(&mut self, path: &str, value: &'a dyn Stated) {
        self.needs.push((Pointer::parse(path), value));
    }

    /// Gives a quote for the value at `path`. `entry` is the pointer of the list's item, whose
    /// members `source_id` and `quote` findings point to.
    pub fn quote(&mut self, path: &str, entry: &str, source_id: &'a str, quote: &'a str) {
        let (value, holder) = (Pointer::parse(path), Pointer::parse(entry));
        self.quotes.push(Quote { value, holder, is_alone: false, source_id, text: quote });
    }
}

impl fmt::Debug for References<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("References").field("quotes", &self.quotes.len()).finish_non_exhaustive()
    }
}

/// All quotes of a proposal, and for each value that needs some, which of them are its own.
pub(crate) struct Claims<'a> {
    quotes: Vec<Quote<'a>>,
    values: Vec<(Pointer, &'a dyn Stated, Vec<usize>)>,
    found: Vec<Collected>,
}

impl<'a> Claims<'a> {
    pub fn new(listed: References<'a>, gathered: &'a [Gathered], found: Vec<Collected>) -> Self {
        let References { needs, mut quotes } = listed;
        // Scanning is quicker for a few references, and would be quadratic for thousands.
        let mut by_value = HashMap::<&Pointer, Vec<usize>>::new();
        if quotes.len() > MAX_PLACES {
            for (at, quote) in quotes.iter().enumerate() {
                by_value.entry(&quote.value).or_default().push(at);
            }
        }
        let own = |path: &Pointer| match by_value.is_empty() {
            true => {
                (0..).zip(&quotes).filter(|(_, q)| q.value == *path).map(|(at, _)| at).collect()
            }
            false => by_value.get(path).cloned().unwrap_or_default(),
        };
        let with_own = |(path, value)| (own(&path), path, value);
        let mut values: Vec<_> =
            needs.into_iter().map(with_own).map(|(own, path, value)| (path, value, own)).collect();

        for Gathered { claim, holder, is_alone } in gathered {
            let value = holder.join(Segment::key("value"));
            values.push((value.clone(), &*claim.value, vec![quotes.len()]));
            let (holder, source_id, text) = (holder.clone(), &claim.source_id, &claim.quote);
            quotes.push(Quote { value, holder, is_alone: *is_alone, source_id, text });
        }
        Self { quotes, values, found }
    }
}

/// The evidence and its flags, or the findings of the stage.
pub(crate) fn examine(
    claims: Claims,
    sources: &Sources,
    fold: bool,
    locale: Option<Locale>,
) -> Result<Evidence, Vec<Finding>> {
    if sources.has_repeated_id() {
        return Err(vec![Finding::new(
            Pointer::default(),
            code::DUPLICATE_SOURCE,
            Sources::REPEATED_ID,
        )]);
    }
    if sources.are_too_large() {
        let message = "expected the application to give at most 128 MiB of sources";
        return Err(vec![Finding::new(Pointer::default(), code::TOO_LARGE, message)]);
    }
    let places = locate_all(&claims.quotes, sources, fold);
    let mut findings = faults(&claims, &places, sources);
    if !findings.is_empty() {
        let only_quotes = findings.iter().all(|finding| finding.code() == code::QUOTE_NOT_FOUND);
        if !fold && only_quotes && would_pass_folded(&claims.quotes, &places, sources) {
            let advice = "the response would pass with `Request::with_fold_quotes`";
            findings.iter_mut().for_each(|finding| finding.append(advice));
        }
        return Err(findings);
    }

    let count = places.len();
    let (mut flags, mut compared) = (Vec::new(), vec![(false, None); count]);
    let mut budget = Budget::new(sources.iter().map(|(_, text, _)| text.len()).sum());
    let mut free_text = FreeText::new(sources, locale);
    let (mut labelled, mut rivals) = (Vec::new(), BTreeMap::new());
    for (path, value, own) in &claims.values {
        if let Some(query) = value.labelled_query() {
            let mut quotes = Vec::new();
            for &at in own {
                if let (Some(quote), Some(places), Some(slot)) =
                    (claims.quotes.get(at), places.get(at), compared.get_mut(at))
                {
                    // One place under the label is enough, so a quote's further places may go unread.
                    quotes.extend(
                        places
                            .ranges
                            .iter()
                            .take(4 * MAX_PLACES)
                            .map(|bytes| (quote.source_id, bytes.clone())),
                    );
                    *slot = (!query.is_null, value.label());
                }
            }
            labelled.push(LabelledQuotes { path, query, quotes });
            continue;
        }
        let (mut mentions, label) = (None::<Vec<_>>, value.label());
        for &at in own {
            let (Some(quote), Some(places)) = (claims.quotes.get(at), places.get(at)) else {
                continue;
            };
            let Some(source) = sources.get(quote.source_id) else { continue };
            let passage = |range: &Range<usize>| Passage::new(source, range.clone(), locale, fold);
            if let Some(more) = read(*value, quote.text, &source.text, places, &mut budget, passage)
            {
                mentions.get_or_insert_default().extend(more);
            }
            if let Some(slot) = compared.get_mut(at) {
                *slot = (mentions.is_some(), label.clone());
            }
        }
        if let Some(flag) = mentions.and_then(|mentions| Flag::judge(path, &mentions)) {
            flags.push(flag);
            rivals.extend(own.iter().filter_map(|&at| {
                let source = sources.get(claims.quotes.get(at)?.source_id)?;
                let first = places.get(at)?.to_read(&source.text).0.first()?.clone();
                let passage = Passage::new(source, first, locale, fold);
                Some((at, passage.rivals(|passage| value.mentions(passage))))
            }));
        }
        let cited = own.iter().filter_map(|&at| Some(claims.quotes.get(at)?.source_id));
        flags.extend(value.free_text().and_then(|text| free_text.judge(path, text, cited)));
    }

    let cited = claims.quotes.into_iter().zip(places).zip(compared).enumerate().filter_map(
        |(at, ((quote, places), (compared, label)))| {
            let location = |bytes: &Range<usize>| Location { bytes: bytes.clone(), chars: 0..0 };
            Some(Citation {
                origin: sources.get(quote.source_id)?.origin,
                path: quote.value,
                holder: quote.holder,
                is_alone: quote.is_alone,
                source_id: quote.source_id.into(),
                more_locations: places.ranges.len() > MAX_PLACES,
                locations: places.ranges.iter().take(MAX_PLACES).map(location).collect(),
                folded: places.folded,
                compared,
                label,
                rivals: rivals.remove(&at).unwrap_or_default(),
            })
        },
    );
    let mut citations = Vec::with_capacity(count);
    citations.extend(cited);
    let mut evidence = Evidence::new(citations, flags);
    look_for(&mut evidence, claims.found, &labelled, sources, fold, locale);
    count_code_points(evidence.all_mut(), sources);
    Ok(evidence)
}

/// What all places of a quote say of a value, or `None` if its kind is not compared.
fn read<'a>(
    value: &dyn Stated,
    quote: &str,
    source: &str,
    places: &Places,
    budget: &mut Budget,
    passage: impl Fn(&Range<usize>) -> Passage<'a>,
) -> Option<Vec<Mention>> {
    let (ranges, cost) = places.to_read(source);
    let (first, rest) = ranges.split_first()?;
    let mut mentions = value.mentions(&passage(first))?;
    if places.is_partial || !budget.pays(quote, cost) {
        return Some(vec![Mention::Unclear(
            "it stands in too many places to read them all".into(),
        )]);
    }
    mentions.extend(rest.iter().map_while(|range| value.mentions(&passage(range))).flatten());
    Some(mentions)
}

fn would_pass_folded(quotes: &[Quote], places: &[Rc<Places>], sources: &Sources) -> bool {
    let mut lost = BTreeMap::<_, Vec<_>>::new();
    for (quote, _) in quotes.iter().zip(places).filter(|(_, places)| places.ranges.is_empty()) {
        lost.entry(quote.source_id).or_default().push(quote.text);
    }
    lost.iter().all(|(id, quotes)| {
        !quotes.iter().any(|quote| is_blank(quote))
            && sources.text(id).is_some_and(|text| occur_folded(text, quotes))
    })
}

/// Searches each source once, for all the quotes that name it.
fn locate_all(quotes: &[Quote], sources: &Sources, fold: bool) -> Vec<Rc<Places>> {
    let mut sought: Vec<_> =
        quotes.iter().enumerate().filter(|(_, quote)| !is_blank(quote.text)).collect();
    sought.sort_by_key(|(_, quote)| quote.source_id);
    let nowhere = Rc::<Places>::default();
    let mut all = vec![nowhere; quotes.len()];
    for group in sought.chunk_by(|a, b| a.1.source_id == b.1.source_id) {
        let Some(source) = group.first().and_then(|(_, quote)| sources.get(quote.source_id)) else {
            continue;
        };
        let texts: Vec<&str> = group.iter().map(|(_, quote)| quote.text).collect();
        for ((at, _), places) in group.iter().zip(locate(source, &texts, fold)) {
            if let Some(slot) = all.get_mut(*at) {
                *slot = places;
            }
        }
    }
    all
}

fn faults(claims: &Claims, places: &[Rc<Places>], sources: &Sources) -> Vec<Finding> {
    let lost = claims.quotes.iter().zip(places).filter(|(_, places)| places.ranges.is_empty());
    let lost = lost.map(|(quote, _)| {
        let (member, code, message) = match sources.get(quote.source_id) {
            None => {
                ("source_id", code::UNKNOWN_SOURCE, "expected the id of a source that was supplied")
            }
            Some(_) if is_blank(quote.text) => {
                ("quote", code::QUOTE_NOT_FOUND, "expected a quote that is not blank")
            }
            Some(_) => (
                "quote",
                code::QUOTE_NOT_FOUND,
                "expected words that stand in the source exactly so",
            ),
        };
        Finding::new(quote.holder.join(Segment::key(member)), code, message)
    });
    let uncited = claims.values.iter().filter(|(_, _, own)| own.is_empty());
    let uncited = uncited.map(|(path, ..)| {
        Finding::new(path.clone(), code::UNCITED, "expected a quote for this value")
    });
    lost.chain(uncited).collect()
}

/// Fills in the offsets in code points, with one pass over each source.
fn count_code_points<'a>(citations: impl Iterator<Item = &'a mut Citation>, sources: &Sources) {
    let mut all: Vec<(&str, &mut Location)> = Vec::new();
    for Citation { source_id, locations, .. } in citations {
        all.extend(locations.iter_mut().map(|location| (source_id.as_str(), location)));
    }
    all.sort_unstable_by_key(|(id, location)| (*id, location.bytes.start));
    for group in all.chunk_by_mut(|a, b| a.0 == b.0) {
        let text = group.first().and_then(|(id, _)| sources.text(id)).unwrap_or_default();
        let count = |range: Range<usize>| text.get(range).map_or(0, |part| part.chars().count());
        let (mut bytes, mut chars) = (0, 0);
        for (_, location) in group {
            chars += count(bytes..location.bytes.start);
            bytes = location.bytes.start;
            location.chars = chars..chars + count(location.bytes.clone());
        }
    }
}
