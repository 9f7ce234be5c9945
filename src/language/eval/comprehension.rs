//! Comprehensions. One that is only summed, counted or searched builds no list.

use super::arithmetic::checked;
use super::collections::map_of_pairs;
use super::loops::Progress;
use super::operation::no_elements;
use super::statement::Control;
use super::{Evaluator, Outcome, Value};
use crate::diagnostic::Span;
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op, Slot};
use crate::language::value::{Row, check_length};
use crate::platform::with_stack;

/// What is kept of the elements so far.
#[derive(Clone)]
pub(crate) enum Total {
    Items {
        gathering: Gathering,
        items: Row,
        bulk: usize,
    },
    /// It ends at the first element that is this.
    Until(bool),
    Count(i64),
    /// An overflow counts only once all the elements are worked out, since one of them may be missing.
    Sum(Outcome<i64>),
    Extreme {
        is_least: bool,
        best: Option<Value>,
    },
}

impl Total {
    pub fn of(gathering: Gathering) -> Self {
        match gathering {
            Gathering::List | Gathering::Set | Gathering::Map => {
                Self::Items { gathering, items: Row::default(), bulk: 0 }
            }
            Gathering::All | Gathering::Any => Self::Until(gathering == Gathering::Any),
        }
    }

    /// For `op` of `list`, if that is a comprehension that need not be built. Also gives its clauses and element.
    #[inline]
    pub fn folding(op: Op, list: &Expr) -> Option<(Self, &[Clause], &Expr)> {
        let ExprKind::Gather(Gathering::List, clauses, element) = &list.kind else { return None };
        let total = match op {
            Op::Len => Self::Count(0),
            Op::Sum => Self::Sum(Ok(0)),
            Op::Min | Op::Max => Self::Extreme { is_least: op == Op::Min, best: None },
            _ => return None,
        };
        Some((total, clauses, element))
    }

    fn into_value(self, is_finished: bool) -> Outcome<Value> {
        match self {
            Self::Items { gathering: Gathering::Set, items, .. } => Ok(items.into_set()),
            Self::Items { gathering: Gathering::Map, items, .. } => map_of_pairs(&items.into_values()),
            Self::Items { items, .. } => Ok(items.into()),
            Self::Until(decisive) => Ok(Value::Bool(decisive != is_finished)),
            Self::Count(count) => Ok(Value::Int(count)),
            Self::Sum(sum) => sum.map(Value::Int),
            Self::Extreme { best, .. } => best.ok_or_else(no_elements),
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn comprehension(&mut self, mut total: Total, clauses: &[Clause], element: &Expr) -> Outcome<Value> {
        let is_finished = self.gather(clauses, element, &mut total)?;
        self.value_of_total(total, is_finished)
    }

    /// `is_finished` unless it stopped early.
    #[inline]
    pub fn value_of_total(&self, total: Total, is_finished: bool) -> Outcome<Value> {
        if let Total::Items { gathering: Gathering::Set, items, .. } = &total {
            self.instance.meter.reserve(items.size_as_values())?;
        }
        total.into_value(is_finished)
    }

    /// False if it stopped early.
    fn gather(&mut self, clauses: &[Clause], element: &Expr, total: &mut Total) -> Outcome<bool> {
        match clauses.split_first() {
            None => {
                let item = self.value(element)?;
                self.add_to_total(total, item, element.span)
            }
            Some((Clause::If(condition), rest)) => {
                Ok(!self.condition(condition)? || self.gather(rest, element, total)?)
            }
            Some((Clause::For(slot, values), rest)) => {
                with_stack(|| self.gather_for(*slot, values, rest, element, total))
            }
        }
    }

    fn gather_for(
        &mut self,
        slot: Slot,
        values: &Expr,
        rest: &[Clause],
        element: &Expr,
        total: &mut Total,
    ) -> Outcome<bool> {
        let mut items = self.loop_items(values, matches!(total, Total::Until(_)))?;
        let mut offers = self.offers();
        let mut goes_on = true;
        while goes_on && let Some(item) = items.next() {
            self.count_rounds(1, values.span)?;
            self.bind(slot, item);
            goes_on = self.gather(rest, element, total)?;
            if goes_on && offers.are_due(self) && items.len() > 0 {
                goes_on = self.offer(&mut offers, values, Progress::Clause(&mut items, total))? == Control::Next;
            }
        }
        self.release(slot);
        Ok(goes_on)
    }

    /// False if no more are needed. If it fails, `total` is as it was.
    #[inline]
    pub fn add_to_total(&mut self, total: &mut Total, item: Value, span: Span) -> Outcome<bool> {
        match total {
            Total::Until(decisive) => return Ok(item.bool().map_err(|fault| fault.or_at(span))? != *decisive),
            Total::Items { items, bulk, .. } => {
                let added = item.bulk_inside()?;
                check_length(*bulk + added)?;
                self.count_rounds(added as u64 / 8, span)?;
                self.instance.meter.reserve(items.growth(1) + items.widening([&item]))?;
                *bulk += added;
                items.push(item);
            }
            Total::Count(count) => *count += 1,
            Total::Sum(sum) => {
                if let Ok(so_far) = *sum {
                    *sum = item.int().and_then(|term| checked(so_far.checked_add(term)));
                }
            }
            Total::Extreme { is_least, best } => {
                if best.is_some() {
                    self.count_rounds(item.bulk()? as u64 / 64, span)?;
                }
                if best.as_ref().is_none_or(|best| if *is_least { item < *best } else { item > *best }) {
                    *best = Some(item);
                }
            }
        }
        Ok(true)
    }
}
