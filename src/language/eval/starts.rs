//! Works out the start states, and with them the pieces, caps and domains that every state shares.

use std::collections::BTreeMap;

use super::statement::Control;
use super::{
    ABSENT, Domain, Evaluator, Instance, Lengths, PieceKind, Schema, State, Value, VarDomain, sketch, with_state,
};
use crate::diagnostic::{Code, Problem, Result, Span};
use crate::language::board::{Board, IntervalSet, Point, patches};
use crate::language::check::program::{Budget, Effects, Group, StateItem, Var};
use crate::language::check::{Expr, Statement, Type};
use crate::language::value::check_length;
use crate::limits;

/// In order, perhaps with repeats.
pub(crate) fn start_states(instance: &Instance) -> Result<(Schema, Vec<State>)> {
    let (schema, mut states) = declared_starts(instance)?;
    if !instance.program.start.is_empty() {
        let mut evaluator = Evaluator::with_schema(instance, &schema);
        for state in std::mem::take(&mut states) {
            evaluator.state.clone_from(&state);
            let place = "in `start`, on this start state:";
            let explain = |problem| with_state(problem, place, || sketch(instance, &schema, state));
            if evaluator.run_start(&instance.program.start).map_err(explain)? {
                states.push(std::mem::take(&mut evaluator.state));
            }
        }
    }
    Ok((schema, states))
}

/// Where the `start` blocks drop the first start, if they do, and the reason that they give.
pub(crate) fn first_start_dropped(instance: &Instance) -> Option<(Span, Option<String>)> {
    let (schema, states) = declared_starts(instance).ok()?;
    let mut evaluator = Evaluator::with_schema(instance, &schema);
    (evaluator.state, evaluator.explained) = (states.into_iter().next()?, true);
    let Control::Blocked(blocked) = evaluator.block(&instance.program.start).ok()? else { return None };
    Some((blocked.span, evaluator.reason.and_then(Result::ok)))
}

/// Before any `start` block.
fn declared_starts(instance: &Instance) -> Result<(Schema, Vec<State>)> {
    check_independent_choices(instance)?;
    let mut builder = StartBuilder { instance, schema: Schema::default(), states: vec![State::default()] };
    for item in &instance.program.state {
        match *item {
            StateItem::Group(group) => builder.group(group, &instance.program.groups[group])?,
            StateItem::Budget(budget) => builder.budget(&instance.program.budgets[budget])?,
            StateItem::Var(var) => builder.var(&instance.program.vars[var])?,
        }
    }
    Ok((builder.schema, builder.states))
}

impl Evaluator<'_> {
    /// Runs a `start` or `from:` block on `self.state`. False if that drops the start.
    pub fn run_start(&mut self, block: &[Statement]) -> Result<bool> {
        // The limit on loops is each start's own, but the clock is read now and then.
        self.rounds %= 1 << 14;
        if let Some(first) = block.first() {
            self.count_rounds(1, first.span)?;
        }
        Ok(self.block(block)? == Control::Next)
    }
}

/// Refuses too many start states before any is built, as far as the choices do not depend on one another.
fn check_independent_choices(instance: &Instance) -> Result<()> {
    let program = &*instance.program;
    let mut evaluator = Evaluator::new(instance);
    let mut combinations: usize = 1;
    for item in &program.state {
        let (choices, are_places) = match *item {
            StateItem::Group(group) if program.groups[group].any_of => (&program.groups[group].places, true),
            StateItem::Var(var) if program.vars[var].any_of => (&program.vars[var].start, false),
            StateItem::Group(_) | StateItem::Var(_) | StateItem::Budget(_) => continue,
        };
        // An error is left to the builder, which meets them in order.
        let value = if choices.reads().state(&Effects::default()) { None } else { evaluator.value(choices).ok() };
        let count = match value {
            Some(places) if are_places => evaluator.places(instance.board()?, &places).ok().map(|cells| cells.len()),
            value => value.map(|values| values.len()),
        };
        let Some(count) = count else { break };
        combinations = combinations.saturating_mul(count);
        if combinations > limits::START_STATES {
            return Err(too_many_starts(choices.span));
        }
    }
    Ok(())
}

struct StartBuilder<'a> {
    instance: &'a Instance,
    schema: Schema,
    states: Vec<State>,
}

/// For each kind of piece, where those of that kind stand.
type Placement = BTreeMap<PieceKind, Vec<u32>>;

impl StartBuilder<'_> {
    /// Pairs each state so far with each of the choices that the value of `expr` gives there. Unless it
    /// `branches`, there is one.
    fn choices<T>(
        &mut self,
        expr: &Expr,
        branches: bool,
        choose: impl Fn(&Evaluator<'_>, Value) -> Result<Vec<T>>,
    ) -> Result<Vec<(State, T)>> {
        let mut evaluator = Evaluator::with_schema(self.instance, &self.schema);
        let are_many = self.states.len() > 1;
        let choices_in = |evaluator: &mut Evaluator<'_>| {
            if are_many {
                evaluator.instance.meter.poll(None)?;
            }
            let value = evaluator.value(expr)?;
            choose(evaluator, value).map_err(|problem| problem.or_at(expr.span))
        };
        // Counting first takes no memory, where building too many would take gigabytes.
        if branches && are_many {
            let mut total = 0;
            for state in &self.states {
                evaluator.state.clone_from(state);
                total += choices_in(&mut evaluator)?.len();
                if total > limits::START_STATES {
                    return Err(too_many_starts(expr.span));
                }
            }
            evaluator.reset_rounds();
        }
        let mut all = Vec::new();
        for state in std::mem::take(&mut self.states) {
            evaluator.state = state;
            let choices = choices_in(&mut evaluator)?;
            if choices.len() > limits::START_STATES {
                return Err(too_many_starts(expr.span));
            }
            self.instance.meter.grow(&mut all, choices.len())?;
            all.extend(choices.into_iter().map(|choice| (evaluator.state.clone(), choice)));
        }
        Ok(all)
    }

    fn group(&mut self, index: usize, group: &Group) -> Result<()> {
        let board = self.instance.board()?;
        let first = self.schema.pieces.len();
        if group.any_of {
            let chosen = self.choices(&group.places, true, |evaluator, places| evaluator.places(board, &places))?;
            self.schema.pieces.push(PieceKind { group: index, name: None, shape: vec![Point::default()] });
            for (mut state, cell) in chosen {
                state.pieces.push(cell as u32);
                self.states.push(state);
            }
        } else {
            let placed = self.choices(&group.places, false, |evaluator, places| {
                Ok(vec![place(board, index, group, &places, evaluator.places(board, &places)?)?])
            })?;
            self.add_pieces(group, placed)?;
        }
        self.schema.groups.push(first..self.schema.pieces.len());
        Ok(())
    }

    /// Where starts differ in their pieces, each has room for those of all.
    fn add_pieces(&mut self, group: &Group, placed: Vec<(State, Placement)>) -> Result<()> {
        let mut most: BTreeMap<PieceKind, usize> = BTreeMap::new();
        for (piece, cells) in placed.iter().flat_map(|(_, placement)| placement) {
            let count = most.entry(piece.clone()).or_default();
            *count = cells.len().max(*count);
        }
        if group.single && most.len() > 1 {
            return Err(Problem::at(
                Code::Placement,
                group.places.span,
                format!("`{}` is not the same piece in every start", group.name.text),
            ));
        }
        self.schema.pieces.extend(most.iter().flat_map(|(piece, count)| std::iter::repeat_n(piece.clone(), *count)));
        if group.single && most.is_empty() {
            self.schema.pieces.push(PieceKind {
                group: self.schema.groups.len(),
                name: None,
                shape: vec![Point::default()],
            });
        }
        for (mut state, placement) in placed {
            for (piece, count) in &most {
                let cells = placement.get(piece).map_or(&[][..], Vec::as_slice);
                state.pieces.extend(cells.iter().copied().chain(std::iter::repeat(ABSENT)).take(*count));
            }
            self.states.push(state);
        }
        Ok(())
    }

    fn budget(&mut self, budget: &Budget) -> Result<()> {
        let name = &budget.name.text;
        let source = budget.cap.as_ref().unwrap_or(&budget.amount);
        let cap = Evaluator::new(self.instance).int(source)?;
        if cap < 0 {
            return Err(Problem::at(Code::Negative, source.span, format!("the budget `{name}` cannot be {cap}")));
        }
        let granted = self.instance.granted.iter().find(|grant| grant.0 == self.schema.caps.len()).map(|grant| grant.1);
        let cap = cap.max(granted.unwrap_or(0));
        let amounts = self.choices(&budget.amount, false, |_, amount| match granted.unwrap_or(amount.int()?) {
            amount @ ..0 => Err(Problem::new(Code::Negative, format!("the budget `{name}` cannot be {amount}"))),
            amount if amount > cap => Err(Problem::new(
                Code::Domain,
                format!("the budget `{name}` starts at {amount}, over its cap of {cap}"),
            )
            .help("write `budget NAME = AMOUNT of CAP`")),
            amount => Ok(vec![amount]),
        })?;
        self.schema.caps.push(cap);
        for (mut state, amount) in amounts {
            state.budgets.push(amount);
            self.states.push(state);
        }
        Ok(())
    }

    fn var(&mut self, var: &Var) -> Result<()> {
        let elements = match &var.values {
            Some(values) => Domain::of(&Evaluator::new(self.instance).value(values)?),
            None if var.ty == Type::Bool => Domain::Values(vec![Value::Bool(false), Value::Bool(true)]),
            None => Domain::Cells(self.instance.board()?.frame),
        };
        let values = self.choices(&var.start, var.any_of, |_, value| {
            if !var.any_of {
                return Ok(vec![value]);
            }
            if value.len() > limits::START_STATES {
                return Err(too_many_starts(var.start.span));
            }
            Ok(value.items().collect())
        })?;
        let mut lists = Vec::new();
        for length in &var.lists {
            let first = values.first().map_or(0, |(_, value)| value.len());
            let lengths =
                length.as_ref().map_or(Ok(Lengths { least: first, most: first }), |length| self.lengths(length))?;
            check_length(lengths.most).map_err(|problem| problem.or_at(length.as_ref().unwrap_or(&var.start).span))?;
            lists.push(lengths);
        }
        let domain = VarDomain { lists, is_set: var.is_set, elements };
        for (mut state, value) in values {
            if let Some(objection) = domain.objection(0, &value) {
                let problem = Problem::at(
                    Code::Domain,
                    var.start.span,
                    format!("`{}` cannot start with this value: {objection}", var.name.text),
                );
                return Err(problem.help("widen the domain, or start inside it"));
            }
            state.vars.push(value);
            self.states.push(state);
        }
        self.schema.vars.push(domain);
        Ok(())
    }

    fn lengths(&self, length: &Expr) -> Result<Lengths> {
        let value = Evaluator::new(self.instance).value(length)?;
        let &[(least @ 0.., most)] = IntervalSet::of(&value).ranges() else {
            let problem =
                Problem::at(Code::Domain, length.span, format!("the length of a list cannot be {}", value.quoted()));
            return Err(problem.help("give an int, or a range such as `0..4`, that is not negative"));
        };
        let size = |int: i64| usize::try_from(int).unwrap_or(usize::MAX);
        Ok(Lengths { least: size(least), most: size(most) })
    }
}

fn too_many_starts(span: Span) -> Problem {
    Problem::at(Code::TooLarge, span, format!("this is over the start state limit of {} states", limits::START_STATES))
}

fn place(board: &Board, index: usize, group: &Group, places: &Value, mut cells: Vec<usize>) -> Result<Placement> {
    cells.sort_unstable();
    cells.dedup();
    let patches = if group.shaped { patches(board, &cells) } else { cells.iter().map(|cell| vec![*cell]).collect() };
    if group.single && patches.len() != 1 {
        return Err(not_one_place(board, group, places, &patches));
    }
    let mut placement = Placement::new();
    let mut named_at = BTreeMap::new();
    for patch in patches {
        let name = group.named.then(|| board.tiles.get(patch[0]));
        if let Some(name) = name
            && let Some(other) = named_at.insert(name, patch[0])
        {
            return Err(named_twice(board, group, name, [other, patch[0]]));
        }
        let first = board.frame.point(patch[0]);
        let cells = patch.iter().map(|cell| board.frame.point(*cell));
        let shape = cells.map(|cell| Point::new(cell.row - first.row, cell.col - first.col)).collect();
        placement.entry(PieceKind { group: index, name, shape }).or_default().push(patch[0] as u32);
    }
    Ok(placement)
}

fn quoted_cell(board: &Board, index: usize) -> String {
    Value::Cell(board.frame.point(index)).quoted()
}

fn not_one_place(board: &Board, group: &Group, places: &Value, patches: &[Vec<usize>]) -> Problem {
    let problem = |found: &str| {
        let message = format!("`{}` needs exactly one place, and {} gives {found}", group.name.text, places.quoted());
        Problem::new(Code::Placement, message)
    };
    if let [first, second, rest @ ..] = patches {
        let [first, second] = [first, second].map(|patch| quoted_cell(board, patch[0]));
        let more = if rest.is_empty() { "" } else { ", …" };
        return problem(&format!("{}: at {first}, {second}{more}", patches.len()));
    }
    let shown = board.tiles.distinct();
    let is_miscased = places.tile_code().is_some_and(|tile| !board.numbers && shown.in_other_case(tile).is_some());
    let case = if is_miscased { "upper and lower case differ: " } else { "" };
    problem("none").help(format!("{case}the board shows {}", shown.quoted(board.numbers)))
}

fn named_twice(board: &Board, group: &Group, name: i64, cells: [usize; 2]) -> Problem {
    let name = board.tile_value(name).quoted();
    let [first, second] = cells.map(|cell| quoted_cell(board, cell));
    Problem::new(
        Code::Placement,
        format!("two pieces of `{}` are named {name}: at {first} and {second}", group.name.text),
    )
    .help("draw each piece with a tile of its own; `shaped` joins neighbouring cells into one piece")
}
