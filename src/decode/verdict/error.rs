//! The error of reading and of writing back. It has no room for the input.

use std::cell::Cell;
use std::fmt;

use serde::de::{self, Expected, Unexpected};

use crate::decode::mismatch::{Cause, Mismatch};
use crate::rejection::{Fault, code};

/// What a tripwire holds. JSON never yields a `char` or a NaN, so a response cannot set one off.
pub(in crate::decode) const WIRE: char = '\u{FFFF}';

#[derive(Debug)]
pub(in crate::decode) struct Error(Box<Mismatch>);

/// What went wrong while a type was reading, even if an untagged enum then swallowed the error.
#[derive(Clone, Copy, Default)]
pub(in crate::decode) struct SeenErrors {
    pub tripped: bool,
    pub fault: Option<Fault>,
    /// The first member that was given twice, as it is by two of its names.
    pub repeated: Option<&'static str>,
    /// The names, with their aliases, of the first enum that met an unknown variant.
    pub variants: &'static [&'static str],
}

thread_local! {
    static SEEN_ERRORS: Cell<SeenErrors> = const {
        Cell::new(SeenErrors { tripped: false, fault: None, repeated: None, variants: &[] })
    };
}

pub(in crate::decode) fn record_errors<R>(run: impl FnOnce() -> R) -> (R, SeenErrors) {
    let outer = SEEN_ERRORS.take();
    let result = run();
    (result, SEEN_ERRORS.replace(outer))
}

impl Error {
    #[cold]
    pub fn new(cause: Cause) -> Self {
        Self(Box::new(Mismatch { cause, at: None }))
    }

    #[inline]
    pub fn at(mut self, node: usize) -> Self {
        self.0.at.get_or_insert(node);
        self
    }

    pub fn mismatch(&self) -> Mismatch {
        *self.0
    }
}

impl de::Error for Error {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        let fault = Fault::within(&message);
        // Each version of an untagged enum refuses the others' numbers. That explains nothing.
        if fault.is_some_and(|fault| fault.code() != code::UNSUPPORTED_VERSION) {
            SEEN_ERRORS.set(SeenErrors { fault, ..SEEN_ERRORS.get() });
        }
        Self::new(fault.map_or(Cause::Value, Cause::Validator))
    }

    #[cold]
    fn invalid_type(found: Unexpected<'_>, _: &dyn Expected) -> Self {
        if matches!(found, Unexpected::NewtypeStruct | Unexpected::Char(WIRE))
            || matches!(found, Unexpected::Float(f) if f.is_nan())
        {
            SEEN_ERRORS.set(SeenErrors { tripped: true, ..SEEN_ERRORS.get() });
        }
        Self::new(Cause::Type)
    }

    #[cold]
    fn duplicate_field(name: &'static str) -> Self {
        let seen = SEEN_ERRORS.get();
        SEEN_ERRORS.set(SeenErrors { repeated: seen.repeated.or(Some(name)), ..seen });
        Self::new(Cause::Value)
    }

    #[cold]
    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        if SEEN_ERRORS.get().variants.is_empty() {
            SEEN_ERRORS.set(SeenErrors { variants, ..SEEN_ERRORS.get() });
        }
        Self::new(Cause::Value)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(Cause::Missing(name))
    }

    fn unknown_field(_: &str, _: &'static [&'static str]) -> Self {
        Self::new(Cause::Unknown)
    }
}

impl serde::ser::Error for Error {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::new(Cause::Value)
    }
}

/// A `deserialize_with` function that wraps this error in its own still passes the fault on.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.cause {
            Cause::Validator(fault) => fault.fmt(f),
            _ => f.write_str("invalid value"),
        }
    }
}

impl std::error::Error for Error {}
