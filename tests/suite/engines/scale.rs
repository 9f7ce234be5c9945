//! Searches large enough for threads and for every kind of store.

use mazelang::Engine;

use super::{load, on};
use crate::common::{Folder, project};

/// Dials that turn either way, so that levels are wide. `padding` makes the state wider without changing the graph.
fn dials(padding: &str, extra: &str) -> String {
    format!(
        "budget luck = 2
        {padding}
        var dials: list of 0..5 = [0, 0, 0, 0, 0, 0]
        move turn(i in 0..5, by in [1, 5]) {{
            dials[i] = (dials[i] + by) % 6
            if sum(dials) % 11 == 0 {{ spend(luck) }}
            {extra}
        }}
        goal dials == [3, 2, 3, 4, 3, 3]
        print shortest(), route(), len(seen(dials[0] + dials[5], within: 9)), reachable(), states()"
    )
}

#[test]
fn no_answer_depends_on_threads_pruning_or_the_store() {
    let wide = |words: usize| format!("var wide: list of 0..1_000_000_000_000 = {:?}", vec![7; words]);
    for extra in ["", "cost = i % 3"] {
        let expected = load(&dials("", extra)).run("", &on(Engine::Native).prune(false)).unwrap();
        for padding in [String::new(), "var wide: 0..1000 = 999".into(), wide(1), wide(2), wide(6)] {
            assert_eq!(
                load(&dials(&padding, extra)).run("", &on(Engine::Native).threads(3)).unwrap(),
                expected,
                "{padding} {extra}"
            );
        }
    }
}

fn stats(spec: &str, input: &str, engine: &str) -> serde_json::Value {
    let ran = Folder::new()
        .maze_reading(&["run", project(spec).to_str().unwrap(), "--stats", "--json", "--engine", engine], input);
    serde_json::from_str(ran.stderr.lines().last().unwrap()).unwrap()
}

#[test]
fn budgets_are_pruned_at_full_size() {
    let stats =
        stats("examples/arrow.maze", &format!("50 50 1500\n{}", format!("{}\n", "UL".repeat(25)).repeat(50)), "auto");
    assert_eq!((&stats["engine"], &stats["callbacks"]), (&"native".into(), &0.into()));
    assert!(stats["stored"].as_u64().unwrap() < 400_000, "{stats}");
}

#[test]
fn an_exact_length_is_searched_by_layers() {
    assert_eq!(stats("examples/escape.maze", "50 50 1 1 50 50 2500", "auto")["stored"], 2500);
    let spec = load(
        "board 3 by 3\npiece me at top_left\nmove go(d in orthogonal) { step(me, d) }\nprint len(seen(me, exactly: 1_000_000_000_001))",
    );
    assert_eq!(spec.run("", &on(Engine::Auto)).unwrap(), ["4"]);
}

#[test]
fn the_gallery_and_the_libraries_need_no_help_from_the_evaluator() {
    let [examples, libraries] = ["examples", "std"].map(|folder| project(folder).to_str().unwrap().to_owned());
    let ran = Folder::new().maze(&["test", &examples, &libraries, "--engine", "native", "--stats", "--json"]);
    let stats: serde_json::Value = serde_json::from_str(ran.stderr.lines().last().unwrap()).unwrap();
    assert_eq!((ran.status, &stats["callbacks"]), (0, &0.into()), "{}", ran.stdout);
}

#[test]
fn grouping_a_wide_level_of_a_large_bit_set_loses_no_state() {
    let spec = load(
        "var a: 0..511 = 0\nvar b: 0..511 = 0\nvar c: 0..511 = 0
        move on_a { require a < 159; a += 1 }
        move on_b { require b < 159; b += 1 }
        move on_c { require c < 159; c += 1 }
        print shortest(to: a + b + c == 400), states()",
    );
    assert_eq!(spec.run("", &on(Engine::Native)).unwrap(), [format!("400 {}", 160 * 160 * 160)]);
}
