//! The files of std/. Each ends in a puzzle that tests it, from its `input` block on.

use std::fs;

use crate::common::{Folder, project};

/// Each library's name and text.
fn libraries() -> Vec<(String, String)> {
    let paths = fs::read_dir(project("std")).unwrap().map(|entry| entry.unwrap().path());
    let read =
        paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap()));
    read.filter(|(name, _)| name != "prelude").collect()
}

#[test]
fn every_library_passes_its_puzzle_on_every_engine() {
    for (name, text) in libraries() {
        let puzzle = &text[text.find("\ninput {").unwrap_or_else(|| panic!("std/{name} has no puzzle"))..];
        let folder = Folder::with_spec(format!("use \"std/{name}\"{puzzle}"));
        for engine in ["auto", "native", "reference"] {
            let summary = folder.maze(&["test", "spec.maze", "--engine", engine]).answer();
            assert!(summary.ends_with(" passed, 0 failed\n") && !summary.starts_with('0'), "{name}: {summary}");
        }
    }
}

/// As a spec of its own, a library warns of any rule that its puzzle does not reach.
#[test]
fn every_rule_is_used_by_its_puzzle() {
    for (name, text) in libraries() {
        let ran = Folder::with_spec(text).maze(&["check", "spec.maze"]);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{name}");
    }
}

#[test]
fn no_two_libraries_declare_one_name() {
    let definitions: String = libraries().iter().map(|(_, text)| text.split("\ninput {").next().unwrap()).collect();
    assert_eq!(Folder::with_spec(definitions).maze(&["check", "spec.maze"]).answer(), "");
}

#[test]
fn using_a_library_brings_in_nothing_of_its_puzzle() {
    let uses: String = libraries().iter().map(|(name, _)| format!("use \"std/{name}\"\n")).collect();
    assert_eq!(Folder::with_spec(format!("{uses}print states()")).maze(&["run", "spec.maze"]).answer(), "1\n");
}

#[test]
fn rules_stop_at_fences_and_come_to_an_end_on_a_wrapped_board() {
    let fenced = "board fenced \"\"\"\n+-+-+-+-+\n|B|S B|.|\n+-+-+-+-+\n\"\"\"";
    let ring = "wrap\nboard \"\"\"\nBSBB\n\"\"\"";
    let shaft = "wrap\nboard \"\"\"\nSB\n..\n\"\"\"";
    let cases = [
        ("chain", fenced, "push_chain(me, right, boxes)", ""),
        ("chain", fenced, "push_shapes(me, right, boxes)", ""),
        ("chain", ring, "push_chain(me, right, boxes)", ""),
        ("chain", ring, "push_shapes(me, right, boxes)", "3 1 2 4"),
        ("chain", ring, "remove(me); push_chain(boxes[(1, 1)], dir(0, 2), boxes)", ""),
        ("pulling", fenced, "remove(boxes[(1, 3)]); pull(me, right, boxes)", ""),
        ("pulling", fenced, "remove(boxes[(1, 3)]); drag(me, right, boxes)", "3 1"),
        ("chess", fenced, "capture(me, left, 3, boxes)", ""),
        ("chasing", fenced, "chase(boxes[(1, 1)], me); chase(boxes[(1, 3)], me)", "2 1 2"),
        ("gravity", shaft, "fall(me)", ""),
        ("gravity", shaft, "fall_or_cling(me, \"B\")", ""),
        ("portals", ring, "warp(boxes[(1, 1)], \"B\")", ""),
    ];
    for (name, board, call, columns) in cases {
        let spec = format!(
            "use \"std/{name}\"\n{board}\npiece me at \"S\"\npieces boxes at \"B\"\nmove go {{ {call} }}
            print seen([me.col] + [box.col for box in boxes], exactly: 1)"
        );
        assert_eq!(Folder::with_spec(spec).maze(&["run", "spec.maze"]).answer().trim_end(), columns, "{call}");
    }
}
