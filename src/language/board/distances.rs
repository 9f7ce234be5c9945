//! A breadth-first search over the cells of a board.

use super::{CellSet, Frame, Shift, Side, Sides};

pub(crate) struct Distances {
    /// For each cell, the steps from the nearest source, or `UNREACHED`.
    pub steps: Vec<u32>,
    /// How many cells were reached.
    pub reached: usize,
}

impl Distances {
    pub const UNREACHED: u32 = u32::MAX;
}

/// `exits` is from `Board::exits`.
pub(crate) fn distances(frame: Frame, exits: &[u8], sources: &[usize]) -> Distances {
    if frame.wrap {
        return search(exits, sources, |cell, side| frame.neighbour(cell, side).unwrap_or(cell));
    }
    let strides = Side::ALL.map(|side| (side.offset().row * frame.cols as i64 + side.offset().col) as isize);
    search(exits, sources, |cell, side| cell.wrapping_add_signed(strides[side.index()]))
}

/// The same for any steps, which is slower.
pub(crate) fn distances_by(shifts: &[Shift], passable: &CellSet, sources: &CellSet) -> Distances {
    let mut steps = crate::platform::filled(Distances::UNREACHED, sources.frame.cells());
    let mut queue: Vec<u32> = sources.indices().map(|source| source as u32).collect();
    for source in &queue {
        steps[*source as usize] = 0;
    }
    let mut expanded = 0;
    while let Some(cell) = queue.get(expanded).map(|cell| *cell as usize) {
        expanded += 1;
        for shift in shifts.iter().filter(|shift| shift.from.contains(cell)) {
            let other = cell.wrapping_add_signed(shift.by);
            if passable.contains(other) && steps[other] == Distances::UNREACHED {
                steps[other] = steps[cell] + 1;
                queue.push(other as u32);
            }
        }
    }
    Distances { steps, reached: expanded }
}

/// What `neighbour` gives for a side that is no exit is ignored.
fn search(exits: &[u8], sources: &[usize], neighbour: impl Fn(usize, Side) -> usize) -> Distances {
    let mut steps = crate::platform::filled(Distances::UNREACHED, exits.len());
    let mut layer: Vec<u32> = Vec::new();
    for source in sources {
        if steps[*source] != 0 {
            steps[*source] = 0;
            layer.push(*source as u32);
        }
    }
    let mut next = Vec::new();
    let mut reached = 0;
    let mut distance = 0;
    while !layer.is_empty() {
        reached += layer.len();
        distance += 1;
        next.resize(Side::ALL.len() * layer.len() + 1, 0);
        let mut found = 0;
        for cell in layer.iter().map(|cell| *cell as usize) {
            let exits = Sides(exits[cell]);
            // Walls lie at random, so a branch on them would be mispredicted: a closed side looks at the cell itself.
            for side in &Side::ALL {
                let other = std::hint::select_unpredictable(exits.contains(*side), neighbour(cell, *side), cell);
                let known = steps[other];
                steps[other] = known.min(distance);
                next[found] = other as u32;
                found += usize::from(known == Distances::UNREACHED);
            }
        }
        next.truncate(found);
        std::mem::swap(&mut layer, &mut next);
    }
    Distances { steps, reached }
}
