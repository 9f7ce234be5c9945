//! Goes through the `input` block, item by item.

use super::distance::distance;
use super::distinct_rounds::RoundLists;
use super::fitter::{Fitted, Fitter, USUAL_SIZES};
use super::suggest::suggest_repairs;
use super::violation::FAILED_REQUIRE;
use crate::diagnostic::{Code, Problem, Result};
use crate::language::board::IntervalSet;
use crate::language::check::Expr;
use crate::language::check::input_block::Extent;
use crate::language::check::program::InputKind;
use crate::language::eval::Evaluator;
use crate::language::value::Value;
use crate::platform::with_stack;
use crate::tools::generate::block::{DatumId, Key, Lines, input_of};
use crate::tools::generate::draft::{Datum, Draft};
use crate::tools::generate::sketch::Given;
use crate::tools::generate::style::{IntRole, Style};

/// After this many draws in a row fail a `require` within a round, it is left to repair.
const MOST_FAILURES: usize = 64;
/// After this many draws of a round, values are drawn from further afield.
const DRAWS_OF_A_STYLE: usize = 4;

/// How much there was of everything before a round.
struct Checkpoint {
    columns: Vec<usize>,
    violations: usize,
    unchecked_cells: usize,
    bulk: usize,
}

impl Fitter<'_> {
    /// The case that is as near to `draft` as the limits allow.
    pub fn fit(mut self, draft: &Draft) -> Result<Fitted> {
        self.lines(&self.outline.lines, draft)?;
        if self.fitted.complete {
            self.check_sides()?;
            for (id, tiles) in std::mem::take(&mut self.unchecked_cells) {
                self.check_cell(id, tiles)?;
            }
        }
        Ok(self.fitted)
    }

    fn lines(&mut self, lines: &Lines, draft: &Draft) -> Result<()> {
        for &item in lines.iter().flatten() {
            if !self.fitted.complete {
                break;
            }
            self.item(item, draft)?;
        }
        Ok(())
    }

    fn item(&mut self, item: usize, draft: &Draft) -> Result<()> {
        let id = DatumId { item, nth: self.fitted.draft.columns[item].len() };
        let kind = &self.outline.items[item].source.kind;
        let dealt = self.dealt[item].pop_front();
        let preferred = dealt.as_ref().unwrap_or_else(|| draft.get(id));
        let made = match kind {
            InputKind::Int { allowed, .. } => Some(self.int(id, allowed.as_ref(), preferred)?),
            InputKind::Word { allowed, .. } => Some(self.word(id, allowed, preferred)?),
            InputKind::Line { .. } => Some(self.line(id, preferred)?),
            InputKind::Cell { tiles, .. } => Some(self.cell(id, tiles.as_ref(), preferred)?),
            InputKind::Text { length, characters, .. } => {
                self.text(id, length.as_ref(), characters.as_ref(), preferred.grid())?
            }
            InputKind::Grid { fenced, size, tiles, .. } => {
                self.grid(id, *fenced, size.as_deref(), tiles, preferred.grid())?
            }
            InputKind::Repeat { extent, collected, .. } => {
                return with_stack(|| self.repeat(id, extent, collected, draft));
            }
            InputKind::Require { condition, .. } => return self.require(condition),
        };
        if let Some((datum, value)) = made {
            self.fitted.draft.columns[item].push(datum);
            if let Some(input) = input_of(kind) {
                self.fitted.instance.inputs[input] = Some(value);
            }
        }
        Ok(())
    }

    fn repeat(&mut self, id: DatumId, extent: &Extent, collected: &[(usize, usize)], draft: &Draft) -> Result<()> {
        let item = &self.outline.items[id.item];
        let preferred = if let Datum::Rounds(rounds, _) = draft.get(id) { Some(*rounds) } else { None };
        let count = extent.count();
        let rounds = match extent {
            _ if let Given::Rounds(rounds) = self.guide.given(id) => self.given_size(count, *rounds)?,
            Extent::SameLine => self.choose(
                None,
                IntervalSet::range(0, USUAL_SIZES.1),
                None,
                IntRole::Length,
                preferred.map(|rounds| rounds as i64),
            )?,
            Extent::Counted(_) | Extent::Open | Extent::Line => self.choose_length(count, preferred)?,
        };
        let rounds = usize::try_from(rounds)
            .map_err(|_| Problem::at(Code::Negative, item.source.span, format!("cannot repeat {rounds} times")))?;
        if !self.has_room_for_length(id.item, rounds, count) {
            return Ok(());
        }
        let link = self.link(count);
        self.fitted.draft.columns[id.item].push(Datum::Rounds(rounds, link));
        self.start_watches(id, rounds, draft);
        let mut read = RoundLists { collected, lists: vec![Vec::new(); collected.len()] };
        let keys = self.watched_keys(id.item);
        if keys.is_empty() {
            for _ in 0..rounds {
                self.round(id.item, &mut read, draft)?;
            }
        } else {
            self.distinct_rounds(id.item, rounds, &keys, &mut read, draft)?;
        }
        for (list, (_, outer)) in read.lists.into_iter().zip(collected) {
            self.fitted.instance.inputs[*outer] = Some(Value::list(list));
        }
        Ok(())
    }

    fn round(&mut self, repeat: usize, read: &mut RoundLists<'_>, draft: &Draft) -> Result<()> {
        self.lines(&self.outline.items[repeat].lines, draft)?;
        for (list, (inner, _)) in read.lists.iter_mut().zip(read.collected) {
            list.extend(self.fitted.instance.inputs[*inner].take());
        }
        Ok(())
    }

    /// A round that fails a `require` of its own is drawn again too, since mending it later could make it a repeat.
    fn distinct_rounds(
        &mut self,
        repeat: usize,
        rounds: usize,
        keys: &[(usize, &Key<'_>)],
        read: &mut RoundLists<'_>,
        draft: &Draft,
    ) -> Result<()> {
        let (style, blank) = (self.style, Draft::default());
        let mut failures = 0;
        for _ in 0..rounds {
            let start = self.checkpoint(repeat);
            for redraws in 0.. {
                self.round(repeat, read, if redraws == 0 { draft } else { &blank })?;
                let has_failed = self.fitted.violations.len() > start.violations;
                if failures < MOST_FAILURES {
                    failures = if has_failed { failures + 1 } else { 0 };
                }
                let is_mendable = has_failed && failures < MOST_FAILURES;
                if !self.fitted.complete || (!is_mendable && self.accepts_round(keys, read, redraws)) {
                    break;
                }
                self.roll_back(&start, repeat, read);
                if redraws % DRAWS_OF_A_STYLE == DRAWS_OF_A_STYLE - 1 {
                    self.fitted.instance.meter.poll(None)?;
                    self.style = Style { largest: false, ..self.style.widened() };
                }
            }
        }
        self.style = style;
        Ok(())
    }

    fn checkpoint(&self, repeat: usize) -> Checkpoint {
        let columns = &self.fitted.draft.columns[repeat..self.outline.items[repeat].end];
        Checkpoint {
            columns: columns.iter().map(Vec::len).collect(),
            violations: self.fitted.violations.len(),
            unchecked_cells: self.unchecked_cells.len(),
            bulk: self.bulk,
        }
    }

    fn roll_back(&mut self, start: &Checkpoint, repeat: usize, read: &mut RoundLists<'_>) {
        for (column, length) in self.fitted.draft.columns[repeat..].iter_mut().zip(&start.columns) {
            column.truncate(*length);
        }
        for list in &mut read.lists {
            list.pop();
        }
        self.fitted.violations.truncate(start.violations);
        self.unchecked_cells.truncate(start.unchecked_cells);
        self.bulk = start.bulk;
    }

    fn require(&mut self, condition: &Expr) -> Result<()> {
        let distance = distance(&mut Evaluator::new(&self.fitted.instance), condition)?;
        if distance > 0.0 {
            let id_of = |expr: &Expr| self.outline.item_named_by(expr).map(|item| self.fitted.draft.latest(item));
            let repairs = suggest_repairs(&self.fitted.instance, condition, &id_of, self.random);
            self.violate(condition.span, FAILED_REQUIRE, distance, self.suspects(condition)).repairs = repairs;
        }
        Ok(())
    }

    /// Sides that are worked out from several values can meet `--fix` only by repair.
    fn check_sides(&mut self) -> Result<()> {
        let computed = self.outline.computed_board();
        let Some(sides) = self.outline.board_sides().or(computed.map(|board| [board; 2])) else { return Ok(()) };
        for (axis, fixed) in self.outline.fixed_sides.iter().enumerate() {
            let Some(fixed) = fixed else { continue };
            let frame = self.fitted.instance.board()?.frame;
            let side = [frame.rows, frame.cols][axis] as i64;
            if let Some(near) = fixed.nearest(side).filter(|near| *near != side) {
                let message = "this keeps missing what `--fix` asks for";
                let suspects = if computed.is_some() { self.size_suspects() } else { self.suspects(sides[axis]) };
                self.violate(sides[axis].span, message, near.abs_diff(side) as f64, suspects);
            }
        }
        Ok(())
    }
}
