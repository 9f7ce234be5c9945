//! Why a puzzle has no solution. Every reason is a fact about the states that the search met.

use std::collections::VecDeque;

use super::budgets::remedies;
use super::survey::{Footprints, Survey};
use super::{Stop, quote};
use crate::diagnostic::{Result, count, listing, shorten};
use crate::engine::{Case, Model, Prospect, Strategy};
use crate::language::board::{Frame, IntervalSet};
use crate::language::check::Expr;
use crate::language::eval::{Blocked, State, Value};
use crate::tools::render::{Destination, Ink, Line, Look, Picture, Scene, bulleted, flow};

const REACHED: (char, Ink) = ('+', Ink::Hue(0));
const NEAREST: (char, Ink) = ('!', Ink::Bad);
/// Of the play by which an opponent wins.
const MOVES_SHOWN: usize = 40;

pub(crate) struct Unsolved {
    /// The most useful first.
    pub reasons: Vec<String>,
    /// Whether there is an opponent, and a start to play it from.
    pub opponent_wins: bool,
    /// A mover's name, and for each cell whether it can end a move there.
    region: Option<(String, Vec<bool>)>,
    /// A cell of the region that is nearest to the goal, and the cell of the goal that it is near.
    nearest: Option<[usize; 2]>,
}

impl Unsolved {
    /// Call it only once a search has found no route to `goal`.
    pub fn explain(case: &Case, scene: &Scene<'_>, goal: &Expr) -> Self {
        let opponent_wins = scene.model.has_opponent() && scene.model.starts().len() > 0;
        let mut unsolved = Self { reasons: Vec::new(), opponent_wins, region: None, nearest: None };
        // The answer stands even if looking for its reasons runs into a limit.
        if let Err(problem) = unsolved.investigate(case, scene, goal) {
            let known = if opponent_wins {
                "no way of playing is sure to reach the goal"
            } else {
                "no state that can be reached meets the goal"
            };
            unsolved.reasons.push(format!("{known}; while looking for why, {}", problem.message));
        }
        unsolved
    }

    fn investigate(&mut self, case: &Case, scene: &Scene<'_>, goal: &Expr) -> Result<()> {
        if self.opponent_wins {
            let strategy = scene.model.strategy(None, scene.model.meter())?;
            if strategy.has_route() {
                self.reasons.push(how_the_opponent_wins(scene.model, &strategy)?);
                self.reasons.push("the goal could be reached if the opponent helped".to_owned());
                self.reasons.extend(remedies(case, scene.model, strategy.states() as u64));
                return Ok(());
            }
            self.reasons.push("the goal could not be reached even if the opponent helped".to_owned());
        }
        let (program, survey) = (&case.instance.program, Survey::new(scene, goal)?);
        if survey.states == 0 {
            self.reasons.push(format!("there is no start state: {}", scene.model.why_no_start()));
            return Ok(());
        }
        self.reasons.extend(remedies(case, scene.model, survey.states));
        for place in &scene.destinations {
            self.examine(scene, &survey, place);
        }
        let unmet = survey.unmet.iter().map(|part| quote(program, part.span));
        self.reasons.extend(unmet.map(|part| format!("this part of the goal is never true: {part}")));
        for (index, (definition, blocks)) in program.moves.iter().zip(&survey.blocks).enumerate() {
            let Some(blocks) = blocks else { continue };
            let describe = |(blocked, state): (&Blocked, &State)| {
                Stop::new(scene.model, state, *blocked, |attempt| attempt.move_index == index).describe(program)
            };
            let blocks: Vec<String> = blocks.iter().map(describe).collect();
            let cause = if blocks.is_empty() {
                "a parameter has no values".to_owned()
            } else {
                format!("it is stopped by {}", listing(&blocks, "or by"))
            };
            self.reasons.push(format!("the move `{}` is never available: {cause}", definition.name.text));
        }
        if program.moves.is_empty() {
            self.reasons.push("the spec has no moves".to_owned());
        }
        if self.reasons.is_empty() {
            // Where budgets are pruned, the number of states met depends on the engine.
            let states = if program.budgets.is_empty() {
                format!("the {} that can be reached", count(survey.states as usize, "state"))
            } else {
                "every state that can be reached".to_owned()
            };
            self.reasons.push(format!("{} is false in {states}", quote(program, goal.span)));
        }
        if let Some(Footprints { mover, covered, .. }) = survey.footprints.into_iter().next() {
            let cells = count(covered.iter().filter(|cell| **cell).count(), "cell");
            self.reasons.push(format!("`{}` can rest on {cells} of {}", mover.name, covered.len()));
            self.region = Some((mover.name.clone(), covered));
        }
        let mut said = indexmap::IndexSet::new();
        self.reasons.retain(|reason| said.insert(reason.clone()));
        Ok(())
    }

    fn examine(&mut self, scene: &Scene<'_>, survey: &Survey<'_>, place: &Destination) {
        let Some(ground) = &scene.ground else { return };
        let (board, program) = (ground.board, scene.model.program());
        let is_written = |tiles: &IntervalSet| survey.written.iter().any(|tile| tiles.contains(tile));
        match &place.tiles {
            Some(tiles) if place.cells.is_empty() && !is_written(tiles) => {
                let shown = board.tiles.distinct().quoted(board.numbers);
                let wanted = tiles.quoted(board.numbers);
                return self
                    .reasons
                    .push(format!("the goal asks for {wanted}, which is not on the board: its tiles are {shown}"));
            }
            // The cells that show them are not the same in every state.
            Some(_) if program.effects.writes_board => return,
            None if place.cells.is_empty() => {
                let [first, last] = [0, board.frame.cells() - 1].map(|cell| scene.cell_name(cell));
                let wanted = Value::Cell(place.first).quoted();
                return self.reasons.push(format!(
                    "the goal asks for {wanted}, which is off the board: its cells run from {first} to {last}"
                ));
            }
            _ => {}
        }
        let Some(position) = survey.footprints.iter().position(|own| Some(own.mover.subject) == place.subject) else {
            return;
        };
        let own = &survey.footprints[position];
        if place.cells.iter().any(|cell| own.stood[*cell]) {
            return;
        }
        let (name, state) = (&own.mover.name, scene.first_start());
        if let Some((cell, by)) = own.crossed.iter().find(|crossing| place.cells.binary_search(&crossing.0).is_ok()) {
            let (cell, by) = (scene.cell_name(*cell), &program.moves[*by].name.text);
            self.reasons.push(format!("`{name}` crosses the goal cell {cell} during `{by}`, but never stops on it"));
        } else if !program.effects.writes_board && place.cells.iter().all(|cell| ground.is_wall(&state, *cell)) {
            self.reasons.push(format!("the goal cell {} is a wall", scene.cell_name(place.cells[0])));
        }
        if let Some((cells, distance)) = nearest(board.frame, &place.cells, &own.stood) {
            let ([near, goal], distance) = (cells.map(|cell| scene.cell_name(cell)), count(distance, "cell"));
            self.reasons.push(format!("the nearest miss: `{name}` gets to {near}, {distance} from the goal at {goal}"));
            self.nearest = self.nearest.or(Some(cells).filter(|_| position == 0));
        }
    }

    pub fn shade(&self, cell: usize) -> Option<(char, Ink)> {
        match &self.region {
            _ if self.nearest.is_some_and(|cells| cells[0] == cell) => Some(NEAREST),
            Some((_, region)) if region[cell] => Some(REACHED),
            _ => None,
        }
    }

    pub fn focus(&self) -> Vec<usize> {
        self.nearest.into_iter().flatten().collect()
    }

    pub fn lines(&self, scene: &Scene<'_>, look: Look) -> Vec<Line> {
        let mut body = Vec::new();
        for reason in &self.reasons {
            body.extend(bulleted(reason, look.indented().indented().width));
        }
        if let Some((name, _)) = &self.region {
            let (start, shading) = (scene.first_start(), |cell: usize| self.shade(cell));
            let picture = Picture { shading: Some(&shading), focus: self.focus(), ..Picture::new(scene, &start) };
            let key = |(mark, ink): (char, Ink), text: &str| Line::new(mark.to_string(), ink).with(text, Ink::Plain);
            let mut legend = scene.legend();
            legend.push(key(REACHED, &format!(" where {name} can rest")));
            if self.nearest.is_some() {
                legend.push(key(NEAREST, " the nearest miss"));
            }
            for part in [picture.board(look.indented()), flow(legend, "   ", look.indented().width)] {
                body.push(Line::default());
                body.extend(part);
            }
        }
        [Line::new(if self.opponent_wins { OPPONENT_WINS } else { NO_SOLUTION }, Ink::Bad), Line::default()]
            .into_iter()
            .chain(body.into_iter().map(Line::indented))
            .collect()
    }
}

pub(crate) const NO_SOLUTION: &str = "No solution.";
pub(crate) const OPPONENT_WINS: &str = "No solution: the opponent wins.";

/// From the start at which we hold out longest.
fn how_the_opponent_wins(model: Model<'_>, strategy: &Strategy) -> Result<String> {
    let mut longest = None;
    for start in model.starts() {
        let Some(Prospect::Trapped(moves)) = strategy.prospect(&start) else {
            return Ok("the opponent can keep play from the goal, and at best it goes on for ever".to_owned());
        };
        if longest.as_ref().is_none_or(|(most, _)| moves > *most) {
            longest = Some((moves, start));
        }
    }
    let Some((moves @ 1.., mut state)) = longest else { return Ok("no move is available at the start".to_owned()) };
    let mut labels = Vec::new();
    while let Some(position) = strategy.best_move(&state).filter(|_| labels.len() < MOVES_SHOWN) {
        let successor = model.successors(&state)?.swap_remove(position);
        labels.push(shorten(&successor.label, 60));
        state = model.pack(&successor.state);
    }
    let more = if moves > labels.len() { " …" } else { "" };
    let (moves, labels) = (count(moves, "move"), labels.join(" "));
    Ok(format!("the opponent can force a state with no move, in {moves} of best play: {labels}{more}"))
}

/// A cell of `reached` and one of `goals` with the fewest rows and columns between them, walls or not, and how many.
fn nearest(frame: Frame, goals: &[usize], reached: &[bool]) -> Option<([usize; 2], usize)> {
    let mut met = vec![false; frame.cells()];
    for goal in goals {
        met[*goal] = true;
    }
    let mut waiting: VecDeque<([usize; 2], usize)> = goals.iter().map(|goal| ([*goal; 2], 0)).collect();
    while let Some(([cell, goal], distance)) = waiting.pop_front() {
        if reached[cell] {
            return Some(([cell, goal], distance));
        }
        for next in frame.neighbours(cell) {
            if !met[next] {
                met[next] = true;
                waiting.push_back(([next, goal], distance + 1));
            }
        }
    }
    None
}
