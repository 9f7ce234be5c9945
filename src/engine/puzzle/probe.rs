//! Works out an expression in one state after another.

use super::{Field, GroupSlot, Puzzle, VarSlot};
use crate::diagnostic::{Problem, Result};
use crate::engine::graph::Target;
use crate::language::check::{Expr, ExprKind, Op};
use crate::language::eval::{Domain, Queries, Value};

/// An expression that reads the state, such as the goal, with the locals around it.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub puzzle: &'a Puzzle,
    pub expr: &'a Expr,
    pub locals: &'a [Value],
    pub queries: Option<&'a dyn Queries>,
}

impl<'a> Probe<'a> {
    /// A function from a state to the expression's value there.
    pub fn reader(self) -> impl FnMut(&[u64]) -> Result<Value> + use<'a> {
        let mut evaluator = self.puzzle.evaluator();
        evaluator.locals = self.locals.to_vec();
        evaluator.queries = self.queries;
        move |state| {
            self.puzzle.decode_into(state, &mut evaluator.state);
            evaluator.reset_rounds();
            Ok(evaluator.value(self.expr)?)
        }
    }

    /// If the expression is a cell whose index a state holds, where that is.
    pub fn cell_field(&self) -> Option<Field> {
        let layout = self.puzzle.layout()?;
        match &self.expr.kind {
            ExprKind::Var(var) => match (&layout.vars[*var], &layout.domains[*var]) {
                (VarSlot::One(field), Domain::Cells(_)) => Some(*field),
                _ => None,
            },
            ExprKind::Apply(Op::CellOf, piece) if let ExprKind::Pieces(group) = piece[0].kind => {
                match layout.groups[group] {
                    GroupSlot::Packed { bank, may_be_absent: false } => Some(bank.field(0)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The bits of a state that the expression may read, unless that is all of them.
    pub fn bits_read(&self) -> Option<Vec<u64>> {
        let layout = self.puzzle.layout()?;
        let reads = self.expr.reads();
        let groups = (0..layout.groups.len()).filter(|group| reads.every_piece || reads.groups.contains(group));
        let fields = (groups.flat_map(|group| layout.groups[group].fields()))
            .chain(reads.vars.iter().flat_map(|var| layout.vars[*var].fields()))
            .chain(reads.budgets.iter().map(|budget| layout.budgets[*budget]))
            .chain(if reads.tiles { layout.tiles.fields() } else { Vec::new() });
        let mut mask = vec![0; layout.words];
        for field in fields {
            mask[field.word] |= field.mask();
        }
        (mask.iter().map(|word| word.count_ones()).sum::<u32>() < layout.bits).then_some(mask)
    }
}

impl Target for Probe<'_> {
    fn select(&self, states: &[u64], hits: &mut Vec<u32>) -> Result<(), (usize, Problem)> {
        let mut read = self.reader();
        for (position, state) in states.chunks(self.puzzle.shape().words).enumerate() {
            if position % 256 == 255 {
                self.puzzle.instance.meter.poll(None).map_err(|limit| (position, limit))?;
            }
            if read(state).map_err(|problem| (position, problem))? == Value::Bool(true) {
                hits.push(position as u32);
            }
        }
        Ok(())
    }
}
