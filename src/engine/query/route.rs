//! Recovers the first least-cost route from the states that a sweep met, by expanding them again. That takes at most
//! as long as the sweep, and needs no parents.

use super::sweep::Order;
use super::{Context, Found, Path, total_cost};
use crate::engine::graph::{Batch, Numbering, PIECE, for_each_expansion};

/// The states that a sweep met, in order.
#[derive(Default)]
pub(super) struct History {
    pub states: Vec<u64>,
    /// Each rank, and where its words start.
    ranks: Vec<(u128, usize)>,
}

impl History {
    pub fn add(&mut self, context: Context<'_>, rank: u128, states: &[u64]) -> Found<()> {
        if self.ranks.last().is_none_or(|last| last.0 != rank) {
            context.meter.grow(&mut self.ranks, 1)?;
            self.ranks.push((rank, self.states.len()));
        }
        context.meter.grow(&mut self.states, states.len())?;
        self.states.extend_from_slice(states);
        Ok(())
    }

    /// All but the last rank, the highest first.
    fn earlier_levels(&self) -> impl Iterator<Item = (u128, &[u64])> {
        self.ranks.windows(2).rev().map(|pair| (pair[0].0, &self.states[pair[0].1..pair[1].1]))
    }

    /// After a breadth-first sweep, a state's parent on its first route is the first state that has a move to it.
    pub fn trace_back(&self, context: Context<'_>, end: &[u64]) -> Found<Path> {
        let (words, mut batch) = (end.len(), Batch::default());
        let (mut states, mut moves) = (vec![end], Vec::new());
        for (_, level) in self.earlier_levels() {
            let child = states[states.len() - 1];
            let parent = for_each_expansion(context.space, level, &mut batch, |source, expansion| {
                let found = expansion
                    .ok()
                    .and_then(|(batch, position)| batch.moves(position, words).position(|(target, _)| target == child));
                found.map_or(Ok(()), |edge| Err((source, edge)))
            });
            let (source, edge) = parent.expect_err("a state was met through one of the level before");
            states.push(&level[source * words..][..words]);
            moves.push(edge as u32);
        }
        states.reverse();
        moves.reverse();
        Ok(Path { states: states.concat(), cost: moves.len() as i64, moves })
    }

    /// Marks the states that lie on a route of the least rank to one of `ends`, then takes the first marked move each time.
    pub fn trace_forward(&self, context: Context<'_>, ends: &[u64]) -> Found<Path> {
        let (order, shape) = (Order::CostThenFreeMoves, context.space.shape());
        let (mut marked, mut batch) = (Numbering::new(shape), Batch::default());
        let best = self.ranks.last().map_or(0, |last| last.0);
        ends.chunks(shape.words).for_each(|end| _ = marked.insert(end));
        // For each marked state, its rank, and its first move that stays on such a route.
        let mut onward: Vec<(u128, Option<(u32, u32)>)> = vec![(best, None); marked.len()];
        for (rank, level) in self.earlier_levels() {
            for_each_expansion(context.space, level, &mut batch, |source, expansion| -> Found<()> {
                let Ok((batch, position)) = expansion else { return Ok(()) };
                let first = batch.moves(position, shape.words).enumerate().find_map(|(edge, (target, cost))| {
                    marked
                        .find(target)
                        .filter(|next| onward[*next as usize].0 == rank + order.step(cost))
                        .map(|next| (edge as u32, next))
                });
                if first.is_some() {
                    marked.reserve(1, context.meter)?;
                    marked.insert(&level[source * shape.words..][..shape.words]);
                    onward.push((rank, first));
                }
                if source % PIECE == PIECE - 1 { Ok(context.meter.poll(None)?) } else { Ok(()) }
            })?;
        }
        let mut starts = context.space.starts().chunks(shape.words);
        let mut at = starts.find_map(|start| marked.find(start)).expect("a route begins at a start") as usize;
        let mut path =
            Path { states: marked.state(at).to_vec(), moves: Vec::new(), cost: total_cost(order.cost(best))? };
        while let Some((edge, next)) = onward[at].1 {
            at = next as usize;
            path.moves.push(edge);
            path.states.extend_from_slice(marked.state(at));
        }
        Ok(path)
    }
}
