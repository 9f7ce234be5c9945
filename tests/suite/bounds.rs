//! Lower bounds depend on what a spec means, not on how it is spelled, and `--stats` says what became of them.

use serde_json::Value;

use crate::common::Folder;

const TRAY: &str = "6 8 12 3\n10 2 5 1\n4 14 13 7\n9 0 15 11\n";
const YARD: &str = "\
#########
#       #
# $ $ . #
# .#@ $ #
#  $ .. #
#       #
#########
";

/// What the spec prints, and what `--stats` says of its bounds.
fn run(spec: &str, options: &[&str], input: &str) -> (Vec<Value>, Value) {
    let arguments = [&["run", "spec.maze", "--json", "--stats"], options].concat();
    let ran = Folder::with_spec(spec).maze_reading(&arguments, input);
    let stats = ran.reports().into_iter().find(|report| report["bounds"].is_array());
    let output = ran.objects().first().and_then(|object| object["output"].as_array().cloned());
    (output.unwrap_or_default(), stats.unwrap_or_else(|| panic!("{}", ran.stderr))["bounds"][0].clone())
}

fn tables(bounds: &Value) -> &str {
    bounds["tables"].as_str().unwrap_or_else(|| panic!("{bounds}"))
}

#[test]
fn sliding_tiles_get_tables_that_add_up_in_any_spelling() {
    for rules in [
        "var gap = cell(0)
         move shift(d in orthogonal) {
             require inside(gap + d)
             let tile = board[gap + d]
             board[gap + d] = board[gap]
             board[gap] = tile
             gap += d
         }
         goal all(tiles()[i] < tiles()[i + 1] for i in 0..14)",
        "move shift(c in cells(), d in orthogonal) { require c + d on 0; board[c + d] = board[c]; board[c] = 0 }
         goal len([c for c in cells() if board[c] != 4 * c.row + c.col - 5]) == 0",
        "var xs: list of 0..15 = tiles()
         move shift(k in [-4, -1, 1, 4]) {
             let gap = index(xs, 0)
             require gap + k in 0..15 and (abs(k) == 4 or (gap + k) / 4 == gap / 4)
             xs[gap] = xs[gap + k]
             xs[gap + k] = 0
         }
         goal xs == sorted(xs)",
        "pieces blocks at 1..15 named
         move shift(block in blocks, d in orthogonal) { step(block, d) }
         goal all(block == (name(block) / 4 + 1, name(block) % 4 + 1) for block in blocks)",
    ] {
        let (output, bounds) = run(&format!("input {{ board 4 by 4 once 0..15 }}\n{rules}"), &[], TRAY);
        assert_eq!(output, ["40"], "{rules}");
        assert!(tables(&bounds).contains("; added up;"), "{bounds}");
    }
}

fn sokoban(rules: &str) -> String {
    format!("input {{ board of \"#@$*. \" }}\nwall \"#\"\npiece keeper at \"@\"\n{rules}")
}

#[test]
fn boxes_get_tables_with_their_keeper_in_any_spelling() {
    let spellings = [
        r#"pieces boxes at "$"
           move walk(d in orthogonal) { push(keeper, d, boxes) }
           goal cells(boxes) == cells(".")"#,
        r#"var boxes = cells("$")
           move walk(d in orthogonal) {
               step(keeper, d)
               if keeper in boxes {
                   require open(keeper + d) and keeper + d not in boxes
                   boxes = boxes - keeper + (keeper + d)
               }
           }
           goal all(target in boxes for target in cells("."))"#,
        r#"move walk(d in orthogonal) {
               step(keeper, d)
               if keeper on "$*" {
                   require keeper + d on " .@"
                   board[keeper] = if keeper on "*" then "." else " "
                   board[keeper + d] = if keeper + d on "." then "*" else "$"
               }
           }
           goal len(cells("$")) == 0"#,
    ];
    let (blind, none) = run(&sokoban(spellings[0]), &["--no-prune"], YARD);
    assert_eq!((blind.len(), none), (1, Value::Null));
    for rules in spellings {
        let (output, bounds) = run(&sokoban(rules), &[], YARD);
        assert_eq!(output, blind, "{rules}");
        assert!(tables(&bounds).contains(", with `keeper`;"), "{bounds}");
    }
}

#[test]
fn the_entries_of_a_list_can_be_the_units() {
    let spec = "
        input { board 4 by 4 once 0..15 }
        var place: list of 0..15 = [index(tiles(), tile) for tile in 0..15]
        move shift(k in [-4, -1, 1, 4]) {
            let (gap, next) = (place[0], place[0] + k)
            require next in 0..15 and (abs(k) == 4 or next / 4 == gap / 4)
            place[index(place, next)] = gap
            place[0] = next
        }
        goal place == list(0..15)";
    let (output, bounds) = run(spec, &[], TRAY);
    assert_eq!(output, ["40"]);
    assert!(tables(&bounds).contains(" of `place`, with an entry of `place`; added up;"), "{bounds}");
}

#[test]
fn parity_rules_out_half_of_all_sliding_puzzles() {
    let gallery = std::fs::read_to_string(crate::common::project("examples/sliding_tiles.maze")).unwrap();
    let (output, bounds) = run(&gallery, &[], "4 4\n1 2 3 4\n5 6 7 8\n9 10 11 12\n13 15 14 0\n");
    assert_eq!(output, ["unsolvable"]);
    assert_eq!(tables(&bounds), "no state that can be reached meets the goal");
}

#[test]
fn tables_of_many_moves_on_a_large_board_keep_to_the_memory_limit() {
    let spec = "
        board 64 by 64
        pieces knights at [(1, 1), (1, 2), (2, 1)]
        move hop(one in knights, d in knight) { step(one, d) }
        goal cells(knights) == {(64, 64), (64, 63), (63, 64)}";
    let (output, bounds) = run(spec, &["--max-memory", "200M"], "");
    assert_eq!(output, ["126"]);
    assert!(tables(&bounds).starts_with("1 table of 1 of `knights`"), "{bounds}");
}

#[test]
fn stats_name_the_line_that_prevents_bounds() {
    for (rules, line, reason) in [
        (
            "pieces boxes at \"$\"\nmove walk(d in orthogonal) { push(keeper, d, boxes) }\ngoal sum(b.col for b in boxes) == 3",
            6,
            "it needs a value that cannot be told",
        ),
        (
            "pieces boxes at \"$\"\nmove walk(d in orthogonal) { step(keeper, d) }\nmove drag(b in boxes, d in orthogonal) {\nrequire open(b + d)\nb += d\n}\ngoal cells(boxes) == {top_left}",
            8,
            "two interchangeable pieces may be on one cell",
        ),
    ] {
        let (_, bounds) = run(&sokoban(rules), &["--max-states", "500000"], YARD);
        assert_eq!((&bounds["built"], &bounds["line"]), (&false.into(), &line.into()), "{bounds}");
        assert!(bounds["reason"].as_str().unwrap().starts_with(reason), "{bounds}");
    }
}
