//! Collects the rows of a board from text, and checks them against its clauses.

use std::collections::HashMap;

use super::emoji::{is_flag_letter, may_join};
use super::{Board, Coordinates, Fences, Fragment, Frame, IntervalSet, TileRules, Tiles, quoted_tile, tile_char};
use crate::diagnostic::{Code, Problem, Result, Span, count, describe_char};
use crate::limits;
use crate::meter::Meter;

/// How the tiles of a row stand in its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowFormat {
    Characters,
    Words,
    /// A tile is shown as its whole row.
    Unknown,
    /// It has no text, so a report names it by its number.
    Computed,
}

struct Row<'a> {
    line: Fragment<'a>,
    format: RowFormat,
    width: usize,
}

pub(crate) struct Rows<'a> {
    pub tiles: Tiles,
    pub rules: &'a TileRules,
    coordinates: Coordinates,
    rows: Vec<Row<'a>>,
    /// The number of tiles in finished rows.
    finished: usize,
}

impl<'a> Rows<'a> {
    pub fn new(rules: &'a TileRules, coordinates: Coordinates) -> Self {
        Self { tiles: Tiles::default(), rules, coordinates, rows: Vec::new(), finished: 0 }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn widest(&self) -> usize {
        self.rows.iter().map(|row| row.width).max().unwrap_or(0)
    }

    /// The text of each row.
    pub fn lines(&self) -> Vec<Fragment<'a>> {
        self.rows.iter().map(|row| row.line).collect()
    }

    /// Makes room for the row on `line`, within the memory limit.
    pub fn make_room(&mut self, line: Fragment<'_>, meter: &Meter) -> Result<()> {
        let most = line.text.len().min(limits::BOARD_CELLS);
        meter.grow(&mut self.rows, 1)?;
        match &mut self.tiles {
            Tiles::Bytes(tiles) => meter.grow(tiles, most),
            Tiles::Wide(tiles) => meter.grow(tiles, most),
        }
    }

    /// Makes a row of the tiles pushed since the last one.
    pub fn end_row(&mut self, line: Fragment<'a>, format: RowFormat) -> Result<()> {
        self.rows.push(Row { line, format, width: self.tiles.len() - self.finished });
        self.finished = self.tiles.len();
        if self.finished > limits::BOARD_CELLS {
            Frame::check_size(self.len() as i64, self.widest() as i64, line.span)?;
        }
        Ok(())
    }

    pub fn push_characters(&mut self, line: Fragment<'a>) -> Result<()> {
        if line.text.len() > limits::BOARD_CELLS {
            Frame::check_size(1, line.text.chars().count() as i64, line.span)?;
        }
        if line.text.is_ascii() {
            self.tiles.extend_from_bytes(line.text.as_bytes());
        } else {
            for tile in line.tiles() {
                self.tiles.push(tile.first() as i64);
            }
        }
        self.end_row(line, RowFormat::Characters)
    }

    /// A row of ints, or one word of digits where only digits are allowed.
    pub fn push_numbers(&mut self, line: Fragment<'a>) -> Result<()> {
        if let (Some(word), None) = (line.words().next(), line.words().nth(1))
            && self.rules.only_digits()
            && self.rules.is_digits(word.text)
        {
            if self.rules.free_mark.is_none() {
                self.tiles.extend_from_bytes(&word.text.bytes().map(|digit| digit - b'0').collect::<Vec<u8>>());
            } else {
                for digit in word.characters() {
                    self.tiles.push(self.rules.number(digit)?);
                }
            }
            return self.end_row(word, RowFormat::Characters);
        }
        for word in line.words() {
            self.tiles.push(self.rules.number(word)?);
        }
        self.end_row(line, RowFormat::Words)
    }

    /// `width` is the number of columns, if it was given.
    pub fn finish(mut self, width: Option<usize>, whole: Span, meter: &Meter) -> Result<Board> {
        let shown = self.tiles.distinct();
        self.check_single(&shown)?;
        match &self.rules.allowed {
            Some(allowed) => self.check_allowed(&shown, allowed)?,
            None if self.rules.numbers || self.rows.iter().any(|row| matches!(row.format, RowFormat::Computed)) => {}
            None => self.check_plain(&shown)?,
        }
        let width = width.unwrap_or_else(|| if self.rules.pad.is_some() { self.widest() } else { self.usual_width() });
        let (rows, cols) = Frame::check_size(self.len() as i64, width as i64, whole)?;
        if self.tiles.len() < rows * cols {
            meter.reserve(rows * cols)?;
        }
        self.make_rectangular(cols)?;
        let allowed = self.rules.allowed.clone().unwrap_or_else(|| shown.union(&self.rules.named));
        let tiles = std::mem::take(&mut self.tiles);
        let board = Board {
            frame: self.coordinates.frame(rows, cols),
            tiles,
            numbers: self.rules.numbers,
            fences: Fences::default(),
            allowed,
        };
        self.rules.check(&board, &shown, whole, |index| self.locate(index / cols, index % cols).span)?;
        Ok(board)
    }

    /// The commonest width, or the earliest of several.
    fn usual_width(&self) -> usize {
        let mut rows_of_width: HashMap<usize, usize> = HashMap::new();
        for row in &self.rows {
            *rows_of_width.entry(row.width).or_default() += 1;
        }
        self.rows.iter().rev().map(|row| row.width).max_by_key(|width| rows_of_width[width]).unwrap_or(0)
    }

    fn make_rectangular(&mut self, cols: usize) -> Result<()> {
        let misfit =
            self.rows.iter().position(|row| row.width > cols || (row.width < cols && self.rules.pad.is_none()));
        if let Some(position) = misfit {
            let Row { line, width, format } = &self.rows[position];
            let row = match format {
                RowFormat::Computed => format!("row {}", position as i64 + self.coordinates.origin),
                _ => "this row".to_owned(),
            };
            let message = format!("{row} has {}, not {cols}", count(*width, "tile"));
            let help = (*width < cols || matches!(format, RowFormat::Computed))
                .then_some("every row needs the same number of tiles, unless `pad TILE` fills the short ones");
            return Err(line
                .odd_character()
                .unwrap_or_else(|| Problem::at(Code::Board, line.span, message).maybe_help(help)));
        }
        if let Some(pad) = self.rules.pad.filter(|_| self.tiles.len() < self.len() * cols) {
            let ragged = std::mem::take(&mut self.tiles);
            let mut first = 0;
            for row in &self.rows {
                for col in 0..cols {
                    self.tiles.push(if col < row.width { ragged.get(first + col) } else { pad });
                }
                first += row.width;
            }
        }
        Ok(())
    }

    fn locate(&self, row: usize, col: usize) -> Fragment<'a> {
        let Row { line, format, .. } = self.rows[row];
        match format {
            RowFormat::Characters => line.tiles().nth(col).unwrap_or(line),
            RowFormat::Words => line.words().nth(col).unwrap_or(line),
            RowFormat::Unknown | RowFormat::Computed => line,
        }
    }

    /// The first tile that is `stray`, and where it is.
    fn first_stray(&self, shown: &IntervalSet, stray: impl Fn(i64) -> bool) -> Option<(i64, Fragment<'a>)> {
        if !shown.iter().any(&stray) {
            return None;
        }
        let index = (0..self.tiles.len()).find(|index| stray(self.tiles.get(*index)))?;
        let mut row = 0;
        let mut col = index;
        while col >= self.rows[row].width {
            col -= self.rows[row].width;
            row += 1;
        }
        Some((self.tiles.get(index), self.locate(row, col)))
    }

    /// Refuses a symbol that would be read as several tiles. The letters of flags may be listed as tiles.
    fn check_single(&self, shown: &IntervalSet) -> Result<()> {
        let is_part = |c: char| may_join(c) && !(is_flag_letter(c) && self.rules.names(c));
        if self.rules.numbers || !shown.iter().map(tile_char).any(is_part) {
            return Ok(());
        }
        self.rows.iter().find_map(|row| row.line.joined_characters()).map_or(Ok(()), Err)
    }

    /// Without `of`, any character is a tile, except those that get into a board by accident.
    fn check_plain(&self, shown: &IntervalSet) -> Result<()> {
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

    fn check_allowed(&self, shown: &IntervalSet, allowed: &IntervalSet) -> Result<()> {
        let is_stray = |code: i64| !allowed.contains(code) && !self.rules.is_free(code);
        let Some((code, place)) = self.first_stray(shown, is_stray) else { return Ok(()) };
        let numbers = self.rules.numbers;
        let hint = match (allowed.in_other_case(code), place.text) {
            _ if numbers => String::new(),
            (Some(other), _) => {
                format!("upper and lower case differ: did you mean {}? ", quoted_tile(other, false))
            }
            (None, " " | "\t") => {
                "only a board of a given size may be indented, or have spaces between its tiles; ".into()
            }
            (None, _)
                if !place.text.is_empty()
                    && self.rows[0].line.words().all(|word| word.int().is_ok())
                    && self.rows[0].line.text.contains(place.text) =>
            {
                "if this line is the board's size, read it first, as in `n: int, m: int`; ".into()
            }
            _ => String::new(),
        };
        let message = format!("the tile {} is not allowed here", quoted_tile(code, numbers));
        let help = format!("{hint}the tiles allowed are {}", allowed.quoted(numbers));
        Err(place.odd_character().unwrap_or_else(|| Problem::at(Code::Tile, place.span, message).help(help)))
    }
}
