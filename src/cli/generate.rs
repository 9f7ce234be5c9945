//! `maze gen`

use std::collections::HashSet;
use std::hash::BuildHasher;
use std::io::{IsTerminal, stderr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::files::write_whole;
use super::options::{Search, assignment, load, read_standard_input, seconds};
use super::{CommandResult, Console, Failure, Verdict};
use crate::diagnostic::{Code, Error, FileId, Problem, Sources, Span, count};
use crate::engine::{Input, Settings, Spec};
use crate::language::check::LoadOptions;
use crate::language::value::Value;
use crate::tools::generate::{Deadline, Format, Generator, GeneratorOptions, Sample, SizeClass, SketchText};

/// Make random inputs from a spec's input block, or search for puzzles to order
#[derive(Args)]
#[command(after_help = "Examples:
  maze gen ricochet.maze --count 20 --out ricochet
  maze gen sokoban.maze --from sketch.txt --maximize 'shortest()'
  maze gen ricochet.maze --fix rows=8 --fix cols=8 --where 'ways(best: true) == 1' --maximize 'shortest()' --search-time 10")]
pub(super) struct Generate {
    /// The .maze file
    spec: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
    /// How many inputs to make
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Write each input and its answer to DIR/N.in and DIR/N.out, rather than the inputs to standard output
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Start from a sketch: an input whose tiles and values stay, but for each `?`; - is standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// What marks a free tile or value in the sketch
    #[arg(long, value_name = "CHARACTER", default_value = "?", requires = "from", value_parser = free_mark)]
    free: char,
    /// Make any input that the spec takes, however unlike its examples
    #[arg(long)]
    ignore_examples: bool,
    /// Give only cases for which this holds
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    wanted: Option<String>,
    /// Search for the case on which this int is greatest
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    maximize: Option<String>,
    /// How long to search, for all the inputs together [default: a fixed amount of work, some seconds an input]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    search_time: Option<Duration>,
    #[command(flatten)]
    search: Search,
}

/// The options that say which inputs are made.
#[derive(Args)]
pub(super) struct Inputs {
    /// The same seed gives the same inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// How large the inputs are [default: a mixture, and for `gen` mostly like the spec's examples]
    #[arg(long, value_enum)]
    size: Option<SizeName>,
    /// Fix an input, `rows`, `cols` or `cases` to a value or a range, as in k=3 or rows=4..6; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    fix: Vec<(String, String)>,
    /// How the inputs are written
    #[arg(long, value_enum, default_value = "judge")]
    format: FormatName,
}

#[derive(Clone, Copy, ValueEnum)]
enum SizeName {
    /// Small boards and small numbers, to work through by hand
    Small,
    /// At the limits of the input block
    Max,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    /// Words with spaces between, and a board as its rows
    Judge,
    /// A JSON value on each line
    Json,
}

impl Inputs {
    /// For inputs of every kind that the spec takes, however unlike its examples.
    pub fn options(&self) -> GeneratorOptions<'_> {
        let size = match self.size {
            None => SizeClass::Mixed,
            Some(SizeName::Small) => SizeClass::Small,
            Some(SizeName::Max) => SizeClass::Max,
        };
        let format = match self.format {
            FormatName::Judge => Format::Judge,
            FormatName::Json => Format::Json,
        };
        GeneratorOptions { seed: self.seed, size, format, fixes: &self.fix, wanted: None, sketch: None, learns: false }
    }
}

/// How often an input that repeats an earlier one is drawn again.
const REDRAWS: u64 = 8;

impl Generate {
    pub fn execute(&self, console: &Console) -> CommandResult {
        self.search.with_settings(console, |settings| {
            let extras = [("--where", &self.wanted), ("--maximize", &self.maximize)];
            let extras = extras.into_iter().filter_map(|(name, text)| Some((name.to_owned(), text.clone()?))).collect();
            let spec = load(console, &self.spec, &LoadOptions { extras, ..self.search.load_options() }, settings)?;
            let sketch = self.read_sketch()?;
            let sources = spec.program.sources.with_input(sketch.source.clone());
            match self.generate(console, &spec, settings, &sketch, &sources) {
                Ok(()) => Ok(Verdict::Answered),
                Err(GenerateError::Output(failure)) => Err(failure),
                Err(GenerateError::Spec(problem)) if problem.code == Code::NoInput => {
                    console.report(Error::new(&sources, [problem]).reports());
                    Ok(Verdict::CheckFailed)
                }
                Err(GenerateError::Spec(problem)) => Err(Error::new(&sources, [problem]).into()),
            }
        })
    }

    fn read_sketch(&self) -> Result<Input, Failure> {
        match &self.from {
            None => Ok(Input::none()),
            Some(path) if path == Path::new("-") => read_standard_input(),
            Some(path) => Ok(Input::read(path)?),
        }
    }

    /// `sources` are those of the spec and the sketch.
    fn generate(
        &self,
        console: &Console,
        spec: &Spec,
        settings: &Settings,
        sketch: &Input,
        sources: &Sources,
    ) -> Result<(), GenerateError> {
        let extras = &spec.program.extras;
        let options = GeneratorOptions {
            wanted: extras.first().filter(|_| self.wanted.is_some()),
            sketch: self.from.is_some().then(|| SketchText { text: &sketch.source.text, mark: self.free }),
            learns: !self.ignore_examples,
            ..self.inputs.options()
        };
        let generator = Generator::new(spec, settings, &options)?;
        console.report(Error::new(sources, generator.warnings()).reports());
        if let Some(folder) = &self.out {
            expect_answers(spec)?;
            make_folder(folder)?;
        }
        let deadline = self.search_time.map(Deadline::after);
        let bar = progress_bar(console, self.count, "generating");
        let (mut eased, mut unlike) = (0, 0);
        let mut deliver = |number: u64, sample: &Sample, score: Option<Value>| {
            eased += usize::from(sample.is_eased);
            unlike += usize::from(sample.is_unlike);
            bar.inc(1);
            bar.suspend(|| self.deliver(console, number, sample, score))
        };
        if let Some(score) = extras.last().filter(|_| self.maximize.is_some()) {
            for number in 0..self.count {
                let deadline = deadline.map(|deadline| deadline.first_share(self.count - number));
                let (sample, score) = generator.best_input(number, score, deadline)?;
                deliver(number, &sample, Some(score))?;
            }
        } else {
            self.draw_distinct(&generator, deadline, |number, sample| deliver(number, sample, None))?;
        }
        drop(bar);
        if !console.json {
            self.sum_up(console, eased, unlike);
        }
        Ok(())
    }

    fn sum_up(&self, console: &Console, eased: usize, unlike: usize) {
        if unlike > 0 {
            let inputs = count(unlike, "input");
            console
                .remark(format!("Made {inputs} unlike the spec's examples, since none like them met what was asked."));
        }
        if eased > 0 {
            let inputs = count(eased, "input");
            console.remark(format!(
                "Made {inputs} smaller than the limits, at which no case was found that the spec answers. \
                 `--max-states` lets it search further."
            ));
        }
        if let Some(folder) = &self.out {
            console.remark(format!("Wrote {} to {}.", count(self.count as usize, "test"), folder.display()));
        }
    }

    fn draw_distinct(
        &self,
        generator: &Generator<'_>,
        deadline: Option<Deadline>,
        mut deliver: impl FnMut(u64, &Sample) -> Result<(), GenerateError>,
    ) -> Result<(), GenerateError> {
        let draw = |number: u64, variant: u64| generator.input(number, variant, generator.size, deadline);
        let workers = &generator.settings.workers;
        let batch = workers.count() * if generator.size == SizeClass::Max { 1 } else { 8 };
        let hasher = std::hash::RandomState::new();
        let mut seen = HashSet::new();
        let mut number = 0;
        while number < self.count {
            // The first is drawn alone, since a spec that yields none takes a while to find out.
            let numbers = (number..self.count).take(if number == 0 { 1 } else { batch }).collect();
            for sample in workers.map(numbers, |number| draw(number, 0)) {
                let mut sample = sample?;
                for variant in 1..=REDRAWS {
                    if !seen.contains(&hasher.hash_one(&sample.input)) {
                        break;
                    }
                    match draw(number, variant) {
                        Ok(other) => sample = other,
                        Err(problem) if problem.code == Code::NoInput => {}
                        Err(problem) => return Err(problem.into()),
                    }
                }
                seen.insert(hasher.hash_one(&sample.input));
                deliver(number, &sample)?;
                number += 1;
            }
        }
        Ok(())
    }

    fn deliver(
        &self,
        console: &Console,
        number: u64,
        sample: &Sample,
        score: Option<Value>,
    ) -> Result<(), GenerateError> {
        if let Some(folder) = &self.out {
            save(&folder.join(format!("{}.out", number + 1)), sample.answer.as_bytes())?;
            save(&folder.join(format!("{}.in", number + 1)), sample.input.as_bytes())?;
        }
        if console.json {
            let score = score.map(|score| score.int().map_or_else(|_| json!(score.to_string()), |int| json!(int)));
            let output: Vec<&str> = sample.answer.lines().collect();
            console.line(json!({"case": number + 1, "input": sample.input, "output": output, "score": score}))?;
            return Ok(());
        }
        if self.out.is_none() {
            if number > 0 {
                console.line("")?;
            }
            console.lines(sample.input.lines())?;
        }
        if let Some((expr, score)) = self.maximize.as_ref().zip(score) {
            console.remark(format!("Best found: {} is {score}.", crate::diagnostic::printable(expr)));
        }
        Ok(())
    }
}

/// One that can be told from the ints, the words and the punctuation of any input.
fn free_mark(text: &str) -> Result<char, String> {
    let is_distinct =
        |mark: &char| !mark.is_whitespace() && !mark.is_control() && !"0123456789,[](){}\"'=".contains(*mark);
    let mark = text.parse().ok().filter(is_distinct);
    mark.ok_or_else(|| "write one character that is no digit, bracket, comma, quote or `=`, such as _ or %".to_owned())
}

enum GenerateError {
    /// It may point into the spec.
    Spec(Problem),
    Output(Failure),
}

impl From<Problem> for GenerateError {
    fn from(problem: Problem) -> Self {
        Self::Spec(problem)
    }
}

impl From<Failure> for GenerateError {
    fn from(failure: Failure) -> Self {
        Self::Output(failure)
    }
}

pub(super) fn expect_answers(spec: &Spec) -> Result<(), Problem> {
    if !spec.program.script.is_empty() {
        return Ok(());
    }
    let message = "this spec gives no answers: it has no goal, and prints nothing";
    let problem = Problem::at(Code::NoGoal, Span::new(FileId::MAIN, 0, 0), message);
    Err(problem.help("add a line such as `goal me on \"G\"`, or a `print`"))
}

/// Drawn only on a terminal, and cleared when it is dropped.
pub(super) fn progress_bar(console: &Console, length: u64, message: &'static str) -> ProgressBar {
    if console.json || !stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style =
        ProgressStyle::with_template("{spinner} {msg} {bar:30} {pos}/{len}, {elapsed}").expect("the template is valid");
    let bar = ProgressBar::new(length).with_style(style).with_message(message).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

pub(super) fn make_folder(folder: &Path) -> Result<(), Problem> {
    std::fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))
}

pub(super) fn save(path: &Path, contents: &[u8]) -> Result<(), Problem> {
    write_whole(path, contents).map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &std::io::Error) -> Problem {
    Problem::new(Code::File, format!("cannot write `{}`: {error}", path.display()))
        .help("give `--out` a folder that you may write to")
}
