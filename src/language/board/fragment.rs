//! A line, a word or a character of a drawing or an input.

use crate::diagnostic::{Code, Problem, Result, Span, describe_char};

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

    pub fn int(self) -> Result<i64> {
        self.text.parse().map_err(|error: std::num::ParseIntError| {
            let too_big =
                matches!(error.kind(), std::num::IntErrorKind::PosOverflow | std::num::IntErrorKind::NegOverflow);
            let found = crate::diagnostic::shorten(self.text, 30);
            let message = if too_big {
                format!("`{found}` does not fit in 64 bits")
            } else {
                format!("expected an int, found `{found}`")
            };
            let help = match self.text {
                text if text.contains(';') => Some("spaces or commas stand between ints, not semicolons"),
                text if !too_big && text.parse::<f64>().is_ok_and(f64::is_finite) => {
                    Some("an int is written in plain digits, with no point or exponent")
                }
                _ => None,
            };
            self.odd_character().unwrap_or_else(|| Problem::at(Code::Input, self.span, message).maybe_help(help))
        })
    }

    /// Names the first character that a word processor or a web page put in place of a plain one.
    pub fn odd_character(self) -> Option<Problem> {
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
