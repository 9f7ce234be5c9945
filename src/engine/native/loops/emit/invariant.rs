//! Finds the expressions whose values can be held for the whole loop.

use super::Emitter;
use super::operand::{Binding, Operand, Scalar, Word};
use crate::engine::lower::ir::Interval;
use crate::engine::native::loops::held::{Held, Recipe, Shape};
use crate::engine::native::loops::kind::SMALL;
use crate::engine::native::loops::unit::Source;
use crate::language::check::{Expr, ExprKind, Op, Type};
use crate::language::eval::Value;

/// Deeper than this, an invariant is worked out in the loop.
const DEEPEST: usize = 4;

impl<'p> Emitter<'_, '_, 'p> {
    /// Its number among the values held, if it has one value throughout, and that is at hand.
    pub(super) fn invariant(&mut self, expr: &'p Expr) -> Option<usize> {
        self.invariant_within(expr, DEEPEST)
    }

    fn invariant_within(&mut self, expr: &'p Expr, depth: usize) -> Option<usize> {
        use ExprKind as E;
        let recipe = match &expr.kind {
            E::Local(slot) => match self.locals.get(*slot) {
                Some(Some(Binding::Held(held))) => return Some(*held),
                Some(Some(_)) => return None,
                Some(None) | None => Recipe::Local(*slot),
            },
            // No compiled loop changes the state.
            E::Int(_) | E::Bool(_) | E::Text(_) | E::Constant(_) | E::Input(_) => Recipe::Leaf(expr),
            E::Var(_) | E::Budget(_) | E::Spent(_) | E::Pieces(_) | E::Cost => Recipe::Leaf(expr),
            E::Apply(op, operands) if is_instant(*op, operands) && depth > 0 => {
                let held = operands.iter().map(|operand| self.invariant_within(operand, depth - 1));
                Recipe::Apply(*op, held.collect::<Option<_>>()?)
            }
            E::Apply(..) | E::And(..) | E::Or(..) | E::If(..) | E::Otherwise(..) | E::Let(..) => return None,
            E::Gather(..) | E::Body(_) | E::Query(_) | E::Invalid => return None,
        };
        self.hold_as(recipe, self.is_cautious)
    }

    /// `None` if it has no value at present. If it `is_cautious`, its ints may be of any size.
    pub(super) fn hold_as(&mut self, recipe: Recipe<'p>, is_cautious: bool) -> Option<usize> {
        let known = self.parts.held.iter().position(|held| held.recipe.is_same_as(&recipe));
        let held = known.unwrap_or_else(|| self.add_held(recipe, is_cautious));
        (self.parts.held[held].shape != Shape::Absent).then_some(held)
    }

    fn add_held(&mut self, recipe: Recipe<'p>, is_cautious: bool) -> usize {
        let sample = recipe.value(self.evaluator, &self.samples);
        let shape = Shape::of(sample.as_ref(), is_cautious);
        let address = self.allocate(if let Shape::Scalar { kind, .. } = &shape { kind.width() } else { 0 });
        self.are_fixed.push(match &recipe {
            Recipe::Local(_) => false,
            Recipe::Leaf(expr) if let ExprKind::Constant(constant) = expr.kind => {
                !self.program().constants[constant].varies
            }
            Recipe::Leaf(expr) => matches!(expr.kind, ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::Text(_)),
            Recipe::Apply(_, operands) => !operands.is_empty() && operands.iter().all(|held| self.are_fixed[*held]),
        });
        self.samples.push(sample.unwrap_or(Value::Bool(false)));
        self.parts.held.push(Held { recipe, shape, address });
        self.parts.held.len() - 1
    }

    pub(super) fn held_operand(&mut self, held: usize) -> Operand {
        let Held { shape: Shape::Scalar { kind, is_small }, address, .. } = &self.parts.held[held] else {
            return Operand::Boxed(Source::Held(held));
        };
        let (kind, address, range) = (kind.clone(), *address, if *is_small { SMALL } else { Interval::ANY });
        let mut sample = Vec::new();
        kind.unbox(&self.samples[held], &mut |word| sample.push(word));
        let word = |(offset, word): (usize, i64)| {
            if self.are_fixed[held] {
                self.known_word(word)
            } else {
                Word { node: self.load_fixed(address + offset), range }
            }
        };
        Scalar { kind, words: sample.into_iter().enumerate().map(word).collect() }.into()
    }
}

/// Whether the operation counts for no loop round, and gives what the code could not work out for itself.
fn is_instant(op: Op, operands: &[Expr]) -> bool {
    match op {
        Op::Index | Op::Part | Op::Len | Op::Negate | Op::Direction => true,
        Op::Case | Op::Rows | Op::Cols | Op::TopLeft | Op::BottomRight | Op::CellOf => true,
        Op::List | Op::Set => operands.len() < 8 && operands.iter().all(is_one_element),
        _ => false,
    }
}

fn is_one_element(item: &Expr) -> bool {
    matches!(item.ty, Type::Int | Type::Bool | Type::Cell | Type::Direction)
        || matches!(&item.kind, ExprKind::Text(text) if text.len() == 1)
}
