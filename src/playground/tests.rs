//! What the page cannot easily see for itself. `web/test` drives the rest in a browser.

use serde_json::{Value, json};

use super::respond;

const GALLERY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

fn ask(kind: &str, mut request: Value) -> Value {
    request["kind"] = json!(kind);
    request["limits"] = json!({"seconds": null, "megabytes": 1 << 20});
    serde_json::from_str(&respond(&request.to_string())).unwrap()
}

fn answer(kind: &str, request: Value) -> Value {
    let mut reply = ask(kind, request);
    assert_eq!(reply["failure"], Value::Null, "{kind}");
    reply["answer"].take()
}

fn with(level: &Value, name: &str, value: Value) -> Value {
    let mut request = level.clone();
    request[name] = value;
    request
}

/// Gives the game the searches that it asks for, as the page does.
fn advised(level: &Value, mut position: Value) -> Value {
    while position["needsAdvice"] == true {
        let path = position["played"].take();
        let advice = answer("advise", with(level, "path", path.clone()));
        position = answer("learn", json!({"path": path, "advice": advice}));
    }
    position
}

#[test]
fn hints_win_every_puzzle_of_the_gallery_at_the_cost_of_its_solution() {
    let mut won = 0;
    for (name, spec) in GALLERY {
        let level = json!({"spec": spec, "input": answer("exampleInput", json!({"spec": spec})), "level": 0});
        let checked = answer("check", level.clone());
        assert_eq!(checked["problems"], json!([]), "{name}");
        let solution = if checked["outline"]["hasGoal"] == true { answer("solve", level.clone()) } else { json!({}) };
        if solution["solved"] != true {
            continue;
        }
        let mut position = answer("begin", with(&level, "warns", json!(false)));
        for _ in 0..solution["path"]["start"].as_u64().unwrap() {
            position = answer("act", json!({"action": "nextStart"}));
        }
        position = advised(&level, position);
        for _ in solution["steps"].as_array().unwrap().iter().filter(|step| step["byOpponent"] == false) {
            advised(&level, answer("act", json!({"action": "hint"})));
            position = advised(&level, answer("act", json!({"action": "confirm"})));
        }
        assert_eq!((&position["isSolved"], &position["cost"]), (&json!(true), &solution["cost"]), "{name}");
        won += 1;
    }
    assert!(won > GALLERY.len() / 2);
}

#[test]
fn places_are_counted_as_javascript_counts_them() {
    let spec = "let é = \"🙂\"; print é, nope";
    let problems = &answer("check", json!({"spec": spec, "input": "", "level": 0}))["problems"];
    assert_eq!(problems[0]["place"], json!({"pane": "spec", "from": 23, "to": 27, "line": 1}));
    assert_eq!(answer("colour", json!({"spec": spec}))[2], json!([8, 12, "text"]));
    assert_eq!(answer("hover", json!({"spec": spec, "at": 20}))["from"], 20);
    for at in 0..30 {
        assert!(answer("complete", json!({"spec": spec, "at": at}))["from"].as_u64() <= Some(27));
    }
}

#[test]
fn a_spec_reads_no_file() {
    let spec = format!("use \"{}/examples/ice_rink.maze\"", env!("CARGO_MANIFEST_DIR").replace('\\', "/"));
    for kind in ["run", "test", "solve", "analyze"] {
        let reply = ask(kind, json!({"spec": spec, "input": "", "level": 0}));
        assert_eq!(reply["failure"]["problems"][0]["place"]["line"], 1, "{kind}");
    }
}

#[test]
fn a_level_that_is_gone_gives_way_to_the_last() {
    let spec = "input { cases until end; n: int }\nprint n";
    let checked = answer("check", json!({"spec": spec, "input": "1 2 3", "level": 7}));
    assert_eq!((&checked["levels"], &checked["level"]), (&json!(3), &json!(2)));
}

#[test]
fn a_wrong_request_is_an_error() {
    for reply in [ask("solve", json!({"spec": 1})), ask("dance", json!({})), ask("act", json!({"action": "undo"}))] {
        assert_eq!(reply["failure"]["cause"], "error");
    }
}
