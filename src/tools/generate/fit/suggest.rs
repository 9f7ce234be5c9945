//! What a draft still gets wrong, and what might put it right.

use rand::RngExt;

use super::Random;
use super::build::Builder;
use super::choices::Choices;
use super::distance::{distance, for_each_binding};
use super::draft::{Datum, Slot};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::check::{Expr, ExprKind, Gathering, Op};
use crate::language::eval::{Evaluator, Outcome, Value};
use crate::platform::with_stack;

pub(super) struct Breach {
    span: Span,
    fault: &'static str,
    pub distance: f64,
    /// Changes that together should mend it.
    pub amendments: Vec<Amendment>,
    /// What to change at random if they do not.
    pub suspects: Vec<Suspect>,
}

pub(super) enum Amendment {
    Set(Slot, Datum),
    /// Shows one of these tiles on a cell of the board.
    Paint(usize, Choices),
    /// Gives the board this many rows (axis 0) or columns.
    Side(usize, usize),
}

#[derive(Clone, Copy)]
pub(super) enum Suspect {
    Value(Slot),
    /// Every value of an item inside `repeat`.
    Column(usize),
    /// The size of a grid.
    Sides(Slot),
}

pub(super) const FAILED_REQUIRE: &str = "this `require` keeps failing";

impl Breach {
    pub fn problem(&self) -> Problem {
        Problem::at(Code::Refused, self.span, self.fault)
    }
}

impl Builder<'_, '_> {
    pub fn breach(&mut self, span: Span, fault: &'static str, distance: f64, suspects: Vec<Suspect>) -> &mut Breach {
        self.built.breaches.push_mut(Breach { span, fault, distance, amendments: Vec::new(), suspects })
    }

    pub fn require(&mut self, condition: &Expr) -> Result<()> {
        let distance = distance(&mut Evaluator::new(&self.built.instance), condition)?;
        if distance > 0.0 {
            let latest =
                |expr: &Expr| self.plan.item_named_by(expr).map(|item| (item, self.built.draft.columns[item].len()));
            let slot_of = |expr: &Expr| latest(expr).map(|(item, read)| Slot { item, nth: read.saturating_sub(1) });
            let mut mender = Mender { slot_of: &slot_of, random: self.random, amendments: Vec::new() };
            // Whatever it found before a part with no value is still worth trying.
            let _ = mender.mend(&mut Evaluator::new(&self.built.instance), condition, true);
            let amendments = mender.amendments;
            self.breach(condition.span, FAILED_REQUIRE, distance, self.suspects(condition)).amendments = amendments;
        }
        Ok(())
    }

    /// The values that `expr` depends on.
    pub fn suspects(&self, expr: &Expr) -> Vec<Suspect> {
        let reads = self.plan.reads(expr);
        let suspect = |input: &usize| match self.plan.reader(*input) {
            (item, true) => Suspect::Column(item),
            (item, false) => Suspect::Value(self.latest(item)),
        };
        let mut suspects: Vec<Suspect> = reads.inputs.iter().map(suspect).collect();
        if let Some(item) = self.plan.board.filter(|_| reads.tiles) {
            // There are many more tiles than sizes.
            suspects.extend([Suspect::Value(Slot { item, nth: 0 }); 8]);
        }
        if reads.sides || reads.tiles {
            suspects.extend(self.size_suspects());
        }
        suspects
    }

    /// What decides the size of the board.
    pub fn size_suspects(&self) -> Vec<Suspect> {
        let inputs = self.plan.board_sides().into_iter().flatten().flat_map(|side| self.plan.reads(side).inputs);
        let ints = inputs.map(|input| Suspect::Value(self.latest(self.plan.reader(input).0)));
        ints.chain(self.plan.board.map(|item| Suspect::Sides(Slot { item, nth: 0 }))).collect()
    }
}

/// Reads off a condition what would make it hold: tiles for `on`, and values for `==`.
struct Mender<'m> {
    slot_of: &'m dyn Fn(&Expr) -> Option<Slot>,
    random: &'m mut Random,
    amendments: Vec<Amendment>,
}

impl Mender<'_> {
    fn mend(&mut self, evaluator: &mut Evaluator<'_>, condition: &Expr, wanted: bool) -> Outcome<()> {
        if evaluator.condition(condition)? == wanted {
            return Ok(());
        }
        with_stack(|| match &condition.kind {
            ExprKind::And(a, b) | ExprKind::Or(a, b) if matches!(condition.kind, ExprKind::And(..)) == wanted => {
                self.mend(evaluator, a, wanted).and(self.mend(evaluator, b, wanted))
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
                let known = self.amendments.len();
                self.equate(evaluator, &operands[first], &operands[1 - first], wanted)?;
                if self.amendments.len() > known {
                    Ok(())
                } else {
                    self.equate(evaluator, &operands[1 - first], &operands[first], wanted)
                }
            }
            _ => Ok(()),
        })
    }

    fn paint(&mut self, evaluator: &mut Evaluator<'_>, cell: &Expr, tiles: &Expr, wanted: bool) -> Outcome<()> {
        let (cell, tiles) = (evaluator.value(cell)?.point()?, Choices::of(&evaluator.value(tiles)?));
        let tiles = if wanted { tiles } else { Choices::everything().without(&tiles) };
        self.amendments.extend(evaluator.instance.board()?.frame.index(cell).map(|cell| Amendment::Paint(cell, tiles)));
        Ok(())
    }

    fn equate(&mut self, evaluator: &mut Evaluator<'_>, target: &Expr, source: &Expr, wanted: bool) -> Outcome<()> {
        let amendment = match (&target.kind, (self.slot_of)(target), evaluator.value(source)?) {
            (ExprKind::Apply(Op::TileAt, operands), ..) => return self.paint(evaluator, &operands[0], source, wanted),
            _ if !wanted => return Ok(()),
            (ExprKind::Apply(op @ (Op::Rows | Op::Cols), _), _, Value::Int(side @ 1..)) => {
                Amendment::Side(usize::from(*op == Op::Cols), side as usize)
            }
            (_, Some(slot), Value::Int(int)) => Amendment::Set(slot, Datum::Int(int)),
            (_, Some(slot), Value::Cell(cell)) => Amendment::Set(slot, Datum::Cell(cell)),
            _ => return Ok(()),
        };
        self.amendments.push(amendment);
        Ok(())
    }
}
