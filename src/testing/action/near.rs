//! Values that a sloppy check takes for the right one.
//!
//! Random values find a check that is missing. These find one that compares a prefix, ignores case or
//! a sign, is off by one, casts to fewer bits, or never looks at a list's length.

use serde_json::{Number, Value};

use crate::testing::slips::COMMON_CURRENCIES;
use crate::types::Currency;

/// Characters of a text that are changed one by one, from each of its ends.
const FROM_EACH_END: usize = 24;
/// Digits from which a text may have a check digit.
const CHECKED_DIGITS: usize = 6;

/// Many will not be valid for the type. The plainest come first.
pub(super) fn near(value: &Value) -> Vec<Value> {
    match value {
        Value::Null => Vec::new(),
        Value::Bool(own) => vec![(!own).into()],
        Value::Number(own) => numbers(own),
        Value::String(own) => texts(own).into_iter().map(Value::from).collect(),
        Value::Array(own) => lists(own).into_iter().map(Value::from).collect(),
        Value::Object(own) => {
            // In a map, the keys are values too.
            let renamed = own.keys().take(3).flat_map(|key| {
                texts(key).into_iter().take(4).map(move |other| {
                    let name =
                        |name: &String| if name == key { other.clone() } else { name.clone() };
                    own.iter().map(|(key, value)| (name(key), value.clone())).collect()
                })
            });
            let longer = own.iter().take(1).flat_map(|(key, value)| {
                texts(key)
                    .into_iter()
                    .take(6)
                    .map(|other| own.clone().into_iter().chain([(other, value.clone())]).collect())
            });
            [Value::Object(Default::default())].into_iter().chain(renamed).chain(longer).collect()
        }
    }
}

fn numbers(own: &Number) -> Vec<Value> {
    let mut all = Vec::new();
    if let Some(n) = own.as_i128() {
        let steps = [1, 2, 10, 100, 10_000, 1 << 8, 1 << 16, 1 << 32];
        let stepped =
            steps.into_iter().flat_map(|step| [n.saturating_add(step), n.saturating_sub(step)]);
        let scaled = [2, 10, 100].into_iter().flat_map(|by| [n.saturating_mul(by), n / by]);
        let plain = [n.saturating_neg(), 0, 1, -1].into_iter();
        let round = [1, 2, 3, 4, 6, 9].into_iter().map(|power| 10_i128.pow(power));
        let ends = [31, 32, 63, 64].into_iter().flat_map(|bits| [(1 << bits) - 1, -(1 << bits)]);
        let integers = stepped.chain(plain).chain(scaled).chain(round).chain(ends);
        all.extend(integers.filter_map(Number::from_i128));
    }
    if let Some(x) = own.as_f64() {
        let stepped = [0.4, 0.02].into_iter().flat_map(|step| [x + step, x - step]);
        let others = [x + 1.0, x - 1.0, -x, 0.0, x * 100.0, x / 100.0, f64::MAX, f64::MIN];
        let others = others.into_iter().filter(|_| own.is_f64());
        all.extend(others.chain(stepped).filter_map(Number::from_f64));
    }
    all.into_iter().map(Value::from).collect()
}

fn texts(own: &str) -> Vec<String> {
    let chars: Vec<char> = own.chars().collect();
    let count = chars.len();
    let replaced = |at: usize, with: &[char]| -> String {
        chars.iter().take(at).chain(with).chain(chars.iter().skip(at + with.len())).collect()
    };
    let places = || {
        let all = chars.iter().copied().enumerate().rev();
        all.filter(move |&(at, _)| at < FROM_EACH_END || at + FROM_EACH_END >= count)
    };
    let mut all =
        vec![format!("{own}0"), format!("{own}a"), own.to_uppercase(), own.to_lowercase()];
    all.extend(places().flat_map(|(at, own)| neighbours(own).map(|other| replaced(at, &[other]))));
    for kept in [count.saturating_sub(1), count / 2, 4, 1, 0] {
        all.push(chars.iter().take(kept).collect());
        all.push(chars.iter().skip(count.saturating_sub(kept)).collect());
    }
    all.extend(["0", "a", "A", "-", own].map(|prefix| format!("{prefix}{own}")));
    all.extend([format!("{own}A"), chars.iter().rev().collect()]);
    // What a check trims, splits off or takes as a wildcard: `ada `, `a.example.org`, `ada+a@example.org`.
    all.extend([" ", "*", "%"].map(String::from));
    all.extend([" ", "\n", "/", ".", "/..", ".a", "@a"].map(|end| format!("{own}{end}")));
    all.extend([" ", "a.", "a@", "../"].map(|start| format!("{start}{own}")));
    all.extend(own.split_once('@').map(|(name, host)| format!("{name}+a@{host}")));
    all.push(own.chars().filter(|c| c.is_alphanumeric()).collect());
    // Few neighbours of a currency are one.
    let is_currency = Currency::new(own).is_ok();
    all.extend(COMMON_CURRENCIES.into_iter().filter(|_| is_currency).map(String::from));
    // A slice by bytes panics inside one of these, wherever it cuts.
    all.extend(
        ["", "a"].map(|odd| format!("{odd}{}", "é".repeat(count.saturating_sub(odd.len())))),
    );
    if own.parse::<f64>().is_ok() {
        // The last two are the ends of a 96-bit decimal.
        let ends = ["79228162514264337593543950335", "-79228162514264337593543950335"];
        all.extend(["0"].into_iter().chain(ends).map(String::from));
    }
    if chars.iter().filter(|c| c.is_ascii_digit()).count() >= CHECKED_DIGITS {
        for (at, first) in places().skip(1).step_by(2) {
            let digits = |width| {
                let run = chars.get(at..at + width)?;
                run.iter().try_fold(0, |sum, c| Some(sum * 10 + c.to_digit(10)?))
            };
            // One of these ten keeps a check digit modulo 10, as a card number has.
            if digits(2).is_some() {
                let [next, _] = neighbours(first);
                all.extend(('0'..='9').map(|second| replaced(at, &[next, second])));
            }
            // And this keeps one modulo 97, as an IBAN has.
            if let Some(run) = digits(3) {
                let other = format!("{:03}", if run < 97 { run + 97 } else { run - 97 });
                all.push(replaced(at, &other.chars().collect::<Vec<_>>()));
            }
        }
    }
    all
}

/// The next and the previous digit, or letter of the same case.
fn neighbours(own: char) -> [char; 2] {
    let (first, count) = match own {
        '0'..='9' => (b'0', 10),
        'a'..='z' => (b'a', 26),
        'A'..='Z' => (b'A', 26),
        _ => return ['a', '0'],
    };
    [1, count - 1].map(|step| char::from(first + (own as u8 - first + step) % count))
}

fn lists(own: &[Value]) -> Vec<Vec<Value>> {
    let (Some((first, tail)), Some((last, head))) = (own.split_first(), own.split_last()) else {
        return Vec::new();
    };
    let (first, last) = (std::slice::from_ref(first), std::slice::from_ref(last));
    let reversed = own.iter().rev().cloned().collect();
    let longer = [[own, last], [own, first], [own, own]].map(|parts| parts.concat());
    let others = [head.to_vec(), tail.to_vec(), reversed, [tail, first].concat()];
    [Vec::new()].into_iter().chain(longer).chain(others).collect()
}
