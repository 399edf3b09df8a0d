//! A page that puts the proposed values beside their sources, with each value marked there.
//!
//! This module needs the feature `page`.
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
//! let response = r#"{"pages": {"value": 9, "source_id": "mail", "quote": "acht Seiten"}}"#;
//! let page = match request.check(response) {
//!     Ok(checked) => Page::review(&checked).with_fact("Price for each page", "120.00 EUR"),
//!     Err(rejection) => Page::blocked_response(&rejection, &request, response),
//! };
//! assert!(page.document().contains("Geplant sind <mark>acht Seiten</mark>."));
//! ```

mod blocked;
mod entries;
mod json;
mod layout;
mod links;
mod marks;
mod passage;
pub(crate) mod paths;
mod review;
pub(crate) mod rows;
mod sources;
mod stages;
mod table;
mod text;
mod values;

use std::fmt;

use maud::{DOCTYPE, Markup, PreEscaped, html};

#[cfg(feature = "cli")]
pub(crate) use self::paths::room_for;
use self::text::visible;
use crate::audit::Audit;
use crate::contract::{Checked, Contract, Request, Response};
use crate::rejection::{Rejection, Stage};

const STYLE: &str = include_str!("style.css");

/// The HTML for one outcome. It holds content, which `Debug` does not show.
#[derive(Clone)]
pub struct Page {
    contract: Option<(String, u32)>,
    blocked_at: Option<Stage>,
    decision: Option<String>,
    facts: Vec<(String, String)>,
    body: Vec<Markup>,
}

impl Page {
    /// The page for a proposal that awaits a decision.
    pub fn review<C: Contract>(checked: &Checked<C>) -> Self {
        let audit = checked.audit();
        Self::new(&audit, review::body(checked, &audit))
    }

    /// The page for a rejection alone. A rejection holds no content, so the page has only paths and
    /// messages. Prefer [`blocked_response`](Self::blocked_response) if you have the response.
    pub fn blocked(rejection: &Rejection) -> Self {
        Self::new(&rejection.audit(), blocked::body(rejection, None))
    }

    /// The page for a response that `request` blocked. Each finding shows its value and its quote
    /// beside the sources, as far as the response can be read.
    pub fn blocked_response<'a, C: Contract>(
        rejection: &Rejection,
        request: &Request<C>,
        response: impl Into<Response<'a>>,
    ) -> Self {
        let payload = request.payload(response.into()).unwrap_or_default();
        let json = request.readable(&payload);
        let sent = blocked::Sent { payload: &payload, json, sources: request.sources() };
        Self::new(&rejection.audit(), blocked::body(rejection, Some(&sent)))
    }

    fn new(audit: &Audit, body: Vec<Markup>) -> Self {
        let contract = audit.contract.as_ref().map(ToString::to_string).zip(audit.version);
        Self { contract, blocked_at: audit.failed, decision: None, facts: Vec::new(), body }
    }

    /// Adds something that the decision needs and the proposal does not say, such as the amount of
    /// a refund that it names only by id. Facts stand above the values, as plain text.
    ///
    /// Showing a fact does not bind a decision to it. Take it from the action's `Facts`, which do.
    #[must_use]
    pub fn with_fact(mut self, name: impl fmt::Display, value: impl fmt::Display) -> Self {
        self.facts.push((name.to_string(), value.to_string()));
        self
    }

    /// Makes it the page of a closed case: the heading is `decision`, such as "Approved by Ada".
    #[must_use]
    pub fn with_decision(self, decision: impl fmt::Display) -> Self {
        Self { decision: Some(decision.to_string()), ..self }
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
                    title { (self.title()) }
                    style { (PreEscaped(STYLE)) }
                }
                body.anteroom-page { main.anteroom { h1 { "Review" } (self.header()) @for part in &self.body { (part) } } }
            }
        };
        markup.into_string()
    }

    /// A `<section class="anteroom">` for your own page. Its styles reach nothing outside it, and
    /// its headings start at `<h2>`. Its ids start with a hash of its content, so the fragments of
    /// several proposals can share a page. It is dark where your page's `color-scheme` is, and has two
    /// columns where it is 56rem wide or more.
    pub fn fragment(&self) -> String {
        let markup = html! {
            section.anteroom lang="en" { style { (PreEscaped(STYLE)) } (self.header()) @for part in &self.body { (part) } }
        };
        markup.into_string()
    }

    fn title(&self) -> String {
        let name = self.contract.as_ref().map_or("response", |(name, _)| name);
        match (&self.decision, self.blocked_at) {
            (Some(_), _) => format!("Decided: {name}"),
            (None, Some(_)) => format!("Blocked: {name}"),
            (None, None) => format!("Decision open: {name}"),
        }
    }

    fn header(&self) -> Markup {
        html! {
            header.blocked[self.blocked_at.is_some()] {
                h2 {
                    @match (&self.decision, self.blocked_at) {
                        (Some(decision), _) => (visible(decision)),
                        (None, Some(_)) => "Blocked",
                        (None, None) => "Decision open",
                    }
                }
                p {
                    @if let Some((name, version)) = &self.contract { "Contract " code { (name) } ", version " (version) ". " }
                    @match self.blocked_at.map(stages::failure) {
                        Some((failure, remedy)) => { (failure) @if self.decision.is_none() { " " (remedy) } },
                        None if self.decision.is_none() => "Nothing here is approved.",
                        None => {},
                    }
                }
            }
            @if !self.facts.is_empty() {
                h3 { "From the application" }
                dl.facts {
                    @for (name, value) in &self.facts { div { dt { bdi { (visible(name)) } } dd { bdi { (visible(value)) } } } }
                }
            }
        }
    }
}

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page").field("title", &self.title()).finish_non_exhaustive()
    }
}
