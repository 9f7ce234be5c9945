//! `maze draw`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::cases::{Chosen, Handled, Reply, Sequence};
use super::options::Search;
use super::{CommandResult, Console};
use crate::diagnostic::Result;
use crate::engine::Case;
use crate::tools::render::{Ink, Line, Look, Scene, puzzle, puzzle_svg};

/// Draw the puzzle unsolved, as a player first sees it
#[derive(Args)]
#[command(after_help = "Example:\n  maze draw sokoban.maze levels.txt --svg level.svg")]
pub(super) struct Draw {
    #[command(flatten)]
    chosen: Chosen,
    /// Save a picture to print; with several cases, level.svg becomes level-1.svg, level-2.svg and so on
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    sequence: Sequence,
    #[command(flatten)]
    search: Search,
}

impl Draw {
    pub fn execute(&self, console: &Console) -> CommandResult {
        self.search.with_settings(console, |settings| {
            let cases = self.chosen.read(console, &self.search.load_options(), settings)?;
            let (json, several) = (console.json, cases.len() > 1);
            self.sequence.answer_each(console, cases, |case, look| self.draw(case, look, json, several))
        })
    }

    fn draw(&self, case: &Case, look: Look, json: bool, several: bool) -> Result<Handled> {
        let scene = Scene::new(case.model()?)?;
        let start = scene.model.unpack(&scene.model.start(0)?);
        // Here the picture is the answer, so an error in it is one of the command.
        if let Some(problem) = scene.draw_failure(&start) {
            return Err(problem);
        }
        let mut lines = puzzle(&scene, &start, if json { Look::PLAIN } else { look });
        let starts = scene.model.starts().len();
        lines.extend((starts > 1).then(|| Line::new(format!("(the first of {starts} starts)"), Ink::Faint)));
        let reply = if json {
            Reply::Json(json!({"case": case.instance.case, "picture": Vec::from_iter(lines.iter().map(Line::text))}))
        } else {
            Reply::Lines(lines)
        };
        let picture = self
            .svg
            .as_deref()
            .map(|path| (self.chosen.picture_path(path, case, several), puzzle_svg(&scene, &start, "")));
        Ok(Handled::with_picture(reply, picture))
    }
}
