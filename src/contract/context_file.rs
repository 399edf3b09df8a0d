//! The operator's context: the contract's trusted fields and the sources, in one JSON object.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::value::{MapDeserializer, UnitDeserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Contract, Request};
use crate::decode::{Item, Limits, parse};
use crate::evidence::{Format, Origin, Source, Sources};

/// Gives the text of a source that is named by its file, or says why not.
type ReadFile<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// The request that a context stands for, or what is wrong with it. The message may quote the file.
pub(crate) fn read_context<C: Contract<Context: DeserializeOwned>>(
    bytes: &[u8],
    read_file: ReadFile,
) -> Result<Request<C>, String> {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
    let file = parse(bytes, &Limits::WIDEST).map_err(|rejection| {
        let causes = rejection.findings().iter().take(1).map(|finding| match finding.position() {
            _ if finding.code() == "empty" => "it is empty".into(),
            Some(position) => format!("{} at {position}", finding.message()),
            None => format!("{}: {}", finding.path(), finding.message()),
        });
        causes.collect::<String>()
    })?;
    let context = file.root();
    let texts = context.get("sources").filter(|texts| texts.is_object());
    let texts = texts
        .ok_or("expected an object whose member \"sources\" maps each source's id to its text")?;
    let sources = texts.keys().try_fold(Sources::new(), |sources, id| {
        read_source(id.name(), id.value(), read_file).map(|source| sources.with(id.name(), source))
    })?;

    // The fields are read from their own text, so that a number keeps its digits.
    let mut members: BTreeMap<String, &RawValue> =
        serde_json::from_str(file.text()).map_err(|error| error.to_string())?;
    members.remove("sources");
    let fields = members.iter().map(|(name, json)| (name.as_str(), *json));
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

/// A text, or an object that holds one. Unless it names an origin, it gets the one that is trusted least.
fn read_source(id: &str, source: Item, read_file: ReadFile) -> Result<Source, String> {
    const MEMBERS: [&str; 7] =
        ["text", "file", "origin", "locale", "written_on", "offset", "format"];
    let fault = |cause| format!("sources: {id:?}: {cause}");
    let no_text = || format!("sources: expected a string as the text of {id:?}");
    if !source.is_object() {
        return source.text().map(Source::retrieved).ok_or_else(no_text);
    }
    if let Some(name) = source.keys().map(Item::name).find(|name| !MEMBERS.contains(name)) {
        return Err(fault(format!("unknown member {name:?}, expected one of {MEMBERS:?}")));
    }
    let text = match optional::<String>(source, "file").map_err(fault)? {
        Some(_) if source.get("text").is_some() => {
            return Err(fault(r#"expected "text" or "file", and not both"#.into()));
        }
        // A quote must not depend on the editor that saved the file.
        Some(name) => {
            let text = read_file(&name).map_err(fault)?;
            if text.contains('\0') {
                let cause = "has NUL bytes, so it is UTF-16 or no text at all; save it as UTF-8";
                return Err(fault(format!("{name} {cause}")));
            }
            text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n")
        }
        None => source.get("text").and_then(Item::text).ok_or_else(no_text)?.into(),
    };
    let origin = match optional::<String>(source, "origin").map_err(fault)?.as_deref() {
        Some("user") => Origin::User,
        Some("retrieved") | None => Origin::Retrieved,
        Some("record") => Origin::Record,
        Some(other) => {
            return Err(fault(format!(
                r#"origin {other:?}: expected "user", "retrieved" or "record""#
            )));
        }
    };
    let mut read = Source::new(text, origin);
    read.locale = optional(source, "locale").map_err(fault)?;
    read.written_on = optional(source, "written_on").map_err(fault)?;
    read.offset = optional(source, "offset").map_err(fault)?;
    read.format = match optional::<String>(source, "format").map_err(fault)?.as_deref() {
        None => None,
        Some("csv") => Some(Format::Csv),
        Some(other) => {
            return Err(fault(format!(
                r#"format {other:?}: expected "csv"; other forms need none"#
            )));
        }
    };
    Ok(read)
}

/// A member that may be absent or null.
fn optional<T: FromStr<Err: Display>>(object: Item, name: &str) -> Result<Option<T>, String> {
    let Some(value) = object.get(name).filter(|value| !value.equals(&Value::Null)) else {
        return Ok(None);
    };
    let text = value.text().ok_or_else(|| format!("{name}: expected a string"))?;
    text.parse().map(Some).map_err(|cause| format!("{name} {text:?}: {cause}"))
}
