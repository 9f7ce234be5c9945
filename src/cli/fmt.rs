//! `maze fmt`

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueHint};
use serde_json::json;

use super::console::END_OF_INPUT;
use super::files::write_whole;
use super::test::find_specs;
use super::{CommandResult, Console, Failure, Verdict};
use crate::diagnostic::{Code, Problem, read_limited};
use crate::limits;
use crate::tools::format::{SavedAs, format};

/// Lay specs out in the standard way, keeping their comments, boards and meaning
#[derive(Args)]
#[command(after_help = "Examples:\n  maze fmt ricochet.maze\n  maze fmt --check .")]
pub(super) struct Fmt {
    /// Specs, folders to look for them in, or - to go from standard input to standard output
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Change nothing: list the specs that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

const STANDARD_INPUT: &str = "-";

impl Fmt {
    pub fn execute(&self, console: &Console) -> CommandResult {
        // One bad spec does not keep the others from being formatted.
        let mut changes = false;
        let mut last_error = None;
        for path in self.specs()? {
            match self.format_spec(&path, console) {
                Ok(changed) => changes |= changed,
                Err(Failure::Error(error)) => {
                    if let Some(earlier) = last_error.replace(error) {
                        console.report(earlier.reports());
                    }
                }
                Err(Failure::ClosedPipe) => return Err(last_error.map_or(Failure::ClosedPipe, Failure::Error)),
            }
        }
        match last_error {
            Some(error) => Err(error.into()),
            None if self.check && changes => Ok(Verdict::CheckFailed),
            None => Ok(Verdict::Answered),
        }
    }

    fn specs(&self) -> Result<Vec<PathBuf>, Failure> {
        if self.paths.iter().any(|path| path == STANDARD_INPUT) {
            if self.paths.len() > 1 {
                return Err(Problem::new(Code::Usage, "`-` cannot be given together with other paths")
                    .help("format standard input with a command of its own")
                    .into());
            }
            return Ok(self.paths.clone());
        }
        let mut specs = Vec::new();
        let mut visited = HashSet::new();
        for path in &self.paths {
            find_specs(path, &mut specs, &mut visited)?;
        }
        if specs.is_empty() {
            return Err(Problem::new(Code::Usage, "there is no .maze file in these folders")
                .help("give a spec, or a folder that holds some")
                .into());
        }
        Ok(specs)
    }

    /// Whether formatting makes a difference.
    fn format_spec(&self, path: &Path, console: &Console) -> Result<bool, Failure> {
        let is_piped = path == STANDARD_INPUT;
        let name = if is_piped { "standard input".to_owned() } else { path.display().to_string() };
        let cannot = |verb: &str, error| Problem::new(Code::File, format!("cannot {verb} `{name}`: {error}"));
        if is_piped && io::stdin().is_terminal() {
            console.remark(format!("Waiting for a spec: paste it and press {END_OF_INPUT}."));
        }
        let old = if is_piped { read(io::stdin()) } else { open(path).and_then(read) };
        let old = old.map_err(|error| cannot("read", error))?;
        let source = Arc::new(read_limited(&name, &old[..], old.len() as u64, limits::SPEC_BYTES)?);
        let text = format(&source)?;
        let new = SavedAs::of(&old).encode(&text);
        if is_piped && !self.check {
            console.write(&new)?;
        } else if new != old {
            if self.check {
                console.note(Verdict::CheckFailed);
            } else {
                write_whole(path, &new)
                    .map_err(|error| cannot("write", error).help("check that you may write to it and to its folder"))?;
            }
            let line = first_difference(&source.text, &text);
            console.line(match (console.json, self.check) {
                (true, _) => json!({"file": name, "line": line, "written": !self.check}).to_string(),
                (false, true) => format!("{name}:{line}: not formatted"),
                (false, false) => format!("formatted {name}"),
            })?;
        }
        Ok(new != old)
    }
}

/// Counted from 1. It is 1 if only the kinds of line end differ.
fn first_difference(old: &str, new: &str) -> usize {
    let same = old.split_inclusive('\n').zip(new.split_inclusive('\n')).take_while(|(old, new)| old == new);
    if old == new { 1 } else { same.count() + 1 }
}

fn open(path: &Path) -> io::Result<File> {
    if path.is_file() { File::open(path) } else { Err(io::Error::other("it is not a plain file")) }
}

fn read(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limits::SPEC_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
