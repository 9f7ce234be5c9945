//! Runs a solution on one input, and decides whether it failed.

use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use super::process::{Ending, Execution, run};
use crate::diagnostic::{Code, Problem, Result, shorten};
use crate::tools::generate::Sample;

/// A solution may write this much, and four times the length of the right answer.
const SPARE_OUTPUT: usize = 16 << 20;
const CHECKER_TIME: Duration = Duration::from_secs(30);
/// With which a testlib checker says that it, or the jury's answer, is at fault.
const CHECKER_FAILED: i32 = 3;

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

    /// What the checker says against `output`, if it is wrong. With no checker, that is empty.
    fn objection(&self, sample: &Sample, output: &[u8]) -> Result<Option<String>> {
        if let Some(checker) = &self.checker {
            return run_checker(checker, sample, output);
        }
        let is_right = lines(&sample.answer).eq(lines(&String::from_utf8_lossy(output)));
        Ok(if is_right { None } else { Some(String::new()) })
    }
}

/// Without trailing spaces and trailing blank lines.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().map(str::trim_end)
}

/// What the checker says against `output`, if it does not accept it.
fn run_checker(checker: &[OsString], sample: &Sample, output: &[u8]) -> Result<Option<String>> {
    let folder = tempfile::tempdir().map_err(no_scratch_file)?;
    let mut command = checker.to_vec();
    for (name, contents) in
        [("input", sample.input.as_bytes()), ("output", output), ("answer", sample.answer.as_bytes())]
    {
        let path = folder.path().join(name);
        std::fs::write(&path, contents).map_err(no_scratch_file)?;
        command.push(path.into());
    }
    let execution = run(&command, None, CHECKER_TIME, SPARE_OUTPUT)
        .map_err(|error| cannot_start("the checker", &checker[0], &error))?;
    let said = shorten(String::from_utf8_lossy(&[execution.errors, execution.output].concat()).trim(), 1000);
    let trouble = match execution.ending {
        Ending::Interrupted => return Ok(None),
        Ending::Exited(status) if status.success() => return Ok(None),
        Ending::Exited(status) if status.code().is_some_and(|code| code != CHECKER_FAILED) => return Ok(Some(said)),
        Ending::Exited(status) => format!("ended with {status}"),
        Ending::TimedOut => format!("was still running after {} s", CHECKER_TIME.as_secs()),
        Ending::Flooded => "would not stop writing".to_owned(),
    };
    let said = if said.is_empty() { said } else { format!("{said}\n\n") };
    let problem = Problem::new(Code::Command, format!("the checker {trouble}")).help(
        "a checker exits with 0 to accept, with 1 or 2 to reject, and with 3 if it or the right answer is at fault",
    );
    Err(problem.note(format!("{said}The input was:\n{}", shorten(sample.input.trim_end(), 1000))))
}

fn no_scratch_file(error: io::Error) -> Problem {
    Problem::new(Code::File, format!("cannot write a temporary file: {error}"))
        .help("check `TMPDIR`, and that the disk has room")
}

fn cannot_start(what: &str, program: &OsString, error: &io::Error) -> Problem {
    let path = Path::new(program);
    let name = program.to_string_lossy();
    let help = match error.kind() {
        io::ErrorKind::NotFound if path.is_file() && path.components().count() == 1 => {
            format!("write `./{name}` for the file in this folder")
        }
        io::ErrorKind::NotFound if !path.exists() && name.contains(' ') => {
            "no shell is involved: give the program and each argument as words of their own".to_owned()
        }
        _ if path.is_file() => {
            format!("compile it, make it executable, or name its interpreter first, as in `python3 {name}`")
        }
        _ => Code::Command.hint().to_owned(),
    };
    Problem::new(Code::Command, format!("cannot start {what} `{name}`: {error}")).help(help)
}
