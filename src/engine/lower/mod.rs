//! Specialises moves and conditions to one input, into a small integer IR and tables.
//!
//! The checked code is run with symbols in place of the state. What is known folds away, through the reference evaluator.
//! What has few possible values becomes a table, which it also fills. A path that meets an error, or anything that is
//! not compiled, bails out: the evaluator then takes that state, so no meaning is defined here alone.

mod board;
mod branches;
mod carried;
mod cells;
mod compare;
mod expression;
mod flood;
mod forms;
mod gather;
mod grown;
mod guesses;
pub(crate) mod ir;
mod items;
mod list_vars;
mod lists;
mod loops;
mod maps;
mod movement;
mod moves;
mod numbers;
mod occupancy;
mod operation;
mod pieces;
mod prefix;
mod search;
mod sets;
mod shapes;
mod sorting;
mod statement;
mod stored;
mod symbol;
mod tabulate;
mod tuples;

use std::rc::Rc;

use foldhash::HashMap;

use crate::engine::puzzle::{Layout, Probe, Puzzle};
use crate::language::board::Frame;
use crate::language::eval::{Domain, Evaluator, Instance, Queries};
use crate::platform::with_stack;
use ir::{BlockId, Id, IrBuilder, Scheduled};
use shapes::ShapeMasks;
use stored::{BankIds, StoredBank};
use symbol::Symbol;

/// What would pass this many nodes is left to the evaluator, since it would take seconds to compile.
const MOST_NODES: usize = 60_000;

/// Code that adds the successors of a state. `None` if it has more than `worth` nodes.
pub(crate) fn lower_moves(puzzle: &Puzzle, layout: &Layout, worth: usize) -> Option<Scheduled> {
    let mut lowering = Lowering::new(puzzle, layout, worth);
    if lowering.moves().is_ok() {
        lowering.ir.finish(ir::FALSE);
    }
    lowering.schedule().map(Scheduled::flattened)
}

/// Code that says whether a state meets a condition. `None` if it has more than `worth` nodes.
pub(crate) fn lower_condition(probe: Probe<'_>, layout: &Layout, worth: usize) -> Option<Scheduled> {
    let mut lowering = Lowering::new(probe.puzzle, layout, worth);
    lowering.queries = probe.queries;
    lowering.env.locals = probe.locals.iter().cloned().map(Symbol::of).collect();
    if let Ok(is_met) = lowering.scalar_value(probe.expr) {
        lowering.ir.finish(is_met);
    }
    lowering.schedule()
}

/// Everything that statements change.
#[derive(Clone)]
struct Environment {
    /// Exactly those in scope.
    locals: Vec<Symbol>,
    /// The running results of the `sum`s, `any`s and the like that are being worked out.
    totals: Vec<Symbol>,
    stored: Vec<StoredBank>,
    cost: Id,
}

struct Lowering<'a> {
    puzzle: &'a Puzzle,
    layout: &'a Layout,
    instance: &'a Instance,
    evaluator: Evaluator<'a>,
    /// For the constants that a condition reads.
    queries: Option<&'a dyn Queries>,
    /// If there is no board, one that no code looks at.
    frame: Frame,
    ir: IrBuilder<'a>,
    most_nodes: usize,
    env: Environment,
    banks: BankIds,
    domains: Vec<Rc<Domain>>,
    /// The paths on which the move is not available.
    blocked: Vec<BlockId>,
    /// The paths on which a value is missing, if an `otherwise` is there to catch them.
    missing: Option<Vec<BlockId>>,
    breaks: Vec<(BlockId, Environment)>,
    /// The paths that leave the `fn` being lowered, each with its result.
    returns: Vec<(BlockId, Symbol)>,
    /// How many times the code being lowered is repeated by unrolling.
    copies: usize,
    /// For a piece, a row and a column, conditions under which all of it is on the board there.
    placements: HashMap<(usize, Id, [Id; 2]), Vec<Id>>,
    shape_masks: ShapeMasks,
}

impl<'a> Lowering<'a> {
    fn new(puzzle: &'a Puzzle, layout: &'a Layout, worth: usize) -> Self {
        let instance = &*puzzle.instance;
        let (banks, stored) = BankIds::new(puzzle, layout);
        Self {
            puzzle,
            layout,
            instance,
            evaluator: Evaluator::new(instance),
            queries: None,
            frame: instance.board().map_or(Frame { wrap: false, ..instance.frame(1, 1) }, |board| board.frame),
            ir: IrBuilder::new(instance),
            most_nodes: worth.min(MOST_NODES),
            env: Environment { locals: Vec::new(), totals: Vec::new(), stored, cost: ir::TRUE },
            banks,
            domains: layout.domains.iter().cloned().map(Rc::new).collect(),
            blocked: Vec::new(),
            missing: None,
            breaks: Vec::new(),
            returns: Vec::new(),
            copies: 1,
            placements: HashMap::default(),
            shape_masks: ShapeMasks::default(),
        }
    }

    fn schedule(self) -> Option<Scheduled> {
        let is_final = self.ir.size() <= self.most_nodes || self.most_nodes == MOST_NODES;
        let has_costs = self.has_costs();
        is_final.then(|| self.ir.schedule(self.layout.words, has_costs))
    }

    /// Whether moves may differ in cost.
    fn has_costs(&self) -> bool {
        self.instance.program.effects.sets_cost
    }

    fn bind(&mut self, slot: usize, value: Symbol) {
        self.env.locals.resize(slot, Symbol::Opaque);
        self.env.locals.push(value);
    }

    /// Forgets the locals that `work` declares, however it ends.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let locals = self.env.locals.len();
        let totals = self.env.totals.len();
        let result = with_stack(|| work(self));
        self.env.locals.truncate(locals);
        self.env.totals.truncate(totals);
        result
    }
}
