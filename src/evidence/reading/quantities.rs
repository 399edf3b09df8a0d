//! A number with what stands around it: a sign, a scale, a currency.

use super::tokens::{Gap, Tokens};
use super::{Decimal, Figure, Kind, Locale, cardinal, ranges, scales};
use crate::evidence::Mention;

const CURRENCIES: [&str; 17] = [
    "eur", "euro", "euros", "usd", "dollar", "dollars", "gbp", "pound", "pounds", "pfund", "chf",
    "franken", "jpy", "yen", "cad", "aud", "fr",
];
const CENTS: [&str; 5] = ["cent", "cents", "ct", "pence", "rappen"];
/// Words after which four digits are more likely a year than a count.
const BEFORE_YEAR: [&str; 22] = [
    "quartal",
    "in",
    "by",
    "bis",
    "until",
    "since",
    "seit",
    "ab",
    "jahr",
    "ende",
    "anfang",
    "mitte",
    "early",
    "late",
    "spring",
    "summer",
    "autumn",
    "fall",
    "winter",
    "frühjahr",
    "sommer",
    "herbst",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    None,
    Currency,
    Cents,
    Percent,
}

pub(in crate::evidence) struct Quantity {
    /// Each way to read it. There is none if it cannot be read, as "8½" cannot.
    pub(super) readings: Vec<Decimal>,
    /// It may be no number at all, like "eine". It counts only where nothing else does.
    pub(super) is_weak: bool,
    /// Even then it is too doubtful to state a value.
    pub(super) is_doubtful: bool,
    pub(super) unit: Unit,
    /// How many digits follow its last comma or point, and how many to show.
    pub(super) tail: usize,
    pub(super) shown_places: usize,
    pub(super) written: String,
}

impl Quantity {
    pub(super) fn new(readings: Vec<Decimal>) -> Self {
        let (unit, written) = (Unit::None, String::new());
        Self {
            readings,
            is_weak: false,
            is_doubtful: false,
            unit,
            tail: 0,
            shown_places: 0,
            written,
        }
    }

    pub(super) fn whole(value: i128) -> Self {
        Self::new(vec![Decimal::new(value, 0)])
    }

    pub(super) fn weakened(self) -> Self {
        Self { is_weak: self.unit == Unit::None, ..self }
    }

    pub(super) fn map(&mut self, change: impl Fn(Decimal) -> Option<Decimal>) {
        self.readings =
            self.readings.iter().map(|&n| change(n)).collect::<Option<_>>().unwrap_or_default();
    }

    pub fn mention(&self, value: Option<Decimal>) -> Mention {
        let places = self.shown_places;
        let all = || {
            self.readings.iter().map(|n| format!("{n:.places$}")).collect::<Vec<_>>().join(" or ")
        };
        match (self.readings.len(), value.is_some_and(|value| self.readings.contains(&value))) {
            (1, true) if self.is_doubtful => {
                Mention::Unclear(format!("\"{}\" may be no exact count", self.written))
            }
            (1, true) => Mention::Same,
            (_, true) => Mention::Unclear(format!("\"{}\" may be {}", self.written, all())),
            (1, false) => Mention::Other(all()),
            (_, false) => Mention::Other(self.written.clone()),
        }
    }
}

/// The quantities that may be a count, or an amount with so many decimals.
pub(in crate::evidence) fn numbers(figures: Vec<Figure>, decimals: Option<u32>) -> Vec<Quantity> {
    let quantity = |figure: Figure| {
        if let Kind::Quantity(quantity) = figure.kind { Some(quantity) } else { None }
    };
    let mut all: Vec<_> = figures.into_iter().filter_map(quantity).collect();
    let prefer = |all: &mut Vec<Quantity>, is_preferred: &dyn Fn(&Quantity) -> bool| {
        if all.iter().any(is_preferred) {
            all.retain(is_preferred);
        }
    };
    if let Some(decimals) = decimals {
        all.retain(|quantity| quantity.unit != Unit::Percent);
        // Beside "12.99" or "€ 13", the 3 of "3 x" is no amount.
        prefer(&mut all, &|quantity| quantity.unit != Unit::None || quantity.tail != 0);
        for quantity in &mut all {
            quantity.shown_places = decimals as usize;
            if quantity.unit == Unit::Cents {
                quantity.map(|cents| Some(cents.hundredth()));
            }
        }
    }
    prefer(&mut all, &|quantity| !quantity.is_weak);
    prefer(&mut all, &|quantity| {
        !(quantity.is_weak && (quantity.is_doubtful || quantity.readings.is_empty()))
    });
    all.retain(|quantity| !quantity.is_doubtful || decimals.is_none());
    all
}

/// Whether a word may stand inside a figure, or between the ends of a range.
pub(super) fn is_connective(word: &str) -> bool {
    matches!(
        word,
        "and"
            | "und"
            | "a"
            | "of"
            | "the"
            | "point"
            | "komma"
            | "minus"
            | "negative"
            | "grand"
            | "des"
            | "jahres"
    ) || [&ranges::LINKS[..], &ranges::HEDGES, &CURRENCIES]
        .iter()
        .any(|words| words.contains(&word))
        || scales::is_part(word)
}

/// Whether digits that hang on this word are still a number, as in "x3" and "EUR12".
pub(super) fn may_precede_digits(word: &str) -> bool {
    word == "x" || CURRENCIES.contains(&word)
}

pub(super) fn is_currency(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.mark(at), Some('€' | '$' | '£' | '¥')) || tokens.is_word(at, &CURRENCIES)
}

pub(super) fn read(
    tokens: &Tokens,
    at: usize,
    locale: Option<Locale>,
) -> Option<(Quantity, usize)> {
    let (mut quantity, mut end) = cardinal::read(tokens, at, locale)?;
    let before = at.wrapping_sub(1);
    end = scales::apply(tokens, at, end, &mut quantity);
    // The dash of "12,-" stands for no cents.
    let no_cents =
        (tokens.has_mark(end, ',') || tokens.has_mark(end, '.')) && tokens.has_mark(end + 1, '-');
    let leads_next =
        tokens.touches(end + 1) && tokens.digits(end + 1).is_some() && !tokens.touches(end);
    let same_line = |at| tokens.gap(at) != Gap::NewLine;
    if tokens.mark(end) == Some('%') || tokens.is_word(end, &["percent", "prozent"]) {
        quantity.unit = Unit::Percent;
    } else if tokens.is_word(end, &CENTS)
        || tokens.mark(end) == Some('¢')
        || (tokens.touches(end) && tokens.is_word(end, &["p", "c"]))
    {
        quantity.unit = Unit::Cents;
    } else if no_cents
        || (is_currency(tokens, end) && !leads_next && same_line(end))
        || (is_currency(tokens, before) && same_line(at))
    {
        quantity.unit = Unit::Currency;
        end = add_cents(tokens, end, &mut quantity, locale);
    }
    apply_sign(tokens, at, end, &mut quantity);
    let is_vague = tokens
        .is_word(before, &["few", "several", "couple", "many", "paar", "mehrere", "einige"])
        && tokens.word(at).and_then(scales::factor).is_some();
    if is_vague
        || tokens
            .is_word(end + usize::from(tokens.has_mark(end, '-')), &["odd", "something", "ish"])
    {
        quantity.is_doubtful = true;
    }
    let is_year = tokens
        .digits(at)
        .is_some_and(|d| d.len() == 4 && (d.starts_with("19") || d.starts_with("20")));
    if is_year
        && end == at + 1
        && (tokens.is_word(before, &BEFORE_YEAR) || tokens.is_word(at.wrapping_sub(2), &["q"]))
    {
        quantity = quantity.weakened();
    }
    if quantity.readings.len() != 1 || quantity.is_doubtful {
        quantity.written = tokens.written(at..end).chars().take(60).collect();
    }
    Some((quantity, end))
}

/// Takes in the rest of "12 euros and 50 cents". "12 Euro 50" may be that too, or two numbers.
fn add_cents(
    tokens: &Tokens,
    end: usize,
    quantity: &mut Quantity,
    locale: Option<Locale>,
) -> usize {
    let at = end + 1 + usize::from(tokens.is_word(end + 1, &["and", "und"]));
    let may_follow =
        quantity.tail == 0 && tokens.is_word(end, &CURRENCIES) && tokens.gap(at) == Gap::Narrow;
    let Some((cents, stop)) = may_follow.then(|| cardinal::read(tokens, at, locale)).flatten()
    else {
        return end;
    };
    let ([major], [minor]) = (quantity.readings.as_slice(), cents.readings.as_slice()) else {
        return end;
    };
    let is_cents = !cents.is_weak && minor.whole().is_some_and(|cents| cents < 100);
    let Some(sum) = major.plus(minor.hundredth()).filter(|_| is_cents) else { return end };
    if tokens.is_word(stop, &CENTS) {
        quantity.readings = vec![sum];
        stop + 1
    } else if at == end + 1 && !is_currency(tokens, stop) && tokens.mark(stop) != Some('%') {
        quantity.readings.push(sum);
        stop
    } else {
        end
    }
}

fn apply_sign(tokens: &Tokens, at: usize, end: usize, quantity: &mut Quantity) {
    let before = at.wrapping_sub(1);
    let sign = if is_currency(tokens, before) && tokens.touches(before) {
        before.wrapping_sub(1)
    } else {
        before
    };
    let opens = !tokens.touches(sign)
        || tokens.mark(sign.wrapping_sub(1)).is_some_and(|mark| "(:=€$£".contains(mark));
    let is_minus = tokens.mark(sign) == Some('-') && tokens.touches(sign.wrapping_add(1)) && opens;
    // A dash at the start of a line may be a bullet. Ledgers put the minus last.
    let is_bullet = is_minus
        && tokens.gap(sign) == Gap::NewLine
        && quantity.unit == Unit::None
        && quantity.tail == 0;
    let is_trailing = quantity.tail == 2 && tokens.has_mark(end, '-') && !tokens.touches(end + 1);
    // They also put a loss in brackets, where prose puts an aside.
    let is_bracketed = (tokens.mark(sign), tokens.mark(end)) == (Some('('), Some(')'))
        && quantity.tail == 2
        && (tokens.gap(sign) != Gap::Narrow || tokens.has_mark(sign.wrapping_sub(1), ':'));
    if is_bullet || is_trailing || is_bracketed {
        let negated: Vec<_> = quantity.readings.iter().filter_map(|n| n.times(-1)).collect();
        quantity.readings.extend(negated);
    } else if is_minus || tokens.is_word(sign, &["minus", "negative"]) {
        quantity.map(|n| n.times(-1));
    }
}
