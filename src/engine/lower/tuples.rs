//! Tuples.

use super::Lowering;
use super::symbol::{Symbol, ValueKind};
use crate::language::eval::Value;

impl Lowering<'_> {
    /// Of two ints, a cell.
    pub(super) fn tuple(&mut self, parts: &[Symbol]) -> Option<Symbol> {
        match parts {
            _ if parts.contains(&Symbol::Opaque) => None,
            [row, col] if row.kind() == ValueKind::Int && col.kind() == ValueKind::Int => {
                let (row, col) = (self.scalar(row)?, self.scalar(col)?);
                Some(Symbol::Cell(self.cell_at(row, col)))
            }
            _ => Some(Symbol::Tuple(parts.into())),
        }
    }

    /// Of a tuple, a cell or a direction.
    pub(super) fn part(&mut self, whole: &Symbol, position: usize) -> Option<Symbol> {
        match whole {
            Symbol::Tuple(parts) => parts.get(position).cloned(),
            Symbol::Constant(value) => value.part(position).ok().map(Symbol::of),
            Symbol::Pick(pick) if pick.values().all(|value| value.part(position).is_ok()) => {
                Some(self.settled(Symbol::Pick(pick.map(|value| value.part(position).ok()))))
            }
            _ => {
                let (row, col) = self.coordinates(whole)?;
                [row, col].get(position).copied().map(Symbol::Int)
            }
        }
    }

    pub(super) fn all_parts(&mut self, whole: &Symbol) -> Option<Vec<Symbol>> {
        let count = match whole {
            Symbol::Tuple(parts) => parts.len(),
            Symbol::Constant(Value::Tuple(parts)) => parts.len(),
            Symbol::Pick(pick) if let Some(Value::Tuple(parts)) = pick.values().next() => parts.len(),
            _ => 2,
        };
        (0..count).map(|position| self.part(whole, position)).collect()
    }
}
