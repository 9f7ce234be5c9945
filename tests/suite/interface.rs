//! The library's interface for tools: states, successors, replay, searches from a state, progress, and shared work.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use mazelang::petgraph::Direction::Outgoing;
use mazelang::petgraph::algo::dijkstra;
use mazelang::petgraph::visit::EdgeRef;
use mazelang::rule::{Rule, Rules, Stop, Var, World};
use mazelang::{Engine, Loader, Options, Puzzle, Route, Spec, Value};

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Native, Engine::Reference];

/// It has two starts, interchangeable boxes, a budget, free moves, and labels that several moves share.
const WAREHOUSE: &str = r#"
    board """
        @.$G
        .$G@
        ....
        """
    piece keeper at any of "@"
    pieces boxes at "$"
    budget hops = 1
    move walk(d in orthogonal) { push(keeper, d, boxes) }
    move hop(d in diagonal) { spend(hops); step(keeper, d); cost = 0; label = "hop" }
    goal all(box on "G" for box in boxes)
"#;

fn puzzle(spec: &str, engine: Engine) -> Puzzle {
    Spec::from_text(spec).unwrap().puzzle("", &Options::new().engine(engine)).unwrap()
}

fn labels(route: &Route) -> Vec<&str> {
    route.moves().iter().map(|taken| taken.label()).collect()
}

#[test]
fn starts_successors_and_goals_are_those_of_the_graph() {
    for engine in ENGINES {
        let puzzle = puzzle(WAREHOUSE, engine);
        let states = puzzle.graph().unwrap();
        let graph = &states.graph;
        assert_eq!(puzzle.starts().unwrap(), Vec::from_iter(states.starts.iter().map(|node| graph[*node].clone())));
        assert!(graph.node_count() > 200 && !states.goals.is_empty());
        for node in graph.node_indices() {
            let edges = graph.edges_directed(node, Outgoing);
            let mut expected = Vec::from_iter(edges.map(|edge| (edge.weight().clone(), graph[edge.target()].clone())));
            expected.reverse();
            assert_eq!(puzzle.successors(&graph[node]).unwrap(), expected);
            assert_eq!(puzzle.is_goal(&graph[node]).unwrap(), states.goals.contains(&node));
        }
    }
}

#[test]
fn a_search_from_any_state_finds_the_least_cost_and_the_same_route_on_every_engine() {
    let routes = ENGINES.map(|engine| {
        let puzzle = puzzle(WAREHOUSE, engine);
        let states = puzzle.graph().unwrap();
        let mut routes = Vec::new();
        for node in states.graph.node_indices().step_by(7) {
            let costs = dijkstra(&states.graph, node, None, |edge| edge.weight().cost());
            let least = states.goals.iter().filter_map(|goal| costs.get(goal)).min().copied();
            let route = puzzle.route_from(&states.graph[node]).unwrap();
            assert_eq!(route.as_ref().map(Route::cost), least);
            if let Some(route) = route {
                assert_eq!(route.states()[0], states.graph[node]);
                assert!(puzzle.is_goal(route.states().last().unwrap()).unwrap());
                routes.push(format!("{route:?}"));
            }
        }
        routes
    });
    assert!(routes[0].len() > 3);
    assert!(routes.iter().all(|own| *own == routes[0]));
}

#[test]
fn replay_finds_the_start_and_the_moves_that_make_labels_work() {
    for engine in ENGINES {
        let puzzle = puzzle(WAREHOUSE, engine);
        let best = puzzle.route().unwrap().unwrap();
        let replayed = puzzle.replay(&labels(&best)).unwrap();
        assert_eq!((replayed.cost(), replayed.states().last()), (best.cost(), best.states().last()));

        // Only the second start can go up.
        let route = puzzle.replay(&["walk(up)"]).unwrap();
        assert_eq!(route.states()[0], puzzle.starts().unwrap()[1]);
        assert_eq!(puzzle.replay(&[""; 0]).unwrap().states(), &puzzle.starts().unwrap()[..1]);
        let error = puzzle.replay(&["hop", "hop"]).unwrap_err();
        assert_eq!(error.to_string(), "move 2, `hop`, is not available");
    }
}

#[test]
fn a_state_of_another_puzzle_is_refused() {
    let spec = Spec::from_text("input { cases counted; n: 1..9 }\nboard n by n\npiece me at bottom_right").unwrap();
    let puzzles = spec.puzzles("2\n1\n9", &Options::new()).unwrap();
    let foreign = &puzzles[1].starts().unwrap()[0];
    for puzzle in [&puzzles[0], &puzzle(WAREHOUSE, Engine::Native)] {
        let errors =
            [puzzle.successors(foreign).err(), puzzle.is_goal(foreign).err(), puzzle.route_from(foreign).err()];
        assert!(errors.iter().all(|error| error.as_ref().unwrap().to_string().contains("another puzzle")));
    }
}

#[test]
fn an_error_in_a_successor_says_how_its_state_is_reached() {
    let puzzle = puzzle("var n: 0..1 = 0\nmove add { n += 1 }", Engine::Auto);
    let (_, next) = puzzle.successors(&puzzle.starts().unwrap()[0]).unwrap().remove(0);
    let error = puzzle.successors(&next).unwrap_err();
    assert_eq!(error.reports()[0].line(), Some(2));
    assert!(mazelang::miette::Diagnostic::help(&error).unwrap().to_string().contains("after 1 move: add"));
}

#[test]
fn a_cancelled_call_leaves_the_puzzle_and_its_states_usable() {
    let cancels = Arc::new(AtomicBool::new(true));
    let flag = cancels.clone();
    let options = Options::new()
        .engine(Engine::Reference)
        .on_progress(move |_| if flag.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
    let spec = "var n: 0..50_000 = 0; move add { require n < 50_000; n += 1 }; goal n == 50_000; let all = states()";
    let puzzle = Spec::from_text(spec).unwrap().puzzle("", &options).unwrap();
    let start = puzzle.starts().unwrap().remove(0);
    assert!(puzzle.shortest().unwrap_err().is_limit());
    assert!(puzzle.ask("all").unwrap_err().is_limit());

    cancels.store(false, Relaxed);
    assert_eq!(puzzle.shortest().unwrap(), Some(50_000));
    assert_eq!(puzzle.ask("all").unwrap(), Some(Value::Int(50_001)));
    assert_eq!(puzzle.successors(&start).unwrap()[0].1.get("n"), Some(Value::Int(1)));
}

struct Counted(Arc<AtomicU64>);

impl Rule for Counted {
    type Arguments = Var<i64>;

    fn apply(&self, _: &mut World<'_, '_>, _: Var<i64>) -> Result<(), Stop> {
        self.0.fetch_add(1, Relaxed);
        Ok(())
    }
}

#[test]
fn repeated_queries_search_only_once() {
    let moves = Arc::new(AtomicU64::new(0));
    let loader = Loader::new().rules(Rules::new().with("counted", Counted(moves.clone())));
    let spec = "var n: 0..9 = 0; move add { require n < 9; n += 1; counted(n) }; goal n == 9; let far = costs(n)";
    let puzzle = loader.text("line.maze", spec).unwrap().puzzle("", &Options::new()).unwrap();
    let ask_all = || {
        let route = puzzle.route().unwrap().unwrap();
        (
            route.cost(),
            puzzle.ask("far[4]").unwrap(),
            puzzle.ask("shortest(to: n == 2)").unwrap(),
            puzzle.output().unwrap(),
        )
    };
    let first = ask_all();
    assert_eq!(first, (9, Some(Value::Int(4)), Some(Value::Int(2)), vec!["9".to_owned()]));
    assert!(moves.swap(0, Relaxed) > 0);

    assert_eq!(ask_all(), first);
    assert_eq!((puzzle.reachable().unwrap(), puzzle.shortest().unwrap()), (true, Some(9)));
    assert_eq!(puzzle.ask("far[7] + shortest()").unwrap(), Some(Value::Int(16)));
    assert_eq!(moves.load(Relaxed), 0);
}

#[test]
fn no_question_gets_the_answer_of_an_earlier_one_even_from_several_threads() {
    let puzzle = puzzle("var n: 0..99 = 0; move add { require n < 99; n += 1 }", Engine::Auto);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                for n in 10..100 {
                    assert_eq!(puzzle.ask(&format!("shortest(to: n == {n})")).unwrap(), Some(Value::Int(n)));
                }
            });
        }
    });
}

#[test]
fn an_error_in_a_search_from_a_state_does_not_call_that_state_the_start() {
    let puzzle = puzzle("var n: 0..1 = 0\nmove add { n += 1 }\ngoal n < 0", Engine::Auto);
    let (_, next) = puzzle.successors(&puzzle.starts().unwrap()[0]).unwrap().remove(0);
    let help = mazelang::miette::Diagnostic::help(&puzzle.route_from(&next).unwrap_err()).unwrap().to_string();
    assert!(help.ends_with("It happened in this state:\n  n = 1"), "{help}");
}

#[test]
fn a_puzzle_lets_go_of_many_whole_states_and_keeps_their_answers() {
    let moves = Arc::new(AtomicU64::new(0));
    let loader = Loader::new().rules(Rules::new().with("counted", Counted(moves.clone())));
    let spec = "var n: 0..9999 = 0; move add { require n < 9999; n += 1; counted(n) }; goal n == 9999";
    let puzzle = loader.text("line.maze", spec).unwrap().puzzle("", &Options::new().engine(Engine::Reference)).unwrap();
    let last = puzzle.route().unwrap().unwrap().states()[9999].clone();
    assert_eq!(puzzle.ask("states()").unwrap(), Some(Value::Int(10_000)));
    moves.store(0, Relaxed);
    assert_eq!((puzzle.ask("states()").unwrap(), puzzle.shortest().unwrap()), (Some(Value::Int(10_000)), Some(9999)));
    assert!(puzzle.is_goal(&last).unwrap() && moves.load(Relaxed) == 0);
}
