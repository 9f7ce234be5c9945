//! Gives each register a local. Those that never leave their block share a few, because browsers limit the number of locals,
//! and take time for each at every join.

use super::graph::{BlockId, FlowGraph, Register, Step};

/// Local 0 is the function's argument.
const FIRST_LOCAL: u32 = 1;

pub(super) struct Locals {
    /// For each register.
    pub numbers: Vec<u32>,
    pub count: u32,
}

#[derive(Clone, Copy)]
enum Life {
    Unused,
    /// It is set once, and then read only in that block, up to this step.
    Within(BlockId, usize),
    Long,
}

impl Locals {
    pub fn of(graph: &FlowGraph) -> Self {
        let lives = lives(graph);
        let mut locals = Self { numbers: vec![0; graph.registers], count: 0 };
        let mut free = Vec::new();
        for block in &graph.blocks {
            for (position, register) in registers(&block.steps) {
                let Life::Within(_, last) = lives[register] else { continue };
                if let Step::Set(_) = block.steps[position] {
                    locals.numbers[register] = free.pop().unwrap_or_else(|| locals.add());
                }
                if position == last {
                    free.push(locals.numbers[register]);
                }
            }
        }
        for (register, life) in lives.into_iter().enumerate() {
            if let Life::Long = life {
                locals.numbers[register] = locals.add();
            }
        }
        locals
    }

    fn add(&mut self) -> u32 {
        self.count += 1;
        FIRST_LOCAL + self.count - 1
    }
}

/// Each with the position of its step.
fn registers(steps: &[Step]) -> impl Iterator<Item = (usize, Register)> {
    steps.iter().enumerate().filter_map(|(position, step)| match step {
        Step::Get(register) | Step::Set(register) => Some((position, *register)),
        Step::Plain(_) => None,
    })
}

fn lives(graph: &FlowGraph) -> Vec<Life> {
    let mut lives = vec![Life::Unused; graph.registers];
    for (id, block) in graph.blocks.iter().enumerate() {
        for (position, register) in registers(&block.steps) {
            lives[register] = match (lives[register], &block.steps[position]) {
                (Life::Unused, Step::Set(_)) => Life::Within(id, position),
                (Life::Within(own, _), Step::Get(_)) if own == id => Life::Within(id, position),
                _ => Life::Long,
            };
        }
    }
    lives
}
