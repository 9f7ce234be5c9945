//! Answers go to standard output. Errors, warnings, progress and statistics go to standard error.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar};

use super::{CommandResult, Verdict, colour};
use crate::diagnostic::{Code, Error, Problem, Report, printable};
use crate::meter::{Observer, Progress};
use crate::tools::render::Look;

/// Why a command stopped early.
pub(super) enum Failure {
    Error(Error),
    /// Whoever was reading standard output has gone.
    ClosedPipe,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Error(problem.into())
    }
}

pub(super) struct Console {
    pub json: bool,
    output_is_terminal: bool,
    spinner: Arc<OnceLock<ProgressBar>>,
    worst_so_far: Mutex<Verdict>,
}

/// A search that takes less shows no progress.
const PATIENCE: Duration = Duration::from_millis(700);

pub(super) fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
        && understands_escapes()
}

/// On Windows this also turns them on, which old consoles cannot do.
fn understands_escapes() -> bool {
    #[cfg(windows)]
    return ratatui::crossterm::ansi_support::supports_ansi();
    #[cfg(not(windows))]
    true
}

/// What ends the text that is typed at a terminal.
pub(super) const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z, then Enter" } else { "Ctrl-D" };

impl Console {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            output_is_terminal: io::stdout().is_terminal(),
            spinner: Arc::default(),
            worst_so_far: Mutex::default(),
        }
    }

    /// Call it before writing a verdict out, so that it decides the exit status even if the reader has gone.
    pub fn note(&self, verdict: Verdict) {
        let mut worst = self.worst_so_far.lock().unwrap_or_else(PoisonError::into_inner);
        *worst = verdict.max(*worst);
    }

    /// Shows how far a long search has got, if standard error is a terminal.
    pub fn progress(&self) -> Option<Observer> {
        let (spinner, started) = (self.spinner.clone(), Instant::now());
        let show = move |progress: Progress| {
            let stored = progress.states();
            if progress.is_searching && started.elapsed() > PATIENCE {
                let proved = match progress.least_cost {
                    0 => String::new(),
                    cost => format!("cost at least {cost}, "),
                };
                let message =
                    format!("searching: {} states, {proved}{} s", HumanCount(stored), started.elapsed().as_secs());
                spinner.get_or_init(ProgressBar::new_spinner).set_message(message);
            }
            ControlFlow::Continue(())
        };
        (io::stderr().is_terminal() && !self.json).then(|| Arc::new(show) as Observer)
    }

    /// How drawings on standard output may look.
    pub fn look(&self) -> Look {
        let size = terminal_size::terminal_size_of(io::stdout());
        let width = size.map_or(Look::PLAIN.width, |(width, _)| usize::from(width.0).max(20));
        Look { paint: wants_colour(&io::stdout()).then_some(colour::paint), width, ..Look::PLAIN }
    }

    fn clear_of_progress<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.spinner.get() {
            Some(spinner) => spinner.suspend(write),
            None => write(),
        }
    }

    /// Writes `text` to standard output as it is, escape codes and all.
    pub fn write(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Failure> {
        let mut output = io::stdout().lock();
        self.clear_of_progress(|| output.write_all(text.as_ref()).and_then(|()| output.flush())).map_err(|error| {
            match error.kind() {
                io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
                _ => Problem::new(Code::File, format!("cannot write the output: {error}"))
                    .help("check where standard output goes")
                    .into(),
            }
        })
    }

    /// Writes lines that may hold a user's text, of which a terminal obeys nothing.
    pub fn lines(&self, lines: impl IntoIterator<Item = impl Display>) -> Result<(), Failure> {
        let mut text = String::new();
        for line in lines {
            writeln!(text, "{line}").expect("a string takes any text");
        }
        self.write(&if self.output_is_terminal { printable(&text) } else { text })
    }

    pub fn line(&self, line: impl Display) -> Result<(), Failure> {
        self.lines([line])
    }

    /// Writes a line to standard error. If that fails, there is nowhere left to say so.
    pub fn remark(&self, line: impl Display) {
        self.clear_of_progress(|| drop(writeln!(io::stderr(), "{line}")));
    }

    pub fn report<'a>(&self, reports: impl IntoIterator<Item = &'a Report>) {
        let width =
            || terminal_size::terminal_size_of(io::stderr()).map_or(120, |(width, _)| usize::from(width.0).max(40));
        for report in reports {
            if self.json {
                self.remark(report.to_json())
            } else {
                self.remark(report.draw(wants_colour(&io::stderr()), width()))
            }
        }
    }

    pub fn finish(self, outcome: CommandResult) -> ExitCode {
        if let Some(spinner) = self.spinner.get() {
            spinner.finish_and_clear();
        }
        let verdict = match outcome {
            Ok(verdict) => verdict,
            Err(Failure::ClosedPipe) => self.worst_so_far.into_inner().unwrap_or_else(PoisonError::into_inner),
            Err(Failure::Error(error)) => {
                self.report(error.reports());
                Verdict::of(&error)
            }
        };
        ExitCode::from(verdict.status())
    }
}
