//! The `maze` command.

mod check;
mod console;
mod options;
mod run;
mod stats;
mod test;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use console::{Console, Failure};

/// Describe a grid puzzle in a dozen lines and get exact answers, fast.
#[derive(Parser)]
#[command(name = "maze", version, arg_required_else_help = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Write one JSON object a line: answers to standard output, errors and statistics to standard error
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Test(test::Test),
}

/// What a command that ran to its end found.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Answered,
    CheckFailed,
}

type Outcome = Result<Verdict, Failure>;

/// Runs the `maze` command on the arguments of the process.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let console = Console::new(arguments.json);
    let outcome = match arguments.command {
        Command::Run(command) => command.execute(&console),
        Command::Check(command) => command.execute(&console),
        Command::Test(command) => command.execute(&console),
    };
    console.finish(outcome)
}
