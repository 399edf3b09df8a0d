use schemars::json_schema;
use serde::{Deserialize, Serialize};

use crate::Fault;
use crate::schema::self_checked;
use crate::text::chars::is_zero_width;

/// A string of `MIN` to `MAX` Unicode code points, which is how JSON Schema counts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text<const MIN: usize, const MAX: usize>(String);

impl<const MIN: usize, const MAX: usize> Text<MIN, MAX> {
    const POSSIBLE: () = assert!(MIN <= MAX, "no text is that long and that short");

    /// Whether there is nothing to see: only whitespace, control and zero-width characters.
    pub fn is_blank(&self) -> bool {
        is_blank(&self.0)
    }
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || c.is_control() || is_zero_width(c))
}

impl<const MIN: usize, const MAX: usize> TryFrom<String> for Text<MIN, MAX> {
    type Error = Fault;

    #[inline]
    fn try_from(text: String) -> Result<Self, Fault> {
        let () = Self::POSSIBLE;
        // A code point takes one to four bytes, which settles most texts without counting.
        let plainly_fits = text.len() <= MAX && text.len().div_ceil(4) >= MIN;
        match plainly_fits || (MIN..=MAX).contains(&text.chars().count()) {
            true => Ok(Self(text)),
            false => Err(Fault::bounds("a length in characters", MIN as i128, MAX as i128)),
        }
    }
}

string_like!([const MIN: usize, const MAX: usize] Text<MIN, MAX>);
inline_schema!([const MIN: usize, const MAX: usize] Text<MIN, MAX>, format!("Text_{MIN}_{MAX}"), |generator| {
    let () = Self::POSSIBLE;
    self_checked(generator, json_schema!({"type": "string", "minLength": MIN, "maxLength": MAX}))
});

/// Text that, when it is [`Cited`](crate::Cited), must itself appear in its quote: an invoice
/// number, say, where a summary need not. In JSON it is just the `T`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Verbatim<T>(pub T);

impl<T> std::ops::Deref for Verbatim<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

inline_schema!([T: schemars::JsonSchema] Verbatim<T>, T::schema_name(), |generator| {
    generator.subschema_for::<T>()
});
