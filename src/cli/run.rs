//! `maze run`

use std::sync::OnceLock;

use clap::Args;
use serde_json::json;

use super::options::{Files, Search, load};
use super::{Console, Failure, Outcome, Verdict};
use crate::engine::{Case, for_each_case};
use crate::language::check::LoadOptions;

/// Write exactly what a spec prints
#[derive(Args)]
#[command(after_help = "Example:\n  maze run ricochet.maze level.txt -e 'route()'")]
pub(super) struct Run {
    #[command(flatten)]
    files: Files,
    /// Print this instead of what the spec prints; may be repeated
    #[arg(short = 'e', value_name = "EXPR", allow_hyphen_values = true)]
    expressions: Vec<String>,
    #[command(flatten)]
    search: Search,
}

impl Run {
    pub fn execute(&self, console: &Console) -> Outcome {
        self.search.with_settings(console, |settings| {
            let options = LoadOptions { prints: self.expressions.clone(), ..self.search.load_options() };
            let spec = load(console, &self.files.spec, &options, settings)?;
            let cases = spec.cases(&self.files.read_input(console, &spec)?, settings)?;
            console.report(&spec.warnings_for(&cases));
            if let ([case], false) = (&cases[..], console.json) {
                return stream(case, console);
            }
            let work = |case: &Case| (case.instance.case, case.output());
            for_each_case(cases, work, |(case, (printed, outcome))| -> Result<(), Failure> {
                if !console.json {
                    console.lines(printed)?;
                } else if outcome.is_ok() {
                    let lines: Vec<&str> = printed.iter().flat_map(|text| text.split('\n')).collect();
                    console.line(json!({"case": case, "output": lines}))?;
                }
                Ok(outcome?)
            })?;
            Ok(Verdict::Answered)
        })
    }
}

/// Writes each line when it is printed, so that it waits for no later search, and a closed pipe ends a long loop.
fn stream(case: &Case, console: &Console) -> Outcome {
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
