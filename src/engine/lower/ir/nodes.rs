//! Makes nodes, folding constants and giving each its range.

use super::{BinaryOp, FALSE, Id, Interval, IrBuilder, NodeKind, TRUE, UnaryOp, ZERO, interval};

macro_rules! binaries {
    ($($name:ident $op:ident)*) => {
        $(pub fn $name(&mut self, a: impl IntoNode, b: impl IntoNode) -> Id {
            let (a, b) = (a.into_node(self), b.into_node(self));
            self.binary(BinaryOp::$op, a, b)
        })*
    };
}

/// A node, or an int that becomes one.
pub(in crate::engine::lower) trait IntoNode: Copy {
    fn into_node(self, builder: &mut IrBuilder<'_>) -> Id;
}

impl IntoNode for Id {
    fn into_node(self, _: &mut IrBuilder<'_>) -> Id {
        self
    }
}

impl IntoNode for i64 {
    fn into_node(self, builder: &mut IrBuilder<'_>) -> Id {
        builder.constant(self)
    }
}

impl IrBuilder<'_> {
    binaries! {
        add Add subtract Subtract multiply Multiply multiply_high MultiplyHigh divide Divide and And or Or xor Xor
        shift_left ShiftLeft shift_right ShiftRight min Min max Max equal Equal less Less below Below
    }

    pub fn constant(&mut self, value: i64) -> Id {
        self.intern(NodeKind::Constant(value), Interval::point(value))
    }

    /// A word of the state, which has `words` of them.
    pub fn word(&mut self, index: impl IntoNode, words: usize) -> Id {
        let index = index.into_node(self);
        let index = self.clamped(index, words);
        self.intern(NodeKind::Word(index), Interval::ANY)
    }

    /// `index`, kept from 0 to below `count` wherever it may be placed.
    pub fn clamped(&mut self, index: Id, count: usize) -> Id {
        let index = self.max(index, 0);
        self.min(index, count as i64 - 1)
    }

    pub fn not(&mut self, condition: Id) -> Id {
        self.xor(condition, 1)
    }

    pub fn unequal(&mut self, a: impl IntoNode, b: impl IntoNode) -> Id {
        let equal = self.equal(a, b);
        self.not(equal)
    }

    pub fn at_most(&mut self, a: impl IntoNode, b: impl IntoNode) -> Id {
        let greater = self.less(b, a);
        self.not(greater)
    }

    /// Whether `value` lies in `range`, which is not empty.
    pub fn between(&mut self, value: Id, range: Interval) -> Id {
        let own = self.range(value);
        if own.low < range.low
            && own.high > range.high
            && let Some(count) = range.high.checked_sub(range.low).and_then(|gap| gap.checked_add(1))
        {
            let offset = self.subtract(value, range.low);
            return self.below(offset, count);
        }
        let above = self.at_most(range.low, value);
        let below = self.at_most(value, range.high);
        self.and(above, below)
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Id>) -> Id {
        conditions.into_iter().fold(TRUE, |all, condition| self.and(all, condition))
    }

    /// Of conditions, whether any holds. Of words, the bits that any has.
    pub fn any(&mut self, values: impl IntoIterator<Item = Id>) -> Id {
        values.into_iter().fold(FALSE, |any, value| self.or(any, value))
    }

    /// `bits` bits of `word`, from `shift` up.
    pub fn field(&mut self, word: impl IntoNode, shift: impl IntoNode, bits: u32) -> Id {
        let shifted = self.shift_right(word, shift);
        self.and(shifted, u64::MAX.checked_shr(64 - bits).unwrap_or(0) as i64)
    }

    /// `values[index]`, or the first if there is no such.
    pub fn select_among(&mut self, values: &[Id], index: Id) -> Id {
        let mut chosen = values.first().copied().unwrap_or(ZERO);
        for (own, value) in values.iter().enumerate().skip(1) {
            let is_it = self.equal(index, own as i64);
            chosen = self.select(is_it, *value, chosen);
        }
        chosen
    }

    pub fn select(&mut self, condition: Id, yes: impl IntoNode, no: impl IntoNode) -> Id {
        let (yes, no) = (yes.into_node(self), no.into_node(self));
        if let Some(known) = self.value(condition) {
            return if known == 1 { yes } else { no };
        }
        if yes == no {
            return yes;
        }
        let range = self.node(yes).range.hull(self.node(no).range);
        if range == Interval::BOOL
            && let Some(logic) = self.select_as_logic(condition, yes, no)
        {
            return logic;
        }
        match self.node(condition).kind {
            NodeKind::Binary(BinaryOp::Xor, opposite, TRUE) => self.intern(NodeKind::Select(opposite, no, yes), range),
            _ => self.intern(NodeKind::Select(condition, yes, no), range),
        }
    }

    pub fn unary(&mut self, op: UnaryOp, a: Id) -> Id {
        match self.value(a) {
            Some(value) => self.constant(op.fold(value)),
            None => self.intern(NodeKind::Unary(op, a), interval::unary(op)),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, a: Id, b: Id) -> Id {
        let (x, y) = (self.range(a), self.range(b));
        if let Some(value) = interval::decided(op, x, y) {
            return self.constant(value);
        }
        let mut a = self.canonical_operand(op, a, x);
        let mut b = self.canonical_operand(op, b, y);
        // A constant goes second, and otherwise the later node does.
        if op.commutes() && (x.single().is_some() || (y.single().is_none() && a > b)) {
            std::mem::swap(&mut a, &mut b);
        }
        if let Some(simpler) = self.simplified(op, a, b) {
            return simpler;
        }
        let range = interval::binary(op, self.node(a).range, self.node(b).range);
        self.intern(NodeKind::Binary(op, a, b), range)
    }

    fn canonical_operand(&mut self, op: BinaryOp, operand: Id, range: Interval) -> Id {
        match range.single() {
            Some(value) => self.constant(value),
            // What a branch learns from a comparison then applies to every use of the value.
            None if op.is_comparison() => self.bare(operand),
            None => operand,
        }
    }
}
