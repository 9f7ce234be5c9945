//! Finds the traits that every example has, and that chance or the spec's own words do not explain away.

mod counts;
mod figures;
mod layout;

pub(super) use counts::batch_size;
pub(super) use figures::usual_figures;

use super::examples::{Example, Legend, shown};
use super::traits::Traits;
use crate::language::board::IntervalSet;
use crate::tools::generate::block::Hints;

/// What boards drawn at random would show more often than this is not learned.
const COINCIDENCE: f64 = 0.04;
/// The same, where the spec or the tiles' own names suggest it too.
const SUGGESTED: f64 = 0.25;
/// A board with more kinds of thing than this is one of data, in which only its edges are learned.
const MOST_THINGS: u64 = 100;

pub(super) struct Learner<'a> {
    /// There is at least one.
    examples: &'a [Example],
    hints: &'a Hints,
    legend: Legend,
    numbers: bool,
    /// The things that no trait has explained yet.
    things: IntervalSet,
}

impl<'a> Learner<'a> {
    pub fn new(examples: &'a [Example], hints: &'a Hints, legend: Legend, numbers: bool) -> Self {
        let things = shown(examples).iter().filter(|tile| legend.is_thing(*tile)).collect();
        Self { examples, hints, legend, numbers, things }
    }

    /// Those with the better evidence get their tiles first.
    pub fn traits(mut self) -> Traits {
        let mut traits = Traits { edges: self.edges(), ..Traits::default() };
        if self.things.len() > MOST_THINGS {
            return traits;
        }
        traits.figures = self.shaped_pieces();
        if !self.numbers {
            traits.figures.extend(self.linked_tiles());
        }
        traits.balances = self.balances(&traits.figure_tiles());
        traits.batch = self.tubes();
        if !self.numbers {
            traits.figures.extend(self.patches());
        }
        traits.batch = traits.batch.or_else(|| self.batch());
        traits.supports = self.supports(&traits.figures);
        traits
    }

    fn explain(&mut self, tiles: &IntervalSet) {
        self.things = self.things.difference(tiles);
    }

    /// The things that are small letters, those that are capitals, the digits, and the symbols beyond ASCII.
    fn alphabets(&self) -> Vec<IntervalSet> {
        if self.numbers {
            return vec![self.things.clone()];
        }
        let ranges = [('a', 'z'), ('A', 'Z'), ('0', '9'), ('\u{80}', char::MAX)];
        let alphabets =
            ranges.map(|(low, high)| IntervalSet::range(low as i64, high as i64).intersection(&self.things));
        alphabets.into_iter().filter(|tiles| !tiles.is_empty()).collect()
    }

    /// The least set that the spec names and that has all of `tiles`, and nothing that is known to be otherwise.
    fn class_of(&self, tiles: &IntervalSet) -> Option<IntervalSet> {
        let others = shown(self.examples).difference(tiles).union(&self.hints.walls);
        let classes =
            self.hints.classes.iter().filter(|class| tiles.difference(class).is_empty() && !class.meets(&others));
        classes.min_by_key(|class| class.len()).cloned()
    }
}
