//! `maze verify`

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::cases::{Answer, Chosen, answer_each, goal};
use super::options::Search;
use super::{Console, Failure, Outcome, Verdict};
use crate::diagnostic::{Code, Problem, Result, Source, count, listing, read_limited};
use crate::engine::query::Bound;
use crate::engine::run::Case;
use crate::language::check::{Query, QueryKind, read_file};
use crate::limits;
use crate::tools::analyze::{Claim, Refusal, Replayed, claims, describe_block, replay};
use crate::tools::render::{Ink, Line, Look, Picture, Scene, move_list};

const MOVES_OFFERED: usize = 80;

/// Replay a route: say what it costs and whether it is optimal, or which move fails and why
#[derive(Args)]
#[command(after_help = "Example:\n  maze verify sokoban.maze level.txt --route moves.txt")]
pub(super) struct Verify {
    #[command(flatten)]
    chosen: Chosen,
    /// Labels, one a line, spaced or joined, or what `maze solve` wrote; - is standard input
    #[arg(long, value_name = "FILE")]
    route: PathBuf,
    #[command(flatten)]
    search: Search,
}

/// What became of one case's route.
#[derive(Default)]
struct Finding {
    /// `None` if the file says that there is no solution.
    replayed: Option<Replayed>,
    /// Why it is not valid.
    fault: Option<String>,
    shortest: Option<i64>,
    /// What kept the search from finding `shortest`.
    unsettled: Option<Problem>,
}

impl Verify {
    pub fn execute(&self, console: &Console) -> Outcome {
        self.search.with_settings(console, |settings| {
            let cases = self.chosen.cases(console, &self.search, settings)?;
            let (file, json) = (self.read_route(&cases)?, console.json);
            let claims = claims(&file, cases.len(), self.chosen.case)?;
            let first = cases.first().map_or(0, |case| case.instance.case);
            let work = |case: &Case, look: Look| {
                let finding = Finding::new(case, &claims[case.instance.case - first], &file.name)?;
                let answer = if json { finding.json(case) } else { finding.text(case, look)? };
                let verdict = if finding.fault.is_some() { Verdict::CheckFailed } else { Verdict::Answered };
                Ok((answer, finding.unsettled.map_or(Ok(verdict), |problem| Err(case.error(problem)))))
            };
            answer_each(console, cases, work, |verdict| Ok(verdict?))
        })
    }

    fn read_route(&self, cases: &[Case]) -> Result<Source, Failure> {
        if self.route != Path::new("-") {
            return Ok(read_file(&self.route, limits::INPUT_BYTES)?);
        }
        let subject = &self.chosen.subject;
        let input_is_named =
            subject.example.is_some() || subject.input.as_ref().is_some_and(|path| *path != self.route);
        if !input_is_named && cases.iter().any(|case| case.instance.program.input.is_some()) {
            let problem = Problem::new(Code::Usage, "the input and the route cannot both come from standard input");
            return Err(problem.help("name a file for one of them").into());
        }
        Ok(read_limited("standard input", std::io::stdin().lock(), 0, limits::INPUT_BYTES)?)
    }
}

fn shortest(case: &Case) -> Result<Option<i64>> {
    let query = Query::plain(QueryKind::Shortest);
    case.settings
        .stats
        .timed("search", || case.ask(&query, Bound::None, &[], |engine, question| engine.shortest(question)))
}

impl Finding {
    fn new(case: &Case, claim: &Claim, file: &str) -> Result<Self> {
        let goal = goal(case)?;
        let Claim::Route { labels, line } = claim else {
            let shortest = shortest(case)?;
            let fault = shortest.map(|cost| format!("the file says that there is no solution, but one costs {cost}"));
            return Ok(Self { fault, shortest, ..Self::default() });
        };
        let replayed = replay(case, goal, labels)?;
        let mut finding = Self::default();
        match &replayed.refusal {
            Some(Refusal { label, offset, blocks, .. }) => {
                let place = line.map_or(String::new(), |first| {
                    let (line, column) = Source::new("", &labels[..*offset]).line_and_column(*offset);
                    format!(" ({file}:{}:{column})", first + line - 1)
                });
                let blocks =
                    Vec::from_iter(blocks.iter().map(|blocked| describe_block(&case.instance.program, *blocked)));
                let cause = match blocks.is_empty() {
                    true => "is the label of no move there".to_owned(),
                    false => format!("is stopped by {}", listing(&blocks, "or by")),
                };
                finding.fault = Some(format!("move {}, `{label}`{place}, {cause}", replayed.moves + 1));
            }
            None if !replayed.at_goal => {
                finding.fault =
                    Some(format!("the route ends after {} without meeting the goal", count(replayed.moves, "move")));
            }
            None => match shortest(case) {
                Ok(shortest) => finding.shortest = shortest,
                Err(problem) => finding.unsettled = Some(problem),
            },
        }
        Ok(Self { replayed: Some(replayed), ..finding })
    }

    fn json(&self, case: &Case) -> Answer {
        let valid = self.replayed.as_ref().filter(|_| self.fault.is_none());
        let refused = self.replayed.as_ref().filter(|replayed| replayed.refusal.is_some());
        Answer::Json(json!({
            "case": case.instance.case,
            "valid": self.fault.is_none(),
            "cost": valid.map(|replayed| replayed.cost),
            "optimal": valid.zip(self.shortest).map(|(replayed, shortest)| replayed.cost == shortest),
            "shortest": self.shortest,
            "failed_move": refused.map(|replayed| replayed.moves + 1),
            "why": self.fault,
        }))
    }

    fn text(&self, case: &Case, look: Look) -> Result<Answer> {
        let Some(fault) = &self.fault else {
            let verdict =
                self.replayed.as_ref().map_or("there is no solution, as the file says.".to_owned(), |replayed| {
                    let optimal = match self.shortest {
                        Some(shortest) if shortest == replayed.cost => " It is optimal.".to_owned(),
                        Some(shortest) => format!(" It is not optimal: the least cost is {shortest}."),
                        None => String::new(),
                    };
                    format!("{}, at a cost of {}.{optimal}", count(replayed.moves, "move"), replayed.cost)
                });
            return Ok(Answer::Lines(vec![Line::new("Valid: ", Ink::Good).with(verdict, Ink::Plain)]));
        };
        let mut lines = vec![Line::new("Not valid: ", Ink::Bad).with(format!("{fault}."), Ink::Plain)];
        if let Some(replayed) = &self.replayed {
            let scene = Scene::new(case.puzzle()?)?;
            lines
                .extend([Line::default(), Line::new(format!("After {}:", count(replayed.moves, "move")), Ink::Strong)]);
            lines.extend(
                Picture::new(&scene, &replayed.state).with_readings(look.indented()).into_iter().map(Line::indented),
            );
            if let Some(refusal) = &replayed.refusal {
                let heading = if refusal.available.is_empty() { "No move is available." } else { "Available:" };
                let labels = move_list(&Vec::from_iter(&refusal.available), MOVES_OFFERED, look.indented());
                lines.extend([Line::default(), Line::new(heading, Ink::Strong)]);
                lines.extend(labels.into_iter().map(Line::indented));
            }
        }
        Ok(Answer::Lines(lines))
    }
}
