//! A board, a grid or a text while it is being made.

use std::ops::Range;
use std::sync::Arc;

use super::palette::Palette;
use crate::language::eval::{Board, Frame, Point, TileSet, Tiles};
use crate::tools::generate::block::DatumId;

/// A text is a grid of one row.
#[derive(Clone, Debug)]
pub(crate) struct DraftGrid {
    /// Rows, then columns.
    pub sides: [usize; 2],
    pub tiles: Vec<i64>,
    /// For each cell, whether there is a fence below it and to its right. Empty if the grid is not fenced.
    pub fences: Vec<[bool; 2]>,
    /// Cells that were painted on purpose, and that meeting the quotas leaves alone.
    pub pinned: Vec<usize>,
    /// The ints that give its sides.
    pub links: [Option<DatumId>; 2],
    pub palette: Arc<Palette>,
}

impl DraftGrid {
    pub fn plain(sides: [usize; 2], palette: Arc<Palette>) -> Self {
        let tiles = vec![palette.ground; sides[0] * sides[1]];
        Self { sides, tiles, fences: Vec::new(), pinned: Vec::new(), links: [None; 2], palette }
    }

    pub fn of_text(text: &str) -> Self {
        let tiles: Vec<i64> = text.chars().map(|tile| tile as i64).collect();
        let plain = Self::plain([1, tiles.len()], Palette::of_text(tiles.iter().copied().collect()).into());
        Self { tiles, ..plain }
    }

    pub fn place(&self, cell: usize) -> [usize; 2] {
        [cell / self.sides[1], cell % self.sides[1]]
    }

    pub fn is_on_edge(&self, cell: usize) -> bool {
        self.place(cell).iter().zip(self.sides).any(|(at, side)| *at == 0 || *at == side - 1)
    }

    /// Whether its tile is not settled by `border`.
    pub fn is_paintable(&self, cell: usize) -> bool {
        self.palette.border.is_none() || !self.is_on_edge(cell)
    }

    pub fn shifted(&self, cell: usize, offset: Point) -> Option<usize> {
        let frame = Frame { rows: self.sides[0], cols: self.sides[1], origin: 0, wrap: false };
        frame.shifted(frame.point(cell), offset)
    }

    pub fn paint(&mut self, cell: usize, tile: i64) {
        self.tiles[cell] = tile;
        self.pinned.push(cell);
    }

    /// Rebuilds it from its own rows and columns: `source` says which each new one along an axis is a copy of.
    fn rearrange(&mut self, sides: [usize; 2], source: impl Fn(usize, usize) -> usize) {
        let (cols, source) = (self.sides[1], &source);
        let cells =
            || (0..sides[0]).flat_map(|row| (0..sides[1]).map(move |col| source(0, row) * cols + source(1, col)));
        self.tiles = cells().map(|cell| self.tiles[cell]).collect();
        self.fences = cells().map_while(|cell| self.fences.get(cell).copied()).collect();
        self.sides = sides;
        self.pinned.clear();
    }

    /// Crops it, or repeats it.
    pub fn resize(&mut self, sides: [usize; 2]) {
        let old = self.sides;
        if sides != old {
            self.rearrange(sides, |axis, line| line % old[axis]);
        }
    }

    /// Takes out rows (axis 0) or columns, which must not be all of them.
    pub fn cut(&mut self, axis: usize, lines: &Range<usize>) {
        let mut sides = self.sides;
        sides[axis] -= lines.len();
        self.rearrange(
            sides,
            |along, line| if along == axis && line >= lines.start { line + lines.len() } else { line },
        );
    }

    /// Whether there is a fence after the cell along `axis`. The outer fence has gaps only if the board wraps.
    pub fn is_fenced(&self, cell: usize, axis: usize, wrap: bool) -> bool {
        self.fences[cell][axis] || (!wrap && self.place(cell)[axis] == self.sides[axis] - 1)
    }

    /// The same for the fence before the cell, which at the edge is the one at the far side.
    pub fn is_fenced_before(&self, cell: usize, axis: usize, wrap: bool) -> bool {
        let mut place = self.place(cell);
        place[axis] = (place[axis] + self.sides[axis] - 1) % self.sides[axis];
        self.is_fenced(place[0] * self.sides[1] + place[1], axis, wrap)
    }

    /// The board that reading it would give. `allowed` and `named` are those of its clauses.
    pub fn to_board(&self, frame: Frame, allowed: Option<TileSet>, named: &TileSet) -> Board {
        let mut tiles = Tiles::default();
        self.tiles.iter().for_each(|tile| tiles.push(*tile));
        let sides = |cell: usize| {
            let [down, right] = [0, 1].map(|axis| self.is_fenced(cell, axis, frame.wrap));
            let [up, left] = [0, 1].map(|axis| self.is_fenced_before(cell, axis, frame.wrap));
            [down, left, right, up].iter().rev().fold(0, |bits, fenced| bits << 1 | u8::from(*fenced))
        };
        let allowed = allowed.unwrap_or_else(|| tiles.distinct().union(named));
        Board {
            frame,
            tiles,
            numbers: self.palette.numbers,
            fences: (0..self.fences.len()).map(sides).collect(),
            allowed,
        }
    }
}
