use std::cmp::Ordering;
use std::fmt;

/// An exact decimal number, as a text states it. `1.50` and `1.5` are equal.
///
/// `Display` writes it with a point and no grouping. A precision is the least number of places
/// to show, so nothing is ever rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
pub struct Decimal {
    /// The value is `digits` times ten to the minus `places`, without trailing zeros.
    digits: i128,
    places: u32,
}

impl Decimal {
    /// `digits` with the last `places` of them after the point: `new(1299, 2)` is 12.99.
    pub fn new(mut digits: i128, mut places: u32) -> Self {
        if digits == 0 {
            places = 0;
        }
        while places != 0 {
            // Dividing 128 bits is slow.
            let (tens, last) = i64::try_from(digits).map_or_else(
                |_| (digits / 10, digits % 10),
                |small| ((small / 10).into(), (small % 10).into()),
            );
            if last != 0 {
                break;
            }
            (digits, places) = (tens, places - 1);
        }
        Self { digits, places }
    }

    /// The number, if it has no fraction.
    pub fn to_integer(self) -> Option<i128> {
        (self.places == 0).then_some(self.digits)
    }

    /// Near enough to sort by.
    pub(crate) fn to_f64(self) -> f64 {
        let digits =
            i64::try_from(self.digits).map_or_else(|_| self.digits as f64, |small| small as f64);
        digits
            / 10_u64
                .checked_pow(self.places)
                .map_or_else(|| 10_f64.powf(self.places.into()), |power| power as f64)
    }

    pub(crate) fn integer(value: impl Into<i128>) -> Self {
        Self { digits: value.into(), places: 0 }
    }

    /// The shortest decimal that reads back as this double.
    pub(crate) fn of_f64(value: f64) -> Option<Self> {
        // No two decimals of up to 15 digits share a double, so one that fits is the shortest.
        let cents = (value * 100.0).round();
        if cents.abs() < 1e15 && cents / 100.0 == value {
            return Some(Self::new((cents as i64).into(), 2));
        }
        Self::parse(&value.to_string())
    }

    /// Reads digits with an optional sign and decimal point. `None` if there are too many.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let places = u32::try_from(fraction.len()).ok().filter(|&places| places < 38)?;
        Some(Self::new([whole, fraction].concat().parse().ok()?, places))
    }

    pub(crate) fn times(self, factor: i128) -> Option<Self> {
        Some(Self::new(self.digits.checked_mul(factor)?, self.places))
    }

    pub(crate) fn product(self, other: Self) -> Option<Self> {
        Some(Self::new(
            self.digits.checked_mul(other.digits)?,
            self.places.checked_add(other.places)?,
        ))
    }

    /// `None` if its decimals do not end, as those of a third do not.
    pub(crate) fn quotient(self, divisor: Self) -> Option<Self> {
        let (mut digits, mut places) = (self.digits, i32::try_from(self.places).ok()?);
        while digits.checked_rem(divisor.digits)? != 0 {
            (digits, places) = (digits.checked_mul(10)?, places + 1);
        }
        Self::integer(digits / divisor.digits).shifted(i32::try_from(divisor.places).ok()? - places)
    }

    pub(crate) fn times_ten_to(self, power: u32) -> Option<Self> {
        self.times(10_i128.checked_pow(power)?)
    }

    /// Times ten to a power, which may be negative.
    pub(crate) fn shifted(self, power: i32) -> Option<Self> {
        match u32::try_from(power) {
            Ok(power) if power > self.places => {
                Self::integer(self.digits).times_ten_to(power - self.places)
            }
            _ => {
                Some(Self::new(self.digits, self.places.checked_add_signed(power.checked_neg()?)?))
            }
        }
    }

    pub(crate) fn hundredth(self) -> Self {
        Self::new(self.digits, self.places.saturating_add(2))
    }

    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let places = self.places.max(other.places);
        let scaled = |n: Self| n.digits.checked_mul(10_i128.checked_pow(places - n.places)?);
        Some(Self::new(scaled(self)?.checked_add(scaled(other)?)?, places))
    }

    /// `None` if the two are too far apart in size to subtract.
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        Some({ self.plus(other.times(-1)?)?.digits }.cmp(&0))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self.places as usize;
        let digits = self.digits.unsigned_abs().to_string();
        let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let zeros = "0".repeat(f.precision().unwrap_or(0).saturating_sub(places));
        let sign = if self.digits < 0 { "-" } else { "" };
        let point = if fraction.is_empty() && zeros.is_empty() { "" } else { "." };
        write!(f, "{sign}{whole}{point}{fraction}{zeros}")
    }
}
