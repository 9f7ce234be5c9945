//! What the binary offers in an empty folder: the gallery, help, and shell completions.

use std::fs;

use serde_json::Value;

use crate::common::{Folder, project};

fn gallery() -> Vec<String> {
    let files = fs::read_dir(project("examples")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = files.filter_map(|file| Some(file.to_str()?.strip_suffix(".maze")?.into())).collect();
    names.sort();
    names
}

fn commands() -> Vec<String> {
    let help = Folder::new().maze(&["--help"]).answer();
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    rows.filter_map(|row| row.split_whitespace().next()).filter(|name| *name != "help").map(str::to_owned).collect()
}

#[test]
fn examples_lists_the_gallery_with_a_sentence_each() {
    let listing = Folder::new().maze(&["examples"]).answer();
    let rows: Vec<(&str, &str)> = listing.lines().map(|row| row.split_once("  ").unwrap()).collect();
    assert_eq!(rows.iter().map(|row| row.0).collect::<Vec<_>>(), gallery());
    assert!(rows.iter().all(|row| row.1.ends_with(['.', '?']) && !row.1.contains(". ")), "{listing}");
    let json = Folder::new().maze(&["examples", "--json"]).answer();
    for (line, (name, summary)) in json.lines().zip(&rows) {
        assert_eq!(line.parse::<Value>().unwrap(), serde_json::json!({"name": name, "summary": summary.trim()}));
    }
}

#[test]
fn every_example_prints_as_it_is_and_needs_no_other_file() {
    for name in gallery() {
        let spec = Folder::new().maze(&["examples", &name]).answer();
        assert_eq!(spec, fs::read_to_string(project(&format!("examples/{name}.maze"))).unwrap());
        assert_eq!(Folder::with_spec(spec).maze(&["check", "spec.maze"]).answer(), "");
    }
}

#[test]
fn an_example_is_found_by_a_name_that_is_nearly_right() {
    let folder = Folder::new();
    let spec = folder.maze(&["examples", "ice_rink"]).answer();
    assert_eq!(folder.maze(&["examples", "Ice-Rink.maze"]).answer(), spec);
    assert_eq!(folder.maze(&["examples", "ice_rink", "--json"]).answer().parse::<Value>().unwrap()["spec"], spec);
    for (name, help) in [("ricochett", "did you mean `ricochet`?"), ("zzzzzz", "`maze examples` lists them")] {
        let ran = folder.maze(&["examples", name]);
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(help), "{ran:?}");
    }
}

#[test]
fn the_help_of_every_command_shows_an_example_with_options_that_exist() {
    let commands = commands();
    assert!(commands.contains(&"run".to_owned()) && commands.contains(&"completions".to_owned()));
    for command in commands {
        let help = Folder::new().maze(&[&command, "--help"]).answer();
        let (options, examples) = help.split_once("\nExample").unwrap_or_else(|| panic!("`{command}` has no example"));
        let call = format!("maze {command}");
        let calls: Vec<&str> = examples.lines().filter_map(|line| Some(line.split_once(&call)?.1)).collect();
        assert!(!calls.is_empty(), "{help}");
        let words =
            calls.iter().flat_map(|call| call.split_whitespace().take_while(|word| !["--", "|"].contains(word)));
        for option in words.filter(|word| word.starts_with("--")) {
            assert!(options.contains(option), "`{command}` has no {option}");
        }
    }
}

#[test]
fn the_example_in_the_main_help_works() {
    let folder = Folder::new();
    let example = "  maze examples ricochet > ricochet.maze\n  maze run ricochet.maze --example 1\n";
    assert!(folder.maze(&["--help"]).answer().ends_with(example));
    let spec = folder.maze(&["examples", "ricochet"]).answer();
    assert_eq!(folder.with("ricochet.maze", spec).maze(&["run", "ricochet.maze", "--example", "1"]).answer(), "2\n");
}

#[test]
fn completions_know_every_command() {
    let commands = commands();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::new().maze(&["completions", shell]).answer();
        assert!(commands.iter().all(|command| script.contains(command)) && script.contains("max-states"), "{shell}");
    }
    assert_eq!(Folder::new().maze(&["completions", "dos"]).status, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_the_name_of_an_example() {
    let folder = Folder::new().with("maze.bash", Folder::new().maze(&["completions", "bash"]).answer());
    let press_tab =
        r#"source "$0"; COMP_WORDS=(maze examples ricoc); COMP_CWORD=2; _maze maze ricoc examples; echo $COMPREPLY"#;
    let output = std::process::Command::new("bash").args(["-c", press_tab]).arg(folder.path("maze.bash")).output();
    assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), "ricochet\n");
}
