use std::cell::Cell;
use std::fmt::{self, Write};

/// Why a validator or an authorization said no: a fixed code and a fixed message.
///
/// Return it from a `try_from`, or pass it to `serde::de::Error::custom`, and it becomes the
/// finding. Any other error text is dropped, since it may quote the input.
///
/// ```
/// use anteroom::Fault;
/// # use {schemars::JsonSchema, serde::{Deserialize, Serialize}};
///
/// #[derive(Debug, Serialize, Deserialize, JsonSchema)]
/// #[serde(try_from = "u32")]
/// struct Even(u32);
///
/// impl TryFrom<u32> for Even {
///     type Error = Fault;
///     fn try_from(n: u32) -> Result<Self, Fault> {
///         if n % 2 == 0 { Ok(Even(n)) } else { Err(Fault::new("odd", "expected an even number")) }
///     }
/// }
///
/// let rejection = anteroom::decode::<Vec<Even>>(b"[2, 3]").unwrap_err();
/// assert_eq!(rejection.to_string(), "schema: odd at /1: expected an even number");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    code: &'static str,
    reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    Message(&'static str),
    Expected(&'static str),
    Bounds { of: &'static str, min: i128, max: i128 },
}

thread_local! {
    /// The fault that was displayed last. serde hands a validator's error over as a bare
    /// `Display`, and recognising one by its text would let a model forge it.
    static DISPLAYED: Cell<Option<Fault>> = const { Cell::new(None) };
}

impl Fault {
    /// Both texts are `'static`, so that neither can carry content into a log.
    pub const fn new(code: &'static str, message: &'static str) -> Self {
        Self { code, reason: Reason::Message(message) }
    }

    /// The stable code.
    pub const fn code(&self) -> &'static str {
        self.code
    }

    pub(crate) const fn expected(what: &'static str) -> Self {
        Self { code: super::code::INVALID_VALUE, reason: Reason::Expected(what) }
    }

    pub(crate) const fn bounds(of: &'static str, min: i128, max: i128) -> Self {
        Self { code: super::code::INVALID_VALUE, reason: Reason::Bounds { of, min, max } }
    }

    /// Whether the schema says all that this fault says.
    pub(crate) fn is_bounds(&self) -> bool {
        matches!(self.reason, Reason::Bounds { .. })
    }

    /// The fault that `error` is or wraps. The error's text is never kept.
    pub(crate) fn within(error: &dyn fmt::Display) -> Option<Self> {
        struct Discard;
        impl Write for Discard {
            fn write_str(&mut self, _: &str) -> fmt::Result {
                Ok(())
            }
        }
        DISPLAYED.set(None);
        write!(Discard, "{error}").ok()?;
        DISPLAYED.take()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        DISPLAYED.set(Some(*self));
        match self.reason {
            Reason::Message(message) => f.write_str(message),
            Reason::Expected(what) => write!(f, "expected {what}"),
            Reason::Bounds { of, min, max } => write!(f, "expected {of} from {min} to {max}"),
        }
    }
}

impl std::error::Error for Fault {}
