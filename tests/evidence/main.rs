//! Quotes and what they state, through the public interface.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::string_slice, clippy::unwrap_used)]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod amounts;
mod arguments;
mod cited;
mod complete;
mod counts;
mod dates;
mod edges;
mod figures;
mod finding;
mod flags;
mod foreign;
mod found;
mod free_text;
mod identifiers;
mod labels;
mod layouts;
mod locations;
mod long_sources;
mod paths;
mod places;
mod reading;
mod round_trip;
mod rows;
mod scales;
mod settled;
mod sources;
mod tables;
mod whole_tables;
mod wordings;
mod work;
mod wrappers;

use std::marker::PhantomData;

use anteroom::evidence::{Locale, Stated};
use anteroom::{Checked, Cited, Contract, Rejection, Request, Sources};
use serde_json::{Value, json};

use crate::support::Decodable;

trait Citable: Decodable + Stated + Clone {}
impl<T: Decodable + Stated + Clone> Citable for T {}

const NONE: usize = 0;
const DE: usize = 1;
const GB: usize = 2;
const US: usize = 3;

/// A contract that is one cited value.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(transparent, bound = "T: Citable")]
#[schemars(bound = "T: Citable")]
struct One<T, const LOCALE: usize = NONE>(Cited<T>, #[serde(skip)] PhantomData<T>);

impl<T: Citable, const LOCALE: usize> Contract for One<T, LOCALE> {
    const NAME: &str = "one";
    const VERSION: u32 = 1;
    const LOCALE: Option<Locale> =
        [None, Some(Locale::DeDe), Some(Locale::EnGb), Some(Locale::EnUs)][LOCALE];
    type Context = ();
}

/// Checks a value beside a source in which `«` and `»` mark the quote. With no marks, all is quoted.
fn check<T: Citable, const LOCALE: usize>(
    marked: &str,
    value: Value,
    fold: bool,
) -> Result<Checked<One<T, LOCALE>>, Rejection> {
    let quote = marked.split(['«', '»']).nth(1).unwrap_or(marked);
    let request = Request::new((), Sources::new().user("s", marked.replace(['«', '»'], "")))
        .with_fold_quotes(fold);
    request.check(&json!({"value": value, "source_id": "s", "quote": quote}))
}

/// "ok", or the flag as "code: message".
fn flag<T: Citable, const LOCALE: usize>(marked: &str, value: impl Into<Value>) -> String {
    let checked = check::<T, LOCALE>(marked, value.into(), false).unwrap();
    checked
        .flags()
        .first()
        .map_or("ok".into(), |flag| format!("{}: {}", flag.code(), flag.message()))
}
