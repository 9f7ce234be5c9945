//! Every limit refuses by name, and what is well within them works.

use std::fmt::Write;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{Folder, MAZE, Ran};

fn run(spec: &str, input: &str, options: &[&str]) -> Ran {
    Folder::with_spec(spec).maze_reading(&[&["run", "spec.maze"], options].concat(), input)
}

#[track_caller]
fn assert_refused(ran: Ran, status: i32, limit: &str) {
    assert!(ran.status == status && ran.stdout.is_empty() && ran.stderr.contains(limit), "{limit}: {ran:#?}");
}

#[track_caller]
fn assert_over(limit: &str, spec: &str) {
    assert_refused(run(spec, "", &["--json"]), 2, limit);
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

/// `first`, then `line` for each number from 1 to `last`, with `#` for the number and `@` for the one before.
fn chain(first: &str, line: &str, last: usize) -> String {
    (1..=last).fold(format!("{first}\n"), |mut text, number| {
        writeln!(text, "{}", line.replace('#', &number.to_string()).replace('@', &(number - 1).to_string())).unwrap();
        text
    })
}

#[test]
fn nesting() {
    for (open, close) in [("(", ")"), ("[", "]"), ("abs(", ")"), ("\"{", "}\""), ("if true then ", " else 0")] {
        assert_eq!(run(&format!("print {}", nested(open, "1", close, 120)), "", &[]).answer(), "1\n");
        assert_over("nesting limit", &format!("print {}", nested(open, "1", close, 100_000)));
    }
    assert_over("nesting limit", &format!("print {}", nested("if not ", "true", " then true else true", 100_000)));
    assert_over("nesting limit", &nested("if true { ", "print 1", " }", 100_000));
    assert_over("nesting limit", &format!("print [1 {}]", "for _ in [1] ".repeat(300)));
    assert_over("nesting limit", &(chain("let a0 = 1", "let a# = [a@]", 300) + "print a300"));
    assert_over("nesting limit", "move wrap { let xs = []; while true { xs = [xs] } }\nprint states()");
}

#[test]
fn expression_depth() {
    assert_eq!(run(&format!("print 0{}", " + 1".repeat(1900)), "", &[]).answer(), "1900\n");
    assert_over("expression depth limit", &format!("print 0{}", " + 1".repeat(3000)));
    assert_over("expression depth limit", &format!("print {}1", "-".repeat(3000)));
    assert_over(
        "expression depth limit",
        &format!("print {}", nested("(", "1", &format!("{})", "+1".repeat(900)), 100)),
    );
    assert_over("expression depth limit", &(chain("fn f0() = 1", "fn f#() = f@()", 3000) + "print f3000()"));
}

#[test]
fn a_long_chain_of_constants_overflows_no_stack() {
    assert_eq!(run(&(chain("let a0 = 0", "let a# = a@ + 1", 10_000) + "print a10000"), "", &[]).answer(), "10000\n");
}

#[test]
fn inlining() {
    let doubling = |first: &str| chain(&format!("fn f0() = {first}"), "fn f#() = f@() + f@()", 60) + "print f60()";
    assert_over("inlining limit", &doubling("1"));
}

#[test]
fn names() {
    assert_over("name limit", &chain("print 1", "move m# { }", 5001));
    assert_over("name limit", &(chain("move m {", "let a# = 0", 5001) + "}"));
}

#[test]
fn file_size() {
    let folder = Folder::with_spec("input { n: int }\nprint n");
    for (name, size) in [("big.maze", 65 << 20), ("big.in", 1025 << 20)] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(size).unwrap();
    }
    assert_refused(folder.maze(&["run", "big.maze"]), 2, "file size limit of 64 MB");
    assert_refused(folder.maze(&["run", "spec.maze", "big.in"]), 2, "file size limit of 1024 MB");
}

#[test]
#[cfg(unix)]
fn an_endless_device_is_refused_at_once() {
    let folder = Folder::with_spec("input { n: int }\nprint n").with("uses.maze", "use \"/dev/zero\"");
    assert_refused(folder.maze(&["run", "/dev/zero"]), 2, "binary data");
    assert_refused(folder.maze(&["run", "spec.maze", "/dev/zero"]), 2, "binary data");
    assert_refused(folder.maze(&["run", "uses.maze"]), 2, "not a plain file");
}

#[test]
fn used_files() {
    let file = |folder: Folder, n: usize| folder.with(&format!("{n}.maze"), format!("use \"{}.maze\"", n + 1));
    assert_refused((0..300).fold(Folder::new(), file).maze(&["run", "0.maze"]), 2, "used file limit");
}

#[test]
fn board_size() {
    assert_over("board size limit", "board 9000 by 9000\nprint rows");
    let spec = "input { n: int; board n by n }\nprint rows";
    assert_refused(run(spec, "4000000000 .", &[]), 2, "board size limit");
}

#[test]
fn a_board_of_4000_by_4000_is_read_and_searched() {
    let spec = "input { board 4000 by 4000 of \".\" }\npiece me at top_left\n\
        move leap(d in orthogonal) { step(me, d * 1333) }\ngoal me == bottom_right";
    assert_eq!(run(spec, &format!("{}\n", ".".repeat(4000)).repeat(4000), &[]).answer(), "6\n");
}

#[test]
fn collection_size() {
    for huge in
        ["sorted(1..1_000_000_000_000)", "1..1_000_000_000_000", "join(1..1_000_000_000_000)", "(1..99_999_999) + [0]"]
    {
        assert_over("collection size limit", &format!("print {huge}"));
    }
    let shared = chain("let a0 = join(\"-\" for _ in 1..10_000)", "let a# = [a@, a@]", 100);
    assert_over("collection size limit", &(shared + "print a100 == a100"));
    let range = "1..1_000_000_000_000";
    let spec = format!("print len({range}), 7 in {range}, max({range}), any(x == 3 for x in {range})");
    assert_eq!(run(&spec, "", &[]).answer(), "1000000000000 true 1000000000000 true\n");
}

#[test]
fn loop_rounds() {
    assert_over("loop limit", "print sum(x for x in 1..1_000_000_000_000)");
    assert_over("loop limit", "move m(_x in 1..1_000_000_000_000) { }\nprint states()");
}

#[test]
fn start_states() {
    assert_over("start state limit", "var x: 0..99_999_999 = any of 0..99_999_999\nprint seen(x)");
}

#[test]
fn cases() {
    assert_refused(run("input { cases counted }\nprint 1", "1000001", &[]), 2, "case limit");
}

#[test]
fn layers() {
    let ring = "var x: 0..2 = 0\nmove add(n in 1..2) { x = (x + n) % 3 }\ngoal x == 0\n";
    assert_eq!(run(&format!("{ring}print reachable(exactly: 1_000_000_000_000)"), "", &[]).answer(), "true\n");
    assert_over("layer limit", &format!("{ring}print ways(exactly: 1_000_000_000_000, mod: 1_000_000_007)"));
}

const ENDLESS: &str =
    "var x: 0..4_000_000_000_000_000_000 = 0\nmove add(n in 1..9) { x += n * n * 1_000_003 }\ngoal x < 0";

#[test]
fn a_search_that_reaches_a_limit_has_status_3_and_no_answer() {
    for engine in ["auto", "native", "reference"] {
        let run = |option: &str, value: &str| run(ENDLESS, "", &["--engine", engine, option, value]);
        assert_refused(run("--max-states", "1000"), 3, "limit of 1000 states");
        assert_refused(run("--timeout", "0.05"), 3, "time limit");
        assert_refused(run("--max-memory", "1M"), 3, "memory limit");
    }
}

#[test]
fn a_memory_limit_holds_outside_searches_too() {
    let specs = [
        "fn f(n) { let m = {0: 0}; for i in 1..n { m[i] = i }; return len(m) }\nprint f(5_000_000)",
        "fn f(n) { let xs = [\"a\"]; for _ in 1..n { xs += [\"b\"] }; xs[0] = \"cc\"; return len(xs) }\nprint f(4_000_000)",
        "print len({i for i in 1..4_000_000})",
    ];
    for spec in specs {
        assert_refused(run(spec, "", &["--max-memory", "100M"]), 3, "memory limit");
    }
}

#[test]
fn a_time_limit_holds_outside_searches_too() {
    let scanning = "let xs = sorted(1..100_000)\nprint all(0 not in xs for _ in 1..10_000)";
    for spec in [scanning, "for _ in 1..1_000_000_000_000 { }\nprint 1", "input { repeat 30_000_000 { } }\nprint 1"] {
        assert_refused(run(spec, "", &["--timeout", "0.05"]), 3, "time limit");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_set_by_the_system_ends_in_status_3_and_not_in_a_kill() {
    let wide = "var xs: set of 0..4000 = {}\nmove add(i in 0..4000) { xs += i }\ngoal false";
    let long_text = "let t = join(\"-\" for _ in 1..3000)\nprint len(upper(join(t for _ in 1..3000)) + lower(t))";
    for spec in [wide, "print len(sorted(1..30_000_000))", long_text] {
        let command = format!("ulimit -v 120000; exec '{MAZE}' run spec.maze --json");
        let ran = Folder::with_spec(spec).run("sh".as_ref(), &["-c", &command], "");
        assert_eq!((ran.status, ran.codes()), (3, vec!["maze::memory_limit".to_owned()]), "{spec}");
    }
}

#[test]
fn a_route_of_a_million_moves_overflows_no_stack() {
    let spec = "var x: 0..1_000_000 = 0\nmove m { x += 1 }\nprint len(route(to: x == 1_000_000))";
    assert_eq!(run(spec, "", &[]).answer(), "1000000\n");
}

#[test]
fn a_closed_pipe_ends_endless_output_quietly() {
    let folder = Folder::with_spec("for i in 1..1_000_000_000_000 { print i }");
    let mut command = Command::new(MAZE);
    command.arg("run").arg(folder.path("spec.maze")).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "1");
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), Vec::new()));
}

#[test]
fn too_many_start_states_are_refused_before_they_are_built() {
    for second in ["any of 0..4095", "any of 0..4095 + a % 2"] {
        let spec = format!("var a: 0..4096 = any of 0..4096\nvar b: 0..4096 = {second}\nprint states()");
        assert_refused(run(&spec, "", &["--max-memory", "100M"]), 2, "start state limit");
    }
    let three = "board 64 by 64\npiece a at any of cells()\npiece b at any of cells()\nvar c: 0..1 = any of 0..1";
    assert_refused(run(&format!("{three}\nprint states()"), "", &["--max-memory", "100M"]), 2, "start state limit");
}

#[test]
#[cfg(target_os = "linux")]
fn addresses_that_threads_only_set_aside_are_no_reason_to_give_up() {
    let spec = "input { cases until end; n: int }\nboard n by n\npiece me at top_left\n\
                move walk(d in orthogonal) { step(me, d) }\ngoal me == bottom_right";
    for (limit, threads) in [("-d", 8), ("-v", 8), ("-d", 256), ("-v", 256)] {
        let command = format!("ulimit {limit} 524288; exec '{MAZE}' run spec.maze --threads {threads}");
        let ran = Folder::with_spec(spec).run("sh".as_ref(), &["-c", &command], "30 ".repeat(300));
        assert_eq!(ran.answer(), "58\n".repeat(300), "{limit} {threads}");
    }
}

#[test]
fn the_hint_at_a_time_limit_is_about_states_only_if_they_took_the_time() {
    let hint = |spec: &str| run(spec, "", &["--timeout", "1", "--json"]).fields("help").remove(0);
    assert!(hint(ENDLESS).contains("make the state smaller"));
    let endless_loop = "var x: 0..9999 = 0\nmove add { require x < 9999; x += 1 }\nlet n = states()\n\
                        for i in 1..n * 1_000_000_000 { require len(split(\"{i}\")) > 0 }\nprint 1";
    assert!(hint(endless_loop).contains("no large search was running"));
}

#[test]
fn statistics_count_the_states_of_a_search_that_gave_up() {
    let chain = "var x: 0..9999 = 0\nmove add { require x < 9999; x += 1 }\ngoal x == 9999\n";
    for query in ["longest()", "ways()", "shortest()", "shortest(exactly: 9999)", "along(x)"] {
        let ran = run(chain, "", &["-e", query, "--max-states", "50", "--stats", "--json"]);
        assert_eq!((ran.status, &ran.reports()[0]["stored"]), (3, &serde_json::json!(51)), "{query}");
    }
}
