//! Finds many needles in one pass over a text, with the automaton of Aho and Corasick.
//!
//! The aho-corasick crate copies into each state all needles that end there. With "a", "aa", "aaa"
//! and one long run of `a`, which a model can send, that takes gigabytes. Here a state links to the
//! next shorter needle, and a needle that the caller has seen enough of is unlinked.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};

const ROOT: usize = 0;

/// States are numbered breadth first, so the children of one stand side by side.
#[derive(Clone, Copy, Default)]
struct State {
    first_child: u32,
    children: u16,
    /// The state of the longest proper suffix that starts a needle.
    fallback: u32,
    /// The state of the longest proper suffix that is a needle, or the root.
    shorter: u32,
    needle: Option<u32>,
}

pub(super) struct Matcher {
    states: Vec<State>,
    /// The byte that leads into each state.
    bytes: Vec<u8>,
    from_root: [u32; 256],
}

impl Matcher {
    /// The needles must be sorted, distinct and not empty.
    pub fn new(needles: &[&str]) -> Self {
        let mut this = Self { states: vec![State::default()], bytes: vec![0], from_root: [0; 256] };
        // For each state that has no children yet: the needles that lead through it, and its depth.
        let mut open: VecDeque<(Range<usize>, usize)> = [(0..needles.len(), 0)].into();
        let mut parent = ROOT;
        while let Some((mut through, depth)) = open.pop_front() {
            let first_child = this.states.len();
            while let Some(group @ [needle, ..]) = needles.get(through.clone()) {
                let byte_of = |needle: &str| needle.as_bytes().get(depth).copied();
                let length = group.partition_point(|other| byte_of(other) == byte_of(needle));
                if let Some(byte) = byte_of(needle) {
                    this.add(parent, byte, (needle.len() == depth + 1).then_some(through.start));
                    open.push_back((through.start..through.start + length, depth + 1));
                }
                through.start += length;
            }
            let children = (this.states.len() - first_child) as u16;
            this.change(parent, |state| {
                (state.first_child, state.children) = (first_child as u32, children);
            });
            parent += 1;
        }
        this
    }

    /// Calls `found` with a needle's index and the end of each of its matches, until it breaks for
    /// that needle.
    pub fn find(mut self, text: &str, mut found: impl FnMut(usize, usize) -> ControlFlow<()>) {
        let mut at = ROOT;
        for (index, byte) in text.bytes().enumerate() {
            at = self.next(at, byte);
            let mut suffix = at;
            while suffix != ROOT {
                let State { needle, shorter, .. } = self.state(suffix);
                if needle.is_some_and(|needle| found(needle as usize, index + 1).is_break()) {
                    self.change(suffix, |state| state.needle = None);
                }
                let next = self.state(shorter as usize);
                if shorter as usize != ROOT && next.needle.is_none() {
                    self.change(suffix, |state| state.shorter = next.shorter);
                }
                suffix = shorter as usize;
            }
        }
    }

    fn add(&mut self, parent: usize, byte: u8, needle: Option<usize>) {
        let fallback = match (parent, self.from_root.get_mut(usize::from(byte))) {
            (ROOT, Some(slot)) => std::mem::replace(slot, self.states.len() as u32),
            _ => self.next(self.state(parent).fallback as usize, byte) as u32,
        };
        let suffix = self.state(fallback as usize);
        let shorter = if suffix.needle.is_some() { fallback } else { suffix.shorter };
        let needle = needle.map(|index| index as u32);
        self.states.push(State { fallback, shorter, needle, ..State::default() });
        self.bytes.push(byte);
    }

    #[inline]
    fn next(&self, mut from: usize, byte: u8) -> usize {
        while from != ROOT {
            let state = self.state(from);
            let first = state.first_child as usize;
            let mut children = self.bytes.iter().skip(first).take(state.children.into());
            match children.position(|&other| other == byte) {
                Some(child) => return first + child,
                None => from = state.fallback as usize,
            }
        }
        self.from_root.get(usize::from(byte)).map_or(ROOT, |&state| state as usize)
    }

    #[inline]
    fn state(&self, at: usize) -> State {
        self.states.get(at).copied().unwrap_or_default()
    }

    fn change(&mut self, at: usize, change: impl FnOnce(&mut State)) {
        self.states.get_mut(at).map(change);
    }
}
