//! Moves that are tested as they are made, levels that are searched in one go, and searches that queries share.

use mazelang::Engine;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{TwinSpec, load, on, seeds};
use crate::common::Folder;

const NODES: i64 = 90;

fn table(random: &mut ChaCha8Rng, mut entry: impl FnMut(&mut ChaCha8Rng, i64) -> i64) -> String {
    format!("{:?}[n]", Vec::from_iter((0..NODES).map(|node| entry(random, node))))
}

/// A long, thin graph. Its middle move is left to the evaluator in some states, or is an error there, and one state has
/// more moves than a fresh batch has room for.
fn corridor(random: &mut ChaCha8Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[random.random_range(0..choices.len())];
    let padding = pick(&["", "", "var wide: 0..999 = 7", "var wide: 0..999_999_999 = 7"]);
    let budgets = pick(&["", "", "budget a = 3", "budget a = 300", "budget a = 2\nbudget b = 2"]);
    let trouble = pick(&["", "require len(spelt(n)) > 0", "require len(spelt(n)) > 0", "require 1 / (n - 44) < 9"]);
    let costs: &[i64] =
        [&[][..], &[], &[0, 1, 2], &[1, 63, 64, 5_000], &[0, 1 << 29, 1 << 31]][random.random_range(0..5)];
    let mut text = format!(
        "{budgets}\n{padding}\nvar n: 0..{} = any of [0, 2]
        fn spelt(k) {{ let text = \"\"; while len(text) < k and k % 11 == 0 {{ text += \"ab\" }}; return text + \"c\" }}\n",
        NODES - 1
    );
    for (name, budget) in [("first", "a"), ("second", ""), ("third", "b")] {
        let next = table(random, |random, node| (node + random.random_range(-2..5)).min(NODES - 1));
        let mut body = format!("let next = {next}; require next >= 0\n");
        if !costs.is_empty() {
            body += &format!("cost = {}\n", table(random, |random, _| costs[random.random_range(0..costs.len())]));
        }
        if budget.is_empty() {
            body += trouble;
        } else if budgets.contains(&format!("budget {budget}")) {
            body += &format!("if next > n + 3 {{ spend({budget}) }}");
        }
        text += &format!("move {name} {{ {body}\nn = next }}\n");
    }
    let hub = random.random_range(0..3 * NODES);
    text += &format!("move leap(k in 0..(if n == {hub} then 199 else -1)) {{ n = k * 7 % 80 }}\n");
    text + &format!("goal n == {}\n", random.random_range(20..NODES))
}

/// Which of several errors is reported may differ.
fn output(spec: &TwinSpec, engine: Engine) -> Option<Vec<String>> {
    spec.run("", &on(engine)).ok()
}

#[test]
fn queries_that_share_searches_answer_as_the_reference_engine_does() {
    const QUERIES: [&str; 14] = [
        "reachable()",
        "shortest() otherwise -1",
        "route() otherwise []",
        "states()",
        "values(costs(n))",
        "seen(n, within: 9)",
        "along(n)",
        "ways(best: true, within: 40)",
        "route(to: n > 9) otherwise []",
        "shortest(to: n > 70 or 1 / (n - 75) > 1) otherwise -1",
        "[shortest(to: n == k) otherwise -1 for k in [30, 5, 60, 31, 89]]",
        "[route(to: n >= k) otherwise [] for k in [40, 0, 12, 55]]",
        "[reachable(within: k) for k in [12, 3, 30, 20]]",
        "[shortest(from: { n = k % 2 * 9 }, to: n == k) otherwise -1 for k in 30..35]",
    ];
    let mut compared = 0;
    for (seed, mut random) in seeds(60) {
        let mut text = corridor(&mut random);
        // With an error in reach, only the queries for one route are sure to meet it on every engine or on none.
        let choices = if text.contains("n - 44") { 1..3 } else { 0..QUERIES.len() };
        for _ in 0..random.random_range(1..5) {
            text += &format!("print {}\n", QUERIES[random.random_range(choices.clone())]);
        }
        let spec = load(&text);
        let expected = output(&spec, Engine::Reference);
        let engine = if seed % 4 == 0 { Engine::Auto } else { Engine::Native };
        assert_eq!(output(&spec, engine), expected, "seed {seed}:\n{text}");
        compared += usize::from(expected.is_some());
    }
    assert!(compared > 25, "{compared}");
}

/// The output, and the states stored and expanded.
fn work(spec: &str, options: &[&str]) -> (String, u64, u64) {
    let ran = Folder::with_spec(spec).maze(&[&["run", "spec.maze", "--stats", "--json"], options].concat());
    let stats = ran.reports().into_iter().find(|report| report["expanded"].is_u64()).unwrap();
    (ran.stdout, stats["stored"].as_u64().unwrap(), stats["expanded"].as_u64().unwrap())
}

const CHAIN: &str = "var n: 0..999 = 0\nmove add(k in 1..2) { require n + k < 1000; n += k }\ngoal n == 300\n";

#[test]
fn running_ahead_changes_neither_the_work_that_is_counted_nor_where_a_limit_falls() {
    for query in ["shortest()", "[shortest(to: n == k) for k in [21, 25, 9, 200]]", "reachable(within: 77)"] {
        for limit in ["45", "298", "299", "1000"] {
            let spec = format!("{CHAIN}print {query}");
            let on = |engine| work(&spec, &["--engine", engine, "--max-states", limit]);
            assert_eq!(on("native"), on("auto"), "{query} {limit}");
        }
    }
}

#[test]
fn queries_about_one_graph_cost_one_search() {
    let priced = CHAIN.replace("n += k", "n += k; cost = k + n % 3");
    let alike = [
        (CHAIN, "route()", "reachable(), shortest(), route()"),
        (&priced, "route()", "reachable(), shortest(), route()"),
        (&priced, "route()", "route(), shortest(), reachable()"),
        (CHAIN, "shortest(to: n == 900)", "sum(shortest(to: n == k * 100) for k in 1..9)"),
    ];
    for (graph, one, all) in alike {
        assert_eq!(work(&format!("{graph}print {all}"), &[]).1, work(&format!("{graph}print {one}"), &[]).1, "{all}");
    }
    let subsets =
        "var lit: set of 1..8 = {}\nmove add(k in 1..8) { require k not in lit; lit += k }\ngoal len(lit) == 8";
    for queries in ["ways(), states()", "states(), ways()"] {
        assert_eq!(work(&format!("{subsets}\nprint {queries}"), &[]).1, 256, "{queries}");
    }
}

/// Its history is larger than one that is kept on the chance of a use.
#[test]
fn a_large_search_that_is_taken_up_again_shows_all_its_states() {
    let puzzle = "board 1600 by 1600\npiece me at top_left\nmove walk(d in orthogonal) { step(me, d) }
        goal me == bottom_right";
    for (queries, expected) in [
        ("print shortest(), shortest(to: me == (2, 2)), len(route())", "3198 2 3198"),
        ("print shortest(), len(seen(me)), len(route())", "3198 2560000 3198"),
        ("print [shortest(to: me == (k, 1600)) for k in [1500, 1600]], len(seen(me.row))", "3098 3198 1600"),
    ] {
        assert_eq!(load(&format!("{puzzle}\n{queries}")).run("", &on(Engine::Auto)).unwrap(), [expected]);
    }
}

#[test]
fn ways_are_exact_after_states_on_either_side_of_a_word() {
    for steps in [63, 64, 70] {
        let spec = load(&format!(
            "var x: 0..{steps} = 0\nmove up(_way in 1..2) {{ require x < {steps}; x += 1 }}\ngoal x == {steps}
            print states(), ways()"
        ));
        assert_eq!(spec.run("", &on(Engine::Auto)).unwrap(), [format!("{} {}", steps + 1, 1u128 << steps)]);
    }
}

#[test]
fn a_goal_may_read_the_number_of_states() {
    let spec =
        load("var x: 0..9 = 0\nmove add { require x < 9; x += 1 }\nlet n = states()\ngoal x == n - 1\nprint n, ways()");
    assert_eq!(spec.run("", &on(Engine::Auto)).unwrap(), ["10 1"]);
}

#[test]
fn routes_are_counted_alike_in_a_table_of_one_level_and_on_several_threads() {
    let spec = |padding: &str, undo: &str, queries: &str| {
        load(&format!(
            "{padding}\nvar lit: set of 1..15 = {{}}\nmove add(k in 1..15) {{ require k not in lit; lit += k }}\n{undo}
            goal len(lit) == 15\nprint {queries}"
        ))
    };
    let undo = "move undo(k in lit) { lit -= k }";
    for padding in ["", "var wide: 0..999_999_999 = 7"] {
        for threads in [1, 3] {
            let run =
                |undo, queries| spec(padding, undo, queries).run("", &on(Engine::Native).threads(threads)).unwrap();
            assert_eq!(run("", "states(), ways(), longest()"), ["32768 1307674368000 15"]);
            assert_eq!(run(undo, "ways(best: true), endless(), states()"), ["1307674368000 true 32768"]);
        }
    }
}

#[test]
fn short_rounds_give_the_same_on_two_threads() {
    for extra in ["", "cost = (me.row * me.col) % 3", "if (me.row + me.col * 3) % 7 == 0 { spend(luck) }"] {
        let spec = format!(
            "board 420 by 420\npiece me at (200, 200)\nbudget luck = 1\nmove go(d in orthogonal) {{ step(me, d); {extra} }}
            print route(to: me == bottom_right) otherwise [], len(seen(me))"
        );
        assert_eq!(work(&spec, &["--threads", "2"]), work(&spec, &["--threads", "1"]), "{extra}");
    }
}
