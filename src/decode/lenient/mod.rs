//! Rewrites a response that leaves members out or uses aliases into one that does neither.
//!
//! `{"q": "rye"}` becomes `{"query": "rye", "limit": 10}`, and the strict decoder judges that. So no
//! other check is relaxed, and whatever is shown, hashed or stored holds every value.
//!
//! `plan` finds the edits, `probe` asks the type what a name stands for, and `spelled` writes the
//! result. A rewrite counts only if it says what serde reads from the response itself.

mod plan;
mod probe;
mod spelled;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::plan::Plan;
pub(super) use self::plan::Wanted;
use self::spelled::{Edits, Spelled};
use super::json::parse::parse;
use super::json::tree::Tree;
use super::limits::Limits;
use super::matching::backtracking::is_affordable;
use super::parsed::respell;
use super::verdict::{self, target::Target};
use crate::rejection::audit::Normalization;
use crate::rejection::{Rejection, Stage};
use crate::schema::Outline;

/// A response with every member present, under its declared name.
pub(crate) struct Completed<T> {
    pub json: String,
    pub steps: &'static [Normalization],
    /// What serde reads from the response, unless `json` is refused.
    pub value: Option<T>,
    /// `json` cannot stand in for the response: the type reads a null in it as `Some(None)`, or not at all.
    pub is_lossy: bool,
}

/// `None` if the response is to be judged as it stands.
pub(super) fn complete<T>(
    bytes: &[u8],
    wanted: Wanted,
    limits: &Limits,
) -> Result<Option<Completed<T>>, Rejection>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    let Ok(tree) = parse(bytes, limits) else { return Ok(None) };
    if verdict::decide::<T>(&mut tree.clone()).is_ok() {
        return Ok(None);
    }
    let read = read_as_serde::<T>(&tree);
    let sent = Spelled::new(&tree);
    let edits = edits(&sent, read.as_ref().map(|read| &read.value), wanted, limits)?;
    let Some(steps) = steps(&edits) else { return Ok(None) };
    let json = sent.text(tree.root(), &edits);
    let mut whole = parse(json.as_bytes(), limits)?;
    let Ok(strict) = verdict::decide::<T>(&mut whole) else {
        // A `deserialize_with` may write none as null, and read it only from `""` or from no member.
        let value = read.filter(|read| !read.has_lost_floats).map(|read| read.value);
        let value = value.filter(|value| verdict::is_written_as(value, &mut whole));
        return Ok(Some(Completed { is_lossy: value.is_some(), json, steps, value }));
    };
    let Some(read) = read else { return Ok(None) };
    let likeness = |value| verdict::likeness(value, &whole);
    let Some((ours, theirs)) = likeness(&strict).zip(likeness(&read.value)) else {
        return Ok(None);
    };
    if ours.gaps != theirs.gaps {
        return Ok(None);
    }
    let is_lossy = ours.inner_nulls != theirs.inner_nulls;
    let value = if read.has_lost_floats && !is_lossy { strict } else { read.value };
    Ok(Some(Completed { json, steps, value: Some(value), is_lossy }))
}

/// `None` if nothing is edited.
fn steps(edits: &Edits) -> Option<&'static [Normalization]> {
    use Normalization::{Alias, BlankAsNone, OmittedMember};
    Some(match (edits.added.is_empty(), edits.renamed.is_empty(), edits.blanks.is_empty()) {
        (true, true, true) => return None,
        (false, true, true) => &[OmittedMember],
        (true, false, true) => &[Alias],
        (false, false, true) => &[OmittedMember, Alias],
        (true, true, false) => &[BlankAsNone],
        (false, true, false) => &[OmittedMember, BlankAsNone],
        (true, false, false) => &[Alias, BlankAsNone],
        (false, false, false) => &[OmittedMember, Alias, BlankAsNone],
    })
}

/// A response with its declared names, and without the members that hold their defaults. Two
/// responses that differ only in what leniency allows come out the same.
pub(super) fn condense<T>(bytes: &[u8], wanted: Wanted, limits: &Limits) -> Option<String>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    let tree = parse(bytes, limits).ok()?;
    let (read, sent) = (read_as_serde::<T>(&tree), Spelled::new(&tree));
    let mut edits = edits(&sent, read.as_ref().map(|read| &read.value), wanted, limits).ok()?;
    edits.added.clear();
    // Only a faultless attempt shows how its blanks are read, so all keep theirs.
    edits.blanks.clear();
    edits.removes_defaults = true;
    Some(sent.text(tree.root(), &edits))
}

struct Read<T> {
    value: T,
    /// Every `8.0` had to be read as `8`, also where the type would have kept it.
    has_lost_floats: bool,
}

fn read_as_serde<T: DeserializeOwned + JsonSchema + 'static>(tree: &Tree) -> Option<Read<T>> {
    if !is_affordable(tree, Outline::borrowed::<T>()) {
        return None;
    }
    if let Some(value) = verdict::read_unchecked(tree) {
        return Some(Read { value, has_lost_floats: false });
    }
    let mut integers = tree.has_floats.then(|| tree.clone())?;
    integers.make_integers(0..tree.nodes.len());
    verdict::read_unchecked(&integers).map(|value| Read { value, has_lost_floats: true })
}

fn edits<T>(
    sent: &Spelled,
    read: Option<&T>,
    wanted: Wanted,
    limits: &Limits,
) -> Result<Edits, Rejection>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    let written = match read.map(|value| respell(value, limits)) {
        Some(Err(too_large)) if too_large.stage() == Stage::Input => return Err(too_large),
        written => written.and_then(Result::ok),
    };
    let written = written.as_deref().and_then(|json| parse(json, limits).ok());
    let written = written.as_ref().map(Spelled::new);
    let (outline, target) = (Outline::borrowed::<T>(), Target::of::<T>());
    Plan::make(outline, &target, sent, written.as_ref(), wanted, limits.max_bytes())
        .ok_or_else(|| limits.too_large())
}
