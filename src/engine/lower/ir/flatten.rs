//! If-conversion: removes the branches from short code. Whether a move is available is as good as random, so it is
//! quicker to work out every move, write it down, and count it only if it is.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{BasicBlock, BinaryOp, Instruction, Operand, Routine, Scheduled, Terminator};
use crate::platform::with_stack;

/// About how many instructions run in the time that a branch is expected to lose.
const BRANCH_COST: usize = 14;
const MOST_INSTRUCTIONS: usize = 800;

/// The block of the flat code where every bail goes.
const BAIL_BLOCK: usize = 1;

type PredicateId = usize;

const ALWAYS: PredicateId = 0;

/// When some code would have run: if `before` holds, and then `condition`. They are added two at a time, and the two
/// arms of a branch are each other's `sibling`.
#[derive(Clone)]
struct Predicate {
    before: PredicateId,
    /// It may be anything where `before` does not hold.
    condition: Operand,
    holds: Operand,
    /// Those of which it is the union. An arm has none.
    parts: Vec<PredicateId>,
}

fn sibling(arm: PredicateId) -> PredicateId {
    arm ^ 1
}

/// One way into a block.
#[derive(Clone)]
struct IncomingEdge {
    predicate: PredicateId,
    /// For the block's phis.
    values: Vec<Operand>,
}

struct Flattener<'a> {
    original: &'a [BasicBlock],
    /// For each original block.
    incoming: Vec<Vec<IncomingEdge>>,
    /// What each original value has become.
    values: Vec<Operand>,
    /// `None` for `ALWAYS`, and beside a union.
    predicates: Vec<Option<Predicate>>,
    constants: Vec<i64>,
    zero: Operand,
    blocks: Vec<BasicBlock>,
    /// Of the block being written.
    body: Vec<Instruction>,
    /// Of every new value.
    definitions: Vec<Instruction>,
    bits: Vec<bool>,
}

impl Scheduled {
    /// Only for moves: no state of the result meets a condition.
    pub fn flattened(self) -> Self {
        if !is_worth_flattening(&self.routine.blocks) {
            return self;
        }
        let mut flattener = Flattener::new(&self.routine.blocks, self.constants);
        flattener.run();
        let Flattener { blocks, constants, .. } = flattener;
        Self { routine: Routine { blocks, ..self.routine }, constants, tables: self.tables }
    }
}

fn is_worth_flattening(blocks: &[BasicBlock]) -> bool {
    let bails = |block: usize| blocks[block].end == Terminator::Bail;
    let mut branches = 0;
    let mut size = 0;
    for (index, block) in blocks.iter().enumerate() {
        size += block.body.len() + block.phis;
        match block.end {
            Terminator::Jump(next, _) if next <= index => return false,
            Terminator::Branch(_, yes, no) if !bails(yes) && !bails(no) => branches += 1,
            _ => {}
        }
    }
    branches > 0 && size <= MOST_INSTRUCTIONS.min(BRANCH_COST * (branches + 2))
}

impl<'a> Flattener<'a> {
    fn new(original: &'a [BasicBlock], mut constants: Vec<i64>) -> Self {
        let zero = Operand::Constant(constants.len() as u32);
        constants.push(0);
        let empty = |end: Terminator| BasicBlock { phis: 0, body: Vec::new(), end };
        Self {
            original,
            incoming: vec![Vec::new(); original.len()],
            values: Vec::new(),
            predicates: vec![None; 2],
            constants,
            zero,
            blocks: vec![empty(Terminator::Jump(BAIL_BLOCK + 1, Vec::new())), empty(Terminator::Bail)],
            body: Vec::new(),
            definitions: Vec::new(),
            bits: Vec::new(),
        }
    }

    fn run(&mut self) {
        self.add_edge(0, ALWAYS, Vec::new());
        for index in 0..self.original.len() {
            self.block(index);
        }
        self.end_block(Terminator::Finish(self.zero));
    }

    fn add_edge(&mut self, block: usize, predicate: PredicateId, values: Vec<Operand>) {
        self.incoming[block].push(IncomingEdge { predicate, values });
    }

    fn block(&mut self, index: usize) {
        let block = &self.original[index];
        let incoming = std::mem::take(&mut self.incoming[index]);
        let predicate = self.either(incoming.iter().map(|edge| edge.predicate).collect());
        for phi in 0..block.phis {
            let mut value = incoming[0].values[phi];
            for (position, edge) in incoming.iter().enumerate().skip(1) {
                let condition = self.telling_apart(edge.predicate, &incoming[..position]);
                value = self.select(condition, edge.values[phi], value);
            }
            self.values.push(value);
        }
        for instruction in &block.body {
            let value = self.instruction(*instruction, predicate);
            self.values.push(value);
        }
        match &block.end {
            Terminator::Jump(next, values) => self.add_edge(*next, predicate, self.operands(values)),
            Terminator::Branch(condition, yes, no) => self.branch(predicate, *condition, [*yes, *no]),
            Terminator::Emit { words, cost, then, .. } => {
                self.end_block(Terminator::Emit {
                    words: self.operands(words),
                    cost: cost.map(|cost| self.operand(cost)),
                    counts: self.holds(predicate),
                    in_loop: false,
                    then: self.blocks.len() + 1,
                });
                self.add_edge(*then, predicate, Vec::new());
            }
            Terminator::Bail if !incoming.is_empty() => self.bail(predicate),
            Terminator::Bail | Terminator::Finish(_) => {}
        }
    }

    fn branch(&mut self, before: PredicateId, condition: Operand, targets: [usize; 2]) {
        let condition = self.operand(condition);
        let one = self.constant(1);
        let opposite = self.push(Instruction::Binary(BinaryOp::Xor, condition, one));
        let arms = [self.arm(before, condition), self.arm(before, opposite)];
        let bails = targets.map(|target| self.original[target].end == Terminator::Bail);
        for (own, other) in [(0, 1), (1, 0)] {
            // An arm that bails is left behind at once, so that nothing is read on its account.
            if bails[own] {
                self.bail(arms[own]);
            } else {
                self.add_edge(targets[own], if bails[other] { before } else { arms[own] }, Vec::new());
            }
        }
    }

    fn arm(&mut self, before: PredicateId, condition: Operand) -> PredicateId {
        self.add_predicate(before, condition, Vec::new())
    }

    fn add_predicate(&mut self, before: PredicateId, condition: Operand, parts: Vec<PredicateId>) -> PredicateId {
        let holds = match self.holds(before) {
            Some(is_reached) => self.push(Instruction::Binary(BinaryOp::And, is_reached, condition)),
            None => condition,
        };
        self.predicates.push(Some(Predicate { before, condition, holds, parts }));
        self.predicates.len() - 1
    }

    /// Itself, and then those that must hold before it, down to `ALWAYS`.
    fn lineage(&self, predicate: PredicateId) -> impl Iterator<Item = PredicateId> {
        std::iter::successors(Some(predicate), |own| Some(self.predicates[*own].as_ref()?.before))
    }

    /// A condition that holds if `predicate` does, and not if that of one of the `others` does. `None` for true.
    fn telling_apart(&self, predicate: PredicateId, others: &[IncomingEdge]) -> Option<Operand> {
        let parts_ways =
            |arm: &PredicateId| others.iter().all(|other| self.lineage(other.predicate).contains(&sibling(*arm)));
        match self.lineage(predicate).find(parts_ways).and_then(|arm| self.predicates[arm].as_ref()) {
            Some(arm) => Some(arm.condition),
            None => self.holds(predicate),
        }
    }

    fn end_block(&mut self, end: Terminator) {
        self.blocks.push(BasicBlock { phis: 0, body: std::mem::take(&mut self.body), end });
    }

    fn bail(&mut self, predicate: PredicateId) {
        let holds = self.holds(predicate).unwrap_or_else(|| self.constant(1));
        self.end_block(Terminator::Branch(holds, BAIL_BLOCK, self.blocks.len() + 1));
    }

    /// `None` if it always does.
    fn holds(&self, predicate: PredicateId) -> Option<Operand> {
        self.predicates[predicate].as_ref().map(|predicate| predicate.holds)
    }

    fn either(&mut self, mut parts: Vec<PredicateId>) -> PredicateId {
        while parts.len() > 1 {
            let Some(simpler) = self.with_arms_merged(&parts).or_else(|| self.with_either_expanded(&parts)) else {
                break;
            };
            parts = simpler;
        }
        if parts.len() < 2 {
            return parts.first().copied().unwrap_or(ALWAYS);
        }
        let is_common = |before: &PredicateId| parts.iter().all(|part| self.lineage(*part).contains(before));
        let before = self.lineage(parts[0]).find(is_common).unwrap_or(ALWAYS);
        let Some(condition) = self.any_given(before, &parts) else { return before };
        let union = self.add_predicate(before, condition, parts);
        self.predicates.push(None);
        union
    }

    /// Whether one of `parts` holds, where `known` does. Each comes after that. `None` if one is sure to.
    fn any_given(&mut self, known: PredicateId, parts: &[PredicateId]) -> Option<Operand> {
        let mut by_next_step: BTreeMap<PredicateId, Vec<PredicateId>> = BTreeMap::new();
        for part in parts {
            by_next_step.entry(self.lineage(*part).take_while(|own| *own != known).last()?).or_default().push(*part);
        }
        let mut union = None;
        for (step, later) in by_next_step {
            let condition = self.predicates[step].as_ref()?.condition;
            let term = match with_stack(|| self.any_given(step, &later)) {
                None => condition,
                // Where its own condition fails, the other arm's holds.
                Some(rest) if parts.contains(&sibling(step)) && self.is_bit(rest) => rest,
                Some(rest) => self.push(Instruction::Binary(BinaryOp::And, condition, rest)),
            };
            union = Some(union.map_or(term, |union| self.push(Instruction::Binary(BinaryOp::Or, union, term))));
        }
        union
    }

    /// The two arms of a branch together are the predicate before it.
    fn with_arms_merged(&self, parts: &[PredicateId]) -> Option<Vec<PredicateId>> {
        parts.iter().filter(|part| parts.contains(&sibling(**part))).find_map(|part| {
            Some(replaced(parts, &[*part, sibling(*part)], &[self.predicates[*part].as_ref()?.before]))
        })
    }

    fn with_either_expanded(&self, parts: &[PredicateId]) -> Option<Vec<PredicateId>> {
        parts.iter().find_map(|part| {
            let union = self.predicates[*part].as_ref().filter(|own| !own.parts.is_empty())?;
            Some(replaced(parts, &[*part], &union.parts))
        })
    }

    fn constant(&mut self, value: i64) -> Operand {
        self.constants.push(value);
        Operand::Constant(self.constants.len() as u32 - 1)
    }

    fn push(&mut self, instruction: Instruction) -> Operand {
        // A field that is packed again has its old value taken away.
        if let Instruction::Binary(BinaryOp::Subtract, new, old) = instruction
            && let Some(Instruction::Binary(BinaryOp::Add, base, change)) = self.definition(new)
            && base == old
        {
            return change;
        }
        // Moves repeat one another's tests, and loads one another's guards. Sharing more would cost registers.
        let is_test = matches!(instruction, Instruction::Binary(op, ..) if op.is_comparison());
        if (is_test || matches!(instruction, Instruction::Select(..)))
            && let Some(earlier) = self.definitions.iter().position(|earlier| *earlier == instruction)
        {
            return Operand::Value(earlier as u32);
        }
        self.body.push(instruction);
        self.definitions.push(instruction);
        self.bits.push(instruction.gives_bit(|operand| self.is_bit(operand)));
        Operand::Value(self.definitions.len() as u32 - 1)
    }

    fn definition(&self, operand: Operand) -> Option<Instruction> {
        if let Operand::Value(number) = operand { Some(self.definitions[number as usize]) } else { None }
    }

    /// Whether it is 0 or 1 even on paths that are not taken.
    fn is_bit(&self, operand: Operand) -> bool {
        match operand {
            Operand::Constant(slot) => matches!(self.constants[slot as usize], 0 | 1),
            Operand::Value(number) => self.bits[number as usize],
        }
    }

    fn operand(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Value(number) => self.values[number as usize],
            Operand::Constant(_) => operand,
        }
    }

    fn operands(&self, operands: &[Operand]) -> Vec<Operand> {
        operands.iter().map(|operand| self.operand(*operand)).collect()
    }

    /// Without a condition, `yes`.
    fn select(&mut self, condition: Option<Operand>, yes: Operand, no: Operand) -> Operand {
        let Some(condition) = condition.filter(|_| yes != no) else { return yes };
        if let Some(step) = self.step_between(no, yes).filter(|_| self.is_bit(condition)) {
            let step = self.constant(step);
            let change = self.push(Instruction::Binary(BinaryOp::Multiply, condition, step));
            return self.push(Instruction::Binary(BinaryOp::Add, no, change));
        }
        self.push(Instruction::Select(condition, yes, no))
    }

    /// If `to` is `from` and a constant.
    fn step_between(&self, from: Operand, to: Operand) -> Option<i64> {
        let Instruction::Binary(op, base, Operand::Constant(slot)) = self.definition(to)? else { return None };
        match op {
            BinaryOp::Add if base == from => Some(self.constants[slot as usize]),
            BinaryOp::Subtract if base == from => self.constants[slot as usize].checked_neg(),
            _ => None,
        }
    }

    /// An index is proved to be in range only where its predicate holds, and is 0 elsewhere.
    fn index(&mut self, index: Operand, predicate: PredicateId) -> Operand {
        match index {
            Operand::Constant(_) => index,
            Operand::Value(_) => self.select(self.holds(predicate), self.operand(index), self.zero),
        }
    }

    fn instruction(&mut self, instruction: Instruction, predicate: PredicateId) -> Operand {
        let instruction = match instruction {
            Instruction::Word(index) => Instruction::Word(self.index(index, predicate)),
            Instruction::Load { table, index, guarded } => {
                let index = self.index(index, if guarded { predicate } else { ALWAYS });
                Instruction::Load { table, index, guarded: false }
            }
            Instruction::Unary(op, a) => Instruction::Unary(op, self.operand(a)),
            Instruction::Binary(op, a, b) => Instruction::Binary(op, self.operand(a), self.operand(b)),
            Instruction::Select(condition, yes, no) => {
                Instruction::Select(self.operand(condition), self.operand(yes), self.operand(no))
            }
        };
        self.push(instruction)
    }
}

fn replaced(parts: &[PredicateId], old: &[PredicateId], new: &[PredicateId]) -> Vec<PredicateId> {
    parts.iter().filter(|part| !old.contains(part)).chain(new).copied().collect()
}
