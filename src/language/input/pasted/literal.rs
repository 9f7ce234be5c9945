//! Reduces a literal to numbers, strings and square or curly brackets.

use super::lead::{self, comment_length};
use super::{RESOLVED_QUOTE, Stripper, quoted};
use crate::language::board::is_separator;
use crate::limits;

/// What was met in a literal.
#[derive(Default)]
pub(super) struct Traits {
    pub is_list: bool,
    pub has_string: bool,
    /// Something that is neither a number nor a string. It may be a row of tiles that only looks like a literal.
    pub has_bare_word: bool,
    pub has_constructor: bool,
    /// An escape, a quoted key, a comment or a tuple of tuples, which the plain reading would get wrong.
    pub has_syntax: bool,
    has_comment: bool,
    has_comma: bool,
}

/// Where a value stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Alone,
    /// After a name or a key.
    Named,
    Element,
}

#[derive(Default)]
struct Contents {
    values: usize,
    lists: usize,
    has_key: bool,
}

impl Stripper<'_> {
    /// `None` if what is next is no literal. Either way, the position is after what was looked at.
    pub(super) fn literal(&mut self, is_named: bool) -> Option<Traits> {
        let mut traits = Traits::default();
        let tuples = self.lone_tuples.len();
        traits.is_list = self.value(if is_named { Position::Named } else { Position::Alone }, 0, &mut traits)?;
        if traits.has_bare_word && (traits.has_comment || !is_named && !traits.has_constructor) {
            self.lone_tuples.truncate(tuples);
            return None;
        }
        traits.has_syntax |= traits.has_comment && traits.has_string;
        Some(traits)
    }

    /// Whether it was a list.
    fn value(&mut self, position: Position, depth: usize, traits: &mut Traits) -> Option<bool> {
        let constructor = &self.rest()[..self.constructor_length()];
        traits.has_constructor |= !constructor.is_empty();
        traits.has_syntax |= constructor.contains(['!', '<', '[', '.']) || constructor.starts_with("new");
        self.erase_next(constructor.len());
        let is_list = if constructor == "%w" {
            self.at += self.rest().find([']', ')', '}']).map_or(self.rest().len(), |end| end + 1);
            traits.has_syntax = true;
            true
        } else if self.rest().starts_with(['[', '{', '(']) {
            self.list(constructor, position, depth, traits)?
        } else if depth > 0 && self.rest().starts_with('`') {
            let start = self.at;
            self.string(true, false, traits)?;
            self.resolve(start, &self.text[start + 1..self.at - 1], false)?;
            false
        } else if let Some((prefix, is_raw)) = quoted::prefix(self.rest()) {
            traits.has_syntax |= prefix > 0 && depth > 0;
            self.erase_next(prefix);
            self.string(is_raw, depth == 0 || (depth == 1 && position == Position::Named), traits)?;
            false
        } else {
            self.word(position != Position::Alone, traits)?;
            false
        };
        self.conversions(traits);
        Some(is_list)
    }

    fn constructor_length(&self) -> usize {
        let is_plain = self.rest().starts_with(|c: char| c.is_ascii_digit() || "{(\"'".contains(c));
        if is_plain { 0 } else { lead::constructor_length(self.rest()).unwrap_or(0) }
    }

    fn conversions(&mut self, traits: &mut Traits) {
        while let Some(length) = lead::conversion_length(self.rest()) {
            traits.has_syntax = true;
            self.erase_next(length);
        }
    }

    /// False if the brackets only wrap a number or a string.
    fn list(&mut self, constructor: &str, position: Position, depth: usize, traits: &mut Traits) -> Option<bool> {
        let start = self.at;
        let open = self.text.as_bytes()[start];
        let may_wrap = open == b'(' && !constructor.is_empty() && !lead::lists_arguments(constructor);
        self.at += 1;
        (depth < limits::NESTING).then_some(())?;
        let contents = self.elements(open, may_wrap, depth + 1, traits)?;
        let whole = start..self.at;
        let inside = self.text[start + 1..].trim_start();
        if may_wrap
            && inside.starts_with(|c: char| c.is_ascii_digit())
            && lead::takes_size(constructor, contents.values)
        {
            return None;
        }
        // A `std::array` of rows has a second pair of braces.
        let is_doubled = depth == 0
            && inside.strip_prefix('{').is_some_and(|rows| rows.trim_start().starts_with('{'))
            && self.declares_array(start);
        let wraps = (may_wrap || is_doubled) && contents.values == 1;
        if wraps || (contents.has_key && open == b'{' && position != Position::Element) {
            self.erase(start..start + 1);
            self.erase(whole.end - 1..whole.end);
            return Some(!wraps || contents.lists == 1);
        }
        if open == b'(' && (traits.has_comma || depth > 0 && contents.values == 0 || !constructor.is_empty()) {
            if position == Position::Alone && constructor.is_empty() && contents.lists == 0 {
                self.lone_tuples.push(whole);
            } else {
                traits.has_syntax |= constructor.is_empty() && traits.has_comma;
                self.make_list(whole);
            }
        }
        Some(true)
    }

    fn declares_array(&self, value: usize) -> bool {
        let before = &self.text[self.text.ceil_char_boundary(value.saturating_sub(lead::LONGEST))..value];
        before.rsplit('\n').next().is_some_and(|line| line.contains("array<"))
    }

    /// Takes everything up to and with the bracket that closes `open`.
    fn elements(&mut self, open: u8, may_wrap: bool, depth: usize, traits: &mut Traits) -> Option<Contents> {
        let close = if open == b'(' { ')' } else { char::from(open + 2) };
        let mut contents = Contents::default();
        loop {
            self.gap(traits);
            if may_wrap && contents.lists == 1 && contents.values == 1 {
                self.options();
            }
            if self.rest().starts_with(close) {
                self.at += 1;
                return Some(contents);
            }
            let has_key = self.key(traits);
            contents.has_key |= has_key;
            let is_list = self.value(if has_key { Position::Named } else { Position::Element }, depth, traits)?;
            contents.values += 1;
            contents.lists += usize::from(is_list);
        }
    }

    /// Takes the spaces, commas and comments between two elements.
    fn gap(&mut self, traits: &mut Traits) {
        loop {
            self.skip(|c| matches!(c, ' ' | '\t' | '\n'));
            if self.rest().starts_with(',') {
                traits.has_comma = true;
                self.at += 1;
            } else if let Some(length) = comment_length(self.rest()) {
                traits.has_comment = true;
                self.erase_comment(self.at..self.at + length);
                self.at += length;
            } else {
                return;
            }
        }
    }

    fn key(&mut self, traits: &mut Traits) -> bool {
        let quoted = lead::quoted_key_length(self.rest());
        let Some(length) = quoted.or_else(|| lead::key_length(self.rest())) else { return false };
        traits.has_syntax |= quoted.is_some() || self.rest()[length..].trim_start().starts_with(['[', '"', '\'']);
        self.has_key = true;
        self.erase_next(length);
        self.gap(traits);
        true
    }

    /// Takes the arguments that follow the data, such as `dtype=int8`.
    fn options(&mut self) {
        if !self.rest().starts_with(char::is_alphabetic) || self.constructor_length() > 0 {
            return;
        }
        let mut depth = 0;
        let end = self.rest().find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth < 0
        });
        self.erase_next(end.unwrap_or(self.rest().len()));
    }

    /// A number, or any other word. In code, a number may have a suffix for its type.
    fn word(&mut self, is_in_code: bool, traits: &mut Traits) -> Option<()> {
        let rest = self.rest();
        let word = &rest[..rest.find(|c| is_separator(c) || c == ';').unwrap_or(rest.len())];
        let number = word.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let suffixes = ["u", "i", "f", "L", "LL", "l", "ll", "U", "UL", "ULL", "F", "usize", "isize", "n"];
        let typed = suffixes.iter().filter_map(|suffix| word[..number].strip_suffix(suffix)).find(|s| is_number(s));
        match typed.filter(|_| is_in_code) {
            Some(digits) => self.erase(self.at + digits.len()..self.at + word.len()),
            None => traits.has_bare_word |= !is_number(word),
        }
        self.at += word.len();
        (!word.is_empty()).then_some(())
    }

    fn string(&mut self, is_raw: bool, is_outermost: bool, traits: &mut Traits) -> Option<()> {
        let rest = self.rest();
        let raw_length = || {
            let end = 1 + rest[1..].find([char::from(rest.as_bytes()[0]), '\n'])?;
            (!rest[end..].starts_with('\n')).then_some(end + 1)
        };
        let Some(length) = (if is_raw { raw_length() } else { quoted::length(rest) }) else {
            self.at += self.rest_of_line().len();
            return None;
        };
        let written = &rest[1..length - 1];
        let start = self.at;
        self.at += length;
        traits.has_string = true;
        if !is_raw
            && written.contains('\\')
            && let Some(plain) = quoted::unescape(written)
        {
            // A mirror maze or a path has the other escapes by chance.
            traits.has_syntax |= ["\\\\", "\\\"", "\\'", "\\u"].iter().any(|escape| written.contains(escape));
            traits.has_syntax |= plain.contains('\n') && !self.vocabulary.takes_any_word;
            self.resolve(start, &plain, is_outermost)?;
        }
        let is_apart = self.rest().chars().next().is_none_or(|c| is_separator(c) || ";./#".contains(c));
        is_apart.then_some(())
    }

    /// Writes `plain` over the string that begins at `start`. A string of several lines becomes those lines.
    fn resolve(&mut self, start: usize, plain: &str, is_outermost: bool) -> Option<()> {
        let has_lines = plain.contains('\n');
        (is_outermost || !has_lines).then_some(())?;
        let quote = if has_lines { '\n' } else { RESOLVED_QUOTE };
        let resolved = format!("{quote}{plain}{quote}");
        self.erase(start..self.at);
        self.kept[start..start + resolved.len()].copy_from_slice(resolved.as_bytes());
        Some(())
    }

    /// Takes a string that may run over several lines, if one is next, and leaves its lines as they are.
    pub(super) fn long_string(&mut self) -> bool {
        let marks =
            [("\"\"\"", "\"\"\""), ("r\"\"\"", "\"\"\""), ("'''", "'''"), ("`", "`"), ("R\"(", ")\""), ("r#\"", "\"#")];
        let Some((open, close)) = marks.into_iter().find(|(open, _)| self.rest().starts_with(open)) else {
            return false;
        };
        let inside = &self.rest()[open.len()..];
        let Some(length) = inside.find(close) else {
            self.at = self.text.len();
            return false;
        };
        let continuation = usize::from(inside.starts_with("\\\n"));
        self.erase_next(open.len() + continuation);
        self.kept[self.at - 1] = b'\n';
        self.at += length - continuation;
        self.erase_next(close.len());
        self.conversions(&mut Traits::default());
        true
    }
}

fn is_number(word: &str) -> bool {
    let digits = word.trim_start_matches(['-', '+']);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && (digits.bytes().all(|byte| byte.is_ascii_digit()) || digits.parse::<f64>().is_ok())
}
