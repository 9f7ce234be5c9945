//! What is open at some point of a spec that is still being typed, and so may not parse.

use super::text::first_word;
use crate::language::syntax::STATEMENT_WORDS;

pub(super) struct Open {
    /// A bracket or a quote.
    pub character: u8,
    pub offset: usize,
    pub commas: usize,
}

/// The state at the end of a text.
#[derive(Default)]
pub(super) struct Lexer {
    pub open: Vec<Open>,
    pub in_raw_block: bool,
    /// Where the last line's comment begins.
    pub comment: Option<usize>,
    /// Where the lines that begin a top-level statement are. Each forgets the brackets left open above it.
    pub items: Vec<usize>,
}

impl Lexer {
    pub fn after(text: &str) -> Self {
        let (mut lexer, mut start) = (Self::default(), 0);
        for line in text.split('\n') {
            lexer.read_line(line, start);
            start += line.len() + 1;
        }
        lexer
    }

    pub fn in_text(&self) -> bool {
        self.open.last().is_some_and(|open| open.character == b'"')
    }

    pub fn in_code(&self) -> bool {
        !self.in_raw_block && !self.in_text() && self.comment.is_none()
    }

    pub fn item_start(&self) -> usize {
        self.items.last().copied().unwrap_or(0)
    }

    fn begins_item(&self, line: &str) -> bool {
        let word = first_word(line);
        let may_be_inner = matches!(word, "let" | "print" | "require" | "if" | "for" | "board");
        STATEMENT_WORDS.contains(&word) && line.starts_with(word) && (self.open.is_empty() || !may_be_inner)
    }

    fn read_line(&mut self, line: &str, start: usize) {
        self.comment = None;
        // A text cannot go on past its line.
        self.open.truncate(self.open.iter().position(|open| open.character == b'"').unwrap_or(usize::MAX));
        let mut at = 0;
        if self.in_raw_block {
            let Some(rest) = line.trim_start().strip_prefix("\"\"\"") else { return };
            (self.in_raw_block, at) = (false, line.len() - rest.len());
        } else if self.begins_item(line) {
            self.open.clear();
            self.items.push(start);
        }
        while let Some(rest @ [character, ..]) = line.as_bytes().get(at..) {
            let opened = Open { character: *character, offset: start + at, commas: 0 };
            match (self.in_text(), rest) {
                (true, [b'\\', ..]) => at += 1,
                (true, [b'"', ..]) | (false, [b')' | b']' | b'}', ..]) => drop(self.open.pop()),
                (false, [b'/', b'/', ..]) => return self.comment = Some(start + at),
                (false, [b'"', b'"', b'"', ..]) => return self.in_raw_block = true,
                (_, [b'{', ..]) | (false, [b'"' | b'(' | b'[', ..]) => self.open.push(opened),
                (false, [b',', ..]) => self.open.last_mut().into_iter().for_each(|open| open.commas += 1),
                _ => {}
            }
            at += 1;
        }
    }
}

/// What closes these, innermost first.
pub(super) fn closers(text: &str) -> String {
    let closer = |open: &Open| match open.character {
        b'(' => ')',
        b'[' => ']',
        b'{' => '}',
        _ => '"',
    };
    Lexer::after(text).open.iter().rev().map(closer).collect()
}
