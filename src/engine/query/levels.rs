//! Measures routes level by level during one breadth-first search, in O(edges) time and with no edges stored.

use super::measure::Measure;
use super::{Context, Found, Question};
use crate::engine::graph::{Batch, Numbering, PIECE, Stop, for_each_expansion, select_all};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Routes {
    /// Those with the fewest moves.
    Shortest,
    /// All of them. That works only if every route to a state has the same number of moves, as when each move uses
    /// something up.
    All,
}

/// `None` if it turns out that the routes cannot be measured this way.
pub(super) fn measure_levels<M: Measure>(
    context: Context<'_>,
    question: Question<'_>,
    routes: Routes,
    measure: &M,
) -> Found<Option<Option<M::Of>>> {
    let Context { space, meter, .. } = context;
    let (words, mut states) = (space.shape().words, Numbering::new(space.shape()));
    space.starts().chunks(words).for_each(|start| _ = states.insert(start));
    let (mut level, mut first): (Vec<Option<M::Of>>, usize) = (vec![Some(measure.start()); states.len()], 0);
    let (mut total, mut hits, mut batch, mut is_graded) = (None, Vec::new(), Batch::default(), true);
    for moves in 0.. {
        let (sources, mut fault) = (states.states()[first * words..].to_vec(), None);
        let at = |position: usize, problem| Stop::Fault(sources[position * words..][..words].to_vec(), problem);
        select_all(question.target, &sources, words, &mut hits, |position, problem| {
            _ = fault.get_or_insert_with(|| at(position, problem))
        });
        fault.map_or(Ok(()), Err)?;
        hits.iter().filter_map(|hit| level[*hit as usize].as_ref()).for_each(|own| measure.merge(&mut total, own));
        if level.is_empty() || question.bound.most() == Some(moves) || (routes == Routes::Shortest && total.is_some()) {
            break;
        }
        let (mut next, next_first) = (Vec::new(), states.len());
        let expanded =
            for_each_expansion(space, &sources, &mut batch, |source, expansion| -> Result<(), Option<Stop>> {
                let (batch, position) = expansion.map_err(|problem| at(source, problem))?;
                if position == 0 || (first + source).is_multiple_of(PIECE) {
                    let (stored, more) = (states.len() as u64, batch.targets.len() / words);
                    let room = states
                        .reserve(more, meter)
                        .and_then(|()| meter.grow(&mut next, more))
                        .and_then(|()| meter.poll(Some(stored)));
                    meter
                        .check_states(stored)
                        .and(room)
                        .map_err(|problem| Stop::from(problem.after_storing(stored)))?;
                }
                if position == 0 {
                    states.prefetch(&batch.targets);
                }
                for (target, cost) in batch.moves(position, words) {
                    let (number, is_new) = states.insert(target);
                    next.extend(is_new.then_some(None));
                    match ((number as usize).checked_sub(next_first), &level[source]) {
                        (Some(place), Some(before)) => measure.extend(&mut next[place], before, cost),
                        _ if routes == Routes::All => return Err(None),
                        _ => {}
                    }
                }
                Ok(())
            });
        if let Err(stop) = expanded {
            is_graded = stop.map_or(Ok(false), Err)?;
            break;
        }
        (level, first) = (next, next_first);
    }
    context.record(if is_graded { states.len() } else { 0 }, first);
    Ok(is_graded.then_some(total))
}
