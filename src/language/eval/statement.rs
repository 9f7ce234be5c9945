//! Runs statements, in moves and at the top level.

use super::collection::joined;
use super::spatial::off_board;
use super::{ABSENT, Evaluator, Fault, Value};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::check::{Expr, Place, Statement, StatementKind};
use crate::limits;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Obstacle {
    Require,
    Budget(usize),
    /// A piece was put off the board.
    Edge,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    Break,
    Blocked(Blocked),
}

impl Evaluator<'_> {
    /// Runs one of the spec's top-level statements, adding to `printed`.
    pub fn run_top_level(&mut self, statement: &Statement) -> Result<()> {
        self.reset_rounds();
        match self.statement(statement)? {
            Flow::Blocked(blocked) => {
                Err(Problem::at(Code::Refused, blocked.span, "the input fails this `require`").saying("this is false"))
            }
            Flow::Next | Flow::Break => self.flush(),
        }
    }

    fn print(&mut self, values: &[Expr], span: Span) -> Result<()> {
        let values = values.iter().map(|value| self.value(value)).collect::<Result<Vec<Value>, Fault>>()?;
        let line = joined(values, " ").map_err(|fault| fault.or_at(span))?;
        let is_long = line.len() > LINES_HELD;
        self.count_rounds(line.len() as u64 / 8, span)?;
        self.instance.meter.grow(&mut self.printed, 1)?;
        self.printed.push(line);
        if is_long || self.printed.len() >= LINES_HELD { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        match self.sink {
            Some(sink) if !self.printed.is_empty() && !sink(std::mem::take(&mut self.printed)) => {
                Err(Problem::new(Code::File, "the output is no longer read"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn block(&mut self, statements: &[Statement]) -> Result<Flow> {
        for statement in statements {
            match self.statement(statement).map_err(|problem| problem.or_at(statement.span))? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Result<Flow> {
        let span = statement.span;
        let blocked = |obstacle: Obstacle| Ok(Flow::Blocked(Blocked { span, obstacle }));
        match &statement.kind {
            StatementKind::Require(condition) if self.condition(condition)? => {}
            StatementKind::Require(_) => return blocked(Obstacle::Require),
            StatementKind::Let(slot, value) => {
                let value = match self.value(value) {
                    // At the top level it is a constant, which fails only where it is used.
                    Err(fault) if self.queries.is_some() => Value::Failed(fault.into()),
                    outcome => outcome?,
                };
                self.bind(*slot, value);
            }
            StatementKind::Assign(place, value) if self.assign(place, value, span)? => {}
            StatementKind::Assign(..) => return blocked(Obstacle::Edge),
            StatementKind::Spend(budget, amount) => {
                let amount = self.amount(amount, "spend")?;
                if amount > self.state.budgets[*budget] {
                    return blocked(Obstacle::Budget(*budget));
                }
                self.state.budgets[*budget] -= amount;
            }
            StatementKind::Refill(budget, amount) => {
                let amount = amount.as_ref().map_or(Ok(i64::MAX), |amount| self.amount(amount, "refill"))?;
                self.state.budgets[*budget] =
                    self.state.budgets[*budget].saturating_add(amount).min(self.schema.caps[*budget]);
            }
            StatementKind::Remove(piece) => {
                let piece = self.piece(piece)?;
                self.state.pieces[piece] = ABSENT;
            }
            StatementKind::Print(values) => self.print(values, span)?,
            StatementKind::Break => return Ok(Flow::Break),
            _ => return with_stack(|| self.nested(statement)),
        }
        Ok(Flow::Next)
    }

    fn nested(&mut self, statement: &Statement) -> Result<Flow> {
        let mut flow = Flow::Next;
        match &statement.kind {
            StatementKind::Host(call) => return self.call_host(call, statement.span),
            StatementKind::Block(body) => return self.block(body),
            StatementKind::If(branches, otherwise) => {
                for (condition, body) in branches {
                    if self.condition(condition)? {
                        return self.block(body);
                    }
                }
                return self.block(otherwise);
            }
            StatementKind::While(condition, body) => {
                let mut rounds = 0;
                while flow == Flow::Next && self.condition(condition)? {
                    rounds += 1;
                    if rounds >= limits::WHILE_ROUNDS {
                        let message = format!("this loop reached the `while` limit of {} rounds", limits::WHILE_ROUNDS);
                        return Err(
                            Problem::at(Code::EndlessLoop, condition.span, message).saying("this is still true")
                        );
                    }
                    self.count_rounds(1, condition.span)?;
                    flow = self.block(body)?;
                }
            }
            StatementKind::For(slot, values, body) => {
                let mut items = self.loop_items(values, true)?;
                while let Some(item) = items.next().filter(|_| flow == Flow::Next) {
                    self.count_rounds(1, values.span)?;
                    self.bind(*slot, item);
                    flow = self.block(body)?;
                }
            }
            _ => {}
        }
        Ok(if flow == Flow::Break { Flow::Next } else { flow })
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

    fn piece(&mut self, piece: &Expr) -> Result<usize> {
        if let Value::Piece(piece) = self.value(piece)? { Ok(piece) } else { Err(Fault::wrong_type().into()) }
    }

    /// False if it would put a piece off the board.
    fn assign(&mut self, place: &Place, value: &Expr, span: Span) -> Result<bool> {
        match place {
            Place::Local(slot) => self.locals[*slot] = self.value(value)?,
            Place::Cost => (self.cost, self.cost_span) = (self.int(value)?, Some(span)),
            Place::Label if self.labelled => self.label = Some(self.value(value)),
            Place::Label => {}
            Place::Var(var) => {
                let value = self.value(value)?;
                if let Some(objection) = self.schema.vars[*var].objection(&value) {
                    let name = &self.instance.program.vars[*var].name;
                    let problem =
                        Problem::at(Code::Domain, span, format!("`{}` cannot take this value: {objection}", name.text));
                    return Err(problem.label(name.span, "declared here"));
                }
                self.state.vars[*var] = value;
            }
            Place::Piece(piece) => {
                let (piece, first) = (self.piece(piece)?, self.value(value)?.point()?);
                let frame = self.instance.board()?.frame;
                match frame
                    .index(first)
                    .filter(|_| self.schema.pieces[piece].cells_at(frame, first).all(|cell| cell.is_some()))
                {
                    Some(index) => self.state.pieces[piece] = index as u32,
                    None => return Ok(false),
                }
                if self.traced {
                    self.trail.push((piece as u32, self.state.pieces[piece]));
                }
            }
            Place::Tile(cell) => {
                let (cell, tile) = (self.value(cell)?, self.value(value)?);
                self.write_tile(&cell, &tile)?;
            }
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
        match (written.binary_search_by_key(&(index as u32), |entry| entry.0), code == board.tiles.get(index)) {
            (Ok(at), true) => drop(written.remove(at)),
            (Ok(at), false) => written[at].1 = code,
            (Err(at), false) => written.insert(at, (index as u32, code)),
            (Err(_), true) => {}
        }
        Ok(())
    }
}
