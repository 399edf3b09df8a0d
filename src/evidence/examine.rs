//! The stage `source`: each quote occurs, and each value is compared with its quotes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::budget::Budget;
use super::citation::count_code_points;
use super::claim::Claims;
use super::echo::CitedEchoes;
use super::found_places::{FoundPlaces, LabelledQuotes, Setting, Settlement};
use super::free_text::FreeText;
use super::locate::{MAX_PLACES, Places, locate, occur_folded};
use super::references::{Quote, Quotes, References};
use super::search::Shared;
use super::{Citation, Evidence, Flag, Location, Mention, Passage, Source, Sources, Stated};
use crate::decode::Tree;
use crate::rejection::{Finding, Pointer, Segment, code};
use crate::types::is_blank;

/// A free text's figures are first looked for in so many quotes of figures, and as many of its own.
const LIKELY_QUOTES: usize = 4;

/// A quote that occurs in its source.
#[derive(Clone, Copy)]
struct Located<'a> {
    text: &'a str,
    source_id: &'a str,
    source: &'a Source,
    places: &'a Places,
}

/// The evidence and its flags, or the findings of the stage.
pub(crate) fn examine(
    Claims { found, mut cited, groups }: Claims,
    listed: References,
    settlements: &[Settlement],
    tree: &Tree,
    setting: &Setting,
) -> Result<Evidence, Vec<Finding>> {
    let Setting { ref sources, fold, locale } = *setting;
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
    let Quotes { quotes, values, uncited } = Quotes::new(listed, &mut cited);
    let mut searches = SmallVec::new();
    let located = locate_all(&quotes, sources, fold, &mut searches);
    if !uncited.is_empty() || located.iter().any(Option::is_none) {
        return Err(faults(&quotes, &located, uncited, sources, fold));
    }
    let quoted = |at: &usize| located.get(*at).copied().flatten();
    let mut citations = Vec::with_capacity(quotes.len());
    for (quote, located) in quotes.into_iter().zip(located.iter().flatten()) {
        citations.push(citation(quote, located));
    }

    let (mut flags, mut labelled) = (Vec::new(), Vec::new());
    let mut budget = Budget::new(sources.bytes());
    let mut echoes = CitedEchoes::new(tree, locale);
    // Each with the place of its flag. They are judged last, when the quotes have been read.
    let mut free_texts = SmallVec::<[_; 2]>::new();
    // The flags of values that are one end of a range, and the ends that the proposal holds.
    let (mut of_ranges, mut held) = (Vec::new(), HashSet::default());
    for (value, own) in &values {
        let (query, label, sought) = (value.labelled_query(), value.label(), OnceLock::new());
        let mut mentions = None::<Vec<_>>;
        for at in own {
            let (Some(quote), Some(citation)) = (quoted(at), citations.get_mut(*at)) else {
                continue;
            };
            let passage = |range: &Range<usize>| {
                Passage::new(quote.source, range.clone(), locale, fold).noting(&sought)
            };
            let more = query.is_none().then(|| read(*value, quote, &mut budget, passage)).flatten();
            match (&mut mentions, more) {
                (Some(mentions), Some(more)) => mentions.extend(more),
                (None, more) => mentions = more,
                (Some(_), None) => {}
            }
            citation.compared =
                mentions.is_some() || query.as_ref().is_some_and(|query| !query.is_null);
            citation.label.clone_from(&label);
            let labelled =
                query.as_ref().filter(|it| !it.is_null).and_then(|it| it.target.sought());
            citation.sought = sought.get().copied().or(labelled);
        }
        let Some(Citation { path, .. }) = own.first().and_then(|&at| citations.get(at)) else {
            continue;
        };
        let compared = own.iter().filter(|&&at| citations.get(at).is_some_and(|it| it.compared));
        if let Some(flag) =
            compared.filter_map(quoted).find_map(|it| echoes.judge(path, *value, it.source))
        {
            flags.push(Some(flag));
            continue;
        }
        if let Some(query) = query {
            // One place under the label is enough, so a quote's further places may go unread.
            let quotes = own.iter().filter_map(quoted).flat_map(|quote| {
                let places = quote.places.ranges.iter().take(4 * MAX_PLACES);
                places.map(move |bytes| (quote.source_id, bytes.clone()))
            });
            labelled.push(LabelledQuotes { path: path.clone(), query, quotes: quotes.collect() });
            continue;
        }
        let flag = mentions.and_then(|mentions| Flag::judge(path, &mentions));
        let has_rivals = flag.is_some();
        if has_rivals
            && let ([at], Some(&sought)) = (&**own, sought.get())
            && let Some(quote) = quoted(at)
            && let [place] = &*quote.places.ranges
            && let Some((end, others)) =
                Passage::new(quote.source, place.clone(), locale, fold).range_ends(sought)
        {
            held.insert((quote.source_id, end));
            of_ranges.push((flags.len(), *at, quote.source_id, others));
        }
        flags.extend(flag.map(Some));
        if let Some(text) = value.free_text() {
            free_texts.push((flags.len(), text, own));
            flags.push(None);
        }
        for at in own.iter().filter(|_| has_rivals) {
            if let (Some(quote), Some(citation)) = (quoted(at), citations.get_mut(*at))
                && let Some(first) = quote.places.to_read(&quote.source.text).0.first()
            {
                let passage = Passage::new(quote.source, first.clone(), locale, fold);
                citation.rivals = passage.rivals(|passage| value.mentions(passage));
            }
        }
    }

    for (flag, citation, id, others) in of_ranges {
        if others.iter().all(|&end| held.contains(&(id, end))) {
            flags.get_mut(flag).map(Option::take);
            citations.get_mut(citation).into_iter().for_each(|it| it.rivals = Box::default());
        }
    }
    let mut free_text = FreeText::new(sources, locale);
    let compared = (0..).zip(&citations).filter(|(_, it)| it.sought.is_some()).map(|(at, _)| at);
    let compared: SmallVec<[usize; LIKELY_QUOTES]> = compared.take(LIKELY_QUOTES).collect();
    for (flag, text, own) in free_texts {
        let cited = own.iter().filter_map(quoted).map(|quote| quote.source_id);
        let likely = compared.iter().chain(own.iter().take(LIKELY_QUOTES)).filter_map(quoted);
        let likely =
            likely.filter_map(|it| Some((it.source_id, it.places.ranges.first()?.clone())));
        if let Some((slot, first)) =
            flags.get_mut(flag).zip(own.first().and_then(|&at| citations.get(at)))
        {
            *slot = free_text.judge(&first.path, text, cited, likely);
        }
    }
    let mut flags: Vec<_> = flags.into_iter().flatten().collect();

    count_code_points(citations.iter_mut(), sources);
    let has_claims = !found.is_empty() || !groups.is_empty() || !labelled.is_empty();
    let places = has_claims.then(|| {
        FoundPlaces::new(setting.clone(), (found, groups), labelled, settlements, tree, &mut flags)
    });
    Ok(Evidence::new(citations, flags, places))
}

fn citation(quote: Quote, Located { source, places, .. }: &Located) -> Citation {
    let location = |bytes: &Range<usize>| Location { bytes: bytes.clone(), chars: 0..0 };
    Citation {
        origin: source.origin,
        path: quote.value,
        holder: quote.holder,
        source_id: quote.source_id.into(),
        more_locations: places.ranges.len() > MAX_PLACES,
        locations: places.ranges.iter().take(MAX_PLACES).map(location).collect(),
        folded: places.folded,
        compared: false,
        label: None,
        sought: None,
        rivals: Box::default(),
    }
}

/// What all places of a quote say of a value, or `None` if its kind is not compared.
fn read<'a>(
    value: &dyn Stated,
    Located { text: quote, source, places, .. }: Located,
    budget: &mut Budget,
    passage: impl Fn(&Range<usize>) -> Passage<'a>,
) -> Option<Vec<Mention>> {
    let (ranges, cost) = places.to_read(&source.text);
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

/// Searches each source once, for all the quotes that name it. `searches` keeps the places.
fn locate_all<'a>(
    quotes: &[Quote<'a>],
    sources: &'a Sources,
    fold: bool,
    searches: &'a mut SmallVec<[Shared<Places>; 1]>,
) -> Vec<Option<Located<'a>>> {
    let mut sought: SmallVec<[_; 8]> =
        quotes.iter().enumerate().filter(|(_, quote)| !is_blank(quote.text)).collect();
    sought.sort_by_key(|(_, quote)| quote.source_id);
    let groups = sought.chunk_by(|a, b| a.1.source_id == b.1.source_id);
    let groups: SmallVec<[_; 1]> = groups
        .filter_map(|group| Some((group, sources.get(group.first()?.1.source_id)?)))
        .collect();
    for (group, source) in &groups {
        let texts: SmallVec<[_; 8]> = group.iter().map(|(_, quote)| quote.text).collect();
        searches.push(locate(source, &texts, fold));
    }
    let mut all = vec![None; quotes.len()];
    for ((group, source), search) in groups.into_iter().zip(&*searches) {
        for (&(at, &Quote { text, source_id, .. }), places) in group.iter().zip(search.iter()) {
            if let Some(slot) = all.get_mut(at).filter(|_| !places.ranges.is_empty()) {
                *slot = Some(Located { text, source_id, source, places });
            }
        }
    }
    all
}

#[cold]
fn faults(
    quotes: &[Quote],
    located: &[Option<Located>],
    uncited: Vec<Pointer>,
    sources: &Sources,
    fold: bool,
) -> Vec<Finding> {
    let lost = || quotes.iter().zip(located).filter(|(_, it)| it.is_none()).map(|(quote, _)| quote);
    let of_quotes = lost().map(|quote| {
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
        Finding::new(quote.holder.of(&quote.value).join(Segment::key(member)), code, message)
    });
    let of_values = uncited
        .into_iter()
        .map(|path| Finding::new(path, code::UNCITED, "expected a quote for this value"));
    let mut findings: Vec<_> = of_quotes.chain(of_values).collect();
    let only_quotes = findings.iter().all(|finding| finding.code() == code::QUOTE_NOT_FOUND);
    if !fold && only_quotes && would_pass_folded(lost(), sources) {
        let advice = "the response would pass with `Request::with_fold_quotes`";
        findings.iter_mut().for_each(|finding| finding.append(advice));
    }
    findings
}

fn would_pass_folded<'a>(lost: impl Iterator<Item = &'a Quote<'a>>, sources: &Sources) -> bool {
    let mut by_source = BTreeMap::<_, Vec<_>>::new();
    lost.for_each(|quote| by_source.entry(quote.source_id).or_default().push(quote.text));
    by_source.iter().all(|(id, quotes)| {
        !quotes.iter().any(|quote| is_blank(quote))
            && sources.text(id).is_some_and(|text| occur_folded(text, quotes))
    })
}
