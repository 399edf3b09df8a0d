//! The records of one line of plain text. A table's line is one record. Prose has one for each clause.

use std::ops::Range;

use smallvec::SmallVec;

use crate::text::is_conjunction;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It has three letters or more.
    Word,
    Count,
    Amount,
    /// A mark, or a short word such as "x".
    Other,
}

struct Token<'a> {
    start: usize,
    text: &'a str,
    kind: Kind,
}

/// Reports each record of a line that has so many `cells`. Together they cover it.
pub(super) fn clauses(
    text: &str,
    line: Range<usize>,
    cells: usize,
    mut report: impl FnMut(Range<usize>),
) {
    let own = text.get(line.clone()).unwrap_or_default();
    // No space need part the items of JSON or XML.
    let words = own.split_whitespace().flat_map(|word| word.split_inclusive(['}', '>']));
    let token = |word: &'_ str| word.as_ptr().addr() - text.as_ptr().addr();
    let tokens: SmallVec<[_; 16]> =
        words.map(|text| Token { start: token(text), text, kind: kind(text) }).collect();
    let mut last = tokens.iter().rev().filter(|token| token.kind != Kind::Other).take(2);
    let is_prose = cells == 1 && last.any(|token| token.kind == Kind::Word);
    let goes_on = |token: &Token, next: &Token| {
        let ends_clause =
            || token.text.ends_with([',', '.', '!', '?']) || is_conjunction(next.text);
        !(ends_item(token.text) || is_prose && ends_clause())
    };
    let mut start = line.start;
    let starts = tokens.chunk_by(goes_on).flat_map(repeats).skip(1);
    starts.chain([line.end]).for_each(|end| report(std::mem::replace(&mut start, end)..end));
}

/// It ends in a semicolon, or closes an object of JSON or an element with others inside it.
pub(in crate::evidence) fn ends_item(text: &str) -> bool {
    let closes = |(before, _): (&str, &str)| before.trim().is_empty() || before.ends_with('>');
    text.ends_with([';', '}']) || text.ends_with('>') && text.rsplit_once("</").is_some_and(closes)
}

fn kind(token: &str) -> Kind {
    let has_decimals = |pair: &[u8]| matches!(pair, [b'.' | b',', b'0'..=b'9']);
    let count = |(digits, letters), c: char| {
        (digits || c.is_numeric(), letters + usize::from(c.is_alphabetic()))
    };
    match token.chars().fold((false, 0), count) {
        (true, 0) if token.as_bytes().windows(2).any(has_decimals) => Kind::Amount,
        (true, 0) => Kind::Count,
        (_, 3..) => Kind::Word,
        _ => Kind::Other,
    }
}

/// Where the parts of a clause begin. It has several only if words and the same kinds of number take
/// turns throughout, as in `Tea 2.50 Cake 4.20` and `3 x Tea 5 x Cake`.
fn repeats(clause: &[Token]) -> SmallVec<[usize; 2]> {
    let is_word = |token: &Token| token.kind == Kind::Word;
    if clause.iter().filter(|it| is_word(it)).count() < 2 {
        return clause.iter().take(1).map(|token| token.start).collect();
    }
    let telling: SmallVec<[_; 16]> = clause.iter().filter(|it| it.kind != Kind::Other).collect();
    let words_lead = telling.first().is_some_and(|first| is_word(first));
    let parts = || telling.chunk_by(|a, b| is_word(a) == words_lead || is_word(b) != words_lead);
    let numbers = |part: &'_ [&Token]| -> SmallVec<[Kind; 8]> {
        part.iter().map(|token| token.kind).filter(|&kind| kind != Kind::Word).collect()
    };
    let first = parts().next().map(numbers);
    let is_alike =
        |part: &[&Token]| part.iter().any(|token| is_word(token)) && Some(numbers(part)) == first;
    let repeats = parts().skip(1).all(is_alike);
    let later = parts().skip(1).filter(|_| repeats).filter_map(|part| part.first().copied());
    clause.first().into_iter().chain(later).map(|token| token.start).collect()
}
