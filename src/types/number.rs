use std::fmt;

use schemars::json_schema;
use serde::Serialize;

use crate::Fault;
use crate::schema::self_checked;

/// An integer from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Int<const MIN: i64, const MAX: i64>(i64);

impl<const MIN: i64, const MAX: i64> Int<MIN, MAX> {
    const POSSIBLE: () = assert!(MIN <= MAX, "no integer is that large and that small");

    /// Checks the bounds.
    ///
    /// # Errors
    ///
    /// A [`Fault`] that names them.
    #[inline]
    pub const fn new(value: i64) -> Result<Self, Fault> {
        let () = Self::POSSIBLE;
        match MIN <= value && value <= MAX {
            true => Ok(Self(value)),
            false => Err(Fault::bounds("an integer", MIN as i128, MAX as i128)),
        }
    }

    /// The integer.
    pub const fn get(self) -> i64 {
        self.0
    }
}

impl<const MIN: i64, const MAX: i64> TryFrom<i64> for Int<MIN, MAX> {
    type Error = Fault;

    #[inline]
    fn try_from(value: i64) -> Result<Self, Fault> {
        Self::new(value)
    }
}

impl<const MIN: i64, const MAX: i64> From<Int<MIN, MAX>> for i64 {
    fn from(value: Int<MIN, MAX>) -> i64 {
        value.0
    }
}

impl<const MIN: i64, const MAX: i64> fmt::Display for Int<MIN, MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

deserialize_checked!([const MIN: i64, const MAX: i64] Int<MIN, MAX>, i64);
inline_schema!([const MIN: i64, const MAX: i64] Int<MIN, MAX>, format!("Int_{MIN}_{MAX}"), |generator| {
    let () = Self::POSSIBLE;
    self_checked(generator, json_schema!({"type": "integer", "minimum": MIN, "maximum": MAX}))
});

/// An amount of `MIN` to `MAX` minor units, such as cents, in a currency with `DECIMALS` places.
///
/// In JSON it is an integer: 12.99 is `1299`. The currency itself is the contract's to declare.
///
/// ```
/// use anteroom::types::Money;
///
/// assert_eq!(Money::<0, 1_000_000>::new(1299)?.to_string(), "12.99");
/// assert_eq!(Money::<0, 1_000_000, 0>::new(1299)?.to_string(), "1299"); // yen
/// # Ok::<(), anteroom::Fault>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Money<const MIN: i64 = 0, const MAX: i64 = 999_999_999_999, const DECIMALS: u32 = 2>(
    Int<MIN, MAX>,
);

impl<const MIN: i64, const MAX: i64, const DECIMALS: u32> Money<MIN, MAX, DECIMALS> {
    /// Minor units in a major one. Too many decimals overflow here, and so do not compile.
    const UNIT: u64 = 10_u64.pow(DECIMALS);

    /// Checks the bounds of an amount in minor units.
    ///
    /// # Errors
    ///
    /// A [`Fault`] that names them.
    pub fn new(minor_units: i64) -> Result<Self, Fault> {
        Int::new(minor_units).map(Self)
    }

    /// The amount in minor units.
    pub const fn get(self) -> i64 {
        self.0.get()
    }
}

impl<const MIN: i64, const MAX: i64, const DECIMALS: u32> TryFrom<i64>
    for Money<MIN, MAX, DECIMALS>
{
    type Error = Fault;

    fn try_from(minor_units: i64) -> Result<Self, Fault> {
        Self::new(minor_units)
    }
}

/// In major units, with a decimal point.
impl<const MIN: i64, const MAX: i64, const DECIMALS: u32> fmt::Display
    for Money<MIN, MAX, DECIMALS>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad_integral(self.get() >= 0, "", &with_point(self.get().unsigned_abs(), Self::UNIT))
    }
}

/// 1299 is "12.99" with 100 to the unit.
fn with_point(minor_units: u64, unit: u64) -> String {
    match unit.checked_ilog10().unwrap_or(0) as usize {
        0 => minor_units.to_string(),
        places => format!("{}.{:0places$}", minor_units / unit, minor_units % unit),
    }
}

/// An integer as a [`Money`] displays it, if `title` is that of a `Money`'s schema.
pub(crate) fn in_major_units(title: &str, minor_units: i64) -> Option<String> {
    let unit = title.strip_prefix("Amount in minor units, ")?.strip_suffix(" to the unit")?;
    let sign = if minor_units < 0 { "-" } else { "" };
    Some(format!("{sign}{}", with_point(minor_units.unsigned_abs(), unit.parse().ok()?)))
}

deserialize_checked!([const MIN: i64, const MAX: i64, const DECIMALS: u32] Money<MIN, MAX, DECIMALS>, i64);
inline_schema!(
    [const MIN: i64, const MAX: i64, const DECIMALS: u32] Money<MIN, MAX, DECIMALS>,
    format!("Money_{MIN}_{MAX}_{DECIMALS}"),
    |generator| {
        let mut schema = Int::<MIN, MAX>::json_schema(generator);
        // A field's doc comment replaces a description, and the model must still learn the unit.
        schema.insert("title".into(), format!("Amount in minor units, {} to the unit", Self::UNIT).into());
        schema
    }
);
