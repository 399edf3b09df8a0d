//! Decides whether a tree is a `T`. Nothing here uses `explain`.
//!
//! The type reads the tree (`read`) and writes itself back into a comparison with it (`write_back`).
//! For most responses that is all. The outline settles the rest: members that only one side has
//! (`gaps`), names that the schema does not show (`hidden`), and bounds that only an attribute declares.

pub(super) mod error;
mod gaps;
mod hidden;
pub(super) mod mark;
mod read;
pub(super) mod target;
mod write_back;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::mark::Mark;
use self::read::Reader;
use self::target::{Target, round_trip};
use self::write_back::{Gap, Notes};
use super::json::tree::{Node, Tree};
use super::matching::{backtracking, conform};
use super::mismatch::{Cause, Mismatch};
use crate::schema::Outline;

/// Levels of nesting up to which serde's backtracking in untagged enums stays small.
const SHALLOW: usize = 6;

/// The value, or the first fault. The tree is left as the last attempt read it.
#[inline]
pub(super) fn decide<T>(tree: &mut Tree) -> Result<T, Mismatch>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    loop {
        match attempt(tree) {
            // Floats stay floats at first, so that a `Value` or an untagged enum gets what
            // serde_json would give it.
            Err(_) if tree.has_floats && make_integers(tree, Outline::borrowed::<T>()) => {}
            outcome => return outcome,
        }
    }
}

/// Decides on the tree with its numbers as they stand.
#[inline]
pub(super) fn attempt<T>(tree: &mut Tree) -> Result<T, Mismatch>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    let outline = Outline::borrowed::<T>();
    if outline.may_backtrack() && tree.depth > SHALLOW {
        backtracking::refuse_hopeless(tree, outline)?;
    }
    let (value, notes) =
        round_trip(tree, Notes::with_suspects(outline)).map_err(|error| error.mismatch())?;
    settle::<T>(tree, notes, outline).map(|()| value)
}

/// Whether a value that was read from another text passes every check against this tree, which the
/// type itself cannot read.
pub(super) fn is_written_as<T>(value: &T, tree: &mut Tree) -> bool
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    let outline = Outline::borrowed::<T>();
    let mut notes = Notes::with_suspects(outline);
    // To tell whether any other member was dropped, the type would have to read the tree.
    let is_null = |gap: &Gap| match *gap {
        Gap::Leftover { key, .. } => matches!(tree.item(key as usize).value().node(), Node::Null),
        Gap::Absent { .. } => true,
    };
    write_back::whole(value, tree, &mut notes).is_ok()
        && notes.gaps.iter().all(is_null)
        && settle::<T>(tree, notes, outline).is_ok()
}

/// Judges what writing back has left open.
#[inline(always)]
fn settle<T>(tree: &mut Tree, mut notes: Notes, outline: &Outline) -> Result<(), Mismatch>
where
    T: Serialize + DeserializeOwned + JsonSchema + 'static,
{
    if !notes.is_exact() || tree.has_reserved_key || tree.has_rounded_integer {
        if let Some(&at) = notes.changed.first() {
            return Err(Mismatch { cause: Cause::Changed, at: Some(at) });
        }
        gaps::check(tree, &notes, &Target::of::<T>())?;
        tree.respelled = std::mem::take(&mut notes.respelled);
        tree.respelled.sort_unstable();
    }
    if !notes.suspects.is_empty() {
        hidden::refuse(tree, outline, &mut notes.suspects, &Target::of::<T>())?;
    }
    if outline.needs_enforcing(Outline::ROOT) {
        conform::check_bounds(tree, outline)?;
    }
    Ok(())
}

/// Rewrites `8.0` as `8` where an integer is declared, or everywhere in a response whose names or
/// kinds are wrong. Says whether there was any such number.
#[cold]
fn make_integers(tree: &mut Tree, outline: &Outline) -> bool {
    match conform::floats_for_integers(tree, outline) {
        Some(nodes) => tree.make_integers(nodes),
        None => tree.make_integers(0..tree.nodes.len()),
    }
}

/// Writes an accepted value back once more, and tells where its [`Marked`](mark::Marked) parts land.
pub(crate) fn marks(value: &impl Serialize, tree: &Tree) -> Option<Vec<Mark>> {
    let mut notes = Notes::default();
    write_back::whole(value, tree, &mut notes).ok().map(|()| notes.marks)
}

/// Lets a type read an accepted tree once more, for what its parts note on the way.
pub(crate) fn read_again<T: DeserializeOwned>(tree: &Tree) {
    drop(T::deserialize(Reader(tree.root())));
}

/// What serde reads from a tree, whatever it drops or defaults.
pub(super) fn read_unchecked<T: DeserializeOwned>(tree: &Tree) -> Option<T> {
    T::deserialize(Reader(tree.root())).ok()
}

/// What a comparison leaves open. Two values that match one tree may still differ in this.
pub(super) struct Likeness {
    pub gaps: usize,
    pub inner_nulls: u32,
}

/// `None` if the value, written back, says something else than the tree.
pub(super) fn likeness(value: &impl Serialize, tree: &Tree) -> Option<Likeness> {
    let mut notes = Notes::default();
    write_back::whole(value, tree, &mut notes).ok().filter(|()| notes.changed.is_empty())?;
    Some(Likeness { gaps: notes.gaps.len(), inner_nulls: notes.inner_nulls })
}
