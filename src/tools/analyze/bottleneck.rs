//! The cells on which a mover rests in every solution, optimal or not.
//!
//! They all lie on any one solution. A state that no solution avoids settles its cells in one pass. But a cell may also
//! be unavoidable while each of its states is not, so the other cells are tested, 128 at a time.

use std::collections::VecDeque;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::optimal::{Distances, Walk, target};
use crate::diagnostic::Result;
use crate::language::eval::State;
use crate::tools::render::{Mover, Scene};

/// The edges that the tests may follow in all.
const MOST_WORK: u64 = 300_000_000;

pub(crate) struct Bottlenecks {
    /// In the order that the first optimal route meets them.
    pub cells: Vec<usize>,
    /// If not, the tests took too long, and there may be more.
    pub complete: bool,
}

pub(super) fn bottlenecks(
    scene: &Scene<'_>,
    mover: &Mover,
    distances: &Distances,
    route: &Walk,
) -> Result<Bottlenecks> {
    let mut state = State::default();
    let mut for_each_cell = |node: u32, visit: &mut dyn FnMut(usize)| {
        scene.puzzle.unpack_into(distances.graph.states.state(node as usize), &mut state);
        mover.tokens.clone().flat_map(|token| scene.covered(&state, token)).for_each(visit);
    };
    // For each cell of the route, whether it is known to be unavoidable, and how many live states have it.
    let mut candidates: IndexMap<usize, (bool, u32), foldhash::fast::FixedState> = IndexMap::default();
    for (node, unavoidable) in route.nodes.iter().zip(unavoidable_states(distances, route)) {
        for_each_cell(*node, &mut |cell| candidates.entry(cell).or_default().0 |= unavoidable);
    }
    let mut holders: Vec<(u32, u32)> = Vec::new();
    for node in distances.nodes().filter(|node| distances.to_goal(*node).is_some()) {
        scene.puzzle.instance.meter.grow(&mut holders, 1)?;
        for_each_cell(node, &mut |cell| {
            if let Some((candidate, _, (false, states))) = candidates.get_full_mut(&cell) {
                *states += 1;
                holders.push((candidate as u32, node));
            }
        });
    }
    let open: Vec<usize> = (0..candidates.len()).filter(|candidate| candidates[*candidate].1 > 1).collect();
    let (mut work, mut complete) = (0, true);
    for batch in open.chunks(u128::BITS as usize) {
        scene.puzzle.instance.meter.poll(None)?;
        let bits: HashMap<u32, u128> = (0..).zip(batch).map(|(bit, cell)| (*cell as u32, 1 << bit)).collect();
        let mut touched = vec![0; distances.nodes().len()];
        holders.iter().for_each(|(cell, node)| touched[*node as usize] |= bits.get(cell).unwrap_or(&0));
        let Some(avoided) = avoidable(distances, &touched, &mut work) else {
            complete = false;
            break;
        };
        bits.iter().for_each(|(cell, bit)| candidates[*cell as usize].0 = avoided & bit == 0);
    }
    Ok(Bottlenecks {
        cells: candidates.into_iter().filter(|(_, found)| found.0).map(|(cell, _)| cell).collect(),
        complete,
    })
}

/// For each state of `route`, whether every solution has it: whether no detour from an earlier one lands beyond it.
fn unavoidable_states(distances: &Distances, route: &Walk) -> Vec<bool> {
    let places: HashMap<u32, usize> = route.nodes.iter().copied().zip(0..).collect();
    let (mut met, mut waiting, mut furthest) =
        (vec![false; distances.nodes().len()], Vec::from_iter(distances.starts()), 0);
    let verdict = |(place, node): (usize, &u32)| {
        while let Some(node) = waiting.pop() {
            match places.get(&node) {
                Some(place) => furthest = furthest.max(*place),
                None if distances.is_goal(node) => furthest = usize::MAX,
                None if std::mem::replace(&mut met[node as usize], true) => {}
                None => waiting.extend(distances.graph.edges(node).iter().map(target)),
            }
        }
        waiting.extend(distances.graph.edges(*node).iter().map(target));
        furthest <= place
    };
    route.nodes.iter().enumerate().map(verdict).collect()
}

/// The bits that some solution avoids, given those that each state touches. `None` once the work runs out.
fn avoidable(distances: &Distances, touched: &[u128], work: &mut u64) -> Option<u128> {
    let (mut avoided, mut queued) = (vec![0; touched.len()], vec![false; touched.len()]);
    distances.starts().for_each(|start| avoided[start as usize] = !touched[start as usize]);
    let (mut waiting, mut at_goal) = (VecDeque::from_iter(distances.starts()), 0);
    while let Some(node) = waiting.pop_front() {
        let (here, edges) = (avoided[node as usize], distances.graph.edges(node));
        queued[node as usize] = false;
        at_goal |= if distances.is_goal(node) { here } else { 0 };
        *work += edges.len() as u64;
        if *work > MOST_WORK {
            return None;
        }
        for next in edges.iter().map(target).filter(|next| distances.to_goal(*next).is_some()) {
            let news = here & !touched[next as usize] & !avoided[next as usize] & !at_goal;
            avoided[next as usize] |= news;
            waiting.extend((news != 0 && !std::mem::replace(&mut queued[next as usize], true)).then_some(next));
        }
    }
    Some(at_goal)
}
