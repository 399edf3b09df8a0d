use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::document::Reading;
use super::echo::Call;
use super::fold::Folded;
use super::layout::Layout;
use super::query::LabelWords;
use super::{Format, Label};
use crate::digest::Digest;
use crate::text::{Index, Layer, Locale};
use crate::types::{Date, Offset};

/// Where a source came from. The application says so, and a model cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The person on whose behalf the application acts wrote it.
    User,
    /// Anyone may have written it: a web page, a search result, an attachment.
    Retrieved,
    /// The application's own data, such as a row of its database.
    Record,
}

/// One text that a response may quote, with what the application knows about it. `Debug` shows no text.
///
/// A decision holds only for the text that its reviewer saw, with all that is said of it here.
///
/// ```
/// use anteroom::{Sources, evidence::Source};
///
/// let scan = Source::retrieved("Total : 1 250,00 €, à régler demain")
///     .with_locale("fr-FR".parse()?)
///     .with_date("2027-01-14".parse()?);
/// let sources = Sources::new().with("scan", scan);
/// assert_eq!(sources.get("scan").and_then(Source::locale), Some("fr-FR".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Source {
    pub(crate) text: String,
    pub(crate) origin: Origin,
    pub(crate) locale: Option<Locale>,
    pub(crate) written_on: Option<Date>,
    pub(crate) offset: Option<Offset>,
    pub(crate) format: Option<Format>,
    /// Further words for some labels, by the labels' keys.
    pub(crate) words: BTreeMap<String, Vec<String>>,
    /// Of the call that it answers.
    pub(crate) arguments: Option<String>,
    is_ascii: bool,
    read: Read,
}

/// What has been worked out of a source so far.
#[derive(Clone, Default)]
struct Read {
    folded: OnceLock<Box<Folded>>,
    layout: OnceLock<Box<Layout>>,
    call: OnceLock<Box<Call>>,
    readings: OnceLock<Box<Readings>>,
}

/// Contracts with different locales may share a source, so it keeps a reading for each locale and layer.
#[derive(Clone)]
struct Readings {
    first: Reading,
    rest: OnceLock<Box<Readings>>,
}

/// The texts that a response may quote, by id.
///
/// Clones share the texts, their fingerprint and their folded form, each of which is computed once.
/// `Debug` shows no text.
///
/// Each source needs an id of its own. If two different ones share an id, it is not clear which a
/// quote means, and every check is refused as `duplicate_source`.
///
/// ```
/// let sources = anteroom::Sources::new()
///     .user("mail", "We need eight pages.")
///     .retrieved("faq", "Sites start at five pages.");
/// assert_eq!(sources.text("mail"), Some("We need eight pages."));
/// ```
#[derive(Clone, Default)]
pub struct Sources(Arc<Shared>);

#[derive(Clone, Default)]
struct Shared {
    /// Shared, so that to add one beside a living clone copies no text and reads none again.
    by_id: BTreeMap<String, Arc<Source>>,
    has_repeated_id: bool,
    bytes: usize,
    sha256: OnceLock<Digest>,
}

impl Sources {
    /// The most text that the sources of one request may hold together: 128 MiB. Past it, every
    /// response is refused as `source: too_large`, and no text is searched.
    pub const MAX_BYTES: usize = 128 << 20;

    pub(crate) const REPEATED_ID: &str =
        "expected the application to give each source an id of its own";

    /// No sources.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a text that the user wrote.
    #[must_use]
    pub fn user(self, id: impl Into<String>, text: impl Into<String>) -> Self {
        self.with(id, Source::user(text))
    }

    /// Adds a text that came from anywhere else.
    #[must_use]
    pub fn retrieved(self, id: impl Into<String>, text: impl Into<String>) -> Self {
        self.with(id, Source::retrieved(text))
    }

    /// Adds the application's own data.
    #[must_use]
    pub fn record(self, id: impl Into<String>, text: impl Into<String>) -> Self {
        self.with(id, Source::record(text))
    }

    /// Adds a source, which may have a locale and a date.
    #[must_use]
    pub fn with(mut self, id: impl Into<String>, source: Source) -> Self {
        let shared = Arc::make_mut(&mut self.0);
        match shared.by_id.entry(id.into()) {
            Entry::Occupied(first) => shared.has_repeated_id |= **first.get() != source,
            Entry::Vacant(slot) => {
                let size = source.text.len() + source.arguments.as_ref().map_or(0, String::len);
                shared.bytes = shared.bytes.saturating_add(size);
                slot.insert(Arc::new(source));
            }
        }
        shared.sha256.take();
        self
    }

    /// The source with this id.
    pub fn get(&self, id: &str) -> Option<&Source> {
        self.0.by_id.get(id).map(Arc::as_ref)
    }

    /// The text with this id.
    pub fn text(&self, id: &str) -> Option<&str> {
        self.get(id).map(|source| source.text.as_str())
    }

    /// Each source's id, text and origin, in the order of the ids.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, Origin)> {
        self.entries().map(|(id, source)| (id, source.text(), source.origin))
    }

    /// The fingerprint: the SHA-256 of the id-to-text map as compact JSON with sorted keys.
    pub fn sha256(&self) -> Digest {
        *self.0.sha256.get_or_init(|| Digest::of_json(&Texts(self)))
    }

    /// Of all texts together.
    pub(super) fn bytes(&self) -> usize {
        self.0.bytes
    }

    pub(crate) fn are_too_large(&self) -> bool {
        self.0.bytes > Self::MAX_BYTES
    }

    pub(crate) fn has_repeated_id(&self) -> bool {
        self.0.has_repeated_id
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Source)> {
        self.0.by_id.iter().map(|(id, source)| (id.as_str(), source.as_ref()))
    }
}

impl Source {
    /// A text that the user wrote.
    pub fn user(text: impl Into<String>) -> Self {
        Self::new(text.into(), Origin::User)
    }

    /// A text that anyone may have written.
    pub fn retrieved(text: impl Into<String>) -> Self {
        Self::new(text.into(), Origin::Retrieved)
    }

    /// The application's own data.
    pub fn record(text: impl Into<String>) -> Self {
        Self::new(text.into(), Origin::Record)
    }

    pub(crate) fn new(text: String, origin: Origin) -> Self {
        Self {
            is_ascii: text.is_ascii(),
            text,
            origin,
            locale: None,
            written_on: None,
            offset: None,
            format: None,
            words: BTreeMap::new(),
            arguments: None,
            read: Read::default(),
        }
    }

    /// Sets the language, separators and date order of the text, in place of
    /// [`Contract::LOCALE`](crate::Contract::LOCALE).
    #[must_use]
    pub fn with_locale(self, locale: Locale) -> Self {
        Self { locale: Some(locale), read: Read::default(), ..self }
    }

    /// Sets the day on which the text was written. Without it, "tomorrow", "15 January" and
    /// "21.05.26" are ambiguous.
    #[must_use]
    pub fn with_date(self, written_on: Date) -> Self {
        Self { written_on: Some(written_on), read: Read::default(), ..self }
    }

    /// Sets how far its writer's clock is ahead of UTC. Without it, "5 March at 3pm" states no instant,
    /// and "3pm EST" no time of day.
    #[must_use]
    pub fn with_offset(self, offset: Offset) -> Self {
        Self { offset: Some(offset), read: Read::default(), ..self }
    }

    /// Declares a form that cannot be told from the text. Undeclared, `Bolt,12,250` may hold 12,250.
    #[must_use]
    pub fn with_format(self, format: Format) -> Self {
        Self { format: Some(format), read: Read::default(), ..self }
    }

    /// Makes it the result of a tool's call that had these arguments, as
    /// [`Toolbox::add_result`](crate::tools::Toolbox::add_result) does.
    ///
    /// A value that the arguments hold gets no support and no origin from this source. If the result is
    /// JSON, they join each of its records, so that a [`Row`](super::Row) can have the date that was asked for.
    #[must_use]
    pub fn with_arguments(self, json: impl Into<String>) -> Self {
        Self { arguments: Some(json.into()), read: Read::default(), ..self }
    }

    /// Adds to a label's words in this source, such as those that one supplier uses.
    /// [`Evidence::names`](super::Evidence::names) tells which words name a value.
    ///
    /// A stored source knows the label by its constants. If those change, its words no longer count.
    #[must_use]
    pub fn with_words<L: Label>(mut self, words: impl IntoIterator<Item: Into<String>>) -> Self {
        let mut words = words.into_iter().map(Into::into).peekable();
        if words.peek().is_some() {
            let all = self.words.entry(LabelWords::of::<L>().key()).or_default();
            all.extend(words);
            all.sort_unstable();
            all.dedup();
        }
        self
    }

    /// Its declared form, if it has one.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it came from.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// Its own locale, if it has one.
    pub fn locale(&self) -> Option<Locale> {
        self.locale
    }

    /// The day on which it was written, if that is known.
    pub fn written_on(&self) -> Option<Date> {
        self.written_on
    }

    /// The offset of its writer's clock, if that is known.
    pub fn offset(&self) -> Option<Offset> {
        self.offset
    }

    pub(super) fn is_ascii(&self) -> bool {
        self.is_ascii
    }

    pub(super) fn words_for(&self, label: &LabelWords) -> &[String] {
        let words = (!self.words.is_empty()).then(|| self.words.get(&label.key())).flatten();
        words.map_or(&[], Vec::as_slice)
    }

    pub(super) fn layout(&self) -> &Layout {
        self.read.layout.get_or_init(|| {
            Box::new(Layout::new(&self.text, self.format, self.arguments.as_deref()))
        })
    }

    /// The call that it answers.
    pub(super) fn call(&self) -> Option<&Call> {
        let (arguments, Self { locale, written_on, offset, .. }) = (self.arguments.as_ref()?, self);
        Some(self.read.call.get_or_init(|| {
            let (locale, written_on, offset) = (*locale, *written_on, *offset);
            let source = Self { locale, written_on, offset, ..Self::retrieved(arguments) };
            Box::new(Call::new(source))
        }))
    }

    /// Its figures, as its own locale reads them, or else the contract's.
    pub(super) fn reading(&self, of_contract: Option<Locale>, layer: Layer) -> &Reading {
        let (mut slot, locale) = (&self.read.readings, self.locale.or(of_contract));
        loop {
            let readings = slot.get_or_init(|| {
                let shown = self.layout().values(&self.text);
                let index = Index::new(shown, locale, self.written_on.map(Date::get))
                    .reading(layer, self.offset.map(Offset::minutes));
                let first = Reading::new(index, self.layout(), &self.text);
                Box::new(Readings { first, rest: OnceLock::new() })
            });
            if (readings.first.index.locale(), readings.first.index.layer()) == (locale, layer) {
                return &readings.first;
            }
            slot = &readings.rest;
        }
    }

    pub(super) fn folded(&self) -> &Folded {
        self.read.folded.get_or_init(|| Box::new(Folded::new(&self.text)))
    }
}

/// A source as it is stored, and as a context file may give it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<Text> {
    text: Text,
    origin: Origin,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    locale: Option<Locale>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    written_on: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    offset: Option<Offset>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    format: Option<Format>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    words: BTreeMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Text>,
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored {
            text: &self.text,
            origin: self.origin,
            locale: self.locale,
            written_on: self.written_on,
            offset: self.offset,
            format: self.format,
            words: self.words.clone(),
            arguments: self.arguments.as_ref(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { text, origin, locale, written_on, offset, format, words, arguments } =
            Stored::deserialize(deserializer)?;
        Ok(Self { locale, written_on, offset, format, words, arguments, ..Self::new(text, origin) })
    }
}

/// As a map from each id to its text and all that is said of it. It fails if two sources share an id.
impl Serialize for Sources {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.has_repeated_id() {
            return Err(serde::ser::Error::custom(Self::REPEATED_ID));
        }
        serializer.collect_map(self.entries())
    }
}

/// It fails if an id is repeated, where a map would keep only the last.
impl<'de> Deserialize<'de> for Sources {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ById)
    }
}

struct ById;

impl<'de> de::Visitor<'de> for ById {
    type Value = Sources;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from ids to sources")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Sources, A::Error> {
        let mut sources = Sources::new();
        while let Some((id, source)) = map.next_entry::<String, Source>()? {
            if sources.get(&id).is_some() {
                return Err(de::Error::custom(Sources::REPEATED_ID));
            }
            sources = sources.with(id, source);
        }
        Ok(sources)
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        (
            &self.text,
            self.origin,
            self.locale,
            self.written_on,
            self.offset,
            self.format,
            &self.words,
            &self.arguments,
        ) == (
            &other.text,
            other.origin,
            other.locale,
            other.written_on,
            other.offset,
            other.format,
            &other.words,
            &other.arguments,
        )
    }
}

impl Eq for Source {}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("origin", &self.origin).finish_non_exhaustive()
    }
}

/// The map from id to text, which is all that the fingerprint covers.
struct Texts<'a>(&'a Sources);

impl Serialize for Texts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(id, text, _)| (id, text)))
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sources").field("count", &self.0.by_id.len()).finish_non_exhaustive()
    }
}
