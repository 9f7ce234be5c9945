//! Comprehensions. One that is only summed, counted or searched is a loop with a running total, and builds nothing.

use super::Lowering;
use super::ir::{CheckedOp, FALSE, Id, Lowered, TRUE};
use super::items::MOST_ITEMS;
use super::lists::Extremum;
use super::loops::LoopBody;
use super::operation::Compiled;
use super::symbol::{GuardedItem, Symbol};
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op, Slot, Type};
use crate::language::eval::Value;

/// The most combinations of its locals for which a whole comprehension is tabulated.
const MOST_COMBINATIONS: usize = 4096;

/// What a running total works out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aggregate {
    /// The total says whether one has failed.
    All,
    Any,
    Count,
    Sum,
    /// A second total says whether there has been any.
    Extreme(Extremum),
}

/// An aggregate that is being worked out.
#[derive(Clone, Copy)]
struct Accumulator<'a> {
    aggregate: Aggregate,
    /// Its position in `Environment::totals`.
    total: usize,
    element: &'a Expr,
}

impl Lowering<'_> {
    pub(super) fn gather(
        &mut self,
        whole: &Expr,
        gathering: Gathering,
        clauses: &[Clause],
        element: &Expr,
    ) -> Lowered<Symbol> {
        if let Some(table) = self.tabulated_expr(whole) {
            return table;
        }
        match gathering {
            Gathering::All => self.aggregate(Aggregate::All, clauses, element),
            Gathering::Any => self.aggregate(Aggregate::Any, clauses, element),
            Gathering::List if let [Clause::For(slot, values)] = clauses => self.mapped(*slot, values, element),
            Gathering::List => self.gathered(clauses, element).map(Symbol::list),
            Gathering::Map => self.gathered(clauses, element).and_then(|pairs| self.need_map(pairs)),
            Gathering::Set => self.gathered(clauses, element).map(Symbol::bag),
        }
    }

    /// `op` of a list comprehension, if it can be kept as a running total.
    pub(super) fn reduced_comprehension(&mut self, op: Op, arguments: &[Expr]) -> Compiled {
        let [list] = arguments else { return None };
        let ExprKind::Gather(Gathering::List, clauses, element) = &list.kind else { return None };
        let aggregate = match (op, &element.ty) {
            (Op::Len, _) => Aggregate::Count,
            (Op::Sum, Type::Int) => Aggregate::Sum,
            (Op::Min, Type::Int | Type::Cell) => Aggregate::Extreme(Extremum::Least),
            (Op::Max, Type::Int | Type::Cell) => Aggregate::Extreme(Extremum::Greatest),
            _ => return None,
        };
        Some(match self.tabulated_expr(list) {
            Some(list) => list.and_then(|list| self.apply(op, vec![list])),
            None => self.aggregate(aggregate, clauses, element),
        })
    }

    /// A table for an expression that reads no state, and only locals that are known or picked from few.
    pub(super) fn tabulated_expr(&mut self, expr: &Expr) -> Compiled {
        let reads = expr.reads();
        if reads.state(&self.instance.program.effects) || reads.queries {
            return None;
        }
        let mut locals = Vec::new();
        let mut combinations: usize = 1;
        for slot in &reads.locals {
            let local = self.settled(self.env.locals.get(*slot)?.clone());
            match &local {
                Symbol::Constant(_) => {}
                Symbol::Pick(pick) => combinations = combinations.saturating_mul(pick.options.len()),
                _ => return None,
            }
            locals.push(local);
        }
        if combinations > MOST_COMBINATIONS {
            return None;
        }
        self.tabulated(&locals, |evaluator, values| {
            for (slot, value) in reads.locals.iter().zip(values) {
                evaluator.bind(*slot, value.clone());
            }
            evaluator.value(expr)
        })
    }

    fn gathered(&mut self, clauses: &[Clause], element: &Expr) -> Lowered<Vec<GuardedItem>> {
        match clauses.split_first() {
            None => Ok(vec![GuardedItem::always(self.value(element)?)]),
            Some((Clause::If(condition), rest)) => {
                let condition = self.scalar_value(condition)?;
                self.gathered_if(condition, rest, element)
            }
            Some((Clause::For(slot, values), rest)) => {
                let values = self.value(values)?;
                self.gathered_for(*slot, &values, rest, element)
            }
        }
    }

    /// `[element for slot in values]`, which has no gaps if `values` has none.
    fn mapped(&mut self, slot: Slot, values: &Expr, element: &Expr) -> Lowered<Symbol> {
        let values = self.value(values)?;
        let values = self.spelled_out(values)?;
        let items = self.gathered_for(slot, &values, &[], element)?;
        if !matches!(values, Symbol::Prefix(_)) {
            return Ok(Symbol::list(items));
        }
        let length = self.count(&items);
        Ok(self.first_items(length, items.into_iter().map(|item| item.value).collect()))
    }

    fn gathered_for(
        &mut self,
        slot: Slot,
        values: &Symbol,
        rest: &[Clause],
        element: &Expr,
    ) -> Lowered<Vec<GuardedItem>> {
        let mut gathered = Vec::new();
        for item in self.need_items(values)? {
            self.bind(slot, item.value);
            gathered.extend(self.gathered_if(item.present, rest, element)?);
        }
        if gathered.len() > MOST_ITEMS { self.ir.bail() } else { Ok(gathered) }
    }

    fn gathered_if(&mut self, condition: Id, clauses: &[Clause], element: &Expr) -> Lowered<Vec<GuardedItem>> {
        let (yes, no) = self.ir.split(condition);
        let Some(no) = no else { return self.scoped(|this| this.gathered(clauses, element)) };
        let mut edges = vec![no];
        let mut items = Vec::new();
        if let Some(yes) = yes {
            self.ir.at = yes;
            if let Ok(found) = self.scoped(|this| this.gathered(clauses, element)) {
                edges.insert(0, self.ir.at);
                items = found;
            }
        }
        let join = self.ir.join(edges)?;
        for item in &mut items {
            item.present = self.ir.phi(&join, &[item.present, FALSE]);
            item.value = self.merged(&join, &[Some(item.value.clone()), None]);
        }
        Ok(items)
    }

    fn aggregate(&mut self, aggregate: Aggregate, clauses: &[Clause], element: &Expr) -> Lowered<Symbol> {
        let total = self.env.totals.len();
        self.env.totals.extend(self.initial_totals(aggregate, &element.ty));
        self.accumulate(Accumulator { aggregate, total, element }, clauses)?;
        let mut totals = self.env.totals.split_off(total);
        match aggregate {
            Aggregate::All => return self.apply(Op::Not, totals),
            Aggregate::Any | Aggregate::Count | Aggregate::Sum => {}
            Aggregate::Extreme(_) => {
                let is_any = self.need_scalar(&totals[1])?;
                self.missing_unless(is_any)?;
            }
        }
        Ok(totals.swap_remove(0))
    }

    fn initial_totals(&self, aggregate: Aggregate, element: &Type) -> Vec<Symbol> {
        let worst = match aggregate {
            Aggregate::All | Aggregate::Any => return vec![Symbol::known_bool(false)],
            Aggregate::Count | Aggregate::Sum => return vec![Symbol::known_int(0)],
            Aggregate::Extreme(_) if *element == Type::Cell => Value::Cell(self.frame.point(0)),
            Aggregate::Extreme(Extremum::Least) => Value::Int(i64::MAX),
            Aggregate::Extreme(Extremum::Greatest) => Value::Int(i64::MIN),
        };
        vec![Symbol::Constant(worst), Symbol::known_bool(false)]
    }

    fn accumulate(&mut self, accumulator: Accumulator<'_>, clauses: &[Clause]) -> Lowered<()> {
        match clauses.split_first() {
            None => self.accumulate_element(accumulator),
            Some((Clause::If(condition), rest)) => {
                let condition = self.scalar_value(condition)?;
                self.when(condition, |this| this.accumulate(accumulator, rest))
            }
            Some((Clause::For(slot, values), rest)) => {
                let values = self.value(values)?;
                self.for_each_item(&values, accumulator.loop_body(), &mut |this, item| {
                    this.bind(*slot, item);
                    this.accumulate(accumulator, rest)
                })
            }
        }
    }

    fn accumulate_element(&mut self, Accumulator { aggregate, total, element }: Accumulator<'_>) -> Lowered<()> {
        let value = self.value(element)?;
        let so_far = self.env.totals[total].clone();
        self.env.totals[total] = match aggregate {
            Aggregate::Any => Symbol::Bool(self.need_scalar(&value)?),
            Aggregate::All => {
                let holds = self.need_scalar(&value)?;
                Symbol::Bool(self.ir.not(holds))
            }
            Aggregate::Count | Aggregate::Sum => {
                let sum = self.need_scalar(&so_far)?;
                let term = if aggregate == Aggregate::Count { TRUE } else { self.need_scalar(&value)? };
                Symbol::Int(self.ir.checked(CheckedOp::Add, sum, term)?)
            }
            Aggregate::Extreme(extremum) => {
                let is_any = std::mem::replace(&mut self.env.totals[total + 1], Symbol::Bool(TRUE));
                // An int starts as the worst that there is, and so need not be told from none.
                let is_any = if element.ty == Type::Cell { self.need_scalar(&is_any)? } else { TRUE };
                let best = self.better(extremum, &GuardedItem::new(is_any, so_far), &GuardedItem::always(value));
                self.needed(best)?.value
            }
        };
        Ok(())
    }
}

impl Accumulator<'_> {
    fn loop_body(self) -> LoopBody<'static> {
        let mut size = 0;
        self.element.walk(&mut |_| size += 1);
        let ends_early = matches!(self.aggregate, Aggregate::All | Aggregate::Any);
        LoopBody { first_total: Some(self.total), until: ends_early.then_some(self.total), ..LoopBody::new(&[], size) }
    }
}
