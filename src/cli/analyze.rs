//! `maze analyze`

use clap::Args;
use serde_json::{Value, json};

use super::cases::{Chosen, Handled, Reply, Sequence};
use super::options::Search;
use super::summary::summarize;
use super::{CommandResult, Console};
use crate::engine::Case;
use crate::tools::analyze::{Census, Needed, OPPONENT_HELPS, report};
use crate::tools::render::{Journey, Look, Scene};

/// Report on the whole state graph, for a puzzle's designer
#[derive(Args)]
#[command(
    after_help = "Example:\n  maze analyze ricochet.maze level.txt\n\nA collection:\n  maze analyze sokoban.maze levels.txt --summary --keep-going"
)]
pub(super) struct Analyze {
    #[command(flatten)]
    chosen: Chosen,
    /// Print one row a level: its title, least cost, optimal routes, states and dead states
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    sequence: Sequence,
    #[command(flatten)]
    search: Search,
}

impl Analyze {
    pub fn execute(&self, console: &Console) -> CommandResult {
        self.search.with_settings(console, |settings| {
            let cases = self.chosen.read(console, &self.search.load_options(), settings)?;
            if self.summary {
                return summarize(console, self.sequence, cases);
            }
            let json = console.json;
            let work = |case: &Case, look: Look| {
                let scene = Scene::new(case.model()?)?;
                let census = Census::new(&scene)?;
                let answer = if json {
                    Reply::Json(to_json(&scene, &census))
                } else {
                    Reply::Lines(report(&scene, &census, look))
                };
                Ok(Handled::from(answer))
            };
            self.sequence.answer_each(console, cases, work)
        })
    }
}

fn to_json(scene: &Scene<'_>, census: &Census) -> Value {
    let cost = |cost: u128| u64::try_from(cost).map_or(json!(cost as f64), Value::from);
    let must_visit = census.bottlenecks.as_ref().zip(scene.lead()).zip(scene.frame()).map(|((found, lead), frame)| {
        let cells = found.cells.iter().map(|cell| frame.point(*cell)).map(|cell| [cell.row, cell.col]);
        json!({"piece": lead.name, "cells": Vec::from_iter(cells), "complete": found.complete})
    });
    let bars =
        census.histogram.iter().map(|bar| json!({"from": cost(bar.from), "to": cost(bar.to), "states": bar.states}));
    let mut object = json!({
        "case": scene.model.instance().case,
        "states": census.states,
        "edges": census.edges,
        "goal_states": census.goal_states,
        "shortest": census.first_route.as_ref().map(|route| route.cost),
        "optimal_routes": census.optimal_routes_text(),
        "dead_states": census.dead_states,
        "unused_moves": census.unused_moves,
        "route": census.first_route.as_ref().map(Journey::labels),
        "second_route": census.second_route.as_ref().map(Journey::labels),
        "stuck_route": census.stuck.as_ref().map(Journey::labels),
        "must_visit": must_visit,
        "hardest": census.hardest.as_ref().map(|hardest| cost(hardest.1)),
        "histogram": Vec::from_iter(bars),
    });
    let variety = census.variety.as_ref();
    let needed = |needed: &Needed| json!({"labels": needed.labels, "complete": needed.complete});
    object["only_reorderings"] = json!(variety.and_then(|variety| variety.unordered.is_one()));
    object["unordered_routes"] = json!(variety.map_or(Some("0".to_owned()), |variety| variety.unordered.text()));
    object["different_route"] =
        json!(variety.and_then(|variety| variety.different_route.as_ref()).map(Journey::labels));
    object["needed_moves"] = json!(variety.map(|variety| needed(&variety.needed)));
    object["needed_if_optimal"] = json!(variety.map(|variety| needed(&variety.needed_at_best)));
    if let Some(cost) = census.best_play {
        object["opponent_wins"] = json!(cost.is_none());
        object["best_play"] = json!(cost);
        object["assumes"] = json!(OPPONENT_HELPS);
    }
    object
}
