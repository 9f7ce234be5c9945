//! Walks the `input` block, keeping each value of a draft that fits, mending the others, and drawing those it lacks.

use rand::RngExt;

use super::Random;
use super::breach::{Amendment, Breach, Suspect};
use super::choices::Choices;
use super::distance::MISSING;
use super::draft::{Datum, Draft, Slot};
use super::fix::Fix;
use super::plan::{Lines, Plan, input_of};
use super::style::{Role, Style};
use crate::diagnostic::{Code, Problem, Result};
use crate::language::check::Expr;
use crate::language::check::program::InputKind;
use crate::language::eval::{Evaluator, Instance, Point, Value};
use crate::platform::with_stack;

/// What an `int` with no limits is drawn from.
const USUAL_INTS: (i64, i64) = (0, 100);
/// What a size or a length with no limits is drawn from.
pub(super) const USUAL_SIZES: (i64, i64) = (1, 20);
/// The most values and tiles in a case.
pub(super) const MOST_BULK: usize = 1 << 24;
/// Nothing bulkier is made for a case that is already known to need repair.
const CHEAP_BULK: usize = 1 << 12;

/// A draft that fits every limit, and the `require`s and clauses that it still breaks.
pub(super) struct Built {
    pub draft: Draft,
    pub instance: Instance,
    pub breaches: Vec<Breach>,
    /// Whether every item has its value. If not, there is a breach.
    complete: bool,
}

impl Built {
    /// Less is nearer to valid.
    pub fn distance(&self) -> (bool, f64) {
        (!self.complete, self.breaches.iter().map(|breach| breach.distance).sum())
    }
}

pub(super) struct Builder<'b, 'a> {
    pub plan: &'b Plan<'a>,
    pub style: &'b Style,
    pub random: &'b mut Random,
    pub built: Built,
    wish: &'b Draft,
    bulk: usize,
    /// How many sides have been drawn.
    sides: usize,
    /// Cells that are checked at the end, since the board may come after them.
    cells: Vec<(Slot, Option<Choices>)>,
}

pub(super) fn build(
    plan: &Plan<'_>,
    wish: &Draft,
    instance: Instance,
    style: &Style,
    random: &mut Random,
) -> Result<Built> {
    let draft = Draft { columns: vec![Vec::new(); plan.items.len()] };
    let built = Built { draft, instance, breaches: Vec::new(), complete: true };
    let mut builder = Builder { plan, style, random, built, wish, bulk: 0, sides: 0, cells: Vec::new() };
    builder.lines(&plan.lines)?;
    if builder.built.complete {
        builder.check_sides()?;
        std::mem::take(&mut builder.cells).into_iter().try_for_each(|(slot, tiles)| builder.check_cell(slot, tiles))?;
    }
    Ok(builder.built)
}

impl Builder<'_, '_> {
    fn lines(&mut self, lines: &Lines) -> Result<()> {
        lines.iter().flatten().try_for_each(|item| if self.built.complete { self.item(*item) } else { Ok(()) })
    }

    pub fn value(&self, expr: &Expr) -> Result<Value> {
        Ok(Evaluator::new(&self.built.instance).value(expr)?)
    }

    /// The value that `item` was given last.
    pub fn latest(&self, item: usize) -> Slot {
        Slot { item, nth: self.built.draft.columns[item].len().saturating_sub(1) }
    }

    pub fn link(&self, expr: Option<&Expr>) -> Option<Slot> {
        self.plan.item_named_by(expr?).map(|item| self.latest(item))
    }

    fn item(&mut self, item: usize) -> Result<()> {
        let slot = Slot { item, nth: self.built.draft.columns[item].len() };
        let (kind, wish) = (&self.plan.items[item].source.kind, self.wish.get(slot));
        let made = match kind {
            InputKind::Int { allowed, .. } => Some(self.int(item, allowed.as_ref(), wish)?),
            InputKind::Word { allowed, .. } => Some(self.word(item, allowed, wish)?),
            InputKind::Cell { tiles, .. } => Some(self.cell(slot, tiles.as_ref(), wish)?),
            InputKind::Text { length, characters, .. } => {
                self.text(item, length.as_ref(), characters.as_ref(), wish)?
            }
            InputKind::Grid { fenced, size, tiles, .. } => self.grid(slot, *fenced, size.as_deref(), tiles, wish)?,
            InputKind::Repeat { count, collected, .. } => {
                return with_stack(|| self.repeat(item, count.as_ref(), collected, wish));
            }
            InputKind::Require(condition) => return self.require(condition),
        };
        if let Some((datum, value)) = made {
            self.built.draft.columns[item].push(datum);
            input_of(kind).into_iter().for_each(|input| self.built.instance.inputs[input] = Some(value.clone()));
        }
        Ok(())
    }

    fn int(&mut self, item: usize, limit: Option<&Expr>, wish: &Datum) -> Result<(Datum, Value)> {
        let own = &self.plan.items[item];
        let (low, high) = if matches!(own.role, Role::Side | Role::Length) { USUAL_SIZES } else { USUAL_INTS };
        let wish = if let Datum::Int(int) = wish { Some(*int) } else { None };
        let fix = if let Some(Fix::Ints(ints)) = &own.fix { Some(ints) } else { None };
        // Only a `require` is a reason to leave the usual range.
        let usual = if own.required && wish.is_some() { Choices::everything() } else { Choices::range(low, high) };
        // At the limits, a list whose values were all the greatest would test little.
        let role = if own.role == Role::Amount && !self.built.draft.columns[item].is_empty() {
            Role::Position
        } else {
            own.role
        };
        let int = self.choose(limit, usual, fix, if self.style.largest { role } else { own.role }, wish)?;
        Ok((Datum::Int(int), Value::Int(int)))
    }

    /// The int nearest to `wish` that `limit` and `fix` allow, or a fresh one. With neither, it is one of `usual`.
    pub fn choose(
        &mut self,
        limit: Option<&Expr>,
        usual: Choices,
        fix: Option<&Choices>,
        role: Role,
        wish: Option<i64>,
    ) -> Result<i64> {
        let least = if role == Role::Side { 1 } else { i64::MIN };
        let limit = limit.filter(|_| fix.is_none() || !self.plan.unchecked);
        let own = limit.map(|limit| self.value(limit)).transpose()?.map(|value| Choices::of(&value));
        let mut allowed = match (&own, fix) {
            (Some(own), Some(fix)) => own.and(fix),
            (own, fix) => own.as_ref().or(fix).unwrap_or(&usual).clone(),
        };
        if let Some(limit) = limit.filter(|_| allowed.is_empty()) {
            allowed = fix.unwrap_or(&usual).clone();
            let wanted = allowed.nearest(0).unwrap_or(0);
            let distance = own.and_then(|own| own.nearest(wanted)).map_or(1, |near| near.abs_diff(wanted));
            let fault = if fix.is_some() {
                "this limit keeps excluding what `--fix` asks for"
            } else {
                "this limit keeps allowing no value"
            };
            self.breach(limit.span, fault, distance as f64, self.suspects(limit));
        }
        allowed = allowed.and(&Choices::range(least, i64::MAX)).or_else(&allowed);
        Ok(match wish.and_then(|wish| allowed.nearest(wish)) {
            Some(kept) => kept,
            // The whole of a range that was asked for is wanted, however small the case.
            None if fix.is_some() && !self.style.largest => allowed.pick(self.random),
            None if role == Role::Coordinate && limit.is_some_and(|limit| self.plan.constant(limit).is_none()) => {
                // Its limit already follows the size of the board.
                Style { side: i64::MAX, ..*self.style }.int(&allowed, role, self.random)
            }
            None if role == Role::Side && allowed.len() > 1 => {
                self.sides += 1;
                self.style.of_side(self.sides).int(&allowed, role, self.random)
            }
            None => self.style.int(&allowed, role, self.random),
        })
    }

    fn word(&mut self, item: usize, allowed: &Expr, wish: &Datum) -> Result<(Datum, Value)> {
        let words = self.value(allowed)?;
        let position = match (&self.plan.items[item].fix, wish) {
            (Some(Fix::Text(fixed)), _) => words.items().position(|word| word.to_string() == *fixed),
            (_, Datum::Word(position, _)) if *position < words.len() => Some(*position),
            _ => (words.len() > 0).then(|| self.random.random_range(0..words.len())),
        };
        let word = position
            .and_then(|position| words.item(position).map(|word| (Datum::Word(position, word.to_string()), word)));
        word.ok_or_else(|| Problem::at(Code::Refused, allowed.span, "this keeps allowing no word"))
    }

    fn cell(&mut self, slot: Slot, tiles: Option<&Expr>, wish: &Datum) -> Result<(Datum, Value)> {
        let tiles = tiles.map(|tiles| self.value(tiles)).transpose()?.map(|tiles| Choices::of(&tiles));
        let cell = match (&self.plan.items[slot.item].fix, wish) {
            (Some(Fix::Cell(cell)), _) => *cell,
            (_, Datum::Cell(cell)) => self.cell_showing(tiles.as_ref(), Some(*cell)).unwrap_or(*cell),
            _ => self.cell_showing(tiles.as_ref(), None).unwrap_or_else(|| {
                let [row, col] = [(); 2].map(|()| self.random.random_range(0..self.style.side.min(1 << 12)));
                Point::new(row + self.plan.program.origin, col + self.plan.program.origin)
            }),
        };
        self.cells.push((slot, tiles));
        Ok((Datum::Cell(cell), Value::Cell(cell)))
    }

    /// The cell nearest to `wish` in reading order, or any. `None` if there is none, or no board yet.
    fn cell_showing(&mut self, tiles: Option<&Choices>, wish: Option<Point>) -> Option<Point> {
        let board = self.built.instance.board().ok()?;
        let (frame, cells) = (board.frame, board.frame.cells());
        let suits = |cell: &usize| tiles.is_none_or(|tiles| tiles.contains(board.tiles.get(*cell)));
        let clamped = |at: i64, side: usize| at.clamp(frame.origin, frame.origin + side as i64 - 1);
        let start = match wish {
            Some(wish) => frame.index(Point::new(clamped(wish.row, frame.rows), clamped(wish.col, frame.cols)))?,
            None => (0..32).map(|_| self.random.random_range(0..cells)).find(suits).unwrap_or(0),
        };
        (start..cells).chain((0..start).rev()).find(suits).map(|cell| frame.point(cell))
    }

    fn check_cell(&mut self, slot: Slot, tiles: Option<Choices>) -> Result<()> {
        let Datum::Cell(cell) = *self.built.draft.get(slot) else { return Ok(()) };
        if self.cell_showing(tiles.as_ref(), Some(cell)) == Some(cell) {
            return Ok(());
        }
        let (item, frame) = (&self.plan.items[slot.item], self.built.instance.board()?.frame);
        let elsewhere = self.cell_showing(tiles.as_ref(), None).filter(|_| item.fix.is_none());
        let beyond = |at: i64, side: usize| at.saturating_sub(frame.origin + side as i64 - 1).max(0) as f64;
        let distance = 1.0 + beyond(cell.row, frame.rows) + beyond(cell.col, frame.cols);
        let breach =
            self.breach(item.source.span, "the board keeps having no such cell", distance, self.size_suspects());
        breach.amendments.extend(match (elsewhere, tiles) {
            (Some(other), _) => Some(Amendment::Set(slot, Datum::Cell(other))),
            (None, Some(tiles)) => frame.index(cell).map(|index| Amendment::Paint(index, tiles)),
            (None, None) => None,
        });
        Ok(())
    }

    fn repeat(&mut self, item: usize, count: Option<&Expr>, collected: &[(usize, usize)], wish: &Datum) -> Result<()> {
        let wish = if let Datum::Rounds(rounds, _) = wish { Some(*rounds as i64) } else { None };
        let rounds = self.choose(count, Choices::range(USUAL_SIZES.0, USUAL_SIZES.1), None, Role::Length, wish)?;
        let span = self.plan.items[item].source.span;
        let rounds = usize::try_from(rounds)
            .map_err(|_| Problem::at(Code::Negative, span, format!("cannot repeat {rounds} times")))?;
        if !self.has_room(item, rounds, |builder| count.map(|count| builder.suspects(count)).unwrap_or_default()) {
            return Ok(());
        }
        let link = self.link(count);
        self.built.draft.columns[item].push(Datum::Rounds(rounds, link));
        let mut lists = vec![Vec::new(); collected.len()];
        for _ in 0..rounds {
            self.lines(&self.plan.items[item].lines)?;
            for (list, (inner, _)) in lists.iter_mut().zip(collected) {
                list.extend(self.built.instance.inputs[*inner].take());
            }
        }
        for (list, (_, outer)) in lists.into_iter().zip(collected) {
            self.built.instance.inputs[*outer] = Some(Value::list(list));
        }
        Ok(())
    }

    /// Whether to go on and make `bulk` more values.
    pub fn has_room(&mut self, item: usize, bulk: usize, suspects: impl FnOnce(&Self) -> Vec<Suspect>) -> bool {
        self.bulk = self.bulk.saturating_add(bulk);
        if self.bulk > MOST_BULK && self.built.breaches.is_empty() {
            let (span, suspects) = (self.plan.items[item].source.span, suspects(self));
            self.breach(span, "this keeps being too large to make", (self.bulk as f64).min(MISSING), suspects);
        }
        self.built.complete &= (bulk <= CHEAP_BULK && self.bulk <= MOST_BULK) || self.built.breaches.is_empty();
        self.built.complete
    }

    /// Sides that are worked out from several ints can meet `--fix` only by repair.
    fn check_sides(&mut self) -> Result<()> {
        for (axis, fixed) in self.plan.fixed_sides.iter().enumerate() {
            let Some((fixed, sides)) = fixed.as_ref().zip(self.plan.board_sides()) else { continue };
            let frame = self.built.instance.board()?.frame;
            let side = [frame.rows, frame.cols][axis] as i64;
            if let Some(near) = fixed.nearest(side).filter(|near| *near != side) {
                let fault = "this keeps missing what `--fix` asks for";
                self.breach(sides[axis].span, fault, near.abs_diff(side) as f64, self.suspects(sides[axis]));
            }
        }
        Ok(())
    }
}
