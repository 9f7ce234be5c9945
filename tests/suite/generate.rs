//! `maze gen`

use std::collections::{BTreeSet, HashMap};
use std::fs;

use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::common::{Folder, Ran, project};

const WALK: &str = "
input { board 1..30 by 1..30 of \".#\" once \"SG\" }
wall \"#\"
piece me at \"S\"
move walk(d in orthogonal) { step(me, d) }
goal me on \"G\"
";

fn example(name: &str) -> String {
    fs::read_to_string(project(&format!("examples/{name}.maze"))).unwrap()
}

fn generate(spec: &str, options: &str) -> Ran {
    generate_with(spec, options, &[])
}

/// `options` are split at spaces, and `more` are not.
fn generate_with(spec: &str, options: &str, more: &[&str]) -> Ran {
    let arguments = ["gen", "spec.maze"].into_iter().chain(options.split_whitespace()).chain(more.iter().copied());
    Folder::with_spec(spec).maze(&arguments.collect::<Vec<_>>())
}

fn objects(ran: Ran) -> Vec<Value> {
    ran.answer().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each input, with its answer.
fn samples(spec: &str, options: &str) -> Vec<(String, String)> {
    let pair = |object: &Value| {
        let lines: Vec<&str> = object["output"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
        (object["input"].as_str().unwrap().to_owned(), lines.join("\n"))
    };
    objects(generate_with(spec, options, &["--json"])).iter().map(pair).collect()
}

fn ints(text: &str) -> Vec<i64> {
    text.split_whitespace().map_while(|word| word.parse().ok()).collect()
}

/// Generates a folder of tests, and has `maze test` read every one back.
#[track_caller]
fn assert_valid(spec: &str, count: usize, options: &str) {
    let folder = Folder::with_spec(spec.split("\nexample").next().unwrap());
    let command = format!("gen spec.maze --out spec --count {count} {options}");
    let made = folder.maze(&command.split_whitespace().collect::<Vec<_>>());
    assert_eq!((made.status, made.stdout.as_str()), (0, ""), "{spec}\n{options}\n{}", made.stderr);
    assert_eq!(
        folder.maze(&["test", "spec.maze"]).answer(),
        format!("{count} passed, 0 failed\n"),
        "{spec}\n{options}"
    );
}

/// The status, and the code, message and line of the last report.
fn refusal(spec: &str, options: &str, more: &[&str]) -> (i32, String) {
    let ran = generate_with(spec, &format!("{options} --json"), more);
    let report: Value = serde_json::from_str(ran.stderr.lines().last().expect("a report")).unwrap();
    assert_eq!(ran.stdout, "");
    (
        ran.status,
        format!("{} {}: {}", report["code"].as_str().unwrap(), report["line"], report["message"].as_str().unwrap()),
    )
}

#[test]
fn every_example_with_an_input_block_gets_tests_that_pass() {
    let paths = fs::read_dir(project("examples")).unwrap().map(|entry| entry.unwrap().path());
    let specs = paths.filter(|path| path.extension().is_some_and(|extension| extension == "maze"));
    let specs: Vec<String> =
        specs.map(|path| fs::read_to_string(path).unwrap()).filter(|spec| spec.contains("\ninput")).collect();
    assert!(specs.len() >= 10);
    for spec in specs.iter().filter(|spec| !spec.contains("once 0..8")) {
        assert_valid(spec, 2, "--size small --max-states 20000");
    }
}

const EVERY_ITEM: [&str; 14] = [
    "n: 0..4\nrepeat n { repeat line { x: int } }\nrepeat line { a: 1..9, w: text }",
    "repeat { name: text\nrequire name != \"a\"\nrepeat line { k: 0..2, repeat k { x: int } } }\nlast: int",
    "n: 1..9, m: -5..n, big: int\nword: text, code: text 3 of \"ab\", side: [\"N\", \"S\"]\nrequire n != m",
    "n: 0..5\nrepeat n { a: 1..9, b: a..9 }\nrepeat { word: text }\nrepeat { c: 1..3 }",
    "n: 1..3\nrepeat n { k: 0..3\nrepeat k { x: [2, 5, 70] } }",
    "n: 1..9, m: 1..9\nstart: cell on \".\"\nboard n by m of \".\" once \"G\" count \"#\" 1..3 count \"ab\" 1\nend: cell",
    "board 1..3 by 1..5 of \"[].\"\ndepth: grid of 0..9\nlast: int",
    "n: 1..9, m: 1..9\nboard n by m of -1..1\nheights: grid n by m of int",
    "cases counted 2..4\nn: 3..9, m: 3..9\nboard n by m of \".\" once \"SG\" border \"#\"",
    "cases until \"0 0\"\na: 0..1, b: 0..1",
    "cases until end\nignore \";\"\nboard of \"#. \" once \"@\" pad \"-\"",
    "board fenced\ntarget: cell",
    "n: 1..4, m: 1..4\nboard n by m of 0..11 once 0..11",
    "board 2..4 by 2..4 of \"./\\\\\"",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn every_kind_of_item_reads_back_at_every_size_and_in_both_formats(seed in any::<u64>()) {
        for items in EVERY_ITEM {
            for options in ["", "--size small --format json", "--size max", "--format json"] {
                assert_valid(&format!("input {{\n{items}\n}}\nprint case"), 5, &format!("--seed {seed} {options}"));
            }
        }
    }
}

#[test]
fn an_input_is_laid_out_as_its_block_is() {
    let spec = "input {
        cases until \"0 0\"
        n: 2..2, side: [\"N\"]
        board n by 3 of \"#\"
        repeat n { a: 7..7, word: text 2 of \"x\" }
        heights: grid 1..1 by 2..2 of 5..5
        at: cell
        require at == (2, 3)
    }";
    assert_eq!(generate(spec, "--fix cases=1").answer(), "2 N\n###\n###\n7 xx\n7 xx\n5 5\n\n2 3\n0 0\n");
    assert_eq!(
        generate(spec, "--fix cases=1 --format json").answer(),
        "[2, \"N\"]\n[\"###\", \"###\"]\n[[7, \"xx\"], [7, \"xx\"]]\n[[5, 5]]\n[2, 3]\n[0, 0]\n"
    );
    assert_eq!(generate("input { n: 4..4 }", "--count 2").answer(), "4\n\n4\n");
}

#[test]
fn a_seed_gives_the_same_inputs_everywhere() {
    let spec = "input {\nn: 2..9, m: 2..9, k: 0..99\nboard n by m of \".#\" once \"S\"\n}";
    assert_eq!(generate(spec, "--seed 7 --size small").answer(), "2 3 4\nS#.\n#..\n");
    let with = |options: &str| generate(WALK, &format!("--count 6 --size small {options}")).answer();
    let usual = with("--threads 1");
    assert_eq!([with("--threads 3"), with("--engine reference"), with("--seed 1")], [(); 3].map(|()| usual.clone()));
    assert_ne!(with("--seed 2"), usual);
    assert!(usual.starts_with(&generate(WALK, "--count 2 --size small").answer()));
}

#[test]
fn inputs_and_their_answers_vary() {
    let samples = samples(WALK, "--count 40");
    assert_eq!(samples.iter().map(|sample| &sample.0).collect::<BTreeSet<_>>().len(), 40);
    let mut answers: HashMap<&str, usize> = HashMap::new();
    for (_, answer) in &samples {
        *answers.entry(answer).or_default() += 1;
    }
    assert!(answers.len() >= 15 && (1..=14).contains(&answers["-1"]), "{answers:?}");
    let lengths: Vec<usize> = samples.iter().map(|sample| sample.0.len()).collect();
    assert!(lengths.iter().any(|length| *length < 30) && lengths.iter().any(|length| *length > 300), "{lengths:?}");
    let walls: Vec<usize> = samples.iter().map(|sample| 100 * sample.0.matches('#').count() / sample.0.len()).collect();
    assert!(walls.iter().any(|share| *share < 10) && walls.iter().any(|share| *share > 35), "{walls:?}");
}

#[test]
fn small_inputs_have_small_numbers_and_both_answers() {
    let samples = samples(&example("arrow"), "--count 20 --size small");
    for (input, _) in &samples {
        assert!(matches!(ints(input)[..], [..=8, ..=8, ..=30]), "{input}");
    }
    assert!((4..=16).contains(&samples.iter().filter(|sample| sample.1 == "Yes").count()), "{samples:?}");
}

#[test]
fn max_reaches_the_limits() {
    let spec =
        "input {\ncases counted 1..3\nn: 1..70, m: 1..90, k: 0..1500\nboard n by m of \"ab\"\n}\nprint rows, cols, k";
    assert_eq!(samples(spec, "--size max")[0].1, ["70 90 1500"; 3].join("\n"));
    assert_eq!(samples("input { board of \"ab\" }\nprint rows, cols", "--size max")[0].1, "20 20");
    let area = "input {\nn: 1..100_000, m: 1..100_000\nrequire n * m <= 5000\nboard n by m of \"ab\"\n}\nprint n * m";
    for (_, cells) in samples(area, "--size max --count 3") {
        assert!((2500..=5000).contains(&ints(&cells)[0]), "{cells}");
    }
}

#[test]
fn requires_that_chance_would_never_meet_are_repaired() {
    let blocks = [
        "a: 1..1_000_000, b: 1..1_000_000, c: 1..1_000_000\nrequire a + b + c == 1_234_567",
        "n: int\nrequire n > 5000 and n % 2 == 1",
        "board 5..100 by 5..100 of 0..9\nrequire rows == cols and top_left on 7 and board[bottom_right] == 3",
        "board 9 by 9 of \".#\" once \"S\"\nrequire (5, 5) on \"S\" and all((1, c) on \"#\" and (9, c) not on \"#\" for c in 1..9)",
        "board 1..20 by 1..20 of \".\" once \"SG\"\nrequire rows * cols <= 6",
        "board 8 by 8 of \".ab\"\nrequire len(cells(\"a\")) == 2 * len(cells(\"b\")) + 7",
        "repeat 30 { p: 1..30 }\nrequire len(set(p)) == 30",
        "repeat 20 { x: 1..1000 }\nrequire all(x[i] <= x[i + 1] for i in 0..18)",
        "repeat 200 { u: 1..3, v: 1..3\nrequire u < v }",
    ];
    for block in blocks {
        assert_valid(&format!("input {{\n{block}\n}}\nprint 1"), 3, "");
    }
    assert_valid(&format!("{WALK}require (shortest() otherwise 0) == 17"), 2, "--size small --fix rows=6 --fix cols=6");
}

#[test]
fn the_pieces_of_a_board_with_no_clauses_are_read_off_the_spec() {
    let spec = "input { board 4 by 4 }
        wall \"x\"
        piece me at \"@+\"
        pieces cars at \"ABCD\" shaped named
        move drive(car in cars, d in orthogonal) { step(car, d) }
        print len(cells(\"@+\")), len(cells(\"A\")) > 1";
    let samples = samples(spec, "--count 10");
    assert!(samples.iter().all(|sample| sample.1.starts_with("1 ")), "{samples:?}");
    assert!(samples.iter().filter(|sample| sample.1 == "1 true").count() >= 5, "{samples:?}");
    assert!(samples.iter().any(|sample| sample.0.contains('x')), "{samples:?}");
}

#[test]
fn what_keeps_failing_is_named() {
    let never = "input {\nn: 1..9\nrequire n > 2\nrequire n * n == 50\n}";
    assert_eq!(
        refusal(never, "", &[]),
        (1, "maze::no_input 4: no input was found: this `require` keeps failing".into())
    );
    let top_level = "input { n: 1..9 }\nrequire n > 2\nrequire n > 9\nprint n";
    assert_eq!(
        refusal(top_level, "--search-time 0.2", &[]),
        (1, "maze::no_input 3: no input was found: this `require` keeps failing".into())
    );
    assert_eq!(
        refusal(WALK, "--fix rows=1 --fix cols=1", &[]),
        (1, "maze::no_input 2: no input was found: this keeps not fitting on the board".into())
    );
    assert_eq!(
        refusal("input { n: 1..9 }", "--search-time 0.2", &["--where", "n > 9"]),
        (1, "maze::no_input 1: no input was found: `--where` keeps failing".into())
    );
    let (status, message) = refusal("input { n: 1..9 }\nprint n / 0", "", &[]);
    assert!(status == 2 && message.starts_with("maze::arithmetic 2:"), "{message}");
}

/// Nearly every draw fails before the `require` that would turn it down is met.
const ROD: &str = "
input { board 4..12 by 4..12 of \".\" count \"R\" 3 once \"G\" }
let rod = list(cells(\"R\"))
require rod[1] - rod[0] in [down, right] and rod[2] - rod[1] == rod[1] - rod[0]
piece me at rod[1]
var heading: [down, right] = rod[1] - rod[0]
move walk(d in orthogonal) { step(me, d); heading = if d == up then down else heading }
goal me on \"G\"
";

#[test]
fn a_draw_on_which_the_spec_fails_is_drawn_again() {
    assert_valid(ROD, 6, "");
    assert!(samples(ROD, "--count 8").iter().any(|(input, _)| input.len() > 60), "not all are tiny");
    assert_valid(&ROD.replace("4..12", "4..40"), 1, "--size max");
    assert_valid(ROD, 2, "--size small --where shortest()>=5");
    assert_valid(ROD, 1, "--fix rows=5 --fix cols=5 --maximize shortest()");
    let names = "input { board 4 by 4 of \".\" count \"ABCDEFGHIJKL\" 12 }\npieces all_of_them at \"ABCDEFGHIJKL\" named\nprint 1";
    assert_valid(names, 5, "");
    let seldom = "input { a: 0..9, b: 0..9, c: 0..9 }\nprint [7][abs(a - 3) + abs(b - 5) + abs(c - 2)]";
    assert_eq!(samples(seldom, ""), [("3 5 2\n".to_owned(), "7".to_owned())]);
}

#[test]
fn an_error_is_blamed_only_if_every_draw_has_it() {
    let often = "input { n: 0..9 }\nprint [7][n]";
    let always = "input { n: 0..9 }\nrequire n != 3\nprint [7][n + 1]";
    for search in ["--where n>0", "--where n>0 --maximize n"] {
        let (status, message) = refusal(always, search, &[]);
        assert!(status == 2 && message.starts_with("maze::out_of_range 3:"), "{message}");
    }
    let (status, message) = refusal(often, "--where n>9", &[]);
    assert!(status == 1 && message.ends_with("`--where` keeps failing"), "{message}");
}

#[test]
fn a_case_that_is_too_much_for_the_spec_gives_way_to_a_smaller_one() {
    let ran = generate(
        "input { n: 1..900 }\nboard n by n\npiece me at top_left\nmove go(d in king) { step(me, d) }\nprint states()",
        "--size max --max-states 400",
    );
    assert!(ran.stderr.starts_with("Made 1 input smaller than the limits"), "{}", ran.stderr);
    assert!(ints(&ran.answer())[0] <= 20);
    let (status, message) = refusal(&format!("{WALK}print states()"), "--max-states 0", &[]);
    assert!(status == 3 && message.starts_with("maze::state_limit"), "{message}");
    let (status, message) = refusal(WALK, "--timeout 0", &[]);
    assert!(status == 3 && message.starts_with("maze::time_limit"), "{message}");
}

#[test]
fn fix_sets_a_value_or_a_range() {
    let spec = "input {
        n: 1..50, m: 1..50, x: 1..n, word: text, side: [\"N\", \"S\"]
        board n by m of \".#\"
        at: cell on \"#\"
    }
    print x, word, side, at, cols";
    let samples = samples(spec, "--count 12 --fix x=47 --fix word=hi --fix side=S --fix at=2,3 --fix cols=3..5");
    let answers: BTreeSet<&str> = samples.iter().map(|sample| sample.1.as_str()).collect();
    assert_eq!(answers, ["47 hi S 2 3 3", "47 hi S 2 3 4", "47 hi S 2 3 5"].into());
    let floors = "input {\nl: 1..30, r: 1..30\nboard l * r by 2 of \".\"\n}\nprint l * r";
    assert_eq!(self::samples(floors, "--fix rows=35")[0].1, "35");
    assert_eq!(generate("input { n: 1..9 }", "--fix n=99 --unchecked").answer(), "99\n");
}

#[test]
fn a_mistake_in_the_options_is_status_2() {
    let spec = "input {\nsize: 1..9\nboard size by size of \".\"\n}";
    let mistakes = [
        ("--fix size=10", "maze::usage 2: `--fix size=10` is outside what the spec allows"),
        ("--fix rows=10", "maze::usage 2: `--fix rows=10` is outside what the spec allows"),
        ("--fix rows=3 --fix cols=4", "maze::usage null: `--fix cols=4` contradicts an earlier `--fix`"),
        ("--fix size=big", "maze::usage null: `--fix size=big` is not an int or a range"),
        ("--fix size=5..2", "maze::usage null: `--fix size=5..2` leaves no value"),
        ("--fix sise=3", "maze::usage null: `--fix` names `sise`, which is not in the input"),
        ("--where size", "maze::type 1: `--where` needs a bool, and this is an int"),
        ("--maximize size>1", "maze::type 1: `--maximize` needs an int, and this is a bool"),
        ("--out tests", "maze::no_goal 1: this spec gives no answers: it has no goal, and prints nothing"),
    ];
    for (options, message) in mistakes {
        assert_eq!(refusal(spec, options, &[]), (2, message.to_owned()));
    }
    assert_eq!(
        refusal("print 1", "", &[]),
        (2, "maze::usage 1: this spec has no `input` block to generate from".into())
    );
    assert_eq!(generate(WALK, "--out spec.maze").status, 2);
}

#[test]
fn out_writes_numbered_pairs_and_nothing_else() {
    let folder = Folder::with_spec("input { n: 3..4 }\nprint n * n");
    let ran = folder.maze(&["gen", "spec.maze", "--count", "2", "--out", "a/b"]);
    assert_eq!(ran, Ran { status: 0, stdout: String::new(), stderr: "Wrote 2 tests to a/b.\n".into() });
    assert_eq!(fs::read_dir(folder.path("a/b")).unwrap().count(), 4);
    let pair = |number: u8| {
        ["in", "out"].map(|kind| fs::read_to_string(folder.path(&format!("a/b/{number}.{kind}"))).unwrap()).concat()
    };
    assert_eq!(BTreeSet::from([pair(1), pair(2)]), ["3\n9\n".to_owned(), "4\n16\n".to_owned()].into());
}

#[test]
fn where_finds_what_chance_would_not() {
    let found =
        objects(generate_with(WALK, "--fix rows=6 --fix cols=6 --count 2 --json", &["--where", "shortest() == 19"]));
    assert_eq!([&found[0]["output"][0], &found[1]["output"][0]], ["19", "19"]);
}

#[test]
fn maximize_finds_the_best_that_meets_where() {
    // The longest route on a 3 by 3 board goes round three of its sides.
    let spec = format!("{WALK}print shortest(), ways(best: true)");
    let unique = "ways(best: true) == 1";
    let options = "--fix rows=3 --fix cols=3 --maximize shortest() --json";
    let found = &objects(generate_with(&spec, options, &["--where", unique]))[0];
    assert_eq!((found["score"].as_i64(), found["output"][0].as_str()), (Some(6), Some("6 1")));
}

#[test]
fn maximize_gives_the_best_so_far_when_its_time_is_up() {
    let ran = generate("input { n: 7..7 }", "--maximize n*n --search-time 0 --count 2");
    assert_eq!(ran, Ran { status: 0, stdout: "7\n\n7\n".into(), stderr: "Best found: n*n is 49.\n".repeat(2) });
}

const PERMUTATION: &str = "n: 1..N\nrepeat n { p: int }\nrequire sorted(p) == list(1..n)";

/// `N` stands for the limit. Drawing each value on its own meets none of these at that size.
const DISTINCT: [&str; 14] = [
    PERMUTATION,
    "n: 1..N\nrepeat n { p: 1..n, q: 0..9999 }\nrequire len(set(p)) == len(p) and set(q) == set(1..n)",
    "n: 1..N\nrepeat n { p: 1..n }\nrequire all(p[i] != p[j] for i in 0..n - 1 for j in 0..i - 1)",
    "n: 1..N\nrepeat n { p: 1..n }\nrequire all(v in p for v in 1..n)",
    "n: 1..N\nrepeat n { w: text 1..4 of \"abc\" }\nrequire len(set(w)) == n",
    "n: 1..N\nrepeat n { w: [\"w{i}\" for i in 1..n] }\nrequire len(set(w)) == n",
    "n: 1..N\nrepeat n { c: cell }\nboard 9 by 9 of \".\"\nrequire len(set(c)) == n",
    "n: 1..N\nboard n by 2 of \".\"\nrepeat n { a: cell }\nrepeat n { b: cell }\nrequire len(set(a + b)) == 2 * n",
    "n: 1..N\nboard n by 3 of 1..3 * n\nrequire len(set(tiles())) == rows * cols",
    "n: 1..N\nboard n by 3 of 0..3 * n once 1..2 * n",
    "n: 1..N\ns: text n of join(\"{i}\" for i in 0..9) + ALPHABET\nrequire len(set(s)) == len(s)",
    "n: 1..N\nrepeat n { a: 1..12, b: 1..12, require a < b }\nrequire len({(a[i], b[i]) for i in 0..n - 1}) == n",
    "n: 1..N\nrepeat n { repeat 3 { x: 1..3 * n } }\nrequire len({v for row in x for v in row}) == 3 * n",
    "n: 1..N\nrepeat 3 { repeat n { x: 1..n } }\nrequire all(len(set(row)) == n for row in x)",
];

fn distinct_spec(items: &str, limit: usize) -> String {
    let items = items.replace("ALPHABET", "\"abcdefghijklmnopqrstuvwxyz\"").replace('N', &limit.to_string());
    format!("input {{\n{items}\n}}\nprint n")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn distinct_values_are_made_at_every_size(seed in any::<u64>()) {
        for items in DISTINCT {
            let spec = distinct_spec(items, 36);
            assert_valid(&spec, 5, &format!("--seed {seed}"));
            assert_eq!(samples(&spec, &format!("--seed {seed} --size max"))[0].1, "36", "{items}");
        }
    }
}

#[test]
fn a_permutation_of_full_size_is_shuffled() {
    let mut values = ints(&generate(&distinct_spec(PERMUTATION, 100_000), "--size max").answer()).split_off(1);
    let ascents = values.windows(2).filter(|pair| pair[0] < pair[1]).count();
    assert!((45_000..55_000).contains(&ascents));
    values.sort_unstable();
    assert!(values.into_iter().eq(1..=100_000));
}

#[test]
fn there_are_no_more_rounds_than_distinct_values() {
    let spec = "input { n: 1..999, repeat n { p: 1..30 } }\nfn distinct(xs) = len(set(xs)) == len(xs)\nrequire distinct(p)\nprint n";
    assert_eq!(samples(spec, "--size max")[0].1, "30");
    assert_eq!(refusal(spec, "--fix n=31 --search-time 0", &[]).0, 1);
}

#[test]
fn a_count_below_the_rounds_leaves_values_free_to_repeat() {
    assert_valid("input { n: 4..9, repeat n { p: 1..4 }, require len(set(p)) == 3 }\nprint n", 10, "");
}

#[test]
fn a_search_rearranges_a_permutation() {
    let wanted = ["--where", "all(p[i] == n - i for i in 0..n - 1)"];
    let ran = generate_with(&distinct_spec(PERMUTATION, 9), "--fix n=8", &wanted);
    assert_eq!(ints(&ran.answer()), [8, 8, 7, 6, 5, 4, 3, 2, 1]);
}

#[test]
fn a_line_is_fixed_copied_from_the_examples_or_made_up() {
    let spec = "input { n: 1..3, title: line\nrepeat n { s: line } }\nprint title";
    assert_valid(spec, 10, "");
    assert_eq!(generate(spec, "--json").codes(), ["maze::suspect_input"; 2]);
    let fixed = generate_with(spec, "--fix n=1", &["--fix", "title=\"a\", [b]", "--fix", "s=x = 1"]);
    assert_eq!((fixed.stdout.as_str(), fixed.stderr.as_str()), ("1 \"a\", [b]\nx = 1\n", ""));
    let shown = format!("{spec}\nexample \"2 T\\nmove (1)\\nstop\" gives \"T\"");
    let inputs = samples(&shown, "--count 8");
    let lines: BTreeSet<&str> = inputs.iter().flat_map(|(input, _)| input.lines().skip(1)).collect();
    assert_eq!(lines, ["move (1)", "stop"].into());
}

#[test]
fn boards_among_ignored_lines_are_written_as_rows_only() {
    let spec = "input { cases until end, ignore others, board of \"#. -\" once \"@\" pad \" \" }\nprint rows";
    assert_valid(spec, 10, "");
    assert_eq!(refusal(spec, "--format json", &[]).0, 2);
}

#[test]
fn a_computed_board_has_sides_and_cells_like_any_other() {
    let spec = "
input { from: cell on 0, n: 1..500, m: 1..500, k: 1..1000 }
fn table(h, w) = [[r * c * k % 3 for c in 1..w] for r in 0..h - 1]
board = table(n, m + 1)
piece me at top_left
start { me = from }
move walk(d in orthogonal) { step(me, d) }
print rows, cols, states()";
    for (_, answer) in samples(spec, "--size small --count 20") {
        assert!(ints(&answer)[0] <= 8 && ints(&answer)[1] <= 9, "{answer}");
    }
    for (_, answer) in samples(spec, "--fix rows=11 --fix cols=7 --count 3") {
        assert_eq!(answer, "11 7 77");
    }
}
