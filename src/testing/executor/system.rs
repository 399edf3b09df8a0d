//! The application's closures, and the case that they are tried on.

use std::error::Error;

use super::call::Call;
use super::script::Which;
use crate::action::{Action, Decision, PendingReview};
use crate::contract::{Checked, Request};

/// An error is a refusal, which is often the right answer.
pub(super) type Answer<T> = Result<T, Box<dyn Error>>;

type Read<'a, A, S, T> = Box<dyn Fn(&S, &A) -> T + 'a>;
type Submit<'a, A, S> = Box<dyn Fn(&S, Checked<A>, &Call) -> Answer<Option<PendingReview>> + 'a>;
type Decide<'a, S> = Box<dyn Fn(&S, &PendingReview, &Decision, &Call) -> Answer<()> + 'a>;
type Edit<'a, S> = Box<dyn Fn(&S, &PendingReview, &str, &Call) -> Answer<PendingReview> + 'a>;
type Move<'a, S> = (&'a str, Box<dyn Fn(&S) + 'a>);

pub(super) struct System<'a, A: Action, S> {
    pub request: Request<A>,
    pub principal: &'a A::Principal,
    pub example: String,
    pub rival: String,
    pub open: Box<dyn Fn() -> S + 'a>,
    pub facts: Option<Read<'a, A, S, A::Facts>>,
    pub effects: Option<Read<'a, A, S, usize>>,
    pub submit: Option<Submit<'a, A, S>>,
    pub decide: Option<Decide<'a, S>>,
    pub edit: Option<Edit<'a, S>>,
    pub moves: Vec<Move<'a, S>>,
}

impl<A: Action, S> System<'_, A, S> {
    pub fn json(&self, which: Which) -> &str {
        match which {
            Which::Example => &self.example,
            Which::Rival => &self.rival,
        }
    }
}
