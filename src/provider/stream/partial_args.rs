//! Writes the JSON of arguments that Vertex sends as values with paths.
//!
//! Values are written in the order in which they come. So `$.a` twice is a repeated key, which
//! decoding refuses, and no value replaces another.

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::draft::Budget;
use crate::provider::error::{BodyError, Read};

/// A path longer than this is refused before it is kept. No contract reads so deep a document.
const MAX_STEPS: usize = 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PartialArg<'a> {
    json_path: String,
    #[serde(borrow)]
    string_value: Option<&'a RawValue>,
    number_value: Option<&'a RawValue>,
    bool_value: Option<bool>,
    /// Its value is `null` or `"NULL_VALUE"`.
    #[serde(default, deserialize_with = "is_present")]
    null_value: bool,
    will_continue: Option<bool>,
}

fn is_present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    serde::de::IgnoredAny::deserialize(deserializer).map(|_| true)
}

#[derive(PartialEq)]
enum Segment {
    Key(String),
    Index(usize),
}

#[derive(Default)]
pub(super) struct Arguments {
    json: String,
    /// The path of the last value. Each object and list on it is still open.
    path: Vec<Segment>,
    /// The last value is a string that will continue.
    is_open: bool,
}

impl Arguments {
    pub fn take(&mut self, arg: &PartialArg, budget: &mut Budget) -> Read<()> {
        let path = segments(&arg.json_path).ok_or(BodyError::Malformed)?;
        let value = match (arg.string_value.or(arg.number_value), arg.bool_value) {
            (Some(json), _) => json.get(),
            (None, Some(true)) => "true",
            (None, Some(false)) => "false",
            (None, None) if arg.null_value => "null",
            (None, None) if self.is_open => r#""""#,
            (None, None) => return Err(BodyError::Malformed),
        };
        let before = self.json.len();
        if self.is_open && path == self.path {
            self.json.pop();
            self.json.push_str(value.strip_prefix('"').ok_or(BodyError::Malformed)?);
        } else if self.is_open {
            return Err(BodyError::Unfinished(None));
        } else {
            self.move_to(path)?;
            self.json.push_str(value);
        }
        self.is_open = arg.will_continue == Some(true) && value.starts_with('"');
        budget.spend(self.json.len() - before)
    }

    /// The arguments, if any value came.
    pub fn finish(mut self) -> Read<Option<String>> {
        if self.is_open {
            return Err(BodyError::Unfinished(None));
        }
        self.close(0);
        Ok(Some(self.json).filter(|json| !json.is_empty()))
    }

    /// Writes what stands between two values: from `$.a[0].x` to `$.a[1].y` that is `},{"y":`.
    fn move_to(&mut self, path: Vec<Segment>) -> Read<()> {
        let shared = self.path.iter().zip(&path).take_while(|(old, new)| old == new).count();
        let fork = shared.min(path.len().min(self.path.len()).saturating_sub(1));
        self.close(fork + 1);
        for (depth, segment) in path.iter().enumerate().skip(fork) {
            let sibling = self.path.get(depth).filter(|_| depth == fork);
            match (sibling, segment) {
                (None, Segment::Index(0)) => self.json.push('['),
                (None, Segment::Key(_)) => self.json.push('{'),
                (Some(Segment::Key(_)), Segment::Key(_)) => self.json.push(','),
                (Some(Segment::Index(last)), Segment::Index(next)) if last + 1 == *next => {
                    self.json.push(',');
                }
                _ => return Err(BodyError::Malformed),
            }
            if let Segment::Key(key) = segment {
                self.json.extend([Value::from(key.as_str()).to_string().as_str(), ":"]);
            }
        }
        self.path = path;
        Ok(())
    }

    /// Closes the objects and lists from `depth` on.
    fn close(&mut self, depth: usize) {
        let ending = |segment: &Segment| if matches!(segment, Segment::Key(_)) { '}' } else { ']' };
        self.json.extend(self.path.iter().skip(depth).rev().map(ending));
    }
}

/// Reads a path such as `$.lines[0]['unit price']`.
fn segments(path: &str) -> Option<Vec<Segment>> {
    let (mut rest, mut segments) = (path.strip_prefix('$')?, Vec::new());
    while !rest.is_empty() && segments.len() < MAX_STEPS {
        let segment;
        (segment, rest) = if let Some(name) = rest.strip_prefix('.') {
            let (key, rest) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
            (Segment::Key(key.into()), rest)
        } else if rest.starts_with("['") || rest.starts_with("[\"") {
            let (key, rest) = quoted(rest.get(1..)?)?;
            (Segment::Key(key), rest.strip_prefix(']')?)
        } else {
            let (index, rest) = rest.strip_prefix('[')?.split_once(']')?;
            (Segment::Index(index.parse().ok()?), rest)
        };
        segments.push(segment);
    }
    (rest.is_empty() && !segments.is_empty()).then_some(segments)
}

/// Reads a name in either kind of quotes, and gives what follows it. Its escapes are JSON's, and `\'`.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let (quote, mut json) = (chars.next()?, String::from('"'));
    loop {
        match chars.next()? {
            c if c == quote => break,
            '"' => json.push_str("\\\""),
            '\\' => match chars.next()? {
                '\'' => json.push('\''),
                c => json.extend(['\\', c]),
            },
            c => json.push(c),
        }
    }
    Some((serde_json::from_str(&(json + "\"")).ok()?, chars.as_str()))
}
