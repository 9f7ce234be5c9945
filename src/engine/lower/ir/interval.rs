//! The rules of the range analysis, as pure functions on intervals.
//!
//! Native code loads from tables unchecked and leaves out overflow tests on their word, so each rule must hold for
//! every value in its operands' intervals.

use super::{BinaryOp, CheckedOp, UnaryOp};

/// The ints from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const BOOL: Self = Self::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The indices of `count` things.
    pub fn indices(count: usize) -> Self {
        Self::new(0, count as i64 - 1)
    }

    /// Its value, if it has only one.
    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_within(self, outer: Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    /// The greatest distance of a value from 0.
    pub fn magnitude(self) -> u64 {
        self.low.unsigned_abs().max(self.high.unsigned_abs())
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Intervals that do not meet belong to code that never runs, for which any will do.
    pub fn intersection(self, other: Self) -> Self {
        let both = Self::new(self.low.max(other.low), self.high.min(other.high));
        if both.low <= both.high { both } else { self }
    }

    /// Whether `mask` has every bit that a value may have.
    pub(super) fn fits_mask(self, mask: i64) -> bool {
        self.low >= 0 && bits_up_to(self.high) & !mask == 0
    }
}

impl From<(i64, i64)> for Interval {
    fn from((low, high): (i64, i64)) -> Self {
        Self::new(low, high)
    }
}

/// Every bit up to the highest of `value`, which is not negative.
fn bits_up_to(value: i64) -> i64 {
    u64::MAX.checked_shr(value.leading_zeros()).unwrap_or(0) as i64
}

pub(super) fn unary(op: UnaryOp) -> Interval {
    match op {
        UnaryOp::CountOnes | UnaryOp::TrailingZeros => Interval::new(0, 64),
    }
}

pub(super) fn binary(op: BinaryOp, x: Interval, y: Interval) -> Interval {
    let are_natural = x.low >= 0 && y.low >= 0;
    let is_plain_shift = y.is_within(Interval::new(0, 62));
    match op {
        BinaryOp::Add => exact(CheckedOp::Add, x, y).unwrap_or(Interval::ANY),
        BinaryOp::Subtract => exact(CheckedOp::Subtract, x, y).unwrap_or(Interval::ANY),
        BinaryOp::Multiply => exact(CheckedOp::Multiply, x, y).unwrap_or(Interval::ANY),
        BinaryOp::Divide if are_natural => Interval::new(0, x.high),
        BinaryOp::And if are_natural => Interval::new(0, x.high.min(y.high)),
        BinaryOp::And if x.low >= 0 => Interval::new(0, x.high),
        BinaryOp::And if y.low >= 0 => Interval::new(0, y.high),
        BinaryOp::Or | BinaryOp::Xor if are_natural => Interval::new(0, bits_up_to(x.high | y.high)),
        BinaryOp::ShiftLeft if is_plain_shift => binary(BinaryOp::Multiply, x, Interval::new(1 << y.low, 1 << y.high)),
        BinaryOp::ShiftRight if x.low >= 0 && is_plain_shift => Interval::new(x.low >> y.high, x.high >> y.low),
        BinaryOp::ShiftRight if x.low >= 0 => Interval::new(0, x.high),
        BinaryOp::ShiftRight if is_plain_shift && y.low > 0 => Interval::new(0, (u64::MAX >> y.low) as i64),
        BinaryOp::Min => Interval::new(x.low.min(y.low), x.high.min(y.high)),
        BinaryOp::Max => Interval::new(x.low.max(y.low), x.high.max(y.high)),
        BinaryOp::Equal | BinaryOp::Less | BinaryOp::Below => Interval::BOOL,
        BinaryOp::MultiplyHigh | BinaryOp::Divide | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => Interval::ANY,
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => Interval::ANY,
    }
}

/// The interval of the result, if that cannot overflow.
pub(in crate::engine) fn exact(op: CheckedOp, x: Interval, y: Interval) -> Option<Interval> {
    let apply = match op {
        CheckedOp::Add => i64::checked_add,
        CheckedOp::Subtract => i64::checked_sub,
        CheckedOp::Multiply => i64::checked_mul,
    };
    let corners = [apply(x.low, y.low)?, apply(x.low, y.high)?, apply(x.high, y.low)?, apply(x.high, y.high)?];
    corners.into_iter().map(Interval::point).reduce(Interval::hull)
}

/// The remainder of a division that rounds down, which has the sign of its divisor.
pub(super) fn remainder(divisor: Interval) -> Interval {
    Interval::new(divisor.low.min(-1) + 1, divisor.high.max(1) - 1)
}

/// The result, if the intervals leave only one.
pub(super) fn decided(op: BinaryOp, x: Interval, y: Interval) -> Option<i64> {
    if let (Some(a), Some(b)) = (x.single(), y.single()) {
        return Some(op.fold(a, b));
    }
    match op {
        BinaryOp::Equal if x.high < y.low || y.high < x.low => Some(0),
        BinaryOp::Less if x.high < y.low => Some(1),
        BinaryOp::Less if x.low >= y.high => Some(0),
        BinaryOp::Below if x.low >= 0 && y.low >= 0 => decided(BinaryOp::Less, x, y),
        BinaryOp::Or if x.hull(y) == Interval::BOOL && x.low.max(y.low) == 1 => Some(1),
        _ => None,
    }
}

/// Where the operands lie, given how their comparison came out. `None` if that says nothing.
pub(super) fn assuming(op: BinaryOp, truth: bool, x: Interval, y: Interval) -> Option<[Interval; 2]> {
    let above_least = x.low.saturating_add(1);
    Some(match (op, truth) {
        (BinaryOp::Less, true) => [Interval::new(x.low, y.high.saturating_sub(1)), Interval::new(above_least, y.high)],
        (BinaryOp::Less, false) => [Interval::new(y.low, x.high); 2],
        (BinaryOp::Below, true) if y.low >= 0 => [Interval::new(0, y.high - 1), y],
        (BinaryOp::Equal, true) => [y, x],
        (BinaryOp::Equal, false) if y.single() == Some(x.low) => [Interval::new(above_least, x.high), y],
        (BinaryOp::Equal, false) if y.single() == Some(x.high) => [Interval::new(x.low, x.high.saturating_sub(1)), y],
        _ => return None,
    })
}
