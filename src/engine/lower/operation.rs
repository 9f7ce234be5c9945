//! Chooses how each operation is compiled: folded, as instructions, or as a table.

use super::Lowering;
use super::ir::Lowered;
use super::symbol::Symbol;
use crate::engine::puzzle::Cause;
use crate::language::check::Op;
use crate::language::eval::{List, Value};

/// `None` if the operation has no instructions for these arguments.
pub(super) type Compiled = Option<Lowered<Symbol>>;

/// The most options of one choice for which a table is preferred to instructions.
const SMALL_CHOICE: usize = 1024;

impl Lowering<'_> {
    pub(super) fn apply(&mut self, op: Op, arguments: Vec<Symbol>) -> Lowered<Symbol> {
        let mut arguments: Vec<Symbol> = arguments.into_iter().map(|argument| self.settled(argument)).collect();
        if let Some(result) = self.on_grown(op, &arguments) {
            return result;
        }
        if op != Op::Tuple {
            arguments = arguments.into_iter().map(|argument| self.spelled_out(argument)).collect::<Lowered<_>>()?;
        }
        let may_fold = op.may_fold(&self.instance.program.effects);
        if may_fold && let Some(values) = constants(&arguments) {
            return self.outcome(self.evaluator.apply(op, &values));
        }
        // Otherwise each entry of a table would look through the whole list.
        if let (Op::In, [Symbol::Pick(_), list @ Symbol::Constant(Value::List(_))]) = (op, &mut arguments[..])
            && let Some(known) = list.as_constant().filter(|known| !matches!(known, Value::List(List::Range(..))))
        {
            *list = Symbol::Constant(Value::set(known.items().collect()));
        }
        // What depends on one small choice stays one choice, and so costs a single lookup in the end.
        if may_fold
            && is_one_small_choice(&arguments)
            && let Some(result) = self.as_table(op, &arguments)
        {
            return result;
        }
        if let Some(result) = self.as_instructions(op, &arguments) {
            return result;
        }
        if may_fold && let Some(result) = self.as_table(op, &arguments) {
            return result;
        }
        self.ir.bail_because(if may_fold { Cause::ManyValues } else { Cause::Unsupported })
    }

    fn as_table(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        self.tabulated(arguments, |evaluator, values| evaluator.apply(op, values))
    }

    #[rustfmt::skip]
    fn as_instructions(&mut self, op: Op, arguments: &[Symbol]) -> Compiled {
        match op {
            Op::In if let [cell, Symbol::Distances(spread)] = arguments => {
                Some(self.distance_to(spread, cell).map(|steps| Symbol::Bool(steps.present)))
            }

            Op::Not | Op::Equal | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual | Op::In | Op::Any
            | Op::All => self.test(op, arguments).map(|holds| Ok(Symbol::Bool(holds))),

            Op::Negate | Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Remainder | Op::Abs
            | Op::Sign | Op::Power | Op::Gcd | Op::Lcm => self.arithmetic(op, arguments),

            Op::Cell | Op::Direction | Op::Row | Op::Col | Op::Turn | Op::Manhattan => self.on_points(op, arguments),

            Op::Range | Op::List | Op::Set | Op::ToList | Op::ToSet | Op::Sorted
            | Op::Reversed | Op::Map | Op::Values | Op::Tuple | Op::Part => self.collection(op, arguments).map(Ok),

            Op::Index | Op::Replace | Op::Len | Op::Position | Op::Sum | Op::Min
            | Op::Max | Op::Slice => self.on_items(op, arguments),

            Op::Flood | Op::Distances => self.on_spread(op, arguments),

            Op::Inside | Op::Open | Op::Fence | Op::On | Op::TileAt | Op::Tiles | Op::CellsShowing
            | Op::CellShowing => self.on_board(op, arguments),

            Op::Free | Op::Covers | Op::Present | Op::Fits | Op::CanStep => {
                self.piece_test(op, arguments).map(|holds| holds.map(Symbol::Bool))
            }

            Op::CellOf | Op::CellsOf | Op::Covered | Op::Count | Op::PieceAt | Op::PieceNamed | Op::Width
            | Op::Height | Op::Name => self.on_pieces(op, arguments),

            Op::Concat | Op::Join | Op::Lower | Op::Upper | Op::Number => self.on_texts(op, arguments),

            // These are only ever folded or tabulated.
            Op::Arrow | Op::Letter | Op::CodePoint | Op::Split | Op::IntsIn | Op::Substitute | Op::Groups | Op::Permutations
            | Op::Combinations | Op::Case | Op::Rows | Op::Cols | Op::TopLeft | Op::BottomRight | Op::AllCells => None,
        }
    }
}

fn constants(arguments: &[Symbol]) -> Option<Vec<Value>> {
    arguments.iter().map(|argument| argument.as_constant().cloned()).collect()
}

fn is_one_small_choice(arguments: &[Symbol]) -> bool {
    let mut picks = arguments.iter().filter_map(Symbol::as_pick);
    let Some(first) = picks.next() else { return false };
    first.options.len() <= SMALL_CHOICE
        && picks.all(|other| other.index == first.index)
        && arguments.iter().all(Symbol::is_tabled)
}
