//! The designer's report, as text.

use foldhash::HashSet;

use super::Census;
use super::bottleneck::Bottlenecks;
use super::census::Bar;
use crate::diagnostic::count;
use crate::language::eval::State;
use crate::tools::render::{Ink, Journey, Line, Look, Picture, Scene, Trail, flow, move_list, wrapped};

const MOVES_LISTED: usize = 200;
const CELLS_LISTED: usize = 40;
const DIGITS_SHOWN: usize = 60;
const BAR_WIDTH: usize = 40;

pub(crate) const OPPONENT_HELPS: &str =
    "All but the best play assumes that the opponent helps: its moves count as ours.";

pub(crate) fn report(scene: &Scene<'_>, census: &Census, look: Look) -> Vec<Line> {
    let (mut lines, look) = (figures(scene, census), Look { height: look.height.min(35), ..look.indented() });
    if census.best_play.is_some() {
        lines.push(Line::default());
        lines.extend(wrapped(OPPONENT_HELPS, look.width));
    }
    let mut section = |title: String, body: Vec<Line>| {
        lines.extend([Line::default(), Line::new(title, Ink::Strong)]);
        lines.extend(body.into_iter().map(Line::indented));
    };
    let Some(first) = &census.first_route else { return lines };
    let moves = |journey: &Journey| count(journey.legs.len(), "move");
    let article = if census.second_route.is_some() { "An" } else { "The" };
    section(format!("{article} optimal route, in {}:", moves(first)), route(scene, first, look));
    if let Some(second) = &census.second_route {
        section(format!("A second optimal route, in {}:", moves(second)), route(scene, second, look));
    }
    if let Some(stuck) = &census.stuck {
        section(format!("The shortest way to get stuck, in {}:", moves(stuck)), route(scene, stuck, look));
    }
    if let Some((lead, found)) = scene.lead().zip(census.bottlenecks.as_ref()).filter(|both| !both.1.cells.is_empty()) {
        let cells = format!("{}{}", if found.complete { "" } else { "at least " }, count(found.cells.len(), "cell"));
        section(
            format!("In every solution, `{}` rests on {cells}:", lead.name),
            cells_of(scene, &first.states[0], found, look),
        );
    }
    if let Some((state, cost)) = &census.hardest {
        section(
            format!("The hardest state, at a cost of {cost} from the goal:"),
            Picture::new(scene, state).with_readings(look),
        );
    }
    section("States by their least cost to the goal:".to_owned(), histogram(&census.histogram, look));
    lines
}

fn figures(scene: &Scene<'_>, census: &Census) -> Vec<Line> {
    let shortest = match &census.first_route {
        Some(route) => route.cost.to_string(),
        None if scene.model.program().goal.is_none() => "none: the spec has no goal".to_owned(),
        None => "none: `maze solve` says why".to_owned(),
    };
    let routes = match census.optimal_routes_text() {
        digits if digits.len() > DIGITS_SHOWN => format!("{}… ({} digits)", &digits[..20], digits.len()),
        digits => digits,
    };
    let unused = if census.unused_moves.is_empty() { "none".to_owned() } else { census.unused_moves.join(", ") };
    let rows = [
        ("States", census.states.to_string()),
        ("Edges", census.edges.to_string()),
        ("Goal states", census.goal_states.to_string()),
        ("Least cost", shortest),
        ("Optimal routes", routes),
        ("Dead states", census.dead_states.to_string()),
        ("Unused moves", unused),
    ];
    let best_play = census.best_play.map(|cost| match cost {
        Some(cost) => ("Best play", format!("wins, at a cost of {cost}")),
        None => ("Best play", "the opponent wins".to_owned()),
    });
    rows.into_iter()
        .chain(best_play)
        .map(|(name, value)| Line::new(name, Ink::Strong).padded(16).with(value, Ink::Plain))
        .collect()
}

/// The moves, and the state that they lead to.
fn route(scene: &Scene<'_>, journey: &Journey, look: Look) -> Vec<Line> {
    let trail = Trail::new(scene, &journey.legs);
    let trail = Some(&trail).filter(|trail| trail.is_legible(scene));
    let picture = Picture { trail, ..Picture::new(scene, &journey.end) };
    [move_list(&journey.labels(), MOVES_LISTED, look), picture.with_readings(look)].concat()
}

fn cells_of(scene: &Scene<'_>, start: &State, found: &Bottlenecks, look: Look) -> Vec<Line> {
    let names = found.cells.iter().take(CELLS_LISTED).map(|cell| Line::plain(scene.cell_name(*cell)));
    let rest = (found.cells.len() > CELLS_LISTED).then(|| Line::plain("…"));
    let cells: HashSet<usize> = found.cells.iter().copied().collect();
    let shading = |cell: usize| cells.contains(&cell).then_some(('!', Ink::Bad));
    let picture = Picture { shading: Some(&shading), ..Picture::new(scene, start) };
    [flow(names.chain(rest), " ", look.width), picture.board(look)].concat()
}

fn histogram(bars: &[Bar], look: Look) -> Vec<Line> {
    let name = |bar: &Bar| if bar.from == bar.to { bar.from.to_string() } else { format!("{}..{}", bar.from, bar.to) };
    let names = bars.iter().map(|bar| name(bar).len()).max().unwrap_or(0);
    let tallest = bars.iter().map(|bar| bar.states).max().unwrap_or(1);
    let room = look.width.saturating_sub(names + 12).clamp(1, BAR_WIDTH).min(tallest);
    let line = |bar: &Bar| {
        let blocks = "█".repeat((bar.states * room).div_ceil(tallest));
        Line::plain(format!("{:>names$} ", name(bar)))
            .with(blocks, Ink::Hue(0))
            .with(format!(" {}", bar.states), Ink::Plain)
    };
    bars.iter().map(line).collect()
}
