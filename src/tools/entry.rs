//! One tool of a toolbox, behind an interface that does not name its contract.

use std::fmt;

use serde_json::Value;

use crate::action::{History, Parked, PendingReview, Question, Turn};
use crate::args::Args;
use crate::contract::{Checked, Contract, Request};
use crate::evidence::{Evidence, Locale, Sources};
use crate::provider::{Declaration, DialectError, Mode, Provider, ToolCall};
use crate::rejection::Rejection;
use crate::repair::Attempt;

/// An enum of tools. [`toolbox!`](crate::toolbox) implements it.
pub trait Tools: Sized + 'static {
    /// What the application gives the [`Toolbox`](super::Toolbox), from which each contract gets its own.
    type Context;

    #[doc(hidden)]
    fn entries() -> Vec<Box<dyn Entry<Self>>>;

    /// The `tools` of a request to this provider.
    ///
    /// # Errors
    ///
    /// As for [`Provider::tool`], or if together they are over the provider's limits for one request.
    fn declarations(provider: Provider) -> Result<Vec<Value>, DialectError> {
        let tools: Vec<_> = Self::entries().iter().map(|tool| tool.declare()).collect();
        provider.tools(&tools, Mode::Strict)
    }

    /// As [`declarations`](Self::declarations), for more or larger tools than a strict mode takes.
    ///
    /// # Errors
    ///
    /// As for [`Provider::tool_without_strict`].
    fn declarations_without_strict(provider: Provider) -> Result<Vec<Value>, DialectError> {
        let tools: Vec<_> = Self::entries().iter().map(|tool| tool.declare()).collect();
        provider.tools(&tools, Mode::Loose)
    }

    /// The `tools` of an answer to MCP's `tools/list`.
    ///
    /// # Errors
    ///
    /// As for [`mcp_tool`](crate::provider::mcp_tool).
    fn mcp_declarations() -> Result<Vec<Value>, DialectError> {
        Self::entries().iter().map(|tool| tool.declare().for_mcp()).collect()
    }
}

/// What a toolbox gives to each tool's request.
#[doc(hidden)]
pub struct Setting<X> {
    pub(super) intent: String,
    pub(super) context: X,
    pub(super) sources: Sources,
    pub(super) unwrap: bool,
    pub(super) fold_quotes: bool,
    pub(super) history: History,
}

/// A call that passed, and how many paths a repair changed. A fresh start counts as the most.
#[doc(hidden)]
pub struct Passed<T: Tools> {
    pub(super) admit: Admit<T>,
    pub(super) changes: usize,
}

/// Gives the call its operation id, which depends on the calls before it in its turn.
type Admit<T> = Box<dyn FnOnce(&Setting<<T as Tools>::Context>, &mut Turn) -> Result<T, Rejection>>;

#[doc(hidden)]
pub trait Entry<T: Tools>: Send + Sync {
    fn name(&self) -> &'static str;

    /// Otherwise it is a lookup.
    fn is_action(&self) -> bool;

    fn declare(&self) -> Declaration;

    fn locale(&self) -> Option<Locale>;

    /// The checked JSON of a call that passes, with its evidence.
    fn read(&self, setting: &Setting<T::Context>, call: &ToolCall) -> Option<(String, Evidence)>;

    /// Checks a call as the attempt after `earlier`.
    fn check(
        &self,
        setting: &Setting<T::Context>,
        earlier: &[String],
        call: &ToolCall,
    ) -> Result<Passed<T>, Rejection>;

    /// `None` if the review is of another tool.
    fn resume(
        &self,
        setting: &Setting<T::Context>,
        review: &PendingReview,
        then: Option<&Sources>,
    ) -> Option<Result<T, Rejection>>;

    /// `None` if the review is of another tool.
    fn question(
        &self,
        setting: &Setting<T::Context>,
        parked: &Parked,
    ) -> Option<Result<Question, Rejection>>;
}

#[doc(hidden)]
pub type Resume<C> = fn(&Request<C>, &PendingReview) -> Result<Checked<C>, Rejection>;

#[doc(hidden)]
pub struct Typed<T: Tools, C: Contract> {
    pub name: &'static str,
    pub doc: &'static [&'static str],
    pub wrap: fn(Checked<C>) -> T,
    pub context: fn(&T::Context) -> C::Context,
    /// An action's `resume` and `review_again`.
    pub resume: Option<[Resume<C>; 2]>,
}

impl<T: Tools, C: Contract> Typed<T, C> {
    fn request(&self, setting: &Setting<T::Context>, sources: &Sources) -> Request<C> {
        let request = Request::new((self.context)(&setting.context), sources.clone());
        request
            .with_tool(self.name)
            .with_unwrap(setting.unwrap)
            .with_fold_quotes(setting.fold_quotes)
    }

    fn description(&self) -> String {
        if self.doc.is_empty() {
            let schema = crate::schema::<C>();
            return schema.get("description").and_then(Value::as_str).unwrap_or(self.name).into();
        }
        self.doc.iter().map(|line| line.trim()).collect::<Vec<_>>().join("\n")
    }
}

impl<T: Tools, C: Contract> Entry<T> for Typed<T, C> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn is_action(&self) -> bool {
        self.resume.is_some()
    }

    fn locale(&self) -> Option<Locale> {
        C::LOCALE
    }

    fn read(&self, setting: &Setting<T::Context>, call: &ToolCall) -> Option<(String, Evidence)> {
        let checked = self.request(setting, &setting.sources).check(call).ok()?;
        Some((checked.record().json.clone(), checked.evidence().clone()))
    }

    fn declare(&self) -> Declaration {
        match C::LENIENCY.allows_omitted() {
            false => Declaration::of::<C>(self.name, &self.description()),
            true => Declaration::of::<Args<C>>(self.name, &self.description()),
        }
    }

    fn check(
        &self,
        setting: &Setting<T::Context>,
        earlier: &[String],
        call: &ToolCall,
    ) -> Result<Passed<T>, Rejection> {
        let request = self.request(setting, &setting.sources);
        let mut checked = if earlier.is_empty() {
            request.check(call)?
        } else {
            // The sources may have grown since, so the earlier attempts are judged anew.
            let mut repair = request.repair(u32::MAX);
            let calls = earlier.iter().map(|arguments| ToolCall::new(self.name, None, arguments));
            calls.for_each(|attempt| drop(repair.submit(&attempt)));
            match repair.submit(call) {
                Attempt::Checked(checked) => checked,
                Attempt::Retry(feedback) => return Err(feedback.into()),
                Attempt::Rejected(rejection) => return Err(rejection),
            }
        };
        let changes = if checked.repaired().iter().any(|path| path == "") {
            usize::MAX
        } else {
            checked.repaired().len()
        };
        let (wrap, is_action) = (self.wrap, self.is_action());
        let admit = move |setting: &Setting<T::Context>, turn: &mut Turn| {
            if !is_action {
                return Ok(wrap(checked.with_derived_operation(&setting.intent)));
            }
            setting.history.admit(&mut checked, &setting.intent, turn).map(|()| wrap(checked))
        };
        Ok(Passed { admit: Box::new(admit), changes })
    }

    fn resume(
        &self,
        setting: &Setting<T::Context>,
        review: &PendingReview,
        then: Option<&Sources>,
    ) -> Option<Result<T, Rejection>> {
        let [resume, again] = self.resume.filter(|_| review.tool() == self.name)?;
        let request = self.request(setting, then.unwrap_or(&setting.sources));
        Some(if then.is_some() { resume } else { again }(&request, review).map(|mut checked| {
            setting.history.readmit(&mut checked, &setting.intent);
            (self.wrap)(checked)
        }))
    }

    fn question(
        &self,
        setting: &Setting<T::Context>,
        Parked { review, sources }: &Parked,
    ) -> Option<Result<Question, Rejection>> {
        let [resume, _] = self.resume.filter(|_| review.tool() == self.name)?;
        let resumed = resume(&self.request(setting, sources), review);
        Some(resumed.and_then(|checked| Question::of(&checked, review)))
    }
}

impl<X> fmt::Debug for Setting<X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setting").finish_non_exhaustive()
    }
}

impl<T: Tools> fmt::Debug for Passed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Passed").finish_non_exhaustive()
    }
}

impl<T: Tools, C: Contract> fmt::Debug for Typed<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Typed").field(&self.name).finish()
    }
}
