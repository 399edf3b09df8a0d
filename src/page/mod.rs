//! A page that puts each proposed value beside the passage that it rests on.
//!
//! It has no script and makes no request. Nothing on it approves anything: the form that takes a
//! decision is the host application's.
//!
//! ```
//! # use anteroom::{Cited, Contract, Request, Sources, page::Page};
//! # #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
//! # struct Brief { pages: Cited<u8> }
//! # impl Contract for Brief { const NAME: &str = "brief"; const VERSION: u32 = 1; type Context = (); }
//! let request = Request::<Brief>::new((), Sources::new().user("mail", "Geplant sind acht Seiten."));
//! let page = match request.check(r#"{"pages": {"value": 9, "source_id": "mail", "quote": "acht Seiten"}}"#) {
//!     Ok(checked) => Page::review(&checked),
//!     Err(rejection) => Page::blocked(&rejection),
//! };
//! assert!(page.document().contains("Geplant sind <mark>acht Seiten</mark>."));
//! ```

mod json;
pub(crate) mod paths;
pub(crate) mod rows;
mod text;
mod values;

use std::fmt;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::rows::Rows;
use self::text::visible;
use self::values::Values;
use crate::audit::Audit;
use crate::contract::{Checked, Contract};
use crate::rejection::{Pointer, Rejection, Stage};

const STYLE: &str = include_str!("style.css");
/// Bytes up to which a source is shown unfolded.
const SHORT_SOURCE: usize = 2_000;
/// Bytes for a path in a finding or a notice.
const PATH_BYTES: usize = 480;
/// Repaired paths that the notice names. The rows are marked too.
const NAMED_REPAIRS: usize = 50;

/// Bytes that an output may spend on each thing that it repeats, such as paths or passages. No
/// ordinary response comes near it.
pub(crate) fn room_for(response_bytes: usize) -> usize {
    (128 << 10) + 3 * response_bytes
}

/// The HTML for one outcome. It holds content, which `Debug` does not show.
#[derive(Clone)]
pub struct Page {
    title: String,
    body: Markup,
}

impl Page {
    /// The page for a proposal that awaits a decision.
    pub fn review<C: Contract>(checked: &Checked<C>) -> Self {
        let (json, audit) = (checked.to_json(), checked.audit());
        let respelled = checked.respelled_json();
        let shown = respelled.as_ref().unwrap_or(&json);
        let Rows { listed: rows, unlisted } = rows::rows(checked, &json, shown);
        let room = room_for(checked.record().json.len());
        let mut values = Values::new(checked.request().sources(), room);
        let (flagged, others) = rows.split_at(rows.partition_point(|row| !row.flags.is_empty()));
        let body = html! {
            header {
                h2 { "Decision open" }
                p { (subject(&audit)) "Nothing here is approved. " (match flagged.len() {
                    0 => "No value is flagged, which does not make any value true.".into(),
                    1 => "One value is flagged.".into(),
                    count => format!("{count} values are flagged."),
                }) }
            }
            (notices(checked, &audit))
            @if !flagged.is_empty() { h3 { "Flagged" } (values.list(flagged)) }
            @if !others.is_empty() {
                h3 { @if flagged.is_empty() { "Proposed values" } @else { "Other values" } }
                (values.list(others))
            }
            @if unlisted != 0 {
                p { strong { "Values without a quote that are shown only in the JSON below: " (unlisted) "." } }
            }
            (source_texts(checked))
            (stages(&audit))
            details open[unlisted != 0] {
                summary { "The proposal as JSON" }
                pre tabindex="0" { (visible(&json::readable(shown, room))) }
            }
        };
        Self { title: format!("Decision open: {}", C::NAME), body }
    }

    /// The page for a response that was blocked.
    pub fn blocked(rejection: &Rejection) -> Self {
        let audit = rejection.audit();
        let body = html! {
            header.blocked {
                h2 { "Blocked at the stage “" (rejection.stage()) "”" }
                p { (subject(&audit)) "There is nothing to decide." }
            }
            h3 { "Findings" }
            ol.rows {
                @for finding in rejection.findings() {
                    li.row {
                        div {
                            @match (finding.position(), finding.path()) {
                                (Some(position), _) => p.name { (position) },
                                (None, path) if path.0.is_empty() => p.name { "The whole response" },
                                (None, path) => p.name { (pointer(path)) },
                            }
                            p.note { code { (finding.code()) } }
                        }
                        div {
                            p.sentence { (visible(finding.message())) "." }
                            @if let Some(detail) = finding.detail() { p.sentence { bdi { (visible(detail)) } } }
                        }
                    }
                }
            }
            @if rejection.has_more() { p { "There are more findings than are listed." } }
            (stages(&audit))
        };
        Self { title: format!("Blocked at {}", rejection.stage()), body }
    }

    /// One self-contained HTML file.
    pub fn document(&self) -> String {
        let markup = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta name="color-scheme" content="light dark";
                    // Without an icon of its own, a browser asks the server for one.
                    link rel="icon" href="data:,";
                    title { (self.title) }
                    style { (PreEscaped(STYLE)) }
                }
                body.anteroom-page { main.anteroom { h1 { "Review" } (self.body) } }
            }
        };
        markup.into_string()
    }

    /// A `<section class="anteroom">` for your own page. Its styles reach nothing outside it, it has
    /// no ids, and its headings start at `<h2>`. It is dark where your page's `color-scheme` is.
    pub fn fragment(&self) -> String {
        html! { section.anteroom lang="en" { style { (PreEscaped(STYLE)) } (self.body) } }
            .into_string()
    }
}

fn pointer(path: &Pointer) -> Markup {
    html! { code { bdi { (visible(&paths::shortened(&path.0, PATH_BYTES).capped())) } } }
}

fn subject(audit: &Audit) -> Markup {
    html! {
        @if let (Some(contract), Some(version)) = (&audit.contract, audit.version) {
            "Contract " code { (contract) } ", version " (version) ". "
        }
    }
}

/// All that was done to the response on its way here.
fn notices<C: Contract>(checked: &Checked<C>, audit: &Audit) -> Markup {
    let mut all: Vec<_> =
        checked.normalized().iter().map(|step| html! { "Normalised: " (step) "." }).collect();
    if !checked.repaired().is_empty() {
        all.push(html! {
            "Repaired: attempt " (audit.attempt) " changed "
            @for (index, path) in checked.repaired().iter().take(NAMED_REPAIRS).enumerate() {
                @if index != 0 { ", " }
                @if path.0.is_empty() { "the whole response" } @else { (pointer(path)) }
            }
            @if checked.repaired().len() > NAMED_REPAIRS { " and " (checked.repaired().len() - NAMED_REPAIRS) " more" }
            "."
        });
    }
    all.extend(audit.edited.then(|| html! { "Edited: a reviewer wrote this version." }));
    all.extend(
        (!audit.duplicate_keys_checked)
            .then(|| html! { "It came already parsed, so repeated keys could not be checked." }),
    );
    html! { @if !all.is_empty() { ul.notices { @for notice in all { li { (notice) } } } } }
}

fn source_texts<C: Contract>(checked: &Checked<C>) -> Markup {
    let sources = checked.request().sources();
    let mut quoted = std::collections::HashMap::<_, Vec<_>>::new();
    let evidence = checked.evidence();
    for citation in
        [evidence.citations(), evidence.found(), evidence.rivals()].into_iter().flatten()
    {
        quoted
            .entry(citation.source_id())
            .or_default()
            .extend(citation.locations().iter().map(|l| l.bytes.clone()));
    }
    let tells_origins = values::tells_origins(sources);
    html! {
        h3 { "Sources" }
        @for (id, source) in sources.entries() {
            @let text = source.text();
            details open[text.len() <= SHORT_SOURCE] {
                summary {
                    code { bdi { (visible(id)) } }
                    span.note {
                        " · " (text.chars().count()) " characters"
                        @if tells_origins { ", " (values::origin_words(source.origin)) }
                        @if let Some(date) = source.written_on { ", written on " (date) }
                        @if let Some(locale) = source.locale { ", read as " (locale) }
                    }
                }
                div.source dir="auto" tabindex="0" { (text::marked(text, quoted.remove(id).unwrap_or_default())) }
            }
        }
        p.note { "Fingerprint (SHA-256): " code { (sources.sha256()) } }
    }
}

fn stages(audit: &Audit) -> Markup {
    html! {
        h3 { "Technical checks" }
        p.note { "These say that the response is well formed. They do not say that it is right." }
        dl.stages {
            @for &stage in &audit.passed { div { dt { (stage) } dd { (establishes(stage)) } } }
            @if let Some(stage) = audit.failed { div { dt { (stage) } dd { strong { "stopped here" } } } }
        }
    }
}

fn establishes(stage: Stage) -> &'static str {
    match stage {
        Stage::Generation => "the provider finished one answer",
        Stage::Input => "it is within the size limit",
        Stage::Parse => "it is one JSON value",
        Stage::Schema => "it has the contract’s shape",
        Stage::Business => "it keeps the contract’s rules",
        Stage::Source => "its quotes occur in the sources",
        Stage::Repair => "the retry changed only what was faulty",
        Stage::Reference => "it agrees with the application’s records",
        Stage::Authorization => "the principal may ask for it",
        Stage::Review => "a decision was recorded",
        Stage::Execution => "nothing had moved",
    }
}

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page").field("title", &self.title).finish_non_exhaustive()
    }
}
