//! Comprehensions. One that is only summed, counted or searched is a loop with a running total, and builds nothing.

use super::Lowering;
use super::ir::{Binary, FALSE, Flow, TRUE};
use super::loops::Body;
use super::symbol::{Collection, Item, Symbol};
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op, Type};
use crate::language::eval::Value;

impl Lowering<'_> {
    pub(super) fn gather(
        &mut self,
        whole: &Expr,
        gathering: Gathering,
        clauses: &[Clause],
        element: &Expr,
    ) -> Flow<Symbol> {
        if let Some(table) = self.stateless(whole) {
            return table;
        }
        match gathering {
            Gathering::All => self.total(Op::All, clauses, element),
            Gathering::Any => self.total(Op::Any, clauses, element),
            Gathering::List => Ok(Symbol::Items(Collection::List, self.gathered(clauses, element)?.into())),
            Gathering::Set => Ok(Symbol::Items(Collection::Bag, self.gathered(clauses, element)?.into())),
        }
    }

    /// `op` of a list comprehension, if it can be kept as a running total.
    pub(super) fn folded(&mut self, op: Op, arguments: &[Expr]) -> Option<Flow<Symbol>> {
        let [list @ Expr { kind: ExprKind::Gather(Gathering::List, clauses, element), .. }] = arguments else {
            return None;
        };
        if op != Op::Len && !(matches!(op, Op::Sum | Op::Min | Op::Max) && matches!(element.ty, Type::Int | Type::Cell))
        {
            return None;
        }
        Some(match self.stateless(list) {
            Some(list) => list.and_then(|list| self.apply(op, vec![list])),
            None => self.total(op, clauses, element),
        })
    }

    /// A table for an expression that reads no state, and only locals that are known or picked from few.
    fn stateless(&mut self, expr: &Expr) -> Option<Flow<Symbol>> {
        let reads_state = expr.contains(|inner| match inner.kind {
            ExprKind::Var(_)
            | ExprKind::Budget(_)
            | ExprKind::Spent(_)
            | ExprKind::Pieces(_)
            | ExprKind::Cost
            | ExprKind::Query(_) => true,
            ExprKind::Apply(op, _) => self.reads_state(op),
            _ => false,
        });
        let slots = Some(expr.free_locals()).filter(|_| !reads_state)?;
        let locals = slots
            .iter()
            .map(|slot| self.now.locals.get(*slot).map(|local| self.settled(local.clone())).filter(Symbol::is_tabled));
        let locals = locals.collect::<Option<Vec<Symbol>>>()?;
        let count = locals
            .iter()
            .map(|local| if let Symbol::Pick(pick) = local { pick.options.len() } else { 1 })
            .fold(1, usize::saturating_mul);
        self.tabulated(&Some(locals).filter(|_| count <= 4096)?, |evaluator, values| {
            slots.iter().zip(values).for_each(|(slot, value)| evaluator.bind(*slot, value.clone()));
            evaluator.value(expr)
        })
    }

    fn gathered(&mut self, clauses: &[Clause], element: &Expr) -> Flow<Vec<Item>> {
        match clauses.split_first() {
            None => Ok(vec![(TRUE, self.value(element)?)]),
            Some((Clause::If(condition), rest)) => {
                let condition = self.condition(condition)?;
                self.gathered_if(condition, rest, element)
            }
            Some((Clause::For(slot, values), rest)) => {
                let (values, mut items) = (self.value(values)?, Vec::new());
                let own = self.items(&values);
                for (present, item) in self.needed(own)? {
                    self.bind(*slot, item);
                    items.extend(self.gathered_if(present, rest, element)?);
                }
                self.needed(Some(items).filter(|items| items.len() <= super::lists::MOST_ITEMS))
            }
        }
    }

    fn gathered_if(&mut self, condition: super::ir::Id, clauses: &[Clause], element: &Expr) -> Flow<Vec<Item>> {
        let (yes, no) = self.ir.split(condition);
        let Some(no) = no else { return self.scoped(|this| this.gathered(clauses, element)) };
        let found = yes.and_then(|yes| {
            self.ir.at = yes;
            Some((self.scoped(|this| this.gathered(clauses, element)).ok()?, self.ir.at))
        });
        let join = self.ir.join(found.iter().map(|found| found.1).chain([no]).collect())?;
        let items = found.into_iter().flat_map(|found| found.0);
        Ok(items
            .map(|(present, item)| (self.ir.phi(&join, &[present, FALSE]), self.merged(&join, &[Some(item), None])))
            .collect())
    }

    /// For `all` and `any` the total says whether the answer is settled. For `min` and `max` a second says whether any was seen.
    fn total(&mut self, op: Op, clauses: &[Clause], element: &Expr) -> Flow<Symbol> {
        let first = self.now.totals.len();
        let (no, int) = (Symbol::Constant(Value::Bool(false)), |int: i64| Symbol::Constant(Value::Int(int)));
        self.now.totals.extend(match op {
            Op::All | Op::Any => vec![no],
            Op::Min | Op::Max if element.ty == Type::Cell => {
                vec![Symbol::Constant(Value::Cell(self.frame.point(0))), no]
            }
            Op::Min => vec![int(i64::MAX), no],
            Op::Max => vec![int(i64::MIN), no],
            _ => vec![int(0)],
        });
        self.add_to_total(op, first, clauses, element)?;
        let mut totals = self.now.totals.split_off(first);
        if let Some(is_seen) = totals.get(1) {
            let is_seen = self.need_scalar(is_seen)?;
            self.missing_unless(is_seen)?;
        }
        if op == Op::All { self.apply(Op::Not, totals) } else { Ok(totals.swap_remove(0)) }
    }

    fn add_to_total(&mut self, op: Op, first: usize, clauses: &[Clause], element: &Expr) -> Flow<()> {
        match clauses.split_first() {
            Some((Clause::If(condition), rest)) => {
                let condition = self.condition(condition)?;
                self.when(condition, |this| this.add_to_total(op, first, rest, element))
            }
            Some((Clause::For(slot, values), rest)) => {
                let (values, mut size) = (self.value(values)?, 0);
                element.walk(&mut |_| size += 1);
                let body = Body {
                    statements: &[],
                    size,
                    totals: Some(first),
                    settled: matches!(op, Op::All | Op::Any).then_some(first),
                };
                self.each(&values, body, &mut |this, item| {
                    this.bind(*slot, item);
                    this.add_to_total(op, first, rest, element)
                })
            }
            None if element.ty == Type::Cell && op != Op::Len => {
                let (cell, best, is_seen) =
                    (self.value(element)?, self.now.totals[first].clone(), self.now.totals[first + 1].clone());
                let (is_seen, seen) = (self.need_scalar(&is_seen)?, Symbol::Bool(TRUE));
                let better = self.better(&(is_seen, best), &(TRUE, cell), op == Op::Max);
                self.now.totals[first] = self.needed(better)?.1;
                self.now.totals[first + 1] = seen;
                Ok(())
            }
            None => {
                let value = self.value(element)?;
                let (total, new) = (
                    self.need_scalar(&self.now.totals[first].clone())?,
                    if op == Op::Len { TRUE } else { self.need_scalar(&value)? },
                );
                self.now.totals[first] = match op {
                    Op::Any => Symbol::Bool(new),
                    Op::All => Symbol::Bool(self.ir.not(new)),
                    Op::Min => Symbol::Int(self.ir.min(total, new)),
                    Op::Max => Symbol::Int(self.ir.max(total, new)),
                    _ => Symbol::Int(self.checked(Binary::Add, total, new)?),
                };
                self.now.totals.get_mut(first + 1).into_iter().for_each(|is_seen| *is_seen = Symbol::Bool(TRUE));
                Ok(())
            }
        }
    }
}
