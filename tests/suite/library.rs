//! The library, through its public API alone.

use std::collections::HashSet;
use std::time::Duration;

use mazelang::miette::Diagnostic;
use mazelang::petgraph::algo::dijkstra;
use mazelang::{Cell, Direction, Engine, Error, Loader, Options, Puzzle, Spec, State, StateGraph, Value};
use proptest::prelude::{ProptestConfig, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;

use crate::common::Folder;

const DIGGER: &str = r##"
    input { board of "SG.#" }
    wall "#"
    piece me at "S"
    budget spades = 1
    var dug = false
    move walk(d in orthogonal) { step(me, d) }
    move dig(d in orthogonal) {
        require me + d on "#"
        spend(spades)
        board[me + d] = "."
        dug = true
        cost = 2
    }
    goal me on "G"
"##;

const ENDLESS: &str = "var n: 0..1_000_000_000_000 = 0; move add { n += 1 }; goal n < 0";

fn puzzle(spec: &str, input: &str) -> Puzzle {
    Spec::from_text(spec).unwrap().puzzle(input, &Options::new()).unwrap()
}

fn cell(row: i64, col: i64) -> Value {
    Value::Cell(Cell::new(row, col))
}

fn place(error: &Error) -> (String, &str, usize, usize) {
    let report = &error.reports()[0];
    (error.code().unwrap().to_string(), report.file().unwrap(), report.line().unwrap(), report.column().unwrap())
}

#[test]
fn answers_have_types() {
    let puzzle = puzzle(DIGGER, "S#G");
    let ask = |question| puzzle.ask(question).unwrap();
    assert_eq!((puzzle.reachable().unwrap(), puzzle.shortest().unwrap()), (true, Some(4)));
    assert_eq!(puzzle.output().unwrap(), ["4"]);
    assert_eq!(ask("reachable(within: 2)"), Some(Value::Bool(false)));
    assert_eq!(ask("route()[0]"), Some(Value::Text("dig(right)".into())));
    assert_eq!(ask("[up]"), Some(Value::List(vec![Value::Direction(Direction::new(-1, 0))])));
    assert_eq!(ask("seen(me, within: 2)"), Some(Value::Set(vec![cell(1, 1), cell(1, 2)])));
    let costs = [(1, 0), (2, 3), (3, 4)].map(|(col, cost)| (cell(1, col), Value::Int(cost)));
    assert_eq!(ask("costs(me)"), Some(Value::Map(costs.to_vec())));
    assert_eq!(ask("shortest(to: me.row == 2)"), None);
}

#[test]
fn a_count_may_pass_64_bits() {
    let count = puzzle("move flip(_side in 0..1) { }; goal true", "").ask("ways(exactly: 70)").unwrap();
    assert_eq!(count, Some(Value::BigInt((1u128 << 70).to_string())));
}

#[test]
fn a_route_shows_each_state() {
    let route = puzzle(DIGGER, "S#G").route().unwrap().unwrap();
    let moves: Vec<(&str, i64)> = route.moves().iter().map(|taken| (taken.label(), taken.cost())).collect();
    assert_eq!((route.cost(), moves), (4, vec![("dig(right)", 2), ("walk(right)", 1), ("walk(right)", 1)]));
    let [first, .., last] = route.states() else { panic!("a route of three moves has four states") };
    let parts = |state: &State| ["me", "spades", "dug", "nobody"].map(|name| state.get(name));
    assert_eq!(parts(first), [Some(cell(1, 1)), Some(Value::Int(1)), Some(Value::Bool(false)), None]);
    assert_eq!(parts(last), [Some(cell(1, 3)), Some(Value::Int(0)), Some(Value::Bool(true)), None]);
    let tiles = [first.tile(Cell::new(1, 2)), last.tile(Cell::new(1, 2)), last.tile(Cell::new(0, 0))];
    assert_eq!(tiles, [Some(Value::Text("#".into())), Some(Value::Text(".".into())), None]);
    assert!(last.to_string().ends_with("me at (1, 3)\nspades = 0 of 1\ndug = true"), "{last}");
}

#[test]
fn removed_pieces_leave_their_group() {
    let spec = "board 1 by 3; piece a at (1, 1); pieces bs at [(1, 2), (1, 3)]
        move clear { require present(a); remove(a); remove(bs[(1, 2)]) }; goal not present(a)";
    let route = puzzle(spec, "").route().unwrap().unwrap();
    assert_eq!([route.states()[1].get("a"), route.states()[1].get("bs")], [None, Some(Value::List(vec![cell(1, 3)]))]);
}

#[test]
fn a_graph_lists_its_starts_and_goals() {
    let spec = "var n: 0..3 = any of [1, 0]; move add(k in [2, 1]) { require n + k <= 3; n += k }; goal n >= 2";
    let StateGraph { graph, starts, goals, .. } = puzzle(spec, "").graph().unwrap();
    let values =
        |nodes: &[_]| nodes.iter().map(|node| graph.node_weight(*node).unwrap().get("n").unwrap()).collect::<Vec<_>>();
    assert_eq!([values(&starts), values(&goals)], [[1, 0].map(Value::Int), [3, 2].map(Value::Int)]);
    let edges: Vec<String> = (graph.raw_edges().iter())
        .map(|edge| format!("{} {} {}", graph[edge.source()], edge.weight, graph[edge.target()]))
        .collect();
    let expected =
        ["n = 1 add(2) n = 3", "n = 1 add(1) n = 2", "n = 0 add(2) n = 2", "n = 0 add(1) n = 1", "n = 2 add(1) n = 3"];
    assert_eq!(edges, expected);
}

#[test]
fn each_case_is_a_puzzle() {
    let spec = Spec::from_text("input { cases counted; n: int }\nprint case * n").unwrap();
    let puzzles = spec.puzzles("2 5 7", &Options::new()).unwrap();
    assert_eq!(puzzles.iter().map(|puzzle| puzzle.output().unwrap()).collect::<Vec<_>>(), [["5"], ["14"]]);
    assert_eq!(puzzles[1].ask("n + case").unwrap(), Some(Value::Int(9)));
    assert_eq!(spec.run("2 5 7", &Options::new()).unwrap(), ["5", "14"]);
    assert_eq!(spec.puzzle("2 5 7", &Options::new()).unwrap_err().to_string(), "the input holds 2 cases, not one");
}

#[test]
fn errors_point_into_the_spec_the_input_or_the_question() {
    let error = Loader::new().text("mine.maze", "let 길 = 1\nprint 길 + nope").unwrap_err();
    assert_eq!(place(&error), ("maze::unknown_name".into(), "mine.maze", 2, 11));
    let error = Spec::from_text(DIGGER).unwrap().puzzle("S.\n?G", &Options::new()).unwrap_err();
    assert_eq!((place(&error).1, place(&error).2), ("input", 2));
    let error = puzzle(DIGGER, "SG").ask("1 + nope").unwrap_err();
    assert_eq!(place(&error), ("maze::unknown_name".into(), "the question", 1, 5));
    let faulty = puzzle("var n: 0..1 = 0\nmove add { n += 1 }", "");
    assert_eq!(place(&faulty.graph().unwrap_err()), ("maze::domain".into(), "spec.maze", 2, 12));
    assert_eq!(faulty.shortest().unwrap_err().to_string(), "this spec has no goal");
    assert_eq!(faulty.ask("1..1_000_000_000_000").unwrap_err().code().unwrap().to_string(), "maze::too_large");
    assert!(Spec::from_text("let idle = 1; print 2").unwrap().warnings()[0].is_warning());
}

#[test]
fn an_input_can_give_warnings_of_its_own() {
    let warnings =
        |input| puzzle("input { n: 1..9 }; board 2 by 2; piece me at top_left; goal me == (n, n)", input).warnings();
    assert!(warnings("2").is_empty());
    assert_eq!(warnings("3")[0].to_string(), "(3, 3) is off the board, so no route ends there");
}

#[test]
fn a_limit_is_never_an_answer() {
    let spec = Spec::from_text(ENDLESS).unwrap();
    let limits = [Options::new().max_states(500), Options::new().timeout(Duration::ZERO), Options::new().max_memory(1)];
    for options in limits {
        let puzzle = spec.puzzle("", &options).unwrap();
        let errors = [puzzle.shortest().err(), puzzle.graph().err(), puzzle.ask("states()").err()];
        assert!(errors.iter().all(|error| error.as_ref().is_some_and(Error::is_limit)), "{options:?}: {errors:?}");
    }
}

#[test]
fn files_are_read_once_and_only_if_allowed() {
    let folder = Folder::with_spec("use \"part.maze\"\nprint side").with("part.maze", "let side = 4");
    let refused = Loader::new().allow_files(false).file(folder.path("spec.maze")).unwrap_err();
    assert_eq!(refused.to_string(), "files cannot be used here");
    let spec = Spec::from_file(folder.path("spec.maze")).unwrap();
    drop(folder);
    assert_eq!(spec.puzzle("", &Options::new()).unwrap().ask("side * side").unwrap(), Some(Value::Int(16)));
}

#[test]
fn ranges_of_input_can_be_lifted() {
    let spec = Spec::from_text("input { n: 1..9 }\nprint n").unwrap();
    assert!(spec.run("10", &Options::new()).is_err());
    assert_eq!(spec.run("10", &Options::new().unchecked(true)).unwrap(), ["10"]);
}

#[test]
fn a_puzzle_can_be_shared_between_threads() {
    let puzzle = puzzle(DIGGER, "S#G");
    let route = std::thread::scope(|scope| scope.spawn(|| puzzle.route()).join().unwrap());
    assert_eq!(route.unwrap().unwrap().cost(), 4);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn routes_and_costs_agree_with_the_graph(input in "S[.#]{3}\n[.#]{4}\n[.#]{3}G") {
        let spec = Spec::from_text(DIGGER).unwrap();
        let states = puzzle(DIGGER, &input).graph().unwrap();
        let costs = dijkstra(&states.graph, states.starts[0], None, |edge| edge.weight().cost());
        let least = states.goals.iter().map(|goal| costs[goal]).min();
        #[expect(clippy::mutable_key_type, reason = "a state never changes")]
        let known: HashSet<&State> = states.graph.node_weights().collect();
        prop_assert_eq!(known.len(), states.graph.node_count());
        let plain = Options::new().prune(false).threads(1);
        for options in [Options::new().engine(Engine::Native), plain.clone(), plain.engine(Engine::Reference)] {
            let route = spec.puzzle(&input, &options).unwrap().route().unwrap();
            prop_assert_eq!(route.as_ref().map(|route| route.moves().iter().map(|taken| taken.cost()).sum()), least);
            prop_assert_eq!(route.iter().flat_map(|route| route.states()).find(|state| !known.contains(state)), None);
        }
    }
}

#[test]
fn a_question_may_start_from_states_that_no_move_makes() {
    let spec = Spec::from_text(
        "input { board of \"S.#\" }
        wall \"#\"
        piece me at \"S\"
        piece rock at bottom_right
        move walk(d in orthogonal) { step(me, d) }
        goal me == rock + left",
    );
    let puzzle = spec.unwrap().puzzle("S.#..", &Options::new()).unwrap();
    assert_eq!(puzzle.shortest().unwrap(), None);
    for _ in 0..2 {
        assert_eq!(puzzle.ask("shortest(from: { board[(1, 3)] = \".\" })").unwrap(), Some(Value::Int(3)));
        let pair = Value::Tuple(vec![Value::Bool(false), Value::Int(1)]);
        assert_eq!(puzzle.ask("(reachable(), shortest(from: { rock = (1, 3) }))").unwrap(), Some(pair));
    }
    assert_eq!(puzzle.ask("shortest(from: { require false })").unwrap(), None);
}

#[test]
fn routes_heed_the_opponent() {
    let puzzle = Spec::from_text(crate::solve::STICKS).unwrap().puzzle("", &Options::new()).unwrap();
    assert_eq!((puzzle.reachable().unwrap(), puzzle.shortest().unwrap()), (true, Some(3)));
    let replies = puzzle.successors(&puzzle.starts().unwrap()[0]).unwrap();
    let is_won = |(_, state): &(_, _)| puzzle.route_from(state).unwrap().is_some();
    assert_eq!(Vec::from_iter(replies.iter().map(is_won)), [true, false, false]);
    assert!(puzzle.is_opponents_turn(&replies[0].1).unwrap());
}
