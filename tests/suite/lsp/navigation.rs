use serde_json::{Value, json};

use super::client::{CURSOR, Editor, range_of};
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
fn hover_knows_patterns_and_the_locals_of_a_body() {
    let mut editor = Editor::new();
    for (marked, shown) in [
        ("let (a, ‸b) = (1, \"x\")", "let b: text"),
        ("move m((a, (‸b, _)) in [(\"x\", up)]) { }", "b: int"),
        ("print [‸w for (n, w) in [(1, \"x\")]]", "w: text"),
        ("fn f() {\n    let ‸xs = []\n    xs += [up]\n    return xs\n}\nprint f()", "let xs: list of directions"),
        ("fn f() { let m = {:}; m[1] = 2; m[‸m[1]] = 3; return 0 }\nprint f()", "let m: map from int to int"),
        ("print shortest(from: { let c = me; me = ‸c })", "let c: cell"),
        ("draw { ‸hexagons() }", "hexagons()\nIn `draw`, shows the cells as hexagons."),
    ] {
        assert_eq!(hover(&mut editor, &format!("{PUZZLE}{marked}")), shown, "{marked}");
    }
}

#[test]
fn hover_tells_a_keyword_or_a_label_from_a_name_that_is_spelled_alike() {
    let mut editor = Editor::new();
    for (marked, header) in [
        ("let start = 1\n‸start { }", "start { … }"),
        ("let start = 1\n‸start { me =", "start { … }"),
        ("let start = 1\nprint (‸start +", "let start: int"),
        ("let from = top_left\nprint states(‸from: { me = from })", "from: { … }"),
        ("let from = top_left\nprint states(from: { me = ‸from", "let from: cell"),
        ("print flood(top_left, ‸by: king)", "by: DIRECTIONS"),
        ("fn f(return) { ‸return return }\nprint f(1)", "return EXPR"),
        ("fn f(return) { return ‸return }\nprint f(1)", "return: int"),
        ("var v: ‸list 1 of 0..1 = [0]", "list LENGTH of VALUES"),
        ("print ‸list(", "list(xs)"),
    ] {
        assert_eq!(hover(&mut editor, &format!("{PUZZLE}{marked}")).lines().next(), Some(header), "{marked}");
    }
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
    assert_eq!(range_of(&editor.ask("definition", "let (a, (b, c)) = (1, up)\nprint ‸c")), "0:12-0:13");
    assert_eq!(range_of(&editor.ask("definition", "fn f(x) { let (a, b) = x; return ‸b }")), "0:18-0:19");
    assert_eq!(editor.ask("definition", "print ‸abs(1)"), Value::Null);

    let rules = json!(editor.uri("lib/rules.maze"));
    let marked = "use \"lib/rules.maze\"\nprint ‸twice(1)";
    let found = editor.ask("definition", marked);
    assert_eq!((&found["uri"], range_of(&found)), (&rules, "1:3-1:8".into()));
    assert_eq!(hover(&mut editor, marked), "fn twice(x): int\nTwice.");
    assert_eq!(editor.ask("definition", "use \"lib/ru‸les.maze\"")["uri"], rules);
}

/// The one line `marked` after renaming, or the refusal.
fn renamed(editor: &mut Editor, marked: &str, new: &str) -> String {
    let mut params = editor.point_at(marked);
    params["newName"] = new.into();
    let response = editor.request("textDocument/rename", params);
    let Some(edits) = response["result"]["changes"][editor.uri("spec.maze")].as_array() else {
        return response["error"]["message"].as_str().unwrap().to_owned();
    };
    let mut text = marked.replace(CURSOR, "");
    for edit in edits.iter().rev() {
        let column = |end: &str| edit["range"][end]["character"].as_u64().unwrap() as usize;
        text.replace_range(column("start")..column("end"), edit["newText"].as_str().unwrap());
    }
    text
}

#[test]
fn rename_changes_every_use_of_one_declaration() {
    let mut editor = Editor::new();
    for marked in [
        "let (a, (‸X, _)) = (1, up); print \"{X}\", (X), [old for old in 1..X], a",
        "fn f() { let X = {:}; X[1] = [2]; X[1][0] += 1; return ‸X }; print len(f())",
        "fn unused(X) { let (a, _) = ‸X; return a }",
        "var ‸X: 0..3 = 0; start { X = 1 }; opponent X == 2; print states(from: { X += 1 })",
        "move m((‸X, b) in king) { require X == b else \"{X}\" }",
        "board 1 by 1; piece X at top_left; draw { paint(‸X, \"red\") }; after { step(X, up); remove(X) }",
        "budget ‸X = 1; after { spend(X); require spent(X) > 0 }",
        "input { repeat 2 { ‸X: int, y: 0..X } }; print X, y",
    ] {
        let expected = marked.replace(CURSOR, "").replace('X', "start");
        assert_eq!(renamed(&mut editor, &marked.replace('X', "old"), "start"), expected);
    }
}

#[test]
fn rename_refuses_what_would_change_the_meaning() {
    let mut editor = Editor::inside(Folder::new().with("shows.maze", "print a"));
    for (marked, new, refusal) in [
        ("let ‸a = 1; print [a + b for b in 1..2]", "b", "is taken"),
        ("let ‸a = up; print a, down", "down", "is taken"),
        ("let ‸a = 1", "for", "cannot be a name"),
        ("let ‸a = 1", "a = 2; let b", "cannot be a name"),
        ("let ‸a = 1", "", "cannot be a name"),
        ("print ‸up", "north", "this file declares"),
        ("print ‸abs(1)", "size", "this file declares"),
        ("let ‸a = 1; use \"shows.maze\"", "b", "another file"),
        ("let ‸a = 1; print (a +", "b", "mend the errors"),
    ] {
        assert!(renamed(&mut editor, marked, new).contains(refusal), "{marked} to {new}");
    }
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
    assert_eq!(argument("print ways(best: true, from: { step(me, up); ‸").as_deref(), Some("from:"));
    assert_eq!(argument("print trace(me, against: min(1, 2) == ‸").as_deref(), Some("against:"));
    assert_eq!(argument("print flood(1, by: [up, ‸").as_deref(), Some("by:"));
    assert_eq!(argument("draw { paint(me, ‸").as_deref(), Some("COLOUR"));
    assert_eq!(argument("print list(‸").as_deref(), Some("xs"));
    assert_eq!(argument("print (‸"), None);
}
