//! The cells that steps lead to, found 64 at a time.

use std::ops::Range;

use super::{Board, CellSet, Point, Side};

/// A step that adds the same to the index of every cell that it may leave.
#[derive(Debug, PartialEq)]
pub(crate) struct Shift {
    pub from: CellSet,
    pub by: isize,
}

impl Board {
    /// Steps in `direction` that stay on the board and cross no fence. With `wrap`, those over an edge shift otherwise.
    pub fn shifts(&self, direction: Point) -> impl Iterator<Item = Shift> {
        let frame = self.frame;
        let down = runs(direction.row, frame.rows, frame.wrap);
        let rectangles = down.flat_map(move |down| {
            runs(direction.col, frame.cols, frame.wrap).map(move |across| (down.clone(), across))
        });
        rectangles.map(move |((rows, down), (cols, across))| {
            let mut from = CellSet::empty(frame);
            for row in rows {
                from.insert_run(row * frame.cols + cols.start..row * frame.cols + cols.end);
            }
            if let Some(side) = Side::of(direction).filter(|_| !self.fences.is_empty()) {
                from = CellSet::of(frame, from.indices().filter(|index| !self.fences.get(*index, side)));
            }
            Shift { from, by: down * frame.cols as isize + across }
        })
    }
}

/// The positions along one axis from which `step` can be taken, in runs, each with how far that really moves.
fn runs(step: i64, size: usize, wrap: bool) -> impl Iterator<Item = (Range<usize>, isize)> {
    let size = size as i64;
    let steps = if wrap { [step.rem_euclid(size), step.rem_euclid(size) - size] } else { [step, size] };
    let possible = steps.into_iter().filter(move |step| step.unsigned_abs() < size as u64);
    possible.map(move |step| ((-step).max(0) as usize..size.min(size - step) as usize, step as isize))
}

/// `reached`, and the `passable` cells that shifts lead to from it. A word is expanded again only for its new cells.
pub(crate) fn flood(mut reached: CellSet, passable: &CellSet, shifts: &[Shift]) -> CellSet {
    let mut fresh = reached.words.clone();
    let mut waiting: Vec<usize> = (0..fresh.len()).filter(|offset| fresh[*offset] != 0).collect();
    while let Some(offset) = waiting.pop() {
        let new = std::mem::take(&mut fresh[offset]);
        for shift in shifts {
            let from = shift.from.words[offset];
            let run = run_in_word(new, from, passable.words[offset], shift.by);
            let (target, bits) = (offset.wrapping_add_signed(shift.by.div_euclid(64)), shift.by.rem_euclid(64));
            let spread = u128::from(run & from) << bits;
            for (target, entered) in [(target, spread as u64), (target.wrapping_add(1), (spread >> 64) as u64)] {
                let gained = if entered == 0 { 0 } else { entered & passable.words[target] & !reached.words[target] };
                if gained != 0 {
                    if fresh[target] == 0 {
                        waiting.push(target);
                    }
                    fresh[target] |= gained;
                    reached.words[target] |= gained;
                }
            }
        }
    }
    reached
}

/// `cells`, and where repeating one shift leads within their word. The length of the runs doubles each round.
fn run_in_word(mut cells: u64, from: u64, passable: u64, mut by: isize) -> u64 {
    let shifted = |word: u64, by: isize| if by > 0 { word << by } else { word >> -by };
    let is_short = |by: isize| by != 0 && by.abs() < 64;
    let mut enterable = if is_short(by) { shifted(from, by) & passable } else { 0 };
    while enterable != 0 && is_short(by) {
        cells |= enterable & shifted(cells, by);
        enterable &= shifted(enterable, by);
        by *= 2;
    }
    cells
}
