//! Plays the editor's part, over the real binary's standard input and output.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::common::{Folder, MAZE};

/// Marks the cursor in the texts given to [`Editor::ask`].
pub const CURSOR: char = '‸';

pub struct Editor {
    pub folder: Folder,
    server: Child,
    output: BufReader<ChildStdout>,
    /// Notifications that came while an answer was awaited.
    notifications: Vec<Value>,
    opened: Vec<String>,
    counter: i64,
}

impl Editor {
    pub fn new() -> Self {
        Self::inside(Folder::new())
    }

    /// It declares all that the server can use.
    pub fn inside(folder: Folder) -> Self {
        let formats = json!(["markdown", "plaintext"]);
        let signatures = json!({
            "documentationFormat": formats, "activeParameterSupport": true,
            "parameterInformation": {"labelOffsetSupport": true},
        });
        Self::start(folder).declaring(json!({
            "hover": {"contentFormat": formats},
            "completion": {"completionItem": {"documentationFormat": formats}, "completionItemKind": {"valueSet": []}},
            "signatureHelp": {"signatureInformation": signatures},
            "publishDiagnostics": {"relatedInformation": true},
        }))
    }

    /// It has not sent `initialize` yet.
    pub fn start(folder: Folder) -> Self {
        let mut server = Command::new(MAZE).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Self { folder, server, output, notifications: Vec::new(), opened: Vec::new(), counter: 0 }
    }

    pub fn declaring(mut self, capabilities: Value) -> Self {
        let introduction = self.request("initialize", json!({"capabilities": {"textDocument": capabilities}}));
        assert_eq!(introduction["result"]["capabilities"]["positionEncoding"], "utf-16");
        self.notify("initialized", json!({}));
        self
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path("").canonicalize().unwrap().join(name);
        let escape = |byte: &u8| match byte {
            b'!'..=b'~' => char::from(*byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        format!("file://{}", path.to_str().unwrap().as_bytes().iter().map(escape).collect::<String>())
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn send_bytes(&mut self, body: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        self.server.stdin.as_ref().unwrap().write_all(&[header.as_bytes(), body].concat()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has ended");
        }
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        self.send(json!({"id": self.counter, "method": method, "params": params}));
        loop {
            match self.receive() {
                response if response["id"] == self.counter => return response,
                notification => self.notifications.push(notification),
            }
        }
    }

    /// Opens or changes a file, without saving it. Gives its new version.
    pub fn write(&mut self, name: &str, text: &str) -> i64 {
        self.counter += 1;
        let uri = self.uri(name);
        let version = self.counter;
        if self.opened.contains(&uri) {
            let change = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]});
            self.notify("textDocument/didChange", change);
        } else {
            let document = json!({"uri": uri, "version": version, "languageId": "maze", "text": text});
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
            self.opened.push(uri);
        }
        version
    }

    /// Waits for the next diagnostics of a file at that version, which is null once it is closed.
    pub fn published(&mut self, name: &str, version: impl Into<Value>) -> Vec<Value> {
        let uri = self.uri(name);
        let version = version.into();
        loop {
            let message = if self.notifications.is_empty() { self.receive() } else { self.notifications.remove(0) };
            if message["params"]["uri"] == uri && message["params"]["version"] == version {
                return message["params"]["diagnostics"].as_array().unwrap().clone();
            }
        }
    }

    pub fn diagnostics(&mut self, text: &str) -> Vec<Value> {
        let version = self.write("spec.maze", text);
        self.published("spec.maze", version)
    }

    /// Makes `marked` the text of spec.maze, and gives the place of its [`CURSOR`].
    pub fn point_at(&mut self, marked: &str) -> Value {
        let (before, after) = marked.split_once(CURSOR).unwrap();
        self.write("spec.maze", &format!("{before}{after}"));
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": character});
        json!({"textDocument": {"uri": self.uri("spec.maze")}, "position": position})
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, marked: &str) -> Value {
        let place = self.point_at(marked);
        let mut response = self.request(&format!("textDocument/{method}"), place);
        assert_eq!(response["error"], Value::Null, "{method} in {marked}");
        response["result"].take()
    }

    pub fn exit(mut self) -> i32 {
        self.notify("exit", Value::Null);
        self.end()
    }

    fn end(&mut self) -> i32 {
        drop(self.server.stdin.take());
        self.output.read_to_end(&mut Vec::new()).unwrap();
        self.server.wait().unwrap().code().unwrap_or(-1)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.end();
    }
}

/// As `line:character-line:character`.
pub fn range_of(value: &Value) -> String {
    let place = |end: &str| format!("{}:{}", value["range"][end]["line"], value["range"][end]["character"]);
    format!("{}-{}", place("start"), place("end"))
}
