//! `maze test`

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::options::Search;
use super::{CommandResult, Console, Failure, Verdict};
use crate::diagnostic::{Code, Error, Problem, difference, printable};
use crate::engine::{Input, Settings, Spec};
use crate::language::check::read_file;
use crate::limits;

/// Run each spec's examples, and for foo.maze each NAME.in and NAME.out in the folder foo beside it
#[derive(Args)]
#[command(after_help = "Example:\n  maze test examples")]
pub(super) struct Test {
    /// Specs, or folders to look for them in
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    search: Search,
}

struct Tally<'a> {
    console: &'a Console,
    passed: usize,
    failed: usize,
}

impl Test {
    pub fn execute(&self, console: &Console) -> CommandResult {
        let (mut specs, mut visited) = (Vec::new(), HashSet::new());
        for path in &self.paths {
            find_specs(path, &mut specs, &mut visited)?;
        }
        if specs.is_empty() {
            return Err(Problem::new(Code::Usage, "there is no .maze file in these folders")
                .help("give a spec, or a folder that holds some")
                .into());
        }
        let mut tally = Tally { console, passed: 0, failed: 0 };
        self.search.with_settings(console, |settings| -> Result<(), Failure> {
            for path in &specs {
                self.test_spec(path, settings, &mut tally)?;
            }
            Ok(())
        })?;
        let Tally { passed, failed, .. } = tally;
        if console.json {
            console.line(json!({"passed": passed, "failed": failed}))?
        } else {
            console.line(format!("{passed} passed, {failed} failed"))?
        }
        Ok(if failed == 0 { Verdict::Answered } else { Verdict::CheckFailed })
    }

    fn test_spec(&self, path: &Path, settings: &Settings, tally: &mut Tally<'_>) -> Result<(), Failure> {
        let spec = match Spec::load(path, &self.search.load_options()) {
            Ok(spec) => spec,
            Err(error) => return tally.record(&path.display().to_string(), Err(error)),
        };
        for (index, example) in spec.program.examples.iter().enumerate() {
            let outcome = spec
                .output(&Input::of_example(example), settings)
                .map(|output| difference(&example.output.text, &output.join("\n")));
            tally.record(&format!("{}, example {}", path.display(), index + 1), outcome)?;
        }
        let folder = path.with_extension("");
        let inputs = if folder.is_dir() { entries(&folder)? } else { Vec::new() };
        for input in inputs.iter().filter(|input| input.extension().is_some_and(|extension| extension == "in")) {
            let outcome = read_file(&input.with_extension("out"), limits::INPUT_BYTES).and_then(|expected| {
                Ok(difference(&expected.text, &spec.output(&Input::read(input)?, settings)?.join("\n")))
            });
            tally.record(&input.display().to_string(), outcome)?;
        }
        Ok(())
    }
}

impl Tally<'_> {
    /// `outcome` holds the difference, if there is one.
    fn record(&mut self, name: &str, outcome: Result<Option<String>, Error>) -> Result<(), Failure> {
        let reason = match &outcome {
            Ok(None) => {
                self.passed += 1;
                return Ok(());
            }
            Ok(Some(difference)) => difference.clone(),
            Err(error) => error.to_string(),
        };
        self.failed += 1;
        self.console.note(Verdict::CheckFailed);
        if self.console.json {
            self.console.line(json!({"test": name, "failure": reason}))?
        } else {
            self.console.line(printable(&format!("FAILED {name}: {reason}")))?
        }
        if let Err(error) = outcome {
            self.console.report(error.reports());
        }
        Ok(())
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>, Problem> {
    let listed = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<PathBuf>>>());
    let mut paths =
        listed.map_err(|error| Problem::new(Code::File, format!("cannot read `{}`: {error}", folder.display())))?;
    paths.sort();
    Ok(paths)
}

/// `visited` keeps a link to a folder from leading round in a circle.
pub(super) fn find_specs(path: &Path, specs: &mut Vec<PathBuf>, visited: &mut HashSet<PathBuf>) -> Result<(), Problem> {
    let real = fs::canonicalize(path)
        .map_err(|error| Problem::new(Code::File, format!("cannot read `{}`: {error}", path.display())))?;
    if !visited.insert(real) {
        return Ok(());
    }
    if !path.is_dir() {
        specs.push(path.to_owned());
        return Ok(());
    }
    let is_hidden = |entry: &Path| entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let wanted = |entry: &&PathBuf| {
        !is_hidden(entry) && (entry.is_dir() || entry.extension().is_some_and(|extension| extension == "maze"))
    };
    for entry in entries(path)?.iter().filter(wanted) {
        find_specs(entry, specs, visited)?;
    }
    Ok(())
}
