use std::fmt::Display;

use crate::evidence::{Flag, FlagCode, Settlement};
use crate::printable::printable;
use crate::rejection::{Detail, Finding, Pointer};

/// Characters that are kept of a detail, which may repeat a value of any length.
const DETAIL_CAP: usize = 1_000;

/// Where a contract's rules and an action's `verify` report what is wrong. A finding blocks the
/// proposal, and a flag sends it to a person.
///
/// Codes and messages are `'static`, so that no value, context or fact gets into a log or a prompt.
/// Values go into a detail, which is for the reviewer.
///
/// ```
/// use anteroom::{Contract, Findings, Request, Sources};
///
/// #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
/// struct Bill { lines: Vec<u32>, total: u64 }
///
/// impl Contract for Bill {
///     const NAME: &str = "bill";
///     const VERSION: u32 = 1;
///     type Context = ();
///
///     fn rules(&self, _: &(), findings: &mut Findings) {
///         let sum: u64 = self.lines.iter().copied().map(u64::from).sum();
///         if sum != self.total {
///             findings
///                 .flag("/total", "wrong_sum", "expected the sum of the lines")
///                 .detail(format_args!("the lines add up to {sum}"));
///         }
///     }
/// }
///
/// let checked = Request::<Bill>::new((), Sources::new()).check(r#"{"lines": [3, 4], "total": 8}"#)?;
/// assert_eq!(checked.flags()[0].to_string(), "wrong_sum at /total");
/// assert_eq!(checked.flags()[0].detail(), Some("the lines add up to 7"));
/// # Ok::<(), anteroom::Rejection>(())
/// ```
#[derive(Debug)]
pub struct Findings {
    pub(super) list: Vec<Finding>,
    pub(super) keep: usize,
    pub(super) flags: Vec<Flag>,
    pub(super) settlements: Vec<Settlement>,
    /// `require` reports even what holds, so that the test kit sees its path.
    pub(super) reports_all: bool,
}

/// The flag that [`Findings::flag`] has just raised.
#[derive(Debug)]
pub struct NewFlag<'a>(Option<&'a mut Flag>);

/// The finding that [`Findings::block`] has just reported.
#[derive(Debug)]
pub struct NewFinding<'a>(Option<&'a mut Finding>);

impl Findings {
    /// Reports a fault at a JSON Pointer, such as `"/total"` or `format_args!("/lines/{index}")`.
    pub fn add(&mut self, path: impl Display, code: &'static str, message: &'static str) {
        self.block(path, code, message);
    }

    /// Reports a fault unless the condition holds.
    pub fn require(
        &mut self,
        holds: bool,
        path: impl Display,
        code: &'static str,
        message: &'static str,
    ) {
        if !holds || self.reports_all {
            self.add(path, code, message);
        }
    }

    /// As [`require`](Self::require), for a finding of [`verify`](crate::Action::verify) that the model
    /// may read, so that it can correct the call or tell the user why not. It reads it only if
    /// `authorize` allows the caller. Do not share that a record is missing.
    pub fn require_shared(
        &mut self,
        holds: bool,
        path: impl Display,
        code: &'static str,
        message: &'static str,
    ) {
        if !holds || self.reports_all {
            self.block(path, code, message).0.into_iter().for_each(|it| it.is_shared = true);
        }
    }

    /// As [`add`](Self::add), for a fault that is to have a detail.
    pub fn block(
        &mut self,
        path: impl Display,
        code: &'static str,
        message: &'static str,
    ) -> NewFinding<'_> {
        if self.list.len() > self.keep {
            return NewFinding(None);
        }
        self.list.push(Finding::new(Pointer::parse(&path.to_string()), code, message));
        NewFinding(self.list.last_mut())
    }

    /// Lets the proposal pass with a [`Flag`] at `path`, which forces review.
    pub fn flag(
        &mut self,
        path: impl Display,
        code: &'static str,
        message: &'static str,
    ) -> NewFlag<'_> {
        self.flags.push(Flag::of_rule(Pointer::parse(&path.to_string()), code, message));
        NewFlag(self.flags.last_mut())
    }

    /// Says that `rule` shows the value at `path` to be the right one, so that a flag there with one of
    /// these `codes` needs no person. Net plus tax being the total may show that, whatever their labels.
    ///
    /// It settles only a doubt about a value's label, about whether a [`Table`](crate::Table) is whole,
    /// or about a table's text that stands apart from its row, in the rows' order. A value that no source states keeps its flag, and so do a cited value and one
    /// of another row. It has no effect in [`verify`](crate::Action::verify).
    /// [`Evidence::settled`](crate::evidence::Evidence::settled) and the audit record list what was settled.
    pub fn settle(&mut self, path: impl Display, codes: &'static [FlagCode], rule: &'static str) {
        self.settlements.push(Settlement { path: Pointer::parse(&path.to_string()), codes, rule });
    }
}

#[cfg(feature = "testing")]
impl Findings {
    /// Each path and code that a stage names, also in a `require` that holds.
    pub(crate) fn named_by(run: impl FnOnce(&mut Self)) -> Vec<(Pointer, String)> {
        let mut all = Self {
            list: Vec::new(),
            keep: usize::MAX,
            flags: Vec::new(),
            settlements: Vec::new(),
            reports_all: true,
        };
        run(&mut all);
        let findings = all.list.iter().map(|finding| (finding.path.clone(), finding.code().into()));
        findings.chain(all.flags.iter().map(|flag| (flag.path.clone(), flag.name()))).collect()
    }
}

impl NewFlag<'_> {
    /// Adds words for the reviewer, which may hold values. They are cut after 1,000 characters.
    pub fn detail(self, text: impl Display) {
        if let Some(flag) = self.0 {
            flag.detail = Some(harmless(text));
        }
    }
}

impl NewFinding<'_> {
    /// Adds words for the reviewer, which may hold values. They are cut after 1,000 characters.
    /// Only [`Finding::detail`] gives them out.
    pub fn detail(self, text: impl Display) {
        self.attach(text, false);
    }

    /// As [`detail`](Self::detail), but a model may read it too: it is part of the serialized finding.
    /// In `verify`, that shares the finding as [`Findings::require_shared`] does.
    pub fn shared_detail(self, text: impl Display) {
        self.attach(text, true);
    }

    fn attach(self, text: impl Display, is_shared: bool) {
        if let Some(finding) = self.0 {
            finding.is_shared = is_shared;
            finding.detail = Some(Box::new(Detail { text: harmless(text), is_shared }));
        }
    }
}

fn harmless(text: impl Display) -> String {
    printable(&text.to_string(), DETAIL_CAP).to_string()
}
