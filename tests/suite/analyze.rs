use std::collections::BTreeSet;

use pathfinding::prelude::astar_bag;
use serde_json::{Value, json};

use crate::common::Folder;
use crate::walks::{MINE, Mine, objects, walk_on};

fn analyzed(spec: &str) -> Value {
    objects(&Folder::with_spec(spec), &["analyze"], "").remove(0)
}

#[test]
fn reports_on_the_whole_graph() {
    let spec = walk_on("S.#\n..G\nx##").replace("step(", "require me not on \"x\"; step(")
        + "move dig { require me on \"#\" }";
    let expected = "\
States          6
Edges           11
Goal states     1
Least cost      3
Optimal routes  2
Dead states     1
Unused moves    dig
Ignoring order  1 solution: the optimal routes are reorderings of one another
Needed moves    d r

An optimal route, in 3 moves:
  d r r
  ○   .   #
  ↓
  . → . → ●

  x   #   #

The same moves in another order:
  r d r
  ○ → .   #
      ↓
  .   . → ●

  x   #   #

The shortest way to get stuck, in 2 moves:
  d d
  ○   .   #
  ↓
  .   .   G
  ↓
  ●   #   #

In every solution, `me` rests on 3 cells:
  (1, 1) (2, 2) (2, 3)
  ●!. #
  . ! G!
  x # #

The hardest state, at a cost of 3 from the goal:
  ● . #
  . . G
  x # #

States by their least cost to the goal:
  0 █ 1
  1 █ 1
  2 ██ 2
  3 █ 1
";
    assert_eq!(Folder::with_spec(spec).maze(&["analyze", "spec.maze"]).answer(), expected);
}

#[test]
fn agrees_with_a_model_on_random_puzzles() {
    let (mines, input) = Mine::random(150);
    for (mine, report) in mines.iter().zip(objects(&Folder::with_spec(MINE), &["analyze"], &input)) {
        let (states, start, goal) = (mine.states(), mine.start(), mine.cell('G'));
        let costs: Vec<usize> = states.iter().filter_map(|miner| mine.to_goal(*miner)).collect();
        let steps = |miner: &_| mine.moves(miner).into_iter().map(|next| (next, 1));
        let routes = astar_bag(&start, steps, |_| 0, |miner| miner.0 == goal).map_or(0, |found| found.0.count());
        let expected = json!({
            "states": states.len(),
            "edges": states.iter().map(|miner| mine.moves(miner).len()).sum::<usize>(),
            "goal_states": states.iter().filter(|miner| miner.0 == goal).count(),
            "shortest": mine.to_goal(start),
            "optimal_routes": routes.to_string(),
            "dead_states": states.len() - costs.len(),
            "hardest": costs.iter().max(),
        });
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&report[field], value, "{field} {mine:?}");
        }

        let length = |field: &str| report[field].as_array().map(Vec::len);
        assert_eq!(length("stuck_route"), mine.moves_until(start, None, |miner| mine.to_goal(*miner).is_none()));
        assert_eq!(length("second_route"), mine.to_goal(start).filter(|_| routes > 1));
        assert!(routes == 0 || report["second_route"] != report["route"]);
        for bar in report["histogram"].as_array().unwrap() {
            let range = bar["from"].as_u64().unwrap() as usize..=bar["to"].as_u64().unwrap() as usize;
            assert_eq!(bar["states"], costs.iter().filter(|cost| range.contains(cost)).count());
        }
        let cells = states.iter().map(|miner| miner.0).filter(|_| routes > 0);
        let needed = cells.filter(|cell| mine.moves_until(start, Some(*cell), |miner| miner.0 == goal).is_none());
        let found: Option<BTreeSet<(i64, i64)>> =
            serde_json::from_value(report["must_visit"]["cells"].clone()).unwrap();
        assert_eq!(found.unwrap_or_default(), needed.collect(), "{mine:?}");
    }
}

#[test]
fn finds_more_unavoidable_cells_than_one_test_holds() {
    let spec = walk_on(&format!("S{}G", ".".repeat(298))) + "var lit = false\nmove toggle { lit = not lit }";
    let must_visit = &analyzed(&spec)["must_visit"];
    assert_eq!((must_visit["cells"].as_array().unwrap().len(), &must_visit["complete"]), (300, &json!(true)));
}

#[test]
fn counts_routes_past_64_bits_and_without_end() {
    let open =
        "board 40 by 40\npiece me at top_left\nmove go(d in [down, right]) { step(me, d) }\ngoal me == bottom_right";
    assert_eq!(analyzed(open)["optimal_routes"], "27217014869199032015600");
    let report = analyzed(&(walk_on("SG") + "move rest { cost = 0 }"));
    assert_eq!((&report["optimal_routes"], &report["second_route"]), (&json!("infinite"), &json!(["rest", "r"])));
}

#[test]
fn several_starts_and_twin_moves_are_different_routes() {
    let report = analyzed(&walk_on("S.G.S").replace("at \"S\"", "at any of \"S\""));
    assert_eq!((&report["route"], &report["second_route"]), (&json!(["r", "r"]), &json!(["l", "l"])));
    assert_eq!(report["must_visit"]["cells"], json!([[1, 3]]));
    assert_eq!(analyzed(&(walk_on("SG") + "move hop { step(me, right) }"))["optimal_routes"], "2");
}

#[test]
fn a_spec_needs_no_goal_and_no_board() {
    let report = analyzed("var x: 0..2 = 0\nmove turn { x = (x + 1) % 3 }\nprint states()");
    let figures =
        ["states", "edges", "goal_states", "shortest", "optimal_routes", "dead_states"].map(|field| &report[field]);
    assert_eq!(json!(figures), json!([3, 3, 0, null, "0", 3]));
}

#[test]
fn an_error_in_a_move_and_a_limit_are_reported() {
    let folder = Folder::with_spec("var x: 0..5 = 0\nmove up { x += 1 }\ngoal x == 1");
    let ran = folder.maze(&["analyze", "spec.maze"]);
    assert!(ran.status == 2 && ran.stderr.contains("after 5 moves"), "{ran:?}");
    assert_eq!(folder.maze(&["analyze", "spec.maze", "--max-states", "2"]).status, 3);
}

#[test]
fn a_report_on_a_game_says_that_it_has_the_opponent_help() {
    let folder = Folder::with_spec(crate::solve::STICKS);
    let text = folder.maze(&["analyze", "spec.maze", "--set", "first=4"]).answer();
    assert!(text.contains("Least cost      3\n") && text.contains("Best play       the opponent wins\n"), "{text}");
    assert!(text.contains("assumes that the opponent helps"), "{text}");
    assert_eq!(folder.maze(&["analyze", "spec.maze", "--json"]).objects()[0]["best_play"], 3);
}
