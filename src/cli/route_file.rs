//! Finds the route of each case in a file: bare labels, or what `maze solve` wrote, as text or as JSON.

use serde_json::Value;

use super::cases::{FAILED, GAVE_UP};
use crate::diagnostic::{Code, Problem, Result, Source, count, printable};
use crate::tools::analyze::{NO_SOLUTION, OPPONENT_WINS};
use crate::tools::render::{BEST_PLAY, CUT_MARK, MOVES_HEADING, SIDES, SOLVED};

/// What a file says of one case.
pub(super) enum Claim {
    /// Labels, and the line of the file on which they start, if they stand there as they are.
    Route {
        labels: String,
        line: Option<usize>,
    },
    NoSolution,
    /// The case met a limit or an error under `--keep-going`.
    Unanswered,
}

/// One for each of `cases` cases. If the only one was `picked` by its number, the file may answer the others too.
pub(super) fn claims(file: &Source, cases: usize, picked: Option<usize>) -> Result<Vec<Claim>> {
    let lines: Vec<(usize, &str)> = (1..).zip(file.text.lines()).collect();
    let mut claims = match from_json(&file.text, picked) {
        Some(claims) => claims,
        None if is_report(&lines) => from_report(file, &lines)?,
        None if cases == 1 => vec![route(&lines)],
        None => {
            let paragraphs: Vec<Claim> = lines.split(is_blank).filter(|lines| !lines.is_empty()).map(route).collect();
            let fills_lines = lines.len() >= cases && lines[cases..].iter().all(is_blank);
            if fills_lines && paragraphs.len() != cases {
                lines[..cases].chunks(1).map(route).collect()
            } else {
                paragraphs
            }
        }
    };
    if let Some(number) = picked.filter(|number| *number <= claims.len()) {
        claims = vec![claims.swap_remove(number - 1)];
    }
    if claims.len() == cases {
        return Ok(claims);
    }
    let (routes, cases) = (count(claims.len(), "route"), count(cases, "case"));
    Err(Problem::new(Code::Route, format!("`{}` holds {routes}, for {cases}", file.name))
        .help("give each case's route a line, or a blank line after it; --case picks one case"))
}

/// Bare labels may also be the routes of all the cases. This is then the paragraph, or else the line, of one.
pub(super) fn claim_among_others(file: &Source, number: usize) -> Option<Claim> {
    let lines: Vec<(usize, &str)> = (1..).zip(file.text.trim_end().lines()).collect();
    let paragraphs: Vec<_> = lines.split(is_blank).filter(|lines| !lines.is_empty()).collect();
    let parts = if paragraphs.len() > 1 { paragraphs } else { lines.chunks(1).collect() };
    parts.get(number - 1).filter(|_| parts.len() > 1).map(|lines| route(lines))
}

fn is_blank(line: &(usize, &str)) -> bool {
    line.1.trim().is_empty()
}

fn is_verdict(line: &str) -> bool {
    let is_solved = line.strip_prefix(SOLVED).is_some_and(|rest| rest.starts_with(" in "));
    is_solved || is_unsolved(line) || is_unanswered(line)
}

fn is_unsolved(line: &str) -> bool {
    [NO_SOLUTION, OPPONENT_WINS].contains(&line.trim_end())
}

fn is_unanswered(line: &str) -> bool {
    line.starts_with(GAVE_UP) || line.starts_with(FAILED)
}

/// Whether `maze solve` wrote it. `maze run` can give up on a case too, but writes no heading above that.
fn is_report(lines: &[(usize, &str)]) -> bool {
    let is_headed = lines.first().is_some_and(|line| line.1.starts_with("Case "));
    lines.iter().take(3).any(|line| is_verdict(line.1) && (is_headed || !is_unanswered(line.1)))
}

fn route(lines: &[(usize, &str)]) -> Claim {
    if lines.iter().any(|line| is_unanswered(line.1)) {
        return Claim::Unanswered;
    }
    let labels = lines.iter().map(|line| printable(line.1)).collect::<Vec<String>>().join("\n");
    Claim::Route { labels, line: lines.first().map(|line| line.0) }
}

fn from_report(file: &Source, lines: &[(usize, &str)]) -> Result<Vec<Claim>> {
    let reports = lines.chunk_by(|_, next| !is_verdict(next.1)).filter(|report| is_verdict(report[0].1));
    let claim = |report: &[(usize, &str)]| {
        if is_unsolved(report[0].1) {
            return Ok(Claim::NoSolution);
        }
        if is_unanswered(report[0].1) {
            return Ok(Claim::Unanswered);
        }
        let after_heading = report.split(|line| line.1.trim_end() == MOVES_HEADING).nth(1).unwrap_or_default();
        let moves = after_heading.split(is_blank).next().unwrap_or_default();
        match moves.iter().find(|line| line.1.trim_start().starts_with(CUT_MARK)) {
            Some((line, _)) => {
                Err(Problem::new(Code::Route, format!("the moves are cut to fit at {}:{line}", file.name))
                    .help("`maze solve --json` writes them all"))
            }
            None if report[0].1.contains(BEST_PLAY) => {
                let blanked: Vec<(usize, String)> =
                    moves.iter().map(|(number, line)| (*number, without_side(line))).collect();
                Ok(route(&Vec::from_iter(blanked.iter().map(|(number, line)| (*number, line.as_str())))))
            }
            None => Ok(route(moves)),
        }
    };
    reports.map(claim).collect()
}

/// A line of moves with spaces in place of whose they are, which keeps its columns.
fn without_side(line: &str) -> String {
    let side = SIDES.iter().map(|side| side.trim_end()).find(|side| line.split_whitespace().next() == Some(side));
    side.map_or(line.to_owned(), |side| line.replacen(side, &" ".repeat(side.len()), 1))
}

/// Objects of `solve --json` or `run --json`, or arrays of labels.
fn from_json(text: &str, picked: Option<usize>) -> Option<Vec<Claim>> {
    let claim = |value: &Value| {
        if value.get("error").is_some() {
            return Some(Claim::Unanswered);
        }
        if value.get("solved") == Some(&Value::Bool(false)) {
            return Some(Claim::NoSolution);
        }
        let labels = value.get("moves").or(value.get("output")).unwrap_or(value).as_array()?;
        let labels: Option<Vec<String>> = labels.iter().map(|label| label.as_str().map(printable)).collect();
        Some(Claim::Route { labels: labels?.join("\n"), line: None })
    };
    let values: Vec<Value> = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().ok()?;
    let own = picked.and_then(|number| values.iter().find(|value| value["case"] == number));
    let claims: Vec<Claim> = own.map_or(&values[..], std::slice::from_ref).iter().map(claim).collect::<Option<_>>()?;
    Some(claims).filter(|claims| !claims.is_empty())
}
