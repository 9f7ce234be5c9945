//! Repeats the runs of these tests on the WebAssembly build, if `MAZE_TEST_WASM` is set. That needs Node and `web/build`.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::ops::Deref;
use std::process::{Child, ChildStdout, Command, Stdio};

use mazelang::{Engine, Error, Options, Spec};
use serde_json::{Value, json};

use super::on;
use crate::common::project;

/// For a run that failed, whose search might otherwise not end.
const MOST_STATES: u64 = 20_000;

pub struct TwinSpec {
    pub spec: Spec,
    pub text: String,
}

impl Deref for TwinSpec {
    type Target = Spec;

    fn deref(&self) -> &Spec {
        &self.spec
    }
}

impl TwinSpec {
    /// `Spec::run`. Whichever engine gave an answer, compiled WebAssembly must give the same.
    #[track_caller]
    pub fn run(&self, input: &str, options: &Options) -> Result<Vec<String>, Error> {
        let outcome = self.spec.run(input, options);
        if std::env::var_os("MAZE_TEST_WASM").is_none() || outcome.as_ref().is_err_and(Error::is_limit) {
            return outcome;
        }
        // Which of several errors is met depends on the engine.
        let (expected, most_states) = match &outcome {
            Ok(lines) => (Ok(lines.clone()), None),
            Err(_) => (self.spec.run(input, &on(Engine::Native).max_states(MOST_STATES)), Some(MOST_STATES)),
        };
        let job = json!({"spec": self.text, "input": input, "engine": "native", "max_states": most_states});
        let found = NODE.with_borrow_mut(|node| node.ask(&job));
        let (found, expected) = match expected {
            Ok(lines) => (json!([found["output"], found["error"]]), json!([lines.join("\n"), null])),
            Err(error) => {
                (json!([found["error"], found["line"]]), json!([error.to_string(), error.reports()[0].line()]))
            }
        };
        assert_eq!(found, expected, "in WebAssembly:\n{}\n{input}", self.text);
        outcome
    }
}

thread_local! {
    static NODE: RefCell<Node> = RefCell::new(Node::start());
}

struct Node {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Node {
    fn start() -> Self {
        let mut command = Command::new("node");
        command.args(["--import", "tsx", "conformance/serve.ts"]).current_dir(project("web"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Node is needed");
        Self { replies: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn ask(&mut self, job: &Value) -> Value {
        let (mut reply, line) = (String::new(), format!("{job}\n"));
        self.process.stdin.as_ref().unwrap().write_all(line.as_bytes()).unwrap();
        self.replies.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).expect("run `web/build wasm packages` first")
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        // This closes its input, at which it ends.
        let _ = self.process.wait();
    }
}
