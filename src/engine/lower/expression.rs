//! Lowers expressions.

use super::Lowering;
use super::ir::{BlockId, ENTRY, Id, Lowered, ZERO};
use super::symbol::Symbol;
use crate::engine::puzzle::{Cause, VarSlot};
use crate::language::check::{Expr, ExprKind, Op, Slot, Statement, Type};
use crate::language::eval::Value;

impl Lowering<'_> {
    /// The value of an int or a bool.
    pub(super) fn scalar_value(&mut self, expr: &Expr) -> Lowered<Id> {
        let value = self.value(expr)?;
        self.need_scalar(&value)
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Lowered<Symbol> {
        self.at_span(expr.span, |this| {
            this.check_effort()?;
            this.scoped(|this| this.unscoped_value(expr))
        })
    }

    fn unscoped_value(&mut self, expr: &Expr) -> Lowered<Symbol> {
        match &expr.kind {
            ExprKind::Int(int) => Ok(Symbol::known_int(*int)),
            ExprKind::Bool(truth) => Ok(Symbol::known_bool(*truth)),
            ExprKind::Text(text) => Ok(Symbol::Constant(Value::Text(text.clone().into()))),
            ExprKind::Local(slot) => match self.env.locals.get(*slot) {
                None | Some(Symbol::Opaque) => self.ir.bail_because(Cause::ChangedLocal),
                Some(local) => Ok(local.clone()),
            },
            ExprKind::Constant(constant) => {
                // A query may take any time, so it is asked only if every state needs its answer.
                let queries = self.queries.filter(|_| self.ir.at == ENTRY);
                self.outcome(self.instance.constant(*constant, queries))
            }
            ExprKind::Input(input) => self.outcome(self.instance.input(*input).map_err(Into::into)),
            ExprKind::Var(var) => self.var(*var),
            ExprKind::Budget(budget) => Ok(Symbol::Int(self.read(self.banks.budgets[*budget], ZERO))),
            ExprKind::Spent(budget) => {
                let left = self.read(self.banks.budgets[*budget], ZERO);
                Ok(Symbol::Int(self.ir.subtract(self.puzzle.schema.caps[*budget], left)))
            }
            ExprKind::Pieces(group) if expr.ty == Type::Group(*group) => Ok(Symbol::Group(*group)),
            ExprKind::Pieces(group) => Ok(Symbol::Piece(*group, ZERO)),
            ExprKind::Cost => Ok(Symbol::Int(self.env.cost)),
            ExprKind::Apply(op, arguments) => self.application(*op, arguments),
            ExprKind::And(first, second) => self.short_circuit(first, second, false),
            ExprKind::Or(first, second) => self.short_circuit(first, second, true),
            ExprKind::If(condition, yes, no) => {
                let condition = self.scalar_value(condition)?;
                self.choose(condition, |this, truth| this.value(if truth { yes } else { no }))
            }
            ExprKind::Otherwise(first, fallback) => self.otherwise(first, fallback),
            ExprKind::Let(bindings, body) => self.inlined_call(bindings, body),
            ExprKind::Gather(gathering, clauses, element) => self.gather(expr, *gathering, clauses, element),
            ExprKind::Body(statements) => self.tabulated_expr(expr).unwrap_or_else(|| self.fn_body(statements)),
            ExprKind::Query(_) => self.ir.bail_because(Cause::Query),
            ExprKind::Invalid => self.ir.bail(),
        }
    }

    fn application(&mut self, op: Op, arguments: &[Expr]) -> Lowered<Symbol> {
        if matches!(op, Op::Index | Op::Len)
            && let Some(list) = self.list_in_var(&arguments[0])
        {
            let Some(index) = arguments.get(1) else { return Ok(Symbol::Int(self.length_of(list?))) };
            let (list, index) = (list?, self.value(index)?);
            let item = self.item_of(list, &index)?;
            return Ok(self.read_part(item));
        }
        if let Some(reduced) = self.reduced_comprehension(op, arguments) {
            return reduced;
        }
        let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Lowered<Vec<Symbol>>>()?;
        self.apply(op, arguments)
    }

    /// `first` if it is `decisive`, and otherwise `second`.
    fn short_circuit(&mut self, first: &Expr, second: &Expr, decisive: bool) -> Lowered<Symbol> {
        let first = self.scalar_value(first)?;
        self.choose(
            first,
            |this, truth| if truth == decisive { Ok(Symbol::known_bool(truth)) } else { this.value(second) },
        )
    }

    fn otherwise(&mut self, first: &Expr, fallback: &Expr) -> Lowered<Symbol> {
        let mut ends: Vec<(BlockId, Symbol)> = Vec::new();
        let (found, missing) = self.catching_missing(|this| this.value(first));
        if let Ok(value) = found {
            ends.push((self.ir.at, value));
        }
        if self.ir.join(missing).is_ok()
            && let Ok(value) = self.value(fallback)
        {
            ends.push((self.ir.at, value));
        }
        self.meet_values(ends)
    }

    fn inlined_call(&mut self, bindings: &[(Slot, Expr)], body: &Expr) -> Lowered<Symbol> {
        for (slot, argument) in bindings {
            let value = self.value(argument)?;
            self.bind(*slot, value);
        }
        self.value(body)
    }

    /// It changes only its own locals, so all that its paths bring together is the result.
    fn fn_body(&mut self, statements: &[Statement]) -> Lowered<Symbol> {
        let (before, outer) = (self.env.clone(), std::mem::take(&mut self.returns));
        let ended = self.block(statements);
        debug_assert!(ended.is_err(), "the last statement returns");
        let ends = std::mem::replace(&mut self.returns, outer);
        self.env = before;
        self.meet_values(ends)
    }

    fn var(&mut self, var: usize) -> Lowered<Symbol> {
        if let Some(list) = self.whole_var(var) {
            return Ok(self.read_part(list));
        }
        match self.layout.vars[var] {
            VarSlot::One(_) => {
                let code = self.read(self.banks.vars[var].start, ZERO);
                Ok(self.decoded(&self.domains[var].clone(), code))
            }
            VarSlot::Set(bank) if bank.len == 0 => Ok(Symbol::Constant(Value::set(Vec::new()))),
            VarSlot::Set(_) => {
                let words = self.banks.vars[var].clone().map(|bank| self.read(bank, ZERO)).collect();
                Ok(Symbol::Mask(words, self.domains[var].clone()))
            }
            VarSlot::List(_) | VarSlot::Interned(_) => self.ir.bail_because(Cause::LargeState),
        }
    }
}
