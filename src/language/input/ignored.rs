//! The lines that `ignore` takes as blank.

use std::borrow::Cow;

use super::cursor::is_blank;
use crate::diagnostic::{Code, FileId, Problem, Result, Span, is_selector};
use crate::language::board::{Fragment, IntervalSet};
use crate::language::check::program::InputBlock;
use crate::language::eval::{Evaluator, Instance};

/// A line with fewer tiles than this is not taken for a row with a slip in it.
const LEAST_TILES: usize = 4;

pub(super) struct Ignorer<'b> {
    prefixes: &'b [String],
    /// With `ignore others`, what the board may show.
    tiles: Option<IntervalSet>,
    /// A bit for each ASCII character that is one of those, since every character of the input is looked up.
    ascii_tiles: u128,
}

impl<'b> Ignorer<'b> {
    pub fn new(unread: &Instance, block: &'b InputBlock, free_mark: Option<char>) -> Result<Self> {
        let mut ignorer = Self { prefixes: &block.ignore, tiles: None, ascii_tiles: 0 };
        if let Some(clauses) = block.board_tiles().filter(|_| block.ignore_others.is_some()) {
            let mut tiles: IntervalSet = free_mark.iter().map(|mark| *mark as i64).collect();
            for listed in clauses.named().chain(&clauses.of) {
                tiles = tiles.union(&IntervalSet::of(&Evaluator::new(unread).value(listed)?));
            }
            ignorer.ascii_tiles = (0..128).filter(|code| tiles.contains(*code)).map(|code| 1 << code).sum();
            ignorer.tiles = Some(tiles);
        }
        Ok(ignorer)
    }

    /// Blanks the ignored lines, keeping every offset. It is borrowed if there are none.
    pub fn blanked<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.prefixes.is_empty() && self.tiles.is_none() {
            return text.into();
        }
        let mut kept = Cow::from(text.as_bytes());
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            if self.ignores(&text[start..end]) {
                // Tabs, since a space may be a tile.
                kept.to_mut()[start..end].fill(b'\t');
            }
            start = end + 1;
        }
        match kept {
            Cow::Borrowed(_) => text.into(),
            Cow::Owned(bytes) => String::from_utf8(bytes).expect("only whole lines are replaced").into(),
        }
    }

    fn ignores(&self, line: &str) -> bool {
        self.has_prefix(line) || (self.tiles.is_some() && line.chars().any(|c| self.is_foreign(c)))
    }

    fn has_prefix(&self, line: &str) -> bool {
        self.prefixes.iter().any(|prefix| line.starts_with(prefix))
    }

    fn is_tile(&self, c: char) -> bool {
        self.tiles.as_ref().is_none_or(|tiles| {
            if c.is_ascii() { self.ascii_tiles >> c as u32 & 1 == 1 } else { tiles.contains(c as i64) }
        })
    }

    /// A selector belongs to the emoji before it, and DOS tools end a file with U+001A.
    fn is_foreign(&self, c: char) -> bool {
        !self.is_tile(c) && !c.is_whitespace() && !is_selector(c) && c != '\x1a'
    }

    /// A warning about the first line that touches a row, and would be one but for a single character.
    pub fn mistyped_row(&self, text: &str) -> Option<Problem> {
        self.tiles.as_ref()?;
        let lines: Vec<Fragment<'_>> = lines_of(text).collect();
        let is_row = |line: &Fragment<'_>| !is_blank(line.text) && !self.ignores(line.text);
        let slip = lines.windows(2).find_map(|pair| match (is_row(&pair[0]), is_row(&pair[1])) {
            (true, false) => self.only_slip(pair[1]),
            (false, true) => self.only_slip(pair[0]),
            _ => None,
        })?;
        let message = format!("this line looks like a row, but is taken as blank because `{}` is no tile", slip.text);
        let help =
            "correct it, or list it after the board's `of`; if the line is no row, name its start in an `ignore`";
        Some(Problem::at(Code::SuspectInput, slip.span, message).help(help))
    }

    /// A mark at the start of a line makes a comment of it, and a digit among tiles numbers a level.
    fn only_slip<'a>(&self, line: Fragment<'a>) -> Option<Fragment<'a>> {
        let row = line.slice(line.text.trim());
        let mut others = row.tiles().filter(|tile| !self.is_tile(tile.first()));
        let slip = others.next().filter(|_| others.next().is_none() && !self.has_prefix(line.text))?;
        let is_long = row.text.chars().filter(|c| *c != ' ').count() > LEAST_TILES;
        (is_long && slip.span.start > row.span.start && !slip.first().is_ascii_digit()).then_some(slip)
    }

    /// Says so, if `problem` may come of a line that `ignore others` has blanked.
    pub fn explain(&self, problem: Problem, text: &str) -> Problem {
        if self.tiles.is_none() || problem.note.is_some() || problem.code.is_exhaustion() {
            return problem;
        }
        if let Some(doubt) = self.mistyped_row(text)
            && let Some(span) = doubt.span()
        {
            return problem.label(span, "this is no tile, so `ignore others` takes its line as blank");
        }
        let is_other = |line: &str| self.ignores(line) && !self.has_prefix(line);
        if problem.code == Code::Input && text.lines().any(is_other) {
            return problem.note(
                "`ignore others` takes every line with a character that is no tile as blank, even one of values",
            );
        }
        problem
    }
}

fn lines_of(text: &str) -> impl Iterator<Item = Fragment<'_>> {
    let whole = Fragment { text, span: Span::new(FileId::INPUT, 0, text.len()) };
    text.lines().map(move |line| whole.slice(line))
}
