//! A pending review as a question for the user, and their answer as a decision.

use std::collections::{BTreeSet, HashSet};
use std::fmt::{self, Write};
use std::time::SystemTime;

use super::{Action, Caller, Decision, PendingReview, binding};
use crate::contract::{Checked, Contract, Request};
use crate::decode::{Item, Limits, Tree, declared_at, parse, parse_for};
use crate::digest::Digest;
use crate::rejection::{Pointer, Rejection, Segment, Stage, code};
use crate::schema::citation::{QUOTE, SOURCE_ID};
use crate::schema::{Outline, Shape};
use crate::text::chars::is_hazard;

/// Bytes of a question's text, which is about two pages. No one consents to what was cut off, so a
/// longer one is refused.
const LONGEST: usize = 8_000;

/// A pending review, put to the user for whom it was parked.
///
/// Send its [`text`](Self::text) yourself, never through the model, and keep its [`id`](Self::id) with
/// that message or its buttons. It takes no words as an answer: your code reads the user's own reply,
/// and calls [`accept`](Self::accept) or [`decline`](Self::decline). `Debug` shows no content.
///
/// ```
/// # use std::time::{Duration, SystemTime};
/// # use anteroom::{action::*, evidence::Evidence, types::Money, *};
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Refund { order: Found<u32>, amount: Found<Money<1, 100_000>> }
/// # impl Contract for Refund { const NAME: &str = "refund"; const VERSION: u32 = 1; type Context = (); }
/// # impl Action for Refund {
/// #     type Facts = ();
/// #     type Principal = str;
/// #     fn verify(&self, _: &(), _: &(), _: &mut Findings) {}
/// #     fn authorize(&self, _: &str, _: &(), _: &Evidence) -> Result<(), Fault> { Ok(()) }
/// # }
/// # let now = SystemTime::now();
///
/// let request = Request::<Refund>::for_operation("op-1", (), Sources::new().user("m1", "Refund order 41"));
/// let pending = request.check(r#"{"order": 41, "amount": 1250}"#)?.verify_for("ann", ())?.pending_review();
///
/// let question = request.question(&pending)?;
/// assert_eq!(question.text(), "refund\n- order: 41\n- amount: 12.50 (please check)");
/// let shown = question.id();
///
/// // Ann presses the button that carries `shown`.
/// let decision = request.question(&pending)?.accept(&shown, "ann", now + Duration::from_secs(60))?;
/// let step = request.resume(&pending)?.advance("ann", (), None, Some(&decision), now)?;
/// assert!(matches!(step, Step::Execute(_)));
/// # Ok::<(), Rejection>(())
/// ```
#[derive(Clone)]
pub struct Question {
    review: PendingReview,
    text: String,
}

impl<A: Action> Request<A> {
    /// Puts a stored review to its own user. Build the request as for [`resume`](Self::resume).
    ///
    /// # Errors
    ///
    /// As for [`resume`](Self::resume), or `too_large` if the text would have more than 8,000 bytes.
    pub fn question(&self, pending: &PendingReview) -> Result<Question, Rejection> {
        Question::of(&self.resume(pending)?, pending)
    }
}

impl Question {
    pub(crate) fn of<C: Contract>(
        resumed: &Checked<C>,
        review: &PendingReview,
    ) -> Result<Self, Rejection> {
        let text = write(resumed).ok_or_else(|| {
            let message = format!("expected a proposal that a chat can show in {LONGEST} bytes");
            Rejection::whole(Stage::Review, code::TOO_LARGE, message).after(review.audit())
        })?;
        Ok(Self { review: review.clone(), text })
    }

    /// The tool's name, and a line for each value that will be executed. It is plain text.
    ///
    /// A string is quoted and escaped, so it cannot pass for another line, hide anything, or become
    /// a Markdown link or image. A flagged value is marked. A flag's message and detail are left out,
    /// since they may tell of your records or rules.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Identifies this review and this text, in 64 hexadecimal digits.
    pub fn id(&self) -> String {
        Digest::of_json(&("question", self.review.digest(), &self.text)).to_string()
    }

    /// The user has said yes to the question with the id `shown`. That acknowledges its flags.
    ///
    /// # Errors
    ///
    /// `mismatch` if they were shown another question, or if the review was parked for someone else.
    pub fn accept(
        &self,
        shown: &str,
        user: &(impl Caller + ?Sized),
        expires_at: SystemTime,
    ) -> Result<Decision, Rejection> {
        let flagged: Vec<_> = self.review.flags().iter().map(|flag| flag.path.as_str()).collect();
        self.review.approve(self.answerer(shown, user.caller_id())?, &flagged, expires_at)
    }

    /// The user has said no. Store the decision's [`decline_receipt`](Decision::decline_receipt).
    ///
    /// # Errors
    ///
    /// As for [`accept`](Self::accept).
    pub fn decline(
        &self,
        shown: &str,
        user: &(impl Caller + ?Sized),
    ) -> Result<Decision, Rejection> {
        Ok(self.review.decline(self.answerer(shown, user.caller_id())?))
    }

    fn answerer(&self, shown: &str, user: String) -> Result<String, Rejection> {
        match shown == self.id() && self.review.caller() == Some(&user) {
            true => Ok(user),
            false => Err(binding::mismatch().after(self.review.audit())),
        }
    }
}

impl fmt::Debug for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Question").field("review", &self.review).finish_non_exhaustive()
    }
}

/// `None` if it is too long.
fn write<C: Contract>(checked: &Checked<C>) -> Option<String> {
    let record = checked.record();
    let decoded = record.respelled.as_ref().unwrap_or(&record.json);
    let decoded = parse_for::<C>(decoded.as_bytes(), &Limits::WIDEST).ok()?;
    // Each node that is shown takes a byte at the least, and a quote has fewer than its value's line.
    (decoded.root().size() <= LONGEST).then_some(())?;
    let mut writer = Writer {
        text: checked.request().tool().into(),
        outline: Outline::borrowed::<C>(),
        decoded: &decoded,
        sent: &parse(record.json.as_bytes(), &Limits::WIDEST).ok()?,
        quoted: checked.quoted_nodes()?,
        unmarked: checked.flags().iter().map(|flag| flag.path().clone()).collect(),
    };
    writer.value(decoded.root(), &Pointer::default(), 0, false)?;
    let Writer { mut text, unmarked, .. } = writer;
    if !unmarked.is_empty() {
        text.push_str("\nPlease check that nothing is missing.");
    }
    text.extend(checked.hold().into_iter().flat_map(|hold| ["\n", hold.message()]));
    (text.len() <= LONGEST).then_some(text)
}

struct Writer<'a> {
    text: String,
    outline: &'a Outline,
    /// The two have the same nodes. Values are shown as they were decoded, and paths have keys as sent.
    decoded: &'a Tree<'a>,
    sent: &'a Tree<'a>,
    quoted: BTreeSet<usize>,
    /// The flagged paths that no line has been marked for yet.
    unmarked: HashSet<Pointer>,
}

impl Writer<'_> {
    /// Ends the line that names `item`, and adds those of its parts.
    fn value(&mut self, item: Item, path: &Pointer, depth: usize, is_flagged: bool) -> Option<()> {
        let is_flagged = self.unmarked.remove(path) || is_flagged;
        let is_quoted = self.quoted.contains(&item.at);
        let keys = item.keys().filter(|key| !(is_quoted && (key.is(QUOTE) || key.is(SOURCE_ID))));
        let member = |key: Item| (label(key.name()), Segment::key(self.sent.item(key.at).name()));
        let parts: Vec<_> = match item.is_object() {
            true => keys.map(|key| (member(key), key.value())).collect(),
            false => (item.children().enumerate())
                .map(|(at, child)| (((at + 1).to_string(), Segment::Index(at)), child))
                .collect(),
        };
        match &parts[..] {
            [((name, segment), value)] if is_quoted && name == "value" => {
                return self.value(*value, &path.join(segment.clone()), depth, is_flagged);
            }
            [] if depth == 0 && (item.is_object() || item.to_value().is_null()) => {}
            [] => write!(self.text, " {}", self.scalar(item)).ok()?,
            _ => {}
        }
        self.text.extend(is_flagged.then_some(" (please check)"));
        for ((name, segment), part) in parts {
            (self.text.len() <= LONGEST).then_some(())?;
            write!(self.text, "\n{}- {name}:", "  ".repeat(depth)).ok()?;
            self.value(part, &path.join(segment), depth + 1, false)?;
        }
        Some(())
    }

    fn scalar(&self, item: Item) -> String {
        if let Some(text) = item.text() {
            return quoted(text);
        }
        let value = item.to_value();
        let branch = || declared_at(self.decoded, self.outline, item.at);
        match value.is_number().then(branch).flatten().map(|(_, id)| self.outline.shape(id)) {
            Some(Shape::Number { title: Some(title), .. }) => (value.as_i64())
                .and_then(|minor| crate::types::in_major_units(title, minor))
                .unwrap_or_else(|| format!("{value} ({title})")),
            _ if value.is_null() || item.is_container() => "none".into(),
            _ => value.to_string(),
        }
    }
}

/// A key may be the model's own, so only a plain word stands without quotes.
fn label(key: &str) -> String {
    let is_word = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word { key.into() } else { quoted(key) }
}

fn quoted(text: &str) -> String {
    let mut shown = String::from('"');
    for c in text.chars() {
        match c {
            _ if is_hazard(c) => shown.extend(c.escape_default()),
            '"' | '\\' | '<' | '>' | '[' | ']' | '`' | '*' | '~' | '|' | '&' => {
                shown.extend(['\\', c])
            }
            _ => shown.push(c),
        }
    }
    shown + "\""
}
