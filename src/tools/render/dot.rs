//! A state graph in Graphviz's DOT language.

use std::ops::ControlFlow;

use foldhash::HashSet;

use super::{Line, Look, Picture, Scene};
use crate::diagnostic::{Result, printable, shorten};
use crate::engine::graph::StateGraph;
use crate::engine::query::Path;
use crate::language::eval::State;

/// A busy board of at most this many cells is drawn in each node.
const CELLS_DRAWN: usize = 150;
const ROUTE: &str = r##"color="#d9480f", penwidth=2.5"##;

/// Starts have a double border, goals are green, and `route` is red. States whose moves are left out are dashed.
pub(crate) fn dot(scene: &Scene<'_>, graph: &StateGraph, goals: &[u32], route: Option<&Path>) -> Result<String> {
    let (puzzle, no_route) = (scene.puzzle, Path::default());
    let route = route.unwrap_or(&no_route);
    let nodes = || route.states.chunks(puzzle.layout.words).map(|state| graph.states.find(state));
    let route_nodes: HashSet<u32> = nodes().flatten().collect();
    let route_edges: HashSet<(u32, u32)> =
        nodes().zip(&route.moves).filter_map(|(node, at)| Some((node?, *at))).collect();
    let mut lines = vec![
        format!("digraph case_{} {{", puzzle.instance.case),
        r#"  node [shape=box, style="rounded,filled", fillcolor=white, fontname="monospace", fontsize=11]"#.to_owned(),
        r##"  edge [color="#868e96", fontname="sans-serif", fontsize=10]"##.to_owned(),
    ];
    let mut edges = Vec::new();
    for node in 0..graph.states.len() as u32 {
        let state = puzzle.unpack(graph.states.state(node as usize));
        let label: String = describe(scene, &state).iter().map(|line| escaped(line) + "\\l").collect();
        let marks = [
            ((node as usize) < graph.starts, r#"peripheries=2, xlabel="start""#),
            (goals.binary_search(&node).is_ok(), r##"fillcolor="#b2f2bb""##),
            (route_nodes.contains(&node), ROUTE),
            (node as usize >= graph.expanded(), r#"style="rounded,filled,dashed""#),
        ];
        let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| format!(", {}", mark.1)).collect();
        lines.push(format!("  {node} [label=\"{label}\"{marks}]"));
        let mut own = (0..).zip(graph.edges(node));
        if graph.edges(node).is_empty() {
            continue;
        }
        puzzle.attempts(&state, |attempt| {
            if let Some((at, edge)) = attempt.outcome.ok().and_then(|_| own.next()) {
                let cost = puzzle.instance.program.effects.sets_cost.then(|| format!("\\ncost {}", edge.weight));
                let mark = route_edges.contains(&(node, at)).then(|| format!(", {ROUTE}, weight=8"));
                let (label, target) = (escaped(&shorten(&attempt.label, 60)), edge.target().index());
                let (cost, mark) = (cost.unwrap_or_default(), mark.unwrap_or_default());
                // If edges back to earlier states had a say in the layout, it would take minutes and tangle.
                let back = if target < node as usize { ", constraint=false" } else { "" };
                edges.push(format!("  {node} -> {target} [label=\"{label}{cost}\"{mark}{back}]"));
            }
            ControlFlow::Continue(())
        })?;
    }
    Ok(lines.into_iter().chain(edges).map(|line| line + "\n").collect::<String>() + "}\n")
}

fn describe(scene: &Scene<'_>, state: &State) -> Vec<String> {
    let mut lines = Vec::new();
    if scene.is_busy() && scene.frame().is_some_and(|frame| frame.cells() <= CELLS_DRAWN) {
        lines.extend(Picture::new(scene, state).board(Look::PLAIN).iter().map(Line::text));
    } else {
        let program = &scene.puzzle.instance.program;
        for mover in &scene.movers[..program.groups.len().min(scene.movers.len())] {
            let cells: Vec<String> = mover
                .tokens
                .clone()
                .filter_map(|token| scene.position(state, token))
                .map(|cell| scene.cell_name(cell))
                .collect();
            lines.push(format!(
                "{} {}",
                mover.name,
                if cells.is_empty() { "removed".to_owned() } else { shorten(&cells.join(" "), 60) }
            ));
        }
        let sets = scene.cell_sets.iter().map(|(var, _)| (&program.vars[*var].name.text, state.vars[*var].quoted()));
        lines.extend(sets.map(|(name, cells)| format!("{name} = {cells}")));
        if let Some(ground) = scene.ground.as_ref().filter(|_| !state.tiles.is_empty()) {
            let written = state.tiles.iter().map(|(cell, tile)| {
                format!("{} {}", scene.cell_name(*cell as usize), ground.board.tile_value(*tile).quoted())
            });
            lines.push(shorten(&written.collect::<Vec<String>>().join(", "), 120));
        }
    }
    lines.extend(scene.readings(state));
    lines
}

/// Inside quotes, Graphviz gives a meaning to backslashes and to HTML's entities.
fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(['\n', '\t'], " ")
}
