//! Asks a checker about an output, and tells its rejections from its own failures.

use std::ffi::{OsStr, OsString};
use std::process::ExitStatus;
use std::time::Duration;

use super::launch::{cannot_start, no_scratch_file};
use super::process::{Ending, Execution, run};
use crate::diagnostic::{Code, Problem, Result, shorten};
use crate::tools::generate::Sample;

const TIME_LIMIT: Duration = Duration::from_secs(30);
const MOST_OUTPUT: usize = 16 << 20;
/// What Python, Java and Rust write when nothing catches an error.
const CRASH_REPORTS: [&str; 4] = ["Traceback (most recent call", "SyntaxError", "Exception in thread", "panicked at"];

/// What the checker says against `output`, if it does not accept it.
pub(super) fn objection(checker: &[OsString], sample: &Sample, output: &[u8]) -> Result<Option<String>> {
    let execution = run_checker(checker, sample, output)?;
    let trouble = match execution.ending {
        Ending::Interrupted => return Ok(None),
        Ending::Exited(status) if status.success() => return Ok(None),
        Ending::Exited(status) if !is_rejection(status) => format!("ended with {status}"),
        Ending::Exited(status) if is_broken(checker, sample, &execution)? => {
            format!("could not start or crashed ({status}), and does so on the spec's own answer too")
        }
        Ending::Exited(_) => return Ok(Some(words_of(&execution))),
        Ending::TimedOut => format!("was still running after {} s", TIME_LIMIT.as_secs()),
        Ending::Flooded => "would not stop writing".to_owned(),
    };
    let said = words_of(&execution);
    let said = if said.is_empty() { said } else { format!("{said}\n\n") };
    let problem = Problem::new(Code::Command, format!("the checker {trouble}")).help(
        "a checker exits with 0 to accept, with 1 or 2 to reject, and with 3 if it or the right answer is at fault",
    );
    Err(problem.note(format!("{said}The input was:\n{}", shorten(sample.input.trim_end(), 1000))))
}

fn run_checker(checker: &[OsString], sample: &Sample, output: &[u8]) -> Result<Execution> {
    let folder = tempfile::tempdir().map_err(no_scratch_file)?;
    let mut command = checker.to_vec();
    for (name, contents) in
        [("input", sample.input.as_bytes()), ("output", output), ("answer", sample.answer.as_bytes())]
    {
        let path = folder.path().join(name);
        std::fs::write(&path, contents).map_err(no_scratch_file)?;
        command.push(path.into());
    }
    run(&command, None, TIME_LIMIT, MOST_OUTPUT).map_err(|error| cannot_start("the checker", &checker[0], &error))
}

fn words_of(execution: &Execution) -> String {
    shorten(String::from_utf8_lossy(&[&*execution.errors, &*execution.output].concat()).trim(), 1000)
}

fn is_rejection(status: ExitStatus) -> bool {
    status.code().is_some_and(|code| code != 0 && !is_failure_code(code))
}

fn is_failure_code(code: i32) -> bool {
    match code.cast_unsigned() {
        // testlib's "the checker or the jury is at fault", and `abort` on Windows.
        3 => true,
        // From sh, and from cmd.exe: a command could not be found or run.
        126 | 127 | 9009 => true,
        // From sh: a signal ended a command.
        129..=159 => true,
        // Windows ends a program that crashes with the code of the exception. `exit(-1)` is above these.
        0x4000_0015 | 0x8000_0000..0xf000_0000 => true,
        _ => false,
    }
}

/// An interpreter whose script is missing or crashes exits with 1 or 2, as a rejection does. That the checker rejects
/// the spec's answer proves nothing alone, since that may be only the cost that a route must have.
fn is_broken(checker: &[OsString], sample: &Sample, rejection: &Execution) -> Result<bool> {
    if !reports_a_crash(checker, rejection) {
        return Ok(false);
    }
    let control = run_checker(checker, sample, sample.answer.as_bytes())?;
    Ok(control.ending == rejection.ending && reports_a_crash(checker, &control))
}

/// Whether its standard error has a stack trace, or names the checker's script as an interpreter's errors do.
fn reports_a_crash(checker: &[OsString], execution: &Execution) -> bool {
    let errors = String::from_utf8_lossy(&execution.errors);
    // A compiled checker may well sign its rejections, but its name has no extension or `.exe`.
    let is_script = |name: &String| name.contains('.') && !name.ends_with(".exe");
    let program = Some(file_name(&checker[0])).filter(is_script);
    let arguments = checker[1..].iter().map(|word| file_name(word));
    let mut names =
        arguments.filter(|name| name.contains(char::is_alphabetic) && !name.starts_with('-')).chain(program);
    CRASH_REPORTS.iter().any(|report| errors.contains(report)) || names.any(|name| mentions(&errors, &name))
}

fn file_name(word: &OsStr) -> String {
    word.to_string_lossy().rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
}

fn mentions(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(start, _)| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + name.len()..].starts_with(char::is_alphanumeric)
    })
}

#[cfg(test)]
mod tests {
    use super::is_failure_code;

    #[test]
    fn a_crash_on_windows_is_no_rejection() {
        let access_violation_stack_overflow_and_uncaught_exception = [0xc000_0005_u32, 0xc000_00fd, 0xe06d_7363];
        for code in access_violation_stack_overflow_and_uncaught_exception {
            assert!(is_failure_code(code.cast_signed()));
        }
        for code in [1, 2, 4, 7, 43, 255, -1] {
            assert!(!is_failure_code(code));
        }
    }
}
