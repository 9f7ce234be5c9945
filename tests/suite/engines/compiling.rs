//! What is compiled, what cases share, and what `--stats` says of the rest.

use mazelang::Engine;
use rand::RngExt;
use serde_json::{Value, json};

use super::{load, on, seeds};
use crate::common::Folder;

/// Every engine prints the same, or fails alike.
#[track_caller]
fn agreed(text: &str, input: &str) -> Result<Vec<String>, String> {
    let spec = load(text);
    let run = |engine| spec.run(input, &on(engine)).map_err(|error| format!("{error} {:?}", error.reports()[0].line()));
    let expected = run(Engine::Reference);
    assert_eq!(run(Engine::Native), expected, "{text}");
    assert_eq!(run(Engine::Auto), expected, "{text}");
    expected
}

pub fn stats(text: &str, engine: &str) -> Value {
    let ran = Folder::with_spec(text).maze(&["run", "spec.maze", "--stats", "--json", "--engine", engine]);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.reports().pop().unwrap()
}

#[track_caller]
fn is_compiled_and_right(text: &str) {
    agreed(text, "").unwrap();
    assert_eq!(stats(text, "native")["uncompiled"], json!([]), "{text}");
}

#[test]
fn values_are_found_in_known_and_picked_collections() {
    for (_, mut random) in seeds(6) {
        let step: i64 = [1, 7, 1 << 20, 1_000_003, 1 << 40][random.random_range(0..5)];
        let members: Vec<String> =
            (0..random.random_range(1..400)).map(|_| random.random_range(-300..300).to_string()).collect();
        is_compiled_and_right(&format!(
            "let xs = [x * {step} for x in [{}]]
            let sets = [{{x for x in xs if x / {step} % 9 < k}} for k in 0..9]
            let maps = [{{(x, k % 2 == 0): x % 5 for x in sets[k]}} for k in 0..9]
            var n: -310..310 = -310
            move go {{ require n < 310; n += 1 }}
            print seen(n, to: n * {step} in xs), seen(n, to: n * {step} in sets[n % 10])
            print seen((n, index(xs, n * {step}) otherwise -1, maps[n % 10][(n * {step}, n > 0)] otherwise -1))",
            members.join(", ")
        ));
    }
}

#[test]
fn a_set_of_cells_of_a_large_board_is_a_table_of_bits() {
    is_compiled_and_right(
        "board 300 by 300\nlet marked = flood((1, 1), through: [(r, c) for r in 1..9 for c in 1..200])
        piece me at (1, 1)
        move go(d in [down, 50 * right]) { step(me, d) }
        print seen(me, to: me + left in marked)",
    );
}

#[test]
fn texts_are_built_from_parts() {
    is_compiled_and_right(
        "let dead = [\"{i * 37 % 900 + 100}\" for i in 0..99] + [\"\", \"12\", \"abc\"]
        var wheel: list of 0..9 = [0, 0, 0]
        move click(i in 0..2, by in [-1, 1]) { require join(wheel) not in dead; wheel[i] = (wheel[i] + by) % 10 }
        goal join(wheel) == \"555\"
        print route(), states(), len(seen(join(wheel, \"-\")))",
    );
    is_compiled_and_right(
        "var x: 1..999_999 = 1
        move times { require x < 140_000; x *= 7 }
        move rotate { require x >= 10 and x % 10 != 0; let s = \"{x}\"; x = number(s[len(s) - 1] + s[0..len(s) - 2]) }
        print seen(x), seen(\"{500 - x}\")",
    );
    is_compiled_and_right(
        "let words = [a + b + c for a in \"abcd\" for b in \"abcde\" for c in \"acd\" if a != b]
        var word: words = words[0]
        move change(i in 0..2, c in \"abcdefghijklm\") {
            let next = word[0..i - 1] + c + word[i + 1..2]
            require next in words
            word = next
        }
        print values(costs(word)), route(to: word == \"ded\")",
    );
}

#[test]
fn long_lists_and_graphs_are_tables() {
    is_compiled_and_right(
        "let next = {i: [(i * 7 % 6000, i % 4), (i + 1, 9)] for i in 0..5998 if i % 50 != 49}
        let height = [i * i % 1000 for i in 0..5999]
        let table = [[r * c % 7 for c in 0..79] for r in 0..74]
        var at: 0..5999 = 1
        move go((to, far) in next[at] otherwise []) { cost = far + gcd(at, height[to]) + table[to / 80][to % 80]; at = to }
        print sum(values(costs(at))), states()",
    );
}

#[test]
fn a_long_route_has_the_same_labels_however_they_are_made() {
    for label in [
        "",
        "label = \"{d}\"",
        "if n % 3 == 0 { label = \"{n}:{d}\" }",
        "for i in 1..n % 30 { label = \"{i}\" }",
        "label = \"{5 / (n - 900)}\"",
    ] {
        let outcome = agreed(
            &format!(
                "var n: 0..40_000 = 0
                move go(d in [1, 2]) {{ require n + d <= 1500; {label}\n n += d }}
                goal n == 1500
                print route(), trace((n, n % 2 == 0)), ways(best: true, unordered: true, to: n == 9)"
            ),
            "",
        );
        assert_eq!(outcome.is_err(), label.contains('/'), "{label}");
    }
}

#[test]
fn an_error_in_a_subject_comes_before_a_later_one_in_the_moves() {
    let text = "var n: 0..9999 = 0\nmove go { n += 1 + 0 / (n - 3010) }\nprint seen(5 / (n - 3000))";
    for engine in [Engine::Auto, Engine::Native] {
        assert_eq!(load(text).run("", &on(engine)).unwrap_err().reports()[0].line(), Some(3));
    }
}

#[test]
fn costs_that_do_not_fit_a_table_are_kept() {
    for subject in ["me", "me + right", "me.col * 3", "(me.col % 7, true)"] {
        let text = format!(
            "board 1 by 1500\npiece me at top_left\nmove go {{ step(me, right); cost = 4_000_000 }}
            let found = costs({subject})\nprint list(found), values(found), seen({subject})"
        );
        agreed(&text, "").unwrap();
    }
}

#[test]
fn cases_share_their_moves_only_if_those_are_the_same() {
    let input = "40 ".to_owned() + &(0..40).map(|case| format!("{} ", case % 7 + 2)).collect::<String>();
    for (setting, moves) in [
        ("var n: 0..299 = k", "n = (n * 3 + 1) % 300"),
        ("var n: 0..299 = 1", "n = (n * k + 1) % 300"),
        ("var n: 0..299 = 1", "n = (n * case + 1) % 300"),
        ("let j = k + 1\nvar n: 0..299 = 1", "n += 1; require n < 299; label = \"{j}\""),
        ("var n: -k..299 = 1", "n = (n * 3 + 1) % 300"),
        ("var n: 0..299 = 1\nbudget b = 40 + k % 2", "spend(b); n = spent(b)"),
        ("board 1 by 9\nwall (1, k)\npiece me at top_left\nlet n = 0", "step(me, right)"),
        ("board 1 by 9 + k % 2\npiece me at top_left\nlet n = 0", "step(me, right)"),
        ("board 1 by 9\npiece me at top_left\npiece rock at (1, k)\nlet n = 0", "step(me, right)"),
    ] {
        let text = format!(
            "input {{ cases counted\nk: int }}\n{setting}\nmove go {{ {moves} }}\nprint seen(n), states(), route(exactly: 2, to: true) otherwise []"
        );
        agreed(&text, &input).unwrap();
    }
}

#[test]
fn the_later_of_very_many_cases_are_like_the_first() {
    const SPEC: &str = "input { cases counted\nn: int, name: text, repeat 1 { x: int }\nboard 1 by 2 }\nprint case, 6000 / n, name, x, tiles()";
    let case = |n: i64| format!("{n} w{n} {}\n{}.\n", n * 2, n % 10);
    let line = |number: i64, n: i64| format!("{number} {} w{n} {} {} .\n", 6000 / n, n * 2, n % 10);
    let input = "3000\n".to_owned() + &(1..=3000).map(case).collect::<String>();
    let folder = Folder::with_spec(SPEC).with("all", &input).with("faulty", input.replace("\n2500 w", "\n0 w"));
    let lines = |last: i64| (1..=last).map(|n| line(n, n)).collect::<String>();
    assert_eq!(folder.maze(&["run", "spec.maze", "all", "--threads", "3"]).answer(), lines(3000));
    assert_eq!(folder.maze(&["run", "spec.maze", "all", "--case", "2222"]).answer(), line(2222, 2222));
    let failed = folder.maze(&["run", "spec.maze", "faulty", "--threads", "3"]);
    assert_eq!(failed.stdout, lines(2499));
    assert!(failed.stderr.contains("case 2500"), "{}", failed.stderr);
    let doubted = folder.maze_reading(&["run", "spec.maze"], input.replace("\n2500 w", "\n2.000 w"));
    assert!(doubted.stderr.contains("case 2500") && doubted.status == 0, "{}", doubted.stderr);
}

#[test]
fn start_states_keep_their_order_whatever_their_choices_depend_on() {
    let text = "board 2 by 2
        var a: 0..9 = any of [2, 0, 1]
        piece me at any of [c for c in cells() if c.col <= a]
        budget fuel = a + me.row of 9
        var b: 0..9 = any of {5, 4}
        var c: 0..99 = fuel * b
        start { require c != 15; b += 1 }
        move stay {}
        print [trace((a, me, fuel, b, c), to: a < n and c > m)[0] for (n, m) in [(9, 0), (9, 15), (2, 0), (2, 8)]], states()";
    assert_eq!(agreed(text, "").unwrap(), ["2 1 1 3 5 12 2 2 1 4 5 16 1 1 1 2 5 8 1 1 1 2 6 10 9"]);
}

#[test]
fn crowded_code_is_compiled_too() {
    let tests: String = (0..900).map(|k| format!("require x % {} != j + 900\n", k + 2)).collect();
    is_compiled_and_right(&format!(
        "var x: 0..9999 = 1\nmove go(j in 0..10) {{ {tests} x = (x * 1000 + j % 2) % 3001 % 7 }}\nprint seen(x)"
    ));
}

#[test]
fn stats_name_the_line_that_the_evaluator_had_to_take() {
    let text = "var n: 0..999_999 = 0
        move go {
            require n < 40
            if n % 4 == 0 { require len(split(\"{n * 999_999}\", \"9\")) > 0 }
            label = replace(\"{n}\", \"1\", \"{n * 7}\")
            n += 1
        }
        goal len(ints(\"{n} {n}\")) + n == 12
        print route(), len(seen(replace(\"{n}\", \"{n}\", \"\")))";
    let stats = stats(text, "native");
    let places: Vec<String> = stats["uncompiled"]
        .as_array()
        .unwrap()
        .iter()
        .map(|place| format!("{} {}", place["part"], place["line"]))
        .collect();
    for place in ["\"moves\" 4", "\"labels\" 5", "\"condition\" 8", "\"subject\" 9"] {
        assert!(places.iter().any(|found| found == place), "{stats}");
    }
    let ran = Folder::with_spec(text).maze(&["run", "spec.maze", "--stats", "--engine", "native"]);
    assert!(ran.stderr.contains("`ints(\"{n} {n}\")` on line 8 of spec.maze: it needs a table"), "{}", ran.stderr);
}

#[test]
fn a_table_is_not_filled_for_a_search_that_is_shorter() {
    let text =
        "var n: 0..199_999 = 0\nmove go { require n < 4000; n += len(ints(\"{n % 400} {n / 400}\")) }\nprint states()";
    let stats = stats(text, "auto");
    assert_eq!((&stats["engine"], &stats["uncompiled"][0]["line"]), (&json!("evaluator"), &json!(2)), "{stats}");
}
