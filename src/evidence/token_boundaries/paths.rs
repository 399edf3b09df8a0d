//! Where a file's path starts and ends. `/tmp` is no part of `~/tmp`, and `/` none of `/home/jo`.

use std::ops::Range;

use super::split;
use crate::text::chars::is_unspaced;

/// Characters that are looked at on each side of an edge.
const LONGEST_PATH: usize = 256;

const SLASHES: [char; 2] = ['/', '\\'];

/// Whether a stretch of the text begins or ends inside a path. It may leave out a last slash.
pub(super) fn cuts_path(text: &str, part: &Range<usize>) -> bool {
    let (before, value, _) = split(text, part.clone());
    // `build/` does not state `/`.
    let follows_name =
        value.starts_with('/') && before.ends_with(|c| is_inside(c) && !":*".contains(c));
    let cuts = |at: usize, is_end: bool| {
        path_around(text, at).is_some_and(|path| {
            let left_out = text.get(at..path.end).unwrap_or_default();
            path.start < at
                && at < path.end
                && !(is_end
                    && value.contains(char::is_alphanumeric)
                    && matches!(left_out, "/" | "\\"))
        })
    };
    follows_name || cuts(part.start, false) || cuts(part.end, true)
}

/// The path that begins before an offset and touches it, without the punctuation of its sentence.
fn path_around(text: &str, at: usize) -> Option<Range<usize>> {
    let (before, _, after) = split(text, at..at);
    let length = |c: char| is_inside(c).then(|| c.len_utf8());
    let start = at - before.chars().rev().take(LONGEST_PATH).map_while(length).sum::<usize>();
    let end = at + after.chars().take(LONGEST_PATH).map_while(length).sum::<usize>();
    let run = split(text, start..end).1;
    if start == at || !run.bytes().any(|byte| matches!(byte, b'/' | b'\\' | b'.')) {
        return None;
    }
    // Markdown's bold, and a label with no space after it: `path:/tmp`.
    let bold = run.strip_prefix("**").and_then(|rest| rest.split_once("**")).map(|(path, _)| path);
    let (start, run) = bold.map_or((start, run), |path| (start + 2, path));
    let labelled = run.split_once(':').filter(|(label, path)| {
        label.len() > 1 && label.chars().all(char::is_alphabetic) && !path.starts_with("//")
    });
    let (start, run) =
        labelled.map_or((start, run), |(label, path)| (start + label.len() + 1, path));
    if !is_path(run) {
        return None;
    }
    let (before, _, rest) = split(text, start..start);
    let quote = before.chars().next_back().filter(|c| matches!(c, '"' | '\'' | '`'));
    let closing = quote.and_then(|quote| {
        let mut line = rest.char_indices().take(LONGEST_PATH).take_while(|(_, c)| *c != '\n');
        line.find(|(_, c)| *c == quote).map(|(length, _)| length)
    });
    let is_parent = run.ends_with("/..") || run.ends_with("/.");
    let plain = if is_parent { run } else { run.trim_end_matches(['.', ':', '!', '?']) };
    // In `My\ Documents` the space belongs to the path.
    let has_escape = run.ends_with('\\') && run.contains('/');
    Some(
        start..start + closing.unwrap_or(plain.len() + 2 * usize::from(has_escape)).min(rest.len()),
    )
}

/// `/etc`, `~/tmp`, `../a`, `C:\Temp`, `$HOME/a`, `.env`, `*.log` and `logs/*`.
fn is_path(run: &str) -> bool {
    let has_slash = run.contains(SLASHES);
    match run.as_bytes() {
        [b'/', _, ..] | [b'\\', b'\\', ..] | [b'*', b'.', _, ..] => true,
        [b'.' | b'~', b'/' | b'\\', ..] | [b'.', b'.', b'/' | b'\\', ..] => true,
        [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
        [b'.', letter, ..] => letter.is_ascii_lowercase(),
        [b'~' | b'$' | b'%', letter, ..] => {
            has_slash && (letter.is_ascii_alphabetic() || *letter == b'{')
        }
        _ => run.contains("/*") || run.contains("/../"),
    }
}

fn is_inside(c: char) -> bool {
    c.is_ascii_alphanumeric()
        || "/\\.~$%*_-+@:!?{}".contains(c)
        || c.is_alphanumeric() && !is_unspaced(c)
}
