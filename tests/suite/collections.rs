//! Working through many cases: `--case`, `--keep-going`, and the status when the reader has gone.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::common::{Folder, MAZE, Ran};

/// A case of `n` takes `n` moves. 0 has no route, and 13 has an error.
const COUNTING: &str = r#"input { cases until end; n: int }
var x: 0..1_000_000_000_000 = 1
move add { require x <= n; x += 1 + 0 / (n - 13); label = "+" }
goal x == n + 1 and n > 0
"#;

fn maze(command: &str, input: &str, options: &[&str]) -> Ran {
    let folder = Folder::with_spec(COUNTING).with("cases.txt", input);
    folder.maze(&[&[command, "spec.maze", "cases.txt", "--max-states", "100"], options].concat())
}

#[test]
fn one_case_can_be_picked() {
    assert_eq!(maze("run", "2 500 3", &["--case", "3"]).answer(), "3\n");
    assert_eq!(
        maze("run", "2 500 3", &["--case", "3", "--json"]).objects(),
        [json!({"case": 3, "title": null, "output": ["3"]})]
    );
    assert!(maze("run", "2 500 3", &["--case", "4"]).stderr.contains("there is no case 4"));
}

#[test]
fn without_keep_going_the_first_limit_ends_the_run() {
    let ran = maze("run", "2 500 3", &[]);
    assert_eq!((ran.status, &*ran.stdout), (3, "2\n"));
}

#[test]
fn a_case_that_gives_up_keeps_its_line_and_is_counted() {
    let ran = maze("run", "2 500 0 3", &["--keep-going"]);
    let gave_up = "Gave up: the search reached its limit of 100 states, after storing 101 states; any route costs at least 100 (case 2)";
    assert_eq!((ran.status, ran.stdout), (3, format!("2\n{gave_up}\n-1\n3\n")));
    assert!(ran.stderr.ends_with("4 cases: 3 done, 1 gave up (case 2)\n"), "{}", ran.stderr);

    let ran = maze("run", "13 500 600 1", &["--keep-going"]);
    assert!(ran.stdout.starts_with("Failed: ") && ran.stdout.ends_with("\n1\n"), "{}", ran.stdout);
    assert!(ran.stderr.ends_with("4 cases: 1 done, 2 gave up (cases 2, 3), 1 failed (case 1)\n"), "{}", ran.stderr);
    assert_eq!(ran.status, 2);
    assert_eq!(maze("run", "1 0", &["--keep-going"]).status, 0);
}

#[test]
fn in_json_a_case_that_gives_up_has_none_of_the_fields_of_an_answer() {
    for command in ["run", "solve", "analyze"] {
        let ran = maze(command, "500 13 0", &["--keep-going", "--json"]);
        let [gave_up, failed, unsolved] = &ran.objects()[..] else { panic!("{ran:?}") };
        for (object, is_limit, code) in [(gave_up, true, "maze::state_limit"), (failed, false, "maze::arithmetic")] {
            assert_eq!(Vec::from_iter(object.as_object().unwrap().keys()), ["case", "title", "gave_up", "error"]);
            assert_eq!((&object["gave_up"], &object["error"]["code"]), (&json!(is_limit), &json!(code)));
        }
        assert_eq!((&unsolved["case"], &unsolved["error"]), (&json!(3), &Value::Null));
        let counts = json!({"cases": 3, "done": 1, "not_valid": [], "gave_up": [1], "failed": [2]});
        assert_eq!(ran.reports().last(), Some(&counts));
    }
}

#[test]
fn each_case_has_the_whole_time_and_memory() {
    let folder = Folder::with_spec(COUNTING).with("cases.txt", "999999999999 5 999999999999 6");
    for limit in [["--timeout", "1"], ["--max-memory", "60M"]] {
        let arguments = [&["run", "spec.maze", "cases.txt", "--keep-going", "--engine", "reference"], &limit[..]];
        let ran = folder.maze(&arguments.concat());
        let answers = Vec::from_iter(ran.stdout.lines().map(|line| line.split(':').next().unwrap()));
        assert_eq!((ran.status, answers), (3, vec!["Gave up", "5", "Gave up", "6"]));
    }
}

#[test]
fn what_solve_wrote_for_a_collection_can_be_verified() {
    for format in [&[][..], &["--json"]] {
        let solved = maze("solve", "500 2 0", &[&["--keep-going"], format].concat());
        assert_eq!(solved.stdout.matches("No solution").count(), usize::from(format.is_empty()));
        let folder = Folder::with_spec(COUNTING).with("cases.txt", "500 2 0").with("saved", solved.stdout);
        let ran = folder.maze(&["verify", "spec.maze", "cases.txt", "--route", "saved", "--keep-going", "--json"]);
        let verdicts = ran.objects();
        assert_eq!(Vec::from_iter(verdicts.iter().map(|verdict| verdict["valid"] == true)), [false, true, true]);
        assert!(verdicts[0]["why"].as_str().unwrap().contains("no answer for this case"));
        assert_eq!((ran.status, &ran.reports()[0]["not_valid"]), (1, &json!([1])));
    }
}

#[test]
fn check_can_report_every_case_that_cannot_be_set_up() {
    let spec = "input { cases until end; board of \"S.\" }\npiece me at \"S\"\nprint 1";
    let folder = Folder::with_spec(spec).with("cases.txt", "..\n\nS.\n\nSS\n");
    let ran = folder.maze(&["check", "spec.maze", "cases.txt", "--keep-going"]);
    assert!(ran.status == 2 && ran.stdout.is_empty(), "{ran:?}");
    assert!(ran.stderr.ends_with("3 cases: 1 done, 2 failed (cases 1, 3)\n"), "{}", ran.stderr);
}

#[test]
fn several_graphs_come_with_the_way_to_get_one() {
    assert!(maze("graph", "1 2", &[]).stderr.contains("pick one with `--case N`"));
    assert_eq!(maze("graph", "1 2", &["--case", "2"]).stderr, "");
}

#[test]
fn a_failure_that_is_known_decides_the_status_even_if_nobody_reads_it() {
    let folder = Folder::with_spec(COUNTING)
        .with("wrong.maze", "print  1\nexample gives \"2\"\n")
        .with("cases.txt", "2 500")
        .with("route.txt", "+\n+\n");
    let commands = [
        ("test wrong.maze", 1),
        ("fmt --check wrong.maze", 1),
        ("verify spec.maze cases.txt --route route.txt", 1),
        ("run spec.maze cases.txt --case 2 --keep-going --max-states 9", 3),
        ("run spec.maze cases.txt", 0),
    ];
    for (command, status) in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut maze = Command::new(MAZE);
        maze.args(command.split(' ')).current_dir(folder.path("")).stdout(writer).stderr(Stdio::null());
        assert_eq!(maze.status().unwrap().code(), Some(status), "{command}");
    }
}

#[test]
fn one_case_is_verified_from_a_file_that_answers_others_too() {
    let later_cases = r#"{"case":2,"moves":["+","+"]} {"case":3,"moves":["+","+","+"]}"#;
    for routes in ["+\n++\n+++\n", "+\n\n+\n+\n\n+++\n", "+\n+\n", later_cases] {
        let folder = Folder::with_spec(COUNTING).with("cases.txt", "1 2 3").with("routes", routes);
        let ran = folder.maze(&["verify", "spec.maze", "cases.txt", "--route", "routes", "--case", "2"]);
        assert_eq!(ran.answer(), "Valid: 2 moves, at a cost of 2. It is optimal.\n", "{routes}");
    }
}
