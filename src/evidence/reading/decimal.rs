use std::fmt;

/// An exact decimal number: `digits` times ten to the minus `places`, without trailing zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::evidence) struct Decimal {
    digits: i128,
    places: u32,
}

impl Decimal {
    pub fn new(mut digits: i128, mut places: u32) -> Self {
        while places != 0 && digits % 10 == 0 {
            (digits, places) = (digits / 10, places - 1);
        }
        Self { digits, places }
    }

    /// Reads digits with an optional sign and decimal point. `None` if there are too many.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let places = u32::try_from(fraction.len()).ok().filter(|&places| places < 38)?;
        Some(Self::new([whole, fraction].concat().parse().ok()?, places))
    }

    pub fn times(self, factor: i128) -> Option<Self> {
        Some(Self::new(self.digits.checked_mul(factor)?, self.places))
    }

    pub fn hundredth(self) -> Self {
        Self::new(self.digits, self.places + 2)
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let places = self.places.max(other.places);
        let scaled = |n: Self| n.digits.checked_mul(10_i128.checked_pow(places - n.places)?);
        Some(Self::new(scaled(self)?.checked_add(scaled(other)?)?, places))
    }

    pub fn whole(self) -> Option<i128> {
        (self.places == 0).then_some(self.digits)
    }
}

/// A precision is the least number of places to show.
impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self.places as usize;
        let digits = format!("{:0width$}", self.digits.unsigned_abs(), width = places + 1);
        let (whole, fraction) = digits.split_at_checked(digits.len() - places).unwrap_or_default();
        let shown = f.precision().unwrap_or(0).max(places);
        let (sign, point) =
            (if self.digits < 0 { "-" } else { "" }, if shown == 0 { "" } else { "." });
        write!(f, "{sign}{whole}{point}{fraction:0<shown$}")
    }
}
