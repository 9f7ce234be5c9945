//! Runs a solution on one input, and decides whether it failed.

use std::ffi::OsString;
use std::io::{Seek, Write};
use std::process::ExitStatus;
use std::time::Duration;

use super::checker;
use super::launch::{cannot_start, no_scratch_file};
use super::process::{Ending, Execution, run};
use crate::diagnostic::Result;
use crate::tools::generate::Sample;

/// A solution may write this much, and four times the length of the right answer.
const SPARE_OUTPUT: usize = 16 << 20;

pub(crate) struct Referee {
    /// A program and its arguments, as is `checker`.
    pub solution: Vec<OsString>,
    pub checker: Option<Vec<OsString>>,
    pub time_limit: Duration,
}

/// Two runs fail the same way if these are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symptom {
    WrongAnswer,
    Crash(ExitStatus),
    TimeOut,
    Flood,
}

pub(crate) struct Counterexample {
    pub symptom: Symptom,
    pub sample: Sample,
    pub output: Vec<u8>,
    /// The end of the solution's standard error.
    pub errors: String,
    /// What the checker said.
    pub remark: String,
}

impl Referee {
    /// `None` if the solution passed, or was interrupted.
    pub fn judge(&self, sample: Sample) -> Result<Option<Counterexample>> {
        let mut input = tempfile::tempfile().map_err(no_scratch_file)?;
        input.write_all(sample.input.as_bytes()).map_err(no_scratch_file)?;
        input.rewind().map_err(no_scratch_file)?;
        let execution = run(&self.solution, Some(input), self.time_limit, SPARE_OUTPUT + 4 * sample.answer.len());
        let Execution { ending, output, errors } =
            execution.map_err(|error| cannot_start("the solution", &self.solution[0], &error))?;
        let mut remark = String::new();
        let symptom = match ending {
            Ending::Interrupted => return Ok(None),
            Ending::TimedOut => Symptom::TimeOut,
            Ending::Flooded => Symptom::Flood,
            Ending::Exited(status) if !status.success() => Symptom::Crash(status),
            Ending::Exited(_) => {
                let Some(objection) = self.objection(&sample, &output)? else { return Ok(None) };
                remark = objection;
                Symptom::WrongAnswer
            }
        };
        let errors = String::from_utf8_lossy(&errors).into_owned();
        Ok(Some(Counterexample { symptom, sample, output, errors, remark }))
    }

    /// A time-out may be the machine's fault, so it counts only if it happens again. Call this while nothing else runs.
    pub fn confirm(&self, found: Counterexample) -> Result<Option<Counterexample>> {
        if found.symptom == Symptom::TimeOut { self.judge(found.sample) } else { Ok(Some(found)) }
    }

    /// What the checker says against `output`, if it is wrong. With no checker, that is empty.
    fn objection(&self, sample: &Sample, output: &[u8]) -> Result<Option<String>> {
        if let Some(command) = &self.checker {
            return checker::objection(command, sample, output);
        }
        let is_right = lines(&sample.answer).eq(lines(&String::from_utf8_lossy(output)));
        Ok(if is_right { None } else { Some(String::new()) })
    }
}

/// Without trailing spaces and trailing blank lines.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().map(str::trim_end)
}
