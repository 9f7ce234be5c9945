//! The moves of an abstraction that keeps only a few tokens, turned round so that they can be followed backward.

use foldhash::HashMap;
use indexmap::IndexMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::abstraction::{Abstraction, NO_SPOT, Spot, Tracked};
use super::operator::Action;

/// What a table is charged for a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Charging {
    /// A share for each of its own units that moves, so that tables add up.
    Shares,
    /// All of it, so that only the greatest of the tables counts.
    Whole,
}

/// Where one token was before a move, given where it is after.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Undo {
    Exactly {
        after: Spot,
        before: Spot,
    },
    /// Where its map starts in `Projection::maps`.
    Map(u32),
}

pub(super) struct Projection {
    /// For each step, one for each token.
    pub undos: Vec<Undo>,
    /// For each step: its charge, or that for each unit that it moves.
    pub charges: Vec<u32>,
    pub maps: Vec<Spot>,
    /// For each token and spot, some steps. Each step that leads to a state is listed for one of that state's tokens.
    pub steps_to: Vec<Vec<Vec<u32>>>,
}

/// One way to undo an action.
#[derive(Clone)]
struct Variant {
    undo: Undo,
    /// The spots that it brings a token to.
    arrivals: SmallVec<[Spot; 2]>,
}

impl Projection {
    /// Each token of `pattern` is an index into the tracked kinds.
    pub fn new(abstraction: &Abstraction, pattern: &[usize], charging: Charging) -> Self {
        let tokens = Vec::from_iter(pattern.iter().map(|token| &abstraction.tracked[*token]));
        let steps_to = tokens.iter().map(|token| vec![Vec::new(); token.places.len()]).collect();
        let mut projection = Self { undos: Vec::new(), charges: Vec::new(), maps: Vec::new(), steps_to };
        let mut variants = HashMap::<(usize, u32), Vec<Variant>>::default();
        for (actions, charge) in distinct_moves(abstraction, &tokens, charging) {
            for (token, action) in tokens.iter().zip(&actions) {
                let own = &token.actions[*action as usize];
                variants.entry((token.kind, *action)).or_insert_with(|| projection.variants(token, own));
            }
            let choices = tokens.iter().zip(&actions).map(|(token, action)| &variants[&(token.kind, *action)]);
            for step in choices.multi_cartesian_product() {
                projection.add_step(&step, charge);
            }
        }
        projection
    }

    fn variants(&mut self, token: &Tracked, action: &Action) -> Vec<Variant> {
        let exactly = |before: Spot, after: Spot| {
            let is_possible = before != NO_SPOT && after != NO_SPOT && (after != 0 || token.survives_loss);
            let arrivals = SmallVec::from_iter((after != before).then_some(after));
            is_possible.then_some(Variant { undo: Undo::Exactly { after, before }, arrivals })
        };
        let moves = Vec::from_iter(action.moves.iter().map(|(from, to)| (token.spot(*from), token.spot(*to))));
        if token.is_pinned(action) {
            let after = |before: Spot| moves.iter().find(|own| own.0 == before).map_or(before, |own| own.1);
            let spots = action.occupied.iter().map(|place| token.spot(*place));
            return spots.filter_map(|before| exactly(before, after(before))).collect();
        }
        let mut map = Vec::from_iter(0..token.places.len() as Spot);
        let emptied = action.vacant.iter().map(|place| token.spot(*place)).chain(moves.iter().map(|own| own.0));
        for spot in emptied.filter(|spot| *spot != NO_SPOT) {
            map[usize::from(spot)] = NO_SPOT;
        }
        let mut arrivals = SmallVec::new();
        for &(before, after) in moves.iter().filter(|own| own.1 != NO_SPOT && own.1 != 0) {
            map[usize::from(after)] = before;
            arrivals.push(after);
        }
        let mut variants = vec![Variant { undo: Undo::Map(self.maps.len() as u32), arrivals }];
        self.maps.extend(map);
        // A token that is gone may have come from several places.
        variants.extend(moves.iter().filter(|own| own.1 == 0).filter_map(|own| exactly(own.0, 0)));
        variants
    }

    fn add_step(&mut self, variants: &[&Variant], charge: u32) {
        if variants.iter().all(|variant| variant.arrivals.is_empty()) {
            return;
        }
        let step = self.charges.len() as u32;
        self.charges.push(charge);
        self.undos.extend(variants.iter().map(|variant| variant.undo));
        for (token, variant) in variants.iter().enumerate() {
            if let Undo::Exactly { after, .. } = variant.undo {
                return self.steps_to[token][usize::from(after)].push(step);
            }
        }
        for (token, variant) in variants.iter().enumerate() {
            for spot in &variant.arrivals {
                self.steps_to[token][usize::from(*spot)].push(step);
            }
        }
    }
}

/// The actions on `tokens` of each move that may change one of them, with the least charge for those.
fn distinct_moves(
    abstraction: &Abstraction,
    tokens: &[&Tracked],
    charging: Charging,
) -> IndexMap<SmallVec<[u32; 8]>, u32, foldhash::fast::FixedState> {
    let mut moves = IndexMap::default();
    for (operator, charge) in abstraction.charges.iter().enumerate() {
        if tokens.iter().all(|token| token.actions[token.action_of[operator] as usize].moves.is_empty()) {
            continue;
        }
        let cost = charge.cost.min(u16::MAX.into());
        let own = match charging {
            Charging::Shares => cost * abstraction.scale / charge.units.max(1),
            Charging::Whole => cost,
        } as u32;
        let least = moves.entry(tokens.iter().map(|token| token.action_of[operator]).collect()).or_insert(own);
        *least = own.min(*least);
    }
    moves
}
