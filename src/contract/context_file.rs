//! The operator's context: the contract's trusted fields and the sources, in one JSON object.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::value::{MapDeserializer, UnitDeserializer};
use serde_json::value::RawValue;

use super::{Contract, Request};
use crate::decode::{Limits, parse};
use crate::evidence::Sources;

/// A key, borrowed unless it has escapes.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// The request that a context stands for, or what is wrong with it. The message may quote the file.
///
/// A file does not say where its sources came from, so they get the origin that is trusted least.
pub(crate) fn read_context<C: Contract<Context: DeserializeOwned>>(
    bytes: &[u8],
) -> Result<Request<C>, String> {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let tree = parse(bytes, &Limits::WIDEST).map_err(|rejection| {
        let causes = rejection.findings().iter().take(1).map(|finding| match finding.position() {
            _ if finding.code() == "empty" => "it is empty".into(),
            Some(position) => format!("{} at {position}", finding.message()),
            None => format!("{}: {}", finding.path(), finding.message()),
        });
        causes.collect::<String>()
    })?;
    let texts = tree.root().get("sources").filter(|texts| texts.is_object());
    let texts = texts
        .ok_or("expected an object whose member \"sources\" maps each source's id to its text")?;
    let sources = texts.keys().try_fold(Sources::new(), |sources, id| match id.value().text() {
        Some(text) => Ok(sources.retrieved(id.name(), text)),
        None => Err(format!("sources: expected a string as the text of {:?}", id.name())),
    })?;

    let members: BTreeMap<Key, &RawValue> =
        serde_json::from_str(tree.text()).map_err(|error| error.to_string())?;
    let fields =
        members.iter().map(|(key, value)| (&*key.0, *value)).filter(|(name, _)| *name != "sources");
    let current = Cell::new(None);
    let mut watched = fields.clone();
    let watched = std::iter::from_fn(|| {
        let next = watched.next();
        current.set(next.map(|(name, _)| name));
        next
    });
    let context = C::Context::deserialize(MapDeserializer::<_, serde_json::Error>::new(watched))
        .or_else(|error| {
            // The position is within the member's own value, which would only mislead.
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            let unit = C::Context::deserialize(UnitDeserializer::<serde_json::Error>::new());
            match (unit, fields.clone().next(), current.get()) {
                (Ok(unit), None, _) => Ok(unit),
                (Ok(_), Some((name, _)), None) => {
                    Err(format!("{name}: this contract takes nothing but \"sources\""))
                }
                (_, _, Some(name)) => Err(format!("{name}: {cause}")),
                (Err(_), _, None) => Err(cause.to_owned()),
            }
        })?;
    Ok(Request::new(context, sources))
}
