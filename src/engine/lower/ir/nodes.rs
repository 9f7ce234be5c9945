//! Makes nodes, folding constants and tracking the range of each.

use super::{ANY, Binary, Builder, FALSE, Id, Node, Range, TRUE, Unary, ZERO};

const RECENT_FACTS: usize = 16;

macro_rules! binaries {
    ($($name:ident $op:ident)*) => {
        $(pub fn $name(&mut self, a: impl Operand, b: impl Operand) -> Id {
            let (a, b) = (a.id(self), b.id(self));
            self.binary(Binary::$op, a, b)
        })*
    };
}

/// A node, or an int that becomes one.
pub(in crate::engine::lower) trait Operand: Copy {
    fn id(self, builder: &mut Builder) -> Id;
}

impl Operand for Id {
    fn id(self, _: &mut Builder) -> Id {
        self
    }
}

impl Operand for i64 {
    fn id(self, builder: &mut Builder) -> Id {
        builder.constant(self)
    }
}

impl Builder {
    binaries! {
        add Add subtract Subtract multiply Multiply multiply_high MultiplyHigh divide Divide and And or Or xor Xor
        shift_left ShiftLeft shift_right ShiftRight min Min max Max equal Equal less Less below Below
    }

    pub fn constant(&mut self, value: i64) -> Id {
        self.intern(Node::Constant(value), (value, value))
    }

    /// A word of the state, which has `words` of them.
    pub fn word(&mut self, index: impl Operand, words: usize) -> Id {
        let index = index.id(self);
        let index = self.clamped(index, words as i64 - 1);
        self.intern(Node::Word(index), ANY)
    }

    /// `index`, kept from 0 to `last` wherever it may be placed.
    pub fn clamped(&mut self, index: Id, last: i64) -> Id {
        let index = self.max(index, 0);
        self.min(index, last)
    }

    /// What is known of the node in the block being filled.
    pub fn range(&self, id: Id) -> Range {
        let entry = self.entry(id);
        let inner = if let Node::Known(inner, ..) = entry.node { self.range(inner) } else { ANY };
        // Each fact includes those above it. Old ones are seldom in force, and looking at all would take quadratic time.
        let fact = entry.facts.iter().rev().take(RECENT_FACTS).find(|fact| self.dominates(fact.0, self.at));
        intersection(fact.map_or(entry.range, |fact| fact.1), inner)
    }

    /// Whether no branch has narrowed the node's range.
    pub fn is_as_known_everywhere(&self, id: Id) -> bool {
        self.range(id) == self.entry(id).range
    }

    /// The node's value in the block being filled, if that is known.
    pub fn value(&self, id: Id) -> Option<i64> {
        let (low, high) = self.range(id);
        (low == high).then_some(low)
    }

    /// The same value, which the caller knows to lie in `range` always.
    pub fn always_in(&mut self, id: Id, range: Range) -> Id {
        self.known(id, 0, range)
    }

    /// The same value, which the caller knows to lie in `range` in the block being filled.
    pub fn here_in(&mut self, id: Id, range: Range) -> Id {
        self.known(id, self.at, intersection(self.range(id), range))
    }

    fn known(&mut self, id: Id, block: usize, range: Range) -> Id {
        let own = self.entry(id).range;
        let range = intersection(own, range);
        if range == own { id } else { self.intern(Node::Known(id, block, range), range) }
    }

    /// Without what is known of it.
    pub fn bare(&self, mut id: Id) -> Id {
        while let Node::Known(inner, ..) = self.entry(id).node {
            id = inner;
        }
        id
    }

    pub fn not(&mut self, condition: Id) -> Id {
        self.xor(condition, 1)
    }

    pub fn unequal(&mut self, a: impl Operand, b: impl Operand) -> Id {
        let equal = self.equal(a, b);
        self.not(equal)
    }

    pub fn at_most(&mut self, a: impl Operand, b: impl Operand) -> Id {
        let greater = self.less(b, a);
        self.not(greater)
    }

    /// Whether `value` lies in `range`, which is not empty.
    pub fn between(&mut self, value: Id, (low, high): Range) -> Id {
        let own = self.range(value);
        if own.0 < low
            && own.1 > high
            && let Some(count) = high.checked_sub(low).and_then(|gap| gap.checked_add(1))
        {
            let offset = self.subtract(value, low);
            return self.below(offset, count);
        }
        let (above, below) = (self.at_most(low, value), self.at_most(value, high));
        self.and(above, below)
    }

    /// `bits` bits of `word`, from `shift` up.
    pub fn field(&mut self, word: impl Operand, shift: impl Operand, bits: u32) -> Id {
        let shifted = self.shift_right(word, shift);
        self.and(shifted, u64::MAX.checked_shr(64 - bits).unwrap_or(0) as i64)
    }

    pub fn unary(&mut self, op: Unary, a: Id) -> Id {
        match (self.value(a), op) {
            (Some(value), Unary::CountOnes) => self.constant(value.count_ones().into()),
            (Some(value), Unary::TrailingZeros) => self.constant(value.trailing_zeros().into()),
            (None, _) => self.intern(Node::Unary(op, a), (0, 64)),
        }
    }

    pub fn select(&mut self, condition: Id, yes: impl Operand, no: impl Operand) -> Id {
        let (yes, no) = (yes.id(self), no.id(self));
        let (a, b) = (self.entry(yes).range, self.entry(no).range);
        let range = (a.0.min(b.0), a.1.max(b.1));
        match (self.value(condition), self.entry(condition).node) {
            (Some(known), _) => {
                if known == 1 {
                    yes
                } else {
                    no
                }
            }
            _ if yes == no => yes,
            _ if range == (0, 1) && no == FALSE => self.and(condition, yes),
            _ if range == (0, 1) && yes == TRUE => self.or(condition, no),
            _ if range == (0, 1) && (yes == FALSE || no == TRUE) => {
                let opposite = self.not(condition);
                self.select(opposite, no, yes)
            }
            (_, Node::Binary(Binary::Xor, opposite, TRUE)) => self.intern(Node::Select(opposite, no, yes), range),
            _ => self.intern(Node::Select(condition, yes, no), range),
        }
    }

    pub fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        let (x, y) = (self.range(a), self.range(b));
        if let Some(value) = decided(op, x, y) {
            return self.constant(value);
        }
        let [a, b] = [(a, x), (b, y)].map(|(id, range)| if range.0 == range.1 { self.constant(range.0) } else { id });
        let commutes = !matches!(
            op,
            Binary::Subtract | Binary::Divide | Binary::ShiftLeft | Binary::ShiftRight | Binary::Less | Binary::Below
        );
        let (a, b) = if matches!(op, Binary::Equal | Binary::Less | Binary::Below) {
            (self.bare(a), self.bare(b))
        } else {
            (a, b)
        };
        let (a, b) = if commutes && (x.0 == x.1 || (y.0 != y.1 && a > b)) { (b, a) } else { (a, b) };
        self.simplified(op, a, b).unwrap_or_else(|| {
            self.intern(Node::Binary(op, a, b), result_range(op, self.entry(a).range, self.entry(b).range))
        })
    }

    fn simplified(&mut self, op: Binary, a: Id, b: Id) -> Option<Id> {
        let literal = |builder: &Self, id: Id| {
            if let Node::Constant(value) = builder.entry(id).node { Some(value) } else { None }
        };
        let (own, same) = (self.entry(a).range, self.bare(a) == self.bare(b));
        let inner = self.entry(self.bare(a)).node;
        Some(match (op, literal(self, b)) {
            (
                Binary::Add | Binary::Subtract | Binary::Or | Binary::Xor | Binary::ShiftLeft | Binary::ShiftRight,
                Some(0),
            ) => a,
            (Binary::Multiply | Binary::Divide, Some(1)) | (Binary::And, Some(-1)) => a,
            (Binary::Multiply | Binary::And, Some(0)) => ZERO,
            (Binary::And, Some(mask)) if own.0 >= 0 && all_bits(own.1) & !mask == 0 => a,
            (Binary::Subtract, Some(amount)) => self.add(a, amount.wrapping_neg()),
            (Binary::Multiply, Some(factor)) if factor > 0 && factor.count_ones() == 1 => {
                self.shift_left(a, i64::from(factor.trailing_zeros()))
            }
            (Binary::Equal, Some(1)) if own == (0, 1) => a,
            (Binary::Equal, Some(0)) if own == (0, 1) => self.not(a),
            (Binary::Add | Binary::Xor, Some(second)) => match self.entry(a).node {
                Node::Binary(first_op, base, first) if first_op == op => {
                    let both = self.constant(fold(op, literal(self, first)?, second));
                    self.binary(op, base, both)
                }
                _ => return None,
            },
            (Binary::Add, _) if let Some(whole) = self.undone(a, b).or_else(|| self.undone(b, a)) => whole,
            (Binary::Equal, _) if same => TRUE,
            (Binary::Subtract | Binary::Xor | Binary::Less | Binary::Below, _) if same => ZERO,
            (Binary::And | Binary::Or | Binary::Min | Binary::Max, _) if a == b => a,
            (Binary::Min | Binary::Max, _) if own.1 <= self.entry(b).range.0 => {
                if op == Binary::Min {
                    a
                } else {
                    b
                }
            }
            (Binary::Min | Binary::Max, _) if own.0 >= self.entry(b).range.1 => {
                if op == Binary::Min {
                    b
                } else {
                    a
                }
            }
            (Binary::Subtract | Binary::Equal, _) => {
                // What was added to `b` to make `a`, or the reverse.
                let difference = self
                    .difference(inner, b)
                    .or_else(|| self.difference(self.entry(self.bare(b)).node, a).filter(|_| op == Binary::Equal))?;
                if op == Binary::Equal { self.equal(difference, 0) } else { difference }
            }
            _ => return None,
        })
    }

    /// What `difference` was made from, if it is that less `part`.
    fn undone(&self, difference: Id, part: Id) -> Option<Id> {
        if let Node::Binary(Binary::Subtract, whole, taken) = self.entry(difference).node {
            (taken == part).then_some(whole)
        } else {
            None
        }
    }

    fn difference(&mut self, sum: Node, base: Id) -> Option<Id> {
        let base = self.bare(base);
        match sum {
            Node::Binary(Binary::Add, a, b) if self.bare(a) == base => Some(b),
            Node::Binary(Binary::Add, a, b) if self.bare(b) == base => Some(a),
            Node::Binary(Binary::Add, a, b) if let Node::Constant(_) = self.entry(b).node => {
                let part = self
                    .difference(self.entry(self.bare(a)).node, base)
                    .filter(|part| matches!(self.entry(*part).node, Node::Constant(_)))?;
                Some(self.add(part, b))
            }
            _ => None,
        }
    }
}

/// Ranges that do not meet belong to code that never runs.
pub(super) fn intersection(a: Range, b: Range) -> Range {
    let (low, high) = (a.0.max(b.0), a.1.min(b.1));
    if low <= high { (low, high) } else { a }
}

/// Every bit up to the highest of `value`, which is not negative.
fn all_bits(value: i64) -> i64 {
    u64::MAX.checked_shr(value.leading_zeros()).unwrap_or(0) as i64
}

fn fold(op: Binary, a: i64, b: i64) -> i64 {
    match op {
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Multiply => a.wrapping_mul(b),
        Binary::MultiplyHigh => ((i128::from(a) * i128::from(b)) >> 64) as i64,
        Binary::Divide => {
            if b == 0 || b == -1 {
                a
            } else {
                a / b
            }
        }
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::ShiftLeft => a.wrapping_shl(b as u32),
        Binary::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Equal => (a == b).into(),
        Binary::Less => (a < b).into(),
        Binary::Below => ((a as u64) < b as u64).into(),
    }
}

/// The result, if the ranges leave only one.
fn decided(op: Binary, x: Range, y: Range) -> Option<i64> {
    match op {
        _ if x.0 == x.1 && y.0 == y.1 => Some(fold(op, x.0, y.0)),
        Binary::Equal if x.1 < y.0 || y.1 < x.0 => Some(0),
        Binary::Less if x.1 < y.0 || x.0 >= y.1 => Some((x.1 < y.0).into()),
        Binary::Below if x.0 >= 0 && y.0 >= 0 => decided(Binary::Less, x, y),
        Binary::Or if (x == (1, 1) && y == (0, 1)) || (y == (1, 1) && x == (0, 1)) => Some(1),
        _ => None,
    }
}

/// The range of the exact result, if that cannot overflow.
pub(super) fn exact_range(op: Binary, x: Range, y: Range) -> Option<Range> {
    let operation = match op {
        Binary::Add => i64::checked_add,
        Binary::Subtract => i64::checked_sub,
        _ => i64::checked_mul,
    };
    let corners = [operation(x.0, y.0)?, operation(x.0, y.1)?, operation(x.1, y.0)?, operation(x.1, y.1)?];
    Some((corners.into_iter().min()?, corners.into_iter().max()?))
}

fn result_range(op: Binary, x: Range, y: Range) -> Range {
    let is_shift = y.0 >= 0 && y.1 < 63;
    match op {
        Binary::Add | Binary::Subtract | Binary::Multiply => exact_range(op, x, y).unwrap_or(ANY),
        Binary::Divide if x.0 >= 0 && y.0 >= 0 => (0, x.1),
        Binary::And if x.0 >= 0 || y.0 >= 0 => {
            (0, [x, y].into_iter().filter(|range| range.0 >= 0).fold(i64::MAX, |most, range| most.min(range.1)))
        }
        Binary::Or | Binary::Xor if x.0 >= 0 && y.0 >= 0 => (0, all_bits(x.1 | y.1)),
        Binary::ShiftLeft if is_shift => exact_range(Binary::Multiply, x, (1 << y.0, 1 << y.1)).unwrap_or(ANY),
        Binary::ShiftRight if x.0 >= 0 => {
            if is_shift {
                (x.0 >> y.1, x.1 >> y.0)
            } else {
                (0, x.1)
            }
        }
        Binary::ShiftRight if is_shift && y.0 > 0 => (0, (u64::MAX >> y.0) as i64),
        Binary::Min => (x.0.min(y.0), x.1.min(y.1)),
        Binary::Max => (x.0.max(y.0), x.1.max(y.1)),
        Binary::Equal | Binary::Less | Binary::Below => (0, 1),
        _ => ANY,
    }
}

impl Builder {
    /// The range of the exact result in the block being filled, unless it may overflow there.
    pub fn exact_range(&self, op: Binary, a: Id, b: Id) -> Option<Range> {
        exact_range(op, self.range(a), self.range(b))
    }
}
