//! The designer's report, as text.

use foldhash::HashSet;

use super::bottleneck::Bottlenecks;
use super::census::Bar;
use super::variety::{Unordered, Variety};
use super::{Census, Needed};
use crate::diagnostic::{count, shorten};
use crate::language::eval::State;
use crate::tools::render::{Ink, Journey, Line, Look, Picture, Scene, Trail, flow, move_list, wrapped};

const MOVES_LISTED: usize = 200;
const NEEDED_LISTED: usize = 40;
const NAME_WIDTH: usize = 16;
const CELLS_LISTED: usize = 40;
const DIGITS_SHOWN: usize = 60;
const BAR_WIDTH: usize = 40;

pub(crate) const OPPONENT_HELPS: &str =
    "All but the best play assumes that the opponent helps: its moves count as ours.";

pub(crate) fn report(scene: &Scene<'_>, census: &Census, look: Look) -> Vec<Line> {
    let (mut lines, look) = (figures(scene, census, look), Look { height: look.height.min(35), ..look.indented() });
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
    if let Some(different) = census.variety.as_ref().and_then(|variety| variety.different_route.as_ref()) {
        section(format!("A second optimal route, in {}:", moves(different)), route(scene, different, look));
    } else if let Some(second) = &census.second_route {
        let title = if second.states[0] != first.states[0] {
            "The same moves from another start:"
        } else if second.labels() == first.labels() {
            "Another optimal route with the same labels:"
        } else {
            "The same moves in another order:"
        };
        section(title.to_owned(), route(scene, second, look));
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

fn figures(scene: &Scene<'_>, census: &Census, look: Look) -> Vec<Line> {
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
    let row = |name: &str| Line::new(name, Ink::Strong).padded(NAME_WIDTH);
    let mut lines =
        Vec::from_iter(rows.into_iter().chain(best_play).map(|(name, value)| row(name).with(value, Ink::Plain)));
    for (mut name, items) in census.variety.iter().flat_map(|variety| variety_rows(census, variety)) {
        for line in flow(items.into_iter().map(Line::plain), " ", look.width.saturating_sub(NAME_WIDTH)) {
            lines.push(row(std::mem::take(&mut name)).then(line));
        }
    }
    lines
}

/// Each with a name, and the items between which its line may break.
fn variety_rows(census: &Census, variety: &Variety) -> Vec<(&'static str, Vec<String>)> {
    let mut rows = Vec::new();
    let unordered = match variety.unordered {
        _ if census.second_route.is_none() => None,
        Unordered::Infinite => None,
        Unordered::Exactly(1) => Some("1 solution: the optimal routes are reorderings of one another".to_owned()),
        Unordered::Exactly(solutions) => Some(format!("{solutions} optimal solutions")),
        Unordered::AtLeast(1) => Some("not known: gave up comparing the routes".to_owned()),
        Unordered::AtLeast(solutions) => Some(format!("at least {solutions} optimal solutions: gave up counting")),
    };
    rows.extend(unordered.map(|text| ("Ignoring order", vec![text])));
    let Variety { needed, needed_at_best: at_best, .. } = variety;
    rows.push(("Needed moves", needed_items(needed)));
    if at_best.labels != needed.labels || at_best.complete != needed.complete {
        rows.push(("… if optimal", needed_items(at_best)));
    }
    rows
}

fn needed_items(Needed { labels, complete }: &Needed) -> Vec<String> {
    let mut items = Vec::from_iter(labels.iter().take(NEEDED_LISTED).map(|label| shorten(label, 60)));
    if labels.len() > NEEDED_LISTED {
        items.push(format!("and {} more", labels.len() - NEEDED_LISTED));
    }
    match (labels.is_empty(), complete) {
        (true, true) => items.push("none".to_owned()),
        (true, false) => items.push("not known: gave up testing them".to_owned()),
        (false, false) => items.push("(and perhaps others: gave up testing them)".to_owned()),
        (false, true) => {}
    }
    items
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
