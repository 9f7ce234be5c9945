//! The cells on which a mover rests in every solution, optimal or not.
//!
//! They all lie on any one solution. A state that no solution avoids settles its cells in one pass. But a cell may also
//! be unavoidable while each of its states is not, so the other cells are tested, 128 at a time.

use std::collections::VecDeque;

use foldhash::HashMap;
use indexmap::IndexMap;
use smallvec::SmallVec;

use crate::diagnostic::Result;
use crate::engine::Solved;
use crate::tools::render::{Mover, Scene};

/// The edges that the tests may follow in all.
const MOST_WORK: u64 = 300_000_000;

pub(crate) struct Bottlenecks {
    /// In the order that the first optimal route meets them.
    pub cells: Vec<usize>,
    /// If not, the tests took too long, and there may be more.
    pub complete: bool,
}

/// A cell of one solution.
#[derive(Default)]
struct RouteCell {
    is_unavoidable: bool,
    /// How many live states have it, if it was not settled at once.
    states: u32,
}

/// `route` is the nodes of a solution.
pub(super) fn bottlenecks(scene: &Scene<'_>, mover: &Mover, solved: &Solved<'_>, route: &[u32]) -> Result<Bottlenecks> {
    let (explored, meter) = (&solved.explored, scene.model.meter());
    let cells_of = |node: u32| -> SmallVec<[usize; 8]> {
        let state = scene.model.unpack(&explored.state(node));
        mover.tokens.clone().flat_map(|token| scene.covered(&state, token)).collect()
    };
    let mut candidates: IndexMap<usize, RouteCell, foldhash::fast::FixedState> = IndexMap::default();
    for (node, is_unavoidable) in route.iter().zip(unavoidable_states(solved, route)) {
        for cell in cells_of(*node) {
            candidates.entry(cell).or_default().is_unavoidable |= is_unavoidable;
        }
    }
    // A candidate's position, and a live state that has it.
    let mut holders: Vec<(u32, u32)> = Vec::new();
    for node in explored.nodes().filter(|node| solved.to_goal(*node).is_some()) {
        meter.grow(&mut holders, 1)?;
        for cell in cells_of(node) {
            if let Some((position, _, RouteCell { is_unavoidable: false, states })) = candidates.get_full_mut(&cell) {
                *states += 1;
                holders.push((position as u32, node));
            }
        }
    }
    let open: Vec<usize> = (0..candidates.len()).filter(|position| candidates[*position].states > 1).collect();
    let mut work = 0;
    let mut complete = true;
    for batch in open.chunks(u128::BITS as usize) {
        meter.poll(None)?;
        let bits: HashMap<u32, u128> = (0..).zip(batch).map(|(bit, position)| (*position as u32, 1 << bit)).collect();
        let mut touched = vec![0; explored.nodes().len()];
        for (position, node) in &holders {
            touched[*node as usize] |= bits.get(position).unwrap_or(&0);
        }
        let Some(avoided) = avoidable(solved, &touched, &mut work) else {
            complete = false;
            break;
        };
        for (position, bit) in bits {
            candidates[position as usize].is_unavoidable = avoided & bit == 0;
        }
    }
    candidates.retain(|_, candidate| candidate.is_unavoidable);
    Ok(Bottlenecks { cells: candidates.into_keys().collect(), complete })
}

/// For each state of `route`, whether every solution has it: whether no detour from an earlier one lands beyond it.
fn unavoidable_states(solved: &Solved<'_>, route: &[u32]) -> Vec<bool> {
    let targets = |node: u32| solved.explored.moves(node).map(|(target, _)| target);
    let places: HashMap<u32, usize> = route.iter().copied().zip(0..).collect();
    let mut met = vec![false; solved.explored.nodes().len()];
    let mut waiting = Vec::from_iter(solved.explored.starts());
    let mut furthest = 0;
    let mut verdicts = Vec::new();
    for (place, node) in route.iter().enumerate() {
        while let Some(node) = waiting.pop() {
            match places.get(&node) {
                Some(place) => furthest = furthest.max(*place),
                None if solved.is_goal(node) => furthest = usize::MAX,
                None if met[node as usize] => {}
                None => {
                    met[node as usize] = true;
                    waiting.extend(targets(node));
                }
            }
        }
        waiting.extend(targets(*node));
        verdicts.push(furthest <= place);
    }
    verdicts
}

/// The bits that some solution avoids, given those that each state touches. `None` once the work runs out.
fn avoidable(solved: &Solved<'_>, touched: &[u128], work: &mut u64) -> Option<u128> {
    let mut avoided = vec![0; touched.len()];
    for start in solved.explored.starts() {
        avoided[start as usize] = !touched[start as usize];
    }
    let mut waiting = VecDeque::from_iter(solved.explored.starts());
    let mut queued = vec![false; touched.len()];
    let mut at_goal = 0;
    while let Some(node) = waiting.pop_front() {
        queued[node as usize] = false;
        let here = avoided[node as usize];
        if solved.is_goal(node) {
            at_goal |= here;
        }
        let moves = solved.explored.moves(node);
        *work += moves.len() as u64;
        if *work > MOST_WORK {
            return None;
        }
        for (next, _) in moves.filter(|(next, _)| solved.to_goal(*next).is_some()) {
            let news = here & !touched[next as usize] & !avoided[next as usize] & !at_goal;
            avoided[next as usize] |= news;
            if news != 0 && !queued[next as usize] {
                queued[next as usize] = true;
                waiting.push_back(next);
            }
        }
    }
    Some(at_goal)
}
