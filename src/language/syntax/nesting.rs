//! What is open at some point of a spec that is still being typed, and so may not parse.

use super::brackets::{Lexeme, OpenBracket, Scanner};
use super::{STATEMENT_WORDS, first_word};

/// What is open at the end of a text.
#[derive(Debug, Default)]
pub(crate) struct Nesting {
    /// Outermost first.
    pub open: Vec<OpenBracket>,
    in_raw_block: bool,
    /// Where the last line's comment begins.
    pub comment: Option<usize>,
    /// Where the lines that begin a top-level statement are. Each forgets the brackets left open above it.
    pub items: Vec<usize>,
}

impl Nesting {
    pub fn after(text: &str) -> Self {
        let mut nesting = Self::default();
        let mut scanner = Scanner::new(text);
        nesting.begin_line(&mut scanner, text, 0);
        while let Some((lexeme, range)) = scanner.next() {
            match lexeme {
                Lexeme::LineEnd => nesting.begin_line(&mut scanner, text, range.end),
                Lexeme::Comment => nesting.comment = Some(range.start),
                Lexeme::RawBlock { closed } => {
                    nesting.in_raw_block = !closed;
                    if text[range].contains('\n') {
                        end_text(&mut scanner);
                    }
                }
                Lexeme::Escape | Lexeme::Mismatch(_) | Lexeme::Word | Lexeme::Character => {}
            }
        }
        Self { open: scanner.open, ..nesting }
    }

    pub fn in_text(&self) -> bool {
        self.open.last().is_some_and(OpenBracket::is_quote)
    }

    pub fn in_code(&self) -> bool {
        !self.in_raw_block && !self.in_text() && self.comment.is_none()
    }

    /// Where the last top-level statement begins.
    pub fn item_start(&self) -> usize {
        self.items.last().copied().unwrap_or(0)
    }

    /// What closes all that is open, innermost first.
    pub fn closers(&self) -> String {
        self.open.iter().rev().map(OpenBracket::closer).collect()
    }

    fn begin_line(&mut self, scanner: &mut Scanner<'_>, text: &str, start: usize) {
        self.comment = None;
        end_text(scanner);
        let line = text[start..].lines().next().unwrap_or_default();
        if begins_item(line, !scanner.open.is_empty()) {
            scanner.open.clear();
            self.items.push(start);
        }
    }
}

/// Most words that begin a top-level statement can be names too, so what follows the word counts.
fn begins_item(line: &str, in_brackets: bool) -> bool {
    let word = first_word(line);
    let Some(rest) = line.strip_prefix(word).filter(|_| STATEMENT_WORDS.contains(&word)) else { return false };
    match word {
        "let" | "print" | "require" | "if" | "for" | "board" => !in_brackets,
        "start" | "draw" => rest.trim_start().starts_with('{'),
        _ => {
            let follows_name = ["=", "+", "-=", "*", ":", ",", ".", ")", "]"];
            let is_name = follows_name.iter().any(|mark| rest.trim_start().starts_with(mark));
            !(is_name || (in_brackets && rest.starts_with(['(', '['])))
        }
    }
}

/// A text cannot go on past its line.
pub(super) fn end_text(scanner: &mut Scanner<'_>) {
    if let Some(position) = scanner.open_text() {
        scanner.open.truncate(position);
    }
}

#[cfg(test)]
mod tests {
    use super::Nesting;

    #[test]
    fn closes_what_is_open() {
        for (text, closers) in [
            ("move go { f([1, \"a{g(", ")}\"])}"),
            ("move go { f(\"(\\\"\") // (", "}"),
            ("move go { label = \"open\n", "}"),
            ("move go { f(\ngoal (", ")"),
            ("move go { f(\nstart { g(", ")}"),
            ("move go {\nstart = 1\ndraw(me)\nopponent += d\nopponent[0] = f(", ")}"),
            ("input {\nstart: cell\nopponent: [", "]}"),
            ("print f(\"\"\"\n(\n\"\"\", [", "])"),
        ] {
            assert_eq!(Nesting::after(text).closers(), closers, "{text}");
        }
    }

    #[test]
    fn tells_code_from_texts_and_comments() {
        assert!(Nesting::after("// note\nprint \"{").in_code());
        for text in ["print \"a", "print 1 // a", "board \"\"\"\n#"] {
            assert!(!Nesting::after(text).in_code(), "{text}");
        }
    }
}
