//! Rewrites a request's sources, so that they state a changed value, or state it from elsewhere.
//!
//! A source that lacks a value gets it flagged, which would pass for a check. But whoever writes the
//! source can state any value, so the action must be tried with a source that does.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use serde_json::{Value, json};

use crate::contract::{Checked, Contract, Request};
use crate::evidence::{Citation, Origin};
use crate::rejection::{Pointer, Segment};
use crate::schema::citation::{QUOTE, SOURCE_ID};
use crate::testing::paths::with;

/// The id of the source that a value is moved to.
const RETRIEVED: &str = "retrieved-by-the-kit";

/// The values that the sources do not state. Flags of the application's rules are not among them.
pub(super) fn unstated<C: Contract>(checked: &Checked<C>) -> BTreeSet<&Pointer> {
    checked.flags().iter().filter(|flag| flag.rule().is_none()).map(|flag| flag.path()).collect()
}

/// `changed` again, beside sources that state its values. A found value takes the place of the
/// example's, and any other gets a line of its own. `None` if a value is still flagged then, as an
/// amount is that needs a unit or a label.
pub(super) fn stating<C: Contract>(
    changed: &Checked<C>,
    example: &Checked<C>,
) -> Option<Checked<C>> {
    let (mut document, mut edit) = (changed.to_json(), Edit::of(example.request())?);
    let sources = example.request().sources();
    let users = sources.iter().find(|&(.., origin)| origin == Origin::User);
    for path in unstated(changed).difference(&unstated(example)) {
        let value = path.resolve(&document)?;
        let words = value.as_str().map_or_else(|| value.to_string(), String::from);
        let mut found = at(example.evidence().found(), path).peekable();
        if let Some(cited) = at(changed.evidence().citations(), path).next() {
            edit.append(cited.source_id(), &words);
            document =
                with(&document, &cited.holder().join(Segment::key(QUOTE)), Some(words.into()));
        } else if found.peek().is_some() {
            found.for_each(|found| edit.replace(found, &words));
        } else {
            edit.append(users.or(sources.iter().next())?.0, &words);
        }
    }
    let stated = edit.finish()?.check(&document).ok()?;
    unstated(&stated).is_subset(&unstated(example)).then_some(stated)
}

/// The same proposal, where only a retrieved source states the value at `path`. The other values
/// keep their origins if that can be done, so that a check on one of those hides nothing.
pub(super) fn retrieving<C: Contract>(checked: &Checked<C>, path: &Pointer) -> Option<Checked<C>> {
    let (request, evidence) = (checked.request(), checked.evidence());
    let moved = |with_its_line: bool| {
        let (mut document, mut edit) = (checked.to_json(), Edit::of(request)?);
        for cited in at(evidence.citations(), path) {
            edit.retrieve(cited, with_its_line)?;
            let id = cited.holder().join(Segment::key(SOURCE_ID));
            document = with(&document, &id, Some(RETRIEVED.into()));
        }
        for found in at(evidence.found(), path) {
            edit.retrieve(found, with_its_line)?;
            edit.replace(found, "…");
        }
        edit.finish()?.check(&document).ok()
    };
    let all_retrieved = || {
        let mut edit = Edit::of(request)?;
        for source in edit.stored.values_mut() {
            *source.get_mut("origin")? = json!(Origin::Retrieved);
        }
        edit.finish()?.check(&checked.to_json()).ok()
    };
    let is_as_meant = |other: &Checked<C>| {
        other.evidence().origins(&path.exact()) == [Origin::Retrieved]
            && unstated(other) == unstated(checked)
    };
    let alone = [false, true].into_iter().filter_map(moved).find(is_as_meant);
    alone.or_else(|| all_retrieved().filter(is_as_meant))
}

fn at<'c>(all: &'c [Citation], path: &Pointer) -> impl Iterator<Item = &'c Citation> {
    all.iter().filter(move |citation| citation.path() == path)
}

/// Changes to the sources' texts. They are made to the stored form, which holds all else about a
/// source, such as its locale.
struct Edit<'r, C: Contract> {
    request: &'r Request<C>,
    stored: serde_json::Map<String, Value>,
    /// The source's id, the bytes of its original text, and what replaces them.
    splices: Vec<(String, Range<usize>, String)>,
}

impl<'r, C: Contract> Edit<'r, C> {
    fn of(request: &'r Request<C>) -> Option<Self> {
        let stored = serde_json::from_value(serde_json::to_value(request.sources()).ok()?).ok()?;
        Some(Self { request, stored, splices: Vec::new() })
    }

    fn replace(&mut self, found: &Citation, words: &str) {
        let splice = |bytes| (found.source_id().into(), bytes, words.into());
        self.splices.extend(found.locations().iter().map(|at| splice(at.bytes.clone())));
    }

    fn append(&mut self, id: &str, words: &str) {
        let end = self.request.sources().text(id).map_or(0, str::len);
        self.splices.push((id.into(), end..end, format!("\n\n{words}")));
    }

    /// Copies a value's words to the retrieved source. Its line also brings its label or row.
    fn retrieve(&mut self, citation: &Citation, with_its_line: bool) -> Option<()> {
        let text = self.request.sources().text(citation.source_id())?;
        let Range { mut start, mut end } = citation.locations().first()?.bytes;
        if with_its_line {
            start = text.get(..start)?.rfind('\n').map_or(0, |at| at + 1);
            end = text.get(end..)?.find('\n').map_or(text.len(), |at| end + at);
        }
        let mut source = self.stored.get(citation.source_id())?.clone();
        *source.get_mut("text")? = text.get(start..end)?.into();
        *source.get_mut("origin")? = json!(Origin::Retrieved);
        self.stored.insert(RETRIEVED.into(), source);
        Some(())
    }

    /// `None` if two changes overlap inside a character.
    fn finish(mut self) -> Option<Request<C>> {
        // From the end, so that the ranges still hold.
        self.splices.sort_by_key(|(_, bytes, _)| Reverse(bytes.start));
        for (id, bytes, words) in self.splices {
            let text = self.stored.get_mut(&id)?.get_mut("text")?;
            let old = text.as_str()?;
            *text = [old.get(..bytes.start)?, &words, old.get(bytes.end..)?].concat().into();
        }
        let mut request = self.request.clone();
        request.sources = serde_json::from_value(self.stored.into()).ok()?;
        Some(request)
    }
}
