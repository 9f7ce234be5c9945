//! How a player asks for a move: by its piece and its direction, or by the cells to pick one after another.

use std::collections::BTreeSet;
use std::iter::successors;

use super::change::{Change, cells_in, covered};
use super::coordinates::{Place, Sample, places};
use crate::language::board::{Frame, Point, Side};
use crate::language::check::program::Move;
use crate::language::check::{Access, Op, Type, Writes};
use crate::language::eval::{State, Value};
use crate::tools::render::Scene;

/// How a move is picked with the arrow keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Handle {
    pub piece: Option<usize>,
    pub direction: Option<Point>,
    /// If so, a direction means nothing until the cell is picked.
    pub takes_cell: bool,
}

impl Handle {
    pub fn side(self) -> Option<Side> {
        Side::of(self.direction?)
    }

    /// Whether an arrow key alone asks for the move.
    pub fn is_steered(self) -> bool {
        self.side().is_some() && !self.takes_cell
    }
}

/// One of the picks that make a move.
#[derive(Default)]
pub(super) struct Step {
    /// Any of these will do.
    pub cells: BTreeSet<usize>,
    /// So will these, if no other move has them as its own: the way of a slide, or the rest of a column.
    pub near: BTreeSet<usize>,
    /// Whether it is left out when no other move is left to tell this one from.
    pub is_optional: bool,
}

impl Step {
    fn at(cells: BTreeSet<usize>) -> Self {
        Self { cells, ..Self::default() }
    }

    pub fn accepts(&self, cell: usize) -> bool {
        self.cells.contains(&cell) || self.near.contains(&cell)
    }
}

/// What holds for one of the spec's moves, whatever its arguments.
pub(super) struct Gesture {
    /// Without parameters to say so, a move belongs to the first single piece that it moves, and one that is named after
    /// a direction has that direction.
    usual: Handle,
    writes: Writes,
    /// The positions of the int parameters that may name a part of the board.
    ints: Vec<usize>,
    places: Vec<Place>,
}

impl Gesture {
    pub fn new(scene: &Scene<'_>, definition: &Move) -> Self {
        let (model, writes) = (scene.model, Access::of(&definition.body).writes);
        let singles = writes.moved.iter().filter(|group| model.program().groups[**group].single);
        let piece = singles.map(|group| model.schema().groups[*group].start).min();
        let side = Side::ALL.into_iter().find(|side| side.name() == definition.name.text);
        let types = definition.parameters.iter().map(|parameter| parameter.values.ty.element());
        let types: Vec<Type> = types.map(|ty| ty.unwrap_or(Type::Unknown)).collect();
        let takes_cell = scene.frame().is_some() && types.iter().any(holds_cell);
        let is_placed = takes_cell || types.iter().any(|ty| matches!(ty, Type::Piece(_)));
        let ints = (0..types.len()).filter(|parameter| !is_placed && types[*parameter] == Type::Int).collect();
        Self {
            usual: Handle { piece, direction: side.map(Side::offset), takes_cell },
            writes,
            ints,
            places: Vec::new(),
        }
    }

    /// Finds out what the ints stand for, from the available moves and the states after them. A reading is kept while it
    /// fits, since a few moves late in a game may fit several.
    pub fn learn<'a>(
        &mut self,
        scene: &Scene<'_>,
        state: &State,
        made: impl Iterator<Item = (&'a [Value], &'a State)>,
    ) {
        let Some(frame) = scene.frame().filter(|_| !self.ints.is_empty()) else { return };
        let sample =
            |(arguments, after)| Sample { arguments, touched: Change::new(scene, &self.writes, state, after).touched };
        let samples: Vec<Sample<'_>> = made.map(sample).filter(|sample| !sample.touched.is_empty()).collect();
        let still_fits = !self.places.is_empty() && self.places.iter().all(|place| place.fits(&samples, frame));
        if !samples.is_empty() && !still_fits {
            self.places = places(&self.ints, &samples, frame);
            // A piece that goes along a row does not make its distance a row.
            self.places.retain(|place| self.usual.piece.is_none() || matches!(place, Place::Cell(..)));
        }
    }

    pub fn takes_cell(&self) -> bool {
        self.usual.takes_cell || !self.places.is_empty()
    }

    pub fn handle(&self, arguments: &[Value]) -> Handle {
        let (mut piece, mut direction) = (None, None);
        for part in parts(arguments) {
            match part {
                Value::Piece(own) => piece = piece.or(Some(own)),
                Value::Direction(own) => direction = direction.or(Some(own)),
                _ => {}
            }
        }
        let (piece, direction) = (piece.or(self.usual.piece), direction.or(self.usual.direction));
        Handle { piece, direction, takes_cell: self.takes_cell() }
    }

    /// The picks of a move from `state`. `after` is `None` if the move is stopped. A piece that is no argument is picked
    /// first only if it `has_rivals`.
    pub fn steps(
        &self,
        scene: &Scene<'_>,
        state: &State,
        arguments: &[Value],
        after: Option<&State>,
        has_rivals: bool,
    ) -> Vec<Step> {
        let Some(frame) = scene.frame() else { return Vec::new() };
        let handle = self.handle(arguments);
        let change = || after.map(|after| Change::new(scene, &self.writes, state, after)).unwrap_or_default();
        let mut steps = Vec::new();
        for argument in arguments {
            steps.extend(named_by(scene, state, argument, frame));
        }
        steps.extend(self.places.iter().filter_map(|place| place.cells(arguments, frame)).map(Step::at));
        let named = steps.len();
        if let Some(piece) = handle.piece.filter(|_| has_rivals)
            && !parts(arguments).contains(&Value::Piece(piece))
        {
            steps.insert(0, Step::at(covered(scene, state, piece)));
        }
        match (handle.piece, handle.direction) {
            _ if named > 1 => {}
            (_, Some(direction)) if handle.takes_cell => {
                let onward = steps.last().map(|from| onward(&from.cells, direction, &change(), frame));
                steps.extend(onward);
            }
            (None, None) if matches!(self.places[..], [Place::Line(_)]) && named == 1 => {
                let (line, touched) = (std::mem::take(&mut steps[0].cells), change().touched);
                steps[0] = Step { cells: &line & &touched, near: line, is_optional: false };
            }
            _ if handle.takes_cell => {}
            (Some(piece), direction) => {
                let after = after.map(|after| covered(scene, after, piece));
                let is_optional = named == 1 && arguments.len() == 1 && direction.is_none();
                let step = landing(&covered(scene, state, piece), after, direction, frame);
                steps.extend(step.map(|step| Step { is_optional, ..step }));
            }
            (None, None) if let ([tile @ Value::Text(_)], true) = (arguments, self.writes.tiles) => {
                steps.extend(
                    Some(Step::at(cells_showing(scene, state, tile, frame))).filter(|step| !step.cells.is_empty()),
                );
            }
            (None, direction) => {
                let ahead = direction.map(|direction| self.ahead(scene, state, direction, frame)).unwrap_or_default();
                let Change { entered, touched } = change();
                let changed = if entered.is_empty() { touched } else { entered };
                let step = if ahead.is_empty() { Step::at(changed) } else { Step { near: changed, ..Step::at(ahead) } };
                steps.extend((!step.cells.is_empty()).then_some(step));
            }
        }
        steps
    }

    /// The cells next to what stands in for a piece: the head of a snake, or the vars that hold a cell.
    fn ahead(&self, scene: &Scene<'_>, state: &State, direction: Point, frame: Frame) -> BTreeSet<usize> {
        let front = |var: &usize| match state.vars[*var] {
            Value::Cell(cell) => frame.index(cell),
            _ => scene.head(state, *var),
        };
        let own: BTreeSet<usize> = self.writes.vars.iter().filter_map(front).collect();
        &own.iter().filter_map(|cell| ray(*cell, direction, frame).next()).collect() - &own
    }
}

/// A move that takes a tile, such as a colour to flood with, is picked on a cell that shows it.
fn cells_showing(scene: &Scene<'_>, state: &State, tile: &Value, frame: Frame) -> BTreeSet<usize> {
    let mut evaluator = scene.model.evaluator();
    evaluator.state.clone_from(state);
    let cells =
        evaluator.apply(Op::CellsShowing, std::slice::from_ref(tile)).ok().filter(|_| tile.tile_code().is_some());
    cells.map(|cells| cells_in(&cells, frame)).unwrap_or_default()
}

fn holds_cell(ty: &Type) -> bool {
    match ty {
        Type::Cell => true,
        Type::Tuple(parts) => parts.iter().any(holds_cell),
        Type::List(element) | Type::Set(element) => holds_cell(element),
        _ => false,
    }
}

/// The values, with tuples taken apart.
fn parts(values: &[Value]) -> Vec<Value> {
    let own = |value: &Value| if let Value::Tuple(inner) = value { parts(inner) } else { vec![value.clone()] };
    values.iter().flat_map(own).collect()
}

/// A step for each piece and cell of an argument. Of three or more, as in `(from, over, onto)`, the first and any other
/// may be enough.
fn named_by(scene: &Scene<'_>, state: &State, argument: &Value, frame: Frame) -> Vec<Step> {
    let inner = |part: Value| named_by(scene, state, &part, frame);
    let mut steps: Vec<Step> = match argument {
        Value::Piece(piece) => vec![Step::at(covered(scene, state, *piece))],
        Value::Tuple(parts) => parts.iter().cloned().flat_map(inner).collect(),
        Value::List(_) => argument.items().flat_map(inner).collect(),
        _ => vec![Step::at(cells_in(argument, frame))],
    };
    steps.retain(|step| !step.cells.is_empty());
    if steps.len() > 2 {
        steps[1].near = steps[2..].iter().flat_map(|step| step.cells.iter().copied()).collect();
        for step in &mut steps[2..] {
            step.is_optional = true;
        }
    }
    steps
}

/// The cells that lie in a direction from `cell`, nearest first.
pub(super) fn ray(cell: usize, direction: Point, frame: Frame) -> impl Iterator<Item = usize> {
    let cells = successors(Some(cell), move |cell| frame.shifted(frame.point(*cell), direction));
    cells.skip(1).take(frame.rows.max(frame.cols))
}

/// Picks the direction of a move that starts on a cell: the farthest cell that it changes that way, or any before it.
/// For one that starts on a row or a column, the step has no cells of its own.
fn onward(from: &BTreeSet<usize>, direction: Point, change: &Change, frame: Frame) -> Step {
    let Some(first) = from.first().filter(|_| from.len() == 1) else { return Step::default() };
    let mut way: Vec<usize> = ray(*first, direction, frame).take_while(|cell| cell != first).collect();
    if change.touched.is_empty() {
        return Step {
            cells: way.first().copied().into_iter().collect(),
            near: way.into_iter().collect(),
            is_optional: false,
        };
    }
    way.truncate(way.iter().rposition(|cell| change.touched.contains(cell)).unwrap_or(0) + 1);
    Step { cells: way.pop().into_iter().collect(), near: way.into_iter().collect(), is_optional: false }
}

/// Picks where a piece goes: the cells that it newly covers, or one on the way. A stopped move has its whole way.
fn landing(
    before: &BTreeSet<usize>,
    after: Option<BTreeSet<usize>>,
    direction: Option<Point>,
    frame: Frame,
) -> Option<Step> {
    let entered = after.as_ref().map(|after| after - before).unwrap_or_default();
    let Some(direction) = direction else { return (!entered.is_empty()).then(|| Step::at(entered)) };
    if direction == Point::default() {
        return Some(Step::at(before.clone()));
    }
    let mut step = Step::at(entered);
    let mut next = BTreeSet::new();
    for cell in before {
        let way: Vec<usize> = ray(*cell, direction, frame).filter(|cell| !before.contains(cell)).collect();
        let passed = way.iter().position(|cell| step.cells.contains(cell));
        next.extend(way.first());
        step.near.extend(way.iter().take(if after.is_none() { way.len() } else { passed.unwrap_or(1) }));
    }
    if step.cells.is_empty() {
        step.cells = next;
    }
    Some(step)
}
