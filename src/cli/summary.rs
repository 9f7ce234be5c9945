//! `maze analyze --summary`

use serde_json::{Value, json};

use super::cases::{Handled, Reply, Sequence, notice_of};
use super::{CommandResult, Console};
use crate::engine::{Case, Cases};
use crate::tools::analyze::{OPPONENT_HELPS, Summary, SummaryTable};
use crate::tools::render::{Ink, Line, Look};

pub(super) fn summarize(console: &Console, sequence: Sequence, cases: Cases) -> CommandResult {
    if console.json {
        let work = |case: &Case, _| Ok(Reply::Json(to_json(&Summary::new(case.model()?)?)).into());
        return sequence.answer_each(console, cases, work);
    }
    let Some(first) = cases.first() else {
        return sequence.answer_each(console, cases, |_, _| Ok(Reply::Nothing.into()));
    };
    let program = &first.instance.program;
    let is_game = program.opponent.is_some() && program.goal.is_some();
    if is_game {
        console.remark(OPPONENT_HELPS);
    }
    let table = SummaryTable::new(first.instance.case + cases.len() - 1, cases.titles());
    console.write(&console.look().text(&[table.heading(is_game)]))?;
    sequence.answer_each(console, cases, |case: &Case, look: Look| {
        let row = |rest: Line| {
            let row = table.row(case.instance.case, case.instance.title.as_deref(), rest);
            Handled::from(Reply::Document(look.text(&[row])))
        };
        match case.model().and_then(Summary::new) {
            Ok(summary) => Ok(row(SummaryTable::figures(&summary))),
            Err(problem) if sequence.keep_going => {
                let (cause, error) = (problem.message.clone(), case.error(problem));
                let unanswered = row(Line::new(notice_of(&error), Ink::Bad).with(cause, Ink::Plain));
                Ok(Handled { verdict: Err(error), ..unanswered })
            }
            Err(problem) => Err(problem),
        }
    })
}

/// The fields have the names and the values that they have in the whole report.
fn to_json(summary: &Summary) -> Value {
    let mut object = json!({
        "shortest": summary.shortest,
        "optimal_routes": summary.optimal_routes_text(),
        "states": summary.states,
        "dead_states": summary.dead_states,
    });
    if let Some(cost) = summary.best_play {
        object["opponent_wins"] = json!(cost.is_none());
        object["best_play"] = json!(cost);
        object["assumes"] = json!(OPPONENT_HELPS);
    }
    object
}
