//! Runs the statements of a move on symbols.

use super::Run;
use super::expression::lifted;
use super::symbol::{Flow, Revision, Stop, Symbol};
use crate::engine::bounds::Obstacle;
use crate::engine::bounds::parts::{GONE, Part};
use crate::language::check::program::Move;
use crate::language::check::{Expr, Holder, Op, Place, Slot, Statement, StatementKind, Update};
use crate::platform::with_stack;

pub(super) enum Control {
    Next,
    Break,
    Return(Symbol),
}

impl Run<'_> {
    /// With one choice of its parameters.
    pub(super) fn make_move(&mut self, definition: &Move) -> Flow<()> {
        self.span = definition.name.span;
        self.block(&definition.guards)?;
        for parameter in &definition.parameters {
            let values = self.value(&parameter.values)?;
            let argument = self.any_element(&values)?;
            self.bind(parameter.slot, argument);
            self.block(&parameter.guards)?;
        }
        self.block(&definition.body)?;
        self.block(&self.evaluator.instance.program.after)?;
        Ok(())
    }

    pub(super) fn block(&mut self, statements: &[Statement]) -> Flow<Control> {
        for statement in statements {
            self.span = statement.span;
            match with_stack(|| self.statement(statement))? {
                Control::Next => {}
                control => return Ok(control),
            }
        }
        Ok(Control::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Flow<Control> {
        match &statement.kind {
            StatementKind::Require(condition, _) => {
                if !self.condition(condition)? {
                    return Err(Stop::NoEdge);
                }
            }
            StatementKind::Let(slot, value) => {
                let value = self.value(value)?;
                self.bind(*slot, value);
            }
            StatementKind::Assign(place, value) => self.assign(place, value)?,
            StatementKind::Update(update) => self.update(update)?,
            StatementKind::If(branches, otherwise) => {
                for (condition, body) in branches {
                    if self.condition(condition)? {
                        return self.block(body);
                    }
                }
                return self.block(otherwise);
            }
            StatementKind::While(condition, body) => return self.run_while(condition, body),
            StatementKind::For(slot, values, body) => return self.run_for(*slot, values, body),
            StatementKind::Break => return Ok(Control::Break),
            StatementKind::Return(value) => return Ok(Control::Return(self.value(value)?)),
            // No budget is ever short, and hiding a part only adds moves.
            StatementKind::Spend(..) | StatementKind::Refill(..) => self.changes_hidden_parts = true,
            StatementKind::Remove(piece) => {
                let piece = self.value(piece)?;
                let token = self.token_to_change(&piece)?;
                self.facts.tokens[token].to = GONE;
            }
            StatementKind::Block(body) => return self.block(body),
            StatementKind::Host(_) => return Err(self.give_up(Obstacle::Host)),
            StatementKind::Print(_) | StatementKind::Draw(..) => {}
        }
        Ok(Control::Next)
    }

    fn run_while(&mut self, condition: &Expr, body: &[Statement]) -> Flow<Control> {
        loop {
            let goes_on = self.value(condition)?;
            // A fork here would never end.
            if !lifted(self.force(&goes_on)?.bool())? {
                return Ok(Control::Next);
            }
            self.check_steps()?;
            match self.block(body)? {
                Control::Next => {}
                Control::Break => return Ok(Control::Next),
                returned @ Control::Return(_) => return Ok(returned),
            }
        }
    }

    fn run_for(&mut self, slot: Slot, values: &Expr, body: &[Statement]) -> Flow<Control> {
        let values = self.value(values)?;
        let mut candidates = self.candidates(&values)?;
        while let Some(candidate) = candidates.next() {
            self.check_steps()?;
            let does_nothing = |run: &mut Self| Ok(matches!(run.block(body)?, Control::Next));
            if self.on_trial(slot, &candidate, does_nothing) == Some(true) || !self.take(slot, &candidate)? {
                continue;
            }
            candidates.skip_repeats(&candidate);
            match self.block(body)? {
                Control::Next => {}
                Control::Break => break,
                returned @ Control::Return(_) => return Ok(returned),
            }
        }
        Ok(Control::Next)
    }

    fn assign(&mut self, place: &Place, value: &Expr) -> Flow<()> {
        match place {
            Place::Label => Ok(()),
            Place::Cost => {
                let cost = self.value(value)?;
                self.begin_write()?;
                self.cost = cost;
                Ok(())
            }
            Place::Local(slot) => self.write(Holder::Local(*slot), |run| run.value(value)),
            Place::Var(var) => self.write(Holder::Var(*var), |run| run.value(value)),
            Place::Piece(piece) => {
                let (piece, cell) = (self.value(piece)?, self.value(value)?);
                self.place_piece(&piece, &cell)
            }
            Place::Tile(cell) if self.parts.row_of(Part::Board).is_some() => {
                let (cell, tile) = (self.value(cell)?, self.value(value)?);
                self.begin_write()?;
                self.write_tile(&cell, &tile).map_err(|stop| self.blaming(Part::Board, stop))
            }
            Place::Tile(_) => {
                self.changes_hidden_parts = true;
                Ok(())
            }
        }
    }

    fn write(&mut self, holder: Holder, value: impl FnOnce(&mut Self) -> Flow<Symbol>) -> Flow<()> {
        match holder {
            Holder::Local(slot) if self.trial.is_some_and(|first_own| slot < first_own) => return Err(Stop::Matters),
            Holder::Local(slot) => self.locals[slot] = value(self)?,
            Holder::Var(var) if matches!(self.vars[var], Symbol::Unknown(_)) => self.changes_hidden_parts = true,
            Holder::Var(var) => {
                self.begin_write()?;
                self.vars[var] = match value(self)? {
                    unknown @ Symbol::Unknown(_) => return Err(self.blaming(Part::Var(var), unknown.need())),
                    value => value,
                };
                self.written_vars.push(var);
            }
        }
        Ok(())
    }

    fn update(&mut self, update: &Update) -> Flow<()> {
        self.write(update.whole, |run| {
            let keys = update.keys.iter().map(|key| run.value(key)).collect::<Flow<Vec<Symbol>>>()?;
            let value = run.value(&update.value)?;
            let whole = match update.whole {
                Holder::Local(slot) => run.locals[slot].clone(),
                Holder::Var(var) => run.vars[var].clone(),
            };
            match run.updated(whole, &keys, update.operator, value) {
                Err(Stop::Needs(part)) => Ok(Symbol::Unknown(part)),
                outcome => outcome,
            }
        })
    }

    fn updated(&mut self, whole: Symbol, keys: &[Symbol], operator: Option<Op>, value: Symbol) -> Flow<Symbol> {
        let element = match (keys, operator) {
            ([], None) => return Ok(value),
            ([], Some(op)) => return self.apply(op, &[whole, value]),
            ([_], None) => value,
            ([key, inner @ ..], _) => {
                let old = self.apply(Op::Index, &[whole.clone(), key.clone()])?;
                self.updated(old, inner, operator, value)?
            }
        };
        self.apply(Op::Replace, &[whole, keys[0].clone(), element])
    }

    pub(super) fn begin_write(&self) -> Flow<()> {
        if self.trial.is_some() { Err(Stop::Matters) } else { Ok(()) }
    }

    /// A part that is given an unknown value cannot be followed.
    pub(super) fn blaming(&self, written: Part, stop: Stop) -> Stop {
        let Stop::Needs(wanted) = stop else { return stop };
        Stop::Revise(Revision::Parts { wanted, written: Some(written) }, self.span)
    }
}
