use serde_json::json;

use crate::common::{Folder, project};
use crate::walks::{objects, walk_on};

fn solved(spec: &str, options: &[&str]) -> String {
    Folder::with_spec(spec).maze(&[&["solve", "spec.maze"], options].concat()).answer()
}

/// The lines between the summary and the legend, without their indentation.
fn picture(spec: &str) -> String {
    let output = solved(spec, &[]);
    let drawing = output.split_once("\n\n").unwrap().1.split("\n\nMoves:").next().unwrap();
    let drawing = drawing.rsplit_once("\n\n").map_or(drawing, |parts| parts.0);
    drawing.lines().map(|line| format!("\n{}", line.strip_prefix("  ").unwrap_or(line))).collect()
}

#[test]
fn shows_the_cost_the_route_the_moves_and_the_budgets() {
    let spec = r##"board """
S#G
.#.
"""
piece me at "S"
budget hammers = 3
move walk(d in orthogonal) {
    step(me, d)
    if me on "#" { spend(hammers); cost = 5 }
}
goal me on "G""##;
    let expected = "\
Solved in 2 moves, at a cost of 6.

  ○ → # → ●

  .   #   .

  ● me   ○ moved from

Moves:
  walk(right) walk(right)

Left: hammers = 2 of 3
";
    assert_eq!(solved(spec, &[]), expected);
    let object = json!({"case": 1, "title": null, "solved": true, "cost": 6, "moves": ["walk(right)", "walk(right)"]});
    assert_eq!(objects(&Folder::with_spec(spec), &["solve"], ""), [object]);
}

#[test]
fn slides_are_drawn_cell_by_cell_with_their_stops_numbered() {
    let spec = walk_on("S...\n..#.\n...G").replace("step(", "slide(");
    assert_eq!(picture(&spec), "\n○   .   .   .\n↓\n.   .   #   .\n↓\n1 → . → . → ●");
}

#[test]
fn fences_are_drawn_between_cells() {
    let spec = walk_on("+-+-+\n|S|G|\n+ + +\n|   |\n+-+-+").replace("board", "board fenced");
    assert_eq!(picture(&spec), "\n┌───┬───┐\n│ ○ │ ● │\n│ ↓ ╵ ↑ │\n│ . → . │\n└───────┘");
}

#[test]
fn wide_tiles_keep_their_columns() {
    let spec = walk_on("S壁G\n・・・").replace("\"#\"", "\"壁\"");
    assert_eq!(picture(&spec), "\n ○   壁    ●\n ↓         ↑\n・ → ・ → ・");
}

#[test]
fn a_route_leaves_and_enters_a_wrapped_board() {
    assert_eq!(picture(&format!("wrap\n{}", walk_on("S#G"))), "\n← ○   #   ● ←");
}

#[test]
fn diagonal_steps_are_drawn_in_the_corners() {
    let spec = walk_on("S.\n.G").replace("orthogonal", "king").replace("letter(d)", "\"x\"");
    assert_eq!(picture(&spec), "\n○   .\n  ↘\n.   ●");
}

#[test]
fn numbers_of_moves_cannot_be_taken_for_a_number_board_s_tiles() {
    let spec = "board numbers \"\"\"\n2 10 2 7 0\n\"\"\"\npiece me at top_left\nmove hop { me += right * board[me] }\ngoal me on 0";
    assert_eq!(picture(spec), "\n 2○ 10   2¹  7   ●");
}

#[test]
fn a_written_board_is_drawn_before_and_after() {
    let spec = "board numbers \"\"\"\n0 1 2\n\"\"\"\npiece gap at 0\ngoal tiles() == [1, 2, 0]\n\
                move swap { step(gap, right); board[gap + left] = board[gap]; board[gap] = 0 }";
    assert_eq!(picture(spec), "\nstart            route and end\n● 1 2            1 → 2 → ●");
}

#[test]
fn sets_of_cells_are_marked() {
    let spec = "board 1 by 3\nvar lit = {(1, 1)}\nmove light(c in cells()) { lit += c }\ngoal (1, 3) in lit";
    assert!(solved(spec, &[]).contains("\n  start     end\n  ● . .     ● . ●\n\n  ● lit\n"), "{}", solved(spec, &[]));
}

#[test]
fn like_pieces_keep_their_letters_when_they_pass_each_other() {
    let spec = "board \"\"\"\nAA..\nBB..\n....\n\"\"\"\npieces bars at \"AB\" shaped\n\
                move hop(bar in bars) { require bar.row == 1; teleport(bar, (3, 1)) }\n\
                move slip(bar in bars) { require bar.row == 3; step(bar, right) }\ngoal (3, 3) in bars";
    let expected = "\
  start          1. hop(1 1)    2. slip(3 1)
  A A . .        ○ . . .        . . . .
  B B . .        B B . .        B B . .
  . . ◎ .        A A ◎ .        → A A .";
    let drawn = solved(spec, &["--steps"]);
    let words =
        |text: &str| text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>();
    assert_eq!(words(&drawn)[2..6], words(expected), "{drawn}");
}

#[test]
fn a_puzzle_with_no_board_lists_its_states() {
    let spec = "var x: 0..9 = 1\nmove double { require x < 5; x *= 2 }\ngoal x == 4";
    let expected = "\n\n  start       x = 1\n  1. double   x = 2\n  2. double   x = 4\n\nMoves:\n  double double\n";
    assert!(solved(spec, &[]).ends_with(expected));
}

#[test]
fn a_start_that_meets_the_goal_takes_no_moves() {
    assert_eq!(solved("var x = true\ngoal x", &[]), "Solved in 0 moves, at a cost of 0.\n\n  start   x = true\n");
}

#[test]
fn a_huge_board_and_route_are_cut_to_fit() {
    let spec = "board 4000 by 4000\npiece me at top_left\nmove go { step(me, dir(1, 1)) }\ngoal me == bottom_right";
    let output = solved(spec, &[]);
    assert!(output.starts_with("Solved in 3999 moves, at a cost of 3999.\n\n  ○↘. ."));
    assert!(output.contains("\n  (cut to fit: rows 1..70, columns 1..59 of 4000 by 4000)\n"));
    assert!(output.contains("\n  … cut to fit: 3919 more, which --json lists …\n"));
    assert!(solved(spec, &["--steps"]).contains("\n  (3902 states left out to fit)\n\n  end\n"));
    assert!(output.lines().count() < 90 && output.lines().all(|line| line.chars().count() <= 120));
    assert_eq!(objects(&Folder::with_spec(spec), &["solve"], "")[0]["moves"].as_array().unwrap().len(), 3999);
}

#[test]
fn steps_of_a_long_route_are_cut_and_still_show_its_end() {
    let spec = "var x: 0..5000 = 0\nmove up { require x < 5000; x += 1 }\ngoal x == 5000";
    assert!(solved(spec, &["--steps"]).contains("x = 1000\n  (3999 states left out to fit)\n  5000. up   x = 5000\n"));
}

#[test]
fn each_case_has_a_heading_and_one_can_be_picked() {
    let folder = Folder::with_spec("input {\ncases until end\nn: 0..9\n}\nvar x: 0..9 = n\ngoal x == 1");
    let output = folder.maze_reading(&["solve", "spec.maze"], "1 2").answer();
    assert!(
        output.starts_with("Case 1\nSolved in 0 moves") && output.contains("\n\nCase 2\nNo solution.\n"),
        "{output}"
    );
    let picked = objects(&folder, &["solve", "--case", "2"], "1 2");
    assert_eq!((picked.len(), &picked[0]["case"]), (1, &json!(2)));
    let ran = folder.maze_reading(&["solve", "spec.maze", "--case", "3"], "1 2");
    assert!(ran.status == 2 && ran.stderr.contains("there is no case 3: the input has 2 cases"));
}

#[test]
fn a_label_cannot_command_the_terminal() {
    let output = solved(&walk_on("SG").replace("letter(d)", "\"\u{1b}[2J\\n\""), &["--steps"]);
    assert!(output.contains("␛[2J") && !output.contains('\u{1b}'), "{output}");
}

#[test]
fn says_when_the_spec_asks_another_question() {
    let output = solved(&(walk_on("SG") + "print ways(exactly: 3)"), &[]);
    assert!(output.ends_with("The spec's own queries bound the number of moves.\n"));
}

#[test]
fn a_limit_or_a_missing_goal_is_not_an_answer() {
    let folder = Folder::with_spec(walk_on("S.........G")).with("aimless.maze", "print 1");
    let ran = folder.maze(&["solve", "spec.maze", "--max-states", "2"]);
    assert_eq!((ran.status, ran.stdout.as_str()), (3, ""));
    let ran = folder.maze(&["solve", "aimless.maze"]);
    assert!(ran.status == 2 && ran.stderr.contains("this spec has no goal"));
}

#[test]
fn what_it_draws_for_the_gallery_passes_verify() {
    let specs = std::fs::read_dir(project("examples")).unwrap().map(|entry| entry.unwrap().path());
    let specs = specs.filter(|path| std::fs::read_to_string(path).is_ok_and(|text| text.contains("\ngoal ")));
    for spec in specs.filter(|path| path.extension().is_some_and(|extension| extension == "maze")) {
        let (folder, subject) = (Folder::new(), [spec.to_str().unwrap(), "--example", "1"]);
        let drawn = folder.maze(&[&["solve", "--steps", "--svg", "route.svg"], &subject[..]].concat()).answer();
        let verdict = folder.maze_reading(&[&["verify", "--route", "-"], &subject[..]].concat(), &drawn).answer();
        let praises = ["It is optimal.\n", "as the file says.\n", "Best play on both sides costs"];
        assert!(praises.iter().any(|praise| verdict.contains(praise)), "{spec:?}: {verdict}");
    }
}

#[test]
fn every_help_shows_an_example() {
    for command in ["solve", "draw", "verify", "analyze", "graph", "play"] {
        assert!(Folder::new().maze(&[command, "--help"]).answer().contains(&format!("Example:\n  maze {command} ")));
    }
}

pub const STICKS: &str = "let first = 5
var sticks: 0..9 = first
var theirs = false
move take(n in 1..3) { require n <= sticks; sticks -= n; theirs = not theirs }
opponent theirs
goal sticks == 0 and theirs";

#[test]
fn best_play_says_whose_move_each_is() {
    let folder = Folder::with_spec(STICKS);
    let text = folder.maze(&["solve", "spec.maze"]).answer();
    assert!(text.starts_with("Solved in 3 moves, at a cost of 3, with best play on both sides.\n"), "{text}");
    assert!(text.contains("2. opponent: take(1)"), "{text}");
    assert!(text.ends_with("Moves:\n  you       take(1)\n  opponent  take(1)\n  you       take(3)\n"), "{text}");
    let object = &folder.maze(&["solve", "spec.maze", "--json"]).objects()[0];
    assert_eq!(object["by_opponent"], serde_json::json!([false, true, false]));
    assert_eq!(object["opponent_wins"], false);
}

#[test]
fn a_game_that_the_opponent_wins_says_how() {
    let folder = Folder::with_spec(STICKS);
    let text = folder.maze(&["solve", "spec.maze", "--set", "first=4"]).answer();
    assert!(text.starts_with("No solution: the opponent wins.\n"), "{text}");
    assert!(text.contains("a state with no move, in 2 moves of best play: take(1) take(3)"), "{text}");
    assert_eq!(folder.maze(&["solve", "spec.maze", "--set", "first=4", "--json"]).objects()[0]["opponent_wins"], true);
    let stalls = Folder::with_spec("var n: 0..1 = 0\nmove pick(k in 0..1) { n = k }\nopponent true\ngoal n == 1");
    assert!(stalls.maze(&["solve", "spec.maze"]).answer().contains("goes on for ever"));
}

#[test]
fn an_opponent_turns_pruning_off() {
    let folder =
        Folder::with_spec("budget b = 2\nvar n: 0..2 = 0\nmove m { spend(b); n += 1 }\nopponent n == 1\ngoal n == 2");
    let ran = folder.maze(&["run", "spec.maze", "--stats"]);
    assert!(ran.stderr.contains("b: not pruned: more of it might help the opponent"), "{ran:?}");
}
