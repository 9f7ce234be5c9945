//! Paths that part and meet again.

use super::ir::{BlockId, Dead, Flow, Id};
use super::symbol::Symbol;
use super::{Lowering, Moment};

impl Lowering<'_> {
    /// The value of one of two expressions.
    pub(super) fn choose(
        &mut self,
        condition: Id,
        mut arm: impl FnMut(&mut Self, bool) -> Flow<Symbol>,
    ) -> Flow<Symbol> {
        let (yes, no) = self.ir.split(condition);
        let mut ends = Vec::new();
        for (block, truth) in [(yes, true), (no, false)] {
            let Some(block) = block else { continue };
            self.ir.at = block;
            ends.extend(self.scoped(|this| arm(this, truth)).ok().map(|value| (self.ir.at, value)));
        }
        self.meet_values(ends)
    }

    pub(super) fn meet_values(&mut self, ends: Vec<(BlockId, Symbol)>) -> Flow<Symbol> {
        let (edges, values): (Vec<BlockId>, Vec<Option<Symbol>>) =
            ends.into_iter().map(|(edge, value)| (edge, Some(value))).unzip();
        let join = self.ir.join(edges)?;
        Ok(self.merged(&join, &values))
    }

    /// Runs `body` where `condition` holds.
    pub(super) fn when(&mut self, condition: Id, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        match self.ir.split(condition) {
            (Some(yes), Some(no)) => {
                let before = self.now.clone();
                self.ir.at = yes;
                let done = self.scoped(body).ok().map(|()| (self.ir.at, self.now.clone()));
                self.meet(done.into_iter().chain([(no, before)]).collect())
            }
            (Some(_), None) => self.scoped(body),
            (None, _) => Ok(()),
        }
    }

    /// Goes on where the paths meet. The locals in scope are those that all of them have.
    pub(super) fn meet(&mut self, paths: Vec<(BlockId, Moment)>) -> Flow<()> {
        let (edges, mut moments): (Vec<BlockId>, Vec<Moment>) = paths.into_iter().unzip();
        let join = self.ir.join(edges)?;
        if moments.len() == 1 {
            self.now = moments.pop().ok_or(Dead)?;
            return Ok(());
        }
        let mut merge = |part: fn(&Moment) -> &Vec<Symbol>| -> Vec<Symbol> {
            let count = moments.iter().map(|moment| part(moment).len()).min().unwrap_or(0);
            (0..count)
                .map(|slot| {
                    self.merged(
                        &join,
                        &moments.iter().map(|moment| Some(part(moment)[slot].clone())).collect::<Vec<_>>(),
                    )
                })
                .collect()
        };
        let (locals, totals) = (merge(|moment| &moment.locals), merge(|moment| &moment.totals));
        let cost = self.ir.phi(&join, &moments.iter().map(|moment| moment.cost).collect::<Vec<Id>>());
        let stored = (0..moments[0].stored.len())
            .map(|slot| self.merged_stored(&join, moments.iter().map(|moment| &moment.stored[slot]).collect()))
            .collect();
        self.now = Moment { locals, totals, stored, cost };
        Ok(())
    }

    /// The move is not available unless `condition` holds.
    pub(super) fn require(&mut self, condition: Id) -> Flow<()> {
        self.ir.keep_if(condition, &mut self.blocked)
    }

    /// The value being worked out is missing unless `condition` holds.
    pub(super) fn missing_unless(&mut self, condition: Id) -> Flow<()> {
        match &mut self.missing {
            Some(caught) => self.ir.keep_if(condition, caught),
            None => self.ir.bail_unless(condition),
        }
    }
}
