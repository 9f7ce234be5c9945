//! Things of several cells, such as cars and snakes, and how to tell that one is whole.

use std::collections::BTreeSet;

use crate::language::board::{Frame, IntervalSet, Point};

/// Cells in reading order, counted from the first, each with its tile.
pub(crate) type Pattern = Vec<(Point, i64)>;

#[derive(Clone)]
pub(crate) struct Figure {
    pub tiles: IntervalSet,
    pub form: Form,
    /// How many a board has.
    pub least: usize,
    pub most: usize,
}

/// None of the lists is empty. A form that is in one twice is drawn twice as often.
#[derive(Clone)]
pub(crate) enum Form {
    /// A patch of any one of the tiles, in one of these shapes, whose own tiles are 0.
    Patch { shapes: Vec<Pattern>, is_named: bool },
    /// Several tiles in one of these arrangements.
    Rigid(Vec<Pattern>),
    /// One of these sequences of tiles, along a path that may bend.
    Chain(Vec<Vec<i64>>),
}

/// The cells that are connected to `seed`, ascending. Unless tiles `mix`, they all show its own.
pub(crate) fn part_at(frame: Frame, tiles: &[i64], among: &IntervalSet, mix: bool, seed: usize) -> Vec<usize> {
    let mut part = BTreeSet::from([seed]);
    let mut waiting = vec![seed];
    while let Some(cell) = waiting.pop() {
        for next in frame.neighbours(cell) {
            if (tiles[next] == tiles[seed] || (mix && among.contains(tiles[next]))) && part.insert(next) {
                waiting.push(next);
            }
        }
    }
    part.into_iter().collect()
}

/// All such parts that show one of `among`.
pub(crate) fn parts(frame: Frame, tiles: &[i64], among: &IntervalSet, mix: bool) -> Vec<Vec<usize>> {
    let mut is_taken = vec![false; tiles.len()];
    let mut parts = Vec::new();
    for seed in 0..tiles.len() {
        if !is_taken[seed] && among.contains(tiles[seed]) {
            for cell in parts.push_mut(part_at(frame, tiles, among, mix, seed)) {
                is_taken[*cell] = true;
            }
        }
    }
    parts
}

pub(crate) fn pattern_of(frame: Frame, part: &[usize], tile_of: impl Fn(usize) -> i64) -> Pattern {
    let first = frame.point(part[0]);
    let offset = |Point { row, col }: Point| Point::new(row - first.row, col - first.col);
    part.iter().map(|cell| (offset(frame.point(*cell)), tile_of(*cell))).collect()
}

/// The cells of `part` from `start` on, if they are a path on which `may_follow` always leaves one way to go.
pub(crate) fn walk(
    frame: Frame,
    part: &[usize],
    start: usize,
    may_follow: impl Fn(usize, usize) -> bool,
) -> Option<Vec<usize>> {
    let mut path = vec![start];
    while path.len() < part.len() {
        let is_next = |cell: &usize| part.contains(cell) && !path.contains(cell) && may_follow(path.len(), *cell);
        let [next] = Vec::from_iter(frame.neighbours(path[path.len() - 1]).filter(is_next))[..] else { return None };
        path.push(next);
    }
    Some(path)
}

impl Figure {
    pub fn mixes_tiles(&self) -> bool {
        !matches!(self.form, Form::Patch { .. })
    }

    pub fn is_named(&self) -> bool {
        matches!(self.form, Form::Patch { is_named: true, .. })
    }

    pub fn parts(&self, frame: Frame, tiles: &[i64]) -> Vec<Vec<usize>> {
        parts(frame, tiles, &self.tiles, self.mixes_tiles())
    }

    pub fn is_whole(&self, frame: Frame, tiles: &[i64], part: &[usize]) -> bool {
        match &self.form {
            Form::Patch { shapes, .. } => shapes.contains(&pattern_of(frame, part, |_| 0)),
            Form::Rigid(patterns) => patterns.contains(&pattern_of(frame, part, |cell| tiles[cell])),
            Form::Chain(sequences) => {
                sequences.iter().filter(|sequence| sequence.len() == part.len()).any(|sequence| {
                    let mut heads = part.iter().filter(|cell| tiles[**cell] == sequence[0]);
                    heads.any(|head| walk(frame, part, *head, |step, cell| tiles[cell] == sequence[step]).is_some())
                })
            }
        }
    }
}
