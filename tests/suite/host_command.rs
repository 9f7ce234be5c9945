//! examples/billiards.rs: the whole command, with a rule written in Rust.

use serde_json::{Value, json};

use crate::common::{Folder, example_program};

const TABLE: &str = r##"board """
    .....O
    ..#...
    .B....
    ......
    """
wall "#"
piece ball at "B"
move shoot(d in diagonal) { bounce(ball, d, 2); label = "{d.row}/{d.col}" }
goal ball on "O"
example gives "2"
"##;

#[test]
fn every_command_knows_the_rule() {
    let billiards = example_program("billiards");
    let folder = Folder::with_spec(TABLE).with("route.txt", "1/1\n-1/1\n");
    let commands = [
        ("run spec.maze --engine native", "2\n"),
        ("run spec.maze --engine reference", "2\n"),
        ("check spec.maze", ""),
        ("test spec.maze", "1 passed, 0 failed\n"),
        ("solve spec.maze --json", r#""moves":["1/1","-1/1"]"#),
        ("verify spec.maze --route route.txt", "optimal"),
        ("analyze spec.maze --json", r#""shortest":2"#),
        ("graph spec.maze", "-1/1"),
    ];
    for (command, expected) in commands {
        let arguments: Vec<&str> = command.split(' ').collect();
        let output = folder.run(&billiards, &arguments, "").answer();
        assert!(output.contains(expected), "{command}: {output}");
        assert!(folder.maze(&arguments).stderr.contains("`bounce` is not declared"), "{command}");
    }
}

#[test]
fn inputs_are_generated_with_the_rule() {
    let spec = "input { n: 1..9 }; board 1 by 3; piece ball at top_left
        move go { bounce(ball, right, n) }; goal ball.col == 3";
    let arguments = ["gen", "spec.maze", "--seed", "1", "--where", "n > 4 and reachable(within: 1)"];
    assert_eq!(Folder::with_spec(spec).run(&example_program("billiards"), &arguments, "").answer(), "6\n");
}

#[test]
fn compiled_code_hands_back_only_the_states_that_reach_the_rule() {
    let spec = "board 1 by 5; piece ball at top_left; print states()
        move go { if ball.col == 2 { bounce(ball, right, 1) } else { step(ball, right) } }";
    let arguments = ["run", "spec.maze", "--engine", "native", "--stats", "--json"];
    let ran = Folder::with_spec(spec).run(&example_program("billiards"), &arguments, "");
    let stats: Value = serde_json::from_str(&ran.stderr).unwrap();
    assert_eq!([&stats["engine"], &stats["expanded"], &stats["callbacks"]], [&json!("native"), &json!(5), &json!(1)]);
}

#[test]
fn the_language_server_describes_the_rule() {
    let uri = "file:///table.maze";
    let document = json!({"uri": uri, "languageId": "maze", "version": 1, "text": TABLE});
    let at_the_call = json!({"textDocument": {"uri": uri}, "position": {"line": 8, "character": 30}});
    let messages = [
        json!({"id": 1, "method": "initialize", "params": {"capabilities": {}}}),
        json!({"method": "initialized", "params": {}}),
        json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}),
        json!({"id": 2, "method": "textDocument/hover", "params": at_the_call}),
        json!({"id": 3, "method": "shutdown"}),
        json!({"method": "exit"}),
    ];
    let framed = |mut message: Value| {
        message["jsonrpc"] = "2.0".into();
        format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len())
    };
    let replies = Folder::new().run(&example_program("billiards"), &["lsp"], messages.map(framed).concat()).answer();
    assert!(replies.contains("bounce(piece, direction, int)") && replies.contains("glancing off"), "{replies}");
    assert!(!replies.contains("not declared"), "{replies}");
}
