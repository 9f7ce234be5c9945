//! The marks that some moves leave on the board.

use foldhash::{HashMap, HashSet};

use super::Scene;
use super::journey::Step;
use crate::language::eval::{Frame, Point};

/// The eight neighbours of a cell, each with its arrow.
pub(super) const HEADINGS: [(Point, char); 8] = [
    (Point::new(1, 0), '↓'),
    (Point::new(0, -1), '←'),
    (Point::new(0, 1), '→'),
    (Point::new(-1, 0), '↑'),
    (Point::new(1, 1), '↘'),
    (Point::new(-1, -1), '↖'),
    (Point::new(1, -1), '↙'),
    (Point::new(-1, 1), '↗'),
];
/// A longer route has only its jumps numbered.
const MOVES_NUMBERED: usize = 40;

#[derive(Default)]
pub(crate) struct Trail {
    pub(super) exits: HashMap<usize, Exits>,
    /// For some cells, the number of the first move that ends there, and its token's hue.
    pub(super) stops: HashMap<usize, (usize, usize)>,
    /// Where each token that moved came from, with its hue.
    pub(super) origins: HashMap<usize, usize>,
    /// The cells that matter, the most important first: where it starts, then two corners around all of it.
    pub(super) focus: Vec<usize>,
    pub(super) travellers: HashSet<usize>,
}

/// The ways by which a cell was left.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    /// For each of `HEADINGS`, the hue of a token that went that way.
    pub hues: [Option<u8>; 8],
    pub last: u8,
}

/// Which of `HEADINGS` leads from one cell to the other, if they are neighbours.
pub(super) fn heading(frame: Frame, from: usize, to: usize) -> Option<usize> {
    let from = frame.point(from);
    let within = |frame: Frame| HEADINGS.iter().position(|(offset, _)| frame.shifted(from, *offset) == Some(to));
    within(Frame { wrap: false, ..frame }).or_else(|| within(frame))
}

impl Trail {
    pub fn new(scene: &Scene<'_>, steps: &[Step]) -> Self {
        let mut trail = Self::default();
        let Some(frame) = scene.frame() else { return trail };
        let (mut rows, mut cols) = ((usize::MAX, 0), (usize::MAX, 0));
        let hops = |index: usize| steps[index].hops.iter().filter(|hop| scene.tokens[hop.token].travels);
        // Of the pieces that a move moves, the first declared is usually the one that pushes the others.
        let last_hop = |index: usize| hops(index).rev().min_by_key(|hop| (hop.to.is_none(), hop.token));
        // Arrows alone tell the story if every move is one step of the same piece.
        let (mut arrows_suffice, mut walker) = (true, None);
        for index in 0..steps.len() {
            if let Some(last) = last_hop(index) {
                let own_hops = hops(index).filter(|hop| hop.token == last.token).count();
                arrows_suffice &= own_hops == 1 && *walker.get_or_insert(last.token) == last.token;
            }
            for hop in hops(index) {
                let hue = scene.tokens[hop.token].hue;
                let [from, to] = [hop.from, hop.to].map(|cell| cell.map(|cell| cell as usize));
                for cell in from.into_iter().chain(to) {
                    trail.focus.extend(trail.focus.is_empty().then_some(cell));
                    let (row, col) = (cell / frame.cols, cell % frame.cols);
                    (rows, cols) = ((rows.0.min(row), rows.1.max(row)), (cols.0.min(col), cols.1.max(col)));
                }
                if trail.travellers.insert(hop.token) {
                    trail.origins.extend(from.map(|from| (from, hue)));
                }
                match from.zip(to).and_then(|(from, to)| Some((from, heading(frame, from, to)?))) {
                    Some((from, heading)) => {
                        let exits = trail.exits.entry(from).or_default();

                        (exits.hues[heading], exits.last) = (Some((hue % 240) as u8), heading as u8);
                    }
                    None if steps.len() > 1 => {
                        arrows_suffice = false;
                        if steps.len() > MOVES_NUMBERED {
                            from.into_iter().for_each(|from| trail.stop(from, index, hue));
                            to.into_iter().for_each(|to| trail.stop(to, index + 1, hue));
                        }
                    }
                    None => {}
                }
            }
        }
        if !arrows_suffice && (2..=MOVES_NUMBERED).contains(&steps.len()) {
            for index in 0..steps.len() {
                let Some(last) = last_hop(index) else { continue };
                let cell = last.to.or(last.from);
                cell.into_iter().for_each(|cell| trail.stop(cell as usize, index + 1, scene.tokens[last.token].hue));
            }
        }
        if !trail.focus.is_empty() {
            trail.focus.extend([rows.0 * frame.cols + cols.0, rows.1 * frame.cols + cols.1]);
        }
        trail
    }

    fn stop(&mut self, cell: usize, number: usize, hue: usize) {
        if number > 0 {
            self.stops.entry(cell).or_insert((number, hue));
        }
    }

    /// Whether arrows would help. The ways of several large pieces only hide one another.
    pub fn is_legible(&self, scene: &Scene<'_>) -> bool {
        let is_small = |token: &usize| scene.tokens[*token].shape.len() == 1;
        self.travellers.len() == 1 || (!self.travellers.is_empty() && self.travellers.iter().all(is_small))
    }
}
