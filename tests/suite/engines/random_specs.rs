//! Native code and the tuned searches against the reference engine, on random specs.

use mazelang::{Engine, Spec};

use super::spec_writer::random_spec;
use super::{load, on, seeds, tuned_options};

const MOST_STATES: u64 = 300;

/// Every state with its edges in order, or where the error is.
fn whole_graph(spec: &Spec, engine: Engine) -> Result<String, (bool, Option<usize>)> {
    let graph = spec.puzzle("", &on(engine).max_states(MOST_STATES)).and_then(|puzzle| puzzle.graph());
    graph
        .map(|graph| format!("{:?} {:?}", graph.graph.raw_edges(), graph.goals))
        .map_err(|error| (error.is_limit(), error.reports()[0].line()))
}

#[test]
fn native_code_makes_the_same_graph_as_the_evaluator() {
    let mut compared = 0;
    for (seed, mut random) in seeds(250) {
        let text = random_spec(&mut random);
        let spec = load(&text);
        let expected = whole_graph(&spec, Engine::Reference);
        assert_eq!(whole_graph(&spec, Engine::Native), expected, "seed {seed}:\n{text}");
        compared += usize::from(expected.is_ok_and(|graph| graph.len() > 1000));
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn every_engine_gives_the_same_answers() {
    const PRINTS: &str = "
        print reachable(), shortest() otherwise -1, route() otherwise [], states(), ways(within: 3), ways(best: true, within: 6)
        print route(exactly: 4, against: false) otherwise [], longest(within: 3) otherwise -1, shortest(within: 2) otherwise -1
        print seen(me), seen(me, exactly: 2), values(costs(me)), along(me)
        print restarted, bottleneck() otherwise -1, endless(), trace(me) otherwise [], ways(best: true, unordered: true, within: 4)
    ";
    let mut compared = 0;
    for (seed, mut random) in seeds(150) {
        let text = random_spec(&mut random) + PRINTS;
        let spec = load(&text);
        let Ok(expected) = spec.run("", &on(Engine::Reference).max_states(4 * MOST_STATES)) else { continue };
        let (name, options) = tuned_options()[seed as usize % 3].clone();
        assert_eq!(
            spec.run("", &options).map_err(|error| error.to_string()),
            Ok(expected),
            "{name}, seed {seed}:\n{text}"
        );
        compared += 1;
    }
    assert!(compared > 60, "{compared}");
}

#[test]
fn native_code_gives_the_same_labels_and_subjects_as_the_evaluator() {
    const PRINTS: &str = "
        print watched, list(priced), values(priced)
        print [route(exactly: n, to: true, against: false) otherwise [] for n in 1..3]
        print [route(to: me == c, against: false) otherwise [] for c in seen(me)]
    ";
    let mut compared = 0;
    for (seed, mut random) in seeds(200) {
        let text = random_spec(&mut random) + PRINTS;
        let spec = load(&text);
        let Ok(expected) = spec.run("", &on(Engine::Reference).max_states(MOST_STATES)) else { continue };
        let found = spec.run("", &on(Engine::Native)).map_err(|error| error.to_string());
        assert_eq!(found, Ok(expected), "seed {seed}:\n{text}");
        compared += 1;
    }
    assert!(compared > 60, "{compared}");
}

#[test]
fn a_table_of_lists_of_several_lengths_has_every_entry() {
    let spec = load("var x: 0..9999 = 12\nmove flip { x = number(join(reversed(\"{x}\"))) }\nprint seen(x)");
    assert_eq!(spec.run("", &on(Engine::Native)).unwrap(), ["12 21"]);
}
