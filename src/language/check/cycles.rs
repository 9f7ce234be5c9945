//! Finds a constant that depends on itself through a query, a wall or the board.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::program::BoardSource;
use super::{Expr, ExprKind, Op, Program, Type};
use crate::diagnostic::{Code, Problem};

// The nodes that come before the constants.
const MOVES: usize = 0;
const GOAL: usize = 1;
const WALLS: usize = 2;
const BOARD: usize = 3;
const CONSTANTS: usize = 4;

pub(super) fn find(program: &Program) -> Option<Problem> {
    let graph = dependencies(program);
    let looped = |part: &Vec<NodeIndex>| part.len() > 1 || graph.contains_edge(part[0], part[0]);
    let cycle: Vec<usize> = kosaraju_scc(&graph).into_iter().find(looped)?.into_iter().map(NodeIndex::index).collect();
    let (through, help) = if cycle.contains(&MOVES) || cycle.contains(&GOAL) {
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
            let wall = program.walls.iter().find(|wall| wall.contains(reads_walls))?;
            Problem::at(Code::Cycle, wall.span, "this `wall` depends on itself")
        }
        None => Problem::at(Code::Cycle, program.board.as_ref()?.span, "the board depends on itself"),
    };
    Some(problem.maybe_help(help))
}

fn reads_walls(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Apply(Op::Distances, arguments) => arguments.len() == 1,
        ExprKind::Apply(op, _) => op.reads_walls(),
        _ => false,
    }
}

fn dependencies(program: &Program) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    for _ in 0..CONSTANTS + program.constants.len() {
        graph.add_node(());
    }
    let mut depend = |node: usize, expr: &Expr| {
        let mut on = |other: usize| _ = graph.add_edge(NodeIndex::new(node), NodeIndex::new(other), ());
        match &expr.kind {
            ExprKind::Constant(constant) => on(CONSTANTS + constant),
            ExprKind::Query(query) if query.uses_goal() => [MOVES, GOAL].into_iter().for_each(on),
            ExprKind::Query(_) => on(MOVES),
            _ if reads_walls(expr) => [WALLS, BOARD].into_iter().for_each(on),
            ExprKind::Apply(Op::Add | Op::Subtract, _) if program.wrap && expr.ty == Type::Cell => on(BOARD),
            ExprKind::Apply(op, _) if op.needs_board() => on(BOARD),
            _ => {}
        }
    };
    program.walk_moves(&mut |expr| depend(MOVES, expr));
    let mut roots: Vec<(usize, &Expr)> =
        program.constants.iter().enumerate().map(|(index, constant)| (CONSTANTS + index, &constant.value)).collect();
    let starts = program.groups.iter().map(|group| &group.places);
    let starts = starts.chain(program.budgets.iter().flat_map(|budget| budget.cap.iter().chain([&budget.amount])));
    let starts = starts.chain(program.vars.iter().flat_map(|var| var.values.iter().chain([&var.start])));
    roots.extend(starts.chain(&program.walls).map(|expr| (MOVES, expr)));
    roots.extend(program.goal.iter().map(|goal| (GOAL, goal)));
    roots.extend(program.walls.iter().map(|wall| (WALLS, wall)));
    if let Some(board) = &program.board {
        let clauses = board.tiles.of.iter().chain(board.tiles.named());
        let size = if let BoardSource::Blank(rows, cols) = &board.source { vec![rows, cols] } else { Vec::new() };
        roots.extend(clauses.chain(size).flat_map(|expr| [(BOARD, expr), (MOVES, expr)]));
    }
    for (node, root) in roots {
        root.walk(&mut |expr| depend(node, expr));
    }
    graph
}
