//! `maze gen --from`

use std::collections::BTreeSet;

use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;

use crate::common::{Folder, Ran};
use crate::likeness::{CARS, CRATES, SNAKE, TUBES, proper_levels};

const WALK: &str = r##"input { n: 1..9, m: 1..9
    board n by m of ".#" once "SG" }
wall "#"
piece me at "S"
move walk(d in orthogonal) { step(me, d) }
goal me on "G"
"##;

fn fill(spec: &str, sketch: &str, options: &str) -> Ran {
    let arguments = "gen spec.maze --from sketch.txt --json".split(' ').chain(options.split_whitespace());
    Folder::with_spec(spec).with("sketch.txt", sketch).maze(&Vec::from_iter(arguments))
}

/// The inputs that are made, in each of which a character stands where the sketch has `?`, and all else is as it is there.
#[track_caller]
fn fillings(ran: &Ran, sketch: &str) -> BTreeSet<String> {
    assert_eq!(ran.status, 0, "{sketch}{}", ran.stderr);
    let inputs: BTreeSet<String> =
        ran.objects().iter().map(|object| object["input"].as_str().unwrap().into()).collect();
    for input in &inputs {
        let agrees = input.chars().zip(sketch.chars()).all(|(made, drawn)| made == drawn || drawn == '?');
        assert!(agrees && input.chars().count() == sketch.chars().count() && !input.contains('?'), "{sketch}\n{input}");
    }
    inputs
}

#[test]
fn every_kind_of_item_may_be_given_or_free() {
    let sketches = [
        ("n: 1..9, k: 1..n\nboard 2 by 3 of \".$\" count \"$\" k", "? ?\n$$?\n?.?\n"),
        ("at: cell on \"x\"\nto: cell on \"x\"\nboard 2 by 3 of \".x\"", "? ?\n2 2\n.??\n???\n"),
        ("side: [\"N\", \"S\"], other: [\"E\", \"W\"], code: text 4 of \"ab\"\nname: line", "? W a??b\nWhy not, [1]\n"),
        ("board 2 by 3 of 0..9\ndepth: grid 1 by 2 of 1..5", "1 ? 3\n? ? 0\n? 4\n"),
        ("board 2 by 3 once 0..5", "? 5 ?\n? ? 1\n"),
        ("board 2 by 3 of 1..6\nrequire len(set(tiles())) == 6", "? 5 ?\n? ? 1\n"),
        ("n: 1..9\nrepeat n { p: 1..n }\nrequire len(set(p)) == n", "5\n?\n?\n1\n?\n5\n"),
        ("repeat { a: 1..9, repeat line { b: 1..a } }", "? 7 ?\n2\n3 ? ? 1\n"),
        ("cases counted\nboard 1 by 3 of \".#\" once \"S\"", "2\nS??\n?#?\n"),
        ("board 4 by 4 of \".🍎\" once \"S\" border \"#\"", "????\n?🍎??\n????\n#???\n"),
        ("board fenced of \"ab\"", "+---+---+\n| a | ? |\n+   +---+\n| ?   ? |\n+---+---+\n"),
    ];
    for (items, sketch) in sketches {
        let ran = fill(&format!("input {{\n{items}\n}}\nprint case"), sketch, "--count 6");
        assert!(fillings(&ran, sketch).len() >= 4 && ran.stderr.is_empty(), "{sketch}{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_sketch_may_be_written_as_any_input_may() {
    let spec = "input { board 2 by 2 of 0..9, k: 1..9 }\nprint tiles()[0], tiles()[3], k";
    for sketch in ["1?\n?4\n?", "grid = [[1, ?], [?, 4]], k = ?", "1 ? ? 4 ?"] {
        assert_eq!(fill(spec, sketch, "--fix k=7").objects()[0]["output"][0], "1 4 7", "{sketch}");
    }
    let pack = "input { cases until end, ignore others, board of \".#\" }\nprint rows";
    let ran = Folder::with_spec(pack).maze_reading(&["gen", "spec.maze", "--from", "-", "--json"], "Easy?\n#?\n??\n");
    fillings(&ran, "#?\n??\n");
}

#[test]
fn a_search_changes_only_what_is_free() {
    let sketch = "3 3\nS??\n???\n??.\n";
    let best = fill(WALK, sketch, "--maximize shortest()");
    fillings(&best, sketch);
    assert_eq!(best.objects()[0]["score"], 6);
    let found = fill(WALK, sketch, "--where shortest()==5 --count 3");
    assert_eq!(fillings(&found, sketch).len(), 3);
    assert!(found.objects().iter().all(|object| object["output"][0] == "5"));
    assert_eq!(fill(WALK, sketch, "--where shortest()==5 --count 3 --threads 1"), found);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn any_part_of_a_level_is_completed_to_a_level(seed in any::<u64>(), is_free in any::<[bool; 32]>()) {
        let levels = [
            (CARS, "AAA.B\n..C.B\nXXC..\n.D...\n.D.EE\n"),
            (SNAKE, "E..*.\n.12..\n.#3..\n..##.\n"),
            (TUBES, "abca..\nbcdd..\ndabc..\n"),
            (CRATES, "######\n#@$ .#\n#    #\n######\n"),
        ];
        for (spec, level) in levels {
            let free = level.chars().zip(is_free).map(|(tile, is_free)| if is_free && tile != '\n' { '?' } else { tile });
            let sketch = String::from_iter(free);
            let ran = fill(spec, &sketch, &format!("--seed {seed}"));
            fillings(&ran, &sketch);
            proper_levels(&ran);
        }
    }
}

#[test]
fn what_is_drawn_stays_however_unlike_the_examples() {
    let sketch = "AAAA?\n?????\nXX???\n?????\n?????\n";
    fillings(&fill(CARS, sketch, "--count 3"), sketch);
}

#[test]
fn a_mistake_is_shown_in_the_sketch() {
    let mistakes = [
        ("2 2\nS?\n?x\n", "", (3, 2), "the tile \"x\" is not allowed here"),
        ("2 2\nS?\n?S\n", "", (3, 2), "the tile \"S\" appears more than once"),
        ("2 2\n..\n.?\n", "", (2, 1), "the sketch lacks \"GS\", and has 1 free cell"),
        ("2 2\nS?\n???\n", "", (3, 1), "row 2 has 3 tiles, not 2"),
        ("2 ?\nS?\n??\n", "", (1, 3), "`m` cannot be free, since it says how much of the sketch to read"),
        ("\n", "", (1, 1), "the sketch has no case"),
        ("10 2\n", "", (1, 1), "`n` is 10, outside 1..9"),
        ("2 2\nS?\n??\n", "--fix cols=3", (1, 3), "`--fix` contradicts the sketch"),
    ];
    for (sketch, options, (line, column), message) in mistakes {
        let ran = fill(WALK, sketch, options);
        let report = &ran.reports()[0];
        assert_eq!((ran.status, &report["message"], &report["file"]), (2, &message.into(), &"sketch.txt".into()));
        assert_eq!((&report["line"], &report["column"]), (&line.into(), &column.into()), "{message}");
    }
    let unmet = fill(WALK, "1 3\nS?G\n", "--where shortest()==7 --search-time 0.1");
    assert_eq!((unmet.status, unmet.codes()), (1, vec!["maze::no_input".to_owned()]));
}

#[test]
fn a_question_mark_that_is_a_tile_is_kept_by_naming_another_mark() {
    let spec = "input { board 1 by 3 of \".?\" }\nprint board[top_left]";
    assert_eq!(fill(spec, "?.?", "").codes(), ["maze::suspect_input"]);
    let kept = fill(spec, "?%%", "--free % --count 4");
    assert!(kept.stderr.is_empty() && kept.objects().iter().all(|object| object["output"][0] == "?"));
    assert_eq!(fill(spec, "...", "").codes(), ["maze::suspect_input"]);
    assert_eq!(fill(spec, "?11", "--free 1").status, 2);
}
