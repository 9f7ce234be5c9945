// TRANSITIONAL: the old names of what `language::board` now owns. Delete this file with its last user.

use crate::language::board::Side;
pub(crate) use crate::language::board::{Board, Frame, IntervalSet as TileSet, Point, Tiles, Walls};

pub(crate) const ORTHOGONAL: [Point; 4] =
    [Side::Down.offset(), Side::Left.offset(), Side::Right.offset(), Side::Up.offset()];

impl Point {
    pub fn side(self) -> Option<usize> {
        Side::of(self).map(Side::index)
    }
}

impl TileSet {
    pub fn codes(&self) -> impl Iterator<Item = i64> {
        self.iter()
    }
}
