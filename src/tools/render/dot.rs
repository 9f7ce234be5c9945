//! A state graph in Graphviz's DOT language.

use foldhash::HashSet;

use super::{Line, Look, Picture, Scene};
use crate::diagnostic::{Result, printable, shorten};
use crate::engine::{Explored, Route};
use crate::language::eval::State;

/// A busy board of at most this many cells is drawn in each node.
const CELLS_DRAWN: usize = 150;
const ROUTE: &str = r##"color="#d9480f", penwidth=2.5"##;

/// Starts have a double border, goals are green, and `route` is red. States whose moves are left out are dashed.
pub(crate) fn dot(scene: &Scene<'_>, explored: &Explored<'_>, route: Option<&Route>) -> Result<String> {
    let mut route_nodes = HashSet::default();
    let mut route_edges = HashSet::default();
    if let Some(route) = route {
        let nodes = explored.nodes_on(route)?;
        route_nodes.extend(nodes.iter().flatten().copied());
        route_edges.extend(nodes.iter().zip(&route.moves).filter_map(|(node, position)| Some(((*node)?, *position))));
    }
    let mut lines = vec![
        format!("digraph case_{} {{", scene.model.instance().case),
        r#"  node [shape=box, style="rounded,filled", fillcolor=white, fontname="monospace", fontsize=11]"#.to_owned(),
        r##"  edge [color="#868e96", fontname="sans-serif", fontsize=10]"##.to_owned(),
    ];
    if let Some(title) = &scene.model.instance().title {
        lines
            .push(format!(r#"  graph [label="{}", labelloc=t, fontname="sans-serif"]"#, escaped(&shorten(title, 100))));
    }
    lines.extend(explored.nodes().map(|node| node_line(scene, explored, node, route_nodes.contains(&node))));
    for node in explored.nodes().filter(|node| explored.moves(*node).len() > 0) {
        let successors = scene.model.successors(&explored.state(node))?;
        for ((position, (target, cost)), successor) in (0..).zip(explored.moves(node)).zip(successors) {
            let mut label = escaped(&shorten(&successor.label, 60));
            if scene.model.program().effects.sets_cost {
                label += &format!("\\ncost {cost}");
            }
            let mark =
                if route_edges.contains(&(node, position)) { format!(", {ROUTE}, weight=8") } else { String::new() };
            // If edges back to earlier states had a say in the layout, it would take minutes and tangle.
            let back = if target < node { ", constraint=false" } else { "" };
            lines.push(format!("  {node} -> {target} [label=\"{label}\"{mark}{back}]"));
        }
    }
    Ok(lines.join("\n") + "\n}\n")
}

fn node_line(scene: &Scene<'_>, explored: &Explored<'_>, node: u32, on_route: bool) -> String {
    let state = scene.model.unpack(&explored.state(node));
    let label: String = describe(scene, &state).iter().map(|line| escaped(line) + "\\l").collect();
    let marks = [
        (explored.starts().contains(&node), r#"peripheries=2, xlabel="start""#),
        (explored.goals.binary_search(&node).is_ok(), r##"fillcolor="#b2f2bb""##),
        (on_route, ROUTE),
        (!explored.is_expanded(node), r#"style="rounded,filled,dashed""#),
    ];
    let marks: String = marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| format!(", {mark}")).collect();
    format!("  {node} [label=\"{label}\"{marks}]")
}

fn describe(scene: &Scene<'_>, state: &State) -> Vec<String> {
    let mut lines = Vec::new();
    if scene.is_busy() && scene.frame().is_some_and(|frame| frame.cells() <= CELLS_DRAWN) {
        lines.extend(Picture::new(scene, state).board(Look::PLAIN).iter().map(Line::text));
    } else {
        let program = scene.model.program();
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
        let pictured = (0..program.vars.len()).filter(|var| scene.is_pictured(*var));
        lines.extend(pictured.map(|var| format!("{} = {}", program.vars[var].name.text, state.vars[var].quoted())));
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
