use crate::common::Folder;
use crate::walks::{objects, walk_on};

const OPEN: &str =
    "board 50 by 50\npiece me at top_left\nmove walk(d in orthogonal) { step(me, d) }\ngoal me == (1, 2)";

#[test]
fn marks_the_start_the_goals_and_the_optimal_route() {
    let expected = r##"digraph case_1 {
  node [shape=box, style="rounded,filled", fillcolor=white, fontname="monospace", fontsize=11]
  edge [color="#868e96", fontname="sans-serif", fontsize=10]
  0 [label="me (1, 2)\l", peripheries=2, xlabel="start", color="#d9480f", penwidth=2.5]
  1 [label="me (1, 1)\l"]
  2 [label="me (1, 3)\l", fillcolor="#b2f2bb", color="#d9480f", penwidth=2.5]
  0 -> 1 [label="l"]
  0 -> 2 [label="r", color="#d9480f", penwidth=2.5, weight=8]
  1 -> 0 [label="r", constraint=false]
  2 -> 0 [label="l", constraint=false]
}
"##;
    let folder = Folder::with_spec(walk_on(".SG"));
    assert_eq!(folder.maze(&["graph", "spec.maze"]).answer(), expected);
    assert_eq!(objects(&folder, &["graph"], "")[0]["dot"], expected);
}

#[test]
fn a_label_stays_text() {
    let dot =
        Folder::with_spec(walk_on("SG").replace("letter(d)", r#""\"] &lt; \\N\n""#)).maze(&["graph", "spec.maze"]);
    assert!(dot.answer().contains(r#"1 -> 0 [label="\"] &amp;lt; \\N ", constraint=false]"#));
}

#[test]
fn refuses_a_graph_too_big_to_draw_and_says_how_to_go_on() {
    let ran = Folder::with_spec(OPEN).maze(&["graph", "spec.maze"]);
    assert_eq!((ran.status, ran.stdout.as_str()), (3, ""));
    assert!(ran.stderr.contains("it has more than 300 states") && ran.stderr.contains("--depth N"));
    let dense = Folder::with_spec("var x: 0..99 = 0\nmove pick(y in 0..99) { x = y }\nprint states()");
    assert!(dense.maze(&["graph", "spec.maze"]).stderr.contains("it has more than 2400 edges"));
    assert_eq!(dense.maze(&["graph", "spec.maze", "--max-nodes", "1250"]).answer().matches(" -> ").count(), 10_000);
}

#[test]
fn depth_draws_the_part_near_the_start() {
    let dot = Folder::with_spec(OPEN).maze(&["graph", "spec.maze", "--depth", "2"]).answer();
    assert_eq!(["me (", "dashed", "weight=8"].map(|part| dot.matches(part).count()), [6, 3, 1]);
}
