//! Errors in moves and conditions, and costs past 64 bits, end the same way on every engine.

use mazelang::{Engine, Spec};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{load, on, seeds};

const ENGINES: [Engine; 3] = [Engine::Reference, Engine::Auto, Engine::Native];
const STATES: usize = 6;
const HUGE: i64 = 4_700_000_000_000_000_000;

fn table(random: &mut ChaCha8Rng, entries: &[i64]) -> String {
    format!("{:?}[n]", Vec::from_iter((0..STATES).map(|_| entries[random.random_range(0..entries.len())])))
}

/// A small graph given by tables. A target of -1 is no move, and one of 6 is an error, as is a goal entry of 0.
fn graph(random: &mut ChaCha8Rng, costs: &[i64], has_errors: bool) -> String {
    let some = |entries: &[i64], error: i64| [&entries.repeat(2)[..], &[error][..usize::from(has_errors)]].concat();
    let mut text = format!("var n: 0..{} = 0\n", STATES - 1);
    for name in ["a", "b"] {
        let target = table(random, &some(&[-1, -1, 0, 1, 2, 3, 4, 5], 6));
        let cost = if costs.is_empty() { String::new() } else { format!("cost = {}; ", table(random, costs)) };
        text += &format!("move {name} {{ let next = {target}; require next >= 0; {cost}n = next }}\n");
    }
    text + &format!("goal 1 / {} == 1\n", table(random, &some(&[1, 2, 2, 2], 0)))
}

/// Which of several errors is reported may differ.
fn outcome(spec: &Spec, engine: Engine, query: &str) -> Option<String> {
    spec.puzzle("", &on(engine)).unwrap().ask(query).ok().map(|answer| format!("{answer:?}"))
}

fn queries() -> Vec<String> {
    let mut queries = Vec::from(["along(n)", "costs(n % 2)", "states()"].map(str::to_owned));
    for bound in ["to: n > 3", "within: 3", "exactly: 3"] {
        queries.extend(["shortest", "route", "longest", "ways"].map(|query| format!("{query}({bound})")));
        queries.push(format!("ways(best: true, {bound})"));
        queries.push(format!("ways(best: true, unordered: true, {bound})"));
        queries.push(format!("trace(n, {bound})"));
    }
    queries.extend(["bottleneck()", "endless()", "shortest(from: { n = 3 })"].map(str::to_owned));
    queries.extend(["route(against: n % 2 == 1)", "shortest(against: 4 / n > 1, within: 2)"].map(str::to_owned));
    queries.extend(["shortest()", "route()", "ways(best: true)", "reachable(exactly: 2)"].map(str::to_owned));
    queries
}

#[test]
fn every_engine_answers_or_fails_alike() {
    let kinds: [(&[i64], bool); 3] = [(&[], true), (&[0, 1, 1, 2], true), (&[0, 1, HUGE, HUGE, i64::MAX], false)];
    let (mut answers, mut errors) = (0, 0);
    for (seed, mut random) in seeds(150) {
        let (costs, has_errors) = kinds[seed as usize % kinds.len()];
        let text = graph(&mut random, costs, has_errors);
        let spec = load(&text);
        for query in queries() {
            let expected = outcome(&spec, Engine::Reference, &query);
            assert_eq!(outcome(&spec, Engine::Auto, &query), expected, "{query}, seed {seed}:\n{text}");
            *if expected.is_some() { &mut answers } else { &mut errors } += 1;
        }
    }
    assert!(answers > 1000 && errors > 300, "{answers} {errors}");
}

#[test]
fn a_route_whose_cost_overflows_is_an_error_and_never_a_cheap_one() {
    // Three dear moves sum to just over 2^64.
    let spec = load(
        "var n: 0..6 = 0
        move dear { require n % 2 == 0 and n < 6; n += 2; cost = 6_148_914_691_236_517_206 }
        move fair { require n in [0, 1]; n = if n == 0 then 1 else 6; cost = 5_000_000_000_000_000_000 }
        goal n == 6",
    );
    for engine in ENGINES {
        let puzzle = spec.puzzle("", &on(engine)).unwrap();
        for error in [puzzle.route().err(), puzzle.shortest().err(), puzzle.ask("route(within: 3)").err()] {
            assert_eq!(error.unwrap().to_string(), "the total cost of a route overflows 64 bits");
        }
        assert_eq!(outcome(&spec, engine, "ways(best: true)").unwrap(), "Some(Int(1))");
    }
}

#[test]
fn an_error_that_could_hide_another_best_route_stands() {
    let spec = load(
        "var n: 0..2 = 0
        move stray { require n == 0; n = 1; cost = 3 }
        move finish { n = 2; cost = if n == 2 then 3 else 0 }
        move broken { require n == 1; cost = 1 / 0 }
        goal n == 2",
    );
    for engine in ENGINES {
        assert_eq!(outcome(&spec, engine, "shortest()").unwrap(), "Some(Int(3))");
        assert_eq!(["along(n)", "ways(best: true)"].map(|query| outcome(&spec, engine, query)), [None, None]);
    }
}

#[test]
fn a_generous_bound_costs_nothing_for_the_best_routes_and_is_refused_for_all() {
    let spec = load(
        "board 3 by 3
        piece me at top_left
        move walk(d in orthogonal) { step(me, d); cost = 5 }
        move rest { require me == (1, 3); cost = 0; me = me }
        goal me == (2, 2)",
    );
    for engine in [Engine::Auto, Engine::Native] {
        assert_eq!(outcome(&spec, engine, "ways(best: true, within: 4_000_000_000)").unwrap(), "Some(Int(2))");
    }
    let error = spec.puzzle("", &on(Engine::Auto)).unwrap().ask("ways(within: 4_000_000_000)").unwrap_err();
    assert!(error.to_string().contains("layer limit"));
}

#[test]
fn only_the_labels_of_best_routes_are_worked_out_and_their_orders_are_not_listed() {
    let spec = load(
        "var lit: set of 1..12 = {}
        move flip(k in 1..12) { require k not in lit; lit += k }
        move waste { cost = 5; label = \"x\" * (1 / (len(lit) - 11)) }
        goal len(lit) == 12",
    );
    for engine in ENGINES {
        let counts = outcome(&spec, engine, "[ways(best: true), ways(best: true, unordered: true)]");
        assert_eq!(counts.unwrap(), "Some(List([Int(479001600), Int(1)]))");
    }
}
