//! `maze graph`

use clap::Args;
use serde_json::json;

use super::cases::{Chosen, Handled, Reply, Sequence};
use super::options::Search;
use super::{CommandResult, Console};
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::Case;
use crate::tools::render::{Scene, dot};

/// Graphviz takes minutes over a graph much denser than this.
const EDGES_A_NODE: u64 = 8;

/// Write the state graph as Graphviz DOT
#[derive(Args)]
#[command(after_help = "Example:\n  maze graph ricochet.maze level.txt | dot -Tsvg > graph.svg")]
pub(super) struct Graph {
    #[command(flatten)]
    chosen: Chosen,
    /// Draw only the states within N moves of a start
    #[arg(long, value_name = "N")]
    depth: Option<u64>,
    /// Refuse a graph with more states, or with 8 times as many edges
    #[arg(long, value_name = "N", default_value_t = 300)]
    max_nodes: u64,
    #[command(flatten)]
    search: Search,
}

impl Graph {
    pub fn execute(&self, console: &Console) -> CommandResult {
        self.search.with_settings(console, |settings| {
            let json = console.json;
            let work = |case: &Case, _| {
                let dot = self.draw(case)?;
                let answer = if json {
                    Reply::Json(json!({"case": case.instance.case, "dot": dot}))
                } else {
                    Reply::Document(dot)
                };
                Ok(Handled::from(answer))
            };
            let cases = self.chosen.cases(console, &self.search.load_options(), settings)?;
            if cases.len() > 1 && !json {
                console.remark(format!(
                    "The input has {} cases, so this is as many graphs, which `dot -Tsvg` cannot make into one picture: \
                     pick one with `--case N`.",
                    cases.len()
                ));
            }
            Sequence::default().answer_each(console, cases, work)
        })
    }

    fn draw(&self, case: &Case) -> Result<String> {
        let too_big = |most: u64, parts: &str| {
            Problem::new(Code::StateLimit, format!("this graph is too big to draw: it has more than {most} {parts}"))
                .help("draw the part near the start with `--depth N`, raise `--max-nodes`, or read `maze analyze` instead")
        };
        let model = case.model()?;
        let own_limit_is_lower = case.settings.limits.states.is_some_and(|most| most < self.max_nodes);
        let explored = match model.explore(self.depth, &model.meter().with_state_limit(self.max_nodes)) {
            Err(problem) if problem.code == Code::StateLimit && !own_limit_is_lower => {
                return Err(too_big(self.max_nodes, "states"));
            }
            explored => explored?,
        };
        let most_edges = self.max_nodes.saturating_mul(EDGES_A_NODE);
        if explored.nodes().len() as u64 > self.max_nodes {
            return Err(too_big(self.max_nodes, "states"));
        }
        if explored.edge_count() as u64 > most_edges {
            return Err(too_big(most_edges, "edges"));
        }
        let route = if explored.goals.is_empty() { None } else { model.best_route()? };
        dot(&Scene::new(model)?, &explored, route.as_ref())
    }
}
