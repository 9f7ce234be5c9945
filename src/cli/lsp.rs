//! `maze lsp`

use std::io::{IsTerminal, stdin};

use clap::Args;

use super::{CommandResult, Console, Verdict, base_load_options};
use crate::diagnostic::{Code, Problem};

/// Serve an editor errors, hover, completion, definitions and formatting, over the Language Server Protocol
#[derive(Args)]
#[command(after_help = "Example, as the command in an editor's settings:\n  maze lsp")]
pub(super) struct Lsp {
    /// Talk over standard input and output, which is the only way; some editors pass this
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    pub fn execute(&self, console: &Console) -> CommandResult {
        if stdin().is_terminal() {
            console.remark("Waiting for an editor, which should start this command itself. Press Ctrl-C to leave.");
        }
        match crate::tools::lsp::serve(base_load_options()) {
            Ok(true) => Ok(Verdict::Answered),
            // The protocol asks for status 1 when the server ends without having been shut down.
            Ok(false) => Ok(Verdict::CheckFailed),
            Err(error) => Err(Problem::new(Code::Usage, format!("the talk with the editor broke off: {error}"))
                .help("`maze lsp` expects the Language Server Protocol on standard input")
                .into()),
        }
    }
}
