//! Paths that part and meet again.

use super::ir::{BlockId, Dead, Id, Join, Lowered};
use super::symbol::Symbol;
use super::{Environment, Lowering};

impl Lowering<'_> {
    /// The value of one of two expressions.
    pub(super) fn choose(
        &mut self,
        condition: Id,
        mut arm: impl FnMut(&mut Self, bool) -> Lowered<Symbol>,
    ) -> Lowered<Symbol> {
        let (yes, no) = self.ir.split(condition);
        let mut ends = Vec::new();
        for (block, truth) in [(yes, true), (no, false)] {
            let Some(block) = block else { continue };
            self.ir.at = block;
            if let Ok(value) = self.scoped(|this| arm(this, truth)) {
                ends.push((self.ir.at, value));
            }
        }
        self.meet_values(ends)
    }

    pub(super) fn meet_values(&mut self, ends: Vec<(BlockId, Symbol)>) -> Lowered<Symbol> {
        let (edges, values): (Vec<BlockId>, Vec<Option<Symbol>>) =
            ends.into_iter().map(|(edge, value)| (edge, Some(value))).unzip();
        let join = self.ir.join(edges)?;
        Ok(self.merged(&join, &values))
    }

    /// Runs `body` where `condition` holds.
    pub(super) fn when(&mut self, condition: Id, body: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        match self.ir.split(condition) {
            (Some(yes), Some(no)) => {
                let skipped = (no, self.env.clone());
                self.ir.at = yes;
                match self.scoped(body) {
                    Ok(()) => self.meet(vec![self.path_end(), skipped]),
                    Err(Dead) => self.meet(vec![skipped]),
                }
            }
            (Some(_), None) => self.scoped(body),
            (None, _) => Ok(()),
        }
    }

    /// Where the path being compiled has got to, for `meet`.
    pub(super) fn path_end(&self) -> (BlockId, Environment) {
        (self.ir.at, self.env.clone())
    }

    /// Goes on where the paths meet. The locals in scope are those that all of them have.
    pub(super) fn meet(&mut self, ends: Vec<(BlockId, Environment)>) -> Lowered<()> {
        let (edges, mut envs): (Vec<BlockId>, Vec<Environment>) = ends.into_iter().unzip();
        let join = self.ir.join(edges)?;
        self.env = if envs.len() == 1 { envs.swap_remove(0) } else { self.merged_environment(&join, &envs) };
        Ok(())
    }

    fn merged_environment(&mut self, join: &Join, envs: &[Environment]) -> Environment {
        let locals = self.merged_stacks(join, envs.iter().map(|env| &env.locals[..]).collect());
        let totals = self.merged_stacks(join, envs.iter().map(|env| &env.totals[..]).collect());
        let costs: Vec<Id> = envs.iter().map(|env| env.cost).collect();
        let cost = self.ir.phi(join, &costs);
        let mut stored = Vec::new();
        for bank in 0..envs[0].stored.len() {
            stored.push(self.merged_bank(join, envs.iter().map(|env| &env.stored[bank]).collect()));
        }
        let label = self.merged_label(join, envs.iter().map(|env| env.label.as_ref()).collect());
        Environment { locals, totals, stored, cost, label }
    }

    /// As far up as all the stacks go.
    fn merged_stacks(&mut self, join: &Join, stacks: Vec<&[Symbol]>) -> Vec<Symbol> {
        let height = stacks.iter().map(|stack| stack.len()).min().unwrap_or(0);
        let mut merged = Vec::new();
        for level in 0..height {
            if stacks[1..].iter().all(|stack| stack[level] == stacks[0][level]) {
                merged.push(stacks[0][level].clone());
                continue;
            }
            let versions: Vec<Option<Symbol>> = stacks.iter().map(|stack| Some(stack[level].clone())).collect();
            merged.push(self.merged(join, &versions));
        }
        merged
    }

    /// The move is not available unless `condition` holds.
    pub(super) fn require(&mut self, condition: Id) -> Lowered<()> {
        self.ir.keep_if(condition, &mut self.blocked)
    }

    /// The value being worked out is missing unless `condition` holds.
    pub(super) fn missing_unless(&mut self, condition: Id) -> Lowered<()> {
        match &mut self.missing {
            Some(caught) => self.ir.keep_if(condition, caught),
            None => self.ir.bail_unless(condition),
        }
    }

    /// What `work` gives, and the paths on which it found a value missing.
    pub(super) fn catching_missing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<BlockId>) {
        let outer = self.missing.replace(Vec::new());
        let result = self.scoped(work);
        let caught = std::mem::replace(&mut self.missing, outer);
        (result, caught.unwrap_or_default())
    }
}
