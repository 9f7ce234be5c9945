//! Runs the IR before and after scheduling. An index outside its table or its state panics.

use std::collections::BTreeSet;

use super::super::{BlockId, ENTRY, Exit, Id, Instruction, IrBuilder, NodeKind, Operand, Scheduled, Terminator};
use super::build::BuiltScript;
use super::{Observed, assert_within, meaning};
use crate::language::eval::Instance;

/// Works out every node, needed or not, in the earliest block where it may be placed, and checks its ranges.
pub(super) fn run_nodes(built: &BuiltScript<'_>, state: &[i64]) -> Observed {
    let ir = &built.ir;
    let mut run = NodeRun { ir, state, values: vec![0; ir.nodes.len()] };
    let mut observed = Observed::default();
    let mut successors = Vec::new();
    let mut block = ENTRY;
    loop {
        run.enter(block);
        for (_, id, range) in built.steps.iter().filter(|(own, ..)| *own == block) {
            assert!(ir.dominates(ir.node(*id).earliest, block), "{id:?} is not available in block {block}");
            assert_within(run.value(*id), *range, id);
            observed.values.push(run.value(*id));
        }
        block = match &ir.blocks[block].exit {
            Exit::Jump(next, passed) => {
                for (phi, value) in ir.blocks[*next].phis.iter().zip(run.values_of(passed)) {
                    run.values[phi.index()] = value;
                }
                *next
            }
            Exit::Branch(condition, yes, _) if run.value(*condition) != 0 => *yes,
            Exit::Branch(_, _, no) => *no,
            Exit::Emit(words, _, next) => {
                successors.push(run.values_of(words));
                *next
            }
            Exit::Finish(_) => return Observed { successors: Some(successors), ..observed },
            Exit::Bail => return observed,
        };
    }
}

struct NodeRun<'a> {
    ir: &'a IrBuilder<'a>,
    state: &'a [i64],
    values: Vec<i64>,
}

impl NodeRun<'_> {
    fn value(&self, id: Id) -> i64 {
        self.values[id.index()]
    }

    fn values_of(&self, ids: &[Id]) -> Vec<i64> {
        ids.iter().map(|id| self.value(*id)).collect()
    }

    fn enter(&mut self, block: BlockId) {
        for (index, node) in self.ir.nodes.iter().enumerate() {
            if node.earliest == block {
                self.values[index] = self.evaluate(index);
                assert_within(self.values[index], node.range, node.kind);
            }
            for (_, range) in node.facts.iter().filter(|(own, _)| *own == block) {
                assert_within(self.values[index], *range, ("a fact", block, node.kind));
            }
        }
    }

    fn evaluate(&self, index: usize) -> i64 {
        match self.ir.nodes[index].kind {
            NodeKind::Constant(value) => value,
            NodeKind::Word(at) => self.state[self.value(at) as usize],
            NodeKind::Phi => self.values[index],
            NodeKind::Unary(op, a) => meaning::unary(op, self.value(a)),
            NodeKind::Binary(op, a, b) => meaning::binary(op, self.value(a), self.value(b)),
            NodeKind::Select(condition, yes, no) => self.value(if self.value(condition) != 0 { yes } else { no }),
            NodeKind::Load(table, at) => self.ir.tables[table].elements(self.ir.instance).get(self.value(at) as usize),
            NodeKind::Known(inner, ..) => self.value(inner),
        }
    }
}

/// The successors, or `None` if it bails out.
pub(super) fn run_routine(scheduled: &Scheduled, instance: &Instance, state: &[i64]) -> Option<Vec<Vec<i64>>> {
    let blocks = &scheduled.routine.blocks;
    let mut first_values = vec![0];
    for (index, block) in blocks.iter().enumerate() {
        first_values.push(first_values[index] + block.phis + block.body.len());
    }
    let mut run = RoutineRun { scheduled, instance, state, values: vec![None; first_values[blocks.len()]] };
    let mut successors = Vec::new();
    let mut at = 0;
    loop {
        for (number, instruction) in (first_values[at] + blocks[at].phis..).zip(&blocks[at].body) {
            run.values[number] = Some(run.evaluate(*instruction));
        }
        at = match &blocks[at].end {
            Terminator::Jump(next, passed) => {
                assert_eq!(passed.len(), blocks[*next].phis);
                for (number, value) in (first_values[*next]..).zip(run.values_of(passed)) {
                    run.values[number] = Some(value);
                }
                *next
            }
            Terminator::Branch(condition, yes, _) if run.value(*condition) != 0 => *yes,
            Terminator::Branch(_, _, no) => *no,
            Terminator::Emit { words, counts, then, .. } => {
                // Native code adds this to the length of a buffer.
                match counts.map_or(1, |counts| run.value(counts)) {
                    0 => {}
                    1 => successors.push(run.values_of(words)),
                    other => panic!("a successor counts as {other}"),
                }
                *then
            }
            Terminator::Finish(_) => return Some(successors),
            Terminator::Bail => return None,
        };
    }
}

struct RoutineRun<'a> {
    scheduled: &'a Scheduled,
    instance: &'a Instance,
    state: &'a [i64],
    values: Vec<Option<i64>>,
}

impl RoutineRun<'_> {
    fn value(&self, operand: Operand) -> i64 {
        match operand {
            Operand::Value(number) => self.values[number as usize].expect("a value is worked out before it is used"),
            Operand::Constant(slot) => self.scheduled.constants[slot as usize],
        }
    }

    fn values_of(&self, operands: &[Operand]) -> Vec<i64> {
        operands.iter().map(|operand| self.value(*operand)).collect()
    }

    fn evaluate(&self, instruction: Instruction) -> i64 {
        match instruction {
            Instruction::Word(index) => self.state[self.value(index) as usize],
            Instruction::Unary(op, a) => meaning::unary(op, self.value(a)),
            Instruction::Binary(op, a, b) => meaning::binary(op, self.value(a), self.value(b)),
            Instruction::Select(condition, yes, no) => self.value(if self.value(condition) != 0 { yes } else { no }),
            Instruction::Load { table, index, .. } => {
                self.scheduled.tables[table].elements(self.instance).get(self.value(index) as usize)
            }
        }
    }
}

/// Makes sure that the scripts reach every kind of node.
#[derive(Default)]
pub(super) struct KindsSeen(BTreeSet<&'static str>);

macro_rules! node_kinds {
    ($($kind:ident)*) => {
        impl KindsSeen {
            pub fn add(&mut self, ir: &IrBuilder<'_>) {
                for node in &ir.nodes {
                    self.0.insert(match node.kind { $(NodeKind::$kind { .. } => stringify!($kind)),* });
                }
            }

            pub fn assert_complete(&self) {
                assert_eq!(self.0, BTreeSet::from([$(stringify!($kind)),*]));
            }
        }
    };
}

node_kinds!(Constant Word Phi Unary Binary Select Load Known);
