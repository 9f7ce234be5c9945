//! `maze run`, `maze check` and `maze test`, and their options.

use serde_json::json;

use crate::common::{Folder, Ran};

const COUNTER: &str = "input { cases counted; target: 0..5 }\nlet stride = 1\nvar x: 0..20 = 0\n\
    move add { require x < 10; x += stride }\ngoal x == target\nexample \"1 4\" gives \"4\"\n";

fn run(options: &[&str], input: &str) -> Ran {
    Folder::with_spec(COUNTER).maze_reading(&[&["run", "spec.maze"], options].concat(), input)
}

#[test]
fn input_comes_from_a_file_standard_input_or_an_example() {
    assert_eq!(Folder::with_spec(COUNTER).with("in", "1 2").maze(&["run", "spec.maze", "in"]).answer(), "2\n");
    assert_eq!([run(&[], "2 3 1").answer(), run(&["-"], "2 3 1").answer()], ["3\n1\n"; 2]);
    assert_eq!(run(&["--example", "1"], "unread").answer(), "4\n");
    assert_eq!(Folder::with_spec("print 1").maze_reading(&["run", "spec.maze"], b"\xff").answer(), "1\n");
}

#[test]
fn options_replace_prints_constants_and_limits() {
    assert_eq!(run(&["-e", "states()", "-e", "-case"], "1 0").answer(), "11\n-1\n");
    assert_eq!(run(&["--set", "stride=1 + 1"], "2 4 3").answer(), "2\n-1\n");
    assert_eq!(run(&["--unchecked"], "1 9").answer(), "9\n");
    assert_eq!(run(&["--json"], "1 9").codes(), ["maze::input"]);
    assert_eq!(run(&["--set", "strid=2", "--json"], "1 4").fields("help"), ["did you mean `stride`?"]);
    assert_eq!(run(&["-e", "1 +", "--json"], "1 4").fields("file"), ["-e"]);
}

#[test]
fn json_has_one_object_for_each_case_and_each_error() {
    let output = run(&["--json"], "2 3 0").answer();
    assert_eq!(
        output,
        "{\"case\":1,\"title\":null,\"output\":[\"3\"]}\n{\"case\":2,\"title\":null,\"output\":[\"0\"]}\n"
    );
    let error = json!({
        "severity": "error", "code": "maze::input", "message": "expected an int, found `x` (case 2)",
        "file": "standard input", "line": 2, "column": 3, "help": "compare the input with the spec's `input` block",
    });
    assert_eq!(run(&["--json"], "2\n1 x").reports(), [error]);
    let stats = &run(&["--json", "--stats", "--engine", "reference", "-e", "states()"], "1 0").reports()[0];
    assert_eq!((&stats["stored"], &stats["engine"], &stats["callbacks"]), (&json!(11), &json!("reference"), &json!(0)));
}

#[test]
fn cases_print_in_order_on_any_number_of_threads_up_to_the_first_error() {
    let folder = Folder::with_spec("input { cases until end; n: int }\nprint 60 / n");
    for threads in ["1", "3"] {
        let ran = folder.maze_reading(&["run", "spec.maze", "--threads", threads], "1 2 3 4 0 6");
        assert_eq!((ran.status, ran.stdout.as_str()), (2, "60\n30\n20\n15\n"));
        assert!(ran.stderr.contains("divides by zero (case 5)"));
    }
}

#[test]
fn a_bad_command_line_has_status_2() {
    let options: [&[&str]; 6] = [
        &["--threads", "0"],
        &["--timeout", "-1"],
        &["--max-memory", "lots"],
        &["--set", "stride"],
        &["--example", "0"],
        &["nowhere"],
    ];
    for options in options {
        let ran = run(options, "1 1");
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{options:?}");
    }
}

#[test]
fn check_validates_what_it_is_given_and_searches_nothing() {
    let folder = Folder::with_spec(format!("{COUNTER}print shortest() / 0")).with("good", "1 2").with("bad", "1 7");
    let silent = Ran { status: 0, stdout: String::new(), stderr: String::new() };
    assert_eq!(folder.maze_reading(&["check", "spec.maze"], "unread"), silent);
    assert_eq!(folder.maze(&["check", "spec.maze", "good"]), silent);
    assert_eq!(folder.maze(&["check", "spec.maze", "bad"]).status, 2);
}

#[test]
fn test_runs_examples_and_pairs_of_files_in_every_folder() {
    let folder = Folder::new()
        .with("all/deep/count.maze", COUNTER)
        .with("all/deep/count/a.in", "2 1 2")
        .with("all/deep/count/a.out", "1  \r\n2\r\n\r\n")
        .with("all/one.maze", "print 1\nexample gives \"1\"");
    assert_eq!(folder.maze(&["test", "all"]).answer(), "3 passed, 0 failed\n");

    let folder = folder.with("all/one.maze", "print 1\nexample gives \"2\"").with("all/broken.maze", "print x");
    let ran = folder.maze(&["test", "all"]);
    let report = "FAILED all/broken.maze: `x` is not declared\n\
        FAILED all/one.maze, example 1: line 1 differs\n  expected: 2\n  found:    1\n2 passed, 2 failed\n";
    assert_eq!((ran.status, ran.stdout.replace('\\', "/").as_str()), (1, report));
    assert_eq!(folder.maze(&["test", "all/deep/count"]).status, 2);
}

#[test]
fn a_failed_test_shows_control_characters_rather_than_obey_them() {
    let ran = Folder::with_spec("print \"\x1b[2Jx\"\nexample gives \"y\"").maze(&["test", "spec.maze"]);
    assert!(ran.stdout.contains("␛[2Jx") && !ran.stdout.contains('\x1b'), "{ran:?}");
}
