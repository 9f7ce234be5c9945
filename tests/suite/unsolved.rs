use serde_json::Value;

use crate::common::Folder;
use crate::walks::{MINE, Mine, objects, walk_on};

pub fn reasons(object: &Value) -> Vec<&str> {
    assert_eq!((&object["solved"], &object["cost"]), (&Value::Bool(false), &Value::Null));
    assert_eq!(object["moves"], Value::Array(Vec::new()));
    object["why"].as_array().unwrap().iter().map(|reason| reason.as_str().unwrap()).collect()
}

pub fn why(spec: &str) -> String {
    reasons(&objects(&Folder::with_spec(spec), &["solve"], "")[0]).join("\n")
}

#[test]
fn draws_the_region_and_the_nearest_miss() {
    let expected = "\
No solution.

  - the nearest miss: `me` gets to (2, 3), 2 cells from the goal at (2, 5)
  - `me` can rest on 5 cells of 8

  ● + # . .
  + + ! # G

  ● me   + where me can rest   ! the nearest miss
";
    assert_eq!(Folder::with_spec(walk_on("S.#..\n...#G")).maze(&["solve", "spec.maze"]).answer(), expected);
}

#[test]
fn names_the_least_budget_that_would_do() {
    let spec = |cost: &str| {
        format!("budget hammers = 2\n{}", walk_on("S..G")).replace("step(", &format!("spend(hammers{cost}); step("))
    };
    assert!(why(&spec("")).starts_with("solvable with `hammers` = 3, you have 2\n"));
    assert!(why(&spec(", 1111")).starts_with("solvable with `hammers` = 3333, you have 2\n"));
    assert!(why(&spec("").replace("= 2", "= 1 of 9")).starts_with("solvable with `hammers` = 3, you have 1\n"));
    assert!(why(&spec("").replace("= 2", "= 1 of 2")).starts_with("solvable with `hammers` = 3 of 3, you have 1\n"));
    assert!(!why(&spec("").replace("S..G", "S.#G")).contains("solvable"));
}

#[test]
fn raises_budgets_together_if_none_does_alone() {
    let spec = format!("budget a = 0\nbudget b = 1\n{}", walk_on("S.G")).replace("step(", "spend(a); spend(b); step(");
    assert!(why(&spec).starts_with("solvable with `a` = 2 and `b` = 3, you have 0 and 1\n"));
}

#[test]
fn a_budget_of_which_more_may_be_worse_is_still_tried() {
    let spec = "budget b = 1\nvar x: 0..9 = 0\nmove add { spend(b); require x < 9; x += 1 }\ngoal x == 3 and b == 0";
    assert_eq!(
        why(spec),
        "solvable with `b` = 3, you have 1\nthis part of the goal is never true: `x == 3` (spec.maze:4)\n\
         the best state meets 1 of the 2 parts of the goal: it has `x` at 1, where the goal asks for 3"
    );
}

#[test]
fn names_what_stops_a_move_that_is_never_available() {
    let spec = walk_on("S#G")
        + "budget wings = 0\nmove fly { spend(wings); me += down }\nmove dig { require me on \"#\" }\n\
           move fall { me += down }\nmove ride(c in cells(\"G\") - cell(\"G\")) { me = c }\nmove wait { }";
    let why = why(&spec);
    let stopped: Vec<&str> = why.lines().filter_map(|line| line.strip_prefix("the move ")).collect();
    let expected = [
        "`walk` is never available: it is stopped by `step(me, d)` (spec.maze:7)",
        "`fly` is never available: it is stopped by `spend(wings)` (spec.maze:12), for want of `wings`",
        "`dig` is never available: it is stopped by `require me on \"#\"` (spec.maze:13)",
        "`fall` is never available: it is stopped by `me += down` (spec.maze:14), which would leave the board",
        "`ride` is never available: a parameter has no values",
    ];
    assert_eq!(stopped, expected);
}

#[test]
fn a_goal_that_is_slid_over_is_crossed_and_one_that_is_jumped_over_is_not() {
    let slid = why(&walk_on("S.G.").replace("step(", "slide("));
    assert!(slid.starts_with("`me` crosses the goal cell (1, 3) during `walk`, but never stops on it\n"));
    assert!(!why(&walk_on("SG.").replace("me, d", "me, d * 2")).contains("crosses"));
    let abandoned = walk_on("S.G.").replace("step(me, d)", "slide(me, d); require me.col < 4");
    assert!(!why(&abandoned).contains("crosses"));
}

#[test]
fn a_goal_that_is_not_on_the_board() {
    assert!(
        why(&walk_on("S.g")).starts_with("the goal asks for \"G\", which is not on the board: its tiles are \".Sg\"\n")
    );
    let outside = why(&walk_on("S..").replace("on \"G\"", "== (0, 2)"));
    assert!(
        outside.starts_with("the goal asks for (0, 2), which is off the board: its cells run from (1, 1) to (1, 3)\n")
    );
    assert!(why(&walk_on("S.#").replace("on \"G\"", "== (1, 3)")).starts_with("the goal cell (1, 3) is a wall\n"));
}

#[test]
fn a_goal_tile_is_known_however_it_is_asked_for() {
    for goal in ["board[me] == \"G\"", "board[me] in \"G\"", "me in cells(\"G\")", "any(p on \"G\" for p in me)"] {
        let why = |board: &str| why(&walk_on(board).replace("me on \"G\"", goal));
        assert!(why("S..").starts_with("the goal asks for \"G\", which is not on the board"), "{goal}");
        assert!(why("S#G").starts_with("the nearest miss: `me` gets to (1, 1), 2 cells"), "{goal}");
    }
}

#[test]
fn a_tile_that_a_move_writes_is_not_called_absent() {
    let spec = walk_on("S#.").replace("\nwall", " of \"S#.G\"\nwall") + "move paint { board[(1, 3)] = \"G\" }";
    assert!(!why(&spec).contains("not on the board"));
}

#[test]
fn a_place_that_the_goal_forbids_is_no_destination() {
    let why = why(&walk_on("S.#G").replace("me on \"G\"", "not (me on \"G\") and me.row == 2"));
    assert!(why.starts_with("this part of the goal is never true: `me.row == 2` (spec.maze:10)\n"), "{why}");
    assert!(!why.contains("nearest"), "{why}");
}

#[test]
fn with_nothing_more_to_say_it_counts_the_states() {
    let spec = "var x: 0..9 = 0\nmove skip { x = (x + 2) % 10 }\ngoal x in [5]";
    assert_eq!(why(spec), "`x in [5]` (spec.maze:3) is false in the 5 states that can be reached");
}

#[test]
fn every_reason_is_true_of_random_puzzles_on_every_engine() {
    let ((mines, input), folder) = (Mine::random(150), Folder::with_spec(MINE));
    let answers = objects(&folder, &["solve"], &input);
    assert_eq!(answers, objects(&folder, &["solve", "--engine", "reference"], &input));
    let mut remedied = 0;
    for (mine, answer) in mines.iter().zip(&answers) {
        assert_eq!(answer["cost"].as_u64(), mine.to_goal(mine.start()).map(|cost| cost as u64));
        if answer["solved"] == true {
            continue;
        }
        let (goal, reasons) = (mine.cell('G'), reasons(answer));
        let said = |start: &str| reasons.iter().find_map(|reason| reason.strip_prefix(start));
        let enough = (0..20).find(|hammers| mine.to_goal((mine.cell('S'), *hammers)).is_some());
        assert_eq!(
            said("solvable with `hammers` = "),
            enough.map(|enough| format!("{enough}, you have {}", mine.hammers)).as_deref()
        );
        remedied += usize::from(enough.is_some());

        let cells = std::collections::BTreeSet::from_iter(mine.states().iter().map(|miner| miner.0));
        let region = (cells.len() > 1).then(|| format!("{} cells of {}", cells.len(), mine.open_cells()));
        assert_eq!(said("`me` can rest on "), region.as_deref());
        let away = |cell: &(i64, i64)| (cell.0 - goal.0).abs() + (cell.1 - goal.1).abs();
        let (least, miss) = (cells.iter().map(away).min().unwrap(), said("the nearest miss: `me` gets to ").unwrap());
        assert!(cells.iter().any(|cell| away(cell) == least && miss.starts_with(&format!("{cell:?}, {least} cell"))));
        assert_eq!(said("the move `walk` is never").is_some(), mine.moves(&mine.start()).is_empty());
    }
    assert!(remedied > 10);
}

#[test]
fn a_reason_quotes_the_whole_of_a_quantified_goal() {
    let spec = "board \"\"\"\nBx..\n\"\"\"\npieces boxes at \"B\"\n\
                move shove(box in boxes, d in orthogonal) { step(box, d) }\ngoal all(box.row > 1 for box in boxes)";
    let said = Folder::with_spec(spec).maze(&["solve", "spec.maze"]).answer();
    assert!(said.contains("`all(box.row > 1 for box in boxes)` (spec.maze:6) is false in"), "{said}");
}

#[test]
fn a_move_that_is_never_available_gives_its_authors_reason() {
    let spec = "var n: 0..2 = 0
move rest { require n == 0 else \"x\" * (1 / 0); n = 1 }
move open { require n == 2 else \"the door is \" + \"locked\" }
goal n == 2";
    let text = Folder::with_spec(spec).maze(&["solve", "spec.maze"]).answer();
    assert!(
        text.contains("`open` is never available: it is stopped by a `require` (spec.maze:3): the door is locked"),
        "{text}"
    );
    assert!(!text.contains("error"), "{text}");
}

#[test]
fn a_start_block_that_drops_the_start_is_named() {
    let folder = Folder::with_spec("var n: 0..2 = 0\nstart { require n == 1 else \"not \x1b{n}\" }\ngoal n == 2");
    let text = folder.maze(&["solve", "spec.maze"]).answer();
    assert!(text.contains("there is no start state: a `start` block drops it on line 2: not "), "{text}");
    assert!(!text.contains('\x1b'), "{text}");
}
