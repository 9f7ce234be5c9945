//! Finds a constant that depends on itself through a query, a wall or the board.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::code::expressions_in;
use super::program::BoardSource;
use super::{Expr, Program};
use crate::diagnostic::{Code, Problem};

// The nodes that come before the constants.
const MOVES: usize = 0;
const GOAL: usize = 1;
const WALLS: usize = 2;
const BOARD: usize = 3;
const OPPONENT: usize = 4;
const CONSTANTS: usize = 5;

pub(super) fn find(program: &Program) -> Option<Problem> {
    let graph = dependencies(program);
    let looped = |part: &Vec<NodeIndex>| part.len() > 1 || graph.contains_edge(part[0], part[0]);
    let cycle: Vec<usize> = kosaraju_scc(&graph).into_iter().find(looped)?.into_iter().map(NodeIndex::index).collect();
    let (through, help) = if [MOVES, GOAL, OPPONENT].iter().any(|node| cycle.contains(node)) {
        ("a query", None)
    } else if cycle.contains(&WALLS) {
        ("a `wall`", Some("`open` and `distances` see every wall; `distances(…, through: TILES)` and `on` see none"))
    } else {
        ("the board", Some("the board must be known before anything can be asked of it"))
    };
    let problem = match cycle.iter().filter(|node| **node >= CONSTANTS).min() {
        Some(node) => {
            let name = &program.constants[node - CONSTANTS].name;
            Problem::at(Code::Cycle, name.span, format!("`{}` depends on itself, through {through}", name.text))
        }
        None if cycle.contains(&WALLS) => {
            let wall = program.walls.iter().find(|wall| wall.reads().walls)?;
            Problem::at(Code::Cycle, wall.span, "this `wall` depends on itself")
        }
        None => Problem::at(Code::Cycle, program.board.as_ref()?.span, "the board depends on itself"),
    };
    Some(problem.maybe_help(help))
}

fn dependencies(program: &Program) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    for _ in 0..CONSTANTS + program.constants.len() {
        graph.add_node(());
    }
    let mut depend = |node: usize, expr: &Expr| {
        for other in needed_by(program, expr) {
            graph.add_edge(NodeIndex::new(node), NodeIndex::new(other), ());
        }
    };
    program.walk_moves(&mut |expr| depend(MOVES, expr));
    for (node, root) in roots(program) {
        root.walk(&mut |expr| depend(node, expr));
    }
    graph
}

/// The nodes that `expr` itself depends on, apart from its parts.
fn needed_by(program: &Program, expr: &Expr) -> impl Iterator<Item = usize> {
    let reads = expr.own_reads();
    let needs_board = reads.board() || (reads.shifts_cell && program.wrap);
    let fixed = [
        (MOVES, reads.queries),
        (GOAL, reads.goal),
        (OPPONENT, reads.opponent),
        (WALLS, reads.walls),
        (BOARD, needs_board),
    ];
    let fixed = fixed.into_iter().filter(|(_, is_needed)| *is_needed).map(|(node, _)| node);
    fixed.chain(reads.constants.into_iter().map(|constant| CONSTANTS + constant))
}

/// The expressions outside the moves, each with a node that needs it.
fn roots(program: &Program) -> Vec<(usize, &Expr)> {
    let mut roots: Vec<(usize, &Expr)> =
        program.constants.iter().enumerate().map(|(index, constant)| (CONSTANTS + index, &constant.value)).collect();
    let starts = program.groups.iter().map(|group| &group.places);
    let starts = starts.chain(program.budgets.iter().flat_map(|budget| budget.cap.iter().chain([&budget.amount])));
    let starts = starts.chain(
        program.vars.iter().flat_map(|var| var.values.iter().chain(var.lists.iter().flatten()).chain([&var.start])),
    );
    let starts = starts.chain(expressions_in(&program.start));
    roots.extend(starts.chain(&program.walls).map(|expr| (MOVES, expr)));
    roots.extend(program.goal.iter().map(|goal| (GOAL, goal)));
    roots.extend(program.opponent.iter().map(|opponent| (OPPONENT, opponent)));
    roots.extend(program.walls.iter().map(|wall| (WALLS, wall)));
    if let Some(board) = &program.board {
        let clauses = board.tiles.of.iter().chain(board.tiles.named());
        let size = match &board.source {
            BoardSource::Blank(rows, cols) => vec![rows, cols],
            BoardSource::Computed(rows) => vec![rows],
            BoardSource::Drawn(..) | BoardSource::Input => Vec::new(),
        };
        roots.extend(clauses.chain(size).flat_map(|expr| [(BOARD, expr), (MOVES, expr)]));
    }
    roots
}
