//! Guesses which ints give the size of a computed board, so that they are drawn as sides are.

use super::outline::Outline;
use crate::language::check::program::InputKind;
use crate::language::check::{Expr, ExprKind, Op, Slot, Type};

impl<'a> Outline<'a> {
    /// The ints that end its ranges, repeat its lists, or count the rounds and characters that it is made of.
    pub(super) fn sizes_of_computed_board(&self) -> Vec<usize> {
        let Some(board) = self.computed_board() else { return Vec::new() };
        let mut sizes = Vec::new();
        let constants = self.reads(board).constants.into_iter().map(|constant| &self.program.constants[constant].value);
        for code in constants.chain([board]) {
            add_extents(code, &mut Vec::new(), &mut sizes);
        }
        let parts = self.items_read_by(board);
        for (item, own) in self.items.iter().enumerate() {
            match &own.source.kind {
                _ if !parts.iter().any(|part| self.is_within(*part, item)) => {}
                InputKind::Repeat { extent, .. } => sizes.extend(extent.count()),
                InputKind::Text { length, .. } => sizes.extend(length),
                _ => {}
            }
        }
        let sources = sizes.into_iter().flat_map(|size| self.reads(size).inputs).map(|input| self.sources[input]);
        sources.filter(|source| !source.is_list).map(|source| source.item).collect()
    }
}

/// Adds the expressions in `code` that say how long a list is, and the `arguments` of `fn`s that they read.
fn add_extents<'a>(code: &'a Expr, arguments: &mut Vec<&'a (Slot, Expr)>, extents: &mut Vec<&'a Expr>) {
    let known = arguments.len();
    match &code.kind {
        ExprKind::Let(bindings, _) => arguments.extend(bindings),
        ExprKind::Apply(op, operands) if *op == Op::Range || (*op == Op::Multiply && is_sequence(&code.ty)) => {
            for extent in operands.iter().filter(|operand| operand.ty == Type::Int) {
                extents.push(extent);
                let mut locals = extent.free_locals();
                for (slot, argument) in arguments.iter().rev() {
                    if locals.contains(slot) {
                        extents.push(argument);
                        locals.extend(argument.free_locals());
                    }
                }
            }
        }
        _ => {}
    }
    crate::platform::with_stack(|| code.for_each_child(|child| add_extents(child, arguments, extents)));
    arguments.truncate(known);
}

fn is_sequence(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Text)
}
