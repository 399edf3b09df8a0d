//! A number with what stands around it: a sign, a scale, a currency.

use std::ops::Range;

use super::tokens::{Gap, Tokens};
use super::{Decimal, Figure, Kind, Locale, digits, words};
use crate::evidence::Mention;

const CURRENCIES: [&str; 17] = [
    "eur", "euro", "euros", "usd", "dollar", "dollars", "gbp", "pound", "pounds", "pfund", "chf",
    "franken", "jpy", "yen", "cad", "aud", "fr",
];
const CENTS: [&str; 5] = ["cent", "cents", "ct", "pence", "rappen"];
const RANGES: [&str; 5] = ["to", "bis", "or", "oder", "through"];
const ARTICLES: [&str; 6] = ["ein", "eine", "einen", "einem", "einer", "eines"];
/// Nouns after which the German article is a count.
const UNITS: [&str; 16] = [
    "seite",
    "unterseite",
    "stück",
    "exemplar",
    "person",
    "nacht",
    "tag",
    "woche",
    "monat",
    "jahr",
    "stunde",
    "minute",
    "euro",
    "einzige",
    "einziges",
    "einzigen",
];
/// Words after which four digits are more likely a year than a count.
const BEFORE_YEAR: [&str; 21] = [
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
enum Unit {
    None,
    Currency,
    Cents,
    Percent,
}

pub(in crate::evidence) struct Quantity {
    /// Each way to read it. There is none if it cannot be read, as "8½" cannot.
    readings: Vec<Decimal>,
    /// It may be no number at all, like "eine". It counts only where nothing else does.
    is_weak: bool,
    /// Even then it is too doubtful to state a value.
    is_doubtful: bool,
    unit: Unit,
    /// How many digits follow its last comma or point, and how many to show.
    tail: usize,
    shown_places: usize,
    written: String,
}

impl Quantity {
    fn new(readings: Vec<Decimal>) -> Self {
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

    fn whole(value: i128) -> Self {
        Self::new(vec![Decimal::new(value, 0)])
    }

    pub(super) fn weakened(self) -> Self {
        Self { is_weak: self.unit == Unit::None, ..self }
    }

    fn map(&mut self, change: impl Fn(Decimal) -> Option<Decimal>) {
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
                Mention::Unclear(format!("\"{}\" may not be a count", self.written))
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
    all.retain(|quantity| !quantity.is_doubtful || decimals.is_none());
    all
}

pub(super) fn is_connective(word: &str) -> bool {
    const OTHERS: [&str; 12] = [
        "and", "und", "a", "of", "the", "point", "komma", "half", "halbes", "dozen", "dutzend",
        "mio",
    ];
    [&OTHERS[..], &RANGES, &CURRENCIES].iter().any(|words| words.contains(&word))
}

/// Whether digits that hang on this word are still a number, as in "x3" and "EUR12".
pub(super) fn may_precede_digits(word: &str) -> bool {
    word == "x" || CURRENCIES.contains(&word)
}

fn is_currency(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.mark(at), Some('€' | '$' | '£' | '¥')) || tokens.is_word(at, &CURRENCIES)
}

pub(super) fn read(
    tokens: &Tokens,
    at: usize,
    locale: Option<Locale>,
) -> Option<(Quantity, usize)> {
    let (mut quantity, mut end) = bare(tokens, at, locale)?;
    let before = at.wrapping_sub(1);
    end = add_fraction(tokens, end, &mut quantity);
    if let Some(factor) = tokens.word(end).and_then(|word| scale(word, tokens.touches(end))) {
        quantity.map(|n| n.times(factor));
        (quantity.is_weak, quantity.is_doubtful) = (false, false);
        end += 1 + usize::from(tokens.has_mark(end + 1, '.') && is_currency(tokens, end + 2));
    }
    // The dash of "12,-" stands for no cents.
    let no_cents =
        (tokens.has_mark(end, ',') || tokens.has_mark(end, '.')) && tokens.has_mark(end + 1, '-');
    let leads_next =
        tokens.touches(end + 1) && tokens.digits(end + 1).is_some() && !tokens.touches(end);
    let same_line = |at| tokens.gap(at) != Gap::NewLine;
    if tokens.mark(end) == Some('%') || tokens.is_word(end, &["percent", "prozent"]) {
        quantity.unit = Unit::Percent;
    } else if tokens.is_word(end, &CENTS) {
        quantity.unit = Unit::Cents;
    } else if no_cents
        || (is_currency(tokens, end) && !leads_next && same_line(end))
        || (is_currency(tokens, before) && same_line(at))
    {
        quantity.unit = Unit::Currency;
        end = add_cents(tokens, end, &mut quantity, locale);
    }
    apply_sign(tokens, at, end, &mut quantity);
    let is_year = tokens
        .digits(at)
        .is_some_and(|d| d.len() == 4 && (d.starts_with("19") || d.starts_with("20")));
    if is_year && end == at + 1 && tokens.is_word(before, &BEFORE_YEAR) {
        quantity = quantity.weakened();
    }
    if quantity.readings.len() != 1 || quantity.is_doubtful {
        quantity.written = tokens.written(at..end).chars().take(60).collect();
    }
    Some((quantity, end))
}

/// A cardinal number in digits or words.
fn bare(tokens: &Tokens, at: usize, locale: Option<Locale>) -> Option<(Quantity, usize)> {
    let before = at.wrapping_sub(1);
    if let Some(digits::Digits { readings, tail, end }) = digits::read(tokens, at, locale) {
        let suffix = tokens.word(end).filter(|_| tokens.touches(end));
        let mut quantity = Quantity { tail, ..Quantity::new(readings) };
        // "2nd" and "3D" are no counts, but they are digits that a reader would notice.
        if suffix.is_some_and(|s| ["st", "nd", "rd", "th", "te", "ten", "ter", "d"].contains(&s)) {
            quantity = Quantity { is_weak: true, ..Quantity::new(Vec::new()) };
            return Some((quantity, end + 1));
        }
        return Some((quantity, end));
    }
    let word = tokens.word(at)?;
    let is_dozen = |at| tokens.is_word(at, &["dozen", "dutzend"]);
    match word {
        "half" if is_dozen(at + 2) => return Some((Quantity::whole(6), at + 3)),
        "halbes" | "half" if is_dozen(at + 1) => return Some((Quantity::whole(6), at + 2)),
        "dozen" | "dutzend" => return Some((Quantity::whole(12), at + 1)),
        "single" => return Some((Quantity::whole(1).weakened(), at + 1)),
        "acht" if tokens.is_word(before, &["außer", "ausser", "gib", "gebt"]) => return None,
        _ => {}
    }
    let spelled = words::read(tokens, at);
    if ARTICLES.contains(&word) && spelled.as_ref().is_none_or(|spelled| spelled.end == at + 1) {
        let is_count = tokens.is_word(at + 1, &UNITS) || tokens.is_word(before, &["nur", "genau"]);
        return Some((
            Quantity { is_doubtful: !is_count, ..Quantity::whole(1).weakened() },
            at + 1,
        ));
    }
    let spelled = spelled.filter(|spelled| !spelled.is_ordinal)?;
    let mut quantity = Quantity::whole(spelled.value);
    if spelled.and_a_half {
        quantity.map(|n| n.plus(Decimal::new(5, 1)));
    }
    let is_pronoun = tokens
        .is_word(before, &["no", "the", "this", "that", "which", "any", "new", "old"])
        || tokens.is_word(at + 1, &["of", "another", "that", "with"])
        || (tokens.touches(at) && tokens.mark(before) == Some('-'));
    if word == "one" && spelled.end == at + 1 && is_pronoun {
        quantity = Quantity { is_doubtful: true, ..quantity.weakened() };
    }
    Some((quantity, spelled.end))
}

/// Takes in "and a half" and "point five".
fn add_fraction(tokens: &Tokens, end: usize, quantity: &mut Quantity) -> usize {
    if tokens.is_word(end, &["and"])
        && tokens.is_word(end + 1, &["a"])
        && tokens.is_word(end + 2, &["half"])
    {
        quantity.map(|n| n.plus(Decimal::new(5, 1)));
        return end + 3;
    }
    match tokens.is_word(end, &["point", "komma"]).then(|| words::read(tokens, end + 1)).flatten() {
        Some(fraction) => {
            quantity.readings.clear();
            fraction.end
        }
        None => end,
    }
}

fn scale(word: &str, touches: bool) -> Option<i128> {
    Some(match word {
        "dozen" | "dutzend" => 12,
        "hundred" | "hundert" => 100,
        "k" if touches => 1_000,
        "thousand" | "tausend" | "tsd" | "teur" => 1_000,
        "million" | "millionen" | "mio" => 1_000_000,
        "milliarde" | "milliarden" | "mrd" | "bn" | "billion" => 1_000_000_000,
        _ => return None,
    })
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
    let Some((cents, stop)) = may_follow.then(|| bare(tokens, at, locale)).flatten() else {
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
    if is_bullet || is_trailing {
        let negated: Vec<_> = quantity.readings.iter().filter_map(|n| n.times(-1)).collect();
        quantity.readings.extend(negated);
    } else if is_minus || tokens.is_word(sign, &["minus"]) {
        quantity.map(|n| n.times(-1));
    }
}

/// Whether the tokens between two quantities make them the ends of a range, or alternatives. If so,
/// what marks one as an amount marks the other too.
pub(super) fn form_range(
    tokens: &Tokens,
    between: Range<usize>,
    low: &mut Quantity,
    high: &mut Quantity,
) -> bool {
    let mut links = between.clone().filter(|&at| !is_currency(tokens, at));
    let (Some(link), None) = (links.next(), links.next()) else { return false };
    let is_tight = tokens.touches(link) && tokens.touches(link + 1);
    // In "2 - 12,99 €" the dash only separates columns.
    let is_alike = low.tail == high.tail && tokens.gap(link) == Gap::Narrow;
    let is_between = tokens.is_word(link, &["and", "und"])
        && (2..=4)
            .any(|back| tokens.is_word(between.start.wrapping_sub(back), &["between", "zwischen"]));
    let is_range = match tokens.mark(link) {
        Some('-') => is_tight || is_alike,
        Some('/') => is_tight,
        _ => (is_between || tokens.is_word(link, &RANGES)) && !high.is_weak,
    };
    if is_range {
        (low.is_weak, high.is_weak) = (false, false);
        match (low.unit, high.unit) {
            (Unit::None, unit) => low.unit = unit,
            (unit, Unit::None) => high.unit = unit,
            _ => {}
        }
    }
    is_range
}
