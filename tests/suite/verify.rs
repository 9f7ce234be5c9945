use serde_json::json;

use crate::common::{Folder, Ran};
use crate::walks::{MINE, Mine, objects, walk_on};

fn verify(spec: &str, route: impl AsRef<[u8]>) -> Ran {
    Folder::with_spec(spec).with("route.txt", route).maze(&["verify", "spec.maze", "--route", "route.txt"])
}

/// The first line of the verdict on a route that must fail.
fn fault(spec: &str, route: &str) -> String {
    let ran = verify(spec, route);
    assert_eq!(ran.status, 1, "{ran:?}");
    ran.stdout.lines().next().unwrap().strip_prefix("Not valid: ").unwrap().to_owned()
}

const COUNTER: &str = "var x: 0..99 = 0\ngoal x == 12\n\
                       move add(n in [1, 2, 12, 21]) {\nrequire n != 21\nrequire x + n < 99\nx += n\nlabel = \"{n}\"\n}";

#[test]
fn takes_labels_one_a_line_spaced_or_joined() {
    let routes = ["d\nr\nr\n", "d r r", "drr", "dr\r\nr\r\n", "\u{feff} d, r,\tr\n\n", r#"["d", "r", "r"]"#];
    for route in routes {
        assert_eq!(
            verify(&walk_on("S##\n..G"), route).answer(),
            "Valid: 3 moves, at a cost of 3. It is optimal.\n",
            "{route:?}"
        );
    }
}

#[test]
fn labels_may_hold_spaces() {
    let spec = "board \"\"\"\no.\n\"\"\"\npieces pegs at \"o\"\nmove hop(peg in pegs, d in orthogonal) { step(peg, d) }\ngoal (1, 2) in pegs";
    for route in ["hop(1 1, right) hop(1 2, left) hop(1 1, right)", "hop(1 1,right)hop(1  2, left)\nhop(1 1, right)"] {
        assert_eq!(
            verify(spec, route).answer(),
            "Valid: 3 moves, at a cost of 3. It is not optimal: the least cost is 1.\n"
        );
    }
    assert_eq!(
        fault(spec, "hop(11, right) x"),
        "move 1, `hop(11, right)` (route.txt:1:1), is the label of no move there."
    );
}

#[test]
fn a_whole_label_is_not_taken_apart() {
    assert!(verify(COUNTER, "12").answer().starts_with("Valid: 1 move,"));
    assert!(verify(COUNTER, "222222").answer().starts_with("Valid: 6 moves,"));
    assert_eq!(fault(COUNTER, "1 2"), "the route ends after 2 moves without meeting the goal.");
    assert_eq!(
        fault(COUNTER, "21 21 21 21"),
        "move 1, `21` (route.txt:1:1), is stopped by `require n != 21` (spec.maze:4)."
    );
}

#[test]
fn says_which_move_fails_and_shows_the_state_before_it() {
    let expected = "\
Not valid: move 3, `u` (route.txt:2:2), is stopped by `step(me, d)` (spec.maze:8).

After 2 moves:
  . # #
  . ● G

Available:
  l r
";
    let spec = walk_on("S##\n..G");
    assert_eq!(verify(&spec, "d\nrur"), Ran { status: 1, stdout: expected.into(), stderr: String::new() });
    assert_eq!(fault(&spec, "dRr"), "move 2, `R` (route.txt:1:2), is the label of no move there.");
}

#[test]
fn finds_the_require_that_stops_a_move_before_all_its_parameters_are_chosen() {
    let spec = "var x: 0..9 = 0\nmove add(a in 1..2, b in 1..2) {\nrequire a == 1\nx = a + b\n}\ngoal x == 4";
    assert_eq!(
        fault(spec, "add(2, 2)"),
        "move 1, `add(2, 2)` (route.txt:1:1), is stopped by `require a == 1` (spec.maze:3)."
    );
}

#[test]
fn tries_every_start_and_every_move_with_the_label() {
    let starts = walk_on("S#G.S").replace("at \"S\"", "at any of \"S\"");
    assert!(verify(&starts, "ll").answer().ends_with("It is optimal.\n"));
    let twins =
        "var x: 0..9 = 0\nmove go(n in 1..3) { require x + n < 9; x += n; cost = n * n; label = \"go\" }\ngoal x == 4";
    assert_eq!(
        verify(twins, "go go").answer(),
        "Valid: 2 moves, at a cost of 8. It is not optimal: the least cost is 4.\n"
    );
}

#[test]
fn moves_with_empty_labels_are_filled_in() {
    let spec = walk_on("S.\n#G").replace("letter(d)", "if d == down then \"d\" else \"\"");
    assert_eq!(verify(&spec, "d").answer(), "Valid: 2 moves, at a cost of 2. It is optimal.\n");
}

#[test]
fn takes_what_solve_and_route_print_for_every_case() {
    let ((mines, input), folder) = (Mine::random(40), Folder::with_spec(MINE));
    for command in [&["solve", "spec.maze"][..], &["solve", "spec.maze", "--json"], &["solve", "spec.maze", "--steps"]]
    {
        std::fs::write(folder.path("route.txt"), folder.maze_reading(command, &input).answer()).unwrap();
        let verdicts = objects(&folder, &["verify", "--route", "route.txt"], &input);
        assert_eq!(verdicts.len(), mines.len());
        assert_eq!(objects(&folder, &["verify", "--route", "route.txt", "--case", "7"], &input), verdicts[6..7]);
        for (mine, verdict) in mines.iter().zip(verdicts) {
            assert_eq!((&verdict["valid"], &verdict["cost"]), (&json!(true), &json!(mine.to_goal(mine.start()))));
        }
    }
    let routes = folder.maze_reading(&["run", "spec.maze", "-e", "route() otherwise \"\""], &input).answer();
    let ran = folder.with("route.txt", routes).maze_reading(&["verify", "spec.maze", "--route", "route.txt"], &input);
    let solvable = mines.iter().filter(|mine| mine.to_goal(mine.start()).is_some()).count();
    assert_eq!((ran.status, ran.stdout.matches("It is optimal.").count()), (1, solvable));
}

#[test]
fn a_false_claim_of_no_solution_fails() {
    assert_eq!(fault(&walk_on("SG"), "No solution.\n"), "the file says that there is no solution, but one costs 1.");
}

#[test]
fn json_says_the_same() {
    let folder = Folder::with_spec(walk_on("S.G"));
    let verdict = |route: &str| {
        let ran = folder.maze_reading(&["verify", "spec.maze", "--route", "-", "--json"], route);
        serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()
    };
    let long = json!({"case": 1, "title": null, "valid": true, "cost": 4, "optimal": false, "shortest": 2, "failed_move": null, "why": null});
    assert_eq!(verdict("rlrr"), long);
    assert_eq!((&verdict("ru")["valid"], &verdict("ru")["failed_move"]), (&json!(false), &json!(2)));
}

#[test]
fn a_file_that_does_not_fit_is_refused() {
    let long = Folder::with_spec(walk_on(&format!("S{}G", ".".repeat(1500))));
    let cut = long.maze(&["solve", "spec.maze"]).answer();
    let ran = long.maze_reading(&["verify", "spec.maze", "--route", "-"], cut);
    assert!(ran.status == 2 && ran.stderr.contains("the moves are cut to fit"), "{ran:?}");

    let (folder, input) = (Folder::with_spec(MINE).with("route.txt", "walk(up)"), Mine::random(3).1);
    let ran = folder.maze_reading(&["verify", "spec.maze", "--route", "route.txt"], &input);
    assert!(ran.status == 2 && ran.stderr.contains("`route.txt` holds 1 route, for 3 cases"));
    assert!(folder.maze_reading(&["verify", "spec.maze", "--route", "-"], &input).stderr.contains("cannot both"));
}

#[test]
fn a_route_is_still_called_valid_if_the_search_for_a_better_one_hits_a_limit() {
    let folder = Folder::with_spec(walk_on("S.....G"));
    let ran = folder.maze_reading(&["verify", "spec.maze", "--route", "-", "--max-states", "2"], "rrrrrr");
    assert_eq!((ran.status, ran.stdout.as_str()), (3, "Valid: 6 moves, at a cost of 6.\n"));
}

/// A push is labelled with a capital.
const PUSHING: &str = r#"board """
    @.$.G
    """
piece keeper at "@"
pieces boxes at "$"
move walk(d in orthogonal) {
    label = if keeper + d in boxes then upper(letter(d)) else letter(d)
    push(keeper, d, boxes)
}
goal all(box on "G" for box in boxes)"#;

#[test]
fn labels_may_be_in_another_letter_case() {
    assert_eq!(verify(PUSHING, "rRR").answer(), "Valid: 3 moves, at a cost of 3. It is optimal.\n");
    for route in ["rrr", "RRR", "r r r", "Rrr"] {
        let valid = "Valid: 3 moves, at a cost of 3. It is optimal. Its labels are in another letter case.\n";
        assert_eq!(verify(PUSHING, route).answer(), valid, "{route}");
    }
    assert!(fault(PUSHING, "rrrr").starts_with("move 4, `r` (route.txt:1:4), is stopped by `push("));
    assert!(verify("var x: 0..1 = 0\nmove été { x = 1 }\ngoal x == 1", "Été").answer().starts_with("Valid"));
}

#[test]
fn letter_case_counts_where_two_moves_differ_only_in_it() {
    let spec = "var x: 0..9 = 0\nmove a { require x < 9; x += 1 }\nmove A { require x < 4; x += 2 }\ngoal x == 5";
    assert!(verify(spec, "AAa").answer().starts_with("Valid: 3 moves"));
    assert!(fault(spec, "AAA").starts_with("move 3, `A`"));
    assert!(fault(spec, "aaa").starts_with("the route ends after 3 moves"));
}

#[test]
fn an_opponents_moves_are_taken_as_written() {
    let folder = Folder::with_spec(crate::solve::STICKS);
    let check = |first: &str, route: &str| {
        folder.maze_reading(&["verify", "spec.maze", "--set", first, "--route", "-"], route).answer()
    };
    for first in ["first=4", "first=5"] {
        assert!(check(first, &folder.maze(&["solve", "spec.maze", "--set", first]).answer()).starts_with("Valid: "));
    }
    let text = check("first=4", "take(1) take(1) take(2)");
    assert!(text.contains("With best play, the opponent wins.\nThe opponent's moves are taken as written"), "{text}");
    assert!(check("first=5", "take(2) take(1) take(2)").contains("Best play on both sides costs 3."));
}

#[test]
fn a_move_that_is_stopped_gives_its_authors_reason_as_text() {
    let folder = Folder::with_spec(
        "input { note: text }
var n: 0..3 = 0
move add(k in 1..3) { require k < 2 else note * (3 / (3 - k)); n += k }
goal n == 3",
    )
    .with("in", "no\u{1b}c!");
    let verify =
        |more: &[&str]| folder.maze_reading(&[&["verify", "spec.maze", "in", "--route", "-"], more].concat(), "add(2)");
    let ran = verify(&[]);
    assert!(ran.status == 1 && ran.stdout.contains("is stopped by a `require` (spec.maze:3): no"), "{ran:?}");
    assert!(!ran.stdout.contains('\u{1b}') && !ran.stdout.contains("error"), "{ran:?}");
    assert_eq!(verify(&["--json"]).objects()[0]["reason"], "no\u{1b}c!".repeat(3));
}
