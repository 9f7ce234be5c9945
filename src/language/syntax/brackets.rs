//! The scanner that follows brackets, texts and comments through any text, whether or not it parses.

use std::ops::Range;

pub(super) const RAW_QUOTES: &str = "\"\"\"";

/// A bracket or a quote that has not been closed yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenBracket {
    pub character: u8,
    pub offset: usize,
    /// How many commas stand directly inside it.
    pub commas: usize,
    /// Where what follows the last of them begins, or else what follows the bracket.
    pub last_part: usize,
}

impl OpenBracket {
    pub fn is_quote(&self) -> bool {
        self.character == b'"'
    }

    pub fn closer(&self) -> char {
        match self.character {
            b'(' => ')',
            b'[' => ']',
            b'{' => '}',
            quote => quote.into(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Lexeme {
    LineEnd,
    Comment,
    /// With its quotes. One that is never closed takes the rest of the text.
    RawBlock {
        closed: bool,
    },
    /// A backslash in a text, with the next character on its line.
    Escape,
    /// A closing bracket of another kind than the one that it closed.
    Mismatch(OpenBracket),
    /// A word in code.
    Word,
    /// Any other character.
    Character,
}

/// Gives each lexeme with its place. It refuses nothing: what is a mistake is for its user to say.
pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// Outermost first.
    pub open: Vec<OpenBracket>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, open: Vec::new() }
    }

    /// The position in `open` of the outermost text.
    pub fn open_text(&self) -> Option<usize> {
        self.open.iter().position(OpenBracket::is_quote)
    }

    fn push(&mut self, character: u8) {
        self.open.push(OpenBracket { character, offset: self.at, commas: 0, last_part: self.at + 1 });
    }

    /// The lexeme that `rest` begins with, and its length.
    fn in_text(&mut self, first: char, rest: &str) -> (Lexeme, usize) {
        match first {
            '\\' => {
                let escaped = rest[1..].chars().next().filter(|escaped| *escaped != '\n');
                return (Lexeme::Escape, 1 + escaped.map_or(0, char::len_utf8));
            }
            '"' => {
                self.open.pop();
            }
            '{' => self.push(b'{'),
            _ => {}
        }
        (Lexeme::Character, first.len_utf8())
    }

    /// The lexeme that `rest` begins with, and its length.
    fn in_code(&mut self, first: char, rest: &str) -> (Lexeme, usize) {
        match first {
            '/' if rest.starts_with("//") => return (Lexeme::Comment, rest.find('\n').unwrap_or(rest.len())),
            '"' if rest.starts_with(RAW_QUOTES) => return raw_block(rest),
            'a'..='z' | 'A'..='Z' => {
                return (Lexeme::Word, rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
            }
            '"' | '(' | '[' | '{' => self.push(first as u8),
            ')' | ']' | '}' => {
                if let Some(open) = self.open.pop()
                    && open.closer() != first
                {
                    return (Lexeme::Mismatch(open), 1);
                }
            }
            ',' if let Some(open) = self.open.last_mut() => {
                open.commas += 1;
                open.last_part = self.at + 1;
            }
            _ => {}
        }
        (Lexeme::Character, first.len_utf8())
    }
}

impl Iterator for Scanner<'_> {
    type Item = (Lexeme, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.at;
        let rest = &self.text[start..];
        let (lexeme, length) = match rest.chars().next()? {
            '\n' => (Lexeme::LineEnd, 1),
            first if self.open.last().is_some_and(OpenBracket::is_quote) => self.in_text(first, rest),
            first => self.in_code(first, rest),
        };
        self.at += length;
        Some((lexeme, start..self.at))
    }
}

/// It ends at the first later line that begins with its quotes.
fn raw_block(rest: &str) -> (Lexeme, usize) {
    for (line_end, _) in rest.match_indices('\n') {
        if let Some(after) = rest[line_end + 1..].trim_start_matches([' ', '\t']).strip_prefix(RAW_QUOTES) {
            return (Lexeme::RawBlock { closed: true }, rest.len() - after.len());
        }
    }
    (Lexeme::RawBlock { closed: false }, rest.len())
}
