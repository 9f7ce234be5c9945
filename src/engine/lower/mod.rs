//! Specialises moves and conditions to one input, into a small integer IR and tables.
//!
//! The checked code is run with symbols in place of the state. What is known folds away, through the reference evaluator.
//! What has few possible values becomes a table, which it also fills. A path that meets an error, or anything that is
//! not compiled, bails out: the evaluator then takes that state, so no meaning is defined here alone.

mod board;
mod branches;
mod carried;
mod cells;
mod coded;
mod compare;
mod effort;
mod expression;
mod flood;
mod forms;
mod gather;
mod grown;
mod guesses;
mod int_lists;
pub(crate) mod ir;
mod items;
mod labels;
mod list_vars;
mod lists;
mod loops;
mod maps;
mod membership;
mod movement;
mod moves;
mod numbers;
mod occupancy;
mod operation;
mod pieces;
mod prefix;
mod sets;
mod shapes;
mod sorting;
mod statement;
mod stored;
mod symbol;
mod tabulate;
mod texts;
mod tuples;

use std::rc::Rc;

use foldhash::HashMap;

use crate::diagnostic::Span;
use crate::engine::puzzle::{Allowance, Codings, Fallback, Layout, Puzzle, Refusal, Task};
use crate::language::board::Frame;
use crate::language::eval::{Domain, Evaluator, Instance, Queries};
use crate::platform::with_stack;
use effort::Effort;
use int_lists::IntTable;
use ir::{BlockId, Id, IrBuilder, Lowered, Scheduled};
use shapes::ShapeMasks;
use stored::{BankIds, StoredBank};
use symbol::{GuardedItem, Symbol};

/// Code for `task`, and what the codes that it gives stand for.
pub(crate) fn lower(task: Task<'_>, allowance: Allowance) -> Result<(Scheduled, Codings), Refusal> {
    let Lowering { ir, layout, codings, .. } = Lowering::of(task, allowance)?;
    let scheduled = match task {
        Task::Moves(puzzle) => ir.schedule(layout.words, puzzle.instance.program.effects.sets_cost).flattened(),
        Task::Labels(_) | Task::Subject(_) => ir.schedule(layout.words, true).flattened(),
        Task::Condition(_) => ir.schedule(layout.words, false),
    };
    Ok((scheduled, codings))
}

/// Code that says where that of `task` bails out: by an edge, whose cost is a position among the fallbacks.
pub(crate) fn lower_diagnosis(task: Task<'_>) -> Result<(Scheduled, Vec<Fallback>), Refusal> {
    let Lowering { mut ir, layout, .. } = Lowering::of(task, Allowance::UNLIMITED)?;
    let fallbacks = ir.report_bails(layout.words);
    Ok((ir.schedule(layout.words, true), fallbacks))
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
    /// A text, which is present where the move has set it.
    label: Option<GuardedItem>,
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
    effort: Effort,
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
    int_tables: Vec<IntTable>,
    /// Whether moves work out their labels.
    is_labelled: bool,
    /// If they do, those of the move being lowered, as its default label shows them.
    arguments: Vec<Symbol>,
    codings: Codings,
}

impl<'a> Lowering<'a> {
    fn new(puzzle: &'a Puzzle, layout: &'a Layout, allowance: Allowance) -> Self {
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
            effort: Effort::new(allowance),
            env: Environment { locals: Vec::new(), totals: Vec::new(), stored, cost: ir::TRUE, label: None },
            banks,
            domains: layout.domains.iter().cloned().map(Rc::new).collect(),
            blocked: Vec::new(),
            missing: None,
            breaks: Vec::new(),
            returns: Vec::new(),
            copies: 1,
            placements: HashMap::default(),
            shape_masks: ShapeMasks::default(),
            int_tables: Vec::new(),
            is_labelled: false,
            arguments: Vec::new(),
            codings: Codings::default(),
        }
    }

    fn of(task: Task<'a>, allowance: Allowance) -> Result<Self, Refusal> {
        let puzzle = task.puzzle();
        let layout = puzzle.layout().ok_or_else(|| Refusal::Unavailable("its states are not packed".to_owned()))?;
        let mut lowering = Self::new(puzzle, layout, allowance);
        lowering.ir.span = task.span();
        if let Ok(is_hit) = lowering.task(task) {
            lowering.ir.finish(is_hit);
        }
        lowering.conclude()?;
        Ok(lowering)
    }

    /// Gives whether the state meets the condition, if there is one.
    fn task(&mut self, task: Task<'a>) -> Lowered<Id> {
        if let Task::Condition(probe) | Task::Subject(probe) = task {
            self.queries = probe.queries;
            self.env.locals = probe.locals.iter().cloned().map(Symbol::of).collect();
        }
        self.is_labelled = matches!(task, Task::Labels(_));
        match task {
            Task::Condition(probe) => return self.scalar_value(probe.expr),
            Task::Moves(_) | Task::Labels(_) => self.moves()?,
            Task::Subject(probe) => {
                let value = self.value(probe.expr)?;
                let value = self.spelled_out(value)?;
                let code = self.fresh_code(&value)?;
                self.ir.emit(vec![ir::ZERO; self.layout.words], Some(code));
            }
        }
        Ok(ir::FALSE)
    }

    /// Whether moves may differ in cost.
    fn has_costs(&self) -> bool {
        self.instance.program.effects.sets_cost
    }

    fn bind(&mut self, slot: usize, value: Symbol) {
        self.env.locals.resize(slot, Symbol::Opaque);
        self.env.locals.push(value);
    }

    /// Blames `span` for whatever `work` leaves to the evaluator.
    fn at_span<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.ir.span, span);
        let result = work(self);
        self.ir.span = outer;
        result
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
