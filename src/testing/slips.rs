//! Wrong values for what a contract compares with its sources.

use serde_json::Value;

use crate::schema::{Outline, Shape};
use crate::text::iso::date_parts;
use crate::types::{Currency, Date, Time};

pub(super) const COMMON_CURRENCIES: [&str; 4] = ["EUR", "USD", "GBP", "CAD"];

/// The slips of a careless reader: one off, a digit more or less, another day, hour or currency.
/// The type may refuse some of them.
pub(super) fn slips(value: &Value) -> Vec<Value> {
    let mut all: Vec<Value> = match (value, value.as_number().and_then(|n| n.as_i128())) {
        (_, Some(n)) => [n + 1, n - 1, n * 10, n / 10]
            .into_iter()
            .filter_map(|n| serde_json::Number::from_i128(n).map(Value::Number))
            .collect(),
        (Value::Number(n), _) => {
            // In decimal digits, since 1.1 * 10.0 is not 11.
            let short = |f: f64| format!("{f:.14e}").parse::<f64>().ok();
            let near = n.as_f64().into_iter().flat_map(|f| [f + 1.0, f * 10.0, -f]);
            near.filter_map(short).map(Value::from).collect()
        }
        (Value::String(text), _) => of_text(text).into_iter().map(Value::from).collect(),
        (Value::Bool(truth), _) => vec![(!truth).into()],
        _ => Vec::new(),
    };
    all.retain(|other| other != value);
    all
}

fn of_text(text: &str) -> Vec<String> {
    if let Some((year, month, day)) = date_parts(text) {
        let near = [
            (year, month, day.saturating_add(1)),
            (year, month, day.saturating_sub(1)),
            (year, month % 12 + 1, day),
            (year + 1, month, day),
            (year, day, month),
        ];
        let days = near.into_iter().filter_map(|(y, m, d)| Date::new(y, m, d).ok());
        return days.map(|date| date.to_string()).collect();
    }
    if let (Ok(time), Some(seconds)) = (text.parse::<Time>(), text.get(5..)) {
        let (hour, minute, _) = time.get().as_hms();
        let near =
            [(hour + 1, minute), (hour + 12, minute), (hour, minute + 1), (hour, minute + 30)];
        return near.map(|(h, m)| format!("{:02}:{:02}{seconds}", h % 24, m % 60)).into();
    }
    if Currency::new(text).is_ok() {
        return COMMON_CURRENCIES.map(String::from).into();
    }
    // A decimal, an identifier or a name: its first or last digit or letter is off by one.
    let chars: Vec<char> = text.chars().collect();
    let changed = |at: usize| {
        let next = |c: char| match c {
            '9' => '8',
            'f' => 'e',
            'F' => 'E',
            'z' => 'y',
            'Z' => 'Y',
            _ if c.is_ascii() => char::from(c as u8 + 1),
            _ => 'x',
        };
        chars.iter().enumerate().map(|(own, &c)| if own == at { next(c) } else { c }).collect()
    };
    let kinds: [fn(&char) -> bool; 2] = [char::is_ascii_digit, |c| c.is_alphabetic()];
    let ends = kinds
        .into_iter()
        .flat_map(|kind| [chars.iter().position(kind), chars.iter().rposition(kind)]);
    let mut all: Vec<String> = ends.flatten().map(changed).collect();
    all.dedup();
    if let Some((whole, fraction)) = text.split_once('.').filter(|_| text.parse::<f64>().is_ok()) {
        all.push(format!("{whole}{fraction}"));
    }
    all
}

/// Whether a type with this shape is a number, a date or a time, so that a quote could state it.
/// A plain string is none, whatever it holds.
pub(super) fn is_figure(shape: &Shape) -> bool {
    let is_like = |own: &Outline, text: &Option<String>| {
        own.shapes(Outline::ROOT)
            .any(|own| matches!(own, Shape::Text { pattern, .. } if pattern == text))
    };
    match shape {
        Shape::Number { .. } => true,
        Shape::Text { format: Some(format), .. } => {
            matches!(&**format, "date" | "time" | "partial-time")
        }
        Shape::Text { pattern, .. } => {
            pattern.as_ref().is_some_and(|pattern| pattern.starts_with(r"^-?\d+(\.\d+)?"))
                || is_like(&Outline::of::<Date>(), pattern)
                || is_like(&Outline::of::<Time>(), pattern)
        }
        _ => false,
    }
}
