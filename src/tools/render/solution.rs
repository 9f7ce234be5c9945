//! A route as text: all of it on one board, or state by state.

use std::ops::Range;

use super::trail::{Trail, stages};
use super::{Ink, Journey, Line, Look, Picture, Scene, flow, side_by_side};
use crate::diagnostic::{count, shorten};
use crate::language::eval::State;

// By these, `maze verify` knows a saved solution, finds its moves, and sees that some are left out.
pub(crate) const SOLVED: &str = "Solved";
pub(crate) const MOVES_HEADING: &str = "Moves:";
pub(crate) const CUT_MARK: &str = "… cut to fit:";
pub(crate) const BEST_PLAY: &str = ", with best play on both sides";
/// What stands before our moves, and before the opponent's.
pub(crate) const SIDES: [&str; 2] = ["you       ", "opponent  "];
/// A longer list of moves is cut down to its two ends.
const MOVES_LISTED: usize = 1_000;
const MOVES_AT_EACH_END: usize = 40;
/// The most states that a puzzle with no board lists, unless every step is asked for.
const STATES_LISTED: usize = 30;
/// In all the drawings of the steps of one route.
pub(super) const CELLS_DRAWN: usize = 200_000;
/// A route that needs more drawings than this to be followed, or more cells in all of them, gets one.
const MOST_STAGES: usize = 16;
const MOST_STAGED_CELLS: usize = 20_000;

/// The cost, the route on the board, the moves, and what is left of each budget.
pub(crate) fn solution(scene: &Scene<'_>, journey: &Journey, look: Look) -> Vec<Line> {
    let drawing = if scene.is_on_board() {
        overview(scene, journey, look.indented())
    } else {
        table(scene, journey, STATES_LISTED)
    };
    report(scene, journey, drawing, look)
}

/// The same, with every state drawn.
pub(crate) fn steps(scene: &Scene<'_>, journey: &Journey, look: Look) -> Vec<Line> {
    let drawing = match scene.ground {
        Some(_) => storyboard(scene, journey, look.indented()),
        None => table(scene, journey, usize::MAX),
    };
    report(scene, journey, drawing, look)
}

fn report(scene: &Scene<'_>, journey: &Journey, drawing: Vec<Line>, look: Look) -> Vec<Line> {
    let play = if journey.opponents_moves.is_some() { BEST_PLAY } else { "" };
    let summary = format!(" in {}, at a cost of {}{play}.", count(journey.legs.len(), "move"), journey.cost);
    let mut lines = vec![Line::new(SOLVED, Ink::Good).with(summary, Ink::Plain), Line::default()];
    lines.extend(drawing.into_iter().map(Line::indented));
    if !journey.legs.is_empty() {
        lines.extend([Line::default(), Line::new(MOVES_HEADING, Ink::Strong)]);
        let moves = match journey.opponents_moves.as_ref().filter(|_| journey.legs.len() <= MOVES_LISTED) {
            Some(opponents_moves) => turns(&journey.labels(), opponents_moves, look.indented()),
            None => move_list(&journey.labels(), MOVES_LISTED, look.indented()),
        };
        lines.extend(moves.into_iter().map(Line::indented));
    }
    let budgets = scene.budgets(&journey.end);
    if !budgets.is_empty() {
        lines.extend([Line::default(), Line::new("Left: ", Ink::Strong).with(budgets.join(", "), Ink::Plain)]);
    }
    lines
}

/// The moves that one side makes in a row share their lines, each of which says whose they are.
fn turns(mut labels: &[&str], opponents_moves: &[bool], look: Look) -> Vec<Line> {
    let mut lines = Vec::new();
    for turn in opponents_moves.chunk_by(|a, b| a == b) {
        let (side, (own, later)) = (SIDES[usize::from(turn[0])], labels.split_at(turn.len()));
        for line in move_list(own, usize::MAX, Look { width: look.width.saturating_sub(side.len()), ..look }) {
            lines.push(Line::new(side, Ink::Faint).then(line));
        }
        labels = later;
    }
    lines
}

/// Of more than `most` labels, only the first and last few.
pub(crate) fn move_list(labels: &[impl AsRef<str>], most: usize, look: Look) -> Vec<Line> {
    let separator = if labels.iter().take(most).any(|label| label.as_ref().contains(' ')) { "  " } else { " " };
    let list = |range: std::ops::Range<usize>| flow(labels[range].iter().map(Line::plain), separator, look.width);
    if labels.len() <= most.max(2 * MOVES_AT_EACH_END) {
        return list(0..labels.len());
    }
    let left_out = format!("{CUT_MARK} {} more, which --json lists …", labels.len() - 2 * MOVES_AT_EACH_END);
    let last = list(labels.len() - MOVES_AT_EACH_END..labels.len());
    [list(0..MOVES_AT_EACH_END), vec![Line::new(left_out, Ink::Faint)], last].concat()
}

fn overview(scene: &Scene<'_>, journey: &Journey, look: Look) -> Vec<Line> {
    let (lines, hints) = route_drawings(scene, journey, scene.is_busy() && !journey.legs.is_empty(), look);
    with_legend(scene, lines, hints, look)
}

/// The route on the board, in stages if it comes back to a cell, and the hints on reading it.
pub(crate) fn route_drawings(
    scene: &Scene<'_>,
    journey: &Journey,
    with_start: bool,
    look: Look,
) -> (Vec<Line>, Vec<&'static str>) {
    let whole = Trail::new(scene, &journey.legs);
    let titled = |title: &str, picture: Picture<'_>| [vec![Line::new(title, Ink::Faint)], picture.board(look)].concat();
    let plain = |state| Picture { focus: whole.focus.clone(), ..Picture::new(scene, state) };
    let mut panels = Vec::from_iter(with_start.then(|| titled("start", plain(&journey.states[0]))));
    let is_legible = whole.is_legible(scene);
    let stages = if is_legible { stages_that_fit(scene, journey) } else { None };
    let mut has_numbers = false;
    if let Some(stages) = stages.as_ref().filter(|stages| stages.len() > 1) {
        for Range { start, end } in stages.iter().cloned() {
            let trail = Trail::after(scene, start, &journey.legs[start..end]);
            let title = if end == start + 1 { format!("move {end}") } else { format!("moves {} to {end}", start + 1) };
            panels.push(titled(&title, Picture { trail: Some(&trail), ..Picture::new(scene, &journey.states[end]) }));
            has_numbers |= !trail.stops.is_empty();
        }
    } else {
        let end = Picture { trail: is_legible.then_some(&whole), ..plain(&journey.end) };
        let title = if is_legible { "route and end" } else { "end" };
        panels.push(if with_start { titled(title, end) } else { end.board(look) });
        has_numbers = is_legible && !whole.stops.is_empty();
    }
    let hints = [
        has_numbers.then_some("a number is the first move to end there"),
        (stages.is_none() && journey.legs.len() > 1).then_some("--steps draws every move"),
    ];
    (side_by_side(panels, look.width), hints.into_iter().flatten().collect())
}

fn stages_that_fit(scene: &Scene<'_>, journey: &Journey) -> Option<Vec<Range<usize>>> {
    let stages = (journey.states.len() > journey.legs.len()).then(|| stages(scene, &journey.legs))?;
    let fits = stages.len() <= MOST_STAGES && stages.len() * scene.frame()?.cells() <= MOST_STAGED_CELLS;
    (stages.len() == 1 || fits).then_some(stages)
}

/// The puzzle as a player first sees it.
pub(crate) fn puzzle(scene: &Scene<'_>, start: &State, look: Look) -> Vec<Line> {
    let givens = flow(scene.givens().into_iter().map(Line::plain), "  ", look.width);
    with_legend(scene, [givens, Picture::new(scene, start).with_readings(look)].concat(), [], look)
}

fn with_legend<'a>(
    scene: &Scene<'_>,
    mut lines: Vec<Line>,
    hints: impl IntoIterator<Item = &'a str>,
    look: Look,
) -> Vec<Line> {
    let hints = hints.into_iter().map(|hint| Line::new(hint, Ink::Faint));
    let legend = flow(scene.legend_of(&lines, look.paint.is_some()).into_iter().chain(hints), "   ", look.width);
    if !legend.is_empty() {
        lines.push(Line::default());
    }
    lines.extend(legend);
    lines
}

fn storyboard(scene: &Scene<'_>, journey: &Journey, look: Look) -> Vec<Line> {
    // Many drawings follow one another, so each gets less room than a single one would.
    let room = Look { height: look.height.min(35), ..look };
    let panel = |(number, state): (usize, &State)| {
        let trail = Trail::new(scene, &journey.legs[number.saturating_sub(1)..number]);
        let focus = trail.travellers.iter().min().and_then(|token| scene.position(state, *token));
        let (focus, trail) = (focus.into_iter().collect(), Some(&trail));
        let mut lines = vec![caption(scene, journey, number)];
        lines.extend(Picture { trail, focus, compact: true, ..Picture::new(scene, state) }.with_readings(room));
        lines
    };
    let cells = scene.frame().map_or(1, |frame| frame.rows.min(room.height) * frame.cols.min(room.width / 2)).max(1);
    let shown = journey.states.len().min(CELLS_DRAWN / cells + 1);
    let mut lines = side_by_side(journey.states[..shown].iter().enumerate().map(panel).collect(), look.width);
    if let Some(note) = cut_note(journey, shown) {
        lines.extend([Line::default(), note, Line::default(), Line::new("end", Ink::Strong)]);
        lines.extend(Picture::new(scene, &journey.end).with_readings(room));
    }
    with_legend(scene, lines, [], look)
}

/// Says which move led to the state after `number` moves.
pub(super) fn caption(scene: &Scene<'_>, journey: &Journey, number: usize) -> Line {
    let Some(step) = number.checked_sub(1).map(|last| &journey.legs[last]) else {
        return Line::new("start", Ink::Strong);
    };
    let cost = scene.model.program().effects.sets_cost.then(|| format!(" (cost {})", journey.cost_after(number)));
    let is_opponents = journey.opponents_moves.as_ref().is_some_and(|moves| moves[number - 1]);
    let side = if is_opponents { "opponent: " } else { "" };
    Line::new(format!("{number}. {side}{}", shorten(&step.label, 60)), Ink::Strong)
        .with(cost.unwrap_or_default(), Ink::Faint)
}

pub(super) fn cut_note(journey: &Journey, states_shown: usize) -> Option<Line> {
    let left_out = journey.legs.len().checked_sub(states_shown)?;
    Some(Line::new(format!("({} left out to fit)", count(left_out, "state")), Ink::Faint))
}

/// A line for each of the first `most` states, and for the last.
pub(super) fn table(scene: &Scene<'_>, journey: &Journey, most: usize) -> Vec<Line> {
    let shown = if journey.legs.len() <= most { journey.states.len() } else { most.min(journey.states.len()) };
    let mut rows: Vec<(usize, &State)> = journey.states[..shown].iter().enumerate().collect();
    let note = cut_note(journey, shown);
    if note.is_some() {
        rows.push((journey.legs.len(), &journey.end));
    }
    let width = rows.iter().map(|row| caption(scene, journey, row.0).width()).max().unwrap_or(0) + 3;
    let line = |(number, state): (usize, &State)| {
        caption(scene, journey, number).padded(width).with(scene.readings(state).join("  "), Ink::Plain)
    };
    let mut lines: Vec<Line> = rows.into_iter().map(line).collect();
    lines.splice(shown..shown, note);
    lines
}
