//! Connected patches of one tile.

use indexmap::IndexSet;

use super::{Board, Frame};

/// The connected patches of one tile among the ascending `cells`, each ascending. None wraps round an edge.
pub(crate) fn patches(board: &Board, cells: &[usize]) -> Vec<Vec<usize>> {
    let frame = Frame { wrap: false, ..board.frame };
    let mut visited = IndexSet::new();
    let mut patches = Vec::new();
    for seed in cells {
        let first = visited.len();
        if !visited.insert(*seed) {
            continue;
        }
        let tile = board.tiles.get(*seed);
        let belongs = |cell: &usize| board.tiles.get(*cell) == tile && cells.binary_search(cell).is_ok();
        let mut next = first;
        while let Some(cell) = visited.get_index(next).copied() {
            visited.extend(frame.neighbours(cell).filter(belongs));
            next += 1;
        }
        let mut patch: Vec<usize> = visited[first..].iter().copied().collect();
        patch.sort_unstable();
        patches.push(patch);
    }
    patches
}
