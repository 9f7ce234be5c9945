//! The order of the stages, as docs/architecture.md gives it, holds in the source.

use std::path::{Path, PathBuf};

use crate::common::project;

/// Each module may name only those before it.
#[rustfmt::skip]
const ORDER: &[&str] = &[
    "limits", "platform", "diagnostic", "meter",
    "language::syntax", "language::board", "language::value", "language::check", "language::eval",
    "language::input", "language::lint",
    "engine::graph", "engine::query", "engine::puzzle", "engine::bounds", "engine::lower", "engine::native",
    "engine::run",
    "tools::format", "tools::editor", "tools::lsp", "tools::render", "tools::analyze", "tools::play", "tools::generate",
    "tools::stress", "api", "cli", "playground",
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Each file's module path, and its code without comments and unit tests.
fn modules() -> Vec<(String, String)> {
    let root = project("src");
    let module = |path: PathBuf| {
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let name = Vec::from_iter(name.iter().map(|part| part.to_str().unwrap())).join("::");
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        (name, Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n"))
    };
    sources(&root).into_iter().map(module).filter(|(name, _)| !name.contains("::tests")).collect()
}

fn stage(path: &str) -> Option<usize> {
    ORDER.iter().position(|stage| path.strip_prefix(stage).is_some_and(|rest| !rest.starts_with(char::is_alphabetic)))
}

#[test]
fn a_stage_uses_only_those_before_it() {
    for (name, code) in modules() {
        let Some(own) = stage(&name) else {
            assert!(
                ["lib", "main", "language::mod", "engine::mod", "tools::mod"].contains(&&*name),
                "{name} has no stage"
            );
            continue;
        };
        for used in code.split("crate::").skip(1).filter_map(stage) {
            assert!(used <= own, "{name} uses {}", ORDER[used]);
        }
    }
}

#[test]
fn only_the_platform_and_terminal_programs_ask_the_system_for_time_memory_threads_or_stack() {
    let may_ask =
        |name: &str| ["platform", "cli", "tools::lsp", "tools::stress"].iter().any(|own| name.starts_with(own));
    for (name, code) in modules().into_iter().filter(|(name, _)| !may_ask(name)) {
        for word in ["Instant", "SystemTime", "thread::", "rayon", "stacker", "memory_stats", "libc::"] {
            assert!(!code.contains(word), "{name} uses {word}");
        }
    }
}
