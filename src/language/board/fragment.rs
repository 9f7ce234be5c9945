//! A line, a word or a character of a drawing or an input.

use crate::diagnostic::{Code, Problem, Span, describe_char};

/// Some text of a file, and where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fragment<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Fragment<'a> {
    /// `part` must be a slice of `self.text`.
    pub fn slice(self, part: &'a str) -> Self {
        let offset = part.as_ptr() as usize - self.text.as_ptr() as usize;
        // A text with escapes is not in its file byte for byte.
        let exact = self.span.range().len() == self.text.len();
        Self { text: part, span: if exact { self.span.part(offset, part.len()) } else { self.span } }
    }

    pub fn characters(self) -> impl Iterator<Item = Self> {
        self.text.char_indices().map(move |(at, c)| self.slice(&self.text[at..at + c.len_utf8()]))
    }

    pub fn words(self) -> impl Iterator<Item = Self> {
        let words = self.text.split(is_separator).map(|word| word.trim_matches(['"', '\'']));
        words.filter(|word| !word.is_empty()).map(move |word| self.slice(word))
    }

    /// The tile that this shows. It is not empty.
    pub fn first(self) -> char {
        self.text.chars().next().unwrap_or(' ')
    }

    /// Names the first character that a word processor or a web page put in place of a plain one.
    pub fn odd_character(self) -> Option<Problem> {
        if self.text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return None;
        }
        self.characters().find_map(|character| {
            let c = character.text.chars().next()?;
            let (name, help) = describe_char(c)?;
            Some(
                Problem::at(Code::StrayCharacter, character.span, format!("this is {name} (U+{:04X})", c as u32))
                    .help(help),
            )
        })
    }
}

/// Whether this stands between the ints and words of an input.
pub(crate) fn is_separator(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | ',' | '[' | ']' | '(' | ')' | '{' | '}')
}
