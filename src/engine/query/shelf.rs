//! What a case keeps of its searches, so that later queries need not repeat them. No answer depends on it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::best_first::{BestFirst, Need, Recipe};
use super::informed::Finding;
use super::measure::Count;
use super::{Bound, Path};
use crate::engine::graph::{Space, Target};
use crate::meter::Meter;

/// Enough for a loop that asks about a few starts by turns.
const MOST_SEARCHES: usize = 4;
/// A search of up to this many states is kept whatever else is searched.
const SMALL_SEARCH: u64 = 1 << 16;

/// What else a spec asks, as far as its text tells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Forecast {
    /// Whether it has other queries.
    pub others: bool,
    /// Whether this query may be in a loop that changes its target or its bound.
    pub repeats: bool,
    /// Whether it asks for the cost of a route like those of this query.
    pub cost: bool,
    /// Whether it asks for such a route.
    pub route: bool,
    /// Whether it asks for the number of states.
    pub states: bool,
}

#[derive(Default)]
pub(crate) struct Shelf(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    /// The latest is last.
    searches: Vec<Shelved>,
    /// From the puzzle's own starts, within a bound, the least cost of the goal.
    goal_cost: Option<(Bound, Option<u128>)>,
    /// Whether a search that skips states found that.
    has_skipped: bool,
    /// Within that bound, the first route, if that search gave it before it was asked for.
    goal_route: Option<(Bound, Path)>,
    /// From those starts, the number of routes to it, if that was worked out before it was asked for.
    goal_ways: Option<Option<Count>>,
    /// From those starts.
    state_count: Option<u64>,
}

pub(super) struct Shelved {
    starts: Vec<u64>,
    recipe: Recipe,
    /// Whether more than one query has had a use for it.
    is_in_demand: bool,
    /// `None` while it is in use, or if it was not worth its memory.
    search: Option<BestFirst>,
}

/// One query's access to a shelf.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reuse<'a> {
    /// `None` to share nothing.
    pub shelf: Option<&'a Shelf>,
    pub forecast: Forecast,
    pub has_own_starts: bool,
    /// Whether the target is the goal.
    pub seeks_goal: bool,
    /// For `states()`, the goal, if the spec also asks for `ways()`.
    pub counted_goal: Option<&'a dyn Target>,
}

/// A search that a query has the use of.
pub(super) struct Loan {
    pub search: BestFirst,
    recipe: Recipe,
    is_in_demand: bool,
}

impl Loan {
    /// How many states it should have stored before another search may take its place. The queries of a loop would each
    /// need their own, so every one of them doubles the search that they can share.
    pub(super) fn head_start(&self, forecast: Forecast) -> u64 {
        if forecast.repeats { 2 * self.search.stored() } else { 0 }
    }
}

impl Shelf {
    pub fn clear(&self) {
        *self.contents() = Contents::default();
    }

    /// Whether the goal was sought without meeting every nearer state, so that meeting them all may take far longer.
    pub fn has_skipped_states(&self) -> bool {
        self.contents().has_skipped
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shelved {
    fn could_count_states(&self) -> bool {
        self.search.is_some() && self.recipe.budgets.is_empty()
    }
}

impl Reuse<'_> {
    /// A search that shows all its states from the first: one that was kept, or else a new one.
    pub(super) fn borrow(self, space: &dyn Space, recipe: &Recipe, need: Need, meter: &Meter) -> Loan {
        let earlier = self.take(space, |shelved| shelved.recipe.serves(recipe));
        let is_in_demand = earlier.is_some();
        let need = need.max(self.later_need(is_in_demand));
        if let Some(Shelved { search: Some(mut search), recipe, .. }) = earlier
            && search.history().is_some()
        {
            search.set_need(need);
            return Loan { search, recipe, is_in_demand };
        }
        self.make_room(meter);
        Loan { search: BestFirst::new(space, recipe, need), recipe: recipe.clone(), is_in_demand }
    }

    /// A search that has skipped no state, whether or not it can show those that it has met.
    pub(super) fn borrow_unpruned(self, space: &dyn Space) -> Option<Loan> {
        let Shelved { search, recipe, is_in_demand, .. } = self.take(space, Shelved::could_count_states)?;
        let mut search = search?;
        search.set_need(self.later_need(is_in_demand));
        search.drop_needless_history();
        Some(Loan { search, recipe, is_in_demand })
    }

    fn take(self, space: &dyn Space, suits: impl Fn(&Shelved) -> bool) -> Option<Shelved> {
        let searches = &mut self.shelf?.contents().searches;
        let position = searches.iter().rposition(|shelved| suits(shelved) && shelved.starts == space.starts())?;
        Some(searches.remove(position))
    }

    fn later_need(self, is_in_demand: bool) -> Need {
        match self.forecast {
            Forecast { repeats: true, .. } if is_in_demand => Need::Likely,
            Forecast { repeats: true, .. } | Forecast { others: true, .. } => Need::Possible,
            Forecast { .. } => Need::None,
        }
    }

    /// `need` is what the caller knows of the use that later queries have for its history.
    pub(super) fn give_back(self, space: &dyn Space, Loan { mut search, recipe, is_in_demand }: Loan, need: Need) {
        let need = need.max(self.later_need(is_in_demand));
        let Some(shelf) = self.shelf.filter(|_| need > Need::None && search.is_faultless()) else { return };
        search.set_need(need);
        search.drop_needless_history();
        let has_use = search.history().is_some() || self.awaits_count(&recipe);
        let searches = &mut shelf.contents().searches;
        if searches.len() == MOST_SEARCHES {
            searches.remove(0);
        }
        searches.push(Shelved {
            starts: space.starts().to_vec(),
            recipe,
            is_in_demand,
            search: has_use.then_some(search),
        });
    }

    pub(super) fn awaits_count(self, recipe: &Recipe) -> bool {
        self.forecast.states && self.has_own_starts && recipe.budgets.is_empty() && self.state_count().is_none()
    }

    /// Before another search, drops the large ones that may never be used again, or for which memory is short.
    pub(super) fn make_room(self, meter: &Meter) {
        let Some(shelf) = self.shelf else { return };
        let mut contents = shelf.contents();
        let mut awaits_count = self.forecast.states && contents.state_count.is_none();
        for shelved in contents.searches.iter_mut().rev() {
            let will_count = shelved.could_count_states() && std::mem::take(&mut awaits_count);
            let is_large = shelved.search.as_ref().is_some_and(|search| search.stored() > SMALL_SEARCH);
            if is_large && !((shelved.is_in_demand || will_count) && meter.has_memory_to_spare()) {
                shelved.search = None;
            }
        }
    }

    pub(super) fn goal_cost(self, bound: Bound) -> Option<Option<u128>> {
        let (known_bound, cost) = self.shelf.filter(|_| self.has_own_starts && self.seeks_goal)?.contents().goal_cost?;
        (known_bound == bound).then_some(cost)
    }

    pub(super) fn note_goal_cost(self, bound: Bound, cost: Option<u128>) {
        if let Some(shelf) = self.shelf.filter(|_| self.has_own_starts && self.seeks_goal) {
            shelf.contents().goal_cost = Some((bound, cost));
        }
    }

    /// Whether a route to the goal would be kept for a later query.
    pub(super) fn awaits_route(self) -> bool {
        self.forecast.route && self.shelf.is_some() && self.has_own_starts && self.seeks_goal
    }

    pub(super) fn goal_route(self, bound: Bound) -> Option<Path> {
        let shelf = self.shelf.filter(|_| self.has_own_starts && self.seeks_goal)?;
        shelf.contents().goal_route.take_if(|(known_bound, _)| *known_bound == bound).map(|(_, path)| path)
    }

    /// Of a search that skipped states.
    pub(super) fn note_finding(self, bound: Bound, finding: &Finding) {
        if let Some(shelf) = self.shelf.filter(|_| self.has_own_starts && self.seeks_goal) {
            let mut contents = shelf.contents();
            contents.has_skipped = true;
            if let Finding::FirstRoute(path) = finding {
                contents.goal_route = Some((bound, path.clone()));
            }
        }
    }

    pub(super) fn goal_ways(self) -> Option<Option<Count>> {
        self.shelf.filter(|_| self.has_own_starts && self.seeks_goal)?.contents().goal_ways.take()
    }

    pub(super) fn note_goal_ways(self, count: Option<Count>) {
        if let Some(shelf) = self.shelf.filter(|_| self.has_own_starts) {
            shelf.contents().goal_ways = Some(count);
        }
    }

    pub(super) fn state_count(self) -> Option<u64> {
        self.shelf.filter(|_| self.has_own_starts)?.contents().state_count
    }

    pub(super) fn note_state_count(self, count: u64) {
        if let Some(shelf) = self.shelf.filter(|_| self.has_own_starts) {
            shelf.contents().state_count = Some(count);
        }
    }
}
