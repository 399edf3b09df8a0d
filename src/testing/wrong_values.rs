//! Invents quotes, and puts wrong values in place of the cited and found ones.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::fields::Field;
use super::near_misses::{Expected, NearMiss};
use super::paths::{pattern_of, with};
use super::slips::{is_figure, slips};
use super::summary::Gaps;
use super::values::Values;
use crate::contract::{Checked, Contract};
use crate::evidence::Citation;
use crate::rejection::{Pointer, Segment, Stage};
use crate::schema::citation::QUOTE;
use crate::schema::{Outline, ShapeId};

/// How many values of one declaration are tried. Each try checks the whole example.
const TRIES_PER_DECLARATION: usize = 8;
/// How many values of other fields, or made-up ones, are put in one place.
const OTHERS: usize = 4;

pub(super) struct WrongValues<'a, C: Contract> {
    pub checked: &'a Checked<C>,
    pub example: &'a Value,
    pub fields: &'a [Field],
    pub values: &'a Values<C>,
    pub seed: u64,
}

impl<C: Contract> WrongValues<'_, C> {
    /// Hands each miss to `judge` as it is made, since each holds a copy of the example.
    pub fn run<E>(
        &self,
        gaps: &mut Gaps,
        mut judge: impl FnMut(NearMiss) -> Result<(), E>,
    ) -> Result<(), E> {
        let declared: HashMap<_, _> =
            self.fields.iter().map(|field| (&field.path, field.declared)).collect();
        let evidence = self.checked.evidence();
        let (mut tries, mut seen) = (HashMap::<_, usize>::new(), HashSet::new());
        let cited = evidence.citations().iter().map(|citation| (citation, true));
        for (citation, is_cited) in cited.chain(evidence.found().iter().map(|found| (found, false)))
        {
            let (path, id) = (citation.path(), declared.get(citation.path()).copied());
            let kind = path.resolve(self.example).map(std::mem::discriminant);
            let tried =
                tries.entry((pattern_of(path), id, kind, citation.is_compared())).or_default();
            *tried += 1;
            if *tried > TRIES_PER_DECLARATION {
                continue;
            }
            self.invented_quote(citation).filter(|_| is_cited).map(&mut judge).transpose()?;
            if !seen.insert(path) {
                continue;
            }
            match self.wrong_values(citation, id, is_cited) {
                Err(reason) => gaps.note(&path.exact(), format!("wrong values, since {reason}")),
                Ok(all) => {
                    for wrong in all {
                        match self.miss(citation, is_cited, wrong) {
                            Some(miss) => judge(miss)?,
                            None => gaps.note(&path.exact(), STATED_TOO),
                        }
                    }
                }
            }
        }
        for flag in evidence
            .flags()
            .iter()
            .filter(|flag| flag.rule().is_none() && !seen.contains(flag.path()))
        {
            gaps.note(&flag.path().exact(), format!("wrong values, since {FLAGGED}"));
        }
        Ok(())
    }

    fn invented_quote(&self, citation: &Citation) -> Option<NearMiss> {
        let path = citation.holder().join(Segment::key(QUOTE));
        let source = self.checked.request().sources().text(citation.source_id())?;
        let length = path.resolve(self.example)?.as_str()?.chars().count();
        let quote =
            ["~", "q", "^"].map(|c| c.repeat(length)).into_iter().find(|q| !source.contains(q))?;
        let document = with(self.example, &path, Some(quote.into()));
        Some(NearMiss::new("an invented quote", path, document, Expected::At(Stage::Source)))
    }

    /// The wrong values for one place, or why none can be tried.
    fn wrong_values(
        &self,
        citation: &Citation,
        declared: Option<ShapeId>,
        is_cited: bool,
    ) -> Result<Vec<Value>, &'static str> {
        let path = citation.path();
        let own = path.resolve(self.example).ok_or("the example leaves the value out")?;
        let outline = Outline::of::<C>();
        let is_figure =
            own.is_number() || declared.is_some_and(|id| outline.shapes(id).any(is_figure));
        if own.is_null() {
            return Err("the example has null here");
        } else if is_cited && !citation.is_compared() && !is_figure {
            return Err("its type is not compared with the quote");
        } else if self.checked.flags().iter().any(|flag| flag.path() == path) {
            return Err(FLAGGED);
        }

        // A large `f32` plus one is the same `f32`.
        let held = |value: &Value| {
            let document = with(self.example, path, Some(value.clone())).to_string();
            C::LIMITS
                .decode::<C>(document.as_bytes())
                .ok()
                .and_then(|held| serde_json::to_value(held).ok())
        };
        let (right, mut has_valid) = (held(own), false);
        let right = right.as_ref().map(|right| path.resolve(right));
        let mut all = slips(own);
        if !is_cited {
            all.extend(self.of_other_fields(path, own));
        }
        all.retain(|value| {
            let Some(held) = held(value) else { return true };
            let differs = Some(path.resolve(&held)) != right || path.resolve(&held).is_none();
            has_valid |= differs;
            differs
        });
        if !has_valid {
            let others = self.values.others(self.checked.request(), self.example, path, self.seed);
            let before = all.len();
            all.extend(others.into_iter().filter(|other| !other.is_null()).take(OTHERS));
            if all.len() == before {
                return Err("no other valid value was found; give a hint");
            }
        }
        Ok(all)
    }

    /// What a model that mixes up fields or rows would put here. The same column comes first.
    fn of_other_fields(&self, path: &Pointer, own: &Value) -> Vec<Value> {
        let (column, mut all) = (pattern_of(path), Vec::new());
        let found = self.checked.evidence().found();
        let (mut same, rest): (Vec<_>, Vec<_>) =
            found.iter().partition(|f| pattern_of(f.path()) == column);
        same.retain(|other| other.path().resolve(self.example) != Some(own));
        for value in
            same.iter().take(2).chain(&rest).filter_map(|other| other.path().resolve(self.example))
        {
            let is_alike = std::mem::discriminant(value) == std::mem::discriminant(own);
            if is_alike && value != own && !all.contains(value) && all.len() < OTHERS {
                all.push(value.clone());
            }
        }
        all
    }

    /// `None` if the sources state this value too, so that it may rightly pass.
    fn miss(&self, right: &Citation, is_cited: bool, wrong: Value) -> Option<NearMiss> {
        let (path, request) = (right.path(), self.checked.request());
        let text = wrong.as_str().map_or_else(|| wrong.to_string(), String::from);
        let document = with(self.example, path, Some(wrong));
        let outcome = request.check(&document.to_string());
        let flagged_at = |path: &Pointer| {
            NearMiss::new(what(is_cited), path.clone(), document, Expected::FlaggedOrBlocked)
        };
        let Some(checked) = outcome
            .as_ref()
            .ok()
            .filter(|checked| checked.flags().iter().all(|f| f.path() != path))
        else {
            return Some(flagged_at(path));
        };
        let is_stated = match is_cited {
            true => {
                let quote = right.holder().join(Segment::key(QUOTE));
                let mut words = quote
                    .resolve(self.example)
                    .and_then(Value::as_str)
                    .unwrap_or_default()
                    .split_whitespace();
                right.is_compared() && words.any(|word| word.trim_end_matches([',', '.']) == text)
            }
            // One place cannot state both values.
            false => checked.evidence().found().iter().filter(|found| found.path() == path).any(
                |found| {
                    found.source_id() != right.source_id()
                        || found.locations().iter().any(|at| !right.locations().contains(at))
                },
            ),
        };
        // When a value comes from another row, the flag may be on any cell of its row.
        let new_flag =
            checked.flags().iter().find(|flag| !is_cited && !self.checked.flags().contains(flag));
        new_flag.map(|flag| flag.path()).or((!is_stated).then_some(path)).map(flagged_at)
    }
}

const FLAGGED: &str = "the example is already flagged here";
const STATED_TOO: &str = "some wrong values, since the sources state them too and they pass here";

fn what(is_cited: bool) -> &'static str {
    if is_cited {
        "a wrong value beside its quote"
    } else {
        "a wrong value in place of a found one"
    }
}
