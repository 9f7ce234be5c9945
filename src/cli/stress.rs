//! `maze stress`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use indicatif::ProgressStyle;
use serde_json::json;

use super::generate::{Inputs, expect_answers, make_folder, progress_bar, save};
use super::options::{Search, load, seconds};
use super::{CommandResult, Console, Failure, Verdict};
use crate::diagnostic::{Code, Error, Problem, Source, count, difference, printable, shorten};
use crate::engine::{Input, Settings, Spec};
use crate::meter::Limits;
use crate::tools::generate::Generator;
use crate::tools::stress::{self, Counterexample, Referee, Symptom, TestResult, Tester};

/// Find a smallest input on which a program disagrees with the spec
#[derive(Args)]
#[command(after_help = "Examples:
  maze stress ricochet.maze -- ./solution
  maze stress escape.maze --checker ./check --runs 5000 -- python3 solution.py")]
pub(super) struct Stress {
    /// The .maze file
    spec: PathBuf,
    /// The solution and its arguments, run with no shell; it reads standard input and writes standard output
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    #[command(flatten)]
    inputs: Inputs,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
    /// How long the solution may take on one input
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = time_limit)]
    time_limit: Duration,
    /// Judge answers by running `COMMAND input output answer`, which exits with 0 to accept, as in testlib
    #[arg(long, value_name = "COMMAND")]
    checker: Option<String>,
    /// Where a failure is saved as fail.in, fail.out (the right answer) and fail.got
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    #[command(flatten)]
    search: Search,
}

/// How much of an input or an output is shown; the files hold the rest.
const SHOWN_LINES: usize = 40;
const SHOWN_COLUMNS: usize = 200;
const SHOWN_ROUTES: usize = 3;
const ROUTE_STATES: u64 = 20_000_000;
/// How much is saved of an output that would not stop.
const SAVED_FLOOD: usize = 1 << 16;

impl Stress {
    pub fn execute(&self, console: &Console) -> CommandResult {
        let outcome = self.search.with_settings(console, |settings| self.test(console, settings));
        if stress::is_interrupted() {
            if !console.json {
                console.remark("Interrupted.");
            }
            stress::exit_as_interrupted();
        }
        outcome
    }

    fn test(&self, console: &Console, settings: &Settings) -> CommandResult {
        let spec = load(console, &self.spec, &self.search.load_options(), settings)?;
        let TestResult { passed, counterexample } =
            self.find(console, &spec, settings).map_err(|problem| Error::new(&spec.program.sources, [problem]))?;
        let Some(found) = counterexample else {
            if console.json {
                console.line(json!({"passed": passed, "failure": null}))?;
            } else {
                console.line(format!("{passed} passed, 0 failed"))?;
            }
            return Ok(Verdict::Answered);
        };
        console.note(Verdict::CheckFailed);
        // It is shown even if it cannot be saved, and saved even if it cannot be shown.
        let saved = self.save(&found);
        let shown = self.show(console, &spec, settings, passed, &found);
        saved?;
        shown?;
        self.say_where_saved(console)?;
        Ok(Verdict::CheckFailed)
    }

    fn find(&self, console: &Console, spec: &Spec, settings: &Settings) -> Result<TestResult, Problem> {
        let generator = Generator::new(spec, settings, &self.inputs.options())?.cancelled_when(stress::is_interrupted);
        console.report(Error::new(&spec.program.sources, generator.warnings()).reports());
        expect_answers(spec)?;
        let checker = self.checker.as_deref().map(words).transpose()?;
        make_folder(&self.out)?;
        stress::watch_for_interrupts();
        let referee = Referee { solution: self.command.clone(), checker, time_limit: self.time_limit };
        let bar = progress_bar(console, self.runs, "testing");
        let report = |passed| bar.set_position(passed);
        let result = Tester { generator: &generator, referee: &referee, runs: self.runs, report: &report }.run()?;
        drop(bar);
        let Some(found) = result.counterexample else { return Ok(result) };
        // Now it outlasts even a kill. An error in saving or showing comes again after shrinking, and is reported then.
        let _ = self.save(&found);
        let _ = self.announce(console, result.passed, found.symptom);
        Ok(TestResult { counterexample: Some(shrink(console, &generator, &referee, found)), ..result })
    }

    fn announce(&self, console: &Console, passed: u64, symptom: Symptom) -> Result<(), Failure> {
        if console.json {
            console.remark(json!({"shrinking": kind_of(symptom), "passed": passed}));
            return Ok(());
        }
        let headline = match symptom {
            Symptom::WrongAnswer => "Wrong answer".to_owned(),
            Symptom::Crash(status) => format!("Crash ({status})"),
            Symptom::TimeOut => format!("Time-out (over {} s)", self.time_limit.as_secs_f64()),
            Symptom::Flood => "Endless output".to_owned(),
        };
        let shown =
            console.line(format!("{headline} on run {} of {}, with seed {}.", passed + 1, self.runs, self.inputs.seed));
        console.remark("Found a failure; shrinking it. Ctrl-C shows the smallest input so far.");
        shown
    }

    fn save(&self, found: &Counterexample) -> Result<(), Problem> {
        save(&self.out.join("fail.in"), found.sample.input.as_bytes())?;
        save(&self.out.join("fail.out"), found.sample.answer.as_bytes())?;
        save(&self.out.join("fail.got"), kept_output(found))
    }

    fn say_where_saved(&self, console: &Console) -> Result<(), Failure> {
        if console.json {
            return Ok(());
        }
        let place = if self.out == Path::new(".") { String::new() } else { format!(" in {}", self.out.display()) };
        console.line(format!("\nSaved as fail.in, fail.out and fail.got{place}."))
    }

    fn show(
        &self,
        console: &Console,
        spec: &Spec,
        settings: &Settings,
        passed: u64,
        found: &Counterexample,
    ) -> Result<(), Failure> {
        let sample = &found.sample;
        let got = String::from_utf8_lossy(kept_output(found));
        if console.json {
            let (input, expected) = (&sample.input, &sample.answer);
            return console.line(json!({
                "passed": passed, "failure": kind_of(found.symptom), "input": input, "expected": expected, "got": got,
                "stderr": found.errors, "checker": self.checker.as_ref().map(|_| &found.remark),
            }));
        }
        console.lines(section("Smallest input found", &sample.input))?;
        console.lines(section("Expected", &sample.answer))?;
        console.lines(section("Got", &got))?;
        if found.symptom == Symptom::WrongAnswer && self.checker.is_none() && !is_shown_whole(&sample.answer) {
            let difference = difference(&sample.answer, &got).unwrap_or_default();
            console.lines(section("First difference", &difference))?;
        }
        for (title, text) in [("The checker says", &found.remark), ("Its standard error", &found.errors)] {
            let lines: Vec<&str> = text.lines().collect();
            if !lines.is_empty() {
                console.lines(section(title, &lines[lines.len().saturating_sub(SHOWN_LINES / 2)..].join("\n")))?;
            }
        }
        show_routes(console, spec, settings, &sample.input)
    }
}

fn shrink(console: &Console, generator: &Generator<'_>, referee: &Referee, found: Counterexample) -> Counterexample {
    let spinner = progress_bar(console, 0, "shrinking").with_style(ProgressStyle::default_spinner());
    let report =
        |runs, bytes| spinner.set_message(format!("shrinking: {} after {}", count(bytes, "byte"), count(runs, "run")));
    let (smallest, obstacle) = stress::shrink(generator, referee, found, &report);
    drop(spinner);
    match obstacle.filter(|_| !stress::is_interrupted()) {
        Some(problem) if console.json => console.remark(json!({"shrinking_stopped": problem.message})),
        Some(problem) => {
            let note = problem.note.as_ref().map_or(String::new(), |note| format!("\n{note}"));
            console.remark(printable(&format!("Shrinking stopped early: {}.{note}", problem.message)));
        }
        None => {}
    }
    smallest
}

fn kind_of(symptom: Symptom) -> &'static str {
    match symptom {
        Symptom::WrongAnswer => "wrong_answer",
        Symptom::Crash(_) => "crash",
        Symptom::TimeOut => "time_out",
        Symptom::Flood => "flood",
    }
}

/// A route that is too much to find is left out: the failure stands without it.
fn show_routes(console: &Console, spec: &Spec, settings: &Settings, input: &str) -> Result<(), Failure> {
    let limits =
        Limits { states: settings.limits.states.or(Some(ROUTE_STATES)), progress: None, ..settings.limits.clone() };
    let input = Input::new(Source::new("fail.in", input));
    let cases = spec.cases(&input, &Settings { limits, ..settings.clone() }).unwrap_or_default();
    for case in cases.iter().take(SHOWN_ROUTES) {
        if let Ok(Some(route)) = stress::right_route(case, console.look()) {
            let of_case = if cases.len() > 1 { format!(" of case {}", case.instance.case) } else { String::new() };
            console.write(&format!("\nThe right route{of_case}:\n{route}"))?;
        }
    }
    Ok(())
}

fn kept_output(found: &Counterexample) -> &[u8] {
    let most = if found.symptom == Symptom::Flood { SAVED_FLOOD } else { usize::MAX };
    &found.output[..found.output.len().min(most)]
}

fn is_shown_whole(text: &str) -> bool {
    text.lines().count() <= SHOWN_LINES && text.lines().all(|line| line.chars().count() <= SHOWN_COLUMNS)
}

fn section(title: &str, text: &str) -> Vec<String> {
    let mut lines = vec![String::new(), format!("{title}:")];
    lines.extend(text.lines().take(SHOWN_LINES).map(|line| printable(&shorten(line, SHOWN_COLUMNS))));
    match text.lines().count() {
        0 => lines.push("(nothing)".to_owned()),
        1..=SHOWN_LINES => {}
        all => lines.push(format!("(and {})", count(all - SHOWN_LINES, "more line"))),
    }
    lines
}

fn words(command: &str) -> Result<Vec<OsString>, Problem> {
    stress::split_command(command).ok_or_else(|| {
        Problem::new(Code::Usage, "`--checker` is empty, or has a quote that is never closed")
            .help("write it as in --checker \"python3 check.py\"")
    })
}

fn time_limit(text: &str) -> Result<Duration, String> {
    let limit = seconds(text)?;
    if limit.is_zero() { Err("write more than 0 seconds".to_owned()) } else { Ok(limit) }
}
