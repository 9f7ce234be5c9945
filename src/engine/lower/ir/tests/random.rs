//! Random scripts, whose numbers crowd round the points where a rule may go wrong.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Atom, BinaryOp, CheckedOp, Guard, Interval, Script, ScriptStep, UnaryOp, WORDS};

/// A list of every variant, which does not compile if one is left out.
macro_rules! every {
    ($list:ident: $kind:ident = $($variant:ident)*) => {
        pub(super) const $list: &[$kind] = {
            let ($($kind::$variant)|*) = [$($kind::$variant),*][0];
            &[$($kind::$variant),*]
        };
    };
}

every!(UNARY_OPS: UnaryOp = CountOnes TrailingZeros);
every!(CHECKED_OPS: CheckedOp = Add Subtract Multiply);
every!(BINARY_OPS: BinaryOp =
    Add Subtract Multiply MultiplyHigh Divide And Or Xor ShiftLeft ShiftRight Min Max Equal Less Below);

pub(super) struct Dice {
    random: ChaCha8Rng,
    /// How many values are in scope.
    scope: usize,
    /// The operands of the steps in scope. The simplifier looks for the same ones used again.
    pairs: Vec<(Atom, Atom)>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed), scope: WORDS, pairs: Vec::new() }
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.random.random_range(0..sides)
    }

    fn one_of<T: Copy>(&mut self, all: &[T]) -> T {
        *all.choose(&mut self.random).unwrap()
    }

    fn int(&mut self) -> i64 {
        let nudge = self.random.random_range(-2..=2);
        match self.roll(12) {
            0..4 => self.random.random_range(-1..=3),
            4..7 => self.random.random_range(-4..=12),
            7 => 63 + nudge,
            8 => self.one_of(&[i64::MIN, i64::MAX]).saturating_add(nudge),
            9 | 10 => self.one_of(&[-1i64, 1, 1]) * (1 << self.roll(63)) + nudge,
            _ => self.random.random::<i64>() >> self.roll(64),
        }
    }

    pub fn interval(&mut self) -> Interval {
        match self.roll(8) {
            0 => self.one_of(&[Interval::ANY, Interval::BOOL]),
            1 | 2 => Interval::indices(2 + self.roll(20)),
            _ => Interval::point(self.int()).hull(Interval::point(self.int())),
        }
    }

    pub fn value_in(&mut self, Interval { low, high }: Interval) -> i64 {
        match self.roll(6) {
            0 => low,
            1 => high,
            2 => self.int().clamp(low, high),
            _ => self.random.random_range(low..=high),
        }
    }

    pub fn script(&mut self) -> Script {
        let words = std::array::from_fn(|_| self.interval());
        let count = 2 + self.roll(8);
        let mut steps = self.block(count, 2);
        // The last values are needed, and so are scheduled.
        let last = std::array::from_fn(|word| Atom::Earlier(steps.len() + word));
        steps.push(ScriptStep::Emit(last));
        Script { words, steps }
    }

    fn block(&mut self, count: usize, depth: usize) -> Vec<ScriptStep> {
        let scope = self.scope;
        let pairs = self.pairs.len();
        let mut steps = Vec::new();
        while steps.len() < count {
            match self.roll(16) {
                0 => steps.extend(self.chain_undone()),
                1 => steps.extend(self.repeated_where_known()),
                2 => steps.extend(self.column_in_known_row()),
                3..7 if depth > 0 => steps.push(self.nested_step(depth - 1)),
                _ => steps.push(self.step()),
            }
            self.scope = scope + steps.len();
        }
        self.scope = scope;
        self.pairs.truncate(pairs);
        steps
    }

    /// `(a op b op c) op a`, which the simplifier reassociates and cancels.
    fn chain_undone(&mut self) -> [ScriptStep; 4] {
        let start = self.earlier();
        let op = self.one_of(&[BinaryOp::Add, BinaryOp::Subtract, BinaryOp::Xor]);
        let undo = self.one_of(&[BinaryOp::Add, BinaryOp::Subtract, BinaryOp::Equal]);
        [
            ScriptStep::Binary(op, start, self.atom()),
            ScriptStep::Vouch(Atom::Earlier(self.scope), self.one_of(&[Interval::ANY, Interval::new(-9, 9)])),
            ScriptStep::Binary(op, Atom::Earlier(self.scope + 1), self.atom()),
            ScriptStep::Binary(undo, Atom::Earlier(self.scope + 2), start),
        ]
    }

    /// A step, and the same again in a branch that knows its value.
    fn repeated_where_known(&mut self) -> [ScriptStep; 2] {
        let step = self.step();
        let is_known = Guard::Compare(BinaryOp::Equal, Atom::Earlier(self.scope), Atom::Constant(self.int()));
        [step.clone(), ScriptStep::If(is_known, vec![step], Vec::new())]
    }

    /// Takes a cell's index apart, and reads a table by its column in a branch that knows its row.
    fn column_in_known_row(&mut self) -> [ScriptStep; 3] {
        let [cell, row, col, loaded] = std::array::from_fn(|offset| Atom::Earlier(self.scope + offset));
        let cols = Atom::Constant(1 + self.roll(9) as i64);
        let is_known = Guard::Compare(BinaryOp::Equal, row, Atom::Constant(self.roll(3) as i64));
        let load = ScriptStep::Load(self.table(), col);
        let arm = vec![ScriptStep::Remainder(cell, cols), load, ScriptStep::Emit([loaded; WORDS])];
        [
            ScriptStep::Field(self.earlier(), Atom::Constant(0), 5),
            ScriptStep::Quotient(cell, cols),
            ScriptStep::If(is_known, arm, Vec::new()),
        ]
    }

    fn nested_step(&mut self, depth: usize) -> ScriptStep {
        let counts = [self.roll(5), self.roll(3)];
        if self.roll(4) > 0 {
            return ScriptStep::If(self.guard(), self.block(counts[0], depth), self.block(counts[1], depth));
        }
        let (rounds, first) = (self.atom(), self.atom());
        self.scope += 2;
        let body = self.block(counts[0], depth);
        self.scope -= 2;
        ScriptStep::Loop { rounds, first, body }
    }

    fn step(&mut self) -> ScriptStep {
        let (a, b) = self.pair();
        match self.roll(30) {
            0 => ScriptStep::Word(a),
            1 => ScriptStep::Unary(self.one_of(UNARY_OPS), a),
            2..9 => ScriptStep::Binary(self.one_of(BINARY_OPS), a, b),
            9..11 => ScriptStep::Binary(self.one_of(&[BinaryOp::Add, BinaryOp::Subtract]), a, b),
            11..13 => ScriptStep::Select(self.guard(), a, b),
            13 => ScriptStep::Truth(self.guard()),
            14 => ScriptStep::Field(a, b, self.one_of(&[0, 1, 2, 3, 5, 32, 63, 64])),
            15..18 => ScriptStep::Checked(self.one_of(CHECKED_OPS), a, b),
            18 => ScriptStep::Absolute(a),
            19..21 => ScriptStep::Quotient(a, b),
            21 => ScriptStep::Remainder(a, b),
            22 => {
                let count = 1 + self.roll(6);
                ScriptStep::Sorted((0..count).map(|_| self.atom()).collect(), self.roll(count))
            }
            23..25 => ScriptStep::Load(self.table(), a),
            25 => {
                let values = self.table().into_iter().map(|value| (self.roll(8) > 0).then_some(value)).collect();
                ScriptStep::Lookup(values, self.one_of(&[0, 0, 0, 1, 2, -1, -3]), a)
            }
            26 => ScriptStep::Vouch(a, self.interval()),
            27 => ScriptStep::Require(self.guard()),
            _ => ScriptStep::Emit([a, b, self.earlier()]),
        }
    }

    /// Often a line or bools, which a lookup turns into arithmetic.
    fn table(&mut self) -> Vec<i64> {
        let length = 1 + self.roll(12) as i64;
        let (base, slope) = (self.int(), self.int());
        match self.roll(3) {
            0 => (0..length).map(|at| slope.wrapping_mul(at).wrapping_add(base)).collect(),
            1 => (0..length).map(|_| self.one_of(&[0, 0, 1])).collect(),
            _ => (0..length).map(|_| self.int()).collect(),
        }
    }

    fn guard(&mut self) -> Guard {
        match self.roll(10) {
            0 | 1 => Guard::Not(Box::new(self.guard())),
            2 => Guard::And(Box::new([self.guard(), self.guard()])),
            3 => Guard::Or(Box::new([self.guard(), self.guard()])),
            4 => Guard::Between(self.earlier(), self.interval()),
            _ => {
                let comparisons: Vec<BinaryOp> = BINARY_OPS.iter().copied().filter(|op| op.is_comparison()).collect();
                Guard::Compare(self.one_of(&comparisons), self.earlier(), self.atom())
            }
        }
    }

    fn pair(&mut self) -> (Atom, Atom) {
        let pair = match self.pairs.choose(&mut self.random).copied() {
            Some(used) if self.roll(3) == 0 => used,
            Some((a, b)) if self.roll(4) == 0 => (self.earlier(), self.one_of(&[a, b])),
            _ if self.roll(6) == 0 => (self.atom(), self.atom()),
            _ => (self.earlier(), self.atom()),
        };
        self.pairs.push(pair);
        pair
    }

    fn atom(&mut self) -> Atom {
        if self.roll(2) == 0 { Atom::Constant(self.int()) } else { self.earlier() }
    }

    fn earlier(&mut self) -> Atom {
        Atom::Earlier(if self.roll(3) == 0 { self.scope - 1 } else { self.roll(self.scope) })
    }
}
