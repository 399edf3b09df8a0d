//! Where a proposal differs from the example, and whether the test declares that it may.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::rejection::{Pointer, Segment};
use crate::schema::{Outline, Shape};
use crate::testing::failure::shown;
use crate::testing::paths::{covers, is_tag, matching, pattern_of, shapes};
use crate::testing::slips::is_figure;

/// What a test declares for a path. Each is the [`ActionKit`](super::ActionKit) method of its name.
pub(super) enum AllowedChange<'a> {
    Free,
    Within(RangeInclusive<i64>),
    MayBe(Box<dyn Fn(&Value) -> bool + 'a>),
    Length(RangeInclusive<usize>),
    AnyOrder,
    AnyOrigin,
    DependsOn(Pointer),
    Derived(Derive<'a>),
}

/// Gives a proposal with its derived values made anew, if they can be.
type Derive<'a> = Box<dyn Fn(&Value) -> Option<Value> + 'a>;

#[derive(Default)]
pub(super) struct Declarations<'a>(pub Vec<(Pointer, AllowedChange<'a>)>);

impl<'a> Declarations<'a> {
    /// Those for `path`, or for something that holds it.
    pub fn covering(&self, path: &Pointer) -> impl Iterator<Item = &AllowedChange<'a>> {
        self.0.iter().filter(move |(pattern, _)| covers(pattern, path)).map(|(_, allowed)| allowed)
    }

    /// Those for `path` itself.
    pub fn at(&self, path: &Pointer) -> impl Iterator<Item = &AllowedChange<'a>> {
        let own = self.0.iter().filter(move |(pattern, _)| pattern.0.len() == path.0.len());
        own.filter(move |(pattern, _)| covers(pattern, path)).map(|(_, allowed)| allowed)
    }

    /// Whether `path` is declared to depend on a value that the two proposals do not share.
    pub fn is_waived(&self, path: &Pointer, example: &Value, proposal: &Value) -> bool {
        self.covering(path).any(|allowed| match allowed {
            AllowedChange::DependsOn(other) => {
                matching(example, other) != matching(proposal, other)
            }
            _ => false,
        })
    }
}

/// A difference that no declaration allows.
#[derive(Clone)]
pub(super) struct Undeclared {
    pub path: Pointer,
    /// The call that would, such as `.within("/days", 14..=15)`.
    pub declaration: String,
}

#[derive(Default)]
pub(super) struct Differences {
    /// Without those that only follow from another, such as a derived total.
    pub declared: Vec<Pointer>,
    pub undeclared: Vec<Undeclared>,
}

impl Differences {
    pub fn paths(&self) -> Vec<Pointer> {
        let undeclared = self.undeclared.iter().map(|one| &one.path);
        let mut all: Vec<_> = self.declared.iter().chain(undeclared).cloned().collect();
        all.sort();
        all
    }

    fn declared(path: &Pointer) -> Self {
        Self { declared: vec![path.clone()], undeclared: Vec::new() }
    }

    /// `method` and `rest` spell the declaration around its path.
    fn undeclared(path: &Pointer, method: &str, rest: &str) -> Self {
        let declaration = format!(".{method}({:?}{rest})", pattern_of(path).exact());
        Self {
            declared: Vec::new(),
            undeclared: vec![Undeclared { path: path.clone(), declaration }],
        }
    }
}

impl FromIterator<Self> for Differences {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for Self { declared, undeclared } in parts {
            all.declared.extend(declared);
            all.undeclared.extend(undeclared);
        }
        all
    }
}

/// One proposal beside the example. What is left out counts as null.
pub(super) struct Comparison<'c> {
    pub outline: &'c Outline,
    pub declarations: &'c Declarations<'c>,
    pub example: &'c Value,
    pub proposal: &'c Value,
    /// The proposal with its quotes, from which derived values can be made.
    pub sent: &'c Value,
}

impl Comparison<'_> {
    pub fn differences(&self) -> Differences {
        let mut all = self.values(&Pointer::default(), self.example, self.proposal);
        all.declared.sort();
        all.undeclared.sort_by(|a, b| a.path.cmp(&b.path));
        all
    }

    fn values(&self, path: &Pointer, old: &Value, new: &Value) -> Differences {
        if self.is_same(path, old, new) || self.follows_from_others(path, new) {
            return Differences::default();
        }
        if self.is_declared(path, new) {
            return Differences::declared(path);
        }
        match (old, new) {
            (Value::Array(old), Value::Array(new)) => self.lists(path, old, new),
            (Value::Object(_), Value::Object(_)) => self.members(path, old, new),
            // An optional object or another variant is declared if each of its members is.
            (_, Value::Object(members)) if members.values().any(|member| !member.is_null()) => {
                self.members(path, old, new)
            }
            _ => self.not_declared(path, old, new),
        }
    }

    /// `"12.5"` is `"12.50"` where the type is a decimal, and not where it is any text.
    fn is_same(&self, path: &Pointer, old: &Value, new: &Value) -> bool {
        fn unpadded(text: &str) -> &str {
            if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
        }
        match (old, new) {
            (Value::String(a), Value::String(b)) if a != b && unpadded(a) == unpadded(b) => {
                number(self.outline, path, new).is_some()
            }
            _ => old == new,
        }
    }

    fn follows_from_others(&self, path: &Pointer, new: &Value) -> bool {
        let is_derived = |allowed: &AllowedChange| match allowed {
            AllowedChange::Derived(derive) => {
                derive(self.sent).is_some_and(|derived| path.resolve(&derived) == Some(new))
            }
            _ => false,
        };
        self.declarations.covering(path).any(is_derived)
            || self.declarations.is_waived(path, self.example, self.proposal)
    }

    fn is_declared(&self, path: &Pointer, new: &Value) -> bool {
        let is_in = |range: &RangeInclusive<i64>| match new.as_i64() {
            Some(integer) => range.contains(&integer),
            None => number(self.outline, path, new)
                .is_some_and(|x| (*range.start() as f64..=*range.end() as f64).contains(&x)),
        };
        let is_accepted =
            |allowed: &AllowedChange| matches!(allowed, AllowedChange::MayBe(test) if test(new));
        self.declarations.at(path).any(is_accepted)
            || self.declarations.covering(path).any(|allowed| match allowed {
                AllowedChange::Free => true,
                AllowedChange::Within(range) => is_in(range),
                _ => false,
            })
    }

    fn members(&self, path: &Pointer, old: &Value, new: &Value) -> Differences {
        let names = |value: &Value| -> Vec<String> {
            value.as_object().into_iter().flat_map(|members| members.keys().cloned()).collect()
        };
        let inner = |name: &str| path.join(Segment::key(name));
        let (mut all, mut gone) = (names(new), names(old));
        gone.retain(|name| new.get(name).is_none());
        // Members go with their variant, which is judged by what takes its place.
        let is_replaced = |name: &String| match old.get(name) {
            None => !new.get(name).is_some_and(Value::is_null),
            own => own != new.get(name) && is_tag(self.outline, &inner(name)),
        };
        if !gone.is_empty() && all.iter().any(is_replaced) {
            gone.retain(|name| {
                shapes(self.outline, path).all(|shape| shape.member(name).is_none())
            });
        }
        all.extend(gone);
        let of = |name: &String| {
            let [old, new] = [old, new].map(|side| side.get(name).unwrap_or(&Value::Null));
            self.values(&inner(name), old, new)
        };
        all.iter().map(of).collect()
    }

    fn lists(&self, path: &Pointer, old: &[Value], new: &[Value]) -> Differences {
        let is_set =
            shapes(self.outline, path).any(|s| matches!(s, Shape::Array { unique: true, .. }));
        let (mut is_any_order, mut has_its_length) = (false, false);
        for allowed in self.declarations.at(path) {
            is_any_order |= matches!(allowed, AllowedChange::AnyOrder);
            has_its_length |=
                matches!(allowed, AllowedChange::Length(all) if all.contains(&new.len()));
        }
        let are_known = || {
            let like =
                |at, item| old.iter().chain([&Value::Null]).any(|o| self.fits(path, at, o, item));
            new.iter().enumerate().all(|(at, item)| old.contains(item) || like(at, item))
        };
        if has_its_length && are_known() {
            return Differences::declared(path);
        }
        let whole = || self.not_declared(path, &Value::Null, &new.into());
        if old.len() != new.len() {
            let range = format!(", {}..={}", old.len().min(new.len()), old.len().max(new.len()));
            return if are_known() {
                Differences::undeclared(path, "length", &range)
            } else {
                whole()
            };
        }
        let pairs = old.iter().zip(new).enumerate();
        let in_place: Differences = pairs
            .map(|(at, (old, new))| self.values(&path.join(Segment::Index(at)), old, new))
            .collect();
        if in_place.undeclared.is_empty() && !is_set {
            return in_place;
        }
        let is_tuple = shapes(self.outline, path)
            .any(|shape| matches!(shape, Shape::Array { tuple, .. } if !tuple.is_empty()));
        match self.is_reordered(path, old, new) {
            true if is_set && new.iter().all(|item| old.contains(item)) => Differences::default(),
            true if is_set || is_any_order => Differences::declared(path),
            true if !is_tuple => Differences::undeclared(path, "any_order", ""),
            false if is_set => whole(),
            _ => in_place,
        }
    }

    /// Whether `new`, at this index of a list, is the item `old` or a declared change of it.
    fn fits(&self, list: &Pointer, at: usize, old: &Value, new: &Value) -> bool {
        self.values(&list.join(Segment::Index(at)), old, new).undeclared.is_empty()
    }

    /// Whether each new item fits an old one of its own. Equal items are paired first.
    fn is_reordered(&self, path: &Pointer, old: &[Value], new: &[Value]) -> bool {
        let mut unpaired: Vec<_> = old.iter().collect();
        let mut take = |test: &dyn Fn(&Value) -> bool| {
            unpaired.iter().position(|own| test(own)).map(|at| unpaired.remove(at)).is_some()
        };
        let changed: Vec<_> =
            new.iter().enumerate().filter(|(_, item)| !take(&|own| own == *item)).collect();
        changed.into_iter().all(|(at, item)| take(&|own| self.fits(path, at, own, item)))
    }

    fn not_declared(&self, path: &Pointer, old: &Value, new: &Value) -> Differences {
        // Past this, a double does not hold each integer.
        let small = |value| number(self.outline, path, value).filter(|x| x.abs() < 1e15);
        let Some(own) = small(new) else {
            let test = format!(", |value| *value == json!({})", shown(new));
            return Differences::undeclared(path, "may_be", &test);
        };
        let other = small(old).unwrap_or(own);
        let (least, most) = (own.min(other).floor() as i64, own.max(other).ceil() as i64);
        let (least, most) =
            self.declarations.covering(path).fold((least, most), |ends, it| match it {
                AllowedChange::Within(range) => {
                    (ends.0.min(*range.start()), ends.1.max(*range.end()))
                }
                _ => ends,
            });
        Differences::undeclared(path, "within", &format!(", {least}..={most}"))
    }
}

/// The value of a number, or of a decimal that its type writes as a string.
pub(super) fn number(outline: &Outline, path: &Pointer, value: &Value) -> Option<f64> {
    match value {
        Value::String(text) => text.parse().ok().filter(|_| shapes(outline, path).any(is_figure)),
        _ => value.as_f64(),
    }
}
