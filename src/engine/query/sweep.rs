//! The one search that stores no edges. It meets states in order of rank, in O(edges) time for small costs.

use super::buckets::Buckets;
use super::{Context, Found};
use crate::diagnostic::Problem;
use crate::engine::graph::{Batch, PIECE, Space, Stop, Store, new_store};

/// What a state's rank is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// The number of moves: breadth-first. Unless it `evicts`, states of one rank come in the order of their first routes.
    Moves,
    Cost,
    /// The cost in the high half, and the number of free moves in the low half.
    CostThenFreeMoves,
    /// The total spent of the pruned budgets, so that no state is expanded before one that dominates it.
    Spent,
}

impl Order {
    #[inline]
    pub fn step(self, cost: i64) -> u128 {
        if self == Self::CostThenFreeMoves { (cost as u128) << 64 | u128::from(cost == 0) } else { cost as u128 }
    }

    pub fn cost(self, rank: u128) -> u128 {
        if self == Self::CostThenFreeMoves { rank >> 64 } else { rank }
    }
}

pub(crate) struct Sweep {
    order: Order,
    budgets: Vec<u64>,
    store: Box<dyn Store>,
    /// Whether a state is skipped when a later one of its own rank dominates it. That can change which route is first.
    pub(super) evicts: bool,
    /// No state of a greater cost is met.
    pub(super) most: Option<u128>,
    rank: u128,
    /// The states being expanded, and how many of their words are done.
    level: Vec<u64>,
    done: usize,
    /// Breadth-first: the states of `rank` met so far. Otherwise scratch space.
    following: Vec<u64>,
    buckets: Buckets,
    started: bool,
    /// An error at the current cost. It stands unless the caller is satisfied before the cost rises.
    fault: Option<Stop>,
    batches: Vec<Piece>,
    stored: u64,
    expanded: u64,
    edges: u64,
    next_poll: u64,
}

/// The moves of up to `PIECE` states.
#[derive(Default)]
struct Piece {
    batch: Batch,
    edges: usize,
    fault: Option<Stop>,
}

/// About how many edges are followed before the caller sees their targets. It does not depend on the threads, so nor does any answer.
const ROUND_EDGES: u64 = 1 << 18;
/// Fewer states than this are expanded before a thread could wake.
const PARALLEL_STATES: usize = 16 * PIECE;

impl Sweep {
    pub(super) fn new(context: Context<'_>, order: Order, budgets: &[u64]) -> Self {
        Self {
            order,
            budgets: budgets.to_vec(),
            store: new_store(context.space.shape(), budgets),
            evicts: true,
            most: None,
            rank: 0,
            level: Vec::new(),
            done: 0,
            following: Vec::new(),
            buckets: Buckets::new(),
            started: false,
            fault: None,
            batches: vec![Piece::default()],
            stored: 0,
            expanded: 0,
            edges: 0,
            next_poll: 0,
        }
    }

    pub(super) fn order(&self) -> Order {
        self.order
    }

    pub(super) fn stored(&self) -> u64 {
        self.stored
    }

    /// Notes an error at one of the states last given out.
    pub(super) fn defer(&mut self, fault: Stop) {
        self.fault.get_or_insert(fault);
    }

    pub(super) fn is_faultless(&self) -> bool {
        self.fault.is_none()
    }

    /// Some new states, and their rank, which never falls.
    pub(super) fn next(&mut self, context: Context<'_>) -> Found<Option<(u128, &[u64])>> {
        let before = (self.stored, self.expanded);
        let outcome = self.check_limits(context).and_then(|()| match self.order {
            Order::Moves => self.next_by_moves(context),
            _ => self.next_by_rank(context),
        });
        context.record((self.stored - before.0) as usize, (self.expanded - before.1) as usize);
        match outcome {
            Ok(Some(start)) => {
                Ok(Some((self.rank, if self.order == Order::Moves { &self.following[start..] } else { &self.level })))
            }
            Ok(None) => self.fault.take().map_or(Ok(None), Err),
            Err(Stop::Other(problem) | Stop::Fault(_, problem)) if problem.code.is_limit() => {
                Err(problem.after_storing(self.stored).into())
            }
            Err(stop) => Err(stop),
        }
    }

    fn check_limits(&mut self, context: Context<'_>) -> Found<()> {
        context.meter.check_states(self.stored)?;
        if self.expanded >= self.next_poll {
            self.next_poll = self.expanded + PIECE as u64;
            context.meter.poll(Some(self.stored))?;
            if let Some(better) = self.store.outgrown(context.meter) {
                self.store = better;
            }
        }
        Ok(())
    }

    /// Where the new states start in `following`.
    fn next_by_moves(&mut self, context: Context<'_>) -> Found<Option<usize>> {
        if self.started && self.done == self.level.len() {
            if self.following.is_empty() || self.fault.is_some() || self.most.is_some_and(|most| self.rank >= most) {
                return Ok(None);
            }
            std::mem::swap(&mut self.level, &mut self.following);
            self.following.clear();
            (self.done, self.rank) = (0, self.rank + 1);
            if self.evicts {
                self.store.drop_evicted(&mut self.level);
                if self.level.len() > 4 * GROUPS && self.store.rewards_order() {
                    context.meter.grow(&mut self.following, self.level.len())?;
                    group_by_high_bits(&mut self.level, &mut self.following, context.space.shape().bits);
                }
            }
        }
        let start = self.following.len();
        let outcome = match std::mem::replace(&mut self.started, true) {
            true => self.expand_round(context),
            false => self.store.admit(context.space.starts(), &mut self.following, context.meter).map_err(Stop::from),
        };
        self.stored += ((self.following.len() - start) / context.space.shape().words) as u64;
        outcome.map(|()| Some(start))
    }

    fn next_by_rank(&mut self, context: Context<'_>) -> Found<Option<usize>> {
        let shape = context.space.shape();
        if !std::mem::replace(&mut self.started, true) {
            for start in context.space.starts().chunks(shape.words) {
                self.buckets.push(if self.order == Order::Spent { spent(&self.budgets, start) } else { 0 }, start);
            }
        }
        while self.done < self.level.len() {
            self.expand_round(context)?;
            self.check_limits(context)?;
        }
        let most = if self.fault.is_some() { Some(self.order.cost(self.rank)) } else { self.most };
        let Some(rank) = self.buckets.least().filter(|rank| most.is_none_or(|most| self.order.cost(*rank) <= most))
        else {
            return Ok(None);
        };
        self.buckets.take(rank, &mut self.following);
        self.level.clear();
        (self.rank, self.done) = (rank, 0);
        if self.evicts || self.budgets.is_empty() {
            self.store.admit(&self.following, &mut self.level, context.meter)?;
            self.store.drop_evicted(&mut self.level);
        } else {
            self.admit_without_ties(context)?;
        }
        self.stored += (self.level.len() / shape.words) as u64;
        Ok(Some(0))
    }

    /// Only a state of a lower rank may stand in for another, since the order within a rank says nothing about routes.
    fn admit_without_ties(&mut self, context: Context<'_>) -> Found<()> {
        let mut batch = Batch { targets: std::mem::take(&mut self.following), ..Batch::default() };
        self.store.drop_covered(&mut batch);
        let mut states: Vec<&[u64]> = batch.targets.chunks(context.space.shape().words).collect();
        states.sort_unstable();
        states.dedup();
        self.level = states.concat();
        Ok(self.store.admit(&self.level, &mut self.following, context.meter)?)
    }

    /// Expands the next part of `level`. Threads only read the store, and one thread then adds to it in order.
    fn expand_round(&mut self, context: Context<'_>) -> Found<()> {
        let words = context.space.shape().words;
        let states = (ROUND_EDGES * (self.expanded + 1) / (self.edges + 1))
            .min(self.expanded + PIECE as u64)
            .clamp(16, ROUND_EDGES) as usize;
        let (level, mut pieces) = (std::mem::take(&mut self.level), std::mem::take(&mut self.batches));
        let round = &level[self.done..level.len().min(self.done + states * words)];
        self.done += round.len();
        self.expanded += (round.len() / words) as u64;
        let mut sources = round.chunks(PIECE * words);
        let is_shared = round.len() >= PARALLEL_STATES * words && {
            pieces.resize_with(pieces.len().max(sources.len()), Piece::default);
            let work = pieces.iter_mut().zip(sources.clone());
            context.workers.try_share(work, |(piece, sources)| piece.fill(context.space, sources, Some(&*self.store)))
        };
        let outcome = match is_shared {
            true => pieces[..sources.len()].iter_mut().try_for_each(|piece| self.absorb(context, piece)),
            false => sources.try_for_each(|sources| {
                pieces[0].fill(context.space, sources, (self.order != Order::Moves).then_some(&*self.store));
                self.absorb(context, &mut pieces[0])
            }),
        };
        (self.level, self.batches) = (level, pieces);
        outcome
    }

    fn absorb(&mut self, context: Context<'_>, piece: &mut Piece) -> Found<()> {
        self.edges += piece.edges as u64;
        match piece.fault.take() {
            Some(Stop::Fault(state, problem)) if self.order == Order::Moves || problem.code.is_exhaustion() => {
                return Err(Stop::Fault(state, problem));
            }
            Some(fault) => self.defer(fault),
            None => {}
        }
        let Batch { targets, costs, .. } = &piece.batch;
        let words = context.space.shape().words;
        match self.order {
            Order::Moves => self.store.admit(targets, &mut self.following, context.meter)?,
            Order::Cost if words == 1 => self.buckets.push_each(targets, costs),
            Order::Spent => targets
                .chunks(words)
                .for_each(|target| self.buckets.push(spent(&self.budgets, target) - self.rank, target)),
            order => {
                targets.chunks(words).zip(costs).for_each(|(target, cost)| self.buckets.push(order.step(*cost), target))
            }
        }
        Ok(())
    }
}

const GROUPS: usize = 1 << 12;

/// One pass of a counting sort on states of one word, so that their lookups fall near one another. Leaves `spare` empty.
fn group_by_high_bits(states: &mut Vec<u64>, spare: &mut Vec<u64>, bits: u32) {
    let group = |state: u64| (state >> bits.saturating_sub(GROUPS.ilog2())) as usize % GROUPS;
    let (mut places, mut total) = (vec![0; GROUPS], 0);
    states.iter().for_each(|state| places[group(*state)] += 1);
    places.iter_mut().for_each(|place| (*place, total) = (total, total + *place));
    spare.resize(states.len(), 0);
    for state in states.drain(..) {
        spare[places[group(state)]] = state;
        places[group(state)] += 1;
    }
    std::mem::swap(states, spare);
}

/// How far the budgets are below the most that their fields can hold.
fn spent(budgets: &[u64], state: &[u64]) -> u128 {
    budgets.iter().map(|budget| u128::from((!state[0] & budget) >> budget.trailing_zeros())).sum()
}

impl Piece {
    /// Keeps the first error, and the moves of every state that has none.
    fn fill(&mut self, space: &dyn Space, mut sources: &[u64], seen: Option<&dyn Store>) {
        let words = space.shape().words;
        self.batch.clear();
        self.fault = None;
        while let Err(problem) = space.expand(sources, &mut self.batch) {
            let (faulty, rest) = sources[self.batch.ends.len() * words..].split_at(words);
            sources = if ends_search(&problem, space) { &[] } else { rest };
            self.batch.ends.clear();
            if self.fault.is_none() || problem.code.is_exhaustion() {
                self.fault = Some(Stop::Fault(faulty.to_vec(), problem));
            }
        }
        self.edges = self.batch.targets.len() / words;
        seen.inspect(|store| store.drop_covered(&mut self.batch));
    }
}

/// Without free moves, no route can turn up that excuses an error.
fn ends_search(problem: &Problem, space: &dyn Space) -> bool {
    problem.code.is_exhaustion() || space.shape().uniform
}
