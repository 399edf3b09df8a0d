//! The stage `source` for values that the library looks for itself: their flags, and where they stand.

use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::citation::{Citation, Holder, count_code_points};
use super::claim::{FoundClaim, Group};
use super::document::{Document, Place};
use super::labels::names_at;
use super::locate::MAX_PLACES;
use super::lookup::{Outcomes, flag_of_quotes, look_up};
use super::query::{Query, Target};
use super::verdict::{FlagReason, MOST_TRIED};
use super::{Flag, FlagCode, Locale, Location, Sources, siblings};
use crate::debug_checks::{count_steps, debug_expect};
use crate::decode::{Limits, Tree, parse};
use crate::rejection::Pointer;

/// A cited value with a label, and where its quotes stand.
pub(super) struct LabelledQuotes<'a> {
    pub path: Pointer,
    pub query: Query,
    pub quotes: Vec<(&'a str, Range<usize>)>,
}

/// A rule's word that some flags at a path need no person.
#[derive(Debug)]
pub(crate) struct Settlement {
    pub path: Pointer,
    pub codes: &'static [FlagCode],
    pub rule: &'static str,
}

/// How one request reads its sources.
#[derive(Clone, Default)]
pub(crate) struct Setting {
    pub sources: Sources,
    pub fold: bool,
    /// The contract's.
    pub locale: Option<Locale>,
}

/// Where the values stand. Most callers only want the flags, so the citations wait until one asks.
#[derive(Default)]
pub(super) struct FoundPlaces {
    claims: Vec<FoundClaim>,
    outcomes: Outcomes,
    /// The claims whose flags a rule has settled, in order.
    settled_claims: Vec<usize>,
    json: String,
    setting: Setting,
    found: OnceLock<Vec<Citation>>,
    /// What the sources have in place of the flagged values.
    pub rivals: Vec<Citation>,
    pub settled: Vec<Flag>,
}

impl Setting {
    fn documents(&self) -> (Vec<&str>, Vec<Document<'_>>) {
        let entries = self.sources.entries().enumerate();
        entries
            .map(|(number, (id, source))| (id, Document::new(number, source, self.locale)))
            .unzip()
    }
}

impl FoundPlaces {
    /// Looks for each value, and adds its flag.
    pub fn new(
        setting: Setting,
        (mut claims, groups): (Vec<FoundClaim>, Vec<Group>),
        cited: Vec<LabelledQuotes>,
        settlements: &[Settlement],
        tree: &Tree,
        flags: &mut Vec<Flag>,
    ) -> Self {
        let (count, (ids, documents)) = (claims.len(), setting.documents());
        let query = |it: &LabelledQuotes| FoundClaim {
            node: usize::MAX,
            query: it.query.clone(),
            group: None,
        };
        claims.extend(cited.iter().map(query));
        let mut outcomes = look_up(&documents, &claims, &groups, Some(tree.root()), setting.fold);
        claims.truncate(count);

        let mut this = Self::default();
        let mut raise = |path: Pointer, reason: &FlagReason, label| {
            flags.push(Flag::restored(path.clone(), reason.code, reason.message.clone()));
            let mut places = reason.rivals.clone();
            // A call's arguments are shown with its result, and have no place in that text.
            places.retain(|it| {
                documents
                    .get(it.document)
                    .is_some_and(|document| !document.layout.to_original(it.bytes()).is_empty())
            });
            places.sort_unstable();
            cite(&mut this.rivals, (&ids, &documents), path, &places, label, true);
        };
        for (value, outcome) in cited.into_iter().zip((count..).map_while(|at| outcomes.get(at))) {
            let place = |(id, bytes): (&str, Range<usize>)| {
                let document = documents.get(ids.binary_search(&id).ok()?)?;
                Some(document.place(document.layout.to_shown(bytes)))
            };
            let quoted: Vec<_> = value.quotes.into_iter().filter_map(place).collect();
            flag_of_quotes(&value.query, outcome, &quoted)
                .into_iter()
                .for_each(|it| raise(value.path.clone(), &it, None));
        }

        let tables = std::mem::take(&mut outcomes.tables);
        let of_values = claims
            .iter()
            .enumerate()
            .filter_map(|(at, it)| Some((it.node, Some(at), outcomes.get(at)?.flag.as_ref()?)));
        let mut flagged: Vec<_> =
            of_values.chain(tables.iter().map(|(node, flag)| (*node, None, flag))).collect();
        flagged.sort_by_key(|(node, ..)| *node);
        let mut by_path = HashMap::<_, Vec<_>>::default();
        settlements.iter().for_each(|it| by_path.entry(&it.path).or_default().push(it));
        for (&(_, claim, reason), path) in
            flagged.iter().zip(tree.pointers(flagged.iter().map(|it| it.0)))
        {
            let mut own =
                by_path.get(&path).into_iter().flatten().filter(|_| reason.may_be_settled);
            if let Some(Settlement { rule, .. }) = own.find(|it| it.codes.contains(&reason.code)) {
                let flag = Flag::restored(path, reason.code, reason.message.clone());
                this.settled.push(flag.settled_by(rule));
                this.settled_claims.extend(claim);
            } else {
                raise(path, reason, claim.and_then(|at| claims.get(at)?.query.shown()));
            }
        }
        count_code_points(this.rivals.iter_mut(), &setting.sources);
        if claims.is_empty() {
            return Self { found: OnceLock::from(Vec::new()), ..this };
        }
        Self { claims, outcomes, json: tree.text().into(), setting, ..this }
    }

    /// The values that were looked for.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.claims.iter().filter(|claim| !claim.query.is_null).map(|claim| &claim.query.target)
    }

    fn paths(&self) -> Vec<Pointer> {
        if self.claims.is_empty() {
            return Vec::new();
        }
        let tree =
            debug_expect(parse(self.json.as_bytes(), &Limits::WIDEST).ok(), "checked JSON parses");
        tree.pointers(self.claims.iter().map(|claim| claim.node))
    }

    #[cfg(feature = "page")]
    pub fn checked_nulls(&self) -> Vec<Pointer> {
        let is_checked = |claim: &FoundClaim| claim.query.is_null && claim.query.label.is_some();
        let paths = if self.claims.iter().any(is_checked) { self.paths() } else { Vec::new() };
        self.claims.iter().zip(paths).filter(|it| is_checked(it.0)).map(|it| it.1).collect()
    }

    pub fn found(&self) -> &[Citation] {
        self.found.get_or_init(|| {
            let (ids, documents) = self.setting.documents();
            let mut found = Vec::with_capacity(self.claims.len());
            // Equal values share their places, which may be in every source. Those are read once.
            let mut cited = HashMap::<_, Range<usize>>::default();
            for ((at, claim), path) in self.claims.iter().enumerate().zip(self.paths()) {
                let places = match self.settled_claims.binary_search(&at) {
                    Ok(_) => self.outcomes.anywhere(at),
                    Err(_) => self.outcomes.get(at).map_or(&[][..], |outcome| &outcome.places),
                };
                let (first, label) = (found.len(), claim.query.shown());
                if let Some(same) = cited.get(&std::ptr::from_ref(places)) {
                    found.extend_from_within(same.clone());
                    let copies = found.iter_mut().skip(first);
                    copies.for_each(|it: &mut Citation| {
                        (it.path, it.label) = (path.clone(), label.clone())
                    });
                } else {
                    cite(&mut found, (&ids, &documents), path, places, label, false);
                    cited.extend(
                        (places.len() > 1)
                            .then_some((std::ptr::from_ref(places), first..found.len())),
                    );
                }
            }
            count_code_points(found.iter_mut(), &self.setting.sources);
            found
        })
    }

    /// Whether the user states what sets the record of the value at a path apart.
    pub fn is_chosen(&self, path: &Pointer) -> bool {
        let claim = self.paths().iter().position(|other| other == path);
        let outcome = claim.and_then(|claim| self.outcomes.get(claim));
        outcome.is_some_and(|it| siblings::is_chosen(&self.setting.documents().1, &it.places))
    }

    /// The words that name the value at a path, wherever it stands.
    pub fn names(&self, path: &Pointer) -> Vec<String> {
        let documents = self.setting.documents().1;
        let claim = self.paths().iter().position(|other| other == path);
        let places =
            claim.into_iter().flat_map(|claim| self.outcomes.anywhere(claim)).take(MOST_TRIED);
        let mut names = Vec::new();
        for name in places.flat_map(|&place| names_at(&documents, place)) {
            let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
        names
    }
}

/// Adds a citation for the first source of each origin among `places`. A reviewer must see all rivals,
/// so those get one for every source.
pub(super) fn cite(
    citations: &mut Vec<Citation>,
    (ids, documents): (&[&str], &[Document]),
    path: Pointer,
    mut places: &[Place],
    label: Option<String>,
    are_rivals: bool,
) {
    let first = citations.len();
    while let Some((id, document)) =
        places.first().and_then(|it| ids.get(it.document).zip(documents.get(it.document)))
    {
        count_steps(1);
        let own;
        (own, places) =
            places.split_at(places.partition_point(|it| it.document == document.number));
        let origin = document.source.origin;
        if !are_rivals && citations.iter().skip(first).any(|citation| citation.origin == origin) {
            continue;
        }
        let location = |place: &Place| Location {
            bytes: document.layout.to_original(place.bytes()),
            chars: 0..0,
        };
        let further = own.iter().skip(MAX_PLACES).take_while(|_| are_rivals);
        citations.push(Citation {
            path: path.clone(),
            holder: Holder::None,
            source_id: (*id).into(),
            origin,
            locations: own.iter().take(MAX_PLACES).map(location).collect(),
            more_locations: own.len() > MAX_PLACES,
            folded: false,
            compared: true,
            label: label.clone(),
            sought: None,
            rivals: further.map(|place| location(place).bytes).collect(),
        });
    }
}
