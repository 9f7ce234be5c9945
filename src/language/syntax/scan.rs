//! A quick pass before the parser. It bounds the nesting, and finds what is left open, which a parser can only report
//! far from the cause.

use super::brackets::{Lexeme, OpenBracket, RAW_QUOTES, Scanner};
use crate::diagnostic::{Code, FileId, Problem, Result, Span};
use crate::limits;

pub(super) struct Scanned {
    pub depth: usize,
    /// The innermost bracket that is never closed, or is closed by another kind.
    pub unclosed: Option<OpenBracket>,
    /// A text or raw block that is wrong.
    pub bad_text: Option<Problem>,
}

pub(super) fn scan(file: FileId, text: &str) -> Result<Scanned> {
    let mut scanner = Scanner::new(text);
    let mut conditionals = Conditionals::default();
    let mut scanned = Scanned { depth: 0, unclosed: None, bad_text: None };
    while let Some((lexeme, range)) = scanner.next() {
        let span = Span::new(file, range.start, range.end);
        match lexeme {
            Lexeme::LineEnd => scanned.bad_text = unclosed_text(&scanner, file, &text[..range.start]),
            Lexeme::Escape => scanned.bad_text = bad_escape(text, span),
            Lexeme::RawBlock { closed } => scanned.bad_text = bad_raw_block(text, span, closed),
            Lexeme::Mismatch(open) => scanned.unclosed = scanned.unclosed.or(Some(open)),
            Lexeme::Comment | Lexeme::Word | Lexeme::Character => {}
        }
        if scanned.bad_text.is_some() {
            return Ok(scanned);
        }
        conditionals.note(lexeme, &text[range]);
        scanned.depth = scanned.depth.max(scanner.open.len() + conditionals.open);
        if scanned.depth > limits::NESTING {
            let message = format!("this is over the nesting limit of {} levels", limits::NESTING);
            return Err(Problem::at(Code::TooLarge, span, message).help("name the inner parts with `let` or `fn`"));
        }
    }
    scanned.bad_text = unclosed_text(&scanner, file, text);
    scanned.unclosed = scanned.unclosed.or(scanner.open.last().copied());
    Ok(scanned)
}

/// Counts the `if`s inside expressions, which nest without brackets.
#[derive(Default)]
struct Conditionals {
    /// How many still wait for their `else`.
    open: usize,
    /// Whether the last token was an operator, or a keyword that an operand follows.
    wants_operand: bool,
}

impl Conditionals {
    fn note(&mut self, lexeme: Lexeme, token: &str) {
        match (lexeme, token) {
            (Lexeme::LineEnd | Lexeme::Comment, _) | (_, " " | "\t") => return,
            (Lexeme::Word, "if") if self.wants_operand => self.open += 1,
            (Lexeme::Word, "else") => self.open = self.open.saturating_sub(1),
            _ => {}
        }
        self.wants_operand = "+-*/%<>=.".contains(token)
            || matches!(token, "if" | "then" | "not" | "and" | "or" | "in" | "on" | "otherwise");
    }
}

/// `before` is all that stands before the end of a line.
fn unclosed_text(scanner: &Scanner<'_>, file: FileId, before: &str) -> Option<Problem> {
    let position = scanner.open_text()?;
    let start = scanner.open[position].offset;
    let help = if before[start..].contains(['“', '”']) {
        "a curly quote does not close it: retype that as a plain `\"`"
    } else if position + 1 < scanner.open.len() {
        "a `{` in a text starts an expression; write `\\{` for the character"
    } else {
        "add the closing `\"` on the same line; several lines go between `\"\"\"`"
    };
    Some(Problem::at(Code::Unclosed, Span::new(file, start, before.len()), "this text is never closed").help(help))
}

fn bad_escape(text: &str, escape: Span) -> Option<Problem> {
    let escaped = text[escape.start as usize + 1..].chars().next();
    if matches!(escaped, Some('"' | '\\' | 'n' | 't' | '{' | '}')) {
        return None;
    }
    let span = escape.part(0, 1 + escaped.map_or(0, char::len_utf8));
    let problem = Problem::at(Code::Syntax, span, "this is not an escape");
    Some(problem.help(r#"write `\\` for a backslash; the escapes are \" \\ \n \t \{ \}"#))
}

fn bad_raw_block(text: &str, block: Span, closed: bool) -> Option<Problem> {
    let opening = block.part(0, RAW_QUOTES.len());
    let trailing = text[opening.end as usize..].lines().next().unwrap_or_default().trim();
    if !trailing.is_empty() && !trailing.starts_with("//") {
        let problem = Problem::at(Code::Syntax, opening, "a raw block starts on the line after its `\"\"\"`");
        return Some(problem.help("put the first line, and later the closing `\"\"\"`, on lines of their own"));
    }
    if !closed {
        let problem = Problem::at(Code::Unclosed, opening, "this raw block is never closed");
        return Some(problem.help("end it with `\"\"\"`, first on a line of its own"));
    }
    None
}
