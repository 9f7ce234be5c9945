//! Says why a statement stops a move, from the values of that moment and with no source code.

use super::culprit::culprit;
use super::nouns::{member_of, noun, piece_name, with_article};
use crate::diagnostic::listing;
use crate::language::board::Point;
use crate::language::check::{Clause, Expr, ExprKind, Gathering, Op, Statement, StatementKind, Type};
use crate::language::eval::{Evaluator, Outcome, Value};
use crate::platform::with_stack;

pub(super) const NOT_ALLOWED: &str = "the rules do not allow it";
const OFF_THE_BOARD: &str = "that is off the board";
const WALL: &str = "a wall is in the way";
const FENCE: &str = "a fence is in the way";
const TILES_LISTED: usize = 6;

pub(super) struct Words {
    pub text: String,
    /// The piece that something is in the way of.
    pub piece: Option<usize>,
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self { text, piece: None }
    }
}

/// `evaluator` has just been stopped by `statement`.
pub(super) fn plain_words(evaluator: &mut Evaluator<'_>, statement: &Statement) -> Words {
    let words = match &statement.kind {
        StatementKind::Require(_, Some(reason)) if statement.is_built_in_require() => {
            evaluator.value(reason).map(|reason| reason.to_string().into())
        }
        StatementKind::Require(condition, _) => explain(evaluator, condition, false),
        StatementKind::Spend(budget, amount) => shortage(evaluator, *budget, amount).map(Words::from),
        _ => Ok(OFF_THE_BOARD.to_owned().into()),
    };
    words.unwrap_or_else(|_| NOT_ALLOWED.to_owned().into())
}

fn shortage(evaluator: &mut Evaluator<'_>, budget: usize, amount: &Expr) -> Outcome<String> {
    let name = evaluator.instance.program.budgets[budget].name.text.replace('_', " ");
    let verb = if name.ends_with('s') && !name.ends_with("ss") { "are" } else { "is" };
    Ok(match evaluator.state.budgets[budget] {
        0 => format!("no {name} {verb} left"),
        left => format!("there {verb} not enough {name}: it takes {}, with {left} left", evaluator.int(amount)?),
    })
}

/// Why `condition` comes out as `is`, which is not what is wanted.
fn explain(evaluator: &mut Evaluator<'_>, condition: &Expr, is: bool) -> Outcome<Words> {
    let (part, is) = culprit(evaluator, condition, is)?;
    let text = match &part.kind {
        ExprKind::And(first, second) | ExprKind::Or(first, second) => {
            let first = with_stack(|| explain(evaluator, first, is))?.text;
            let second = with_stack(|| explain(evaluator, second, is))?.text;
            match second.strip_prefix("it needs ") {
                _ if first == second || second == NOT_ALLOWED => first,
                _ if first == NOT_ALLOWED => second,
                Some(rest) if first.starts_with("it needs ") => format!("{first}, or {rest}"),
                Some(_) => format!("{first}, so {second}"),
                None if first.starts_with("it needs ") => format!("{second}, so {first}"),
                None => format!("{first}, and {second}"),
            }
        }
        ExprKind::Apply(op @ (Op::CanStep | Op::Fits), operands) if !is => {
            let piece = evaluator.value(&operands[0])?.piece()?;
            let point = evaluator.value(&operands[1])?.point()?;
            let text = if *op == Op::Fits { misfit(evaluator, piece, point)? } else { bump(evaluator, piece, point)? };
            return Ok(Words { text, piece: Some(piece) });
        }
        ExprKind::Gather(Gathering::Any, clauses, element)
            if let [Clause::For(_, Expr { ty: Type::Group(group), .. })] = &clauses[..]
                && let ExprKind::Apply(Op::On, operands) = &element.kind
                && operands[1].free_locals().is_empty() =>
        {
            let one = member_of(&evaluator.instance.program.groups[*group].name.text);
            format!("it needs {} on {}", with_article(&one), one_of(&evaluator.value(&operands[1])?))
        }
        ExprKind::Apply(op, operands) if let Some(text) = of_test(evaluator, *op, operands, is)? => text,
        _ => noun(evaluator, part).map_or(NOT_ALLOWED.to_owned(), |name| format!("it needs {name} to be {}", !is)),
    };
    Ok(text.into())
}

fn of_test(evaluator: &mut Evaluator<'_>, op: Op, operands: &[Expr], is: bool) -> Outcome<Option<String>> {
    let values = operands.iter().map(|operand| evaluator.value(operand)).collect::<Outcome<Vec<Value>>>()?;
    let not = if is { "" } else { " not" };
    Ok(Some(match (op, operands, &values[..]) {
        (Op::Equal | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual, [a, b], [x, y]) => {
            comparison(evaluator, op, [(a, x), (b, y)], is)
        }
        (Op::In, [_, whole], [item, items]) => match noun(evaluator, whole) {
            Some(name) if is => format!("{} is already in {name}", item.quoted()),
            Some(name) => format!("{name} does not have {}", item.quoted()),
            None => format!("{} is{not} in {}", item.quoted(), items.quoted()),
        },
        (Op::On, _, [Value::Piece(piece), tiles]) => {
            let name = piece_name(evaluator, *piece, |noun| format!("the {noun}"));
            if is {
                format!(
                    "{name} would be on {}",
                    evaluator.apply(Op::TileAt, &[evaluator.apply(Op::CellOf, &values[..1])?])?.quoted()
                )
            } else {
                format!("it needs {name} to be on {}", one_of(tiles))
            }
        }
        (Op::On, _, [cell, tiles]) => match evaluator.instance.board()?.frame.index(cell.point()?) {
            None => OFF_THE_BOARD.to_owned(),
            Some(_) if !is => format!("there is no {} at {}", one_of(tiles), cell.quoted()),
            Some(_) if !evaluator.apply(Op::Open, &values[..1])?.bool()? => WALL.to_owned(),
            Some(_) => {
                format!("there is a {} at {}", evaluator.apply(Op::TileAt, &values[..1])?.quoted(), cell.quoted())
            }
        },
        (Op::Covers, [_, pieces], [cell, _]) => match pieces.ty {
            Type::Group(group) => {
                let one = member_of(&evaluator.instance.program.groups[group].name.text);
                format!("there is {} at {}", if is { with_article(&one) } else { format!("no {one}") }, cell.quoted())
            }
            _ => format!("{} is{not} at {}", noun(evaluator, pieces).unwrap_or_default(), cell.quoted()),
        },
        (Op::Open | Op::Free | Op::Inside, _, [cell]) if !is => {
            let index = evaluator.instance.board()?.frame.index(cell.point()?);
            return obstruction(evaluator, index, None);
        }
        (Op::Open | Op::Free, _, [cell]) => format!("nothing is in the way at {}", cell.quoted()),
        (Op::CanStep | Op::Fits, ..) => "nothing is in the way".to_owned(),
        (Op::Inside, _, [cell]) => format!("{} is on the board", cell.quoted()),
        (Op::Fence, ..) => (if is { FENCE } else { "there is no fence there" }).to_owned(),
        (Op::Present, _, [Value::Piece(piece)]) => {
            let name = piece_name(evaluator, *piece, |noun| format!("the {noun}"));
            format!("{name} is {} the board", if is { "still on" } else { "no longer on" })
        }
        _ => return Ok(None),
    }))
}

fn one_of(tiles: &Value) -> String {
    if !(1..=TILES_LISTED).contains(&tiles.len()) {
        return tiles.quoted();
    }
    listing(&Vec::from_iter(tiles.items().map(|tile| tile.quoted())), "or")
}

fn comparison(evaluator: &mut Evaluator<'_>, op: Op, sides: [(&Expr, &Value); 2], is: bool) -> String {
    if let [(Expr { kind: ExprKind::Apply(Op::Len, whole), .. }, size), (Expr { kind: ExprKind::Int(0), .. }, _)] =
        sides
        && let Some(name) = noun(evaluator, &whole[0])
    {
        return format!("{name} is {}", if *size == Value::Int(0) { "empty" } else { "not empty" });
    }
    let names = sides.map(|(side, _)| noun(evaluator, side));
    if let ([Some(a), Some(b)], Op::Equal, Value::Cell(_), true) = (&names, op, sides[0].1, is) {
        return format!("{a} and {b} would be on the same cell");
    }
    if names == [None, None] {
        return NOT_ALLOWED.to_owned();
    }
    let is_swapped = names[0].is_none() && names[1].is_some();
    let shown = |side: usize| {
        let value = sides[side].1.quoted();
        match &names[side] {
            // It is worked out from a value that it shows.
            Some(name) if name.ends_with(')') => name.clone(),
            Some(name) => format!("{name} ({value})"),
            None => value,
        }
    };
    // What is wanted, of the first side and of the second.
    let relation = match (op, is) {
        (Op::Less, false) | (Op::GreaterEqual, true) => ["be less than", "be more than"],
        (Op::LessEqual, false) | (Op::Greater, true) => ["be at most", "be at least"],
        (Op::Greater, false) | (Op::LessEqual, true) => ["be more than", "be less than"],
        (Op::GreaterEqual, false) | (Op::Less, true) => ["be at least", "be at most"],
        (_, false) => ["be"; 2],
        (_, true) => ["differ from"; 2],
    };
    let first = usize::from(is_swapped);
    format!("it needs {} to {} {}", shown(first), relation[first], shown(1 - first))
}

/// What keeps a piece from stepping by `direction`.
fn bump(evaluator: &Evaluator<'_>, piece: usize, direction: Point) -> Outcome<String> {
    let board = evaluator.instance.board()?;
    let Some(from) = evaluator.position(piece) else { return Ok("it is no longer on the board".to_owned()) };
    if evaluator.covered(board, piece).any(|cell| board.has_fence(cell, direction)) {
        return Ok(FENCE.to_owned());
    }
    match board.frame.shifted(board.frame.point(from), direction) {
        Some(to) => misfit(evaluator, piece, board.frame.point(to)),
        None => Ok(OFF_THE_BOARD.to_owned()),
    }
}

/// What keeps a piece from standing with its first cell on `first`.
fn misfit(evaluator: &Evaluator<'_>, piece: usize, first: Point) -> Outcome<String> {
    for cell in evaluator.schema.pieces[piece].cells_at(evaluator.instance.board()?.frame, first) {
        if let Some(text) = obstruction(evaluator, cell, Some(piece))? {
            return Ok(text);
        }
    }
    Ok(NOT_ALLOWED.to_owned())
}

/// What is on a cell, other than `mover`.
fn obstruction(evaluator: &Evaluator<'_>, cell: Option<usize>, mover: Option<usize>) -> Outcome<Option<String>> {
    let Some(cell) = cell else { return Ok(Some(OFF_THE_BOARD.to_owned())) };
    if !evaluator.is_open(cell)? {
        return Ok(Some(WALL.to_owned()));
    }
    let (board, kinds) = (evaluator.instance.board()?, &evaluator.schema.pieces);
    let mut others = (0..kinds.len()).filter(|other| Some(*other) != mover);
    let Some(other) = others.find(|other| evaluator.covered(board, *other).any(|own| own == cell)) else {
        return Ok(None);
    };
    let is_alike = mover.is_some_and(|mover| kinds[mover].group == kinds[other].group);
    let name =
        piece_name(evaluator, other, |noun| if is_alike { format!("another {noun}") } else { with_article(noun) });
    Ok(Some(format!("{name} is in the way")))
}
