//! Reads off a condition what would make it hold: tiles for `on`, and values for `==`.

use rand::RngExt;

use super::distance::for_each_binding;
use super::violation::Repair;
use crate::language::board::IntervalSet;
use crate::language::check::{Expr, ExprKind, Gathering, Op};
use crate::language::eval::{Evaluator, Instance};
use crate::language::value::{Outcome, Value};
use crate::platform::with_stack;
use crate::tools::generate::block::DatumId;
use crate::tools::generate::draft::Datum;
use crate::tools::generate::random::Random;

/// `id_of` gives the value of the draft that an expression simply is.
pub(super) fn suggest_repairs(
    instance: &Instance,
    condition: &Expr,
    id_of: &dyn Fn(&Expr) -> Option<DatumId>,
    random: &mut Random,
) -> Vec<Repair> {
    let mut finder = RepairFinder { id_of, random, repairs: Vec::new() };
    // Whatever it found before a part with no value is still worth trying.
    let _ = finder.mend(&mut Evaluator::new(instance), condition, true);
    finder.repairs
}

struct RepairFinder<'m> {
    id_of: &'m dyn Fn(&Expr) -> Option<DatumId>,
    random: &'m mut Random,
    repairs: Vec<Repair>,
}

impl RepairFinder<'_> {
    fn mend(&mut self, evaluator: &mut Evaluator<'_>, condition: &Expr, wanted: bool) -> Outcome<()> {
        if evaluator.condition(condition)? == wanted {
            return Ok(());
        }
        with_stack(|| match &condition.kind {
            ExprKind::And(a, b) | ExprKind::Or(a, b) if matches!(condition.kind, ExprKind::And(..)) == wanted => {
                // The second is worth mending even if the first has no value.
                let first = self.mend(evaluator, a, wanted);
                let second = self.mend(evaluator, b, wanted);
                first.and(second)
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => {
                let either = if self.random.random() { a } else { b };
                self.mend(evaluator, either, wanted)
            }
            // Working out the condition has bound the parameters.
            ExprKind::Let(_, body) => self.mend(evaluator, body, wanted),
            ExprKind::Gather(gathering @ (Gathering::All | Gathering::Any), clauses, element)
                if (*gathering == Gathering::All) == wanted =>
            {
                for_each_binding(evaluator, clauses, &mut |evaluator| self.mend(evaluator, element, wanted))
            }
            ExprKind::Apply(Op::Not, operands) => self.mend(evaluator, &operands[0], !wanted),
            ExprKind::Apply(Op::On, operands) => self.paint(evaluator, &operands[0], &operands[1], wanted),
            ExprKind::Apply(Op::Equal, operands) => {
                let first = self.random.random_range(0..2);
                let known = self.repairs.len();
                self.equate(evaluator, &operands[first], &operands[1 - first], wanted)?;
                if self.repairs.len() == known {
                    self.equate(evaluator, &operands[1 - first], &operands[first], wanted)?;
                }
                Ok(())
            }
            _ => Ok(()),
        })
    }

    fn paint(&mut self, evaluator: &mut Evaluator<'_>, cell: &Expr, tiles: &Expr, wanted: bool) -> Outcome<()> {
        let cell = evaluator.value(cell)?.point()?;
        let tiles = IntervalSet::of(&evaluator.value(tiles)?);
        let tiles = if wanted { tiles } else { IntervalSet::everything().difference(&tiles) };
        if let Some(cell) = evaluator.instance.board()?.frame.index(cell) {
            self.repairs.push(Repair::Paint(cell, tiles));
        }
        Ok(())
    }

    fn equate(&mut self, evaluator: &mut Evaluator<'_>, target: &Expr, source: &Expr, wanted: bool) -> Outcome<()> {
        let repair = match (&target.kind, (self.id_of)(target), evaluator.value(source)?) {
            (ExprKind::Apply(Op::TileAt, operands), ..) => return self.paint(evaluator, &operands[0], source, wanted),
            _ if !wanted => return Ok(()),
            (ExprKind::Apply(op @ (Op::Rows | Op::Cols), _), _, Value::Int(side @ 1..)) => {
                Repair::Side(usize::from(*op == Op::Cols), side as usize)
            }
            (_, Some(id), Value::Int(int)) => Repair::Set(id, Datum::Int(int)),
            (_, Some(id), Value::Cell(cell)) => Repair::Set(id, Datum::Cell(cell)),
            _ => return Ok(()),
        };
        self.repairs.push(repair);
        Ok(())
    }
}
