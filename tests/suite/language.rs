//! The specs in tests/language each show one part of the language, and carry their answers.

use crate::common::{Folder, project};

#[test]
fn every_part_of_the_language_means_the_same_on_every_engine() {
    let specs = project("tests/language");
    for engine in ["auto", "native", "reference"] {
        let summary = Folder::new().maze(&["test", specs.to_str().unwrap(), "--engine", engine]).answer();
        assert!(summary.ends_with(" passed, 0 failed\n") && !summary.starts_with('0'), "{summary}");
    }
}

#[test]
fn a_used_file_is_read_once_relative_to_the_file_that_uses_it() {
    let folder = Folder::with_spec("use \"lib/a.maze\"\nuse \"lib/b.maze\"\nuse \"./lib/../lib/a.maze\"\nprint a + b")
        .with("lib/a.maze", "use \"b.maze\"\nlet a = b * 10")
        .with("lib/b.maze", "let b = 2\nlet spare = 0\nprint \"b\"");
    let ran = folder.maze(&["run", "spec.maze"]);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("b\n22\n", ""));
}

#[test]
fn an_error_in_a_move_is_reported_unless_a_route_costs_no_more() {
    let spec = |goal: i32| format!("var x: 0..2 = 0\nmove add {{ x += 1 }}\ngoal x == {goal}");
    for engine in ["auto", "native", "reference"] {
        let run = |goal| Folder::with_spec(spec(goal)).maze(&["run", "spec.maze", "--engine", engine, "--json"]);
        assert_eq!(run(2).answer(), "{\"case\":1,\"title\":null,\"output\":[\"2\"]}\n");
        assert_eq!(run(3).codes(), ["maze::domain"]);
    }
}

#[test]
fn otherwise_catches_nothing_inside_a_query() {
    let puzzle = "var x: 0..1 = 0\nmove set { x = 1 }\n";
    for query in ["shortest(to: x == min([]))", "shortest(to: x == 1, within: min([]))", "len(seen(index([0], x)))"] {
        let ran = Folder::with_spec(format!("{puzzle}print {query} otherwise 0")).maze(&["run", "spec.maze", "--json"]);
        assert_eq!((ran.status, ran.codes()), (2, vec!["maze::missing".to_owned()]), "{query}");
    }
}
