//! Which declared name a faulty one stands for.

use crate::decode::bare_name;

/// Letters from which one wrong letter still leaves a name plain. `to` and `id` are too short.
const LONG_NAME: usize = 5;

/// The name that this is, or else the only one that it differs from in nothing but case and punctuation.
pub(super) fn meant<'a>(
    sent: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<&'a str> {
    let bare = bare_name(sent);
    names
        .clone()
        .find(|name| *name == sent)
        .or_else(|| only(names.filter(|name| bare_name(name) == bare)))
}

/// As [`meant`], for a key or a tag, which may also have a typing error or a namespace before it.
pub(super) fn meant_loosely<'a>(
    sent: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<&'a str> {
    let last = sent.rsplit('.').next().unwrap_or(sent);
    meant(sent, names.clone())
        .or_else(|| meant(last, names.clone()))
        .or_else(|| only(names.filter(|name| is_mistyped(sent, name))))
}

/// Whether one name is the start of the other, as `assign` is of `assign_ticket`.
pub(super) fn completes(sent: &str, name: &str) -> bool {
    let (sent, name) = (bare_name(sent), bare_name(name));
    name.starts_with(&sent) || sent.starts_with(&name)
}

pub(super) fn only<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    names.next().filter(|first| names.all(|other| other == *first))
}

/// One letter is added, left out or wrong, or two have changed places. `line2` is no slip for `line1`.
fn is_mistyped(sent: &str, name: &str) -> bool {
    // The length is compared first, since a key may be enormous.
    name.len() >= LONG_NAME
        && sent.len() <= name.len() * 2
        && sent.matches(char::is_numeric).eq(name.matches(char::is_numeric))
        && strsim::osa_distance(&bare_name(sent), &bare_name(name)) == 1
}
