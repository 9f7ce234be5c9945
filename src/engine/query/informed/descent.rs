//! Depth-first search for the first route within a limit on its rank. It expands a block of states at a time, and keeps
//! on a stack the successors of each block, in order.

use super::{Quest, push_state, total, with_words};
use crate::diagnostic::Result;
use crate::engine::graph::{Batch, Heuristic, Shape};
use crate::engine::query::Path;
use crate::engine::query::rank::{Rank, total_cost};

/// The states of a route, each with the rank so far.
pub(super) type Trail = Vec<(Vec<u64>, Rank)>;

/// Some states that are as many moves from the starts, in the order of their routes.
#[derive(Default)]
struct Layer {
    states: Vec<u64>,
    ranks: Vec<Rank>,
    /// Positions in the layer above.
    parents: Vec<u32>,
    /// Of the first that has not been expanded.
    next: usize,
}

pub(super) struct Descent<'a> {
    quest: Quest<'a>,
    heuristic: &'a dyn Heuristic,
    limit: Rank,
    /// Those beyond `depth` are kept for their memory.
    layers: Vec<Layer>,
    depth: usize,
    batch: Batch,
    estimates: Vec<u32>,
    /// The positions, in the deepest layer, of the states whose estimate is 0.
    candidates: Vec<usize>,
    /// The earliest so far. Whatever is left on the stack comes before it.
    pub found: Option<Trail>,
    /// The least total that was above the limit.
    pub next_limit: Rank,
    pub expanded: u64,
    pub edges: u64,
}

impl Layer {
    fn resize(&mut self, len: usize, words: usize) {
        self.states.resize(len * words, 0);
        self.ranks.resize(len, Rank::ZERO);
        self.parents.resize(len, 0);
    }

    fn push(&mut self, state: &[u64], rank: Rank, parent: usize) {
        push_state(&mut self.states, state);
        self.ranks.push(rank);
        self.parents.push(parent as u32);
    }
}

impl<'a> Descent<'a> {
    fn empty(quest: Quest<'a>, heuristic: &'a dyn Heuristic, limit: Rank) -> Self {
        Self {
            quest,
            heuristic,
            limit,
            layers: Vec::new(),
            depth: 0,
            batch: Batch::default(),
            estimates: Vec::new(),
            candidates: Vec::new(),
            found: None,
            next_limit: Rank::INFINITE,
            expanded: 0,
            edges: 0,
        }
    }

    /// No route may have a rank below `limit`.
    pub fn from_starts(quest: Quest<'a>, heuristic: &'a dyn Heuristic, limit: Rank) -> Result<Self> {
        let mut descent = Self::empty(quest, heuristic, limit);
        let (starts, mut layer) = (quest.space.starts(), Layer::default());
        heuristic.estimate(starts, &mut descent.estimates);
        for (start, estimate) in starts.chunks(quest.shape().words).zip(&descent.estimates) {
            match total(Rank::ZERO, *estimate) {
                Some(total) if total <= limit => layer.push(start, Rank::ZERO, 0),
                total => descent.next_limit = descent.next_limit.min(total.unwrap_or(Rank::INFINITE)),
            }
        }
        descent.candidates.extend(0..layer.ranks.len());
        (descent.layers, descent.depth) = (vec![layer], 1);
        descent.look_for_end()?;
        Ok(descent)
    }

    /// The search below one state of the deepest layer.
    pub fn branch(&self, position: usize) -> Self {
        let layer =
            |(state, rank): (Vec<u64>, Rank)| Layer { states: state, ranks: vec![rank], parents: vec![0], next: 1 };
        let mut layers = Vec::from_iter(self.trail(position).into_iter().map(layer));
        layers[self.depth - 1].next = 0;
        Self { layers, depth: self.depth, ..Self::empty(self.quest, self.heuristic, self.limit) }
    }

    /// How many states of the deepest layer have not been expanded.
    pub fn width(&self) -> usize {
        self.layers[..self.depth].last().map_or(0, |layer| layer.ranks.len() - layer.next)
    }

    /// Up to `block` of those.
    pub fn upcoming(&self, block: usize) -> &[u64] {
        let (words, count) = (self.quest.shape().words, block.min(self.width()));
        self.layers[..self.depth].last().map_or(&[], |layer| &layer.states[layer.next * words..][..count * words])
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Expands those of the next `block` states that `is_new` accepts. False if there are none left.
    #[inline]
    pub fn advance(&mut self, block: usize, mut is_new: impl FnMut(&[u64], Rank) -> bool) -> Result<bool> {
        while self.width() == 0 {
            let Some(depth) = self.depth.checked_sub(1) else { return Ok(false) };
            self.depth = depth;
        }
        let (words, count) = (self.quest.shape().words, block.min(self.width()));
        let layer = &mut self.layers[self.depth - 1];
        let (first, mut end) = (layer.next, layer.next);
        layer.next += count;
        for position in first..first + count {
            if !is_new(&layer.states[position * words..][..words], layer.ranks[position]) {
                continue;
            }
            if end < position {
                layer.states.copy_within(position * words..(position + 1) * words, end * words);
                (layer.ranks[end], layer.parents[end]) = (layer.ranks[position], layer.parents[position]);
            }
            end += 1;
        }
        if first < end {
            self.batch.clear();
            self.quest.space.expand(&layer.states[first * words..end * words], &mut self.batch)?;
            self.expanded += (end - first) as u64;
            self.edges += self.quest.shape().count(&self.batch.targets) as u64;
            with_words(
                self.quest.shape(),
                #[inline(always)]
                |words| self.push_layer(first, words),
            );
            self.look_for_end()?;
        }
        Ok(true)
    }

    /// Of the moves in `batch`, which are those of the deepest layer's states from `first` on.
    #[inline(always)]
    fn push_layer(&mut self, first: usize, words: usize) {
        let shape = Shape { words, ..self.quest.shape() };
        if self.layers.len() == self.depth {
            self.layers.push(Layer::default());
        }
        let (upper, lower) = self.layers.split_at_mut(self.depth);
        let (sources, layer) = (&upper[self.depth - 1], &mut lower[0]);
        let above = self.depth.checked_sub(2).map(|depth| &upper[depth]);
        layer.next = 0;
        self.depth += 1;

        // Going back is on no best route. Such moves are dropped before they are estimated.
        let Batch { targets, costs, ends } = &self.batch;
        let (mut edge, mut kept) = (0, 0);
        layer.resize(shape.count(targets), words);
        for (source, end) in (first..).zip(ends) {
            let back = above.map_or(&sources.states[source * words..], |above| {
                &above.states[sources.parents[source] as usize * words..]
            });
            let (back, rank) = (&back[..words], sources.ranks[source]);
            while edge < *end as usize {
                let target = shape.state(targets, edge);
                layer.states[kept * words..][..words].copy_from_slice(target);
                layer.ranks[kept] = rank + Rank::of_move(costs.get(edge).copied().unwrap_or(1));
                layer.parents[kept] = source as u32;
                kept += usize::from(target.iter().zip(back).fold(0, |bits, (one, other)| bits | (one ^ other)) != 0);
                edge += 1;
            }
        }
        layer.resize(kept, words);

        self.estimates.clear();
        self.heuristic.estimate(&layer.states, &mut self.estimates);
        let (mut kept, mut next_limit) = (0, self.next_limit);
        for (position, estimate) in self.estimates.iter().enumerate() {
            let total = total(layer.ranks[position], *estimate).unwrap_or(Rank::INFINITE);
            let stays = total <= self.limit;
            if *estimate == 0 && stays {
                self.candidates.push(kept);
            }
            // Which ones stay cannot be predicted, so there is no branch on it.
            next_limit = next_limit.min(if stays { Rank::INFINITE } else { total });
            for word in 0..shape.words {
                layer.states[kept * shape.words + word] = layer.states[position * shape.words + word];
            }
            (layer.ranks[kept], layer.parents[kept]) = (layer.ranks[position], layer.parents[position]);
            kept += usize::from(stays);
        }
        self.next_limit = next_limit;
        layer.resize(kept, words);
    }

    /// If a candidate meets the target, notes its route and drops all that come later.
    fn look_for_end(&mut self) -> Result<()> {
        if self.candidates.is_empty() {
            return Ok(());
        }
        let (shape, layer) = (self.quest.shape(), &self.layers[self.depth - 1]);
        let states = self.candidates.iter().flat_map(|position| shape.state(&layer.states, *position));
        if let Some(hit) = self.quest.first_hit(&Vec::from_iter(states.copied()))? {
            let position = self.candidates[hit];
            self.found = Some(self.trail(position));
            self.layers[self.depth - 1].resize(position, shape.words);
            for layer in &mut self.layers[..self.depth - 1] {
                layer.resize(layer.next, shape.words);
            }
        }
        self.candidates.clear();
        Ok(())
    }

    /// To a state of the deepest layer.
    fn trail(&self, mut position: usize) -> Trail {
        let mut trail = Trail::new();
        for layer in self.layers[..self.depth].iter().rev() {
            trail.push((self.quest.shape().state(&layer.states, position).to_vec(), layer.ranks[position]));
            position = layer.parents[position] as usize;
        }
        trail.reverse();
        trail
    }
}

/// The earliest moves that follow `trail`.
pub(super) fn path_along(quest: Quest<'_>, trail: &Trail) -> Result<Path> {
    let (space, words) = (quest.space, quest.shape().words);
    let start = space.starts().chunks(words).position(|start| start == trail[0].0).expect("a trail has a start");
    let (mut moves, mut batch) = (Vec::new(), Batch::default());
    for ((source, before), (target, after)) in trail.iter().zip(&trail[1..]) {
        batch.clear();
        space.expand(source, &mut batch)?;
        let leads_on = |(next, cost): (&[u64], i64)| next == target && *before + Rank::of_move(cost) == *after;
        moves.push(batch.moves(0, words).position(leads_on).expect("a trail follows moves") as u32);
    }
    Ok(Path { start, moves, cost: total_cost(trail[trail.len() - 1].1.cost())? })
}
