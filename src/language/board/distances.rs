//! `distances(…)`: a breadth-first search over the cells of the board as drawn.

use super::{Frame, Map, ORTHOGONAL};

/// `exits` is from `Board::exits`.
pub(super) fn distances(frame: Frame, exits: &[u8], sources: &[usize]) -> Map {
    let cols = frame.cols;
    if frame.wrap {
        spread(frame, exits, sources, |cell, side| frame.shifted(frame.point(cell), ORTHOGONAL[side]).unwrap_or(cell))
    } else {
        spread(frame, exits, sources, |cell, side| cell.wrapping_add([cols, usize::MAX, 1, cols.wrapping_neg()][side]))
    }
}

fn spread(frame: Frame, exits: &[u8], sources: &[usize], beside: impl Fn(usize, usize) -> usize) -> Map {
    let mut steps = crate::platform::filled(Map::UNREACHED, frame.cells());
    let mut layer: Vec<u32> = sources
        .iter()
        .filter(|source| std::mem::replace(&mut steps[**source], 0) != 0)
        .map(|source| *source as u32)
        .collect();
    let (mut next, mut len, mut distance) = (Vec::new(), 0, 0);
    while !layer.is_empty() {
        len += layer.len();
        distance += 1;
        next.resize(4 * layer.len() + 1, 0);
        let mut found = 0;
        for cell in layer.iter().map(|cell| *cell as usize) {
            let exits = exits[cell];
            // Walls lie at random, so a branch on them would be mispredicted: a closed side looks at the cell itself.
            for side in 0..4 {
                let other = std::hint::select_unpredictable(exits >> side & 1 == 1, beside(cell, side), cell);
                let known = steps[other];
                steps[other] = known.min(distance);
                next[found] = other as u32;
                found += usize::from(known == Map::UNREACHED);
            }
        }
        next.truncate(found);
        std::mem::swap(&mut layer, &mut next);
    }
    Map::Steps { frame, steps, len }
}
