//! The exact value of a number's text.

/// `digits` times ten to the power of `exponent`. Equal values have equal fields.
#[derive(Default, PartialEq, Eq, Hash, serde::Serialize)]
pub(in crate::decode) struct Decimal {
    negative: bool,
    /// Without leading or trailing zeros. Zero has none.
    digits: String,
    exponent: i64,
}

impl Decimal {
    /// Reads `-12.50`, `+.5` or `125E-1`.
    pub fn parse(text: &str) -> Option<Self> {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let ((negative, mantissa), (is_fraction, power)) = (signed(mantissa), signed(power));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let has_digits = whole.len() + fraction.len() != 0 && !power.is_empty();
        if !has_digits || ![whole, fraction, power].into_iter().all(is_digits) {
            return None;
        }
        let all = [whole, fraction].concat();
        let significant = all.trim_end_matches('0');
        if significant.is_empty() {
            return Some(Self::default());
        }
        let power = i64::from(power.parse::<u32>().ok()?) * if is_fraction { -1 } else { 1 };
        let exponent = power + (all.len() - significant.len()) as i64 - fraction.len() as i64;
        Some(Self { negative, digits: significant.trim_start_matches('0').into(), exponent })
    }

    pub fn is_integer(&self) -> bool {
        self.exponent >= 0
    }

    /// For numbers of at most 37 significant digits, as every integer and double has.
    pub fn is_multiple_of(&self, step: &Self) -> bool {
        let (Ok(value), Ok(divisor)) = (self.digits.parse::<u128>(), step.digits.parse::<u128>())
        else {
            return self.digits.is_empty();
        };
        let zeros = self.exponent - step.exponent;
        zeros >= 0 && (0..zeros).fold(value % divisor, |rest, _| rest * 10 % divisor) == 0
    }
}

fn signed(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}
