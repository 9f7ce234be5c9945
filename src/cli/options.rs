//! The options of every command that searches.

use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::console::END_OF_INPUT;
use super::{Console, Failure, stats};
use crate::diagnostic::{Code, Problem, count, read_limited};
use crate::engine::{EngineChoice, Input, Settings, Spec, Stats};
use crate::language::check::LoadOptions;
use crate::limits;
use crate::meter::Limits;
use crate::platform::Workers;

/// A spec, and where its input comes from.
#[derive(Args)]
pub(super) struct Files {
    /// The .maze file
    pub spec: PathBuf,
    /// The input: a file, or - for standard input, which is also the default
    pub input: Option<PathBuf>,
    /// Take the input from the spec's Nth example
    #[arg(long, value_name = "N", conflicts_with = "input")]
    pub example: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Search options")]
pub(super) struct Search {
    /// Replace a top-level `let`
    #[arg(long, value_name = "NAME=EXPR", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Let input exceed the ranges of its ints and sizes
    #[arg(long)]
    unchecked: bool,
    /// Stop a search that stores more states
    #[arg(long, value_name = "N", value_parser = whole_number)]
    max_states: Option<u64>,
    /// Stop at this much memory, such as 512M or 2G [default: three quarters of what the process may use]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_memory: Option<u64>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How many threads to use; no output depends on it [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
    /// Which engine answers
    #[arg(long, value_enum, default_value = "auto")]
    engine: Engine,
    /// Skip no states, by budgets or by lower bounds, which changes the time and never the answer
    #[arg(long)]
    no_prune: bool,
    /// Report states, times, the engine, the searches, and which budgets are pruned
    #[arg(long)]
    stats: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// Compile the moves when that pays
    Auto,
    /// Always compile, and fail rather than fall back
    Native,
    /// The plain evaluator and petgraph's algorithms, with no pruning
    Reference,
}

impl Search {
    pub fn load_options(&self) -> LoadOptions {
        LoadOptions { overrides: self.set.clone(), ..super::base_load_options() }
    }

    pub fn settings(&self, console: &Console) -> Settings {
        Settings {
            engine: match self.engine {
                Engine::Auto => EngineChoice::Auto,
                Engine::Native => EngineChoice::Native,
                Engine::Reference => EngineChoice::Reference,
            },
            prune: !self.no_prune,
            unchecked: self.unchecked,
            limits: Limits {
                states: self.max_states,
                memory: self.max_memory,
                time: self.timeout,
                progress: console.progress(),
            },
            workers: Arc::new(Workers::new(self.threads.map(|threads| threads as usize))),
            stats: Arc::new(if self.stats { Stats::reported() } else { Stats::default() }),
        }
    }

    /// Runs `work` with the settings, and then reports on it if `--stats` asks, however it ended.
    pub fn with_settings<T>(&self, console: &Console, work: impl FnOnce(&Settings) -> T) -> T {
        let settings = self.settings(console);
        let outcome = work(&settings);
        if self.stats {
            stats::report(console, &settings);
        }
        outcome
    }
}

/// Loads a spec, and shows its warnings.
pub(super) fn load(
    console: &Console,
    path: &Path,
    options: &LoadOptions,
    settings: &Settings,
) -> Result<Spec, Failure> {
    let spec = settings.stats.timed("load", || Spec::load(path, options))?;
    console.report(&spec.warnings);
    Ok(spec)
}

impl Files {
    pub fn read_input(&self, console: &Console, spec: &Spec) -> Result<Input, Failure> {
        let examples = &spec.program.examples;
        if let Some(number) = self.example {
            let missing = || {
                Problem::new(
                    Code::Usage,
                    format!("there is no example {number}: the spec has {}", count(examples.len(), "example")),
                )
                .help("examples are counted from 1")
            };
            return Ok(Input::of_example(examples.get(number.wrapping_sub(1)).ok_or_else(missing)?));
        }
        match self.input.as_deref().filter(|path| *path != Path::new("-")) {
            // A file that is named must exist, even if nothing is read from it.
            Some(path) => Ok(Input::read(path)?),
            None if spec.program.input.is_none() => Ok(Input::none()),
            None => {
                if stdin().is_terminal() {
                    let example = if examples.is_empty() { "" } else { ", or run again with --example 1" };
                    console.remark(format!("Waiting for input: paste it and press {END_OF_INPUT}{example}."));
                }
                read_standard_input()
            }
        }
    }
}

pub(super) fn read_standard_input() -> Result<Input, Failure> {
    Ok(Input::new(read_limited("standard input", stdin().lock(), 0, limits::INPUT_BYTES)?))
}

pub(super) fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write a name, `=` and a value, as in k=3")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn whole_number(text: &str) -> Result<u64, String> {
    text.replace('_', "").parse().map_err(|_| "write a whole number, such as 1000000".to_owned())
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| "write a number of seconds, such as 10 or 0.5".to_owned())
}

fn size(text: &str) -> Result<u64, String> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = text[number.len()..].to_ascii_uppercase();
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|prefix| [prefix.to_string(), format!("{prefix}B"), format!("{prefix}IB")].contains(&unit));
    let bytes = number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024f64.powi(power as i32));
    bytes
        .filter(|bytes| *bytes >= 1.0)
        .map(|bytes| bytes as u64)
        .ok_or_else(|| "write a size, such as 512M or 2G".to_owned())
}
