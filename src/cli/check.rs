//! `maze check`

use clap::Args;

use super::cases::{Chosen, Handled, Reply, Sequence};
use super::options::{Search, load};
use super::{CommandResult, Console, Verdict};
use crate::engine::Input;

/// Report errors and warnings, in the input too if one is given, and search nothing
#[derive(Args)]
#[command(after_help = "Example:\n  maze check ricochet.maze level.txt")]
pub(super) struct Check {
    #[command(flatten)]
    chosen: Chosen,
    #[command(flatten)]
    sequence: Sequence,
    #[command(flatten)]
    search: Search,
}

impl Check {
    pub fn execute(&self, console: &Console) -> CommandResult {
        self.search.with_settings(console, |settings| {
            let files = &self.chosen.files;
            let spec = load(console, &files.spec, &self.search.load_options(), settings)?;
            let input = match (&files.input, files.example, &spec.program.input) {
                (None, None, Some(_)) => return Ok(Verdict::Answered),
                (None, None, None) => Input::none(),
                _ => files.read_input(console, &spec)?,
            };
            let cases = self.chosen.cases_of(console, &spec, &input, settings)?;
            self.sequence.answer_each(console, cases, |case, _| {
                let verdict = case.validate().map(|()| Verdict::Answered).map_err(|problem| case.error(problem));
                Ok(Handled { verdict, ..Reply::Nothing.into() })
            })
        })
    }
}
