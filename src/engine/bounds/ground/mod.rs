//! Turns the moves and the goal into operators, by running their code on a state that is looked at only when it must be.
//!
//! A question about the state is a fork, and its answer holds for the rest of that run. So the runs cover every state,
//! and each run that gets to its end says which states it covers and what it does to them.

mod board;
mod choices;
mod effects;
mod expression;
mod facts;
mod lazy;
mod loops;
mod ordering;
mod pieces;
mod statement;
mod subsets;
mod symbol;
mod texts;
mod totals;

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Obstacle;
use super::operator::Operator;
use super::parts::{Part, Parts, Place};
use crate::diagnostic::{Result, Span};
use crate::engine::puzzle::{Layout, Probe};
use crate::language::eval::{Evaluator, Value};
use choices::Choices;
use facts::Facts;
pub(super) use symbol::Revision;
use symbol::{Flow, Stop, Symbol};

const MOST_OPERATORS: usize = 1 << 18;
/// Of the sum over the operators of the square of how many slots each writes, which is the work to follow one value.
const MOST_WRITE_PAIRS: usize = 1 << 22;
const FORECAST_ERROR: u64 = 4;

/// What is known of an operator besides what it does.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub cost: u64,
    pub changes_hidden_parts: bool,
}

type Operators = IndexMap<Operator, Price, foldhash::fast::FixedState>;

#[derive(Clone, Copy)]
pub(super) enum Code<'a> {
    Moves,
    /// For each row whose values are only ever permuted, those values in ascending order.
    Goal(&'a [Option<Value>]),
}

/// The runs through the moves, or through the goal. They can be put off and taken up again.
#[derive(Default)]
pub(super) struct Grounding {
    choices: Choices,
    pub operators: Operators,
    /// About one for each node of code that was run.
    pub steps: u64,
    first_forecast: Option<u64>,
    write_pairs: usize,
    /// Some code whose value was unknown.
    pub doubt: Option<Span>,
    /// Where the last run ended.
    pub last_span: Option<Span>,
}

/// One way through the code.
struct Run<'a> {
    parts: &'a Parts,
    layout: &'a Layout,
    contents: &'a [Option<Value>],
    /// It has no state.
    evaluator: Evaluator<'a>,
    choices: &'a mut Choices,
    facts: Facts,
    locals: Vec<Symbol>,
    vars: Vec<Symbol>,
    written_vars: Vec<usize>,
    written_tiles: BTreeMap<Place, Symbol>,
    cost: Symbol,
    changes_hidden_parts: bool,
    /// While a round of a loop is run on trial, the first local that is its own.
    trial: Option<usize>,
    /// How many `otherwise`s are around the code.
    catching: u32,
    /// How many values were unknown, and the last of them.
    doubts: u64,
    last_doubt: (Option<Part>, Span),
    steps: u64,
    span: Span,
}

impl Grounding {
    pub fn is_finished(&self) -> bool {
        self.choices.is_exhausted()
    }

    /// `None` drops an operator.
    pub fn rewrite(&mut self, rewritten: impl Fn(&Operator) -> Option<Operator>) {
        for (operator, price) in std::mem::take(&mut self.operators) {
            if let Some(operator) = rewritten(&operator) {
                add(&mut self.operators, operator, price);
            }
        }
    }

    /// Whether it seems to need no more than `steps` in all. Once such a forecast has proved far too low, it never does.
    pub fn is_near_end(&mut self, steps: u64) -> bool {
        let forecast = ((self.steps + 1) as f64 / self.choices.progress()) as u64;
        let has_begun = self.steps > 0;
        !has_begun || (forecast <= steps && forecast / FORECAST_ERROR <= *self.first_forecast.get_or_insert(forecast))
    }

    /// Runs until it has taken `steps` in all, or is finished, or needs another view.
    pub fn resume(
        &mut self,
        code: Code<'_>,
        goal: Probe<'_>,
        layout: &Layout,
        parts: &Parts,
        steps: u64,
    ) -> Result<Option<(Revision, Span)>> {
        let mut run = Run::new(goal, layout, parts, &mut self.choices);
        let initial_vars = Vec::from_iter((0..layout.vars.len()).map(|var| run.initial_var(var)));
        while self.steps < steps && !run.choices.is_exhausted() {
            run.reset(&initial_vars);
            match run.run(code, goal) {
                Ok((operator, cost)) => {
                    self.write_pairs = self.write_pairs.saturating_add(operator.writes.len().saturating_pow(2));
                    add(&mut self.operators, operator, Price { cost, changes_hidden_parts: run.changes_hidden_parts });
                }
                Err(Stop::NoEdge | Stop::Missing | Stop::Matters) => {}
                Err(Stop::Needs(wanted)) => return Ok(Some((Revision::Parts { wanted, written: None }, run.span))),
                Err(Stop::Revise(revision, span)) => return Ok(Some((revision, span))),
            }
            if self.operators.len() > MOST_OPERATORS || self.write_pairs > MOST_WRITE_PAIRS {
                return Ok(Some((Revision::GiveUp(Obstacle::ManyWays), run.span)));
            }
            if run.doubts > 0 {
                self.doubt = Some(run.last_doubt.1);
            }
            self.last_span = Some(run.span);
            let before = self.steps;
            self.steps += run.steps;
            if before >> 14 != self.steps >> 14 {
                goal.puzzle.instance.meter.poll(None)?;
            }
            run.choices.advance();
        }
        Ok(None)
    }
}

fn add(operators: &mut Operators, operator: Operator, price: Price) {
    let least = operators.entry(operator).or_insert(price);
    least.cost = least.cost.min(price.cost);
}

impl<'a> Run<'a> {
    fn new(goal: Probe<'a>, layout: &'a Layout, parts: &'a Parts, choices: &'a mut Choices) -> Self {
        Self {
            parts,
            layout,
            contents: &[],
            evaluator: goal.puzzle.evaluator(),
            choices,
            facts: Facts::new(),
            locals: Vec::new(),
            vars: Vec::new(),
            written_vars: Vec::new(),
            written_tiles: BTreeMap::new(),
            cost: Symbol::Unknown(None),
            changes_hidden_parts: false,
            trial: None,
            catching: 0,
            doubts: 0,
            last_doubt: (None, goal.expr.span),
            steps: 0,
            span: goal.expr.span,
        }
    }

    fn reset(&mut self, initial_vars: &[Symbol]) {
        self.facts.reset(&self.parts.fixtures);
        self.vars.clear();
        self.vars.extend_from_slice(initial_vars);
        self.written_vars.clear();
        self.written_tiles.clear();
        self.cost = Symbol::Known(Value::Int(1));
        self.changes_hidden_parts = false;
        (self.doubts, self.steps) = (0, 8);
    }

    fn run(&mut self, code: Code<'a>, goal: Probe<'_>) -> Flow<(Operator, u64)> {
        match code {
            Code::Moves => {
                let moves = &self.evaluator.instance.program.moves;
                let chosen = self.choose(moves.len())?;
                self.make_move(&moves[chosen])?;
            }
            Code::Goal(contents) => {
                self.contents = contents;
                self.locals = goal.locals.iter().map(|local| self.symbol_for(local)).collect();
                if !self.condition(goal.expr)? {
                    return Err(Stop::NoEdge);
                }
            }
        }
        self.finish()
    }

    fn symbol_for(&self, local: &Value) -> Symbol {
        match local {
            Value::Piece(piece) => self.piece_symbol(*piece),
            Value::Group(group) => Symbol::Group(*group),
            Value::Failed(_) => Symbol::Unknown(None),
            value => Symbol::Known(value.clone()),
        }
    }
}
