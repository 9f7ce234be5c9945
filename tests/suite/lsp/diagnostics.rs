use serde_json::{Value, json};

use super::client::{Editor, range_of};
use crate::common::Folder;

fn brief(diagnostics: &[Value]) -> Vec<String> {
    diagnostics.iter().map(|it| format!("{} {}", range_of(it), it["code"].as_str().unwrap())).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn errors_come_and_go_as_one_types() {
    let mut editor = Editor::new();
    let found = editor.diagnostics("let total = 1\nprint totl");
    assert_eq!(brief(&found), ["1:6-1:10 maze::unknown_name"]);
    assert_eq!(found[0]["message"], "`totl` is not declared\nhelp: did you mean `total`?");
    assert_eq!(found[0]["severity"], 1);
    assert_eq!(brief(&editor.diagnostics("let total = 1\nprint \"total")), ["1:6-1:12 maze::unclosed"]);
    let found = editor.diagnostics("let total = 1\nprint 2");
    assert_eq!((brief(&found), &found[0]["severity"]), (vec!["0:4-0:9 maze::unused_name".into()], &json!(2)));
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("spec.maze")}}));
    assert_eq!(brief(&editor.published("spec.maze", Value::Null)), NONE);
    assert_eq!(brief(&editor.diagnostics("let total = 1\nprint total")), NONE);
}

#[test]
fn positions_count_utf16_units() {
    let mut editor = Editor::new();
    for line_end in ["\n", "\r\n", "\r"] {
        let found = editor.diagnostics(&format!("let 로봇 = \"😀\"{line_end}print \"😀벽\", 로봇, 없음"));
        assert_eq!(brief(&found), ["1:17-1:19 maze::unknown_name"]);
    }
    assert_eq!(brief(&editor.diagnostics("\u{feff}print 없음")), ["0:7-0:9 maze::unknown_name"]);
}

#[test]
fn further_labels_are_related_places() {
    let found = Editor::new().diagnostics("let a = 1\nlet a = 2\nprint a");
    assert_eq!(brief(&found), ["1:4-1:5 maze::duplicate"]);
    let related = &found[0]["relatedInformation"][0];
    assert_eq!((range_of(&related["location"]), &related["message"]), ("0:4-0:5".into(), &json!("first here")));
}

#[test]
fn mistakes_in_the_board_are_found_but_not_at_any_price() {
    let mut editor = Editor::new();
    let found = editor.diagnostics("board \"\"\"\n    ..\n    \"\"\"\npiece me at \"S\"\nprint 1");
    assert_eq!((&found[0]["code"], &found[0]["range"]["start"]["line"]), (&json!("maze::placement"), &json!(3)));
    let slow = "var x: 0..1 = sum(0 for _a in 1..9000 for _b in 1..9000)\ngoal x == 0";
    assert_eq!(brief(&editor.diagnostics(slow)), NONE);
}

#[test]
fn an_error_in_a_used_file_is_shown_where_it_is_used() {
    let folder = Folder::new().with("good.maze", "fn twice(x) = x * 2").with("규칙/outer.maze", "use \"inner.maze\"");
    let mut editor = Editor::inside(folder.with("규칙/inner.maze", "\nlet 값 = oops"));
    let spec = "use \"good.maze\"\nuse \"규칙/outer.maze\"\nprint 값";
    let found = editor.diagnostics(spec);
    assert_eq!(brief(&found), ["1:0-1:19 maze::unknown_name"]);
    assert!(found[0]["message"].as_str().unwrap().starts_with("규칙/inner.maze:2: `oops` is not declared"));
    let location = &found[0]["relatedInformation"][0]["location"];
    assert_eq!((&location["uri"], range_of(location)), (&json!(editor.uri("규칙/inner.maze")), "1:8-1:12".into()));

    std::fs::write(editor.folder.path("규칙/inner.maze"), "let 값 = \"").unwrap();
    assert_eq!(brief(&editor.diagnostics(spec)), ["1:0-1:19 maze::unclosed"]);
    assert_eq!(brief(&editor.diagnostics("use \"good.maze\"\nprint twice(true)")), ["1:6-1:17 maze::type"]);
    assert_eq!(brief(&editor.diagnostics("use \"gone.maze\"")), ["0:4-0:15 maze::use"]);
}

#[test]
fn a_used_file_is_read_as_the_editor_has_it() {
    let mut editor = Editor::inside(Folder::new().with("rules.maze", "let old = 1"));
    let version = editor.write("spec.maze", "use \"rules.maze\"\nprint new");
    assert_eq!(brief(&editor.published("spec.maze", version)), ["1:6-1:9 maze::unknown_name"]);
    editor.write("rules.maze", "let new = 1");
    assert_eq!(brief(&editor.published("spec.maze", version)), NONE);
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("rules.maze")}}));
    assert_eq!(brief(&editor.published("spec.maze", version)), ["1:6-1:9 maze::unknown_name"]);
}
