//! Values that a reviewer entered, which no text need state.

use std::collections::HashMap;

use serde_json::Value;

use super::claim::{CitedClaim, Claims, FoundClaim};
use super::{References, Stated};
use crate::decode::Tree;
use crate::rejection::{Finding, Pointer, code};
use crate::types::is_blank;

/// One value that rests on a reviewer's word.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Entered {
    pub path: Pointer,
    /// It is the `value` of a `Cited`.
    pub is_cited: bool,
    pub label: Option<String>,
}

/// Takes the place of an entered value, so that it is compared with nothing.
struct Uncompared;

impl Stated for Uncompared {}

/// Frees the values at `paths` from needing a source. A quote that is not blank must still occur, so
/// no proposal ever passes with a made-up one.
pub(crate) fn exempt(
    paths: &[Pointer],
    tree: &Tree,
    Claims { cited, found, .. }: &mut Claims,
    listed: &mut References,
) -> Result<Vec<Entered>, Vec<Finding>> {
    let mut known: HashMap<_, Option<Entered>> = paths.iter().map(|path| (path, None)).collect();
    let mut note = |named: &Pointer, path: &Pointer, is_cited, value: &dyn Stated| {
        let entered = || Entered { path: path.clone(), is_cited, label: value.label() };
        known.get_mut(named).map(|slot| *slot = Some(entered())).is_some()
    };
    cited.retain_mut(|CitedClaim { quoted: claim, path, is_alone }| {
        let by_holder = *is_alone && note(&path.parent(), path, true, &*claim.value);
        if !(note(path, path, true, &*claim.value) || by_holder) {
            return true;
        }
        claim.value = Box::new(Uncompared);
        !is_blank(&claim.quote)
    });
    listed.needs.retain(|(path, value)| !note(path, path, false, *value));
    listed.quotes.retain(|quote| !(is_blank(quote.text) && known.contains_key(&quote.value)));
    let mut found_paths = tree.pointers(found.iter().map(|value| value.node)).into_iter();
    found.retain(|FoundClaim { query, .. }| {
        let path = found_paths.next().unwrap_or_default();
        let entered = || Entered { path: path.clone(), is_cited: false, label: query.shown() };
        known.get_mut(&path).map(|slot| *slot = Some(entered())).is_none()
    });

    let (json, mut all, mut findings) = (&tree.root().to_value(), Vec::new(), Vec::new());
    for path in paths {
        let plain = || Entered { path: path.clone(), is_cited: false, label: None };
        match known.remove(path) {
            Some(Some(entered)) => all.push(entered),
            Some(None) if is_one_value(json, path) => all.push(plain()),
            Some(None) => {
                let message = "expected the path of one value that the reviewer entered";
                findings.push(Finding::new(path.clone(), code::NO_SUCH_VALUE, message));
            }
            None => {}
        }
    }
    all.sort_by_cached_key(|entered| entered.path.exact());
    all.dedup();
    if findings.is_empty() { Ok(all) } else { Err(findings) }
}

fn is_one_value(json: &Value, path: &Pointer) -> bool {
    path.resolve(json).is_some_and(|value| !value.is_array() && !value.is_object())
}
