use std::borrow::Cow;
use std::fmt;

use serde_json::Value;

use crate::decode::{Limits, respell};
use crate::provider::{Provider, ToolCall, Turn};
use crate::rejection::Rejection;

/// What a model sent, in whichever form your client hands it over.
///
/// Bytes, strings, a parsed `serde_json::Value`, a [`Turn`] and a [`ToolCall`] all convert into it, so
/// only a provider's whole body needs this type by name.
#[derive(Clone, Copy)]
pub struct Response<'a>(pub(super) Carrier<'a>);

#[derive(Clone, Copy)]
pub(super) enum Carrier<'a> {
    Text(&'a [u8]),
    Parsed(&'a Value),
    Body(Provider, &'a [u8]),
    Call(&'a ToolCall),
    Turn(&'a Turn),
}

impl<'a> Response<'a> {
    /// A provider's HTTP response body, which must hold exactly one finished answer: text, or a
    /// call of the request's own tool.
    pub fn body(provider: Provider, body: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self(Carrier::Body(provider, body.as_ref()))
    }

    /// Whether the stage `generation` applies: this library reads the stop reason.
    pub(super) fn has_stop_reason(self) -> bool {
        match self.0 {
            Carrier::Body(..) | Carrier::Turn(_) => true,
            Carrier::Call(call) => call.is_from_turn(),
            Carrier::Text(_) | Carrier::Parsed(_) => false,
        }
    }

    /// The model's own bytes. A tool call gives them only if it calls `tool`.
    pub(super) fn payload(self, tool: &str, limits: &Limits) -> Result<Cow<'a, [u8]>, Rejection> {
        match self.0 {
            Carrier::Text(bytes) => Ok(bytes.into()),
            Carrier::Call(call) => Ok(call.arguments_for(tool)?.into()),
            Carrier::Turn(turn) => Ok(turn.answer(Some(tool))?.as_bytes().into()),
            Carrier::Parsed(value) => respell(value, limits).map(Cow::Owned),
            Carrier::Body(provider, body) => {
                Ok(provider.turn(body)?.answer(Some(tool))?.as_bytes().to_vec().into())
            }
        }
    }
}

macro_rules! from_bytes {
    ($([$($generics:tt)*] $type:ty,)*) => {$(
        impl<'a, $($generics)*> From<&'a $type> for Response<'a> {
            fn from(text: &'a $type) -> Self {
                Self(Carrier::Text(text.as_ref()))
            }
        }
    )*};
}

from_bytes!([] [u8], [const N: usize] [u8; N], [] Vec<u8>, [] str, [] String,);

/// The parser that made the value has already dropped any repeated key, and the result says so.
impl<'a> From<&'a Value> for Response<'a> {
    fn from(value: &'a Value) -> Self {
        Self(Carrier::Parsed(value))
    }
}

impl<'a> From<&'a ToolCall> for Response<'a> {
    fn from(call: &'a ToolCall) -> Self {
        Self(Carrier::Call(call))
    }
}

/// The turn must hold exactly one answer: text, or a call of the request's own tool.
impl<'a> From<&'a Turn> for Response<'a> {
    fn from(turn: &'a Turn) -> Self {
        Self(Carrier::Turn(turn))
    }
}

impl fmt::Debug for Response<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response").finish_non_exhaustive()
    }
}
