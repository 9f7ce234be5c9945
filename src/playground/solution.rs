//! A solution and its pictures, or why there is none.

use serde::Deserialize;
use serde_json::{Value, json};

use super::level::Level;
use super::path::Path;
use super::view::{LONGEST_LABEL, lines, route_view, view};
use super::{Answer, bad_request};
use crate::diagnostic::{Result, shorten};
use crate::engine::{Case, Route};
use crate::language::check::Expr;
use crate::tools::analyze::Unsolved;
use crate::tools::render::{Journey, Picture, Scene, Trail, caveats, filmstrip_svg, solution_svg};

pub(super) fn solve(level: Level) -> Answer {
    let case = level.case()?;
    let search = || {
        let goal = case.instance.program.goal.as_ref().ok_or_else(|| bad_request("the spec has no goal"))?;
        let route = case.model()?.best_route()?;
        let scene = Scene::new(case.model()?)?;
        match route {
            Some(route) => solved(&scene, &route),
            None => Ok(unsolved(&case, &scene, goal)),
        }
    };
    search().map_err(|problem| case.error(problem))
}

fn solved(scene: &Scene<'_>, route: &Route) -> Result<Value> {
    let journey = Journey::of_best_play(scene, route)?;
    let is_opponents = |step: usize| journey.opponents_moves.as_ref().is_some_and(|moves| moves[step]);
    let steps = (0..).zip(journey.labels());
    let steps =
        steps.map(|(step, label)| json!({"label": shorten(label, LONGEST_LABEL), "byOpponent": is_opponents(step)}));
    Ok(json!({
        "solved": true,
        "path": Path::of(scene.model, route),
        // JavaScript would round a large number.
        "cost": journey.cost.to_string(),
        "steps": Vec::from_iter(steps),
        "hasOpponent": scene.model.has_opponent(),
        "caveats": caveats(scene.model.program()),
        "view": route_view(scene, &journey, &journey.states[0]),
    }))
}

fn unsolved(case: &Case, scene: &Scene<'_>, goal: &Expr) -> Value {
    let unsolved = Unsolved::explain(case, scene, goal);
    let panels = unsolved.panels.iter().map(|panel| {
        let shading = |cell: usize| panel.shade(cell);
        json!({"title": unsolved.heading(panel).unwrap_or_default(), "view": view(&panel.picture(scene, &shading))})
    });
    json!({
        "solved": false,
        "opponentWins": unsolved.opponent_wins,
        "reasons": unsolved.reasons,
        "panels": Vec::from_iter(panels),
        "key": lines(&unsolved.key_lines(scene)),
        "svg": unsolved.svg(scene),
    })
}

#[derive(Deserialize)]
pub(super) struct Stepping {
    #[serde(flatten)]
    level: Level,
    path: Path,
    /// How many of its moves are made.
    step: usize,
}

/// The state after a move, with the way that this move went. Step 0 is the start, with the whole route on it.
pub(super) fn step(Stepping { level, mut path, step }: Stepping) -> Answer {
    if step > 0 {
        path.moves.truncate(step);
    }
    draw(&level, &path, |scene, journey| {
        let Some(last) = journey.legs.last().filter(|_| step > 0) else {
            return route_view(scene, journey, &journey.states[0]);
        };
        let trail = Trail::new(scene, std::slice::from_ref(last));
        view(&Picture { trail: Some(&trail), ..Picture::new(scene, &journey.end) })
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Style {
    Animation,
    Filmstrip,
}

#[derive(Deserialize)]
pub(super) struct Saving {
    #[serde(flatten)]
    level: Level,
    path: Path,
    style: Style,
}

pub(super) fn picture(Saving { level, path, style }: Saving) -> Answer {
    draw(&level, &path, |scene, journey| match style {
        Style::Animation => solution_svg(scene, journey).into(),
        Style::Filmstrip => filmstrip_svg(scene, journey).into(),
    })
}

fn draw(level: &Level, path: &Path, drawing: impl Fn(&Scene<'_>, &Journey) -> Value) -> Answer {
    let case = level.kept_case()?;
    let replay = || {
        let scene = Scene::new(case.model()?)?;
        let mut journey = Journey::of_best_play(&scene, &path.route(scene.model)?)?;
        journey.cost = journey.cost_after(journey.legs.len());
        Ok(drawing(&scene, &journey))
    };
    replay().map_err(|problem| case.error(problem))
}
