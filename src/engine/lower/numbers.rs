//! The arithmetic operators, on ints and on whatever else has them.

use super::Lowering;
use super::forms::has_no_gaps;
use super::ir::{CheckedOp, Id, Interval, Lowered, TRUE};
use super::items::MOST_ITEMS;
use super::operation::Compiled;
use super::symbol::{Symbol, SymbolicCell, ValueKind};
use super::texts::is_text;
use crate::language::check::Op;

/// Up to this many pairs of operands, a table of `gcd` or `lcm` serves better than a loop.
const FEW_PAIRS: u64 = 1 << 14;

impl Lowering<'_> {
    pub(super) fn arithmetic(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        match (op, arguments) {
            (Op::Add, [a, b]) => self.checked(CheckedOp::Add, a, b),
            (Op::Subtract, [a, b]) => self.checked(CheckedOp::Subtract, a, b),
            (Op::Multiply, [a, b]) => self.checked(CheckedOp::Multiply, a, b),
            (Op::Negate, [a]) => self.checked(CheckedOp::Multiply, a, &Symbol::known_int(-1)),
            (Op::Divide | Op::Remainder, [a, b]) => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                let wanted = |(quotient, remainder)| Symbol::Int(if op == Op::Divide { quotient } else { remainder });
                Some(self.ir.div_mod(a, b).map(wanted))
            }
            (Op::Abs, [a]) => {
                let a = self.scalar(a)?;
                Some(self.ir.absolute(a).map(Symbol::Int))
            }
            (Op::Power, [base, exponent]) => self.power(base, exponent),
            (Op::Gcd | Op::Lcm, [a, b])
                if !self.has_at_most(FEW_PAIRS, &Symbol::Tuple([a.clone(), b.clone()].into())) =>
            {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                Some(if op == Op::Gcd { self.gcd(a, b) } else { self.lcm(a, b) }.map(Symbol::Int))
            }
            (Op::Sign, [a]) => {
                let a = self.scalar(a)?;
                let raised = self.ir.max(a, -1);
                Some(Ok(Symbol::Int(self.ir.min(raised, 1))))
            }
            _ => None,
        }
    }

    /// By Euclid's algorithm.
    fn gcd(&mut self, a: Id, b: Id) -> Lowered<Id> {
        let (a, b) = (self.ir.absolute(a)?, self.ir.absolute(b)?);
        let range = Interval::new(0, self.ir.range(a).high.max(self.ir.range(b).high));
        let head = self.ir.enter_loop();
        let (a, b) = (self.ir.carried(a, range), self.ir.carried(b, range));
        let goes_on = self.ir.less(0, b);
        let mut exits = Vec::new();
        if self.ir.keep_if(goes_on, &mut exits).is_ok() {
            let quotient = self.ir.divide(a, b);
            let product = self.ir.multiply(quotient, b);
            let remainder = self.ir.subtract(a, product);
            self.ir.repeat(head, vec![b, remainder]);
        }
        self.ir.leave_loop(exits)?;
        Ok(a)
    }

    fn lcm(&mut self, a: Id, b: Id) -> Lowered<Id> {
        let divisor = self.gcd(a, b)?;
        let divisor = self.ir.max(divisor, 1);
        let (a, b) = (self.ir.absolute(a)?, self.ir.absolute(b)?);
        let factor = self.ir.divide(a, divisor);
        self.ir.checked(CheckedOp::Multiply, factor, b)
    }

    /// Other powers of a known base are a table.
    fn power(&mut self, base: &Symbol, exponent: &Symbol) -> Compiled {
        let (factor, exponent) = (self.scalar(base)?, self.scalar(exponent)?);
        if base.is_tabled() && self.ir.range(exponent).magnitude() < 256 {
            return None;
        }
        Some(self.repeated_product(factor, exponent).map(Symbol::Int))
    }

    /// By squaring, from the highest bit of the exponent down, so that no step overflows unless the result does.
    fn repeated_product(&mut self, factor: Id, exponent: Id) -> Lowered<Id> {
        let is_small = self.ir.between(exponent, Interval::new(0, 63));
        self.ir.bail_unless(is_small)?;
        let mut product = TRUE;
        for bit in (0..6).rev() {
            let is_set = self.ir.field(exponent, bit, 1);
            let factor = self.ir.select(is_set, factor, 1);
            product = self.ir.checked(CheckedOp::Multiply, product, product)?;
            product = self.ir.checked(CheckedOp::Multiply, product, factor)?;
        }
        Ok(product)
    }

    fn checked(&mut self, op: CheckedOp, a: &Symbol, b: &Symbol) -> Compiled {
        use ValueKind::{Cell, Direction, Int, List, Set};
        match (a.kind(), b.kind()) {
            (Int, Int) => {
                let (a, b) = (self.scalar(a)?, self.scalar(b)?);
                Some(self.ir.checked(op, a, b).map(Symbol::Int))
            }
            (Cell, Direction) => {
                let from = self.cell(a)?;
                Some(self.displaced(op, from, b).map(Symbol::Cell))
            }
            (Cell | Direction | Int, Cell | Direction | Int) => {
                let (a, b) = (self.components(a)?, self.components(b)?);
                Some(self.componentwise(op, a, b))
            }
            _ if op == CheckedOp::Add && is_text(a) => self.on_texts(Op::Concat, &[a.clone(), b.clone()]),
            (Set, _) if op == CheckedOp::Add => self.union(a, b),
            (Set, _) => self.difference(a, b),
            (List, List)
                if [a, b].into_iter().all(has_no_gaps)
                    && let Some(both) = self.joined(a, b) =>
            {
                Some(Ok(both))
            }
            (List, List) => Some(Ok(Symbol::list([self.items(a)?, self.items(b)?].concat()))),
            (List, Int) => {
                let (items, times) =
                    (self.items(a)?, b.as_constant()?.int().ok()?.clamp(0, MOST_ITEMS as i64 + 1) as usize);
                (items.len() * times <= MOST_ITEMS).then(|| Ok(Symbol::list(vec![items; times].concat())))
            }
            _ => None,
        }
    }

    /// `from + direction` or `from - direction`.
    fn displaced(&mut self, op: CheckedOp, from: SymbolicCell, direction: &Symbol) -> Lowered<SymbolicCell> {
        if op == CheckedOp::Add {
            return self.shifted(from, direction);
        }
        let opposite = self.apply(Op::Negate, vec![direction.clone()])?;
        self.shifted(from, &opposite)
    }

    /// An int stands for both components.
    fn components(&mut self, symbol: &Symbol) -> Option<(Id, Id)> {
        match self.scalar(symbol) {
            Some(int) => Some((int, int)),
            None => self.coordinates(symbol),
        }
    }

    fn componentwise(&mut self, op: CheckedOp, a: (Id, Id), b: (Id, Id)) -> Lowered<Symbol> {
        let row = self.ir.checked(op, a.0, b.0)?;
        let col = self.ir.checked(op, a.1, b.1)?;
        Ok(Symbol::Direction(row, col))
    }
}
