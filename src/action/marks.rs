//! Which marks of repaired and entered values outlive a reviewer's edit.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use crate::rejection::{Pointer, Segment};

/// The paths in `now` of the marked values of `was` that the reviewer left alone.
///
/// A mark follows its item through a list: if `/lines/1/price` is marked and line 0 is removed, the
/// mark is `/lines/0/price`. Where it is not clear which item it has become, the list is marked.
pub(super) fn surviving(marks: &[Pointer], was: &Value, now: &Value) -> Vec<Pointer> {
    let mut kept = Vec::new();
    let marks: Vec<_> = marks.iter().map(|mark| mark.0.as_slice()).collect();
    follow(&marks, was, now, &mut Pointer::default(), &mut kept);
    kept
}

/// As [`surviving`], but a mark never passes to the list or object around its value.
pub(super) fn unchanged(marks: &[Pointer], was: &Value, now: &Value) -> Vec<Pointer> {
    let marked: HashSet<_> = marks.iter().filter_map(|mark| mark.resolve(was)).collect();
    let mut kept = surviving(marks, was, now);
    kept.retain(|path| path.resolve(now).is_some_and(|value| marked.contains(value)));
    kept
}

/// `marks` are relative to `was`. An absent member is the same as a null one.
fn follow(
    marks: &[&[Segment]],
    was: &Value,
    now: &Value,
    here: &mut Pointer,
    kept: &mut Vec<Pointer>,
) {
    if was == now {
        let whole = |rest: &&[Segment]| Pointer([here.0.as_slice(), rest].concat());
        return kept.extend(marks.iter().map(whole));
    }
    let mut by_child = BTreeMap::<_, Vec<_>>::new();
    for (first, rest) in marks.iter().filter_map(|mark| mark.split_first()) {
        by_child.entry(first.text()).or_default().push(rest);
    }
    // A list or an object that was changed in part still holds values that were not.
    let mut is_marked = marks.iter().any(|mark| mark.is_empty());
    let mut below = |segment, marks: &[_], was: Option<&Value>, now: Option<&Value>| {
        here.0.push(segment);
        follow(marks, was.unwrap_or(&Value::Null), now.unwrap_or(&Value::Null), here, kept);
        here.0.pop();
    };
    match (was, now) {
        (Value::Object(was), Value::Object(now)) => {
            let has_new_keys = now.keys().any(|name| !was.contains_key(name));
            for (name, marks) in &by_child {
                // The value may stand under another key now.
                is_marked |=
                    has_new_keys && was.contains_key(&**name) && !now.contains_key(&**name);
                below(Segment::key(name), marks, was.get(&**name), now.get(&**name));
            }
        }
        (Value::Array(was), Value::Array(now)) => {
            let Moves { places, has_new_items } = Moves::between(was, now);
            let present: HashSet<_> = now.iter().collect();
            for (index, marks) in &by_child {
                let Some((at, item)) =
                    index.parse().ok().and_then(|at: usize| Some((at, was.get(at)?)))
                else {
                    continue;
                };
                match places.get(at).copied().flatten() {
                    Some(to) => below(Segment::Index(to), marks, Some(item), now.get(to)),
                    // Of two equal items, either may be the one that was removed.
                    None => is_marked |= has_new_items || present.contains(item),
                }
            }
        }
        _ => return,
    }
    kept.extend(is_marked.then(|| here.clone()));
}

/// What became of a list's items.
struct Moves {
    /// For each old item, its new index, if that is clear.
    places: Vec<Option<usize>>,
    /// Some new item is no old item's place.
    has_new_items: bool,
}

impl Moves {
    /// Equal items are paired, in place if they can be. If that leaves one on each side, it was edited.
    fn between(was: &[Value], now: &[Value]) -> Self {
        let mut free = HashMap::<_, Vec<_>>::new();
        for (at, item) in
            now.iter().enumerate().rev().filter(|&(at, item)| was.get(at) != Some(item))
        {
            free.entry(item).or_default().push(at);
        }
        let place = |(at, item)| match now.get::<usize>(at) == Some(item) {
            true => Some(at),
            false => free.get_mut(item)?.pop(),
        };
        let mut places: Vec<_> = was.iter().enumerate().map(place).collect();
        let mut left: Vec<_> = free.into_values().flatten().collect();
        if was.len() == now.len() && left.len() == 1 {
            places.iter_mut().filter(|place| place.is_none()).for_each(|place| *place = left.pop());
        }
        Self { places, has_new_items: !left.is_empty() }
    }
}
