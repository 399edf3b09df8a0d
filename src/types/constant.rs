use schemars::json_schema;
use serde::{Serialize, Serializer};

use crate::Fault;
use crate::rejection::code;
use crate::schema::{VERSION_TITLE, self_checked};

/// The number `N` and no other.
///
/// Any other number is the one finding `unsupported_version`, since the rest of that object follows
/// a shape that this type does not know. To accept several versions, list them in an untagged enum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version<const N: u32>;

impl<const N: u32> TryFrom<u64> for Version<N> {
    type Error = Fault;

    #[inline]
    fn try_from(number: u64) -> Result<Self, Fault> {
        let other =
            Fault::new(code::UNSUPPORTED_VERSION, "expected a version that is accepted here");
        if number == u64::from(N) { Ok(Self) } else { Err(other) }
    }
}

impl<const N: u32> Serialize for Version<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(N)
    }
}

deserialize_checked!([const N: u32] Version<N>, u64);
inline_schema!([const N: u32] Version<N>, format!("Version_{N}"), |generator| {
    self_checked(generator, json_schema!({"title": VERSION_TITLE, "type": "integer", "const": N}))
});

/// The constant `true`, for a member such as `needs_review` that a model must not switch off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct True;

impl TryFrom<bool> for True {
    type Error = Fault;

    #[inline]
    fn try_from(value: bool) -> Result<Self, Fault> {
        value.then_some(Self).ok_or(Fault::expected("true"))
    }
}

impl Serialize for True {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bool(true)
    }
}

deserialize_checked!([] True, bool);
inline_schema!([] True, "True", |generator| self_checked(generator, json_schema!({"type": "boolean", "const": true})));
