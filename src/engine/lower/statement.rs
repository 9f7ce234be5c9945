//! Lowers statements.

use super::ir::{BlockId, Dead, Id, Lowered, ZERO};
use super::loops::{LoopBody, size_of_statements};
use super::symbol::Symbol;
use super::{Environment, Lowering};
use crate::engine::puzzle::{Cause, VarSlot};
use crate::language::check::{Expr, ExprKind, Holder, Op, Place, Slot, Statement, StatementKind, Update};

impl Lowering<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Lowered<()> {
        self.scoped(|this| this.statements(statements))
    }

    /// Leaves the locals that they declare in scope.
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Lowered<()> {
        for statement in statements {
            self.at_span(statement.span, |this| this.statement(statement))?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Lowered<()> {
        match &statement.kind {
            StatementKind::Require(condition, _) => self.require_expr(condition),
            StatementKind::Let(slot, value) => {
                let value = self.value(value)?;
                self.bind(*slot, value);
                Ok(())
            }
            StatementKind::Assign(place, value) => self.assign(place, value),
            StatementKind::If(branches, otherwise) => self.if_chain(branches, otherwise),
            StatementKind::While(condition, body) => self.breakable(|this| this.while_loop(condition, body)),
            StatementKind::For(slot, values, body) => self.breakable(|this| this.for_loop(*slot, values, body)),
            StatementKind::Break => {
                self.breaks.push(self.path_end());
                Err(Dead)
            }
            StatementKind::Return(value) => {
                let value = self.value(value)?;
                self.returns.push((self.ir.at, value));
                Err(Dead)
            }
            StatementKind::Update(update) => self.update(update),
            StatementKind::Spend(budget, amount) => self.spend(*budget, amount),
            StatementKind::Refill(budget, amount) => self.refill(*budget, amount.as_ref()),
            StatementKind::Remove(piece) => {
                let Symbol::Piece(group, member) = self.value(piece)? else { return self.ir.bail() };
                self.remove_piece(group, member)
            }
            StatementKind::Block(statements) => self.block(statements),
            StatementKind::Host(_) => self.ir.bail_because(Cause::Host),
            // No move prints.
            StatementKind::Print(_) | StatementKind::Draw(..) => self.ir.bail(),
        }
    }

    /// Tests the parts of a condition one by one, so that what each proves is known afterwards.
    fn require_expr(&mut self, condition: &Expr) -> Lowered<()> {
        match &condition.kind {
            ExprKind::And(first, second) => {
                self.scoped(|this| this.require_expr(first))?;
                self.require_expr(second)
            }
            ExprKind::Otherwise(first, second) if let ExprKind::Bool(fallback) = second.kind => {
                let (passed, missing) = self.catching_missing(|this| this.require_expr(first));
                let mut edges = Vec::new();
                if passed.is_ok() {
                    edges.push(self.ir.at);
                }
                if fallback {
                    edges.extend(missing);
                } else {
                    self.blocked.extend(missing);
                }
                self.ir.join(edges)?;
                Ok(())
            }
            _ => {
                let holds = self.scalar_value(condition)?;
                self.require(holds)
            }
        }
    }

    fn spend(&mut self, budget: usize, amount: &Expr) -> Lowered<()> {
        let bank = self.banks.budgets[budget];
        let amount = self.amount(amount)?;
        let left = self.read(bank, ZERO);
        let suffices = self.ir.at_most(amount, left);
        self.require(suffices)?;
        let left = self.ir.subtract(left, amount);
        self.write(bank, ZERO, left);
        Ok(())
    }

    /// With no amount, to the full.
    fn refill(&mut self, budget: usize, amount: Option<&Expr>) -> Lowered<()> {
        let bank = self.banks.budgets[budget];
        let cap = self.ir.constant(self.puzzle.schema.caps[budget]);
        let amount = amount.map(|amount| self.amount(amount)).transpose()?;
        let left = self.read(bank, ZERO);
        let room = self.ir.subtract(cap, left);
        let added = amount.map_or(room, |amount| self.ir.min(amount, room));
        let left = self.ir.add(left, added);
        self.write(bank, ZERO, left);
        Ok(())
    }

    fn amount(&mut self, amount: &Expr) -> Lowered<Id> {
        let amount = self.scalar_value(amount)?;
        let is_valid = self.ir.at_most(0, amount);
        self.ir.bail_unless(is_valid)?;
        Ok(amount)
    }

    fn if_chain(&mut self, branches: &[(Expr, Vec<Statement>)], otherwise: &[Statement]) -> Lowered<()> {
        let mut ends = Vec::new();
        for (condition, body) in branches {
            let Ok(condition) = self.scalar_value(condition) else { return self.meet(ends) };
            let (yes, no) = self.ir.split(condition);
            if let Some(yes) = yes {
                self.ir.at = yes;
                self.arm(body, &mut ends);
            }
            let Some(no) = no else { return self.meet(ends) };
            self.ir.at = no;
        }
        self.arm(otherwise, &mut ends);
        self.meet(ends)
    }

    /// Runs `body` on a copy of the environment, and adds its end to `ends` if it gets there.
    fn arm(&mut self, body: &[Statement], ends: &mut Vec<(BlockId, Environment)>) {
        let before = self.env.clone();
        let ended = self.block(body);
        let after = std::mem::replace(&mut self.env, before);
        if ended.is_ok() {
            ends.push((self.ir.at, after));
        }
    }

    fn while_loop(&mut self, condition: &Expr, body: &[Statement]) -> Lowered<()> {
        self.repeat(LoopBody::new(body, 0), None, &mut |this, _| this.scalar_value(condition), &mut |this, _| {
            this.block(body)?;
            Ok(ZERO)
        })
    }

    fn for_loop(&mut self, slot: Slot, values: &Expr, body: &[Statement]) -> Lowered<()> {
        let values = self.value(values)?;
        self.for_each_item(&values, LoopBody::new(body, size_of_statements(body)), &mut |this, item| {
            this.bind(slot, item);
            this.block(body)
        })
    }

    /// Runs a loop, and goes on from its end and from each `break` in it.
    fn breakable(&mut self, run: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let outer = std::mem::take(&mut self.breaks);
        let locals = self.env.locals.len();
        let ended = run(self);
        let mut ends = std::mem::replace(&mut self.breaks, outer);
        if ended.is_ok() {
            ends.push(self.path_end());
        }
        self.meet(ends)?;
        self.env.locals.truncate(locals);
        Ok(())
    }

    fn assign(&mut self, place: &Place, value: &Expr) -> Lowered<()> {
        match place {
            Place::Label => self.assign_label(value)?,
            Place::Local(slot) => self.env.locals[*slot] = self.value(value)?,
            Place::Cost => self.env.cost = self.scalar_value(value)?,
            Place::Var(var) => self.assign_var(*var, value)?,
            Place::Piece(piece) => {
                let piece = self.value(piece)?;
                let cell = self.value(value)?;
                let Symbol::Piece(group, member) = piece else { return self.ir.bail() };
                let cell = self.need_cell(&cell)?;
                self.put_piece(group, member, cell)?;
            }
            Place::Tile(cell) => {
                let cell = self.value(cell)?;
                let tile = self.value(value)?;
                let cell = self.need_cell(&cell)?;
                self.write_tile(cell, &tile)?;
            }
        }
        Ok(())
    }

    fn update(&mut self, Update { whole, keys, operator, value, .. }: &Update) -> Lowered<()> {
        let keys = keys.iter().map(|key| self.value(key)).collect::<Lowered<Vec<Symbol>>>()?;
        let mut value = self.value(value)?;
        let var = match *whole {
            Holder::Var(var) => self.whole_var(var),
            Holder::Local(slot) => {
                self.env.locals[slot] = self.updated(self.env.locals[slot].clone(), &keys, *operator, value)?;
                return Ok(());
            }
        };
        let Some(mut part) = var else { return self.ir.bail_because(Cause::LargeState) };
        for key in &keys {
            part = self.item_of(part, key)?;
        }
        if let Some(op) = operator {
            let old = self.read_part(part);
            value = self.apply(*op, vec![old, value])?;
        }
        self.write_part(part, value)
    }

    /// `whole` once the element at `keys` is written.
    fn updated(&mut self, whole: Symbol, keys: &[Symbol], operator: Option<Op>, value: Symbol) -> Lowered<Symbol> {
        let (key, new) = match (keys, operator) {
            ([], None) => return Ok(value),
            ([], Some(op)) => return self.apply(op, vec![whole, value]),
            ([key], None) => (key, value),
            ([key, rest @ ..], _) => {
                let old = self.apply(Op::Index, vec![whole.clone(), key.clone()])?;
                (key, self.updated(old, rest, operator, value)?)
            }
        };
        self.apply(Op::Replace, vec![whole, key.clone(), new])
    }

    fn assign_var(&mut self, var: usize, value: &Expr) -> Lowered<()> {
        let banks = self.banks.vars[var].clone();
        let value = self.value(value)?;
        if let Some(list) = self.whole_var(var) {
            return self.write_part(list, value);
        }
        match self.layout.vars[var] {
            VarSlot::One(_) => {
                let code = self.code_in_var(var, &value)?;
                self.write(banks.start, ZERO, code);
            }
            VarSlot::Set(_) => {
                let mask = self.mask(&value, &self.domains[var].clone());
                let (words, fits) = self.needed(mask)?;
                self.ir.bail_unless(fits)?;
                for (bank, word) in banks.zip(words) {
                    self.write(bank, ZERO, word);
                }
            }
            VarSlot::List(_) | VarSlot::Interned(_) => return self.ir.bail_because(Cause::LargeState),
        }
        Ok(())
    }

    /// Bails out if the value is not in the var's domain.
    fn code_in_var(&mut self, var: usize, value: &Symbol) -> Lowered<Id> {
        let encoded = self.encoded(&self.domains[var].clone(), value);
        let (is_in_domain, code) = self.needed(encoded)?;
        self.ir.bail_unless(is_in_domain)?;
        Ok(code)
    }
}
