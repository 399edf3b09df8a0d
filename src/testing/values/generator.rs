//! Makes a value that follows the schema. The type may still refuse it, for a rule that only it knows.

use std::collections::{HashMap, HashSet};

use proptest::strategy::{BoxedStrategy, Strategy};
use regex_syntax::hir::Hir;
use serde_json::{Value, json};

use super::node::{Choice, Content, HIGH, LOW, Node};
use super::number::ShrinkingFrom;
use super::plan::{Plan, ends};
use super::random::Random;
use super::{number, pattern, text};
use crate::schema::citation::{QUOTE, SOURCE_ID, is_citation};
use crate::schema::{Rule, Shape, ShapeId, Unit};

/// Levels after which a value takes the shortest way out. The decoder's default limit is 64.
const DEEPEST: usize = 40;
/// Values in one document after which it does the same.
const MOST_VALUES: usize = 30_000;
/// The longest text and list that are made. Longer ones would hardly fit in the default 1 MiB.
const MOST_CHARACTERS: usize = 1_000_000;
const MOST_ITEMS: usize = 100_000;

/// The user's own strategies, by the place that each is for.
pub(super) type Hints = HashMap<ShapeId, BoxedStrategy<Value>>;

pub(super) struct Generator<'a> {
    pub plan: &'a Plan,
    pub random: Random<'a>,
    pub hints: &'a Hints,
    /// Choices to take when their place is next met.
    pub forced: HashMap<ShapeId, Choice>,
    /// The ids and texts that citations quote.
    pub sources: Vec<(&'a str, &'a str)>,
    /// The containers around the value that is being made.
    around: Vec<ShapeId>,
    /// How often a container may still hold one of its own type.
    recursions: usize,
    made: usize,
}

/// How large a value may be.
#[derive(Clone, Copy)]
struct Room {
    /// How many like it there are: the product of the lengths of the lists around it.
    copies: usize,
    /// It takes the smallest variant, and nothing optional.
    is_spent: bool,
}

impl<'a> Generator<'a> {
    pub fn new(plan: &'a Plan, hints: &'a Hints, random: Random<'a>) -> Self {
        let (forced, sources, around) = Default::default();
        Self { plan, random, hints, forced, sources, around, recursions: 0, made: 0 }
    }

    /// Any value for a place.
    pub fn any(&mut self, declared: ShapeId) -> Node {
        let room = self.start();
        self.place(declared, room)
    }

    /// A value of one branch, at the given end or else wherever chance has it.
    pub fn of(&mut self, choice: Choice) -> Node {
        let room = self.start();
        self.fill(choice, room)
    }

    /// The same with nothing optional inside, except that a map has entries.
    pub fn small(&mut self, choice: Choice) -> Node {
        if let Shape::Object { rest: Some(rest), .. } = *self.plan.outline.shape(choice.branch) {
            let branch = self.plan.branches(rest).first().copied();
            self.forced
                .extend(branch.map(|branch| (rest, Choice { declared: rest, branch, end: None })));
        }
        let room = Room { is_spent: true, ..self.start() };
        self.fill(choice, room)
    }

    fn start(&mut self) -> Room {
        (self.recursions, self.made) = (self.random.below(24), 0);
        Room { copies: 1, is_spent: false }
    }

    fn place(&mut self, declared: ShapeId, mut room: Room) -> Node {
        self.made += 1;
        room.is_spent |= self.around.len() > DEEPEST || self.made > MOST_VALUES;
        if let Some(choice) = self.forced.remove(&declared) {
            return self.fill(choice, Room { is_spent: false, ..room });
        }
        let branches = self.plan.branches(declared);
        let branch =
            if room.is_spent { branches.first() } else { self.random.pick(&branches) }.copied();
        let choice = Choice { declared, branch: branch.unwrap_or(declared), end: None };
        match branch {
            Some(_) => self.fill(choice, room),
            None => Node::new(choice, Content::Given(Value::Null)),
        }
    }

    fn fill(&mut self, mut choice: Choice, mut room: Room) -> Node {
        let plan = self.plan;
        let shape = plan.outline.shape(choice.branch);
        if self.around.contains(&choice.branch) {
            room.is_spent |= self.recursions == 0;
            self.recursions = self.recursions.saturating_sub(1);
        }
        choice.end = choice.end.or_else(|| self.end(choice, shape, room));
        if let Some(hint) =
            self.hints.get(&choice.declared).filter(|_| !matches!(shape, Shape::Null))
        {
            return Node::new(choice, self.random.draw(hint.clone()));
        }
        self.around.push(choice.branch);
        let content = match shape {
            Shape::Array { .. } => Content::Items(self.items(choice, shape, room)),
            Shape::Object { rest, .. } => {
                Content::Members(self.members(choice, shape, *rest, room))
            }
            _ => self.scalar(choice, shape),
        };
        self.around.pop();
        Node::new(choice, content)
    }

    /// One value in three is at an end. A long one is rarer, and is not repeated in a long list.
    fn end(&mut self, choice: Choice, shape: &Shape, room: Room) -> Option<usize> {
        let longest = |unit| self.plan.lengths(choice, unit).1.unwrap_or(3);
        let size = match shape {
            Shape::Constants { .. } | Shape::Bool => return Some(self.random.below(ends(shape))),
            _ if ends(shape) == 1 => return Some(LOW),
            _ if self.is_on_the_way(choice) => return None,
            Shape::Array { .. } | Shape::Object { .. } if room.is_spent => return Some(LOW),
            Shape::Text { .. } => longest(Unit::Characters) / 8,
            Shape::Array { .. } => longest(Unit::Items),
            _ => 0,
        };
        match (self.random.below(6), size.saturating_mul(room.copies)) {
            (4, _) => Some(LOW),
            (5, ..=32) => Some(HIGH),
            (5, ..=256) => self.random.one_in(4).then_some(HIGH),
            (5, _) if room.copies <= 4 && size <= 20_000 && self.random.one_in(4) => Some(HIGH),
            _ => None,
        }
    }

    /// Whether a forced choice waits directly inside.
    fn is_on_the_way(&self, choice: Choice) -> bool {
        let mut holders = self.forced.keys().filter_map(|&id| self.plan.holder(id));
        holders.any(|holder| holder.branch == choice.branch)
    }

    fn length(&mut self, choice: Choice, unit: Unit, usual: usize) -> usize {
        let (min, max) = self.plan.lengths(choice, unit);
        let cap = if unit == Unit::Characters { MOST_CHARACTERS } else { MOST_ITEMS };
        let (min, max) = (min.min(cap), max.filter(|&max| max <= cap));
        let most = max.unwrap_or(cap).min(min + usual);
        match choice.end {
            Some(LOW) => min,
            Some(HIGH) => max.unwrap_or(most),
            _ => self.random.between(min, most).max(self.is_on_the_way(choice).into()),
        }
    }

    fn scalar(&mut self, choice: Choice, shape: &Shape) -> Content {
        let (rules, end) = (self.plan.rules(choice), choice.end);
        let listed = self.plan.rules(choice).find_map(|rule| match rule {
            Rule::OneOf(values) => Some(values),
            _ => None,
        });
        match (shape, listed) {
            (Shape::Null, _) => Content::Given(Value::Null),
            (Shape::Constants { values, .. }, _) => self.one_of(values.to_vec(), end),
            (_, Some(values)) => self.one_of(values.to_vec(), None),
            (Shape::Bool, _) => self.one_of(vec![false.into(), true.into()], end),
            (Shape::Number { integer: true, .. }, _) => {
                number::integer(rules, end, &mut self.random)
            }
            (Shape::Number { single, .. }, _) => {
                number::float(rules, *single, end, &mut self.random)
            }
            (Shape::Text { format, .. }, _) => self.text(choice, format.as_deref()),
            _ => {
                let (word, n) =
                    (text::plain(3, 3, &mut self.random).to_key(), self.random.up_to(255));
                let scalars = [json!(null), json!(true), json!(n), json!(-0.5), json!(word)];
                self.one_of([&scalars[..], &[json!([n]), json!({word: n})]].concat(), None)
            }
        }
    }

    /// The value at this position, or at any. It shrinks towards the first.
    fn one_of(&mut self, values: Vec<Value>, at: Option<usize>) -> Content {
        let at = at.unwrap_or_else(|| self.random.below(values.len()));
        self.random
            .draw(ShrinkingFrom(at as i128).prop_map(move |at| values.get(at as usize).cloned()))
    }

    fn text(&mut self, choice: Choice, format: Option<&str>) -> Content {
        let (plan, end) = (self.plan, choice.end);
        let length = self.length(choice, Unit::Characters, 20);
        let (min, max) = plan.lengths(choice, Unit::Characters);
        let wanted = (min > 0 || max.is_some()).then_some(length);
        let patterns = plan.rules(choice).filter_map(|rule| match rule {
            Rule::Pattern(pattern) => Some(pattern),
            _ => None,
        });
        let patterns: Vec<_> = patterns.collect();
        // Few of the strings that are spelled like a date are one.
        let is_date = patterns.iter().any(|pattern| pattern.text.contains("{4}-"));
        let format = format.or(is_date.then_some("date")).and_then(text::format);
        let fits = |text: &Content| {
            patterns.iter().filter_map(|p| p.regex()).all(|regex| regex.is_match(&text.to_key()))
        };
        if let Some(text) = self.matching(format, wanted, end).filter(fits) {
            return text;
        }
        let own = self.random.pick(&patterns).and_then(|pattern| plan.pattern(&pattern.text));
        if let Some(text) = self.matching(own, wanted, end) {
            return text;
        }
        let fits =
            |text: &Content| (min..=max.unwrap_or(usize::MAX)).contains(&text.to_key().len());
        let common = (end.is_none() && self.random.one_in(4)).then(|| self.common());
        common.filter(fits).unwrap_or_else(|| text::plain(min, length, &mut self.random))
    }

    fn matching(
        &mut self,
        hir: Option<&Hir>,
        length: Option<usize>,
        end: Option<usize>,
    ) -> Option<Content> {
        Some(self.random.draw(pattern::matching(hir?, length, end)?))
    }

    /// Text in some common format, for a type that checks one and does not declare it.
    fn common(&mut self) -> Content {
        text::common(self.random.below(text::COMMON), &mut self.random)
    }

    fn items(&mut self, choice: Choice, shape: &Shape, room: Room) -> Vec<Node> {
        let length = self.length(choice, Unit::Items, if room.copies > 16 { 1 } else { 4 });
        let room = room.shared_by(length);
        let is_set = self.plan.rules(choice).any(|rule| matches!(rule, Rule::Unique));
        let mut contained = self.plan.rules(choice).find_map(|rule| match rule {
            Rule::Contains(id) => Some(*id),
            _ => None,
        });
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for _ in 0..length * 8 + 64 {
            let Some(id) = shape.item(items.len()).filter(|_| items.len() < length) else { break };
            if self.plan.branches(id).is_empty() {
                break;
            }
            let item = self.place(
                contained.take().unwrap_or(id),
                Room { is_spent: room.is_spent && !is_set, ..room },
            );
            if !is_set || seen.insert(item.to_json().to_string()) {
                items.push(item);
            }
            if is_set && room.is_spent && self.around.len() > DEEPEST {
                break;
            }
        }
        items
    }

    fn members(
        &mut self,
        choice: Choice,
        shape: &Shape,
        rest: Option<ShapeId>,
        room: Room,
    ) -> Vec<Node> {
        let mut all = Vec::new();
        for member in shape.members() {
            let is_present = member.required
                || self.forced.contains_key(&member.shape)
                || choice
                    .end
                    .map_or_else(|| !room.is_spent && self.random.below(3) > 0, |end| end == HIGH);
            if is_present && !self.plan.branches(member.shape).is_empty() {
                all.push(Node { key: member.name.clone(), ..self.place(member.shape, room) });
            }
        }
        if let Some(rest) = rest.filter(|&rest| !self.plan.branches(rest).is_empty()) {
            let length = self.length(
                choice,
                Unit::Members,
                all.len() + if room.copies > 16 { 1 } else { 3 },
            );
            let length = length.max(all.len() + usize::from(self.forced.contains_key(&rest)));
            let mut seen: HashSet<_> = shape.members().iter().map(|m| m.name.clone()).collect();
            for _ in 0..length * 8 {
                if all.len() < length
                    && let key = self.key(choice)
                    && seen.insert(key.clone())
                {
                    all.push(Node { key, ..self.place(rest, room.shared_by(length)) });
                }
            }
        }
        if is_citation(|name| shape.member(name).is_some()) {
            self.cite(&mut all);
        }
        all
    }

    /// A key for a map.
    pub fn key(&mut self, map: Choice) -> String {
        let plan = self.plan;
        let declared = plan.rules(map).find_map(|rule| match rule {
            Rule::Keys(id) => {
                let key = self.place(*id, Room { copies: 1, is_spent: false }).to_json();
                key.as_str().map(String::from)
            }
            Rule::KeyPatterns(all) => {
                let hir = plan.pattern(&self.random.pick(all)?.text)?;
                Some(self.matching(Some(hir), None, None)?.to_key())
            }
            _ => None,
        });
        declared.unwrap_or_else(|| match self.random.below(4) {
            0 | 1 => text::plain(1, self.random.between(1, 6), &mut self.random).to_key(),
            2 => self.random.up_to(20).to_string(),
            _ => self.common().to_key(),
        })
    }

    /// Quotes a few words of a real source, so that the document gets past the stage `source`.
    fn cite(&mut self, members: &mut [Node]) {
        let Some(&(id, source)) = self.random.pick(&self.sources) else { return };
        let from = self.random.below(source.len());
        let space = |(at, c): (usize, char)| c.is_whitespace().then_some(at + c.len_utf8());
        let head = (0..=from).rev().find_map(|at| source.trim_end().get(..at)).unwrap_or_default();
        let tail = source.get(head.char_indices().rev().find_map(space).unwrap_or(0)..);
        let words = tail.unwrap_or(source).trim_start().split_inclusive(char::is_whitespace);
        let quote: String = words.take(self.random.between(1, 8)).collect();
        for member in members {
            match &*member.key {
                SOURCE_ID => member.content = Content::Given(id.into()),
                QUOTE => member.content = Content::Given(quote.trim_end().into()),
                _ => {}
            }
        }
    }
}

impl Room {
    fn shared_by(self, count: usize) -> Self {
        let copies = self.copies.saturating_mul(count.max(1));
        Self { copies, is_spent: self.is_spent || copies > 256 }
    }
}
