//! Turns an operation on values with few possibilities into a table, which the reference evaluator fills.

use super::Lowering;
use super::ir::{Flow, Id, ZERO};
use super::symbol::{Collection, Pick, Symbol};
use crate::language::eval::{Evaluator, Fault, Outcome, Point, Value};

/// The most combinations of values that are tabled.
const MOST_ENTRIES: usize = 1 << 18;
/// The most elements that the results in one table may have together.
const MOST_ELEMENTS: usize = 1 << 22;

impl Lowering<'_> {
    /// Every value that the symbol may have, if those are few.
    pub(super) fn enumerated(&mut self, symbol: &Symbol) -> Option<Pick> {
        let by_range = |this: &Self, index: Id, value: &dyn Fn(i64) -> Value| {
            let (low, high) = this.ir.range(index);
            (high.abs_diff(low) < MOST_ENTRIES as u64).then(|| Pick {
                index,
                first: low,
                options: (low..=high).map(|code| Some(value(code))).collect(),
            })
        };
        let point = |values: &[Value]| Some(Point::new(values[0].int().ok()?, values[1].int().ok()?));
        match symbol {
            Symbol::Constant(value) => Some(Pick { index: ZERO, first: 0, options: [Some(value.clone())].into() }),
            Symbol::Pick(pick) => Some(pick.clone()),
            Symbol::Int(id) => by_range(self, *id, &Value::Int),
            Symbol::Bool(id) => by_range(self, *id, &|truth| Value::Bool(truth == 1)),
            Symbol::Cell(place) if self.ir.value(place.inside) == Some(1) => {
                let (index, frame) = (self.index_of(*place), self.frame);
                by_range(self, index, &|index| Value::Cell(frame.point(index as usize)))
            }
            Symbol::Cell(place) => self
                .combined(&[Symbol::Int(place.row), Symbol::Int(place.col)], |values| point(values).map(Value::Cell)),
            Symbol::Direction(row, col) => {
                self.combined(&[Symbol::Int(*row), Symbol::Int(*col)], |values| point(values).map(Value::Direction))
            }
            Symbol::Mask(words, domain) if domain.len() <= 12 => {
                let set = |bits: i64| {
                    Value::set(
                        (0..domain.len()).filter(|code| bits >> code & 1 == 1).map(|code| domain.value(code)).collect(),
                    )
                };
                let bits = self.ir.field(words[0], 0, domain.len() as u32);
                by_range(self, bits, &set)
            }
            Symbol::Items(collection, items) if items.len() <= 16 => {
                let parts: Vec<Symbol> =
                    items.iter().flat_map(|(present, item)| [Symbol::Bool(*present), filled_in(item)]).collect();
                self.combined(&parts, |values| {
                    let items = values
                        .chunks(2)
                        .filter(|pair| pair[0] == Value::Bool(true))
                        .map(|pair| pair[1].clone())
                        .collect();
                    Some(if *collection == Collection::List { Value::list(items) } else { Value::set(items) })
                })
            }
            _ => None,
        }
    }

    fn combined(&mut self, symbols: &[Symbol], mut function: impl FnMut(&[Value]) -> Option<Value>) -> Option<Pick> {
        let (index, first, options) = self.combinations(symbols, |values| Some(function(values)))?;
        Some(Pick { index, first, options: options.into_iter().map(Option::flatten).collect() })
    }

    /// An index, its first value, and for each of its values that can occur, `function` of what the symbols are then.
    fn combinations<T>(
        &mut self,
        symbols: &[Symbol],
        mut function: impl FnMut(&[Value]) -> Option<T>,
    ) -> Option<(Id, i64, Vec<Option<T>>)> {
        // Symbols that are picked by one index vary together, so they share an axis: an index, its first value and its length.
        let (mut axes, mut picks): (Vec<(Id, i64, usize)>, Vec<Pick>) = (Vec::new(), Vec::new());
        let mut count: usize = 1;
        for symbol in symbols {
            let pick = self.enumerated(symbol)?;
            if !axes.iter().any(|axis| axis.0 == pick.index) {
                let (low, high) = self.ir.range(pick.index);
                let first = low.max(pick.first);
                let length =
                    (high.min(pick.first + (pick.options.len() as i64 - 1)).saturating_sub(first) + 1).max(1) as usize;
                count = count.checked_mul(length).filter(|count| *count <= MOST_ENTRIES)?;
                axes.push((pick.index, first, length));
            }
            picks.push(pick);
        }
        let stride = |axis: usize| axes[..axis].iter().map(|axis| axis.2).product::<usize>();
        let ways: Vec<(usize, usize)> = picks
            .iter()
            .filter_map(|pick| axes.iter().position(|axis| axis.0 == pick.index))
            .map(|axis| (axis, stride(axis)))
            .collect();
        let (mut results, mut values) = (Vec::with_capacity(count), Vec::new());
        for combination in 0..count {
            values.clear();
            values.extend(picks.iter().zip(&ways).map_while(|(pick, (axis, stride))| {
                let (_, first, length) = axes[*axis];
                pick.options
                    .get((first + (combination / stride % length) as i64).wrapping_sub(pick.first) as usize)?
                    .clone()
            }));
            results.push(if values.len() == picks.len() { Some(function(&values)?) } else { None });
        }
        let varying: Vec<usize> = (0..axes.len()).filter(|axis| axes[*axis].2 > 1).collect();
        if let [only] = varying[..] {
            return Some((axes[only].0, axes[only].1, results));
        }
        let index = varying.into_iter().fold(ZERO, |index, axis| {
            let offset = self.ir.subtract(axes[axis].0, axes[axis].1);
            let part = self.ir.multiply(offset, stride(axis) as i64);
            self.ir.add(index, part)
        });
        Some((index, 0, results))
    }

    /// `function` of the symbols. `None` if they have too many possibilities.
    pub(super) fn tabulated(
        &mut self,
        symbols: &[Symbol],
        mut function: impl FnMut(&mut Evaluator<'_>, &[Value]) -> Outcome<Value>,
    ) -> Option<Flow<Symbol>> {
        let (mut evaluator, mut elements) = (Evaluator::new(self.instance), 0usize);
        let (index, first, outcomes) = self.combinations(symbols, |values| {
            let outcome = function(&mut evaluator, values);
            elements = elements.saturating_add(outcome.as_ref().map_or(0, |value| value.len().min(MOST_ELEMENTS / 4)));
            let is_exhausting = matches!(&outcome, Err(Fault::Error(problem)) if problem.code.is_exhaustion());
            (elements <= MOST_ELEMENTS && !is_exhausting).then_some(outcome)
        })?;
        let flags = |this: &mut Self, test: fn(&Outcome<Value>) -> bool| {
            let flags: Vec<Option<i64>> =
                outcomes.iter().map(|outcome| outcome.as_ref().map(|outcome| test(outcome).into())).collect();
            this.ir.lookup(index, first, &flags, this.instance)
        };
        let is_sound = flags(self, |outcome| !matches!(outcome, Err(Fault::Error(_)) | Ok(Value::Big(_))));
        let is_there = flags(self, |outcome| !matches!(outcome, Err(Fault::Missing(_))));
        let options =
            outcomes.into_iter().map(|outcome| outcome?.ok().filter(|value| !matches!(value, Value::Big(_)))).collect();
        let checked = self.ir.bail_unless(is_sound).and_then(|()| self.missing_unless(is_there));
        Some(checked.map(|()| self.settled(Symbol::Pick(Pick { index, first, options }))))
    }

    /// What the evaluator found for constants.
    pub(super) fn outcome(&mut self, outcome: Outcome<Value>) -> Flow<Symbol> {
        match outcome {
            Ok(value) => Ok(Symbol::of(value)),
            Err(Fault::Missing(_)) => self.missing_unless(super::ir::FALSE).map(|()| Symbol::Opaque),
            Err(Fault::Error(_)) => self.ir.bail(),
        }
    }
}

/// Where an item is absent it may have no option, which would read as a combination that never occurs.
fn filled_in(item: &Symbol) -> Symbol {
    let Symbol::Pick(pick) = item else { return item.clone() };
    let options = pick.options.iter().map(|option| option.as_ref().or_else(|| pick.values().next()).cloned());
    Symbol::Pick(Pick { options: options.collect(), ..*pick })
}
