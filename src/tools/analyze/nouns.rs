//! What a player would call the pieces and values of a spec.

use crate::language::check::{Expr, ExprKind, Op, Program, Type};
use crate::language::eval::Evaluator;
use crate::platform::with_stack;

/// `box` for `boxes`. `None` unless the name is a plural with a regular ending.
pub(super) fn singular(name: &str) -> Option<String> {
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if name.len() < 4 || ends_with(&["ss", "us", "is", "ies", "ves", "oes"]) {
        return None;
    }
    let ending = if ends_with(&["xes", "ches", "shes", "sses"]) { "es" } else { "s" };
    Some(name.strip_suffix(ending)?.replace('_', " "))
}

/// `box`, or `piece of cargo`.
pub(super) fn member_of(name: &str) -> String {
    singular(name).unwrap_or_else(|| format!("piece of {name}"))
}

/// The same for `number` of them.
pub(super) fn members_of(name: &str, number: usize) -> String {
    match number {
        1 => member_of(name),
        _ if name.ends_with('s') => name.replace('_', " "),
        _ => format!("pieces of {name}"),
    }
}

pub(super) fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// `me` or `car A`. `unnamed` words the noun of a piece that has no name of its own.
pub(super) fn piece_name(evaluator: &Evaluator<'_>, piece: usize, unnamed: impl Fn(&str) -> String) -> String {
    let kind = &evaluator.schema.pieces[piece];
    let group = &evaluator.instance.program.groups[kind.group];
    match (kind.name, evaluator.instance.board()) {
        _ if group.single => group.name.text.clone(),
        (Some(tile), Ok(board)) => {
            format!("{} {}", singular(&group.name.text).as_deref().unwrap_or("piece"), board.tile_value(tile))
        }
        _ => unnamed(&member_of(&group.name.text)),
    }
}

/// The name that `expr` is, if the spec declares it at the top level.
pub(super) fn declared_name<'a>(program: &'a Program, expr: &Expr) -> Option<&'a str> {
    let name = match &expr.kind {
        ExprKind::Var(var) => &program.vars[*var].name,
        ExprKind::Budget(budget) => &program.budgets[*budget].name,
        ExprKind::Pieces(group) => &program.groups[*group].name,
        ExprKind::Constant(constant) => &program.constants[*constant].name,
        ExprKind::Input(input) => &program.inputs[*input].0,
        ExprKind::Apply(Op::CellsOf | Op::Covered | Op::ToSet | Op::ToList | Op::Sorted, operands) => {
            return declared_name(program, &operands[0]);
        }
        _ => return None,
    };
    Some(&name.text)
}

/// A noun phrase for `expr`. `None` if only its value can be shown.
pub(super) fn noun(evaluator: &mut Evaluator<'_>, expr: &Expr) -> Option<String> {
    let program = &*evaluator.instance.program;
    if let Type::Piece(_) = expr.ty {
        let piece = evaluator.value(expr).ok()?.piece().ok()?;
        return Some(piece_name(evaluator, piece, |noun| format!("the {noun}")));
    }
    if let Some(name) = declared_name(program, expr) {
        return Some(name.to_owned());
    }
    let code = program.sources.text(expr.span);
    let is_self_evident = matches!(expr.ty, Type::Cell | Type::Text | Type::Direction);
    match &expr.kind {
        ExprKind::Local(_) if is_name(code) && !is_self_evident => Some(code.to_owned()),
        ExprKind::Cost => Some("the cost".to_owned()),
        ExprKind::Spent(budget) => Some(format!("the {} spent", program.budgets[*budget].name.text)),
        ExprKind::Let(..) => {
            let (name, arguments) = code.strip_suffix(')')?.split_once('(').filter(|call| is_name(call.0))?;
            let is_told = is_name(arguments);
            Some(if is_told { format!("the {name} of {arguments}") } else { format!("the {name}") })
        }
        ExprKind::Apply(op, operands) => with_stack(|| of_operation(evaluator, *op, operands)),
        _ => None,
    }
}

fn of_operation(evaluator: &mut Evaluator<'_>, op: Op, operands: &[Expr]) -> Option<String> {
    let mut either = |expr: &Expr| noun(evaluator, expr).or_else(|| Some(evaluator.value(expr).ok()?.quoted()));
    Some(match (op, operands) {
        (Op::CellOf, [piece]) => either(piece)?,
        (Op::Row, [cell]) => format!("the row of {}", either(cell)?),
        (Op::Col, [cell]) => format!("the column of {}", either(cell)?),
        (Op::Len, [whole]) => format!("the size of {}", noun(evaluator, whole)?),
        (Op::Sum, [whole]) => format!("the sum of {}", noun(evaluator, whole)?),
        (Op::Count, [group]) => format!("the number of {}", either(group)?),
        (Op::Manhattan, [from, to]) => format!("the distance from {} to {}", either(from)?, either(to)?),
        (Op::TileAt, [cell]) => format!("the tile at {}", evaluator.value(cell).ok()?.quoted()),
        (Op::Index, [whole, _]) => {
            let name = declared_name(&evaluator.instance.program, whole)?;
            singular(name).map_or_else(|| format!("that entry of {name}"), |one| format!("that {one}"))
        }
        (Op::Add | Op::Subtract | Op::Multiply | Op::Remainder, [a, b]) if a.ty == Type::Int && b.ty == Type::Int => {
            // Words have no brackets.
            let is_compound = |side: &Expr| matches!(side.kind, ExprKind::Apply(_, ref inner) if inner.len() == 2 && inner[0].ty == Type::Int);
            if is_compound(a) || is_compound(b) {
                return None;
            }
            let word = match op {
                Op::Add => "plus",
                Op::Subtract => "minus",
                Op::Multiply => "times",
                _ => "modulo",
            };
            format!("{} {word} {}", either(a)?, either(b)?)
        }
        _ => return None,
    })
}

pub(super) fn is_name(code: &str) -> bool {
    !code.is_empty() && code.chars().all(|c| c.is_alphanumeric() || c == '_')
}
