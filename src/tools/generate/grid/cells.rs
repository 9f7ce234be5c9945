//! A board, a grid or a text while it is being made.

use std::ops::Range;
use std::sync::Arc;

use super::palette::Palette;
use crate::language::board::{Board, Coordinates, Fences, Frame, Side, TileRules, Tiles};
use crate::language::value::Value;
use crate::tools::generate::block::DatumId;

/// The sides of a cell whose fences are its own, so that every fence belongs to one cell.
pub(crate) const OWN_SIDES: [Side; 2] = [Side::Down, Side::Right];

/// A text is a grid of one row.
#[derive(Clone, Debug)]
pub(crate) struct DraftGrid {
    /// It counts from 0 and does not wrap, whatever the spec says.
    pub frame: Frame,
    pub tiles: Vec<i64>,
    /// As if it wrapped, so that what lies on an edge is still there when it grows.
    pub fences: Fences,
    /// Cells that were painted on purpose, and that meeting the quotas leaves alone.
    pub pinned: Vec<usize>,
    /// For each cell, whether a sketch or the examples settle its tile. It is empty if they settle none.
    pub fixed: Vec<bool>,
    pub has_fixed_fences: bool,
    /// The ints that give its rows and its columns.
    pub links: [Option<DatumId>; 2],
    pub palette: Arc<Palette>,
}

impl DraftGrid {
    pub fn plain([rows, cols]: [usize; 2], palette: Arc<Palette>) -> Self {
        let frame = Frame::plain(rows, cols);
        let tiles = vec![palette.ground; frame.cells()];
        Self {
            frame,
            tiles,
            fences: Fences::default(),
            pinned: Vec::new(),
            fixed: Vec::new(),
            has_fixed_fences: false,
            links: [None; 2],
            palette,
        }
    }

    pub fn of_text(text: &str) -> Self {
        let tiles: Vec<i64> = text.chars().map(|tile| tile as i64).collect();
        let plain = Self::plain([1, tiles.len()], Palette::of_text(tiles.iter().copied().collect()).into());
        Self { tiles, ..plain }
    }

    /// Rows (axis 0), then columns.
    pub fn size(&self) -> [usize; 2] {
        [self.frame.rows, self.frame.cols]
    }

    /// Whether its tile is not fixed, or settled by `border`.
    pub fn is_paintable(&self, cell: usize) -> bool {
        (self.palette.border.is_none() || !self.frame.is_on_edge(cell)) && !self.is_fixed(cell)
    }

    pub fn is_fixed(&self, cell: usize) -> bool {
        self.fixed.get(cell) == Some(&true)
    }

    /// Whether mending may change it.
    pub fn is_loose(&self, cell: usize) -> bool {
        self.is_paintable(cell) && !self.pinned.contains(&cell)
    }

    /// Whether mending may put something on it.
    pub fn is_clear(&self, cell: usize) -> bool {
        self.tiles[cell] == self.palette.ground && self.is_loose(cell)
    }

    pub fn clear_cells(&self) -> Vec<usize> {
        (0..self.tiles.len()).filter(|cell| self.is_clear(*cell)).collect()
    }

    pub fn fix(&mut self, cell: usize, tile: i64) {
        self.fixed.resize(self.tiles.len(), false);
        self.fixed[cell] = true;
        self.tiles[cell] = tile;
    }

    pub fn paint(&mut self, cell: usize, tile: i64) {
        self.tiles[cell] = tile;
        self.pinned.push(cell);
    }

    pub fn set_fence(&mut self, cell: usize, side: Side, fenced: bool) {
        self.fences.set(Frame { wrap: true, ..self.frame }, cell, side, fenced);
    }

    pub fn fence_count(&self) -> usize {
        let fences_of = |cell: usize| OWN_SIDES.into_iter().filter(|side| self.fences.get(cell, *side)).count();
        (0..self.frame.cells()).map(fences_of).sum()
    }

    /// Rebuilds it from its own rows and columns: `source` says which each new one along an axis is a copy of.
    fn rearrange(&mut self, [rows, cols]: [usize; 2], source: impl Fn(usize, usize) -> usize) {
        let mut sources = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            sources.extend((0..cols).map(|col| source(0, row) * self.frame.cols + source(1, col)));
        }
        self.frame = Frame::plain(rows, cols);
        self.tiles = sources.iter().map(|source| self.tiles[*source]).collect();
        self.pinned.clear();
        self.fixed.clear();
        if !self.fences.is_empty() {
            let old = std::mem::replace(&mut self.fences, Fences::new(self.frame));
            for (cell, source) in sources.into_iter().enumerate() {
                for side in OWN_SIDES.into_iter().filter(|side| old.get(source, *side)) {
                    self.set_fence(cell, side, true);
                }
            }
        }
    }

    /// Crops it, or repeats it. If it has fixed edges, that is done between them.
    pub fn resize(&mut self, size: [usize; 2]) {
        let (old, has_edges) = (self.size(), !self.fixed.is_empty());
        let source = |axis: usize, line: usize| match line {
            _ if !has_edges || old[axis] < 3 => line % old[axis],
            0 => 0,
            _ if line + 1 == size[axis] => old[axis] - 1,
            _ => 1 + (line - 1) % (old[axis] - 2),
        };
        if size != old {
            self.rearrange(size, source);
        }
    }

    /// Takes out rows (axis 0) or columns, which must not be all of them.
    pub fn cut(&mut self, axis: usize, lines: &Range<usize>) {
        let mut size = self.size();
        size[axis] -= lines.len();
        let source = |along, line| if along == axis && line >= lines.start { line + lines.len() } else { line };
        self.rearrange(size, source);
    }

    /// The fences that are drawn. The outer one has gaps only if the board wraps.
    pub fn drawn_fences(&self, wrap: bool) -> Fences {
        let mut fences = self.fences.clone();
        if !wrap && !fences.is_empty() {
            for cell in (0..self.frame.cells()).filter(|cell| self.frame.is_on_edge(*cell)) {
                for side in Side::ALL.into_iter().filter(|side| self.frame.neighbour(cell, *side).is_none()) {
                    fences.set(self.frame, cell, side, true);
                }
            }
        }
        fences
    }

    pub fn to_text(&self) -> Value {
        Value::Text(self.tiles.iter().filter_map(|tile| char::from_u32(*tile as u32)).collect())
    }

    /// The board that reading it would give.
    pub fn to_board(&self, coordinates: Coordinates, rules: TileRules) -> Board {
        let tiles: Tiles = self.tiles.iter().copied().collect();
        Board {
            frame: coordinates.frame(self.frame.rows, self.frame.cols),
            allowed: rules.allowed.unwrap_or_else(|| tiles.distinct().union(&rules.named)),
            tiles,
            numbers: self.palette.numbers,
            fences: self.drawn_fences(coordinates.wrap),
        }
    }
}
