//! What Markdown hides or parts: pipe tables, struck-out text, bold text and escapes.
//!
//! A full parser would also reflow indented lines and lists, and so lose the columns of plain text.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem};

use super::markup::{Mark, Marks};
use super::plain::lines;
use super::table::Span;

/// How far the word around a backslash is followed.
const LONGEST_WORD: usize = 64;

pub(super) fn marks(text: &str) -> Marks {
    let (mut marks, bytes) = (Marks::new(), text.as_bytes());
    marks.extend(memchr_iter(b'\\', bytes).filter_map(|at| escape(text, at)));
    for (open, close) in pairs(text, "~~") {
        marks.push((open.start..close.end, Mark::Text(" ".into())));
    }
    for (open, close) in pairs(text, "**") {
        marks.extend([(open, Mark::Style), (close, Mark::Style)]);
    }
    if memchr(b'|', bytes).is_some() {
        let lines: Vec<_> = lines(text, 0..text.len()).collect();
        let has_bar = |(_, line): &(usize, &str)| line.contains('|');
        for run in lines.chunk_by(|a, b| has_bar(a) && has_bar(b)) {
            push_table(run, &mut marks);
        }
    }
    marks
}

/// `\_` is an escape, unless its word is a path such as `C:\_old` or `src\_old\new`.
fn escape(text: &str, at: usize) -> Option<(Range<usize>, Mark)> {
    let (before, rest) = text.as_bytes().split_at_checked(at)?;
    let mark = *rest.get(1)?;
    let ends_number = mark == b'.' && before.last().is_some_and(u8::is_ascii_digit);
    let is_inside = |byte: &&u8| !byte.is_ascii_whitespace();
    let lead = before.iter().rev().take(LONGEST_WORD).take_while(is_inside).count();
    let tail = rest.iter().take(LONGEST_WORD).take_while(is_inside).count();
    let is_path = || {
        text.as_bytes().get(at - lead..at + tail).unwrap_or_default().windows(2).any(|pair| {
            matches!(pair, [b':' | b'\\', b'\\'] | [b'\\', b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z'])
        }) || before.ends_with(b".") && lead <= 2
    };
    ((b"_*|#[]$~<>&!()+-".contains(&mark) || ends_number) && !is_path())
        .then(|| (at..at + 2, Mark::Text(char::from(mark).to_string().into())))
}

/// Each pair of delimiters around some text in one paragraph. `**** 1234`, `2**8` and `src/**/*.rs` have none.
fn pairs(text: &str, delimiter: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let (mut pairs, mut open) = (Vec::new(), None::<Range<usize>>);
    let is_gap = |c: char| c.is_whitespace() || c == '/' || delimiter.contains(c);
    for at in memmem::find_iter(text.as_bytes(), delimiter) {
        let own = at..at + delimiter.len();
        let before = text.get(..own.start).and_then(|text| text.chars().next_back());
        let after = text.get(own.end..).and_then(|text| text.chars().next());
        let is_in_paragraph = |open: &Range<usize>| {
            lines(text, open.end..at).skip(1).all(|(_, line)| !line.trim().is_empty())
        };
        match open.take().filter(is_in_paragraph) {
            Some(open) if !before.is_none_or(is_gap) => pairs.push((open, own)),
            _ => {
                let is_inside = before.is_some_and(|c| {
                    c.is_alphanumeric() && delimiter == "**" || is_gap(c) && !c.is_whitespace()
                });
                open = (!is_inside && !after.is_none_or(is_gap)).then_some(own);
            }
        }
    }
    pairs
}

/// Lines with bars are a table if a rule stands below the first, or if each begins with a bar.
fn push_table(lines: &[(usize, &str)], marks: &mut Marks) {
    let is_rule = |line: &str| line.contains('-') && line.chars().all(|c| "|-:+= \t".contains(c));
    let is_framed = lines.iter().all(|(_, line)| line.trim_start().starts_with('|'));
    if !is_framed && !lines.get(1).is_some_and(|(_, line)| is_rule(line)) {
        return;
    }
    let cell = || Mark::Cell { span: Span::ONE, is_heading: false };
    for (number, &(start, line)) in lines.iter().enumerate() {
        let end = start + line.len();
        if number == 0 {
            marks.push((start..start, Mark::Table));
        }
        if is_rule(line) {
            marks.push((start..end, Mark::Text("".into())));
            continue;
        }
        if !line.trim_start().starts_with('|') {
            marks.push((start..start, cell()));
        }
        for at in memchr_iter(b'|', line.as_bytes()) {
            let is_last = at + 1 == line.trim_end().len();
            marks
                .push((start + at..start + at + 1, if is_last { Mark::EndOfCell } else { cell() }));
        }
        marks.push((end..end, Mark::Row));
    }
    marks.extend(lines.last().map(|(at, line)| (at + line.len()..at + line.len(), Mark::Table)));
}
