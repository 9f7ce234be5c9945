//! Comprehensions. One that is only summed, counted or searched builds no list.

use super::arithmetic::checked;
use super::collections::map_of_pairs;
use super::operation::no_elements;
use super::{Evaluator, Outcome, Value, too_many_rounds};
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op};
use crate::language::value::{Items, check_length};
use crate::limits;
use crate::platform::with_stack;

/// What is kept of the elements so far.
enum Total {
    Items {
        items: Vec<Value>,
        bulk: usize,
    },
    /// It ends at the first element that is this.
    Until(bool),
    Count(i64),
    /// An overflow counts only once all the elements are worked out, since one of them may be missing.
    Sum(Outcome<i64>),
    Least(Option<Value>),
    Greatest(Option<Value>),
}

impl Evaluator<'_> {
    pub(super) fn comprehension(&mut self, gathering: Gathering, clauses: &[Clause], element: &Expr) -> Outcome<Value> {
        let mut total = match gathering {
            Gathering::List | Gathering::Set | Gathering::Map => Total::Items { items: Vec::new(), bulk: 0 },
            Gathering::All | Gathering::Any => Total::Until(gathering == Gathering::Any),
        };
        let finished = self.gather(clauses, element, &mut total)?;
        let items = if let Total::Items { items, .. } = total { items } else { Vec::new() };
        Ok(match gathering {
            Gathering::List => Value::list(items),
            Gathering::Set => Value::set(items),
            Gathering::Map => map_of_pairs(&items)?,
            Gathering::All => Value::Bool(finished),
            Gathering::Any => Value::Bool(!finished),
        })
    }

    /// `op` of `list`, if that is a comprehension that need not be built.
    #[inline]
    pub(super) fn folded(&mut self, op: Op, list: &Expr) -> Option<Outcome<Value>> {
        let ExprKind::Gather(Gathering::List, clauses, element) = &list.kind else { return None };
        let mut total = match op {
            Op::Len => Total::Count(0),
            Op::Sum => Total::Sum(Ok(0)),
            Op::Min => Total::Least(None),
            Op::Max => Total::Greatest(None),
            _ => return None,
        };
        Some(self.gather(clauses, element, &mut total).and_then(|_| match total {
            Total::Count(count) => Ok(Value::Int(count)),
            Total::Sum(sum) => sum.map(Value::Int),
            Total::Least(best) | Total::Greatest(best) => best.ok_or_else(no_elements),
            Total::Items { .. } | Total::Until(_) => unreachable!("no operation is folded so"),
        }))
    }

    /// What a loop over `values` takes.
    pub(super) fn loop_items(&mut self, values: &Expr, may_stop_early: bool) -> Outcome<Items> {
        Ok(match self.value(values)? {
            pieces @ (Value::Group(_) | Value::Piece(_)) => {
                Value::list(self.members(&pieces).into_iter().map(Value::Piece).collect()).items()
            }
            values_seen if !may_stop_early && values_seen.len() as u64 > limits::LOOP_ROUNDS => {
                return Err(too_many_rounds(values.span).into());
            }
            collection => collection.items(),
        })
    }

    /// False if it stopped early.
    fn gather(&mut self, clauses: &[Clause], element: &Expr, total: &mut Total) -> Outcome<bool> {
        match clauses.split_first() {
            None => self.add_element(element, total),
            Some((Clause::If(condition), rest)) => {
                Ok(!self.condition(condition)? || self.gather(rest, element, total)?)
            }
            Some((Clause::For(slot, values), rest)) => with_stack(|| {
                let mut finished = true;
                for item in self.loop_items(values, matches!(total, Total::Until(_)))? {
                    self.count_rounds(1, values.span)?;
                    self.bind(*slot, item);
                    finished = self.gather(rest, element, total)?;
                    if !finished {
                        break;
                    }
                }
                self.release(*slot);
                Ok(finished)
            }),
        }
    }

    /// False if no more are needed.
    fn add_element(&mut self, element: &Expr, total: &mut Total) -> Outcome<bool> {
        let item = self.value(element)?;
        match total {
            Total::Until(decisive) => return Ok(item.bool().map_err(|fault| fault.or_at(element.span))? != *decisive),
            Total::Items { items, bulk } => {
                let added = item.bulk_inside()?;
                *bulk += added;
                check_length(*bulk)?;
                self.count_rounds(added as u64 / 8, element.span)?;
                self.instance.meter.grow(items, 1)?;
                items.push(item);
            }
            Total::Count(count) => *count += 1,
            Total::Sum(sum) => {
                if let Ok(so_far) = *sum {
                    *sum = item.int().and_then(|term| checked(so_far.checked_add(term)));
                }
            }
            Total::Least(best @ None) => *best = Some(item),
            Total::Least(best) => {
                self.count_rounds(item.bulk()? as u64 / 64, element.span)?;
                *best = best.take().min(Some(item));
            }
            Total::Greatest(best) => {
                self.count_rounds(item.bulk()? as u64 / 64, element.span)?;
                *best = best.take().max(Some(item));
            }
        }
        Ok(true)
    }
}
