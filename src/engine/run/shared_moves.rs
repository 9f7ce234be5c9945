//! Shares compiled moves, tables and all, among the cases of an input whose moves are the same.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::lazy_kernel::LazyKernel;
use crate::engine::puzzle::{Layout, Puzzle};
use crate::language::check::program::{Board, BoardSource};
use crate::language::check::{Access, Program, Reads};
use crate::language::eval::Schema;

/// How many different kinds of state are remembered.
const MOST_LAYOUTS: usize = 16;

#[derive(Default)]
pub(super) struct MoveCode {
    pub moves: LazyKernel,
    pub labels: LazyKernel,
}

#[derive(Default)]
pub(super) struct SharedMoves {
    ignore_case: OnceLock<bool>,
    known: Mutex<Vec<(Schema, Layout, Arc<MoveCode>)>>,
}

impl SharedMoves {
    /// The work that the evaluator does on it in any case counts towards compiling it.
    pub fn code_for(&self, puzzle: &Puzzle) -> Arc<MoveCode> {
        let ignore_case = *self.ignore_case.get_or_init(|| moves_ignore_case(&puzzle.instance.program));
        let Some(layout) = puzzle.layout().filter(|_| ignore_case) else { return Arc::default() };
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., code)) = known.iter().find(|(schema, own, _)| own == layout && *schema == puzzle.schema) {
            return code.clone();
        }
        let code = Arc::<MoveCode>::default();
        if known.len() < MOST_LAYOUTS {
            known.push((puzzle.schema.clone(), layout.clone(), code.clone()));
        }
        code
    }
}

/// Whether lowering the moves gives the same for any two cases whose states are laid out alike.
fn moves_ignore_case(program: &Program) -> bool {
    let has_cases = program.input.as_ref().is_some_and(|block| block.cases.is_some());
    has_cases
        && ignores_case(program, &Access::of_moves(&program.moves, &program.after).reads)
        && program.walls.iter().all(|wall| ignores_case(program, &wall.reads()))
        && program.board.as_ref().is_none_or(|board| board_ignores_case(program, board))
}

fn board_ignores_case(program: &Program, Board { source, tiles, .. }: &Board) -> bool {
    let mut parts = match source {
        BoardSource::Input => return false,
        BoardSource::Drawn(..) => Vec::new(),
        BoardSource::Blank(rows, cols) => vec![rows, cols],
        BoardSource::Computed(rows) => vec![rows],
    };
    parts.extend(tiles.of.iter().chain(tiles.named()));
    parts.into_iter().all(|part| ignores_case(program, &part.reads()))
}

/// Whatever it may read of the board.
fn ignores_case(program: &Program, reads: &Reads) -> bool {
    let constants_vary = reads.constants.iter().any(|constant| program.constants[*constant].varies);
    !reads.case && reads.inputs.is_empty() && !reads.queries && !constants_vary
}
