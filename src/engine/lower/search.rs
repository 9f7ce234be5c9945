//! Finds a value among many known ones by binary search, where a table of all that it may be would be too large.

use super::Lowering;
use super::ir::{Id, Interval, TRUE, Table, ZERO};
use super::symbol::{Symbol, ValueKind};
use crate::language::eval::Value;

impl Lowering<'_> {
    /// Whether `symbol` is one of the ascending `values`, and which.
    pub(super) fn searched(&mut self, values: &[Value], symbol: &Symbol) -> Option<(Id, Id)> {
        let digits = self.digits(symbol)?;
        let mut rows = Vec::with_capacity(values.len() * digits.len());
        for value in values {
            push_digits(value, &mut rows)?;
        }
        if values.is_empty() || rows.len() != values.len() * digits.len() {
            return None;
        }
        // The digits of each value make one number, in the same order as the values.
        let mut keys = vec![0_i64; values.len()];
        let mut count: i64 = 1;
        let (mut key, mut is_in_range) = (ZERO, TRUE);
        for (place, digit) in digits.iter().enumerate() {
            let column = || rows.iter().skip(place).step_by(digits.len()).copied();
            let range = Interval::new(column().min()?, column().max()?);
            let base = range.high.checked_sub(range.low)?.checked_add(1)?;
            count = count.checked_mul(base)?;
            for (key, digit) in keys.iter_mut().zip(column()) {
                *key = *key * base + (digit - range.low);
            }
            let fits = self.ir.between(*digit, range);
            is_in_range = self.ir.and(is_in_range, fits);
            let (higher, own) = (self.ir.multiply(key, base), self.ir.subtract(*digit, range.low));
            key = self.ir.add(higher, own);
        }
        let (is_found, position) = self.binary_search(keys, key);
        Some((self.ir.and(is_in_range, is_found), position))
    }

    fn binary_search(&mut self, keys: Vec<i64>, wanted: Id) -> (Id, Id) {
        let mut left = keys.len();
        let range = Interval::new(keys[0], keys[left - 1]);
        let table = self.ir.table(Table::Ints(keys));
        let mut first = ZERO;
        while left > 1 {
            let middle = self.ir.add(first, left as i64 / 2);
            let key = self.ir.load(table, middle, range);
            let is_before = self.ir.less(wanted, key);
            first = self.ir.select(is_before, first, middle);
            left -= left / 2;
        }
        let key = self.ir.load(table, first, range);
        (self.ir.equal(key, wanted), first)
    }

    /// As `push_digits` gives them.
    fn digits(&mut self, symbol: &Symbol) -> Option<Vec<Id>> {
        let parts = match symbol.kind() {
            ValueKind::Int | ValueKind::Bool => return Some(vec![self.scalar(symbol)?]),
            ValueKind::Other => return Some(vec![self.tabled(symbol, character)?]),
            ValueKind::Cell | ValueKind::Direction | ValueKind::Tuple => self.all_parts(symbol)?,
            ValueKind::List | ValueKind::Set | ValueKind::Map => return None,
        };
        Some(parts.iter().map(|part| self.digits(part)).collect::<Option<Vec<Vec<Id>>>>()?.concat())
    }
}

/// Ints whose dictionary order is that of the values.
fn push_digits(value: &Value, digits: &mut Vec<i64>) -> Option<()> {
    match value {
        Value::Int(int) => digits.push(*int),
        Value::Bool(truth) => digits.push((*truth).into()),
        Value::Cell(point) | Value::Direction(point) => digits.extend([point.row, point.col]),
        Value::Tuple(parts) => {
            for part in parts.iter() {
                push_digits(part, digits)?;
            }
        }
        other => digits.push(character(other)?),
    }
    Some(())
}

fn character(text: &Value) -> Option<i64> {
    if let [only] = text.chars().ok()? { Some(*only as i64) } else { None }
}
