//! Turns jumps into WebAssembly's nested blocks and loops, by way of the dominator tree.
//!
//! A block's code stands inside one `block` for each block that it immediately dominates, which follows that `block`'s
//! `end`. So a jump forward is a `br` out of a `block`, and a jump back is a `br` to the `loop` around its target.

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};
use wasm_encoder::{BlockType, Function, Instruction, ValType};

use super::graph::{BlockId, ENTRY, Exit, FlowGraph, Step};
use super::locals::Locals;

/// The tree is walked with a stack of these, since it may be thousands of blocks deep.
enum Task {
    Write(BlockId),
    /// Ends the innermost `block` or `loop`, which is the label of this block.
    End(BlockId),
}

struct Writer<'a> {
    graph: &'a FlowGraph,
    locals: Locals,
    function: Function,
    /// For each block, those that it immediately dominates, in reverse postorder.
    children: Vec<Vec<BlockId>>,
    is_loop: Vec<bool>,
    /// For each block that can be jumped to from here, how many labels are around its own.
    labels: Vec<Option<u32>>,
    depth: u32,
}

/// Fails if a loop has two ways in.
pub(super) fn function(graph: &FlowGraph) -> Result<Function, String> {
    let mut writer = Writer::new(graph);
    let mut tasks = vec![Task::Write(ENTRY)];
    while let Some(task) = tasks.pop() {
        match task {
            Task::Write(block) => writer.write(block, &mut tasks)?,
            Task::End(block) => writer.close(block),
        }
    }
    writer.function.instruction(&Instruction::Unreachable).instruction(&Instruction::End);
    Ok(writer.function)
}

fn successors(exit: Exit) -> Vec<BlockId> {
    match exit {
        Exit::Jump(next) => vec![next],
        Exit::Branch(yes, no) => vec![yes, no],
        Exit::Return => Vec::new(),
    }
}

impl<'a> Writer<'a> {
    fn new(graph: &'a FlowGraph) -> Self {
        let count = graph.blocks.len();
        let mut jumps = DiGraph::<(), ()>::new();
        for (id, block) in graph.blocks.iter().enumerate() {
            jumps.extend_with_edges(successors(block.exit).into_iter().map(|next| (id as u32, next as u32)));
        }
        let entry = NodeIndex::new(ENTRY);
        let dominators = simple_fast(&jumps, entry);
        let postorder: Vec<NodeIndex> = DfsPostOrder::new(&jumps, entry).iter(&jumps).collect();
        let (mut children, mut is_loop, mut is_met) = (vec![Vec::new(); count], vec![false; count], vec![false; count]);
        for node in postorder.into_iter().rev() {
            is_met[node.index()] = true;
            if let Some(parent) = dominators.immediate_dominator(node) {
                children[parent.index()].push(node.index());
            }
            for next in jumps.neighbors(node) {
                is_loop[next.index()] |= is_met[next.index()];
            }
        }
        let locals = Locals::of(graph);
        let function = Function::new([(locals.count, ValType::I64)]);
        Self { graph, locals, function, children, is_loop, labels: vec![None; count], depth: 0 }
    }

    fn write(&mut self, block: BlockId, tasks: &mut Vec<Task>) -> Result<(), String> {
        if self.is_loop[block] {
            self.open(Instruction::Loop(BlockType::Empty), block);
            tasks.push(Task::End(block));
        }
        let children = std::mem::take(&mut self.children[block]);
        for child in children.iter().rev() {
            self.open(Instruction::Block(BlockType::Empty), *child);
            tasks.extend([Task::Write(*child), Task::End(*child)]);
        }
        for step in &self.graph.blocks[block].steps {
            match step {
                Step::Get(register) => {
                    self.function.instruction(&Instruction::LocalGet(self.locals.numbers[*register]))
                }
                Step::Set(register) => {
                    self.function.instruction(&Instruction::LocalSet(self.locals.numbers[*register]))
                }
                Step::Plain(instruction) => self.function.instruction(instruction),
            };
        }
        self.exit(self.graph.blocks[block].exit, children.first().copied())
    }

    /// `following` is the block that is reached by falling through.
    fn exit(&mut self, exit: Exit, following: Option<BlockId>) -> Result<(), String> {
        let last = match exit {
            Exit::Jump(next) => next,
            Exit::Branch(yes, no) if following == Some(yes) => {
                let label = self.label(no)?;
                self.function.instruction(&Instruction::I32Eqz).instruction(&Instruction::BrIf(label));
                yes
            }
            Exit::Branch(yes, no) => {
                self.function.instruction(&Instruction::BrIf(self.label(yes)?));
                no
            }
            Exit::Return => {
                self.function.instruction(&Instruction::Return);
                return Ok(());
            }
        };
        if following != Some(last) {
            self.function.instruction(&Instruction::Br(self.label(last)?));
        }
        Ok(())
    }

    fn open(&mut self, instruction: Instruction<'_>, target: BlockId) {
        self.function.instruction(&instruction);
        self.labels[target] = Some(self.depth);
        self.depth += 1;
    }

    fn close(&mut self, target: BlockId) {
        self.function.instruction(&Instruction::End);
        self.labels[target] = None;
        self.depth -= 1;
    }

    /// As `br` counts: outwards from the innermost.
    fn label(&self, target: BlockId) -> Result<u32, String> {
        let around = self.labels[target].ok_or("a loop has two ways in")?;
        Ok(self.depth - 1 - around)
    }
}
