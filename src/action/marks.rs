//! Which marks of a repair outlive a reviewer's edit.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use crate::rejection::{Pointer, Segment};

/// The paths in `now` of the marked values of `was` that the reviewer left alone.
///
/// A mark follows its item through a list: if `/lines/1/price` is marked and line 0 is removed, the
/// mark is `/lines/0/price`. Where an item may have both moved and changed, the list is marked.
pub(super) fn surviving(marks: &[Pointer], was: &Value, now: &Value) -> Vec<Pointer> {
    let mut kept = Vec::new();
    let marks: Vec<_> = marks.iter().map(|mark| mark.0.as_slice()).collect();
    follow(&marks, was, now, &mut Pointer::default(), &mut kept);
    kept
}

/// `marks` are relative to `was`. An absent member is the same as a null one, as it is to a repair.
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
            for (name, marks) in &by_child {
                below(Segment::key(name), marks, was.get(&**name), now.get(&**name));
            }
        }
        (Value::Array(was), Value::Array(now)) => {
            let old: HashSet<_> = was.iter().collect();
            let new_count = now.iter().filter(|item| !old.contains(item)).count();
            // For each item, the places that it has come to.
            let mut moved = HashMap::<_, Vec<_>>::new();
            for (at, item) in
                now.iter().enumerate().rev().filter(|&(at, item)| was.get(at) != Some(item))
            {
                moved.entry(item).or_default().push(at);
            }
            let has_order = was.len() == now.len() && moved.keys().all(|item| !old.contains(item));
            for (index, marks) in &by_child {
                let Some((at, item)) =
                    index.parse().ok().and_then(|at: usize| Some((at, was.get(at)?)))
                else {
                    continue;
                };
                let stays = has_order || now.get(at) == Some(item);
                match if stays { Some(at) } else { moved.get_mut(item).and_then(Vec::pop) } {
                    Some(to) => below(Segment::Index(to), marks, Some(item), now.get(to)),
                    None => is_marked |= new_count > 0,
                }
            }
        }
        _ => return,
    }
    kept.extend(is_marked.then(|| here.clone()));
}
