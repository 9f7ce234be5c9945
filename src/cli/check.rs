//! `maze check`

use clap::Args;

use super::options::{Files, Search, load};
use super::{Console, Outcome, Verdict};
use crate::engine::Input;

/// Report errors and warnings, in the input too if one is given, and search nothing
#[derive(Args)]
#[command(after_help = "Example:\n  maze check ricochet.maze level.txt")]
pub(super) struct Check {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    search: Search,
}

impl Check {
    pub fn execute(&self, console: &Console) -> Outcome {
        self.search.with_settings(console, |settings| {
            let spec = load(console, &self.files.spec, &self.search.load_options(), settings)?;
            let input = match (&self.files.input, self.files.example, &spec.program.input) {
                (None, None, Some(_)) => return Ok(Verdict::Answered),
                (None, None, None) => Input::none(),
                _ => self.files.read_input(console, &spec)?,
            };
            let cases = spec.cases(&input, settings)?;
            console.report(&spec.warnings_for(&cases));
            for case in cases {
                case.validate().map_err(|problem| case.error(problem))?;
            }
            Ok(Verdict::Answered)
        })
    }
}
