//! A currency's sign, code or name: `€`, `US$`, `Rs.`, `PLN`, "Swiss francs".

use super::currency_symbols;
use super::cursor::Cursor;
use super::figure::Currencies;
use super::language::Role;
use super::lexer::Gap;

/// The most tokens in a sign or name: `US$`, "New Zealand dollars".
const LONGEST: usize = 3;

/// Currencies whose prices have no decimals.
pub(super) const WITHOUT_CENTS: [&str; 9] =
    ["CLP", "HUF", "IDR", "IRR", "ISK", "JPY", "KRW", "PYG", "VND"];

/// By ISO 4217, the currencies whose minor unit is not a hundredth, after their decimals.
const DECIMALS: [(u32, &str); 2] = [
    (0, "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF"),
    (3, "BHD IQD JOD KWD LYD OMR TND"),
];

/// Whether a currency is counted in so many decimals. Forints have two, and are also counted whole.
pub(crate) fn has_decimals(code: &str, decimals: u32) -> bool {
    let listed = DECIMALS.iter().find(|(_, codes)| codes.contains(code));
    decimals == listed.map_or(2, |&(own, _)| own) || decimals == 0 && WITHOUT_CENTS.contains(&code)
}

/// The currency at `start`.
#[inline]
pub(super) fn at(start: Cursor<'_>) -> Option<(Currencies, Cursor<'_>)> {
    if start.may_be_currency() { sign_or_name(start) } else { None }
}

fn sign_or_name(start: Cursor<'_>) -> Option<(Currencies, Cursor<'_>)> {
    if let Some((sense, end)) = start.word(Role::Currency).filter(|_| in_two_parts(start).is_none())
    {
        let end = if start.text().len() <= 3 && end.continues_with(".") { end.next() } else { end };
        return Some((
            narrow(
                currency_symbols::of_sign(sense.sign)
                    .or_else(|| currency_symbols::of_noun(sense.sign))?,
                start,
            ),
            end,
        ));
    }
    if start.text().len() > 9 {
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

/// Whether the words before a code say that it is one: "Currency: TOP", "prices in RON".
pub(super) fn is_announced(code: Cursor, end: Cursor) -> bool {
    let is_filler = |at: &Cursor| at.is_mark(":=\"'.") || at.is(Role::Linking);
    let after_name = code.line_before().take(4).take_while(is_filler).last().unwrap_or(code);
    after_name.follows(Role::BeforeCode)
        || after_name.gap() == Gap::Tab && after_name.previous().is(Role::BeforeCode)
        || code.follows(Role::In) && !end.is_noun()
}

/// Whether a code is also a word, and stands among words: "TOP UP", "Cashier: RON".
pub(super) fn may_be_word(code: Cursor, end: Cursor) -> bool {
    let start = if code.previous().is_mark(":") { code.previous() } else { code };
    code.is(Role::LikeCode)
        && code.distance_to(end) == 1
        && code.setting().conventions.currency != Some(code.text())
        && (start.near().is_some() && start.previous().is_word()
            || end.skip("-").near().is_some_and(Cursor::is_word))
}

fn sign(at: Cursor) -> Option<Currencies> {
    let mut buffer = [0; 4];
    let as_mark =
        at.mark().and_then(|mark| currency_symbols::of_sign(mark.encode_utf8(&mut buffer)));
    as_mark.or_else(|| currency_symbols::of_sign(at.text()))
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
    Some((currency_symbols::of_sign(start.text_to(end)).or_else(code)?, end))
}

/// The currency that ends at `end`, in the same line, and where it starts.
#[inline]
pub(super) fn before(end: Cursor<'_>) -> Option<(Currencies, Cursor<'_>)> {
    let mut starts =
        std::iter::successors(Some(end.previous()), |at| Some(at.previous())).take(LONGEST);
    if starts.any(Cursor::may_be_currency) { ending_at(end) } else { None }
}

fn ending_at(end: Cursor<'_>) -> Option<(Currencies, Cursor<'_>)> {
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
    if codes.len() == 1 {
        return codes;
    }
    let is_nationality = |word: Cursor| word.is(Role::Nationality);
    if at.line_before().take(1).any(is_nationality)
        || at.next().rest_of_line().take(4).any(is_nationality)
    {
        return codes;
    }
    let only = |code: &str| {
        let letters = code.as_bytes().first_chunk::<3>();
        codes
            .iter()
            .rfind(|known| known.as_bytes().first_chunk() == letters)
            .map(std::slice::from_ref)
    };
    let local = at.setting().conventions.currency.and_then(only);
    local.or_else(|| only("GBP")).unwrap_or(codes)
}
