//! Puzzles that are too large for a blind search, through the command.

use serde_json::Value;

use crate::common::Folder;

const TILES: &str = "
    input { board 4 by 4 once 0..15 }
    piece gap at 0
    move shift(d in orthogonal) {
        let from = gap
        step(gap, d)
        board[from] = board[gap]
        board[gap] = 0
    }
    goal tiles() == list(0..15)
";
const SHUFFLED: &str = "6 8 12 3\n10 2 5 1\n4 14 13 7\n9 0 15 11\n";
const REVERSED: &str = "15 14 13 12\n11 10 9 8\n7 6 5 4\n3 2 1 0\n";

const PEGS: &str = r###"
    input { board of "o.#" }
    wall "#"
    pieces pegs at "o"
    move jump(peg in pegs, d in orthogonal) {
        require peg + d in pegs
        remove(pegs[peg + d])
        step(peg, d * 2)
    }
    goal len(pegs) == 1
    print reachable()
"###;
const CROSS: &str = "##ooo##\n##ooo##\nooooooo\nooo.ooo\nooooooo\n##ooo##\n##ooo##\n";

/// The answer, and the report of `--stats`.
fn with_stats(spec: &str, arguments: &[&str], input: &str) -> (Value, Value) {
    let ran = Folder::with_spec(spec).maze_reading(&[arguments, &["spec.maze", "--json", "--stats"]].concat(), input);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    (ran.objects().remove(0), ran.reports().pop().unwrap())
}

#[test]
fn a_star_solves_sliding_tiles_alike_on_any_number_of_threads() {
    let [alone, shared] = ["1", "2"].map(|threads| with_stats(TILES, &["solve", "--threads", threads], SHUFFLED));
    assert_eq!((&alone.0, &alone.1["searches"]), (&shared.0, &shared.1["searches"]));
    assert_eq!(alone.0["cost"], 40);
    let search = &alone.1["searches"][0];
    assert_eq!((&search["name"], &search["answers"]), (&"A*".into(), &1.into()));
    assert_eq!(search["comparison"]["paid"], true);
}

#[test]
fn a_depth_first_search_solves_peg_solitaire() {
    let (answer, stats) = with_stats(PEGS, &["run"], CROSS);
    assert_eq!(answer["output"][0], "true");
    assert_eq!((&stats["searches"][0]["name"], &stats["searches"][0]["answers"]), (&"depth-first".into(), &1.into()));
}

#[test]
fn a_limit_says_what_a_route_costs_at_least() {
    let least_cost = |options: &[&str]| {
        let ran = Folder::with_spec(TILES).maze_reading(&[&["run", "spec.maze", "--json"], options].concat(), REVERSED);
        assert_eq!(ran.status, 3, "{}", ran.stderr);
        ran.fields("message")[0].split_once("; any route costs at least ").unwrap().1.parse::<u32>().unwrap()
    };
    let blind = least_cost(&["--max-states", "300000", "--no-prune"]);
    assert_eq!(blind, 17);
    assert!(least_cost(&["--max-states", "300000"]) > blind);
}

#[test]
fn solve_does_not_meet_every_state_to_say_why_a_bound_rules_out_all_routes() {
    let spec = r##"
        input { board of "#@$. " }
        wall "#"
        piece keeper at "@"
        pieces boxes at "$"
        move walk(d in orthogonal) { push(keeper, d, boxes) }
        goal all(box on "." for box in boxes)
    "##;
    let level = "##########\n#$       #\n#  $ $ . #\n# . @  $ #\n#  $ . . #\n# . $  . #\n#        #\n##########\n";
    let (answer, _) = with_stats(spec, &["solve"], level);
    assert_eq!(answer["why"][0], "the box at (2, 2) can never reach a goal cell: it cannot be moved");
    assert!(answer["why"][1].as_str().unwrap().starts_with("the best state found has "), "{answer}");
    assert!(answer["why"][2].as_str().unwrap().starts_with("no state that can be reached meets the goal"), "{answer}");
}
