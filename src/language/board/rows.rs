//! Collects the rows of a board from text, and checks them against its clauses.

use std::collections::HashMap;

use super::{Board, Frame, Instance, TileRules, TileSet, Tiles, Value};
use crate::diagnostic::{Code, Problem, Result, Span, count, describe_char};

/// Some text of a file, and where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Line<'a> {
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

/// How the tiles of a row stand in its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spacing {
    Characters,
    Words,
    /// A tile is shown as its whole row.
    Unknown,
}

pub(crate) struct Rows<'a> {
    pub tiles: Tiles,
    pub rules: &'a TileRules,
    rows: Vec<(Line<'a>, Spacing, usize)>,
    /// The number of tiles in finished rows.
    finished: usize,
}

impl<'a> Rows<'a> {
    pub fn new(rules: &'a TileRules) -> Self {
        Self { tiles: Tiles::default(), rules, rows: Vec::new(), finished: 0 }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn widest(&self) -> usize {
        self.rows.iter().map(|row| row.2).max().unwrap_or(0)
    }

    /// Makes room for the row on `line`, within the memory limit.
    pub fn make_room(&mut self, instance: &Instance, line: Line<'_>) -> Result<()> {
        let most = line.text.len().min(crate::limits::BOARD_CELLS);
        instance.meter.grow(&mut self.rows, 1)?;
        match &mut self.tiles {
            Tiles::Bytes(tiles) => instance.meter.grow(tiles, most),
            Tiles::Wide(tiles) => instance.meter.grow(tiles, most),
        }
    }

    /// Makes a row of the tiles pushed since the last one.
    pub fn end_row(&mut self, line: Line<'a>, spacing: Spacing) -> Result<()> {
        self.rows.push((line, spacing, self.tiles.len() - self.finished));
        self.finished = self.tiles.len();
        if self.finished > crate::limits::BOARD_CELLS {
            Frame::check_size(self.len() as i64, self.widest() as i64, line.span)?;
        }
        Ok(())
    }

    pub fn push_characters(&mut self, line: Line<'a>) -> Result<()> {
        if line.text.len() > crate::limits::BOARD_CELLS {
            Frame::check_size(1, line.text.chars().count() as i64, line.span)?;
        }
        if line.text.is_ascii() {
            self.tiles.extend_from_bytes(line.text.as_bytes());
        } else {
            line.text.chars().for_each(|tile| self.tiles.push(tile as i64));
        }
        self.end_row(line, Spacing::Characters)
    }

    /// A row of ints, or one word of digits where only digits are allowed.
    pub fn push_numbers(&mut self, line: Line<'a>) -> Result<()> {
        if let (Some(word), None) = (line.words().next(), line.words().nth(1))
            && self.rules.only_digits()
            && word.text.bytes().all(|byte| byte.is_ascii_digit())
        {
            self.tiles.extend_from_bytes(&word.text.bytes().map(|digit| digit - b'0').collect::<Vec<u8>>());
            return self.end_row(word, Spacing::Characters);
        }
        line.words().try_for_each(|word| word.int().map(|tile| self.tiles.push(tile)))?;
        self.end_row(line, Spacing::Words)
    }

    /// `width` is the number of columns, if it was given.
    pub fn finish(mut self, instance: &Instance, width: Option<usize>, whole: Span) -> Result<Board> {
        let shown = self.tiles.distinct();
        match &self.rules.allowed {
            Some(allowed) => self.check_allowed(&shown, allowed)?,
            None if self.rules.numbers => {}
            None => self.check_plain(&shown)?,
        }
        let width = width.unwrap_or_else(|| if self.rules.pad.is_some() { self.widest() } else { self.usual_width() });
        let (rows, cols) = Frame::check_size(self.len() as i64, width as i64, whole)?;
        if self.tiles.len() < rows * cols {
            instance.meter.reserve(rows * cols)?;
        }
        self.make_rectangular(cols)?;
        let allowed = self.rules.allowed.clone().unwrap_or_else(|| shown.union(&self.rules.named));
        let tiles = std::mem::take(&mut self.tiles);
        let board = Board {
            frame: instance.frame(rows, cols),
            tiles,
            numbers: self.rules.numbers,
            fences: Vec::new(),
            allowed,
        };
        self.check_counts(&board, &shown, whole)?;
        self.check_border(&board)?;
        Ok(board)
    }

    /// The commonest width, or the earliest of several.
    fn usual_width(&self) -> usize {
        let mut rows_of_width: HashMap<usize, usize> = HashMap::new();
        self.rows.iter().for_each(|row| *rows_of_width.entry(row.2).or_default() += 1);
        self.rows.iter().rev().map(|row| row.2).max_by_key(|width| rows_of_width[width]).unwrap_or(0)
    }

    fn make_rectangular(&mut self, cols: usize) -> Result<()> {
        let misfit = self.rows.iter().find(|row| row.2 > cols || (row.2 < cols && self.rules.pad.is_none()));
        if let Some((line, _, width)) = misfit {
            let message = format!("this row has {}, not {cols}", count(*width, "tile"));
            let help = (*width < cols)
                .then_some("every row needs the same number of tiles, unless `pad TILE` fills the short ones");
            return Err(line
                .odd_character()
                .unwrap_or_else(|| Problem::at(Code::Board, line.span, message).maybe_help(help)));
        }
        if let Some(pad) = self.rules.pad.filter(|_| self.tiles.len() < self.len() * cols) {
            let (ragged, mut first) = (std::mem::take(&mut self.tiles), 0);
            for (_, _, width) in &self.rows {
                (0..cols).for_each(|col| self.tiles.push(if col < *width { ragged.get(first + col) } else { pad }));
                first += width;
            }
        }
        Ok(())
    }

    fn locate(&self, row: usize, col: usize) -> Line<'a> {
        let (line, spacing, _) = self.rows[row];
        match spacing {
            Spacing::Characters => line.characters().nth(col).unwrap_or(line),
            Spacing::Words => line.words().nth(col).unwrap_or(line),
            Spacing::Unknown => line,
        }
    }

    /// The first tile that is `stray`, and where it is.
    fn first_stray(&self, shown: &TileSet, stray: impl Fn(i64) -> bool) -> Option<(i64, Line<'a>)> {
        shown.codes().find(|code| stray(*code))?;
        let index = (0..self.tiles.len()).find(|index| stray(self.tiles.get(*index)))?;
        let (mut row, mut col) = (0, index);
        while col >= self.rows[row].2 {
            (row, col) = (row + 1, col - self.rows[row].2);
        }
        Some((self.tiles.get(index), self.locate(row, col)))
    }

    /// Without `of`, any character is a tile, except those that get into a board by accident.
    fn check_plain(&self, shown: &TileSet) -> Result<()> {
        let accident = |code: i64| match char::from_u32(code as u32).filter(|_| !self.rules.named.contains(code))? {
            '\t' => Some(("a tab", "delete it".to_owned())),
            // Full-width characters line up with Korean tiles.
            '！'..='～' | '\u{3000}' => None,
            other => describe_char(other),
        };
        let Some((code, place)) = self.first_stray(shown, |code| accident(code).is_some()) else { return Ok(()) };
        let (name, help) = accident(code).unwrap_or_default();
        Err(Problem::at(Code::StrayCharacter, place.span, format!("this is {name} (U+{code:04X})"))
            .help(format!("{help}, or list it after the board's `of` if it is a tile")))
    }

    fn check_allowed(&self, shown: &TileSet, allowed: &TileSet) -> Result<()> {
        let Some((code, place)) = self.first_stray(shown, |code| !allowed.contains(code)) else { return Ok(()) };
        let numbers = self.rules.numbers;
        let hint = match (allowed.in_other_case(code), place.text) {
            _ if numbers => String::new(),
            (Some(other), _) => {
                format!("upper and lower case differ: did you mean {}? ", Value::tile(other, false).quoted())
            }
            (None, " " | "\t") => {
                "only a board of a given size may be indented, or have spaces between its tiles; ".into()
            }
            (None, _)
                if self.rows[0].0.words().all(|word| word.int().is_ok())
                    && self.rows[0].0.text.contains(place.text) =>
            {
                "if this line is the board's size, read it first, as in `n: int, m: int`; ".into()
            }
            _ => String::new(),
        };
        let message = format!("the tile {} is not allowed here", Value::tile(code, numbers).quoted());
        let help = format!("{hint}the tiles allowed are {}", allowed.quoted(numbers));
        Err(place.odd_character().unwrap_or_else(|| Problem::at(Code::Tile, place.span, message).help(help)))
    }

    fn check_counts(&self, board: &Board, shown: &TileSet, whole: Span) -> Result<()> {
        let place = |index: usize| self.locate(index / board.frame.cols, index % board.frame.cols).span;
        for (tiles, clause) in &self.rules.once {
            let mut first_seen = HashMap::new();
            let problem = |tile: i64, span: Span, fault: &str| {
                Problem::at(Code::Tile, span, format!("the tile {} {fault}", board.tile_value(tile).quoted()))
                    .help("it must appear exactly once")
            };
            for index in board.tiles.find(tiles) {
                if let Some(first) = first_seen.insert(board.tiles.get(index), index) {
                    let problem =
                        problem(board.tiles.get(index), place(index), "appears more than once").saying("again");
                    return Err(problem.label(place(first), "first here").label(*clause, "this asks for one"));
                }
            }
            if let Some(tile) = tiles.codes().find(|tile| !first_seen.contains_key(tile)) {
                let other = shown.in_other_case(tile).filter(|_| !board.numbers).map(|other| board.tile_value(other));
                let help =
                    other.map(|other| format!("upper and lower case differ: the board shows {}", other.quoted()));
                return Err(problem(tile, whole, "is not on the board")
                    .label(*clause, "this asks for one")
                    .maybe_help(help));
            }
        }
        for (tiles, wanted, clause) in &self.rules.counts {
            let found = board.tiles.find(tiles).len();
            if *wanted != Value::Int(found as i64) && !wanted.contains(&Value::Int(found as i64)) {
                let message = format!(
                    "the board shows {} on {}, not {}",
                    tiles.quoted(board.numbers),
                    count(found, "cell"),
                    wanted.quoted()
                );
                return Err(Problem::at(Code::Tile, whole, message)
                    .label(*clause, "counted here")
                    .help("change the board, or its `count`"));
            }
        }
        Ok(())
    }

    fn check_border(&self, board: &Board) -> Result<()> {
        let Some((border, clause)) = self.rules.border else { return Ok(()) };
        let Frame { rows, cols, .. } = board.frame;
        let stride = |row: usize| if row == 0 || row == rows - 1 { 1 } else { (cols - 1).max(1) };
        let mut ring = (0..rows).flat_map(|row| (0..cols).step_by(stride(row)).map(move |col| (row, col)));
        match ring.find(|(row, col)| board.tiles.get(row * cols + col) != border) {
            Some((row, col)) => {
                let message = format!("the border must show only {}", board.tile_value(border).quoted());
                Err(Problem::at(Code::Tile, self.locate(row, col).span, message)
                    .label(clause, "the border")
                    .help("close the outer ring of the board"))
            }
            None => Ok(()),
        }
    }
}
