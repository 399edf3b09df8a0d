//! A tool's result that repeats its call. "Flight HAT999 not found" states `HAT999` only because the
//! model sent it, so it is no support for that value.
//!
//! A result echoes a value if its call's arguments hold that value. Such a place may still tie a row
//! together, as the date of a search does with a flight that it found, if another source states it.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::candidates::{self, Candidates};
use super::document::{Document, Place};
use super::query::Target;
use super::verdict::{FlagReason, Outcome};
use super::{Flag, FlagCode, Locale, Mention, Passage, Source, Stated};
use crate::decode::Tree;
use crate::rejection::Pointer;
use crate::text::Decimal;

/// The arguments of the call that a source answers.
#[derive(Clone)]
pub(super) struct Call {
    /// They are read as any other text is, so that "May 20" is echoed by `2024-05-20`.
    pub source: Source,
    /// A type may read a number in its own unit, as `Money` does, so they are also kept as they were sent.
    numbers: HashSet<Decimal>,
    /// Each word, and each string with its words run together. All are in lower case.
    words: HashSet<String>,
}

impl Call {
    pub fn new(source: Source) -> Self {
        let json =
            serde_json::from_str(&source.text).unwrap_or_else(|_| Value::from(&*source.text));
        let mut call = Self { source, numbers: HashSet::default(), words: HashSet::default() };
        call.add(&json);
        call
    }

    fn add(&mut self, json: &Value) {
        match json {
            Value::Number(number) => self.numbers.extend(decimal(number)),
            Value::String(text) => self.add_text(text),
            Value::Array(items) => items.iter().for_each(|item| self.add(item)),
            // A map's keys are the model's too.
            Value::Object(members) => members.iter().for_each(|(key, value)| {
                self.words.insert(run_together(key));
                self.add(value);
            }),
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        self.numbers.extend(Decimal::parse(text));
        self.words.extend(words(text).chain([run_together(text)]));
    }

    /// Whether the model sent this value, or all its words: a tool may turn `hat 999` into `HAT999`,
    /// or `eve` and `example.net` into an address.
    fn holds(&self, value: &Value) -> bool {
        let Some(text) = value.as_str() else {
            let number = value.as_number().and_then(decimal);
            return number.is_some_and(|number| self.numbers.contains(&number));
        };
        // The words of 2024-05-05 are all in 2024-05-20.
        let has_letters = text.contains(char::is_alphabetic);
        self.words.contains(&run_together(text))
            || has_letters && words(text).all(|word| self.words.contains(&word))
    }
}

/// Bytes of arguments that are read for the cited values of one response. Past it, all are in doubt.
const MOST_READ: usize = 4 << 20;

/// Judges the cited values of one response.
pub(super) struct CitedEchoes<'a> {
    response: &'a Tree<'a>,
    json: OnceCell<Value>,
    locale: Option<Locale>,
    bytes_read: usize,
}

impl<'a> CitedEchoes<'a> {
    pub fn new(response: &'a Tree<'a>, locale: Option<Locale>) -> Self {
        Self { response, json: OnceCell::new(), locale, bytes_read: 0 }
    }

    /// The flag that is due if `source`, which is quoted for a value, is the result of a call that holds it.
    pub fn judge(&mut self, path: &Pointer, value: &dyn Stated, source: &Source) -> Option<Flag> {
        let call = source.call()?;
        self.bytes_read = self.bytes_read.saturating_add(call.source.text.len());
        let sent = path.resolve(self.json.get_or_init(|| self.response.root().to_value()));
        let whole = Passage::new(&call.source, 0..call.source.text.len(), self.locale, true);
        let is_echo = self.bytes_read > MOST_READ
            || sent.is_some_and(|sent| call.holds(sent))
            || value.mentions(&whole).is_some_and(|mentions| mentions.contains(&Mention::Same));
        is_echo.then(|| Flag::restored(path.clone(), FlagCode::NotStated, ONLY_ECHOED.into()))
    }
}

/// An underscore joins, so that the id `mia_li_36` does not hold the name "Mia".
fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.map(run_together).filter(|word| !word.is_empty())
}

fn run_together(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn decimal(number: &serde_json::Number) -> Option<Decimal> {
    number.as_i128().map(Decimal::integer).or_else(|| Decimal::of_f64(number.as_f64()?))
}

const ONLY_ECHOED: &str = "the source only repeats this value from the model's own call";

/// Which documents echo which of the values that are looked for.
#[derive(Default)]
pub(super) struct Echoes {
    /// As the number of the value and that of the document.
    pairs: HashSet<(usize, usize)>,
    /// For each value that is echoed anywhere, its other places.
    support: HashMap<usize, Vec<Place>>,
}

impl Echoes {
    /// `sent` gives a value as the response has it.
    pub fn new(
        documents: &[Document],
        targets: &[(&Target, usize)],
        found: &[Candidates],
        sent: impl Fn(usize) -> Option<Value>,
    ) -> Self {
        let mut this = Self::default();
        if documents.iter().all(|document| document.source.arguments.is_none()) {
            return this;
        }
        let mut results = HashMap::<usize, &Call>::default();
        for (value, found) in found.iter().enumerate() {
            let sent = sent(value);
            for place in one_for_each_source(&found.places) {
                let Some(document) = documents.get(place.document) else { continue };
                let Some(call) = document.source.call() else { continue };
                results.insert(place.document, call);
                // The layout shows the arguments first, and the original text does not have them.
                let is_argument = document.layout.to_original(place.bytes()).is_empty();
                let is_held = is_argument || sent.as_ref().is_some_and(|sent| call.holds(sent));
                this.pairs.extend(is_held.then_some((value, place.document)));
            }
        }
        let (numbers, calls): (Vec<_>, Vec<_>) = (results.into_iter().enumerate())
            .map(|(at, (number, call))| {
                let locale = documents.get(number).and_then(Document::locale);
                (number, Document::new(at, &call.source, locale))
            })
            .unzip();
        for (value, found) in candidates::find(&calls, targets, true).into_iter().enumerate() {
            let places = found.places.iter().chain(found.unsure.iter().map(|(place, _)| place));
            let held = places.filter_map(|place| numbers.get(place.document));
            // Arguments that are too repetitive to search may hold anything.
            let unread = numbers.iter().filter(|_| found.is_partial);
            this.pairs.extend(held.chain(unread).map(|&number| (value, number)));
        }
        let echoed: HashSet<_> = this.pairs.iter().map(|&(value, _)| value).collect();
        for (value, found) in found.iter().enumerate().filter(|(it, _)| echoed.contains(it)) {
            let others = found.places.iter().filter(|place| !this.has(value, place.document));
            this.support.insert(value, others.copied().collect());
        }
        this
    }

    pub fn has(&self, value: usize, document: usize) -> bool {
        self.pairs.contains(&(value, document))
    }

    /// Takes the echoes out of a value's outcome, and out of the places where it stands `anywhere`.
    pub fn discount(
        &self,
        value: usize,
        is_in_row: bool,
        outcome: &mut Outcome,
        anywhere: Option<&mut Vec<Place>>,
    ) {
        let Some(support) = self.support.get(&value) else { return };
        anywhere.into_iter().for_each(|places| places.clone_from(support));
        let had_places = !outcome.places.is_empty();
        outcome.places.retain(|place| !self.has(value, place.document));
        if support.is_empty() && outcome.flag.as_ref().is_some_and(|flag| flag.may_be_settled) {
            outcome.flag = Some(only_echoed());
        }
        match (had_places && outcome.places.is_empty(), is_in_row && !support.is_empty()) {
            (false, _) => {}
            // A thousand rows may have this value, so none of them gets all its places.
            (true, true) => outcome.places.extend(one_for_each_source(support)),
            (true, false) => outcome.flag = Some(only_echoed()),
        }
    }
}

/// The first place in each document.
fn one_for_each_source(mut places: &[Place]) -> impl Iterator<Item = Place> {
    std::iter::from_fn(move || {
        let first = *places.first()?;
        places = places.get(places.partition_point(|it| it.document == first.document)..)?;
        Some(first)
    })
}

fn only_echoed() -> Box<FlagReason> {
    FlagReason::new(FlagCode::NotStated, ONLY_ECHOED, Vec::new())
}
