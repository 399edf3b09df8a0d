//! Text to a tree, with the refusals of the stages `input` and `parse`. It knows no type.

pub(super) mod decimal;
pub(super) mod keys;
pub(super) mod parse;
mod spelling;
pub(super) mod syntax;
mod tokens;
pub(super) mod tree;
