//! Runs statements, in moves and at the top level.

use super::spatial::off_board;
use super::{ABSENT, Evaluator, Fault, Obstacle, Outcome, Value};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::board::Point;
use crate::language::check::{Expr, Place, Slot, Statement, StatementKind};
use crate::language::value::joined;
use crate::platform::with_stack;

/// A loop's lines are written this many at a time.
const LINES_HELD: usize = 1024;

/// The statement that made a move unavailable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Blocked {
    /// Inside a built-in rule, the user's call.
    pub span: Span,
    pub obstacle: Obstacle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Control {
    Next,
    Break,
    /// The value is in `Evaluator::returned`.
    Return,
    Blocked(Blocked),
}

impl Control {
    /// How the code around a loop goes on, if its last round ended so.
    pub fn after_loop(self) -> Self {
        if self == Self::Break { Self::Next } else { self }
    }
}

impl Evaluator<'_> {
    /// Runs one of the spec's top-level statements, adding to `printed`.
    pub fn run_top_level(&mut self, statement: &Statement) -> Result<()> {
        self.reset_rounds();
        (self.lets_are_lazy, self.explained) = (true, true);
        let control = self.instance.aids.timed(statement.span, || self.statement(statement))?;
        let Control::Blocked(blocked) = control else { return self.flush() };
        let reason = self.reason.take().and_then(Result::ok);
        Err(refusal(reason, "the input fails this `require`").label(blocked.span, "this is false"))
    }

    /// Runs the statements of a `fn`.
    pub(super) fn run_fn(&mut self, statements: &[Statement]) -> Outcome<Value> {
        let lets_were_lazy = std::mem::take(&mut self.lets_are_lazy);
        let ended = self.block(statements);
        self.lets_are_lazy = lets_were_lazy;
        ended?;
        self.returned.take().ok_or_else(Fault::wrong_type)
    }

    /// Drops the locals from `first` on, so that what they shared can be changed without a copy.
    pub fn release(&mut self, first: Slot) {
        self.locals.truncate(first);
    }

    /// Works out the reason of a `require` that has failed, if reasons are wanted.
    pub(super) fn note_reason(&mut self, reason: Option<&Expr>) {
        if self.explained {
            self.reason = reason.map(|reason| Ok(self.value(reason)?.to_string()));
        }
    }

    pub fn print(&mut self, values: Vec<Value>, span: Span) -> Result<()> {
        let line = joined(values, " ").map_err(|fault| fault.or_at(span))?;
        let is_long = line.len() > LINES_HELD;
        self.count_rounds(line.len() as u64 / 8, span)?;
        self.instance.meter.grow(&mut self.printed, 1)?;
        self.printed.push(line);
        if is_long || self.printed.len() >= LINES_HELD { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        if let Some(sink) = self.sink
            && !self.printed.is_empty()
        {
            let wants_more = sink(std::mem::take(&mut self.printed));
            if !wants_more {
                return Err(Problem::new(Code::File, "the output is no longer read"));
            }
        }
        Ok(())
    }

    pub fn block(&mut self, statements: &[Statement]) -> Outcome<Control> {
        let mut first_local = None;
        let mut control = Control::Next;
        for statement in statements {
            if let StatementKind::Let(slot, _) = statement.kind {
                first_local.get_or_insert(slot);
            }
            control = self.statement(statement).map_err(|fault| fault.or_at(statement.span))?;
            if control != Control::Next {
                break;
            }
        }
        if let Some(first) = first_local {
            self.release(first);
        }
        Ok(control)
    }

    /// Shows the watcher a statement that stops the move. True if it is waived.
    pub(super) fn watch(&mut self, statement: &Statement) -> bool {
        self.watcher.is_some_and(|watcher| watcher(self, statement))
    }

    pub fn statement(&mut self, statement: &Statement) -> Outcome<Control> {
        let span = statement.span;
        let blocked = |obstacle: Obstacle| Ok(Control::Blocked(Blocked { span, obstacle }));
        match &statement.kind {
            StatementKind::Require(condition, _) => {
                if !self.condition(condition)? && !self.watch(statement) {
                    self.note_reason(statement.authors_reason());
                    return blocked(Obstacle::Require);
                }
            }
            StatementKind::Let(slot, value) => {
                let value = match self.value(value) {
                    Err(fault) if self.lets_are_lazy => Value::Failed(fault.into()),
                    outcome => outcome?,
                };
                self.bind(*slot, value);
            }
            StatementKind::Assign(place, value) => {
                if !self.assign(place, value, span)? {
                    self.watch(statement);
                    return blocked(Obstacle::Edge);
                }
            }
            StatementKind::Update(update) => self.update(update, span)?,
            StatementKind::Return(value) => {
                self.returned = Some(self.value(value)?);
                return Ok(Control::Return);
            }
            StatementKind::Spend(budget, amount) => {
                let mut amount = self.amount(amount, "spend")?;
                if self.forgiving {
                    amount = amount.min(self.state.budgets[*budget]);
                }
                if amount > self.state.budgets[*budget] {
                    self.watch(statement);
                    return blocked(Obstacle::Budget(*budget));
                }
                self.state.budgets[*budget] -= amount;
            }
            StatementKind::Refill(budget, amount) => {
                let amount = match amount {
                    Some(amount) => self.amount(amount, "refill")?,
                    None => i64::MAX,
                };
                self.state.budgets[*budget] =
                    self.state.budgets[*budget].saturating_add(amount).min(self.schema.caps[*budget]);
            }
            StatementKind::Remove(piece) => {
                let piece = self.value(piece)?.piece()?;
                self.state.pieces[piece] = ABSENT;
            }
            StatementKind::Print(values) => {
                let values = values.iter().map(|value| self.value(value)).collect::<Result<Vec<Value>, Fault>>()?;
                self.print(values, span)?;
            }
            StatementKind::Draw(rule, arguments) => self.draw_or_note(*rule, arguments, span)?,
            StatementKind::Break => return Ok(Control::Break),
            StatementKind::Host(call) => return Ok(with_stack(|| self.call_host(call, span))?),
            StatementKind::Block(body) => return self.nested(|this| this.block(body)),
            StatementKind::If(branches, otherwise) => return self.nested(|this| this.run_if(branches, otherwise)),
            StatementKind::While(condition, body) => return with_stack(|| self.run_while(condition, body, 0)),
            StatementKind::For(slot, values, body) => {
                let items = self.loop_items(values, true)?;
                return with_stack(|| self.run_for(*slot, values, items, body));
            }
        }
        Ok(Control::Next)
    }

    fn run_if(&mut self, branches: &[(Expr, Vec<Statement>)], otherwise: &[Statement]) -> Outcome<Control> {
        for (condition, body) in branches {
            if self.condition(condition)? {
                return self.block(body);
            }
        }
        self.block(otherwise)
    }

    fn amount(&mut self, amount: &Expr, action: &str) -> Result<i64> {
        match self.int(amount)? {
            negative @ ..0 => {
                Err(Problem::at(Code::Negative, amount.span, format!("cannot {action} a negative amount"))
                    .saying(format!("this is {negative}")))
            }
            amount => Ok(amount),
        }
    }

    /// False if it would put a piece off the board.
    fn assign(&mut self, place: &Place, value: &Expr, span: Span) -> Outcome<bool> {
        match place {
            Place::Local(slot)
                if matches!(self.locals[*slot], Value::List(_) | Value::Set(_) | Value::Text(_))
                    && let Some((op, operands)) = value.as_change_to(*slot) =>
            {
                let operands = operands.iter().map(|operand| self.value(operand)).collect::<Outcome<_>>()?;
                self.change_local(*slot, op, operands, value.span)?;
            }
            Place::Local(slot) => self.locals[*slot] = self.value(value)?,
            Place::Cost => {
                self.cost = self.int(value)?;
                self.cost_span = Some(span);
            }
            Place::Label if self.labelled => self.label = Some(self.value(value)),
            Place::Label => {}
            Place::Var(var) => {
                let value = self.value(value)?;
                match self.check_domain(*var, 0, &value, span) {
                    Ok(()) => self.state.vars[*var] = value,
                    Err(_) if self.forgiving && matches!(value, Value::Int(_)) && value < self.state.vars[*var] => {}
                    Err(problem) => return Err(problem.into()),
                }
            }
            Place::Piece(piece) => {
                let piece = self.value(piece)?.piece()?;
                let first = self.value(value)?.point()?;
                return Ok(self.place_piece(piece, first)?);
            }
            Place::Tile(cell) => {
                let cell = self.value(cell)?;
                let tile = self.value(value)?;
                self.write_tile(&cell, &tile)?;
            }
        }
        Ok(true)
    }

    /// `value` is to stand inside `level` lists of the var.
    pub(super) fn check_domain(&self, var: usize, level: usize, value: &Value, span: Span) -> Result<()> {
        let Some(objection) = self.schema.vars[var].objection(level, value) else { return Ok(()) };
        let name = &self.instance.program.vars[var].name;
        let problem = Problem::at(Code::Domain, span, format!("`{}` cannot take this value: {objection}", name.text));
        Err(problem.label(name.span, "declared here"))
    }

    /// False if any of it would be off the board.
    fn place_piece(&mut self, piece: usize, first: Point) -> Result<bool> {
        let frame = self.instance.board()?.frame;
        let Some(index) = frame.index(first) else { return Ok(false) };
        if self.schema.pieces[piece].cells_at(frame, first).any(|cell| cell.is_none()) {
            return Ok(false);
        }
        self.state.pieces[piece] = index as u32;
        if self.traced {
            self.trail.push((piece as u32, index as u32));
        }
        Ok(true)
    }

    fn write_tile(&mut self, cell: &Value, tile: &Value) -> Result<()> {
        let board = self.instance.board()?;
        let index = board.frame.index(cell.point()?).ok_or_else(|| off_board(board, cell))?;
        let Some(code) = tile.tile_code().filter(|code| board.allowed.contains(*code)) else {
            let help = format!(
                "its tiles are {}: list every tile that it may show after `of`",
                board.allowed.quoted(board.numbers)
            );
            return Err(Problem::new(Code::Tile, format!("the board may not show {}", tile.quoted())).help(help));
        };
        let written = &mut self.state.tiles;
        let is_as_drawn = code == board.tiles.get(index);
        match written.binary_search_by_key(&(index as u32), |entry| entry.0) {
            Ok(at) if is_as_drawn => {
                written.remove(at);
            }
            Ok(at) => written[at].1 = code,
            Err(_) if is_as_drawn => {}
            Err(at) => written.insert(at, (index as u32, code)),
        }
        Ok(())
    }
}

/// The report for an input that fails a `require`. A reason that has no value must not hide that, so it is then `plain`.
pub(crate) fn refusal(reason: Option<impl std::fmt::Display>, plain: &str) -> Problem {
    Problem::new(Code::Refused, reason.map_or(plain.to_owned(), |reason| format!("the input is refused: {reason}")))
}
