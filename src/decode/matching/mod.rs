//! Compares a tree with a type's outline. It never runs the type's own code.

pub(super) mod backtracking;
pub(super) mod bounds;
pub(super) mod conform;
pub(super) mod equivalence;
pub(super) mod floats;
