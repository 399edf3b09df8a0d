//! Numbers in digits, with their group and decimal separators.

use super::tokens::{Gap, Tokens};
use super::{Decimal, Locale};

pub(super) struct Digits {
    /// None if it is no number that can be read, such as "1.2.3" or "8½".
    pub readings: Vec<Decimal>,
    /// How many digits follow the last comma or point.
    pub tail: usize,
    pub end: usize,
}

pub(super) fn read(tokens: &Tokens, at: usize, locale: Option<Locale>) -> Option<Digits> {
    // ".5" has its point before its digits.
    let bare_fraction =
        tokens.mark(at) == Some('.') && !tokens.touches(at) && tokens.touches(at + 1);
    let first = match bare_fraction {
        true => tokens.digits(at + 1).map(|_| "0")?,
        false if tokens.is_numeral(at) => "",
        false => tokens.digits(at)?,
    };
    let mut rest: Vec<(char, &str)> = Vec::new();
    let mut end = at + 1;
    if bare_fraction {
        rest.extend(tokens.digits(end).map(|digits| ('.', digits)));
        end += 1;
    }
    loop {
        let only_spaced = may_lead_groups(first) && rest.iter().all(|(mark, _)| *mark == ' ');
        match (tokens.joined(end), tokens.digits(end)) {
            (Some(part @ ('.' | ',' | '\'', _)), _) => {
                rest.push(part);
                end += 2;
            }
            (_, Some(group))
                if only_spaced && group.len() == 3 && tokens.gap(end) == Gap::Narrow =>
            {
                rest.push((' ', group));
                end += 1;
            }
            _ => break,
        }
    }
    let plain_end = end;
    while (tokens.is_numeral(end) && matches!(tokens.gap(end), Gap::None | Gap::Narrow))
        || (tokens.digits(end).is_some() && tokens.touches(end))
    {
        end += 1;
    }
    let readable = end == plain_end && !first.is_empty();
    // In "1.350,-" the mark before the dash is the decimal one, whatever the locale.
    let locale =
        match tokens.mark(end).filter(|_| tokens.touches(end) && tokens.has_mark(end + 1, '-')) {
            Some(',') => Some(Locale::DeDe),
            Some('.') => Some(Locale::EnGb),
            _ => locale,
        };
    let readings = if readable { readings(first, &rest, locale) } else { Vec::new() };
    let tail =
        rest.last().filter(|(mark, _)| matches!(mark, '.' | ',')).map_or(0, |(_, tail)| tail.len());
    Some(Digits { readings, tail, end })
}

fn may_lead_groups(first: &str) -> bool {
    first.len() <= 3 && !first.starts_with('0')
}

fn readings(first: &str, rest: &[(char, &str)], locale: Option<Locale>) -> Vec<Decimal> {
    let grouped = |groups: &[(char, &str)]| -> Option<String> {
        let separator = groups.first().map(|(mark, _)| *mark);
        let is_regular =
            groups.iter().all(|(mark, group)| Some(*mark) == separator && group.len() == 3);
        let digits = [first].into_iter().chain(groups.iter().map(|(_, group)| *group));
        (is_regular && (groups.is_empty() || may_lead_groups(first))).then(|| digits.collect())
    };
    let whole = grouped(rest).and_then(|digits| Decimal::parse(&digits));
    let Some((&(point, fraction), groups)) = rest.split_last() else {
        return whole.into_iter().collect();
    };
    let is_point = matches!(point, '.' | ',') && groups.iter().all(|(mark, _)| *mark != point);
    let fractional = grouped(groups)
        .filter(|_| is_point)
        .and_then(|d| Decimal::parse(&format!("{d}.{fraction}")));
    match (whole, fractional, locale.and_then(|locale| locale.conventions().decimal)) {
        (Some(_), Some(fractional), Some(decimal)) if point == decimal => {
            vec![fractional]
        }
        (Some(whole), Some(_), Some(_)) => vec![whole],
        _ => whole.into_iter().chain(fractional).collect(),
    }
}
