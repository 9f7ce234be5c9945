//! Removes the branches from short code. Whether a move is available is as good as random, so it is quicker to work out
//! every move, write it down, and count it only if it is.

use super::Binary;
use super::schedule::{Code, CodeBlock, Instruction, Operand, Scheduled, Terminator};

/// About how many instructions run in the time that a branch is expected to lose.
const BRANCH_COST: usize = 14;
const MOST_INSTRUCTIONS: usize = 800;

/// When some code would have run.
#[derive(Clone)]
enum Path {
    Always,
    /// One arm of a branch. The other arm is the path numbered one more or less, whichever makes an even-odd pair.
    Arm {
        before: usize,
        holds: Operand,
    },
    Either {
        paths: Vec<usize>,
        holds: Operand,
    },
}

struct Flattener {
    constants: Vec<i64>,
    blocks: Vec<CodeBlock>,
    body: Vec<Instruction>,
    count: u32,
    /// What each value of the original code has become.
    values: Vec<Operand>,
    paths: Vec<Path>,
}

impl Scheduled {
    pub fn flattened(self) -> Self {
        let blocks = &self.code.blocks;
        let is_bail = |block: usize| blocks[block].end == Terminator::Bail;
        let has_loop = blocks
            .iter()
            .enumerate()
            .any(|(index, block)| matches!(block.end, Terminator::Jump(next, _) if next <= index));
        let branches = blocks
            .iter()
            .filter(|block| matches!(block.end, Terminator::Branch(_, yes, no) if !is_bail(yes) && !is_bail(no)))
            .count();
        let size: usize = blocks.iter().map(|block| block.body.len() + block.phis).sum();
        if has_loop || branches == 0 || size > MOST_INSTRUCTIONS.min(BRANCH_COST * (branches + 2)) {
            return self;
        }
        // The first block is where every bail goes.
        let bail = CodeBlock { phis: 0, body: Vec::new(), end: Terminator::Bail };
        let start = CodeBlock { end: Terminator::Jump(2, Vec::new()), ..bail.clone() };
        let mut flattener = Flattener {
            constants: self.constants,
            blocks: vec![start, bail],
            body: Vec::new(),
            count: 0,
            values: Vec::new(),
            paths: vec![Path::Always; 2],
        };
        flattener.run(blocks);
        Self {
            code: Code { blocks: flattener.blocks, ..self.code },
            constants: flattener.constants,
            tables: self.tables,
        }
    }
}

impl Flattener {
    fn run(&mut self, blocks: &[CodeBlock]) {
        // For each block, the paths that lead to it and what they pass.
        let mut arrivals: Vec<Vec<(usize, Vec<Operand>)>> = vec![Vec::new(); blocks.len()];
        arrivals[0].push((0, Vec::new()));
        for (index, block) in blocks.iter().enumerate() {
            let edges = std::mem::take(&mut arrivals[index]);
            let path = self.joined(edges.iter().map(|edge| edge.0).collect());
            for phi in 0..block.phis {
                let value = edges[1..]
                    .iter()
                    .fold(edges[0].1[phi], |other, (path, values)| self.selected(*path, values[phi], other));
                self.values.push(value);
            }
            for instruction in &block.body {
                let value = self.instruction(*instruction, path);
                self.values.push(value);
            }
            match &block.end {
                Terminator::Jump(next, values) => {
                    arrivals[*next].push((path, values.iter().map(|value| self.operand(*value)).collect()))
                }
                Terminator::Branch(condition, yes, no) => {
                    let (first, holds) = (self.paths.len(), self.operand(*condition));
                    let one = self.constant(1);
                    let fails = self.push(Instruction::Binary(Binary::Xor, holds, one));
                    for (arm, (condition, next)) in [(holds, yes), (fails, no)].into_iter().enumerate() {
                        let holds = self
                            .holds(path)
                            .map_or(condition, |before| self.push(Instruction::Binary(Binary::And, before, condition)));
                        self.paths.push(Path::Arm { before: path, holds });
                        arrivals[*next].push((first + arm, Vec::new()));
                    }
                    // An arm that bails is left behind at once, so that nothing is read on its account.
                    for (arm, (next, other)) in [(yes, no), (no, yes)]
                        .into_iter()
                        .enumerate()
                        .filter(|(_, (next, _))| blocks[**next].end == Terminator::Bail)
                    {
                        self.bail(first + arm);
                        arrivals[*next].pop();
                        arrivals[*other].last_mut().into_iter().for_each(|arrival| arrival.0 = path);
                    }
                }
                Terminator::Emit { words, cost, then, .. } => {
                    let (words, cost) =
                        (words.iter().map(|word| self.operand(*word)).collect(), cost.map(|cost| self.operand(cost)));
                    self.end_block(Terminator::Emit {
                        words,
                        cost,
                        counts: self.holds(path),
                        in_loop: false,
                        then: self.blocks.len() + 1,
                    });
                    arrivals[*then].push((path, Vec::new()));
                }
                Terminator::Bail if !edges.is_empty() => self.bail(path),
                Terminator::Bail | Terminator::Finish(_) => {}
            }
        }
        let is_hit = self.constant(0);
        self.end_block(Terminator::Finish(is_hit));
    }

    fn end_block(&mut self, end: Terminator) {
        self.blocks.push(CodeBlock { phis: 0, body: std::mem::take(&mut self.body), end });
    }

    fn bail(&mut self, path: usize) {
        let holds = self.holds(path).unwrap_or_else(|| self.constant(1));
        self.end_block(Terminator::Branch(holds, 1, self.blocks.len() + 1));
    }

    fn holds(&self, path: usize) -> Option<Operand> {
        match self.paths[path] {
            Path::Always => None,
            Path::Arm { holds, .. } | Path::Either { holds, .. } => Some(holds),
        }
    }

    /// The two arms of a branch together are the path before it.
    fn joined(&mut self, mut paths: Vec<usize>) -> usize {
        while paths.len() > 1 {
            let pair = paths.iter().find_map(|path| match self.paths[*path] {
                Path::Arm { before, .. } if paths.contains(&(path ^ 1)) => Some((vec![*path, path ^ 1], vec![before])),
                _ => None,
            });
            let either = || {
                paths.iter().find_map(|path| {
                    if let Path::Either { paths, .. } = &self.paths[*path] {
                        Some((vec![*path], paths.clone()))
                    } else {
                        None
                    }
                })
            };
            let Some((gone, come)) = pair.or_else(either) else { break };
            paths.retain(|path| !gone.contains(path));
            paths.extend(come);
        }
        if paths.len() < 2 {
            return paths.first().copied().unwrap_or(0);
        }
        let each: Vec<Operand> = paths.iter().filter_map(|path| self.holds(*path)).collect();
        let holds =
            each[1..].iter().fold(each[0], |any, holds| self.push(Instruction::Binary(Binary::Or, any, *holds)));
        self.paths.extend([Path::Either { paths, holds }, Path::Always]);
        self.paths.len() - 2
    }

    fn constant(&mut self, value: i64) -> Operand {
        self.constants.push(value);
        Operand::Constant(self.constants.len() as u32 - 1)
    }

    fn push(&mut self, instruction: Instruction) -> Operand {
        self.body.push(instruction);
        self.count += 1;
        Operand::Value(self.count - 1)
    }

    fn operand(&self, operand: Operand) -> Operand {
        if let Operand::Value(number) = operand { self.values[number as usize] } else { operand }
    }

    fn selected(&mut self, path: usize, yes: Operand, no: Operand) -> Operand {
        self.holds(path).map_or(yes, |holds| self.push(Instruction::Select(holds, yes, no)))
    }

    /// An index is proved to be in range only on its own path.
    fn index(&mut self, index: Operand, path: usize) -> Operand {
        let zero = self.constant(0);
        if let Operand::Constant(_) = index { index } else { self.selected(path, self.operand(index), zero) }
    }

    fn instruction(&mut self, instruction: Instruction, path: usize) -> Operand {
        let instruction = match instruction {
            Instruction::Word(index) => Instruction::Word(self.index(index, path)),
            Instruction::Load { table, index, guarded } => {
                Instruction::Load { table, index: self.index(index, if guarded { path } else { 0 }), guarded: false }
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
