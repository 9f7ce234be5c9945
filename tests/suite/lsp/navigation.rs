use serde_json::{Value, json};

use super::client::{Editor, range_of};
use crate::common::Folder;

const PUZZLE: &str = "board 2 by 2\n// The one who walks.\n// Starts *here*, on `#*`.\npiece me at top_left\n";

/// The text of a hover, without the fences around its code.
fn hover(editor: &mut Editor, marked: &str) -> String {
    let contents = editor.ask("hover", marked)["contents"]["value"].take();
    contents.as_str().unwrap_or("nothing").replace("```maze\n", "").replace("\n```", "")
}

#[test]
fn hover_shows_types_and_comments() {
    let mut editor = Editor::new();
    for (marked, shown) in [
        ("goal m‸e == top_left", "piece me\nThe one who walks.\nStarts \\*here\\*, on `#*`."),
        ("var ke‸ys: set of \"a//\" = {} // Held so far.", "var keys: set of texts\nHeld so far."),
        ("budget fuel = 1\nafter { spend(‸fuel) }", "budget fuel: int"),
        ("// Walks.\nmove walk(d in king) { step(me, d‸) }", "d: direction"),
        ("// Walks.\nmove ‸walk(d in king) { step(me, d) }", "move walk\nWalks."),
        ("let a = 1\nafter { let a = \"x\"; label = (‸a) }", "let a: text"),
        ("fn same(‸x) = x\nprint same(1), same(up)", "x: int or direction"),
        ("fn same(x) = x\nprint same(1), ‸same(up)", "fn same(x): direction"),
        ("input { repeat 2 { a: int } }\nprint ‸a", "input a: list of ints"),
        ("print [‸c for c in cells()]", "c: cell"),
        ("print \"{‸rows}\"", "rows: int\nThe height of the board."),
        ("print ‸sum([1])", "sum(xs): int\nThe sum of some ints."),
        ("after { ‸label = \"x\" }", "label\nWhat this move is called in a route."),
        ("print ‸board[top_left]", "board[c]: text\nThe tile of a cell, or missing off the board."),
        ("print u‸p", "let up: direction\nOne row up."),
        ("‸wrap", "wrap\nJoins each edge of the board to the opposite one."),
        ("let wrap = 1\nprint ‸wrap", "let wrap: int"),
        ("print \"‸me\" // me", "nothing"),
        ("print 1 // ‸me", "nothing"),
        ("print ‸unknown", "nothing"),
    ] {
        assert_eq!(hover(&mut editor, &format!("{PUZZLE}{marked}")), shown, "{marked}");
    }
    assert!(hover(&mut editor, "after { sl‸ide(1) }").starts_with("rule slide(p, d)\nSteps at least once"));
}

#[test]
fn hover_works_in_a_spec_that_does_not_parse() {
    let mut editor = Editor::new();
    for marked in [
        "let broken = (\nmove walk(d in king) { step(me, ‸d) }",
        "use \"std/\nmove walk(d in king) { step(me, ‸d) }",
        "use \"gone.maze\"\nmove walk(d in king) { step(me, ‸d) }",
        "move walk(d in king) {\n    cost = \n    require )(\n    step(me, ‸d\ngoal true",
        "move walk(d in king) {\n    require \"\n    step(me, ‸d)\n}",
        "move walk(d in king) {\n    if ‸d == \n}",
    ] {
        assert_eq!(hover(&mut editor, &format!("{PUZZLE}{marked}")), "d: direction", "{marked}");
    }
}

#[test]
fn korean_names_are_found_beside_emoji() {
    let mut editor = Editor::new();
    let marked = "print \"😀\"; let 로봇 = 1\r\nprint \"😀😀\", 로‸봇";
    assert_eq!(hover(&mut editor, marked), "let 로봇: int");
    assert_eq!(range_of(&editor.ask("hover", marked)), "1:14-1:16");
    assert_eq!(range_of(&editor.ask("definition", marked)), "0:16-0:18");
    assert_eq!(range_of(&editor.ask("definition", &format!("let 깨짐 = \"😀\n{marked}"))), "1:16-1:18");
}

#[test]
fn a_definition_is_the_one_that_the_checker_chose() {
    let mut editor = Editor::inside(Folder::new().with("lib/rules.maze", "// Twice.\nfn twice(x) = x * 2"));
    assert_eq!(range_of(&editor.ask("definition", "let x = 1\nprint [‸x for x in 1..x]")), "1:13-1:14");
    assert_eq!(range_of(&editor.ask("definition", "let x = 1\nprint [x for x in 1..‸x]")), "0:4-0:5");
    assert_eq!(editor.ask("definition", "print ‸abs(1)"), Value::Null);

    let rules = json!(editor.uri("lib/rules.maze"));
    let marked = "use \"lib/rules.maze\"\nprint ‸twice(1)";
    let found = editor.ask("definition", marked);
    assert_eq!((&found["uri"], range_of(&found)), (&rules, "1:3-1:8".into()));
    assert_eq!(hover(&mut editor, marked), "fn twice(x): int\nTwice.");
    assert_eq!(editor.ask("definition", "use \"lib/ru‸les.maze\"")["uri"], rules);
}

#[test]
fn a_built_in_rule_is_shown_in_a_copy_that_lasts_as_long_as_the_server() {
    let mut editor = Editor::new();
    let found = editor.ask("definition", "rule step(p, d) { ‸step(p, d) }");
    let path = std::path::PathBuf::from(found["uri"].as_str().unwrap().strip_prefix("file://").unwrap());
    let line = found["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert_eq!(std::fs::read_to_string(&path).unwrap().lines().nth(line), Some("rule step(p, d) {"));
    editor.exit();
    assert!(!path.exists());
}

#[test]
fn a_signature_points_at_the_argument_being_typed() {
    let mut editor = Editor::new();
    let mut argument = |marked: &str| {
        let help = editor.ask("signatureHelp", marked);
        let signature = &help["signatures"][help["activeSignature"].as_u64()? as usize];
        let bounds = &signature["parameters"][help["activeParameter"].as_u64()? as usize]["label"];
        let label: Vec<u16> = signature["label"].as_str()?.encode_utf16().collect();
        String::from_utf16(&label[bounds[0].as_u64()? as usize..bounds[1].as_u64()? as usize]).ok()
    };
    assert_eq!(argument("move m { step(‸").as_deref(), Some("p"));
    assert_eq!(argument("fn 합(가, 나) = 가 + 나\nprint 합((1, 2), [3, ‸").as_deref(), Some("나"));
    assert_eq!(argument("print join([1], ‸)").as_deref(), Some("sep"));
    assert_eq!(argument("print ways(mod: ‸)").as_deref(), Some("mod:"));
    assert_eq!(argument("print (‸"), None);
}
