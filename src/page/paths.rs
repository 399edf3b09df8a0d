//! Paths in a space that does not grow with their length.
//!
//! A response spells a key once, however many values stand below it. Whatever stores or prints each
//! value's whole path takes far more room than the response has bytes.

use foldhash::HashMap;

use crate::rejection::{Pointer, Segment};
use crate::text::chars::is_hazard;

/// About the bytes of markup around one segment of a path.
const SEGMENT_BYTES: usize = 16;

/// Bytes that an output may spend on each thing that it repeats, such as paths or passages. No
/// ordinary response comes near it.
pub(crate) fn room_for(response_bytes: usize) -> usize {
    (128 << 10) + 3 * response_bytes
}

/// Gives each path a number, and equal paths the same. The empty path is [`Self::ROOT`].
#[derive(Default)]
pub(crate) struct PathNumbers<'a> {
    children: HashMap<(usize, Child<'a>), usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Child<'a> {
    Index(usize),
    Key(&'a str),
}

impl<'a> Child<'a> {
    fn of(segment: &'a Segment) -> Self {
        match segment {
            Segment::Index(index) => Self::Index(*index),
            Segment::Key { name, .. } => segment.index().map_or(Self::Key(name), Self::Index),
        }
    }
}

impl<'a> PathNumbers<'a> {
    pub const ROOT: usize = 0;

    pub fn insert(&mut self, path: &'a Pointer) -> usize {
        self.insert_segments(&path.0)
    }

    pub fn insert_segments(&mut self, path: &'a [Segment]) -> usize {
        path.iter().fold(Self::ROOT, |parent, segment| {
            let next = self.children.len() + 1;
            *self.children.entry((parent, Child::of(segment))).or_insert(next)
        })
    }

    /// The number of a path one step longer, if an inserted path starts with it.
    pub fn child(&self, parent: usize, segment: &Segment) -> Option<usize> {
        self.children.get(&(parent, Child::of(segment))).copied()
    }
}

/// The path if it prints in about `room` bytes. Otherwise its start and its end, with `…` for the rest.
pub(crate) fn shortened(path: &[Segment], room: usize) -> Pointer {
    if fitting(path.iter().cloned(), room).len() == path.len() {
        return Pointer(path.to_vec());
    }
    let cut = |segment: &Segment| match segment {
        Segment::Key { name, .. } => match start(name, room / 4) {
            kept if kept.len() < name.len() => Segment::key(&format!("{kept}…")),
            _ => segment.clone(),
        },
        Segment::Index(_) => segment.clone(),
    };
    let mut end = fitting(path.iter().skip(1).rev().map(cut), room * 3 / 4);
    end.extend((end.len() + 1 < path.len()).then(|| Segment::key("…")));
    Pointer(path.first().map(cut).into_iter().chain(end.into_iter().rev()).collect())
}

/// As many segments as print in `room` bytes.
fn fitting(segments: impl Iterator<Item = Segment>, room: usize) -> Vec<Segment> {
    let mut used = 0;
    let fits = |segment: &Segment| {
        used += SEGMENT_BYTES;
        if let Segment::Key { name, .. } = segment {
            used += name.chars().take(room).map(printed_bytes).sum::<usize>();
        }
        used <= room
    };
    segments.take_while(fits).collect()
}

/// As much of a text as prints in `room` bytes.
pub(super) fn start(text: &str, room: usize) -> &str {
    let mut used = 0;
    let beyond = text.char_indices().find(|&(_, c)| {
        used += printed_bytes(c);
        used > room
    });
    beyond.and_then(|(at, _)| text.get(..at)).unwrap_or(text)
}

fn printed_bytes(c: char) -> usize {
    match c {
        '"' | '&' | '<' | '>' => "&quot;".len(),
        _ if is_hazard(c) => "<kbd>U+202E</kbd>".len(),
        _ => c.len_utf8(),
    }
}
