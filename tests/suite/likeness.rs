//! What `maze gen` learns from a spec's examples. Each spec here prints whether its input is a proper level.

use crate::common::{Folder, Ran};

pub const CARS: &str = r#"
input { board 5..6 by 5..6 of ".ABCDEFX" }
pieces cars at "ABCDEFX" shaped named
fn is_bar(p) = len(p) in 2..3 and (all(p[i] == p[i - 1] + right for i in 1..len(p) - 1) or p[len(p) - 1] == p[0] + down * (len(p) - 1))
let red = list(cells("X"))
print all(len(cells(car)) == 0 or is_bar(list(cells(car))) for car in "ABCDEF") and red == [red[0], red[0] + right]
example "AA..B\n..C.B\nXXC.B\n.....\n.DDD." gives "true"
"#;

pub const SNAKE: &str = r##"
input { board 3..6 by 4..8 of ".#*" once "123E" }
wall "#"
let body = [cell("1"), cell("2"), cell("3")]
print manhattan(body[0], body[1]) == 1 and manhattan(body[1], body[2]) == 1 and any(c + down on "#" for c in body)
example ".....E\n..*...\n321...\n###.##" gives "true"
example "E.....\n.321.*\n.##...\n......" gives "true"
"##;

pub const CRATES: &str = r##"
input { board of " -#.$*@+" count "@+" 1 pad " " }
wall "#"
piece keeper at "@+"
pieces crates at "$*"
move walk(d in orthogonal) { push(keeper, d, crates) }
goal all(crate on ".*+" for crate in crates)
let is_closed = all(c on "#" for c in cells() if c.row in [1, rows] or c.col in [1, cols])
print is_closed and len(cells("$*")) == len(cells(".*+")) and len(cells("$*")) > 0
example """
    #####
    #@  ##
    # $ .#
    #    #
    ######
    """ gives "false"
"##;

pub const TUBES: &str = r#"
input { board 3..4 by 4..8 of ".abcdef" }
let full = [c for c in 1..cols if all((r, c) on "abcdef" for r in 1..rows)]
print len(full) == cols - 2 and len(cells(".")) == 2 * rows and all(len(cells(t)) in [0, rows] for t in "abcdef")
example "abc..\nbca..\ncab.." gives "true"
"#;

const OTHERS: [&str; 6] = [
    // Tubes as words, and as ints.
    r#"input { n: 1..5, repeat n { tube: text 3 of "rgbyp" } }
    print all(len([c for c in join(tube) if c == t]) in [0, 3] for t in "rgbyp")
    example "3 rgb bbg grr" gives "true""#,
    r#"input { n: 1..6, repeat n { repeat 2 { ball: 1..n } } }
    print all(len([b for tube in ball for b in tube if b == t]) == 2 for t in 1..n)
    example "3  1 2  3 1  2 3" gives "true""#,
    // Wide crates, pairs of portals, and an exit in the wall.
    r##"input { board 5..9 by 6..10 of "#.[]abc" once "E" }
    wall "#"
    let are_whole = all(c + right on "]" for c in cells("[")) and all(c + left on "[" for c in cells("]"))
    let rim = [c for c in cells() if c.row in [1, rows] or c.col in [1, cols]]
    print are_whole and all(len(cells(p)) in [0, 2] for p in "abc") and cell("E") in rim and all(c on "#E" for c in rim)
    example """
        #########
        #.[]..a.#
        #..#.#..#
        #b.#[].b#
        #..a....E
        #########
        """ gives "true"
    example """
        ###E#####
        #....[].#
        #.##a#..#
        #.[]...a#
        #.......#
        #########
        """ gives "true""##,
    // A head and its body.
    r#"input { board 4..8 by 4..8 of ".o" once "H" }
    let touching = [len([d for d in orthogonal if c + d on "Ho"]) for c in cells("Ho")]
    print len(cells("o")) == 4 and sum(touching) in 8..10 and min(touching) == 1
    example ".......\n.Hoo...\n...o...\n...o...\n......." gives "true""#,
    // Keys and doors.
    r#"input { board 3..8 by 3..8 of ".abcABC" }
    let (keys, doors) = (cells("abc"), cells("ABC"))
    print len(keys) == len(doors) and all(len(cells(k)) == len(cells(upper(k))) for k in "abc")
    example "a...B\n..A..\nb...." gives "true""#,
    // Cars, with no example to go by.
    r#"input { board 5 by 5 }
    pieces cars at "ABCDEF" shaped named
    print all(len(cells(car)) in [0, 2, 3] for car in "ABCDEF")"#,
];

/// `options` are split at spaces, and `more` are not.
fn generate(spec: &str, options: &str, more: &[&str]) -> Ran {
    let arguments = ["gen", "spec.maze"].into_iter().chain(options.split_whitespace()).chain(more.iter().copied());
    Folder::with_spec(spec).maze(&Vec::from_iter(arguments))
}

/// The inputs of a run with `--json`, which must all be proper.
#[track_caller]
pub fn proper_levels(ran: &Ran) -> Vec<String> {
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let mut levels = Vec::new();
    for object in ran.objects() {
        let level = levels.push_mut(object["input"].as_str().unwrap().to_owned());
        assert_eq!(object["output"][0], "true", "\n{level}");
    }
    levels
}

#[test]
fn fresh_levels_have_the_traits_of_the_examples_at_every_size() {
    for spec in [CARS, SNAKE, TUBES].into_iter().chain(OTHERS) {
        for options in ["--count 12", "--count 4 --size small", "--count 2 --size max"] {
            proper_levels(&generate(spec, &format!("--json {options}"), &[]));
        }
    }
}

#[test]
fn without_the_examples_they_do_not() {
    for spec in [CARS, SNAKE, TUBES] {
        let made = generate(spec, "--json --count 12 --ignore-examples", &[]).objects();
        assert!(made.iter().any(|object| object["output"][0] == "false"), "{spec}");
    }
}

#[test]
fn a_search_keeps_the_traits_even_where_breaking_them_would_pay() {
    let searches = [
        (CARS, "len([car for car in \"ABCDEF\" if len(cells(car)) > 0]) * 9 + len(cells(\".\"))"),
        (SNAKE, "manhattan(cell(\"1\"), cell(\"3\")) - len(cells(\"#\"))"),
        (TUBES, "len(cells(\"a.\"))"),
        (CRATES, "len(cells(\".\")) - len(cells(\"$#\"))"),
    ];
    for (spec, score) in searches {
        proper_levels(&generate(spec, "--json --search-time 0.3", &["--maximize", score]));
    }
}

#[test]
fn a_level_is_about_as_large_as_the_examples_has_one_floor_and_can_be_won() {
    let spec = format!("{CRATES}print (shortest() otherwise 0) > 0");
    let ran = generate(&spec, "--json --count 4", &[]);
    for level in proper_levels(&ran) {
        assert!((4..=7).contains(&level.lines().count()) && !level.contains('-'), "{level}");
    }
    assert!(ran.objects().iter().all(|object| object["output"][1] == "true"), "{}", ran.stdout);
}

#[test]
fn any_size_can_be_asked_for() {
    let large = proper_levels(&generate(CRATES, "--json --fix rows=4 --fix cols=25 --max-states 3000", &[]));
    assert_eq!(large[0].len(), 4 * 26);
    let strip = generate(CRATES, "--fix rows=1 --fix cols=5", &[]);
    assert!(strip.stderr.starts_with("Made 1 input unlike the spec's examples"), "{}", strip.stderr);
    assert_eq!(strip.answer().len(), 6);
}

#[test]
fn a_judges_samples_leave_the_tests_varied() {
    let spec = r##"input { board 1..40 by 1..40 of ".#" once "SG" }
        wall "#"
        print rows * cols, manhattan(cell("S"), cell("G"))
        example "SG.\n.#.\n..." gives "9 1""##;
    let answers = generate(spec, "--json --count 40", &[]).objects();
    let figures = |at: usize| {
        let figure = |object: &serde_json::Value| object["output"][0].as_str()?.split(' ').nth(at)?.parse().ok();
        Vec::<u32>::from_iter(answers.iter().filter_map(figure))
    };
    assert!(
        figures(0).iter().filter(|cells| **cells <= 25).count() >= 20 && figures(0).iter().any(|cells| *cells > 200)
    );
    assert!(figures(1).iter().filter(|apart| **apart > 1).count() >= 15);
}

#[test]
fn a_query_that_is_out_of_reach_is_no_reason_to_give_up_the_traits() {
    let ran = generate(CRATES, "--fix rows=4 --fix cols=5 --search-time 0.1 --where shortest()>=99", &[]);
    assert!(ran.status == 1 && ran.stderr.contains("--ignore-examples"), "{}", ran.stderr);
}
