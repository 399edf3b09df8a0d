//! What the sources have under a label. Of a value's places, the label keeps those that are among these.

mod figures;
mod phrases;
mod texts;

use std::ops::Range;

use self::phrases::Phrases;
use super::Figure;
use super::candidates::{Candidates, doubt_about};
use super::document::{Document, Place, touches};
use super::names;
use super::query::{LabelWords, Query, Target};
use super::verdict::{MOST_TRIED, Outcome, Scope, Statements};
use crate::text::Doubt;

/// A value under the label.
#[derive(Clone)]
pub(super) struct Labelled<'a> {
    pub place: Place,
    /// The label as it stands there.
    pub words: Range<usize>,
    pub fit: Fit,
    /// Whether another value is flagged because of this one.
    is_rival: bool,
    /// `None` for a text. That is the value if it begins from `text_from` up to the start of `place`.
    figure: Option<&'a Figure>,
    text_from: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Sure,
    /// The label makes a count of an article: "eine Seite".
    Article,
    /// Why the label may not be this value's.
    Unsure(&'static str),
}

/// All values of one kind under one label, in the order of their places.
pub(super) struct Under<'a> {
    all: Vec<Labelled<'a>>,
    rivals: Vec<Labelled<'a>>,
    /// The rivals that are codes.
    codes: Vec<Labelled<'a>>,
    label: &'static LabelWords,
}

/// Where a label's words stand in one document.
struct Words {
    places: Vec<Range<usize>>,
    /// Those of `Label::NOT`.
    vetoes: Vec<Range<usize>>,
    /// Those of the proposal's other labels, apart from these.
    others: Vec<Range<usize>>,
}

impl Words {
    /// The longest phrase wins. So with "total with tax" among the words, "tax" under `NOT` does not
    /// count there, and neither does the "total" of one of the `others`.
    fn new(document: &Document, label: &LabelWords, others: &[&LabelWords]) -> Self {
        let phrases = |label: &LabelWords| {
            let added = document.source.words_for(label).iter().map(String::as_str);
            label.words.iter().copied().chain(added)
        };
        let mut places = Phrases::new(phrases(label)).find(document.text);
        if places.is_empty() {
            return Self { places, vetoes: Vec::new(), others: Vec::new() };
        }
        let mut vetoes = Phrases::new(label.not.iter().copied()).find(document.text);
        vetoes.retain(|veto| !is_inside(veto, &places));
        let mut others =
            Phrases::new(others.iter().flat_map(|other| phrases(other))).find(document.text);
        places.retain(|place| !is_inside(place, &others));
        others.retain(|other| !touches(&places, other));
        Self { places, vetoes, others }
    }

    /// Those that lie in a stretch of the text. A phrase may end in a mark after it, as "no." does.
    fn within(&self, bytes: &Range<usize>) -> &[Range<usize>] {
        let at = |offset| self.places.partition_point(|place| place.start < offset);
        self.places.get(at(bytes.start)..at(bytes.end)).unwrap_or_default()
    }
}

fn is_code(documents: &[Document], place: Place) -> bool {
    documents.get(place.document).is_some_and(|document| texts::is_code(document, place))
}

/// Whether a longer one of the sorted `places` covers `bytes`.
fn is_inside(bytes: &Range<usize>, places: &[Range<usize>]) -> bool {
    let next = places.get(places.partition_point(|place| place.end < bytes.end));
    next.is_some_and(|place| place.start <= bytes.start && place != bytes)
}

impl<'a> Under<'a> {
    /// `others` are the proposal's other labels for this `kind` of value.
    pub fn new(
        documents: &[Document<'a>],
        label: &'static LabelWords,
        others: &[&LabelWords],
        kind: &Target,
        is_in_row: bool,
    ) -> Self {
        let mut all = Vec::new();
        for document in documents {
            let words = Words::new(document, label, others);
            match kind.sought() {
                _ if words.places.is_empty() => {}
                Some(sought) => {
                    let is_count = matches!(kind, Target::Count(_));
                    let kind = figures::Kind { sought, is_count, is_in_row };
                    all.append(&mut figures::under(document.for_kind(sought), &words, kind));
                }
                None => all.append(&mut texts::under(document, &words, is_in_row)),
            }
        }
        let rivals: Vec<_> = all.iter().filter(|it| it.is_rival && !is_in_row).cloned().collect();
        let codes = rivals.iter().filter(|it| it.figure.is_none() && is_code(documents, it.place));
        Self { all, codes: codes.cloned().collect(), rivals, label }
    }

    /// What the label says of a value that stands here, if it is under the label at all.
    pub fn at(&self, place: Place, documents: &[Document]) -> Option<Labelled<'a>> {
        let first = self.all.partition_point(|it| it.place < Place { end: 0, ..place });
        let mut later = self.all.iter().skip(first).take(2);
        let own = later.find(|it| it.is_at(place))?.clone();
        let is_cut = own.figure.is_none()
            && documents.get(place.document).is_some_and(|it| texts::is_cut(it, &own, place));
        Some(if is_cut {
            Labelled { fit: Fit::Unsure("the code goes on after it"), ..own }
        } else {
            own
        })
    }

    /// Those that begin in a stretch of one document.
    pub fn within(&self, stretch: Place) -> &[Labelled<'a>] {
        let at =
            |start| self.all.partition_point(|it| it.place < Place { start, end: 0, ..stretch });
        self.all.get(at(stretch.start)..at(stretch.end)).unwrap_or_default()
    }

    /// Judges a value that is in no row.
    pub fn judge(&self, documents: &[Document], query: &Query, candidates: &Candidates) -> Outcome {
        let (mut statements, mut own) = (Statements::of(query), Vec::new());
        let sure = candidates.places.iter().map(|&place| (place, None));
        let unsure = candidates.unsure.iter().map(|&(place, figure)| (place, Some(figure)));
        let mut places = smallvec::SmallVec::new();
        for (place, doubt) in sure.chain(unsure) {
            let Some(labelled) = self.at(place, documents) else { continue };
            own.push(labelled.place);
            match (labelled.fit, doubt) {
                (Fit::Sure, None) | (Fit::Article, _) => places.push(place),
                (_, Some(_)) if statements.has_doubts() => {}
                (_, Some(figure)) => {
                    statements
                        .doubt(Some(place), &doubt_about(documents, place, figure, &query.target));
                }
                (Fit::Unsure(reason), _) => statements.doubt(Some(place), reason),
            }
        }
        own.sort_unstable();
        places.sort_unstable();
        if !places.is_empty() {
            statements = Statements::stated();
        }
        let is_code = |place: &Place| query.target.sought().is_none() && is_code(documents, *place);
        let rivals = match (places.is_empty(), statements.has_doubts()) {
            // Beside a code, only another code may be meant: not the "Page 1" after a title "Invoice".
            (false, _) if !self.label.several && places.first().is_some_and(is_code) => &self.codes,
            (false, _) if !self.label.several => &self.rivals,
            (true, false) if !self.rivals.is_empty() => &self.rivals,
            (true, false) => &self.all,
            _ => &Vec::new(),
        };
        let rivals = rivals.iter().filter(|rival| own.binary_search(&rival.place).is_err());
        let mut written = None;
        for rival in rivals.take(MOST_TRIED).filter(|it| it.is_value()) {
            let Some(document) = documents.get(rival.place.document) else { continue };
            written = written.or(Some(document.get(rival.words.clone())));
            statements.rival(Some(rival.place), &rival.show(document, &query.target));
        }
        let label = written.unwrap_or(self.label.first_word());
        let mut flag = statements.verdict(Scope::Label(label));
        if let Some(flag) = flag.as_mut().filter(|_| query.is_null || !candidates.places.is_empty())
        {
            flag.may_be_settled = true;
            if own.is_empty() {
                let places = candidates.places.iter().take(MOST_TRIED);
                flag.add_names(places.flat_map(|&place| names_at(documents, place)));
            }
        }
        Outcome { places, flag }
    }
}

impl Labelled<'_> {
    fn is_at(&self, place: Place) -> bool {
        match self.figure {
            Some(_) => self.place == place,
            None => {
                self.place.overlaps(place)
                    && (self.text_from..=self.place.start).contains(&place.start)
            }
        }
    }

    /// It is not merely the sentence going on after the label, as in "this invoice covers May".
    pub fn is_value(&self) -> bool {
        match self.figure {
            // "tomorrow" is a day, although the source's date may be unknown.
            Some(figure) => {
                !figure.is_negated()
                    && (self.is_rival
                        || !names::is_minor(figure)
                        || figure.doubt == Some(Doubt::Relative))
            }
            None => self.is_rival,
        }
    }

    /// As a reviewer reads it.
    pub fn show(&self, document: &Document, kind: &Target) -> String {
        match self.figure.zip(kind.sought()) {
            Some((figure, sought)) => sought.show(figure, document.text),
            None => format!("\"{}\"", document.get(document.head(self.place.bytes(), 256))),
        }
    }
}

/// The words that name the value at a place, from the nearest.
pub(super) fn names_at<'a>(documents: &[Document<'a>], place: Place) -> Vec<&'a str> {
    let Some(document) = documents.get(place.document) else { return Vec::new() };
    let figures = document.figures();
    let first = figures.partition_point(|figure| figure.span.start < place.start);
    let mut names: Vec<_> =
        match figures.iter().skip(first).take(2).position(|it| it.span == place.bytes()) {
            None => texts::names_at(document, place.start),
            Some(offset) => {
                let (all, figure) = (document.names(), first + offset);
                let own = all.iter().skip(all.partition_point(|name| name.figure < figure));
                let own = own.take_while(|name| name.figure == figure);
                let own = own.filter(|name| name.is_sure && name.side != names::Side::Heading);
                own.map(|name| name.words.clone()).collect()
            }
        };
    names.dedup();
    let texts = names.into_iter().map(|words| {
        let bracket =
            usize::from(document.text.get(words.end..).is_some_and(|rest| rest.starts_with(')')));
        document.get(words.start..words.end + bracket).trim_matches([' ', ':', '*', '#'])
    });
    texts.filter(|text| text.contains(char::is_alphabetic)).collect()
}
