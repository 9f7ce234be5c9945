//! `maze verify`

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::cases::{Chosen, Handled, Reply, Sequence, goal};
use super::options::Search;
use super::route_file::{Claim, claim_among_others, claims};
use super::{CommandResult, Console, Failure, Verdict};
use crate::diagnostic::{Code, Problem, Result, Source, count, listing, read_limited};
use crate::engine::Case;
use crate::language::check::read_file;
use crate::limits;
use crate::tools::analyze::{Refusal, Verified, verify};
use crate::tools::render::{Ink, Line, Look, Picture, Scene, move_list, sentence, wrapped};

const MOVES_OFFERED: usize = 80;
const AS_WRITTEN: &str =
    "The opponent's moves are taken as written, so this does not show that the route wins against others.";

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
    sequence: Sequence,
    #[command(flatten)]
    search: Search,
}

/// What became of one case's route.
#[derive(Default)]
struct Judgement {
    /// `None` if the file has no route.
    verified: Option<Verified>,
    /// Why it is not valid.
    fault: Option<String>,
    shortest: Option<i64>,
    /// What kept the search from finding `shortest`.
    unsettled: Option<Problem>,
}

impl Verify {
    pub fn execute(&self, console: &Console) -> CommandResult {
        self.search.with_settings(console, |settings| {
            let cases = self.chosen.cases(console, &self.search.load_options(), settings)?;
            let (file, json) = (self.read_route(&cases)?, console.json);
            let claims = claims(&file, cases.len(), self.chosen.case)?;
            let first = cases.first().map_or(0, |case| case.instance.case);
            let work = |case: &Case, look: Look| {
                let mut judgement = Judgement::new(case, &claims[case.instance.case - first], &file.name)?;
                if judgement.fault.is_some()
                    && let Some(own) = self.chosen.case.and_then(|number| claim_among_others(&file, number))
                    && let Ok(valid @ Judgement { fault: None, .. }) = Judgement::new(case, &own, &file.name)
                {
                    judgement = valid;
                }
                let answer = if json { judgement.json(case) } else { judgement.text(case, look)? };
                let verdict = match (judgement.unsettled, judgement.fault) {
                    (Some(problem), _) => Err(case.error(problem)),
                    (None, Some(_)) => Ok(Verdict::CheckFailed),
                    (None, None) => Ok(Verdict::Answered),
                };
                Ok(Handled { verdict, ..answer.into() })
            };
            self.sequence.answer_each(console, cases, work)
        })
    }

    fn read_route(&self, cases: &[Case]) -> Result<Source, Failure> {
        if self.route != Path::new("-") {
            return Ok(read_file(&self.route, limits::INPUT_BYTES)?);
        }
        let files = &self.chosen.files;
        let input_is_named = files.example.is_some() || files.input.as_ref().is_some_and(|path| *path != self.route);
        if !input_is_named && cases.iter().any(|case| case.instance.program.input.is_some()) {
            let problem = Problem::new(Code::Usage, "the input and the route cannot both come from standard input");
            return Err(problem.help("name a file for one of them").into());
        }
        Ok(read_limited("standard input", std::io::stdin().lock(), 0, limits::INPUT_BYTES)?)
    }
}

fn shortest(case: &Case) -> Result<Option<i64>> {
    case.settings.stats.timed("search", || case.model()?.shortest())
}

fn has_opponent(case: &Case) -> bool {
    case.instance.program.opponent.is_some()
}

impl Judgement {
    fn new(case: &Case, claim: &Claim, file: &str) -> Result<Self> {
        goal(case)?;
        let (labels, line) = match claim {
            Claim::Route { labels, line } => (labels, line),
            Claim::NoSolution => {
                let shortest = shortest(case)?;
                let fault =
                    shortest.map(|cost| format!("the file says that there is no solution, but one costs {cost}"));
                return Ok(Self { fault, shortest, ..Self::default() });
            }
            Claim::Unanswered => {
                let fault = "the file has no answer for this case: the run that wrote it did not find one".to_owned();
                return Ok(Self { fault: Some(fault), ..Self::default() });
            }
        };
        let verified = verify(case.model()?, labels)?;
        let mut judgement = Self::default();
        match &verified.refusal {
            Some(Refusal { label, offset, blocks, .. }) => {
                let place = line.map_or(String::new(), |first| {
                    let (line, column) = Source::new("", &labels[..*offset]).line_and_column(*offset);
                    format!(" ({file}:{}:{column})", first + line - 1)
                });
                let blocks = Vec::from_iter(blocks.iter().map(|stop| stop.describe(&case.instance.program)));
                let cause = if blocks.is_empty() {
                    "is the label of no move there".to_owned()
                } else {
                    format!("is stopped by {}", listing(&blocks, "or by"))
                };
                judgement.fault = Some(format!("move {}, `{label}`{place}, {cause}", verified.moves + 1));
            }
            None if !verified.at_goal => {
                judgement.fault =
                    Some(format!("the route ends after {} without meeting the goal", count(verified.moves, "move")));
            }
            None => match shortest(case) {
                Ok(shortest) => judgement.shortest = shortest,
                Err(problem) => judgement.unsettled = Some(problem),
            },
        }
        Ok(Self { verified: Some(verified), ..judgement })
    }

    fn json(&self, case: &Case) -> Reply {
        let valid = self.verified.as_ref().filter(|_| self.fault.is_none());
        let refused = self.verified.as_ref().filter(|verified| verified.refusal.is_some());
        let mut object = json!({
            "case": case.instance.case,
            "valid": self.fault.is_none(),
            "cost": valid.map(|verified| verified.cost),
            "optimal": valid.zip(self.shortest).map(|(verified, shortest)| verified.cost == shortest),
            "shortest": self.shortest,
            "failed_move": refused.map(|verified| verified.moves + 1),
            "why": self.fault,
        });
        let stops = refused.iter().flat_map(|verified| &verified.refusal).flat_map(|refusal| &refusal.blocks);
        if let Some(reason) = stops.filter_map(|stop| stop.reason.as_ref()).next() {
            object["reason"] = json!(reason);
        }
        if has_opponent(case) && valid.is_some() {
            object["opponent_wins"] = json!(self.unsettled.is_none().then_some(self.shortest.is_none()));
            object["assumes"] = json!(AS_WRITTEN);
        }
        Reply::Json(object)
    }

    fn text(&self, case: &Case, look: Look) -> Result<Reply> {
        let Some(fault) = &self.fault else {
            let verdict =
                self.verified.as_ref().map_or("there is no solution, as the file says.".to_owned(), |verified| {
                    let optimal = match self.shortest {
                        Some(cost) if has_opponent(case) => format!(" Best play on both sides costs {cost}."),
                        None if has_opponent(case) && self.unsettled.is_none() => {
                            " With best play, the opponent wins.".to_owned()
                        }
                        Some(shortest) if shortest == verified.cost => " It is optimal.".to_owned(),
                        Some(shortest) => format!(" It is not optimal: the least cost is {shortest}."),
                        None => String::new(),
                    };
                    let letters = if verified.ignores_case { " Its labels are in another letter case." } else { "" };
                    format!("{}, at a cost of {}.{optimal}{letters}", count(verified.moves, "move"), verified.cost)
                });
            let mut lines = vec![Line::new("Valid: ", Ink::Good).with(verdict, Ink::Plain)];
            if has_opponent(case) && self.verified.is_some() {
                lines.extend(wrapped(AS_WRITTEN, look.width));
            }
            return Ok(Reply::Lines(lines));
        };
        let mut lines = vec![Line::new("Not valid: ", Ink::Bad).with(sentence(fault), Ink::Plain)];
        if let Some(verified) = &self.verified {
            let scene = Scene::new(case.model()?)?;
            lines
                .extend([Line::default(), Line::new(format!("After {}:", count(verified.moves, "move")), Ink::Strong)]);
            lines.extend(
                Picture::new(&scene, &verified.state).with_readings(look.indented()).into_iter().map(Line::indented),
            );
            if let Some(refusal) = &verified.refusal {
                let heading = if refusal.available.is_empty() { "No move is available." } else { "Available:" };
                let labels = move_list(&Vec::from_iter(&refusal.available), MOVES_OFFERED, look.indented());
                lines.extend([Line::default(), Line::new(heading, Ink::Strong)]);
                lines.extend(labels.into_iter().map(Line::indented));
            }
        }
        Ok(Reply::Lines(lines))
    }
}
