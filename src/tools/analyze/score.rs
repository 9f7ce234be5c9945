//! Measures how far a state is from one part of a goal.

use super::culprit::each_binding;
use super::goal::{Form, only_loop};
use crate::language::check::{Expr, ExprKind, Op};
use crate::language::eval::{Control, Evaluator, Outcome, Value};

/// How a state does on one part.
#[derive(Clone, Default)]
pub(super) struct Score {
    /// 0 if the part is met.
    pub shortfall: u64,
    pub detail: Detail,
    /// The elements that are not as they should be, with a piece as its cell.
    pub wrong: Vec<Value>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Detail {
    #[default]
    None,
    /// `extra` counts the elements that should not be there at all.
    Tally {
        right: usize,
        of: usize,
        extra: usize,
    },
    Left(usize),
    Ints {
        actual: i64,
        wanted: i64,
    },
}

impl Form<'_> {
    pub fn score(self, evaluator: &mut Evaluator<'_>) -> Outcome<Score> {
        let mut tally = Tally::default();
        match self {
            Self::Each { clauses, element, wanted } => {
                let variable = only_loop(clauses).map(|(slot, _)| slot);
                each_binding(evaluator, clauses, &mut |evaluator| {
                    let item = variable.map(|slot| evaluator.locals[slot].clone());
                    let is_right = evaluator.condition(element)? == wanted;
                    tally.add(evaluator, item, is_right)?;
                    Ok(true)
                })?;
            }
            Self::Loop { slot, values, body } => {
                let collection = evaluator.value(values)?;
                for item in evaluator.items_of(collection) {
                    evaluator.count_rounds(1, values.span)?;
                    evaluator.bind(slot, item.clone());
                    let control = evaluator.block(body)?;
                    tally.add(evaluator, Some(item), control != Control::Return)?;
                    if control == Control::Break {
                        break;
                    }
                }
            }
            Self::Subset { items, others } => {
                let (items, others) = (evaluator.value(items)?, evaluator.value(others)?);
                tally.add_members(evaluator, &items, &others)?;
            }
            Self::Same { actual, wanted } => tally.add_matches(evaluator, actual, wanted)?,
            Self::Empty(whole) => {
                let collection = evaluator.value(whole)?;
                for item in evaluator.items_of(collection) {
                    evaluator.count_rounds(1, whole.span)?;
                    tally.add(evaluator, Some(item), false)?;
                }
                return Ok(Score { detail: Detail::Left(tally.of), ..tally.into_score() });
            }
            Self::Compare { op, actual, wanted } => {
                let (actual, wanted) = (evaluator.int(actual)?, evaluator.int(wanted)?);
                let holds = evaluator.apply(op, &[Value::Int(actual), Value::Int(wanted)])?.bool()?;
                let gap = actual.abs_diff(wanted).saturating_add(matches!(op, Op::Less | Op::Greater).into());
                let shortfall = if holds { 0 } else { gap };
                return Ok(Score { shortfall, detail: Detail::Ints { actual, wanted }, wrong: Vec::new() });
            }
            Self::Guard(statement) => return Ok(Score::of(evaluator.statement(statement)? != Control::Return)),
            Self::Plain(condition) => return Ok(Score::of(evaluator.condition(condition)?)),
        }
        Ok(tally.into_score())
    }
}

impl Score {
    fn of(holds: bool) -> Self {
        Self { shortfall: u64::from(!holds), ..Self::default() }
    }
}

#[derive(Default)]
struct Tally {
    right: usize,
    of: usize,
    extra: usize,
    wrong: Vec<Value>,
}

impl Tally {
    /// A wall that is as it should be is no achievement, and is left out.
    fn add(&mut self, evaluator: &Evaluator<'_>, item: Option<Value>, is_right: bool) -> Outcome<()> {
        match item {
            Some(Value::Cell(cell)) if is_right => {
                let index = evaluator.instance.board().ok().and_then(|board| board.frame.index(cell));
                if index.is_some_and(|index| evaluator.is_open(index).is_ok_and(|is_open| !is_open)) {
                    return Ok(());
                }
            }
            Some(piece @ Value::Piece(_)) if !is_right => self.wrong.push(evaluator.apply(Op::CellOf, &[piece])?),
            Some(item) if !is_right => self.wrong.push(item),
            _ => {}
        }
        self.right += usize::from(is_right);
        self.of += 1;
        Ok(())
    }

    fn add_members(&mut self, evaluator: &mut Evaluator<'_>, items: &Value, others: &Value) -> Outcome<()> {
        evaluator.rounds += items.len() as u64;
        for item in items.items() {
            let is_right = others.contains(&item);
            self.add(evaluator, Some(item), is_right)?;
        }
        Ok(())
    }

    fn add_matches(&mut self, evaluator: &mut Evaluator<'_>, actual: &Expr, wanted: &Expr) -> Outcome<()> {
        let is_board = matches!(actual.kind, ExprKind::Apply(Op::Tiles, _));
        let (span, actual, wanted) = (wanted.span, evaluator.value(actual)?, evaluator.value(wanted)?);
        if let Value::Set(_) = wanted {
            self.add_members(evaluator, &wanted, &actual)?;
            self.extra = actual.len() - (wanted.len() - self.wrong.len());
            return Ok(());
        }
        self.extra = actual.len().saturating_sub(wanted.len());
        let mut actual = actual.items();
        for (position, item) in wanted.items().enumerate() {
            evaluator.count_rounds(1, span)?;
            let cell =
                if is_board { Some(Value::Cell(evaluator.instance.board()?.frame.point(position))) } else { None };
            self.add(evaluator, cell, actual.next() == Some(item))?;
        }
        Ok(())
    }

    fn into_score(self) -> Score {
        let Self { right, of, extra, wrong } = self;
        Score { shortfall: (of - right).max(extra) as u64, detail: Detail::Tally { right, of, extra }, wrong }
    }
}
