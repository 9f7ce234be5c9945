//! Turns an operation on values with few possibilities into a table, which the reference evaluator fills.

use foldhash::HashMap;

use super::Lowering;
use super::ir::{FALSE, Id, Interval, Lowered, ZERO};
use super::operation::Compiled;
use super::symbol::{GuardedItem, Pick, SequenceKind, Symbol};
use crate::engine::puzzle::Cause;
use crate::language::board::Point;
use crate::language::eval::{Domain, Evaluator, Fault, Outcome, Value};

/// The most combinations of values that are tabled.
pub(super) const MOST_ENTRIES: usize = 1 << 18;
/// The most elements that the results in one table may have together.
pub(super) const MOST_ELEMENTS: usize = 1 << 22;
/// Collections that are this short on average are quicker to copy than to compare with one another.
const SHORT_COLLECTION: usize = 8;

/// One dimension of a table. Symbols that are picked by one index vary together, so they share an axis.
#[derive(Clone, Copy)]
struct Axis {
    index: Id,
    /// The least value of the index, and how many it has.
    first: i64,
    length: usize,
    /// How many entries lie between one value and the next.
    stride: usize,
}

/// `entries[index - first]`. Where `None` stands, the index never is.
struct Tabulation<T> {
    index: Id,
    first: i64,
    entries: Vec<Option<T>>,
}

/// The items of all the collections that a symbol may be, in one table. Its own are those from `low` to `high`.
pub(super) struct Flattened {
    pub table: Pick,
    pub low: Id,
    pub high: Id,
}

impl Lowering<'_> {
    pub(super) fn flattened(&mut self, collections: &Pick) -> Option<Flattened> {
        let total = collections.total_len();
        let shares_repeats = total > SHORT_COLLECTION * collections.options.len() || total > MOST_ELEMENTS;
        let mut known: HashMap<&Value, usize> = HashMap::default();
        let (mut items, mut lows, mut highs) = (Vec::new(), Vec::new(), Vec::new());
        for option in collections.options.iter() {
            let mut start = items.len();
            if let Some(option) = option {
                if items.len().saturating_add(option.len()) > MOST_ELEMENTS {
                    return None;
                }
                if shares_repeats {
                    start = *known.entry(option).or_insert(start);
                }
                if start == items.len() {
                    items.extend(option.items().map(Some));
                }
            }
            lows.push(option.as_ref().map(|_| start as i64));
            highs.push(option.as_ref().map(|option| (start + option.len()) as i64 - 1));
        }
        let low = self.ir.lookup(collections.index, collections.first, &lows);
        let high = self.ir.lookup(collections.index, collections.first, &highs);
        Some(Flattened { table: Pick { index: ZERO, first: 0, options: items.into() }, low, high })
    }

    /// Every value that the symbol may have, if those are few.
    pub(super) fn enumerated(&mut self, symbol: &Symbol) -> Option<Pick> {
        match symbol {
            Symbol::Constant(value) => Some(Pick::among(ZERO, [value.clone()])),
            Symbol::Pick(pick) => Some(pick.clone()),
            Symbol::Int(id) => self.enumerated_node(*id, Value::Int),
            Symbol::Bool(id) => self.enumerated_node(*id, |truth| Value::Bool(truth == 1)),
            Symbol::Cell(cell) if self.ir.is_true(cell.inside) => {
                let index = self.index_of(*cell);
                self.enumerated_node(index, |index| Value::Cell(self.frame.point(index as usize)))
            }
            Symbol::Cell(cell) => self.enumerated_point(cell.row, cell.col, Value::Cell),
            Symbol::Direction(row, col) => self.enumerated_point(*row, *col, Value::Direction),
            Symbol::Mask(words, domain) if domain.len() <= 12 => {
                let bits = self.ir.field(words[0], 0, domain.len() as u32);
                self.enumerated_node(bits, |bits| set_of_bits(domain, bits))
            }
            Symbol::Items(kind, items) if items.len() <= 16 => self.enumerated_items(*kind, items),
            Symbol::Prefix(list) if list.items.len() <= 16 => {
                let parts: Vec<Symbol> = list.items.iter().map(filled_in).chain([Symbol::Int(list.length)]).collect();
                self.combined(&parts, |values| {
                    let (length, items) = values.split_last()?;
                    Some(Value::list(items.iter().take(length.int().ok()? as usize).cloned().collect()))
                })
            }
            Symbol::Text(parts) => self.enumerated_text(parts),
            Symbol::Tuple(parts) => self.combined(parts, |values| Some(Value::tuple(values))),
            _ => None,
        }
    }

    fn enumerated_node(&self, index: Id, value: impl Fn(i64) -> Value) -> Option<Pick> {
        let Interval { low, high } = self.ir.range(index);
        if high.abs_diff(low) >= MOST_ENTRIES as u64 {
            return None;
        }
        Some(Pick { first: low, ..Pick::among(index, (low..=high).map(value)) })
    }

    fn enumerated_point(&mut self, row: Id, col: Id, value: fn(Point) -> Value) -> Option<Pick> {
        self.combined(&[Symbol::Int(row), Symbol::Int(col)], |both| {
            Some(value(Point::new(both[0].int().ok()?, both[1].int().ok()?)))
        })
    }

    fn enumerated_items(&mut self, kind: SequenceKind, items: &[GuardedItem]) -> Option<Pick> {
        let parts: Vec<Symbol> =
            items.iter().flat_map(|item| [Symbol::Bool(item.present), filled_in(&item.value)]).collect();
        self.combined(&parts, |values| {
            let present = values.chunks(2).filter(|pair| pair[0] == Value::Bool(true));
            let items = present.map(|pair| pair[1].clone()).collect();
            Some(if kind == SequenceKind::List { Value::list(items) } else { Value::set(items) })
        })
    }

    pub(super) fn combined(
        &mut self,
        symbols: &[Symbol],
        mut function: impl FnMut(&[Value]) -> Option<Value>,
    ) -> Option<Pick> {
        let Tabulation { index, first, entries } = self.tabulation(symbols, |_, values| function(values))?;
        Some(Pick { index, first, options: entries.into() })
    }

    /// `function` of each combination of the symbols' values. `None` if there are too many, or if it gives up on one.
    fn tabulation<T>(
        &mut self,
        symbols: &[Symbol],
        mut function: impl FnMut(&mut Self, &[Value]) -> Option<T>,
    ) -> Option<Tabulation<T>> {
        let mut axes: Vec<Axis> = Vec::new();
        let mut picks: Vec<(Pick, Axis)> = Vec::new();
        for symbol in symbols {
            let pick = self.enumerated(symbol)?;
            let axis = self.axis_for(&pick, &mut axes)?;
            picks.push((pick, axis));
        }
        let count = entry_count(&axes);
        if !self.afford_entries(count as u64) {
            return None;
        }
        let mut entries = Vec::with_capacity(count);
        let mut values = Vec::new();
        for entry in 0..count {
            values.clear();
            values.extend(picks.iter().map_while(|(pick, axis)| pick.at(axis.value_at(entry)).cloned()));
            let can_occur = values.len() == picks.len();
            entries.push(if can_occur { Some(function(self, &values)?) } else { None });
        }
        let (index, first) = self.entry_index(axes);
        Some(Tabulation { index, first, entries })
    }

    /// Adds one if the pick's index has none yet, unless that makes too many entries.
    fn axis_for(&self, pick: &Pick, axes: &mut Vec<Axis>) -> Option<Axis> {
        if let Some(axis) = axes.iter().find(|axis| axis.index == pick.index) {
            return Some(*axis);
        }
        let range = self.ir.range(pick.index);
        let first = range.low.max(pick.first);
        let last = range.high.min(pick.first + (pick.options.len() as i64 - 1));
        let length = (last.saturating_sub(first) + 1).max(1) as usize;
        let axis = Axis { index: pick.index, first, length, stride: entry_count(axes) };
        axes.push(axis);
        (axis.stride.checked_mul(length)? <= MOST_ENTRIES).then_some(axis)
    }

    /// A node that tells the entries apart, and its value for the first.
    fn entry_index(&mut self, mut axes: Vec<Axis>) -> (Id, i64) {
        axes.retain(|axis| axis.length > 1);
        if let [only] = axes[..] {
            return (only.index, only.first);
        }
        let mut index = ZERO;
        for axis in axes {
            let offset = self.ir.subtract(axis.index, axis.first);
            let part = self.ir.multiply(offset, axis.stride as i64);
            index = self.ir.add(index, part);
        }
        (index, 0)
    }

    /// `function` of the symbols. `None` if they have too many possibilities.
    pub(super) fn tabulated(
        &mut self,
        symbols: &[Symbol],
        mut function: impl FnMut(&mut Evaluator<'_>, &[Value]) -> Outcome<Value>,
    ) -> Compiled {
        let mut evaluator = Evaluator::new(self.instance);
        let mut elements = 0;
        let outcomes = self.tabulation(symbols, |this, values| {
            let rounds = evaluator.rounds();
            let outcome = function(&mut evaluator, values);
            if !this.afford_entries(evaluator.rounds() - rounds) {
                return None;
            }
            match &outcome {
                Ok(value) => elements += value.len().min(MOST_ELEMENTS / 4),
                Err(Fault::Error(problem)) if problem.code.is_exhaustion() => return None,
                Err(_) => {}
            }
            (elements <= MOST_ELEMENTS).then_some(outcome)
        })?;
        Some(self.picked_outcome(outcomes))
    }

    /// As `outcome`, for the one that the table's index picks.
    fn picked_outcome(&mut self, outcomes: Tabulation<Outcome<Value>>) -> Lowered<Symbol> {
        let is_compiled =
            self.entry_test(&outcomes, |entry| !matches!(entry, Err(Fault::Error(_)) | Ok(Value::Big(_))));
        let is_there = self.entry_test(&outcomes, |entry| !matches!(entry, Err(Fault::Missing(_))));
        self.ir.bail_unless(is_compiled)?;
        self.missing_unless(is_there)?;
        let Tabulation { index, first, entries } = outcomes;
        let options = entries.into_iter().map(|entry| entry?.ok().filter(|value| !matches!(value, Value::Big(_))));
        Ok(self.settled(Symbol::Pick(Pick { index, first, options: options.collect() })))
    }

    fn entry_test<T>(&mut self, table: &Tabulation<T>, test: fn(&T) -> bool) -> Id {
        let results: Vec<Option<i64>> = table.entries.iter().map(|entry| Some(test(entry.as_ref()?).into())).collect();
        self.ir.lookup(table.index, table.first, &results)
    }

    /// What the evaluator found for constants.
    pub(super) fn outcome(&mut self, outcome: Outcome<Value>) -> Lowered<Symbol> {
        match outcome {
            Ok(value) => Ok(Symbol::of(value)),
            Err(Fault::Missing(_)) => self.missing_unless(FALSE).map(|()| Symbol::Opaque),
            Err(Fault::Error(_)) => self.ir.bail_because(Cause::Unforeseen),
        }
    }
}

impl Axis {
    /// The value of its index at an entry of the table.
    fn value_at(self, entry: usize) -> i64 {
        self.first + (entry / self.stride % self.length) as i64
    }
}

fn entry_count(axes: &[Axis]) -> usize {
    axes.iter().map(|axis| axis.length).product()
}

fn set_of_bits(domain: &Domain, bits: i64) -> Value {
    let codes = (0..domain.len()).filter(|code| bits >> code & 1 == 1);
    Value::set(codes.map(|code| domain.value(code)).collect())
}

/// Where an item is absent it may have no option, which would read as a combination that never occurs.
fn filled_in(item: &Symbol) -> Symbol {
    let pick = match item {
        Symbol::Pick(pick) => pick,
        Symbol::Text(parts) => return Symbol::Text(parts.iter().map(filled_in).collect()),
        Symbol::Tuple(parts) => return Symbol::Tuple(parts.iter().map(filled_in).collect()),
        _ => return item.clone(),
    };
    let options = pick.options.iter().map(|option| option.as_ref().or_else(|| pick.values().next()).cloned());
    Symbol::Pick(Pick { options: options.collect(), ..*pick })
}
