//! Places in the sources as they are shown, and the ids that lead from a value to one, and back.

use std::ops::Range;

use foldhash::HashMap;

use crate::digest::Digest;
use crate::evidence::view::View;
use crate::evidence::{Source, Sources};

/// No id holds anything that a model or a source wrote.
pub(super) struct Links<'a> {
    /// Keeps the ids apart from those of the host's page and of other fragments.
    prefix: String,
    numbers: HashMap<&'a str, usize>,
    /// In the order of the sources.
    views: Vec<View<'a>>,
}

/// One of the two texts of a source: what a reader sees, or the original with its markup.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layer {
    pub source: usize,
    pub is_markup: bool,
}

/// A stretch of a source. It is in the markup only if a reader sees none of it, as in a comment.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub layer: Layer,
    pub start: usize,
    pub end: usize,
}

impl Place {
    pub fn bytes(self) -> Range<usize> {
        self.start..self.end
    }
}

impl<'a> Links<'a> {
    pub fn new(sources: &'a Sources, response: &[u8]) -> Self {
        let both = format!("{}{}", sources.sha256(), Digest::of_bytes(response));
        let hash = Digest::of_bytes(both.as_bytes()).to_string();
        let view = |(_, source): (_, &'a Source)| match sources.are_too_large() {
            true => View::plain(source.text()),
            false => View::of(source),
        };
        Self {
            prefix: format!("a{}", hash.get(..8).unwrap_or_default()),
            numbers: sources.entries().map(|(id, _)| id).zip(0..).collect(),
            views: sources.entries().map(view).collect(),
        }
    }

    pub fn views(&self) -> &[View<'a>] {
        &self.views
    }

    /// Where some bytes of a source's original are shown, without the whitespace around them.
    pub fn locate(&self, source_id: &str, bytes: &Range<usize>) -> Option<Place> {
        let source = *self.numbers.get(source_id)?;
        let view = self.views.get(source)?;
        let within = |is_markup, text: &str, bytes: Range<usize>| {
            let part = text.get(bytes.clone())?.trim_start();
            let (layer, start) = (Layer { source, is_markup }, bytes.end - part.len());
            (!part.is_empty()).then(|| Place { layer, start, end: start + part.trim_end().len() })
        };
        within(false, view.text, view.to_shown(bytes.clone()))
            .or_else(|| within(true, view.original, bytes.clone()))
    }

    pub fn value(&self, number: usize) -> String {
        format!("{}-v{number}", self.prefix)
    }

    /// The mark that starts at an offset.
    pub fn mark(&self, Layer { source, is_markup }: Layer, start: usize) -> String {
        format!("{}-{}{source}-{start}", self.prefix, if is_markup { 'm' } else { 's' })
    }

    pub fn to(&self, place: Place) -> String {
        format!("#{}", self.mark(place.layer, place.start))
    }

    pub fn sources(&self) -> String {
        format!("{}-sources", self.prefix)
    }

    pub fn end(&self) -> String {
        format!("{}-end", self.prefix)
    }
}
