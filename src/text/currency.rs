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

/// The currencies by the last word of their English names: "dollar", "peso".
static NOUNS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut nouns = HashMap::<_, Vec<_>>::default();
    for row in currencies() {
        let [name, _] = &row.names;
        nouns.entry(name.rsplit(' ').next().unwrap_or(name)).or_default().push(row.code);
    }
    nouns
});

/// The currency at `start`.
#[inline]
pub(super) fn at(start: Cursor<'_>) -> Option<(Currencies, Cursor<'_>)> {
    if start.is_digits() { None } else { sign_or_name(start) }
}

fn sign_or_name(start: Cursor<'_>) -> Option<(Currencies, Cursor<'_>)> {
    if let Some((sense, end)) = start.word(Role::Currency).filter(|_| in_two_parts(start).is_none())
    {
        let end = if start.text().len() <= 3 && end.continues_with(".") { end.next() } else { end };
        return Some((
            narrow(SIGNS.get(sense.sign).or_else(|| NOUNS.get(sense.sign))?, start),
            end,
        ));
    }
    if start.text().len() > 9 || start.mark().is_some_and(|mark| mark.is_ascii() && mark != '$') {
        return None;
    }
    let (codes, end) = in_two_parts(start).or_else(|| Some((sign(start)?, start.next())))?;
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

fn sign(at: Cursor) -> Option<Currencies> {
    let mut buffer = [0; 4];
    let as_mark = at.mark().and_then(|mark| SIGNS.get(&*mark.encode_utf8(&mut buffer)));
    as_mark.or_else(|| SIGNS.get(at.text())).map(Vec::as_slice)
}

/// Letters with a mark: `US$`, `$ US`, or a code before one of its signs, as in `CAD $`.
fn in_two_parts(start: Cursor<'_>) -> Option<(Currencies, Cursor<'_>)> {
    let second =
        start.next().near().filter(|at| !at.is_digits() && at.is_word() != start.is_word())?;
    let end = second.next();
    let code = || {
        sign(start).filter(|_| {
            start.is_word() && sign(second).is_some_and(|codes| codes.contains(&start.text()))
        })
    };
    Some((SIGNS.get(start.text_to(end)).map(Vec::as_slice).or_else(code)?, end))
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

/// `$` in Canada is the Canadian dollar, and a bare `£` is sterling outside the other pounds' lands.
fn narrow(codes: &'static [&'static str], at: Cursor) -> Currencies {
    let mut nearby = at.line_before().take(1).chain(at.next().rest_of_line().take(4));
    if codes.len() > 1 && nearby.any(|word| word.is(Role::Nationality)) {
        return codes;
    }
    let only = |code: &str| codes.iter().find(|&&known| known == code).map(std::slice::from_ref);
    let local = at.setting().conventions.currency.and_then(only);
    local.or_else(|| only("GBP")).unwrap_or(codes)
}
