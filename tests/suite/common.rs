//! Runs the real binary in a folder of its own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const MAZE: &str = env!("CARGO_BIN_EXE_maze");

/// A path inside the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Builds examples/NAME.rs, which `cargo test --test suite` does not, and gives the path of the program.
pub fn example_program(name: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    let built =
        cargo.args(["build", "--message-format", "json", "--example", name]).current_dir(project("")).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<serde_json::Value>();
    messages.filter_map(|message| message.unwrap()["executable"].as_str().map(PathBuf::from)).last().unwrap()
}

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// The errors and warnings of a run with `--json`.
    #[track_caller]
    pub fn reports(&self) -> Vec<serde_json::Value> {
        self.stderr
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{}", self.stderr)))
            .collect()
    }

    /// The answers of a run with `--json`, whatever its status.
    #[track_caller]
    pub fn objects(&self) -> Vec<serde_json::Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{}", self.stdout)))
            .collect()
    }

    /// One text field of each of `reports`.
    #[track_caller]
    pub fn fields(&self, name: &str) -> Vec<String> {
        self.reports().iter().map(|report| report[name].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn codes(&self) -> Vec<String> {
        self.fields("code")
    }
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn answer(self) -> String {
        assert_eq!(self.status, 0, "{}{}", self.stdout, self.stderr);
        self.stdout
    }
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds `spec.maze`.
    pub fn with_spec(spec: impl AsRef<[u8]>) -> Self {
        Self::new().with("spec.maze", spec)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn maze(&self, arguments: &[&str]) -> Ran {
        self.maze_reading(arguments, "")
    }

    pub fn maze_reading(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
        self.run(MAZE.as_ref(), arguments, input)
    }

    pub fn run(&self, program: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // It may end without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}
