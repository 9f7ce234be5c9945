//! The `input` block.

use super::expectation::mismatch;
use super::input_block::Extent;
use super::program::{Board, BoardSource, Cases, InputBlock, InputItem, InputKind, TileRules};
use super::scope::Entity;
use super::{Checker, Context, Expr, Type};
use crate::diagnostic::{Code, Problem, Span};
use crate::language::syntax::ast::{self, InputEntry, InputLine, Name};

impl Checker {
    pub(super) fn input_block(&mut self, lines: &[InputLine], span: Span) {
        self.only_once("`input` block", span.part(0, "input".len()));
        self.context = Context::fixed("the `input` block");
        let mut block = InputBlock { cases: None, ignore: Vec::new(), ignore_others: None, lines: Vec::new(), span };
        block.lines = self.input_lines(lines, &mut block);
        if let Some(problem) = block.ignore_others.and_then(|span| self.obstacle_to_ignoring(&block, span)) {
            self.report(problem);
        }
        self.program.input = Some(block);
    }

    /// Why the tiles of the board cannot tell `ignore others` which lines to keep, if they cannot.
    fn obstacle_to_ignoring(&self, block: &InputBlock, span: Span) -> Option<Problem> {
        let problem = |why: &str| Problem::at(Code::Misplaced, span, format!("`ignore others` {why}"));
        let by_prefix = "to skip the lines that begin with some text, write `ignore \"TEXT\"`";
        let board = block.lines.iter().flatten().find(|item| matches!(item.kind, InputKind::Grid { input: None, .. }));
        let Some(InputItem { kind: InputKind::Grid { fenced, tiles, .. }, span: board }) = board else {
            return Some(problem("keeps the rows of a board, and this block reads no `board`").help(by_prefix));
        };
        if *fenced || tiles.numbers {
            let kind = if *fenced { "this one is fenced" } else { "this one holds numbers" };
            return Some(problem("needs a board of characters").label(*board, kind).help(by_prefix));
        }
        let Some(listed) = &tiles.of else {
            let problem = problem("cannot tell the rows of the board from other lines");
            return Some(
                problem.label(*board, "any tile may appear here").help("list the tiles, as in `board of \"#.\"`"),
            );
        };
        let varies = |tiles: &&Expr| {
            let reads = tiles.reads_through_constants(&self.program);
            !reads.inputs.is_empty() || reads.case || reads.board()
        };
        let varying = tiles.named().chain([listed]).find(varies)?;
        let problem = problem("must know the tiles before anything is read");
        Some(problem.label(varying.span, "these depend on the input").help("list every tile that any input may show"))
    }

    fn input_lines(&mut self, lines: &[InputLine], block: &mut InputBlock) -> Vec<Vec<InputItem>> {
        let mut checked = Vec::new();
        let mut follows_value = false;
        for line in lines {
            let mut items = Vec::new();
            for entry in line {
                if let Some(kind) = self.input_entry(entry, follows_value, block) {
                    follows_value = match kind {
                        InputKind::Int { .. }
                        | InputKind::Word { .. }
                        | InputKind::Text { .. }
                        | InputKind::Cell { .. } => true,
                        InputKind::Line { .. } | InputKind::Grid { .. } | InputKind::Repeat { .. } => false,
                        InputKind::Require { .. } => follows_value,
                    };
                    items.push(InputItem { kind, span: entry.span });
                }
            }
            if !items.is_empty() {
                checked.push(items);
            }
        }
        checked
    }

    fn declare_input(&mut self, name: &Name, ty: Type) -> usize {
        self.program.inputs.push((name.clone(), ty));
        self.declare(name, Entity::Input(self.program.inputs.len() - 1), false);
        self.program.inputs.len() - 1
    }

    /// `None` for an entry that is about the whole block. `follows_value` says that an int, a word or a cell of its own
    /// block is read just before it.
    fn input_entry(&mut self, entry: &InputEntry, follows_value: bool, block: &mut InputBlock) -> Option<InputKind> {
        use ast::InputKind as A;
        Some(match &entry.kind {
            A::Int(name) => InputKind::Int { input: self.declare_input(name, Type::Int), allowed: None },
            A::Among(name, source) if self.is_word_line(source) => {
                InputKind::Line { input: self.declare_input(name, Type::Text) }
            }
            A::Among(name, source) => self.among(name, source),
            A::Text { name, length, characters } => InputKind::Text {
                length: length.as_ref().map(|length| self.amount(length, "a text's length")),
                characters: characters.as_ref().map(|characters| self.typed(characters, &Type::Text, "`of`")),
                input: self.declare_input(name, Type::Text),
            },
            A::Cell(name, tiles) => {
                self.tile_type("`cell`", entry.span);
                InputKind::Cell {
                    tiles: tiles.as_ref().map(|tiles| self.tiles(tiles, "`on`")),
                    input: self.declare_input(name, Type::Cell),
                }
            }
            A::Grid { name, fenced, size, clauses } => {
                let size = size
                    .as_ref()
                    .map(|(rows, cols)| Box::new((self.amount(rows, "a size"), self.amount(cols, "a size"))));
                let tiles = self.tile_rules(clauses, fenced.then_some(Type::Text));
                let input = self.declare_grid(name.as_ref(), &tiles, entry.span);
                InputKind::Grid { input, fenced: *fenced, size, tiles: tiles.into() }
            }
            A::Repeat(count, lines) => {
                let extent = self.extent(count.as_ref(), follows_value);
                self.repeat(extent, lines, block)
            }
            A::IgnoreOthers => {
                block.ignore_others.get_or_insert(entry.span);
                return None;
            }
            A::Require(condition, reason) => InputKind::Require {
                condition: self.typed(condition, &Type::Bool, "`require`"),
                reason: reason.as_ref().map(|reason| self.typed(reason, &Type::Text, "the reason after `else`")),
            },
            A::Ignore(prefix) if prefix.text.is_empty() => {
                self.report(
                    Problem::at(Code::Misplaced, prefix.span, "this would ignore every line")
                        .help("give the text that comments begin with"),
                );
                return None;
            }
            A::Ignore(prefix) => {
                block.ignore.push(prefix.text.clone());
                return None;
            }
            A::CasesCounted(range) => {
                let cases = Cases::Counted(range.as_ref().map(|range| self.amount(range, "`cases counted`")));
                return self.cases(cases, entry.span, block);
            }
            A::CasesUntil(words) => {
                let words = words.as_ref().filter(|words| !words.text.trim().is_empty());
                return self.cases(
                    words.map_or(Cases::UntilEnd, |words| Cases::UntilWords(words.text.clone())),
                    entry.span,
                    block,
                );
            }
        })
    }

    fn cases(&mut self, cases: Cases, span: Span, block: &mut InputBlock) -> Option<InputKind> {
        let reads_first = !self.program.inputs.is_empty() || !self.scopes.locals.is_empty();
        let board_first = self.program.board.as_ref().is_some_and(|board| matches!(board.source, BoardSource::Input));
        if self.only_once("`cases`", span) && (reads_first || board_first) {
            self.report(
                Problem::at(Code::Misplaced, span, "`cases` must be first in the `input` block").help("move it up"),
            );
        }
        block.cases = Some((cases, span));
        None
    }

    fn among(&mut self, name: &Name, source: &ast::Expr) -> InputKind {
        let mut allowed = self.value(source);
        if allowed.ty.holds(&Type::Text) && !allowed.ty.holds(&Type::Int) {
            return InputKind::Word { input: self.declare_input(name, Type::Text), allowed };
        }
        if !allowed.ty.holds(&Type::Int) {
            let help = "write `1..9`, `int`, `text`, `line`, `text of \"ab\"`, `[\"N\", \"S\"]`, `cell` or `grid`";
            allowed = self.invalid(mismatch(&allowed, "an input", "a range, or a list of ints or words").help(help));
        }
        let ty = if allowed.ty == Type::Unknown { Type::Unknown } else { Type::Int };
        InputKind::Int { input: self.declare_input(name, ty), allowed: Some(allowed) }
    }

    fn declare_grid(&mut self, name: Option<&Name>, tiles: &TileRules, span: Span) -> Option<usize> {
        let tile = if tiles.numbers { Type::Int } else { Type::Text };
        if let Some(name) = name {
            return Some(self.declare_input(name, Type::Map(Type::Cell.into(), tile.into())));
        }
        if !self.scopes.locals.is_empty() {
            let problem = Problem::at(Code::Misplaced, span, "the board cannot be read inside `repeat`");
            self.report(problem.help("`cases` runs the spec on several boards, and `NAME: grid` reads another grid"));
        }
        if self.only_once("board", span) {
            self.program.board = Some(Board { source: BoardSource::Input, tiles: TileRules::default(), span });
            self.tile = Some(tile);
        }
        None
    }

    /// `line` is not reserved, so a declared name comes first.
    fn is_word_line(&mut self, source: &ast::Expr) -> bool {
        matches!(&source.kind, ast::ExprKind::Name(name) if name == "line") && self.scopes.find("line").is_none()
    }

    fn extent(&mut self, count: Option<&ast::Expr>, follows_value: bool) -> Extent {
        match count {
            None => Extent::Open,
            Some(count) if !self.is_word_line(count) => Extent::Counted(self.typed(count, &Type::Int, "`repeat`")),
            Some(_) if follows_value => Extent::SameLine,
            Some(_) => Extent::Line,
        }
    }

    fn repeat(&mut self, extent: Extent, lines: &[InputLine], block: &mut InputBlock) -> InputKind {
        let (lines, inner) = self.scoped(|checker| {
            let lines = crate::platform::with_stack(|| checker.input_lines(lines, block));
            let declared = checker.scopes.locals.last().expect("a scope is open").iter();
            let inner = declared
                .filter_map(|binding| if let Entity::Input(input) = binding.entity { Some(input) } else { None });
            (lines, inner.collect::<Vec<usize>>())
        });
        let mut collected = Vec::new();
        for input in inner {
            let (name, ty) = self.program.inputs[input].clone();
            collected.push((input, self.declare_input(&name, ty.list())));
        }
        InputKind::Repeat { extent, lines, collected }
    }
}
