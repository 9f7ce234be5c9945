//! What `translate` asks of a back end.

use crate::engine::lower::ir::{BinaryOp, UnaryOp, Width};

/// Writes one function, from the address of an `Invocation` to a `Status`, a block at a time.
///
/// A value is a word, or a *flag*: the outcome of a comparison, which a branch can use directly. It may be used in the blocks
/// that its own dominates.
pub(super) trait Assembler {
    type Value: Copy;
    type Variable: Copy;
    type Block: Copy + PartialEq;

    /// Starts the first block, and gives the function's argument.
    fn enter(&mut self) -> Self::Value;
    fn block(&mut self) -> Self::Block;
    /// The block before must have ended.
    fn switch_to(&mut self, block: Self::Block);
    /// A hint that it seldom runs.
    fn set_cold(&mut self, block: Self::Block);
    /// One more value that jumps to `block` must pass.
    fn parameter(&mut self, block: Self::Block) -> Self::Value;

    fn variable(&mut self) -> Self::Variable;
    fn get(&mut self, variable: Self::Variable) -> Self::Value;
    fn set(&mut self, variable: Self::Variable, value: Self::Value);

    fn int(&mut self, value: i64) -> Self::Value;
    /// Unsigned, if it is narrower than a word.
    fn load(&mut self, width: Width, address: Self::Value, offset: usize) -> Self::Value;
    fn store(&mut self, width: Width, value: Self::Value, address: Self::Value, offset: usize);
    fn unary(&mut self, op: UnaryOp, a: Self::Value) -> Self::Value;
    /// A comparison gives a flag, and so do `And` and `Or` of two flags. A divisor must be neither 0 nor -1.
    fn binary(&mut self, op: BinaryOp, a: Self::Value, b: Self::Value) -> Self::Value;
    /// A flag. They are compared without signs.
    fn at_most(&mut self, a: Self::Value, b: Self::Value) -> Self::Value;
    fn negated(&mut self, flag: Self::Value) -> Self::Value;
    /// As a word: 0 or 1.
    fn widened(&mut self, flag: Self::Value) -> Self::Value;
    /// Here and in `branch`, the condition is a flag or any word.
    fn select(&mut self, condition: Self::Value, yes: Self::Value, no: Self::Value) -> Self::Value;

    fn jump(&mut self, next: Self::Block, passed: &[Self::Value]);
    /// `passed` is for `yes`.
    fn branch(&mut self, condition: Self::Value, yes: Self::Block, passed: &[Self::Value], no: Self::Block);
    fn leave(&mut self, status: Self::Value);

    fn with_int(&mut self, op: BinaryOp, a: Self::Value, b: i64) -> Self::Value {
        let b = self.int(b);
        self.binary(op, a, b)
    }
}
