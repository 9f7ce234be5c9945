//! What the commands that work on cases share: choosing them, and showing one after another.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::files::{save_picture, with_number};
use super::options::{Files, load};
use super::tally::CaseTally;
use super::{CommandResult, Console, Failure, Verdict};
use crate::diagnostic::{Code, Error, FileId, Problem, Result, Span, count, shorten};
use crate::engine::{Case, Cases, Input, Settings, Spec};
use crate::language::check::{Expr, LoadOptions};
use crate::platform::release_free_memory;
use crate::tools::render::{Ink, Line, Look};

/// What stands in place of the answer of a case that met a limit, or an error.
pub(super) const GAVE_UP: &str = "Gave up: ";
pub(super) const FAILED: &str = "Failed: ";

/// A heading shows this many characters of a title.
const TITLE_SHOWN: usize = 100;

pub(super) fn notice_of(error: &Error) -> &'static str {
    if error.is_limit() { GAVE_UP } else { FAILED }
}

/// What a case is known by.
pub(super) struct CaseName {
    number: usize,
    title: Option<String>,
}

impl CaseName {
    pub fn of(case: &Case) -> Self {
        Self { number: case.instance.case, title: case.instance.title.clone() }
    }

    /// It begins with the number, so that `verify` takes no title for a verdict.
    pub fn heading(&self) -> Line {
        let title = self.title.as_ref().map(|title| format!(": {}", shorten(title, TITLE_SHOWN)));
        Line::new(format!("Case {}{}", self.number, title.unwrap_or_default()), Ink::Strong)
    }

    /// `object`, with `case` and `title` as its first fields.
    pub fn leading(&self, object: Value) -> Value {
        let mut named = json!({"case": self.number, "title": self.title});
        if let (Value::Object(named), Value::Object(fields)) = (&mut named, object) {
            named.extend(fields);
        }
        named
    }
}

#[derive(Args)]
pub(super) struct Chosen {
    #[command(flatten)]
    pub files: Files,
    /// Take only the Nth case of the input
    #[arg(long, value_name = "N")]
    pub case: Option<usize>,
}

impl Chosen {
    pub fn cases(&self, console: &Console, options: &LoadOptions, settings: &Settings) -> Result<Vec<Case>, Failure> {
        Ok(self.read(console, options, settings)?.into_vec()?)
    }

    /// The same, for a command that takes them one by one.
    pub fn read(&self, console: &Console, options: &LoadOptions, settings: &Settings) -> Result<Cases, Failure> {
        let spec = load(console, &self.files.spec, options, settings)?;
        self.cases_of(console, &spec, &self.files.read_input(console, &spec)?, settings)
    }

    /// Where `--svg` saves a case. If there are `several`, route.svg becomes route-1.svg, route-2.svg and so on.
    pub fn picture_path(&self, given: &Path, case: &Case, several: bool) -> Result<PathBuf> {
        let path = if several { with_number(given, case.instance.case) } else { given.to_owned() };
        let (real, files) = (path.canonicalize().unwrap_or_else(|_| path.clone()), &self.files);
        if files.input.iter().chain([&files.spec]).any(|read| read.canonicalize().is_ok_and(|read| read == real)) {
            let message = format!("--svg would overwrite `{}`, which was just read", path.display());
            return Err(
                Problem::new(Code::Usage, message).help("give the picture a name of its own, such as route.svg")
            );
        }
        Ok(path)
    }

    pub fn cases_of(
        &self,
        console: &Console,
        spec: &Spec,
        input: &Input,
        settings: &Settings,
    ) -> Result<Cases, Failure> {
        let cases = spec.read(input, settings)?;
        console.report(&spec.warnings_for(&cases));
        match self.case {
            None => Ok(cases),
            Some(number) if (1..=cases.len()).contains(&number) => Ok(vec![cases.take(number - 1)].into()),
            Some(number) => {
                let message = format!("there is no case {number}: the input has {}", count(cases.len(), "case"));
                Err(Problem::new(Code::Usage, message).help("cases are counted from 1").into())
            }
        }
    }
}

pub(super) fn goal(case: &Case) -> Result<&Expr> {
    case.instance.program.goal.as_ref().ok_or_else(|| {
        Problem::at(Code::NoGoal, Span::new(FileId::MAIN, 0, 0), "this spec has no goal")
            .help("add a line such as `goal me on \"G\"`; `maze analyze`, `graph` and `play` need none")
    })
}

/// What a command says about one case.
pub(super) enum Reply {
    /// It gets a heading if there are several cases, or it has a title.
    Lines(Vec<Line>),
    /// What the spec printed.
    Printed(Vec<String>),
    /// It gets `case` and `title`.
    Json(Value),
    /// Text in a format of its own.
    Document(String),
    Nothing,
}

/// What a command made of one case.
pub(super) struct Handled {
    pub reply: Reply,
    /// An error here came after whatever `reply` holds.
    pub verdict: Result<Verdict, Error>,
    /// A file to write once the reply is shown.
    pub picture: Option<(PathBuf, String)>,
}

impl Handled {
    /// The reply is shown even if the picture has no path to go to.
    pub fn with_picture(reply: Reply, picture: Option<(Result<PathBuf>, String)>) -> Self {
        match picture {
            Some((Ok(path), svg)) => Self { picture: Some((path, svg)), ..reply.into() },
            Some((Err(problem), _)) => Self { verdict: Err(problem.into()), ..reply.into() },
            None => reply.into(),
        }
    }
}

impl From<Reply> for Handled {
    fn from(reply: Reply) -> Self {
        Self { reply, verdict: Ok(Verdict::Answered), picture: None }
    }
}

impl Reply {
    /// Says that the case has no answer, in a way that cannot be taken for "no route".
    fn unanswered(self, error: &Error) -> Self {
        let notice = notice_of(error);
        match self {
            Self::Lines(mut lines) => {
                lines.push(Line::new(notice, Ink::Bad).with(error.to_string(), Ink::Plain));
                Self::Lines(lines)
            }
            Self::Printed(mut lines) => {
                lines.push(Line::plain(format!("{notice}{error}")).text());
                Self::Printed(lines)
            }
            Self::Json(mut object) => {
                object["gave_up"] = error.is_limit().into();
                object["error"] = error.reports()[0].to_json();
                Self::Json(object)
            }
            Self::Document(_) | Self::Nothing => self,
        }
    }
}

#[derive(Args, Clone, Copy, Default)]
pub(super) struct Sequence {
    /// Go on past a case that meets a limit or an error, give each case the whole of every limit, and count them at the end
    #[arg(long)]
    pub keep_going: bool,
}

impl Sequence {
    /// Does `work` on the cases, and writes their replies in order.
    pub fn answer_each(
        self,
        console: &Console,
        cases: impl Into<Cases>,
        work: impl Fn(&Case, Look) -> Result<Handled> + Sync,
    ) -> CommandResult {
        let cases: Cases = cases.into();
        let mut writer =
            ReplyWriter { console, look: console.look(), headed: cases.len() > 1, tally: CaseTally::default() };
        let (look, json) = (writer.look, console.json);
        let handle = |case: &Case| {
            let handled = work(case, look).unwrap_or_else(|problem| {
                let reply = match (self.keep_going, json) {
                    (false, _) => Reply::Nothing,
                    (true, false) => Reply::Lines(Vec::new()),
                    (true, true) => Reply::Json(json!({})),
                };
                Handled { reply, verdict: Err(case.error(problem)), picture: None }
            });
            (CaseName::of(case), handled)
        };
        if !self.keep_going {
            cases.for_each(handle, |(_, handled)| handled.verdict.is_err(), |some| writer.write_all_or_stop(some))?;
            return Ok(writer.tally.verdict());
        }
        // One at a time, since the memory limit is for the whole process.
        for case in cases.one_by_one() {
            case.instance.meter.restart();
            let (name, handled) = handle(&case);
            drop(case);
            if handled.verdict.is_err() {
                release_free_memory();
            }
            writer.write_and_go_on(&name, handled)?;
        }
        writer.tally.report(console);
        Ok(writer.tally.verdict())
    }
}

struct ReplyWriter<'a> {
    console: &'a Console,
    look: Look,
    headed: bool,
    tally: CaseTally,
}

impl ReplyWriter<'_> {
    /// What several cases have printed is written at once, since a write takes longer than a small case.
    fn write_all_or_stop(&mut self, cases: Vec<(CaseName, Handled)>) -> Result<(), Failure> {
        let mut printed = Vec::new();
        for (name, handled) in cases {
            if let Handled { reply: Reply::Printed(lines), verdict: Ok(verdict), picture: None } = handled {
                self.count(name.number, verdict);
                printed.extend(lines);
            } else {
                self.write_printed(std::mem::take(&mut printed))?;
                self.write_or_stop(&name, handled)?;
            }
        }
        self.write_printed(printed)
    }

    fn write_printed(&self, lines: Vec<String>) -> Result<(), Failure> {
        if lines.is_empty() { Ok(()) } else { self.console.lines(lines) }
    }

    fn write_or_stop(&mut self, name: &CaseName, Handled { reply, verdict, picture }: Handled) -> Result<(), Failure> {
        let written = self.write(name, reply, picture);
        self.count(name.number, verdict?);
        written
    }

    fn write_and_go_on(
        &mut self,
        name: &CaseName,
        Handled { reply, verdict, picture }: Handled,
    ) -> Result<(), Failure> {
        match verdict {
            Ok(verdict) => {
                self.count(name.number, verdict);
                self.write(name, reply, picture)
            }
            Err(error) => {
                self.count(name.number, Verdict::of(&error));
                let written = self.write(name, reply.unanswered(&error), picture);
                self.console.report(error.reports());
                written
            }
        }
    }

    fn count(&mut self, number: usize, verdict: Verdict) {
        self.console.note(verdict);
        self.tally.add(number, verdict);
    }

    fn write(&self, name: &CaseName, reply: Reply, picture: Option<(PathBuf, String)>) -> Result<(), Failure> {
        match reply {
            Reply::Lines(lines) => {
                let gap = (self.headed && name.number > 1).then(Line::default);
                let heading = (self.headed || name.title.is_some()).then(|| name.heading());
                self.console.write(&self.look.text(&Vec::from_iter(gap.into_iter().chain(heading).chain(lines))))?;
            }
            Reply::Printed(lines) => self.console.lines(lines)?,
            Reply::Json(object) => self.console.line(name.leading(object))?,
            Reply::Document(text) => self.console.write(&text)?,
            Reply::Nothing => {}
        }
        if let Some((path, svg)) = picture {
            save_picture(&path, &svg)?;
        }
        Ok(())
    }
}
