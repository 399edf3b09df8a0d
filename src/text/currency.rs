//! A currency's sign, code or name: `€`, `US$`, `Rs.`, `PLN`, "Swiss francs".

use std::sync::LazyLock;

use foldhash::HashMap;

use super::currencies::currencies;
use super::cursor::Cursor;
use super::figure::Currencies;
use super::language::Role;
use super::lexer::Gap;

/// The most tokens in a sign or name: `US$`, "New Zealand dollars".
const LONGEST: usize = 3;

/// Signs in everyday use that CLDR gives to fewer currencies than use them, or lacks.
const FURTHER_SIGNS: [(&str, &str); 13] = [
    ("Rs", "INR PKR LKR NPR MUR"),
    ("RS", "INR PKR LKR NPR MUR"),
    ("Fr", "CHF"),
    ("C$", "CAD"),
    ("S$", "SGD"),
    ("TL", "TRY"),
    ("円", "JPY"),
    ("元", "CNY TWD"),
    ("원", "KRW"),
    ("руб", "RUB BYN"),
    ("р", "RUB BYN"),
    ("đ", "VND"),
    ("Rm", "MYR"),
];

/// Currencies whose prices have no decimals.
pub(super) const WITHOUT_CENTS: [&str; 9] =
    ["CLP", "HUF", "IDR", "IRR", "ISK", "JPY", "KRW", "PYG", "VND"];

static SIGNS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut signs = HashMap::<_, Vec<_>>::default();
    let listed = currencies()
        .iter()
        .flat_map(|row| row.signs.iter().chain([&row.code]).map(|sign| (*sign, row.code)));
    let further =
        FURTHER_SIGNS.iter().flat_map(|(sign, codes)| codes.split(' ').map(|code| (*sign, code)));
    for (sign, code) in listed.chain(further) {
        let codes = signs.entry(sign.trim_end_matches('.')).or_default();
        if !codes.contains(&code) {
            codes.push(code);
        }
    }
    signs
});

/// The currency at `start`.
pub(super) fn at(start: Cursor<'_>) -> Option<(Currencies, Cursor<'_>)> {
    if let Some((sense, end)) = start.word(Role::Currency) {
        let end = if start.text().len() <= 3 && end.continues_with(".") { end.next() } else { end };
        return Some((narrow(SIGNS.get(sense.sign)?, start), end));
    }
    if start.is_digits()
        || start.text().len() > 9
        || start.mark().is_some_and(|mark| mark.is_ascii() && mark != '$')
    {
        return None;
    }
    let (one, two) = (start.next(), start.next().next());
    let is_pair = one.touches() && !one.is_digits() && one.is_word() != start.is_word();
    let pair = is_pair.then(|| SIGNS.get(start.text_to(two))).flatten().map(|codes| (codes, two));
    let (codes, end) = pair.or_else(|| Some((SIGNS.get(start.text())?, one)))?;
    let (text, codes) = (start.text_to(end), narrow(codes, start));
    // `R` and `K` are money only where they are the local sign.
    let is_local = matches!(codes, [only] if Some(*only) == start.setting().conventions.currency);
    if text.len() == 1 && start.is_word() && !is_local {
        return None;
    }
    // The dot of `Rs. 45` belongs to the sign.
    let has_dot = start.is_word()
        && end.past(".").is_some_and(|after| after.is_digits() && after.gap() <= Gap::Space);
    Some((codes, if has_dot && !start.previous().is_digits() { end.next() } else { end }))
}

/// The currency that ends at `end`, in the same line, and where it starts.
pub(super) fn before(end: Cursor<'_>) -> Option<(Currencies, Cursor<'_>)> {
    let ending_here = |start| {
        at(start)
            .filter(|&(_, after)| start.distance_to(after) == start.distance_to(end))
            .map(|(codes, _)| (codes, start))
    };
    end.within(Gap::Wide)?
        .line_before()
        .take(LONGEST)
        .take_while(|at| !at.is_digits())
        .filter_map(ending_here)
        .last()
}

/// Whether these letters are an ISO code.
pub(super) fn is_code(text: &str) -> bool {
    SIGNS.get(text).is_some_and(|codes| codes.contains(&text))
}

/// `$` in Canada is the Canadian dollar, and a bare `£` is sterling outside the other pounds' lands.
fn narrow(codes: &'static [&'static str], at: Cursor) -> Currencies {
    let only = |code: &str| codes.iter().find(|&&known| known == code).map(std::slice::from_ref);
    let local = at.setting().conventions.currency.and_then(only);
    local.or_else(|| only("GBP")).unwrap_or(codes)
}
