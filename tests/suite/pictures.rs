//! What states look like, with `draw` blocks and without.

use std::fs::{read_dir, read_to_string};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use roxmltree::Document;
use unicode_width::UnicodeWidthStr;

use crate::common::{Folder, project};

const WALK: &str = "wall \"#\"\npiece me at \"S\"\nmove walk(d in orthogonal) { step(me, d) }\n";

fn on(board: &str, rest: &str) -> String {
    format!("board \"\"\"\n{board}\n\"\"\"\n{rest}")
}

fn output(spec: &str, arguments: &[&str]) -> String {
    Folder::with_spec(spec).maze(&[&[arguments[0], "spec.maze"], &arguments[1..]].concat()).answer()
}

fn drawn(spec: &str) -> String {
    output(spec, &["draw"])
}

/// The board at the end of the first route.
fn end(spec: &str) -> String {
    let steps = output(spec, &["solve", "--steps"]);
    let lines = Vec::from_iter(steps.split("\n\n").nth(1).unwrap().lines());
    let column = lines[0][..lines[0].rfind("  ").unwrap() + 2].chars().count();
    let rows = lines[1..].iter().map(|line| String::from_iter(line.chars().skip(column)));
    Vec::from_iter(rows.filter(|row| !row.is_empty() && !row.contains('='))).join("\n")
}

fn svg(spec: &str, arguments: &[&str]) -> String {
    let folder = Folder::with_spec(spec);
    folder.maze(&[&[arguments[0], "spec.maze", "--svg", "out.svg"], &arguments[1..]].concat()).answer();
    read_to_string(folder.path("out.svg")).unwrap()
}

fn values(svg: &str, attribute: &str) -> Vec<String> {
    Document::parse(svg)
        .unwrap()
        .descendants()
        .filter_map(|node| node.attribute(attribute))
        .map(str::to_owned)
        .collect()
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .map(str::to_owned)
        .collect()
}

#[test]
fn draw_shows_the_start_and_needs_no_goal_and_no_search() {
    let spec = on("S.#\n..G", &format!("{WALK}budget fuel = 2\nafter {{ spend(fuel) }}"));
    assert_eq!(output(&spec, &["draw", "--max-states", "1"]), "● . #\n. . G\nfuel = 2 of 2\n\n● me\n");
    let saved = svg(&spec, &["draw"]);
    assert!(texts(&saved).contains(&"G".to_owned()) && !saved.contains("<animate") && !saved.contains("class=\"way\""));
    assert_eq!(Folder::with_spec(&spec).maze(&["draw", "spec.maze", "--json"]).objects()[0]["picture"][1], ". . G");
    let row = Folder::with_spec("input { n: 1..20, repeat 2 { w: int } }\nvar x: list of 0..9 = [4] * n");
    let expected = format!("n = 16  w = [7, 8]\nx = [{}]\n", ["4"; 16].join(", "));
    assert_eq!(row.maze_reading(&["draw", "spec.maze"], "16 7 8").answer(), expected);
    assert!(drawn(&on("S.S", "piece me at any of \"S\"")).starts_with("● . S\n\n● me\n(the first of 2 starts)"));
}

#[test]
fn a_later_call_covers_an_earlier_one_and_cells_lie_under_pieces() {
    let calls = "draw { mark(cells(), \"x\"); mark((1, 3), \"y\") }\ndraw { mark((1, 4), \"\"); mark((0, 0), \"z\") }";
    assert_eq!(drawn(&on("S..k", &format!("{WALK}{calls}"))), "● x y .\n\n● me\n");
    assert_eq!(drawn(&on("S.", &format!("{WALK}draw {{ mark(me, \"@\"); point(me, up) }}"))), "@▴ .\n\n@ me\n");
    assert_eq!(drawn(&on("S.", &format!("{WALK}draw {{ mark(me, \"\") }}"))), ". .\n");
}

#[test]
fn paint_is_a_colour_in_svg_and_a_letter_without_colour() {
    let spec = "board 1 by 4\ndraw { paint((1, 1), \"Green\"); paint((1, 2), \"gold\"); paint((1, 3), \"#0000FF\") }";
    assert_eq!(drawn(spec), "g G ▓ .\n\ng Green   G gold   ▓ #0000FF\n");
    assert_eq!(values(&svg(spec, &["draw"]), "fill")[1..], ["#008000", "#ffd700", "#0000ff"]);
}

#[test]
fn a_link_is_a_band_with_a_head() {
    let spec = "board 2 by 3\ndraw { link([(2, 3), (1, 3), (1, 2), (1, 1)], \"red\") }";
    assert_eq!(drawn(spec), "╺━━━┓\n. . ●\n");
    assert!(values(&svg(spec, &["draw"]), "d").contains(&"M100 60L100 20L60 20L20 20".to_owned()));
}

#[test]
fn hexagons_take_every_other_cell_and_their_steps_are_arrows() {
    let spec = "board 2 by 4\npiece me at top_left\nmove go(d in diagonal + [2 * right]) { step(me, d) }\n\
                goal me == (2, 4)\ndraw { hexagons() }";
    assert!(output(spec, &["solve"]).contains("\n   ○   .\n    ↘\n     . → ●\n"), "{}", output(spec, &["solve"]));
    let outlines = values(&svg(spec, &["draw"]), "d").concat();
    assert_eq!(outlines.matches("l20 11v24l-20 11l-20 -11v-24z").count(), 4);
}

#[test]
fn floors_stand_side_by_side_and_the_nearest_are_kept_when_there_are_too_many() {
    let spec = on("S.\n##\n.a\nbc\nde", &format!("{WALK}draw {{ floors(2) }}"));
    assert_eq!(drawn(&spec), "floor 1   floor 2   floor 3\n● .       . a       d e\n# #       b c\n\n● me\n");
    assert!(texts(&svg(&spec, &["draw"])).contains(&"floor 3".to_owned()));
    let tower = drawn("board 3000 by 30\npiece me at (1501, 1)\ndraw { floors(30) }");
    assert!(tower.contains("floor 51") && tower.contains("cut to fit") && tower.lines().count() < 75, "{tower}");
}

#[test]
fn an_error_in_draw_is_a_note_for_solve_and_an_error_for_draw() {
    let spec = on("S.G", &format!("{WALK}goal me on \"G\"\ndraw {{\npaint(me, \"gre\" + \"n\")\nmark(me, \"@\")\n}}"));
    let solved = output(&spec, &["solve"]);
    assert!(solved.contains("→ @\n  (`draw` failed on line 9: \"gren\" is not a colour)"), "{solved}");
    assert!(svg(&spec, &["solve"]).contains("`draw` failed on line 9"));
    assert_eq!(output(&spec, &["run"]), "2\n");
    let ran = Folder::with_spec(&spec).maze(&["draw", "spec.maze"]);
    assert!(ran.status == 2 && ran.stderr.contains("spec.maze:9:") && ran.stderr.contains("did you mean"), "{ran:?}");
    let ran = Folder::with_spec("board 1 by 1\ndraw { floors(0) }").maze(&["draw", "spec.maze"]);
    assert!(ran.status == 2 && ran.stderr.contains("at least one row"));
}

#[test]
fn a_draw_block_can_ask_queries_and_loop_for_long() {
    let spec =
        on("S.#G", &format!("{WALK}draw {{ for _ in 1..5000 {{ for c in seen(me) {{ mark(c, \"{{c.col}}\") }} }} }}"));
    assert!(drawn(&spec).starts_with("● 2 # G\n"));
}

#[test]
fn a_start_letter_goes_unless_a_rule_gives_it_a_meaning() {
    let goal = "goal me on \"G\"";
    assert_eq!(end(&on("S.G", &format!("{WALK}{goal}"))), ". → ●");
    assert_eq!(end(&on("S.G", &format!("{WALK}after {{ require me on \".SG\" }}\n{goal}"))), ". → ●");
    assert_eq!(end(&on("S.G", &format!("{WALK}after {{ if me on \"S\" {{ cost = 0 }} }}\n{goal}"))), "S → ●");
    let by_cell = "var me = cell(\"S\")\nmove go { require inside(me + right); me += right }\ngoal me on \"G\"";
    assert_eq!(end(&on("S.G", by_cell)), ". → ●");
    assert!(drawn(&on("D..", "piece me at cell(\"D\") + right")).starts_with("D ● ."));
}

#[test]
fn pieces_on_goals_and_padding_look_as_they_should() {
    let spec = read_to_string(project("examples/sokoban.maze")).unwrap();
    let level = Folder::with_spec(spec)
        .maze_reading(&["draw", "spec.maze"], "--####\n###+*#\n#-$ .#\n#_$ ##\n#####\n")
        .answer();
    assert!(level.starts_with("    # # # #\n# # # ◉ ▣ #\n# · ■ · ◎ #\n# · ■ · # #\n# # # # #\n"), "{level}");
}

#[test]
fn what_has_been_collected_looks_collected() {
    let ways_to_collect = [
        ("var got: set of \"k\" = {}", "if me on \"k\" { got += board[me] }"),
        ("var got: set of \"K\" = {}", "if me on \"k\" { got += upper(board[me]) }"),
        ("var got = {}", "if me on \"k\" { got += me }"),
        ("var got = {}\nlet coins = cells(\"k\")", "if me in coins { got += me }"),
        ("var got = false", "if me on \"k\" { got = true }; require got or me not on \"G\""),
        ("var got = false", "got = got or me on \"k\"; if me on \"G\" { require got }"),
        ("var got = cells(\"k\")", "if me on \"k\" { got -= me }"),
    ];
    for (var, rule) in ways_to_collect {
        let spec = on("Sk.G", &format!("{WALK}{var}\nafter {{ {rule} }}\ngoal me on \"G\""));
        assert!(drawn(&spec).starts_with("● k . G"), "{spec}");
        assert_eq!(end(&spec), ". ◌ → ●", "{spec}");
        assert!(svg(&spec, &["solve"]).contains("class=\"collected\""));
    }
    assert_eq!(
        end(&on("Sk.G", &format!("{WALK}var fruit = cells(\"k\")\nafter {{ fruit -= me }}\ngoal me on \"G\""))),
        ". . → ●"
    );
    let switch = format!("{WALK}var lit = false\nafter {{ if me on \"k\" {{ lit = not lit }} }}\ngoal me on \"G\"");
    assert_eq!(end(&on("Sk.G", &switch)), ". k → ●");
}

#[test]
fn a_trap_does_not_look_collected() {
    for rule in ["", "; if me on \"x\" { require not burnt }"] {
        let trap =
            format!("{WALK}var burnt = false\nafter {{ if me on \"~\" {{ burnt = true }}{rule} }}\ngoal me on \"G\"");
        assert_eq!(end(&on("S~.Gx", &trap)), ". ~ → ● x");
    }
}

#[test]
fn a_trail_from_the_start_is_not_drawn_with_the_start_letter() {
    let trail = format!("{WALK}var painted = cells(\"S\")\nafter {{ painted += me }}\ngoal me on \"G\"");
    assert_eq!(end(&on("S.G", &trail)), "■  ■→ ●");
}

#[test]
fn two_pieces_on_one_cell_both_show() {
    assert!(drawn("board 1 by 5\nvar a = top_left\nvar b = top_left").starts_with("●■. . . .\n"));
}

#[test]
fn a_facing_shows_on_the_piece_that_it_steers() {
    let pieces = "piece rock at (1, 3)\npiece me at top_left\n";
    let direct = "var f: orthogonal = down\nmove go { step(me, f) }\nmove roll { step(rock, left) }";
    assert!(drawn(&format!("board 1 by 4\n{pieces}{direct}")).starts_with("■▾. ● .\n"));
    let numbered = "var f: 0..3 = 3\nmove go { step(me, turn(up, f)) }";
    let spec = format!("board 1 by 4\n{pieces}{numbered}");
    assert!(drawn(&spec).starts_with("■◂. ● .\n") && svg(&spec, &["draw"]).contains("class=\"facing\""));
}

#[test]
fn a_list_of_neighbours_has_its_head_where_it_grows() {
    let snake = |start: &str, grow: &str| {
        drawn(&on("12..", &format!("var s: list 2..4 of cells() = {start}\nmove grow {{ s = {grow} }}")))
    };
    assert!(snake("[cell(\"2\"), cell(\"1\")]", "[s[0] + right] + s").starts_with("╺━● . .\n"));
    assert!(snake("[cell(\"1\"), cell(\"2\")]", "s + [s[len(s) - 1] + right]").starts_with("╺━● . .\n"));
}

#[test]
fn tiles_that_moves_write_have_distinct_colours() {
    let shuffle = "move swap { let t = board[(1, 1)]; board[(1, 1)] = board[(1, 2)]; board[(1, 2)] = t }";
    for tiles in ["abc", "abcdefghijklmno"] {
        let mut fills = values(&svg(&on(tiles, shuffle), &["draw"]), "fill");
        fills.retain(|fill| !["#fff", "#111111", "#ffffff"].contains(&fill.as_str()));
        assert_eq!(std::collections::BTreeSet::from_iter(fills).len(), tiles.len());
    }
    let lamps =
        svg(&on("**o.", "move off(c in cells(\"*.\")) { board[c] = if c on \"*\" then \".\" else \"*\" }"), &["draw"]);
    assert_eq!(values(&lamps, "fill").iter().filter(|fill| *fill == "#ffd43b").count(), 1);
}

#[test]
fn no_marker_is_one_of_the_tiles() {
    let spec = on("S●○→\n◎■..", &format!("{WALK}goal me == (2, 4)"));
    let solved = output(&spec, &["solve"]);
    for tile in ['●', '○', '→', '◎', '■'] {
        assert_eq!(solved.matches(tile).count(), 1, "{tile} in {solved}");
    }
    let unsolved = output(&on("S..#+!G", &format!("{WALK}goal me on \"G\"")), &["solve"]);
    assert_eq!((unsolved.matches('+').count(), unsolved.matches('!').count()), (1, 1), "{unsolved}");
}

const THERE_AND_BACK: &str = "var far = false\nafter { far = far or me.col == cols }\ngoal far and me.col == 1";

#[test]
fn a_route_that_comes_back_is_drawn_in_stages_and_in_lanes() {
    let spec = on("S..", &format!("{WALK}{THERE_AND_BACK}"));
    assert!(output(&spec, &["solve"]).contains("\n  moves 1 to 2    moves 3 to 4\n  ○ → . → ●       ● ← . ← ○\n"));
    let outlines = values(&svg(&spec, &["solve"]), "d");
    assert!(
        ["M15 15L105 15", "M105 15L105 25L25 25"].iter().all(|way| outlines.contains(&way.to_string())),
        "{outlines:?}"
    );
}

#[test]
fn a_slide_straight_across_its_own_way_is_a_bridge_in_one_drawing() {
    let spec = read_to_string(project("examples/ice_rink.maze")).unwrap();
    assert!(!output(&spec, &["solve"]).contains("moves 1 to"));
    let saved = svg(&spec, &["solve"]);
    assert!(
        saved.contains("class=\"bridge\"") && values(&saved, "d").iter().any(|way| way.starts_with("M20 20L140 20"))
    );
}

#[test]
fn steps_with_svg_is_a_filmstrip() {
    let strip = svg(&on("S..", &format!("{WALK}{THERE_AND_BACK}")), &["solve", "--steps"]);
    let captions = ["start", "1. walk(right)", "2. walk(right)", "3. walk(left)", "4. walk(left)"];
    assert_eq!(Vec::from_iter(texts(&strip).into_iter().filter(|text| captions.contains(&text.as_str()))), captions);
    assert!(!strip.contains("<animate") && strip.matches("class=\"body\"").count() == 5);
    let long = svg(
        "board 1 by 400\npiece me at top_left\nmove go { step(me, right) }\ngoal me.col == cols",
        &["solve", "--steps"],
    );
    assert!(long.contains("99 states left out") && long.contains("399. go"));
}

#[test]
fn the_whole_gallery_draws_without_a_failure() {
    let specs = read_dir(project("examples")).unwrap().map(|entry| entry.unwrap().path());
    for spec in specs.filter(|path| path.extension().is_some_and(|extension| extension == "maze")) {
        for command in [&["draw"][..], &["solve"], &["solve", "--steps"]] {
            let saved = svg(&read_to_string(&spec).unwrap(), &[command, &["--example", "1"]].concat());
            assert!(!texts(&saved).concat().contains("`draw` failed") && !saved.contains("NaN"), "{spec:?}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_marks_keep_the_columns_straight_and_stay_text(
        marks in prop::collection::vec(prop::sample::select(vec![
            "", "x", "壁", "🦊", "❤️", "👨‍👩‍👧", "🇫🇷", "\u{301}", "e\u{301}", "\u{200b}", "\u{1b}[2J", "\\n", "\\t", "</text>", "&amp;", "\u{202e}ab",
            "a rather long mark",
        ]), 6),
        layout in prop::sample::select(vec!["", "floors(2)"]),
    ) {
        let calls = String::from_iter(marks.iter().enumerate().map(|(at, mark)| {
            format!("mark(({}, {}), \"{mark}\")\n", at % 2 + 1, at / 2 + 1)
        }));
        let spec = on("...|\n...|", &format!("draw {{\n{calls}{layout}\n}}"));
        let text = drawn(&spec);
        let widths = Vec::from_iter(text.lines().map(UnicodeWidthStr::width));
        prop_assert!(widths.len() == 2 && widths[0] == widths[1] && !text.contains(['\u{1b}', '\t', '\u{202e}']), "{text}");
        let saved = svg(&spec, &["draw"]);
        prop_assert_eq!(texts(&saved).len(), 2 + marks.iter().filter(|mark| !["", "\\n", "\\t"].contains(mark)).count());
    }
}
