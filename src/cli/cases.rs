//! What the commands that show a puzzle share: choosing cases, and showing one after another.

use clap::Args;
use serde_json::Value;

use super::options::{Files, Search, load};
use super::{Console, Failure, Outcome, Verdict};
use crate::diagnostic::{Code, FileId, Problem, Result, Span, count};
use crate::engine::{Case, Settings, for_each_case};
use crate::language::check::Expr;
use crate::tools::render::{Ink, Line, Look};

#[derive(Args)]
pub(super) struct Chosen {
    #[command(flatten)]
    pub files: Files,
    /// Take only the Nth case of the input
    #[arg(long, value_name = "N")]
    pub case: Option<usize>,
}

impl Chosen {
    pub fn cases(&self, console: &Console, search: &Search, settings: &Settings) -> Result<Vec<Case>, Failure> {
        let spec = load(console, &self.files.spec, &search.load_options(), settings)?;
        let mut cases = spec.cases(&self.files.read_input(console, &spec)?, settings)?;
        console.report(&spec.warnings_for(&cases));
        match self.case {
            None => Ok(cases),
            Some(number) if (1..=cases.len()).contains(&number) => Ok(vec![cases.swap_remove(number - 1)]),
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
    Lines(Vec<Line>),
    Json(Value),
    /// Text in a format of its own, which gets no heading.
    Document(String),
}

/// Does `work` on the cases, several at a time, and writes their answers in order. Just after each, `settle` is given
/// the rest of what `work` made.
pub(super) fn answer_each<T: Send>(
    console: &Console,
    cases: Vec<Case>,
    work: impl Fn(&Case, Look) -> Result<(Reply, T)> + Sync,
    mut settle: impl FnMut(T) -> Outcome,
) -> Outcome {
    let look = console.look();
    let headed = cases.len() > 1;
    let mut verdict = Verdict::Answered;
    let work = |case: &Case| (case.instance.case, work(case, look).map_err(|problem| case.error(problem)));
    for_each_case(cases, work, |(number, made)| -> Result<(), Failure> {
        let (answer, rest) = made?;
        match answer {
            Reply::Lines(lines) => {
                let gap = (headed && number > 1).then(Line::default);
                let heading = headed.then(|| Line::new(format!("Case {number}"), Ink::Strong));
                console.write(&look.text(&Vec::from_iter(gap.into_iter().chain(heading).chain(lines))))?;
            }
            Reply::Json(object) => console.line(object)?,
            Reply::Document(text) => console.write(&text)?,
        }
        if settle(rest)? == Verdict::CheckFailed {
            verdict = Verdict::CheckFailed;
        }
        Ok(())
    })?;
    Ok(verdict)
}
