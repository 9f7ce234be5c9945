//! The titles of cases, and `maze analyze --summary`.

use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::common::{Folder, Ran};

const CRATES: &str = r##"
input { cases until end, ignore others, board of " #.$@" pad " " }
wall "#"
piece keeper at "@"
pieces crates at "$"
move walk(d in orthogonal) { push(keeper, d, crates) }
goal all(crate on "." for crate in crates)
"##;
const SMALL: &str = "#####\n#@$.#\n#####";
const ROOMY: &str = "######\n#@   #\n# $ .#\n######";

/// In `pack`, `|` ends a line and `BOARD` is a level.
fn on_pack(pack: &str, command: &str) -> Ran {
    let folder = Folder::with_spec(CRATES).with("pack.txt", pack.replace('|', "\n").replace("BOARD", SMALL));
    let words: Vec<&str> = command.split(' ').collect();
    folder.maze(&[&[words[0], "spec.maze", "pack.txt"], &words[1..]].concat())
}

/// With `-` for none.
fn titles_of(ran: &Ran) -> String {
    let title = |object: &Value| object.get("title").expect("a title").as_str().unwrap_or("-").to_owned();
    Vec::from_iter(ran.objects().iter().map(title)).join("|")
}

#[test]
fn each_layout_of_a_pack_gives_each_level_its_own_title() {
    let packs = [
        ("BOARD||BOARD", "-|-"),
        ("; 1||BOARD||;; two ||BOARD||BOARD|", "1|two|-"),
        ("; A pack|; by someone||; 1|BOARD|// #2|=====|BOARD", "1|#2"),
        ("Level 1: Go|Author: me|BOARD||Author: me|BOARD", "Level 1: Go|-"),
        ("Title: a|Author: me|BOARD|Comment: hard||; title : b|a remark|BOARD", "a|b"),
        ("Title: a||BOARD||Title: b||BOARD", "a|b"),
        ("Title: a|BOARD|Title: b|BOARD", "a|b"),
        ("Title: Pack|Author: me||Title: a|BOARD||Title: b|BOARD", "a|b"),
        ("Title: a||; easy|BOARD||Title: b||; hard|BOARD", "a|b"),
        ("Title: Pack|Author: me||; 1||BOARD||; 2||BOARD", "1|2"),
        ("BOARD|Title: a|Author: me||BOARD|Author: me|Title: b", "a|b"),
        ("Title: Pack||; 1|BOARD|Title: a||; 2|BOARD|Title: b|", "a|b"),
        ("Title: Pack|BOARD|Title: a|BOARD|Title: b", "a|b"),
        ("Title: Pack||BOARD||Title: a||BOARD||Title: b", "a|b"),
        ("Title: Pack|Description: long|and longer||BOARD||BOARD|Title: b|a remark||BOARD", "-|b|-"),
        ("Title: Pack||BOARD|Title: a||; 2|BOARD", "a|2"),
        ("Title: a|BOARD||BOARD|Title: b||Title: c|BOARD", "a|b|c"),
        ("BOARD|Comment:|one||Title: no|two|Comment-End:|Title: a||BOARD|Comment:|x||y|Comment-End:||BOARD", "a|-|-"),
        ("; Pack||BOARD|; 1||BOARD|; 2|", "1|2"),
        ("Title:|BOARD||;|BOARD", "-|-"),
    ];
    for (pack, titles) in packs {
        assert_eq!(titles_of(&on_pack(pack, "solve --json")), titles, "{pack}");
        assert_eq!(titles_of(&on_pack(&pack.replace('|', "\r\n"), "solve --json")), titles, "{pack}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn a_pack_in_one_layout_is_read_whatever_else_it_holds(choices in any::<[bool; 6]>(), levels in 1..5usize) {
        let [is_below, has_header, has_numbers, has_fields, is_apart, is_spaced] = choices;
        let optional = |is_there: bool, text: &str| if is_there { text.to_owned() } else { String::new() };
        let mut pack = optional(has_header, "Title: Pack|Author: me||");
        for level in 1..=levels {
            let notes = format!("Title: t{level}|{}", optional(has_fields, "Author: me|Comment: none|"));
            let gap = optional(is_apart && is_spaced, "|");
            pack += &optional(has_numbers, &format!("; {level}|"));
            pack += &if is_below { format!("BOARD|{gap}{notes}") } else { format!("{notes}{gap}BOARD|") };
            pack += &optional(is_spaced, "|");
        }
        let titles = Vec::from_iter((1..=levels).map(|level| format!("t{level}"))).join("|");
        assert_eq!(titles_of(&on_pack(&pack, "run --json")), titles, "{pack}");
    }
}

#[test]
fn cases_of_any_block_have_titles_however_many_there_are() {
    let spec = "input { cases counted, ignore \"!\", ignore \"Round\", a: int, b: int }\nprint a";
    let mut input = "! header\n1503\n! first\n1 2 3 4\n5\n! Title: inside\n6\n".to_owned();
    for round in 4..=1503 {
        input += &if round % 2 == 0 { format!("Round {round}\n1 1\n") } else { "1 1\n".to_owned() };
    }
    let titles = titles_of(&Folder::with_spec(spec).maze_reading(&["run", "spec.maze", "--json"], input));
    assert!(titles.starts_with("first|-|inside|Round 4|-|") && titles.ends_with("|Round 1502|-"), "{titles}");
    assert!(titles.contains("|Round 1000|-|Round 1002|"));
}

#[test]
fn every_command_that_shows_cases_shows_titles_but_run() {
    let pack = format!("; one|BOARD||; \"two\"|{ROOMY}");
    for command in ["solve", "analyze"] {
        let text = on_pack(&pack, command).answer();
        assert!(text.starts_with("Case 1: one\n") && text.contains("\n\nCase 2: \"two\"\n"), "{text}");
    }
    for command in ["run", "solve", "analyze", "analyze --summary", "graph"] {
        assert_eq!(titles_of(&on_pack(&pack, &format!("{command} --json"))), "one|\"two\"");
    }
    assert!(on_pack(&pack, "graph --case 2").answer().contains(r#"graph [label="\"two\"","#));
    assert_eq!(on_pack(&pack, "run").answer(), "1\n3\n");
    let limited = on_pack(&pack, "analyze --max-states 9 --keep-going");
    assert!(limited.stdout.ends_with(", in \"\\\"two\\\"\" (case 2)\n"), "{}", limited.stdout);
    assert_eq!(titles_of(&on_pack(&pack, "analyze --max-states 9 --keep-going --json")), "one|\"two\"");
}

#[test]
fn verify_reads_what_solve_wrote_whatever_the_titles_hold() {
    let titles = ["No solution.", "Solved in 9 moves", "Moves:", "Gave up: x", "a\x1b[2J\u{2028}\x0bNo solution."];
    let pack: String = titles.iter().map(|title| format!("Title: {title}\n{ROOMY}\n\n")).collect();
    for options in [&[][..], &["--json"], &["--case", "4"]] {
        let folder = Folder::with_spec(CRATES).with("pack.txt", &pack);
        let solved = folder.maze(&[&["solve", "spec.maze", "pack.txt"], options].concat()).answer();
        assert!(!solved.contains('\x1b'));
        let verify = [&["verify", "spec.maze", "pack.txt", "--route", "-"], options].concat();
        let verified = folder.maze_reading(&verify, solved).answer();
        assert!(verified.contains("Gave up: x") && verified.contains("optimal"), "{verified}");
    }
}

#[test]
fn a_summary_has_a_straight_row_for_each_level() {
    let pack = format!("; 倉庫番 🍎|BOARD||{ROOMY}||; {}|#$@.#", "長".repeat(30));
    let table = on_pack(&pack, "analyze --summary").answer();
    let words = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    let rows = [
        "Case Title Least cost Optimal routes States Dead states".to_owned(),
        "1 倉庫番 🍎 1 1 3 0".to_owned(),
        "2 - 3 1 28 7".to_owned(),
        format!("3 {}… none 0 2 2", "長".repeat(19)),
    ];
    assert_eq!(Vec::from_iter(table.lines().map(words)), rows);
    assert!(table.lines().all(|line| line.width() == table.lines().next().unwrap().width()), "{table}");
    assert_eq!(words(on_pack(&pack, "analyze --summary --case 2").answer().lines().nth(1).unwrap()), rows[2]);

    let going_on = on_pack(&pack, "analyze --summary --max-states 9 --keep-going");
    let lines = Vec::from_iter(going_on.stdout.lines().map(words));
    assert!(lines[2].starts_with("2 - Gave up: the search reached its limit"), "{lines:?}");
    assert_eq!((going_on.status, &lines[3]), (3, &rows[3]));
    let stopped = on_pack(&pack, "analyze --summary --max-states 9");
    assert_eq!((stopped.status, stopped.stdout.lines().count()), (3, 2));
}

#[test]
fn a_summary_has_the_figures_of_the_whole_report() {
    let walk =
        "board 30 by 30\npiece me at top_left\nmove go(d in [down, right]) { step(me, d) }\ngoal me == bottom_right";
    let game =
        "var n: 0..5 = 5\nvar theirs = false\nmove take(k in 1..3) { require k <= n; n -= k; theirs = not theirs }
        opponent theirs\ngoal n == 0 and theirs";
    for (spec, shown) in [(walk, "3.00e16"), (game, "Best play")] {
        let analyze = |options: &[&str]| Folder::with_spec(spec).maze(&[&["analyze", "spec.maze"], options].concat());
        let (whole, summary) = (&analyze(&["--json"]).objects()[0], &analyze(&["--json", "--summary"]).objects()[0]);
        assert_eq!(summary["title"], json!(null));
        for (field, value) in summary.as_object().unwrap() {
            assert_eq!(whole.get(field), Some(value), "{field}");
        }
        assert!(analyze(&["--summary"]).answer().contains(shown));
    }
}
