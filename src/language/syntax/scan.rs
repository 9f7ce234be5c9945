//! A quick pass before the parser. It bounds the nesting, and finds what is left open, which a parser can only report
//! far from the cause.

use crate::diagnostic::{Code, FileId, Problem, Result, Span};
use crate::limits;

pub(super) struct Scanned {
    pub depth: usize,
    /// The innermost bracket that is never closed, or is closed by another kind.
    pub unclosed: Option<usize>,
    /// A text or raw block that is wrong.
    pub bad_text: Option<Problem>,
}

pub(super) fn scan(file: FileId, text: &str) -> Result<Scanned> {
    let mut scanner = Scanner { file, text, at: 0, open: Vec::new(), conditions: 0, wants_operand: false };
    let mut scanned = Scanned { depth: 0, unclosed: None, bad_text: None };
    while scanner.at < text.len() {
        let start = scanner.at;
        if let Err(problem) = scanner.advance(&mut scanned.unclosed) {
            scanned.bad_text = Some(problem);
            return Ok(scanned);
        }
        scanned.depth = scanned.depth.max(scanner.open.len() + scanner.conditions);
        if scanned.depth > limits::NESTING {
            let message = format!("this is over the nesting limit of {} levels", limits::NESTING);
            let problem = Problem::at(Code::TooLarge, Span::new(file, start, scanner.at), message);
            return Err(problem.help("name the inner parts with `let` or `fn`"));
        }
    }
    scanned.bad_text = scanner.unclosed_text();
    scanned.unclosed = scanned.unclosed.or(scanner.open.last().map(|open| open.1));
    Ok(scanned)
}

struct Scanner<'a> {
    file: FileId,
    text: &'a str,
    at: usize,
    /// Open brackets and quotes, and where they are.
    open: Vec<(u8, usize)>,
    /// How many `if`s inside expressions still wait for their `else`: those nest without brackets.
    conditions: usize,
    /// Whether the last token was an operator, or a keyword that an operand follows.
    wants_operand: bool,
}

impl Scanner<'_> {
    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start, end)
    }

    fn line_end(&self) -> usize {
        self.text[self.at..].find('\n').map_or(self.text.len(), |length| self.at + length)
    }

    fn advance(&mut self, unclosed: &mut Option<usize>) -> Result<()> {
        let rest = &self.text[self.at..];
        let in_text = self.open.last().is_some_and(|open| open.0 == b'"');
        let mut length = rest.chars().next().map_or(1, char::len_utf8);
        match rest.as_bytes()[0] {
            b'\n' => self.unclosed_text().map_or(Ok(()), Err)?,
            b'"' if in_text => drop(self.open.pop()),
            b'\\' if in_text => length = self.escape(rest)?,
            b'{' if in_text => self.open.push((b'{', self.at)),
            _ if in_text => {}
            b'/' if rest.starts_with("//") => length = self.line_end() - self.at,
            b'"' if rest.starts_with("\"\"\"") => length = self.raw_block(rest)?,
            byte @ (b'"' | b'(' | b'[' | b'{') => self.open.push((byte, self.at)),
            byte @ (b')' | b']' | b'}') => {
                let opener = if byte == b')' { b'(' } else { byte - 2 };
                if let Some((_, start)) = self.open.pop().filter(|open| open.0 != opener) {
                    unclosed.get_or_insert(start);
                }
            }
            byte if byte.is_ascii_alphabetic() => {
                length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
                self.word(&rest[..length]);
            }
            _ => {}
        }
        if !rest.starts_with([' ', '\t', '\n']) && !rest.starts_with("//") {
            let token = &rest[..length];
            self.wants_operand = "+-*/%<>=.".contains(token)
                || matches!(token, "if" | "then" | "not" | "and" | "or" | "in" | "on" | "otherwise");
        }
        self.at += length;
        Ok(())
    }

    fn word(&mut self, word: &str) {
        match word {
            "if" if self.wants_operand => self.conditions += 1,
            "else" => self.conditions = self.conditions.saturating_sub(1),
            _ => {}
        }
    }

    fn unclosed_text(&self) -> Option<Problem> {
        let position = self.open.iter().position(|open| open.0 == b'"')?;
        let start = self.open[position].1;
        let help = if self.text[start..self.at].contains(['“', '”']) {
            "a curly quote does not close it: retype that as a plain `\"`"
        } else if position + 1 < self.open.len() {
            "a `{` in a text starts an expression; write `\\{` for the character"
        } else {
            "add the closing `\"` on the same line; several lines go between `\"\"\"`"
        };
        Some(Problem::at(Code::Unclosed, self.span(start, self.at), "this text is never closed").help(help))
    }

    fn escape(&self, rest: &str) -> Result<usize> {
        match rest[1..].chars().next() {
            Some('"' | '\\' | 'n' | 't' | '{' | '}') => Ok(2),
            other => {
                let span = self.span(self.at, self.at + 1 + other.map_or(0, char::len_utf8));
                Err(Problem::at(Code::Syntax, span, "this is not an escape")
                    .help(r#"write `\\` for a backslash; the escapes are \" \\ \n \t \{ \}"#))
            }
        }
    }

    fn raw_block(&self, rest: &str) -> Result<usize> {
        let opening = self.span(self.at, self.at + 3);
        let mut lines = rest.split_inclusive('\n');
        let first = lines.next().unwrap_or_default();
        let trailing = first[3..].trim();
        if !trailing.is_empty() && !trailing.starts_with("//") {
            let problem = Problem::at(Code::Syntax, opening, "a raw block starts on the line after its `\"\"\"`");
            return Err(problem.help("put the first line, and later the closing `\"\"\"`, on lines of their own"));
        }
        let mut length = first.len();
        for line in lines {
            let content = line.trim_start_matches([' ', '\t']);
            if content.starts_with("\"\"\"") {
                return Ok(length + line.len() - content.len() + 3);
            }
            length += line.len();
        }
        Err(Problem::at(Code::Unclosed, opening, "this raw block is never closed")
            .help("end it with `\"\"\"`, first on a line of its own"))
    }
}
