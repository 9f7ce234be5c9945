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
fn nothing_but_exit_is_obeyed_before_initialize() {
    let mut editor = Editor::start(Folder::new());
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    assert_eq!(editor.exit(), 1);
}

#[test]
fn a_malformed_message_is_refused_and_the_server_goes_on() {
    let deep = "[".repeat(100_000);
    let messages: [(&[u8], i32, Value); 7] = [
        (b"{\"id\": 1, ", -32700, Value::Null),
        (b"", -32700, Value::Null),
        (b"\"\xff\"", -32700, Value::Null),
        (deep.as_bytes(), -32700, Value::Null),
        (b"[1, \"shutdown\"]", -32600, Value::Null),
        (b"{\"id\": \"a\", \"method\": 5}", -32600, json!("a")),
        (b"{\"id\": 1.5, \"method\": \"shutdown\"}", -32600, json!(1.5)),
    ];
    let refuses_each = |editor: &mut Editor| {
        for (body, code, id) in &messages {
            editor.send_bytes(body);
            let response = editor.receive();
            assert_eq!((&response["error"]["code"], response.get("id")), (&json!(code), Some(id)));
        }
    };
    let mut editor = Editor::start(Folder::new());
    refuses_each(&mut editor);
    let mut editor = editor.declaring(Value::Null);
    refuses_each(&mut editor);
    editor.request("shutdown", Value::Null);
    assert_eq!(editor.exit(), 0);
    let too_long = Folder::new().maze_reading(&["lsp"], "Content-Length: 9999999999999999\r\n\r\n{}");
    assert_eq!(too_long.status, 2);
}

#[test]
fn an_editor_gets_only_what_it_declared() {
    let twice = "// Doubles.\nfn twice(n) = 2 * n\nprint ";
    for declared in [json!({}), json!({"hover": {"contentFormat": ["plaintext", "markdown"]}, "completion": 7})] {
        let mut editor = Editor::start(Folder::new()).declaring(declared);
        let hover = editor.ask("hover", &format!("{twice}tw{CURSOR}ice(1)"))["contents"].take();
        assert!(hover["kind"] == "plaintext" && hover["value"].as_str().unwrap().starts_with("fn twice("), "{hover}");
        let signature = editor.ask("signatureHelp", &format!("{twice}twice({CURSOR}"))["signatures"][0].take();
        assert!(signature["parameters"][0]["label"].as_str().unwrap().starts_with('n'));
        assert_eq!((&signature["documentation"], signature.get("activeParameter")), (&json!("Doubles."), None));
        for item in editor.ask("completion", &format!("{twice}{CURSOR}")).as_array().unwrap() {
            assert!(item["kind"].as_u64().unwrap() <= 18 && !item["documentation"].is_object(), "{item}");
        }
        assert_eq!(editor.diagnostics("let a = 1\nlet a = 2\nprint a")[0].get("relatedInformation"), None);
    }
}

#[test]
fn odd_messages_are_survived() {
    let mut editor = Editor::new();
    editor.notify("textDocument/didOpen", json!({"nonsense": 1}));
    editor.notify("$/cancelRequest", json!({"id": 1}));
    assert_eq!(editor.request("textDocument/moniker", json!({}))["error"]["code"], -32601);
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
