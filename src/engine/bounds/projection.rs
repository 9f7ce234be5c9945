//! The moves of an abstraction that keeps only a few tokens, turned round so that they can be followed backward.

use foldhash::HashMap;
use indexmap::IndexMap;
use itertools::Itertools;
use smallvec::SmallVec;

use super::abstraction::{Abstraction, NO_SPOT, Spot, Tracked};
use super::operator::Action;
use super::parts::GONE;

/// A kind with more spots has lists in place of maps, which would take too much memory.
const MOST_MAPPED: usize = if cfg!(test) { 8 } else { 64 };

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
    /// A part of `Projection::pairs`. Any other spot is kept, or else impossible.
    Listed {
        start: u32,
        len: u16,
        keeps_others: bool,
    },
}

pub(super) struct Projection {
    /// For each step, one for each token.
    pub undos: Vec<Undo>,
    /// For each step: its charge, or that for each unit that it moves.
    pub charges: Vec<u32>,
    maps: Vec<Spot>,
    /// A spot after a move, and the one before. Later pairs take the place of earlier ones.
    pairs: Vec<(Spot, Spot)>,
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
        let mut projection =
            Self { undos: Vec::new(), charges: Vec::new(), maps: Vec::new(), pairs: Vec::new(), steps_to };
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

    /// About how many steps it would have.
    pub fn size(abstraction: &Abstraction, pattern: &[usize]) -> u64 {
        let variants = |token: &usize, operator: usize| {
            let token = &abstraction.tracked[*token];
            let moves = &token.actions[token.action_of[operator] as usize].moves;
            1 + moves.iter().filter(|own| own.1 == GONE && token.survives_loss).count() as u64
        };
        let steps =
            |operator: usize| pattern.iter().map(|token| variants(token, operator)).fold(1, u64::saturating_mul);
        (0..abstraction.charges.len()).map(steps).fold(0, u64::saturating_add)
    }

    /// `NO_SPOT` if the move cannot end there.
    #[inline]
    pub fn undo(&self, undo: Undo, spot: Spot) -> Spot {
        match undo {
            Undo::Exactly { after, before } if after == spot => before,
            Undo::Exactly { .. } => NO_SPOT,
            Undo::Map(start) => self.maps[start as usize + usize::from(spot)],
            Undo::Listed { start, len, keeps_others } => {
                let listed = self.pairs[start as usize..][..len.into()].iter().rfind(|pair| pair.0 == spot);
                listed.map_or(if keeps_others { spot } else { NO_SPOT }, |pair| pair.1)
            }
        }
    }

    fn variants(&mut self, token: &Tracked, action: &Action) -> Vec<Variant> {
        let exactly = |before: Spot, after: Spot| {
            let is_possible = before != NO_SPOT && after != NO_SPOT && (after != 0 || token.survives_loss);
            let arrivals = SmallVec::from_iter((after != before).then_some(after));
            is_possible.then_some(Variant { undo: Undo::Exactly { after, before }, arrivals })
        };
        let moves = Vec::from_iter(action.moves.iter().map(|(from, to)| (token.spot(*from), token.spot(*to))));
        let is_pinned = token.is_pinned(action);
        let occupied = action.occupied.iter().map(|place| token.spot(*place));
        if is_pinned && token.count == 1 {
            let after = |before: Spot| moves.iter().find(|own| own.0 == before).map_or(before, |own| own.1);
            return occupied.filter_map(|before| exactly(before, after(before))).collect();
        }
        let emptied = action.vacant.iter().map(|place| token.spot(*place)).chain(moves.iter().map(|own| own.0));
        let arriving = || moves.iter().filter(|own| own.1 != NO_SPOT && own.1 != 0);
        let pairs = (occupied.map(|spot| (spot, spot)))
            .chain(emptied.map(|spot| (spot, NO_SPOT)))
            .chain(arriving().map(|&(before, after)| (after, before)))
            .filter(|pair| pair.0 != NO_SPOT);
        let undo = self.store(pairs.collect(), token.places.len(), !is_pinned);
        let mut variants = vec![Variant { undo, arrivals: arriving().map(|own| own.1).collect() }];
        // A token that is gone may have come from several places.
        variants.extend(moves.iter().filter(|own| own.1 == 0).filter_map(|own| exactly(own.0, 0)));
        variants
    }

    fn store(&mut self, pairs: Vec<(Spot, Spot)>, spots: usize, keeps_others: bool) -> Undo {
        if spots > MOST_MAPPED {
            let listed = Undo::Listed { start: self.pairs.len() as u32, len: pairs.len() as u16, keeps_others };
            self.pairs.extend(pairs);
            return listed;
        }
        let start = self.maps.len();
        self.maps.extend((0..spots as Spot).map(|spot| if keeps_others { spot } else { NO_SPOT }));
        for (after, before) in pairs {
            self.maps[start + usize::from(after)] = before;
        }
        Undo::Map(start as u32)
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
