//! `maze run`

use std::ops::ControlFlow;

use clap::Args;
use serde_json::json;

use super::options::{Search, Subject, load};
use super::{Console, Failure, Outcome, Verdict};
use crate::check::LoadOptions;
use crate::run::for_each_case;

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
            let flow = for_each_case(
                cases,
                |case| (case.world.case, case.output()),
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
