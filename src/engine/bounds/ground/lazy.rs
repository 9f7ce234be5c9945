//! The operations that need not know all of their operands: they copy, compare or count.

use std::rc::Rc;

use super::Run;
use super::expression::lifted;
use super::symbol::{Flow, Stop, Subset, Symbol, Test};
use crate::engine::bounds::bits;
use crate::engine::bounds::parts::{Place, Source};
use crate::language::check::Op;
use crate::language::eval::Value;

/// A collection is spelled out only if that takes no more runs than this. Otherwise it is unknown.
const MOST_WAYS: u64 = 1 << 12;

impl Run<'_> {
    /// Its value, for as many forks as it takes.
    pub(super) fn force(&mut self, symbol: &Symbol) -> Flow<Value> {
        match symbol {
            Symbol::Known(value) => Ok(value.clone()),
            Symbol::Slot(slot) => Ok(self.parts.row_with(*slot).values[self.slot_code(*slot)? as usize].clone()),
            Symbol::Origin(kind) => {
                let token = self.locate(*kind)?;
                self.value_on(*kind, self.facts.tokens[token].from)
            }
            Symbol::List(_) | Symbol::Subset(_) | Symbol::Count(_) if self.ways(symbol) > MOST_WAYS => {
                Err(Stop::Needs(None))
            }
            Symbol::List(items) => Ok(Value::list(items.iter().map(|item| self.force(item)).collect::<Flow<_>>()?)),
            Symbol::Joined(items, separator) => {
                let list = self.force(&Symbol::List(items.clone()))?;
                self.evaluate(Op::Join, &[list, Value::text(separator)])
            }
            Symbol::Subset(subset) => {
                let members = self.spelled_out(subset)?;
                Ok(if subset.is_set { Value::set(members) } else { Value::list(members) })
            }
            Symbol::Count(subset) => Ok(Value::Int(self.spelled_out(subset)?.len() as i64)),
            Symbol::Unknown(_) | Symbol::Single(_) | Symbol::Member(_) | Symbol::Group(_) => Err(symbol.need()),
        }
    }

    fn ways(&self, symbol: &Symbol) -> u64 {
        match symbol {
            Symbol::Slot(slot) => self.possible(*slot).count_ones().into(),
            Symbol::Origin(kind) if self.has_unfound_tokens(*kind) => self.parts.kinds[*kind].places.len() as u64,
            Symbol::List(items) => items.iter().fold(1, |ways, item| ways.saturating_mul(self.ways(item))),
            Symbol::Subset(subset) | Symbol::Count(subset) => 2u64
                .saturating_pow(subset.entries.iter().filter(|entry| self.verdict(entry.1).is_none()).count() as u32),
            _ => 1,
        }
    }

    pub(super) fn value_on(&self, kind: usize, place: Place) -> Flow<Value> {
        match self.parts.kinds[kind].source {
            Source::Scalar { var, .. } | Source::Set { var, .. } => Ok(self.layout.domains[var].value(place.into())),
            Source::Pieces { .. } | Source::Value { .. } => self.cell_value(place),
        }
    }

    pub(super) fn place_of(&self, kind: usize, value: &Value) -> Flow<Option<Place>> {
        Ok(match self.parts.kinds[kind].source {
            Source::Scalar { var, .. } | Source::Set { var, .. } => {
                self.layout.domains[var].code(value).map(|code| code as Place)
            }
            Source::Pieces { .. } | Source::Value { .. } => {
                self.frame()?.index(lifted(value.point())?).map(|cell| cell as Place)
            }
        })
    }

    fn spelled_out(&mut self, subset: &Subset) -> Flow<Vec<Value>> {
        let mut members = Vec::new();
        for element in subset.elements() {
            if self.any_passes(element)? {
                members.push(element[0].0.clone());
            }
        }
        Ok(members)
    }

    pub(super) fn any_passes<'e>(&mut self, entries: impl IntoIterator<Item = &'e (Value, Test)>) -> Flow<bool> {
        for (_, test) in entries {
            if self.passes(*test)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `None` if the operands must be spelled out.
    pub(super) fn lazy_operation(&mut self, op: Op, x: &[Symbol]) -> Flow<Option<Symbol>> {
        if let (Op::Replace, [whole, key, element]) = (op, x)
            && let Some(mut items) = whole.items()
        {
            let position = usize::try_from(lifted(self.force(key)?.int())?).map_err(|_| Stop::NoEdge)?;
            *items.get_mut(position).ok_or(Stop::NoEdge)? = element.clone();
            return Ok(Some(Symbol::list(items)));
        }
        if let Some(unknown) = x.iter().find(|operand| matches!(operand, Symbol::Unknown(_))) {
            return Ok(Some(unknown.clone()));
        }
        match (op, x) {
            (Op::Equal, [first, second]) => Ok(Some(Symbol::bool(self.are_equal(first, second)?))),
            (
                Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual,
                [Symbol::Slot(first), Symbol::Slot(second)],
            ) if let Some(holds) = self.compare_slots(op, *first, *second)? => Ok(Some(Symbol::bool(holds))),
            (Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual | Op::In, [first, second])
                if let Some(passes) = self.predicate(op, first, second)? =>
            {
                Ok(Some(Symbol::bool(passes)))
            }
            _ if x.iter().any(|operand| matches!(operand, Symbol::Subset(_))) => self.subset_operation(op, x),
            _ if x.iter().any(|operand| matches!(operand, Symbol::List(_))) => self.list_operation(op, x),
            _ => Ok(None),
        }
    }

    fn list_operation(&mut self, op: Op, x: &[Symbol]) -> Flow<Option<Symbol>> {
        let Some(mut items) = x[usize::from(op == Op::In)].items() else { return Ok(None) };
        self.steps += items.len() as u64 / 4;
        Ok(match op {
            Op::Len => Some(Symbol::Known(Value::Int(items.len() as i64))),
            Op::ToList => Some(x[0].clone()),
            Op::Add => x[1].items().map(|more| {
                items.extend(more);
                Symbol::list(items)
            }),
            Op::Index | Op::Slice | Op::Reversed => Some(self.rearranged(op, &items, &x[1..])?),
            Op::In => Some(Symbol::bool(self.position(&items, &x[0])?.is_some())),
            Op::Position => Some(Symbol::Known(Value::Int(self.position(&items, &x[1])?.ok_or(Stop::Missing)? as i64))),
            Op::Join => self.joined(items, x.get(1))?,
            Op::Sorted if let Some(contents) = self.steady_contents(&items) => Some(Symbol::Known(contents)),
            Op::Sorted | Op::ToSet if self.ways(&x[0]) > MOST_WAYS => Some(self.ascending(&items, op == Op::ToSet)?),
            Op::All | Op::Any => {
                let decisive = self.position(&items, &Symbol::bool(op == Op::Any))?;
                Some(Symbol::bool(decisive.is_some() == (op == Op::Any)))
            }
            _ => None,
        })
    }

    /// `None` if it surely fails.
    pub(super) fn test_of(&mut self, symbol: &Symbol, is_wanted: impl Fn(&Value) -> bool) -> Flow<Option<Test>> {
        let Symbol::Slot(slot) = *symbol else { return Ok(is_wanted(&self.force(symbol)?).then_some(Test::Always)) };
        let wanted = (0..).zip(&self.parts.row_with(slot).values).filter(|(_, value)| is_wanted(value));
        Ok(Some(Test::Slot(slot, wanted.fold(0, |all, (code, _)| all | 1 << code))))
    }

    pub(super) fn satisfies(&mut self, symbol: &Symbol, is_wanted: impl Fn(&Value) -> bool) -> Flow<bool> {
        self.test_of(symbol, is_wanted)?.map_or(Ok(false), |test| self.passes(test))
    }

    /// The evaluator says where each item goes, by doing the same to a list of positions.
    fn rearranged(&mut self, op: Op, items: &[Symbol], others: &[Symbol]) -> Flow<Symbol> {
        let mut operands = vec![Value::list((0..items.len() as i64).map(Value::Int).collect())];
        for other in others {
            operands.push(self.force(other)?);
        }
        let item = |position: Value| Ok(items[lifted(position.int())? as usize].clone());
        match self.evaluate(op, &operands)? {
            position @ Value::Int(_) => item(position),
            positions => Ok(Symbol::list(positions.items().map(item).collect::<Flow<_>>()?)),
        }
    }

    fn position(&mut self, items: &[Symbol], wanted: &Symbol) -> Flow<Option<usize>> {
        for (position, item) in items.iter().enumerate() {
            if self.are_equal(item, wanted)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// The items in ascending order, if they are a whole row whose values are only ever permuted.
    fn steady_contents(&self, items: &[Symbol]) -> Option<Value> {
        let slots = items.iter().map(|item| if let Symbol::Slot(slot) = item { Some(*slot) } else { None });
        let mut slots = slots.collect::<Option<Vec<Place>>>()?;
        slots.sort_unstable();
        let row = self.parts.rows.iter().position(|row| row.slots().eq(slots.iter().copied()))?;
        self.contents.get(row)?.clone()
    }

    fn are_equal(&mut self, first: &Symbol, second: &Symbol) -> Flow<bool> {
        self.steps += 1;
        match (first, second) {
            (Symbol::List(items), other) | (other, Symbol::List(items)) if let Some(others) = other.items() => {
                if items.len() != others.len() {
                    return Ok(false);
                }
                for (item, other) in items.iter().zip(&others) {
                    if !self.are_equal(item, other)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (Symbol::Subset(subset), Symbol::Known(known)) | (Symbol::Known(known), Symbol::Subset(subset)) => {
                self.has_just(subset, known)
            }
            (Symbol::Joined(items, separator), Symbol::Known(text))
            | (Symbol::Known(text), Symbol::Joined(items, separator)) => {
                self.spells(items, separator, &text.to_string())
            }
            (Symbol::Origin(_), Symbol::Origin(_)) if self.ways(first) < self.ways(second) => {
                self.are_equal(second, first)
            }
            (Symbol::Origin(kind), other) | (other, Symbol::Origin(kind)) => {
                let value = self.force(other)?;
                self.place_of(*kind, &value)?.map_or(Ok(false), |place| self.passes(Test::token(*kind, place)))
            }
            _ => match self.predicate(Op::Equal, first, second)? {
                Some(are_equal) => Ok(are_equal),
                None => Ok(self.force(first)? == self.force(second)?),
            },
        }
    }

    /// A test of a slot or a count needs only to tell the values that pass from the rest.
    fn predicate(&mut self, op: Op, first: &Symbol, second: &Symbol) -> Flow<Option<bool>> {
        let is_tested = |symbol: &Symbol| matches!(symbol, Symbol::Slot(_) | Symbol::Count(_));
        let is_plain = |symbol: &Symbol| is_tested(symbol) || symbol.known().is_some();
        if !(is_plain(first) && is_plain(second) && (is_tested(first) || is_tested(second))) {
            return Ok(None);
        }
        let is_second = is_tested(second) && (!is_tested(first) || self.ways(first) < self.ways(second));
        let (tested, other) = if is_second { (second, self.force(first)?) } else { (first, self.force(second)?) };
        let passes = |run: &mut Self, value: Value| {
            let operands = if is_second { [other.clone(), value] } else { [value, other.clone()] };
            run.steps += 1;
            Ok(run.evaluate(op, &operands)? == Value::Bool(true))
        };
        match tested {
            Symbol::Slot(slot) => {
                let mut values = 0;
                for code in bits(self.possible(*slot)) {
                    values |=
                        u64::from(passes(self, self.parts.row_with(*slot).values[code as usize].clone())?) << code;
                }
                self.passes(Test::Slot(*slot, values)).map(Some)
            }
            Symbol::Count(subset) => {
                let counts = 0..=subset.elements().count() as i64;
                let verdicts = counts.map(|count| passes(self, Value::Int(count))).collect::<Flow<Vec<bool>>>()?;
                self.count_until_decided(subset, &verdicts).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// There is a verdict for each count.
    fn count_until_decided(&mut self, subset: &Rc<Subset>, mut verdicts: &[bool]) -> Flow<bool> {
        let is_decided = |verdicts: &[bool]| verdicts.iter().all(|verdict| *verdict == verdicts[0]);
        let is_lopsided = verdicts.len() < 5 || is_decided(&verdicts[2..verdicts.len() - 2]);
        if !is_lopsided && self.ways(&Symbol::Count(subset.clone())) > MOST_WAYS {
            return Err(Stop::Needs(None));
        }
        for element in subset.elements() {
            if is_decided(verdicts) {
                break;
            }
            verdicts = if self.any_passes(element)? { &verdicts[1..] } else { &verdicts[..verdicts.len() - 1] };
        }
        Ok(verdicts[0])
    }
}
