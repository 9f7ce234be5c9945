//! Keeps lowering within its allowance, and within the user's limits.

use super::Lowering;
use super::ir::Lowered;
use crate::engine::puzzle::{Allowance, Cause, Fallback, Refusal};

/// What would pass this many nodes is left to the evaluator, since it would take seconds to compile.
const MOST_NODES: usize = 60_000;
/// The meter is asked once in this many expressions or entries of tables.
const STEPS_A_POLL: u64 = 64;

pub(super) struct Effort {
    allowance: Allowance,
    entries: u64,
    steps: u64,
    /// Once there is one, every path bails out, and the code is thrown away.
    pub refusal: Option<Refusal>,
}

impl Effort {
    pub fn new(allowance: Allowance) -> Self {
        Self { allowance, entries: 0, steps: 0, refusal: None }
    }
}

impl Lowering<'_> {
    /// Bails out if no more code may be added.
    pub(super) fn check_effort(&mut self) -> Lowered<()> {
        if self.may_go_on() && self.ir.size() <= MOST_NODES { Ok(()) } else { self.ir.bail_because(Cause::LargeCode) }
    }

    /// Counts work on a table. False if that is not to be done.
    pub(super) fn afford_entries(&mut self, entries: u64) -> bool {
        self.effort.entries = self.effort.entries.saturating_add(entries);
        self.may_go_on()
    }

    pub(super) fn may_go_on(&mut self) -> bool {
        if self.effort.refusal.is_none() {
            self.effort.steps += 1;
            self.effort.refusal = self.overspending().or_else(|| self.interruption());
        }
        self.effort.refusal.is_none()
    }

    fn overspending(&self) -> Option<Refusal> {
        let spent = Allowance { nodes: self.ir.size().min(MOST_NODES), entries: self.effort.entries };
        let Allowance { nodes, entries } = self.effort.allowance;
        let fallback = Fallback { span: self.ir.span, cause: Cause::Costly };
        (spent.nodes > nodes || spent.entries > entries).then_some(Refusal::Costly(fallback, spent))
    }

    fn interruption(&self) -> Option<Refusal> {
        let is_due = self.effort.steps.is_multiple_of(STEPS_A_POLL);
        is_due.then(|| self.instance.meter.poll(None).err())?.map(Refusal::Interrupted)
    }

    /// Fails if the code is not to be used.
    pub(super) fn conclude(&mut self) -> Result<(), Refusal> {
        if let Some(refusal) = self.effort.refusal.take().or_else(|| self.overspending()) {
            return Err(refusal);
        }
        // What the evaluator was asked may have met a limit, and is then missing from the code.
        self.instance.meter.poll(None).map_err(Refusal::Interrupted)
    }
}
