//! The operators as they bear on the tokens that tables can keep: those that the goal constrains, which are the *units*,
//! and those that nearly every move asks for, such as a gap or a keeper, which all tables *share*.

use indexmap::IndexSet;
use itertools::Itertools;

use super::ground::{Grounding, Price};
use super::operator::{Action, Operator};
use super::parts::{GONE, MOST_PLACES, Parts, Place, Source};
use super::reach::{Census, Reach};

/// The position of a place among those that a kind can reach. `GONE` is always 0.
pub(super) type Spot = u16;
pub(super) const NO_SPOT: Spot = Spot::MAX;
/// Of all kinds together.
const MOST_TOKENS: usize = 128;
/// The shared tokens multiply the size of every table.
const MOST_SHARED_STATES: usize = 2 * MOST_PLACES;
/// A cost is split into this many parts at most.
const FINEST_SCALE: u64 = 12;

/// A kind whose tokens can be followed from a start, since no move makes new ones.
pub(super) struct Tracked {
    pub kind: usize,
    /// No state has more tokens.
    pub count: usize,
    /// No two tokens of one family are on one place.
    pub family: usize,
    pub places: Vec<Place>,
    spots: Vec<Spot>,
    pub actions: IndexSet<Action, foldhash::fast::FixedState>,
    /// For each move, an index into `actions`.
    pub action_of: Vec<u32>,
    /// For each way to meet the goal.
    pub endings: Vec<Ending>,
    /// Whether the goal can be met although a token has been gone.
    pub survives_loss: bool,
}

/// Where one way to meet the goal lets the tokens of a kind be.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Ending {
    pub allowed: Vec<Spot>,
    /// Some token is on each.
    pub required: Vec<Spot>,
}

#[derive(Clone, Copy)]
pub(super) struct Charge {
    pub cost: u64,
    /// The most units that the move can change.
    pub units: u64,
}

pub(super) struct Abstraction {
    /// The shared kinds come first.
    pub tracked: Vec<Tracked>,
    pub shared: usize,
    pub charges: Vec<Charge>,
    /// How many ways there are to meet the goal.
    pub endings: usize,
    /// In sums of tables, a cost of 1 counts as this much.
    pub scale: u64,
    /// A shared kind that many moves change alone.
    pub walker: Option<usize>,
}

impl Tracked {
    /// `None` if it has no tokens, or gains some.
    fn new(parts: &Parts, kind: usize, census: &Census, reach: &Reach, moves: &[&Operator]) -> Option<Self> {
        let (count, family) = match &parts.kinds[kind].source {
            Source::Pieces { fields, .. } => (fields.len(), kind),
            Source::Scalar { .. } | Source::Set { .. } => (census.most, kind),
            Source::Value { row, .. } => (census.most, parts.rows[*row].first_kind),
        };
        if count == 0 {
            return None;
        }
        let mut actions = IndexSet::default();
        let action_of =
            moves.iter().map(|operator| actions.insert_full(operator.action(parts, kind)).0 as u32).collect();
        if actions.iter().any(|action: &Action| action.creates) {
            return None;
        }
        let places = Vec::from_iter(std::iter::once(GONE).chain(reach.places(parts, kind)));
        let mut spots = vec![NO_SPOT; census.is_on.len()];
        for (spot, place) in places.iter().enumerate().skip(1) {
            spots[*place as usize] = spot as Spot;
        }
        let loses = |action: &Action| action.moves.iter().any(|(_, to)| *to == GONE);
        let survives_loss = census.fewest < count || actions.iter().any(loses);
        Some(Self { kind, count, family, places, spots, actions, action_of, endings: Vec::new(), survives_loss })
    }

    /// `NO_SPOT` if no token gets there.
    pub fn spot(&self, place: Place) -> Spot {
        if place == GONE { 0 } else { self.spots.get(place as usize).copied().unwrap_or(NO_SPOT) }
    }

    /// Whether every token is accounted for, so that none is anywhere else.
    pub fn is_pinned(&self, action: &Action) -> bool {
        action.occupied.len() >= self.count
    }

    fn set_endings(&mut self, parts: &Parts, goals: &[&Operator]) {
        for goal in goals {
            let action = goal.action(parts, self.kind);
            let required = Vec::from_iter(action.occupied.iter().map(|place| self.spot(*place)));
            let allowed = if required.len() > self.count || required.contains(&NO_SPOT) {
                Vec::new()
            } else if self.is_pinned(&action) {
                required.clone()
            } else {
                let spots = Spot::from(!self.survives_loss)..self.places.len() as Spot;
                spots.filter(|spot| action.vacant.binary_search(&self.places[usize::from(*spot)]).is_err()).collect()
            };
            self.endings.push(Ending { allowed, required });
        }
        let returns = self.actions.iter().any(|action| action.moves.iter().any(|(from, _)| *from == GONE));
        self.survives_loss &= returns || self.endings.iter().any(|ending| ending.allowed.contains(&0));
    }

    fn is_constrained(&self) -> bool {
        let is_free =
            |ending: &Ending| ending.allowed.iter().filter(|spot| **spot > 0).count() + 1 == self.places.len();
        self.endings.iter().any(|ending| !ending.required.is_empty() || !is_free(ending))
    }

    fn is_in_most_moves(&self) -> bool {
        let pinned = self.action_of.iter().filter(|action| self.is_pinned(&self.actions[**action as usize]));
        self.count == 1 && 4 * pinned.count() >= 3 * self.action_of.len()
    }

    /// The places from which a move may take a token, unless that leaves the goal out of reach.
    fn departures(&self, operator: usize) -> impl Iterator<Item = (usize, Place)> {
        let moves = &self.actions[self.action_of[operator] as usize].moves;
        moves.iter().filter(|(_, to)| *to != GONE || self.survives_loss).map(|(from, _)| (self.family, *from))
    }
}

impl Abstraction {
    /// `None` if the goal constrains no token that can be followed.
    pub fn new(parts: &Parts, censuses: &[Census], reach: &Reach, moves: &Grounding, goal: &Grounding) -> Option<Self> {
        let (operators, prices): (Vec<&Operator>, Vec<&Price>) =
            moves.operators.iter().filter(|(operator, _)| !operator.changes_nothing()).unzip();
        let goals = Vec::from_iter(goal.operators.keys());

        let (mut tracked, mut units) = (Vec::new(), Vec::new());
        let (mut shared_states, mut tokens) = (1, 0);
        for (kind, census) in censuses.iter().enumerate() {
            let Some(mut own) = Tracked::new(parts, kind, census, reach, &operators) else { continue };
            own.set_endings(parts, &goals);
            if tracked.len() < 3
                && own.places.len().saturating_mul(shared_states) <= MOST_SHARED_STATES
                && own.is_in_most_moves()
            {
                shared_states *= own.places.len();
                tracked.push(own);
            } else if own.is_constrained() && tokens + own.count <= MOST_TOKENS {
                tokens += own.count;
                units.push(own);
            }
        }
        if units.is_empty() && !goals.is_empty() && !tracked.iter().any(Tracked::is_constrained) {
            return None;
        }

        let changed = |operator: usize| units.iter().flat_map(|unit| unit.departures(operator)).unique().count() as u64;
        let charges = Vec::from_iter(
            prices.iter().enumerate().map(|(operator, price)| Charge { cost: price.cost, units: changed(operator) }),
        );
        let is_whole = |scale: &u64| charges.iter().all(|own| own.cost.wrapping_mul(*scale) % own.units.max(1) == 0);
        let scale = (1..FINEST_SCALE).find(is_whole).unwrap_or(FINEST_SCALE);

        let walks = |kind: &usize| {
            let is_walk = |(operator, price): &(&&Operator, &&Price)| {
                let moved = operator.tokens.iter().filter(|token| token.from != token.to).map(|token| token.kind);
                moved.eq([*kind]) && operator.writes.is_empty() && operator.grown == 0 && !price.changes_hidden_parts
            };
            let count = operators.iter().zip(&prices).filter(is_walk).count();
            count < operators.len() && 4 * count >= operators.len()
        };
        let walker = tracked.iter().map(|own| own.kind).find(walks);
        let shared = tracked.len();
        tracked.append(&mut units);
        Some(Self { tracked, shared, charges, endings: goals.len(), scale, walker })
    }

    pub fn units(&self) -> std::ops::Range<usize> {
        self.shared..self.tracked.len()
    }

    /// Whether no move changes two units.
    pub fn is_additive(&self) -> bool {
        self.charges.iter().all(|charge| charge.units <= 1)
    }
}
