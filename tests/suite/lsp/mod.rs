mod client;
mod completion;
mod diagnostics;
mod navigation;

use serde_json::{Value, json};

use crate::common::Folder;
use client::{CURSOR, Editor, range_of};

#[test]
fn the_status_says_whether_it_was_shut_down() {
    let mut editor = Editor::new();
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.exit(), 0);
    assert_eq!(Editor::new().exit(), 1);
    let ran = Folder::new().maze_reading(&["lsp", "--stdio"], "hello\n");
    assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains("Language Server Protocol"), "{ran:?}");
}

#[test]
fn odd_messages_are_survived() {
    let mut editor = Editor::new();
    editor.notify("textDocument/didOpen", json!({"nonsense": 1}));
    editor.notify("$/cancelRequest", json!({"id": 1}));
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    let mut hover = |uri: &str, text: Option<&str>, line: u32, character: u32| {
        let document = json!({"uri": uri, "version": 1, "languageId": "maze", "text": text});
        if text.is_some() {
            editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        }
        let place = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
        editor.request("textDocument/hover", place)["result"].take()
    };
    assert_eq!(hover("untitled:never-opened", None, 0, 0), Value::Null);
    assert_eq!(range_of(&hover("untitled:1", Some("print \"😀\", up\n"), 0, 99)), "0:12-0:14");
    assert_eq!(hover("untitled:1", None, 0, 8), Value::Null);
    assert_eq!(hover("untitled:1", None, 99, 0), Value::Null);
}

#[test]
fn uris_are_taken_as_editors_write_them() {
    let mut editor = Editor::new();
    // Each as it is sent, and as it is sent back.
    let uris = [
        ("file:///my%20specs/%5B1%5D/%EB%B2%BD.maze", "file:///my%20specs/%5B1%5D/%EB%B2%BD.maze"),
        ("file:///my specs/[2]/벽.maze", "file:///my%20specs/[2]/%EB%B2%BD.maze"),
        ("untitled:Untitled-1", "untitled:Untitled-1"),
        ("file:///c%3A/specs/a.maze", "file:///c%3A/specs/a.maze"),
        ("file:///C:/specs/b.maze", "file:///C:/specs/b.maze"),
    ];
    for (sent, returned) in uris {
        let document = json!({"uri": sent, "version": 1, "languageId": "maze", "text": "let a = 1\nprint a"});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        let place = json!({"textDocument": {"uri": sent}, "position": {"line": 1, "character": 6}});
        assert_eq!(editor.request("textDocument/definition", place)["result"]["uri"], returned);
    }
}

#[test]
fn formatting_replaces_the_text_and_keeps_its_line_ends() {
    let mut editor = Editor::new();
    let mut edits = |text: &str| {
        editor.write("spec.maze", text);
        let options = json!({"tabSize": 2, "insertSpaces": false});
        let question = json!({"textDocument": {"uri": editor.uri("spec.maze")}, "options": options});
        editor.request("textDocument/formatting", question)["result"].take()
    };
    let edit = edits("let  a=1\r\nprint a,\"😀벽\"")[0].take();
    assert_eq!((range_of(&edit), &edit["newText"]), ("0:0-1:13".into(), &json!("let a = 1\r\nprint a, \"😀벽\"\r\n")));
    assert_eq!(edits("print 1\n"), json!([]));
    assert_eq!(edits("print  (1\n"), Value::Null);
}

#[test]
fn every_request_is_answered_while_a_spec_is_typed() {
    let spec = include_str!("../fixtures/every_construct.maze");
    let mut editor = Editor::new();
    let methods = ["completion", "hover", "definition", "signatureHelp"];
    for (step, (offset, _)) in spec.char_indices().step_by(11).enumerate() {
        let (typed, rest) = spec.split_at(offset);
        // By turns at the end of the file, and in a line in the middle of it.
        let below = rest.find('\n').filter(|_| step % 3 == 0).map_or("", |end| &rest[end..]);
        editor.ask(methods[step % methods.len()], &format!("{typed}{CURSOR}{below}"));
    }
    assert_eq!(editor.diagnostics("print 1"), Vec::<Value>::new());
}
