//! `maze completions`

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{CommandLine, CommandResult, Console, Verdict, examples};

/// Print a script that makes a shell complete commands and options
#[derive(Args)]
#[command(after_help = "Examples:
  maze completions bash > ~/.local/share/bash-completion/completions/maze
  maze completions fish > ~/.config/fish/completions/maze.fish")]
pub(super) struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn execute(&self, console: &Console) -> CommandResult {
        // The command itself takes any name, so that it can say what was probably meant.
        let mut command = CommandLine::command().mut_subcommand("examples", |command| {
            command.mut_arg("name", |name| name.value_parser(PossibleValuesParser::new(examples::names())))
        });
        // A program that adds rules of its own has a name of its own.
        let program = std::env::args_os().next().map(PathBuf::from).unwrap_or_default();
        let name = program.file_stem().map_or("maze".into(), |name| name.to_string_lossy());
        // Written straight to a closed pipe, it would panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        console.write(&script)?;
        Ok(Verdict::Answered)
    }
}
