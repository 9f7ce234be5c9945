//! Algebraic identities. Each gives a simpler node with the same value, or `None`.

use super::{BinaryOp, FALSE, Id, Interval, IrBuilder, NodeKind, TRUE, ZERO};

impl IrBuilder<'_> {
    /// For a choice between two bools.
    pub(super) fn select_as_logic(&mut self, condition: Id, yes: Id, no: Id) -> Option<Id> {
        match (yes, no) {
            (_, FALSE) => Some(self.and(condition, yes)),
            (TRUE, _) => Some(self.or(condition, no)),
            (FALSE, _) | (_, TRUE) => {
                let opposite = self.not(condition);
                Some(self.select(opposite, no, yes))
            }
            _ => None,
        }
    }

    pub(super) fn simplified(&mut self, op: BinaryOp, a: Id, b: Id) -> Option<Id> {
        if let Some(constant) = self.literal(b) {
            if let Some(simpler) = self.with_constant(op, a, constant) {
                return Some(simpler);
            }
            if matches!(op, BinaryOp::Add | BinaryOp::Xor) {
                return self.reassociated(op, a, constant);
            }
        }
        let (x, y) = (self.node(a).range, self.node(b).range);
        let is_same = self.bare(a) == self.bare(b);
        match op {
            BinaryOp::Equal if is_same => Some(TRUE),
            BinaryOp::Subtract | BinaryOp::Xor | BinaryOp::Less | BinaryOp::Below if is_same => Some(ZERO),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Min | BinaryOp::Max if a == b => Some(a),
            BinaryOp::Min if x.high <= y.low => Some(a),
            BinaryOp::Min if x.low >= y.high => Some(b),
            BinaryOp::Max if x.high <= y.low => Some(b),
            BinaryOp::Max if x.low >= y.high => Some(a),
            BinaryOp::Add => self.minuend(a, b).or_else(|| self.minuend(b, a)),
            BinaryOp::Subtract => self.addend(a, b),
            BinaryOp::Equal => {
                let difference = self.addend(a, b).or_else(|| self.addend(b, a))?;
                Some(self.equal(difference, 0))
            }
            _ => None,
        }
    }

    fn literal(&self, id: Id) -> Option<i64> {
        if let NodeKind::Constant(value) = self.node(id).kind { Some(value) } else { None }
    }

    fn with_constant(&mut self, op: BinaryOp, a: Id, constant: i64) -> Option<Id> {
        let range = self.node(a).range;
        Some(match (op, constant) {
            (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Or | BinaryOp::Xor, 0) => a,
            (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, 0) => a,
            (BinaryOp::Multiply | BinaryOp::Divide, 1) | (BinaryOp::And, -1) => a,
            (BinaryOp::Multiply | BinaryOp::And, 0) => ZERO,
            (BinaryOp::And, mask) if range.fits_mask(mask) => a,
            (BinaryOp::Subtract, amount) => self.add(a, amount.wrapping_neg()),
            (BinaryOp::Multiply, factor @ 1..) if factor.count_ones() == 1 => {
                self.shift_left(a, i64::from(factor.trailing_zeros()))
            }
            (BinaryOp::Equal, 1) if range == Interval::BOOL => a,
            (BinaryOp::Equal, 0) if range == Interval::BOOL => self.not(a),
            _ => return None,
        })
    }

    /// `(base op first) op second` is `base op (first op second)`.
    fn reassociated(&mut self, op: BinaryOp, a: Id, second: i64) -> Option<Id> {
        let NodeKind::Binary(inner_op, base, first) = self.node(a).kind else { return None };
        if inner_op != op {
            return None;
        }
        let both = self.constant(op.fold(self.literal(first)?, second));
        Some(self.binary(op, base, both))
    }

    /// What `part` was subtracted from to make `difference`.
    fn minuend(&self, difference: Id, part: Id) -> Option<Id> {
        match self.node(difference).kind {
            NodeKind::Binary(BinaryOp::Subtract, whole, taken) if taken == part => Some(whole),
            _ => None,
        }
    }

    /// What was added to `base` to make `sum`.
    fn addend(&mut self, sum: Id, base: Id) -> Option<Id> {
        let NodeKind::Binary(BinaryOp::Add, a, b) = self.node(self.bare(sum)).kind else { return None };
        if self.bare(a) == self.bare(base) {
            return Some(b);
        }
        if self.bare(b) == self.bare(base) {
            return Some(a);
        }
        let second = self.literal(b)?;
        let inner = self.addend(a, base)?;
        let first = self.literal(inner)?;
        Some(self.constant(first.wrapping_add(second)))
    }
}
