use std::fmt;
use std::sync::Arc;

use super::Contract;
use crate::evidence::Sources;

/// The trusted side of an exchange with a model: the context and the sources, from the application.
///
/// One request can check any number of responses. Clones share its context and sources.
pub struct Request<C: Contract> {
    pub(super) context: Arc<C::Context>,
    pub(crate) sources: Sources,
    pub(crate) operation: Option<Arc<str>>,
    pub(super) tool: Option<Arc<str>>,
    pub(super) unwrap: bool,
    pub(crate) fold_quotes: bool,
}

impl<C: Contract> Request<C> {
    /// A request that mends nothing.
    pub fn new(context: C::Context, sources: Sources) -> Self {
        Self {
            context: Arc::new(context),
            sources,
            operation: None,
            tool: None,
            unwrap: false,
            fold_quotes: false,
        }
    }

    /// Sets the application's id for the operation, as [`for_operation`](Self::for_operation) does, which an [`Action`](crate::Action) needs and audit
    /// records hold. Use the same id for every retry of one intent, and never take it from a model.
    #[must_use]
    pub fn with_operation(self, id: impl Into<String>) -> Self {
        Self { operation: Some(id.into().into()), ..self }
    }

    /// Sets the name under which the contract was offered as a tool, if that is not its
    /// [`NAME`](Contract::NAME). A call of any other tool is refused as `unknown_tool`.
    #[must_use]
    pub fn with_tool(self, name: impl Into<String>) -> Self {
        Self { tool: Some(name.into().into()), ..self }
    }

    /// Whether to remove one leading block of thinking and one outer code fence from a response.
    /// The block is `<think>…</think>`, `[THINK]…[/THINK]`, or all up to a lone `</think>`.
    #[must_use]
    pub fn with_unwrap(self, unwrap: bool) -> Self {
        Self { unwrap, ..self }
    }

    /// Whether a quote may differ from its source in runs of whitespace, in the style of quotation
    /// marks and dashes, and in Unicode composition. Letters, digits and word order never fold.
    #[must_use]
    pub fn with_fold_quotes(self, fold_quotes: bool) -> Self {
        Self { fold_quotes, ..self }
    }

    /// The operation id, if one is set. Look the stored receipt up under it.
    pub fn operation(&self) -> Option<&str> {
        self.operation.as_deref()
    }

    /// The name of the tool whose calls it checks.
    pub fn tool(&self) -> &str {
        self.tool.as_deref().unwrap_or(C::NAME)
    }

    /// The trusted context.
    pub fn context(&self) -> &C::Context {
        &self.context
    }

    /// The texts that may be quoted.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }
}

impl<C: Contract> Clone for Request<C> {
    fn clone(&self) -> Self {
        let (context, sources) = (self.context.clone(), self.sources.clone());
        Self {
            context,
            sources,
            operation: self.operation.clone(),
            tool: self.tool.clone(),
            ..*self
        }
    }
}

impl<C: Contract> fmt::Debug for Request<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = f.debug_struct("Request");
        debug
            .field("contract", &C::NAME)
            .field("operation", &self.operation)
            .finish_non_exhaustive()
    }
}
