//! One source, with all that has been worked out of it.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::document::Reading;
use super::echo::Call;
use super::fold::Folded;
use super::layout::Layout;
use super::query::LabelWords;
use super::{Format, Label};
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
    /// JSON, they join each of its records, so that a [`Row`](struct@super::Row) can have the date that was asked for.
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
