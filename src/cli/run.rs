//! `maze run`

use std::sync::OnceLock;

use clap::Args;
use serde_json::json;

use super::cases::{Chosen, Handled, Reply, Sequence};
use super::options::Search;
use super::{CommandResult, Console, Verdict};
use crate::engine::Case;
use crate::language::check::LoadOptions;

/// Write exactly what a spec prints
#[derive(Args)]
#[command(after_help = "Example:\n  maze run ricochet.maze level.txt -e 'route()'")]
pub(super) struct Run {
    #[command(flatten)]
    chosen: Chosen,
    /// Print this instead of what the spec prints; may be repeated
    #[arg(short = 'e', value_name = "EXPR", allow_hyphen_values = true)]
    expressions: Vec<String>,
    #[command(flatten)]
    sequence: Sequence,
    #[command(flatten)]
    search: Search,
}

impl Run {
    pub fn execute(&self, console: &Console) -> CommandResult {
        self.search.with_settings(console, |settings| {
            let options = LoadOptions { prints: self.expressions.clone(), ..self.search.load_options() };
            let cases = self.chosen.read(console, &options, settings)?;
            let (json, keep_going) = (console.json, self.sequence.keep_going);
            if let (Some(case), false, false) = (cases.only(), json, keep_going) {
                return stream(case, console);
            }
            self.sequence.answer_each(console, cases, |case, _| {
                let (printed, outcome) = case.output();
                let reply = match (json, &outcome) {
                    (false, _) => Reply::Printed(printed),
                    (true, Ok(())) => {
                        let lines: Vec<&str> = printed.iter().flat_map(|text| text.split('\n')).collect();
                        Reply::Json(json!({"case": case.instance.case, "output": lines}))
                    }
                    (true, Err(_)) if keep_going => Reply::Json(json!({})),
                    (true, Err(_)) => Reply::Nothing,
                };
                Ok(Handled { verdict: outcome.map(|()| Verdict::Answered), ..reply.into() })
            })
        })
    }
}

/// Writes each line when it is printed, so that it waits for no later search, and a closed pipe ends a long loop.
fn stream(case: &Case, console: &Console) -> CommandResult {
    let failure = OnceLock::new();
    let write = |lines: Vec<String>| console.lines(lines).map_err(|why| failure.set(why)).is_ok();
    let (printed, outcome) = case.output_to(Some(&write));
    if let Some(failure) = failure.into_inner() {
        return Err(failure);
    }
    console.lines(printed)?;
    outcome?;
    Ok(Verdict::Answered)
}
