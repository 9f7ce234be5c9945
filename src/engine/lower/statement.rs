//! Lowers statements.

use super::Lowering;
use super::ir::{Dead, Flow, Id, ZERO};
use super::loops::{Body, size_of_statements};
use super::symbol::Symbol;
use crate::engine::puzzle::VarSlot;
use crate::language::check::{Expr, ExprKind, Op, Place, Statement, StatementKind};

impl Lowering<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Flow<()> {
        self.scoped(|this| this.statements(statements))
    }

    /// Leaves the locals that they declare in scope.
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Flow<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Flow<()> {
        match &statement.kind {
            StatementKind::Require(condition) => return self.require_expr(condition),
            StatementKind::Let(slot, value) => {
                let value = self.value(value)?;
                self.bind(*slot, value);
            }
            StatementKind::Assign(place, value) => return self.assign(place, value),
            StatementKind::If(branches, otherwise) => return self.branches(branches, otherwise),
            StatementKind::While(condition, statements) => {
                let body = Body { statements, size: 0, totals: None, settled: None };
                return self.breakable(|this| {
                    this.repeat(body, None, &mut |this, _| this.condition(condition), &mut |this, _| {
                        this.block(statements).map(|()| ZERO)
                    })
                });
            }
            StatementKind::For(slot, values, statements) => {
                let (values, body) = (
                    self.value(values)?,
                    Body { statements, size: size_of_statements(statements), totals: None, settled: None },
                );
                return self.breakable(|this| {
                    this.each(&values, body, &mut |this, item| {
                        this.bind(*slot, item);
                        this.block(statements)
                    })
                });
            }
            StatementKind::Break => {
                self.breaks.push((self.ir.at, self.now.clone()));
                return Err(Dead);
            }
            StatementKind::Spend(budget, amount) => {
                let (slot, amount) = (self.slots.budgets[*budget], self.amount(amount)?);
                let left = self.read(slot, ZERO);
                let suffices = self.ir.at_most(amount, left);
                self.require(suffices)?;
                let left = self.ir.subtract(left, amount);
                self.write(slot, ZERO, left);
            }
            StatementKind::Refill(budget, amount) => {
                let (slot, cap) = (self.slots.budgets[*budget], self.ir.constant(self.puzzle.schema.caps[*budget]));
                let amount = amount.as_ref().map(|amount| self.amount(amount)).transpose()?;
                let left = self.read(slot, ZERO);
                let room = self.ir.subtract(cap, left);
                let added = amount.map_or(room, |amount| self.ir.min(amount, room));
                let left = self.ir.add(left, added);
                self.write(slot, ZERO, left);
            }
            StatementKind::Remove(piece) => {
                let Symbol::Piece(group, member) = self.value(piece)? else { return self.ir.bail() };
                let (slot, absent) =
                    (self.needed(self.slots.groups[group])?, self.ir.constant(self.frame.cells() as i64));
                self.write(slot, member, absent);
            }
            StatementKind::Block(statements) => return self.block(statements),
            // Only the evaluator runs rules written in Rust, and no move prints.
            StatementKind::Host(_) | StatementKind::Print(_) => return self.ir.bail(),
        }
        Ok(())
    }

    /// Tests the parts of a condition one by one, so that what each proves is known afterwards.
    fn require_expr(&mut self, condition: &Expr) -> Flow<()> {
        match &condition.kind {
            ExprKind::And(a, b) => self.scoped(|this| this.require_expr(a)).and_then(|()| self.require_expr(b)),
            ExprKind::Otherwise(first, second) if let ExprKind::Bool(fallback) = second.kind => {
                let outer = self.missing.replace(Vec::new());
                let passed = self.scoped(|this| this.require_expr(first)).ok().map(|()| self.ir.at);
                let mut missing = std::mem::replace(&mut self.missing, outer).unwrap_or_default();
                if !fallback {
                    self.blocked.append(&mut missing);
                }
                self.ir.join(passed.into_iter().chain(missing).collect()).map(drop)
            }
            _ => {
                let holds = self.condition(condition)?;
                self.require(holds)
            }
        }
    }

    fn amount(&mut self, amount: &Expr) -> Flow<Id> {
        let amount = self.condition(amount)?;
        let is_valid = self.ir.at_most(0, amount);
        self.ir.bail_unless(is_valid)?;
        Ok(amount)
    }

    fn branches(&mut self, branches: &[(Expr, Vec<Statement>)], otherwise: &[Statement]) -> Flow<()> {
        let (before, mut ends) = (self.now.clone(), Vec::new());
        let mut run = |this: &mut Self, body: &[Statement]| {
            ends.extend(this.block(body).ok().map(|()| (this.ir.at, this.now.clone())));
            this.now = before.clone();
        };
        let falls_through = branches.iter().try_for_each(|(condition, body)| {
            let condition = self.condition(condition)?;
            let (yes, no) = self.ir.split(condition);
            if let Some(yes) = yes {
                self.ir.at = yes;
                run(self, body);
            }
            no.map(|no| self.ir.at = no).ok_or(Dead)
        });
        if falls_through.is_ok() {
            run(self, otherwise);
        }
        self.meet(ends)
    }

    /// Runs a loop, and goes on from its end and from each `break` in it.
    fn breakable(&mut self, run: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        let (outer, locals) = (std::mem::take(&mut self.breaks), self.now.locals.len());
        let end = run(self).ok().map(|()| (self.ir.at, self.now.clone()));
        let breaks = std::mem::replace(&mut self.breaks, outer);
        self.meet(breaks.into_iter().chain(end).collect())?;
        self.now.locals.truncate(locals);
        Ok(())
    }

    fn assign(&mut self, place: &Place, value: &Expr) -> Flow<()> {
        match place {
            Place::Label => {}
            Place::Local(slot) => self.now.locals[*slot] = self.value(value)?,
            Place::Cost => self.now.cost = self.condition(value)?,
            Place::Var(var) => self.assign_var(*var, value)?,
            Place::Piece(piece) => {
                let (Symbol::Piece(group, member), cell) = (self.value(piece)?, self.value(value)?) else {
                    return self.ir.bail();
                };
                let first = self.need_place(&cell)?;
                self.put_piece(group, member, first)?;
            }
            Place::Tile(cell) => {
                let (cell, tile) = (self.value(cell)?, self.value(value)?);
                let place = self.need_place(&cell)?;
                self.write_tile(place, &tile)?;
            }
        }
        Ok(())
    }

    fn assign_var(&mut self, var: usize, value: &Expr) -> Flow<()> {
        let (slots, domain) = (self.slots.vars[var].clone(), self.domains[var].clone());
        let code = |this: &mut Self, element: &Symbol| -> Flow<Id> {
            let encoded = this.encoded(&domain, element);
            let (is_in_domain, code) = this.needed(encoded)?;
            this.ir.bail_unless(is_in_domain).map(|()| code)
        };
        if let ExprKind::Apply(Op::Replace, parts) = &value.kind
            && self.list_var(&parts[0]) == Some((var, slots.start))
        {
            let (position, element) = (self.list_position(slots.start, &parts[1])?, self.value(&parts[2])?);
            return code(self, &element).map(|code| self.write(slots.start, position, code));
        }
        let value = self.value(value)?;
        match self.layout.vars[var] {
            VarSlot::One(_) => code(self, &value).map(|code| self.write(slots.start, ZERO, code)),
            VarSlot::List(bank) => {
                let items = self.whole_items(&value).filter(|items| items.len() == bank.len);
                let codes = self.needed(items)?.iter().map(|item| code(self, item)).collect::<Flow<Vec<Id>>>()?;
                let positions: Vec<Id> = (0..bank.len).map(|position| self.ir.constant(position as i64)).collect();
                self.replace_fields(slots.start, &positions, &codes);
                Ok(())
            }
            VarSlot::Set(_) => {
                let mask = self.mask(&value, &domain);
                let (words, fits) = self.needed(mask)?;
                self.ir
                    .bail_unless(fits)
                    .map(|()| slots.zip(words).for_each(|(slot, word)| self.write(slot, ZERO, word)))
            }
            VarSlot::Interned(_) => self.ir.bail(),
        }
    }
}
