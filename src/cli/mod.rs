//! The `maze` command.

mod analyze;
mod cases;
mod check;
mod colour;
mod completions;
mod console;
mod draw;
mod examples;
mod files;
mod fmt;
mod generate;
mod graph;
mod lsp;
mod options;
mod play;
mod route_file;
mod run;
mod solve;
mod stats;
mod stress;
mod summary;
mod tally;
mod test;
mod verify;

use std::process::ExitCode;
use std::sync::OnceLock;

use clap::{Parser, Subcommand};

use crate::diagnostic::Error;
use crate::language::check::LoadOptions;
use crate::platform::{keep_free_memory, spare_addresses};
use crate::rule::{Rules, panics};
use console::{Console, Failure};

/// Describe a grid puzzle in a dozen lines and get exact answers, fast.
#[derive(Parser)]
#[command(name = "maze", version, arg_required_else_help = true)]
#[command(after_help = "Example:\n  maze examples ricochet > ricochet.maze\n  maze run ricochet.maze --example 1")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Write one JSON object a line: answers to standard output, errors and statistics to standard error
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Solve(solve::Solve),
    Draw(draw::Draw),
    Check(check::Check),
    Test(test::Test),
    Verify(verify::Verify),
    Analyze(analyze::Analyze),
    Graph(graph::Graph),
    Play(play::Play),
    Gen(generate::Generate),
    Stress(stress::Stress),
    Fmt(fmt::Fmt),
    Lsp(lsp::Lsp),
    Examples(examples::Examples),
    Completions(completions::Completions),
}

/// What a command found, from the best to the worst.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    #[default]
    Answered,
    CheckFailed,
    GaveUp,
    Failed,
}

impl Verdict {
    fn of(error: &Error) -> Self {
        if error.is_limit() { Self::GaveUp } else { Self::Failed }
    }

    fn status(self) -> u8 {
        match self {
            Self::Answered => 0,
            Self::CheckFailed => 1,
            Self::Failed => 2,
            Self::GaveUp => 3,
        }
    }
}

type CommandResult = Result<Verdict, Failure>;

/// Like the arguments, they belong to the process.
static RULES: OnceLock<Rules> = OnceLock::new();

/// What every command starts from when it loads a spec.
fn base_load_options() -> LoadOptions {
    LoadOptions { rules: RULES.get().cloned().unwrap_or_default().0, ..LoadOptions::default() }
}

/// Runs the `maze` command on the arguments of the process.
pub fn main() -> ExitCode {
    main_with(Rules::new())
}

/// Runs the `maze` command with rules written in Rust, which every spec that it loads may call. Call it once, as the
/// whole of `main`.
///
/// ```no_run
/// use mazelang::rule::{Piece, Rule, Rules, Stop, World};
///
/// struct GoHome;
///
/// impl Rule for GoHome {
///     type Arguments = Piece;
///
///     fn apply(&self, world: &mut World<'_, '_>, piece: Piece) -> Result<(), Stop> {
///         world.place(piece, world.corners()?.0)
///     }
/// }
///
/// fn main() -> std::process::ExitCode {
///     mazelang::cli::main_with(Rules::new().with("go_home", GoHome))
/// }
/// ```
pub fn main_with(rules: Rules) -> ExitCode {
    spare_addresses();
    keep_free_memory();
    RULES.get_or_init(|| rules);
    panics::report_only_once();
    let arguments = CommandLine::parse();
    let console = Console::new(arguments.json);
    let outcome = match arguments.command {
        Command::Run(command) => command.execute(&console),
        Command::Solve(command) => command.execute(&console),
        Command::Draw(command) => command.execute(&console),
        Command::Check(command) => command.execute(&console),
        Command::Test(command) => command.execute(&console),
        Command::Verify(command) => command.execute(&console),
        Command::Analyze(command) => command.execute(&console),
        Command::Graph(command) => command.execute(&console),
        Command::Play(command) => command.execute(&console),
        Command::Gen(command) => command.execute(&console),
        Command::Stress(command) => command.execute(&console),
        Command::Fmt(command) => command.execute(&console),
        Command::Lsp(command) => command.execute(&console),
        Command::Examples(command) => command.execute(&console),
        Command::Completions(command) => command.execute(&console),
    };
    console.finish(outcome)
}
