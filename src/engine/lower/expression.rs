//! Lowers expressions.

use super::Lowering;
use super::ir::{Dead, Flow, Id, TRUE, ZERO};
use super::symbol::{Collection, Item, Symbol};
use crate::engine::puzzle::VarSlot;
use crate::language::check::{Expr, ExprKind, Op, Type};
use crate::language::eval::Value;

impl Lowering<'_> {
    pub(super) fn condition(&mut self, expr: &Expr) -> Flow<Id> {
        let value = self.value(expr)?;
        self.need_scalar(&value)
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Flow<Symbol> {
        if self.ir.size() > self.most_nodes {
            return self.ir.bail();
        }
        Ok(match &expr.kind {
            ExprKind::Int(int) => Symbol::Constant(Value::Int(*int)),
            ExprKind::Bool(truth) => Symbol::Constant(Value::Bool(*truth)),
            ExprKind::Text(text) => Symbol::Constant(Value::Text(text.clone().into())),
            ExprKind::Local(slot) => match self.now.locals.get(*slot) {
                None | Some(Symbol::Opaque) => return self.ir.bail(),
                Some(local) => local.clone(),
            },
            ExprKind::Constant(constant) => self.outcome(self.instance.constant(*constant, None))?,
            ExprKind::Input(input) => self.outcome(self.instance.input(*input).map_err(Into::into))?,
            ExprKind::Var(var) => self.var(*var)?,
            ExprKind::Budget(budget) => Symbol::Int(self.read(self.slots.budgets[*budget], ZERO)),
            ExprKind::Spent(budget) => {
                let left = self.read(self.slots.budgets[*budget], ZERO);
                Symbol::Int(self.ir.subtract(self.puzzle.schema.caps[*budget], left))
            }
            ExprKind::Pieces(group) if expr.ty == Type::Group(*group) => Symbol::Group(*group),
            ExprKind::Pieces(group) => Symbol::Piece(*group, ZERO),
            ExprKind::Cost => Symbol::Int(self.now.cost),
            ExprKind::Query(_) | ExprKind::Invalid => return self.ir.bail(),
            _ => self.scoped(|this| this.compound(expr))?,
        })
    }

    fn compound(&mut self, expr: &Expr) -> Flow<Symbol> {
        match &expr.kind {
            ExprKind::Apply(Op::Index, arguments) if let Some((var, slot)) = self.list_var(&arguments[0]) => {
                let position = self.list_position(slot, &arguments[1])?;
                let code = self.read(slot, position);
                Ok(self.decoded(&self.domains[var].clone(), code))
            }
            ExprKind::Apply(op, arguments) if let Some(folded) = self.folded(*op, arguments) => folded,
            ExprKind::Apply(op, arguments) => {
                let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Flow<Vec<Symbol>>>()?;
                self.apply(*op, arguments)
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let (first, goes_on) = (self.condition(a)?, matches!(expr.kind, ExprKind::And(..)));
                self.choose(first, |this, truth| {
                    if truth == goes_on { this.value(b) } else { Ok(Symbol::Constant(Value::Bool(truth))) }
                })
            }
            ExprKind::If(condition, yes, no) => {
                let condition = self.condition(condition)?;
                self.choose(condition, |this, truth| this.value(if truth { yes } else { no }))
            }
            ExprKind::Otherwise(first, second) => {
                let outer = self.missing.replace(Vec::new());
                let found = self.value(first).ok().map(|value| (self.ir.at, value));
                let missing = std::mem::replace(&mut self.missing, outer).unwrap_or_default();
                let other =
                    self.ir.join(missing).and_then(|_| self.value(second)).ok().map(|value| (self.ir.at, value));
                self.meet_values(found.into_iter().chain(other).collect())
            }
            ExprKind::Let(bindings, body) => {
                for (slot, argument) in bindings {
                    let value = self.value(argument)?;
                    self.bind(*slot, value);
                }
                self.value(body)
            }
            ExprKind::Gather(gathering, clauses, element) => self.gather(expr, *gathering, clauses, element),
            _ => Err(Dead),
        }
    }

    /// If `expr` is a list `var` that is kept inline, which var and where.
    pub(super) fn list_var(&self, expr: &Expr) -> Option<(usize, usize)> {
        let ExprKind::Var(var) = expr.kind else { return None };
        matches!(self.layout.vars[var], VarSlot::List(_)).then(|| (var, self.slots.vars[var].start))
    }

    pub(super) fn list_position(&mut self, slot: usize, position: &Expr) -> Flow<Id> {
        let (position, length) = (self.value(position)?, self.ir.constant(self.now.stored[slot].bank.len as i64));
        self.position_in(&position, length)
    }

    fn var(&mut self, var: usize) -> Flow<Symbol> {
        let (slots, domain) = (self.slots.vars[var].clone(), self.domains[var].clone());
        let element = |this: &mut Self, position: usize| {
            let position = this.ir.constant(position as i64);
            let code = this.read(slots.start, position);
            this.decoded(&domain, code)
        };
        Ok(match self.layout.vars[var] {
            VarSlot::One(_) => element(self, 0),
            VarSlot::List(bank) => Symbol::Items(
                Collection::List,
                (0..bank.len).map(|position| -> Item { (TRUE, element(self, position)) }).collect(),
            ),
            VarSlot::Set(bank) if bank.len == 0 => Symbol::Constant(Value::set(Vec::new())),
            VarSlot::Set(_) => Symbol::Mask(slots.clone().map(|slot| self.read(slot, ZERO)).collect(), domain.clone()),
            VarSlot::Interned(_) => return self.ir.bail(),
        })
    }
}
