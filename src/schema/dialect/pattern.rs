//! Writes a pattern again, with the meaning that the decoder gives it, in syntax that every engine
//! reads alike: literals, classes, plain groups, `|` and counts.
//!
//! `^\d+(?:\.\d+)?$` becomes `^[0-9]+([.][0-9]+)?$`. What has no such form is not sent at all, since
//! llama.cpp may answer without any constraint when it cannot compile one pattern.

use regex_syntax::ast::{
    Assertion, AssertionKind, Ast, ClassPerl, ClassPerlKind, ClassSet, ClassSetItem, Repetition,
    RepetitionKind, RepetitionRange, parse::ParserBuilder,
};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

/// The most repetitions that are sent. A grammar spells each one out, and llama.cpp refuses 2,000.
pub(super) const MAX_REPETITIONS: u32 = 1000;

/// Anthropic refuses "large" counts, and gives no figure.
const MAX_ANTHROPIC_COUNT: u32 = 99;

/// The decoder's own limit, which also bounds the recursion here.
const MAX_NESTING: u32 = 50;

/// JSON Schema's `\s`, as the decoder reads it.
const SPACES: &[(char, char)] = &[
    ('\t', '\r'),
    (' ', ' '),
    ('\u{A0}', '\u{A0}'),
    ('\u{1680}', '\u{1680}'),
    ('\u{2000}', '\u{200A}'),
    ('\u{2028}', '\u{2029}'),
    ('\u{202F}', '\u{202F}'),
    ('\u{205F}', '\u{205F}'),
    ('\u{3000}', '\u{3000}'),
    ('\u{FEFF}', '\u{FEFF}'),
];

const ESCAPED_IN_JSON: &[(char, char)] = &[('\0', '\u{1F}'), ('"', '"'), ('\\', '\\')];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Engine {
    /// llama.cpp matches the JSON text between the quotes, and not the string's value. Under `^.+$`
    /// the closing quote and all that follows it would count as part of the string. So it gets only
    /// patterns that are anchored at both ends and match no character that JSON escapes.
    LlamaCpp,
    Anthropic,
}

/// `None` if the engine has no way to say the same.
pub(super) fn rewrite(pattern: &str, engine: Engine) -> Option<String> {
    let ast = ParserBuilder::new().nest_limit(MAX_NESTING).build().parse(pattern).ok()?;
    let choices = [(true, true), (true, false), (false, true), (false, false)];
    let mut choices = choices.into_iter().take(if engine == Engine::LlamaCpp { 1 } else { 4 });
    choices.find_map(|(start, end)| {
        let piece = engine.write(&ast, Anchors { start, end })?;
        let fits = engine != Engine::LlamaCpp || piece.rules <= MAX_REPETITIONS;
        let (start, end) = (if start { "^" } else { "" }, if end { "$" } else { "" });
        fits.then(|| format!("{start}{}{end}", piece.at_least(Binding::Sequence).text))
    })
}

/// The anchors that a part of a pattern must begin and end with. They are taken out of it and
/// written once around the whole, which turns `^a$|^b$` into `^(a|b)$`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Anchors {
    start: bool,
    end: bool,
}

/// How tightly a piece holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Choice,
    Sequence,
    Atom,
}

struct Piece {
    text: String,
    binding: Binding,
    may_be_empty: bool,
    /// At most how many rules a grammar needs for the groups and repetitions in it.
    rules: u32,
}

impl Piece {
    fn empty() -> Self {
        Self { text: String::new(), binding: Binding::Sequence, may_be_empty: true, rules: 0 }
    }

    fn at_least(self, binding: Binding) -> Self {
        if self.binding >= binding {
            return self;
        }
        let (text, rules) = (format!("({})", self.text), self.rules.saturating_add(1));
        Self { text, binding: Binding::Atom, rules, ..self }
    }

    fn then(self, next: Self) -> Self {
        if self.text.is_empty() || next.text.is_empty() {
            return if self.text.is_empty() { next } else { self };
        }
        let (first, next) = (self.at_least(Binding::Sequence), next.at_least(Binding::Sequence));
        Self {
            text: first.text + &next.text,
            binding: Binding::Sequence,
            may_be_empty: first.may_be_empty && next.may_be_empty,
            rules: first.rules.saturating_add(next.rules),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            text: self.text + "|" + &other.text,
            binding: Binding::Choice,
            may_be_empty: self.may_be_empty || other.may_be_empty,
            rules: self.rules.saturating_add(other.rules),
        }
    }
}

impl Engine {
    fn write(self, ast: &Ast, anchors: Anchors) -> Option<Piece> {
        match ast {
            Ast::Group(group) if group.flags().is_none_or(|flags| flags.items.is_empty()) => {
                self.write(&group.ast, anchors)
            }
            Ast::Alternation(choice) => {
                let branches = choice.asts.iter().map(|branch| self.write(branch, anchors));
                branches.collect::<Option<Vec<_>>>()?.into_iter().reduce(Piece::or)
            }
            Ast::Concat(parts) => {
                parts.asts.iter().enumerate().try_fold(Piece::empty(), |so_far, (at, part)| {
                    let start = anchors.start && at == 0;
                    let end = anchors.end && at + 1 == parts.asts.len();
                    Some(so_far.then(self.write(part, Anchors { start, end })?))
                })
            }
            Ast::Assertion(assertion) => (anchor(assertion)? == anchors).then(Piece::empty),
            _ if anchors != Anchors::default() => None,
            Ast::Empty(_) => Some(Piece::empty()),
            Ast::Repetition(repetition) => self.repeat(repetition),
            Ast::Literal(literal) => self.one_of(&set(&[(literal.c, literal.c)])),
            Ast::Dot(_) => self.one_of(&negated(set(&[('\n', '\n')]), true)),
            Ast::ClassPerl(class) => self.one_of(&shorthand(class)),
            Ast::ClassBracketed(class) => match &class.kind {
                ClassSet::Item(item) => self.one_of(&negated(members(item)?, class.negated)),
                ClassSet::BinaryOp(_) => None,
            },
            Ast::Group(_) | Ast::Flags(_) | Ast::ClassUnicode(_) => None,
        }
    }

    fn repeat(self, repetition: &Repetition) -> Option<Piece> {
        let inner = self.write(&repetition.ast, Anchors::default())?.at_least(Binding::Atom);
        let (least, most) = match repetition.op.kind {
            RepetitionKind::ZeroOrOne => (0, Some(1)),
            RepetitionKind::ZeroOrMore => (0, None),
            RepetitionKind::OneOrMore => (1, None),
            RepetitionKind::Range(RepetitionRange::Exactly(count)) => (count, Some(count)),
            RepetitionKind::Range(RepetitionRange::AtLeast(least)) => (least, None),
            RepetitionKind::Range(RepetitionRange::Bounded(least, most)) => (least, Some(most)),
        };
        let count = most.unwrap_or(least).max(1);
        let is_refused = match self {
            // As a grammar, `(a*)*` is a rule that begins with itself.
            Self::LlamaCpp => most.is_none() && inner.may_be_empty,
            Self::Anthropic => count > MAX_ANTHROPIC_COUNT,
        };
        let suffix = match (least, most) {
            _ if is_refused => return None,
            (_, Some(0)) => return Some(Piece::empty()),
            (0, Some(1)) => "?".into(),
            (0, None) => "*".into(),
            (1, None) => "+".into(),
            (_, None) => format!("{{{least},}}"),
            (_, Some(most)) if most == least => format!("{{{least}}}"),
            (_, Some(most)) => format!("{{{least},{most}}}"),
        };
        Some(Piece {
            text: inner.text + &suffix,
            binding: Binding::Sequence,
            may_be_empty: inner.may_be_empty || least == 0,
            rules: inner.rules.max(1).saturating_mul(count),
        })
    }

    fn one_of(self, characters: &ClassUnicode) -> Option<Piece> {
        let mut escaped = set(ESCAPED_IN_JSON);
        escaped.intersect(characters);
        if self == Self::LlamaCpp && !escaped.ranges().is_empty() {
            return None;
        }
        let text = spell(characters)?;
        Some(Piece { text, binding: Binding::Atom, may_be_empty: false, rules: 0 })
    }
}

fn anchor(assertion: &Assertion) -> Option<Anchors> {
    let start = matches!(assertion.kind, AssertionKind::StartLine | AssertionKind::StartText);
    let end = matches!(assertion.kind, AssertionKind::EndLine | AssertionKind::EndText);
    (start || end).then_some(Anchors { start, end })
}

fn set(ranges: &[(char, char)]) -> ClassUnicode {
    ClassUnicode::new(ranges.iter().map(|&(first, last)| ClassUnicodeRange::new(first, last)))
}

fn negated(mut characters: ClassUnicode, is_negated: bool) -> ClassUnicode {
    if is_negated {
        characters.negate();
    }
    characters
}

fn shorthand(class: &ClassPerl) -> ClassUnicode {
    let characters = match class.kind {
        ClassPerlKind::Digit => set(&[('0', '9')]),
        ClassPerlKind::Word => set(&[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')]),
        ClassPerlKind::Space => set(SPACES),
    };
    negated(characters, class.negated)
}

/// The characters of what stands between brackets.
fn members(item: &ClassSetItem) -> Option<ClassUnicode> {
    match item {
        ClassSetItem::Empty(_) => Some(ClassUnicode::empty()),
        ClassSetItem::Literal(literal) => Some(set(&[(literal.c, literal.c)])),
        ClassSetItem::Range(range) => Some(set(&[(range.start.c, range.end.c)])),
        // Engines differ on which spaces `[^\S\n]` leaves.
        ClassSetItem::Perl(ClassPerl { kind: ClassPerlKind::Space, negated: true, .. }) => None,
        ClassSetItem::Perl(class) => Some(shorthand(class)),
        ClassSetItem::Ascii(class) => {
            let name = format!("{:?}", class.kind).to_lowercase();
            match regex_syntax::parse(&format!("[[:{name}:]]")).ok()?.into_kind() {
                HirKind::Class(Class::Unicode(named)) => Some(negated(named, class.negated)),
                _ => None,
            }
        }
        ClassSetItem::Union(all) => all.items.iter().try_fold(set(&[]), |mut so_far, item| {
            so_far.union(&members(item)?);
            Some(so_far)
        }),
        ClassSetItem::Unicode(_) | ClassSetItem::Bracketed(_) => None,
    }
}

/// A class, or the bare character where that is safe. llama.cpp reads a literal by the byte and
/// joins an escape to the text before it, so that `é?` and `a\.?` go wrong. `[é]?` and `a[.]?` do not.
fn spell(characters: &ClassUnicode) -> Option<String> {
    if let Some(&[only]) = characters.literal().as_deref()
        && (only.is_ascii_alphanumeric() || b" !#%&',-/:;<=>@_`~".contains(&only))
    {
        return Some(char::from(only).into());
    }
    let is_negated = characters.ranges().last()?.end() == char::MAX;
    let mut listed = negated(characters.clone(), is_negated);
    if listed.ranges().is_empty() {
        return Some(r"[\s\S]".into());
    }
    // A hyphen goes last, where it needs no escape: llama.cpp does not know `\-`.
    let has_hyphen = listed.iter().any(|range| (range.start()..=range.end()).contains(&'-'));
    listed.difference(&set(&[('-', '-')]));
    let escape = |c: char| match c {
        '[' | ']' | '\\' => format!("\\{c}"),
        '\t' | '\n' | '\r' => c.escape_default().to_string(),
        _ if c == '^' || c.is_ascii_control() => format!("\\x{:02X}", u32::from(c)),
        _ => c.into(),
    };
    let ranges = listed.iter().map(|range| match range.len() {
        1 => escape(range.start()),
        2 => escape(range.start()) + &escape(range.end()),
        _ => escape(range.start()) + "-" + &escape(range.end()),
    });
    let (caret, hyphen) = (if is_negated { "^" } else { "" }, if has_hyphen { "-" } else { "" });
    Some(format!("[{caret}{}{hyphen}]", ranges.collect::<String>()))
}
