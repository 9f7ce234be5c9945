//! Finds the vars that say which way something looks, and whose they are.

use super::Scene;
use crate::language::check::{Access, Expr, ExprKind, Op, Program, Type};
use crate::tools::render::destination::Subject;

impl Scene<'_> {
    /// Gives each facing to the first lone figure that has none yet, and that moves along with it.
    pub(super) fn assign_facings(&mut self) {
        let program = self.model.program();
        let bodies = program.moves.iter().map(|definition| Access::of(definition.statements()));
        let bodies: Vec<Access> = bodies.chain([Access::of(&program.after)]).collect();
        for var in 0..program.vars.len() {
            let Some(facing) = direction_of(program, var) else { continue };
            let uses_var = |access: &&Access| access.reads.vars.contains(&var) || access.writes.vars.contains(&var);
            let moves_with_var = |subject: Subject| {
                bodies.iter().filter(uses_var).any(|access| match subject {
                    Subject::Group(group) => access.writes.moved.contains(&group),
                    Subject::Var(own) => access.writes.vars.contains(&own),
                })
            };
            let lone = self.movers.iter().filter(|mover| mover.tokens.len() == 1);
            let mut free = lone.filter(|mover| self.tokens[mover.tokens.start].facing.is_none());
            if let Some(owner) = free.find(|mover| moves_with_var(mover.subject)) {
                self.tokens[owner.tokens.start].facing = Some(facing);
            }
        }
    }
}

/// The var itself if it is a direction, or else how the moves make one of it, as in `compass[heading]`.
fn direction_of(program: &Program, var: usize) -> Option<Expr> {
    let declared = &program.vars[var];
    if declared.ty == Type::Direction {
        return Some(Expr { kind: ExprKind::Var(var), ty: Type::Direction, span: declared.name.span });
    }
    let mut found = None;
    program.walk_moves(&mut |expr| {
        if let ExprKind::Apply(Op::Index | Op::Turn | Op::Arrow, operands) = &expr.kind
            && expr.ty == Type::Direction
            && let Some((Expr { kind: ExprKind::Var(own), .. }, table)) = operands.split_last()
            && *own == var
            && table.iter().all(|operand| operand.is_fixed(&program.effects))
        {
            found.get_or_insert(expr);
        }
    });
    found.cloned()
}
