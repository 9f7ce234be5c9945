//! The operations on scalars.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value as Node};
use smallvec::smallvec;

use super::Emitter;
use super::operand::{Operand, Scalar, Word};
use crate::engine::lower::ir::{CheckedOp, Interval, exact};
use crate::engine::native::loops::kind::Kind;
use crate::language::check::{Expr, Op};

impl<'p> Emitter<'_, '_, 'p> {
    /// `None` if the operation has no instructions for these operands.
    pub(super) fn on_scalars(&mut self, op: Op, operands: &[Operand]) -> Option<Operand> {
        let scalars = operands.iter().map(Operand::as_scalar).collect::<Option<Vec<&Scalar>>>()?;
        match (op, &scalars[..]) {
            (Op::Add, [a, b]) => self.componentwise(CheckedOp::Add, a, b),
            (Op::Subtract, [a, b]) => self.componentwise(CheckedOp::Subtract, a, b),
            (Op::Multiply, [a, b]) => self.componentwise(CheckedOp::Multiply, a, b),
            (Op::Negate, [a]) => {
                let minus_one = Scalar::one(Kind::Int, self.known_word(-1));
                self.componentwise(CheckedOp::Multiply, a, &minus_one)
            }
            (Op::Divide | Op::Remainder, _) => self.division(op, operands[0].as_int()?, operands[1].as_int()?),
            (Op::Abs, _) => Some(Operand::int(self.absolute(operands[0].as_int()?))),
            (Op::Sign, _) => Some(Operand::int(self.sign(operands[0].as_int()?))),
            (Op::Manhattan, [a, b]) if a.kind == Kind::Cell && b.kind == Kind::Cell => Some(self.manhattan(a, b)),
            (Op::Turn, [direction, _]) if direction.kind == Kind::Direction => {
                Some(self.turned(direction, operands[1].as_int()?.range.single()?))
            }
            (Op::Not, [a]) if a.kind == Kind::Bool => {
                let holds = self.truth(operands[0].clone());
                let fails = self.not(holds);
                Some(self.bool(fails))
            }
            (Op::Equal | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual, [a, b]) if a.kind == b.kind => {
                let holds = self.comparison(op, &a.words, &b.words);
                Some(self.bool(holds))
            }
            (Op::Row | Op::Col, [point]) if matches!(point.kind, Kind::Cell | Kind::Direction) => {
                Some(Operand::int(point.words[usize::from(op == Op::Col)]))
            }
            (Op::CodePoint, [tile]) if tile.kind == Kind::Character => {
                Some(Operand::int(Word { range: Interval::new(0, char::MAX as i64), ..tile.words[0] }))
            }
            (Op::Cell | Op::Direction, _) => {
                let kind = if op == Op::Cell { Kind::Cell } else { Kind::Direction };
                Some(Scalar { kind, words: smallvec![operands[0].as_int()?, operands[1].as_int()?] }.into())
            }
            (Op::Tuple, _) => {
                let kind = Kind::tuple(scalars.iter().map(|part| Some(part.kind.clone())))?;
                Some(Scalar { kind, words: scalars.iter().flat_map(|part| part.words.clone()).collect() }.into())
            }
            _ => None,
        }
    }

    fn componentwise(&mut self, op: CheckedOp, a: &Scalar, b: &Scalar) -> Option<Operand> {
        let kind = match (&a.kind, &b.kind, op) {
            (Kind::Int, Kind::Int, _) => Kind::Int,
            (Kind::Direction, Kind::Int, CheckedOp::Multiply) | (Kind::Int, Kind::Direction, CheckedOp::Multiply) => {
                Kind::Direction
            }
            (_, _, CheckedOp::Multiply) => return None,
            (Kind::Cell, Kind::Direction, _) if !self.program().wrap => Kind::Cell,
            (Kind::Direction, Kind::Direction, _) | (Kind::Cell, Kind::Cell, CheckedOp::Subtract) => Kind::Direction,
            _ => return None,
        };
        // An int stands for both components.
        let pairs = a.words.iter().cycle().zip(b.words.iter().cycle()).take(kind.width());
        Some(Scalar { words: pairs.map(|(a, b)| self.checked(op, *a, *b)).collect(), kind }.into())
    }

    fn turned(&mut self, direction: &Scalar, turns: i64) -> Operand {
        let (mut row, mut col) = (direction.words[0], direction.words[1]);
        let zero = self.known_word(0);
        for _ in 0..turns.rem_euclid(4) {
            (row, col) = (col, self.checked(CheckedOp::Subtract, zero, row));
        }
        Scalar { kind: Kind::Direction, words: smallvec![row, col] }.into()
    }

    /// Fails on overflow.
    pub(super) fn checked(&mut self, op: CheckedOp, a: Word, b: Word) -> Word {
        let build = self.builder.ins();
        if let Some(range) = exact(op, a.range, b.range) {
            let node = match op {
                CheckedOp::Add => build.iadd(a.node, b.node),
                CheckedOp::Subtract => build.isub(a.node, b.node),
                CheckedOp::Multiply => build.imul(a.node, b.node),
            };
            return Word { node, range };
        }
        let (node, overflows) = match op {
            CheckedOp::Add => build.sadd_overflow(a.node, b.node),
            CheckedOp::Subtract => build.ssub_overflow(a.node, b.node),
            CheckedOp::Multiply => build.smul_overflow(a.node, b.node),
        };
        self.fail_if(overflows);
        Word::any(node)
    }

    /// It rounds down. Only a positive divisor has instructions.
    fn division(&mut self, op: Op, a: Word, b: Word) -> Option<Operand> {
        if b.range.single().is_none_or(|divisor| divisor < 1) {
            // A division may trap, so it cannot be worked out on the off chance.
            if self.is_cautious || b.range.high < 1 || self.speculation.is_some() {
                return None;
            }
            let is_not_positive = self.compare_with(IntCC::SignedLessThan, b.node, 1);
            self.fail_if(is_not_positive);
        }
        let is_natural = a.range.low >= 0;
        let build = self.builder.ins();
        let truncated = if is_natural { build.udiv(a.node, b.node) } else { build.sdiv(a.node, b.node) };
        let product = self.builder.ins().imul(truncated, b.node);
        let rest = self.builder.ins().isub(a.node, product);
        // -1 where the quotient was rounded up.
        let borrow = if is_natural { self.int(0) } else { self.builder.ins().sshr_imm_u(rest, 63) };
        if op == Op::Divide {
            let range = a.range.hull(Interval::point(0));
            return Some(Operand::int(Word { node: self.builder.ins().iadd(truncated, borrow), range }));
        }
        let correction = self.builder.ins().band(borrow, b.node);
        let range = Interval::new(0, b.range.high - 1);
        Some(Operand::int(Word { node: self.builder.ins().iadd(rest, correction), range }))
    }

    fn absolute(&mut self, a: Word) -> Word {
        if a.range.low == i64::MIN {
            let overflows = self.compare_with(IntCC::Equal, a.node, i64::MIN);
            self.fail_if(overflows);
        }
        let most = i64::try_from(a.range.magnitude()).unwrap_or(i64::MAX);
        Word { node: self.builder.ins().iabs(a.node), range: Interval::new(0, most) }
    }

    fn sign(&mut self, a: Word) -> Word {
        let (least, most) = (self.known_word(-1), self.known_word(1));
        let raised = self.better(false, a, least);
        self.better(true, raised, most)
    }

    fn manhattan(&mut self, a: &Scalar, b: &Scalar) -> Operand {
        let [rows, cols] = [0, 1].map(|axis| {
            let difference = self.checked(CheckedOp::Subtract, a.words[axis], b.words[axis]);
            self.absolute(difference)
        });
        Operand::int(self.checked(CheckedOp::Add, rows, cols))
    }

    /// `min` or `max` of some ints.
    pub(super) fn extreme(&mut self, op: Op, items: &'p [Expr]) -> Operand {
        let mut best = self.int_value(&items[0]);
        for item in &items[1..] {
            let item = self.int_value(item);
            best = self.better(op == Op::Min, best, item);
        }
        Operand::int(best)
    }

    pub(super) fn int_value(&mut self, expr: &'p Expr) -> Word {
        let operand = self.value(expr);
        self.unboxed(operand, &Kind::Int).words[0]
    }

    pub(super) fn better(&mut self, is_least: bool, a: Word, b: Word) -> Word {
        let pick = if is_least { i64::min } else { i64::max };
        let build = self.builder.ins();
        let node = if is_least { build.smin(a.node, b.node) } else { build.smax(a.node, b.node) };
        Word { node, range: Interval::new(pick(a.range.low, b.range.low), pick(a.range.high, b.range.high)) }
    }

    /// In dictionary order.
    pub(super) fn comparison(&mut self, op: Op, a: &[Word], b: &[Word]) -> Node {
        let (last, strict) = match op {
            Op::Less => (IntCC::SignedLessThan, IntCC::SignedLessThan),
            Op::LessEqual => (IntCC::SignedLessThanOrEqual, IntCC::SignedLessThan),
            Op::Greater => (IntCC::SignedGreaterThan, IntCC::SignedGreaterThan),
            Op::GreaterEqual => (IntCC::SignedGreaterThanOrEqual, IntCC::SignedGreaterThan),
            _ => (IntCC::Equal, IntCC::Equal),
        };
        let mut holds = self.builder.ins().icmp(last, a[a.len() - 1].node, b[b.len() - 1].node);
        for (a, b) in a.iter().zip(b).rev().skip(1) {
            let is_same = self.builder.ins().icmp(IntCC::Equal, a.node, b.node);
            holds = self.builder.ins().band(is_same, holds);
            if op != Op::Equal {
                let decides = self.builder.ins().icmp(strict, a.node, b.node);
                holds = self.builder.ins().bor(decides, holds);
            }
        }
        holds
    }
}
