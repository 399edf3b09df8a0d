//! The bundled contract: a website enquiry, read into a proposal for a person to review.
//!
//! It uses the public API only, and shows a contract that lists its quotes apart from its values.
//!
//! ```
//! use anteroom::inquiry::{Context, Inquiry};
//! use anteroom::{Request, Sources};
//!
//! let context = Context { inquiry_id: "DEMO-042".parse()?, received_on: "2026-11-09".parse()? };
//! let sources = Sources::new().user("brief-01", "A new website, please.");
//! let response = r#"{
//!     "schema_version": 1, "inquiry_id": "DEMO-042", "category": "web",
//!     "requested_pages": null, "deadline": null, "summary": "A website.", "needs_review": true,
//!     "source_refs": [
//!         {"source_id": "brief-01", "field": "summary", "quote": "A new website"},
//!         {"source_id": "brief-01", "field": "category", "quote": "website"}
//!     ]
//! }"#;
//!
//! let checked = Request::<Inquiry>::new(context, sources).check(response)?;
//! assert_eq!(checked.proposal().requested_pages, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::evidence::{References, Stated};
use crate::types::{Date, Int, List, Matching, Pattern, Text, True, Version};
use crate::{Contract, Findings, Limits};

/// A proposal for one website enquiry. Every member is present; what is unknown is null.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inquiry {
    /// The version of this shape.
    pub schema_version: Version<1>,
    /// The trusted id of the enquiry, repeated.
    pub inquiry_id: InquiryId,
    /// What kind of work is asked for.
    pub category: Category,
    /// How many pages are asked for, or null if the sources do not say.
    pub requested_pages: Option<Int<1, 200>>,
    /// The day by which the work is wanted, or null if the sources do not say.
    pub deadline: Option<Date>,
    /// The request in a sentence or two.
    pub summary: Text<1, 400>,
    /// Always true: a person decides.
    pub needs_review: True,
    /// Quotes for the summary, the category, and each of the pages and the deadline that is not null.
    pub source_refs: List<SourceRef, 1, 8>,
}

/// An id such as `DEMO-042`.
pub type InquiryId = Matching<DemoId>;

/// The pattern of an [`InquiryId`].
#[derive(Debug)]
pub struct DemoId;

impl Pattern for DemoId {
    const REGEX: &'static str = "^DEMO-[0-9]{3}$";
    const EXPECTED: &'static str = "\"DEMO-\" and three digits";

    fn matches(text: &str) -> bool {
        text.strip_prefix("DEMO-")
            .is_some_and(|n| n.len() == 3 && n.bytes().all(|b| b.is_ascii_digit()))
    }
}

/// A website, an app, or unknown if the sources do not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "documented variants would export as `oneOf`, not as one `enum`")]
pub enum Category {
    Web,
    App,
    Unknown,
}

impl Stated for Category {}

/// One quote, and the field that it is given for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceRef {
    /// The source that holds the quote.
    pub source_id: SourceId,
    /// The field that rests on the quote.
    pub field: Field,
    /// Words from the source, exactly as they stand there.
    pub quote: Text<1, 300>,
}

/// The one source that an enquiry has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[expect(missing_docs, reason = "as for `Category`")]
pub enum SourceId {
    #[serde(rename = "brief-01")]
    Brief,
}

/// A field that can rest on a quote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "as for `Category`")]
pub enum Field {
    Summary,
    Category,
    RequestedPages,
    Deadline,
}

impl Field {
    fn path(self) -> &'static str {
        match self {
            Self::Summary => "/summary",
            Self::Category => "/category",
            Self::RequestedPages => "/requested_pages",
            Self::Deadline => "/deadline",
        }
    }
}

/// What the application knows about the enquiry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Context {
    /// The enquiry that is being handled. A response cannot pick another.
    pub inquiry_id: InquiryId,
    /// The day on which it arrived.
    pub received_on: Date,
}

impl Contract for Inquiry {
    const NAME: &'static str = "inquiry";
    const VERSION: u32 = 1;
    const UNKNOWN: &[&str] = &["unknown"];
    const LIMITS: Limits = Limits::DEFAULT.with_max_bytes(8192);
    const INSTRUCTIONS: &'static str =
        "Read the enquiry and propose its category, page count, deadline and summary.";

    type Context = Context;

    fn rules(&self, context: &Context, findings: &mut Findings) {
        let is_ours = self.inquiry_id == context.inquiry_id;
        findings.require(
            is_ours,
            "/inquiry_id",
            "other_inquiry",
            "expected the id of the enquiry being handled",
        );
        let is_ahead = self.deadline.is_none_or(|deadline| deadline >= context.received_on);
        findings.require(
            is_ahead,
            "/deadline",
            "before_receipt",
            "expected the day of receipt or a later one",
        );
        findings.require(
            !self.summary.is_blank(),
            "/summary",
            "blank",
            "expected a summary that is not blank",
        );
    }

    fn references<'a>(&'a self, references: &mut References<'a>) {
        references.require(Field::Summary.path(), &self.summary);
        references.require(Field::Category.path(), &self.category);
        if let Some(pages) = &self.requested_pages {
            references.require(Field::RequestedPages.path(), pages);
        }
        if let Some(deadline) = &self.deadline {
            references.require(Field::Deadline.path(), deadline);
        }
        for (index, SourceRef { source_id: SourceId::Brief, field, quote }) in
            self.source_refs.iter().enumerate()
        {
            references.quote(field.path(), &format!("/source_refs/{index}"), "brief-01", quote);
        }
    }
}
