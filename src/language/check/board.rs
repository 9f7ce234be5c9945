//! The declaration of the board, and the clauses that say which tiles it shows.

use super::builtins::{self, Gives, Kind};
use super::expectation::mismatch;
use super::load::SourceItem;
use super::program::{Board, BoardSource, TileRules};
use super::{Checker, Context, Expr, Type};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast::{self, BoardClause, BoardFormat, ExprKind, InputKind, ItemKind, Operator, Pattern};

/// The type of the tiles, from the text alone, so that code above the board can be checked.
pub(super) fn expected_tile(items: &[SourceItem]) -> Option<Type> {
    let numbers = items.iter().find_map(|source| match &source.item.kind {
        ItemKind::Board { source, .. } => Some(matches!(source, ast::BoardSource::Drawn(BoardFormat::Numbers, _))),
        ItemKind::Input(lines) => lines.iter().flatten().find_map(|entry| match &entry.kind {
            InputKind::Grid { name: None, clauses, .. } => Some(clauses.first().is_some_and(|clause| match clause {
                BoardClause::OfInt(_) => true,
                BoardClause::Of(tiles) | BoardClause::Once(tiles) | BoardClause::Count(tiles, _) => {
                    !looks_like_text(tiles, items, 8)
                }
                BoardClause::Border(tiles) | BoardClause::Pad(tiles) => !looks_like_text(tiles, items, 8),
            })),
            _ => None,
        }),
        _ => None,
    })?;
    Some(if numbers { Type::Int } else { Type::Text })
}

fn looks_like_text(expr: &ast::Expr, items: &[SourceItem], depth: usize) -> bool {
    match &expr.kind {
        _ if depth == 0 => true,
        ExprKind::Text(_) | ExprKind::Interpolation(_) => true,
        ExprKind::Call(name, _) if calls_text_builtin(&name.text, items) => true,
        ExprKind::Body(statements)
            if let Some(ast::StatementKind::Return(value, _)) = statements.last().map(|last| &last.kind) =>
        {
            looks_like_text(value, items, depth - 1)
        }
        ExprKind::Binary(Operator::Add | Operator::Multiply, first, _)
        | ExprKind::If(_, first, _)
        | ExprKind::Index(first, _) => looks_like_text(first, items, depth - 1),
        ExprKind::Name(name) | ExprKind::Call(ast::Name { text: name, .. }, _) => {
            items.iter().any(|source| match &source.item.kind {
                ItemKind::Statement(ast::Statement {
                    kind: ast::StatementKind::Let(Pattern::Name(own), value),
                    ..
                })
                | ItemKind::Fn { name: own, body: value, .. } => {
                    own.text == *name && looks_like_text(value, items, depth - 1)
                }
                ItemKind::Input(lines) => lines
                    .iter()
                    .flatten()
                    .any(|entry| matches!(&entry.kind, InputKind::Text { name: own, .. } if own.text == *name)),
                _ => false,
            })
        }
        _ => false,
    }
}

fn tile_of_rows(rows: &Type) -> Option<Type> {
    match rows {
        Type::List(row) if let Type::List(tile) = &**row => {
            matches!(**tile, Type::Text | Type::Int | Type::Unknown).then(|| Type::clone(tile))
        }
        Type::List(row) => row.fits(&Type::Text).then(|| Type::clone(row)),
        _ => (*rows == Type::Unknown).then_some(Type::Unknown),
    }
}

fn calls_text_builtin(name: &str, items: &[SourceItem]) -> bool {
    let hides = |source: &SourceItem| matches!(&source.item.kind, ItemKind::Fn { name: own, .. } if own.text == name);
    matches!(builtins::kind_of(name), Some(Kind::Function(_, _, Gives::Text))) && !items.iter().any(hides)
}

impl Checker {
    pub(super) fn origin(&mut self, origin: &ast::Expr, span: Span) {
        self.only_once("`origin`", span);
        if let Some(earlier) = self.once.get("board").or(self.once.get("`input` block")).copied() {
            let problem = Problem::at(Code::Misplaced, span, "`origin` must stand before `input` and `board`");
            self.report(problem.label(earlier, "this comes first").help("move it to the top of the spec"));
        }
        match origin.kind {
            ExprKind::Int(origin @ (0 | 1)) => self.program.origin = origin,
            _ => self.report(
                Problem::at(Code::Syntax, origin.span, "the origin is 0 or 1")
                    .help("write `origin 0`; the default is 1"),
            ),
        }
    }

    pub(super) fn board(&mut self, source: &ast::BoardSource, clauses: &[BoardClause], span: Span) {
        self.context = Context::fixed("the board");
        let (source, tile) = match source {
            ast::BoardSource::Drawn(format, text) => (
                BoardSource::Drawn(*format, text.clone()),
                if *format == BoardFormat::Numbers { Type::Int } else { Type::Text },
            ),
            ast::BoardSource::Blank(rows, cols) => {
                let [rows, cols] = [rows, cols].map(|side| self.typed(side, &Type::Int, "a board's size"));
                (BoardSource::Blank(rows, cols), Type::Text)
            }
            ast::BoardSource::Computed(rows) => {
                let mut rows = self.value(rows);
                if tile_of_rows(&rows.ty).is_none() {
                    let help = "each row is a text, a list of tiles or a list of ints, as in `[\"S.\", \".G\"]`";
                    rows = self.invalid(mismatch(&rows, "`board =`", "a list of rows").help(help));
                }
                let tile = tile_of_rows(&rows.ty).filter(|tile| *tile != Type::Unknown);
                let tiles = self.tile_rules(clauses, tile);
                return self.declare_board(Board { source: BoardSource::Computed(rows), tiles, span });
            }
        };
        let tiles = self.tile_rules(clauses, Some(tile));
        self.declare_board(Board { source, tiles, span });
    }

    fn declare_board(&mut self, board: Board) {
        if self.only_once("board", board.span) {
            self.program.board = Some(board);
        }
    }

    /// The type of the tiles, if the board is computed.
    pub(super) fn computed_tile(&self) -> Option<Type> {
        let Board { source: BoardSource::Computed(_), tiles, .. } = self.program.board.as_ref()? else { return None };
        Some(if tiles.numbers { Type::Int } else { Type::Text })
    }

    /// Unless `tile` is given, the first clause says whether tiles are ints.
    pub(super) fn tile_rules(&mut self, clauses: &[BoardClause], mut tile: Option<Type>) -> TileRules {
        let mut rules = TileRules::default();
        for clause in clauses {
            let mut tiles = |checker: &mut Self, source: &ast::Expr, what: &str| {
                let expr = checker.value(source);
                let numbers = expr.ty == Type::Int || (expr.ty != Type::Unknown && expr.ty.holds(&Type::Int));
                let tile = tile.get_or_insert(if numbers { Type::Int } else { Type::Text });
                checker.expect_tiles(expr, tile, what)
            };
            let (what, option, value) = match clause {
                BoardClause::Of(source) => ("of", &mut rules.of, tiles(self, source, "`of`")),
                BoardClause::Border(source) => ("border", &mut rules.border, tiles(self, source, "`border`")),
                BoardClause::Pad(source) => ("pad", &mut rules.pad, tiles(self, source, "`pad`")),
                BoardClause::Once(source) => {
                    rules.once.push(tiles(self, source, "`once`"));
                    continue;
                }
                BoardClause::Count(source, amount) => {
                    rules.counts.push((tiles(self, source, "`count`"), self.amount(amount, "`count`")));
                    continue;
                }
                BoardClause::OfInt(span) => {
                    rules.any_int = true;
                    if tile.replace(Type::Int) == Some(Type::Text) {
                        self.report(
                            Problem::at(Code::Type, *span, "the tiles of this board are texts")
                                .help("list them in a text, as in `of \".#\"`"),
                        );
                    }
                    continue;
                }
            };
            let span = value.span;
            if option.replace(value).is_some() {
                self.report(
                    Problem::at(Code::Duplicate, span, format!("a board has at most one `{what}`"))
                        .help("merge the two"),
                );
            }
        }
        rules.numbers = tile == Some(Type::Int);
        rules
    }

    /// An int, or a range of them.
    pub(super) fn amount(&mut self, source: &ast::Expr, what: &str) -> Expr {
        let expr = self.value(source);
        if expr.ty == Type::Int || expr.ty.holds(&Type::Int) {
            return expr;
        }
        self.invalid(mismatch(&expr, what, "an int or a range").help("write `3`, or `1..9`"))
    }
}
