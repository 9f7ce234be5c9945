//! `maze play`

mod keys;
mod screen;
mod session;
#[cfg(test)]
mod tests;
mod view;

use std::io::{IsTerminal, stdout};

use clap::Args;
use serde_json::json;

use super::cases::{CaseName, Chosen};
use super::console::wants_colour;
use super::options::Search;
use super::{CommandResult, Console, Verdict};
use crate::diagnostic::{Code, Problem, count};
use crate::engine::Settings;
use crate::meter::Limits;
use crate::tools::render::{Line, MOVES_HEADING, SOLVED, move_list};

/// Play a puzzle in the terminal
#[derive(Args)]
#[command(after_help = "Example:\n  maze play sokoban.maze levels.txt")]
pub(super) struct Play {
    #[command(flatten)]
    chosen: Chosen,
    /// Do not say when the puzzle can no longer be won, unless a hint is asked for
    #[arg(long)]
    no_warning: bool,
    #[command(flatten)]
    search: Search,
}

impl Play {
    pub fn execute(&self, console: &Console) -> CommandResult {
        self.search.with_settings(console, |settings| {
            // The clock limits each search for a hint, not the player, and progress would spoil the screen.
            let hints = Limits { progress: None, ..settings.limits.clone() };
            let untimed = Settings { limits: Limits { time: None, ..hints.clone() }, ..settings.clone() };
            let cases = self.chosen.cases(console, &self.search.load_options(), &untimed)?;
            if !stdout().is_terminal() {
                let problem = Problem::new(Code::Usage, "`maze play` needs a terminal");
                return Err(problem.help("`maze solve --steps` writes a solution to a file or a pipe").into());
            }
            let played = session::play(&cases, &hints, wants_colour(&stdout()), !self.no_warning)?;
            let case = &cases[played.case - cases[0].instance.case];
            if console.json {
                let object = json!({"solved": played.solved, "cost": played.cost, "moves": played.moves});
                console.line(CaseName::of(case).leading(object))?;
            } else if !played.moves.is_empty() {
                let verdict = if played.solved { format!("{SOLVED} in") } else { "Stopped after".to_owned() };
                let summary = format!("{verdict} {}, at a cost of {}.", count(played.moves.len(), "move"), played.cost);
                let mut lines = Vec::from_iter(case.instance.title.is_some().then(|| CaseName::of(case).heading()));
                lines.extend([Line::plain(summary), Line::default(), Line::plain(MOVES_HEADING)]);
                lines.extend(
                    move_list(&played.moves, usize::MAX, console.look().indented()).into_iter().map(Line::indented),
                );
                console.write(&console.look().text(&lines))?;
            }
            Ok(Verdict::Answered)
        })
    }
}
