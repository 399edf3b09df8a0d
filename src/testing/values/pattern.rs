//! Strings that match a schema's regular expression.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::dice::Dice;
use super::node::{HIGH, LOW};

/// How often a string is made again to get the wanted length.
const TRIES: usize = 24;

pub(super) fn parse(pattern: &str) -> Option<Hir> {
    // In JSON Schema's regular expressions these classes are ASCII. Brackets may nest here.
    let (mut ascii, mut chars) = (String::new(), pattern.chars());
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            Some('d') => ascii.push_str("[0-9]"),
            Some('w') => ascii.push_str("[0-9A-Za-z_]"),
            escaped => ascii.extend([c].into_iter().chain(escaped)),
        }
    }
    regex_syntax::parse(&ascii).ok()
}

/// A match, as near to `length` characters as can be found. With no length, the ends are those of
/// the pattern itself: `[1-5]{2,3}` gives `11` and `555`.
pub(super) fn matching(
    hir: &Hir,
    length: Option<usize>,
    end: Option<usize>,
    dice: &mut Dice,
) -> String {
    let Some(length) = length else {
        let mut writer = Writer { text: Vec::new(), spare: None, end, dice };
        writer.write(hir);
        return writer.text.into_iter().collect();
    };
    let shortest = hir.properties().minimum_len().unwrap_or_default();
    let (mut best, mut spare) = (None::<Vec<char>>, length.saturating_sub(shortest));
    for _ in 0..TRIES {
        let mut writer = Writer { text: Vec::new(), spare: Some(spare), end: None, dice };
        writer.write(hir);
        let mut text = writer.text;
        if !hir.properties().look_set_suffix().contains(Look::End) {
            text.resize(length.max(text.len()), 'a');
        }
        spare = (spare + length).saturating_sub(text.len()).min(length);
        if best
            .as_ref()
            .is_none_or(|best| text.len().abs_diff(length) < best.len().abs_diff(length))
        {
            best = Some(text);
        }
        if best.as_ref().is_some_and(|best| best.len() == length) {
            break;
        }
    }
    best.into_iter().flatten().collect()
}

struct Writer<'d, 't> {
    text: Vec<char>,
    /// Characters that optional repeats should still add.
    spare: Option<usize>,
    end: Option<usize>,
    dice: &'d mut Dice<'t>,
}

impl Writer<'_, '_> {
    fn write(&mut self, hir: &Hir) {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(bytes) => self.text.extend(String::from_utf8_lossy(&bytes.0).chars()),
            HirKind::Class(Class::Unicode(class)) => {
                self.one_of(class.iter().map(|r| (r.start().into(), r.end().into())).collect());
            }
            HirKind::Class(Class::Bytes(class)) => {
                self.one_of(class.iter().map(|r| (r.start().into(), r.end().into())).collect());
            }
            HirKind::Capture(group) => self.write(&group.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.write(part)),
            HirKind::Alternation(all) => {
                let at = self.position(all.len());
                all.get(at).into_iter().for_each(|one| self.write(one));
            }
            HirKind::Repetition(repeat) => {
                (0..repeat.min).for_each(|_| self.write(&repeat.sub));
                let room = repeat.max.map(|max| (max - repeat.min) as usize);
                let more = match self.spare {
                    Some(spare) if self.dice.one_in(2) => self.dice.between(0, spare),
                    Some(spare) => spare,
                    None => self.position(room.unwrap_or(6).min(1_024) + 1),
                };
                for _ in 0..more.min(room.unwrap_or(more)) {
                    if self.spare == Some(0) {
                        break;
                    }
                    let (before, spare) = (self.text.len(), self.spare);
                    self.write(&repeat.sub);
                    self.spare = spare.map(|spare| spare.saturating_sub(self.text.len() - before));
                }
            }
        }
    }

    fn position(&mut self, count: usize) -> usize {
        match self.end {
            Some(LOW) => 0,
            Some(HIGH) => count.saturating_sub(1),
            _ => self.dice.below(count),
        }
    }

    /// Mostly printable ASCII, where the class has some: `.` would otherwise hardly ever give it.
    fn one_of(&mut self, mut ranges: Vec<(u32, u32)>) {
        let clipped = ranges.iter().map(|&(low, high)| (low.max(0x20), high.min(0x7E)));
        let printable: Vec<_> = clipped.filter(|(low, high)| low <= high).collect();
        if !printable.is_empty() && (printable == ranges || !self.dice.one_in(16)) {
            ranges = printable;
        }
        let size = |&(low, high): &(u32, u32)| (high - low) as usize + 1;
        let mut at = self.position(ranges.iter().map(size).sum());
        for range in &ranges {
            if at < size(range) {
                self.text.extend(char::from_u32(range.0 + at as u32).or(char::from_u32(range.0)));
                return;
            }
            at -= size(range);
        }
    }
}
