//! `maze solve`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::cases::{Chosen, Handled, Reply, Sequence, goal};
use super::options::Search;
use super::{CommandResult, Console};
use crate::diagnostic::Result;
use crate::engine::Case;
use crate::tools::analyze::Unsolved;
use crate::tools::render::{
    Ink, Journey, Line, Look, Scene, caveats, filmstrip_svg, solution, solution_svg, steps, wrapped,
};

/// Draw a least-cost solution, or say why there is none
#[derive(Args)]
#[command(after_help = "Example:\n  maze solve ricochet.maze level.txt --svg route.svg")]
pub(super) struct Solve {
    #[command(flatten)]
    chosen: Chosen,
    /// Draw the state after every move
    #[arg(long)]
    steps: bool,
    /// Save an animation, or with --steps a filmstrip; with several cases, route.svg becomes route-1.svg, route-2.svg and so on
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    sequence: Sequence,
    #[command(flatten)]
    search: Search,
}

impl Solve {
    pub fn execute(&self, console: &Console) -> CommandResult {
        self.search.with_settings(console, |settings| {
            let cases = self.chosen.read(console, &self.search.load_options(), settings)?;
            let (json, numbered) = (console.json, cases.len() > 1);
            self.sequence.answer_each(console, cases, |case, look| {
                let (reply, svg) = self.solve(case, look, json)?;
                let path = self.svg.as_deref().map(|path| self.chosen.picture_path(path, case, numbered));
                Ok(Handled::with_picture(reply, path.zip(svg)))
            })
        })
    }

    fn solve(&self, case: &Case, look: Look, json: bool) -> Result<(Reply, Option<String>)> {
        let (goal, number) = (goal(case)?, case.instance.case);
        let route = case.settings.stats.timed("search", || case.model()?.best_route())?;
        let scene = Scene::new(case.model()?)?;
        let Some(route) = route else {
            let unsolved = Unsolved::explain(case, &scene, goal);
            let svg = self.svg.as_ref().map(|_| unsolved.svg(&scene));
            let mut object =
                json!({"case": number, "solved": false, "cost": null, "moves": [], "why": unsolved.reasons});
            if scene.model.has_opponent() {
                object["opponent_wins"] = json!(unsolved.opponent_wins);
            }
            return Ok((if json { Reply::Json(object) } else { Reply::Lines(unsolved.lines(&scene, look)) }, svg));
        };
        let journey = Journey::of_best_play(&scene, &route)?;
        let answer = if json {
            let mut object = json!({"case": number, "solved": true, "cost": journey.cost, "moves": journey.labels()});
            if let Some(opponents_moves) = &journey.opponents_moves {
                object["opponent_wins"] = json!(false);
                object["by_opponent"] = json!(opponents_moves);
            }
            Reply::Json(object)
        } else {
            let draw = if self.steps { steps } else { solution };
            Reply::Lines([draw(&scene, &journey, look), caveat(case, look)].concat())
        };
        let draw = if self.steps { filmstrip_svg } else { solution_svg };
        Ok((answer, self.svg.as_ref().map(|_| draw(&scene, &journey))))
    }
}

fn caveat(case: &Case, look: Look) -> Vec<Line> {
    let notes = caveats(&case.instance.program);
    if notes.is_empty() {
        return Vec::new();
    }
    let lines = wrapped(&notes.join(" "), look.width).into_iter().map(|line| Line::new(line.text(), Ink::Faint));
    [Line::default()].into_iter().chain(lines).collect()
}
