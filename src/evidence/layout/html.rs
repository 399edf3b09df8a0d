//! The tags, comments and entities of HTML. Other angle brackets, as in `Jo <jo@example.org>`, are text.

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use smol_str::SmolStr;

use super::markup::{Mark, Marks};
use super::table::Span;

const BLOCKS: &str = "address article aside blockquote body br caption center dd details div dl dt \
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html legend li main nav ol \
    option p pre section select summary ul";
/// `sup` and `sub` stay in the text, where the reader of figures doubts `12<sup>50</sup>`.
const STYLES: &str = "a abbr b bdi bdo big button cite code col colgroup em font head i img input \
    ins kbd label link mark meta nobr o:p q samp small span strong tbody tfoot thead time tt u var wbr";
const UNSEEN: &str = "del s script strike style template title";
/// These have no end tag, and so hide nothing.
const EMPTY: &str = "br col hr img input link meta wbr";
const UNSEEN_STYLES: [&str; 3] = ["display:none", "visibility:hidden", "line-through"];

/// The bounds that the standard gives to `colspan` and `rowspan`.
const LARGEST_SPAN: Span = Span { columns: 1000, rows: 65534 };
const LONGEST_ENTITY: usize = 34;

pub(super) fn marks(text: &str) -> Marks {
    let mut marks = Marks::new();
    if has_tags(text) {
        push_tags(text, &mut marks);
    }
    for start in memchr::memchr_iter(b'&', text.as_bytes()) {
        marks.extend(entity(text, start));
    }
    marks
}

/// Whether it has an end tag, a comment or a `<br>`. In "if a<b and c>d" there is none.
pub(super) fn has_tags(text: &str) -> bool {
    memchr::memchr_iter(b'<', text.as_bytes()).any(|at| {
        let rest = text.get(at + 1..).unwrap_or_default();
        let (tag, is_end) = rest.strip_prefix('/').map_or((rest, false), |tag| (tag, true));
        let length = tag.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let name = tag.get(..length).unwrap_or_default().as_bytes();
        let is_known = || is_one_of(UNSEEN, name) || mark_of(name, None).is_some();
        rest.starts_with("!--") || is_end && is_known() || is_one_of("br tr", name)
    })
}

fn push_tags(text: &str, marks: &mut Marks) {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    // The element that hides its content: its name, its start, and how many of its kind are open.
    let mut unseen = None::<(Vec<u8>, usize, usize)>;
    for token in Tokenizer::new_with_emitter(text, emitter).flatten() {
        match (token, &mut unseen) {
            (Token::StartTag(tag), Some((name, _, depth))) => {
                *depth += usize::from(*tag.name == *name)
            }
            (Token::EndTag(tag), Some((name, start, depth))) => {
                *depth -= usize::from(*tag.name == *name);
                if *depth == 0 {
                    marks.push((*start..tag.span.end, Mark::Text(" ".into())));
                    unseen = None;
                }
            }
            (_, Some(_)) => {}
            (Token::StartTag(tag), _) if is_unseen(&tag) => {
                // A cell that is struck out still takes its column.
                let mark = mark_of(&tag.name, Some(&tag));
                marks.extend(mark.map(|mark| (tag.span.start..tag.span.start, mark)));
                unseen = Some((tag.name.0, tag.span.start, 1));
            }
            (Token::StartTag(tag), _) => {
                let mark = mark_of(&tag.name, Some(&tag));
                marks.extend(mark.map(|mark| (tag.span.start..tag.span.end, mark)));
            }
            (Token::EndTag(tag), _) => {
                marks.extend(mark_of(&tag.name, None).map(|it| (tag.span.start..tag.span.end, it)));
            }
            (Token::Comment(it), _) => marks.push((it.span.start..it.span.end, Mark::Style)),
            (Token::Doctype(it), _) => marks.push((it.span.start..it.span.end, Mark::Style)),
            _ => {}
        }
    }
    marks.extend(unseen.map(|(_, start, _)| (start..text.len(), Mark::Style)));
}

/// `start` is `None` for an end tag.
fn mark_of(name: &[u8], start: Option<&StartTag<usize>>) -> Option<Mark> {
    if is_one_of("td th", name) {
        let Some(tag) = start else { return Some(Mark::EndOfCell) };
        let count = |name, most| attribute(tag, name).trim().parse().unwrap_or(1).clamp(1, most);
        let span = Span {
            columns: count("colspan", LARGEST_SPAN.columns),
            rows: count("rowspan", LARGEST_SPAN.rows),
        };
        return Some(Mark::Cell { span, is_heading: name == b"th" });
    }
    [("tr", Mark::Row), ("table", Mark::Table), (STYLES, Mark::Style), (BLOCKS, Mark::Break)]
        .into_iter()
        .find_map(|(names, mark)| is_one_of(names, name).then_some(mark))
}

fn is_unseen(tag: &StartTag<usize>) -> bool {
    let is_styled_away = || {
        let style = attribute(tag, "style").replace(char::is_whitespace, "").to_ascii_lowercase();
        UNSEEN_STYLES.iter().any(|unseen| style.contains(unseen))
    };
    let is_hidden = || tag.attributes.contains_key(b"hidden".as_slice()) || is_styled_away();
    is_one_of(UNSEEN, &tag.name)
        || !tag.attributes.is_empty() && is_hidden() && !is_one_of(EMPTY, &tag.name)
}

fn attribute<'t>(tag: &'t StartTag<usize>, name: &str) -> &'t str {
    let value = tag.attributes.get(name.as_bytes());
    value.and_then(|value| str::from_utf8(&value.value).ok()).unwrap_or_default()
}

fn is_one_of(names: &str, name: &[u8]) -> bool {
    names.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// Only an entity with its semicolon counts, so that `?a=1&copy=2` stays a URL.
fn entity(text: &str, start: usize) -> Option<(Range<usize>, Mark)> {
    let rest = text.as_bytes().get(start + 1..)?.iter().take(LONGEST_ENTITY);
    let name = rest.take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'#').count();
    let bytes = start..start + name + 2;
    let written = text.get(bytes.clone()).filter(|written| written.ends_with(';'))?;
    let shown: SmolStr = Tokenizer::new(written).flatten().find_map(|token| match token {
        Token::String(text) => Some(String::from_utf8_lossy(&text.value).into()),
        _ => None,
    })?;
    // `&notes;` is no entity, though it begins as one does.
    (shown.chars().count() <= 2 && shown != written).then_some((bytes, Mark::Text(shown)))
}
