//! The clauses after a board or grid, with their values worked out, and the checks that they ask for.

use std::collections::HashMap;

use super::{Board, Fragment, Frame, IntervalSet, quoted_tile};
use crate::diagnostic::{Code, Problem, Result, Span, count};

#[derive(Clone, Debug)]
pub(crate) struct TileRules {
    pub numbers: bool,
    /// What `of` and the other clauses name. `None` without `of`, when any tile may be read.
    pub allowed: Option<IntervalSet>,
    /// What the clauses other than `of` name.
    pub named: IntervalSet,
    pub once: Vec<(IntervalSet, Span)>,
    pub counts: Vec<TileCount>,
    pub border: Option<(i64, Span)>,
    pub pad: Option<i64>,
    /// In a sketch, what is written for a tile that is left free.
    pub free_mark: Option<char>,
}

/// A `count` clause.
#[derive(Clone, Debug)]
pub(crate) struct TileCount {
    pub tiles: IntervalSet,
    /// How many cells may show one of the tiles.
    pub amounts: IntervalSet,
    /// The amounts as a message shows them.
    pub quoted: String,
    pub span: Span,
}

impl TileRules {
    /// Whether a clause names this character as a tile.
    pub fn names(&self, tile: char) -> bool {
        !self.numbers && self.allowed.as_ref().unwrap_or(&self.named).contains(tile as i64)
    }

    /// The tile that a sketch's mark is read as.
    pub fn tile_of_mark(mark: char, numbers: bool) -> i64 {
        if numbers { i64::MIN } else { mark as i64 }
    }

    pub fn is_free(&self, tile: i64) -> bool {
        self.free_mark.is_some_and(|mark| Self::tile_of_mark(mark, self.numbers) == tile)
    }

    /// The tile of a number board that a word is.
    #[inline]
    pub fn number(&self, word: Fragment<'_>) -> Result<i64> {
        match self.free_mark {
            Some(mark) if word.text.chars().eq([mark]) => Ok(Self::tile_of_mark(mark, true)),
            _ => word.int(),
        }
    }

    /// Whether each character of `word` is a tile of a number board.
    pub fn is_digits(&self, word: &str) -> bool {
        match self.free_mark {
            None => word.bytes().all(|byte| byte.is_ascii_digit()),
            Some(mark) => word.chars().all(|c| c.is_ascii_digit() || c == mark),
        }
    }

    pub fn only_digits(&self) -> bool {
        let is_digits = |(low, high): &(i64, i64)| *low >= 0 && *high <= 9;
        self.numbers && self.allowed.as_ref().is_some_and(|allowed| allowed.ranges().iter().all(is_digits))
    }

    /// Checks `once`, `count` and `border`. The board is drawn at `whole` with the tiles `shown`, and `locate` says
    /// where each cell is drawn. A sketch passes if its free cells could make up for what it lacks.
    pub(super) fn check(
        &self,
        board: &Board,
        shown: &IntervalSet,
        whole: Span,
        locate: impl Fn(usize) -> Span,
    ) -> Result<()> {
        if let Some(mark) = self.free_mark {
            let free = IntervalSet::only(Self::tile_of_mark(mark, self.numbers));
            let free_cells = board.tiles.find(&free).len();
            let rules = self.for_sketch(shown, &free, free_cells, whole)?;
            rules.check_counts(board, shown, whole, &locate, free_cells)?;
        } else {
            self.check_counts(board, shown, whole, &locate, 0)?;
        }
        if let Some((border, clause)) = self.border
            && let Some(gap) = outer_ring(board.frame)
                .find(|index| board.tiles.get(*index) != border && !self.is_free(board.tiles.get(*index)))
        {
            let message = format!("the border must show only {}", quoted_tile(border, board.numbers));
            let problem = Problem::at(Code::Tile, locate(gap), message).label(clause, "the border");
            return Err(problem.help("close the outer ring of the board"));
        }
        Ok(())
    }

    fn check_counts(
        &self,
        board: &Board,
        shown: &IntervalSet,
        whole: Span,
        locate: impl Fn(usize) -> Span,
        free_cells: usize,
    ) -> Result<()> {
        for (tiles, clause) in &self.once {
            check_once(board, shown, tiles, whole, &locate)
                .map_err(|problem| problem.label(*clause, "this asks for one"))?;
        }
        for clause in &self.counts {
            clause.check(board, free_cells, whole)?;
        }
        Ok(())
    }

    /// The rules for the cells of a sketch that do not show `free`, if the others are enough for what `once` lacks.
    fn for_sketch(&self, shown: &IntervalSet, free: &IntervalSet, free_cells: usize, whole: Span) -> Result<Self> {
        let drawn = shown.difference(free);
        let mut rules = self.clone();
        for (tiles, clause) in &mut rules.once {
            let missing = tiles.difference(&drawn);
            if missing.len() > free_cells as u64 {
                let (missing, cells) = (missing.quoted(self.numbers), count(free_cells, "free cell"));
                let problem = Problem::at(Code::Tile, whole, format!("the sketch lacks {missing}, and has {cells}"));
                return Err(problem
                    .label(*clause, "this asks for one of each")
                    .help("draw them, or leave more cells free"));
            }
            *tiles = tiles.intersection(&drawn);
        }
        for clause in &mut rules.counts {
            clause.tiles = clause.tiles.difference(free);
        }
        Ok(rules)
    }
}

impl TileCount {
    fn check(&self, board: &Board, free_cells: usize, whole: Span) -> Result<()> {
        let found = board.tiles.find(&self.tiles).len();
        if self.amounts.meets(&IntervalSet::range(found as i64, (found + free_cells) as i64)) {
            return Ok(());
        }
        let tiles = self.tiles.quoted(board.numbers);
        let message = format!("the board shows {tiles} on {}, not {}", count(found, "cell"), self.quoted);
        let problem = Problem::at(Code::Tile, whole, message).label(self.span, "counted here");
        Err(problem.help("change the board, or its `count`"))
    }
}

fn check_once(
    board: &Board,
    shown: &IntervalSet,
    tiles: &IntervalSet,
    whole: Span,
    locate: impl Fn(usize) -> Span,
) -> Result<()> {
    let problem = |tile: i64, span: Span, fault: &str| {
        Problem::at(Code::Tile, span, format!("the tile {} {fault}", quoted_tile(tile, board.numbers)))
            .help("it must appear exactly once")
    };
    let mut first_seen = HashMap::new();
    for index in board.tiles.find(tiles) {
        let tile = board.tiles.get(index);
        if let Some(first) = first_seen.insert(tile, index) {
            let problem = problem(tile, locate(index), "appears more than once").saying("again");
            return Err(problem.label(locate(first), "first here"));
        }
    }
    let Some(absent) = tiles.iter().find(|tile| !first_seen.contains_key(tile)) else { return Ok(()) };
    let other = shown.in_other_case(absent).filter(|_| !board.numbers);
    let help = other.map(|other| format!("upper and lower case differ: the board shows {}", quoted_tile(other, false)));
    Err(problem(absent, whole, "is not on the board").maybe_help(help))
}

/// The cells at the edge, in reading order.
fn outer_ring(Frame { rows, cols, .. }: Frame) -> impl Iterator<Item = usize> {
    let stride = move |row: usize| if row == 0 || row == rows - 1 { 1 } else { (cols - 1).max(1) };
    (0..rows).flat_map(move |row| (0..cols).step_by(stride(row)).map(move |col| row * cols + col))
}
