//! `maze run`

use std::ops::ControlFlow;
use std::sync::OnceLock;

use clap::Args;
use serde_json::json;

use super::options::{Search, Subject, load};
use super::{Console, Failure, Outcome, Verdict};
use crate::engine::run::{Case, for_each_case};
use crate::language::check::LoadOptions;

/// Write exactly what a spec prints
#[derive(Args)]
#[command(after_help = "Example:\n  maze run ricochet.maze level.txt -e 'route()'")]
pub(super) struct Run {
    #[command(flatten)]
    subject: Subject,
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
            let spec = load(console, &self.subject.spec, &options, settings)?;
            let cases = spec.cases(&self.subject.read_input(console, &spec)?, settings)?;
            console.report(&spec.warnings_for(&cases));
            if let ([case], false) = (&cases[..], console.json) {
                return stream(case, console);
            }
            let flow = for_each_case(
                cases,
                |case| (case.instance.case, case.output()),
                |(case, (printed, outcome))| {
                    let written = match (console.json, &outcome) {
                        (true, Ok(())) => console.line(json!({"case": case, "output": printed.iter().flat_map(|text| text.split('\n')).collect::<Vec<&str>>()})),
                        (true, Err(_)) => Ok(()),
                        (false, _) => console.lines(printed),
                    };
                    written.and(outcome.map_err(Failure::from)).map_or_else(ControlFlow::Break, ControlFlow::Continue)
                },
            );
            flow.break_value().map_or(Ok(Verdict::Answered), Err)
        })
    }
}

/// Writes each line when it is printed, so that it waits for no later search, and a closed pipe ends a long loop.
fn stream(case: &Case, console: &Console) -> Outcome {
    let failure = OnceLock::new();
    let write = |lines: Vec<String>| console.lines(lines).map_err(|why| failure.set(why)).is_ok();
    let (printed, outcome) = case.output_to(Some(&write));
    failure.into_inner().map_or_else(|| console.lines(printed), Err)?;
    Ok(outcome.map(|()| Verdict::Answered)?)
}
