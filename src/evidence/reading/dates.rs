//! Dates and times of day, in the usual English and German spellings.

use super::tokens::{Gap, Tokens};
use super::{Locale, cardinal, ranges, words};
use crate::evidence::Mention;
use crate::text::Order;
use crate::types::Date;

/// A leap year, for testing a day and month that come without one.
const ANY_YEAR: i32 = 2000;

#[derive(Clone, Copy, PartialEq)]
enum Year {
    Full(i32),
    /// Two digits, which leave the century open.
    Short(i32),
    Missing,
}

#[derive(Clone, Copy, PartialEq)]
struct Reading {
    year: Year,
    month: u8,
    day: Option<u8>,
}

/// Something that is written like a date. It has no reading if that day does not exist.
pub(in crate::evidence) struct Day {
    readings: Vec<Reading>,
    written: String,
}

impl Reading {
    fn exists(&self) -> bool {
        let year = if let Year::Full(year) = self.year { year } else { ANY_YEAR };
        Date::new(year, self.month, self.day.unwrap_or(1)).is_ok()
    }

    fn exact(&self) -> Option<Date> {
        let Year::Full(year) = self.year else { return None };
        Date::new(year, self.month, self.day?).ok()
    }

    fn allows(&self, date: Date) -> bool {
        let (year, month, day) = date.get().to_calendar_date();
        [Year::Full(year), Year::Short(year % 100), Year::Missing].contains(&self.year)
            && self.month == u8::from(month)
            && self.day.is_none_or(|own| own == day)
    }
}

impl Day {
    pub(super) fn lacks_year(&self) -> bool {
        self.readings.first().is_some_and(|reading| reading.year == Year::Missing)
    }

    pub fn mention(&self, date: Date) -> Mention {
        let only = if let [only] = *self.readings { only.exact() } else { None };
        let gap = match self.readings.iter().find(|reading| reading.allows(date)) {
            None => {
                return Mention::Other(
                    only.map_or_else(|| self.written.clone(), |d| d.to_string()),
                );
            }
            Some(_) if only.is_some() => return Mention::Same,
            Some(Reading { year: Year::Missing, .. }) => "has no year",
            Some(Reading { day: None, .. }) => "has no day",
            Some(Reading { year: Year::Short(_), .. }) if self.readings.len() == 1 => {
                "has no century"
            }
            Some(_) => "may have the day or the month first",
        };
        Mention::Unclear(format!("\"{}\" {gap}", self.written))
    }
}

pub(super) fn month(word: &str) -> Option<u8> {
    Some(match word {
        "january" | "januar" | "jänner" | "jaenner" | "jan" | "jän" => 1,
        "february" | "februar" | "feber" | "febr" | "feb" => 2,
        "march" | "märz" | "maerz" | "mar" | "mär" | "mrz" => 3,
        "april" | "apr" => 4,
        "may" | "mai" => 5,
        "june" | "juni" | "jun" => 6,
        "july" | "juli" | "jul" => 7,
        "august" | "aug" => 8,
        "september" | "sept" | "sep" => 9,
        "october" | "oktober" | "oct" | "okt" => 10,
        "november" | "nov" => 11,
        "december" | "dezember" | "dec" | "dez" => 12,
        _ => return None,
    })
}

/// The end of a time such as "10:30", "9 Uhr" or "3 pm", whose digits are no count.
pub(super) fn time_of_day(tokens: &Tokens, at: usize) -> Option<usize> {
    let is_word = || tokens.word(at).is_some_and(words::may_be_number);
    if !tokens
        .digits(at)
        .map_or_else(is_word, |digits| small(digits).is_some_and(|hour| hour <= 24))
    {
        return None;
    }
    let is_pair = |at, mark| {
        tokens.joined(at).is_some_and(|(found, digits)| found == mark && digits.len() == 2)
    };
    let names_time = |at| {
        tokens.is_word(at, &["uhr", "pm"])
            || (tokens.is_word(at, &["am"])
                && (tokens.touches(at) || tokens.digits(at + 1).is_none()))
            || (tokens.is_word(at, &["o", "a", "p"])
                && tokens.touches(at + 1)
                && tokens.is_word(at + 2, &["clock", "m"]))
    };
    let mut end = at + 1;
    while is_pair(end, ':') || (is_pair(end, '.') && names_time(end + 2)) {
        end += 2;
    }
    (end > at + 1 || names_time(end)).then_some(end)
}

/// The end of "KW 12" or "24/7".
pub(super) fn week(tokens: &Tokens, at: usize) -> Option<usize> {
    match tokens.digits(at)? {
        "24" if tokens.joined(at + 1) == Some(('/', "7")) => Some(at + 3),
        _ => tokens.is_word(at.wrapping_sub(1), &["kw", "cw", "kalenderwoche"]).then_some(at + 1),
    }
}

/// The dates that start at a token: one, or both ends of "15-17 January".
pub(super) fn read(
    tokens: &Tokens,
    at: usize,
    locale: Option<Locale>,
) -> Option<(Vec<Day>, usize)> {
    let (mut dates, mut end) = match numeric(tokens, at, locale) {
        Some((readings, end)) => (vec![readings], end),
        // A date that starts with a word has its month as a word too.
        None if tokens.digits(at).is_none() && !tokens.names_month => return None,
        None => {
            let named = year_first(tokens, at)
                .or_else(|| day_first(tokens, at))
                .or_else(|| month_first(tokens, at));
            match named {
                Some((readings, end)) => {
                    (readings.into_iter().map(|reading| vec![reading]).collect(), end)
                }
                None => (vec![Vec::new()], lone_day(tokens, at)?),
            }
        }
    };
    // "15 January 2027/28" names a second year.
    if matches!(tokens.joined(end), Some(('/', _))) && tokens.joined(end + 2).is_none() {
        dates.push(Vec::new());
        end += 2;
    }
    let day = |mut readings: Vec<Reading>| {
        readings.retain(Reading::exists);
        readings.dedup();
        let is_plain = matches!(*readings, [only] if only.exact().is_some());
        Day {
            readings,
            written: if is_plain { String::new() } else { tokens.written(at..end).into() },
        }
    };
    Some((dates.into_iter().map(day).collect(), end))
}

fn small(digits: &str) -> Option<u8> {
    digits.parse().ok().filter(|_| digits.len() <= 2)
}

fn full_year(digits: &str) -> Option<Year> {
    digits.parse().ok().filter(|_| digits.len() == 4).map(Year::Full)
}

fn any_year(digits: &str) -> Option<Year> {
    full_year(digits).or_else(|| digits.parse().ok().filter(|_| digits.len() == 2).map(Year::Short))
}

fn numeric(tokens: &Tokens, at: usize, locale: Option<Locale>) -> Option<(Vec<Reading>, usize)> {
    let first = tokens.digits(at)?;
    // Two slashes and a full year are a date however they are spaced.
    let is_slashed = [at + 1, at + 3].map(|at| tokens.mark(at)) == [Some('/'); 2]
        && tokens.digits(at + 4).and_then(full_year).is_some();
    let mark = tokens.mark(at + 1).filter(|mark| matches!(mark, '.' | '/' | '-'))?;
    // German allows a space after each point: "15. 1. 2027".
    let part = |at: usize| {
        let is_near = tokens.touches(at + 1) || (mark == '.' && tokens.gap(at + 1) != Gap::Wide);
        tokens.digits(at + 1).filter(|_| is_slashed || (tokens.has_mark(at, mark) && is_near))
    };
    let second = part(at + 1)?;
    let third = part(at + 3).filter(|third| tokens.touches(at + 4) || third.len() == 4);
    let reading = |year, month, day| Reading { year, month, day };
    if let Some(year) = full_year(first) {
        let day = third.and_then(small);
        let is_month = day.is_some() || (mark == '-' && second.len() == 2 && second <= "12");
        let end = if day.is_some() { at + 5 } else { at + 3 };
        return Some((vec![reading(year, small(second).filter(|_| is_month)?, day)], end));
    }
    let first_number = small(first)?;
    if let (Some(year), '/', 1..=12) = (full_year(second), mark, first_number) {
        return Some((vec![reading(year, first_number, None)], at + 3));
    }
    let after_preposition = tokens
        .is_word(at.wrapping_sub(1), &["by", "on", "until", "before", "due", "am", "zum", "vom"]);
    let (year, end) = match third {
        Some(third)
            if tokens.joined(at + 5).is_none_or(|(next, _)| next != mark || mark == '-') =>
        {
            (any_year(third)?, at + 5)
        }
        None if mark == '.' && tokens.has_mark(at + 3, '.') && tokens.touches(at + 2) => {
            (Year::Missing, at + 4)
        }
        None if mark == '/' && after_preposition => (Year::Missing, at + 3),
        _ => return None,
    };
    let day_month = reading(year, small(second)?, Some(first_number));
    let month_day = reading(year, first_number, small(second));
    let readings = match (locale.and_then(|locale| locale.conventions().order), mark) {
        (Some(Order::Mdy), '/' | '-') if month_day.exists() => vec![month_day],
        (Some(Order::Dmy), _) | (None, '.') if day_month.exists() => {
            vec![day_month]
        }
        _ => vec![day_month, month_day],
    };
    let is_date =
        matches!(year, Year::Full(_)) || day_month.exists() || (mark != '.' && month_day.exists());
    is_date.then_some((readings, end))
}

/// A day of the month: "15", "15.", "15th", "fifteenth", "fünfzehnten".
fn day_number(tokens: &Tokens, at: usize) -> Option<(u8, usize)> {
    let (day, end) = match tokens.digits(at) {
        Some(digits) => {
            let has_suffix = tokens.touches(at + 1)
                && tokens.is_word(at + 1, &["st", "nd", "rd", "th", "ten", "ter"]);
            (small(digits)?, at + 1 + usize::from(has_suffix))
        }
        None => words::read(tokens, at)
            .filter(|word| word.is_ordinal)
            .and_then(|w| Some((w.value.try_into().ok()?, w.end)))?,
    };
    (1..=31).contains(&day).then_some((day, end))
}

/// One day, or two that are joined as a range or as alternatives.
fn day_numbers(tokens: &Tokens, at: usize) -> Option<(Vec<u8>, usize)> {
    let (first, end) = day_number(tokens, at)?;
    let link = end + usize::from(tokens.has_mark(end, '.'));
    let is_link = matches!(tokens.mark(link), Some('-' | '/'))
        || tokens.is_word(link, &["to", "bis", "or", "oder", "and", "und", "through", "until"]);
    let next = link + 1 + usize::from(tokens.is_word(link + 1, &["zum", "the", "dem"]));
    Some(match is_link.then(|| day_number(tokens, next)).flatten() {
        Some((second, end)) if second > first => (vec![first, second], end),
        _ => (vec![first], end),
    })
}

fn month_name(tokens: &Tokens, at: usize) -> Option<(u8, usize)> {
    let word = tokens.word(at)?;
    let is_abbreviated = word.len() <= 4 && tokens.has_mark(at + 1, '.');
    Some((month(word)?, at + 1 + usize::from(is_abbreviated)))
}

fn year_after(tokens: &Tokens, end: usize) -> (Year, usize) {
    // "March 21 (Sunday), 2027".
    let at =
        end + 3 * usize::from((tokens.mark(end), tokens.mark(end + 2)) == (Some('('), Some(')')));
    let skipped = usize::from(tokens.has_mark(at, ',') || tokens.is_word(at, &["of"]))
        + 2 * usize::from(tokens.is_word(at + 1, &["jahres"]));
    let year = match (tokens.mark(at), tokens.touches(at + 1)) {
        (Some('-' | '/' | '\''), true) => {
            tokens.digits(at + 1).and_then(any_year).zip(Some(at + 2))
        }
        _ => tokens.digits(at + skipped).and_then(full_year).zip(Some(at + skipped + 1)),
    };
    year.unwrap_or((Year::Missing, end))
}

/// Without a year, a number and a month on different lines are no date, and nor is "8 may do".
fn is_coincidence(tokens: &Tokens, month: usize, second: usize, year: Year) -> bool {
    year == Year::Missing
        && (tokens.written(month..month + 1) == "may" || tokens.gap(second) == Gap::NewLine)
}

/// A day with no month, as in "or the 22nd" and "vom 10. bis". It is a rival to any date beside it.
fn lone_day(tokens: &Tokens, at: usize) -> Option<usize> {
    let (_, end) = tokens.digits(at).and_then(|_| day_number(tokens, at))?;
    let end = end + usize::from(tokens.has_mark(end, '.'));
    let is_introduced =
        tokens.is_word(at.wrapping_sub(1), &["the", "am", "zum", "vom", "den", "dem"]);
    let stands_alone = is_introduced && tokens.word(end).is_none() && tokens.digits(end).is_none();
    (end > at + 1 && (stands_alone || tokens.is_word(end, &ranges::LINKS))).then_some(end)
}

/// "2027-Mar-21" and "2027 March 21".
fn year_first(tokens: &Tokens, at: usize) -> Option<(Vec<Reading>, usize)> {
    let (year, past_dash) =
        (full_year(tokens.digits(at)?)?, |at| at + usize::from(tokens.has_mark(at, '-')));
    let (month, after) = month_name(tokens, past_dash(at + 1))?;
    let (day, end) = day_number(tokens, past_dash(after))?;
    (year_after(tokens, end).0 == Year::Missing)
        .then(|| (vec![Reading { year, month, day: Some(day) }], end))
}

fn day_first(tokens: &Tokens, at: usize) -> Option<(Vec<Reading>, usize)> {
    if cardinal::is_label(tokens, at) {
        return None;
    }
    let (days, mut next) = day_numbers(tokens, at)?;
    next += usize::from(
        ['.', '-', '/'].iter().any(|&mark| tokens.has_mark(next, mark))
            || tokens.is_word(next, &["of"]),
    );
    next += 2 * usize::from(tokens.is_word(next, &["day"]) && tokens.is_word(next + 1, &["of"]));
    // "15.–17.01.2027" has its month in digits.
    let in_digits = tokens.digits(next).and_then(small).filter(|_| {
        days.len() == 2 && tokens.has_mark(at + 1, '.') && tokens.has_mark(next + 1, '.')
    });
    let (month, after) = month_name(tokens, next).or(in_digits.zip(Some(next + 2)))?;
    let (year, end) = year_after(tokens, after);
    let readings = days.into_iter().map(|day| Reading { year, month, day: Some(day) });
    // In "Pages: 8, March 21, 2027" the month has a day of its own.
    let is_taken = year == Year::Missing
        && day_number(tokens, after)
            .is_some_and(|(_, end)| year_after(tokens, end).0 != Year::Missing);
    (!is_taken && !is_coincidence(tokens, next, next, year)).then(|| (readings.collect(), end))
}

fn month_first(tokens: &Tokens, at: usize) -> Option<(Vec<Reading>, usize)> {
    let (month, after) = month_name(tokens, at)?;
    // "in March 8 pages are due" names no day.
    let may_have_day =
        !tokens.is_word(at.wrapping_sub(1), &["in", "im", "ende", "anfang", "mitte", "bis", "ab"]);
    let next = after + usize::from(tokens.is_word(after, &["the"]) || tokens.has_mark(after, '-'));
    let Some((days, next)) = may_have_day.then(|| day_numbers(tokens, next)).flatten() else {
        let (year, end) = year_after(tokens, after);
        return (year != Year::Missing).then(|| (vec![Reading { year, month, day: None }], end));
    };
    let (year, end) = year_after(tokens, next);
    let readings = days.into_iter().map(|day| Reading { year, month, day: Some(day) });
    (!is_coincidence(tokens, at, after, year)).then(|| (readings.collect(), end))
}
