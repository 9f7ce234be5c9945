//! What the designer's report says, and in which order, whoever lays it out.

use super::census::Bar;
use super::variety::{Unordered, Variety};
use super::{Census, Needed};
use crate::diagnostic::{count, shorten};
use crate::language::eval::State;
use crate::tools::render::{Journey, Scene};

const NEEDED_LISTED: usize = 40;
const DIGITS_SHOWN: usize = 60;

/// What a section of the report shows.
pub(crate) enum Exhibit<'a> {
    Route(&'a Journey),
    /// Some cells, on the board of a start.
    Cells(&'a State, &'a [usize]),
    State(&'a State),
    Histogram(&'a [Bar]),
}

/// Each with its title.
pub(crate) fn exhibits<'a>(scene: &Scene<'_>, census: &'a Census) -> Vec<(String, Exhibit<'a>)> {
    let Some(first) = &census.first_route else { return Vec::new() };
    let moves = |journey: &Journey| count(journey.legs.len(), "move");
    let article = if census.second_route.is_some() { "An" } else { "The" };
    let mut exhibits = vec![(format!("{article} optimal route, in {}", moves(first)), Exhibit::Route(first))];
    if let Some(different) = census.variety.as_ref().and_then(|variety| variety.different_route.as_ref()) {
        exhibits.push((format!("A second optimal route, in {}", moves(different)), Exhibit::Route(different)));
    } else if let Some(second) = &census.second_route {
        let title = if second.states[0] != first.states[0] {
            "The same moves from another start"
        } else if second.labels() == first.labels() {
            "Another optimal route with the same labels"
        } else {
            "The same moves in another order"
        };
        exhibits.push((title.to_owned(), Exhibit::Route(second)));
    }
    if let Some(stuck) = &census.stuck {
        exhibits.push((format!("The shortest way to get stuck, in {}", moves(stuck)), Exhibit::Route(stuck)));
    }
    if let Some((lead, found)) = scene.lead().zip(census.bottlenecks.as_ref()).filter(|both| !both.1.cells.is_empty()) {
        let cells = format!("{}{}", if found.complete { "" } else { "at least " }, count(found.cells.len(), "cell"));
        let title = format!("In every solution, `{}` rests on {cells}", lead.name);
        exhibits.push((title, Exhibit::Cells(&first.states[0], &found.cells)));
    }
    if let Some((state, cost)) = &census.hardest {
        exhibits.push((format!("The hardest state, at a cost of {cost} from the goal"), Exhibit::State(state)));
    }
    exhibits.push(("States by their least cost to the goal".to_owned(), Exhibit::Histogram(&census.histogram)));
    exhibits
}

/// Each with a name, and the items between which its line may break.
pub(crate) fn figures(scene: &Scene<'_>, census: &Census) -> Vec<(&'static str, Vec<String>)> {
    let shortest = match &census.first_route {
        Some(route) => route.cost.to_string(),
        None if scene.model.program().goal.is_none() => "none: the spec has no goal".to_owned(),
        None if cfg!(browser) => "none: the Solution tab says why".to_owned(),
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
    let mut figures = Vec::from_iter(rows.into_iter().chain(best_play).map(|(name, value)| (name, vec![value])));
    figures.extend(census.variety.iter().flat_map(|variety| variety_rows(census, variety)));
    figures
}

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
