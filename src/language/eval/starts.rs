//! Works out the start states, and with them the pieces, caps and domains that every state shares.

use std::collections::BTreeMap;

use super::start_table::{Choices, Pairing, StartTable};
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

/// The start states before any `start` block.
pub(crate) struct DeclaredStarts<'a> {
    instance: &'a Instance,
    pub schema: Schema,
    pub table: StartTable,
}

impl<'a> DeclaredStarts<'a> {
    pub fn new(instance: &'a Instance) -> Result<Self> {
        check_independent_choices(instance)?;
        let mut starts = Self { instance, schema: Schema::default(), table: StartTable::new() };
        for item in &instance.program.state {
            match *item {
                StateItem::Group(group) => starts.group(group, &instance.program.groups[group])?,
                StateItem::Budget(budget) => starts.budget(&instance.program.budgets[budget])?,
                StateItem::Var(var) => starts.var(&instance.program.vars[var])?,
            }
        }
        Ok(starts)
    }

    /// Shows `visit` the states that the `start` blocks leave: in order, perhaps with repeats.
    pub fn for_each(&self, mut visit: impl FnMut(&State) -> Result<()>) -> Result<()> {
        let mut evaluator = Evaluator::with_schema(self.instance, &self.schema);
        for position in 0..self.table.len() {
            if position % 1024 == 1023 {
                self.instance.meter.poll(None)?;
            }
            self.table.load(position, &mut evaluator.state);
            if evaluator.run_start(&self.instance.program.start).map_err(|problem| self.in_start(position, problem))? {
                visit(&evaluator.state)?;
            }
        }
        Ok(())
    }

    fn in_start(&self, position: usize, problem: Problem) -> Problem {
        let mut state = State::default();
        self.table.load(position, &mut state);
        with_state(problem, "in `start`, on this start state:", || sketch(self.instance, &self.schema, state))
    }
}

/// Where the `start` blocks drop the first start, if they do, and the reason that they give.
pub(crate) fn first_start_dropped(instance: &Instance) -> Option<(Span, Option<String>)> {
    let starts = DeclaredStarts::new(instance).ok().filter(|starts| starts.table.len() > 0)?;
    let mut evaluator = Evaluator::with_schema(instance, &starts.schema);
    starts.table.load(0, &mut evaluator.state);
    evaluator.explained = true;
    let Control::Blocked(blocked) = evaluator.block(&instance.program.start).ok()? else { return None };
    Some((blocked.span, evaluator.reason.and_then(Result::ok)))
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
        check_start_count(combinations, choices.span)?;
    }
    Ok(())
}

/// For each kind of piece, where those of that kind stand.
type Placement = BTreeMap<PieceKind, Vec<u32>>;

impl DeclaredStarts<'_> {
    /// Whether `expr` need be worked out only once for all the states so far.
    fn is_same_in_all(&self, expr: &Expr) -> bool {
        self.table.len() == 1 || (self.table.len() > 1 && !expr.reads().state(&Effects::default()))
    }

    /// The value of `expr` in the first state so far, as `choose` takes it.
    fn choose_once<T>(&self, expr: &Expr, choose: impl Fn(&Evaluator<'_>, Value) -> Result<T>) -> Result<T> {
        self.choose_in(0, &mut Evaluator::with_schema(self.instance, &self.schema), expr, choose)
    }

    fn choose_in<T>(
        &self,
        position: usize,
        evaluator: &mut Evaluator<'_>,
        expr: &Expr,
        choose: impl Fn(&Evaluator<'_>, Value) -> Result<T>,
    ) -> Result<T> {
        if position > 0 {
            self.instance.meter.poll(None)?;
        }
        self.table.load(position, &mut evaluator.state);
        let value = evaluator.value(expr)?;
        choose(evaluator, value).map_err(|problem| problem.or_at(expr.span))
    }

    /// The one choice that the value of `expr` gives in each state so far.
    fn single_choices<T>(
        &self,
        expr: &Expr,
        choose: impl Fn(&Evaluator<'_>, Value) -> Result<T>,
    ) -> Result<(Pairing, Vec<T>)> {
        if self.is_same_in_all(expr) {
            return Ok((Pairing::Every, vec![self.choose_once(expr, choose)?]));
        }
        let mut evaluator = Evaluator::with_schema(self.instance, &self.schema);
        let mut all = Vec::new();
        self.instance.meter.grow(&mut all, self.table.len())?;
        for position in 0..self.table.len() {
            all.push(self.choose_in(position, &mut evaluator, expr, &choose)?);
        }
        Ok((Pairing::Own, all))
    }

    /// The choices that the value of `expr` gives in each state so far.
    fn branching_choices<T>(
        &self,
        expr: &Expr,
        choose: impl Fn(&Evaluator<'_>, Value) -> Result<Vec<T>>,
    ) -> Result<(Pairing, Vec<T>)> {
        if self.is_same_in_all(expr) {
            let choices = self.choose_once(expr, choose)?;
            check_start_count(self.table.len().saturating_mul(choices.len()), expr.span)?;
            return Ok((Pairing::Every, choices));
        }
        let mut evaluator = Evaluator::with_schema(self.instance, &self.schema);
        // Counting first takes no memory, where keeping too many would take gigabytes.
        let mut total = 0;
        for position in 0..self.table.len() {
            total += self.choose_in(position, &mut evaluator, expr, &choose)?.len();
            check_start_count(total, expr.span)?;
        }
        evaluator.reset_rounds();
        let (mut states, mut all) = (Vec::new(), Vec::new());
        self.instance.meter.grow(&mut states, total)?;
        self.instance.meter.grow(&mut all, total)?;
        for position in 0..self.table.len() {
            all.extend(self.choose_in(position, &mut evaluator, expr, &choose)?);
            states.resize(all.len(), position as u32);
        }
        Ok((Pairing::Listed(states), all))
    }

    fn group(&mut self, index: usize, group: &Group) -> Result<()> {
        let board = self.instance.board()?;
        let first = self.schema.pieces.len();
        if group.any_of {
            let (pairing, chosen) =
                self.branching_choices(&group.places, |evaluator, places| evaluator.places(board, &places))?;
            self.schema.pieces.push(PieceKind { group: index, name: None, shape: vec![Point::default()] });
            let cells = chosen.iter().map(|cell| *cell as u32).collect();
            self.table.push(pairing, Choices::Cells { cells, count: chosen.len() });
        } else {
            let (pairing, placed) = self.single_choices(&group.places, |evaluator, places| {
                place(board, index, group, &places, evaluator.places(board, &places)?)
            })?;
            let cells = self.add_pieces(group, &placed)?;
            self.table.push(pairing, Choices::Cells { cells, count: placed.len() });
        }
        self.schema.groups.push(first..self.schema.pieces.len());
        Ok(())
    }

    /// Gives their cells in each placement. Where those differ in their pieces, each has room for those of all.
    fn add_pieces(&mut self, group: &Group, placed: &[Placement]) -> Result<Vec<u32>> {
        let mut most: BTreeMap<PieceKind, usize> = BTreeMap::new();
        for (piece, cells) in placed.iter().flatten() {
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
        let mut all = Vec::new();
        for placement in placed {
            for (piece, count) in &most {
                let cells = placement.get(piece).map_or(&[][..], Vec::as_slice);
                all.extend(cells.iter().copied().chain(std::iter::repeat(ABSENT)).take(*count));
            }
        }
        Ok(all)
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
        let (pairing, amounts) =
            self.single_choices(&budget.amount, |_, amount| match granted.unwrap_or(amount.int()?) {
                amount @ ..0 => Err(Problem::new(Code::Negative, format!("the budget `{name}` cannot be {amount}"))),
                amount if amount > cap => Err(Problem::new(
                    Code::Domain,
                    format!("the budget `{name}` starts at {amount}, over its cap of {cap}"),
                )
                .help("write `budget NAME = AMOUNT of CAP`")),
                amount => Ok(amount),
            })?;
        self.schema.caps.push(cap);
        self.table.push(pairing, Choices::Amounts(amounts));
        Ok(())
    }

    fn var(&mut self, var: &Var) -> Result<()> {
        let elements = match &var.values {
            Some(values) => Domain::of(&Evaluator::new(self.instance).value(values)?),
            None if var.ty == Type::Bool => Domain::Values(vec![Value::Bool(false), Value::Bool(true)]),
            None => Domain::Cells(self.instance.board()?.frame),
        };
        let (pairing, values) = self.start_values(var)?;
        let mut lists = Vec::new();
        for length in &var.lists {
            let first = values.item(0).map_or(0, |value| value.len());
            let lengths =
                length.as_ref().map_or(Ok(Lengths { least: first, most: first }), |length| self.lengths(length))?;
            check_length(lengths.most).map_err(|problem| problem.or_at(length.as_ref().unwrap_or(&var.start).span))?;
            lists.push(lengths);
        }
        let domain = VarDomain { lists, is_set: var.is_set, elements };
        for value in values.items() {
            if let Some(objection) = domain.objection(0, &value) {
                let problem = Problem::at(
                    Code::Domain,
                    var.start.span,
                    format!("`{}` cannot start with this value: {objection}", var.name.text),
                );
                return Err(problem.help("widen the domain, or start inside it"));
            }
        }
        self.table.push(pairing, Choices::Values(values));
        self.schema.vars.push(domain);
        Ok(())
    }

    /// As a list.
    fn start_values(&self, Var { start, any_of, .. }: &Var) -> Result<(Pairing, Value)> {
        let listed = |values: Value| check_start_count(values.len(), start.span).map(|()| values.items().collect());
        let (pairing, values) = match any_of {
            false => self.single_choices(start, |_, value| Ok(value))?,
            // A range is not spelled out.
            true if self.is_same_in_all(start) => {
                let values = self.choose_once(start, |_, values| Ok(values))?;
                check_start_count(self.table.len().saturating_mul(values.len()), start.span)?;
                if let Value::List(_) = values {
                    return Ok((Pairing::Every, values));
                }
                (Pairing::Every, listed(values)?)
            }
            true => self.branching_choices(start, |_, values| listed(values))?,
        };
        Ok((pairing, Value::list(values)))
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

fn check_start_count(count: usize, span: Span) -> Result<()> {
    if count <= limits::START_STATES {
        return Ok(());
    }
    let message = format!("this is over the start state limit of {} states", limits::START_STATES);
    Err(Problem::at(Code::TooLarge, span, message))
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
