//! Takes every way through some code, by running it again with the next list of choices.

/// An odometer, whose digits are added as the code asks for them.
#[derive(Default)]
pub(super) struct Choices {
    /// What was taken, and out of how many.
    digits: Vec<(u32, u32)>,
    used: usize,
    is_exhausted: bool,
}

impl Choices {
    /// One of `0..count`, which must not be empty.
    pub fn choose(&mut self, count: u32) -> u32 {
        if self.used == self.digits.len() {
            self.digits.push((0, count));
        }
        self.used += 1;
        self.digits[self.used - 1].0
    }

    pub fn depth(&self) -> usize {
        self.used
    }

    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// Ends one run.
    pub fn advance(&mut self) {
        self.used = 0;
        while let Some((taken, count)) = self.digits.pop() {
            if taken + 1 < count {
                return self.digits.push((taken + 1, count));
            }
        }
        self.is_exhausted = true;
    }

    /// The share of the runs that are over, if each choice leads to as many as its siblings.
    pub fn progress(&self) -> f64 {
        self.digits.iter().rev().fold(0.0, |later, (taken, count)| (f64::from(*taken) + later) / f64::from(*count))
    }
}
