//! Assignments, and what can be assigned.

use super::builtins::{Builtin, Kind};
use super::expectation::decay;
use super::scope::Entity;
use super::{Checker, Expr, ExprKind, Holder, Op, Place, Site, Slot, StatementKind, Type, Update};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast::{self, Operator};

impl Checker {
    pub(super) fn assignment(
        &mut self,
        target: &ast::Expr,
        operator: Option<Operator>,
        value: &ast::Expr,
        span: Span,
    ) -> Option<StatementKind> {
        if let (ast::ExprKind::Name(name), None) = (&target.kind, operator)
            && matches!(self.lookup(name), Some(Entity::Builtin(Builtin { kind: Kind::Label, .. })))
        {
            return self.set_label(value, span);
        }
        let current = self.expression(target);
        self.check_floor_division(value);
        let mut value = self.value(value);
        if let Some(operator) = operator {
            value = self.binary(operator, current.clone(), value, span);
        }
        let wanted = decay(current.clone()).ty;
        if !matches!(current.ty, Type::Group(_)) {
            value = self.expect(value, &wanted, "this assignment");
        }
        if matches!((&current.kind, &target.kind), (ExprKind::Apply(Op::Index, _), ast::ExprKind::Index(..))) {
            return self.update(target, current, value, operator.is_some(), span);
        }
        Some(StatementKind::Assign(self.place(target, current, &value.ty, span)?, value))
    }

    fn set_label(&mut self, value: &ast::Expr, span: Span) -> Option<StatementKind> {
        let label = self.typed(value, &Type::Text, "`label`");
        if self.context.site == Site::Start {
            let problem = Problem::at(Code::Misplaced, span, "only a move has a `label`, and a start is no move");
            return self.refuse(problem.help("`trace(EXPR)` shows the start of a route too"));
        }
        self.check_in_move("`label`", span)?;
        Some(StatementKind::Assign(Place::Label, label))
    }

    /// A write to the element `current`. If it `is_compound`, `value` is an operation on that element.
    fn update(
        &mut self,
        mut target: &ast::Expr,
        mut current: Expr,
        mut value: Expr,
        is_compound: bool,
        span: Span,
    ) -> Option<StatementKind> {
        let element = current.span;
        let mut keys = Vec::new();
        let mut ty = value.ty.clone();
        while let (ExprKind::Apply(Op::Index, parts), ast::ExprKind::Index(base, _)) = (&mut current.kind, &target.kind)
        {
            let (key, whole) = parts.pop().zip(parts.pop())?;
            ty = match whole.ty {
                Type::List(_) => ty.list(),
                Type::Map(..) => {
                    self.check_key(&key.ty, key.span);
                    Type::map(key.ty.clone(), ty)
                }
                Type::Unknown => Type::Unknown,
                _ => {
                    let problem = Problem::at(Code::NotAssignable, element, "a character of a text cannot be assigned");
                    return self.refuse(problem.help("`list(t)` gives a list to change, and `join` makes it a text"));
                }
            };
            keys.insert(0, key);
            (target, current) = (base, whole);
        }
        let whole = match self.place(target, current, &ty, span)? {
            Place::Local(slot) => Holder::Local(slot),
            Place::Var(var) => Holder::Var(var),
            Place::Piece(_) | Place::Tile(_) | Place::Cost | Place::Label => return None,
        };
        let mut operator = None;
        if is_compound && let ExprKind::Apply(op, operands) = &mut value.kind {
            operator = Some(*op);
            value = operands.pop()?;
        }
        Some(StatementKind::Update(Update { whole, ty, keys, operator, value, span: element }.into()))
    }

    /// The place that `current` was read from, which is to hold a value of type `ty`.
    fn place(&mut self, target: &ast::Expr, current: Expr, ty: &Type, span: Span) -> Option<Place> {
        if let ast::ExprKind::Name(name) = &target.kind
            && let Some(slot) = self.assignable_local(name, ty, target.span)
        {
            return Some(Place::Local(slot));
        }
        let place = match (current.kind, &target.kind) {
            (kind, _) if matches!(current.ty, Type::Piece(_)) => Place::Piece(Expr { kind, ..current }),
            (ExprKind::Invalid, _) => return None,
            (ExprKind::Var(var), _) => Place::Var(var),
            (ExprKind::Cost, _) => Place::Cost,
            (ExprKind::Apply(Op::TileAt, mut cell), ast::ExprKind::Index(..)) => Place::Tile(cell.remove(0)),
            (kind, _) => return self.refuse(not_assignable(&Expr { kind, ..current }, target)),
        };
        self.check_in_move("a change to the state", span)?;
        Some(place)
    }

    fn assignable_local(&mut self, name: &str, assigned: &Type, span: Span) -> Option<Slot> {
        let binding = self.scopes.find(name)?;
        let Entity::Local { slot, ty, assignable: true } = &mut binding.entity else { return None };
        // An empty collection learns its element type here.
        *ty = ty.unify(assigned).unwrap_or(Type::Unknown);
        let (slot, declaration) = (*slot, binding.name.span);
        self.local_types.learn(declaration, ty);
        if slot < self.scopes.first_assignable {
            let problem = Problem::at(Code::NotAssignable, span, format!("a `from:` block cannot assign `{name}`"));
            let help = "it runs once for each start, so it only reads the locals around it: declare one inside";
            self.report(problem.label(declaration, "declared outside it").help(help));
        }
        Some(slot)
    }
}

fn not_assignable(target: &Expr, source: &ast::Expr) -> Problem {
    const BOUND: (&str, Option<&str>) = (
        "a parameter or loop variable that holds a plain value",
        Some("copy it into a local with `let`, and change that"),
    );
    let (what, help) = match target.kind {
        ExprKind::Local(_) => BOUND,
        ExprKind::Apply(Op::Part | Op::Row | Op::Col, _) if matches!(source.kind, ast::ExprKind::Name(_)) => BOUND,
        ExprKind::Constant(_) | ExprKind::Input(_) => (
            "a constant",
            Some("what moves change is declared with `var`; a `fn` can copy it into a local, and change that"),
        ),
        ExprKind::Budget(_) => ("a budget", Some("change it with `spend(…)` or `refill(…)`")),
        ExprKind::Pieces(_) | ExprKind::Apply(Op::CellsOf, _) => {
            ("a group", Some("assign one piece: `group[c]`, or a variable that loops over the group"))
        }
        _ if matches!(source.kind, ast::ExprKind::Tuple(_)) => {
            ("a tuple of places", Some("assign each on its own; `let (a, b) = …` declares new locals"))
        }
        ExprKind::Apply(Op::Row | Op::Col, _) => {
            ("a row or column on its own", Some("assign the whole cell, as in `me += down`"))
        }
        ExprKind::Apply(Op::Part, _) => ("a part of a tuple", Some("assign the whole tuple, as in `t = (x, t[1])`")),
        ExprKind::Apply(Op::Slice, _) => ("a part of a list", Some("join the new list from parts, with `+`")),
        _ => ("this", None),
    };
    Problem::at(Code::NotAssignable, target.span, format!("{what} cannot be assigned")).maybe_help(help)
}
