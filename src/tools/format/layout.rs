//! Spaces, indentation, and the column of comments.

use unicode_width::UnicodeWidthStr;

use super::breaks::{Gap, Piece};
use crate::language::syntax::token::{Bracket, Token, TokenKind};

const INDENT: &str = "    ";
const QUOTES: &str = "\"\"\"";

#[derive(Default)]
struct Line<'a> {
    code: String,
    /// With the spaces that were before it.
    comment: &'a str,
}

/// An open bracket, or the file.
#[derive(Clone, Copy)]
struct Level {
    holds_statements: bool,
    /// Whether what it holds begins on the line of the bracket.
    hangs: bool,
    /// The indentation of what it holds.
    inner: usize,
}

const FILE: Level = Level { holds_statements: true, hangs: false, inner: 0 };

#[derive(Default)]
struct Page<'a> {
    lines: Vec<Line<'a>>,
    open: Vec<Level>,
    /// Of the line being written. The lines of a raw block do not count.
    indentation: usize,
    previous: Option<TokenKind>,
}

pub(super) fn lay_out(pieces: &[Piece<'_>]) -> String {
    let mut page = Page::default();
    for piece in pieces {
        page.write_comments(&piece.gap, page.comment_indentation(piece.token));
        if let Some(token) = piece.token {
            page.write_token(token, piece);
        }
    }
    page.finish()
}

impl<'a> Page<'a> {
    fn level(&self) -> Level {
        self.open.last().copied().unwrap_or(FILE)
    }

    /// For a line that begins with `token`.
    fn indentation_of(&self, token: &Token) -> usize {
        let Level { holds_statements, hangs, inner } = self.level();
        let starts_element =
            token.kind == TokenKind::Clause || matches!(self.previous, Some(TokenKind::Open(_) | TokenKind::Comma));
        match token.kind {
            TokenKind::Close(_) => inner - 1,
            TokenKind::Else | TokenKind::Open(Bracket::Block) => inner,
            _ if token.starts_statement || self.previous == Some(TokenKind::Else) => inner,
            _ if (starts_element || hangs) && !holds_statements => inner,
            _ => inner + 1,
        }
    }

    fn comment_indentation(&self, next: Option<&Token>) -> usize {
        let next = next.filter(|token| !matches!(token.kind, TokenKind::Close(_)));
        next.map_or(self.level().inner, |token| self.indentation_of(token))
    }

    fn start_line(&mut self, indentation: usize, text: &str) {
        let code = if text.is_empty() { String::new() } else { INDENT.repeat(indentation) + text };
        self.lines.push(Line { code, comment: "" });
    }

    fn append(&mut self, text: &str) {
        self.lines.last_mut().into_iter().for_each(|line| line.code.push_str(text));
    }

    fn write_comments(&mut self, gap: &Gap<'a>, indentation: usize) {
        self.lines.last_mut().into_iter().for_each(|line| line.comment = gap.trailing);
        gap.lines.iter().for_each(|line| self.start_line(indentation, line));
    }

    fn write_token(&mut self, token: &Token, piece: &Piece<'a>) {
        let text = match token.kind {
            TokenKind::Text => piece.text.to_owned(),
            TokenKind::RawBlock => QUOTES.to_owned(),
            _ => piece.text.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        if let (Some(TokenKind::Open(_)), Some(level)) = (self.previous, self.open.last_mut()) {
            level.hangs = !piece.gap.breaks;
        }
        if piece.gap.breaks {
            self.indentation = self.indentation_of(token);
            self.start_line(self.indentation, &text);
        } else {
            self.append(if self.previous.is_some_and(|previous| is_spaced(previous, token.kind)) { " " } else { "" });
            self.append(&text);
        }
        match token.kind {
            TokenKind::Open(bracket) => {
                let holds_statements = bracket == Bracket::Block;
                let outer = if holds_statements { self.level().inner } else { self.indentation };
                self.open.push(Level { holds_statements, hangs: false, inner: outer + 1 });
            }
            TokenKind::Close(_) => drop(self.open.pop()),
            TokenKind::RawBlock => self.write_raw_lines(piece.text, self.indentation + usize::from(!piece.gap.breaks)),
            _ => {}
        }
        self.previous = Some(token.kind);
    }

    /// Moves the lines and the closing quotes together, which leaves the block's text as it was.
    fn write_raw_lines(&mut self, block: &str, indentation: usize) {
        let mut lines = block.split('\n');
        let comment = lines.next().unwrap_or_default()[QUOTES.len()..].trim();
        if !comment.is_empty() {
            self.append(&format!(" {comment}"));
        }
        let old = lines.clone().next_back().unwrap_or_default().trim_end_matches('"');
        lines.for_each(|line| self.start_line(indentation, line.strip_prefix(old).unwrap_or_default()));
    }

    /// Comments that end neighbouring lines are lined up, if any of them was set off by more than one space.
    fn finish(self) -> String {
        let mut text = String::new();
        for run in self.lines.chunk_by(|above, below| !above.comment.is_empty() && !below.comment.is_empty()) {
            let is_table = run.iter().any(|line| line.comment.starts_with("  ") || line.comment.starts_with('\t'));
            let column = run.iter().filter(|_| is_table).map(|line| line.code.width()).max().unwrap_or(0);
            for line in run {
                text.push_str(&line.code);
                if !line.comment.is_empty() {
                    text.push_str(&" ".repeat(column.saturating_sub(line.code.width()) + 1));
                    text.push_str(line.comment.trim_start());
                }
                text.push('\n');
            }
        }
        text
    }
}

fn is_spaced(left: TokenKind, right: TokenKind) -> bool {
    use TokenKind as T;
    let clings_right = matches!(left, T::Dots | T::Negation | T::Open(Bracket::Suffix | Bracket::Value));
    let clings_left = matches!(right, T::Dots | T::Comma | T::Colon | T::Semicolon)
        || matches!(right, T::Open(Bracket::Suffix) | T::Close(Bracket::Suffix | Bracket::Value));
    !clings_right && !clings_left
}
