//! What `analyze` says of reorderings, and of the moves that every solution needs.

use std::collections::BTreeSet;

use pathfinding::prelude::bfs_reach;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::common::Folder;
use crate::walks::objects;

const SWITCHES: &str = "var lit: set of 1..7 = {}
move flip(n in 1..7) { if n in lit { lit -= n } else { lit += n }; label = \"f{n}\" }
goal lit - 7 == set(1..6)\n";

fn report(spec: &str) -> (String, Value) {
    let folder = Folder::with_spec(spec);
    (folder.maze(&["analyze", "spec.maze"]).answer(), objects(&folder, &["analyze"], "").remove(0))
}

#[test]
fn six_switches_are_one_solution() {
    let (text, object) = report(SWITCHES);
    let rows = "Ignoring order  1 solution: the optimal routes are reorderings of one another\nNeeded moves    f1 f2 f3 f4 f5 f6\n\n";
    assert!(text.contains("Optimal routes  720\n") && text.contains(rows), "{text}");
    assert!(text.contains("The same moves in another order:") && !text.contains("A second"), "{text}");
    let fields =
        ["optimal_routes", "unordered_routes", "only_reorderings", "different_route"].map(|field| &object[field]);
    assert_eq!(json!(fields), json!(["720", "1", true, null]));
}

#[test]
fn the_second_route_shown_is_no_reordering() {
    let (text, object) = report(&format!("{SWITCHES}move kick {{ require len(lit) == 5; lit += 6 }}"));
    assert!(text.contains("Ignoring order  2 optimal solutions\nNeeded moves    f1 f2 f3 f4 f5\n\n"), "{text}");
    assert!(text.contains("A second optimal route, in 6 moves:\n  f1 f2 f3 f4 f5 kick\n"), "{text}");
    assert_eq!(object["second_route"], json!(["f2", "f1", "f3", "f4", "f5", "f6"]));
}

#[test]
fn a_dear_way_round_makes_a_move_needed_only_if_optimal() {
    let (text, _) = report(&format!("{SWITCHES}move force {{ lit += {{1, 2}}; cost = 9 }}"));
    assert!(text.contains("Needed moves    f3 f4 f5 f6\n… if optimal    f1 f2 f3 f4 f5 f6\n"), "{text}");
}

#[test]
fn a_label_with_an_error_leaves_the_answer_open() {
    let spec = "var n: 0..2 = 0\nmove add { require n < 2; n += 1 }\n\
                move jump { require n == 0; n = 2; cost = 5; label = \"{1 / n - 1 / 0}\" }\ngoal n == 2";
    let (text, object) = report(spec);
    assert_eq!(object["needed_moves"], json!({"labels": [], "complete": false}));
    assert!(text.contains("Needed moves    not known"), "{text}");
}

const NETWORK: &str = r#"input { cases until end; repeat 14 { tail: 0..6, head: 0..6, kind: 0..2, toll: 1..2 } }
var node: 0..6 = any of [0, 1]
move go(e in 0..13) { require node == tail[e]; node = head[e]; cost = toll[e]; label = "{kind[e]}" }
goal node == 6
"#;

/// Its tail, head, label and cost.
type Edge = [usize; 4];

/// The cost and labels of every route that repeats no node.
fn routes(edges: &[Edge], path: &[usize], cost: usize, labels: &str, found: &mut Vec<(usize, String)>) {
    if path.ends_with(&[6]) {
        return found.push((cost, labels.to_owned()));
    }
    for [_, head, label, toll] in edges.iter().filter(|edge| path.ends_with(&edge[..1]) && !path.contains(&edge[1])) {
        routes(edges, &[path, &[*head]].concat(), cost + toll, &format!("{labels}{label}"), found);
    }
}

#[test]
fn agrees_with_a_list_of_all_routes() {
    let mut random = ChaCha8Rng::seed_from_u64(15);
    let mut edge = || {
        let tail = random.random_range(0..6usize);
        let head = (tail + random.random_range(0..4usize)).saturating_sub(random.random_range(0..2)).min(6);
        [tail, head, random.random_range(0..3), 1 + random.random_range(0..5usize) / 4]
    };
    let networks = Vec::from_iter((0..300).map(|_| Vec::from_iter((0..14).map(|_| edge()))));
    let input: String = networks.iter().flatten().flatten().map(|number| format!("{number} ")).collect();
    let folder = Folder::with_spec(NETWORK);
    let reports = objects(&folder, &["analyze"], &input);
    assert_eq!(reports, objects(&folder, &["analyze", "--engine", "reference"], &input));

    let sorted = |labels: &str| String::from_iter(itertools::sorted(labels.chars()));
    let joined = |labels: &Value| labels.as_array().map(|all| String::from_iter(all.iter().filter_map(Value::as_str)));
    let mut reordered = 0;
    for (edges, report) in networks.iter().zip(&reports) {
        let mut all = Vec::new();
        for start in [0, 1] {
            routes(edges, &[start], 0, "", &mut all);
        }
        let least = all.iter().map(|route| route.0).min();
        let best = Vec::from_iter(all.iter().filter(|route| Some(route.0) == least).map(|route| &*route.1));
        let multisets = BTreeSet::from_iter(best.iter().map(|labels| sorted(labels)));
        assert_eq!(report["unordered_routes"], multisets.len().to_string(), "{edges:?}");
        let Some(first) = joined(&report["route"]) else { continue };
        assert_eq!(report["only_reorderings"], multisets.len() == 1);
        reordered += usize::from(multisets.len() < best.len());
        match joined(&report["different_route"]) {
            Some(other) => assert!(best.contains(&&*other) && sorted(&other) != sorted(&first), "{edges:?}"),
            None => assert_eq!(multisets.len(), 1),
        }

        let is_needed = |label: &usize| {
            let heads = |node: &usize| {
                Vec::from_iter(edges.iter().filter(|edge| edge[0] == *node && edge[2] != *label).map(|edge| edge[1]))
            };
            [0, 1].into_iter().all(|start| bfs_reach(start, heads).all(|node| node != 6))
        };
        let is_needed_at_best = |label: &usize| best.iter().all(|labels| labels.contains(&label.to_string()));
        for (field, test) in
            [("needed_moves", &is_needed as &dyn Fn(&usize) -> bool), ("needed_if_optimal", &is_needed_at_best)]
        {
            let expected: String = (0..3).filter(test).map(|label| label.to_string()).collect();
            assert_eq!(sorted(&joined(&report[field]["labels"]).unwrap()), expected, "{field} {edges:?}");
            assert_eq!(report[field]["complete"], true);
        }
    }
    assert!(reordered > 10, "{reordered}");
}

#[test]
fn it_says_so_if_counting_takes_too_long() {
    let spec =
        "var n: 0..40 = 0\nmove add(way in 1..2) { require n < 40; n += 1; label = \"{n}/{way}\" }\ngoal n == 40";
    let object = &objects(&Folder::with_spec(spec), &["analyze"], "")[0];
    assert_eq!((&object["unordered_routes"], &object["only_reorderings"]), (&Value::Null, &json!(false)));
    assert_eq!(object["needed_moves"], json!({"labels": [], "complete": true}));
}
