use std::fs;

use super::client::{Editor, range_of};
use crate::common::{Folder, project};

fn offered(editor: &mut Editor, marked: &str) -> Vec<String> {
    let items = editor.ask("completion", marked);
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn what_is_offered_fits_the_place() {
    let mut editor = Editor::new();
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("‸", &["board", "move", "print"], &["step", "abs", "while"]),
        ("let a = 1\nprint ‸\nlet b = 2", &["a", "up", "shortest", "not"], &["b", "step", "spend", "move"]),
        ("let a = 1\nlet b = a +\n    ‸", &["a"], &["b", "move"]),
        ("move m(d in king) {\n    let k = 1\n    ‸\n}", &["d", "k", "step", "spend", "require"], &["goal", "m"]),
        ("move m(d in king) {\n    if true { let k = 1 }\n    step(‸\ngoal true", &["d"], &["k", "slide"]),
        ("move m(d in king) {\n    for i in 1..2 {\n        if i == ‸", &["d", "i"], &[]),
        ("move m(d in king) {\n    let k = if ‸\n}", &["d"], &["k"]),
        ("move m(d in king, e in ‸", &["d", "orthogonal"], &["e"]),
        ("let a = (\nfn f(x) = ‸", &["x"], &["f"]),
        ("print [‸ for item in 1..3]", &["item"], &[]),
        ("let a = 1\nprint \"{‸}\"", &["a"], &[]),
        ("input {\n    ‸\n}", &["repeat", "board"], &["move", "abs"]),
        ("input { n: int, m: ‸ }", &["n", "int", "grid"], &["m", "shaped"]),
        ("let a = 1\npieces p at \"a\" ‸", &["shaped", "named"], &["grid"]),
        ("print shortest(‸)", &["from:", "to:", "within:", "against:"], &["mod:", "by:"]),
        ("print ways(from: { }, ‸", &["unordered:"], &["against:"]),
        ("print flood(\"S\", ‸", &["through:", "by:"], &["from:"]),
        ("‸", &["start", "draw", "opponent"], &["return", "paint"]),
        ("let (a, (b, _)) = (1, up)\nprint ‸", &["a", "b", "groups", "trace"], &["_", "paint", "return"]),
        ("move m((a, b) in king, c in (‸", &["a", "b"], &["c"]),
        ("print {k: ‸ for (k, v) in [up]}", &["k", "v"], &["step"]),
        ("let a = 1\nlet m = {‸", &["a", "not"], &["step", "while"]),
        ("fn f(x) {\n    let (a, b) = x\n    ‸\n}", &["x", "a", "return", "while"], &["step", "require", "paint"]),
        ("fn f(x) {\n    let seen = {}\n    return ‸", &["x", "seen"], &["return"]),
        ("fn f(x) {\n    let a = 1\n    while a < ‸\n    return a\n}", &["x", "a"], &[]),
        ("fn f(x) {\n    let a = 1\n    let b = if ‸\n}", &["x", "a"], &["b"]),
        ("fn f(x) = shortest(from: { let a = 1; ‸", &["x", "a", "step", "require"], &["return", "to:"]),
        ("board 1 by 1\ndraw {\n    let a = 1\n    ‸\n}", &["a", "paint", "for"], &["step", "spend", "return"]),
        ("start { ‸", &["step", "require"], &["paint", "return"]),
        ("move m(d in king) {\nlet start = 1\nstart = 2\ncost = ‸", &["d", "start"], &[]),
        ("input { s: ‸", &["line"], &[]),
        ("input { ignore ‸", &["others"], &[]),
    ];
    for (marked, wanted, unwanted) in cases {
        let labels = offered(&mut editor, marked);
        let has = |label: &&str| labels.iter().any(|offer| offer == label);
        assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "{marked}: {labels:?}");
    }
    assert_eq!(offered(&mut editor, "print up.‸"), ["row", "col"]);
    for marked in ["// ‸", "print \"a‸\"", "board \"\"\"\n    ..‸", "let ‸", "print 1.‸"] {
        assert_eq!(offered(&mut editor, marked), [""; 0], "{marked}");
    }
    for pattern in ["let (a, ‸", "print [1 for (a, (‸", "move m(d in king, (a, ‸"] {
        assert_eq!(offered(&mut editor, pattern), [""; 0], "{pattern}");
    }
}

#[test]
fn the_nearest_name_comes_first_with_its_type_and_comment() {
    let items = Editor::new().ask("completion", "let 로봇 = 1\n// 둘째\nlet 로켓 = [up]\nprint \"😀\", 로‸");
    assert_eq!([&items[0]["label"], &items[1]["label"]], ["로켓", "로봇"]);
    assert_eq!([&items[0]["detail"], &items[0]["documentation"]["value"]], ["let 로켓: list of directions", "둘째"]);
    assert_eq!(range_of(&items[0]["textEdit"]), "3:12-3:13");
}

#[test]
fn use_offers_libraries_and_files() {
    let mut editor = Editor::inside(Folder::with_spec("").with("lib/rules.maze", "").with("lib/notes.txt", ""));
    assert_eq!(offered(&mut editor, "use \"lib/‸"), ["lib/rules.maze"]);
    let files = fs::read_dir(project("std")).unwrap().map(|entry| entry.unwrap().file_name());
    let libraries = files.filter_map(|file| Some(format!("std/{}", file.to_str()?.strip_suffix(".maze")?)));
    let mut expected: Vec<String> = libraries.filter(|name| name != "std/prelude").collect();
    expected.sort();
    expected.push("lib/".to_owned());
    assert_eq!(offered(&mut editor, "use \"‸\""), expected);
}

/// The editors' lists of keywords are written by hand, so they could fall behind the grammar.
#[test]
fn every_keyword_of_the_grammar_has_a_description_and_a_colour() {
    let read = |path: &str| fs::read_to_string(project(path)).unwrap();
    let grammar = read("grammar/maze.pest");
    let mut editor = Editor::new();
    let colours = [read("editors/vscode/maze.tmLanguage.json"), read("editors/neovim/syntax/maze.vim")];
    assert_eq!(colours[0].parse::<serde_json::Value>().unwrap()["scopeName"], "source.maze");
    let keywords: Vec<&str> =
        grammar.lines().filter(|line| line.starts_with("kw_")).filter_map(|line| line.split('"').nth(1)).collect();
    assert!(keywords.contains(&"otherwise"));
    for keyword in keywords {
        assert!(editor.ask("hover", &format!("‸{keyword}")).is_object(), "{keyword}");
        for file in &colours {
            assert!(file.split(|c: char| !c.is_alphabetic()).any(|word| word == keyword), "{keyword}");
        }
    }
}
