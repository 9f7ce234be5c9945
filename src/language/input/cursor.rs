//! A place in the input, from which words and lines are taken.

use memchr::memchr;

use super::name::{begins_name, is_in_name};
use super::pasted::RESOLVED_QUOTE;
use super::shape::InputToken;
use crate::diagnostic::{FileId, Span, line_start};
use crate::language::board::{Fragment, is_separator};

#[derive(Clone)]
pub(super) struct InputCursor<'a> {
    /// Cut short while a bracketed list, or the line of a `repeat line`, is read.
    text: &'a str,
    /// The input as it was pasted, with the labels that `text` may have lost.
    pasted: &'a str,
    at: usize,
    /// Brackets and commas that the spec reads as tiles or in words.
    symbols: &'a str,
    /// After one, no list's end is looked for, as each search could run to the end of the input.
    pub has_unclosed_list: bool,
    /// Whether `text` ends with the line of a `repeat line`.
    pub is_within_line: bool,
    /// A `repeat line` that found nothing left of its line, and may have been meant for the next.
    pub idle_repeat: Option<Span>,
    /// In a sketch, what is written for a tile or a value that is left free.
    pub free_mark: Option<char>,
}

pub(super) fn is_blank(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' ' | b'\t'))
}

fn is_space_or_line_end(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n')
}

impl<'a> InputCursor<'a> {
    pub fn new(text: &'a str, pasted: &'a str, symbols: &'a str, free_mark: Option<char>) -> Self {
        // The end-of-file mark that DOS tools leave.
        let text = text.strip_suffix('\x1a').unwrap_or(text);
        Self {
            text,
            pasted,
            at: 0,
            symbols,
            has_unclosed_list: false,
            is_within_line: false,
            idle_repeat: None,
            free_mark,
        }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn between(&self, start: usize, end: usize) -> Fragment<'a> {
        Fragment { text: &self.text[start..end], span: Span::new(FileId::INPUT, start, end) }
    }

    pub fn remainder(&self) -> Fragment<'a> {
        self.between(self.at, self.text.len())
    }

    /// Whether anything has been taken out of the input.
    pub fn is_stripped(&self) -> bool {
        self.text.as_ptr() != self.pasted.as_ptr()
    }

    /// Whether the list that is next is Ruby's list of unquoted words.
    pub fn is_at_word_list(&self) -> bool {
        self.is_stripped() && self.pasted.as_bytes()[..self.at].ends_with(b"%w")
    }

    pub fn has_new_brackets(&self, line: Fragment<'_>) -> bool {
        let pasted = &self.pasted.as_bytes()[line.span.range()];
        self.is_stripped()
            && line.text.bytes().zip(pasted).any(|(own, pasted)| own != *pasted && matches!(own, b'[' | b']'))
    }

    /// The last word before `value`, which is its label if it has one, and whether a colon follows it.
    pub fn label_of(&self, value: Span) -> (&'a str, bool) {
        let before = self.pasted.get(..value.start as usize).unwrap_or_default();
        let name = before.trim_end_matches([' ', ':', '=', '"', '\'', '[', '(']);
        let start = name.trim_end_matches(is_in_name).len();
        (&name[start..], before[name.len()..].contains(':'))
    }

    /// The line on which `place` begins, as it was pasted.
    pub fn pasted_line(&self, place: Span) -> Option<&'a str> {
        let before = self.pasted.get(..place.start as usize)?;
        self.pasted[line_start(before, before.len())..].lines().next()
    }

    /// Whether `value` is the first in a list of lists.
    pub fn begins_table(&self, value: Span) -> bool {
        let before = self.text.get(..value.start as usize).unwrap_or_default();
        before.trim_end().strip_suffix('[').is_some_and(|outer| outer.trim_end().ends_with('['))
    }

    pub fn has_symbols(&self) -> bool {
        !self.symbols.is_empty()
    }

    /// A cursor over what has been taken since `start`, unless its brackets may be parts of words.
    pub fn since(&self, start: usize) -> Option<Self> {
        (!self.has_symbols()).then(|| Self { text: &self.text[..self.at], at: start, ..*self })
    }

    /// Whether the word that was taken last stood in quotes.
    pub fn was_quoted(&self, word: Fragment<'_>) -> bool {
        self.at > word.span.end as usize
    }

    /// The next bracket or word.
    pub fn token(&mut self) -> Option<InputToken<'a>> {
        self.skip(|c| matches!(c, ' ' | '\t' | '\n' | ','));
        if self.skip_name() {
            self.skip(char::is_whitespace);
        }
        let token = match self.rest().bytes().next()? {
            b'[' | b'{' | b'(' => InputToken::Open,
            b']' | b'}' | b')' => InputToken::Close,
            _ => return self.word(|_| false).map(InputToken::Word),
        };
        self.at += 1;
        Some(token)
    }

    pub fn seek(&mut self, position: usize) {
        self.at = position;
    }

    /// Where the last thing in the input ends.
    pub fn end_span(&self) -> Span {
        let end = self.text.trim_end().len();
        Span::new(FileId::INPUT, end, end)
    }

    pub fn skip(&mut self, skipped: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(skipped).len();
    }

    /// Skips a `name =`, if one is next.
    pub fn skip_name(&mut self) -> bool {
        let rest = self.rest();
        if !rest.starts_with(begins_name) {
            return false;
        }
        let after = rest.trim_start_matches(is_in_name).trim_start_matches([' ', '\t']).strip_prefix('=');
        let Some(after) = after else { return false };
        self.at = self.text.len() - after.len();
        true
    }

    pub fn is_finished(&self) -> bool {
        self.rest().chars().all(|c| is_separator(c) && !self.symbols.contains(c))
    }

    /// The first word that has not been read.
    pub fn left_over(&mut self) -> Option<Fragment<'a>> {
        let symbols = self.symbols;
        self.word(|c| symbols.contains(c) || c == '=')
    }

    /// The next int or word, without its quotes. Characters that are `wanted` separate nothing.
    #[inline]
    pub fn word(&mut self, wanted: impl Fn(char) -> bool) -> Option<Fragment<'a>> {
        let separates = |c: char| is_separator(c) && (c.is_whitespace() || !wanted(c));
        // A comma that ends the value before begins no word.
        if self.rest().starts_with(',') && !self.is_at_line_start() {
            self.at += 1;
        }
        self.skip(separates);
        if !wanted('=') && self.skip_name() {
            self.skip(separates);
        }
        let start = self.at;
        let rest = self.rest();
        let first = rest.chars().next()?;
        if matches!(first, '"' | '\'' | RESOLVED_QUOTE)
            && !wanted(first)
            && let Some(length) = rest[1..].find([first, '\n']).filter(|length| rest[1 + length..].starts_with(first))
        {
            self.at += length + 2;
            return Some(self.between(start + 1, start + 1 + length));
        }
        self.at += rest.find(separates).unwrap_or(rest.len());
        Some(self.between(start, self.at))
    }

    /// Takes a small int that has one space before it and a space or line end after it. Big boards are mostly those.
    #[inline]
    pub fn plain_int(&mut self) -> Option<i64> {
        self.rest().starts_with(' ').then(|| self.next_plain_int())?.map(|(int, _)| int)
    }

    /// The same, where it may also begin the next line. With its place.
    #[inline]
    pub fn next_plain_int(&mut self) -> Option<(i64, Span)> {
        let [b' ' | b'\n', rest @ ..] = &self.text.as_bytes()[self.at..] else { return None };
        let digits = rest.iter().take(18).take_while(|byte| byte.is_ascii_digit()).count();
        if digits == 0 || !matches!(rest.get(digits), Some(b' ' | b'\n')) {
            return None;
        }
        self.at += 1 + digits;
        let int = rest[..digits].iter().fold(0, |int, digit| 10 * int + i64::from(digit - b'0'));
        Some((int, Span::new(FileId::INPUT, self.at - digits, self.at)))
    }

    /// The rest of the line, without its end.
    pub fn line(&mut self) -> Option<Fragment<'a>> {
        let start = self.at;
        let rest = self.rest();
        let length = memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        self.at = self.text.len().min(start + length + 1);
        (!rest.is_empty()).then(|| self.between(start, start + length))
    }

    /// What `line` reads: the rest of this line, or else the next that is not blank, without the spaces around it.
    pub fn filled_line(&mut self) -> Option<Fragment<'a>> {
        self.skip(is_space_or_line_end);
        self.line().map(|line| line.slice(line.text.trim_end_matches(is_space_or_line_end)))
    }

    /// Whether `line` would read anything.
    pub fn has_filled_line(&self) -> bool {
        !self.rest().chars().all(is_space_or_line_end)
    }

    /// A cursor that ends with `line`, which this one has taken.
    pub fn within(&self, line: Fragment<'_>) -> Self {
        let text = &self.text[..line.span.end as usize];
        Self { text, at: line.span.start as usize, is_within_line: true, ..*self }
    }

    /// Skips the commas and closing brackets that the value before has left on its line.
    pub fn skip_closers(&mut self) {
        let symbols = self.symbols;
        if !self.is_at_line_start() {
            self.skip(|c| matches!(c, ' ' | '\t' | ',' | ']' | ')' | '}') && !symbols.contains(c));
        }
    }

    pub fn is_at_line_start(&self) -> bool {
        self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n'
    }

    /// Moves to the next line if only separators are left of a line that has been begun.
    pub fn finish_line(&mut self) {
        let left = self.rest().trim_start_matches(|c: char| c != '\n' && is_separator(c));
        if !self.is_at_line_start() && (left.is_empty() || left.starts_with('\n')) {
            self.line();
        }
    }

    /// Takes the next line, if it is one that `test` accepts.
    pub fn line_if(&mut self, test: impl Fn(&str) -> bool) -> Option<Fragment<'a>> {
        let mut ahead = self.clone();
        let line = ahead.line().filter(|line| test(line.text))?;
        *self = ahead;
        Some(line)
    }

    /// Whether the rest of the line is blank. A long line is not read to its end.
    pub fn is_at_blank(&self) -> bool {
        self.rest().trim_start_matches([' ', '\t']).bytes().next().is_none_or(|byte| byte == b'\n')
    }

    /// Takes a blank line, if one is next.
    pub fn take_blank_line(&mut self) -> bool {
        self.finish_line();
        self.is_at_line_start() && self.is_at_blank() && self.line().is_some()
    }

    /// The same, where commas and brackets are text.
    pub fn take_blank_line_of_text(&mut self) -> bool {
        self.is_at_blank() && self.take_blank_line()
    }

    /// A cursor at the opening bracket, if a bracketed list is next.
    pub fn at_list(&self) -> Option<Self> {
        let mut ahead = self.clone();
        ahead.skip(|c| is_separator(c) && !matches!(c, '[' | '{'));
        if ahead.skip_name() {
            ahead.skip(char::is_whitespace);
        }
        ahead.rest().starts_with(['[', '{']).then_some(ahead)
    }

    /// At an opening bracket: takes the whole list, and gives a cursor over what is inside it.
    pub fn take_list(&mut self) -> Option<Self> {
        let mut depth = 0usize;
        let mut quote = None;
        let mut previous = ' ';
        for (offset, c) in self.rest().char_indices() {
            match (c, quote) {
                (_, Some(open)) if c == open || c == '\n' => quote = None,
                (_, Some(_)) => {}
                ('"' | '\'' | RESOLVED_QUOTE, None) if is_separator(previous) => quote = Some(c),
                ('[' | '{', None) => depth += 1,
                (']' | '}', None) if depth > 1 => depth -= 1,
                (']' | '}', None) => {
                    let inside = Self { text: &self.text[..self.at + offset], at: self.at + 1, symbols: "", ..*self };
                    self.at += offset + 1;
                    return Some(inside);
                }
                _ => {}
            }
            previous = c;
        }
        None
    }
}
