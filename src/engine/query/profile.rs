//! How many states a blind search needed to rule out each cost.

#[derive(Default)]
pub(super) struct Profile {
    /// Of the latest states.
    cost: u128,
    stored: u64,
    /// Some costs, ascending, each with the number of states that cost less. Those differ by a sixteenth at least.
    marks: Vec<(u128, u64)>,
}

impl Profile {
    /// The states since the last call begin at `cost`, and make `stored` in all. True if the cost has risen.
    #[inline]
    pub fn note(&mut self, cost: u128, stored: u64) -> bool {
        let rises = cost > self.cost;
        if rises && self.marks.last().is_none_or(|(_, marked)| self.stored > marked + marked / 16) {
            self.marks.push((self.cost + 1, self.stored));
        }
        (self.cost, self.stored) = (cost, stored);
        rises
    }

    /// Every state that costs less has been met.
    pub fn cost(&self) -> u128 {
        self.cost
    }

    /// About how many of the states met cost no more than this.
    pub fn stored_up_to(&self, cost: u128) -> u64 {
        if cost >= self.cost {
            return self.stored;
        }
        let marks = &self.marks[..self.marks.partition_point(|(above, _)| *above <= cost + 1)];
        marks.last().map_or(0, |(_, stored)| *stored)
    }
}
