//! The paths that a passing retry changed, for the reviewer.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::contract::{Checked, Contract};
use crate::digest::Digest;
use crate::rejection::{Pointer, Segment};

/// Whether a null that came or went makes the proposal another one, as in a map or a patch. To most
/// types, a member that may be left out says the same when it is null.
pub(super) fn nulls_matter<C: Contract>(checked: &Checked<C>, nulls: &[Pointer]) -> bool {
    let mut undone = checked.to_json();
    for path in nulls {
        let object = undone.pointer_mut(&path.parent().capped()).and_then(Value::as_object_mut);
        let (Some(object), Some(name)) = (object, path.0.last()) else { return true };
        if object.swap_remove(&*name.text()).is_none() {
            object.insert(name.text().into(), Value::Null);
        }
    }
    let digest = |proposal: &C| Digest::labelled("proposal", proposal);
    let undone = C::LIMITS.decode_value::<C>(&undone);
    undone.is_ok_and(|undone| digest(&undone.value) != digest(checked.proposal()))
}

/// The paths at which two documents differ. An absent member is the same as a null one.
pub(super) fn differences(was: &Value, now: &Value, here: &mut Pointer, found: &mut Vec<Pointer>) {
    let mut below = |segment, was: Option<&Value>, now: Option<&Value>| {
        here.0.push(segment);
        differences(was.unwrap_or(&Value::Null), now.unwrap_or(&Value::Null), here, found);
        here.0.pop();
    };
    match (was, now) {
        (Value::Object(was), Value::Object(now)) => {
            let names: BTreeSet<_> = was.keys().chain(now.keys()).collect();
            names
                .into_iter()
                .for_each(|name| below(Segment::key(name), was.get(name), now.get(name)));
        }
        (Value::Array(was), Value::Array(now)) if was.len() == now.len() => {
            (0..now.len()).for_each(|at| below(Segment::Index(at), was.get(at), now.get(at)));
        }
        _ => found.extend((was != now).then(|| here.clone())),
    }
}
