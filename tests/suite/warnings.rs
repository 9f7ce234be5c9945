//! Warnings for what would silently give "no route", and no false alarms.

use crate::common::{Folder, project};

const DRAWN: &str = "board \"\"\"\n    S.#\n    ..G\n    \"\"\"\n";
const WALKER: &str = "piece me at top_left\nmove walk(d in orthogonal) { step(me, d) }\n";

/// The messages of `run`, which must be those of `check`.
#[track_caller]
fn warnings(board: &str, rest: &str, input: &str) -> Vec<String> {
    let folder = Folder::with_spec(format!("{board}\n{WALKER}{rest}")).with("input", input);
    let [run, check] = ["run", "check"].map(|command| folder.maze(&[command, "spec.maze", "input", "--json"]));
    assert_eq!((run.status, check.status, &run.stderr), (0, 0, &check.stderr), "{rest}");
    run.fields("message")
}

#[test]
fn a_tile_that_a_drawn_board_lacks_is_found_wherever_it_is_named() {
    let uses = [
        "goal me on \"X\"",
        "goal board[me] == \"X\"",
        "goal board[me] in \"X\"",
        "let exit = \"X\"\ngoal me on exit",
        "wall \"X\"\ngoal true",
        "pieces boxes at \"X\"\ngoal len(boxes) == 0",
        "piece you at any of \"X\"\ngoal me == you",
        "after { require me not on \"X\" }\ngoal true",
        "fn done() = me in cells(\"X\")\ngoal done() or done()",
        "print reachable(to: me on \"X\")",
    ];
    for rest in uses {
        assert_eq!(warnings(DRAWN, rest, ""), ["the board can never show \"X\""], "{rest}");
    }
    let numbers = "board numbers \"\"\"\n1 2\n\"\"\"";
    assert_eq!(warnings(numbers, "goal me on 3..9", ""), ["the board can never show any of 3..9"]);
}

#[test]
fn a_tile_that_may_be_shown_or_is_expected_to_be_absent_is_no_warning() {
    for rest in ["goal me on \"GX\"", "goal me == (cell(\"X\") otherwise top_left)", "print len(cells(\"X\"))"] {
        assert_eq!(warnings(DRAWN, rest, ""), [""; 0], "{rest}");
    }
    assert_eq!(warnings("board 1 by 2 of \"X\"", "goal me on \"X\"", ""), [""; 0]);
    assert_eq!(warnings("input { board of \".G\" }", "goal me on \"G\"", ".."), [""; 0]);
    assert_eq!(warnings("input { board }", "wall \"#\"\ngoal me on \"G\"", ".G"), [""; 0]);
}

#[test]
fn tiles_are_compared_with_what_the_input_allows_or_shows() {
    assert_eq!(warnings("input { board of \".#\" }", "goal me on \"G\"", ".."), ["the board can never show \"G\""]);
    assert_eq!(warnings("input { board }", "goal me on \"G\"", ".g"), ["the board in the input does not show \"G\""]);
    assert_eq!(
        warnings("input { board }", "wall \"x\"\ngoal true", ".X"),
        ["the board in the input does not show \"x\""]
    );
}

#[test]
fn a_goal_off_the_board_is_found_in_every_form() {
    let goals = [
        ("goal me == (3, 2)", "(3, 2)"),
        ("goal (0, 0) == me and true", "(0, 0)"),
        ("let exit = bottom_right + right\ngoal me == exit or false", "(2, 4)"),
        ("goal me in [(9, 9), (8, 8)]", "(9, 9)"),
        ("pieces boxes at \"G\"\ngoal (5, 5) in boxes", "(5, 5)"),
        ("print reachable(to: me == (rows + 1, cols))", "(3, 3)"),
        ("goal me.row == 0", "row 0"),
        ("goal me.col > cols", "every such column"),
    ];
    for (rest, place) in goals {
        assert_eq!(warnings(DRAWN, rest, ""), [format!("{place} is off the board, so no route ends there")], "{rest}");
    }
    let sound =
        ["me != (0, 0)", "me + up == (0, 1)", "me in [(9, 9), (1, 1)]", "me.col >= cols", "me.row < 9", "me in []"];
    for goal in sound {
        assert_eq!(warnings(DRAWN, &format!("goal {goal}"), ""), [""; 0], "{goal}");
    }
}

#[test]
fn a_goal_off_a_board_that_is_read_is_reported_once() {
    let board = "input { cases counted; n: int, m: int; board n by m }";
    let found = warnings(board, "goal me == (m, n)", "3\n1 1\n.\n1 2\n..\n1 3\n...");
    assert_eq!(found, ["(2, 1) is off the board, so no route ends there (case 2)"]);
    assert_eq!(warnings(board, "goal me == (1, 2) or me == (2, 1)", "1\n1 2\n.."), [""; 0]);
    let blank = "origin 0\ninput { n: int }\nboard n by n";
    assert_eq!(warnings(blank, "goal me == (n, n)", "2"), ["(2, 2) is off the board, so no route ends there"]);
}

#[test]
fn there_are_at_most_a_hundred() {
    assert_eq!(warnings(DRAWN, &format!("{}goal true", "wall \"X\"\n".repeat(150)), "").len(), 100);
}

#[test]
fn only_a_comment_that_reads_as_a_division_is_a_warning() {
    let lines = |line: &str| warnings(DRAWN, &format!("let n = 7\nlet m = {line}\nprint m, n"), "").len();
    assert_eq!(["n // 2", "(n + 1) // cols", "n + 1 // 8", "n // 2 at most", "5 // 5"].map(lines), [1, 1, 0, 0, 0]);
}

#[test]
fn errors_that_need_no_input_are_reported_before_it_is_read() {
    for mistake in
        ["board \"\"\"\n..\n.\n\"\"\"", "board 1 by 2\npiece me at \".\"", "var _x: 0..1 = 2", "board 0 by 1"]
    {
        let folder = Folder::with_spec(format!("input {{ n: int }}\n{mistake}\nprint n"));
        let [run, check] = ["run", "check"].map(|command| folder.maze(&[command, "spec.maze"]));
        assert_eq!((run.status, &run), (2, &check));
    }
}

#[test]
fn the_gallery_has_no_warnings() {
    for entry in std::fs::read_dir(project("examples")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "maze") {
            let ran = Folder::new().maze(&["check", path.to_str().unwrap(), "--example", "1"]);
            assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
        }
    }
}

#[test]
fn an_input_that_may_be_meant_otherwise_is_read_with_a_warning() {
    let suspects = [
        ("board", "  .#\n  ..", "indented"),
        ("board", "2 3\n.#.\n...", "size"),
        ("board pad \" \"", "2\n.#.\n...", "size"),
        ("board of int", "1,,2\n3,,4", "empty field"),
        ("_a: int, _b: int, board", "{\"_b\": 1, \"_a\": 2}\n.", "`_b` is read as `_a`"),
        ("board", "1 .#\n2 ..", "numbers or marks"),
        ("board pad \" \"", "####\n#@.#  by Ann\n####", "comment"),
        ("board of int", "2 2\n0 1\n0 0", "size"),
        ("board", ". #\n. .", "spaces between"),
        ("board", ".,#\n.,.", "separators"),
        ("board", "\".#\"\n\"..\"", "quotes"),
        ("board", "```\n.#.", "code fence"),
        ("board pad \" \"", "Level 1\n####\n#@.#", "title"),
        ("board pad \" \"", "####\n#@.#\n; 12", "title"),
        ("board of int", "[[[1], [2]], [[3], [4]]]", "two levels"),
        (
            "_h: int, _w: int, board _h by _w of int",
            "{\"width\": 3, \"height\": 2, \"data\": [0, 0, 0, 0, 0, 0]}",
            "number of rows",
        ),
        ("board, repeat { _a: int, _b: int }", ".\n\n[[1, 2, 3], [4, 5, 6]]", "hold 3 values"),
        ("board, repeat 3 { _a: int, _b: int }", ".\n\n(1, 2, 3), (4, 5, 6)", "hold 3 values"),
        ("board, repeat { _a: int, _b: int }", ".\n\n1 2 3\n4 5 6", "holds 3 values"),
        ("board, repeat { _a: int }", ".\n\n[1, 2", "never closed"),
        ("board, _n: int", ".\n\n2.000", "read as 2"),
        ("board fenced", "+-----+\n|     |\n+--   +", "partly drawn"),
        ("board fenced", "+-----+\n| a b |\n+-----+", "already has one"),
        ("board fenced", "+--+-----+\n|  |     |\n+--+-----+", "several cells"),
    ];
    for (items, input, cause) in suspects {
        let found = warnings(&format!("input {{ {items} }}"), "goal true", input);
        assert!(found.len() == 1 && found[0].contains(cause), "{input}: {found:?}");
    }
    let drawn = "board fenced \"\"\"\n+---+\n|   |\n+-  +\n\"\"\"";
    assert_eq!(warnings(drawn, "goal true", ""), ["this fence is only partly drawn, but is read as closed"]);
    let many = "  .\n\n".repeat(50);
    assert_eq!(warnings("input { cases until end, board }", "goal true", &many).len(), 1);
}

#[test]
fn an_unusual_input_that_is_plainly_meant_is_no_warning() {
    let inputs = [
        ("board", "cat\ndog\nemu"),
        ("board", "123\n456"),
        ("board", "#####\n#abc#\n#####"),
        ("board pad \" \"", "  ###\n  #@#\n ## ##"),
        ("board of \" .\"", " . .\n . ."),
        ("board fenced", "+ - + - +\n|       |\n+ - +   +"),
        ("board, repeat { _c: cell, _k: int }", ".\n\n[[[1, 1], 5], [[1, 1], 6]]"),
        ("board, repeat { _a: int, _b: int }", ".\n\n1 2 3 4\n5 6 7 8"),
        ("board, repeat 2 { repeat 2 { _a: int } }", ".\n\n[[1, 2], [3, 4]]"),
    ];
    for (items, input) in inputs {
        assert_eq!(warnings(&format!("input {{ {items} }}"), "goal true", input), [""; 0], "{input}");
    }
}
