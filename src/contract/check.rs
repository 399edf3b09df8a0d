//! Takes a response through the stages, from `generation` to `source`.

use std::borrow::Cow;

use serde_json::Value;

use super::checked::{Checked, Record, Trail};
use super::response::{Carrier, Response};
use super::unwrap::Unwrapped;
use super::{Contract, Findings, Request};
use crate::audit::Normalization;
use crate::decode::{self, Accepted};
use crate::digest::Digest;
use crate::evidence::{self, Flag, References, Setting, Tally};
use crate::rejection::{Finding, Pointer, Rejection, Stage, code};
use crate::schema::{Outline, Shape};

impl<C: Contract> Request<C> {
    /// Takes a response through every stage up to `source`.
    ///
    /// # Errors
    ///
    /// The earliest stage that failed. If only a normalisation is lacking, its finding says so.
    pub fn check<'a>(&self, response: impl Into<Response<'a>>) -> Result<Checked<C>, Rejection> {
        let response = response.into();
        self.run(response, 1).map_err(|rejection| self.suggest(response, rejection))
    }

    /// As [`check`](Self::check), where no one will ask a rejection for its audit record.
    #[cfg(feature = "cli")]
    pub(crate) fn check_without_audit(&self, response: Response) -> Result<Checked<C>, Rejection> {
        self.run_without_audit(response).map_err(|rejection| self.suggest(response, rejection))
    }

    fn run_without_audit(&self, response: Response) -> Result<Checked<C>, Rejection> {
        self.stages(response, &[], &mut Trail::new(response, 1), false)
    }

    pub(crate) fn run(&self, response: Response, attempt: u32) -> Result<Checked<C>, Rejection> {
        self.run_with_entered(response, attempt, &[])
    }

    /// `entered` are the values that rest on a reviewer's word. They never come from a response.
    pub(crate) fn run_with_entered(
        &self,
        response: Response,
        attempt: u32,
        entered: &[Pointer],
    ) -> Result<Checked<C>, Rejection> {
        let mut trail = Trail::new(response, attempt);
        self.stages(response, entered, &mut trail, true).map_err(|rejection| {
            let audit = trail.audit(self, |stage| stage < rejection.stage());
            rejection.after(audit)
        })
    }

    fn stages(
        &self,
        response: Response,
        entered: &[Pointer],
        trail: &mut Trail,
        is_audited: bool,
    ) -> Result<Checked<C>, Rejection> {
        let payload = self.payload(response)?;
        C::LIMITS.admit(&payload)?;
        let digest = || Digest::of_bytes(&payload);
        trail.response_sha256 = is_audited.then(digest);
        let unwrapped = self.unwrapped(&payload);
        trail.normalized.clone_from(&unwrapped.steps);
        let completed = Self::completed(unwrapped.json)?;
        trail.normalized.extend(completed.iter().flat_map(|(_, steps)| *steps));
        let json = completed.as_ref().map_or(unwrapped.json, |(json, _)| json.as_bytes());

        let before = Tally::now();
        let Accepted { value: proposal, tree } =
            decode::read::<C>(json, &C::LIMITS).map_err(|fault| unwrapped.relocate(fault))?;
        let claims = evidence::collect(&proposal, &tree, before);
        let mut settlements = Vec::new();
        let rule_flags = Findings::of::<C>(Stage::Business, |findings| {
            proposal.rules(&self.context, findings);
            settlements = std::mem::take(&mut findings.settlements);
        })?;

        let mut claims =
            claims.map_err(|message| Rejection::whole(Stage::Source, code::UNCITED, message))?;
        let mut listed = References::default();
        proposal.references(&mut listed);
        if !entered.is_empty() {
            trail.entered = evidence::exempt(entered, &tree, &mut claims, &mut listed)
                .map_err(|findings| Findings::reject::<C>(Stage::Source, findings))?;
            trail
                .entered
                .iter_mut()
                .for_each(|value| Outline::of::<C>().mark_declared_keys(&mut value.path));
        }
        let setting =
            Setting { sources: self.sources.clone(), fold: self.fold_quotes, locale: C::LOCALE };
        let mut evidence = evidence::examine(claims, listed, &settlements, &tree, &setting)
            .map_err(|findings| Findings::reject::<C>(Stage::Source, findings))?;

        if evidence.citations().iter().any(evidence::Citation::is_folded) {
            trail.normalized.push(Normalization::FoldedQuote);
        }
        for flag in evidence.flags_and_settled_mut() {
            Outline::borrowed::<C>().mark_declared_keys(&mut flag.path);
        }
        let unused =
            || evidence::unused_figures(&self.sources, C::LOCALE, [(tree.text(), &evidence)]);
        if let Some(unused) = C::COMPLETE.then(unused).flatten() {
            evidence.add_unused(unused);
        }
        evidence.flags_mut().extend(rule_flags);
        trail.response_sha256.get_or_insert_with(digest);
        let record = Record {
            json: tree.text().into(),
            respelled: tree.text_as_decoded(),
            has_floats: tree.has_floats,
            evidence,
            trail: std::mem::take(trail),
            values_digest: Default::default(),
        };
        Ok(Checked::new(proposal, self.clone(), record))
    }

    /// The model's own bytes.
    pub(crate) fn payload<'a>(&self, response: Response<'a>) -> Result<Cow<'a, [u8]>, Rejection> {
        let payload = response.payload(self.tool(), &C::LIMITS)?;
        // A unit struct is null in JSON, but a call without arguments carries `{}`.
        let is_empty_call = !matches!(response.0, Carrier::Text(_))
            && matches!(payload.trim_ascii(), [b'{', inside @ .., b'}'] if inside.trim_ascii().is_empty());
        let is_unit = || {
            Outline::borrowed::<C>().shapes(Outline::ROOT).all(|shape| matches!(shape, Shape::Null))
        };
        Ok(if is_empty_call && is_unit() { b"null".into() } else { payload })
    }

    fn unwrapped<'a>(&self, payload: &'a [u8]) -> Unwrapped<'a> {
        if self.unwrap { Unwrapped::of(payload) } else { Unwrapped::untouched(payload) }
    }

    /// The JSON with every member under its declared name, if the contract's leniency changes it.
    #[inline]
    fn completed(json: &[u8]) -> Result<Option<(String, &'static [Normalization])>, Rejection> {
        let completed = C::LENIENCY.complete::<C>(json, &C::LIMITS)?;
        Ok(completed.filter(|whole| !whole.is_lossy).map(|whole| (whole.json, whole.steps)))
    }

    /// The response as JSON, if it gets through `parse`.
    pub(crate) fn readable(&self, payload: &[u8]) -> Option<Value> {
        self.rewritten(payload, |json| Some(Self::completed(json).ok()??.0))
    }

    /// As `readable`, in a form in which it makes no difference whether a default was written out.
    pub(crate) fn comparable(&self, payload: &[u8]) -> Option<Value> {
        self.rewritten(payload, |json| C::LENIENCY.condense::<C>(json, &C::LIMITS))
    }

    fn rewritten(&self, payload: &[u8], rewrite: fn(&[u8]) -> Option<String>) -> Option<Value> {
        C::LIMITS.admit(payload).ok()?;
        let sent = self.unwrapped(payload).json;
        let rewritten = rewrite(sent);
        let json = rewritten.as_ref().map_or(sent, String::as_bytes);
        decode::parse_for::<C>(json, &C::LIMITS).ok().map(|tree| tree.root().to_value())
    }

    /// Adds to a rejection that a normalisation would let the response pass, if it would.
    fn suggest(&self, response: Response, mut rejection: Rejection) -> Rejection {
        let could_help = match rejection.findings().first().map(|finding| finding.code()) {
            // `[THINK]` reads as a broken list, and thinking can begin with a number.
            Some(code::CODE_FENCE | code::LEADING_TEXT | code::SYNTAX | code::TRAILING_TEXT) => {
                !self.unwrap
            }
            _ => false,
        };
        let lenient =
            || self.clone().with_unwrap(true).with_fold_quotes(true).run_without_audit(response);
        let Some(Ok(checked)) = could_help.then(lenient) else { return rejection };
        let needs_fold =
            !self.fold_quotes && checked.normalized().contains(&Normalization::FoldedQuote);
        let advice = match needs_fold {
            false => "the response would pass with `Request::with_unwrap`",
            true => {
                "the response would pass with `Request::with_unwrap` and `Request::with_fold_quotes`"
            }
        };
        rejection.findings_mut().iter_mut().for_each(|finding| finding.append(advice));
        rejection
    }
}

impl Findings {
    /// Runs one of a contract's own stages, and gives its flags.
    pub(crate) fn of<C: Contract>(
        stage: Stage,
        run: impl FnOnce(&mut Self),
    ) -> Result<Vec<Flag>, Rejection> {
        let mut findings = Self {
            list: Vec::new(),
            keep: C::LIMITS.max_findings(),
            flags: Vec::new(),
            settlements: Vec::new(),
            reports_all: false,
        };
        run(&mut findings);
        let Self { list, mut flags, .. } = findings;
        if !list.is_empty() {
            return Err(Self::reject::<C>(stage, list));
        }
        flags.iter_mut().for_each(|flag| Outline::of::<C>().mark_declared_keys(&mut flag.path));
        Ok(flags)
    }

    pub(crate) fn reject<C: Contract>(stage: Stage, findings: Vec<Finding>) -> Rejection {
        Outline::of::<C>().mark_declared_keys_in(Rejection::new(
            stage,
            findings,
            C::LIMITS.max_findings(),
        ))
    }
}
