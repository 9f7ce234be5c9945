//! Spaces, indentation, and the column of comments.

use unicode_width::UnicodeWidthStr;

use super::breaks::{Atom, Gap};
use crate::language::syntax::token::{Bracket, Token, TokenKind};

const INDENT: &str = "    ";
const QUOTES: &str = "\"\"\"";

#[derive(Default)]
struct CodeLine<'a> {
    code: String,
    /// With the spaces that were before it.
    comment: &'a str,
}

/// An open bracket, or the file.
#[derive(Clone, Copy)]
struct Enclosure {
    holds_statements: bool,
    /// Whether what it holds begins on the line of the bracket.
    hangs: bool,
    /// The indentation of what it holds.
    inner: usize,
}

const FILE: Enclosure = Enclosure { holds_statements: true, hangs: false, inner: 0 };

#[derive(Default)]
struct Printer<'a> {
    lines: Vec<CodeLine<'a>>,
    open: Vec<Enclosure>,
    /// Of the line being written. The lines of a raw block do not count.
    indentation: usize,
    previous: Option<TokenKind>,
}

pub(super) fn lay_out(atoms: &[Atom<'_>]) -> String {
    let mut printer = Printer::default();
    for atom in atoms {
        printer.write_comments(&atom.gap, printer.comment_indentation(atom.token));
        if let Some(token) = atom.token {
            printer.write_token(token, atom);
        }
    }
    printer.finish()
}

impl<'a> Printer<'a> {
    fn level(&self) -> Enclosure {
        self.open.last().copied().unwrap_or(FILE)
    }

    /// For a line that begins with `token`.
    fn indentation_of(&self, token: &Token) -> usize {
        let Enclosure { holds_statements, hangs, inner } = self.level();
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
        self.lines.push(CodeLine { code, comment: "" });
    }

    fn append(&mut self, text: &str) {
        if let Some(line) = self.lines.last_mut() {
            line.code.push_str(text);
        }
    }

    fn write_comments(&mut self, gap: &Gap<'a>, indentation: usize) {
        if let Some(line) = self.lines.last_mut() {
            line.comment = gap.trailing;
        }
        for line in &gap.lines {
            self.start_line(indentation, line);
        }
    }

    fn write_token(&mut self, token: &Token, atom: &Atom<'a>) {
        let text = match token.kind {
            TokenKind::Text => atom.text.to_owned(),
            TokenKind::RawBlock => QUOTES.to_owned(),
            _ => atom.text.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        if let (Some(TokenKind::Open(_)), Some(level)) = (self.previous, self.open.last_mut()) {
            level.hangs = !atom.gap.breaks;
        }
        if atom.gap.breaks {
            self.indentation = self.indentation_of(token);
            self.start_line(self.indentation, &text);
        } else {
            if self.previous.is_some_and(|previous| is_spaced(previous, token.kind)) {
                self.append(" ");
            }
            self.append(&text);
        }
        match token.kind {
            TokenKind::Open(bracket) => {
                let holds_statements = bracket == Bracket::Block;
                // A block lines up with its statement. One that is an argument lines up as any bracket does.
                let ends_statement = holds_statements && self.level().holds_statements;
                let outer = if ends_statement { self.level().inner } else { self.indentation };
                self.open.push(Enclosure { holds_statements, hangs: false, inner: outer + 1 });
            }
            TokenKind::Close(_) => {
                self.open.pop();
            }
            TokenKind::RawBlock => self.write_raw_lines(atom.text, self.indentation + usize::from(!atom.gap.breaks)),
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
        for line in lines {
            self.start_line(indentation, line.strip_prefix(old).unwrap_or_default());
        }
    }

    /// Comments that end neighbouring lines are lined up, if any of them was set off by more than one space.
    fn finish(self) -> String {
        let mut text = String::new();
        for run in self.lines.chunk_by(|above, below| !above.comment.is_empty() && !below.comment.is_empty()) {
            let is_table = run.iter().any(|line| line.comment.starts_with("  ") || line.comment.starts_with('\t'));
            let column = if is_table { run.iter().map(|line| line.code.width()).max().unwrap_or(0) } else { 0 };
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
