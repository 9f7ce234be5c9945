//! The marks that some moves leave on the board.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::Scene;
use super::journey::{Hop, Leg};
use super::scene::{Heading, Layout};
use crate::language::board::Frame;

/// A trail with more hops does not keep them.
const HOPS_KEPT: usize = 10_000;
/// A longer route has only its jumps numbered, like a walk with a few.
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
    /// In order, for drawing lines.
    pub(super) hops: Vec<Hop>,
}

/// The ways by which a cell was left.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    /// For each heading, the hue of a token that went that way.
    pub hues: [Option<u8>; 8],
    pub last: u8,
}

impl Trail {
    pub fn new(scene: &Scene<'_>, legs: &[Leg]) -> Self {
        Self::after(scene, 0, legs)
    }

    /// Of a part of a route, which follows `earlier` moves.
    pub(super) fn after(scene: &Scene<'_>, earlier: usize, legs: &[Leg]) -> Self {
        let mut trail = Self::default();
        let Some(layout) = scene.layout() else { return trail };
        let mut jumps = Vec::new();
        for (index, leg) in (earlier..).zip(legs) {
            for hop in travelling(scene, leg) {
                if !trail.add_hop(layout, hop, scene.tokens[hop.token].hue) {
                    jumps.push((index, hop));
                }
            }
        }
        let needs_numbers = jumps.len() * 2 > legs.len() || !is_one_walk(scene, legs);
        if needs_numbers && (2..=MOVES_NUMBERED).contains(&legs.len()) {
            for (index, leg) in (earlier..).zip(legs) {
                if let Some(last) = last_hop(scene, leg) {
                    trail.stop(last.to.or(last.from), index + 1, scene.tokens[last.token].hue);
                }
            }
        } else if legs.len() > 1 {
            for (index, hop) in jumps {
                trail.stop(hop.from.filter(|_| index > earlier), index, scene.tokens[hop.token].hue);
                trail.stop(hop.to, index + 1, scene.tokens[hop.token].hue);
            }
        }
        let hops = || legs.iter().flat_map(|leg| travelling(scene, leg));
        if hops().nth(HOPS_KEPT).is_none() {
            trail.hops = hops().copied().collect();
        }
        trail.focus =
            focus(layout.frame, hops().flat_map(|hop| [hop.from, hop.to]).flatten().map(|cell| cell as usize));
        trail
    }

    /// False if it is not a step to a neighbour, which an arrow can show.
    fn add_hop(&mut self, layout: Layout, hop: &Hop, hue: usize) -> bool {
        let is_first = self.travellers.insert(hop.token);
        let Some(from) = hop.from.map(|cell| cell as usize) else { return false };
        if is_first {
            self.origins.insert(from, hue);
        }
        let Some(heading) = hop.to.and_then(|to| layout.heading(from, to as usize)) else { return false };
        let exits = self.exits.entry(from).or_default();
        exits.hues[heading] = Some((hue % 240) as u8);
        exits.last = heading as u8;
        true
    }

    fn stop(&mut self, cell: Option<u32>, number: usize, hue: usize) {
        if let Some(cell) = cell.filter(|_| number > 0) {
            self.stops.entry(cell as usize).or_insert((number, hue));
        }
    }

    /// The hue of a token that left `cell` that way.
    pub(super) fn exit(&self, cell: usize, heading: Heading) -> Option<usize> {
        self.exits.get(&cell)?.hues[heading].map(usize::from)
    }

    /// Whether arrows would help. The ways of several large pieces only hide one another.
    pub fn is_legible(&self, scene: &Scene<'_>) -> bool {
        let is_small = |token: &usize| scene.tokens[*token].shape.len() == 1;
        self.travellers.len() == 1 || (!self.travellers.is_empty() && self.travellers.iter().all(is_small))
    }
}

/// Cuts a route into parts whose arrows can be followed: in each, no token comes back to a cell, unless it slides straight
/// across its own slide.
pub(super) fn stages(scene: &Scene<'_>, legs: &[Leg]) -> Vec<Range<usize>> {
    let (mut stages, mut first, mut visited) = (Vec::new(), 0, Visited::default());
    for (index, leg) in legs.iter().enumerate() {
        let hops: Vec<Hop> = travelling(scene, leg).copied().collect();
        let lines = lines_through(&hops);
        if hops.iter().zip(&lines).any(|(hop, line)| visited.meeting(hop, *line) == Meeting::Tangle) {
            stages.push(first..index);
            (first, visited) = (index, Visited::default());
        }
        for (hop, line) in hops.iter().zip(lines) {
            visited.add(hop, line);
        }
    }
    stages.push(first..legs.len());
    stages
}

/// What a hop finds of its own token's way, on the cell where it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meeting {
    Nothing,
    /// Both go straight on, along different lines.
    Crossing,
    Tangle,
}

/// The cells that each token has been on, each with the line on which it went straight through, if it did.
#[derive(Default)]
pub(super) struct Visited(HashMap<(usize, u32), Option<u64>>);

impl Visited {
    pub fn meeting(&self, hop: &Hop, line: Option<u64>) -> Meeting {
        match (hop.to.and_then(|cell| self.0.get(&(hop.token, cell))), line) {
            (None, _) => Meeting::Nothing,
            (Some(Some(earlier)), Some(line)) if *earlier != line => Meeting::Crossing,
            (Some(_), _) => Meeting::Tangle,
        }
    }

    pub fn add(&mut self, hop: &Hop, line: Option<u64>) {
        if let Some(from) = hop.from {
            self.0.entry((hop.token, from)).or_insert(None);
        }
        if let Some(to) = hop.to {
            // A third way through a crossing would run along one of the others.
            self.0.entry((hop.token, to)).and_modify(|earlier| *earlier = None).or_insert(line);
        }
    }
}

/// For each hop after which its token goes straight on, the length of its stride in cell numbers, which tells one line from
/// another.
pub(super) fn lines_through(hops: &[Hop]) -> Vec<Option<u64>> {
    let mut next_strides: HashMap<usize, Option<i64>> = HashMap::default();
    let mut lines = vec![None; hops.len()];
    for (hop, line) in hops.iter().zip(&mut lines).rev() {
        let stride = hop.from.zip(hop.to).map(|(from, to)| i64::from(to) - i64::from(from));
        let next = next_strides.insert(hop.token, stride).flatten();
        *line = stride.filter(|_| next == stride).map(i64::unsigned_abs);
    }
    lines
}

pub(super) fn travelling<'a>(scene: &'a Scene<'_>, leg: &'a Leg) -> impl DoubleEndedIterator<Item = &'a Hop> {
    leg.hops.iter().filter(|hop| scene.tokens[hop.token].travels)
}

/// Of the pieces that a move moves, the first declared is usually the one that pushes the others.
fn last_hop<'a>(scene: &'a Scene<'_>, leg: &'a Leg) -> Option<&'a Hop> {
    travelling(scene, leg).rev().min_by_key(|hop| (hop.to.is_none(), hop.token))
}

/// Whether every move is one hop of the same piece, so that arrows alone tell the story.
fn is_one_walk(scene: &Scene<'_>, legs: &[Leg]) -> bool {
    let Some(walker) = legs.iter().find_map(|leg| last_hop(scene, leg)).map(|hop| hop.token) else { return true };
    let own_hops = |leg: &Leg| travelling(scene, leg).filter(|hop| hop.token == walker).count();
    legs.iter().all(|leg| last_hop(scene, leg).is_none_or(|last| last.token == walker && own_hops(leg) == 1))
}

/// The first of `cells`, and two corners around them all.
fn focus(frame: Frame, mut cells: impl Iterator<Item = usize>) -> Vec<usize> {
    let Some(first) = cells.next() else { return Vec::new() };
    let (mut top, mut left) = (first / frame.cols, first % frame.cols);
    let (mut bottom, mut right) = (top, left);
    for cell in cells {
        let (row, col) = (cell / frame.cols, cell % frame.cols);
        (top, bottom) = (top.min(row), bottom.max(row));
        (left, right) = (left.min(col), right.max(col));
    }
    vec![first, top * frame.cols + left, bottom * frame.cols + right]
}
