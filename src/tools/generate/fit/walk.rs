//! Goes through the `input` block, item by item.

use super::distance::distance;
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
use crate::tools::generate::block::{DatumId, Lines, input_of};
use crate::tools::generate::draft::{Datum, Draft};
use crate::tools::generate::style::IntRole;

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
        let preferred = draft.get(id);
        let made = match kind {
            InputKind::Int { allowed, .. } => Some(self.int(id, allowed.as_ref(), preferred)?),
            InputKind::Word { allowed, .. } => Some(self.word(item, allowed, preferred)?),
            InputKind::Line { .. } => Some(self.line(item, preferred)?),
            InputKind::Cell { tiles, .. } => Some(self.cell(id, tiles.as_ref(), preferred)?),
            InputKind::Text { length, characters, .. } => {
                self.text(item, length.as_ref(), characters.as_ref(), preferred.grid())?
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
        let mut lists = vec![Vec::new(); collected.len()];
        for _ in 0..rounds {
            self.lines(&item.lines, draft)?;
            for (list, (inner, _)) in lists.iter_mut().zip(collected) {
                if let Some(value) = self.fitted.instance.inputs[*inner].take() {
                    list.push(value);
                }
            }
        }
        for (list, (_, outer)) in lists.into_iter().zip(collected) {
            self.fitted.instance.inputs[*outer] = Some(Value::list(list));
        }
        Ok(())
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

    /// Sides that are worked out from several ints can meet `--fix` only by repair.
    fn check_sides(&mut self) -> Result<()> {
        let Some(sides) = self.outline.board_sides() else { return Ok(()) };
        for (axis, fixed) in self.outline.fixed_sides.iter().enumerate() {
            let Some(fixed) = fixed else { continue };
            let frame = self.fitted.instance.board()?.frame;
            let side = [frame.rows, frame.cols][axis] as i64;
            if let Some(near) = fixed.nearest(side).filter(|near| *near != side) {
                let message = "this keeps missing what `--fix` asks for";
                self.violate(sides[axis].span, message, near.abs_diff(side) as f64, self.suspects(sides[axis]));
            }
        }
        Ok(())
    }
}
