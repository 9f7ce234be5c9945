//! Learns which counts are always equal.

use itertools::Itertools;

use super::Learner;
use crate::language::board::{IntervalSet, Side};
use crate::tools::generate::likeness::examples::{Example, total};
use crate::tools::generate::likeness::traits::{Balance, Batch, Packing};

/// How often every value of every list comes, if that is always as often, and more than once.
pub(crate) fn batch_size(lists: impl Iterator<Item = Vec<i64>>, least_batches: usize) -> Option<usize> {
    let batches: Vec<(i64, usize)> = lists.flat_map(|values| values.into_iter().counts()).collect();
    let size = batches.iter().map(|(_, size)| *size).all_equal_value().ok()?;
    (size > 1 && batches.len() >= least_batches && !batches.iter().map(|(value, _)| value).all_equal()).then_some(size)
}

impl Learner<'_> {
    pub(super) fn balances(&mut self, figures: &IntervalSet) -> Vec<Balance> {
        let mut balances = self.letter_pairs();
        let background: IntervalSet = [self.legend.ground].into_iter().chain(self.legend.wall).collect();
        let paired = balances.iter().flat_map(|balance| &balance.sets).fold(background, |all, set| all.union(set));
        let is_open = |set: &&IntervalSet| {
            !set.meets(&paired) && !set.meets(figures) && !set.difference(&self.hints.counted).is_empty()
        };
        let classes: Vec<&IntervalSet> = self.hints.classes.iter().filter(is_open).collect();
        for (position, a) in classes.iter().enumerate() {
            balances.extend(classes[..position].iter().filter_map(|b| self.balance(a, b)));
        }
        for set in balances.iter().flat_map(|balance| &balance.sets) {
            self.explain(set);
        }
        balances
    }

    /// One example is enough to match pieces with a goal's tiles. Other counts must be seen to change together.
    fn balance(&self, a: &IntervalSet, b: &IntervalSet) -> Option<Balance> {
        let counts: Vec<usize> = self.examples.iter().map(|example| example.count(a)).collect();
        let is_equal = self.examples.iter().zip(&counts).all(|(example, count)| example.count(b) == *count);
        let differ = !a.difference(b).is_empty() && !b.difference(a).is_empty();
        let are_pieces = |set: &IntervalSet| self.hints.start_tiles.iter().any(|start| start.tiles == *set);
        let is_aim = |pieces, tiles| are_pieces(pieces) && !are_pieces(tiles) && self.hints.landmarks.contains(tiles);
        let needed = if is_aim(a, b) || is_aim(b, a) { 1 } else { 2 };
        let is_evident = counts.iter().filter(|count| **count > 0).unique().count() >= needed;
        let least = usize::from(!counts.contains(&0));
        (is_equal && differ && is_evident).then(|| Balance { sets: [a.clone(), b.clone()], least })
    }

    /// As keys and their doors are written.
    fn letter_pairs(&self) -> Vec<Balance> {
        let known = self.things.union(&self.hints.mentioned);
        let letters = ('a'..='z').map(|small| [small, small.to_ascii_uppercase()].map(|letter| letter as i64));
        let pairs: Vec<[i64; 2]> = letters.filter(|pair| pair.iter().all(|letter| known.contains(*letter))).collect();
        let is_equal = |[small, capital]: &[i64; 2]| {
            self.examples.iter().all(|example| example.count_of(*small) == example.count_of(*capital))
        };
        let seen: usize = pairs.iter().map(|[small, _]| total(self.examples, *small)).sum();
        if self.numbers || seen < 2 || !pairs.iter().all(is_equal) {
            return Vec::new();
        }
        pairs.into_iter().map(|pair| Balance { sets: pair.map(IntervalSet::only), least: 0 }).collect()
    }

    /// Where all the things are batches, in rows or columns that are full or empty.
    pub(super) fn tubes(&mut self) -> Option<Batch> {
        let things = self.things.clone();
        let (axis, empty) = (0..2).find_map(|axis| {
            let empty: Option<Vec<usize>> =
                self.examples.iter().map(|example| self.empty_tubes(example, axis)).collect();
            Some((axis, empty?.into_iter().minmax().into_option()?))
        })?;
        let fill_a_tube = self.examples.iter().all(|example| {
            let length = [example.frame.cols, example.frame.rows][axis];
            things.iter().all(|tile| [0, length].contains(&example.count_of(tile)))
        });
        let size = if fill_a_tube && things.len() > 1 { None } else { Some(self.batch_size_of(&things, 2)?) };
        Some(self.batch_of(&things, size, Packing::Tubes { axis, empty: empty.0..=empty.1 }))
    }

    /// `None` unless each line along `axis` is full or empty, and some are each.
    fn empty_tubes(&self, Example { frame, tiles, .. }: &Example, axis: usize) -> Option<usize> {
        let (lines, length) = if axis == 0 { (frame.rows, frame.cols) } else { (frame.cols, frame.rows) };
        let tile =
            |line: usize, at: usize| tiles[if axis == 0 { line * frame.cols + at } else { at * frame.cols + line }];
        let empty = (0..lines).filter(|line| (0..length).all(|at| tile(*line, at) == self.legend.ground)).count();
        let full = (0..lines).filter(|line| (0..length).all(|at| self.things.contains(tile(*line, at)))).count();
        (length > 1 && empty > 0 && full > 1 && empty + full == lines).then_some(empty)
    }

    pub(super) fn batch(&mut self) -> Option<Batch> {
        let (tiles, size) = self.alphabets().into_iter().find_map(|tiles| {
            let tiles = tiles.difference(&self.hints.counted);
            let is_class = self.class_of(&tiles).is_some() || tiles.ranges().len() == 1;
            Some((tiles.clone(), self.batch_size_of(&tiles, if is_class { 2 } else { 4 })?))
        })?;
        let is_stacked = self.examples.iter().all(|Example { frame, tiles: own, .. }| {
            let mut below =
                (0..own.len()).filter(|cell| tiles.contains(own[*cell])).map(|cell| frame.neighbour(cell, Side::Down));
            frame.rows > 2 && below.all(|below| below.is_none_or(|below| own[below] != self.legend.ground))
        });
        Some(self.batch_of(&tiles, Some(size), if is_stacked && size > 2 { Packing::Stacked } else { Packing::Strewn }))
    }

    fn batch_size_of(&self, tiles: &IntervalSet, least_batches: usize) -> Option<usize> {
        let own = |example: &Example| example.tiles.iter().copied().filter(|tile| tiles.contains(*tile)).collect();
        batch_size(self.examples.iter().map(own), least_batches)
    }

    fn batch_of(&mut self, tiles: &IntervalSet, size: Option<usize>, packing: Packing) -> Batch {
        let class = self.class_of(tiles).unwrap_or_else(|| self.with_unused(tiles));
        self.explain(tiles);
        Batch { tiles: class, size, packing }
    }

    /// With the rest of their alphabet, as far as the spec gives those no meaning of their own.
    pub(super) fn with_unused(&self, tiles: &IntervalSet) -> IntervalSet {
        let alphabets =
            [('a', 'z'), ('A', 'Z'), ('1', '9')].map(|(low, high)| IntervalSet::range(low as i64, high as i64));
        let alphabet = match alphabets.into_iter().find(|alphabet| tiles.difference(alphabet).is_empty()) {
            _ if self.numbers => IntervalSet::range(1, 99),
            alphabet => alphabet.unwrap_or_default(),
        };
        let taken = self.hints.mentioned.union(&self.hints.counted).union(&self.hints.shown);
        alphabet.difference(&taken).union(tiles)
    }
}
