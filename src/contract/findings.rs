use std::fmt::Display;

use super::Contract;
use crate::rejection::{Finding, Pointer, Rejection, Stage};
use crate::schema::Outline;

/// Where a contract's rules and an action's `verify` report what is wrong. Any finding blocks.
///
/// Codes and messages are `'static`, so that no value, context or fact gets into a log or a prompt.
#[derive(Debug)]
pub struct Findings {
    list: Vec<Finding>,
    keep: usize,
}

impl Findings {
    /// Reports a fault at a JSON Pointer, such as `"/total"` or `format_args!("/lines/{index}")`.
    pub fn add(&mut self, path: impl Display, code: &'static str, message: &'static str) {
        if self.list.len() <= self.keep {
            self.list.push(Finding::new(Pointer::parse(&path.to_string()), code, message));
        }
    }

    /// Reports a fault unless the condition holds.
    pub fn require(
        &mut self,
        holds: bool,
        path: impl Display,
        code: &'static str,
        message: &'static str,
    ) {
        if !holds {
            self.add(path, code, message);
        }
    }

    /// Runs one of a contract's own stages.
    pub(crate) fn of<C: Contract>(
        stage: Stage,
        run: impl FnOnce(&mut Self),
    ) -> Result<(), Rejection> {
        let mut findings = Self { list: Vec::new(), keep: C::LIMITS.max_findings() };
        run(&mut findings);
        if findings.list.is_empty() { Ok(()) } else { Err(Self::reject::<C>(stage, findings.list)) }
    }

    pub(crate) fn reject<C: Contract>(stage: Stage, findings: Vec<Finding>) -> Rejection {
        Outline::of::<C>().vouch_for(Rejection::new(stage, findings, C::LIMITS.max_findings()))
    }
}
