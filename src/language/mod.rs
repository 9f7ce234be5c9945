//! What a spec means: from its text to its start states and the moves of each.

pub(crate) mod board;
pub(crate) mod check;
pub(crate) mod eval;
pub(crate) mod input;
pub(crate) mod lint;
pub(crate) mod syntax;
pub(crate) mod value;
