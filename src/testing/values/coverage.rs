//! Steers a run to the variants and ends that chance has not reached.

use std::collections::{HashMap, HashSet};

use super::node::{Choice, Node};
use super::plan::Plan;
use crate::schema::ShapeId;

/// How often a choice is aimed at before it counts as one that the type refuses.
const TRIES: u8 = 4;

pub(super) struct Coverage {
    /// What no value has shown yet, with how often it was aimed at.
    open: Vec<(u8, Choice)>,
}

impl Coverage {
    pub fn new(plan: &Plan) -> Self {
        Self { open: plan.all_choices().into_iter().map(|choice| (0, choice)).collect() }
    }

    /// Notes what a valid value shows. False if that is nothing new, and something is left.
    pub fn visit(&mut self, node: &Node) -> bool {
        let before = self.open.len();
        if before > 0 {
            let shown: HashSet<_> = node.descendants().iter().map(|node| node.choice).collect();
            self.open.retain(|(_, choice)| !shown.contains(choice));
        }
        before == 0 || self.open.len() < before
    }

    /// As many open choices as one value can hold, with the choices that lead to them.
    pub fn next(&mut self, plan: &Plan) -> HashMap<ShapeId, Choice> {
        let mut forced = HashMap::new();
        self.open.sort_by_key(|&(tries, _)| tries);
        for (tries, goal) in &mut self.open {
            let way = || std::iter::successors(Some(*goal), |choice| plan.holder(choice.declared));
            // What failed twice goes alone, in case the company was the cause.
            let has_room = *tries < 2 || forced.is_empty();
            if has_room
                && way().all(|step| forced.get(&step.declared).is_none_or(|own| *own == step))
            {
                forced.extend(way().map(|step| (step.declared, step)));
                *tries += 1;
            }
        }
        self.open.retain(|&(tries, _)| tries < TRIES);
        forced
    }
}
