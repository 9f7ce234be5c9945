//! What keeps a state, or a piece of code, in the evaluator.

use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fallback {
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(kernels), expect(dead_code))]
pub(crate) enum Cause {
    Unsupported,
    Unforeseen,
    ManyValues,
    ChangedLocal,
    LargeState,
    Host,
    Query,
    LongLoop,
    LargeCode,
    Costly,
    Collection,
    FailedLocal,
}

impl Cause {
    pub fn description(self) -> &'static str {
        match self {
            Self::Unsupported => "it is not compiled for values of this kind or size",
            Self::Unforeseen => "it has an error, or a value beyond those that it was compiled for",
            Self::ManyValues => "it needs a table, and its operands have too many possible values",
            Self::ChangedLocal => "a loop or a branch changes this local in a way that is not compiled",
            Self::LargeState => "it touches a set, list or written board of over 4,096 bits",
            Self::Host => "it calls a rule written in Rust",
            Self::Query => "it asks a query",
            Self::LongLoop => "its loops take millions of rounds in one state",
            Self::LargeCode => "the code is too large to compile once its loops are unrolled",
            Self::Costly => "compiling it would have taken longer than the search",
            Self::Collection => "the loop around it is compiled, but calls the evaluator for this",
            Self::FailedLocal => "a `let` before this loop has failed",
        }
    }
}
