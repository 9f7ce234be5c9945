//! The clauses after a board or grid, with their values worked out, and the checks that they ask for.

use std::collections::HashMap;

use super::{Board, Frame, IntervalSet, quoted_tile};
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

    pub fn only_digits(&self) -> bool {
        let is_digits = |(low, high): &(i64, i64)| *low >= 0 && *high <= 9;
        self.numbers && self.allowed.as_ref().is_some_and(|allowed| allowed.ranges().iter().all(is_digits))
    }

    /// Checks `once`, `count` and `border`. The board is drawn at `whole` with the tiles `shown`, and `locate` says
    /// where each cell is drawn.
    pub(super) fn check(
        &self,
        board: &Board,
        shown: &IntervalSet,
        whole: Span,
        locate: impl Fn(usize) -> Span,
    ) -> Result<()> {
        for (tiles, clause) in &self.once {
            check_once(board, shown, tiles, whole, &locate)
                .map_err(|problem| problem.label(*clause, "this asks for one"))?;
        }
        for clause in &self.counts {
            clause.check(board, whole)?;
        }
        if let Some((border, clause)) = self.border
            && let Some(gap) = outer_ring(board.frame).find(|index| board.tiles.get(*index) != border)
        {
            let message = format!("the border must show only {}", quoted_tile(border, board.numbers));
            let problem = Problem::at(Code::Tile, locate(gap), message).label(clause, "the border");
            return Err(problem.help("close the outer ring of the board"));
        }
        Ok(())
    }
}

impl TileCount {
    fn check(&self, board: &Board, whole: Span) -> Result<()> {
        let found = board.tiles.find(&self.tiles).len();
        if self.amounts.contains(found as i64) {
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
