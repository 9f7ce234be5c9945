//! Takes away what stands around the values of a pasted input: labels, declarations, types, comments and code fences.
//!
//! Every byte keeps its offset, so errors point into the user's own text. What is taken away becomes tabs, since a
//! space may be a tile. What is not recognised stays, for the reader to refuse.

mod lead;
mod literal;
mod markdown;
mod quoted;
mod vocabulary;

use std::ops::Range;

use lead::{Lead, comment_length, is_wordy};
use literal::Traits;
pub(super) use markdown::{enclosing_fences, without_code_fences};
pub(super) use vocabulary::Vocabulary;

/// Stands for the quotes of a string whose escapes have been resolved, and which may so hold any other quote.
pub(super) const RESOLVED_QUOTE: char = '\x02';

pub(super) struct Stripped {
    pub text: String,
    /// Whether something was taken away that nobody would mean as a value, even where the spec would accept it.
    pub is_evident: bool,
    /// Whether values stood under the keys of an object, whose order is easily lost.
    pub has_key: bool,
}

/// `None` if there is nothing to take away.
pub(super) fn strip(text: &str, vocabulary: &Vocabulary) -> Option<Stripped> {
    let mut stripper = Stripper {
        text,
        at: 0,
        kept: text.as_bytes().to_vec(),
        vocabulary,
        is_evident: false,
        has_key: false,
        has_list: false,
        remarks: Vec::new(),
        lone_tuples: Vec::new(),
    };
    while stripper.at < text.len() {
        stripper.line();
    }
    stripper.finish()
}

struct Stripper<'a> {
    text: &'a str,
    at: usize,
    kept: Vec<u8>,
    vocabulary: &'a Vocabulary,
    is_evident: bool,
    has_key: bool,
    has_list: bool,
    /// They could be rows or words, so they are comments only in an input that has a list.
    remarks: Vec<Range<usize>>,
    /// Flat tuples with nothing before them. One is a list, but several are the cells or rounds of one.
    lone_tuples: Vec<Range<usize>>,
}

impl<'a> Stripper<'a> {
    fn finish(mut self) -> Option<Stripped> {
        if self.has_list {
            for remark in std::mem::take(&mut self.remarks) {
                self.erase_comment(remark);
            }
        }
        if let [tuple] = &self.lone_tuples[..] {
            let tuple = tuple.clone();
            self.is_evident |= self.text[tuple.clone()].contains(['"', '\'']);
            self.make_list(tuple);
        }
        let text = String::from_utf8(self.kept).ok().filter(|kept| kept != self.text)?;
        Some(Stripped { text, is_evident: self.is_evident, has_key: self.has_key })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn skip(&mut self, skipped: impl Fn(char) -> bool) {
        self.at = self.text.len() - self.rest().trim_start_matches(skipped).len();
    }

    fn erase(&mut self, range: Range<usize>) {
        for byte in self.kept[range].iter_mut().filter(|byte| **byte != b'\n') {
            *byte = b'\t';
        }
    }

    fn erase_next(&mut self, length: usize) {
        self.erase(self.at..self.at + length);
        self.at += length;
    }

    /// A comment leaves no blank line, which would end a board.
    fn erase_comment(&mut self, comment: Range<usize>) {
        let before = self.text[..comment.start].trim_end_matches([' ', '\t']);
        let is_alone = before.ends_with('\n') && self.text[comment.end..].starts_with('\n');
        self.kept[if is_alone { before.len() - 1 } else { comment.start }..comment.end].fill(b'\t');
    }

    fn make_list(&mut self, tuple: Range<usize>) {
        self.kept[tuple.start] = b'[';
        self.kept[tuple.end - 1] = b']';
    }

    /// Takes a line, and the further lines of any literal that begins on it.
    fn line(&mut self) {
        let line = self.rest_of_line();
        if self.vocabulary.lists_all_of(line) {
            self.at += line.len();
        } else if markdown::is_code_fence(line) || line.trim() == "Input" {
            self.erase_next(line.len());
        } else if lead::begins_answer(line) {
            self.answer();
        } else {
            self.statements();
        }
        self.at = self.text.len().min(self.at + 1);
    }

    /// On a problem page, the answer and its explanation run up to the next example.
    fn answer(&mut self) {
        let mut end = 0;
        let mut first_gap = None;
        for line in self.rest().split_inclusive('\n').take_while(|line| !lead::begins_example(line)) {
            // An example has come in between, under a heading of its own or none.
            if end > 0 && lead::begins_output(line) {
                end = first_gap.unwrap_or(self.rest_of_line().len());
                break;
            }
            if line.trim().is_empty() {
                first_gap.get_or_insert(end);
            }
            end += line.len();
        }
        let answer = &self.rest()[..end];
        self.erase_next(answer.trim_end_matches('\n').len());
    }

    fn statements(&mut self) {
        let mut is_first = true;
        let mut follows_code = false;
        loop {
            self.skip(|c| matches!(c, ' ' | '\t' | ','));
            if self.rest().is_empty() || self.rest().starts_with('\n') {
                return;
            }
            if follows_code && self.rest().starts_with(';') {
                self.erase_next(1);
            } else if !self.comment(is_first, follows_code) {
                follows_code = self.statement(is_first);
                is_first = false;
            }
        }
    }

    /// Takes a comment that stands outside any list, if one is next.
    fn comment(&mut self, is_first: bool, follows_code: bool) -> bool {
        if !is_first && !follows_code && !self.text[..self.at].ends_with([' ', '\t']) {
            return false;
        }
        let Some(length) = comment_length(self.rest()) else { return false };
        let comment = self.at..self.at + length;
        let text = &self.text[comment.clone()];
        let may_be_row = self.vocabulary.takes_any_character || self.vocabulary.lists_all_of(&text[..1]);
        if follows_code || (is_wordy(text) && !may_be_row) {
            self.erase_comment(comment);
        } else if is_wordy(text) || (is_first && text.starts_with("// ")) {
            self.remarks.push(comment);
        }
        self.at += length;
        true
    }

    /// Takes a value with what leads up to it, or else a bare word. True if that was code.
    fn statement(&mut self, is_first: bool) -> bool {
        let has_value = |(_, length): &(Lead, usize)| !self.rest()[*length..].trim_start().is_empty();
        let lead = lead::lead(self.rest(), is_first, self.vocabulary).filter(has_value);
        if let Some((lead, length)) = lead {
            self.erase_next(length);
            self.skip(|c| matches!(c, ' ' | '\t'));
            if self.long_string() {
                self.is_evident = true;
                return true;
            }
            if self.rest().starts_with('\n') && !self.rest().trim_start().starts_with(['[', '{', '(']) {
                self.is_evident |= lead == Lead::KnownLabel && is_first;
                return true;
            }
            self.skip(char::is_whitespace);
            if lead::lead(self.rest(), false, self.vocabulary).is_some() || comment_length(self.rest()).is_some() {
                return false;
            }
        }
        let lead = lead.map(|lead| lead.0);
        let start = self.at;
        let Some(traits) = self.literal(lead.is_some()) else {
            self.kept[start..self.at].copy_from_slice(&self.text.as_bytes()[start..self.at]);
            self.skip(|c| !matches!(c, ' ' | '\t' | '\n' | ','));
            return false;
        };
        self.has_list |= traits.is_list && !traits.has_bare_word;
        self.is_evident |= self.shows_code(lead, &traits);
        lead.is_some() || ((traits.is_list || traits.has_string) && !traits.has_bare_word)
    }

    fn shows_code(&self, lead: Option<Lead>, traits: &Traits) -> bool {
        if traits.has_bare_word || !(traits.is_list || traits.has_string) {
            return false;
        }
        let is_introduced = traits.is_list && (lead.is_some() || traits.has_constructor);
        traits.has_syntax
            || matches!(lead, Some(Lead::Declaration | Lead::KnownLabel))
            || (is_introduced && !self.vocabulary.has_leading_word)
    }
}
