//! What a script means. It uses nothing of the builder's, and works in 128 bits where 64 would wrap.

use super::{Atom, BinaryOp, CheckedOp, Guard, Observed, Script, ScriptStep, UnaryOp, WORDS};

pub(super) fn unary(op: UnaryOp, a: i64) -> i64 {
    let bits = (0..64).map(|bit| a >> bit & 1);
    match op {
        UnaryOp::CountOnes => bits.sum(),
        UnaryOp::TrailingZeros => bits.take_while(|bit| *bit == 0).count() as i64,
    }
}

pub(super) fn binary(op: BinaryOp, a: i64, b: i64) -> i64 {
    let (a, b) = (i128::from(a), i128::from(b));
    let unsigned = |value: i128| value.rem_euclid(1 << 64);
    let wide = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::MultiplyHigh => (a * b) >> 64,
        BinaryOp::Divide => a / if (-1..=0).contains(&b) { 1 } else { b },
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::ShiftLeft => a << (b & 63),
        BinaryOp::ShiftRight => unsigned(a) >> (b & 63),
        BinaryOp::Min => a.min(b),
        BinaryOp::Max => a.max(b),
        BinaryOp::Equal => (a == b).into(),
        BinaryOp::Less => (a < b).into(),
        BinaryOp::Below => (unsigned(a) < unsigned(b)).into(),
    };
    wide as i64
}

pub(super) fn checked(op: CheckedOp, a: i64, b: i64) -> Option<i64> {
    let (a, b) = (i128::from(a), i128::from(b));
    let exact = match op {
        CheckedOp::Add => a + b,
        CheckedOp::Subtract => a - b,
        CheckedOp::Multiply => a * b,
    };
    exact.try_into().ok()
}

pub(super) fn div_mod(a: i64, b: i64) -> Option<(i64, i64)> {
    if b == 0 || b == -1 {
        return None;
    }
    let (a, b) = (i128::from(a), i128::from(b));
    let quotient = (a * b.signum()).div_euclid(b.abs());
    Some((quotient as i64, (a - quotient * b) as i64))
}

pub(super) fn run(script: &Script, state: [i64; WORDS]) -> Observed {
    let mut run = ScriptRun { scope: state.to_vec(), values: Vec::new(), successors: Vec::new() };
    let ended = run.block(&script.steps, &[]);
    Observed { values: run.values, successors: ended.and(Some(run.successors)) }
}

/// Its methods give `None` on bailing out.
struct ScriptRun {
    scope: Vec<i64>,
    values: Vec<i64>,
    successors: Vec<Vec<i64>>,
}

impl ScriptRun {
    /// The last value in scope after the steps, which also see `given`.
    fn block(&mut self, steps: &[ScriptStep], given: &[i64]) -> Option<i64> {
        let outer = self.scope.len();
        self.scope.extend(given);
        for step in steps {
            let value = self.step(step)?;
            self.scope.push(value);
            self.values.push(value);
        }
        let last = self.scope.last().copied();
        self.scope.truncate(outer);
        last
    }

    fn step(&mut self, step: &ScriptStep) -> Option<i64> {
        let of = |atom: &Atom| self.atom(*atom);
        let clamped = |all: &[i64], index: &Atom| all[of(index).clamp(0, all.len() as i64 - 1) as usize];
        match step {
            ScriptStep::Word(index) => Some(clamped(&self.scope[..WORDS], index)),
            ScriptStep::Unary(op, a) => Some(unary(*op, of(a))),
            ScriptStep::Binary(op, a, b) => Some(binary(*op, of(a), of(b))),
            ScriptStep::Select(guard, yes, no) => Some(of(if self.holds(guard) { yes } else { no })),
            ScriptStep::Truth(guard) => Some(self.holds(guard).into()),
            ScriptStep::Field(word, shift, bits) => {
                Some(binary(BinaryOp::ShiftRight, of(word), of(shift)) & ((1i128 << bits) - 1) as i64)
            }
            ScriptStep::Checked(op, a, b) => checked(*op, of(a), of(b)),
            ScriptStep::Absolute(a) => of(a).checked_abs(),
            ScriptStep::Quotient(a, b) => Some(div_mod(of(a), of(b))?.0),
            ScriptStep::Remainder(a, b) => Some(div_mod(of(a), of(b))?.1),
            ScriptStep::Sorted(atoms, position) => {
                let mut values: Vec<i64> = atoms.iter().map(of).collect();
                values.sort_unstable();
                Some(values[*position])
            }
            ScriptStep::Load(table, index) => Some(clamped(table, index)),
            ScriptStep::Lookup(values, first, index) => {
                *values.get(usize::try_from(of(index).checked_sub(*first)?).ok()?)?
            }
            ScriptStep::Vouch(a, range) => self.holds(&Guard::Between(*a, *range)).then(|| of(a)),
            ScriptStep::Require(guard) => self.holds(guard).then_some(1),
            ScriptStep::If(guard, yes, no) => self.block(if self.holds(guard) { yes } else { no }, &[]),
            ScriptStep::Loop { rounds, first, body } => {
                let mut carried = of(first);
                for counter in 0..of(rounds) & 3 {
                    carried = self.block(body, &[counter, carried])?;
                }
                Some(carried)
            }
            ScriptStep::Emit(words) => {
                let words = words.iter().map(of).collect();
                self.successors.push(words);
                Some(0)
            }
        }
    }

    fn atom(&self, atom: Atom) -> i64 {
        match atom {
            Atom::Constant(value) => value,
            Atom::Earlier(position) => self.scope[position],
        }
    }

    fn holds(&self, guard: &Guard) -> bool {
        match guard {
            Guard::Compare(op, a, b) => binary(*op, self.atom(*a), self.atom(*b)) == 1,
            Guard::Between(a, range) => (range.low..=range.high).contains(&self.atom(*a)),
            Guard::Not(inner) => !self.holds(inner),
            Guard::And(both) => both.iter().all(|inner| self.holds(inner)),
            Guard::Or(both) => both.iter().any(|inner| self.holds(inner)),
        }
    }
}
