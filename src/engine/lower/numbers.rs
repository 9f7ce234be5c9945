//! Arithmetic on ints. Overflow is tested only where the ranges allow it.

use super::Lowering;
use super::ir::{Binary, Flow, Id, ZERO};

impl Lowering<'_> {
    /// `Add`, `Subtract` or `Multiply`.
    pub(super) fn checked(&mut self, op: Binary, a: Id, b: Id) -> Flow<Id> {
        let result = self.ir.binary(op, a, b);
        if let Some(range) = self.ir.exact_range(op, a, b) {
            // Worth keeping only if later arithmetic would otherwise be tested.
            let is_wide = self.ir.range(result) == super::ir::ANY;
            return Ok(if is_wide { self.ir.here_in(result, range) } else { result });
        }
        let fits = if op == Binary::Multiply {
            let (high, is_negative) = (self.ir.multiply_high(a, b), self.ir.less(result, 0));
            let sum = self.ir.add(high, is_negative);
            self.ir.equal(sum, 0)
        } else {
            let (fell, should_fall) =
                (self.ir.less(result, a), if op == Binary::Add { self.ir.less(b, 0) } else { self.ir.less(0, b) });
            self.ir.equal(fell, should_fall)
        };
        self.ir.bail_unless(fits)?;
        Ok(result)
    }

    pub(super) fn absolute(&mut self, a: Id) -> Flow<Id> {
        let negated = self.checked(Binary::Subtract, ZERO, a)?;
        let larger = self.ir.max(a, negated);
        Ok(self.ir.max(larger, 0))
    }

    /// The quotient rounded down, and the remainder.
    pub(super) fn divide(&mut self, a: Id, b: Id) -> Flow<(Id, Id)> {
        if let Some(divisor @ 1..) = self.ir.value(b) {
            return Ok(self.divide_by(a, divisor));
        }
        let is_special = self.ir.between(b, (-1, 0));
        let is_ordinary = self.ir.not(is_special);
        self.ir.bail_unless(is_ordinary)?;
        Ok(self.divide_slowly(a, b))
    }

    fn divide_slowly(&mut self, a: Id, b: Id) -> (Id, Id) {
        let truncated = self.ir.divide(a, b);
        let product = self.ir.multiply(truncated, b);
        let rest = self.ir.subtract(a, product);
        let (a_is_negative, b_is_negative) = (self.ir.less(a, 0), self.ir.less(b, 0));
        let (signs_differ, is_inexact) = (self.ir.xor(a_is_negative, b_is_negative), self.ir.unequal(rest, 0));
        let rounds = self.ir.and(signs_differ, is_inexact);
        let correction = self.ir.select(rounds, b, 0);
        let (remainder, (low, high)) = (self.ir.add(rest, correction), self.ir.range(b));
        (self.ir.subtract(truncated, rounds), self.ir.here_in(remainder, (low.min(-1) + 1, high.max(1) - 1)))
    }

    /// As `divide`, for a positive divisor. A small dividend needs only a multiplication.
    pub(super) fn divide_by(&mut self, a: Id, divisor: i64) -> (Id, Id) {
        const SMALL: i64 = 1 << 29;
        let (low, high) = self.ir.range(a);
        if low < -SMALL || high > SMALL || divisor > SMALL {
            let divisor = self.ir.constant(divisor);
            return self.divide_slowly(a, divisor);
        }
        let (least, laps) = (low.div_euclid(divisor), high.div_euclid(divisor) - low.div_euclid(divisor));
        let lifted = self.ir.subtract(a, least * divisor);
        let most = high - least * divisor;
        let (quotient, remainder) = if laps == 0 {
            (ZERO, lifted)
        } else if divisor.count_ones() == 1 {
            (self.ir.shift_right(lifted, i64::from(divisor.ilog2())), self.ir.and(lifted, divisor - 1))
        } else {
            let shift = most.ilog2() + divisor.ilog2() + 2;
            let scaled = self.ir.multiply(lifted, (1u64 << shift).div_ceil(divisor as u64) as i64);
            let quotient = self.ir.shift_right(scaled, i64::from(shift));
            let product = self.ir.multiply(quotient, divisor);
            let remainder = self.ir.subtract(lifted, product);
            let holds_everywhere = self.ir.is_as_known_everywhere(a);
            (
                quotient,
                if holds_everywhere {
                    self.ir.always_in(remainder, (0, divisor - 1))
                } else {
                    self.ir.here_in(remainder, (0, divisor - 1))
                },
            )
        };
        (self.ir.add(quotient, least), remainder)
    }

    /// Sorts with Batcher's merge-exchange network, which has no branches.
    pub(super) fn sort(&mut self, keys: &mut [Id]) {
        let mut run = 1;
        while run < keys.len() {
            let mut gap = run;
            while gap > 0 {
                let firsts = (gap % run..keys.len() - gap).step_by(2 * gap).flat_map(|start| start..start + gap);
                for low in firsts
                    .filter(|low| low + gap < keys.len() && low / (2 * run) == (low + gap) / (2 * run))
                    .collect::<Vec<usize>>()
                {
                    let (a, b) = (keys[low], keys[low + gap]);
                    (keys[low], keys[low + gap]) = (self.ir.min(a, b), self.ir.max(a, b));
                }
                gap /= 2;
            }
            run *= 2;
        }
    }
}
