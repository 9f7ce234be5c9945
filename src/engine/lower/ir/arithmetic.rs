//! The language's arithmetic on ints. Overflow is tested only where the ranges allow it.

use super::{CheckedOp, Id, Interval, IrBuilder, Lowered, ZERO, interval};

/// Up to this, a division by a constant is one multiplication that cannot overflow.
const SMALL: i64 = 1 << 29;

impl IrBuilder<'_> {
    /// Bails out on overflow.
    pub fn checked(&mut self, op: CheckedOp, a: Id, b: Id) -> Lowered<Id> {
        let result = self.binary(op.wrapping(), a, b);
        if let Some(range) = interval::exact(op, self.range(a), self.range(b)) {
            // Worth keeping only if later arithmetic would otherwise be tested.
            let is_wide = self.range(result) == Interval::ANY;
            return Ok(if is_wide { self.here_in(result, range) } else { result });
        }
        let fits = self.is_exact(op, a, b, result);
        self.bail_unless(fits)?;
        Ok(result)
    }

    /// Whether `result` has not wrapped.
    fn is_exact(&mut self, op: CheckedOp, a: Id, b: Id, result: Id) -> Id {
        match op {
            CheckedOp::Add | CheckedOp::Subtract => {
                let fell = self.less(result, a);
                let should_fall = if op == CheckedOp::Add { self.less(b, 0) } else { self.less(0, b) };
                self.equal(fell, should_fall)
            }
            CheckedOp::Multiply => {
                let high = self.multiply_high(a, b);
                let is_negative = self.less(result, 0);
                let sum = self.add(high, is_negative);
                self.equal(sum, 0)
            }
        }
    }

    /// Bails out on overflow.
    pub fn absolute(&mut self, a: Id) -> Lowered<Id> {
        let negated = self.checked(CheckedOp::Subtract, ZERO, a)?;
        let larger = self.max(a, negated);
        Ok(self.max(larger, 0))
    }

    /// The quotient rounded down, and the remainder. Bails out on a divisor of 0 or -1.
    pub fn div_mod(&mut self, a: Id, b: Id) -> Lowered<(Id, Id)> {
        if let Some(divisor @ 1..) = self.value(b) {
            return Ok(self.div_mod_by(a, divisor));
        }
        let is_special = self.between(b, Interval::new(-1, 0));
        let is_ordinary = self.not(is_special);
        self.bail_unless(is_ordinary)?;
        Ok(self.div_mod_by_division(a, b))
    }

    /// As `div_mod`, for a positive divisor.
    pub fn div_mod_by(&mut self, a: Id, divisor: i64) -> (Id, Id) {
        let range = self.range(a);
        if !range.is_within(Interval::new(-SMALL, SMALL)) || divisor > SMALL {
            let divisor = self.constant(divisor);
            return self.div_mod_by_division(a, divisor);
        }
        let least_quotient = range.low.div_euclid(divisor);
        let lifted = self.subtract(a, least_quotient * divisor);
        let most = range.high - least_quotient * divisor;
        let (quotient, remainder) = if most < divisor {
            (ZERO, lifted)
        } else if divisor.count_ones() == 1 {
            (self.shift_right(lifted, i64::from(divisor.ilog2())), self.and(lifted, divisor - 1))
        } else {
            self.div_mod_by_reciprocal(a, lifted, most, divisor)
        };
        (self.add(quotient, least_quotient), remainder)
    }

    /// Divides `lifted`, which is `a` plus a constant and lies from 0 to `most` in the block being filled.
    fn div_mod_by_reciprocal(&mut self, a: Id, lifted: Id, most: i64, divisor: i64) -> (Id, Id) {
        let shift = most.ilog2() + divisor.ilog2() + 2;
        let scaled = self.multiply(lifted, (1u64 << shift).div_ceil(divisor as u64) as i64);
        let quotient = self.shift_right(scaled, i64::from(shift));
        let product = self.multiply(quotient, divisor);
        let remainder = self.subtract(lifted, product);
        let range = Interval::new(0, divisor - 1);
        // A step whose value a branch has fixed was folded, and then this is the remainder only in that branch.
        let is_folded = [lifted, scaled, quotient, product].into_iter().any(|step| self.value(step).is_some());
        if self.is_narrowed(a) || is_folded {
            (quotient, self.here_in(remainder, range))
        } else {
            (quotient, self.always_in(remainder, range))
        }
    }

    fn div_mod_by_division(&mut self, a: Id, b: Id) -> (Id, Id) {
        let truncated = self.divide(a, b);
        let product = self.multiply(truncated, b);
        let rest = self.subtract(a, product);
        let a_is_negative = self.less(a, 0);
        let b_is_negative = self.less(b, 0);
        let signs_differ = self.xor(a_is_negative, b_is_negative);
        let is_inexact = self.unequal(rest, 0);
        let rounds_down = self.and(signs_differ, is_inexact);
        let correction = self.select(rounds_down, b, 0);
        let remainder = self.add(rest, correction);
        let quotient = self.subtract(truncated, rounds_down);
        (quotient, self.here_in(remainder, interval::remainder(self.range(b))))
    }

    pub fn sort(&mut self, keys: &mut [Id]) {
        for (low, high) in merge_exchanges(keys.len()) {
            let (a, b) = (keys[low], keys[high]);
            keys[low] = self.min(a, b);
            keys[high] = self.max(a, b);
        }
    }
}

/// Batcher's merge-exchange network: putting these pairs in order, one after another, sorts `count` things.
pub(in crate::engine::lower) fn merge_exchanges(count: usize) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut run = 1;
    while run < count {
        let mut gap = run;
        while gap > 0 {
            // Those that are `gap` apart, within each pair of runs that is being merged.
            for start in (gap % run..count - gap).step_by(2 * gap) {
                let lows =
                    (start..start + gap).filter(|low| low + gap < count && low / (2 * run) == (low + gap) / (2 * run));
                pairs.extend(lows.map(|low| (low, low + gap)));
            }
            gap /= 2;
        }
        run *= 2;
    }
    pairs
}
