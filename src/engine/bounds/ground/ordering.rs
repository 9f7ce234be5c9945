//! Comparisons of two slots in a goal, as in `all(xs[i] < xs[i + 1] for i in 0..14)`. Spelling out the slots would take a run
//! for each ascending list. Instead a comparison is one fork, and narrows the values that its slots may hold.

use super::Run;
use super::symbol::{Flow, Stop};
use crate::engine::bounds::parts::Place;
use crate::language::check::Op;

impl Run<'_> {
    /// `None` unless they are two slots of a row whose values are all different, and only ever permuted.
    pub(super) fn compare_slots(&mut self, op: Op, first: Place, second: Place) -> Flow<Option<bool>> {
        let row = self.parts.row_with(first);
        let Some(contents) = self.contents_around(first) else { return Ok(None) };
        let held = contents.items().filter_map(|value| row.code(&value)).fold(0u64, |all, code| all | 1 << code);
        if first == second || !row.slots().contains(&second) || held.count_ones() as usize != contents.len() {
            return Ok(None);
        }
        let is_less = self.fork()?;
        self.facts.orderings.push(if is_less { (first, second) } else { (second, first) });
        self.narrow_by_orderings(held)?;
        Ok(Some(is_less == matches!(op, Op::Less | Op::LessEqual)))
    }

    fn narrow_by_orderings(&mut self, held: u64) -> Flow<()> {
        let (latest, _) = self.facts.orderings[self.facts.orderings.len() - 1];
        let slots = self.parts.row_with(latest).slots();
        let mut has_narrowed = true;
        while std::mem::take(&mut has_narrowed) {
            self.steps += self.facts.orderings.len() as u64;
            for (low, high) in self.facts.orderings.clone().into_iter().filter(|own| slots.contains(&own.0)) {
                let (lows, highs) = (self.possible(low) & held, self.possible(high) & held);
                if lows == 0 || highs == 0 {
                    return Err(Stop::NoEdge);
                }
                has_narrowed |= self.keep_only(low, lows & ((1 << highs.ilog2()) - 1));
                has_narrowed |= self.keep_only(high, highs & (u64::MAX << lows.trailing_zeros() << 1));
            }
        }
        Ok(())
    }
}
