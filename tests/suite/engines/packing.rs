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
