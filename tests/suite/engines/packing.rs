//! Large boards on which moves change only a few cells stay in native code.

use mazelang::Engine;

use super::{load, on};
use crate::common::Folder;

/// A 90 by 90 hall with a coin in three of its corners.
fn hall(rules: &str) -> String {
    let rows = [format!("S{}*", ".".repeat(88)), vec![".".repeat(90); 88].join("\n"), format!("*{}*", ".".repeat(88))];
    format!("board \"\"\"\n{}\n\"\"\"\npiece me at \"S\"\n{rules}\nprint shortest(), states()", rows.join("\n"))
}

#[test]
fn only_the_cells_that_can_change_are_part_of_the_state() {
    for rules in [
        "move walk(d in orthogonal) { step(me, d); if me on \"*\" { board[me] = \".\" } }\ngoal len(cells(\"*\")) == 0",
        "var left_over = cells(\"*\")\nmove walk(d in orthogonal) { step(me, d); left_over -= me }\ngoal left_over == {}",
        "var got = {}\nmove walk(d in orthogonal) { step(me, d); if board[me] == \"*\" { got += me } }\ngoal len(got) == 3",
    ] {
        let ran = Folder::with_spec(hall(rules)).maze(&["run", "spec.maze", "--stats"]);
        // Eight sets of coins at each cell, less those without the coin that lies there.
        assert_eq!(ran.stdout, format!("{} {}\n", 3 * 89, 8 * 8100 - 3 * 4), "{rules}");
        assert!(ran.stderr.contains("callbacks  0\n"), "{rules}\n{}", ran.stderr);
    }
}

#[test]
fn a_test_of_a_cell_says_nothing_once_the_piece_has_moved() {
    let spec = load(
        "board \"\"\"\nS*............................\n\"\"\" of \"S*.\"\npiece me at \"S\"
        move walk { step(me, right) }
        move kick { require me on \"*\"; board[me] = \".\"; step(me, right); board[me] = \"*\" }
        print max(seen(cell(\"*\").col)), states()",
    );
    assert_eq!(spec.run("", &on(Engine::Native)).unwrap(), spec.run("", &on(Engine::Reference)).unwrap());
    assert!(spec.run("", &on(Engine::Native)).unwrap()[0].starts_with("30 "));
}

#[test]
fn a_set_too_large_to_keep_inline_is_interned() {
    let rules = "var trail = {me}\nmove walk(d in [right, down]) { require len(trail) < 9; step(me, d); trail += me }\ngoal len(trail) == 9";
    for engine in [Engine::Auto, Engine::Native, Engine::Reference] {
        assert_eq!(load(&hall(rules)).run("", &on(engine)).unwrap(), ["8 511"]);
    }
}

#[test]
fn the_moves_that_the_evaluator_takes_keep_their_costs() {
    let rules = "var trail = {me}\nmove walk(d in [right, down]) { require len(trail) < 12; step(me, d); trail += me; cost = me.row }\ngoal len(trail) == 12";
    for engine in [Engine::Auto, Engine::Native] {
        assert_eq!(load(&hall(rules)).run("", &on(engine)).unwrap(), ["11 4095"]);
    }
}

#[test]
fn a_start_block_may_write_what_no_move_does() {
    let moves = "move walk(d in [right, down]) { step(me, d); if me on \"*\" { board[me] = \".\"; got += me } }";
    for (start, expected) in [
        ("start { board[(1, 2)] = \"*\" }\nprint max(seen(len(got)))", "3"),
        ("start { got += (5, 5) }\nprint max(seen(len(got)))", "3"),
        ("print [max(seen(len(got), from: { board[(k, k)] = \"*\" })) for k in [2, 90]]", "2 2"),
        ("print [max(seen(len(got), from: { got += c; me = (1, 80) })) for c in [(7, 7)]]", "3"),
    ] {
        let spec = load(&hall(&format!("var got = {{}}\n{moves}\n{start}\ngoal true")));
        assert_eq!(spec.run("", &on(Engine::Auto)).unwrap()[0], expected, "{start}");
    }
}

#[test]
fn lists_sets_and_maps_that_a_move_builds_stay_in_native_code() {
    let board =
        "board 3 by 4\nvar shut: set of cells() = {}\nmove close(c in cells()) { require len(shut) < 2; shut += c }";
    let steps = "for d in orthogonal { if inside(c + d) and c + d not in shut and c + d not in far";
    for (spec, expected) in [
        (
            "var p: list of 1..5 = [3, 5, 1, 4, 2]
            move flip(i in 0..4, j in i..4) { p = p[0..i - 1] + reversed(p[i..j]) + p[j + 1..4] }
            print states()"
                .to_owned(),
            "120",
        ),
        (
            "var piles: list of list 0..3 of \"abc\" = [[], [], list(\"abc\")]
            move put(a in 0..2, b in 0..2) { require a != b and len(piles[a]) > 0; piles[b] += [piles[a][0]]; piles[a] = piles[a][1..len(piles[a]) - 1] }
            after { piles = sorted(piles) }
            print states()"
                .to_owned(),
            // The ways to split three things into lists.
            "13",
        ),
        (
            format!(
                "{board}\nfn steps() {{ let (queue, far, i) = ([top_left], {{top_left: 0}}, 0)
                while i < len(queue) {{ let c = queue[i]; i += 1; {steps} {{ far[c + d] = far[c] + 1; queue += [c + d] }} }} }}
                return far[bottom_right] otherwise -1 }}
                print reachable(to: steps() != (distances(top_left, through: cells() - shut)[bottom_right] otherwise -1))"
            ),
            "false",
        ),
        (
            format!(
                "{board}\nfn patrol() {{ let (c, d, met) = (top_left, right, {{}})
                while (c, d) not in met {{ met += (c, d); if inside(c + d) and c + d not in shut {{ c += d }} else {{ d = turn(d, 1) }} }}
                return {{c for (c, _) in met}} }}
                print shortest(to: len(patrol()) == 1), reachable(to: patrol() - flood(top_left, through: cells() - shut) != {{}})"
            ),
            "2 false",
        ),
    ] {
        let ran = Folder::with_spec(&spec).maze(&["run", "spec.maze", "--stats", "--engine", "native"]);
        assert_eq!(ran.stdout.trim(), expected, "{spec}\n{}", ran.stderr);
        assert!(ran.stderr.contains("callbacks  0\n"), "{spec}\n{}", ran.stderr);
    }
}

#[test]
fn long_tables_and_the_answers_of_other_queries_stay_in_native_code() {
    let spec = "let tables = [[(i + k) % 7 for i in 0..199_999 - k] for k in 0..1]
        var at: 0..199_999 = 199_980
        var sum_so_far: 0..200 = 0
        move go { require at < 199_998; at += 1; sum_so_far += tables[at % 2][at] }
        let also = states() - 1
        let most = max(seen(sum_so_far))
        print most == sum((i + i % 2) % 7 for i in 199_981..199_998), shortest(to: at == 199_980 + also)";
    let ran = Folder::with_spec(spec).maze(&["run", "spec.maze", "--stats", "--engine", "native"]);
    assert_eq!(ran.stdout, "true 18\n", "{}", ran.stderr);
    assert!(ran.stderr.contains("callbacks  0\n"), "{}", ran.stderr);
}
