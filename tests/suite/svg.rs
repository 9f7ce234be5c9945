use std::fs::read_to_string;

use roxmltree::Document;

use crate::common::{Folder, project};
use crate::walks::walk_on;

fn svg(spec: &str) -> String {
    let folder = Folder::with_spec(spec);
    folder.maze(&["solve", "spec.maze", "--svg", "route.svg"]).answer();
    read_to_string(folder.path("route.svg")).unwrap()
}

/// One attribute of each element that has this class or this name.
fn attributes(svg: &str, kind: &str, attribute: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let nodes = document.descendants().filter(|node| node.attribute("class") == Some(kind) || node.has_tag_name(kind));
    nodes.map(|node| node.attribute(attribute).unwrap().to_owned()).collect()
}

#[test]
fn the_picture_in_the_docs_is_current() {
    let drawn = svg(&read_to_string(project("examples/ice_rink.maze")).unwrap());
    let kept = read_to_string(project("docs/ice_rink.svg")).unwrap().replace("\r\n", "\n");
    assert!(drawn == kept, "run `maze solve examples/ice_rink.maze --svg docs/ice_rink.svg`");
}

#[test]
fn the_whole_route_is_a_still_line_and_the_piece_travels_along_it() {
    let svg = svg(&walk_on("S..\n##G"));
    assert_eq!(attributes(&svg, "way", "d"), ["M20 20L100 20L100 60"]);
    assert_eq!(attributes(&svg, "animateTransform", "values"), ["20 20;20 20;60 20;60 20;100 20;100 20;100 60;100 60"]);
    assert!(!svg.contains("href") && !svg.contains("<script") && !svg.contains("url("));
}

#[test]
fn like_pieces_do_not_swap_places() {
    let spec = "board \"\"\"\noo.\n\"\"\"\npieces pegs at \"o\"\nmove hop(peg in pegs) { step(peg, right * 2) }\ngoal (1, 3) in pegs";
    assert_eq!(attributes(&svg(spec), "animateTransform", "values"), ["20 20;20 20;100 20;100 20"]);
}

#[test]
fn every_animation_has_a_value_for_each_time_and_times_in_order() {
    for name in ["portals", "peg_solitaire", "sliding_tiles", "queens", "water_jugs", "tilt_maze"] {
        let (folder, spec) = (Folder::new(), project(&format!("examples/{name}.maze")));
        folder.maze(&["solve", spec.to_str().unwrap(), "--example", "1", "--svg", "route.svg"]).answer();
        let svg = read_to_string(folder.path("route.svg")).unwrap();
        let document = Document::parse(&svg).unwrap();
        let animations = Vec::from_iter(document.descendants().filter(|node| node.has_attribute("keyTimes")));
        assert!(!animations.is_empty());
        for animation in animations {
            let times = Vec::from_iter(
                animation.attribute("keyTimes").unwrap().split(';').map(|time| time.parse::<f64>().unwrap()),
            );
            assert!(times[0] == 0.0 && times.is_sorted() && times[times.len() - 1] <= 1.0, "{name}: {times:?}");
            assert_eq!(times.len(), animation.attribute("values").unwrap().split(';').count());
        }
    }
}

#[test]
fn tiles_and_labels_stay_text() {
    let svg = svg(&walk_on("S<&G").replace("letter(d)", "\"</text><script>]]>\u{1}\u{ffff}\""));
    let document = Document::parse(&svg).unwrap();
    let texts =
        Vec::from_iter(document.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text()));
    assert!(["<", "&", "1. </text><script>]]>␁\u{fffd}"].iter().all(|text| texts.contains(text)), "{texts:?}");
}

#[test]
fn a_huge_route_makes_a_small_file_that_says_what_is_cut() {
    let svg = svg("board 4000 by 4000\npiece me at top_left\nmove go { step(me, dir(1, 1)) }\ngoal me == bottom_right");
    assert_eq!(attributes(&svg, "way", "d"), ["M20 20L159980 159980"]);
    assert!(
        svg.len() < 500_000 && svg.contains("the first 1000 moves are animated") && svg.contains("too small to draw")
    );
}

#[test]
fn with_no_solution_it_shows_the_region_and_the_reasons() {
    let svg = svg(&walk_on("S.#G"));
    assert_eq!(attributes(&svg, "nearest", "d"), ["M40 0h40v40h-40z"]);
    assert!(svg.contains("the nearest miss"));
}

#[test]
fn each_case_gets_a_file() {
    let folder = Folder::with_spec("input {\ncases until end\nn: 0..9\n}\nvar x: 0..9 = n\ngoal x == 1");
    folder.maze_reading(&["solve", "spec.maze", "--svg", "route.svg"], "1 2").answer();
    assert_eq!(["route.svg", "route-1.svg", "route-2.svg"].map(|name| folder.path(name).exists()), [false, true, true]);
}

#[test]
fn never_overwrites_what_it_read_and_says_when_it_cannot_write() {
    let folder = Folder::with_spec(walk_on("SG"));
    assert_eq!(folder.maze(&["solve", "spec.maze", "--svg", "./spec.maze"]).status, 2);
    assert_eq!(read_to_string(folder.path("spec.maze")).unwrap(), walk_on("SG"));
    let ran = folder.maze(&["solve", "spec.maze", "--svg", "nowhere/route.svg"]);
    assert!(ran.status == 2 && ran.stderr.contains("cannot write `nowhere/route.svg`"));
}

#[test]
fn a_long_route_lists_its_moves_or_says_what_it_cut() {
    for (moves, is_cut) in [(41, false), (200, true)] {
        let spec = format!("board 1 by {}\npiece me at top_left\nmove go {{ step(me, right) }}\n", moves + 1);
        let folder = Folder::with_spec(spec + "goal me == bottom_right");
        folder.maze(&["solve", "spec.maze", "--svg", "route.svg"]).answer();
        let svg = std::fs::read_to_string(folder.path("route.svg")).unwrap();
        let notes: String = svg.lines().filter(|line| line.contains(r#"class="note""#)).collect();
        assert_eq!(notes.matches("go").count(), moves.min(80));
        assert_eq!(notes.contains("cut to fit: 120 more"), is_cut);
    }
}
