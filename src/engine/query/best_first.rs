//! Drives a search that meets states in order of rank and stores no edges.

use super::bfs::Bfs;
use super::dijkstra::Dijkstra;
use super::floor::Floor;
use super::frontier::{Algorithm, Counts, Frontier, Horizon, Tally, Ties};
use super::history::{History, Level, LevelFinder, Run};
use super::plan::{Order, Priority};
use super::profile::Profile;
use super::rank::Rank;
use super::{Resources, Scope};
use crate::diagnostic::Result;
use crate::engine::graph::{Found, SearchError, Selection, Space, Target};
use crate::meter::Meter;

/// A history of up to this size is no burden.
const SMALL_HISTORY_BYTES: usize = 8 << 20;
/// A history is read about this many states at a time, and fewer at first, in case the target is near.
const REPLAYED_STATES: usize = 4_096;

/// Which states a search meets, and in what order.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Recipe {
    pub order: Order,
    pub ties: Ties,
    /// The masks of those to prune.
    pub budgets: Vec<u64>,
}

/// How much use there is for the history of a search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    None,
    /// It is kept while it is small.
    Possible,
    /// It is kept while memory is plentiful.
    Likely,
    Certain,
}

/// It can be run again, for any target and bound. It then shows its history, if it has one, and goes on from where it
/// stopped.
pub(super) struct BestFirst {
    algorithm: Box<dyn Algorithm>,
    frontier: Frontier,
    history: Option<History>,
    profile: Profile,
    need: Need,
    /// The size at which to ask again whether the history is worth its memory.
    next_review: usize,
    /// What has been added to the run's work.
    charged: Tally,
    is_faultless: bool,
}

/// Some states of one rank that meet the target.
pub(super) struct Hits<'a> {
    pub rank: Rank,
    pub states: &'a [u64],
    /// Among `states`, which has others too. There is at least one.
    pub positions: &'a [u32],
}

/// How much more the caller wants to see.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    Everything,
    RestOfThisCost,
    Nothing,
}

pub(super) type Observe<'a> = &'a mut dyn FnMut(Hits<'_>) -> Found<Demand>;

/// Another way to answer a query, which gets a turn now and then.
pub(super) trait Rival {
    /// How many states the search is to have stored by then.
    fn next_turn(&self) -> u64;

    /// Whether the search is to stop, with no answer. `is_dense` if compiled code can look its states up in a table.
    fn takes_over(&mut self, profile: &Profile, counts: Counts, is_dense: bool) -> Result<bool>;
}

/// What a query that ends at its first hit adds to a search.
#[derive(Default)]
pub(super) struct Race<'a> {
    pub rival: Option<&'a mut dyn Rival>,
    /// To be raised, if ranks are costs.
    pub floor: Option<&'a Floor>,
}

/// Looks at the states of a search for one query.
struct Watcher<'a> {
    target: &'a dyn Target,
    words: usize,
    observe: Observe<'a>,
    selection: Selection,
    horizon: Horizon,
    is_satisfied: bool,
}

impl Recipe {
    /// The same, with what finding the first route needs.
    pub fn for_routes(&self) -> Self {
        let order = match self.order {
            Order::BreadthFirst => Order::BreadthFirst,
            Order::Dijkstra(_) => Order::Dijkstra(Priority::CostThenFreeMoves),
        };
        Self { order, ties: Ties::Keep, budgets: self.budgets.clone() }
    }

    /// Whether it meets the same states at the same ranks, in an order that suits `wanted`.
    pub fn serves(&self, wanted: &Self) -> bool {
        let suits_ties = self.ties == wanted.ties || (self.ties == Ties::Keep && self.budgets.is_empty());
        self.order == wanted.order && self.budgets == wanted.budgets && suits_ties
    }
}

impl BestFirst {
    pub fn new(space: &dyn Space, Recipe { order, ties, budgets }: &Recipe, need: Need) -> Self {
        let algorithm: Box<dyn Algorithm> = match order {
            Order::BreadthFirst => Box::new(Bfs::new(*ties, budgets)),
            Order::Dijkstra(priority) => Box::new(Dijkstra::new(space, *priority, *ties, budgets)),
        };
        Self {
            algorithm,
            frontier: Frontier::new(space, budgets),
            history: (need > Need::None).then(|| History::new(space.shape())),
            profile: Profile::default(),
            need,
            next_review: SMALL_HISTORY_BYTES,
            charged: Tally::default(),
            is_faultless: true,
        }
    }

    /// As far as any query has looked.
    pub fn stored(&self) -> u64 {
        self.charged.stored
    }

    pub fn history(&self) -> Option<&History> {
        self.history.as_ref()
    }

    /// It cannot bring back a history that is gone.
    pub fn set_need(&mut self, need: Need) {
        self.need = need;
    }

    /// After this, it may no longer show the states that it has met.
    pub fn drop_needless_history(&mut self) {
        self.history.take_if(|history| match self.need {
            Need::None => true,
            Need::Possible => history.bytes() > SMALL_HISTORY_BYTES,
            Need::Likely | Need::Certain => false,
        });
    }

    /// Whether it has passed no error, which a search that goes further would have to report.
    pub fn is_faultless(&self) -> bool {
        self.is_faultless
    }

    /// Shows `observe` the states that meet the target. Only a breadth-first search can be given a bound.
    pub fn run(&mut self, scope: Scope<'_>, resources: Resources<'_>, observe: Observe<'_>) -> Found<()> {
        self.race(scope, resources, Race::default(), observe)
    }

    /// The same, unless a rival takes over.
    pub fn race(
        &mut self,
        scope: Scope<'_>,
        resources: Resources<'_>,
        race: Race<'_>,
        observe: Observe<'_>,
    ) -> Found<()> {
        let mut watcher = Watcher {
            target: scope.target,
            words: scope.shape().words,
            observe,
            selection: Selection::default(),
            horizon: Horizon::new(scope.bound.most()),
            is_satisfied: false,
        };
        let outcome = self.show(scope.space, resources, race, &mut watcher);
        self.charge(watcher.horizon.most_cost, resources);
        self.is_faultless &= outcome.is_ok() && watcher.horizon.deferred.is_none();
        outcome?;
        match watcher.horizon.deferred {
            Some(error) if !watcher.is_satisfied => Err(error),
            _ => Ok(()),
        }
    }

    fn show(
        &mut self,
        space: &dyn Space,
        resources: Resources<'_>,
        mut race: Race<'_>,
        watcher: &mut Watcher<'_>,
    ) -> Found<()> {
        if let Some(history) = &self.history
            && !watcher.replay(history, resources.meter)?
        {
            return Ok(());
        }
        let mut next_turn = race.rival.as_ref().map_or(u64::MAX, |rival| rival.next_turn());
        while !watcher.is_satisfied {
            if let Err(limit) = self.frontier.check_limits(resources) {
                return Err(self.stopped_by(limit.into()));
            }
            if self.frontier.counts.stored >= next_turn
                && watcher.horizon.deferred.is_none()
                && let Some(rival) = &mut race.rival
            {
                match rival.takes_over(&self.profile, self.frontier.counts, self.frontier.visited.sieve().is_some()) {
                    Ok(true) => break,
                    Ok(false) => next_turn = rival.next_turn(),
                    Err(limit) => return Err(self.stopped_by(limit.into())),
                }
            }
            let run = match self.algorithm.advance(space, resources, &mut self.frontier, &mut watcher.horizon) {
                Ok(Some(run)) => run,
                Ok(None) => break,
                Err(error) => return Err(self.stopped_by(error)),
            };
            let recorded = self.history.as_mut().map_or(Ok(()), |history| history.add(run, resources.meter));
            watcher.examine_run(run)?;
            let cost = run.rank.cost() + run.sizes.len().saturating_sub(1) as u128;
            if self.profile.note(cost, self.frontier.counts.stored)
                && let Some(floor) = race.floor
            {
                floor.raise(cost, resources.meter);
            }
            if recorded.is_err() || self.history.as_ref().is_some_and(|history| history.bytes() > self.next_review) {
                self.review_history(recorded, resources.meter)?;
            }
        }
        Ok(())
    }

    fn stopped_by(&self, error: SearchError) -> SearchError {
        error.after_storing(self.frontier.counts.stored)
    }

    #[cold]
    fn review_history(&mut self, recorded: Result<()>, meter: &Meter) -> Result<()> {
        self.next_review = self.next_review.saturating_add(SMALL_HISTORY_BYTES);
        match self.need {
            Need::Certain => return recorded,
            Need::Likely if recorded.is_ok() && meter.has_memory_to_spare() => {}
            Need::Likely | Need::Possible | Need::None => self.history = None,
        }
        Ok(())
    }

    /// How far a search runs ahead depends on when its code was compiled, so only the work up to `most_cost` counts.
    fn charge(&mut self, most_cost: u128, resources: Resources<'_>) {
        let whole = Tally { stored: self.frontier.counts.stored, expanded: self.frontier.counts.expanded };
        let needed = self.algorithm.tally_before_running_ahead(most_cost).unwrap_or(whole);
        let stored = needed.stored.saturating_sub(self.charged.stored);
        let expanded = needed.expanded.saturating_sub(self.charged.expanded);
        resources.work.add(stored as usize, expanded as usize);
        self.charged.stored += stored;
        self.charged.expanded += expanded;
    }
}

impl Watcher<'_> {
    /// Looks at the states that were met for earlier queries. False if it needs no others.
    fn replay(&mut self, history: &History, meter: &Meter) -> Found<bool> {
        let mut buffer = Vec::new();
        let (mut level, mut position) = (0, 0);
        while level < history.level_count() {
            let (first_level, start) = (level, position);
            let enough = start + start.clamp(16, REPLAYED_STATES);
            while position < enough && level < history.level_count() {
                position += history.sizes()[level] as usize;
                level += 1;
            }
            let mut finder = LevelFinder::new(&history.sizes()[first_level..level]);
            self.examine(history.states(start..position, &mut buffer), |position| {
                let (number, positions) = finder.find(position);
                Level { rank: history.rank(first_level + number), positions }
            })?;
            if self.is_satisfied || !self.horizon.allows(history.rank(level - 1)) {
                return Ok(false);
            }
            meter.poll(None)?;
        }
        Ok(true)
    }

    #[inline]
    fn examine_run(&mut self, Run { rank, states, sizes }: Run<'_>) -> Found<()> {
        let mut finder = LevelFinder::new(sizes);
        self.examine(states, |position| {
            let (number, positions) = if sizes.is_empty() { (0, 0..usize::MAX) } else { finder.find(position) };
            Level { rank: rank + Rank::of_cost(number as u64), positions }
        })
    }

    /// Goes through the levels that have a hit or an error, as far as the horizon.
    #[inline]
    fn examine(&mut self, states: &[u64], mut level_at: impl FnMut(usize) -> Level) -> Found<()> {
        self.selection.fill(self.target, states, self.words);
        let mut hits = &self.selection.hits[..];
        let mut faulty = self.selection.errors.first().map(|(position, _)| *position);
        while let Some(next) = hits.first().map(|hit| *hit as usize).into_iter().chain(faulty).min() {
            let Level { rank, positions } = level_at(next);
            if !self.horizon.allows(rank) {
                break;
            }
            if faulty.take_if(|position| positions.contains(position)).is_some() {
                self.horizon.defer(self.selection.first_error(states, self.words).expect("there is one"), rank);
            }
            let own;
            (own, hits) =
                hits.split_at(hits.iter().position(|hit| *hit as usize >= positions.end).unwrap_or(hits.len()));
            if own.is_empty() {
                continue;
            }
            let demand = (self.observe)(Hits { rank, states, positions: own })?;
            if demand != Demand::Everything {
                self.horizon.most_cost = rank.cost();
            }
            if demand == Demand::Nothing {
                self.is_satisfied = true;
                break;
            }
        }
        Ok(())
    }
}
